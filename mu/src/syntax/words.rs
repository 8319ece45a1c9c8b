//! Splits text into lines of words, and finds where a braced body ends without reading all of it.
//!
//! Blanks and commas separate words, a parenthesis is a word by itself, and `#` at the start of a word begins a
//! comment. A string or a character literal keeps its blanks. Splitting never fails.

use subx::internal::BYTE_ORDER_MARK;

use super::Word;

const fn table(members: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    let mut index = 0;
    while index < members.len() {
        table[members[index] as usize] = true;
        index += 1;
    }
    table
}

static IS_BLANK: [bool; 256] = table(b" \t\r,");
static ENDS_WORD: [bool; 256] = table(b" \t\r,\n()");

pub fn is_blank(byte: u8) -> bool {
    IS_BLANK[usize::from(byte)]
}

/// The length of the word that `text` starts with. Its first byte is neither a blank nor a newline.
#[inline]
pub fn word_length(text: &[u8]) -> usize {
    let quoted = match text {
        [b'(' | b')', ..] => return 1,
        [b'"', ..] => string_length(text),
        [b'\'', character, b'\'', ..] if *character != b'\n' => 3,
        _ => 1,
    };
    let rest = &text[quoted..];
    quoted + rest.iter().position(|&byte| ENDS_WORD[usize::from(byte)]).unwrap_or(rest.len())
}

/// Up to and with the closing quote, or else to the end of the line.
fn string_length(text: &[u8]) -> usize {
    let mut is_escaped = false;
    for (index, &byte) in text.iter().enumerate().skip(1) {
        match byte {
            b'\n' => return text[..index].trim_ascii_end().len(),
            b'"' if !is_escaped => return index + 1,
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    text.len()
}

/// A place between two lines of a file.
#[derive(Clone, Copy, Default)]
pub struct Lines<'a> {
    rest: &'a [u8],
    /// The number of the line before this place.
    pub number: u32,
}

/// How the search for the end of a body came out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Closed,
    /// The file ended, or the next `fn` or `type` began.
    Unclosed,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Lines { rest: text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text), number: 0 }
    }

    /// Replaces `words` with those of the next line that has any. Returns false at the end.
    pub fn read(&mut self, words: &mut Vec<Word<'a>>) -> bool {
        words.clear();
        while words.is_empty() && !self.rest.is_empty() {
            self.number += 1;
            self.rest = split_line(self.rest, words);
        }
        !words.is_empty()
    }

    /// What is left to read.
    pub fn text(self) -> &'a [u8] {
        self.rest
    }

    /// The lines from here to a later place.
    pub fn until(self, end: Lines) -> Self {
        Lines { rest: &self.rest[..self.rest.len() - end.rest.len()], number: self.number }
    }

    /// Moves past the line that closes `depth` open braces. Only lines with a brace and more are split.
    pub fn skip_body(&mut self, mut depth: isize, words: &mut Vec<Word<'a>>) -> Ending {
        let mut rest = self.rest;
        while depth > 0 {
            let Some(brace) = memchr::memchr2(b'{', b'}', rest) else {
                rest = &rest[rest.len()..];
                break;
            };
            let is_indented = || rest[..brace].iter().rfind(|&&byte| byte != b' ').is_none_or(|&byte| byte == b'\n');
            if rest.get(brace + 1) == Some(&b'\n') && is_indented() {
                depth += if rest[brace] == b'{' { 1 } else { -1 };
                rest = &rest[brace + 2..];
                continue;
            }
            let line = &rest[rest[..brace].iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1)..];
            words.clear();
            rest = split_line(line, words);
            if matches!(words[..], [b"fn" | b"type", _, .., b"{"]) {
                rest = line;
                break;
            }
            depth += net_braces(words);
        }
        let skipped = &self.rest[..self.rest.len() - rest.len()];
        self.number += memchr::memchr_iter(b'\n', skipped).count() as u32;
        self.rest = rest;
        if depth > 0 { Ending::Unclosed } else { Ending::Closed }
    }
}

/// Appends the words of the first line, and returns the lines after it.
///
/// A byte at a time is fast enough: splitting with SIMD masks saves only 2% of a build.
#[inline]
pub fn split_line<'a>(mut text: &'a [u8], words: &mut Vec<Word<'a>>) -> &'a [u8] {
    loop {
        match text {
            [] => return text,
            [blank, rest @ ..] if is_blank(*blank) => text = rest,
            [b'\n', rest @ ..] => return rest,
            [b'#', ..] => return &text[memchr::memchr(b'\n', text).map_or(text.len(), |newline| newline + 1)..],
            _ => {
                let (word, rest) = text.split_at(word_length(text));
                words.push(word);
                text = rest;
            }
        }
    }
}

/// The first CR outside a string that has more text after it on its line. An editor may show a line break there, and a
/// comment would hide the code that follows.
pub fn lone_carriage_return(text: &[u8]) -> Option<Word<'_>> {
    let mut rest = text;
    let mut words = Vec::new();
    while let Some(found) = memchr::memchr(b'\r', rest) {
        if rest.get(found + 1) == Some(&b'\n') {
            rest = &rest[found + 2..];
            continue;
        }
        let start = &rest[memchr::memrchr(b'\n', &rest[..found]).map_or(0, |newline| newline + 1)..];
        words.clear();
        rest = split_line(start, &mut words);
        let line = start[..start.len() - rest.len()].trim_ascii_end();
        for position in memchr::memchr_iter(b'\r', line) {
            let byte = &line[position..=position];
            let later = words.partition_point(|word| word.as_ptr_range().end <= byte.as_ptr());
            if words.get(later).is_none_or(|word| word.as_ptr() > byte.as_ptr()) {
                return Some(byte);
            }
        }
    }
    None
}

pub fn is_brace(word: Word) -> bool {
    matches!(word, b"{" | b"}")
}

/// How many more blocks the words open than they close.
pub fn net_braces(words: &[Word]) -> isize {
    words.iter().map(|&word| isize::from(word == b"{") - isize::from(word == b"}")).sum()
}
