//! The folding rules: each makes one instruction simpler, looking only at it and at what makes its operands.
//!
//! They also keep one spelling for each thing, so that value numbering finds it: a constant is the second operand, and
//! a constant that is added comes last, where a load or store can take it as its offset.

use smallvec::SmallVec;

use crate::optimize::ir::{Access, At, Effects, Function, Op, Operands, Predicate, Setter, Value, Width, evaluate};
use crate::optimize::ssa::only_operand;

/// What a rule makes of an instruction. It may have put new instructions before it.
enum Folded {
    Is(Value),
    Becomes(Op, Operands),
    Vanishes,
}
use Folded::{Is, Vanishes};

fn becomes(op: Op, operands: &[Value]) -> Option<Folded> {
    Some(Folded::Becomes(op, Operands::from_slice(operands)))
}

/// Applies one rule, and tells whether any fitted.
pub fn fold(function: &mut Function, value: Value) -> bool {
    match (Folder { function, value }).rule() {
        Some(Is(other)) => function.replace(value, other),
        Some(Folded::Becomes(op, operands)) => function.rewrite(value, op, &operands),
        Some(Vanishes) => function.remove(value),
        None => return false,
    }
    true
}

struct Folder<'a> {
    function: &'a mut Function,
    value: Value,
}

impl Folder<'_> {
    fn number(&mut self, number: i32) -> Option<Folded> {
        Some(Is(self.function.constant(number)))
    }

    fn with_number(&mut self, op: Op, left: Value, right: i32) -> Option<Folded> {
        becomes(op, &[left, self.function.constant(right)])
    }

    fn make(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.function.insert_before(self.value, op, &[left, right])
    }

    fn make_with_number(&mut self, op: Op, left: Value, right: i32) -> Value {
        self.function.insert_with_number(self.value, op, left, right)
    }

    /// Like `made_with_constant`, if nothing else needs the value, so that taking it apart costs nothing.
    fn own_part(&self, value: Value, op: Op) -> Option<(Value, i32)> {
        self.function.made_with_constant(value, op).filter(|_| self.function.use_count(value) == 1)
    }

    fn rule(&mut self) -> Option<Folded> {
        let (function, value) = (&*self.function, self.value);
        let (op, operands) = (function.op(value), function.operands(value));
        if op.is_phi() {
            return only_operand(function, value).or_else(|| self.phi_of_offsets()).map(Is);
        }
        let constants: Option<SmallVec<[i32; 4]>> = operands.iter().map(|&operand| function.as_bits(operand)).collect();
        if let Some(bits) = constants.and_then(|constants| evaluate(op, &constants)) {
            return Some(Is(self.function.constant_of(self.function.class(value), bits)));
        }
        match (op, operands) {
            (Op::Load(access) | Op::Store(access), _) => self.access(op, access),
            (Op::CheckNull, &[address]) => is_never_null(function, address).then_some(Vanishes),
            (Op::Select(_), &[_, _, then, otherwise]) if then == otherwise => Some(Is(then)),
            (Op::BitsToFloat, &[inner]) | (Op::FloatToBits, &[inner]) => {
                matches!(function.op(inner), Op::BitsToFloat | Op::FloatToBits).then(|| Is(function.operand(inner, 0)))
            }
            (_, &[left, right, ..]) if op.predicate().is_some() => self.test(op, left, right),
            (_, &[left, right]) if op.has(Effects::COMMUTATIVE) && function.as_constant(left).is_some() => {
                becomes(op, &[right, left])
            }
            (_, &[left, right]) if op.is_repeatable() => match function.as_constant(right) {
                Some(number) => self.with_constant(op, left, number),
                None => self.with_variables(op, left, right),
            },
            _ => None,
        }
    }

    /// phi(p + a, q + a)  ->  phi(p, q) + a. A walk along handles then has no addition between its loads.
    fn phi_of_offsets(&mut self) -> Option<Value> {
        let (function, phi) = (&mut *self.function, self.value);
        let (block, (_, number)) =
            (function.block_of(phi)?, function.made_with_constant(function.operand(phi, 0), Op::Offset)?);
        let base = |&sum: &Value| {
            let (base, added) = function.made_with_constant(sum, Op::Offset)?;
            (added == number && base != phi).then_some(base)
        };
        let bases: Operands = function.operands(phi).iter().map(base).collect::<Option<_>>()?;
        let base = function.insert(At::Before(phi), function.op(phi), &bases, function.location(phi));
        Some(function.insert_with_number(function.first_after_phis(block), Op::Offset, base, number))
    }

    fn with_constant(&mut self, op: Op, left: Value, number: i32) -> Option<Folded> {
        match (op, number) {
            (Op::Add | Op::Offset | Op::Or | Op::Xor, 0) | (Op::Multiply | Op::Divide, 1) | (Op::And, -1) => {
                return Some(Is(left));
            }
            (Op::Multiply | Op::And, 0) | (Op::Remainder, 1) => return self.number(0),
            (Op::Subtract, _) => return self.with_number(Op::Add, left, number.wrapping_neg()),
            (Op::Multiply, _) if (number as u32).is_power_of_two() => {
                return self.with_number(Op::ShiftLeft, left, number.trailing_zeros() as i32);
            }
            (_, 0) if op.is_shift() => return Some(Is(left)),
            (_, ..0 | 32..) if op.is_shift() => return self.with_number(op, left, number & 31),
            (Op::And, _) if possible_bits(self.function, left) & !number == 0 => return Some(Is(left)),
            _ => {}
        }
        let inner_op = self.function.op(left);
        let is_binary = inner_op.is_pure() && inner_op.predicate().is_none() && self.function.operands(left).len() == 2;
        let (inner, first) = is_binary.then(|| self.function.made_with_constant(left, inner_op))??;
        match (inner_op, op) {
            // (x op a) op b
            (Op::Add | Op::Offset | Op::Multiply | Op::And | Op::Or | Op::Xor, _) if inner_op == op => {
                self.with_number(op, inner, evaluate(op, &[first, number])?)
            }
            _ if inner_op == op && op.is_shift() && first + number < 32 => self.with_number(op, inner, first + number),
            (Op::Offset, Op::Add) => self.with_number(op, inner, first.wrapping_add(number)),
            // (x << a) >> a
            (Op::ShiftLeft, Op::ShiftRight) if first == number => {
                self.with_number(Op::And, inner, (u32::MAX >> number) as i32)
            }
            _ => None,
        }
    }

    fn with_variables(&mut self, op: Op, left: Value, right: Value) -> Option<Folded> {
        match op {
            Op::Subtract | Op::Xor if left == right => self.number(0),
            Op::And | Op::Or if left == right => Some(Is(left)),
            // (a + b) - b
            Op::Subtract => {
                let (a, b) = self.function.made_by(left, Op::Add)?;
                [(a, b), (b, a)].into_iter().find(|&(taken, _)| taken == right).map(|(_, rest)| Is(rest))
            }
            Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightSigned => {
                let (count, mask) = self.function.made_with_constant(right, Op::And)?;
                becomes(op, &[left, count]).filter(|_| mask & 31 == 31)
            }
            // (p + a) + x  ->  (p + x) + a
            Op::Offset => {
                let (base, distance, number) = match self.function.made_with_constant(left, Op::Offset) {
                    Some((base, number)) => (base, right, number),
                    None => self.without_constant(right).map(|(distance, number)| (left, distance, number))?,
                };
                let sum = self.make(op, base, distance);
                self.with_number(op, sum, number)
            }
            Op::Add => {
                let parts = [(left, right), (right, left)].map(|(sum, other)| Some((self.own_part(sum, op)?, other)));
                let ((inner, number), other) = parts.into_iter().flatten().next()?;
                let sum = self.make(op, inner, other);
                self.with_number(op, sum, number)
            }
            _ => None,
        }
    }

    /// Takes a small constant out of a distance: `x + a`, or `(x + a) << b`.
    fn without_constant(&mut self, distance: Value) -> Option<(Value, i32)> {
        let (sum, shift) = self.function.made_with_constant(distance, Op::ShiftLeft).unwrap_or((distance, 0));
        let (inner, number) = self.own_part(sum, Op::Add)?;
        // The sum that remains is an `Offset` too, so it must not come near null.
        let is_small = (0..=3).contains(&shift) && (-256..=256).contains(&number);
        is_small.then(|| (self.make_with_number(Op::ShiftLeft, inner, shift), number << shift))
    }

    fn access(&mut self, op: Op, access: Access) -> Option<Folded> {
        let mut operands = Operands::from_slice(self.function.operands(self.value));
        let sums = [Op::Offset, Op::Add].map(|sum| self.function.made_with_constant(operands[0], sum));
        if let Some((base, number)) = sums.into_iter().flatten().next() {
            operands[0] = base;
            return becomes(op.with_access(Access { offset: access.offset.wrapping_add(number), ..access }), &operands);
        }
        // The library reaches into an object by plain addition.
        if let Some((left, right)) = self.function.made_by(operands[0], Op::Add)
            && let Some((object, distance)) =
                [(left, right), (right, left)].into_iter().find(|&(object, _)| is_address(self.function, object))
        {
            let (base, number) = self.function.made_with_constant(object, Op::Offset).unwrap_or((object, 0));
            operands[0] = self.make(Op::Offset, base, distance);
            return becomes(op.with_access(Access { offset: access.offset.wrapping_add(number), ..access }), &operands);
        }
        if let Op::Load(Access { offset: 0, width: Width::Word, .. }) = op {
            return match self.function.op(operands[0]) {
                Op::Slot(slot) => self.number(self.function.slots[slot].array_size? as i32),
                Op::Text(text) => self.number(text.size as i32),
                _ => None,
            };
        }
        let stored = *operands.get(1)?;
        let (width, unconverted) = match (self.function.op(stored), access.width) {
            (Op::And, Width::Byte) if self.function.made_with_constant(stored, Op::And)?.1 & 0xff == 0xff => {
                (Width::Byte, self.function.operand(stored, 0))
            }
            (Op::BitsToFloat, _) => (Width::Word, self.function.operand(stored, 0)),
            (Op::FloatToBits, Width::Word) => (Width::Float, self.function.operand(stored, 0)),
            _ => return None,
        };
        becomes(op.with_access(Access { width, ..access }), &[operands[0], unconverted])
    }

    /// The rules for any instruction that tests its first two operands.
    fn test(&mut self, op: Op, left: Value, right: Value) -> Option<Folded> {
        let test = op.predicate()?;
        if let (Some(left), Some(right)) = (self.function.as_bits(left), self.function.as_bits(right)) {
            let holds = test.holds(left, right);
            return match op {
                Op::Select(_) => Some(Is(self.function.operand(self.value, if holds { 2 } else { 3 }))),
                Op::Check(..) if holds => Some(Vanishes),
                _ => None,
            };
        }
        let mut operands = Operands::from_slice(self.function.operands(self.value));
        let Some((test, left, right)) = self.simpler_test(test, left, right) else {
            let [_, _, then, otherwise] = operands[..] else { return None };
            return match (op, self.function.as_constant(then)?, self.function.as_constant(otherwise)?) {
                (Op::Select(_), 1, 0) => becomes(Op::Compare(test), &[left, right]),
                (Op::Select(_), 0, 1) => becomes(Op::Compare(test.negated()), &[left, right]),
                _ => None,
            };
        };
        (operands[0], operands[1]) = (left, right);
        becomes(op.with_predicate(test), &operands)
    }

    fn simpler_test(&mut self, test: Predicate, left: Value, right: Value) -> Option<(Predicate, Value, Value)> {
        let function = &mut *self.function;
        if function.as_constant(left).is_some() {
            return Some((test.swapped()?, right, left));
        }
        let zero = function.constant(0);
        let decided = |holds: bool| Some((Predicate::EQUAL.when(holds), zero, zero));
        if test.setter == Setter::Difference && left == right {
            return decided(test.holds(0, 0));
        }
        let number = function.as_constant(right)?;
        if test.setter == Setter::Sum && number != i32::MIN && number != 0 && test.code & !1 != 0x6 {
            // Adding a number sets the flags as subtracting its negation does, but for an inverted carry.
            let test = test.set_by(Setter::Difference).when(test.code & !1 != Predicate::BELOW.code);
            return Some((test, left, function.constant(-number)));
        }
        if test.setter == Setter::Product && number > 0 {
            let (least, most) = (i32::MIN / number, i32::MAX / number);
            let span = function.constant(most.wrapping_sub(least));
            let shifted = self.make_with_number(Op::Subtract, left, least);
            return Some((Predicate::ABOVE.when(test.code == Predicate::OVERFLOW.code), shifted, span));
        }
        if test.setter != Setter::Difference {
            return None;
        }
        // A choice between two constants is tested by asking what chose.
        let choices = match (function.op(left), function.operands(left)) {
            (Op::Compare(inner), &[a, b]) => Some((inner, a, b, Some(1), Some(0))),
            (Op::Select(inner), &[a, b, then, otherwise]) => {
                Some((inner, a, b, function.as_constant(then), function.as_constant(otherwise)))
            }
            _ => None,
        };
        if let Some((inner, a, b, Some(then), Some(otherwise))) = choices {
            let holds = test.holds(then, number);
            return if holds == test.holds(otherwise, number) {
                decided(holds)
            } else {
                Some((inner.when(holds), a, b))
            };
        }
        match (test, number) {
            (Predicate::BELOW, 1) | (Predicate::BELOW_OR_EQUAL, 0) => Some((Predicate::EQUAL, left, zero)),
            (Predicate::ABOVE_OR_EQUAL, 1) | (Predicate::ABOVE, 0) => Some((Predicate::UNEQUAL, left, zero)),
            (Predicate::EQUAL | Predicate::UNEQUAL, 0) => match function.op(left) {
                _ if is_address(function, left) => decided(test == Predicate::UNEQUAL),
                Op::Subtract | Op::Xor => Some((test, function.operand(left, 0), function.operand(left, 1))),
                _ => None,
            },
            _ => None,
        }
    }
}

fn is_address(function: &Function, value: Value) -> bool {
    matches!(function.op(value), Op::Offset | Op::Slot(_) | Op::Text(_))
}

/// Only the library makes addresses by arithmetic. If one is bad, the access itself faults.
fn is_never_null(function: &Function, address: Value) -> bool {
    match function.op(address) {
        Op::Offset | Op::Slot(_) | Op::Text(_) | Op::Add => true,
        Op::Constant(number) => number != 0,
        _ => false,
    }
}

/// The bits that a value may have set, judging by its own instruction.
fn possible_bits(function: &Function, value: Value) -> i32 {
    match function.op(value) {
        Op::Load(Access { width: Width::Byte, .. }) => 0xff,
        Op::Compare(_) => 1,
        Op::ShiftRight => {
            function.as_constant(function.operand(value, 1)).map_or(-1, |count| (u32::MAX >> (count & 31)) as i32)
        }
        _ => -1,
    }
}
