//! The ways into the assembler. Each cuts the sources into fragments, links them, and presents the result.

use crate::assemble::{Context, Fragment, Opening, Recording, Setup, split};
use crate::formats::objects::{self, Host, Objects};
use crate::formats::output;
use crate::link::{self, Program};
use crate::preprocess::{Definitions, Expansion};
use crate::syntax::DATA;
use crate::{Diagnostic, Format, Options, Outcome, Source, Span, workbench};
use rustc_hash::FxHashSet;

/// With this limit, every offset within a fragment fits in 32 bits.
const LARGEST_SOURCE: usize = 1 << 30;

/// Makes an i386 Linux executable of the sources, joined in order, or the other kind of file that `options` asks for.
///
/// A source may also be a relocatable ELF object.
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
    let build = Build { options, recording: options.flavour.into(), before: Vec::new() };
    build.with_objects(sources, |linked| output::file(linked.program, options, linked.sources))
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
    let build = Build { options, recording: Recording::Nothing, before: Vec::new() };
    build.with_objects(sources, |Linked { program, expansion, definitions, .. }| {
        workbench::expand::expand(program, expansion, &definitions.constants).map_err(|error| vec![*error])
    })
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
    let build = Build { options, recording: Recording::Lines, before: Vec::new() };
    build.with_objects(sources, |linked| Ok(workbench::listing::listing(linked.program, linked.expansion)))
}

/// Gives the same bytes as assembling the fragments' text and then `tail` from stdin. In a diagnostic, `file` is the
/// position of a fragment, and the tail comes next. Only the tail may have constants and macros.
pub fn link(mut fragments: Vec<Fragment>, tail: &[u8], options: &Options) -> Outcome<Vec<u8>> {
    for (position, fragment) in (0..).zip(&mut fragments) {
        fragment.file = position;
    }
    let mut sources = vec![Source::new("", ""); fragments.len()];
    sources.push(Source::new("", tail));
    let build = Build { options, recording: options.flavour.into(), before: fragments };
    build.run(&sources, |linked| output::file(linked.program, options, &[]))
}

type Presented<T> = Result<T, Vec<Diagnostic>>;

struct Build<'a> {
    options: &'a Options,
    recording: Recording,
    /// Code that is assembled already.
    before: Vec<Fragment>,
}

/// A program, and what it was made of.
struct Linked<'a> {
    program: &'a Program,
    sources: &'a [Source<'a>],
    expansion: &'a Expansion<'a>,
    definitions: &'a Definitions<'a>,
}

impl Build<'_> {
    /// The objects among the sources become one more text, after all others.
    fn with_objects<T>(self, sources: &[Source], present: impl FnOnce(Linked) -> Presented<T>) -> Outcome<T> {
        let Some(first) = sources.iter().position(|source| objects::is_object(source.text)) else {
            return self.run(sources, present);
        };
        let in_object = Span { file: first as u32, start: 0, end: 0 };
        if self.options.format == Format::Object {
            let message = format!("`{}` is an object, so it cannot be part of another", sources[first].name);
            return failure(vec![
                Diagnostic::error("bad-object", in_object, message).with_help("give both to `ld -r`"),
            ]);
        }
        let mut texts = objects::without_objects(sources);
        let converted = match Objects::read(sources).and_then(|objects| self.convert(&objects, &texts)) {
            Ok(converted) => converted,
            Err(errors) => return failure(errors),
        };
        texts.push(Source::new(sources[first].name, &converted));
        let mut outcome = self.run(&texts, present);
        for diagnostic in &mut outcome.diagnostics {
            let spans = diagnostic.notes.iter_mut().map(|note| &mut note.span).chain([&mut diagnostic.span]);
            spans.filter(|span| span.file as usize == sources.len()).for_each(|span| *span = in_object);
        }
        outcome
    }

    /// What an object's symbols mean depends on the labels of the `texts`.
    fn convert(&self, objects: &Objects, texts: &[Source]) -> Presented<Vec<u8>> {
        let expansion = Expansion::of(texts)?;
        let definitions = Definitions::gather(&expansion)?;
        let mut fragments = split::assemble(&expansion, Context::BeforeAnyHeader, self.setup(Some(&definitions)));
        let mut diagnostics = link::line_diagnostics(&mut fragments);
        expansion.trace_back(&mut diagnostics);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics);
        }
        let labels: FxHashSet<_> = fragments.iter().flat_map(Fragment::label_names).collect();
        let has_data = fragments.iter().any(|fragment| {
            let opens_data = |opening| matches!(opening, Opening::Header { name, .. } if fragment.name(name) == DATA);
            fragment.sections.iter().any(|section| opens_data(section.opening))
        });
        objects.to_subx(&Host {
            defines: &|name| labels.contains(&*objects::label_of(name)),
            is_bridged: &|_| false,
            has_only_code: self.options.format == Format::Flat && !has_data,
        })
    }

    fn setup<'a>(&self, definitions: Option<&'a Definitions>) -> Setup<'a> {
        let constants = definitions.map(|definitions| &definitions.constants);
        Setup { constants, recording: self.recording, is_flat: self.options.format == Format::Flat }
    }

    /// Most programs have no constants or macros, so the search for those waits until a line needs it.
    fn run<T>(self, sources: &[Source], present: impl FnOnce(Linked) -> Presented<T>) -> Outcome<T> {
        if let Some(file) = sources.iter().position(|source| source.text.len() > LARGEST_SOURCE) {
            let span = Span { file: file as u32, start: 0, end: 0 };
            let error = Diagnostic::error("source-too-large", span, "this file is larger than 1 GiB");
            return failure(vec![error.with_help("split it")]);
        }
        let context = if self.before.is_empty() { Context::BeforeAnyHeader } else { Context::Code };
        let plain = Expansion::none(sources);
        let fragments = split::assemble(&plain, context, self.setup(None));
        if !fragments.iter().any(|fragment| fragment.abandoned) {
            return self.finish(fragments, sources, &plain, &Definitions::default(), present);
        }
        drop(fragments);
        let expansion = match Expansion::of(sources) {
            Ok(expansion) => expansion,
            Err(errors) => return failure(errors),
        };
        let mut outcome = Definitions::gather(&expansion).map_or_else(failure, |definitions| {
            let fragments = split::assemble(&expansion, context, self.setup(Some(&definitions)));
            self.finish(fragments, sources, &expansion, &definitions, present)
        });
        expansion.trace_back(&mut outcome.diagnostics);
        outcome
    }

    fn finish<T>(
        mut self,
        mut fragments: Vec<Fragment>,
        sources: &[Source],
        expansion: &Expansion,
        definitions: &Definitions,
        present: impl FnOnce(Linked) -> Presented<T>,
    ) -> Outcome<T> {
        self.before.append(&mut fragments);
        let request = link::Request {
            rules: output::rules(self.options.format),
            entry: &self.options.entry,
            recording: self.recording,
            definitions,
        };
        let Outcome { output, mut diagnostics } = link::link(self.before, &request);
        let presented = output.map(|program| present(Linked { program: &program, sources, expansion, definitions }));
        let output = presented.and_then(|result| result.map_err(|errors| diagnostics.extend(errors)).ok());
        Outcome { output, diagnostics }
    }
}

fn failure<T>(diagnostics: Vec<Diagnostic>) -> Outcome<T> {
    Outcome { output: None, diagnostics }
}
