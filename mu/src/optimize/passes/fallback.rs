//! A copy of a loop as it is, for the rare case that the tests on which a faster version rests do not hold.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::{At, Block, Comparison, Edge, Function, Op, Value};

/// Making a copy sends values through variables, so a pass puts in the tests of all its loops before it copies any.
pub struct Fallback {
    /// Where a failed test goes.
    failure: Block,
    /// Where all the tests so far have passed.
    passed: Block,
    /// The block that leads into the loop, and the loop's own.
    blocks: Vec<Block>,
}

impl Fallback {
    /// It needs at least one test. They go at the end of the loop's preheader.
    pub fn new(function: &mut Function, preheader: Block, blocks: &[Block]) -> Self {
        let (failure, location) = (function.new_block(), function.location(function.terminator(preheader)));
        let entry = function.split_edge(Edge::jump_from(preheader));
        function.insert(At::End(failure), Op::Rarely, &[], location);
        function.jump(failure, entry, &[], location);
        Fallback { failure, passed: preheader, blocks: [&[entry], blocks].concat() }
    }

    pub fn unless(function: &mut Function, counted: &CountedLoop, tests: &[Comparison]) -> Self {
        let mut fallback = Fallback::new(function, counted.preheader, counted.blocks());
        for &test in tests {
            fallback.require(function, test);
        }
        fallback
    }

    pub fn require(&mut self, function: &mut Function, test: Comparison) {
        self.passed = function.divert(self.passed, test, self.failure);
    }

    /// What stands before this instruction may count on the tests so far.
    pub fn after_tests(&self, function: &Function) -> Value {
        function.terminator(self.passed)
    }

    /// The loop itself may change once this is done.
    pub fn copy_loop(&self, function: &mut Function) {
        copy_region(function, Edge::jump_from(self.failure), &self.blocks);
    }
}
