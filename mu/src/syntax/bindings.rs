//! `name/register: type`, which declares a parameter, an output, a field or a variable.

use super::{File, Word, is_name};
use crate::problem::{Checked, kinds};

#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub name: Word<'a>,
    pub register: Option<Word<'a>>,
    /// What follows the register, as in `_/eax/must-use: int`.
    pub metadata: Option<Word<'a>>,
    pub type_text: Word<'a>,
}

/// Reads a binding off the front of `words`, which has at least one.
#[inline]
pub fn binding<'a>(file: File<'a>, words: &mut &[Word<'a>]) -> Checked<Binding<'a>> {
    let first = words[0];
    let Some(label) = first.strip_suffix(b":") else { return Err(file.missing_colon(words)) };
    let mut parts = label.split(|&byte| byte == b'/');
    let (name, register, metadata) = (parts.next().unwrap_or(label), parts.next(), parts.next());
    if !is_name(name) {
        return Err(file.invalid_binding_name(name, first));
    }
    let rest = &words[1..];
    let length = match rest {
        [] | [b"<-" | b"->" | b"{", ..] => return Err(file.refuse(&kinds::MISSING_TYPE, name)),
        [b"(", ..] => list_length(rest).ok_or_else(|| file.refuse(&kinds::UNCLOSED_TYPE, rest[0]))?,
        _ => 1,
    };
    *words = &rest[length..];
    Ok(Binding { name, register, metadata, type_text: file.join(&rest[..length]) })
}

/// The number of words up to and with the parenthesis that closes the first.
fn list_length(words: &[Word]) -> Option<usize> {
    let mut depth = 0;
    let last = words.iter().position(|&word| {
        depth += isize::from(word == b"(") - isize::from(word == b")");
        depth == 0
    });
    last.map(|last| last + 1)
}

/// The name that a word like `x/eax:` was meant to declare.
pub fn intended_name(word: Word<'_>) -> Word<'_> {
    &word[..word.iter().position(|byte| b"/:".contains(byte)).unwrap_or(word.len())]
}
