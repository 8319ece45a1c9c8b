//! Calls and returns.

use smallvec::SmallVec;

use super::Builder;
use super::flags::Flags;
use crate::check::body::{FunctionId, Operand, VariableId};
use crate::optimize::context::pieces;
use crate::optimize::ir::{Call, Class, Op, Operands};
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
        self.stop();
    }

    /// One value for each piece, in the class that the callee takes it in. They are read last to first, as the direct
    /// translation pushes them, so that of two null addrs the same one is reported.
    fn arguments(&mut self, callee: FunctionId, inouts: &[Operand]) -> Operands {
        let all: SmallVec<[_; 8]> = (inouts.iter())
            .flat_map(|argument| (0..).zip(pieces(argument.size)).map(move |(word, size)| (argument, word, size)))
            .collect();
        let mut arguments = Operands::new();
        for (index, &(argument, word, size)) in all.iter().enumerate().rev() {
            let own_class = Class::float_if(argument.is_float);
            let class = self.context.parameters(callee).get(index).map_or(own_class, |piece| piece.class);
            arguments.push(if size > 4 { self.record(argument, size) } else { self.read_word(argument, word, class) });
        }
        arguments.reverse();
        arguments
    }

    pub(super) fn call_function(&mut self, id: FunctionId, outputs: &[Operand], inouts: &[Operand]) {
        let callee = self.context.program.function(id);
        let mut arguments = self.arguments(id, inouts);
        let holders: SmallVec<[(Register, VariableId); 8]> = (RegisterSet::GENERAL | RegisterSet::FLOAT)
            .iter()
            .filter(|_| callee.reads_registers())
            .filter_map(|register| Some((register, self.named[register.index()]?)))
            .collect();
        for &(_, variable) in &holders {
            arguments.push(self.read_variable(variable));
        }
        let named = callee.reads_registers().then(|| holders.iter().map(|&(register, _)| register).collect());
        let behaviour = self.context.behaviour(self.function.id(), id);
        let call = Call { callee: Callee::Function(id), writes: behaviour.writes, named };
        let call = self.emit(Op::Call(call), &arguments);

        // Hand-written code may leave something in any register. A system call does so only in eax.
        let mut received: SmallVec<[(VariableId, u32, Class); 8]> = (holders.iter())
            .filter(|(register, _)| !callee.outputs.contains(register))
            .filter(|&&(register, _)| !callee.is_system_call() || register == Register::EAX)
            .map(|&(register, variable)| (variable, register.0.into(), class_of(register)))
            .collect();
        for ((index, &register), output) in (0..).zip(&callee.outputs).zip(outputs) {
            let number = if named.is_some() { register.0.into() } else { index };
            received.extend(output.place.variable().map(|variable| (variable, number, class_of(register))));
        }
        let results: Operands =
            received.iter().map(|&(_, number, class)| self.emit(Op::Result(number, class), &[call])).collect();
        for (&(variable, ..), result) in received.iter().zip(results) {
            self.write_variable(variable, result);
        }
        self.set_flags(Flags::Undefined);
        if !behaviour.returns {
            self.emit(Op::Unreachable, &[]);
            self.stop();
        }
    }
}

fn class_of(register: Register) -> Class {
    Class::float_if(register.is_float())
}
