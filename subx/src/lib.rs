//! SubX: 32-bit x86 machine code, written as hex with named operands.

mod assemble;
mod decode;
mod diagnostic;
mod emulator;
mod executable;
mod notation;
mod options;
mod source;

pub use assemble::{assemble, expand, listing};
pub use diagnostic::{Diagnostic, Note, Outcome, Severity, Span};
pub use executable::ElfError;
pub use options::{Flavour, Options};
pub use source::Source;

#[doc(hidden)]
pub mod x86;

/// What the Mu compiler and the commands need. None of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::decode::{DecodeError, Instruction, decode};
    pub use crate::executable::Executable;
    pub mod emulator {
        pub use crate::emulator::*;
    }
    pub use crate::assemble::{Fragment, link};
}
