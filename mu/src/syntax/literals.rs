//! Numbers, floats, characters and strings: takes a word and returns its value.

use super::Word;
use crate::problem::{Problem, kinds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal<'a> {
    /// Spelled `0`, which is also the null addr.
    Zero,
    Number(u32),
    /// A number too, except to `print`.
    Character(u32),
    /// The bits of the nearest single-precision value.
    Float(u32),
    /// The word with its quotes, known to decode.
    Text(Word<'a>),
}

impl Literal<'_> {
    pub fn as_number(self) -> Option<u32> {
        match self {
            Literal::Zero => Some(0),
            Literal::Number(value) | Literal::Character(value) => Some(value),
            Literal::Float(_) | Literal::Text(_) => None,
        }
    }

    /// The bits of a number or of a float.
    pub fn as_word(self) -> Option<u32> {
        if let Literal::Float(bits) = self { Some(bits) } else { self.as_number() }
    }
}

/// What is wrong, and the part of the word that is guilty.
pub type Malformed<'a> = (&'static Problem, Word<'a>);

/// Reads a word that starts like a literal.
pub fn literal(word: Word<'_>) -> Option<Result<Literal<'_>, Malformed<'_>>> {
    Some(match word.first()? {
        b'0'..=b'9' | b'-' => number(word).map_err(|problem| (problem, word)),
        b'\'' => character(word).map(Literal::Character),
        b'"' => decode_string(word, |_| ()).map(|()| Literal::Text(word)),
        _ => return None,
    })
}

fn number(word: Word) -> Result<Literal<'static>, &'static Problem> {
    let text = &word[..word.iter().position(|&byte| byte == b'/').unwrap_or(word.len())];
    let is_negative = text.starts_with(b"-");
    let magnitude = match &text[usize::from(is_negative)..] {
        b"0" if !is_negative => return Ok(Literal::Zero),
        [b'0', b'x', digits @ ..] => magnitude(digits, 16, u32::MAX)?,
        digit @ [b'a'..=b'f'] => magnitude(digit, 16, u32::MAX)?,
        [b'0', b'0'..=b'9', ..] => return Err(&kinds::LEADING_ZERO),
        digits if digits.contains(&b'.') => return float(text, digits),
        digits => magnitude(digits, 10, if is_negative { 1 << 31 } else { u32::MAX })?,
    };
    Ok(Literal::Number(if is_negative { magnitude.wrapping_neg() } else { magnitude }))
}

fn magnitude(digits: &[u8], radix: u32, largest: u32) -> Result<u32, &'static Problem> {
    if digits.is_empty() {
        return Err(&kinds::MALFORMED_NUMBER);
    }
    let mut value = 0;
    for &digit in digits {
        let digit = char::from(digit).to_digit(radix).ok_or(&kinds::MALFORMED_NUMBER)?;
        value = value * u64::from(radix) + u64::from(digit);
        if value > u64::from(largest) {
            return Err(&kinds::NUMBER_TOO_LARGE);
        }
    }
    Ok(value as u32)
}

fn float(text: &[u8], unsigned: &[u8]) -> Result<Literal<'static>, &'static Problem> {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let value = str::from_utf8(text).ok().and_then(|text| text.parse::<f32>().ok());
    match value.filter(|_| unsigned.splitn(2, |&byte| byte == b'.').all(is_digits)) {
        None => Err(&kinds::MALFORMED_NUMBER),
        Some(value) if value.is_infinite() => Err(&kinds::FLOAT_TOO_LARGE),
        Some(value) => Ok(Literal::Float(value.to_bits())),
    }
}

fn character(word: Word<'_>) -> Result<u32, Malformed<'_>> {
    let malformed = (&kinds::MALFORMED_CHARACTER, word);
    let inside = &word[1..];
    let (value, length) = if inside.starts_with(b"\\") {
        escape(inside).map(|(byte, length)| (byte.into(), length))?
    } else {
        let first = inside.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()).ok_or(malformed)?;
        (first.into(), first.len_utf8())
    };
    if matches!(inside[length..], [b'\''] | [b'\'', b'/', ..]) { Ok(value) } else { Err(malformed) }
}

/// Gives each byte that a string literal stands for to `put`.
pub fn decode_string(word: Word<'_>, mut put: impl FnMut(u8)) -> Result<(), Malformed<'_>> {
    let mut rest = &word[1..];
    loop {
        let (byte, length) = match rest {
            [] | [b'\\'] => return Err((&kinds::UNCLOSED_STRING, word)),
            [b'"'] => return Ok(()),
            [b'"', after @ ..] => return Err((&kinds::TEXT_AFTER_STRING, after)),
            [b'\\', ..] => escape(rest)?,
            [byte, ..] => (*byte, 1),
        };
        put(byte);
        rest = &rest[length..];
    }
}

/// The value and the length of the escape that `text` starts with.
fn escape(text: &[u8]) -> Result<(u8, usize), Malformed<'_>> {
    let byte = match text[1..] {
        [b'n', ..] => b'\n',
        [b't', ..] => b'\t',
        [b'r', ..] => b'\r',
        [b'0', ..] => 0,
        [itself @ (b'\\' | b'"' | b'\''), ..] => itself,
        [b'x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
            return Ok((magnitude(&[high, low], 16, 0xff).unwrap_or_default() as u8, 4));
        }
        _ => {
            let continuation = text.iter().skip(2).take_while(|&byte| byte & 0xc0 == 0x80).count();
            return Err((&kinds::UNKNOWN_ESCAPE, &text[..text.len().min(2 + continuation)]));
        }
    };
    Ok((byte, 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(word: &str) -> Result<Literal<'_>, &'static str> {
        literal(word.as_bytes()).unwrap().map_err(|(problem, _)| problem.code)
    }

    #[test]
    fn numbers_reach_both_ends_of_a_word() {
        assert_eq!(read("4294967295"), Ok(Literal::Number(u32::MAX)));
        assert_eq!(read("4294967296"), Err("number-too-large"));
        assert_eq!(read("-2147483648"), Ok(Literal::Number(1 << 31)));
        assert_eq!(read("-2147483649"), Err("number-too-large"));
        assert_eq!(read("0x00000000FfffFFFF/all"), Ok(Literal::Number(u32::MAX)));
        assert_eq!(read("-a"), Ok(Literal::Number(-10i32 as u32)));
    }

    #[test]
    fn only_a_plain_zero_is_null() {
        assert_eq!(read("0/null"), Ok(Literal::Zero));
        assert_eq!(read("0x0"), Ok(Literal::Number(0)));
        assert_eq!(read("-0"), Ok(Literal::Number(0)));
    }

    #[test]
    fn floats_need_digits_on_both_sides() {
        assert_eq!(read("-0.25"), Ok(Literal::Float(0xbe80_0000)));
        for word in ["1.", "-.5", "1.5e3", "1.2.3"] {
            assert_eq!(read(word), Err("malformed-number"));
        }
    }

    #[test]
    fn a_character_is_one_code_point() {
        assert_eq!(read("'€'"), Ok(Literal::Character(0x20ac)));
        assert_eq!(read("'/'/slash"), Ok(Literal::Character(0x2f)));
        assert_eq!(read(r"'\xff'"), Ok(Literal::Character(0xff)));
        for word in ["'", "''", "'a", "'ab'", "'a'b"] {
            assert_eq!(read(word), Err("malformed-character"));
        }
    }
}
