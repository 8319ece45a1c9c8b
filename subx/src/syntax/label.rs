//! Which names can be labels, and the escape that lets any other name have one.

use super::sigil;
use super::word::{hex, is_number};
use std::borrow::Cow;

/// Why a name cannot be a label, if it cannot.
pub fn flaw(name: &[u8]) -> Option<&'static str> {
    match name {
        [] => Some("it is empty"),
        [b'%' | b'*' | b'{' | b'}' | b'#', ..] => Some("a label cannot start with `%`, `*`, `#` or a brace"),
        [_, _] => Some("every word of two characters is read as a number"),
        _ if is_number(name) => Some("a word that starts with a digit or `-` is read as a number"),
        b"break" | b"loop" | b"." => Some("that word is reserved"),
        _ if sigil::register(name).is_some() => Some("it is the name of a register"),
        _ if name.iter().any(|byte| matches!(byte, b'/' | b'(' | b')' | b'"' | ..=b' ')) => {
            Some("a label cannot hold `/`, a quote, a parenthesis or a control character")
        }
        _ => None,
    }
}

pub fn is_valid(name: &[u8]) -> bool {
    flaw(name).is_none()
}

/// Whether a compiler may use a source name as its label. Besides being valid, it must not pass for a `$` label, an
/// escaped name, a header or a definition.
pub fn is_plain(name: &[u8]) -> bool {
    is_valid(name) && !b"$@=.".contains(&name[0]) && !name.ends_with(b":") && !name.contains(&0x7f)
}

/// The label that stands for any name. A name of one byte is always spelled out, since two bytes would be a number.
pub fn escape(name: &[u8]) -> String {
    let is_plain = |byte: u8| name.len() > 1 && (byte.is_ascii_alphanumeric() || b"-_?!".contains(&byte));
    let spell = |&byte: &u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    std::iter::once("@".to_owned()).chain(name.iter().map(spell)).collect()
}

/// The name in the source that a label stands for: `@be` gives `be`, and `@a%2Fb` gives `a/b`.
pub fn source_name(label: &[u8]) -> Cow<'_, [u8]> {
    let Some(mut rest) = label.strip_prefix(b"@").filter(|rest| !rest.is_empty()) else { return label.into() };
    let mut name = Vec::with_capacity(rest.len());
    while let [first, tail @ ..] = rest {
        let escaped = tail.get(..2).filter(|digits| *first == b'%' && digits[0] != b'-').and_then(hex);
        name.push(escaped.map_or(*first, |byte| byte as u8));
        rest = &tail[if escaped.is_some() { 2 } else { 0 }..];
    }
    name.into()
}
