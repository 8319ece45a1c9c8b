//! Arithmetic modulo 2^32, by which both back ends divide exactly.

/// The number that an odd one multiplies with to give 1, modulo 2^32. Each of Newton's steps doubles the right bits.
pub fn inverse(odd: u32) -> u32 {
    (0..4).fold(odd, |guess, _| guess.wrapping_mul(2u32.wrapping_sub(odd.wrapping_mul(guess))))
}
