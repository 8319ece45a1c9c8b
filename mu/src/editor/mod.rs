//! What an editor asks about a program, and the formatter. Both serve Mu and SubX.

pub mod analysis;
pub mod format;
