//! Most calls of a branching recursion end at once. This pass copies a small function into itself, so that most calls
//! are no calls at all, and then makes the function's opening test before each call that is left.

use super::inline::{callee_of, can_inline, frame_bytes, inline, splice};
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
    let original = function.clone();
    for _ in 0..DEEPEST_UNROLLING {
        let calls = own_calls(function);
        if function.size() + calls.len() * original.size() > UNROLLED_SIZE || frame_bytes(&original) > MOST_COPIED_BYTES
        {
            break;
        }
        calls.into_iter().for_each(|call| inline(function, call, &original));
        ssa::remove_unreachable(function);
    }
    let has_grown = function.size() > original.size();
    let Some(opening) = opening(original) else { return has_grown };
    own_calls(function).into_iter().for_each(|call| test_before(function, call, &opening));
    true
}

/// Last first, so that splicing moves each instruction once.
fn own_calls(function: &Function) -> Vec<Value> {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let warm: Vec<Block> = flow.order.into_iter().filter(|&block| !is_cold[block]).collect();
    let values = function.values_in(&warm).into_iter().rev();
    values.filter(|&value| callee_of(function, value) == Some(function.id())).collect()
}

/// The function's first block and the early return that it may lead to, with a dead end in place of all the rest.
fn opening(mut function: Function) -> Option<Function> {
    let is_brief = |block: Block| {
        let mut body =
            function.values(block).map(|value| function.op(value)).filter(|op| !matches!(op, Op::Parameter(..)));
        body.by_ref().take(LARGEST_OPENING).all(|op| !op.has(Effects::MAY_STORE)) && body.next().is_none()
    };
    let returns = |block: Block| function.op(function.terminator(block)) == Op::Return && is_brief(block);
    let rest = match *function.successors(Function::ENTRY) {
        _ if !is_brief(Function::ENTRY) => return None,
        [early, rest] | [rest, early] if returns(early.block) => rest.block,
        _ => return None,
    };
    let location = function.location(function.terminator(rest));
    function.clear_block(rest);
    function.insert(At::End(rest), Op::Unreachable, &[], location);
    ssa::remove_unreachable(&mut function);
    Some(function)
}

fn test_before(function: &mut Function, call: Value, opening: &Function) {
    let (op, location) = (function.op(call), function.location(call));
    let arguments = Operands::from_slice(function.operands(call));
    let results: Vec<Op> = function.results(call).iter().map(|&result| function.op(result)).collect();
    splice(function, call, opening, |function, dead_end| {
        let call = function.insert(At::Before(dead_end), op, &arguments, location);
        Some(results.iter().map(|&result| function.insert(At::Before(dead_end), result, &[call], location)).collect())
    });
}
