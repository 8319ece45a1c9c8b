//! Mu's notation: words, literals, types, and the `name/register: type` that headers, fields and `var` share.
//!
//! Everything here takes and returns slices of the source, so a word is also its own location. Nothing here knows what
//! a name means.

pub mod bindings;
pub mod key;
pub mod language;
pub mod literals;
pub mod register;
pub mod types;
pub mod words;

use subx::Span;

/// A slice of a source file.
pub type Word<'a> = &'a [u8];

/// One source, for turning its words into spans.
#[derive(Clone, Copy, Default)]
pub struct File<'a> {
    pub index: u32,
    pub text: &'a [u8],
}

impl<'a> File<'a> {
    pub fn offset(self, word: Word) -> usize {
        word.as_ptr().addr() - self.text.as_ptr().addr()
    }

    pub fn span(self, word: Word) -> Span {
        let start = self.offset(word);
        Span { file: self.index, start: start as u32, end: (start + word.len()) as u32 }
    }

    /// The text from the start of one word to the end of another.
    pub fn through(self, first: Word, last: Word) -> Word<'a> {
        &self.text[self.offset(first)..self.offset(last) + last.len()]
    }

    /// The text of one or more consecutive words.
    pub fn join(self, words: &[Word]) -> Word<'a> {
        self.through(words[0], words[words.len() - 1])
    }
}

/// Whether something can be called this: a use of the word would not read as a literal, a deref or punctuation.
pub fn is_name(word: Word) -> bool {
    !matches!(word, [] | [b'0'..=b'9' | b'-' | b'"' | b'*', ..] | b"{" | b"}" | b"(" | b")" | b"<-")
}
