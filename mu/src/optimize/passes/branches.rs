//! Simplifies the control-flow graph: decided branches, unreachable and empty blocks, and chains of blocks.
//!
//! Afterwards no edge goes from a branch to a block with several predecessors: there is a block on each such edge. So
//! every loop has a block of its own to enter by, and code can be put on any edge.

use crate::optimize::ir::{Block, Edge, Function, Op};
use crate::optimize::ssa;

pub fn run(function: &mut Function) {
    for block in function.blocks() {
        decide(function, block);
    }
    let order = ssa::remove_unreachable(function);
    let phis = order.iter().flat_map(|&block| function.phis(block)).collect();
    ssa::remove_trivial_phis(function, phis);

    let mut is_header = function.per_block(false);
    let mut is_passed = function.per_block(false);
    for &block in &order {
        is_passed[block] = true;
        function.successors(block).iter().for_each(|edge| is_header[edge.block] |= is_passed[edge.block]);
    }
    // From the end, so that an edge is moved once, straight to where it ends up.
    for &block in order[1..].iter().rev() {
        if let [target] = *function.successors(block)
            && !is_header[target.block]
            && !is_header[block]
        {
            bypass(function, block, target);
        }
        drop_idle_branch(function, block);
    }
    drop_idle_branch(function, Function::ENTRY);
    for &block in &order {
        absorb_successors(function, block);
    }
    split_critical_edges(function);
}

fn decide(function: &mut Function, block: Block) {
    let branch = function.terminator(block);
    if let Op::Branch(test) = function.op(branch)
        && let (left, right) = function.pair(branch)
        && let (Some(left), Some(right)) = (function.as_bits(left), function.as_bits(right))
    {
        function.keep_successor(block, usize::from(!test.holds(left, right)));
    }
}

/// Sends a block's predecessors straight to its successor, if all it does is jump there and supply its phis.
fn bypass(function: &mut Function, block: Block, target: Edge) {
    if function.first_after_phis(block) != function.terminator(block) {
        return;
    }
    let (phis, arguments) = (function.phis(block), function.arguments(target));
    let stays_on_edge =
        |phi| function.use_count(phi) as usize == arguments.iter().filter(|&&other| other == phi).count();
    if !phis.iter().all(|&phi| stays_on_edge(phi)) {
        return;
    }
    while let Some(&source) = function.predecessors(block).last() {
        let index = function.predecessors(block).len() - 1;
        let mut passed = arguments.clone();
        for argument in passed.iter_mut().filter(|argument| phis.contains(argument)) {
            *argument = function.operand(*argument, index);
        }
        function.redirect(source, target.block, &passed);
    }
    function.clear_block(block);
}

/// Removes a branch whose two ways are the same.
fn drop_idle_branch(function: &mut Function, block: Block) {
    if let [taken, other] = *function.successors(block)
        && taken.block == other.block
        && function.arguments(taken) == function.arguments(other)
    {
        function.keep_successor(block, 0);
    }
}

fn absorb_successors(function: &mut Function, block: Block) {
    while let [next] = *function.successors(block)
        && function.predecessors(next.block).len() == 1
    {
        for phi in function.phis(next.block) {
            function.replace(phi, function.operand(phi, 0));
        }
        function.remove(function.terminator(block));
        function.disconnect(block);
        function.move_tail(function.first_after_phis(next.block), block);
    }
}

fn split_critical_edges(function: &mut Function) {
    for block in function.blocks() {
        if let [taken, other] = *function.successors(block) {
            for (index, edge) in [(0, taken), (1, other)] {
                if function.predecessors(edge.block).len() > 1 {
                    function.split_edge(Edge { block, index });
                }
            }
        }
    }
}
