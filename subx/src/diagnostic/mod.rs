//! Errors and warnings as data, for both languages. Rendering them is the caller's job.

pub mod suggest;

use std::ops::Range;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// There is no output.
    Error,
    /// The output is still made.
    Warning,
}

/// A range of bytes in one of the sources. A fault of the whole program has an empty one in the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The source's position in the list that was passed in. The Mu compiler numbers its library's files after those.
    pub file: u32,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The offsets, for slicing the source's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A second place that explains a diagnostic, such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The related place.
    pub span: Span,
    /// What it has to do with the problem.
    pub message: String,
}

/// One problem in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the build.
    pub severity: Severity,
    /// The kind of problem, in kebab case: `unknown-variable`.
    pub code: &'static str,
    /// What is wrong, in plain words. The wording may change in any release, so match on `code` instead.
    pub message: String,
    /// The guilty word.
    pub span: Span,
    /// Related places.
    pub notes: Vec<Note>,
    /// The fix, where there is one.
    pub help: Option<String>,
}

#[doc(hidden)]
impl Diagnostic {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Error, code, message: message.into(), span, notes: Vec::new(), help: None }
    }

    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// A result together with all diagnostics.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome<T> {
    /// Absent exactly when some diagnostic is an error.
    pub output: Option<T>,
    /// In order of file and position, except that SubX lists the faults of single lines before those of linking.
    pub diagnostics: Vec<Diagnostic>,
}

#[doc(hidden)]
impl<T> Outcome<T> {
    /// Sorts the diagnostics, and makes the output unless one of them is an error.
    pub fn unless_errors(mut diagnostics: Vec<Diagnostic>, output: impl FnOnce() -> T) -> Self {
        diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
        let failed = diagnostics.iter().any(Diagnostic::is_error);
        Outcome { output: (!failed).then(output), diagnostics }
    }
}
