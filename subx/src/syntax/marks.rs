//! Marks: the `#@` comments that say where code came from. `docs/marks.md` defines them.
//!
//! This file reads their words. `assemble::marks` keeps them in a fragment, and once addresses are known
//! `formats::locations` replays them in order.

use super::word::{Word, Words, is_blank};
use super::{sigil, string};
use std::borrow::Cow;

/// Marks number the general registers from 0, and the xmm registers from here.
pub const FIRST_FLOAT_REGISTER: u8 = 8;
pub const REGISTER_COUNT: usize = 16;

/// Where a variable is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Register(u8),
    /// At this offset from ebp.
    Frame(i32),
}

/// How to find the caller.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Frame {
    /// ebp points at the caller's ebp, with the return address above it.
    Ebp,
    /// Both are offsets from esp. If ebp is not saved, it is still the caller's.
    Esp { return_address: u32, saved_ebp: Option<u32> },
}

/// How the values of a type that the language has built in lie in memory.
#[derive(Clone)]
pub struct Layout<'a> {
    pub name: &'a [u8],
    /// Whether another type follows its name. Its definition calls that one `_`.
    pub is_generic: bool,
    pub definition: Definition<'a>,
}

/// A type in it is still text.
#[derive(Clone)]
pub enum Definition<'a> {
    Scalar {
        kind: Scalar,
        size: u32,
    },
    Alias(&'a [u8]),
    Pointer,
    /// Each field's name and type. All but the last take a word.
    Fields(Vec<(&'a [u8], &'a [u8])>),
    /// They start at one offset, and the word at the other says how many bytes they take.
    Elements {
        start: u32,
        size_at: i32,
    },
}

#[derive(Clone, Copy)]
pub enum Scalar {
    Signed,
    Unsigned,
    Boolean,
    Byte,
    Character,
    Float,
}

pub type Text<'a> = Cow<'a, [u8]>;

/// The marks that are not about variables.
pub enum Mark<'a> {
    File(Text<'a>),
    Line { line: u32, site: Option<u32> },
    Copy(u32),
    Site { number: u32, callee: Text<'a>, file: Text<'a>, line: u32, parent: Option<u32> },
    Frame(Frame),
    Type { name: &'a [u8], size: u32 },
    Field { name: &'a [u8], offset: u32, type_name: &'a [u8] },
    Layout(Layout<'a>),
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

pub fn register(name: &[u8]) -> Option<u8> {
    sigil::register(name).and_then(|register| match register.class {
        sigil::Class::General => Some(register.number),
        sigil::Class::Float => Some(FIRST_FLOAT_REGISTER + register.number),
        sigil::Class::Byte => None,
    })
}

/// The line of the commonest mark, ` 12 | text`, without splitting it into words. `text` follows the `#@`.
#[inline]
pub fn plain_line(text: &[u8]) -> Option<u32> {
    let (line, rest) = leading_decimal(text.strip_prefix(b" ")?)?;
    matches!(rest, [] | [b'\r'] | [b' ', b'|', ..]).then_some(line)
}

/// The words of one mark. Each method returns nothing if the next word is not what it wants.
pub struct Reader<'a>(Words<'a>);

impl<'a> Reader<'a> {
    /// The first word of a mark, and the others. `text` follows the `#@`.
    #[inline]
    pub fn after_keyword(text: &'a [u8]) -> Option<(&'a [u8], Self)> {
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

    pub fn unread(&self) -> &'a [u8] {
        self.0.0.text
    }

    #[inline]
    pub fn word(&mut self) -> Option<&'a [u8]> {
        self.0.next().map(|word| word.text)
    }

    pub fn number(&mut self) -> Option<u32> {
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

    pub fn storage(&mut self) -> Option<Storage> {
        match self.word()? {
            [b'e', b'b', b'p', b'+', digits @ ..] => Some(Storage::Frame(decimal(digits)? as i32)),
            [b'e', b'b', b'p', b'-', digits @ ..] => Some(Storage::Frame(-(decimal(digits)? as i32))),
            name => register(name).map(Storage::Register),
        }
    }

    fn layout(&mut self, is_generic: bool) -> Option<Layout<'a>> {
        let name = self.word()?;
        let definition = match self.word()? {
            b"scalar" => Definition::Scalar { size: self.number()?, kind: self.scalar()? },
            b"alias" => Definition::Alias(self.remainder()?),
            b"pointer" if is_generic => Definition::Pointer,
            b"fields" => {
                let field = |text: &'a [u8]| Some(text.trim_ascii().split_at(memchr::memchr(b' ', text.trim_ascii())?));
                Definition::Fields(self.remainder()?.split(|&byte| byte == b',').map(field).collect::<Option<_>>()?)
            }
            b"elements" if is_generic => Definition::Elements { start: self.number()?, size_at: self.signed()? },
            _ => return None,
        };
        Some(Layout { name, is_generic, definition })
    }

    fn scalar(&mut self) -> Option<Scalar> {
        Some(match self.word()? {
            b"signed" => Scalar::Signed,
            b"unsigned" => Scalar::Unsigned,
            b"boolean" => Scalar::Boolean,
            b"byte" => Scalar::Byte,
            b"character" => Scalar::Character,
            b"float" => Scalar::Float,
            _ => return None,
        })
    }

    fn signed(&mut self) -> Option<i32> {
        match self.word()? {
            [b'-', digits @ ..] => Some(-(decimal(digits)? as i32)),
            digits => Some(decimal(digits)? as i32),
        }
    }

    pub fn remainder(&mut self) -> Option<&'a [u8]> {
        self.0.peek().map(|_| self.unread().trim_ascii_end())
    }
}

impl<'a> Mark<'a> {
    /// `text` follows the `#@`. What cannot be read is an ordinary comment.
    pub fn parse(text: &'a [u8]) -> Option<Mark<'a>> {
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
            b"layout" => Mark::Layout(rest.layout(false)?),
            b"generic" => Mark::Layout(rest.layout(true)?),
            b"table" => Mark::Table,
            digits => Mark::Line { line: decimal(digits)?, site: rest.site()? },
        })
    }
}
