//! A table from short texts to machine code. It may forget a text, but it never mistakes one for another.

use crate::syntax::instruction::Code;

const SLOTS: usize = 8192;

/// A text of at most `8 * N` bytes.
pub struct Key<const N: usize> {
    /// Its bytes, each xored with a newline so that the zeros after its end differ from any line.
    words: [u64; N],
    slot: u16,
    /// More of the hash.
    tag: u8,
}

impl<const N: usize> Key<N> {
    /// The key of the first `len` bytes of `text`. Reading a fixed amount and masking it takes no branches.
    #[inline(always)]
    pub fn new(text: &[u8], len: usize) -> Option<Key<N>> {
        const HALF: usize = 256;
        static MASKS: [[u8; HALF]; 2] = [[0xff; HALF], [0; HALF]];
        const NEWLINES: u64 = u64::from_le_bytes([b'\n'; 8]);
        let window: &[_; N] = text.as_chunks().0.first_chunk().filter(|_| len <= 8 * N)?;
        let mask: &[_; N] = MASKS.as_flattened()[HALF - len..].as_chunks().0.first_chunk()?;
        let words =
            std::array::from_fn(|at| (u64::from_le_bytes(window[at]) ^ NEWLINES) & u64::from_le_bytes(mask[at]));
        let sum = words.iter().zip(0..).fold(0u64, |sum, (word, at)| sum.wrapping_add(word.rotate_left(at * 11)));
        let hash = (sum ^ sum >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        Some(Key { words, slot: (hash >> 8) as u16 % SLOTS as u16, tag: hash as u8 })
    }
}

/// `T` takes at most four bytes, so that an entry fills whole lines of the processor's cache.
#[repr(align(64))]
struct Entry<const N: usize, T> {
    words: [u64; N],
    value: (Code, T),
}

/// With the two tags, a text that occurs only once never reads or displaces an entry.
#[derive(Clone, Copy)]
struct Slot {
    /// Out of bounds while the slot is vacant.
    entry: u16,
    resident: u8,
    last_missed: u8,
}

pub struct Cache<const N: usize, T> {
    /// Empty until the first offer.
    slots: Vec<Slot>,
    entries: Vec<Entry<N, T>>,
}

impl<const N: usize, T> Cache<N, T> {
    pub const fn new() -> Self {
        Cache { slots: Vec::new(), entries: Vec::new() }
    }

    #[inline(always)]
    pub fn get(&self, key: &Key<N>) -> Option<&(Code, T)> {
        let slot = self.slots.get(usize::from(key.slot)).filter(|slot| slot.resident == key.tag)?;
        let entry = self.entries.get(usize::from(slot.entry))?;
        let difference = entry.words.iter().zip(&key.words).fold(0, |bits, (ours, theirs)| bits | (ours ^ theirs));
        (difference == 0).then_some(&entry.value)
    }

    /// Takes a text the second time running that it is offered for its slot.
    #[inline]
    pub fn offer(&mut self, key: &Key<N>, code: Code, rest: T) {
        self.slots.resize(SLOTS, Slot { entry: u16::MAX, resident: 0, last_missed: 0 });
        let slot = &mut self.slots[usize::from(key.slot)];
        if std::mem::replace(&mut slot.last_missed, key.tag) != key.tag {
            return;
        }
        slot.resident = key.tag;
        let entry = Entry { words: key.words, value: (code, rest) };
        if let Some(old) = self.entries.get_mut(usize::from(slot.entry)) {
            *old = entry;
        } else {
            slot.entry = self.entries.len() as u16;
            self.entries.push(entry);
        }
    }
}
