//! Tools that show what SubX text and machine code mean. Nothing here is needed to build a program.

pub mod disassemble;
pub mod expand;
pub mod explain;
pub mod listing;
pub mod outline;
