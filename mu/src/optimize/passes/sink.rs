//! Moves arithmetic down to the last block that dominates all its uses, if that runs less often. So what only an error
//! message or one arm of a branch needs costs the other paths nothing.
//!
//! ```text
//! b0: v1 = multiply v0, v0          b0: branch = v0, 0, b1, b2
//!     branch = v0, 0, b1, b2   =>   b1: v1 = multiply v0, v0
//! b1: return v1                         return v1
//! ```
//!
//! A pure instruction gives the same wherever it stands, and its operands dominate its new place as they did its old.

use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{At, Function, Op};

/// A move must save more than the frequencies' rounding errors could.
const LARGEST_SHARE: f32 = 0.9;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let (dominators, frequency) = (Dominators::of(function, &flow), flow.frequencies(function));
    let mut after_phis = function.per_block(At::Start(Function::ENTRY));
    for &block in &flow.order {
        after_phis[block] = function.phis(block).last().map_or(At::Start(block), |&phi| At::After(phi));
    }
    let mut has_changed = false;
    // Backwards, so that a value is put in front of its users, which have moved already.
    for value in function.values_in(&flow.order).into_iter().rev() {
        if !function.op(value).is_pure() {
            continue;
        }
        let home = function.home(value);
        let uses = function.users(value).map(|(user, index)| function.block_of_use(user, index));
        let Some(target) = uses.reduce(|a, b| dominators.common_ancestor(a, b)) else { continue };
        let enters_loop = flow.loop_of(target).is_some_and(|id| !flow.contains(id, home));
        // Next to its access, an address costs no instruction.
        let is_better = frequency[target] < LARGEST_SHARE * frequency[home] || function.op(value) == Op::Offset;
        if target != home && is_better && !enters_loop {
            function.move_to(value, after_phis[target]);
            has_changed = true;
        }
    }
    has_changed
}
