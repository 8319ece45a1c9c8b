//! Recognizes a counted loop: one whose only exit is a test, at its bottom, of a counter's next value against a limit.
//!
//! ```text
//! preheader: jump header
//! header:    counter = phi preheader:first, latch:next
//!            ...
//! bottom:    next = add counter, step
//!            branch test next, limit, latch, exit
//! latch:     jump header
//! ```
//!
//! Edges to a block that ends the program do not count as exits. Only `with_any_exits` allows real ones besides.

use super::flow::{Flow, LoopId};
use super::{Block, Edge, Function, Op, Predicate, Value};

#[derive(Clone, Copy)]
pub struct CountedLoop<'a> {
    flow: &'a Flow,
    pub id: LoopId,
    pub preheader: Block,
    pub header: Block,
    pub latch: Block,
    /// A phi of the header.
    pub counter: Value,
    /// The loop goes on while this holds of the counter's next value and the limit.
    pub test: Predicate,
    pub limit: Value,
}

impl<'a> CountedLoop<'a> {
    /// The counted loops that hold no other loop.
    pub fn innermost(function: &Function, flow: &'a Flow) -> Vec<Self> {
        flow.inner_loops().filter_map(|id| CountedLoop::of(function, flow, id)).collect()
    }

    pub fn of(function: &Function, flow: &'a Flow, id: LoopId) -> Option<Self> {
        CountedLoop::with_any_exits(function, flow, id).filter(|counted| !counted.has_early_exit(function))
    }

    /// Also takes a loop that may end before its counter does. The count is then only an upper bound.
    pub fn with_any_exits(function: &Function, flow: &'a Flow, id: LoopId) -> Option<Self> {
        let (preheader, latch) = (flow.preheader(function, id)?, flow.latch_of(function, id)?);
        let (&[to_latch], &[back_edge]) = (function.predecessors(latch), function.successors(latch)) else {
            return None;
        };
        let (header, bottom) = (back_edge.block, to_latch.block);
        // Work after the test would be skipped by the last iteration.
        let ends_in_test = function.first(latch) == Some(function.terminator(latch));
        if !ends_in_test || !can_leave_from(function, flow, id, bottom) {
            return None;
        }
        let branch = function.terminator(bottom);
        let mut test = function.op(branch).predicate()?.when(to_latch.index == Edge::TAKEN);
        let (mut next, mut limit) = function.pair(branch);
        if flow.is_invariant(function, id, next) {
            (test, next, limit) = (test.swapped()?, limit, next);
        }
        if !flow.is_invariant(function, id, limit) {
            return None;
        }
        let counter = function.phis(header).into_iter().find(|&phi| function.argument(phi, back_edge) == next)?;
        Some(CountedLoop { flow, id, preheader, header, latch, counter, test, limit })
    }

    /// The block that tests the counter.
    pub fn bottom(&self, function: &Function) -> Block {
        function.predecessors(self.latch)[0].block
    }

    pub fn has_early_exit(&self, function: &Function) -> bool {
        let bottom = self.bottom(function);
        self.blocks().iter().any(|&block| block != bottom && can_leave_from(function, self.flow, self.id, block))
    }

    /// Whether not even a failure leaves it from elsewhere than its bottom.
    pub fn has_one_way_out(&self, function: &Function) -> bool {
        self.blocks().iter().filter(|&&block| self.exit_from(function, block).is_some()).count() == 1
    }

    pub fn blocks(&self) -> &'a [Block] {
        self.flow.blocks_of(self.id)
    }

    pub fn contains(&self, block: Block) -> bool {
        self.flow.contains(self.id, block)
    }

    /// The edge by which a block leaves the loop, as that block sees it.
    pub fn exit_from(&self, function: &Function, block: Block) -> Option<Edge> {
        let index = function.successors(block).iter().position(|edge| !self.contains(edge.block))?;
        Some(Edge { block, index: index as u32 })
    }

    /// 1 if the counter rises by one towards its limit, and -1 if it falls by one.
    pub fn direction(&self, function: &Function) -> Option<i32> {
        let step = self.constant_step(function, self.counter).filter(|&step| step == 1 || step == -1)?;
        // The counter as it is just before it reaches a limit of 1, and just after.
        let goes_on = self.test.holds(1 - step, 1);
        let stops = !self.test.holds(1, 1) || !self.test.holds(1 + step, 1);
        (self.test.is_int_order() && goes_on && stops).then_some(step)
    }

    /// Whether the counter moves by one until it is at its limit, unless it starts there or beyond.
    pub fn steps_to_limit(&self, function: &Function) -> bool {
        let step = self.constant_step(function, self.counter);
        matches!((self.test, step), (Predicate::LESS, Some(1)) | (Predicate::GREATER, Some(-1)))
    }

    pub fn known_iterations(&self, function: &Function) -> Option<u32> {
        let (first, limit) =
            (function.as_constant(self.first(function, self.counter))?, function.as_constant(self.limit)?);
        (self.steps_to_limit(function) && self.test.holds(first, limit)).then(|| first.abs_diff(limit))
    }

    pub fn is_invariant(&self, function: &Function, value: Value) -> bool {
        self.flow.is_invariant(function, self.id, value)
    }

    /// What a phi of the header starts as.
    pub fn first(&self, function: &Function, phi: Value) -> Value {
        function.argument(phi, function.successors(self.preheader)[0])
    }

    /// What a phi of the header is in the next iteration.
    pub fn next(&self, function: &Function, phi: Value) -> Value {
        function.argument(phi, function.successors(self.latch)[0])
    }

    /// What a value grows by in each iteration, if it is a phi of the header and that is always the same.
    pub fn step(&self, function: &Function, phi: Value) -> Option<Value> {
        if !function.is_phi_of(phi, self.header) {
            return None;
        }
        let (left, right) = function.made_by(self.next(function, phi), Op::Add)?;
        let (_, step) = [(left, right), (right, left)].into_iter().find(|&(old, _)| old == phi)?;
        self.is_invariant(function, step).then_some(step)
    }

    pub fn constant_step(&self, function: &Function, phi: Value) -> Option<i32> {
        function.as_constant(self.step(function, phi)?)
    }
}

fn can_leave_from(function: &Function, flow: &Flow, id: LoopId, block: Block) -> bool {
    let goes_on = |block: Block| function.op(function.terminator(block)) != Op::Unreachable;
    function.successors(block).iter().any(|edge| !flow.contains(id, edge.block) && goes_on(edge.block))
}
