//! Unrolling. A small counted loop gets a second copy of its body, and tests its counter only after that one. If the
//! count of rounds is odd, a third copy runs one round first.

use super::fallback::Fallback;
use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::counted::Counted;

use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Block, Edge, Effects, Function, Op, Predicate};
use crate::optimize::ssa;

/// In a larger loop, the counter's share of the time is small already.
const LARGEST_UNROLLED_LOOP: usize = 28;
const FEWEST_KNOWN_ROUNDS: u32 = 16;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let counted = flow.inner_loops().filter_map(|id| Counted::of(function, &flow, id));
    let chosen: Vec<Counted> = counted.filter(|it| !is_cold[it.before] && suits(function, it)).collect();
    let ways: Vec<_> = chosen.iter().map(|counted| fork(function, counted)).collect();
    for (counted, (fallback, odd_way)) in chosen.iter().zip(ways) {
        fallback.copy_loop(function);
        copy_region(function, Edge { block: odd_way, index: 0 }, counted.blocks());
        copy_region(function, Edge { block: counted.latch, index: 0 }, counted.blocks());
        let onward = function.predecessors(counted.latch)[0].index;
        function.keep_successor(counted.bottom, onward as usize);
    }
    ssa::construct(function);
    !chosen.is_empty()
}

fn suits(function: &Function, counted: &Counted) -> bool {
    let values = function.values_in(counted.blocks());
    let step = counted.step(function, counted.counter).and_then(|step| function.as_constant(step));
    let ends = function.as_constant(counted.first(function, counted.counter)).zip(function.as_constant(counted.limit));
    matches!((counted.test, step), (Predicate::LESS, Some(1)) | (Predicate::GREATER, Some(-1)))
        && ends.is_none_or(|(first, limit)| first.abs_diff(limit) >= FEWEST_KNOWN_ROUNDS)
        && values.len() <= LARGEST_UNROLLED_LOOP
        && !values.iter().any(|&value| function.op(value).has(Effects::SIDE_EFFECTS))
}

/// Gives a loop two more ways in: one for a counter that starts beyond its limit, which range analysis can nearly
/// always rule out, and the block that an odd count of rounds goes through.
fn fork(function: &mut Function, counted: &Counted) -> (Fallback, Block) {
    let (entry, first) = (function.successors(counted.before)[0], counted.first(function, counted.counter));
    let arguments = function.arguments(entry);
    let fallback = Fallback::unless(function, counted, &[(counted.test, first, counted.limit)]);
    let (inside, odd_way) = (function.successors(counted.before)[0].block, function.new_block());
    let jump = function.terminator(inside);
    let difference = function.insert_before(jump, Op::Subtract, &[counted.limit, first]);
    let (parity, zero) = (function.insert_with_number(jump, Op::And, difference, 1), function.constant(0));
    function.divert(inside, (Predicate::EQUAL, parity, zero), odd_way);
    function.jump(odd_way, entry.block, &arguments, function.location(jump));
    (fallback, odd_way)
}
