//! Cheaper recursion. Most calls of a branching recursion end at once, so this pass inlines a small function into
//! itself, and then makes the function's opening test before each call that is left.
//!
//! ```text
//! fn f(n) { if n < 2 return n; ... f(n - 1) ... }
//!
//! f(m)    =>    if m < 2 { m } else { f(m) }
//! ```
//!
//! Each copy is an inlined call with a site of its own, so an error shows the same chain of calls. The opening test
//! stores nothing, so a call that remains can make it again.

use super::inline::{can_inline, frame_bytes, inline, splice};
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{At, Block, Effects, Function, Op, Operands, Value};
use crate::optimize::ssa;

/// A function is copied into itself until it has about this many instructions.
const UNROLLED_SIZE: usize = 400;
const DEEPEST_UNROLLING: usize = 8;
/// Each copy adds its slots to the frame.
const MOST_COPIED_BYTES: u32 = 8;
/// How many instructions the opening test and the early return may each have.
const LARGEST_OPENING: usize = 10;

pub fn run(function: &mut Function) -> bool {
    if !can_inline(function) {
        return false;
    }
    let (original, size_before) = (function.clone(), function.size());
    if frame_bytes(&original) <= MOST_COPIED_BYTES {
        unroll(function, &original);
    }
    if let Some(opening) = opening(original) {
        for call in own_calls(function) {
            test_before(function, call, &opening);
        }
    }
    function.size() > size_before
}

fn unroll(function: &mut Function, original: &Function) {
    for _ in 0..DEEPEST_UNROLLING {
        let calls = own_calls(function);
        if function.size() + calls.len() * original.size() > UNROLLED_SIZE {
            return;
        }
        for call in calls {
            inline(function, call, original);
        }
        ssa::remove_unreachable(function);
    }
}

/// Those that are not cold. They come last first, so that splicing moves each instruction once.
fn own_calls(function: &Function) -> Vec<Value> {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let mut calls = function.values_in(&flow.order);
    calls.retain(|&value| function.is_own_call(value) && !is_cold[function.home(value)]);
    calls.reverse();
    calls
}

/// The function's first block and the early return that it may lead to, with a dead end in place of all the rest.
fn opening(mut function: Function) -> Option<Function> {
    let returns = |block| function.op(function.terminator(block)) == Op::Return && is_brief(&function, block);
    let rest = match *function.successors(Function::ENTRY) {
        [early, rest] | [rest, early] if returns(early.block) && is_brief(&function, Function::ENTRY) => rest.block,
        _ => return None,
    };
    let location = function.location(function.terminator(rest));
    function.clear_block(rest);
    function.insert(At::End(rest), Op::Unreachable, &[], location);
    ssa::remove_unreachable(&mut function);
    Some(function)
}

/// Whether a block is short and stores nothing.
fn is_brief(function: &Function, block: Block) -> bool {
    let ops = function.values(block).map(|value| function.op(value));
    let work: Vec<Op> = ops.filter(|op| !matches!(op, Op::Parameter(..))).take(LARGEST_OPENING + 1).collect();
    work.len() <= LARGEST_OPENING && !work.iter().any(|op| op.has(Effects::MAY_STORE))
}

/// Inlines the opening, and makes the call itself where that comes to its dead end.
fn test_before(function: &mut Function, call: Value, opening: &Function) {
    let (op, location) = (function.op(call), function.location(call));
    let arguments = Operands::from_slice(function.operands(call));
    let results: Vec<Op> = function.results(call).iter().map(|&result| function.op(result)).collect();
    splice(function, call, opening, |function, dead_end| {
        let call = function.insert(At::Before(dead_end), op, &arguments, location);
        Some(results.iter().map(|&result| function.insert(At::Before(dead_end), result, &[call], location)).collect())
    });
}
