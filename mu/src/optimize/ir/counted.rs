//! Recognizes a counted loop: one whose only way out is a test, at its bottom, of a counter's next value against a
//! limit.

use super::flow::{Flow, LoopId};
use super::{Block, Function, Op, Predicate, Value};

#[derive(Clone, Copy)]
pub struct Counted<'a> {
    flow: &'a Flow,
    pub id: LoopId,
    /// The block that leads into it, and the one that goes back to its header.
    pub before: Block,
    pub latch: Block,
    /// The block that tests the counter.
    pub bottom: Block,
    /// A phi of the header.
    pub counter: Value,
    /// It goes on while this holds of the counter's next value and the limit.
    pub test: Predicate,
    pub limit: Value,
}

impl<'a> Counted<'a> {
    pub fn of(function: &Function, flow: &'a Flow, id: LoopId) -> Option<Self> {
        let (before, latch) = (flow.block_before(function, id)?, flow.latch_of(function, id)?);
        let (&[source], &[back]) = (function.predecessors(latch), function.successors(latch)) else { return None };
        let stays_or_fails = |to| flow.contains(id, to) || function.op(function.terminator(to)) == Op::Unreachable;
        let may_leave = |block| !function.successors(block).iter().all(|edge| stays_or_fails(edge.block));
        flow.blocks_of(id).iter().all(|&block| may_leave(block) == (block == source.block)).then_some(())?;

        let branch = function.terminator(source.block);
        let (test, (left, right)) = (function.op(branch).predicate()?.when(source.index == 0), function.pair(branch));
        let is_invariant = |value| flow.is_invariant(function, id, value);
        let (test, next, limit) = if is_invariant(left) { (test.swapped()?, right, left) } else { (test, left, right) };
        let counter =
            function.phis(back.block).into_iter().find(|&phi| function.operand(phi, back.index as usize) == next)?;
        is_invariant(limit).then_some(Counted { flow, id, before, latch, bottom: source.block, counter, test, limit })
    }

    pub fn blocks(&self) -> &'a [Block] {
        self.flow.blocks_of(self.id)
    }

    pub fn is_invariant(&self, function: &Function, value: Value) -> bool {
        self.flow.is_invariant(function, self.id, value)
    }

    /// What a phi of the header starts as.
    pub fn first(&self, function: &Function, phi: Value) -> Value {
        function.operand(phi, function.successors(self.before)[0].index as usize)
    }

    /// What a value grows by in each round, if it is a phi of the header and that is always the same.
    pub fn step(&self, function: &Function, phi: Value) -> Option<Value> {
        let back = function.successors(self.latch)[0];
        (function.block_of(phi) == Some(back.block) && function.op(phi).is_phi()).then_some(())?;
        let (left, right) = function.made_by(function.operand(phi, back.index as usize), Op::Add)?;
        let (_, step) = [(left, right), (right, left)].into_iter().find(|&(old, _)| old == phi)?;
        self.is_invariant(function, step).then_some(step)
    }
}
