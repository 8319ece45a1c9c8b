//! What the formatter and the language server ask about SubX text, which may be wrong or only part of a program.

use crate::fragment::{Edge, Fragment, Recording};
use crate::syntax::word::{Word, Words};
use crate::{Diagnostic, Severity};

/// What a line's first word makes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Blank,
    Header,
    Label,
    Open,
    Close,
    /// Its parentheses are words by themselves.
    Call,
    /// An instruction, or data.
    Fields,
}

/// Replaces `words` with those of one line, as the assembler splits it.
pub fn split_line<'a>(line: &'a [u8], words: &mut Vec<&'a [u8]>) -> Shape {
    words.clear();
    let mut rest = Words(Word { text: line, start: 0 });
    let Some(initial) = rest.peek() else { return Shape::Blank };
    if matches!(initial, b'{' | b'}' | b'(') {
        words.push(take_sign(&mut rest));
    }
    while initial == b'('
        && let Some(word) = rest.next_in_call()
    {
        if word.text.is_empty() {
            words.push(take_sign(&mut rest));
            break;
        }
        words.push(word.text);
    }
    words.extend(rest.map(|word| word.text));
    match words[0] {
        b"{" => Shape::Open,
        b"}" => Shape::Close,
        b"(" => Shape::Call,
        b"==" => Shape::Header,
        [.., b':'] if initial != b'"' => Shape::Label,
        _ => Shape::Fields,
    }
}

fn take_sign<'a>(rest: &mut Words<'a>) -> &'a [u8] {
    let sign = &rest.0.text[..1];
    rest.0 = rest.0.after(1);
    sign
}

/// The errors that one file shows by itself: those of single lines, and braces without a partner.
pub fn syntax_errors(text: &[u8]) -> Vec<Diagnostic> {
    let errors = errors_from_code(text);
    // A file with no header of its own goes on in whatever segment the one before it ended in.
    let as_data = || [b"== data\n", text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)].concat();
    if errors.is_empty() || errors_from_code(&as_data()).is_empty() { Vec::new() } else { errors }
}

fn errors_from_code(text: &[u8]) -> Vec<Diagnostic> {
    let Fragment { diagnostics: mut errors, loose_braces, .. } = Fragment::in_code(text, Recording::Nothing);
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    if errors.is_empty() {
        errors.extend(loose_braces.iter().map(|brace| match brace.edge {
            Edge::Loop => Diagnostic::error("unclosed-block", brace.span, "this block is not closed in this file"),
            Edge::Break => Diagnostic::error("stray-brace", brace.span, "this `}` closes no block of this file"),
        }));
    }
    errors
}
