//! Calls and returns.

use smallvec::SmallVec;

use super::Builder;
use super::flags::FlagState;
use crate::check::body::{FunctionId, Operand, VariableId};
use crate::optimize::context::piece_sizes;
use crate::optimize::ir::{Call, Class, Op, Operands, Regions, WORD};
use crate::program::runtime::Routine;
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::unit::Callee;

impl Builder<'_> {
    pub(super) fn return_values(&mut self, values: &[Operand]) {
        let registers = &self.context.program.function(self.function.id()).outputs;
        let mut results = Operands::new();
        for (value, &register) in values.iter().zip(registers) {
            results.push(self.read(value, class_of(register)));
        }
        self.emit(Op::Return, &results);
        self.start_unreachable_block();
    }

    pub(super) fn call_function(&mut self, id: FunctionId, outputs: &[Operand], inouts: &[Operand]) {
        let callee = self.context.program.function(id);
        let mut arguments = self.arguments(id, inouts);
        if let Some(routine) = Routine::behind_sig(callee.name).filter(|_| callee.is_in_library) {
            self.call_routine(routine, &arguments, Regions::MUTABLE);
            return self.set_flags(FlagState::Undefined);
        }
        let shown = if callee.reads_registers() { self.named_variables() } else { SmallVec::new() };
        for &(_, variable) in &shown {
            arguments.push(self.read_variable(variable));
        }
        let named = callee.reads_registers().then(|| shown.iter().map(|&(register, _)| register).collect());
        let summary = self.context.summary(self.function.id(), id);
        let may_allocate = self.context.may_allocate(id);
        let call = Call { callee: Callee::Function(id), writes: summary.writes, may_allocate, named };
        let call = self.emit(Op::Call(call), &arguments);

        // The results must all follow the call directly, so the variables are written afterwards.
        let mut received = SmallVec::<[_; 8]>::new();
        for &(register, variable) in &shown {
            // Hand-written code may leave something in any register. A system call does so only in eax.
            let may_change = !callee.is_system_call() || register == Register::EAX;
            if may_change && !callee.outputs.contains(&register) {
                received.push((variable, self.emit(Op::Result(register.0.into(), class_of(register)), &[call])));
            }
        }
        for ((position, &register), output) in (0..).zip(&callee.outputs).zip(outputs) {
            let number = if named.is_some() { register.0.into() } else { position };
            if let Some(variable) = output.place.variable() {
                received.push((variable, self.emit(Op::Result(number, class_of(register)), &[call])));
            }
        }
        for (variable, result) in received {
            self.write_variable(variable, result);
        }
        self.set_flags(FlagState::Undefined);
        if !summary.returns {
            self.emit(Op::Unreachable, &[]);
            self.start_unreachable_block();
        }
    }

    /// The variables in scope that name a register, lowest register first.
    fn named_variables(&self) -> SmallVec<[(Register, VariableId); 8]> {
        let registers = (RegisterSet::GENERAL | RegisterSet::FLOAT).iter();
        registers.filter_map(|register| Some((register, self.named[register.index()]?))).collect()
    }

    /// One value for each piece, in the class that the callee takes it in. They are read last to first, as the direct
    /// translation pushes them, so that of two null addrs the same one is reported.
    fn arguments(&mut self, callee: FunctionId, inouts: &[Operand]) -> Operands {
        let mut pieces = SmallVec::<[_; 8]>::new();
        for argument in inouts {
            pieces.extend((0..).zip(piece_sizes(argument.size)).map(|(word, size)| (argument, word, size)));
        }
        let mut arguments = Operands::new();
        for (index, &(argument, word, size)) in pieces.iter().enumerate().rev() {
            let class = match self.context.parameters(callee).get(index) {
                Some(parameter) => parameter.class,
                None => Class::float_if(argument.is_float),
            };
            let value = if size > WORD { self.record(argument, size) } else { self.read_word(argument, word, class) };
            arguments.push(value);
        }
        arguments.reverse();
        arguments
    }
}

fn class_of(register: Register) -> Class {
    Class::float_if(register.is_float())
}
