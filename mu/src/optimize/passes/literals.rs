//! Gives the float constants of an inner loop values of their own, so that they can stay in registers. It runs after
//! all folding.

use rustc_hash::FxHashMap;

use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Effects, Function, Op};

/// More would only be spilled.
const MOST_CONSTANTS: usize = 6;

pub fn run(function: &mut Function) {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    for id in flow.inner_loops() {
        let values = function.values_in(flow.blocks_of(id));
        let has_call = values.iter().any(|&value| function.op(value).has(Effects::SIDE_EFFECTS));
        let Some(before) = dominators.parent(flow.loops[id].header).filter(|_| !has_call) else { continue };
        let mut kept = FxHashMap::default();
        for user in values {
            // A store or a phi needs a constant of its own anyway.
            let op = function.op(user);
            let count = if op.is_pure() || op.predicate().is_some() { function.operands(user).len() } else { 0 };
            for index in 0..count {
                if let Op::FloatConstant(bits) = function.op(function.operand(user, index))
                    && (kept.len() < MOST_CONSTANTS || kept.contains_key(&bits))
                {
                    let value = *kept.entry(bits).or_insert_with(|| {
                        let bits = function.constant(bits as i32);
                        function.insert_before(function.terminator(before), Op::BitsToFloat, &[bits])
                    });
                    function.set_operand(user, index, value);
                }
            }
        }
    }
}
