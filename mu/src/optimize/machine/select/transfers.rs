//! Selects what hands values over: calls, jumps to blocks with phis, and the function's entry.

use super::Selector;
use crate::optimize::ir::{Call, Effects, Op, Value};
use crate::optimize::machine::code::{Home, InMemory, Instruction, Opcode, Operand};
use crate::optimize::machine::convention::{Convention, Passed};
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::unit::Callee;

impl Selector<'_> {
    pub(super) fn call(&mut self, instruction: &mut Instruction, value: Value, call: Call) -> Opcode {
        let (function, convention) = (self.function, Convention::of(self.context, call.callee));
        let named = call.named.unwrap_or(RegisterSet::NONE);
        let (arguments, held) =
            function.operands(value).split_at(function.operands(value).len() - named.count() as usize);
        let mut bytes = 0;
        for (_, &argument) in arguments.iter().enumerate().rev().filter(|&(at, _)| convention.argument(at).is_none()) {
            let size = if let Op::Record(size) = function.op(argument) { size } else { 4 };
            let mut push = Instruction::new(Opcode::Push(size), instruction.location);
            match function.as_bits(argument) {
                _ if size > 4 => self.add_input(&mut push, function.operand(argument, 0), InMemory::Never),
                Some(bits) => push.operands.push(Operand::Number(bits)),
                None => self.add_any(&mut push, argument),
            }
            self.selected.push(push);
            bytes += size;
        }
        let in_registers =
            arguments.iter().enumerate().filter_map(|(at, &word)| Some((word, convention.argument(at)?)));
        for (argument, register) in in_registers.chain(held.iter().copied().zip(named.iter())) {
            self.input(instruction, argument, RegisterSet::only(register), InMemory::Never);
        }
        for result in function.results(value) {
            if let (Op::Result(number, _), Some(temp)) = (function.op(result), self.temp_of[result]) {
                let register =
                    call.named.map_or_else(|| convention.results[number as usize], |_| Register(number as u8));
                instruction.write(temp, RegisterSet::only(register));
            }
        }
        instruction.clobbers = match call.callee {
            Callee::Function(callee) => self.context.clobbers(function.id(), callee).unwrap_or(convention.clobbers),
            Callee::Routine(_) => convention.clobbers,
        };
        Opcode::Call(call.callee, bytes)
    }

    pub(super) fn jump(&mut self, jump: &Instruction) -> Opcode {
        let edge = self.function.successors(self.block)[0];
        let pairs = self.function.phis(edge.block).into_iter().zip(self.function.arguments(edge));
        let (floating, computed): (Vec<_>, Vec<_>) =
            pairs.partition(|&(_, argument)| self.function.op(argument).has(Effects::FLOATING));
        let mut moves = Instruction::new(Opcode::ParallelMove, jump.location);
        for (phi, argument) in computed {
            let (registers, temp) = (self.function.class(phi).registers(), self.temp(jump, phi));
            self.input(&mut moves, argument, registers, InMemory::Always);
            moves.write(temp, registers);
        }
        self.selected.extend(Some(moves).filter(|moves| !moves.inputs.is_empty()));
        for (phi, argument) in floating {
            let temp = self.temp(jump, phi);
            self.materialize(jump, temp, argument);
        }
        let depth = self.control.late_depths[edge.block].at_start;
        if depth != self.control.late_depths[self.block].at_end {
            self.selected.push(Instruction::new(Opcode::Release(depth), jump.location));
        }
        Opcode::Jump
    }

    pub(super) fn enter(&mut self, values: &[Value]) -> Instruction {
        let mut enter = Instruction::new(Opcode::Enter, Default::default());
        for &value in values {
            if let (Op::Parameter(index, _), Some(temp)) = (self.function.op(value), self.temp_of[value]) {
                match self.convention.parameters[index as usize] {
                    Passed::In(register) => enter.write(temp, RegisterSet::only(register)),
                    Passed::OnStack(word) => {
                        self.temps[temp].home = Home::Argument(word);
                        enter.write(temp, RegisterSet::NONE);
                    }
                }
            }
        }
        enter
    }
}
