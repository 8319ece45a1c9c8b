//! What the commands need of the operating system, other than files.

pub mod signals;
pub mod threads;
