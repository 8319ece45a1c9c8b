//! From sources to SubX text or an executable.
//!
//! The declarations are read first. Then the program's functions are checked, translated and assembled in batches, on
//! all threads, and last come the library's functions that those reach. The result does not depend on the batches.

mod files;
mod optimized;
mod pipeline;
mod worker;

use subx::internal::Fragment;
use subx::{Diagnostic, Flavour, Outcome, Source};

use self::files::Files;
use self::pipeline::Pipeline;
use crate::check::suggest_names;
use crate::link::{self, Parts, Reach, Symbols, Tail};
use crate::options::{Options, Settings};
use crate::problem::kinds::WRONG_MAIN;
use crate::target::Target;
use crate::writer::marks::Marks;

/// Only a build finds all that the assembler refuses in a program's SubX.
pub fn check(sources: &[Source], target: Target) -> Outcome<()> {
    let built = build(sources, &Settings::from(&Options { optimize: false, flavour: Flavour::Strip, target }));
    Outcome { output: built.output.map(drop), diagnostics: built.diagnostics }
}

pub fn emit(sources: &[Source], settings: &Settings) -> Outcome<Vec<u8>> {
    let Outcome { output, diagnostics } = compile(sources, settings, Marks::WithSource, <[u8]>::to_vec);
    // The intermediate form stands without the SubX that comes before and after the functions.
    let is_dump = settings.options.optimize && settings.dump_after.is_some();
    let join = |(mut texts, tail): (Vec<_>, Tail)| {
        texts.extend((!is_dump).then_some(tail.text));
        texts[usize::from(is_dump)..].concat()
    };
    Outcome { output: output.map(join), diagnostics }
}

pub fn build(sources: &[Source], settings: &Settings) -> Outcome<Vec<u8>> {
    let options = &settings.options;
    let assemble = |text: &[u8]| Fragment::assemble(text, options.flavour);
    let marks = if options.flavour == Flavour::Default { Marks::Terse } else { Marks::None };
    let Outcome { output, mut diagnostics } = compile(sources, settings, marks, assemble);
    let Some((fragments, tail)) = output else { return Outcome { output: None, diagnostics } };
    let tail_position = fragments.len() as u32;
    let mut linking = options.target.assembler_options(options.flavour);
    (linking.entry, linking.symbols_only) = (settings.entry_label().to_owned(), settings.symbols_only);
    let mut linked = subx::internal::link(fragments, &tail.text, &linking);
    // A call that the compiler wrote fails only because the program's SubX is wrong, as when a label cannot be one.
    let is_in_translation = |diagnostic: &Diagnostic| (1..tail_position).contains(&diagnostic.span.file);
    if linked.diagnostics.iter().any(|other| other.is_error() && !is_in_translation(other)) {
        linked.diagnostics.retain(|diagnostic| !is_in_translation(diagnostic));
    }
    diagnostics.extend(linked.diagnostics.into_iter().map(|diagnostic| tail.trace_back(tail_position, diagnostic)));
    Outcome::unless_errors(diagnostics, || linked.output.unwrap_or_default())
}

/// A `test-*` function of the program's own.
pub struct Test {
    pub name: String,
    pub label: String,
}

pub fn tests(sources: &[Source], settings: &Settings) -> Vec<Test> {
    let files = Files::new(sources, settings, &mut Vec::new());
    let (program, own) = files.declare(settings, &mut Vec::new());
    let symbols = Symbols { program: &program, own: &own, parts: Parts::default() };
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    symbols.tests().map(|(name, label)| Test { name: text(name), label: text(&label) }).collect()
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// Gives what `finish` makes of each stretch of the text before the tail, in order.
fn compile<T: Send>(
    sources: &[Source],
    settings: &Settings,
    marks: Marks,
    finish: impl Fn(&[u8]) -> T + Sync,
) -> Outcome<(Vec<T>, Tail)> {
    let mut diagnostics = Vec::new();
    let target = settings.options.target;
    let files = Files::new(sources, settings, &mut diagnostics);
    let (program, own) = files.declare(settings, &mut diagnostics);
    if program.is_for_another_target {
        // All that it misses of the library would only hide the cause.
        diagnostics.retain(|diagnostic| diagnostic.code == WRONG_MAIN.code);
        return Outcome { output: None, diagnostics };
    }
    let symbols = Symbols { program: &program, own: &own, parts: Parts::of(target.library()) };
    link::check_calls(&symbols, &mut diagnostics);
    let pipeline = Pipeline {
        symbols: &symbols,
        labels: &symbols.labels(),
        settings,
        marks,
        only_checks: has_error(&diagnostics),
    };
    let mut reach = Reach::new(&symbols, settings);
    let mut stretches = vec![finish(&link::head(&symbols, target))];
    let library = if settings.options.optimize {
        pipeline.optimize(&mut reach, &finish, &mut stretches, &mut diagnostics)
    } else {
        pipeline.translate(&mut reach, &finish, &mut stretches, &mut diagnostics)
    };
    suggest_names(&program, &mut diagnostics);
    Outcome::unless_errors(diagnostics, || (stretches, Tail::new(&symbols, &reach, library, settings)))
}
