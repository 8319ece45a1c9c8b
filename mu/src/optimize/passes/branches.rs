//! Simplifies the control-flow graph: decided branches, unreachable and empty blocks, and chains of blocks.
//!
//! ```text
//! b0: branch < 1, 2, b1, b2
//! b1: jump b3                     =>    b0: return v0
//! b2: jump b3
//! b3: v2 = phi b1:v0, b2:v1
//!     return v2
//! ```
//!
//! Every path that can run keeps its instructions, in their order, so nothing can tell.
//!
//! Afterwards no edge is critical: there is a block on each edge from a branch to a block with several predecessors. So
//! every loop has a preheader, and code can be put on any edge.

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Edge, Function, Op};
use crate::optimize::ssa;

pub fn run(function: &mut Function) -> bool {
    let size_before = function.size();
    let mut has_changed = false;
    for block in function.blocks() {
        has_changed |= decide(function, block);
    }
    let order = ssa::remove_unreachable(function);
    let phis = order.iter().flat_map(|&block| function.phis(block)).collect();
    ssa::remove_trivial_phis(function, phis);

    let is_header = loop_headers(function, &order);
    // From the end, so that an edge is moved once, straight to where it ends up.
    for &block in order[1..].iter().rev() {
        if let [target] = *function.successors(block)
            && !is_header[target.block]
            && !is_header[block]
        {
            bypass(function, block, target);
        }
        has_changed |= drop_idle_branch(function, block);
    }
    has_changed |= drop_idle_branch(function, Function::ENTRY);
    for &block in &order {
        absorb_successors(function, block);
    }
    split_critical_edges(function);
    // A block on a critical edge is removed and put back, which is no change.
    has_changed || function.size() != size_before
}

/// Turns a branch on two constants into a jump.
fn decide(function: &mut Function, block: Block) -> bool {
    let branch = function.terminator(block);
    let Op::Branch(test) = function.op(branch) else { return false };
    let (left, right) = function.pair(branch);
    let (Some(left), Some(right)) = (function.as_bits(left), function.as_bits(right)) else { return false };
    function.keep_only(Edge::branch_from(block, test.holds(left, right)));
    true
}

/// Whether an edge goes back to each block. `order` is a reverse postorder.
fn loop_headers(function: &Function, order: &[Block]) -> Table<Block, bool> {
    let (mut is_header, mut is_passed) = (function.per_block(false), function.per_block(false));
    for &block in order {
        is_passed[block] = true;
        for edge in function.successors(block) {
            is_header[edge.block] |= is_passed[edge.block];
        }
    }
    is_header
}

/// Sends a block's predecessors straight to its successor, if all it does is jump there and supply its phis.
fn bypass(function: &mut Function, block: Block, target: Edge) {
    if function.first_after_phis(block) != function.terminator(block) {
        return;
    }
    let (phis, arguments) = (function.phis(block), function.arguments(target));
    let uses_of_phis: usize = phis.iter().map(|&phi| function.use_count(phi) as usize).sum();
    let uses_on_edge = arguments.iter().filter(|&&argument| function.is_phi_of(argument, block)).count();
    if uses_of_phis != uses_on_edge {
        return;
    }
    while let Some(&source) = function.predecessors(block).last() {
        let mut passed = arguments.clone();
        for argument in &mut passed {
            if function.is_phi_of(*argument, block) {
                *argument = function.argument(*argument, function.target(source));
            }
        }
        function.redirect(source, target.block, &passed);
    }
    function.clear_block(block);
}

/// Removes a branch whose two ways are the same.
fn drop_idle_branch(function: &mut Function, block: Block) -> bool {
    let [taken, not_taken] = *function.successors(block) else { return false };
    let is_idle = taken.block == not_taken.block && function.arguments(taken) == function.arguments(not_taken);
    if is_idle {
        function.keep_only(Edge::branch_from(block, true));
    }
    is_idle
}

/// Appends to a block the chain of those that only it leads to.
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
        let count = function.successors(block).len() as u32;
        for index in 0..count {
            let source = Edge { block, index };
            if count > 1 && function.predecessors(function.target(source).block).len() > 1 {
                function.split_edge(source);
            }
        }
    }
}
