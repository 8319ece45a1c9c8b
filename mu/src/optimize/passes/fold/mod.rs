//! The folding rules, which `numbering` applies: each makes one instruction simpler, looking only at it and at what
//! makes its operands. Each is an identity of 32-bit words, written above its code.
//!
//! They also keep one spelling for each thing, so that value numbering finds it: a constant is the second operand, and
//! a constant that is added comes last, where a load or store can take it as its offset.

mod arithmetic;
mod comparisons;
mod memory;

use smallvec::SmallVec;

use crate::optimize::ir::{Effects, Function, Op, Operands, Value, evaluate};
use crate::optimize::ssa::only_operand;

/// What a rule makes of an instruction. It may have put new instructions before it.
enum Folded {
    Is(Value),
    Becomes(Op, Operands),
    Vanishes,
}

fn becomes(op: Op, operands: &[Value]) -> Option<Folded> {
    Some(Folded::Becomes(op, Operands::from_slice(operands)))
}

/// Applies one rule, and tells whether any fitted.
pub fn fold(function: &mut Function, value: Value) -> bool {
    match (Folder { function, value }).rule() {
        Some(Folded::Is(other)) => function.replace(value, other),
        Some(Folded::Becomes(op, operands)) => function.rewrite(value, op, &operands),
        Some(Folded::Vanishes) => function.remove(value),
        None => return false,
    }
    true
}

/// Each method that gives an `Option<Folded>` is a group of rules, and gives None if none of them fits.
struct Folder<'a> {
    function: &'a mut Function,
    value: Value,
}

impl Folder<'_> {
    fn rule(&mut self) -> Option<Folded> {
        let (function, value) = (&*self.function, self.value);
        let (op, operands) = (function.op(value), function.operands(value));
        if op.is_phi() {
            return only_operand(function, value).or_else(|| self.phi_of_offsets()).map(Folded::Is);
        }
        let constants: Option<SmallVec<[i32; 4]>> = operands.iter().map(|&operand| function.as_bits(operand)).collect();
        if let Some(bits) = constants.and_then(|constants| evaluate(op, &constants)) {
            return Some(Folded::Is(self.function.constant_of(self.function.class(value), bits)));
        }
        if let Some(test) = function.comparison(value) {
            return self.comparison(test);
        }
        match (op, operands) {
            (Op::Load(access), &[address]) => self.address(access).or_else(|| self.load(access, address)),
            (Op::Store(access), &[address, stored]) => {
                self.address(access).or_else(|| self.store(access, address, stored))
            }
            (Op::CheckNull, &[address]) => memory::is_never_null(function, address).then_some(Folded::Vanishes),
            // A conversion there and back.
            (Op::BitsToFloat | Op::FloatToBits, &[inner])
                if matches!(function.op(inner), Op::BitsToFloat | Op::FloatToBits) =>
            {
                Some(Folded::Is(function.operand(inner, 0)))
            }
            // a op x  ->  x op a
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

    fn is_number(&mut self, number: i32) -> Option<Folded> {
        Some(Folded::Is(self.function.constant(number)))
    }

    fn becomes_with_number(&mut self, op: Op, left: Value, right: i32) -> Option<Folded> {
        becomes(op, &[left, self.function.constant(right)])
    }

    fn make(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.function.insert_before(self.value, op, &[left, right])
    }

    fn make_with_number(&mut self, op: Op, left: Value, right: i32) -> Value {
        self.function.insert_with_number(self.value, op, left, right)
    }

    /// Like `made_with_constant`, if nothing else needs the value, so that taking it apart costs nothing.
    fn unshared_with_constant(&self, value: Value, op: Op) -> Option<(Value, i32)> {
        if self.function.use_count(value) == 1 { self.function.made_with_constant(value, op) } else { None }
    }
}
