//! Jump threading. Where an edge into a small block settles what that block tests, the edge gets its own copy of the
//! block, which later passes fold.
//!
//! ```text
//! b1: jump b3                       b1: jump b6
//! b3: v0 = phi b1:0, b2:v1    =>    b6: branch = 0, 0, b4, b5
//!     branch = v0, 0, b4, b5        b3: branch = v1, 0, b4, b5
//! ```
//!
//! Copying code changes nothing that runs. This is what makes a direct branch of an inlined predicate, of a `lookup`
//! that is compared with null, and of Mu's if-else, whose second block tests the flags again.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{At, Block, Comparison, Edge, Function, Op};
use crate::optimize::ssa;

const LARGEST_COPIED_BLOCK: usize = 12;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    // A copy of a loop's header would be a second way into the loop.
    let mut joins = flow.order.clone();
    joins.retain(|&block| function.predecessors(block).len() > 1 && flow.loop_headed_by(block).is_none());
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
            // The last predecessor has the block to itself.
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

/// Sends each edge that brings null to a block's first check straight to a failure of its own, at the same line.
fn divert_nulls(function: &mut Function, block: Block) -> bool {
    let first_essential = function.values(block).find(|&value| function.op(value).is_essential());
    let check = first_essential.expect("a terminator is essential");
    if function.op(check) != Op::CheckNull || !function.is_phi_of(function.operand(check, 0), block) {
        return false;
    }
    let (address, null, location) = (function.operand(check, 0), function.constant(0), function.location(check));
    let mut sources = function.predecessors(block).to_vec();
    sources.retain(|&source| function.argument(address, function.target(source)) == null);
    if sources.is_empty() || sources.len() == function.predecessors(block).len() {
        return false;
    }
    for source in sources {
        let failure = function.new_block();
        function.insert(At::End(failure), Op::CheckNull, &[null], location);
        function.insert(At::End(failure), Op::Unreachable, &[], location);
        function.redirect(source, failure, &[]);
    }
    true
}

/// The edges into a block along which a copy of its branch would fold. `fork` is the block's immediate dominator.
fn settling_edges(function: &Function, fork: Option<Block>, block: Block) -> Vec<Edge> {
    let Some(test) = function.comparison(function.terminator(block)) else { return Vec::new() };
    if !function.is_small_block(block, LARGEST_COPIED_BLOCK) {
        return Vec::new();
    }
    let mut sources = function.predecessors(block).to_vec();
    let fork_test = fork.and_then(|fork| function.comparison(function.terminator(fork)));
    let repeats_fork = sources.len() == 2 && fork_test.is_some_and(|earlier| asks_the_same(earlier, test));
    sources.retain(|&source| {
        let edge = function.target(source);
        let arriving = |value| if function.is_phi_of(value, block) { function.argument(value, edge) } else { value };
        match (function.op(arriving(test.left)), function.as_constant(arriving(test.right))) {
            (Op::Constant(_), Some(_)) => true,
            // The test folds into the compare, and an offset is never null.
            (Op::Compare(_), Some(_)) | (Op::Offset, Some(0)) => function.is_phi_of(test.left, block),
            _ => repeats_fork,
        }
    });
    sources
}

fn asks_the_same(one: Comparison, other: Comparison) -> bool {
    one.predicate.relation == other.predicate.relation && (one.left, one.right) == (other.left, other.right)
}
