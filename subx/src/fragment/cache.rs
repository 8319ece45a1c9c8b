//! Remembers the machine code of recent lines. Most lines of a program repeat, and a hit skips all parsing and checking.
//!
//! A line's whole text is compared, and its code depends on nothing else, so the cache never changes the output.

use super::Usage;
use crate::syntax::instruction::Code;

const KEY_WORDS: usize = 6;
/// The longest line that is remembered, not counting its indentation.
const LONGEST: usize = KEY_WORDS * 8;
const SLOTS: usize = 4096;

pub struct Key {
    /// The line's bytes, each xored with a newline so that the zeros after its end differ from any text.
    words: [u64; KEY_WORDS],
    slot: usize,
    /// More of the hash.
    tag: u8,
}

impl Key {
    /// The key of the first `len` bytes of `text`. Reading a fixed amount and masking it takes no branches.
    #[inline]
    pub fn new(text: &[u8], len: usize) -> Option<Key> {
        static MASKS: [[u8; LONGEST]; 2] = [[0xff; LONGEST], [0; LONGEST]];
        const NEWLINES: u64 = u64::from_le_bytes([b'\n'; 8]);
        let window = text.first_chunk::<LONGEST>()?;
        let mask = MASKS.as_flattened()[LONGEST.checked_sub(len)?..].first_chunk::<LONGEST>()?;
        let word = |bytes: &[u8; LONGEST], index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let words: [u64; KEY_WORDS] = std::array::from_fn(|index| (word(window, index) ^ NEWLINES) & word(mask, index));
        let sum = words.iter().zip(0..).fold(0u64, |sum, (word, index)| sum.wrapping_add(word.rotate_left(index * 11)));
        let hash = (sum ^ sum >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        Some(Key { words, slot: (hash >> 8) as usize % SLOTS, tag: hash as u8 })
    }
}

/// The address that an instruction ends in.
#[derive(Clone, Copy)]
pub struct Hole {
    pub usage: Usage,
    /// The start and end of its datum, counted from the line's first word.
    pub datum: (u8, u8),
}

/// Exactly one line of the processor's cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Entry {
    words: [u64; KEY_WORDS],
    pub code: Code,
    pub hole: Option<Hole>,
}

/// With these, a line that occurs only once never reads or displaces an entry.
#[derive(Clone, Copy, Default)]
struct Tags {
    resident: u8,
    last_missed: u8,
}

pub struct Cache {
    tags: Vec<Tags>,
    entries: Vec<Entry>,
}

impl Cache {
    pub fn new() -> Cache {
        Cache { tags: vec![Tags::default(); SLOTS], entries: vec![Entry::default(); SLOTS] }
    }

    /// `key` is never that of an empty line, which is what a vacant entry holds.
    #[inline]
    pub fn get(&self, key: &Key) -> Option<&Entry> {
        let entry = &self.entries[key.slot];
        let difference = || entry.words.iter().zip(&key.words).fold(0, |bits, (ours, theirs)| bits | (ours ^ theirs));
        (self.tags[key.slot].resident == key.tag && difference() == 0).then_some(entry)
    }

    /// Takes a line the second time running that it is offered for its slot.
    pub fn offer(&mut self, key: &Key, code: Code, hole: Option<Hole>) {
        let tags = &mut self.tags[key.slot];
        if std::mem::replace(&mut tags.last_missed, key.tag) == key.tag {
            tags.resident = key.tag;
            self.entries[key.slot] = Entry { words: key.words, code, hole };
        }
    }
}
