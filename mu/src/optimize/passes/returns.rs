//! Gives a return of its own to an early way out of a function, which then needs no prologue, and to a last call of the
//! function itself, which can then become a jump.

use super::inline::callee_of;
use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::{Block, Edge, Function, Op};

/// A smaller function may need no branch at all.
const SMALLEST_FUNCTION: usize = 24;

pub fn run(function: &mut Function) -> bool {
    let ends_with_own_call = |block: Block| {
        let mut earlier =
            std::iter::successors(function.previous(function.terminator(block)), |&it| function.previous(it));
        earlier
            .find(|&value| !matches!(function.op(value), Op::Result(..) | Op::Add))
            .is_some_and(|value| callee_of(function, value) == Some(function.id()))
    };
    let is_early = |block: Block| matches!(*function.predecessors(block), [source] if source.block == Function::ENTRY);
    let only_returns = |&block: &Block| function.op(function.first_after_phis(block)) == Op::Return;
    let shared =
        function.blocks().into_iter().filter(only_returns).filter(|&block| function.predecessors(block).len() > 1);
    let ways: Vec<(Edge, Block)> = shared
        .flat_map(|block| function.predecessors(block).iter().map(move |&source| (source, block)))
        .filter(|(source, _)| {
            ends_with_own_call(source.block) || is_early(source.block) && function.size() >= SMALLEST_FUNCTION
        })
        .collect();
    for &(source, block) in &ways {
        // The last way in has the block to itself.
        if function.predecessors(block).len() > 1 {
            copy_region(function, source, &[block]);
        }
    }
    !ways.is_empty()
}
