//! SubX: 32-bit x86 machine code, written as hex with named operands.
//!
//! [`assemble`] makes a Linux executable, and [`disassemble`] turns one back into SubX. [`expand`], [`listing`] and
//! [`explain`] show what the text means. Nothing here does I/O or panics on bad input. Assembling takes [`Source`]s and
//! returns an [`Outcome`], in which each [`Diagnostic`] points at the guilty word.
//!
//! ```
//! use subx::{Options, Source};
//!
//! let text = "== code 0x09000000\nEntry:\n  e9/jump Entyr/disp32\n== data 0x0a000000\n";
//! let outcome = subx::assemble(&[Source::new("spin.subx", text)], &Options::default());
//! assert!(outcome.output.is_none());
//!
//! let error = &outcome.diagnostics[0];
//! assert_eq!(error.code, "undefined-label");
//! assert_eq!(&text[error.span.range()], "Entyr");
//! assert_eq!(error.help.as_deref(), Some("did you mean `Entry`?"));
//! ```
//!
//! Large programs are assembled on all threads of the current rayon pool. The result never depends on their number.

// The stages, each of which uses only those before it, are x86, syntax, preprocess, assemble, link and formats. The
// workbench and the emulator build on them, and `pipeline` runs them in order. Any stage may use the other modules.
mod assemble;
mod diagnostic;
mod emulator;
mod formats;
mod link;
mod options;
mod parallel;
mod pipeline;
mod preprocess;
mod source;
mod syntax;
mod workbench;

pub use diagnostic::{Diagnostic, Note, Outcome, Severity, Span};
pub use formats::executable::ElfError;
pub use options::{Flavour, Format, Options};
pub use pipeline::{assemble, expand, expand_with, listing, listing_with};
pub use source::Source;
pub use workbench::disassemble::{Bits, disassemble, disassemble_raw};
pub use workbench::explain::{ExplainError, explain};

// As unstable as `internal`.
#[doc(hidden)]
pub mod x86;

/// What the Mu compiler and the commands need. None of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::formats::executable::Executable;
    pub use crate::preprocess::Expansion;
    pub mod objects {
        pub use crate::formats::objects::*;
    }
    pub use crate::workbench::explain::opcode_reference;
    pub use crate::x86::decode::{DecodeError, Instruction, decode};
    pub mod outline {
        pub use crate::syntax::outline::*;
        pub use crate::workbench::outline::*;
    }
    pub mod emulator {
        pub use crate::emulator::*;
    }
    pub use crate::assemble::Fragment;
    pub use crate::diagnostic::suggest::{Lookalike, lookalike, nearest};
    pub use crate::link::run_tests_text;
    pub use crate::pipeline::link;
    pub use crate::syntax::BYTE_ORDER_MARK;
    pub use crate::syntax::label::{escape as escape_label, is_plain as is_plain_label, is_valid as is_valid_label};
    pub use crate::syntax::scan::positions;
    pub use crate::syntax::word::{is_number, signed_hex};
}
