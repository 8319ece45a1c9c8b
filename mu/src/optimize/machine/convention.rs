//! The two calling conventions.
//!
//! A function that SubX can see has the standard one: arguments on the stack, results in the registers that its header
//! names, all other registers kept. Any other takes its first arguments in registers, and need not keep eax, ecx, edx
//! or an xmm register. A caller that is compiled after it learns which of those it really changes.

use smallvec::SmallVec;

use crate::optimize::context::{Context, ParameterPiece};
use crate::optimize::ir::Class;
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::unit::Callee;

const INT_ARGUMENTS: [Register; 3] = [Register::EAX, Register::EDX, Register::ECX];
const FLOAT_ARGUMENT_COUNT: usize = 6;

#[derive(Clone, Copy)]
pub enum Passed {
    In(Register),
    /// This many words above the first that is pushed. They are pushed last to first.
    OnStack(u32),
}

#[derive(Default)]
pub struct Convention {
    /// For each piece of the parameters. Empty for SubX, which takes all on the stack.
    pub parameters: Vec<Passed>,
    pub results: SmallVec<[Register; 4]>,
    /// All that a call may change, the results included.
    pub clobbers: RegisterSet,
}

impl Convention {
    pub fn of(context: &Context, callee: Callee) -> Self {
        let Callee::Function(id) = callee else { return Convention::default() };
        let declared = context.program.function(id);
        let (int_count, float_count) =
            if context.is_exposed(id) { (0, 0) } else { (INT_ARGUMENTS.len(), FLOAT_ARGUMENT_COUNT) };
        let (mut ints, mut floats) = (INT_ARGUMENTS[..int_count].iter(), Register::FLOAT[..float_count].iter());
        let mut words = 0;
        let pass = |piece: &ParameterPiece| {
            let register = match piece.class {
                _ if piece.size > 4 => None,
                Class::Int => ints.next(),
                Class::Float | Class::Vector => floats.next(),
            };
            words += if register.is_none() { piece.size / 4 } else { 0 };
            register.map_or_else(|| Passed::OnStack(words - piece.size / 4), |&register| Passed::In(register))
        };
        let parameters = context.parameters(id).iter().map(pass).collect();
        if context.is_exposed(id) {
            let undeclared = match (declared.is_system_call(), declared.reads_registers()) {
                (true, _) => RegisterSet::only(Register::EAX),
                (false, true) => Register::GENERAL.into_iter().chain(Register::FLOAT).collect(),
                (false, false) => RegisterSet::NONE,
            };
            let results: SmallVec<_> = declared.outputs.iter().copied().collect();
            let clobbers = results.iter().copied().collect::<RegisterSet>() | undeclared;
            return Convention { parameters, results, clobbers };
        }
        let (mut ints, mut floats) = (Register::GENERAL.into_iter(), Register::FLOAT.into_iter());
        let next = |output: &Register| if output.is_float() { floats.next() } else { ints.next() };
        let results: SmallVec<_> = declared.outputs.iter().filter_map(next).collect();
        let clobbers = results.iter().copied().chain(INT_ARGUMENTS).collect::<RegisterSet>() | RegisterSet::FLOAT;
        Convention { parameters, results, clobbers }
    }

    pub fn argument(&self, index: usize) -> Option<Register> {
        if let Some(&Passed::In(register)) = self.parameters.get(index) { Some(register) } else { None }
    }
}
