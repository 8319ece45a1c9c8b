//! SubX: 32-bit x86 machine code, written as hex with named operands.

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
    pub use crate::syntax::label::{escape as escape_label, is_valid as is_valid_label, source_name};
}
