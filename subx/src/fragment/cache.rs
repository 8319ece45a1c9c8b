//! Remembers the machine code of recent lines. Most lines of a program repeat, and a hit skips all parsing and checking.
//!
//! A line's whole text is compared, and its code depends on nothing else, so the cache never changes the output.

use super::Usage;
use crate::syntax::field::Value;
use crate::syntax::instruction::Code;

const KEY_WORDS: usize = 6;
/// The longest line that is remembered, not counting its indentation.
const LONGEST: usize = KEY_WORDS * 8;
const ENTRY_BITS: u32 = 12;

/// A line's bytes, each xored with a newline so that the zeros after its end differ from any text.
#[derive(Clone, Copy, Default)]
pub struct Key([u64; KEY_WORDS]);

impl Key {
    /// The key of the first `len` bytes of `text`. Reading a fixed amount and masking it takes no branches.
    #[inline]
    pub fn new(text: &[u8], len: usize) -> Option<Key> {
        static MASKS: [[u8; LONGEST]; 2] = [[0xff; LONGEST], [0; LONGEST]];
        let window = text.first_chunk::<LONGEST>()?;
        let mask = MASKS.as_flattened()[LONGEST.checked_sub(len)?..].first_chunk::<LONGEST>()?;
        let word = |bytes: &[u8; LONGEST], index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        Some(Key(std::array::from_fn(|index| {
            (word(window, index) ^ u64::from_le_bytes([b'\n'; 8])) & word(mask, index)
        })))
    }

    #[inline]
    fn slot(&self) -> usize {
        let mixed =
            self.0.iter().zip(0..).fold(0u64, |sum, (word, index)| sum.wrapping_add(word.rotate_left(index * 11)));
        ((mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ENTRY_BITS)) as usize
    }

    #[inline]
    fn matches(&self, other: &Key) -> bool {
        self.0.iter().zip(&other.0).fold(0, |difference, (ours, theirs)| difference | (ours ^ theirs)) == 0
    }
}

/// The one address that an instruction refers to.
#[derive(Clone, Copy)]
pub struct Hole {
    /// Within the instruction.
    pub offset: u8,
    pub usage: Usage,
    pub value: Value,
    /// The start and end of the datum, counted from the line's first word.
    pub datum: (u8, u8),
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    key: Key,
    pub code: Code,
    pub hole: Option<Hole>,
    /// Whether it was used since a newcomer last wanted its slot.
    in_use: bool,
}

pub struct Cache(Vec<Entry>);

impl Cache {
    pub fn new() -> Cache {
        Cache(vec![Entry::default(); 1 << ENTRY_BITS])
    }

    /// `key` is never that of an empty line, which is what a vacant entry holds.
    #[inline]
    pub fn get(&mut self, key: &Key) -> Option<&Entry> {
        let entry = &mut self.0[key.slot()];
        entry.key.matches(key).then(|| {
            entry.in_use = true;
            &*entry
        })
    }

    /// An entry in use survives one newcomer, since many lines occur only once.
    pub fn insert(&mut self, key: Key, code: Code, hole: Option<Hole>) {
        let entry = &mut self.0[key.slot()];
        if !std::mem::take(&mut entry.in_use) {
            *entry = Entry { key, code, hole, in_use: false };
        }
    }
}
