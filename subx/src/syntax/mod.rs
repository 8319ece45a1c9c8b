//! Reads one line of SubX. All that it needs of other lines is in a [`Parser`], but for whether the line is code.
//!
//! A line has at most one error, which points at the guilty word.

pub mod advice;
pub mod call;
mod commentary;
pub mod directive;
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
pub mod sum;
pub mod terms;
pub mod word;

use crate::Diagnostic;
use crate::x86::Size;
use directive::Padding;
use rustc_hash::{FxBuildHasher, FxHashMap};
use word::{Word, Words};

pub type Parsed<T> = Result<T, Box<Diagnostic>>;

/// The name of the one segment that holds instructions.
pub const CODE: &[u8] = b"code";
/// The name of the segment that string literals go in.
pub const DATA: &[u8] = b"data";
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The word after a header's address that lets its segment be both written and run.
pub const WRITABLE_CODE: &str = "rwx";

pub type Constants<'a> = FxHashMap<&'a [u8], i64>;
pub static NO_CONSTANTS: Constants = FxHashMap::with_hasher(FxBuildHasher);

pub struct Parser<'a> {
    pub constants: &'a Constants<'a>,
    /// The size of operands and addresses that have no prefix.
    pub mode: Size,
    pub warnings: Vec<Diagnostic>,
    /// The terms of sigils that were read as hex, though a label could be spelled like them.
    pub hex_names: Vec<Word<'a>>,
}

#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub name: Word<'a>,
    pub address: Option<u32>,
    pub is_rwx: bool,
}

pub enum Statement<'a> {
    Blank,
    Header(Header<'a>),
    Label(Word<'a>),
    Open(Word<'a>),
    Close(Word<'a>),
    /// The line from its parenthesis on, for [`Parser::call`].
    Call(Words<'a>),
    /// Words for [`Parser::data`].
    Data(Words<'a>),
    /// Likewise, after the word `bytes`.
    Bytes(Words<'a>),
    /// The first word and the rest, for [`Parser::instruction`].
    Instruction(Word<'a>, Words<'a>),
    /// A valid string.
    Text(Word<'a>),
    /// With its operand.
    Padding(Word<'a>, Padding),
    /// With its keyword.
    Bits(Word<'a>, Size),
    /// The next two hold for the whole program, so they are read before any other line.
    Constant,
    Macro(Word<'a>),
}

impl<'a> Parser<'a> {
    pub fn new(constants: &'a Constants<'a>) -> Self {
        Parser { constants, mode: Size::Bits32, warnings: Vec::new(), hex_names: Vec::new() }
    }

    pub fn statement(&self, line: Word<'a>, in_code: bool) -> Parsed<Statement<'a>> {
        let mut rest = Words(line);
        let Some(initial) = rest.peek() else { return Ok(Statement::Blank) };
        let (all, sign) = (rest, rest.0.part(0..1));
        match initial {
            b'{' => return end_of_line(Words(all.0.after(1)), "a brace").map(|()| Statement::Open(sign)),
            b'}' => return end_of_line(Words(all.0.after(1)), "a brace").map(|()| Statement::Close(sign)),
            b'(' if in_code => return Ok(Statement::Call(all)),
            b'(' => return Err(call_in_data(sign).into()),
            _ => {}
        }
        let first = rest.next().unwrap_or(sign);
        match first.text {
            b"==" => self.header(first, rest).map(Statement::Header),
            [name @ .., b':'] if initial != b'"' => {
                let name = first.part(0..name.len());
                if let Some(flaw) = label::flaw(name.text) {
                    return Err(first.error("bad-label", format!("`{name}` cannot be a label")).with_help(flaw).into());
                }
                end_of_line(rest, "a label").map(|()| Statement::Label(name))
            }
            _ => match self.directive(first, rest) {
                Some(directive) => directive,
                None if in_code => Ok(Statement::Instruction(first, rest)),
                None => Ok(Statement::Data(all)),
            },
        }
    }

    /// header = "==" name [address] ["rwx"]
    fn header(&self, sign: Word<'a>, mut rest: Words<'a>) -> Parsed<Header<'a>> {
        const EXAMPLE: &str = "write `== code 0x09000000` or `== data 0x0a000000`";
        let Some(name) = rest.next() else {
            return Err(sign.error("bad-header", "this segment has no name").with_help(EXAMPLE).into());
        };
        if name.text.starts_with(b"*") {
            return Err(name.error("bad-header", "a segment's name cannot be a sigil").with_help(EXAMPLE).into());
        }
        let mut header = Header { name, address: None, is_rwx: false };
        if let Some(word) = rest.next_if(|word| word.text != WRITABLE_CODE.as_bytes()) {
            let number = word::hex(word.datum().text).or_else(|| self.amount(word.datum()).ok());
            let error = || word.error("bad-header", format!("`{word}` is not a 32-bit address")).with_help(EXAMPLE);
            header.address = Some(number.and_then(|number| u32::try_from(number).ok()).ok_or_else(error)?);
        }
        header.is_rwx = rest.next_if(|word| word.text == WRITABLE_CODE.as_bytes()).is_some();
        end_of_line(rest, "a segment header").map(|()| header)
    }
}

/// The segment that a line opens, even if the rest of the line is wrong.
pub fn segment_opened_by(line: Word) -> Option<Word> {
    let mut words = Words(line);
    words.next().filter(|first| first.text == b"==").and_then(|_| words.next())
}

/// The lines of `all` whose first word is `keyword`: that word, and the rest. Other lines are passed over quickly.
pub fn lines_starting_with<'a>(all: Word<'a>, keyword: &'static str) -> impl Iterator<Item = (Word<'a>, Words<'a>)> {
    let (finder, mut rest) = (memchr::memmem::Finder::new(keyword), all);
    std::iter::from_fn(move || {
        loop {
            let position = finder.find(rest.text)?;
            rest = rest.after(memchr::memrchr(b'\n', &rest.text[..position]).map_or(0, |end| end + 1));
            let mut words = Words(lines(rest.text, rest.start).next()?);
            rest = rest.after((words.0.span().end - rest.start) as usize);
            if let Some(first) = words.next_if(|first| first.text == keyword.as_bytes()) {
                return Some((first, words));
            }
        }
    })
}

/// Visits, in order, each part of a line that could be a name. A keyword is none.
pub fn each_name_in_line<'a>(line: Word<'a>, visit: &mut impl FnMut(Word<'a>)) {
    let mut words = Words(line);
    if words.peek() == Some(b'(') {
        words.0 = words.0.after(1);
        while let Some(word) = words.next_in_call().filter(|word| !word.text.is_empty()) {
            terms::each_name(word.datum(), visit);
        }
        return;
    }
    if let Some(label) = words.next_if(|first| first.text.ends_with(b":") && first.text[0] != b'"') {
        visit(label.part(0..label.text.len() - 1));
    }
    words.next_if(|first| directive::KEYWORDS.iter().any(|keyword| keyword.as_bytes() == first.text));
    words.for_each(|word| terms::each_name(word.datum(), visit));
}

pub fn end_of_line(mut rest: Words, what: &str) -> Parsed<()> {
    let Some(word) = rest.next() else { return Ok(()) };
    let error = word.error("trailing-text", format!("only a comment can follow {what}"));
    Err(error.with_help("each statement goes on a line of its own").into())
}

#[cold]
fn call_in_data(parenthesis: Word) -> Diagnostic {
    code_in_data(parenthesis, "a call").with_help("no macro has this name, and instructions belong under `== code`")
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
