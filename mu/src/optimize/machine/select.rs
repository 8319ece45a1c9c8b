//! Instruction selection. It works backwards, so a value gets an instruction only if some user wants it in a
//! temporary, and not if all have taken it into an addressing mode or an operand.

use super::code::{Address, Base, Code, Home, InMemory, Instruction, Kind, Operand, Temp, TempInfo, Tie};
use super::convention::{Convention, Passed};
use super::merge::Merges;
use crate::optimize::context::Context;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Call, Class, Effects, Function, Op, Setter, Test, Value, Width};
use crate::register::{Register, RegisterSet};
use crate::unit::Callee;

const EAX: RegisterSet = RegisterSet::only(Register::EAX);
const ECX: RegisterSet = RegisterSet::only(Register::ECX);
const EDX: RegisterSet = RegisterSet::only(Register::EDX);

pub fn select(function: &Function, flow: &Flow, context: &Context) -> Code {
    let values = function.values_in(&flow.order);
    let has_frame_pointer = values.iter().any(|&value| function.op(value).needs_frame_pointer());
    let reserved = if has_frame_pointer { RegisterSet::only(Register::EBP) } else { RegisterSet::NONE };
    let mut selector = Selector {
        function,
        flow,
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
    Code { blocks, temps: selector.temps, usable: (RegisterSet::GENERAL | RegisterSet::FLOAT).without(reserved) }
}

struct Selector<'a> {
    function: &'a Function,
    flow: &'a Flow,
    context: &'a Context<'a>,
    convention: Convention,
    merges: Merges,
    temp_of: Table<Value, Option<Temp>>,
    temps: Table<Temp, TempInfo>,
    block: Block,
    /// The instructions for the current value, in order.
    selected: Vec<Instruction>,
}

/// Operands.
impl Selector<'_> {
    fn new_temp(&mut self, class: Class) -> Temp {
        self.temps.push(TempInfo { class, home: Home::Unneeded })
    }

    /// A floating value is put in a new temporary for each use, so none is ever spilled.
    fn temp(&mut self, user: &Instruction, value: Value) -> Temp {
        let class = self.function.class(value);
        if self.function.op(value).has(Effects::FLOATING) {
            let temp = self.new_temp(class);
            self.materialize(user, temp, value);
            return temp;
        }
        let temp = self.temp_of[value].unwrap_or_else(|| self.new_temp(class));
        *self.temp_of[value].insert(temp)
    }

    fn materialize(&mut self, user: &Instruction, temp: Temp, value: Value) {
        let (kind, operand) = match self.function.op(value) {
            Op::Slot(slot) => {
                (Kind::Address, Operand::Memory(Address { base: Base::Slot(slot), index: None, offset: 0 }))
            }
            Op::FloatConstant(bits) => (Kind::Move, Operand::Float(bits)),
            _ => (Kind::Move, self.immediate(value).expect("the other floating values are immediates")),
        };
        let mut instruction = Instruction::new(kind, user.location);
        instruction.operands.push(operand);
        instruction.write(temp, self.function.class(value).registers());
        self.selected.push(instruction);
    }

    fn immediate(&self, value: Value) -> Option<Operand> {
        match self.function.op(value) {
            Op::Constant(number) => Some(Operand::Number(number)),
            Op::Text(text) => Some(Operand::Text(text)),
            _ => None,
        }
    }

    fn input(&mut self, user: &mut Instruction, value: Value, registers: RegisterSet, in_memory: InMemory) -> u8 {
        let temp = self.temp(user, value);
        user.read(temp, registers, in_memory)
    }

    fn add_input(&mut self, user: &mut Instruction, value: Value, in_memory: InMemory) {
        self.add_fixed(user, value, self.function.class(value).registers(), in_memory);
    }

    fn add_fixed(&mut self, user: &mut Instruction, value: Value, registers: RegisterSet, in_memory: InMemory) {
        let input = self.input(user, value, registers, in_memory);
        user.operands.push(Operand::Input(input));
    }

    fn add_input_or_immediate(&mut self, user: &mut Instruction, value: Value, in_memory: InMemory) {
        match self.immediate(value) {
            Some(immediate) => user.operands.push(immediate),
            None => self.add_input(user, value, in_memory),
        }
    }

    fn is_in_memory(&self, value: Value) -> bool {
        matches!(self.function.op(value), Op::FloatConstant(_)) || self.is_merged_load(value)
    }

    fn is_merged_load(&self, value: Value) -> bool {
        matches!(self.function.op(value), Op::Load(_)) && self.merges.has(value)
    }

    /// Adds the operand that may be a register or memory.
    fn add_register_or_memory(&mut self, user: &mut Instruction, value: Value) {
        match self.function.op(value) {
            Op::FloatConstant(bits) => user.operands.push(Operand::Float(bits)),
            _ if self.is_merged_load(value) => self.add_access(user, value),
            _ => self.add_input(user, value, InMemory::Alone),
        }
    }

    fn add_any(&mut self, user: &mut Instruction, value: Value) {
        match self.immediate(value) {
            Some(immediate) => user.operands.push(immediate),
            None => self.add_register_or_memory(user, value),
        }
    }

    /// Adds the memory that a load or store touches.
    fn add_access(&mut self, user: &mut Instruction, access: Value) {
        let (base, offset) =
            (self.function.operand(access, 0), self.function.op(access).access().map_or(0, |at| at.offset));
        let is_only_address = |(user, index): (Value, usize)| index == 0 && self.function.op(user).access().is_some();
        let is_inner = self.function.use_count(base) <= 8 && self.function.users(base).all(is_only_address);
        let address = self.address(user, base, offset, is_inner && self.is_near(base));
        user.operands.push(Operand::Memory(address));
        user.location = self.merges.check_made_by(access).unwrap_or(user.location);
    }

    /// Whether a value is computed as often as the current block is, rather than once before its loop.
    fn is_near(&self, value: Value) -> bool {
        self.function.block_of(value).is_some_and(|home| self.flow.loop_of(home) == self.flow.loop_of(self.block))
    }

    fn scaled(&self, value: Value) -> Option<(Value, u8)> {
        let (index, shift) = self.function.made_with_constant(value, Op::ShiftLeft)?;
        (shift <= 3 && self.is_near(value)).then_some((index, shift as u8))
    }

    fn summands(&self, value: Value) -> Option<(Value, Value)> {
        matches!(self.function.op(value), Op::Add | Op::Offset).then(|| self.function.pair(value))
    }

    fn address(&mut self, user: &mut Instruction, mut base: Value, mut offset: i32, may_take_apart: bool) -> Address {
        let mut index = None;
        if let Some((left, right)) = self.summands(base).filter(|_| may_take_apart) {
            let (left, right) = if self.scaled(left).is_some() { (right, left) } else { (left, right) };
            base = left;
            match self.function.as_constant(right) {
                Some(number) => offset = offset.wrapping_add(number),
                None => index = Some(self.scaled(right).unwrap_or((right, 0))),
            }
        }
        let base = match self.function.op(base) {
            Op::Slot(slot) => Base::Slot(slot),
            _ => Base::Input(self.input(user, base, RegisterSet::GENERAL, InMemory::Never)),
        };
        let index = index.map(|(index, shift)| (self.input(user, index, RegisterSet::GENERAL, InMemory::Never), shift));
        Address { base, index, offset }
    }

    /// Adds the two operands of a test, and gives the test to make of them.
    fn add_test(&mut self, user: &mut Instruction, mut test: Test, (mut left, mut right): (Value, Value)) -> Test {
        if matches!(test.setter, Setter::Sum | Setter::Product) {
            let answer = self.new_temp(Class::Int);
            let mut set = Instruction::new(Kind::Set(test), user.location);
            self.add_fixed(&mut set, left, RegisterSet::WITH_LOW_BYTE, InMemory::Never);
            self.add_input(&mut set, right, InMemory::Alone);
            set.write(answer, RegisterSet::WITH_LOW_BYTE);
            self.selected.push(Instruction { tie: Tie::Strict, ..set });
            let input = user.read(answer, RegisterSet::GENERAL, InMemory::Alone);
            user.operands.extend([Operand::Input(input), Operand::Number(0)]);
            return Test::UNEQUAL;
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

/// Instructions.
impl Selector<'_> {
    fn select(&mut self, value: Value) {
        let (function, op) = (self.function, self.function.op(value));
        let operands = function.operands(value);
        let mut it = Instruction::new(Kind::Move, function.location(value));
        let mut output = function.class(value).registers();
        it.kind = match op {
            Op::Phi(_) | Op::Parameter(..) | Op::Result(..) => return,
            Op::CheckNull if self.merges.has(value) => return,
            Op::CheckNull => {
                let address = self.address(&mut it, operands[0], 0, false);
                it.operands.push(Operand::Memory(address));
                Kind::Touch
            }
            Op::Load(access) => {
                self.add_access(&mut it, value);
                if access.width == Width::Byte { Kind::LoadByte } else { Kind::Move }
            }
            Op::Store(access) => self.store(&mut it, value, access.width),
            Op::Divide | Op::Remainder | Op::MultiplyHigh => {
                // A product's constant factor goes in eax, which is overwritten.
                let [first, second] = if op == Op::MultiplyHigh { [1, 0] } else { [0, 1] }.map(|at| operands[at]);
                self.add_fixed(&mut it, first, EAX, InMemory::Never);
                self.add_fixed(&mut it, second, RegisterSet::GENERAL.without(EAX | EDX), InMemory::Alone);
                (it.clobbers, output) = (EAX | EDX, if op == Op::Divide { EAX } else { EDX });
                Kind::Binary(op)
            }
            Op::Compare(test) => {
                output = RegisterSet::WITH_LOW_BYTE;
                Kind::Set(self.add_test(&mut it, test, function.pair(value)))
            }
            Op::Select(test) => {
                let is_own = |at: usize| function.use_count(operands[at]) == 1;
                let (test, then, otherwise) =
                    if is_own(2) && !is_own(3) { (test.negated(), 3, 2) } else { (test, 2, 3) };
                self.add_input(&mut it, operands[otherwise], InMemory::Never);
                let test = self.add_test(&mut it, test, function.pair(value));
                self.add_input(&mut it, operands[then], InMemory::Always);
                it.tie = Tie::Strict;
                Kind::Select(test)
            }
            Op::Check(test, routine) => self.check(&mut it, value, test, routine),
            Op::Call(call) => self.call(&mut it, value, call),
            Op::Reserve(slot) => Kind::Reserve(slot),
            Op::Release(depth) => Kind::Release(depth),
            Op::Jump => self.jump(&it),
            Op::Branch(test) => Kind::Branch(self.add_test(&mut it, test, function.pair(value))),
            Op::Return => {
                for (&result, register) in operands.iter().zip(self.convention.results.clone()) {
                    self.input(&mut it, result, RegisterSet::only(register), InMemory::Never);
                }
                Kind::Return
            }
            Op::Unreachable => Kind::Unreachable,
            Op::Reciprocal | Op::SquareRoot | Op::InverseSquareRoot => {
                // These keep the rest of their output register, and would wait for whatever was in it.
                self.add_input(&mut it, operands[0], InMemory::Never);
                it.tie = Tie::Strict;
                Kind::Unary(op)
            }
            _ if operands.len() == 1 => {
                self.add_register_or_memory(&mut it, operands[0]);
                Kind::Unary(op)
            }
            _ => self.binary(&mut it, value),
        };
        if op.row().output.is_some() {
            let temp = self.temp(&it, value);
            it.write(temp, output);
        }
        self.selected.push(it);
    }

    fn binary(&mut self, it: &mut Instruction, value: Value) -> Kind {
        let (function, (mut left, mut right)) = (self.function, self.function.pair(value));
        let op = if function.op(value) == Op::Offset { Op::Add } else { function.op(value) };
        if op == Op::Add && self.sum_as_address(it, value) {
            return Kind::Address;
        }
        it.tie = Tie::Strict;
        if op == Op::Subtract && function.as_constant(left) == Some(0) {
            self.add_input(it, right, InMemory::Alone);
            return Kind::Negate;
        }
        if op == Op::Multiply && function.as_constant(right).is_some() {
            it.tie = Tie::None;
            self.add_register_or_memory(it, left);
            self.add_any(it, right);
            return Kind::Binary(op);
        }
        let is_shift = matches!(op, Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightSigned);
        if op.has(Effects::COMMUTATIVE) && self.is_in_memory(left) && self.immediate(right).is_none() {
            (left, right) = (right, left);
        }
        let reads_memory = self.is_in_memory(right) && !is_shift;
        let works_in_memory = function.class(value) == Class::Int && op != Op::Multiply && !reads_memory;
        self.add_input(it, left, if works_in_memory { InMemory::Alone } else { InMemory::Never });
        match function.as_constant(right) {
            None if is_shift => self.add_fixed(it, right, ECX, InMemory::Never),
            _ => self.add_any(it, right),
        }
        if op == Op::Add && !reads_memory && !matches!(it.operands[1], Operand::Text(_)) {
            it.tie = Tie::Loose;
        }
        Kind::Binary(op)
    }

    /// Takes a sum that has a scaled part, a slot, or three parts.
    fn sum_as_address(&mut self, it: &mut Instruction, value: Value) -> bool {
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
        let address = self.address(it, sum, offset, true);
        it.operands.push(Operand::Memory(address));
        true
    }

    fn store(&mut self, it: &mut Instruction, store: Value, width: Width) -> Kind {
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
                self.add_access(it, load);
                self.add_input_or_immediate(it, other, InMemory::Never);
                return Kind::Update(op);
            }
        }
        self.add_access(it, store);
        match (function.as_bits(stored), width) {
            (Some(bits), _) => it.operands.push(Operand::Number(bits)),
            (None, Width::Byte) => self.add_fixed(it, stored, RegisterSet::WITH_LOW_BYTE, InMemory::Never),
            (None, _) => self.add_input_or_immediate(it, stored, InMemory::Never),
        }
        Kind::Store(width)
    }

    fn check(&mut self, it: &mut Instruction, value: Value, test: Test, routine: crate::runtime::Routine) -> Kind {
        let (left, right) = self.function.pair(value);
        // One location cannot stand for both a fault and a failure.
        let may_fault = |&operand: &Value| self.is_merged_load(operand) && self.merges.check_made_by(operand).is_some();
        let test = if [left, right].iter().any(may_fault) && test.setter == Setter::Difference {
            self.add_input(it, left, InMemory::Never);
            self.add_input(it, right, InMemory::Alone);
            test
        } else {
            self.add_test(it, test, (left, right))
        };
        for &argument in &self.function.operands(value)[2..] {
            self.add_input_or_immediate(it, argument, InMemory::Always);
        }
        Kind::Check(test, routine)
    }

    fn call(&mut self, it: &mut Instruction, value: Value, call: Call) -> Kind {
        let (function, convention) = (self.function, Convention::of(self.context, call.callee));
        let named = call.named.unwrap_or(RegisterSet::NONE);
        let (arguments, held) =
            function.operands(value).split_at(function.operands(value).len() - named.count() as usize);
        let mut bytes = 0;
        for (_, &argument) in arguments.iter().enumerate().rev().filter(|&(at, _)| convention.argument(at).is_none()) {
            let size = if let Op::Record(size) = function.op(argument) { size } else { 4 };
            let mut push = Instruction::new(Kind::Push(size), it.location);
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
            self.input(it, argument, RegisterSet::only(register), InMemory::Never);
        }
        for result in function.results(value) {
            if let (Op::Result(number, _), Some(temp)) = (function.op(result), self.temp_of[result]) {
                let register =
                    call.named.map_or_else(|| convention.results[number as usize], |_| Register(number as u8));
                it.write(temp, RegisterSet::only(register));
            }
        }
        it.clobbers = convention.clobbers;
        Kind::Call(call.callee, bytes)
    }

    fn jump(&mut self, jump: &Instruction) -> Kind {
        let edge = self.function.successors(self.block)[0];
        let pairs = self.function.phis(edge.block).into_iter().zip(self.function.arguments(edge));
        let (floating, computed): (Vec<_>, Vec<_>) =
            pairs.partition(|&(_, argument)| self.function.op(argument).has(Effects::FLOATING));
        let mut moves = Instruction::new(Kind::ParallelMove, jump.location);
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
        Kind::Jump
    }

    fn enter(&mut self, values: &[Value]) -> Instruction {
        let mut enter = Instruction::new(Kind::Enter, Default::default());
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
