//! The errors and warnings that an editor shows: those of `mu check`, but a program need not be complete.

use subx::internal::outline;
use subx::{Diagnostic, Flavour, Format, Outcome, Source, Span};

use super::Analysis;
use crate::check::body::Body;
use crate::check::{Checker, suggest_names};
use crate::compile;
use crate::link::{ENTRY, OwnSubx};
use crate::problem::kinds::UNDEFINED_SIG;
use crate::syntax::language::Language;
use crate::syntax::words::Lines;
use crate::target::Target;

const STAND_IN_MAIN: &str = "fn main -> _: int {\n  return 0\n}\n";
const MENDED_BY_LIBRARY: [&str; 5] =
    ["undefined-label", "missing-address", "missing-segment", "missing-entry", "outside-segment"];

/// Whether a program starts in this file: it defines `main` or an `Entry` that needs no `main`, or is a flat image.
pub fn is_start_file(source: Source) -> bool {
    match Language::of_file(source.name) {
        Language::Mu => main_header(source).is_some(),
        Language::Subx if format_named_in(source) == Some(Format::Flat) => true,
        Language::Subx => {
            let mut own = OwnSubx::default();
            own.scan(source.text);
            own.labels.contains(&b"main"[..]) || own.labels.contains(ENTRY) && !own.names.contains(&b"main"[..])
        }
    }
}

/// The target that a program's `main` is written for, going by whether it has an output.
pub fn intended_target(own: &[Source]) -> Target {
    let in_mu = own.iter().filter(|source| Language::of_file(source.name) == Language::Mu);
    let Some(header) = in_mu.copied().find_map(main_header) else { return Target::default() };
    let has_output = header.contains(&&b"->"[..]);
    Target::ALL.iter().copied().find(|target| target.main.returns_status == has_output).unwrap_or_default()
}

fn main_header(source: Source<'_>) -> Option<Vec<&[u8]>> {
    memchr::memmem::find(source.text, b"main")?;
    let (mut lines, mut words) = (Lines::new(source.text), Vec::new());
    while lines.read(&mut words) && !matches!(words[..], [b"fn", b"main", ..]) {}
    Some(words).filter(|words| !words.is_empty())
}

impl Analysis<'_> {
    pub fn diagnose(&self) -> Vec<Diagnostic> {
        let own = &self.program.files[..self.own_files];
        let is_subx = |source: &Source| Language::of_file(source.name) == Language::Subx;
        if own.is_empty() {
            return self.diagnose_library();
        }
        if own.iter().all(is_subx) {
            return check_subx(own);
        }
        let mut diagnostics = check_with_library(own);
        if !own.iter().any(is_subx) {
            // The SubX that a `sig` promises is then somewhere else, perhaps yet to be generated.
            diagnostics.retain(|diagnostic| diagnostic.code != UNDEFINED_SIG.code);
        }
        diagnostics
    }

    /// The compiler links its embedded library, so one that is being edited is only checked.
    fn diagnose_library(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.clone();
        let (mut checker, mut body) = (Checker::new(&self.program), Body::default());
        for function in 0..self.program.functions.len() as u32 {
            checker.check(function, &mut body, &mut diagnostics);
        }
        suggest_names(&self.program, &mut diagnostics);
        for file in self.files().filter(|&file| self.language(file) == Language::Subx) {
            for mut error in outline::syntax_errors(self.program.file(file).text) {
                error.span.file = file;
                diagnostics.push(error);
            }
        }
        Outcome::unless_errors(diagnostics, || ()).diagnostics
    }
}

/// Nothing in a program says whether it is built with `--std`, so that is tried if it might help.
fn check_subx(own: &[Source]) -> Vec<Diagnostic> {
    let mut options = subx::Options::default();
    options.flavour = Flavour::Strip;
    let bare = subx::assemble(own, &options).diagnostics;
    if let Some(diagnostics) = check_other_formats(own, &bare) {
        return diagnostics;
    }
    let might_help = bare.iter().any(|error| MENDED_BY_LIBRARY.contains(&error.code));
    let linked = might_help.then(|| check_with_library(own));
    linked.filter(|linked| count_errors(linked) < count_errors(&bare)).unwrap_or(bare)
}

/// A file says how it is built by giving the flag in a comment.
fn format_named_in(source: Source) -> Option<Format> {
    let is_named = |(flag, _): &(&str, _)| memchr::memmem::find(source.text, flag.as_bytes()).is_some();
    [("--flat", Format::Flat), ("--object", Format::Object)].into_iter().find(is_named).map(|(_, format)| format)
}

fn check_other_formats(own: &[Source], as_executable: &[Diagnostic]) -> Option<Vec<Diagnostic>> {
    let has_16_bit_code = as_executable.iter().any(|error| error.code == "needs-flat");
    let mut options = subx::Options::default();
    options.flavour = Flavour::Strip;
    options.format = if has_16_bit_code { Format::Flat } else { own.iter().copied().find_map(format_named_in)? };
    Some(subx::assemble(own, &options).diagnostics).filter(|it| count_errors(it) < count_errors(as_executable))
}

fn count_errors(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
}

fn check_with_library(own: &[Source]) -> Vec<Diagnostic> {
    if own.iter().copied().any(is_start_file) {
        return compile::check(own, intended_target(own)).diagnostics;
    }
    let stand_in = own.len() as u32;
    let mut diagnostics =
        compile::check(&[own, &[Source::new("main.mu", STAND_IN_MAIN)]].concat(), Target::default()).diagnostics;
    // The library's files get their numbers back.
    let renumber = |span: &mut Span| {
        let is_real = span.file != stand_in;
        span.file -= u32::from(span.file > stand_in);
        is_real
    };
    diagnostics.retain_mut(|diagnostic| {
        diagnostic.notes.retain_mut(|note| renumber(&mut note.span));
        renumber(&mut diagnostic.span)
    });
    diagnostics
}
