//! Gives the float constants of an inner loop values of their own, so that they can stay in registers.
//!
//! ```text
//!                                          v2 = bits-to-float 0x40000000
//! loop: v1 = float-add v0, 2.0      =>     loop: v1 = float-add v0, v2
//! ```
//!
//! The bits are the same. Folding would undo this, so it runs after all folding.

use rustc_hash::FxHashMap;

use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Block, Function, Op, Value};

/// More would only be spilled.
const MOST_CONSTANTS: usize = 6;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let mut has_changed = false;
    for id in flow.inner_loops() {
        let values = function.values_in(flow.blocks_of(id));
        // A call may change every xmm register.
        if !function.has_side_effects(&values) {
            let before = dominators.parent(flow.loops[id].header).expect("the entry block heads no loop");
            has_changed |= load_constants_in(function, before, &values);
        }
    }
    has_changed
}

fn load_constants_in(function: &mut Function, before: Block, users: &[Value]) -> bool {
    let mut loaded = FxHashMap::default();
    for &user in users {
        // A store or a phi needs a constant of its own anyway.
        if !function.op(user).is_pure() && function.op(user).predicate().is_none() {
            continue;
        }
        for index in 0..function.operands(user).len() {
            if let Op::FloatConstant(bits) = function.op(function.operand(user, index))
                && (loaded.len() < MOST_CONSTANTS || loaded.contains_key(&bits))
            {
                let value = *loaded.entry(bits).or_insert_with(|| {
                    let bits = function.constant(bits.cast_signed());
                    function.insert_before(function.terminator(before), Op::BitsToFloat, &[bits])
                });
                function.set_operand(user, index, value);
            }
        }
    }
    !loaded.is_empty()
}
