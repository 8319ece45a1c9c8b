//! Division by a constant, as a product and shifts. The method is that of Granlund and Montgomery.

use crate::optimize::ir::{Function, Op, Value};

/// Leaves alone a division that could fault. `is_natural` says that the dividend is not negative.
pub fn expand(function: &mut Function, division: Value, is_natural: bool) {
    let (dividend, divisor) = function.pair(division);
    let Some(number) = function.as_constant(divisor).filter(|number| !matches!(number, -1..=1 | &i32::MIN)) else {
        return;
    };
    let (is_remainder, magnitude) = (function.op(division) == Op::Remainder, number.abs());
    let mut builder = Builder { function, division };
    let result = if is_remainder && is_natural && magnitude.count_ones() == 1 {
        builder.with_number(Op::And, dividend, magnitude - 1)
    } else {
        let quotient = builder.quotient(dividend, magnitude as u32, is_natural);
        if is_remainder {
            let product = builder.with_number(Op::Multiply, quotient, magnitude);
            builder.make(Op::Subtract, dividend, product)
        } else {
            builder.with_number(Op::Multiply, quotient, number.signum())
        }
    };
    function.replace(division, result);
}

struct Builder<'a> {
    function: &'a mut Function,
    division: Value,
}

impl Builder<'_> {
    fn make(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.function.insert_before(self.division, op, &[left, right])
    }

    fn with_number(&mut self, op: Op, left: Value, right: i32) -> Value {
        self.function.insert_with_number(self.division, op, left, right)
    }

    fn quotient(&mut self, dividend: Value, divisor: u32, is_natural: bool) -> Value {
        let sign =
            if is_natural { self.function.constant(0) } else { self.with_number(Op::ShiftRightSigned, dividend, 31) };
        if divisor.is_power_of_two() {
            // A shift rounds down, so a negative dividend is first raised by all but one of the divisor.
            let bias = self.with_number(Op::And, sign, divisor as i32 - 1);
            let raised = self.make(Op::Add, dividend, bias);
            return self.with_number(Op::ShiftRightSigned, raised, divisor.ilog2() as i32);
        }
        let (factor, shift) = reciprocal(divisor);
        let mut high = self.with_number(Op::MultiplyHigh, dividend, factor as i32);
        if factor > i32::MAX as u32 {
            high = self.make(Op::Add, high, dividend);
        }
        let rounded_down = self.with_number(Op::ShiftRightSigned, high, shift as i32);
        self.make(Op::Subtract, rounded_down, sign)
    }
}

/// The factor 2^(32 + shift) / divisor, rounded up, for the least shift at which no dividend shows its error.
fn reciprocal(divisor: u32) -> (u32, u32) {
    let with_shift = |shift: u32| {
        let scale = 1_u64 << (32 + shift);
        let factor = scale / u64::from(divisor) + 1;
        (factor * u64::from(divisor) - scale <= 2 << shift).then_some((factor as u32, shift))
    };
    (0..=divisor.ilog2()).find_map(with_shift).expect("the error is below the divisor, so the last shift serves")
}
