//! Mu's notation: words, literals, types, statements and declarations.
//!
//! Everything here takes and returns slices of the source, so a word is also its own location. Nothing here knows what
//! a name means.

pub mod bindings;
pub mod declarations;
pub mod errors;
pub mod language;
pub mod literals;
pub mod register;
pub mod statements;
pub mod types;
pub mod wording;
pub mod words;

pub use crate::problem::{File, Word};

/// Whether something can be called this: a use of the word would not read as a literal, a deref or punctuation.
pub fn is_name(word: Word) -> bool {
    !matches!(word, [] | [b'0'..=b'9' | b'-' | b'"' | b'*', ..] | b"{" | b"}" | b"(" | b")" | b"<-")
}
