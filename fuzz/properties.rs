//! What must hold for any bytes: one function for each fuzz target, which panics if it does not.
//!
//! `tests/e2e/fuzzed.rs` includes this file, to give it the inputs in `fuzz/inputs/`.

use mu::internal::{Analysis, Language, format};
use subx::internal::{DecodeError, Executable, decode};
use subx::{Flavour, Outcome, Severity, Source};

/// SubX text is refused at places that exist, or gives the same segments in every flavour and through bare SubX.
pub fn subx(text: &[u8]) {
    let sources = [Source::new("input.subx", text)];
    let Some(file) = explained(assemble(text, Flavour::Default), text) else { return };
    let bare = accepted(subx::expand(&sources), "expanding");
    let stripped = accepted(assemble(text, Flavour::Strip), "assembling with --strip");
    assert!(stripped == accepted(assemble(&bare, Flavour::Strip), "assembling the expansion"), "the expansion differs");
    accepted(subx::listing(&sources), "listing");
    assert!(subx::disassemble(&file).is_ok(), "our own executable is refused");
    elf(&file);
}

/// Mu text is refused at places that exist, or assembles, directly and optimized. The editor's tools take it either way.
pub fn mu(text: &[u8]) {
    analyze(text);
    let formatted = formatted(text);
    let sources = [Source::new("input.mu", text)];
    let mut settings = mu::internal::Settings::default();
    let Some(direct) = explained(mu::emit(&sources, &settings.options), text) else { return };
    accepted(assemble(&direct, Flavour::Default), "assembling the direct translation");

    let formatted = formatted.expect("the formatter refuses a valid program");
    if formatted != text {
        assert!(stripped(text) == stripped(&formatted), "formatting changes the program");
    }
    settings.options.optimize = true;
    settings.verify_passes = true;
    accepted(mu::internal::build(&sources, &settings), "building with -O");
}

fn stripped(text: &[u8]) -> Vec<u8> {
    let mut options = mu::Options::default();
    options.flavour = Flavour::Strip;
    accepted(mu::build(&[Source::new("input.mu", text)], &options), "building with --strip")
}

/// The formatter's output, if there is any. A second run must change nothing.
fn formatted(text: &[u8]) -> Option<Vec<u8>> {
    let once = explained(format(text, Language::Mu), text)?;
    assert!(once == accepted(format(&once, Language::Mu), "formatting again"), "a second run changes the text");
    Some(once)
}

/// Asks what an editor would, at a few places. They move with the text's length, so a fuzzer comes to try them all.
fn analyze(text: &[u8]) {
    const PLACES: usize = 4;
    let analysis = Analysis::new([&[Source::new("input.mu", text)], mu::LIBRARY].concat(), 1);
    analysis.diagnose();
    analysis.outline(0);
    for offset in (1..=PLACES).map(|place| (text.len() * place / PLACES) as u32) {
        let spans = [analysis.hover(0, offset).map(|it| it.0), analysis.complete(0, offset).map(|it| it.0)];
        for span in spans.into_iter().flatten() {
            assert!(span.start <= span.end && span.end as usize <= text.len(), "{span:?} for offset {offset}");
        }
        analysis.signature(0, offset);
        if let Some(mention) = analysis.mention_at(0, offset) {
            assert!(analysis.references(mention).contains(&mention), "{mention:?} is not among its own references");
            let _ = analysis.places_to_rename(mention);
        }
    }
}

/// A file is refused, or its disassembly gives the same segments and entry point again.
pub fn elf(file: &[u8]) {
    let Ok(text) = subx::disassemble(file) else { return };
    if text.lines().next().is_some_and(|advice| advice.ends_with("--flat")) {
        let mut options = subx::Options::default();
        options.format = subx::Format::Flat;
        let outcome = subx::assemble(&[Source::new("input.subx", &text)], &options);
        let is_excused = |error: &subx::Diagnostic| matches!(error.code, "output-too-large" | "too-many-segments");
        assert!(outcome.output.is_some() || outcome.diagnostics.iter().any(is_excused), "{:?}", outcome.diagnostics);
        return;
    }
    let again = accepted(assemble(text.as_bytes(), Flavour::Strip), "assembling the disassembly");
    assert!(loaded(file) == loaded(&again), "the disassembly gives another program");
}

/// Machine code is refused, or begins with an instruction that needs all of its bytes and no others.
pub fn decoder(code: &[u8]) {
    let hex: Vec<_> = code.iter().map(|byte| format!("{byte:02x}")).collect();
    let explanation = subx::explain(&hex.join(" "));
    let Ok(instruction) = decode(code) else { return };
    let own = &code[..instruction.length.into()];
    assert_eq!(format!("{:?}", decode(own).unwrap()), format!("{instruction:?}"));
    for end in 1..own.len() {
        assert!(matches!(decode(&own[..end]), Err(DecodeError::CutShort(_))), "after {end} bytes");
    }
    assert!(explanation.is_ok() || own.len() < code.len(), "the instruction has no explanation");

    let program = format!("== code 0x09000000\nEntry:\nbytes {}\n== data 0x0a000000\n", hex.join(" "));
    elf(&accepted(assemble(program.as_bytes(), Flavour::Strip), "assembling the bytes"));
}

fn assemble(text: &[u8], flavour: Flavour) -> Outcome<Vec<u8>> {
    let mut options = subx::Options::default();
    options.flavour = flavour;
    subx::assemble(&[Source::new("input.subx", text)], &options)
}

/// The entry point, and the address and bytes of each segment.
fn loaded(file: &[u8]) -> (u32, Vec<(u32, &[u8])>) {
    let executable = Executable::read_any(file).unwrap();
    (executable.entry, executable.segments.iter().map(|segment| (segment.address, segment.bytes)).collect())
}

/// The output, if there is one. Otherwise an error must say why, at a place in the text.
fn explained<T>(outcome: Outcome<T>, text: &[u8]) -> Option<T> {
    for diagnostic in &outcome.diagnostics {
        assert_eq!(diagnostic.span.file, 0, "{diagnostic:?}");
        // A note may point into the library.
        let notes = diagnostic.notes.iter().map(|note| note.span).filter(|span| span.file == 0);
        for span in notes.chain([diagnostic.span]) {
            assert!(span.start <= span.end && span.end as usize <= text.len(), "{diagnostic:?}");
        }
    }
    let has_error = outcome.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(has_error, outcome.output.is_none());
    outcome.output
}

#[track_caller]
fn accepted<T>(outcome: Outcome<T>, step: &str) -> T {
    let Some(output) = outcome.output else { panic!("{step} failed: {:?}", outcome.diagnostics) };
    output
}
