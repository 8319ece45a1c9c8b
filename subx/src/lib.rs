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

mod assemble;
mod decode;
mod diagnostic;
mod disassemble;
mod dwarf;
mod elf;
mod emulator;
mod executable;
mod expand;
mod explain;
mod fragment;
mod link;
mod listing;
mod marks;
mod notation;
mod options;
mod outline;
mod output;
mod parallel;
mod source;
mod suggest;
mod syntax;

pub use assemble::{assemble, expand, listing};
pub use diagnostic::{Diagnostic, Note, Outcome, Severity, Span};
pub use disassemble::disassemble;
pub use executable::ElfError;
pub use explain::{ExplainError, explain};
pub use options::{Flavour, Options};
pub use source::Source;

// As unstable as `internal`.
#[doc(hidden)]
pub mod x86;

/// What the Mu compiler and the commands need. None of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::decode::{DecodeError, Instruction, decode};
    pub use crate::executable::Executable;
    pub use crate::explain::opcode_reference;
    pub mod outline {
        pub use crate::outline::*;
    }
    pub mod emulator {
        pub use crate::emulator::*;
    }
    pub use crate::assemble::link;
    pub use crate::fragment::Fragment;
    pub use crate::syntax::BYTE_ORDER_MARK;
    pub use crate::syntax::label::{escape as escape_label, is_valid as is_valid_label};
    pub use crate::syntax::scan::positions;
    pub use crate::syntax::word::{is_number, signed_hex};
}
