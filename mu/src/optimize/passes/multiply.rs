//! Turns a product with a constant into shifts and a sum, where x86 does those sooner. It runs after all folding.

use crate::optimize::ir::{Function, Op};

pub fn run(function: &mut Function) {
    for value in function.values_in(&function.blocks()) {
        let Some((factor, number @ 3..)) = function.made_with_constant(value, Op::Multiply) else { continue };
        let (odd, zeros) = (number.cast_unsigned() >> number.trailing_zeros(), number.trailing_zeros());
        // One `lea` multiplies by 3, 5 or 9, which leaves time for a shift after it.
        let (op, power) = match odd {
            3 | 5 | 9 => (Op::Add, odd - 1),
            _ if zeros == 0 && (odd - 1).is_power_of_two() => (Op::Add, odd - 1),
            _ if zeros == 0 && (odd + 1).is_power_of_two() => (Op::Subtract, odd + 1),
            _ => continue,
        };
        let [count, zeros] = [power.ilog2(), zeros].map(|count| (count > 0).then(|| function.constant(count as i32)));
        let shifted = count.map_or(factor, |count| function.insert_before(value, Op::ShiftLeft, &[factor, count]));
        let sum = function.insert_before(value, op, &[shifted, factor]);
        let product = zeros.map_or(sum, |count| function.insert_before(value, Op::ShiftLeft, &[sum, count]));
        function.replace(value, product);
    }
}
