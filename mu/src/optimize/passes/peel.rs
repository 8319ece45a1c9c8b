//! Loop peeling: copies a loop's first iteration out of it.
//!
//! ```text
//!                                      check i; check n; ...; leave if done
//! loop { check i; check n; ... }  =>   loop { check i; check n; ... }
//! ```
//!
//! A check that is the same in each iteration cannot be hoisted above one that differs, since the first to fail must be
//! the one reported. After peeling, the copy dominates it, and value numbering removes it from the loop. So it is with
//! a load that such a check guards. Copying code changes nothing that runs.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::{Effects, Function, Op, Regions};
use crate::optimize::ssa;

const LARGEST_PEELED_LOOP: usize = 100;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let mut chosen = Vec::new();
    for id in flow.inner_loops() {
        if let Some(entry) = flow.entry_of(function, id)
            && repeats_work(function, &flow, &dominators, id)
        {
            chosen.push((entry, id));
        }
    }
    for &(entry, id) in &chosen {
        copy_region(function, entry, flow.blocks_of(id));
    }
    ssa::construct(function);
    !chosen.is_empty()
}

/// Whether a loop is small, and every iteration makes the same check or loads the same value.
fn repeats_work(function: &Function, flow: &Flow, dominators: &Dominators, id: LoopId) -> bool {
    let Some(latch) = flow.latch_of(function, id) else { return false };
    let values = function.values_in(flow.blocks_of(id));
    if values.len() > LARGEST_PEELED_LOOP {
        return false;
    }
    let writes: Regions = values.iter().map(|&value| function.op(value).writes()).collect();
    values.iter().any(|&value| {
        let can_be_reused = match function.op(value) {
            Op::Load(access) => !access.regions.intersects(writes),
            op => op.is_repeatable() && op.has(Effects::MAY_ABORT),
        };
        can_be_reused
            && flow.has_invariant_operands(function, id, value)
            && dominators.dominates(function.home(value), latch)
    })
}
