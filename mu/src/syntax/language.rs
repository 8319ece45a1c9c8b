//! The two languages, as the formatter and the language server see them: a line at a time, split by each front end.

use subx::internal::BYTE_ORDER_MARK;
use subx::internal::outline::{self, Shape};

use crate::syntax::Word;
use crate::syntax::words::split_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Mu,
    Subx,
}

impl Language {
    pub fn of_file(name: &str) -> Self {
        if name.ends_with(".subx") { Language::Subx } else { Language::Mu }
    }

    /// For text that has no name. Both have `const` lines, so the first other line decides. In Mu that starts with a
    /// keyword, and none of those looks like SubX.
    pub fn of_text(text: &[u8]) -> Self {
        let mut words = Vec::new();
        let mut shapes = lines(text).map(|line| (outline::split_line(line, &mut words), words.first().copied()));
        let is_subx = match shapes.find(|&(shape, first)| shape != Shape::Blank && first != Some(b"const")) {
            Some((Shape::Fields, Some(first))) => {
                outline::KEYWORDS.iter().any(|it| it.as_bytes() == first)
                    || first[0].is_ascii_digit()
                    || is_field(first)
            }
            shape => shape.is_some(),
        };
        if is_subx { Language::Subx } else { Language::Mu }
    }

    /// Also the extension of its files.
    pub fn name(self) -> &'static str {
        match self {
            Language::Mu => "mu",
            Language::Subx => "subx",
        }
    }

    /// Replaces `words` with those of one line, and returns its comment.
    pub(crate) fn split<'a>(self, line: &'a [u8], words: &mut Vec<Word<'a>>) -> Option<Word<'a>> {
        words.clear();
        match self {
            Language::Mu => {
                split_line(line, words);
            }
            Language::Subx => {
                outline::split_line(line, words);
            }
        }
        let rest = &line[words.last().map_or(0, |last| offset_in(line, last) + last.len())..];
        memchr::memchr(b'#', rest).map(|start| rest[start..].trim_ascii_end())
    }
}

fn is_field(word: Word) -> bool {
    matches!(word, [high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit()) || word[1..].contains(&b'/')
}

/// The lines of a file, without their newlines or a byte-order mark.
pub fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).split(|&byte| byte == b'\n')
}

/// Where a slice of `text` starts.
pub fn offset_in(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The line that holds the byte at `offset`, without its newline or a byte-order mark.
pub fn line_at(text: &[u8], offset: usize) -> &[u8] {
    let line = lines(&text[..offset]).next_back().unwrap_or(&text[offset..offset]);
    let end = memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |length| offset + length);
    &text[offset_in(text, line)..end]
}
