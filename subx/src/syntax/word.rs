//! The words of a line, and what a single word says: its datum, its kind and its value.

use super::{Parsed, scan, string};
use crate::diagnostic::suggest::{self, Lookalike};
use crate::{Diagnostic, Span};
use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

/// Some text, and where it starts in its source.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a [u8],
    pub start: u32,
}

pub const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

/// Text for a message, cut short if it is very long.
pub fn shown(text: &[u8]) -> Cow<'_, str> {
    const LONGEST: usize = 120;
    match text.get(..LONGEST) {
        Some(start) => format!("{}...", String::from_utf8_lossy(start)).into(),
        None => String::from_utf8_lossy(text),
    }
}

impl std::fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&shown(self.text))
    }
}

impl<'a> Word<'a> {
    /// The linker fills in the file.
    pub fn span(self) -> Span {
        Span { file: 0, start: self.start, end: self.start + self.text.len() as u32 }
    }

    pub fn part(self, range: Range<usize>) -> Word<'a> {
        Word { start: self.start + range.start as u32, text: &self.text[range] }
    }

    pub fn after(self, count: usize) -> Word<'a> {
        self.part(count..self.text.len())
    }

    pub fn trim_end(self) -> Word<'a> {
        self.part(0..self.text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1))
    }

    #[cold]
    pub fn error(self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, self.span(), message)
    }

    /// The error for the first character that is invisible or only looks like ASCII.
    #[cold]
    pub fn lookalike(self) -> Option<Diagnostic> {
        let Lookalike { range, name, fix } = suggest::lookalike(self.text)?;
        Some(self.part(range).error("lookalike-character", format!("this is {name}")).with_help(fix))
    }

    /// The length of the literal, sum or bracketed sigil that the word starts with. Blanks there end nothing.
    fn enclosed_length(self) -> usize {
        let closer = match self.text {
            [b'"', ..] => return string::length(self.text).unwrap_or_else(|| self.trim_end().text.len()),
            [b'\'', ..] => return string::character(self.text).map_or(0, |(_, length)| length),
            [b'[', ..] => return bracket_length(self.text, b']').unwrap_or(0),
            [b'*', b'(', ..] => b')',
            [b'*', b'[', ..] => b']',
            _ => return 0,
        };
        let unclosed =
            || self.part(0..memchr::memchr(b'#', self.text).unwrap_or(self.text.len())).trim_end().text.len();
        bracket_length(&self.text[1..], closer).map_or_else(unclosed, |length| length + 1)
    }

    #[inline]
    fn until(self, is_end: impl Fn(u8) -> bool) -> Word<'a> {
        let enclosed = if let [b'"' | b'*' | b'[' | b'\'', ..] = self.text { self.enclosed_length() } else { 0 };
        self.part(0..enclosed + self.text[enclosed..].iter().take_while(|&&byte| !is_end(byte)).count())
    }

    /// All before the first `/`.
    #[inline]
    pub fn datum(self) -> Word<'a> {
        self.until(|byte| byte == b'/')
    }

    /// The pieces after the datum.
    pub fn metadata(self) -> impl Iterator<Item = &'a [u8]> {
        self.text[self.datum().text.len()..].split(|&byte| byte == b'/').skip(1)
    }

    /// The datum, and the one kind that its metadata names.
    #[inline]
    pub fn split(self) -> Parsed<(Word<'a>, Option<Kind>)> {
        let datum = self.datum();
        let metadata = self.text.get(datum.text.len() + 1..).unwrap_or_default();
        let mut kinds = metadata.split(|&byte| byte == b'/').filter_map(Kind::named);
        match (kinds.next(), kinds.next()) {
            (Some(first), Some(second)) => Err(self
                .error("two-kinds", format!("this word is marked both `/{first}` and `/{second}`"))
                .with_help("give each operand a word of its own")
                .into()),
            (kind, _) => Ok((datum, kind)),
        }
    }
}

/// How deep square brackets are followed. It is past what a sum may have, and keeps a line of `[` quick to split.
const DEEPEST_BRACKET: usize = 100;

/// The length of the brackets that `text` starts with, if they close before any `#` or `/`. Square ones nest.
pub fn bracket_length(text: &[u8], closer: u8) -> Option<usize> {
    let (mut position, mut depth) = (1, 1);
    loop {
        match *text.get(position)? {
            b'#' | b'/' => return None,
            b'\'' => position += string::character(&text[position..]).map_or(0, |(_, length)| length - 1),
            b'[' if depth == DEEPEST_BRACKET => return None,
            b'[' if closer == b']' => depth += 1,
            byte if byte == closer && depth == 1 => return Some(position + 1),
            byte if byte == closer => depth -= 1,
            _ => {}
        }
        position += 1;
    }
}

/// The rest of a line, as an iterator over its words. It ends at a comment.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub Word<'a>);

impl<'a> Words<'a> {
    /// Skips blanks, and returns the first byte of the next word.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        self.0 = self.0.after(scan::blank_length(self.0.text));
        self.0.text.first().copied().filter(|&byte| byte != b'#')
    }

    #[inline]
    fn next_until(&mut self, is_end: impl Fn(u8) -> bool) -> Option<Word<'a>> {
        self.peek()?;
        let word = self.0.until(is_end);
        self.0 = self.0.after(word.text.len());
        Some(word)
    }

    pub fn next_if(&mut self, is_wanted: impl FnOnce(&Word) -> bool) -> Option<Word<'a>> {
        let mut after = *self;
        let word = after.next().filter(is_wanted)?;
        *self = after;
        Some(word)
    }

    /// The next word of a call, which also ends at `)`. It is empty at that parenthesis.
    #[inline]
    pub fn next_in_call(&mut self) -> Option<Word<'a>> {
        self.next_until(|byte| is_blank(byte) || byte == b')')
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline]
    fn next(&mut self) -> Option<Word<'a>> {
        self.next_until(is_blank)
    }
}

/// The metadata that says which field a word fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Kind { Mod, Rm32, Xm32, R32, X32, Subop, Base, Index, Scale, Disp8, Disp16, Disp32, Imm8, Imm16, Imm32 }

impl Kind {
    #[rustfmt::skip]
    pub const NAMES: [&str; 15] = [
        "mod", "rm32", "xm32", "r32", "x32", "subop", "base", "index", "scale",
        "disp8", "disp16", "disp32", "imm8", "imm16", "imm32",
    ];

    #[rustfmt::skip]
    #[inline]
    pub fn named(piece: &[u8]) -> Option<Kind> {
        use Kind::*;
        Some(match piece {
            b"mod" => Mod, b"rm32" => Rm32, b"xm32" => Xm32, b"r32" => R32, b"x32" => X32, b"subop" => Subop,
            b"base" => Base, b"index" => Index, b"scale" => Scale,
            b"disp8" => Disp8, b"disp16" => Disp16, b"disp32" => Disp32,
            b"imm8" => Imm8, b"imm16" => Imm16, b"imm32" => Imm32,
            _ => return None,
        })
    }

    pub fn size(self) -> u8 {
        match self {
            Kind::Disp32 | Kind::Imm32 => 4,
            Kind::Disp16 | Kind::Imm16 => 2,
            _ => 1,
        }
    }

    /// Whether it fills whole bytes, and not some bits of ModR/M or SIB.
    pub fn is_bytes(self) -> bool {
        self as u8 >= Kind::Disp8 as u8
    }

    pub fn range(self) -> RangeInclusive<i64> {
        match self {
            Kind::Mod | Kind::Scale => 0..=3,
            Kind::Disp8 => -0x80..=0x7f,
            Kind::Imm8 => -0x80..=0xff,
            Kind::Disp16 | Kind::Imm16 => -0x8000..=0xffff,
            Kind::Disp32 | Kind::Imm32 => -0x8000_0000..=0xffff_ffff,
            _ => 0..=7,
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(Kind::NAMES[*self as usize])
    }
}

/// Whether SubX reads a datum as a number rather than a name.
pub fn is_number(datum: &[u8]) -> bool {
    matches!(datum, [b'0'..=b'9' | b'-', ..] | [_, _])
}

/// The value of hex digits with an optional `-` and `0x`. Any that is too large for a field stays too large.
#[inline]
pub fn hex(text: &[u8]) -> Option<i64> {
    /// A table, because a branch on whether a digit is a letter would be a toss-up.
    static DIGITS: [Option<u8>; 256] = {
        let (mut digits, mut value) = ([None; 256], 0);
        while value < 16 {
            digits[b"0123456789abcdef"[value] as usize] = Some(value as u8);
            digits[b"0123456789ABCDEF"[value] as usize] = Some(value as u8);
            value += 1;
        }
        digits
    };
    let magnitude = text.strip_prefix(b"-").unwrap_or(text);
    let digits = magnitude.strip_prefix(b"0x").unwrap_or(magnitude);
    let add_digit = |value: i64, &digit: &u8| Some((value << 4 | i64::from(DIGITS[usize::from(digit)]?)).min(1 << 40));
    let value = digits.iter().try_fold(0, add_digit).filter(|_| !digits.is_empty())?;
    Some(if magnitude.len() < text.len() { -value } else { value })
}

/// A number as SubX source spells it.
pub fn signed_hex(number: i64) -> String {
    let sign = if number < 0 { "-" } else { "" };
    if number.abs() < 10 { number.to_string() } else { format!("{sign}{:#x}", number.abs()) }
}
