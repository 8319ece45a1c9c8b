//! A copy of a loop as it is, for the rare case that the tests on which a faster version rests do not hold.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::{At, Block, Comparison, Edge, Function, Op};

/// Making a copy sends values through variables, so a pass puts in the tests of all its loops before it copies any.
pub struct Fallback {
    /// Where a failed test goes.
    failure: Block,
    /// The block that leads into the loop, and the loop's own.
    blocks: Vec<Block>,
}

impl Fallback {
    /// Puts the tests, of which there is at least one, at the end of the loop's preheader.
    pub fn unless(function: &mut Function, counted: &CountedLoop, tests: &[Comparison]) -> Self {
        let (failure, location) = (function.new_block(), function.location(function.terminator(counted.preheader)));
        let mut passed = counted.preheader;
        for &test in tests {
            passed = function.divert(passed, test, failure);
        }
        let entry = function.split_edge(Edge::jump_from(passed));
        function.insert(At::End(failure), Op::Rarely, &[], location);
        function.jump(failure, entry, &[], location);
        Fallback { failure, blocks: [&[entry], counted.blocks()].concat() }
    }

    /// The loop itself may change once this is done.
    pub fn copy_loop(&self, function: &mut Function) {
        copy_region(function, Edge::jump_from(self.failure), &self.blocks);
    }
}
