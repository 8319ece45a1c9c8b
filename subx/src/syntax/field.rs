//! Turns a datum and its kind into a value that is known to fit: a number, or something that stands for an address.

use super::sum::{self, Total};
use super::word::{Kind, Word, Words, hex, is_number, shown, signed_hex};
use super::{Parsed, Parser, sigil, string, terms};
use crate::Diagnostic;
use crate::x86::Size;
use std::fmt::Display;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Number(u32),
    /// The label that the datum names, or else the sum or the character that it spells; plus this number.
    Name(u32),
    /// A new copy of the datum, which is a valid literal.
    String,
    /// The start of the innermost block.
    Loop,
    /// Its end.
    Break,
}

impl Value {
    /// What a valid datum stands for, if it is not a number.
    pub fn of_address(datum: &[u8]) -> Value {
        match datum {
            [b'"', ..] => Value::String,
            b"loop" => Value::Loop,
            b"break" => Value::Break,
            _ => Value::Name(0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub datum: Word<'a>,
    pub kind: Kind,
    pub value: Value,
}

impl<'a> Parser<'a> {
    #[inline(always)]
    pub fn field(&self, datum: Word<'a>, kind: Kind) -> Parsed<Field<'a>> {
        let value = match datum.text {
            [b'"', ..] => string::decode(datum, |_| ()).map(|()| Value::String)?,
            text if is_number(text) || text.is_empty() => {
                return Field::of_number(datum, kind, hex(text).ok_or_else(|| not_a_number(datum, kind))?);
            }
            text if !self.constants.is_empty() && self.constants.contains_key(text) => {
                return Field::of_number(datum, kind, self.constants[text]);
            }
            text => Value::of_address(text),
        };
        let field = Field { datum, kind, value };
        if matches!(kind, Kind::Imm32 | Kind::Disp32 | Kind::Disp8) { Ok(field) } else { self.narrow_field(field) }
    }

    /// A field that is no number, of a kind too small for a 32-bit address.
    fn narrow_field(&self, field: Field<'a>) -> Parsed<Field<'a>> {
        let is_sum = terms::is_sum(field.datum.text);
        let waits_for_labels = field.kind.is_bytes() && (is_sum || self.mode == Size::Bits16 && field.is_label());
        if waits_for_labels { Ok(field) } else { self.settle(field) }
    }

    /// Makes a number of a field that cannot wait for the linker.
    pub fn settle(&self, field: Field<'a>) -> Parsed<Field<'a>> {
        match field.value {
            Value::Number(_) => Ok(field),
            _ if field.is_label() => Err(field.needs_number().into()),
            _ => Field::of_number(field.datum, field.kind, self.amount(field.datum)?),
        }
    }

    /// The value of a number, a character, a constant, or a sum of those.
    pub fn amount(&self, datum: Word) -> Parsed<i64> {
        let constant = |name: Word| match self.constants.get(name.text) {
            Some(&number) => Ok(Total::<()>::number(number)),
            None => Err(not_a_constant(name)),
        };
        Ok(sum::evaluate(datum, constant)?.number)
    }
}

#[cold]
pub fn not_a_constant(name: Word) -> Box<Diagnostic> {
    let error = name.error("constant-expected", format!("`{name}` is not a constant"));
    error
        .with_help(match hex(name.text) {
            Some(_) => format!("if it is a hex number, write `0x{name}`"),
            None => "this value is needed before any label has an address; name a number with `const`".into(),
        })
        .into()
}

impl<'a> Field<'a> {
    #[inline(always)]
    fn of_number(datum: Word<'a>, kind: Kind, number: i64) -> Parsed<Field<'a>> {
        if !kind.range().contains(&number) {
            return Err(out_of_range(datum, kind, number).into());
        }
        Ok(Field { datum, kind, value: Value::Number(number as u32) })
    }

    /// A field that sugar implies. Errors about it point at `source`.
    pub fn implied(source: Word<'a>, kind: Kind, number: u32) -> Field<'a> {
        Field { datum: source, kind, value: Value::Number(number) }
    }

    pub fn is_address(&self) -> bool {
        !matches!(self.value, Value::Number(_))
    }

    /// Whether it is an address, and neither a sum nor a character.
    pub fn is_label(&self) -> bool {
        self.is_address() && !terms::is_sum(self.datum.text) && string::whole_character(self.datum.text).is_none()
    }

    /// For an address, what the linker is to add it to.
    pub fn number(&self) -> u32 {
        if let Value::Number(number) | Value::Name(number) = self.value { number } else { 0 }
    }

    #[cold]
    pub fn needs_number(&self) -> Diagnostic {
        let Field { datum, kind, .. } = *self;
        let what = if self.value == Value::String { "a string" } else { "a name" };
        let error = datum.error("number-expected", format!("`/{kind}` needs a number here, but `{datum}` is {what}"));
        match register_or_hex_help(datum, kind) {
            Some(help) => error.with_help(help),
            None if *kind.range().end() > 7 => error.with_help("it stands for an address, which takes 32 bits"),
            None => error,
        }
    }
}

/// The fix for a name that was meant as a register or a number.
pub fn register_or_hex_help(datum: Word, kind: Kind) -> Option<String> {
    let name = datum.text.strip_prefix(b"%").unwrap_or(datum.text);
    match sigil::register(name) {
        Some(register) if *kind.range().end() == 7 => {
            Some(format!("registers go by number: write `{}/{kind}/{}`", register.number, register.name()))
        }
        Some(register) => Some(format!("`{}` is a register, and only a number or a label fits here", register.name())),
        None => hex(datum.text)
            .filter(|_| *kind.range().end() > 7)
            .map(|_| format!("if it is a hex number, write `0x{datum}`")),
    }
}

#[cold]
fn not_a_number(datum: Word, kind: Kind) -> Diagnostic {
    let (message, help) = match datum.text {
        [] => (format!("`/{kind}` has no value before it"), format!("write it with no blank, as in `0/{kind}`")),
        [b'0'..=b'9' | b'-', ..] => {
            (format!("`{datum}` is not a number"), "a number is hex digits, after an optional `-` and `0x`".into())
        }
        _ => (
            format!("`{datum}` is not a number"),
            register_or_hex_help(datum, kind)
                .unwrap_or_else(|| "every word of two characters is read as hex, so no label has just two".into()),
        ),
    };
    datum.error("bad-number", message).with_help(help)
}

#[cold]
pub fn out_of_range(datum: Word, kind: Kind, number: i64) -> Diagnostic {
    let error = out_of_bounds(datum, format_args!("/{kind}"), kind.range(), number);
    let as_decimal = std::str::from_utf8(datum.text).ok().and_then(|text| text.parse().ok());
    match as_decimal.filter(|decimal| kind.range().contains(decimal)) {
        Some(decimal) => error.with_help(format!("numbers are hex: decimal {decimal} is `{}`", signed_hex(decimal))),
        None if kind == Kind::Disp8 && (0x80..=0xff).contains(&number) => {
            error.with_help(format!("a disp8 is signed: that byte means `{}`", signed_hex(number - 0x100)))
        }
        None => error,
    }
}

#[cold]
pub fn out_of_bounds(datum: Word, holder: impl Display, bounds: RangeInclusive<i64>, number: i64) -> Diagnostic {
    let (low, high) = (signed_hex(*bounds.start()), signed_hex(*bounds.end()));
    let value = if is_number(datum.text) { String::new() } else { format!(" is {}, so it", signed_hex(number)) };
    datum.error("out-of-range", format!("`{datum}`{value} does not fit in `{holder}`, which holds {low} to {high}"))
}

impl<'a> Parser<'a> {
    /// One word of a data line.
    pub fn data(&mut self, word: Word<'a>) -> Parsed<Field<'a>> {
        if let [b'%' | b'*', ..] = word.text {
            return Err(super::code_in_data(word, "a sigil").into());
        }
        let (datum, kind) = word.split()?;
        match kind {
            Some(kind @ (Kind::Imm32 | Kind::Imm16 | Kind::Imm8)) => self.field(datum, kind),
            Some(kind @ (Kind::Disp32 | Kind::Disp16)) => {
                let message = format!("`/{kind}` has a meaning only in an instruction");
                let help = format!("write `/imm{}`, or put `== code` above an instruction", kind.size() * 8);
                Err(word.error("displacement-in-data", message).with_help(help).into())
            }
            _ if self.is_amount(datum.text) => {
                let field = self.field(datum, Kind::Imm8).map_err(|error| too_big_for_a_byte(*error, datum))?;
                if datum.text.len() < word.text.len() {
                    self.warnings.extend(doubtful_byte(word, kind));
                }
                Ok(field)
            }
            _ => Err(missing_width(word, datum).into()),
        }
    }

    fn is_amount(&self, datum: &[u8]) -> bool {
        is_number(datum) && datum[0] != b'"'
            || terms::is_sum(datum)
            || string::whole_character(datum).is_some()
            || self.constants.contains_key(datum)
    }
}

/// Whether a line of data that starts with this byte needs the keyword `bytes`, to draw no [`foreign_data`] warning.
pub fn looks_like_directive(first: u8) -> bool {
    matches!(first, 0xdb | 0xdd)
}

/// A warning if a data line is another assembler's `db 0` or `dd 10`, and not some bytes in hex.
pub fn foreign_data(mut words: Words) -> Option<Diagnostic> {
    let first =
        words.next_if(|first| first.text.eq_ignore_ascii_case(b"db") || first.text.eq_ignore_ascii_case(b"dd"))?;
    let is_one_decimal = words.count() == 1 && words.clone().all(|word| word.text.iter().all(u8::is_ascii_digit));
    if !is_one_decimal && words.all(|word| word.datum().text.len() == 2 && matches!(word.split(), Ok((_, None)))) {
        return None;
    }
    let message = format!("`{first}` is not a directive, but the byte 0x{first}");
    let help = format!("leave it out: `2a` is a byte, and `0x2a/imm32` is four; for that byte, write `0x{first}`");
    Some(Diagnostic::warning("foreign-directive", first.span(), message).with_help(help))
}

/// A warning if the metadata of a data byte suggests that it was meant as something else.
fn doubtful_byte(word: Word, kind: Option<Kind>) -> Option<Diagnostic> {
    if let Some(kind) = kind {
        let message = format!("`/{kind}` has a meaning only in an instruction, so this word is one byte of data");
        let warning = Diagnostic::warning("operand-in-data", word.span(), message);
        return Some(warning.with_help("instructions belong under `== code`"));
    }
    let is_near_miss = |piece: &&[u8]| match piece {
        [b'i' | b'I', b'm' | b'M', rest @ ..] => *rest == *b"m" || rest.iter().any(u8::is_ascii_digit),
        _ => matches!(*piece, b"i16" | b"i32"),
    };
    let message = format!("`/{}` is not a kind, so this word is one byte", shown(word.metadata().find(is_near_miss)?));
    let warning = Diagnostic::warning("misspelt-kind", word.span(), message);
    Some(warning.with_help("the kinds in data are `/imm8`, `/imm16` and `/imm32`"))
}

#[cold]
fn too_big_for_a_byte(mut error: Diagnostic, datum: Word) -> Diagnostic {
    if error.code == "out-of-range" {
        error.message = format!("`{datum}` does not fit in a byte, which holds -0x80 to 0xff");
        error.help.get_or_insert_with(|| format!("write `{datum}/imm32` for a four-byte word"));
    }
    error
}

#[cold]
fn missing_width(word: Word, datum: Word) -> Diagnostic {
    super::stray_word(word).unwrap_or_else(|| {
        let error = word.error("missing-kind", format!("`{datum}` stands for an address, so it needs `/imm32`"));
        error.with_help(match hex(datum.text) {
            Some(_) => format!("if it is a hex number, write `0x{datum}/imm32`"),
            None if datum.text.starts_with(b"\"") => {
                format!("write `{datum}/imm32`, or `text {datum}` on a line of its own to have the bytes here")
            }
            None if word.metadata().any(|piece| piece == b"disp8") => "instructions belong under `== code`".into(),
            None => format!("write `{datum}/imm32`, or `{datum}:` to define a label"),
        })
    })
}
