//! Changing a function's instructions. Only this file touches the lists of operands and uses.

use super::{At, Block, Class, Function, Instruction, NO_USE, Op, Operands, SourceLocation, Use, Value};

impl Function {
    /// The one value that a floating opcode has in this function.
    pub fn floating(&mut self, op: Op) -> Value {
        if let Some(&value) = self.floating.get(&op) {
            return value;
        }
        let value = self.create(op, SourceLocation::default());
        self.floating.insert(op, value);
        value
    }

    pub fn constant(&mut self, number: i32) -> Value {
        self.floating(Op::Constant(number))
    }

    pub fn constant_of(&mut self, class: Class, bits: i32) -> Value {
        self.floating(match class {
            Class::Int => Op::Constant(bits),
            Class::Float => Op::FloatConstant(bits.cast_unsigned()),
            Class::Vector => unreachable!("a vector is never a constant"),
        })
    }

    pub fn insert(&mut self, at: At, op: Op, operands: &[Value], location: SourceLocation) -> Value {
        let value = self.create(op, location);
        self.set_operands(value, operands);
        self.attach(value, at);
        value
    }

    /// Inserts before `anchor`, and at its location.
    pub fn insert_before(&mut self, anchor: Value, op: Op, operands: &[Value]) -> Value {
        self.insert(At::Before(anchor), op, operands, self.location(anchor))
    }

    /// Inserts `left op number` before `anchor`.
    pub fn insert_with_number(&mut self, anchor: Value, op: Op, left: Value, number: i32) -> Value {
        let right = self.constant(number);
        self.insert_before(anchor, op, &[left, right])
    }

    /// `value << count`, computed before `anchor` if need be.
    pub fn shifted(&mut self, value: Value, count: i32, anchor: Value) -> Value {
        if count == 0 { value } else { self.insert_with_number(anchor, Op::ShiftLeft, value, count) }
    }

    /// The int or float with the same bits in the given class, converted at `at` if need be.
    pub fn reinterpreted(&mut self, value: Value, class: Class, at: At, location: SourceLocation) -> Value {
        if self.class(value) == class {
            return value;
        }
        let op = if class == Class::Float { Op::BitsToFloat } else { Op::FloatToBits };
        self.insert(at, op, &[value], location)
    }

    /// Makes it another instruction, in the same place and with the same users.
    pub fn rewrite(&mut self, value: Value, op: Op, operands: &[Value]) {
        self.instructions[value].op = op;
        self.set_operands(value, operands);
    }

    pub fn set_op(&mut self, value: Value, op: Op) {
        self.instructions[value].op = op;
    }

    pub fn set_operand(&mut self, user: Value, index: usize, operand: Value) {
        let position = self.instructions[user].first_operand + index as u32;
        self.unlink(position);
        self.link(position, user, operand);
    }

    pub fn set_operands(&mut self, user: Value, operands: &[Value]) {
        let Instruction { mut first_operand, operand_count, .. } = self.instructions[user];
        for position in first_operand..first_operand + operand_count {
            self.unlink(position);
        }
        if operands.len() > room_for(operand_count) {
            first_operand = self.operands.len() as u32;
            let end = self.operands.len() + operands.len().next_power_of_two();
            self.operands.resize(end, user);
            self.uses.resize(end, Use { user, previous: NO_USE, next: NO_USE });
        }
        self.instructions[user].first_operand = first_operand;
        self.instructions[user].operand_count = operands.len() as u32;
        for (position, &operand) in (first_operand..).zip(operands) {
            self.link(position, user, operand);
        }
    }

    /// Makes every user of `old` use `new`, and removes `old`.
    pub fn replace(&mut self, old: Value, new: Value) {
        while self.use_count(old) > 0 {
            let position = self.instructions[old].first_use;
            self.unlink(position);
            self.link(position, self.uses[position as usize].user, new);
        }
        self.remove(old);
    }

    /// Its users must go too.
    pub fn remove(&mut self, value: Value) {
        self.set_operands(value, &[]);
        self.detach(value);
    }

    pub fn move_to(&mut self, value: Value, at: At) {
        self.detach(value);
        self.attach(value, at);
    }

    fn create(&mut self, op: Op, location: SourceLocation) -> Value {
        self.next.push(None);
        self.instructions.push(Instruction {
            op,
            location,
            block: None,
            previous: None,
            first_operand: 0,
            operand_count: 0,
            first_use: NO_USE,
            use_count: 0,
        })
    }

    pub(super) fn push_operand(&mut self, user: Value, operand: Value) {
        let Instruction { first_operand, operand_count, .. } = self.instructions[user];
        if (operand_count as usize) < room_for(operand_count) {
            self.instructions[user].operand_count += 1;
            self.link(first_operand + operand_count, user, operand);
        } else {
            let operands: Operands = self.operands(user).iter().copied().chain([operand]).collect();
            self.set_operands(user, &operands);
        }
    }

    pub(super) fn swap_remove_operand(&mut self, user: Value, index: usize) {
        let last = self.operands(user).len() - 1;
        self.set_operand(user, index, self.operand(user, last));
        self.unlink(self.instructions[user].first_operand + last as u32);
        self.instructions[user].operand_count -= 1;
    }

    fn link(&mut self, position: u32, user: Value, operand: Value) {
        let definition = &mut self.instructions[operand];
        let next = std::mem::replace(&mut definition.first_use, position);
        definition.use_count += 1;
        self.operands[position as usize] = operand;
        self.uses[position as usize] = Use { user, previous: NO_USE, next };
        if next != NO_USE {
            self.uses[next as usize].previous = position;
        }
    }

    fn unlink(&mut self, position: u32) {
        let Use { previous, next, .. } = self.uses[position as usize];
        let definition = &mut self.instructions[self.operands[position as usize]];
        definition.use_count -= 1;
        if previous == NO_USE {
            definition.first_use = next;
        } else {
            self.uses[previous as usize].next = next;
        }
        if next != NO_USE {
            self.uses[next as usize].previous = previous;
        }
    }

    fn attach(&mut self, value: Value, at: At) {
        let (block, previous, next) = match at {
            At::Start(block) => (block, None, self.blocks[block].first),
            At::End(block) => (block, self.blocks[block].last, None),
            At::Before(anchor) => (self.home(anchor), self.previous(anchor), Some(anchor)),
            At::After(anchor) => (self.home(anchor), Some(anchor), self.next(anchor)),
        };
        self.instructions[value].block = Some(block);
        self.size += 1;
        self.chain(block, previous, Some(value));
        self.chain(block, Some(value), next);
    }

    fn detach(&mut self, value: Value) {
        if let Some(block) = self.instructions[value].block.take() {
            self.size -= 1;
            self.chain(block, self.previous(value), self.next(value));
        }
    }

    fn chain(&mut self, block: Block, earlier: Option<Value>, later: Option<Value>) {
        match earlier {
            Some(earlier) => self.next[earlier] = later,
            None => self.blocks[block].first = later,
        }
        match later {
            Some(later) => self.instructions[later].previous = earlier,
            None => self.blocks[block].last = earlier,
        }
    }
}

/// How many operands surely fit in the run of an instruction that has this many.
fn room_for(count: u32) -> usize {
    if count == 0 { 0 } else { count.next_power_of_two() as usize }
}
