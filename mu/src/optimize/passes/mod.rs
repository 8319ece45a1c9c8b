//! The passes, one to a file. Each opens with an example and the reason that it is sound, and has its tests in
//! `tests/optimizer/passes`.
//!
//! A pass takes a function that the verifier accepts and leaves one. Those that move or copy code also expect what
//! `branches` leaves: no edge from a branch to a block with several predecessors.

mod branches;
mod bytes;
mod cases;
mod constants;
mod copies;
mod counters;
mod dead;
mod divide;
mod facts;
mod fallback;
#[cfg(test)]
mod filetests;
mod flatten;
mod fold;
mod guard;
mod hoist;
pub mod inline;
mod literals;
mod multiply;
mod numbering;
mod outer;
mod peel;
mod pin;
mod promote;
mod ranges;
mod reassociate;
mod rebase;
mod recurrences;
mod recursion;
mod reindex;
mod relay;
mod returns;
mod rotate;
mod selects;
mod sink;
mod switch;
mod tail;
mod thread;
mod unroll;
mod vectorize;
mod version;
mod widen;

use super::ir::Function;

/// A pass that needs nothing but the function.
#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    /// Tells whether it has changed anything.
    pub run: fn(&mut Function) -> bool,
}

/// Makes a constant for each pass, named for its module, and the list of all.
macro_rules! passes {
    ($($constant:ident = $module:ident,)*) => {
        $(pub const $constant: Pass = Pass { name: stringify!($module), run: $module::run };)*
        /// In the order of their first runs.
        pub const ALL: &[Pass] = &[$($constant),*];
    };
}

passes! {
    PROMOTE = promote,
    NUMBERING = numbering,
    DEAD = dead,
    BRANCHES = branches,
    CONSTANTS = constants,
    RANGES = ranges,
    THREAD = thread,
    RETURNS = returns,
    TAIL = tail,
    RECURSION = recursion,
    CASES = cases,
    COPIES = copies,
    SELECTS = selects,
    ROTATE = rotate,
    FLATTEN = flatten,
    DIVIDE = divide,
    HOIST = hoist,
    GUARD = guard,
    PEEL = peel,
    OUTER = outer,
    VERSION = version,
    VECTORIZE = vectorize,
    WIDEN = widen,
    BYTES = bytes,
    RECURRENCES = recurrences,
    COUNTERS = counters,
    REBASE = rebase,
    RELAY = relay,
    UNROLL = unroll,
    LITERALS = literals,
    REASSOCIATE = reassociate,
    MULTIPLY = multiply,
    SINK = sink,
    REINDEX = reindex,
    SWITCH = switch,
    PIN = pin,
}
