//! Division by a constant, as a product and shifts.
//!
//! ```text
//!                             v2 = multiply-high v0, 0x66666667
//! v1 = divide v0, 10    =>    v3 = shift-right-signed v2, 2
//!                             v4 = shift-right-signed v0, 31
//!                             v1 = subtract v3, v4
//! ```
//!
//! The method is that of Granlund and Montgomery: the factor is a reciprocal whose error is too small to show in any
//! quotient. The last two steps round a negative one towards zero, and go if range analysis rules those out.
//! If it also shows that the dividend is small, a smaller factor will do, and the product fits one word.

use super::facts::Range;
use super::ranges;
use crate::optimize::ir::{Function, Op, SIGN_BIT, Value};

/// SSE2 has the upper 16 bits of a product as one instruction.
const LEAST_SHORT_SHIFT: i32 = 16;

pub fn run(function: &mut Function) -> bool {
    let report = ranges::run_and_report(function);
    let mut has_changed = report.has_changed;
    for (division, dividend) in report.divisions {
        let is_signed = matches!(function.op(division), Op::Divide | Op::Remainder);
        match function.as_constant(function.operand(division, 1)) {
            None | Some(0) => continue,
            // -1 can fault, 1 is folded, and the least int has no magnitude.
            Some(-1 | 1 | i32::MIN) if is_signed => continue,
            Some(divisor) if is_signed => expand(function, division, divisor, dividend),
            Some(divisor) => expand_unsigned(function, division, divisor.cast_unsigned()),
        }
        has_changed = true;
    }
    has_changed
}

fn expand_unsigned(function: &mut Function, division: Value, divisor: u32) {
    let (dividend, is_remainder) = (function.operand(division, 0), function.op(division) == Op::RemainderUnsigned);
    let mut expander = Expander { function, division };
    let result = if is_remainder && divisor.is_power_of_two() {
        expander.with_number(Op::And, dividend, (divisor - 1).cast_signed())
    } else {
        let quotient = expander.unsigned_quotient(dividend, divisor);
        if is_remainder { expander.remainder(dividend, quotient, divisor.cast_signed()) } else { quotient }
    };
    function.replace(division, result);
}

/// `range` is that of the dividend.
fn expand(function: &mut Function, division: Value, divisor: i32, range: Range) {
    let (dividend, is_natural) = (function.operand(division, 0), range.is_natural());
    let (is_remainder, magnitude) = (function.op(division) == Op::Remainder, divisor.abs());
    let mut expander = Expander { function, division };
    let result = if is_remainder && is_natural && magnitude.count_ones() == 1 {
        expander.with_number(Op::And, dividend, magnitude - 1)
    } else {
        let quotient = match short_reciprocal(magnitude.into(), range) {
            Some((factor, shift)) => {
                let product = expander.with_number(Op::Multiply, dividend, factor);
                expander.with_number(Op::ShiftRight, product, shift)
            }
            None => expander.quotient(dividend, magnitude as u32, is_natural),
        };
        if is_remainder {
            expander.remainder(dividend, quotient, magnitude)
        } else {
            expander.with_number(Op::Multiply, quotient, divisor.signum())
        }
    };
    function.replace(division, result);
}

struct Expander<'a> {
    function: &'a mut Function,
    division: Value,
}

impl Expander<'_> {
    fn make(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.function.insert_before(self.division, op, &[left, right])
    }

    fn with_number(&mut self, op: Op, left: Value, right: i32) -> Value {
        self.function.insert_with_number(self.division, op, left, right)
    }

    fn remainder(&mut self, dividend: Value, quotient: Value, divisor: i32) -> Value {
        let product = self.with_number(Op::Multiply, quotient, divisor);
        self.make(Op::Subtract, dividend, product)
    }

    fn unsigned_quotient(&mut self, dividend: Value, divisor: u32) -> Value {
        let shift = divisor.ilog2();
        if divisor.is_power_of_two() {
            return self.with_number(Op::ShiftRight, dividend, shift as i32);
        }
        // The factor has 33 bits. The top one is added by hand, and halved first so that the sum fits.
        let factor = (1_u128 << (u32::BITS + shift + 1)) / u128::from(divisor) + 1;
        let high = self.with_number(Op::MultiplyHighUnsigned, dividend, factor as i32);
        let rest = self.make(Op::Subtract, dividend, high);
        let half = self.with_number(Op::ShiftRight, rest, 1);
        let sum = self.make(Op::Add, half, high);
        self.with_number(Op::ShiftRight, sum, shift as i32)
    }

    fn quotient(&mut self, dividend: Value, divisor: u32, is_natural: bool) -> Value {
        if divisor.is_power_of_two() {
            // A shift rounds down, so a negative dividend is first raised by all but one of the divisor.
            let sign = self.sign(dividend, is_natural);
            let bias = self.with_number(Op::And, sign, divisor as i32 - 1);
            let raised = self.make(Op::Add, dividend, bias);
            return self.with_number(Op::ShiftRightSigned, raised, divisor.ilog2() as i32);
        }
        let (factor, shift) = reciprocal(divisor);
        let mut high = self.with_number(Op::MultiplyHigh, dividend, factor as i32);
        // The product is signed, and so takes such a factor for 2^32 less.
        if factor > i32::MAX as u32 {
            high = self.make(Op::Add, high, dividend);
        }
        let rounded_down = self.with_number(Op::ShiftRightSigned, high, shift as i32);
        // Only now, since the product needs two registers.
        let sign = self.sign(dividend, is_natural);
        self.make(Op::Subtract, rounded_down, sign)
    }

    /// -1 for a negative dividend, and otherwise 0.
    fn sign(&mut self, dividend: Value, is_natural: bool) -> Value {
        if is_natural { self.function.constant(0) } else { self.with_number(Op::ShiftRightSigned, dividend, SIGN_BIT) }
    }
}

/// A factor and a shift that divide each number of a range, with a product that fits a word without sign.
fn short_reciprocal(divisor: i64, range: Range) -> Option<(i32, i32)> {
    if !range.is_natural() || divisor.count_ones() == 1 {
        return None;
    }
    (LEAST_SHORT_SHIFT..=SIGN_BIT).find_map(|shift| {
        let factor = (1 << shift) / divisor + 1;
        let error = factor * divisor - (1 << shift);
        (error * range.most < 1 << shift && factor * range.most <= u32::MAX.into()).then_some((factor as i32, shift))
    })
}

/// The factor 2^(32 + shift) / divisor, rounded up, for the least shift at which no int shows its error.
pub fn reciprocal(divisor: u32) -> (u32, u32) {
    for shift in 0..=divisor.ilog2() {
        let scale = 1_u64 << (u32::BITS + shift);
        let factor = scale / u64::from(divisor) + 1;
        let error = factor * u64::from(divisor) - scale;
        if error <= 2 << shift {
            return (factor as u32, shift);
        }
    }
    unreachable!("the error is below the divisor, so the last shift serves")
}
