//! SubX: 32-bit x86 machine code, written as hex with named operands.

mod diagnostic;
mod source;

pub use diagnostic::{Diagnostic, Note, Outcome, Severity, Span};
pub use source::Source;
