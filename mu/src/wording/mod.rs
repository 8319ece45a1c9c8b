//! What takes a closer look at a problem: related places, near names, and fixes for particular mistakes.

mod declarations;
pub mod forms;
pub mod names;
pub mod syntax;
