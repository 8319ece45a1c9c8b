//! Values that grow by a constant in each iteration of a counted loop.

use std::collections::BTreeMap;

use super::counted::CountedLoop;
use super::{Function, Op, Value};

/// How many instructions deep a value is followed.
const DEEPEST: u32 = 6;

/// A constant plus multiples of counters and of values that the loop never changes, modulo 2^32.
#[derive(Default)]
pub struct Linear {
    factors: BTreeMap<Value, i32>,
    constant: i32,
    /// What it grows by in each iteration.
    pub stride: i32,
}

impl Linear {
    pub fn of(function: &Function, counted: &CountedLoop, value: Value) -> Option<Self> {
        let mut sum = Linear::default();
        let mut pending = vec![(value, 1_i32, 0)];
        while let Some((value, factor, depth)) = pending.pop() {
            if let Some(number) = function.as_constant(value) {
                sum.constant = sum.constant.wrapping_add(number.wrapping_mul(factor));
            } else if let Some(terms) = terms_of(function, value).filter(|_| depth < DEEPEST) {
                pending.extend(terms.map(|(term, times)| (term, times.wrapping_mul(factor), depth + 1)));
            } else {
                let step =
                    if counted.is_invariant(function, value) { 0 } else { counted.constant_step(function, value)? };
                sum.stride = sum.stride.wrapping_add(step.wrapping_mul(factor));
                let total = sum.factors.entry(value).or_default();
                *total = total.wrapping_add(factor);
            }
        }
        Some(sum)
    }

    /// How much more it is than another, if that is a constant.
    pub fn lead_over(&self, other: &Linear) -> Option<i32> {
        (self.factors == other.factors).then(|| self.constant.wrapping_sub(other.constant))
    }
}

/// An instruction's operands, each with how many times it counts.
fn terms_of(function: &Function, value: Value) -> Option<[(Value, i32); 2]> {
    let &[left, right] = function.operands(value) else { return None };
    let (of_left, of_right) = match (function.op(value), function.as_constant(right)) {
        (Op::Add | Op::Offset, _) => (1, 1),
        (Op::Subtract, _) => (1, -1),
        (Op::Multiply, Some(factor)) => (factor, 0),
        (Op::ShiftLeft, Some(count)) => (1_i32.wrapping_shl(count.cast_unsigned()), 0),
        _ => return None,
    };
    Some([(left, of_left), (right, of_right)])
}
