//! Loop rotation. A loop that tests at the top gets a copy of the test before it, and so comes to test at the bottom.
//! Its body is then sure to run once it is entered, and what never changes in it can move out.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::{Block, Effects, Function};
use crate::optimize::ssa;

const LARGEST_COPIED_HEADER: usize = 20;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let chosen = flow.loops.ids().filter(|&id| tests_at_top(function, &flow, id));
    let chosen: Vec<_> = chosen.filter_map(|id| Some((flow.entry_of(function, id)?, flow.loops[id].header))).collect();
    for &(entry, header) in &chosen {
        copy_region(function, entry, &[header]);
    }
    ssa::construct(function);
    !chosen.is_empty()
}

fn tests_at_top(function: &Function, flow: &Flow, id: LoopId) -> bool {
    let header = flow.loops[id].header;
    let exits = |block: Block| function.successors(block).iter().any(|edge| !flow.contains(id, edge.block));
    let ends_with_test = |latch: Block| {
        function.first(latch) == Some(function.terminator(latch))
            && matches!(*function.predecessors(latch), [source] if exits(source.block))
    };
    let mut latches =
        function.predecessors(header).iter().map(|edge| edge.block).filter(|&block| flow.contains(id, block));
    let body = || function.values(header).filter(|&value| !function.op(value).is_phi());
    exits(header)
        && !latches.any(ends_with_test)
        && body().nth(LARGEST_COPIED_HEADER).is_none()
        && !body().any(|value| function.op(value).has(Effects::SIDE_EFFECTS))
}
