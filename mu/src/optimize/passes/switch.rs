//! Turns a chain of tests of one value against constants into a jump through a table, or into a test of one bit.
//!
//! ```text
//! b0: branch = v0, 1, b5, b1          b0: v1 = add v0, -1
//! b1: branch = v0, 2, b6, b2    =>        branch addr<= v1, 4, b9, b8
//!     ...                             b9: switch v1, b5, b6, ...
//! ```
//!
//! The chain does nothing but test, so it is worked out for each number in its range, and for those below and above.
//! Only `pin` may follow this pass, since the others know no block with more than two successors.

use rustc_hash::FxHashSet;

use super::facts::Range;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{At, Block, Edge, Function, Op, Predicate, Value};
use crate::optimize::ssa;

const FEWEST_TESTS_FOR_BITS: usize = 3;
const FEWEST_TESTS_FOR_TABLE: usize = 5;
const MOST_TESTS: usize = 300;
/// A table may have a byte's worth of entries, or this many for each test.
const ENTRIES_FOR_BYTE: usize = 256;
const ENTRIES_PER_TEST: usize = 4;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let (mut is_tried, mut has_changed) = (FxHashSet::default(), false);
    for &block in flow.order.iter().filter(|&&block| !is_cold[block]) {
        if is_tried.contains(&block) {
            continue;
        }
        let Some(chain) = Chain::from(function, block).filter(|it| it.tests.len() >= FEWEST_TESTS_FOR_BITS) else {
            continue;
        };
        is_tried.extend(chain.tests.iter().copied());
        has_changed |= chain.replace(function).is_some();
    }
    if has_changed {
        ssa::remove_unreachable(function);
    }
    has_changed
}

/// A branch on `subject + added` against a number.
#[derive(Clone, Copy)]
struct Test {
    subject: Value,
    added: i32,
    predicate: Predicate,
    number: i32,
}

impl Test {
    fn ending(function: &Function, block: Block) -> Option<Self> {
        let test = function.comparison(function.terminator(block)).filter(|it| it.predicate.is_int_order())?;
        let (subject, added) = function.made_with_constant(test.left, Op::Add).unwrap_or((test.left, 0));
        Some(Test { subject, added, predicate: test.predicate, number: function.as_constant(test.right)? })
    }

    fn holds(self, subject: i32) -> bool {
        self.predicate.holds(subject.wrapping_add(self.added), self.number)
    }

    /// The numbers for which its outcome differs from that for the number before.
    fn turns(self) -> impl Iterator<Item = i32> {
        let sums = [self.number, self.number.wrapping_add(1), 0, i32::MIN];
        let subjects = sums.into_iter().map(move |sum| sum.wrapping_sub(self.added));
        subjects.filter(move |&it| it != i32::MIN && self.holds(it) != self.holds(it - 1))
    }
}

struct Chain {
    subject: Value,
    /// The blocks that end in a test. Only the first does anything else, or has another way in.
    tests: Vec<Block>,
    /// The numbers outside which no test changes its outcome.
    range: Range,
}

impl Chain {
    fn from(function: &Function, first: Block) -> Option<Self> {
        let subject = Test::ending(function, first)?.subject;
        let mut chain = Chain { subject, tests: Vec::new(), range: Range::EMPTY };
        let mut pending = vec![first];
        while let Some(block) = pending.pop().filter(|_| chain.tests.len() < MOST_TESTS) {
            let Some(test) = Test::ending(function, block).filter(|it| it.subject == subject) else { continue };
            let turns = test.turns().map(i64::from);
            let range = turns.fold(chain.range, |range, turn| range.hull(Range::new(turn, turn - 1)));
            let entries = (range.most - range.least + 1).max(0) as usize;
            let is_dense = entries <= ENTRIES_FOR_BYTE.max(ENTRIES_PER_TEST * chain.tests.len());
            if is_dense && (block == first || only_tests(function, block)) {
                chain.tests.push(block);
                chain.range = range;
                pending.extend(function.successors(block).iter().map(|edge| edge.block));
            }
        }
        Some(chain).filter(|chain| chain.range.least <= chain.range.most)
    }

    /// The block at which a number leaves the chain.
    fn exit_for(&self, function: &Function, number: i32, is_test: &FxHashSet<Block>) -> Block {
        let mut block = self.tests[0];
        while let Some(test) = Test::ending(function, block).filter(|_| is_test.contains(&block)) {
            block = function.target(Edge::branch_from(block, test.holds(number))).block;
        }
        block
    }

    fn replace(&self, function: &mut Function) -> Option<()> {
        let (least, most) = (self.range.least as i32, self.range.most as i32);
        let is_test = self.tests.iter().copied().collect();
        let mut exits: Vec<Block> = Vec::new();
        let mut way_of = |number: i32| {
            let exit = self.exit_for(function, number, &is_test);
            exits.iter().position(|&known| lead_alike(function, known, exit)).unwrap_or_else(|| {
                exits.push(exit);
                exits.len() - 1
            })
        };
        let table: Vec<usize> = (least..=most).map(&mut way_of).collect();
        let ways_in_table = table.iter().max()? + 1;
        let (below, above) = (way_of(least - 1), way_of(most + 1));
        let has_bits = ways_in_table <= 2 && table.len() <= u32::BITS as usize;
        if !has_bits && (self.tests.len() < FEWEST_TESTS_FOR_TABLE || ways_in_table == 1) {
            return None;
        }

        let (first, location) = (self.tests[0], function.location(function.terminator(self.tests[0])));
        let way_to = |function: &mut Function, way: usize| {
            let block = function.new_block();
            function.jump(block, exits[way], &[], location);
            block
        };
        let index =
            function.insert_with_number(function.terminator(first), Op::Add, self.subject, least.wrapping_neg());
        let (index, last) = (if least == 0 { self.subject } else { index }, function.constant(most - least));
        function.remove(function.terminator(first));
        function.disconnect(first);
        let (inside, mut outside) = (function.new_block(), way_to(function, below));
        if above != below {
            let (ways, least) = ([outside, way_to(function, above)], function.constant(least));
            outside = function.new_block();
            function.branch(outside, Predicate::LESS.of(self.subject, least), ways, location);
        }
        function.branch(first, Predicate::BELOW_OR_EQUAL.of(index, last), [inside, outside], location);
        if has_bits {
            let bits = (0..).zip(&table).fold(0, |bits, (bit, &way)| bits | (way as i32) << bit);
            let [bits, one, zero] = [bits, 1, 0].map(|number| function.constant(number));
            let shifted = function.insert(At::End(inside), Op::ShiftRight, &[bits, index], location);
            let bit = function.insert(At::End(inside), Op::And, &[shifted, one], location);
            let ways = [0, ways_in_table - 1].map(|way| way_to(function, way));
            function.branch(inside, Predicate::EQUAL.of(bit, zero), ways, location);
        } else {
            let table = function.jump_tables.push(table);
            function.insert(At::End(inside), Op::Switch(table), &[index], location);
            for way in 0..ways_in_table {
                let block = way_to(function, way);
                function.add_edge(inside, block, &[]);
            }
        }
        Some(())
    }
}

/// Whether a block that only its predecessor leads to computes nothing but its own test.
fn only_tests(function: &Function, block: Block) -> bool {
    let branch = function.terminator(block);
    let serves_branch = |value: Value| value == branch || function.only_user(value) == Some((branch, 0));
    function.predecessors(block).len() == 1 && function.values(block).all(serves_branch)
}

/// Whether two blocks are the same, or only jump to one block, with the same values for its phis.
fn lead_alike(function: &Function, one: Block, other: Block) -> bool {
    let onward = |block: Block| match *function.successors(block) {
        [edge] if function.first(block) == Some(function.terminator(block)) => {
            Some((edge.block, function.arguments(edge)))
        }
        _ => None,
    };
    one == other || onward(one).is_some_and(|way| onward(other) == Some(way))
}
