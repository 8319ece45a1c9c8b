//! String and character literals: where one ends, and the bytes that it stands for.

use super::Parsed;
use super::word::{Word, hex};

/// The length of the literal that `text` starts with, quotes included, if it is closed.
pub fn length(text: &[u8]) -> Option<usize> {
    let mut position = 1;
    loop {
        position += memchr::memchr2(b'"', b'\\', text.get(position..)?)?;
        if text[position] == b'"' {
            return Some(position + 1);
        }
        position += 2;
    }
}

/// Gives `output` the bytes of a literal, a run at a time.
pub fn decode(literal: Word, mut output: impl FnMut(&[u8])) -> Parsed<()> {
    let Some(length) = length(literal.text) else {
        let error = literal.error("unterminated-string", "this string has no closing quote");
        return Err(error.with_help("a string ends on its own line; write `\\n` for a line break").into());
    };
    if length < literal.text.len() {
        let error =
            literal.after(length).error("text-after-string", "only metadata can follow a string's closing quote");
        return Err(error.with_help("write `\\\"` for a quote inside a string").into());
    }
    let mut rest = literal.part(1..length - 1);
    while let Some(position) = memchr::memchr(b'\\', rest.text) {
        output(&rest.text[..position]);
        rest = rest.after(position);
        let Some((byte, length)) = escape(rest.text) else {
            let continuation = rest.text[2..].iter().take_while(|&&byte| byte & 0xc0 == 0x80).count();
            let escape = rest.part(0..2 + continuation);
            let error = escape.error("unknown-escape", format!("`{escape}` is not an escape"));
            return Err(error.with_help(r#"the escapes are `\n`, `\t`, `\r`, `\0`, `\"`, `\\` and `\xNN`"#).into());
        };
        output(&[byte]);
        rest = rest.after(length);
    }
    output(rest.text);
    Ok(())
}

/// The byte that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    Some(match text[1..] {
        [b'n', ..] => (b'\n', 2),
        [b't', ..] => (b'\t', 2),
        [b'r', ..] => (b'\r', 2),
        [b'0', ..] => (0, 2),
        [byte @ (b'"' | b'\\'), ..] => (byte, 2),
        [b'x', high, low, ..] if high.is_ascii_hexdigit() => (hex(&[high, low])? as u8, 4),
        _ => return None,
    })
}

/// The value and the length of the character literal that `text` starts with.
pub fn character(text: &[u8]) -> Option<(u8, usize)> {
    let inside = text.strip_prefix(b"'")?;
    let (byte, length) = match *inside {
        [b'\\', b'\'', ..] => (b'\'', 2),
        [b'\\', ..] => escape(inside)?,
        [byte @ b' '..=b'~', ..] => (byte, 1),
        _ => return None,
    };
    (inside.get(length) == Some(&b'\'')).then_some((byte, length + 2))
}

/// The value of a datum that is a character literal.
pub fn whole_character(datum: &[u8]) -> Option<u8> {
    character(datum).filter(|&(_, length)| length == datum.len()).map(|(byte, _)| byte)
}

/// A string literal with these bytes.
pub fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    let escaped = |byte: &u8| format!("\\x{byte:02x}");
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' | '\n' | '\t' | '\r' | '\0' => text.extend(character.escape_debug()),
                _ if character.is_control() => text.extend(character.to_string().as_bytes().iter().map(escaped)),
                _ => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().map(escaped));
    }
    text + "\""
}
