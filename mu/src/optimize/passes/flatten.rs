//! Full unrolling. A loop that is sure to end within a few iterations becomes that many copies of its body.
//!
//! ```text
//! i = 0; do { a[i] += 1 } while ++i < 3    =>    a[0] += 1; a[1] += 1; a[2] += 1
//! ```
//!
//! The counter is then a constant in each copy, so checks fold away and a small array can be promoted. Copying code
//! changes nothing that runs. The loop itself stays behind the last copy, until `branches` finds that none leads to it.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::{Block, Edge, Function, Op, Value};
use crate::optimize::ssa;

/// The most iterations, and the most instructions that all the copies may have.
#[derive(Clone, Copy)]
struct Limit {
    iterations: usize,
    size: usize,
}

/// A longer loop may be better off with vectors.
const USUALLY: Limit = Limit { iterations: 8, size: 400 };
const OVER_SMALL_ARRAY: Limit = Limit { iterations: 16, size: 900 };
/// A function may grow by this many instructions, and by its own size.
const FIXED_GROWTH: usize = 2000;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let (dominators, is_cold) = (Dominators::of(function, &flow), flow.cold_blocks(function));
    let mut room = FIXED_GROWTH + function.size();
    let mut chosen = Vec::new();
    for id in flow.inner_loops().filter(|&id| !is_cold[flow.loops[id].header]) {
        let body = function.values_in(flow.blocks_of(id));
        let limit = if body.iter().any(|&it| indexes_small_array(function, it)) { OVER_SMALL_ARRAY } else { USUALLY };
        if let Some(count) = most_iterations(function, &flow, &dominators, id, limit.iterations)
            && count * body.len() <= limit.size.min(room)
            && !function.has_side_effects(&body)
        {
            room -= count * body.len();
            chosen.push((id, count));
        }
    }
    for &(id, count) in &chosen {
        for _ in 0..count {
            let entry = flow.entry_of(function, id).expect("each copy leads on to the loop");
            copy_region(function, entry, flow.blocks_of(id));
        }
    }
    ssa::construct(function);
    !chosen.is_empty()
}

fn indexes_small_array(function: &Function, value: Value) -> bool {
    let array = function.made_by(value, Op::Offset).map(|(array, _)| function.op(array));
    matches!(array, Some(Op::Slot(slot)) if !function.slots[slot].is_pinned)
}

/// The iteration in which a test of a counter ends the loop at the latest, if that is no later than `most`.
fn most_iterations(
    function: &Function,
    flow: &Flow,
    dominators: &Dominators,
    id: LoopId,
    most: usize,
) -> Option<usize> {
    let (header, latch) = (flow.loops[id].header, flow.latch_of(function, id)?);
    let entry = function.target(flow.entry_of(function, id)?);
    let back = *function.successors(latch).iter().find(|edge| edge.block == header)?;
    let by_test_in = |block: Block| {
        let test = function.comparison(function.terminator(block)).filter(|_| dominators.dominates(block, latch))?;
        let (counter, added) = function.made_with_constant(test.left, Op::Add).unwrap_or((test.left, 0));
        let next = function.is_phi_of(counter, header).then(|| function.argument(counter, back))?;
        let (_, step) = function.made_with_constant(next, Op::Add).filter(|&(old, _)| old == counter)?;
        let (first, limit) =
            (function.as_constant(function.argument(counter, entry))?, function.as_constant(test.right)?);
        let tested = std::iter::successors(Some(first.wrapping_add(added)), |it| Some(it.wrapping_add(step)));
        let mut ways = tested.map(|it| function.target(Edge::branch_from(block, test.predicate.holds(it, limit))));
        Some(1 + ways.by_ref().take(most).position(|way| !flow.contains(id, way.block))?)
    };
    flow.blocks_of(id).iter().filter_map(|&block| by_test_in(block)).min()
}
