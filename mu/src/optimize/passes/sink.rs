//! Moves arithmetic down to the last block before all its uses, if that runs less often. So what only an error message
//! or one way of a branch needs costs the others nothing.

use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{At, Function, Op};

pub fn run(function: &mut Function) {
    let flow = Flow::of(function);
    let (dominators, frequency) = (Dominators::of(function, &flow), flow.frequencies(function));
    let anchors: Vec<_> = flow
        .order
        .iter()
        .map(|&block| function.phis(block).last().map_or(At::Start(block), |&phi| At::After(phi)))
        .collect();
    // Backwards, so that a value is put in front of its users, which have moved already.
    for value in function.values_in(&flow.order).into_iter().rev() {
        let Some(home) = function.block_of(value).filter(|_| function.op(value).is_pure()) else { continue };
        let uses = function.users(value).map(|(user, index)| function.block_of_use(user, index));
        let Some(target) = uses.reduce(|a, b| dominators.common_ancestor(a, b)) else { continue };
        let enters_no_loop = flow.loop_of(target).is_none_or(|id| flow.contains(id, home));
        // Next to its access, an address costs no instruction.
        let is_better = frequency[target] < 0.9 * frequency[home] || function.op(value) == Op::Offset && target != home;
        if let Some(position) = flow.position(target).filter(|_| enters_no_loop && is_better) {
            function.move_to(value, anchors[position]);
        }
    }
}
