//! Tests of the assembler through the library. The wording of diagnostics is tested by the commands' snapshots.

mod any_input;
mod encodings;
mod fragments;
mod limits;
mod locations;
mod presentation;
mod table;

use goblin::elf::Elf;
use subx::{Flavour, Options, Outcome, Source};

const HEAD: &str = "== data 0x0a000000\n== code 0x09000000\nEntry:\n";

fn options(flavour: Flavour) -> Options {
    let mut options = Options::default();
    options.flavour = flavour;
    options
}

fn assemble(text: &str, flavour: Flavour) -> Outcome<Vec<u8>> {
    subx::assemble(&[Source::new("a.subx", text)], &options(flavour))
}

/// The executable of a program that must be valid.
fn build(text: &str, flavour: Flavour) -> Vec<u8> {
    let outcome = assemble(text, flavour);
    outcome.output.unwrap_or_else(|| panic!("{:#?}", outcome.diagnostics))
}

/// The address and bytes of the segment at a position in the file.
fn segment(executable: &[u8], position: usize) -> (u32, &[u8]) {
    let mut headers = Elf::parse(executable).unwrap().program_headers;
    headers.retain(|header| header.p_type == goblin::elf::program_header::PT_LOAD);
    headers.sort_by_key(|header| (header.p_offset, header.p_filesz));
    let header = &headers[position];
    (header.p_vaddr as u32, &executable[header.file_range()])
}

/// The machine code of some lines.
fn code(lines: &str) -> Vec<u8> {
    segment(&build(&format!("{HEAD}{lines}"), Flavour::Classic), 1).1.to_vec()
}

/// The code and line of each diagnostic.
fn complaints(text: &str) -> Vec<(&'static str, usize)> {
    let line = |offset: u32| 1 + text.as_bytes()[..offset as usize].iter().filter(|&&byte| byte == b'\n').count();
    assemble(text, Flavour::Strip).diagnostics.iter().map(|found| (found.code, line(found.span.start))).collect()
}

/// The codes of the diagnostics of some lines.
fn codes(lines: &str) -> Vec<&'static str> {
    complaints(&format!("{HEAD}{lines}")).into_iter().map(|(code, _)| code).collect()
}
