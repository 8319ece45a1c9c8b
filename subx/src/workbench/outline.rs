//! What the formatter and the language server ask about SubX text, which may be wrong or only part of a program.

use crate::assemble::{Context, Edge, Fragment, Recording, Reference, Setup, Target, split};
use crate::preprocess::{Definitions, Expansion};
use crate::syntax::{BYTE_ORDER_MARK, NO_CONSTANTS, label};
use crate::x86::notation::opcode_words;
use crate::{Diagnostic, Source, link, x86};
use rustc_hash::FxHashMap;

/// The errors that one file shows by itself: those of single lines, and braces without a partner.
pub fn syntax_errors(text: &[u8]) -> Vec<Diagnostic> {
    let errors = errors_from_code(text);
    // A file with no header of its own goes on in whatever segment the one before it ended in.
    let as_data = || [b"== data\n", text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)].concat();
    if errors.is_empty() || errors_from_code(&as_data()).is_empty() { Vec::new() } else { errors }
}

fn errors_from_code(text: &[u8]) -> Vec<Diagnostic> {
    let sources = [Source::new("", text)];
    let expansion = match Expansion::of(&sources) {
        Ok(expansion) => expansion,
        Err(errors) => return errors,
    };
    let definitions = Definitions::gather(&expansion);
    let constants = Some(definitions.as_ref().map_or(&NO_CONSTANTS, |definitions| &definitions.constants));
    let setup = Setup { constants, recording: Recording::Nothing, is_flat: true };
    let mut fragments = split::assemble(&expansion, Context::Code, setup);
    let mut errors = link::line_diagnostics(&mut fragments);
    errors.extend(definitions.err().into_iter().flatten());
    let expanded = expansion.texts().next().unwrap_or_default();
    errors.retain(|error| error.is_error() && !may_need_other_files(error, expanded));
    if errors.is_empty() {
        let mut open = Vec::new();
        for brace in fragments.iter().flat_map(|fragment| &fragment.loose_braces) {
            if brace.edge == Edge::Loop {
                open.push(Diagnostic::error("unclosed-block", brace.span, "this block is not closed in this file"));
            } else if open.pop().is_none() {
                errors.push(Diagnostic::error("stray-brace", brace.span, "this `}` closes no block of this file"));
            }
        }
        errors.extend(open);
    }
    expansion.trace_back(&mut errors);
    errors
}

/// Whether the line would be right if another file defined a constant or a macro.
fn may_need_other_files(error: &Diagnostic, text: &[u8]) -> bool {
    let word = &text[error.span.range()];
    match error.code {
        "constant-expected" | "number-expected" => label::is_valid(word),
        "code-in-data" => word == b"(",
        // By convention, only a constant's name has a capital there.
        "missing-kind" | "bad-header" | "bad-sigil" => word.iter().any(u8::is_ascii_uppercase),
        _ => false,
    }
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
        let is_known = usage.is_relative()
            && label.filter(is_near).is_some_and(|label| usage.fill(&mut hole, offset, label).is_ok());

        for (byte, value) in bytes.iter_mut().skip(offset as usize).zip(&hole[..usage.size().into()]) {
            *byte = is_known.then_some(*value);
        }
    }
    fragment.lines().map(|line| bytes[line].to_vec()).collect()
}
