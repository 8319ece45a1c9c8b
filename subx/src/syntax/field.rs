//! Turns a datum and its kind into a value that is known to fit: a number, or something that stands for an address.

use super::word::{Kind, Word, hex, is_number, shown, signed_hex};
use super::{Parsed, sigil, string};
use crate::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Number(u32),
    /// The label that the datum names.
    Name,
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
            _ => Value::Name,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub datum: Word<'a>,
    pub kind: Kind,
    pub value: Value,
}

impl<'a> Field<'a> {
    #[inline(always)]
    pub fn parse(datum: Word<'a>, kind: Kind) -> Parsed<Field<'a>> {
        let value = match datum.text {
            [b'"', ..] => string::decode(datum, |_| ()).map(|()| Value::String)?,
            text if is_number(text) || text.is_empty() => match hex(text) {
                Some(number) if kind.range().contains(&number) => Value::Number(number as u32),
                Some(number) => return Err(out_of_range(datum, kind, number).into()),
                None => return Err(not_a_number(datum, kind).into()),
            },
            text => Value::of_address(text),
        };
        let field = Field { datum, kind, value };
        if matches!(value, Value::Number(_)) || matches!(kind, Kind::Imm32 | Kind::Disp32 | Kind::Disp8) {
            return Ok(field);
        }
        Err(field.needs_number().into())
    }

    /// A field that sugar implies. Errors about it point at `source`.
    pub fn implied(source: Word<'a>, kind: Kind, number: u32) -> Field<'a> {
        Field { datum: source, kind, value: Value::Number(number) }
    }

    pub fn is_address(&self) -> bool {
        !matches!(self.value, Value::Number(_))
    }

    /// Zero for an address, which the linker fills in.
    pub fn number(&self) -> u32 {
        if let Value::Number(number) = self.value { number } else { 0 }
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
    let (low, high) = (signed_hex(*kind.range().start()), signed_hex(*kind.range().end()));
    let error =
        datum.error("out-of-range", format!("`{datum}` does not fit in `/{kind}`, which holds {low} to {high}"));
    let as_decimal = std::str::from_utf8(datum.text).ok().and_then(|text| text.parse().ok());
    match as_decimal.filter(|decimal| kind.range().contains(decimal)) {
        Some(decimal) => error.with_help(format!("numbers are hex: decimal {decimal} is `{}`", signed_hex(decimal))),
        None if kind == Kind::Disp8 && (0x80..=0xff).contains(&number) => {
            error.with_help(format!("a disp8 is signed: that byte means `{}`", signed_hex(number - 0x100)))
        }
        None => error,
    }
}

/// One word of a data line. A likely slip in it is added to `warnings`.
pub fn data<'a>(word: Word<'a>, warnings: &mut Vec<Diagnostic>) -> Parsed<Field<'a>> {
    if let [b'%' | b'*', ..] = word.text {
        return Err(super::code_in_data(word, "a sigil").into());
    }
    let (datum, kind) = word.split()?;
    let is_numeric = is_number(datum.text) && datum.text[0] != b'"';
    match kind {
        Some(kind @ (Kind::Imm32 | Kind::Imm16 | Kind::Imm8)) => Field::parse(datum, kind),
        Some(kind @ (Kind::Disp32 | Kind::Disp16)) => {
            let error = word.error("displacement-in-data", format!("`/{kind}` has a meaning only in an instruction"));
            Err(error
                .with_help(format!("write `/imm{}`, or put `== code` above an instruction", kind.size() * 8))
                .into())
        }
        _ if is_numeric => {
            let field = Field::parse(datum, Kind::Imm8).map_err(|error| too_big_for_a_byte(*error, datum))?;
            if datum.text.len() < word.text.len() {
                warnings.extend(doubtful_byte(word, kind));
            }
            Ok(field)
        }
        _ => Err(missing_width(word, datum).into()),
    }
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
                format!("write `{datum}/imm32`; to have the text itself here, write its bytes in hex")
            }
            None if word.metadata().any(|piece| piece == b"disp8") => "instructions belong under `== code`".into(),
            None => format!("write `{datum}/imm32`, or `{datum}:` to define a label"),
        })
    })
}
