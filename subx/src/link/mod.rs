//! Joins fragments into a program: lays them out, resolves every reference, and reports what spans more than one line.

mod blocks;
mod failures;
mod image;
mod labels;
mod layout;
mod locals;
mod patch;
mod sums;

pub use layout::{LARGEST_FILE, Layout, NO_OPERATION, Placement, Rules, Segment, Strings};
pub use sums::{Origin, Relocation};

use crate::assemble::{Fragment, MOST_ERRORS, Recording};
use crate::preprocess::Definitions;
use crate::{Diagnostic, Format, Outcome, Span, parallel};
use blocks::Blocks;
use labels::Labels;
use patch::Resolver;

/// Fewer references than this are resolved sooner than threads are started.
const WORTH_THREADS: usize = 20_000;
/// How many undefined labels get a search for a near name.
const MOST_SEARCHES: usize = 20;
/// The `file` of the fragment that holds the generated `run-tests`.
pub const GENERATED: u32 = u32::MAX;

/// A program without errors, and with every hole filled.
pub struct Program {
    pub fragments: Vec<Fragment>,
    pub layout: Layout,
    /// Only an executable has one.
    pub entry: Option<u32>,
    /// Only an object has any.
    pub relocations: Vec<Relocation>,
}

pub struct Request<'a> {
    pub rules: &'a Rules,
    /// The label at which an executable starts.
    pub entry: &'a str,
    pub recording: Recording,
    pub definitions: &'a Definitions<'a>,
}

/// The faults of single lines are listed first, so that an assembler which stops at one error names the same line.
pub fn link(mut fragments: Vec<Fragment>, request: &Request) -> Outcome<Program> {
    let mut diagnostics = line_diagnostics(&mut fragments);
    if fragments.iter().any(|fragment| fragment.abandoned) {
        return Outcome { output: None, diagnostics };
    }
    let lines_are_valid = !diagnostics.iter().any(Diagnostic::is_error);
    let mut of_linking = Vec::new();
    let output = resolve(fragments, request, lines_are_valid, &mut of_linking);
    of_linking.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.extend(of_linking);
    Outcome { output, diagnostics }
}

fn resolve(
    mut fragments: Vec<Fragment>,
    &Request { rules, entry, recording, definitions }: &Request,
    lines_are_valid: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Program> {
    let mut layout = Layout::new(&fragments, rules, diagnostics);
    if let Some(text) = run_tests(&fragments, &layout).filter(|_| rules.format != Format::Object) {
        fragments.push(Fragment { file: GENERATED, ..Fragment::in_code(&text, recording) });
        diagnostics.clear();
        layout = Layout::new(&fragments, rules, diagnostics);
    }

    let is_large = is_large(&fragments);
    let mut contents: Vec<_> = fragments.iter_mut().map(|fragment| std::mem::take(&mut fragment.bytes)).collect();
    let labels = Labels::new(&fragments, &layout, diagnostics);
    labels.check_against(definitions, diagnostics);
    let blocks = Blocks::new(&fragments, &layout, diagnostics);
    let is_relocatable = rules.format == Format::Object;
    let constants = &definitions.constants;
    let resolver = Resolver { fragments: &fragments, layout: &layout, labels, blocks, constants, is_relocatable };
    let patched =
        parallel::map(is_large, contents.iter_mut().collect(), |position, bytes| resolver.patch(position, bytes));
    let failures = patched.iter().flat_map(|patched| &patched.failures).take(MOST_ERRORS).enumerate();
    diagnostics.extend(failures.map(|(count, failure)| resolver.explain(failure, count < MOST_SEARCHES)));
    diagnostics.extend(patched.iter().flat_map(|patched| &patched.warnings).take(MOST_ERRORS).cloned());
    if !lines_are_valid || diagnostics.iter().any(Diagnostic::is_error) {
        return None;
    }

    // A mistake on some line could be the cause of any of these, so they wait until there is none.
    diagnostics.extend(layout.check(rules));
    let entry = (rules.format == Format::Executable).then(|| entry_point(&resolver, entry));
    let entry = entry.transpose().map_err(|error| diagnostics.push(*error)).ok()?;
    fragments.iter_mut().zip(contents).for_each(|(fragment, bytes)| fragment.bytes = bytes);
    let relocations = patched.into_iter().flat_map(|patched| patched.relocations).collect();
    (!diagnostics.iter().any(Diagnostic::is_error)).then_some(Program { fragments, layout, entry, relocations })
}

fn is_large(fragments: &[Fragment]) -> bool {
    fragments.len() > 2 && fragments.iter().map(|fragment| fragment.references.len()).sum::<usize>() > WORTH_THREADS
}

/// Takes out the first errors and the first warnings, and says which file each is in.
pub fn line_diagnostics(fragments: &mut [Fragment]) -> Vec<Diagnostic> {
    let (mut errors, mut warnings) = (Vec::<Diagnostic>::new(), Vec::new());
    for fragment in fragments {
        for mut diagnostic in std::mem::take(&mut fragment.diagnostics) {
            let kept = if diagnostic.is_error() { &mut errors } else { &mut warnings };
            let is_repeat = diagnostic.code == "outside-segment" && !kept.is_empty();
            if kept.len() < MOST_ERRORS && !is_repeat {
                diagnostic.span.file = fragment.file;
                diagnostic.notes.iter_mut().for_each(|note| note.span.file = fragment.file);
                kept.push(diagnostic);
            }
        }
    }
    errors.extend(warnings);
    errors.sort_by_key(|diagnostic| diagnostic.span);
    errors
}

/// The text of `run-tests`, if the program has tests and does not define it.
pub fn run_tests(fragments: &[Fragment], layout: &Layout) -> Option<Vec<u8>> {
    let mut tests = Vec::new();
    for (position, fragment) in fragments.iter().enumerate() {
        for label in &fragment.labels {
            let name = fragment.name(label.name);
            if name == b"run-tests" {
                return None;
            }
            if name.starts_with(b"test-") && layout.placement(fragments, position, label.offset).in_code {
                tests.push(name);
            }
        }
    }
    (!tests.is_empty()).then(|| [b"run-tests:\n", &run_tests_text(tests, "", "")[..]].concat())
}

/// The body of `run-tests`: the lines `before`, a call of each test, the lines `after`, and a return.
pub fn run_tests_text(tests: impl IntoIterator<Item = impl AsRef<[u8]>>, before: &str, after: &str) -> Vec<u8> {
    let mut text = before.as_bytes().to_vec();
    for test in tests {
        text.extend([b"  e8/call ", test.as_ref(), b"/disp32\n"].concat());
    }
    text.extend([after, "  c3/return\n"].concat().bytes());
    text
}

fn entry_point(resolver: &Resolver, name: &str) -> Result<u32, Box<Diagnostic>> {
    let Some(definition) = resolver.labels.find(name.as_bytes()) else {
        let error = Diagnostic::error("missing-entry", Span::default(), format!("the program has no `{name}` label"));
        let error = error.with_help(format!("put the line `{name}:` before the first instruction to run"));
        let near = resolver.near_name(name.as_bytes());
        return Err(near.into_iter().fold(error, |error, (_, near)| resolver.with_definition(error, near)).into());
    };
    let point = resolver.point_of(definition);
    if point.is_runnable {
        return Ok(point.address);
    }
    let span = definition.span(resolver.fragments);
    let error = Diagnostic::error("entry-in-data", span, format!("`{name}` is data, so it cannot be run"));
    Err(error.with_help("move it under `== code`").into())
}
