//! What every stage reports when a rule fails: the kind of problem and its place.
//!
//! [`kinds`] has a row for each kind, with its code, message and usual fix. A stage that can say more, such as related
//! places or the fix for a particular mistake, does so in its own `wording`.

pub mod kinds;
mod place;

use std::borrow::Cow;

use subx::{Diagnostic, Severity, Span};

pub use self::place::{File, Word};

/// One kind of error or warning. In its texts `{0}` is the guilty word, and `{1}` and on are further details.
#[derive(Debug)]
pub struct Problem {
    pub code: &'static str,
    pub severity: Severity,
    pub message: &'static str,
    /// Empty if there is no usual fix.
    pub help: &'static str,
}

/// Why a rule failed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Refusal(Option<Box<Diagnostic>>);

pub type Checked<T = ()> = Result<T, Refusal>;

impl Refusal {
    /// An error that is reported elsewhere explains it.
    pub const FOLLOW_ON: Self = Refusal(None);

    pub fn report(self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.extend(self.0.map(|diagnostic| *diagnostic));
    }

    pub fn has_error(&self) -> bool {
        self.0.is_some()
    }

    pub fn is(&self, problem: &Problem) -> bool {
        self.0.as_ref().is_some_and(|diagnostic| diagnostic.code == problem.code)
    }

    pub fn is_within(&self, outer: Span) -> bool {
        self.0.as_ref().is_some_and(|diagnostic| (outer.start..outer.end).contains(&diagnostic.span.start))
    }

    pub fn note(self, span: Span, message: impl Into<String>) -> Self {
        Refusal(self.0.map(|diagnostic| Box::new(diagnostic.with_note(span, message))))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Refusal(self.0.map(|diagnostic| Box::new(diagnostic.with_help(help))))
    }

    /// Replaces the usual fix if there is a better one.
    pub fn help_if(self, help: Option<impl Into<String>>) -> Self {
        help.into_iter().fold(self, Self::help)
    }
}

pub trait Report<T> {
    fn or_report(self, diagnostics: &mut Vec<Diagnostic>) -> Option<T>;
}

impl<T> Report<T> for Checked<T> {
    fn or_report(self, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
        self.map_err(|refusal| refusal.report(diagnostics)).ok()
    }
}

impl File<'_> {
    #[cold]
    pub fn refuse(self, problem: &'static Problem, word: Word) -> Refusal {
        self.refuse_with(problem, word, &[])
    }

    #[cold]
    pub fn refuse_with(self, problem: &'static Problem, word: Word, details: &[&[u8]]) -> Refusal {
        let fill = |template: &str| {
            let mut pieces = template.split('{');
            let mut text = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                match piece.as_bytes() {
                    [b'0', b'}', ..] => text += &(show(word) + &piece[2..]),
                    [digit @ b'1'..=b'9', b'}', ..] => {
                        text += &(show(details[usize::from(digit - b'1')]) + &piece[2..])
                    }
                    _ => text = text + "{" + piece,
                }
            }
            text
        };
        let mut diagnostic = Diagnostic::error(problem.code, self.span(word), fill(problem.message));
        diagnostic.severity = problem.severity;
        diagnostic.help = (!problem.help.is_empty()).then(|| fill(problem.help));
        Refusal(Some(Box::new(diagnostic)))
    }
}

/// Source text for a message, cut short if it is long.
pub fn show(word: Word<'_>) -> Cow<'_, str> {
    const LONGEST: usize = 120;
    if word.len() <= LONGEST {
        return String::from_utf8_lossy(word);
    }
    format!("{}...", String::from_utf8_lossy(&word[..LONGEST]).trim_end_matches(char::REPLACEMENT_CHARACTER)).into()
}

/// "did you mean ...?", if some candidate is a slip of the fingers away.
pub fn did_you_mean<'c>(word: Word, candidates: impl IntoIterator<Item = Word<'c>>) -> Option<String> {
    let others = candidates.into_iter().filter(|&name| name != word);
    let nearest = subx::internal::nearest(word, others.map(|name| (name, name)))?;
    Some(format!("did you mean `{}`?", show(nearest)))
}

/// `1 argument`, `2 arguments`, `no arguments`
pub fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}
