//! A word as the key of a hash table. Most words fit in its first two numbers, so they hash and compare with no loop.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use super::{File, Word};

const HEAD_SIZE: usize = 16;

#[derive(Clone, Copy)]
pub struct Key<'a> {
    /// The first bytes, padded with zeros.
    head: [u64; 2],
    hash: u64,
    word: Word<'a>,
}

impl File<'_> {
    /// Any word gives the right key, but one from this file gives it with a single load.
    #[inline(always)]
    pub fn key<'w>(self, word: Word<'w>) -> Key<'w> {
        let offset = word.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let bytes = match self.text.get(offset..).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => bytes,
            None => padded(word),
        };
        let head = u128::from_le_bytes(bytes) & MASKS[word.len().min(HEAD_SIZE)];
        let head = [head as u64, (head >> 64) as u64];
        // Folding lets every byte reach the low bits, which a plain product would not.
        let product = u128::from(head[0] ^ 0x243f_6a88_85a3_08d3) * u128::from(head[1] ^ 0x9319_8a2e_0370_7345);
        let hash = if word.len() <= HEAD_SIZE {
            product as u64 ^ (product >> 64) as u64
        } else {
            FxBuildHasher.hash_one(word)
        };
        Key { head, hash, word }
    }
}

/// By the number of low bytes that it keeps.
static MASKS: [u128; HEAD_SIZE + 1] = {
    let mut masks = [0; HEAD_SIZE + 1];
    let mut length = 1;
    while length <= HEAD_SIZE {
        masks[length] = masks[length - 1] << 8 | 0xff;
        length += 1;
    }
    masks
};

#[cold]
fn padded(word: Word) -> [u8; HEAD_SIZE] {
    std::array::from_fn(|index| word.get(index).copied().unwrap_or_default())
}

impl PartialEq for Key<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let length = self.word.len();
        self.head == other.head && length == other.word.len() && (length <= HEAD_SIZE || self.word == other.word)
    }
}

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_equal_when_words_are_wherever_they_lie() {
        let text = b"abababababababababab\0\0abababababababababac";
        let words: Vec<_> =
            (0..text.len()).flat_map(|start| (start..=text.len()).map(move |end| &text[start..end])).collect();
        let file = File { index: 0, text };
        for (left, right) in words.iter().flat_map(|left| words.iter().map(move |right| (left, right))) {
            assert_eq!(file.key(left) == File::default().key(right), left == right);
        }
    }
}
