//! The compiler from Mu, a memory-safe language whose statements are about one x86 instruction each, to SubX.
//!
//! The functions here do no I/O and never panic on bad input. Each takes sources, and returns its result together with
//! every diagnostic. A source whose name ends in `.subx` is SubX, and any other is Mu. The standard library is built in.
//!
//! ```
//! use mu::{Options, Source};
//!
//! let sources = [Source::new("answer.mu", "fn main -> _: int {\n  return 42\n}\n")];
//! let mut options = Options::default();
//! options.optimize = true;
//! let executable = mu::build(&sources, &options).output.unwrap();
//! assert!(executable.starts_with(b"\x7fELF"));
//! ```
//!
//! Large programs are compiled on all threads of the current rayon pool. The result never depends on their number.

#![forbid(unsafe_code)]

// The stages, in the order of docs/architecture.md: syntax, program, check, translate or optimize through writer, and
// link. `compile` runs them, and `editor` answers questions with them. Any of them may use the other three modules.
mod check;
mod compile;
mod editor;
mod link;
mod optimize;
mod options;
mod problem;
mod program;
mod syntax;
mod target;
mod translate;
mod writer;

pub use subx::{Diagnostic, Flavour, Note, Outcome, Severity, Source, Span};

pub use self::options::Options;
pub use self::target::Target;

/// The files of the default target's standard library: see [`Target::library`].
pub static LIBRARY: &[Source] = Target::LINUX.library();

/// Finds every error and warning in a program for the default target.
///
/// ```
/// let text = b"fn main -> _: int {\n  return answer\n}\n";
/// let outcome = mu::check(&[mu::Source::new("answer.mu", text)]);
/// assert!(outcome.output.is_none());
/// assert_eq!(&text[outcome.diagnostics[0].span.range()], b"answer");
/// ```
pub fn check(sources: &[Source]) -> Outcome<()> {
    check_with(sources, &Options::default())
}

/// Like [`check`], for the target that the options name.
pub fn check_with(sources: &[Source], options: &Options) -> Outcome<()> {
    compile::check(sources, options.target)
}

/// Compiles a program to complete SubX text: its own functions, then the parts of the library that they reach.
///
/// ```
/// let sources = [mu::Source::new("answer.mu", "fn main -> _: int {\n  return 42\n}\n")];
/// let text = mu::emit(&sources, &mu::Options::default()).output.unwrap();
/// assert!(String::from_utf8(text).unwrap().contains("bb/copy/ebx 0x2a/imm32"));
/// ```
pub fn emit(sources: &[Source], options: &Options) -> Outcome<Vec<u8>> {
    compile::emit(sources, &options.into())
}

/// Compiles a program to an i386 ELF executable: the same one that [`subx::assemble`] makes of [`emit`]'s text.
///
/// ```
/// let sources = [mu::Source::new("answer.mu", "fn main -> _: int {\n  return 42\n}\n")];
/// let text = mu::emit(&sources, &Default::default()).output.unwrap();
/// let assembled = subx::assemble(&[mu::Source::new("answer.subx", &text)], &Default::default());
/// assert_eq!(mu::build(&sources, &Default::default()).output, assembled.output);
/// ```
pub fn build(sources: &[Source], options: &Options) -> Outcome<Vec<u8>> {
    compile::build(sources, &options.into())
}

/// What the commands and the tests need. None of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::check::{built_in_verbs, describe_forms};
    pub use crate::compile::{Test, build, emit, tests};
    pub use crate::editor::analysis::{Analysis, Completion, Item, Kind, Mention, intended_target, is_start_file};
    pub use crate::editor::format::{first_difference, format};
    pub use crate::options::Settings;
    pub use crate::problem::kinds::PROBLEMS;
    pub use crate::syntax::language::Language;

    pub use crate::optimize::PASSES;
    pub use crate::program::primitives::{
        CONDITIONS, Class, Condition, FORMS, Flags, Form, Operation, Shape, Test as ConditionTest,
    };
}
