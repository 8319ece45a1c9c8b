//! Unrolling by two. A small counted loop gets a second copy of its body, and tests its counter only after that one.
//!
//! ```text
//!                                     if (n - i) is odd { body; leave if done }
//! do { body } while ++i < n     =>    do { body; ++i; body } while ++i < n
//! ```
//!
//! The counter moves by one from below its limit, so the count of iterations is their difference. With an even count
//! left, the test after the first copy always holds. A counter that starts at or beyond its limit goes to a fallback
//! copy of the loop, which range analysis can nearly always remove.

use super::fallback::Fallback;
use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Block, Edge, Function, Op, Predicate, Value};
use crate::optimize::ssa;

/// In a larger loop, the counter's share of the time is small already.
const LARGEST_UNROLLED_LOOP: usize = 28;
const FEWEST_KNOWN_ITERATIONS: u32 = 16;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let mut chosen = CountedLoop::innermost(function, &flow);
    chosen.retain(|counted| !is_cold[counted.preheader] && is_worth_unrolling(function, counted));
    let entries: Vec<_> = chosen.iter().map(|counted| add_entries(function, counted)).collect();
    for (counted, (fallback, odd_entry)) in chosen.iter().zip(entries) {
        fallback.copy_loop(function);
        copy_region(function, Edge::jump_from(odd_entry), counted.blocks());
        copy_region(function, Edge::jump_from(counted.latch), counted.blocks());
        function.keep_only(function.predecessors(counted.latch)[0]);
    }
    ssa::construct(function);
    !chosen.is_empty()
}

fn is_worth_unrolling(function: &Function, counted: &CountedLoop) -> bool {
    // A loop that takes over from one on vectors has few iterations left.
    let takes_over = function.is_phi_of(counted.first(function, counted.counter), counted.preheader);
    let is_short =
        takes_over || counted.known_iterations(function).is_some_and(|count| count < FEWEST_KNOWN_ITERATIONS);
    let values = function.values_in(counted.blocks());
    // A division takes far longer than the counter does, and a second one would only crowd the registers.
    let divides = |&value: &Value| function.op(value).is_division() || function.op(value).is_high_product();
    counted.steps_to_limit(function)
        && !values.iter().any(divides)
        && !is_short
        && values.len() <= LARGEST_UNROLLED_LOOP
        && !function.has_side_effects(&values)
}

/// Gives a loop two more ways in: the fallback, and the block that an odd count of iterations goes through.
fn add_entries(function: &mut Function, counted: &CountedLoop) -> (Fallback, Block) {
    let first = counted.first(function, counted.counter);
    let arguments = function.arguments(function.successors(counted.preheader)[0]);
    let fallback = Fallback::unless(function, counted, &[counted.test.of(first, counted.limit)]);

    let passed = function.target(Edge::branch_from(counted.preheader, true)).block;
    let (jump, odd_entry) = (function.terminator(passed), function.new_block());
    let count = function.insert_before(jump, Op::Subtract, &[counted.limit, first]);
    let (parity, zero) = (function.insert_with_number(jump, Op::And, count, 1), function.constant(0));
    function.divert(passed, Predicate::EQUAL.of(parity, zero), odd_entry);
    function.jump(odd_entry, counted.header, &arguments, function.location(jump));
    (fallback, odd_entry)
}
