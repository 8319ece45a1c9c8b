//! Finds bytes in short texts, 16 at a time. Most lines end within the first window, which takes no loop and no call.

/// One bit for each byte of `block` that equals `byte`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn matches(block: &[u8; 16], byte: u8) -> u16 {
    use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_loadu_si128, _mm_movemask_epi8, _mm_set1_epi8};
    // SAFETY: every x86-64 processor has SSE2, and the load reads exactly `block`.
    unsafe {
        _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(block.as_ptr().cast()), _mm_set1_epi8(byte as i8))) as u16
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn matches(block: &[u8; 16], byte: u8) -> u16 {
    block.iter().rev().fold(0, |bits, &other| bits << 1 | u16::from(other == byte))
}

/// One bit for each byte of `window` that is among `bytes`.
#[inline(always)]
pub fn positions<const N: usize>(window: &[u8; 64], bytes: [u8; N]) -> u64 {
    let in_block = |block| bytes.iter().fold(0, |bits, &byte| bits | matches(block, byte));
    window.as_chunks().0.iter().rev().fold(0, |bits, block| bits << 16 | u64::from(in_block(block)))
}

/// The position of the first newline, or else the length.
#[inline(always)]
pub fn line_length(text: &[u8]) -> usize {
    let newlines = text.first_chunk::<64>().map_or(0, |window| positions(window, *b"\n"));
    if newlines == 0 { memchr::memchr(b'\n', text).unwrap_or(text.len()) } else { newlines.trailing_zeros() as usize }
}

/// The number of blanks that `text` starts with.
#[inline(always)]
pub fn blank_length(text: &[u8]) -> usize {
    let spaces = text.first_chunk().map_or(0, |block| matches(block, b' ').trailing_ones()) as usize;
    spaces + text[spaces..].iter().take_while(|&&byte| super::word::is_blank(byte)).count()
}
