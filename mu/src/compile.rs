//! The pipeline, from sources to SubX text or an executable.
//!
//! The declarations are read first. Then the program's functions are checked, translated and assembled in batches, on
//! all threads, and last come the library's functions that those reach. The result does not depend on the batches.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use subx::internal::Fragment;
use subx::{Diagnostic, Flavour, Outcome, Severity, Source, Span};

use crate::body::{Action, Body, FunctionId};
use crate::check::Checker;
use crate::link::{self, ENTRY, LIBRARY, OwnSubx, Parts, Reach, Symbols, Tail};
use crate::program::{Input, Program};
use crate::runtime::Routine;
use crate::translate::Translator;
use crate::unit::{Callee, Labels, Piece, Reached};
use crate::{Options, optimize};

/// About this much source makes a batch, whose text then stays in the cache until it is assembled.
const BATCH_BYTES: usize = 64 << 10;

pub fn emit(sources: &[Source], options: &Options) -> Outcome<Vec<u8>> {
    let Outcome { output, diagnostics } = compile(sources, options, true, <[u8]>::to_vec);
    Outcome { output: output.map(|(texts, _)| texts.concat()), diagnostics }
}

pub fn build(sources: &[Source], options: &Options) -> Outcome<Vec<u8>> {
    let assemble = |text: &[u8]| Fragment::assemble(text, options.flavour);
    let Outcome { output, mut diagnostics } = compile(sources, options, options.flavour == Flavour::Default, assemble);
    let Some((fragments, tail)) = output else { return Outcome { output: None, diagnostics } };
    let tail_position = fragments.len() as u32 - 1;
    let mut linking = subx::Options::default();
    linking.flavour = options.flavour;
    linking.entry = String::from_utf8_lossy(entry(options)).into_owned();
    let linked = subx::internal::link(fragments, &linking);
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
    writes_marks: bool,
    finish: impl Fn(&[u8]) -> T + Sync,
) -> Outcome<(Vec<T>, Tail)> {
    let mut diagnostics = Vec::new();
    let (program, own) = declare(sources, options, &mut diagnostics);
    let symbols = Symbols { program: &program, own: &own, parts: Parts::of_library() };
    let pipeline = Pipeline {
        symbols: &symbols,
        labels: &symbols.labels(),
        options,
        writes_marks,
        only_checks: has_error(&diagnostics),
    };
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

#[derive(Clone, Copy)]
struct Pipeline<'p> {
    symbols: &'p Symbols<'p>,
    labels: &'p Labels,
    options: &'p Options,
    writes_marks: bool,
    /// A declaration was refused, so bodies are read only for their errors.
    only_checks: bool,
}

/// What one thread keeps from function to function.
struct Worker<'p> {
    symbols: &'p Symbols<'p>,
    only_checks: bool,
    checker: Checker<'p, 'p>,
    body: Body<'p>,
    translator: Translator<'p>,
    text: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
}

impl<'p> Pipeline<'p> {
    /// Adds the program's functions to `stretches`, and returns the library's. So does `optimize`.
    fn translate<T: Send>(
        self,
        reach: &mut Reach,
        finish: &(impl Fn(&[u8]) -> T + Sync),
        stretches: &mut Vec<T>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Piece> {
        let batches = self.for_each_batch(diagnostics, |worker, batch| {
            worker.text.clear();
            batch.iter().for_each(|&function| worker.translate(function));
            (finish(&worker.text), std::mem::take(&mut worker.translator.callees))
        });
        for (stretch, callees) in batches {
            stretches.push(stretch);
            callees.into_iter().for_each(|callee| reach.add_callee(callee));
        }
        let mut worker = self.worker();
        let mut library = Vec::new();
        while let Some(function) = reach.next_function() {
            worker.translate(function);
            worker.translator.callees.drain(..).for_each(|callee| reach.add_callee(callee));
            library.push(Piece { function, text: std::mem::take(&mut worker.text), callees: Vec::new() });
        }
        diagnostics.append(&mut worker.diagnostics);
        library
    }

    fn optimize<T: Send>(
        self,
        reach: &mut Reach,
        finish: &(impl Fn(&[u8]) -> T + Sync),
        stretches: &mut Vec<T>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Piece> {
        let program = self.symbols.program;
        let functions = self.check_all_within_reach(diagnostics);
        if has_error(diagnostics) {
            return Vec::new();
        }
        let (library, own): (Vec<_>, Vec<_>) = optimize::translate(program, self.labels, &functions, self.options)
            .into_iter()
            .partition(|piece| program.function(piece.function).is_in_library);
        own.iter().flat_map(|piece| &piece.callees).for_each(|&callee| reach.add_callee(callee));
        let finish_all =
            |pieces: &[Piece]| finish(&pieces.iter().map(|piece| &piece.text[..]).collect::<Vec<_>>().concat());
        const PIECES_PER_STRETCH: usize = 128;
        if own.len() > PIECES_PER_STRETCH {
            stretches.par_extend(own.par_chunks(PIECES_PER_STRETCH).map(finish_all));
        } else {
            stretches.push(finish_all(&own));
        }
        let mut library: FxHashMap<_, _> = library.into_iter().map(|piece| (piece.function, piece)).collect();
        let mut reached = Vec::new();
        while let Some(function) = reach.next_function() {
            let piece = library.remove(&function);
            piece.iter().flat_map(|piece| &piece.callees).for_each(|&callee| reach.add_callee(callee));
            reached.extend(piece);
        }
        reached
    }

    /// The program's functions, and those of the library that they or any [`Routine`] may reach.
    fn check_all_within_reach(self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Reached<'p>> {
        let mut reach = Reach::new(self.symbols, entry(self.options));
        Routine::ALL.iter().for_each(|&(routine, _)| reach.add_callee(Callee::Routine(routine)));
        let batches = self.for_each_batch(diagnostics, |worker, batch| {
            batch.iter().filter_map(|&function| worker.check_and_keep(function)).collect::<Vec<_>>()
        });
        let mut functions: Vec<_> = batches.into_iter().flatten().collect();
        functions
            .iter()
            .flat_map(|reached| reached.body.callees())
            .for_each(|id| reach.add_callee(Callee::Function(id)));
        let mut worker = self.worker();
        while let Some(function) = reach.next_function() {
            if let Some(reached) = worker.check_and_keep(function) {
                reached.body.callees().for_each(|id| reach.add_callee(Callee::Function(id)));
                functions.push(reached);
            }
        }
        diagnostics.append(&mut worker.diagnostics);
        functions.sort_by_key(|reached| reached.function);
        for reached in &mut functions {
            let label = self.labels.of(Callee::Function(reached.function));
            reached.is_exposed = reach.exposed.contains(&reached.function)
                || self.symbols.own.names.contains(label)
                || self.symbols.program.function(reached.function).is_test();
        }
        functions
    }

    /// Works through the program's own functions. One batch alone starts no threads.
    fn for_each_batch<T: Send>(
        self,
        diagnostics: &mut Vec<Diagnostic>,
        work: impl Fn(&mut Worker<'p>, &[FunctionId]) -> T + Sync,
    ) -> Vec<T> {
        let program = self.symbols.program;
        let own = (0..).zip(&program.functions).filter(|(_, function)| function.has_body && !function.is_in_library);
        let own: Vec<FunctionId> = own.map(|(id, _)| id).collect();
        let file_starts: Vec<usize> = (program.files.iter())
            .scan(0, |total, file| Some(std::mem::replace(total, *total + file.text.len())))
            .collect();
        let batch_of = |id: FunctionId| {
            let span = program.function(id).span;
            (file_starts[span.file as usize] + span.start as usize) / BATCH_BYTES
        };
        let batches: Vec<&[FunctionId]> = own.chunk_by(|&a, &b| batch_of(a) == batch_of(b)).collect();
        let run = |worker: &mut Worker<'p>, batch: &&[FunctionId]| {
            (work(worker, batch), std::mem::take(&mut worker.diagnostics))
        };
        let results: Vec<_> = match batches[..] {
            [] | [_] => batches.iter().map(|batch| run(&mut self.worker(), batch)).collect(),
            _ => batches.par_iter().map_init(|| self.worker(), run).collect(),
        };
        let (results, found): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        diagnostics.extend(found.into_iter().flatten());
        results
    }

    fn worker(self) -> Worker<'p> {
        Worker {
            symbols: self.symbols,
            only_checks: self.only_checks,
            checker: Checker::new(self.symbols.program),
            body: Body::default(),
            translator: Translator::new(self.symbols.program, self.labels, self.writes_marks),
            text: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

impl<'p> Worker<'p> {
    fn check(&mut self, function: FunctionId) -> bool {
        let is_sound = self.checker.check(function, &mut self.body, &mut self.diagnostics);
        if is_sound {
            self.report_undefined_sigs(function);
        }
        is_sound
    }

    fn translate(&mut self, function: FunctionId) {
        if self.check(function) && !self.only_checks {
            self.translator.translate(function, &self.body, &mut self.text);
        }
    }

    fn check_and_keep(&mut self, function: FunctionId) -> Option<Reached<'p>> {
        self.check(function).then(|| Reached { function, body: self.body.clone(), is_exposed: false })
    }

    /// A `sig` need not exist until something calls it.
    fn report_undefined_sigs(&mut self, caller: FunctionId) {
        let program = self.symbols.program;
        let file = program.function(caller).span.file;
        for statement in &self.body.statements {
            let Action::Call(id) = statement.action else { continue };
            if self.symbols.resolve_callee(Callee::Function(id)).is_none() {
                let start = (statement.text.as_ptr().addr() - program.files[file as usize].text.as_ptr().addr()) as u32;
                let span = Span { file, start, end: start + statement.text.len() as u32 };
                let name = String::from_utf8_lossy(program.function(id).name);
                let error =
                    Diagnostic::error("undefined-sig", span, format!("`{name}` is declared, but defined nowhere"))
                        .with_note(program.function(id).span, "this `sig` promises a routine written in SubX")
                        .with_help(format!("add the .subx file that has the label `{name}:` to the command"));
                self.diagnostics.push(error);
            }
        }
    }
}
