//! Instruction selection. It works backwards, so a value gets an instruction only if some user wants it in a
//! temporary, and not if all have taken it into an addressing mode or an operand.

mod merge;
mod operands;
mod transfers;

use self::merge::Merges;
use super::ControlFlow;
use super::code::{InMemory, Instruction, MachineFunction, Opcode, Operand, Temp, TempInfo, Tie};
use super::convention::Convention;
use super::frame::needs_frame_pointer;
use crate::optimize::context::Context;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Class, Effects, Function, Op, Predicate, Setter, Value, VectorOp, Width};
use crate::program::runtime::Routine;
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::unit::Callee;

const EAX: RegisterSet = RegisterSet::only(Register::EAX);
const ECX: RegisterSet = RegisterSet::only(Register::ECX);
const EDX: RegisterSet = RegisterSet::only(Register::EDX);

pub fn select(control: &ControlFlow, context: &Context) -> MachineFunction {
    let ControlFlow { function, flow, .. } = *control;
    let values = function.values_in(&flow.order);
    let reserved =
        if needs_frame_pointer(function, &values) { RegisterSet::only(Register::EBP) } else { RegisterSet::NONE };
    let mut selector = Selector {
        function,
        control,
        context,
        convention: Convention::of(context, Callee::Function(function.id())),
        merges: Merges::find(function, &flow.order),
        temp_of: function.per_value(None),
        temps: Table::default(),
        block: Function::ENTRY,
        selected: Vec::new(),
    };
    let mut blocks = function.per_block(Vec::new());
    for &block in flow.order.iter().rev() {
        selector.block = block;
        let mut backwards = Vec::new();
        for value in std::iter::successors(Some(function.terminator(block)), |&value| function.previous(value)) {
            if function.op(value).is_essential() || selector.temp_of[value].is_some() {
                selector.select(value);
                backwards.extend(selector.selected.drain(..).rev());
            }
        }
        backwards.extend((block == Function::ENTRY).then(|| selector.enter(&values)));
        backwards.reverse();
        blocks[block] = backwards;
    }
    MachineFunction {
        blocks,
        temps: selector.temps,
        usable: (RegisterSet::GENERAL | RegisterSet::FLOAT).without(reserved),
    }
}

struct Selector<'a> {
    function: &'a Function,
    control: &'a ControlFlow<'a>,
    context: &'a Context<'a>,
    convention: Convention,
    merges: Merges,
    temp_of: Table<Value, Option<Temp>>,
    temps: Table<Temp, TempInfo>,
    block: Block,
    /// The instructions for the current value, in order.
    selected: Vec<Instruction>,
}

impl Selector<'_> {
    fn select(&mut self, value: Value) {
        let (function, op) = (self.function, self.function.op(value));
        let operands = function.operands(value);
        let mut instruction = Instruction::new(Opcode::Move, function.location(value));
        let mut output = function.class(value).registers();
        instruction.opcode = match op {
            Op::Phi(_) | Op::Parameter(..) | Op::Result(..) | Op::Rarely => return,
            Op::CheckNull if self.merges.has(value) => return,
            Op::CheckNull => {
                let address = self.address(&mut instruction, operands[0], 0, false);
                instruction.operands.push(Operand::Memory(address));
                Opcode::Touch
            }
            Op::Load(access) => {
                self.add_access(&mut instruction, value);
                if access.width == Width::Byte { Opcode::LoadByte } else { Opcode::Move }
            }
            Op::Store(access) => self.store(&mut instruction, value, access.width),
            _ if op.is_division() || op.is_high_product() => {
                // A product's constant factor goes in eax, which is overwritten.
                let [first, second] = if op.is_high_product() { [1, 0] } else { [0, 1] }.map(|at| operands[at]);
                self.add_fixed(&mut instruction, first, EAX, InMemory::Never);
                self.add_fixed(&mut instruction, second, RegisterSet::GENERAL.without(EAX | EDX), InMemory::Alone);
                instruction.clobbers = EAX | EDX;
                output = if matches!(op, Op::Divide | Op::DivideUnsigned) { EAX } else { EDX };
                Opcode::Binary(op)
            }
            Op::Compare(test) => {
                output = RegisterSet::WITH_LOW_BYTE;
                Opcode::Set(self.add_test(&mut instruction, test, function.pair(value)))
            }
            Op::Select(test) => {
                let is_own = |at: usize| function.use_count(operands[at]) == 1;
                let (test, then, otherwise) =
                    if is_own(2) && !is_own(3) { (test.negated(), 3, 2) } else { (test, 2, 3) };
                self.add_input(&mut instruction, operands[otherwise], InMemory::Never);
                let test = self.add_test(&mut instruction, test, function.pair(value));
                self.add_input(&mut instruction, operands[then], InMemory::Always);
                instruction.tie = Tie::Strict;
                Opcode::Select(test)
            }
            Op::Check(test, routine) => self.check(&mut instruction, value, test, routine),
            Op::Call(call) => self.call(&mut instruction, value, call),
            Op::Reserve(slot) => Opcode::Reserve(slot),
            Op::Release(depth) => Opcode::Release(depth),
            Op::Jump => self.jump(&instruction),
            Op::Branch(test) => Opcode::Branch(self.add_test(&mut instruction, test, function.pair(value))),
            Op::Switch(table) => {
                self.add_input(&mut instruction, operands[0], InMemory::Never);
                Opcode::Switch(table)
            }
            Op::Return => {
                for (&result, register) in operands.iter().zip(self.convention.results.clone()) {
                    self.input(&mut instruction, result, RegisterSet::only(register), InMemory::Never);
                }
                Opcode::Return
            }
            Op::Unreachable => Opcode::Unreachable,
            Op::ReverseBytes | Op::Reciprocal | Op::SquareRoot | Op::InverseSquareRoot => {
                // The first works in place. The others keep the rest of their output register, and would wait for whatever was in it.
                self.add_input(&mut instruction, operands[0], InMemory::Never);
                instruction.tie = Tie::Strict;
                Opcode::Unary(op)
            }
            Op::Offset => self.binary(&mut instruction, value),
            Op::Vector(op) => self.vector(&mut instruction, op, operands),
            // The rest are one x86 instruction each, which their line of the table names.
            _ => match (op.info().instruction, operands) {
                (Some(_), &[operand]) => {
                    self.add_register_or_memory(&mut instruction, operand);
                    Opcode::Unary(op)
                }
                (Some(_), [_, _]) => self.binary(&mut instruction, value),
                _ => unreachable!("{op:?} is selected with its users, or is gone by now"),
            },
        };
        if op.info().output.is_some() {
            let temp = self.temp(&instruction, value);
            instruction.write(temp, output);
        }
        self.selected.push(instruction);
    }

    fn binary(&mut self, instruction: &mut Instruction, value: Value) -> Opcode {
        let (function, (mut left, mut right)) = (self.function, self.function.pair(value));
        let op = if function.op(value) == Op::Offset { Op::Add } else { function.op(value) };
        if op == Op::Add && self.sum_as_address(instruction, value) {
            return Opcode::Address;
        }
        instruction.tie = Tie::Strict;
        if op == Op::Subtract && function.as_constant(left) == Some(0) {
            self.add_input(instruction, right, InMemory::Alone);
            return Opcode::Negate;
        }
        if op == Op::Multiply && function.as_constant(right).is_some() {
            instruction.tie = Tie::None;
            self.add_register_or_memory(instruction, left);
            self.add_any(instruction, right);
            return Opcode::Binary(op);
        }

        if op.has(Effects::COMMUTATIVE) && self.is_in_memory(left) && self.immediate(right).is_none() {
            (left, right) = (right, left);
        }
        let reads_memory = self.is_in_memory(right) && !op.has_count();
        let works_in_memory = function.class(value) == Class::Int && op != Op::Multiply && !reads_memory;
        self.add_input(instruction, left, if works_in_memory { InMemory::Alone } else { InMemory::Never });
        match function.as_constant(right) {
            None if op.has_count() => self.add_fixed(instruction, right, ECX, InMemory::Never),
            None if op == Op::Multiply => self.add_register_or_memory(instruction, right),
            _ => self.add_any(instruction, right),
        }
        if op == Op::Add && !reads_memory && !matches!(instruction.operands[1], Operand::Static(_)) {
            instruction.tie = Tie::Loose;
        }
        Opcode::Binary(op)
    }

    /// No operand is in memory, where it would have to be aligned.
    fn vector(&mut self, instruction: &mut Instruction, op: VectorOp, operands: &[Value]) -> Opcode {
        let (inputs, immediate) = operands.split_at(operands.len() - usize::from(op.row().trailer().is_some()));
        for &input in inputs {
            self.add_input(instruction, input, InMemory::Never);
        }
        instruction.operands.extend(immediate.iter().filter_map(|&number| self.immediate(number)));
        instruction.tie = if op.works_in_place() { Tie::Strict } else { Tie::None };
        Opcode::Vector(op)
    }

    /// Takes a sum that has a scaled part, a slot, or three parts.
    fn sum_as_address(&mut self, instruction: &mut Instruction, value: Value) -> bool {
        let (function, (left, right)) = (self.function, self.function.pair(value));
        let is_own = |part: Value| function.use_count(part) == 1 && function.block_of(part) == Some(self.block);
        let is_worth_it = |(a, b): (Value, Value)| {
            matches!(function.op(a), Op::Slot(_)) || [a, b].iter().any(|&part| self.scaled(part).is_some())
        };
        let is_plain = |(a, b): (Value, Value)| !self.is_in_memory(a) && !self.is_in_memory(b);
        let (sum, offset) = match function.as_constant(right) {
            Some(number) if is_own(left) && self.summands(left).is_some_and(is_plain) => (left, number),
            Some(_) if !matches!(function.op(left), Op::Slot(_)) => return false,
            _ if is_worth_it((left, right)) => (value, 0),
            _ => return false,
        };
        let address = self.address(instruction, sum, offset, true);
        instruction.operands.push(Operand::Memory(address));
        true
    }

    fn store(&mut self, instruction: &mut Instruction, store: Value, width: Width) -> Opcode {
        let (function, stored) = (self.function, self.function.operand(store, 1));
        let op = function.op(stored);
        if self.merges.has(store) && matches!(op, Op::Add | Op::Subtract | Op::And | Op::Or | Op::Xor) {
            let (left, right) = function.pair(stored);
            let is_target = |load: Value| {
                self.is_merged_load(load)
                    && function.op(load).access() == function.op(store).access()
                    && function.operand(load, 0) == function.operand(store, 0)
            };
            let orders = [Some((left, right)), (op != Op::Subtract).then_some((right, left))];
            if let Some((load, other)) = orders.into_iter().flatten().find(|&(load, _)| is_target(load)) {
                self.add_access(instruction, load);
                self.add_input_or_immediate(instruction, other, InMemory::Never);
                return Opcode::Update(op);
            }
        }
        self.add_access(instruction, store);
        match (function.as_bits(stored), width) {
            (Some(bits), _) => instruction.operands.push(Operand::Number(bits)),
            (None, Width::Byte) => self.add_fixed(instruction, stored, RegisterSet::WITH_LOW_BYTE, InMemory::Never),
            (None, _) => self.add_input_or_immediate(instruction, stored, InMemory::Never),
        }
        Opcode::Store(width)
    }

    fn check(&mut self, instruction: &mut Instruction, value: Value, test: Predicate, routine: Routine) -> Opcode {
        let (left, right) = self.function.pair(value);
        // One location cannot stand for both a fault and a failure.
        let may_fault = |&operand: &Value| self.is_merged_load(operand) && self.merges.check_made_by(operand).is_some();
        let test = if [left, right].iter().any(may_fault) && test.setter == Setter::Difference {
            self.add_input(instruction, left, InMemory::Never);
            self.add_input(instruction, right, InMemory::Alone);
            test
        } else {
            self.add_test(instruction, test, (left, right))
        };
        for &argument in &self.function.operands(value)[2..] {
            self.add_for_failure(instruction, argument);
        }
        Opcode::Check(test, routine)
    }
}
