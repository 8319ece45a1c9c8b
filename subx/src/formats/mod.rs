//! Files: takes a linked program and returns the bytes of a file, or reads such a file back.

mod dwarf;
pub mod elf;
pub mod executable;
mod flat;
mod line_table;
pub mod linux;
mod locations;
pub mod objects;
pub mod output;
mod relocatable;
mod room;
