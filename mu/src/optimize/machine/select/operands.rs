//! Gives an instruction its operands: temporaries, immediates, and memory with its addressing mode.

use super::Selector;
use crate::optimize::ir::{Class, Effects, LARGEST_SCALE, Op, Predicate, Setter, Value};
use crate::optimize::machine::code::{
    Address, Base, Home, InMemory, Instruction, Opcode, Operand, Temp, TempInfo, Tie,
};
use crate::syntax::register::RegisterSet;

/// An address with more uses than this is computed once, rather than in each use's addressing mode.
const MOST_USES_OF_FOLDED_ADDRESS: u32 = 8;

impl Selector<'_> {
    fn new_temp(&mut self, class: Class) -> Temp {
        self.temps.push(TempInfo { class, home: Home::Unneeded })
    }

    /// A floating value is put in a new temporary for each use, so none is ever spilled.
    pub(super) fn temp(&mut self, user: &Instruction, value: Value) -> Temp {
        let class = self.function.class(value);
        if self.function.op(value).has(Effects::FLOATING) {
            let temp = self.new_temp(class);
            self.materialize(user, temp, value);
            return temp;
        }
        let temp = self.temp_of[value].unwrap_or_else(|| self.new_temp(class));
        *self.temp_of[value].insert(temp)
    }

    pub(super) fn materialize(&mut self, user: &Instruction, temp: Temp, value: Value) {
        let (opcode, operand) = match self.function.op(value) {
            Op::Slot(slot) => {
                (Opcode::Address, Operand::Memory(Address { base: Base::Slot(slot), index: None, offset: 0 }))
            }
            Op::FloatConstant(bits) => (Opcode::Move, Operand::Float(bits)),
            _ => (Opcode::Move, self.immediate(value).expect("the other floating values are immediates")),
        };
        let mut instruction = Instruction::new(opcode, user.location);
        instruction.operands.push(operand);
        instruction.write(temp, self.function.class(value).registers());
        self.selected.push(instruction);
    }

    pub(super) fn immediate(&self, value: Value) -> Option<Operand> {
        match self.function.op(value) {
            Op::Constant(number) => Some(Operand::Number(number)),
            Op::Static(array) => Some(Operand::Static(array)),
            _ => None,
        }
    }

    pub(super) fn input(
        &mut self,
        user: &mut Instruction,
        value: Value,
        registers: RegisterSet,
        in_memory: InMemory,
    ) -> u8 {
        let temp = self.temp(user, value);
        user.read(temp, registers, in_memory)
    }

    pub(super) fn add_input(&mut self, user: &mut Instruction, value: Value, in_memory: InMemory) {
        self.add_fixed(user, value, self.function.class(value).registers(), in_memory);
    }

    pub(super) fn add_fixed(
        &mut self,
        user: &mut Instruction,
        value: Value,
        registers: RegisterSet,
        in_memory: InMemory,
    ) {
        let input = self.input(user, value, registers, in_memory);
        user.operands.push(Operand::Input(input));
    }

    pub(super) fn add_input_or_immediate(&mut self, user: &mut Instruction, value: Value, in_memory: InMemory) {
        match self.immediate(value) {
            Some(immediate) => user.operands.push(immediate),
            None => self.add_input(user, value, in_memory),
        }
    }

    pub(super) fn is_in_memory(&self, value: Value) -> bool {
        matches!(self.function.op(value), Op::FloatConstant(_)) || self.is_merged_load(value)
    }

    pub(super) fn is_merged_load(&self, value: Value) -> bool {
        matches!(self.function.op(value), Op::Load(_)) && self.merges.has(value)
    }

    /// Adds the operand that may be a register or memory.
    pub(super) fn add_register_or_memory(&mut self, user: &mut Instruction, value: Value) {
        match self.function.op(value) {
            Op::FloatConstant(bits) => user.operands.push(Operand::Float(bits)),
            _ if self.is_merged_load(value) => self.add_access(user, value),
            _ => self.add_input(user, value, InMemory::Alone),
        }
    }

    pub(super) fn add_any(&mut self, user: &mut Instruction, value: Value) {
        match self.immediate(value) {
            Some(immediate) => user.operands.push(immediate),
            None => self.add_register_or_memory(user, value),
        }
    }

    /// An address is worked out only once the check has failed, so that it takes no register before.
    pub(super) fn add_for_failure(&mut self, check: &mut Instruction, value: Value) {
        let (base, offset) = self.function.made_with_constant(value, Op::Offset).unwrap_or((value, 0));
        let base = match self.function.op(base) {
            Op::Slot(slot) => Base::Slot(slot),
            _ if offset != 0 => Base::Input(self.input(check, base, RegisterSet::GENERAL, InMemory::Always)),
            _ => return self.add_input_or_immediate(check, value, InMemory::Always),
        };
        check.operands.push(Operand::Sum(base, offset));
    }

    /// Adds the memory that a load or store touches.
    pub(super) fn add_access(&mut self, user: &mut Instruction, access: Value) {
        let (base, offset) =
            (self.function.operand(access, 0), self.function.op(access).access().map_or(0, |at| at.offset));
        let is_only_address = |(user, index): (Value, usize)| index == 0 && self.function.op(user).access().is_some();
        let is_inner = self.function.use_count(base) <= MOST_USES_OF_FOLDED_ADDRESS
            && self.function.users(base).all(is_only_address);
        let address = self.address(user, base, offset, is_inner && self.is_near(base));
        user.operands.push(Operand::Memory(address));
        user.location = self.merges.check_made_by(access).unwrap_or(user.location);
    }

    /// Whether a value is computed as often as the current block is, rather than once before its loop.
    fn is_near(&self, value: Value) -> bool {
        self.function
            .block_of(value)
            .is_some_and(|home| self.control.flow.loop_of(home) == self.control.flow.loop_of(self.block))
    }

    pub(super) fn scaled(&self, value: Value) -> Option<(Value, u8)> {
        let (index, shift) = self.function.made_with_constant(value, Op::ShiftLeft)?;
        ((0..=LARGEST_SCALE).contains(&shift) && self.is_near(value)).then_some((index, shift as u8))
    }

    pub(super) fn summands(&self, value: Value) -> Option<(Value, Value)> {
        matches!(self.function.op(value), Op::Add | Op::Offset).then(|| self.function.pair(value))
    }

    pub(super) fn address(
        &mut self,
        user: &mut Instruction,
        mut base: Value,
        mut offset: i32,
        may_take_apart: bool,
    ) -> Address {
        let mut index = None;
        if let Some((left, right)) = self.summands(base).filter(|_| may_take_apart) {
            let is_reversed =
                self.scaled(left).is_some() || matches!(self.function.op(right), Op::Slot(_) | Op::Static(_));
            let (left, right) = if is_reversed { (right, left) } else { (left, right) };
            base = left;
            match self.function.as_constant(right) {
                Some(number) => offset = offset.wrapping_add(number),
                None => index = Some(self.scaled(right).unwrap_or((right, 0))),
            }
        }
        let base = match self.function.op(base) {
            Op::Slot(slot) => Base::Slot(slot),
            Op::Static(array) => Base::Static(array),
            _ => Base::Input(self.input(user, base, RegisterSet::GENERAL, InMemory::Never)),
        };
        let index = index.map(|(index, shift)| (self.input(user, index, RegisterSet::GENERAL, InMemory::Never), shift));
        Address { base, index, offset }
    }

    /// Adds the two operands of a test, and gives the test to make of them.
    pub(super) fn add_test(
        &mut self,
        user: &mut Instruction,
        mut test: Predicate,
        (mut left, mut right): (Value, Value),
    ) -> Predicate {
        if matches!(test.setter, Setter::Sum | Setter::Product) {
            let answer = self.new_temp(Class::Int);
            let mut set = Instruction::new(Opcode::Set(test), user.location);
            self.add_fixed(&mut set, left, RegisterSet::WITH_LOW_BYTE, InMemory::Never);
            self.add_input(&mut set, right, InMemory::Alone);
            set.write(answer, RegisterSet::WITH_LOW_BYTE);
            self.selected.push(Instruction { tie: Tie::Strict, ..set });
            let input = user.read(answer, RegisterSet::GENERAL, InMemory::Alone);
            user.operands.extend([Operand::Input(input), Operand::Number(0)]);
            return Predicate::UNEQUAL;
        }
        if test.setter == Setter::Difference
            && self.function.as_constant(right) == Some(0)
            && let Some((masked, mask)) = self.function.made_with_constant(left, Op::And)
            && self.function.use_count(left) == 1
            && self.function.block_of(left) == Some(self.block)
        {
            self.add_input(user, masked, InMemory::Alone);
            user.operands.push(Operand::Number(mask));
            return test.set_by(Setter::Mask);
        }
        if let Some(swapped) = test.swapped().filter(|_| self.is_in_memory(left) && self.immediate(right).is_none()) {
            (test, left, right) = (swapped, right, left);
        }
        if self.immediate(right).is_some() {
            self.add_register_or_memory(user, left);
        } else {
            let must_be_register = self.is_in_memory(right) || test.class() == Class::Float;
            self.add_input(user, left, if must_be_register { InMemory::Never } else { InMemory::Alone });
        }
        self.add_any(user, right);
        test
    }
}
