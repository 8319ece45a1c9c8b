//! From sources to SubX text or an executable.
//!
//! The declarations are read first. Then the program's functions are checked, translated and assembled in batches, on
//! all threads, and last come the library's functions that those reach. The result does not depend on the batches.

mod optimized;
mod pipeline;
mod worker;

use subx::internal::Fragment;
use subx::{Diagnostic, Flavour, Outcome, Severity, Source};

use self::pipeline::Pipeline;
use crate::Options;
use crate::link::{self, ENTRY, LIBRARY, OwnSubx, Parts, Reach, Symbols, Tail};
use crate::program::{Input, Program};
use crate::translate::Marks;

pub fn emit(sources: &[Source], options: &Options) -> Outcome<Vec<u8>> {
    let Outcome { output, diagnostics } = compile(sources, options, Marks::WithSource, <[u8]>::to_vec);
    // The intermediate form stands without the SubX that comes before and after the functions.
    let ends = usize::from(options.optimize && options.dump_after.is_some());
    Outcome { output: output.map(|(texts, _)| texts[ends..texts.len() - ends].concat()), diagnostics }
}

pub fn build(sources: &[Source], options: &Options) -> Outcome<Vec<u8>> {
    let assemble = |text: &[u8]| Fragment::assemble(text, options.flavour);
    let marks = if options.flavour == Flavour::Default { Marks::Terse } else { Marks::None };
    let Outcome { output, mut diagnostics } = compile(sources, options, marks, assemble);
    let Some((fragments, tail)) = output else { return Outcome { output: None, diagnostics } };
    let tail_position = fragments.len() as u32 - 1;
    let mut linking = subx::Options::default();
    linking.flavour = options.flavour;
    linking.entry = String::from_utf8_lossy(entry(options)).into_owned();
    let mut linked = subx::internal::link(fragments, &linking);
    // A call that the compiler wrote fails only because the program's SubX is wrong, as when a label cannot be one.
    let is_in_translation = |diagnostic: &Diagnostic| (1..tail_position).contains(&diagnostic.span.file);
    if linked.diagnostics.iter().any(|other| other.severity == Severity::Error && !is_in_translation(other)) {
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

pub fn tests(sources: &[Source], options: &Options) -> Vec<Test> {
    let (program, own) = declare(sources, options, &mut Vec::new());
    let symbols = Symbols { program: &program, own: &own, parts: Parts::default() };
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    symbols.tests().map(|(name, label)| Test { name: text(name), label: text(&label) }).collect()
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

fn entry(options: &Options) -> &[u8] {
    options.entry.as_ref().map_or(ENTRY, String::as_bytes)
}

fn declare<'a>(
    sources: &[Source<'a>],
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Program<'a>, OwnSubx<'a>) {
    let own_is_mu = sources.iter().map(|source| !options.all_subx && !link::is_subx(source.name));
    let is_mu: Vec<bool> = own_is_mu.chain(LIBRARY.iter().map(|source| !link::is_subx(source.name))).collect();
    let mut own = OwnSubx::default();
    (0..)
        .zip(sources)
        .filter(|&(file, _)| !is_mu[file as usize])
        .for_each(|(file, source)| own.add_file(file, source.text));
    let needs_main = !options.all_subx && !own.labels.contains(entry(options)) && !own.labels.contains(&b"main"[..]);
    let input = Input { files: [sources, LIBRARY].concat(), is_mu, own_files: sources.len(), needs_main };
    (Program::declare(&input, diagnostics), own)
}

/// Gives what `finish` makes of each stretch of the text, in order. The last stretch is the tail.
fn compile<T: Send>(
    sources: &[Source],
    options: &Options,
    marks: Marks,
    finish: impl Fn(&[u8]) -> T + Sync,
) -> Outcome<(Vec<T>, Tail)> {
    let mut diagnostics = Vec::new();
    let (program, own) = declare(sources, options, &mut diagnostics);
    let symbols = Symbols { program: &program, own: &own, parts: Parts::of_library() };
    let pipeline =
        Pipeline { symbols: &symbols, labels: &symbols.labels(), options, marks, only_checks: has_error(&diagnostics) };
    let mut reach = Reach::new(&symbols, entry(options));
    let mut stretches = vec![finish(&link::head(&program))];
    let library = if options.optimize {
        pipeline.optimize(&mut reach, &finish, &mut stretches, &mut diagnostics)
    } else {
        pipeline.translate(&mut reach, &finish, &mut stretches, &mut diagnostics)
    };
    program.suggest_names(&mut diagnostics);
    Outcome::unless_errors(diagnostics, || {
        let tail = Tail::new(&symbols, &reach, library);
        stretches.push(finish(&tail.text));
        (stretches, tail)
    })
}
