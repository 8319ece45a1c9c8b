//! What both ways through the compiler share: the writer of SubX, its labels and marks, and what they hand the linker.

pub mod code;
pub mod labels;
pub mod marks;
pub mod tables;
pub mod unit;
