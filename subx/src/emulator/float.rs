//! SSE's single-precision arithmetic, on bit patterns, with the same results on every host.
//!
//! IEEE 754 fixes every result but the bits of a NaN, so those are chosen here as x86 chooses them.

const QUIET: u32 = 0x0040_0000;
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
    to_integer_toward_zero(f32::from_bits(value).round_ties_even().to_bits())
}

pub fn to_integer_toward_zero(value: u32) -> u32 {
    let value = f32::from_bits(value);
    if value.abs() < -(i32::MIN as f32) { value as i32 as u32 } else { NO_INTEGER }
}
