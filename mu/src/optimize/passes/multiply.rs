//! Turns a product with a constant into shifts and a sum, where x86 does those sooner. It runs after all folding.

use crate::optimize::ir::{Function, Op, Value};

pub fn run(function: &mut Function) {
    for value in function.values_in(&function.blocks()) {
        if let Some((doubled, 1)) = function.made_with_constant(value, Op::ShiftLeft)
            && function.users(value).all(|(user, _)| function.made_with_constant(user, Op::Add).is_some())
        {
            // One `lea` then does both.
            function.rewrite(value, Op::Add, &[doubled, doubled]);
        }
        let Some((factor, number @ 3..)) = function.made_with_constant(value, Op::Multiply) else { continue };
        let (odd, zeros) = (number.cast_unsigned() >> number.trailing_zeros(), number.trailing_zeros());
        // One `lea` multiplies by 3, 5 or 9, which leaves time for a shift after it.
        let (op, power) = match odd {
            3 | 5 | 9 => (Op::Add, odd - 1),
            _ if zeros == 0 && (odd - 1).is_power_of_two() => (Op::Add, odd - 1),
            _ if zeros == 0 && (odd + 1).is_power_of_two() => (Op::Subtract, odd + 1),
            _ => continue,
        };
        let count = power.ilog2() as i32;
        if let Some((sum, addend)) = only_sum(function, value).filter(|_| power > 8) {
            // In `hash * 31 + x`, the shift need not wait for the other two steps.
            let rest = function.insert_before(sum, op, &[addend, factor]);
            let shifted = function.shifted(factor, count, sum);
            function.rewrite(sum, Op::Add, &[shifted, rest]);
            function.remove(value);
            continue;
        }
        let shifted = function.shifted(factor, count, value);
        let odd_product = function.insert_before(value, op, &[shifted, factor]);
        let product = function.shifted(odd_product, zeros as i32, value);
        function.replace(value, product);
    }
}

/// The sum in the same block that is a value's only use, and its other operand.
fn only_sum(function: &Function, value: Value) -> Option<(Value, Value)> {
    let (sum, index) = function.users(value).next().filter(|_| function.use_count(value) == 1)?;
    let is_near = function.op(sum) == Op::Add && function.block_of(sum) == function.block_of(value);
    is_near.then(|| (sum, function.operand(sum, 1 - index))).filter(|&(_, other)| function.as_constant(other).is_none())
}
