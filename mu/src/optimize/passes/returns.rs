//! Copies a function's shared `return` into two kinds of predecessor. An early exit can then do without the prologue,
//! and a call of the function itself becomes a tail call, which `tail` can turn into a jump.
//!
//! ```text
//! b1: v1 = result v0, 0             b1: v1 = result v0, 0
//!     jump b3                =>         jump b4
//! b3: v2 = phi b1:v1, b2:0          b4: return v1
//!     return v2
//! ```
//!
//! The copied block holds only phis and the return, so each path returns what it did.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::{Block, Edge, Function, Op};

/// A smaller function may need no branch at all, once `selects` has run.
const SMALLEST_FUNCTION: usize = 24;

pub fn run(function: &mut Function) -> bool {
    let mut chosen: Vec<Edge> = Vec::new();
    for block in function.blocks() {
        if function.op(function.first_after_phis(block)) == Op::Return {
            let gains =
                |source: &&Edge| ends_with_own_call(function, source.block) || is_early_exit(function, source.block);
            chosen.extend(function.predecessors(block).iter().filter(gains));
        }
    }
    let mut has_changed = false;
    for source in chosen {
        let block = function.target(source).block;
        // The last predecessor has the block to itself.
        if function.predecessors(block).len() > 1 {
            copy_region(function, source, &[block]);
            has_changed = true;
        }
    }
    has_changed
}

/// Only sums may follow the call.
fn ends_with_own_call(function: &Function, block: Block) -> bool {
    let mut cursor = function.previous(function.terminator(block));
    while let Some(value) = cursor {
        if !matches!(function.op(value), Op::Result(..) | Op::Add) {
            return function.is_own_call(value);
        }
        cursor = function.previous(value);
    }
    false
}

fn is_early_exit(function: &Function, block: Block) -> bool {
    let follows_entry = matches!(*function.predecessors(block), [source] if source.block == Function::ENTRY);
    follows_entry && function.size() >= SMALLEST_FUNCTION
}
