//! Shows errors and warnings on stderr, for people or as JSON. Whatever the input holds, a report is of bounded size
//! and has no character that a terminal would obey.

mod human;
mod json;
mod place;
pub mod printable;

use crate::files::input::{Input, Refusal};
use crate::files::output;
use crate::status::Reported;
use crate::system::streams;
use clap::ValueEnum;
use place::{Locator, Place};
pub use printable::printable_lines;
use std::io::IsTerminal;
use subx::Diagnostic;

/// The most errors and warnings that one run shows.
const SHOWN_LIMIT: usize = 100;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

/// A problem of any origin, ready to be shown.
struct Problem<'a> {
    is_error: bool,
    code: &'a str,
    message: &'a str,
    file: Option<&'a str>,
    place: Option<Place<'a>>,
    notes: Vec<(&'a str, Option<Place<'a>>)>,
    help: Option<&'a str>,
}

impl<'a> Problem<'a> {
    fn error(code: &'a str, message: &'a str) -> Self {
        Problem { is_error: true, code, message, file: None, place: None, notes: Vec::new(), help: None }
    }

    fn locate(diagnostic: &'a Diagnostic, locator: &mut Locator<'a>) -> Self {
        let place = locator.locate(diagnostic.span);
        Problem {
            is_error: diagnostic.is_error(),
            file: place.as_ref().map(|place| place.file).or(locator.input_of(diagnostic.span)),
            place,
            notes: diagnostic.notes.iter().map(|note| (&*note.message, locator.locate(note.span))).collect(),
            help: diagnostic.help.as_deref(),
            ..Problem::error(diagnostic.code, &diagnostic.message)
        }
    }
}

/// How many problems there were, shown or not.
struct Tally {
    errors: usize,
    warnings: usize,
}

/// Shows a library's diagnostics in their order. Past the limit, warnings give way to errors.
pub fn diagnostics(diagnostics: &[Diagnostic], inputs: &[Input], target: mu::Target, format: Format) {
    if diagnostics.is_empty() {
        return;
    }
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let mut warnings_seen = 0;
    let has_room = |diagnostic: &&Diagnostic| {
        warnings_seen += usize::from(!diagnostic.is_error());
        diagnostic.is_error() || errors + warnings_seen <= SHOWN_LIMIT
    };
    let mut locator = Locator::new(inputs, target);
    let problems = diagnostics.iter().filter(has_room).map(|diagnostic| Problem::locate(diagnostic, &mut locator));
    show(problems, Some(Tally { errors, warnings: diagnostics.len() - errors }), format);
}

/// Shows why whole files cannot be used.
pub fn refusals(refusals: &[Refusal], format: Format) -> Reported {
    let problems = refusals.iter().map(|refusal| Problem {
        file: Some(&refusal.file),
        help: refusal.help,
        ..Problem::error(refusal.code, &refusal.message)
    });
    show(problems, Some(Tally { errors: refusals.len(), warnings: 0 }), format);
    Reported
}

/// Shows an error that is not about the input.
pub fn failure(code: &str, message: &str, format: Format) {
    show([Problem::error(code, message)].into_iter(), None, format);
}

/// Prints text that is for people, and may quote the input.
pub fn print_text(text: &str) -> anyhow::Result<()> {
    output::print(printable_lines(text))
}

/// Prints source text: exactly for a file or a pipe, and harmlessly for a terminal.
pub fn print_source(text: &[u8]) -> anyhow::Result<()> {
    if std::io::stdout().is_terminal() {
        print_text(&String::from_utf8_lossy(text).replace("\r\n", "\n"))
    } else {
        output::print(text)
    }
}

fn show<'a>(problems: impl Iterator<Item = Problem<'a>>, tally: Option<Tally>, format: Format) {
    let problems: Vec<_> = problems.take(SHOWN_LIMIT).collect();
    let summary = tally.filter(|tally| tally.errors + tally.warnings > 1);
    let text = match format {
        Format::Human => human::render(&problems, summary),
        Format::Json => json::render(&problems, summary),
    };
    streams::write_stderr(&text);
}

impl Tally {
    fn is_cut_short(&self) -> bool {
        self.errors + self.warnings > SHOWN_LIMIT
    }

    fn describe(&self) -> String {
        let counts: Vec<_> = [(self.errors, "error"), (self.warnings, "warning")]
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
            .collect();
        let counts = counts.join(" and ");
        // Far past our limit, the libraries stop looking.
        if self.is_cut_short() {
            format!("at least {counts}; only {SHOWN_LIMIT} are shown")
        } else {
            format!("{counts} in all")
        }
    }
}
