//! Marks: the `#@` comments that say where code came from. `docs/marks.md` defines them.
//!
//! A fragment keeps them as events. Once addresses are known, [`locations`] replays the events in order.

pub mod line_table;
pub mod locations;
pub mod variables;

use crate::fragment::Fragment;
use crate::syntax::word::{Word, Words, is_blank};
use crate::syntax::{sigil, string};
use locations::Frame;
use std::borrow::Cow;
use variables::{FIRST_FLOAT_REGISTER, Output, Storage};

/// Something that happens at an offset in a fragment's bytes.
#[derive(Clone, Copy)]
pub struct Event {
    pub offset: u32,
    pub what: What,
}

#[derive(Clone, Copy)]
pub enum What {
    /// This line of the fragment starts, counting from 1.
    Own(u32),
    /// A line mark without a site.
    Line(u32),
    /// The entry at this position in the fragment's `functions` starts.
    Function(u32),
    /// Any other mark. It is in the fragment's text, from this offset to a newline.
    Text(u32),
}

/// A `var`, `drop` or `output` mark in the code segment.
pub struct ScopeMark {
    pub offset: u32,
    /// Where it is in the fragment's text.
    pub text: u32,
}

pub struct FunctionStart {
    /// Its position among the fragment's labels.
    pub label: u32,
    pub scope_marks_before: u32,
}

pub type Text<'a> = Cow<'a, [u8]>;

enum Mark<'a> {
    File(Text<'a>),
    Line { line: u32, site: Option<u32> },
    Copy(u32),
    Site { number: u32, callee: Text<'a>, file: Text<'a>, line: u32, parent: Option<u32> },
    Frame(Frame),
    Variable { name: &'a [u8], storage: Storage, size: u32, type_name: &'a [u8] },
    Drop(u32),
    Output(Output<'a>),
    Type { name: &'a [u8], size: u32 },
    Field { name: &'a [u8], offset: u32, type_name: &'a [u8] },
    Table,
}

/// Nine digits at most, so that sums of two cannot overflow.
fn decimal(digits: &[u8]) -> Option<u32> {
    let is_number = (1..=9).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    is_number.then(|| digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0')))
}

/// The general registers are 0 to 7, and the xmm registers follow.
fn register(name: &[u8]) -> Option<u8> {
    sigil::register(name).and_then(|register| match register.class {
        sigil::Class::General => Some(register.number),
        sigil::Class::Float => Some(FIRST_FLOAT_REGISTER + register.number),
        sigil::Class::Byte => None,
    })
}

/// The line of the commonest mark, ` 12 | text`, without splitting it into words. `text` follows the `#@`.
#[inline]
pub fn plain_line(text: &[u8]) -> Option<u32> {
    let text = text.strip_prefix(b" ")?;
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    decimal(digits).filter(|_| matches!(rest, [] | [b'\r'] | [b' ', b'|', ..]))
}

/// The words of one mark. Each method returns nothing if the next word is not what it wants.
struct Reader<'a>(Words<'a>);

impl<'a> Reader<'a> {
    fn word(&mut self) -> Option<&'a [u8]> {
        self.0.next().map(|word| word.text)
    }

    fn number(&mut self) -> Option<u32> {
        decimal(self.word()?)
    }

    fn quoted(&mut self) -> Option<Text<'a>> {
        let word = self.0.next().filter(|word| word.text.starts_with(b"\""))?;
        let mut bytes = Vec::new();
        if string::length(word.text) == Some(word.text.len()) && !word.text.contains(&b'\\') {
            return Some(word.text[1..word.text.len() - 1].into());
        }
        string::decode(word, |run| bytes.extend_from_slice(run)).ok().map(|()| bytes.into())
    }

    /// An optional `in N`, before the end or a bar.
    fn site(&mut self) -> Option<Option<u32>> {
        match self.word() {
            None | Some([b'|', ..]) => Some(None),
            Some(b"in") => self.number().map(Some),
            Some(_) => None,
        }
    }

    fn frame(&mut self) -> Option<Frame> {
        let return_address = match self.word()? {
            b"ebp" => return Some(Frame::Ebp),
            digits => decimal(digits)?,
        };
        let saved_ebp = self.word().map_or(Some(None), |digits| decimal(digits).map(Some))?;
        Some(Frame::Esp { return_address, saved_ebp })
    }

    fn storage(&mut self) -> Option<Storage> {
        match self.word()? {
            [b'e', b'b', b'p', b'+', digits @ ..] => Some(Storage::Frame(decimal(digits)? as i32)),
            [b'e', b'b', b'p', b'-', digits @ ..] => Some(Storage::Frame(-(decimal(digits)? as i32))),
            name => register(name).map(Storage::Register),
        }
    }

    fn rest(&mut self) -> Option<&'a [u8]> {
        self.0.peek().map(|_| self.0.0.text.trim_ascii_end())
    }
}

impl<'a> Mark<'a> {
    /// The mark at an offset in a fragment's text.
    fn kept_in(fragment: &'a Fragment, start: u32) -> Option<Mark<'a>> {
        let text = &fragment.text[start as usize..];
        Mark::parse(&text[..memchr::memchr(b'\n', text)?])
    }

    /// `text` follows the `#@`. What cannot be read is an ordinary comment.
    fn parse(text: &'a [u8]) -> Option<Mark<'a>> {
        text.first().filter(|&&byte| is_blank(byte))?;
        let r = &mut Reader(Words(Word { text, start: 0 }));
        Some(match r.word()? {
            b"file" => Mark::File(r.quoted()?),
            b"copy" => Mark::Copy(r.number()?),
            b"site" => Mark::Site {
                number: r.number()?,
                callee: r.quoted()?,
                file: r.quoted()?,
                line: r.number()?,
                parent: r.site()?,
            },
            b"frame" => Mark::Frame(r.frame()?),
            b"var" => {
                Mark::Variable { name: r.word()?, storage: r.storage()?, size: r.number()?, type_name: r.rest()? }
            }
            b"drop" => Mark::Drop(r.number()?),
            b"output" => Mark::Output(Output { register: register(r.word()?)?, type_name: r.rest() }),
            b"type" => Mark::Type { name: r.word()?, size: r.number()? },
            b"field" => Mark::Field { name: r.word()?, offset: r.number()?, type_name: r.rest()? },
            b"table" => Mark::Table,
            digits => Mark::Line { line: decimal(digits)?, site: r.site()? },
        })
    }
}
