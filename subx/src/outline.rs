//! What the formatter and the language server ask about SubX text, which may be wrong or only part of a program.

use crate::fragment::{Edge, Fragment, Recording, Reference, Target, Usage};
use crate::notation::opcode_words;
use crate::syntax::BYTE_ORDER_MARK;
use crate::syntax::word::{Kind, Word, Words, is_number};
use crate::{Diagnostic, Severity, x86};
use rustc_hash::FxHashMap;

/// The metadata that says which field a word fills.
pub const KINDS: &[&str] = &Kind::NAMES;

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
    let as_data = || [b"== data\n", text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)].concat();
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

/// The part of a word that may name a label: `Table` in `*Table` or `Table/imm32`.
pub fn name_in(word: &[u8]) -> Option<&[u8]> {
    let datum = Word { text: word, start: 0 }.datum().text;
    let name = datum.strip_prefix(b"*").unwrap_or(datum);
    (!is_number(name) && crate::syntax::label::is_valid(name)).then_some(name)
}

/// How each instruction starts, as in `81 0/subop/add`, and what it does.
pub fn instructions() -> impl Iterator<Item = (String, String)> {
    x86::ROWS.iter().map(|row| (opcode_words(row), row.help()))
}

/// The bytes of each line, taking the text to start in the code segment. Those that only linking settles are `None`.
pub fn bytes_by_line(text: &[u8]) -> Vec<Vec<Option<u8>>> {
    let fragment = Fragment::in_code(text, Recording::Lines);
    let mut bytes: Vec<_> = fragment.bytes.iter().copied().map(Some).collect();
    let labels: FxHashMap<_, _> =
        fragment.labels.iter().map(|label| (fragment.name(label.name), label.offset)).collect();
    for &Reference { offset, usage, target, .. } in &fragment.references {
        let label = if let Target::Label(name) = target { labels.get(fragment.name(name)).copied() } else { None };
        let is_near = |label: &u32| fragment.section_at(*label) == fragment.section_at(offset);
        let mut hole = [0; 4];
        let is_known = usage != Usage::Absolute
            && label.filter(is_near).is_some_and(|label| usage.fill(&mut hole, offset, label).is_ok());

        for (byte, value) in bytes.iter_mut().skip(offset as usize).zip(&hole[..usage.size().into()]) {
            *byte = is_known.then_some(*value);
        }
    }
    fragment.lines().map(|line| bytes[line].to_vec()).collect()
}
