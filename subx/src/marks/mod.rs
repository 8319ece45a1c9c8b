//! Marks: the `#@` comments that say where code came from. `docs/marks.md` defines them.
//!
//! This file reads their words. [`record`] keeps them in a fragment, and once addresses are known [`locations`] replays
//! them in order.

pub mod line_table;
pub mod locations;
pub mod record;
pub mod variables;

use crate::syntax::word::{Word, Words, is_blank};
use crate::syntax::{sigil, string};
use locations::Frame;
use std::borrow::Cow;
use variables::{FIRST_FLOAT_REGISTER, Storage};

pub type Text<'a> = Cow<'a, [u8]>;

/// The marks that are not about variables.
enum Mark<'a> {
    File(Text<'a>),
    Line { line: u32, site: Option<u32> },
    Copy(u32),
    Site { number: u32, callee: Text<'a>, file: Text<'a>, line: u32, parent: Option<u32> },
    Frame(Frame),
    Type { name: &'a [u8], size: u32 },
    Field { name: &'a [u8], offset: u32, type_name: &'a [u8] },
    Table,
}

/// The number that some text starts with, and the rest. It has nine digits at most, so that sums of two cannot overflow.
#[inline]
fn leading_decimal(text: &[u8]) -> Option<(u32, &[u8])> {
    let (mut value, mut rest) = (0u32, text);
    while let [digit @ b'0'..=b'9', later @ ..] = rest {
        (value, rest) = (value.wrapping_mul(10).wrapping_add(u32::from(digit - b'0')), later);
    }
    (1..=9).contains(&(text.len() - rest.len())).then_some((value, rest))
}

fn decimal(digits: &[u8]) -> Option<u32> {
    leading_decimal(digits).filter(|(_, rest)| rest.is_empty()).map(|(value, _)| value)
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
fn plain_line(text: &[u8]) -> Option<u32> {
    let (line, rest) = leading_decimal(text.strip_prefix(b" ")?)?;
    matches!(rest, [] | [b'\r'] | [b' ', b'|', ..]).then_some(line)
}

/// The words of one mark. Each method returns nothing if the next word is not what it wants.
struct Reader<'a>(Words<'a>);

impl<'a> Reader<'a> {
    /// The first word of a mark, and the others. `text` follows the `#@`.
    #[inline]
    fn after_keyword(text: &'a [u8]) -> Option<(&'a [u8], Self)> {
        let reader = |text| Reader(Words(Word { text, start: 0 }));
        // These two are most of the marks that have a keyword.
        if let Some(rest) = text.strip_prefix(b" var ") {
            return Some((b"var", reader(rest)));
        }
        if let Some(rest) = text.strip_prefix(b" drop ") {
            return Some((b"drop", reader(rest)));
        }
        text.first().filter(|&&byte| is_blank(byte))?;
        let mut reader = reader(text);
        Some((reader.word()?, reader))
    }

    fn unread(&self) -> &'a [u8] {
        self.0.0.text
    }

    #[inline]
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

    fn remainder(&mut self) -> Option<&'a [u8]> {
        self.0.peek().map(|_| self.unread().trim_ascii_end())
    }
}

impl<'a> Mark<'a> {
    /// `text` follows the `#@`. What cannot be read is an ordinary comment.
    fn parse(text: &'a [u8]) -> Option<Mark<'a>> {
        let (keyword, mut rest) = Reader::after_keyword(text)?;
        Some(match keyword {
            b"file" => Mark::File(rest.quoted()?),
            b"copy" => Mark::Copy(rest.number()?),
            b"site" => Mark::Site {
                number: rest.number()?,
                callee: rest.quoted()?,
                file: rest.quoted()?,
                line: rest.number()?,
                parent: rest.site()?,
            },
            b"frame" => Mark::Frame(rest.frame()?),
            b"type" => Mark::Type { name: rest.word()?, size: rest.number()? },
            b"field" => Mark::Field { name: rest.word()?, offset: rest.number()?, type_name: rest.remainder()? },
            b"table" => Mark::Table,
            digits => Mark::Line { line: decimal(digits)?, site: rest.site()? },
        })
    }
}
