//! Indexes by a counter's next value, once that has been computed. The old value then dies at the step, and the two can
//! share a register.
//!
//! ```text
//! v1 = offset a, i                next = add i, 1
//! next = add i, 1          =>     v1 = add a, next
//! v2 = load-byte [v1+4]           v2 = load-byte [v1+3]
//! ```
//!
//! The access's offset takes back what the step adds, so the address is the same. A counter that is itself the address
//! may be all that keeps its object alive, and its next value may lie outside, so it is left alone if its loop allocates.

use rustc_hash::FxHashMap;

use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Function, LARGEST_SCALE, Op, Value};

/// `next` is some counter plus `step`.
#[derive(Clone, Copy)]
struct Stepped {
    next: Value,
    step: i32,
}

/// The steps that have been seen on a walk down the dominator tree.
struct Steps<'a> {
    flow: &'a Flow,
    dominators: &'a Dominators,
    by_counter: FxHashMap<Value, Stepped>,
    /// Whether each loop is an inner one that never runs the collector.
    is_quiet: Table<LoopId, bool>,
}

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let mut is_quiet = Table::filled(flow.loops.len(), false);
    for id in flow.inner_loops() {
        is_quiet[id] = !function.values_in(flow.blocks_of(id)).iter().any(|&value| function.op(value).may_collect());
    }
    let mut steps = Steps { flow: &flow, dominators: &dominators, by_counter: FxHashMap::default(), is_quiet };
    let mut has_changed = false;
    for value in function.values_in(&dominators.preorder) {
        if let Some((counter, step)) = function.made_with_constant(value, Op::Add) {
            let is_beyond_block = |user| function.op(user).is_phi() || function.home(user) != function.home(value);
            if function.users(value).any(|(user, _)| is_beyond_block(user)) {
                steps.by_counter.insert(counter, Stepped { next: value, step });
            }
        } else if !steps.by_counter.is_empty() {
            has_changed |= reindex(function, value, &steps);
        }
    }
    has_changed
}

impl Steps<'_> {
    /// In a later block, the next value is sure to be wanted anyway only if it goes round the same loop.
    fn before(&self, function: &Function, access: Value, counter: Value) -> Option<Stepped> {
        let stepped = *self.by_counter.get(&counter)?;
        let (home, block) = (function.home(stepped.next), function.home(access));
        let goes_round = function.op(counter).is_phi() && self.flow.loop_of(home) == self.flow.loop_of(block);
        (home == block || goes_round && self.dominators.dominates(home, block)).then_some(stepped)
    }
}

fn reindex(function: &mut Function, value: Value, steps: &Steps) -> bool {
    let Some(access) = function.op(value).access() else { return false };
    let address = function.operand(value, 0);
    if let Some(Stepped { next, step }) = steps.before(function, value, address)
        && steps.flow.loop_of(function.home(value)).is_some_and(|id| steps.is_quiet[id])
    {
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
        if let Some(Stepped { next, step }) = steps.before(function, value, index)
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
