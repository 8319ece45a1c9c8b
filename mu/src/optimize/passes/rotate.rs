//! Loop rotation. A loop that tests at the top gets a copy of the test before it, and so comes to test at the bottom.
//!
//! ```text
//! while test { body }    =>    if test { do { body } while test }
//! ```
//!
//! The same instructions run in the same order. But the body is now sure to run once the loop is entered, so what never
//! changes in it can be hoisted, and an iteration takes one branch and not two.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::{Block, Function};
use crate::optimize::ssa;

const LARGEST_COPIED_HEADER: usize = 20;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let mut chosen = Vec::new();
    for id in flow.loops.ids() {
        let header = flow.loops[id].header;
        if let Some(entry) = flow.entry_of(function, id)
            && tests_only_at_top(function, &flow, id)
            && function.is_small_block(header, LARGEST_COPIED_HEADER)
        {
            chosen.push((entry, header));
        }
    }
    for &(entry, header) in &chosen {
        copy_region(function, entry, &[header]);
    }
    ssa::construct(function);
    !chosen.is_empty()
}

fn tests_only_at_top(function: &Function, flow: &Flow, id: LoopId) -> bool {
    let header = flow.loops[id].header;
    let can_exit = |block: Block| function.successors(block).iter().any(|edge| !flow.contains(id, edge.block));
    let follows_test = |latch: Block| {
        let only_jumps = function.first(latch) == Some(function.terminator(latch));
        only_jumps && matches!(*function.predecessors(latch), [source] if can_exit(source.block))
    };
    let tests_at_bottom =
        function.predecessors(header).iter().any(|edge| flow.contains(id, edge.block) && follows_test(edge.block));
    can_exit(header) && !tests_at_bottom
}
