//! Lets the arm of one case skip the tests of the cases after it, so that a row of `if`s becomes a chain of `else if`s.
//!
//! ```text
//! if x = 1 { ... }           =>    if x = 1 { ... }
//! if x = 2 { ... }                 else if x = 2 { ... }
//! ```
//!
//! Where a branch has found a value equal to a number, every later test of it against a number is decided. The way out
//! of the arm gets its own copy of those tests, each with just the edge that it takes.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Block, Edge, Function, Op, Predicate, Value};
use crate::optimize::ssa;

/// How many blocks may lie between an arm's test and its end.
const DEEPEST_ARM: usize = 12;
/// How many instructions a skipped block may have.
const LARGEST_SKIPPED_BLOCK: usize = 3;
/// How many blocks are copied in one function, beyond one for each of its instructions.
const FIXED_COPIES: usize = 4000;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_test = |block: Block| function.comparison(function.terminator(block)).is_some();
    let mut joins = flow.order.clone();
    joins.retain(|&block| function.predecessors(block).len() > 1 && is_test(block) && can_skip(function, &flow, block));
    if joins.is_empty() {
        return false;
    }
    let dominators = Dominators::of(function, &flow);
    let mut room = FIXED_COPIES + function.size();
    let mut shortcuts = Vec::new();
    for join in joins {
        let subject = function.operand(function.terminator(join), 0);
        for &source in function.predecessors(join) {
            if let Some(number) = known_number(function, &dominators, source.block, subject) {
                let way = decided_way(function, &flow, join, (subject, number), room);
                room -= way.len();
                shortcuts.extend((!way.is_empty()).then_some((source, way)));
            }
        }
    }
    for (source, way) in &shortcuts {
        let mut source = *source;
        for &Edge { block, index } in way {
            let copy = copy_region(function, source, &[block]);
            if function.successors(copy).len() > 1 {
                function.keep_only(Edge { block: copy, index });
            }
            source = Edge::jump_from(copy);
        }
    }
    ssa::construct(function);
    !shortcuts.is_empty()
}

/// A copy of a loop's header would be a second way into the loop.
fn can_skip(function: &Function, flow: &Flow, block: Block) -> bool {
    flow.loop_headed_by(block).is_none() && function.is_small_block(block, LARGEST_SKIPPED_BLOCK)
}

/// The number that a branch on the way to a block has found a value equal to.
fn known_number(function: &Function, dominators: &Dominators, block: Block, subject: Value) -> Option<i32> {
    std::iter::successors(Some(block), |&it| dominators.parent(it)).take(DEEPEST_ARM).find_map(|block| {
        let [source] = *function.predecessors(block) else { return None };
        let test = function.comparison(function.terminator(source.block))?.when(source.index == Edge::TAKEN);
        function.as_constant(test.right).filter(|_| test.predicate == Predicate::EQUAL && test.left == subject)
    })
}

/// The edges from a block on that a subject with this number takes, up to that of the last decided test.
fn decided_way(
    function: &Function,
    flow: &Flow,
    mut block: Block,
    (subject, number): (Value, i32),
    most: usize,
) -> Vec<Edge> {
    let (mut way, mut decided) = (Vec::new(), 0);
    while way.len() < most && can_skip(function, flow, block) && function.block_of(subject) != Some(block) {
        let terminator = function.terminator(block);
        let test = function.comparison(terminator).filter(|test| test.left == subject);
        let edge = match test.and_then(|test| Some(test.predicate.holds(number, function.as_constant(test.right)?))) {
            Some(holds) => Edge::branch_from(block, holds),
            None if function.op(terminator) == Op::Jump && function.first(block) == Some(terminator) => {
                Edge::jump_from(block)
            }
            None => break,
        };
        way.push(edge);
        decided = if test.is_some() { way.len() } else { decided };
        block = function.target(edge).block;
    }
    way.truncate(decided);
    way
}
