//! Settles what holds for the whole program, before any line is assembled: it expands the macros, and then works out
//! the constants.
//!
//! A program that has neither never comes here. All later stages see the expanded text, and [`Expansion::trace_back`]
//! takes their diagnostics back to the sources.

mod constants;
mod macros;
mod origins;

pub use constants::Definitions;
pub use macros::Expansion;

use crate::syntax::word::Word;
use crate::{Diagnostic, Span};

/// Past this many errors, the rest of the program is not read.
const MOST_ERRORS: usize = 200;

fn span_in(file: usize, word: Word) -> Span {
    Span { file: file as u32, ..word.span() }
}

/// A diagnostic about a word does not know its file.
fn in_file(file: usize, mut error: Diagnostic) -> Diagnostic {
    error.span.file = file as u32;
    error
}

fn defined_twice(name: Word, second: Span, first: Span) -> Diagnostic {
    Diagnostic::error("duplicate-name", second, format!("`{name}` is defined twice"))
        .with_note(first, "it is first defined here")
}
