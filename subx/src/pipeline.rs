//! The ways into the assembler. Each cuts the sources into fragments, links them, and presents the result.

use crate::assemble::{Fragment, Recording, split};
use crate::formats::{linux, output};
use crate::link::{self, Program};
use crate::{Diagnostic, Options, Outcome, Source, Span};

/// With this limit, every offset within a fragment fits in 32 bits.
const LARGEST_SOURCE: usize = 1 << 30;

/// Makes an i386 Linux executable of the sources, joined in order.
///
/// ```
/// use subx::{Options, Source};
///
/// let text = "
///     == code 0x09000000
///     Entry:
///       bb/copy-to-ebx 0x2a/imm32
///       b8/copy-to-eax 1/imm32/exit
///       cd/syscall 0x80/imm8
///     == data 0x0a000000
/// ";
/// let outcome = subx::assemble(&[Source::new("answer.subx", text)], &Options::default());
/// assert!(outcome.output.unwrap().starts_with(b"\x7fELF"));
/// ```
pub fn assemble(sources: &[Source], options: &Options) -> Outcome<Vec<u8>> {
    let program = link_sources(sources, &options.entry, options.flavour.into());
    then(program, |program| output::executable(program, options.flavour, sources))
}

/// Rewrites a program as bare SubX, which assembles to the same segments.
///
/// ```
/// let text = "== code 0x09000000\nEntry:\n  ff 0/subop/increment *ecx\n== data 0x0a000000\n";
/// let bare = subx::expand(&[subx::Source::new("count.subx", text)]).output.unwrap();
/// assert!(String::from_utf8(bare).unwrap().contains("ff 0/subop/increment 0/mod 1/rm32/ecx"));
/// ```
pub fn expand(sources: &[Source]) -> Outcome<Vec<u8>> {
    expand_with(sources, &Options::default())
}

/// [`expand`], for a program that is to be assembled with these options.
pub fn expand_with(sources: &[Source], options: &Options) -> Outcome<Vec<u8>> {
    let program = link_sources(sources, &options.entry, Recording::Nothing);
    then(program, |program| crate::workbench::expand::expand(program, sources).map_err(|error| vec![*error]))
}

/// Shows each line of a program beside its address and bytes.
///
/// ```
/// let text = "== code 0x09000000\nEntry:\n  eb/jump Entry/disp8\n== data 0x0a000000\n";
/// let listing = subx::listing(&[subx::Source::new("spin.subx", text)]).output.unwrap();
/// assert!(listing.contains("09000074  eb fe"));
/// ```
pub fn listing(sources: &[Source]) -> Outcome<String> {
    listing_with(sources, &Options::default())
}

/// [`listing`], for a program that is to be assembled with these options.
pub fn listing_with(sources: &[Source], options: &Options) -> Outcome<String> {
    let program = link_sources(sources, &options.entry, Recording::Lines);
    then(program, |program| Ok(crate::workbench::listing::listing(program, sources)))
}

/// Gives the same bytes as assembling the joined text from stdin. In a diagnostic, `file` is the fragment's position.
pub fn link(mut fragments: Vec<Fragment>, options: &Options) -> Outcome<Vec<u8>> {
    for (position, fragment) in (0..).zip(&mut fragments) {
        fragment.file = position;
    }
    let program = link::link(fragments, &linux::RULES, &options.entry, options.flavour.into());
    then(program, |program| output::executable(program, options.flavour, &[]))
}

fn link_sources(sources: &[Source], entry: &str, recording: Recording) -> Outcome<Program> {
    if let Some(file) = sources.iter().position(|source| source.text.len() > LARGEST_SOURCE) {
        let span = Span { file: file as u32, start: 0, end: 0 };
        let error = Diagnostic::error("source-too-large", span, "this file is larger than 1 GiB").with_help("split it");
        return Outcome { output: None, diagnostics: vec![error] };
    }
    link::link(split::assemble(sources, recording), &linux::RULES, entry, recording)
}

fn then<T>(linked: Outcome<Program>, present: impl FnOnce(&Program) -> Result<T, Vec<Diagnostic>>) -> Outcome<T> {
    let Outcome { output, mut diagnostics } = linked;
    let output = output.and_then(|program| present(&program).map_err(|errors| diagnostics.extend(errors)).ok());
    Outcome { output, diagnostics }
}
