//! The shape and the words of a line, for tools that read SubX without assembling it. Nothing here checks anything.

use super::word::{Kind, Word, Words};
use super::{directive, label, terms};
use std::ops::Range;

/// The metadata that says which field a word fills.
pub const KINDS: &[&str] = &Kind::NAMES;
/// The words that start a line which is neither an instruction nor plain data.
pub const KEYWORDS: &[&str] = &directive::KEYWORDS;

/// What a line's first word makes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Blank,
    Header,
    Label,
    Open,
    Close,
    /// Its parentheses are words by themselves.
    Call,
    /// Of a constant or a macro, whose name is the second word.
    Definition,
    /// An instruction, data, or another directive.
    Fields,
}

/// Replaces `words` with those of one line, as the assembler splits it.
pub fn split_line<'a>(line: &'a [u8], words: &mut Vec<&'a [u8]>) -> Shape {
    words.clear();
    let mut rest = Words(Word { text: line, start: 0 });
    let Some(initial) = rest.peek() else { return Shape::Blank };
    if matches!(initial, b'{' | b'}' | b'(') {
        words.push(take_sign(&mut rest));
    }
    while initial == b'('
        && let Some(word) = rest.next_in_call()
    {
        if word.text.is_empty() {
            words.push(take_sign(&mut rest));
            break;
        }
        words.push(word.text);
    }
    words.extend(rest.map(|word| word.text));
    match words[0] {
        b"{" => Shape::Open,
        b"}" => Shape::Close,
        b"(" => Shape::Call,
        b"==" => Shape::Header,
        b"const" | b"macro" if words.len() > 1 => Shape::Definition,
        [.., b':'] if initial != b'"' => Shape::Label,
        _ => Shape::Fields,
    }
}

fn take_sign<'a>(rest: &mut Words<'a>) -> &'a [u8] {
    let sign = &rest.0.text[..1];
    rest.0 = rest.0.after(1);
    sign
}

/// The parts of a word that may name something: `Table` in `*Table`, `Table/imm32` or `[Table + 4]/imm32`.
pub fn names_in(word: &[u8]) -> Vec<&[u8]> {
    let mut names = Vec::new();
    terms::each_name(Word { text: word, start: 0 }.datum(), &mut |name| names.push(name.text));
    names.retain(|name| label::is_valid(name));
    names
}

/// What a line means for the labels of a text. Ranges are offsets into that text.
pub enum Role {
    /// Blank, or only a comment.
    Blank,
    Header {
        is_code: bool,
    },
    /// It defines the label of this name.
    Label(Range<usize>),
    /// It defines the constant or the macro of this name.
    Definition(Range<usize>),
    /// It may use labels: see [`Line::each_name`].
    Other,
}

pub struct Line {
    pub start: usize,
    /// Past the line's end, if it has one.
    pub end: usize,
    pub role: Role,
}

pub fn lines(text: &[u8]) -> impl Iterator<Item = Line> {
    super::lines(text, 0).map(|line| {
        let mut words = Words(line);
        let role = match words.next() {
            None => Role::Blank,
            Some(Word { text: b"==", .. }) => {
                Role::Header { is_code: words.next().is_some_and(|name| name.text == super::CODE) }
            }
            Some(Word { text: b"const" | b"macro", .. }) => {
                words.next().map_or(Role::Other, |name| Role::Definition(name.span().range()))
            }
            Some(Word { text: [b'"', ..], .. }) => Role::Other,
            Some(first @ Word { text: [name @ .., b':'], .. }) => Role::Label(first.part(0..name.len()).span().range()),
            Some(_) => Role::Other,
        };
        Line { start: line.start as usize, end: text.len().min(line.span().end as usize + 1), role }
    })
}

impl Line {
    /// Visits, in order, each range that may name a label: the data of the words, and the terms inside them.
    pub fn each_name(&self, text: &[u8], mut visit: impl FnMut(Range<usize>)) {
        let line = if matches!(self.role, Role::Other) { &text[self.start..self.end] } else { &[] };
        let line = Word { text: line.strip_suffix(b"\n").unwrap_or(line), start: self.start as u32 };
        super::each_name_in_line(line, &mut |name| visit(name.span().range()));
    }
}
