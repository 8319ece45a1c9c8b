//! Reads sources and writes results.

pub mod input;
pub mod output;
pub mod replace;
