//! What both ways through the compiler hand to the linker.

pub mod labels;
pub mod unit;
