//! What the commands need of the operating system, other than files.

pub mod child;
pub mod fatal;
pub mod signals;
pub mod streams;
pub mod threads;
