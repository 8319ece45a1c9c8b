//! SSE's arithmetic on one number, on bit patterns, with the same results on every host.
//!
//! IEEE 754 fixes every result but the bits of a NaN, so those are chosen here as x86 chooses them.

/// The one setting of mxcsr that the emulator has: round to nearest, and raise no exception.
pub const CONTROL: u32 = 0x1f80;
/// The bits of mxcsr that record exceptions. They always read as clear.
pub const EXCEPTION_FLAGS: u32 = 0x3f;

const QUIET: u32 = 0x0040_0000;
const DOUBLE_QUIET: u64 = 1 << 51;
/// How many more digits a double has than a single.
const EXTRA_DIGITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
const SIGN: u32 = 0x8000_0000;

/// What an invalid operation such as 0/0 gives.
const DEFAULT_NAN: u32 = 0xffc0_0000;

/// What a conversion gives when no integer fits.
const NO_INTEGER: u32 = 0x8000_0000;

#[inline(always)]
pub fn arithmetic(left: u32, right: u32, operation: impl Fn(f32, f32) -> f32) -> u32 {
    let result = operation(f32::from_bits(left), f32::from_bits(right));
    if result.is_nan() { nan_from(left, right) } else { result.to_bits() }
}

#[cold]
fn nan_from(left: u32, right: u32) -> u32 {
    [left, right].into_iter().find(|bits| f32::from_bits(*bits).is_nan()).map_or(DEFAULT_NAN, |bits| bits | QUIET)
}

pub fn double_arithmetic(left: u64, right: u64, operation: fn(f64, f64) -> f64) -> u64 {
    let result = operation(f64::from_bits(left), f64::from_bits(right));
    if !result.is_nan() {
        return result.to_bits();
    }
    let operand = [left, right].into_iter().find(|bits| f64::from_bits(*bits).is_nan());
    operand.map_or(widened(DEFAULT_NAN), |bits| bits | DOUBLE_QUIET)
}

/// The double for a single. A NaN keeps its sign and its digits.
pub fn widened(bits: u32) -> u64 {
    if !f32::from_bits(bits).is_nan() {
        return f64::from(f32::from_bits(bits)).to_bits();
    }
    u64::from(bits & SIGN) << 32 | f64::INFINITY.to_bits() | u64::from((bits | QUIET) & !SIGN) << EXTRA_DIGITS
}

/// The single nearest to a double. A NaN keeps its sign and its first digits.
pub fn narrowed(bits: u64) -> u32 {
    if !f64::from_bits(bits).is_nan() {
        return (f64::from_bits(bits) as f32).to_bits();
    }
    (bits >> 32) as u32 & SIGN | (bits >> EXTRA_DIGITS) as u32 & !SIGN | QUIET
}

/// With a NaN or two zeros, this and `maximum` give the right operand.
pub fn minimum(left: u32, right: u32) -> u32 {
    if f32::from_bits(left) < f32::from_bits(right) { left } else { right }
}

pub fn maximum(left: u32, right: u32) -> u32 {
    if f32::from_bits(left) > f32::from_bits(right) { left } else { right }
}

pub fn square_root(value: u32) -> u32 {
    arithmetic(value, value, |value, _| value.sqrt())
}

/// Processors approximate this and `reciprocal_square_root`, each in its own way. The exact value is within their bound.
pub fn reciprocal(value: u32) -> u32 {
    flushed(arithmetic(flushed(value), value, |value, _| 1.0 / value))
}

pub fn reciprocal_square_root(value: u32) -> u32 {
    arithmetic(flushed(value), value, |value, _| 1.0 / value.sqrt())
}

/// The approximating instructions take a subnormal number for zero.
fn flushed(bits: u32) -> u32 {
    if f32::from_bits(bits).is_subnormal() { bits & SIGN } else { bits }
}

pub fn from_integer(value: u32) -> u32 {
    (value as i32 as f32).to_bits()
}

pub fn to_nearest_integer(value: u32) -> u32 {
    whole(f32::from_bits(value).round_ties_even().into())
}

pub fn to_integer_toward_zero(value: u32) -> u32 {
    whole(f32::from_bits(value).into())
}

/// The integer part of a number.
pub fn whole(value: f64) -> u32 {
    if value.abs() < -f64::from(i32::MIN) { value as i32 as u32 } else { NO_INTEGER }
}
