//! Reads the words that an instruction starts with, its prefixes and its opcode, and finds the rows that they select.

use super::word::{Word, Words, hex};
use super::{Parsed, advice};
use crate::x86::{ESCAPE, Prefix, Prefixes, Row, Size, Spelling};

#[derive(Clone, Copy)]
pub struct OpcodeWords<'a> {
    pub last: Word<'a>,
    pub prefixes: Prefixes,
    /// At least one. The operands choose among them.
    pub rows: &'static [Row],
    /// Whether the operands may still spell one more byte of the opcode.
    pub may_continue: bool,
    spelling: Spelling,
}

impl OpcodeWords<'_> {
    /// The row of the opcode that goes on with `byte`. An error points at `word`.
    pub fn continued_by(&self, word: Word, byte: u8) -> Parsed<&'static Row> {
        let unknown = || advice::unknown_opcode(word, &[self.spelling.bytes(), vec![byte]].concat()).into();
        self.spelling.continued_by(byte).ok_or_else(unknown)
    }
}

#[inline]
fn byte_of(word: Word) -> Option<u8> {
    match *word.text {
        [high, low] | [high, low, b'/', ..] if high != b'-' => hex(&[high, low]).map(|byte| byte as u8),
        _ => None,
    }
}

/// The word after `word`, which does not finish its opcode, and its byte.
fn next_byte<'a>(word: Word<'a>, rest: &mut Words<'a>) -> Parsed<(Word<'a>, u8)> {
    let next = rest.next().ok_or_else(|| advice::unfinished_opcode(word))?;
    Ok((next, byte_of(next).ok_or_else(|| advice::not_an_opcode(next, true, *rest))?))
}

/// Leaves the operands in `rest`. `mode` is the default size of the code.
#[inline]
pub fn parse<'a>(mode: Size, first: Word<'a>, rest: &mut Words<'a>) -> Parsed<OpcodeWords<'a>> {
    let (mut word, mut byte) = (first, byte_of(first).ok_or_else(|| advice::not_an_opcode(first, false, *rest))?);
    let mut prefixes = Prefixes::default();
    while Prefix::of(byte).is_some() {
        if let Some(earlier) = prefixes.add(byte) {
            return Err(advice::repeated_prefix(word, earlier).into());
        }
        (word, byte) = next_byte(word, rest)?;
    }
    let is_escaped = byte == ESCAPE;
    if is_escaped {
        (word, byte) = next_byte(word, rest)?;
    }
    let spelling = Spelling::new(&prefixes, is_escaped, byte);
    let rows = spelling.rows(mode);
    let opcode = OpcodeWords { last: word, prefixes, rows, may_continue: spelling.may_continue(), spelling };
    if opcode.may_continue {
        let mut after = *rest;
        // An operand such as `00/subop` has a kind.
        if let Some(last) = after.next().filter(|next| matches!(next.split(), Ok((_, None))))
            && let Some(byte) = byte_of(last)
        {
            *rest = after;
            let rows = std::slice::from_ref(opcode.continued_by(last, byte)?);
            return Ok(OpcodeWords { last, rows, may_continue: false, ..opcode });
        }
    }
    if rows.is_empty() {
        return Err(advice::unknown_spelling(word, spelling, mode).into());
    }
    Ok(opcode)
}
