//! Indexes by a counter's next value, once that has been computed. The old value then dies at the step, and the two can
//! share a register.
//!
//! ```text
//! v1 = offset a, i                next = add i, 1
//! next = add i, 1          =>     v1 = add a, next
//! v2 = load-byte [v1+4]           v2 = load-byte [v1+3]
//! ```
//!
//! The access's offset takes back what the step adds, so the address is the same.

use rustc_hash::FxHashMap;

use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Function, LARGEST_SCALE, Op, Value};

/// `next` is some counter plus `step`.
#[derive(Clone, Copy)]
struct Stepped {
    next: Value,
    step: i32,
}

pub fn run(function: &mut Function) -> bool {
    let mut has_changed = false;
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let mut stepped: FxHashMap<Value, Stepped> = FxHashMap::default();
    for &block in &dominators.preorder {
        for value in function.values_in(&[block]) {
            if let Some((counter, step)) = function.made_with_constant(value, Op::Add) {
                let is_beyond_block = |user| function.op(user).is_phi() || function.home(user) != block;
                if function.users(value).any(|(user, _)| is_beyond_block(user)) {
                    stepped.insert(counter, Stepped { next: value, step });
                }
            } else if !stepped.is_empty() {
                // In a later block, the next value is sure to be wanted anyway only if it goes round the same loop.
                let is_at_hand = |function: &Function, counter: Value, next: Value| {
                    let home = function.home(next);
                    let goes_round = function.op(counter).is_phi() && flow.loop_of(home) == flow.loop_of(block);
                    home == block || goes_round && dominators.dominates(home, block)
                };
                let step_of = |function: &Function, counter: Value| {
                    stepped.get(&counter).copied().filter(|it| is_at_hand(function, counter, it.next))
                };
                has_changed |= reindex(function, value, step_of);
            }
        }
    }
    has_changed
}

fn reindex(function: &mut Function, value: Value, step_of: impl Fn(&Function, Value) -> Option<Stepped>) -> bool {
    let Some(access) = function.op(value).access() else { return false };
    let address = function.operand(value, 0);
    if let Some(Stepped { next, step }) = step_of(function, address) {
        function.set_operand(value, 0, next);
        function.set_op(value, function.op(value).with_access(access.moved_by(step.wrapping_neg())));
        return true;
    }
    if !matches!(function.op(address), Op::Offset | Op::Add) {
        return false;
    }
    let (left, right) = function.pair(address);
    for (base, distance) in [(left, right), (right, left)] {
        let (index, shift) = function.unshifted(distance);
        if let Some(Stepped { next, step }) = step_of(function, index)
            && shift <= LARGEST_SCALE
        {
            let distance = function.shifted(next, shift, value);
            let address = function.insert_before(value, Op::Add, &[base, distance]);
            function.set_operand(value, 0, address);
            function.set_op(value, function.op(value).with_access(access.moved_by((step << shift).wrapping_neg())));
            return true;
        }
    }
    false
}
