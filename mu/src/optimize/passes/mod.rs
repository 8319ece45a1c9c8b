//! The passes, one to a file.

pub mod branches;
pub mod constants;
pub mod dead;
mod divide;
mod facts;
mod fallback;
mod fold;
pub mod hoist;
pub mod inline;
pub mod literals;
pub mod multiply;
pub mod numbering;
pub mod peel;
pub mod promote;
pub mod ranges;
pub mod rebase;
pub mod recursion;
pub mod reindex;
pub mod returns;
pub mod rotate;
pub mod selects;
pub mod sink;
pub mod tail;
pub mod thread;
pub mod unroll;
pub mod version;
