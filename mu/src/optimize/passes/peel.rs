//! Loop peeling. A check that is the same each time round cannot move above one that differs, since the first to fail
//! must be the one reported. With the first round copied out of the loop, value numbering removes it from the rest.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::{Effects, Function, Regions, Value};
use crate::optimize::ssa;

const LARGEST_PEELED_LOOP: usize = 100;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let chosen = flow.loops.ids().filter(|&id| repeats_itself(function, &flow, &dominators, id));
    let chosen: Vec<_> = chosen.filter_map(|id| Some((flow.entry_of(function, id)?, id))).collect();
    for &(entry, id) in &chosen {
        copy_region(function, entry, flow.blocks_of(id));
    }
    ssa::construct(function);
    !chosen.is_empty()
}

fn repeats_itself(function: &Function, flow: &Flow, dominators: &Dominators, id: LoopId) -> bool {
    let Some(latch) = flow.latch_of(function, id).filter(|_| flow.loops[id].height == 0) else { return false };
    let values = function.values_in(flow.blocks_of(id));
    let writes = values.iter().fold(Regions::NONE, |writes, &value| writes | function.op(value).writes());
    let is_repeated = |&value: &Value| {
        let op = function.op(value);
        let is_constant_load = op.has(Effects::MAY_LOAD) && op.access().is_some_and(|at| !at.regions.overlaps(writes));
        (is_constant_load || op.is_repeatable() && op.has(Effects::MAY_ABORT))
            && function.operands(value).iter().all(|&operand| flow.is_invariant(function, id, operand))
            && function.block_of(value).is_some_and(|block| dominators.dominates(block, latch))
    };
    values.len() <= LARGEST_PEELED_LOOP && values.iter().any(is_repeated)
}
