//! String literals: where one ends, and the bytes that it stands for.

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
        let (byte, length) = match rest.text[1..] {
            [b'n', ..] => (b'\n', 2),
            [b't', ..] => (b'\t', 2),
            [b'r', ..] => (b'\r', 2),
            [b'0', ..] => (0, 2),
            [byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (hex(&[high, low]).unwrap_or_default() as u8, 4)
            }
            _ => {
                let continuation = rest.text[2..].iter().take_while(|&&byte| byte & 0xc0 == 0x80).count();
                let escape = rest.part(0..2 + continuation);
                let error = escape.error("unknown-escape", format!("`{escape}` is not an escape"));
                return Err(error.with_help(r#"the escapes are `\n`, `\t`, `\r`, `\0`, `\"`, `\\` and `\xNN`"#).into());
            }
        };
        output(&[byte]);
        rest = rest.after(length);
    }
    output(rest.text);
    Ok(())
}
