//! Unrolls a loop that passes values along a row of variables, as a hash does, once for each variable in the row. No
//! value then has to move.
//!
//! ```text
//! 64 times { t = f(a, b); b = a; a = t }    =>    32 times { b = f(a, b); a = f(b, a) }
//! ```
//!
//! The count of iterations is a known multiple of the copies, so the tests of all but the last copy always hold.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Edge, Function, Op, Value};
use crate::optimize::ssa;

/// The most instructions that all the copies may have.
const LARGEST_RELAY: usize = 320;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let loops = CountedLoop::innermost(function, &flow).into_iter().filter(|counted| !is_cold[counted.preheader]);
    let chosen: Vec<_> = loops.filter_map(|counted| Some((counted, longest_row(function, &counted)?))).collect();
    for (counted, copies) in &chosen {
        turn_phis_into_variables(function, counted);
        // The copies stand before the loop's own blocks, which then go back to the first of them.
        let mut latch = counted.preheader;
        for _ in 1..*copies {
            copy_region(function, Edge::jump_from(latch), counted.blocks());
            latch = flow.entry_of(function, counted.id).expect("each copy leads on to the loop").block;
            function.keep_only(function.predecessors(latch)[0]);
        }
        let first = function.successors(counted.preheader)[0].block;
        function.redirect(Edge::jump_from(counted.latch), first, &[]);
    }
    ssa::construct(function);
    !chosen.is_empty()
}

/// How many phis in a row each take the value of the one before, if the loop should have that many copies.
fn longest_row(function: &Function, counted: &CountedLoop) -> Option<usize> {
    let values = function.values_in(counted.blocks());
    let most = LARGEST_RELAY / values.len();
    let before = |&phi: &Value| Some(counted.next(function, phi)).filter(|&it| function.is_phi_of(it, counted.header));
    let length_from = |phi| std::iter::successors(Some(phi), before).take(most + 1).count();
    let length =
        function.phis(counted.header).into_iter().map(length_from).max().filter(|it| (2..=most).contains(it))?;
    let count = counted.known_iterations(function)? as usize;
    (count.is_multiple_of(length) && !function.has_side_effects(&values)).then_some(length)
}

fn turn_phis_into_variables(function: &mut Function, counted: &CountedLoop) {
    for phi in function.phis(counted.header) {
        let variable = function.new_variable();
        for source in [counted.preheader, counted.latch] {
            let argument = function.argument(phi, function.successors(source)[0]);
            function.insert_before(function.terminator(source), Op::Write(variable), &[argument]);
        }
        function.rewrite(phi, Op::Read(variable, function.class(phi)), &[]);
    }
}
