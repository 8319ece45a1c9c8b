//! The Rust API as version 0.1 documented it. If this file has to change, so does a program that uses the crates.

use std::error::Error;
use std::ops::Range;
use subx::{Diagnostic, ElfError, ExplainError, Flavour, Note, Outcome, Severity, Source, Span};

const SUBX: &str = "== code 0x09000000\nEntry:\n  c3/return\n== data 0x0a000000\n  0/imm32\n";
const MU: &str = "fn main -> _: int {\n  return 0\n}\n";

fn is_plain_data<T: Clone + std::fmt::Debug + Send + Sync>() {}
fn is_comparable<T: Copy + Eq>() {}
fn is_error<T: Error + Send + Sync + 'static>() {}

#[test]
fn the_assembler() {
    let assemble: fn(&[Source], &subx::Options) -> Outcome<Vec<u8>> = subx::assemble;
    let expand: fn(&[Source]) -> Outcome<Vec<u8>> = subx::expand;
    let listing: fn(&[Source]) -> Outcome<String> = subx::listing;
    let disassemble: fn(&[u8]) -> Result<String, ElfError> = subx::disassemble;
    let explain: fn(&str) -> Result<String, ExplainError> = subx::explain;

    let sources = [Source { name: "a.subx", text: SUBX.as_bytes() }];
    for flavour in [Flavour::Default, Flavour::Strip, Flavour::Classic] {
        let mut options = subx::Options::default();
        options.flavour = flavour;
        options.entry = String::from("Entry");
        assert!(disassemble(&assemble(&sources, &options).output.unwrap()).unwrap().contains("c3"));
    }
    assert!(expand(&sources).output.is_some() && listing(&sources).output.is_some());
    assert!(explain("c3").unwrap().contains("return"));
}

#[test]
fn the_compiler() {
    let check: fn(&[mu::Source]) -> mu::Outcome<()> = mu::check;
    let emit: fn(&[Source], &mu::Options) -> Outcome<Vec<u8>> = mu::emit;
    let build: fn(&[Source], &mu::Options) -> Outcome<Vec<u8>> = mu::build;
    let library: &[Source<'static>] = mu::LIBRARY;

    let sources = [Source::new("a.mu", MU)];
    let mut options = mu::Options::default();
    options.optimize = true;
    options.flavour = mu::Flavour::Strip;
    assert!(check(&sources).output.is_some() && emit(&sources, &options).output.is_some());
    assert!(build(&sources, &options).output.unwrap().starts_with(b"\x7fELF"));
    assert!(library.iter().all(|file| file.name.starts_with("std/")));
}

#[test]
fn diagnostics() {
    is_plain_data::<(Diagnostic, Note, Outcome<()>, Source, subx::Options, mu::Options)>();
    is_plain_data::<(mu::Diagnostic, mu::Note, mu::Severity, mu::Span)>();
    is_comparable::<(Flavour, Severity, Span)>();
    is_error::<ElfError>();
    is_error::<ExplainError>();

    let text = format!("{MU}{MU}");
    let Outcome { output, diagnostics } = mu::check(&[Source::new("a.mu", &text)]);
    let Diagnostic { severity, code, message, span, notes, help, .. } = diagnostics[0].clone();
    let _: (&'static str, String, Option<String>) = (code, message, help);
    let Span { file, start, end } = span;
    let range: Range<usize> = span.range();
    assert_eq!((output, severity, file, end - start), (None, Severity::Error, 0u32, 4u32));
    assert_eq!([&text[range], &text[notes[0].span.range()]], ["main"; 2]);
    assert!(!notes[0].message.is_empty());
}
