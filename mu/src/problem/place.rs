//! Where something is. A word is a slice of its source, so it is also its own location.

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
