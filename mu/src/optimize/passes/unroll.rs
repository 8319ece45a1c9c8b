//! Unrolling. A small counted loop gets a second copy of its body, and tests its counter only after that one. If the
//! count of rounds is odd, a third copy runs one round first.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::counted::Counted;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Block, Edge, Effects, Function, Op, Test, Value};
use crate::optimize::ssa;

/// In a larger loop, the counter's share of the time is small already.
const LARGEST_UNROLLED_LOOP: usize = 28;
const FEWEST_KNOWN_ROUNDS: u32 = 16;
/// How many dominators of a loop are searched for its first test.
const LONGEST_SEARCH: usize = 24;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let (dominators, is_cold) = (Dominators::of(function, &flow), flow.cold_blocks(function));
    let counted = flow.inner_loops().filter_map(|id| Counted::of(function, &flow, id));
    let chosen: Vec<Counted> = counted.filter(|it| !is_cold[it.before] && suits(function, &dominators, it)).collect();
    let odd_ways: Vec<Block> = chosen.iter().map(|counted| fork_by_parity(function, counted)).collect();
    for (counted, odd_way) in chosen.iter().zip(odd_ways) {
        copy_region(function, Edge { block: odd_way, index: 0 }, counted.blocks());
        copy_region(function, Edge { block: counted.latch, index: 0 }, counted.blocks());
        let onward = function.predecessors(counted.latch)[0].index;
        function.keep_successor(counted.bottom, onward as usize);
    }
    ssa::construct(function);
    !chosen.is_empty()
}

/// Whether a loop is small, and sure to make as many rounds as its counter starts from its limit.
fn suits(function: &Function, dominators: &Dominators, counted: &Counted) -> bool {
    let values = function.values_in(counted.blocks());
    let step = counted.step(function, counted.counter).and_then(|step| function.as_constant(step));
    let first = counted.first(function, counted.counter);
    let starts_inside = match (function.as_constant(first), function.as_constant(counted.limit)) {
        (Some(first), Some(limit)) => counted.test.holds(first, limit) && first.abs_diff(limit) >= FEWEST_KNOWN_ROUNDS,
        _ => is_tested_before(function, dominators, counted, first),
    };
    matches!((counted.test, step), (Test::LESS, Some(1)) | (Test::GREATER, Some(-1)))
        && starts_inside
        && values.len() <= LARGEST_UNROLLED_LOOP
        && !values.iter().any(|&value| function.op(value).has(Effects::SIDE_EFFECTS))
}

fn is_tested_before(function: &Function, dominators: &Dominators, counted: &Counted, first: Value) -> bool {
    let above = std::iter::successors(Some(counted.before), |&block| dominators.parent(block));
    above.take(LONGEST_SEARCH).any(|block| {
        let [source] = *function.predecessors(block) else { return false };
        let branch = function.terminator(source.block);
        let Op::Branch(test) = function.op(branch) else { return false };
        let (test, pair) = (test.when(source.index == 0), function.pair(branch));
        test == counted.test && pair == (first, counted.limit)
            || test.swapped() == Some(counted.test) && pair == (counted.limit, first)
    })
}

/// Gives a loop two ways in, and returns the block that an odd count of rounds goes through.
fn fork_by_parity(function: &mut Function, counted: &Counted) -> Block {
    let (jump, entry) = (function.terminator(counted.before), function.successors(counted.before)[0]);
    let (arguments, zero) = (function.arguments(entry), function.constant(0));
    let difference = function.insert_before(jump, Op::Xor, &[counted.first(function, counted.counter), counted.limit]);
    let parity = function.insert_with_number(jump, Op::And, difference, 1);
    let odd_way = function.new_block();
    function.split_edge(Edge { block: counted.before, index: 0 });
    function.rewrite(jump, Op::Branch(Test::EQUAL), &[parity, zero]);
    function.add_edge(counted.before, odd_way, &[]);
    function.jump(odd_way, entry.block, &arguments, function.location(jump));
    odd_way
}
