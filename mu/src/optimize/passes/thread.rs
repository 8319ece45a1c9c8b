//! Jump threading. Where the way into a small block settles what that block tests, the way gets its own copy of it,
//! which later passes fold. This is what makes a direct branch of an inlined predicate, of a `lookup` that is compared
//! with null, and of Mu's if-else, whose second block tests the flags again.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{At, Block, Edge, Effects, Function, Op, Value};
use crate::optimize::ssa;

const LARGEST_COPIED_BLOCK: usize = 12;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let is_join = |&&block: &&Block| function.predecessors(block).len() > 1 && flow.loop_headed_by(block).is_none();
    let joins: Vec<Block> = flow.order.iter().filter(is_join).copied().collect();
    let mut has_changed = false;
    for &block in &joins {
        has_changed |= divert_nulls(function, block);
    }
    let mut is_copied = function.per_block(false);
    let mut settled = Vec::new();
    for block in joins {
        // The ways out of a copied fork are joins, and no longer show how its test went.
        let fork = dominators.parent(block).filter(|&fork| !is_copied[fork]);
        let sources = settling_edges(function, fork, block);
        is_copied[block] = !sources.is_empty();
        settled.push((block, sources));
    }
    for (block, sources) in settled {
        for source in sources {
            // The last way in has the block to itself.
            if function.predecessors(block).len() > 1 {
                copy_region(function, source, &[block]);
                has_changed = true;
            }
        }
    }
    if has_changed {
        ssa::construct(function);
    }
    has_changed
}

/// Sends each edge that brings null to a block's first check straight to the failure.
fn divert_nulls(function: &mut Function, block: Block) -> bool {
    let check = function.values(block).find(|&value| function.op(value).is_essential());
    let Some(check) = check.filter(|&check| function.op(check) == Op::CheckNull) else { return false };
    let address = function.operand(check, 0);
    if !is_phi_of(function, address, block) {
        return false;
    }
    let (null, location) = (function.constant(0), function.location(check));
    let sources = function.predecessors(block).iter().zip(function.operands(address));
    let sources: Vec<Edge> = sources.filter(|&(_, &operand)| operand == null).map(|(&source, _)| source).collect();
    let is_one_of_several = !sources.is_empty() && sources.len() < function.predecessors(block).len();
    for &source in sources.iter().filter(|_| is_one_of_several) {
        let failure = function.new_block();
        function.insert(At::End(failure), Op::CheckNull, &[null], location);
        function.insert(At::End(failure), Op::Unreachable, &[], location);
        function.redirect(source, failure, &[]);
    }
    is_one_of_several
}

fn is_phi_of(function: &Function, value: Value, block: Block) -> bool {
    function.op(value).is_phi() && function.block_of(value) == Some(block)
}

fn settling_edges(function: &Function, fork: Option<Block>, block: Block) -> Vec<Edge> {
    let branch = function.terminator(block);
    let body = || function.values(block).filter(|&value| !function.op(value).is_phi());
    let is_small = body().nth(LARGEST_COPIED_BLOCK).is_none()
        && !body().any(|value| function.op(value).has(Effects::SIDE_EFFECTS));
    let Op::Branch(test) = function.op(branch) else { return Vec::new() };
    if !is_small {
        return Vec::new();
    }
    let (left, right) = function.pair(branch);
    let repeats_fork = fork.map(|fork| function.terminator(fork)).is_some_and(|fork| {
        function.op(fork).predicate().is_some_and(|earlier| earlier.code & !1 == test.code & !1)
            && function.pair(fork) == (left, right)
    });
    let is_settled = |index: usize| {
        let arriving = |value| if is_phi_of(function, value, block) { function.operand(value, index) } else { value };
        match (function.op(arriving(left)), function.as_constant(arriving(right))) {
            (Op::Constant(_), Some(_)) => true,
            (Op::Compare(_), Some(_)) | (Op::Offset, Some(0)) => is_phi_of(function, left, block),
            _ => repeats_fork && function.predecessors(block).len() == 2,
        }
    };
    function
        .predecessors(block)
        .iter()
        .enumerate()
        .filter(|&(index, _)| is_settled(index))
        .map(|(_, &edge)| edge)
        .collect()
}
