//! What the formatter and the language server ask about SubX text, which may be wrong or only part of a program.

use crate::assemble::{Edge, Fragment, Recording, Reference, Target, Usage};
use crate::syntax::BYTE_ORDER_MARK;
use crate::x86::notation::opcode_words;
use crate::{Diagnostic, Severity, x86};
use rustc_hash::FxHashMap;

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

/// How each instruction starts, as in `81 0/subop/add`, and what it does.
pub fn instructions() -> impl Iterator<Item = (String, String)> {
    x86::ROWS.iter().filter(|row| !row.is_16_bit_form()).map(|row| (opcode_words(row), row.help()))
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
