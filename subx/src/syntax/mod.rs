//! Reads one line of SubX. Nothing here depends on any other line, except for whether the line is in the code segment.
//!
//! A line has at most one error, which points at the guilty word.

pub mod advice;
pub mod call;
pub mod field;
pub mod habits;
pub mod instruction;
pub mod label;
pub mod marks;
mod opcode;
pub mod outline;
pub mod scan;
pub mod sigil;
pub mod string;
pub mod word;

use crate::Diagnostic;
use word::{Word, Words};

pub type Parsed<T> = Result<T, Box<Diagnostic>>;

/// The name of the one segment that holds instructions.
pub const CODE: &[u8] = b"code";
/// The name of the segment that string literals go in.
pub const DATA: &[u8] = b"data";
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub enum Statement<'a> {
    Blank,
    Header {
        name: Word<'a>,
        address: Option<u32>,
    },
    Label(Word<'a>),
    Open(Word<'a>),
    Close(Word<'a>),
    /// The line from its parenthesis on, for [`call::expand`].
    Call(Words<'a>),
    /// Words for [`field::data`].
    Data(Words<'a>),
    /// The first word and the rest, for [`instruction::parse`].
    Instruction(Word<'a>, Words<'a>),
}

pub fn statement(line: Word, in_code: bool) -> Parsed<Statement> {
    let mut rest = Words(line);
    let Some(initial) = rest.peek() else { return Ok(Statement::Blank) };
    let (all, sign) = (rest, rest.0.part(0..1));
    match initial {
        b'{' => return end_of_line(Words(all.0.after(1)), "a brace").map(|()| Statement::Open(sign)),
        b'}' => return end_of_line(Words(all.0.after(1)), "a brace").map(|()| Statement::Close(sign)),
        b'(' if in_code => return Ok(Statement::Call(all)),
        b'(' => return Err(code_in_data(sign, "a call").into()),
        _ => {}
    }
    let first = rest.next().unwrap_or(sign);
    match first.text {
        b"==" => header(first, rest),
        b"bytes" => Ok(Statement::Data(rest)),
        [name @ .., b':'] if initial != b'"' => {
            let name = first.part(0..name.len());
            if let Some(flaw) = label::flaw(name.text) {
                return Err(first.error("bad-label", format!("`{name}` cannot be a label")).with_help(flaw).into());
            }
            end_of_line(rest, "a label").map(|()| Statement::Label(name))
        }
        _ if in_code => Ok(Statement::Instruction(first, rest)),
        _ => Ok(Statement::Data(all)),
    }
}

/// The segment that a line opens, even if the rest of the line is wrong.
pub fn segment_opened_by(line: Word) -> Option<Word> {
    let mut words = Words(line);
    words.next().filter(|first| first.text == b"==").and_then(|_| words.next())
}

fn header<'a>(sign: Word<'a>, mut rest: Words<'a>) -> Parsed<Statement<'a>> {
    const EXAMPLE: &str = "write `== code 0x09000000` or `== data 0x0a000000`";
    let Some(name) = rest.next() else {
        return Err(sign.error("bad-header", "this segment has no name").with_help(EXAMPLE).into());
    };
    if name.text.starts_with(b"*") {
        return Err(name.error("bad-header", "a segment's name cannot be a sigil").with_help(EXAMPLE).into());
    }
    let address = rest.next().map(|word| {
        let address = word::hex(word.datum().text).and_then(|number| u32::try_from(number).ok());
        address.ok_or_else(|| word.error("bad-header", format!("`{word}` is not a 32-bit address")).with_help(EXAMPLE))
    });
    let address = address.transpose()?;
    end_of_line(rest, "a segment header").map(|()| Statement::Header { name, address })
}

fn end_of_line(mut rest: Words, what: &str) -> Parsed<()> {
    let Some(word) = rest.next() else { return Ok(()) };
    let error = word.error("trailing-text", format!("only a comment can follow {what}"));
    Err(error.with_help("each statement goes on a line of its own").into())
}

#[cold]
fn code_in_data(word: Word, what: &str) -> Diagnostic {
    word.error("code-in-data", format!("{what} cannot stand among data"))
        .with_help("instructions belong under `== code`")
}

/// The error for a word that lacks a kind because it is a broken string, or a label or brace in the middle of a line.
#[cold]
fn stray_word(word: Word) -> Option<Diagnostic> {
    let what = match word.text {
        [b'"', ..] => return string::decode(word.datum(), |_| ()).err().map(|error| *error),
        [.., b':'] => "a label",
        b"{" | b"}" => "a brace",
        _ => return None,
    };
    Some(word.error("not-alone", format!("{what} must be alone on its line")))
}

/// The lines of a source, without their line ends or a byte-order mark. `start` is where `text` lies in the source.
#[inline]
pub fn lines(text: &[u8], start: u32) -> impl Iterator<Item = Word<'_>> {
    let mut next = if start == 0 && text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    std::iter::from_fn(move || {
        let rest = text.get(next..).filter(|rest| !rest.is_empty())?;
        let line = Word { text: &rest[..scan::line_length(rest)], start: start + next as u32 };
        next += line.text.len() + 1;
        Some(line)
    })
}
