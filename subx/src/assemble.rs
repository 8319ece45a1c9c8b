//! The ways into the assembler. Only their signatures are settled so far: each refuses every program.

use crate::{Diagnostic, Flavour, Options, Outcome, Source, Span};

fn unfinished<T>() -> Outcome<T> {
    let error = Diagnostic::error("unfinished", Span::default(), "the assembler is not written yet");
    Outcome { output: None, diagnostics: vec![error] }
}

/// Makes an i386 Linux executable of the sources, joined in order.
pub fn assemble(_sources: &[Source], _options: &Options) -> Outcome<Vec<u8>> {
    unfinished()
}

/// Rewrites a program as bare SubX, which assembles to the same bytes.
pub fn expand(_sources: &[Source]) -> Outcome<Vec<u8>> {
    unfinished()
}

/// Shows each line of a program beside its address and bytes.
pub fn listing(_sources: &[Source]) -> Outcome<String> {
    unfinished()
}

/// An independent piece of a program. It starts in the code segment, with no block open.
pub struct Fragment;

impl Fragment {
    pub fn assemble(_text: &[u8], _flavour: Flavour) -> Fragment {
        Fragment
    }
}

/// Gives the same bytes as assembling the joined text. In a diagnostic, `file` is the fragment's position.
pub fn link(_fragments: Vec<Fragment>, _options: &Options) -> Outcome<Vec<u8>> {
    unfinished()
}
