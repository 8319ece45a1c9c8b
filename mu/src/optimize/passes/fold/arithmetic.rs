//! The rules for instructions that make one int from two. `a` and `b` stand for constants.

use super::Folded::Is;
use super::{Folded, Folder, becomes};
use crate::optimize::ir::{Access, COUNT_MASK, Function, Op, Value, Width, evaluate};

impl Folder<'_> {
    pub(super) fn with_constant(&mut self, op: Op, left: Value, number: i32) -> Option<Folded> {
        match (op, number) {
            (Op::Add | Op::Offset | Op::Or | Op::Xor, 0) | (Op::Multiply | Op::Divide, 1) => Some(Is(left)),
            (Op::Multiply | Op::And, 0) | (Op::Remainder, 1) => self.is_number(0),
            // x - a  ->  x + -a
            (Op::Subtract, _) => self.becomes_with_number(Op::Add, left, number.wrapping_neg()),
            // x * 2^a  ->  x << a
            (Op::Multiply, _) if number.count_ones() == 1 => {
                self.becomes_with_number(Op::ShiftLeft, left, number.trailing_zeros().cast_signed())
            }
            (_, 0) if op.has_count() => Some(Is(left)),
            _ if op.has_count() && number & COUNT_MASK != number => {
                self.becomes_with_number(op, left, number & COUNT_MASK)
            }
            // A mask that clears nothing.
            (Op::And, _) if possible_bits(self.function, left) & !number == 0 => Some(Is(left)),
            _ => self.with_two_constants(op, left, number),
        }
    }

    /// `(x inner_op a) op b`
    fn with_two_constants(&mut self, op: Op, left: Value, b: i32) -> Option<Folded> {
        let inner_op = self.function.op(left);
        if !inner_op.is_pure() || self.function.operands(left).len() != 2 {
            return None;
        }
        let (x, a) = self.function.made_with_constant(left, inner_op)?;
        match (inner_op, op) {
            // (x op a) op b  ->  x op (a op b)
            (Op::Add | Op::Offset | Op::Multiply | Op::And | Op::Or | Op::Xor, _) if inner_op == op => {
                self.becomes_with_number(op, x, evaluate(op, &[a, b])?)
            }
            (Op::Offset, Op::Add) => self.becomes_with_number(op, x, a.wrapping_add(b)),
            // (x << a) << b  ->  x << (a + b)
            _ if inner_op == op && op.is_shift() && a + b <= COUNT_MASK => self.becomes_with_number(op, x, a + b),
            // (x << a) >> a  ->  x & (all ones >> a)
            (Op::ShiftLeft, Op::ShiftRight) if a == b => {
                self.becomes_with_number(Op::And, x, (u32::MAX >> a).cast_signed())
            }
            _ => None,
        }
    }

    /// `x << n | x >> (32 - n)`. Only with constants are the two parts sure to share no bit, so that any sum will do.
    fn rotation(&self, op: Op, up: Value, down: Value) -> Option<Folded> {
        let function = &*self.function;
        let ((x, n), (same, m)) = (function.made_by(up, Op::ShiftLeft)?, function.made_by(down, Op::ShiftRight)?);
        let is_rest = |rest: Value, count: Value| {
            let whole = function.made_by(rest, Op::Subtract).filter(|&(_, taken)| taken == count);
            op == Op::Or && whole.and_then(|(it, _)| function.as_constant(it)).is_some_and(|it| it & COUNT_MASK == 0)
        };
        match (function.as_constant(n), function.as_constant(m)) {
            _ if x != same => None,
            (Some(a @ 1..=COUNT_MASK), Some(b)) if b == COUNT_MASK + 1 - a => becomes(Op::RotateLeft, &[x, n]),
            _ if is_rest(m, n) => becomes(Op::RotateLeft, &[x, n]),
            _ if is_rest(n, m) => becomes(Op::RotateRight, &[x, m]),
            _ => None,
        }
    }

    pub(super) fn with_variables(&mut self, op: Op, left: Value, right: Value) -> Option<Folded> {
        if matches!(op, Op::Or | Op::Xor | Op::Add)
            && let Some(rotation) = self.rotation(op, left, right).or_else(|| self.rotation(op, right, left))
        {
            return Some(rotation);
        }
        match op {
            Op::Subtract | Op::Xor if left == right => self.is_number(0),
            Op::And | Op::Or if left == right => Some(Is(left)),
            // (x + y) - y  ->  x
            Op::Subtract => match self.function.made_by(left, Op::Add)? {
                (y, x) | (x, y) if y == right => Some(Is(x)),
                _ => None,
            },
            // x << (y & 31)  ->  x << y
            _ if op.has_count() => match self.function.made_with_constant(right, Op::And)? {
                (count, mask) if mask & COUNT_MASK == COUNT_MASK => becomes(op, &[left, count]),
                _ => None,
            },
            Op::Offset => self.offset(left, right),
            // (x + a) + y  ->  (x + y) + a
            Op::Add => {
                for (sum, y) in [(left, right), (right, left)] {
                    if let Some((x, a)) = self.unshared_with_constant(sum, Op::Add) {
                        let variables = self.make(Op::Add, x, y);
                        return self.becomes_with_number(Op::Add, variables, a);
                    }
                }
                None
            }
            _ => None,
        }
    }
}

/// The bits that a value may have set, judging by its own instruction.
fn possible_bits(function: &Function, value: Value) -> i32 {
    if let Some((_, count)) = function.made_with_constant(value, Op::ShiftRight) {
        return (u32::MAX >> (count & COUNT_MASK)).cast_signed();
    }
    match function.op(value) {
        Op::Load(Access { width: Width::Byte, .. }) => 0xff,
        Op::Compare(_) => 1,
        _ => !0,
    }
}
