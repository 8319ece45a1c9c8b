//! Takes the part of an index that a loop never changes out of the loop: `a[row + i]` becomes `(a + row)[i]`.

use rustc_hash::FxHashMap;

use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::{Function, Op, Value};

/// How many users of an index are looked at.
const MOST_USES: u32 = 8;

pub fn run(function: &mut Function) {
    let flow = Flow::of(function);
    for id in flow.inner_loops() {
        let Some(anchor) = flow.block_before(function, id).map(|block| function.terminator(block)) else { continue };
        let addresses = function.values_in(flow.blocks_of(id)).into_iter();
        let splits: Vec<_> =
            addresses.filter_map(|address| Some((address, split(function, &flow, id, address)?))).collect();
        let mut bases = FxHashMap::default();
        for (address, (fixed @ Fixed { object, op, part, shift }, moving)) in splits {
            let base = *bases.entry(fixed).or_insert_with(|| {
                let distance = function.shifted(part, shift, anchor);
                function.insert_before(anchor, op, &[object, distance])
            });
            let distance = function.shifted(moving, shift, address);
            function.rewrite(address, Op::Offset, &[base, distance]);
        }
    }
}

/// `object op (part << shift)`
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fixed {
    object: Value,
    op: Op,
    part: Value,
    shift: i32,
}

/// An address's fixed part, and the rest of its index.
fn split(function: &Function, flow: &Flow, id: LoopId, address: Value) -> Option<(Fixed, Value)> {
    let is_fixed = |value| flow.is_invariant(function, id, value);
    let (object, distance) = function.made_by(address, Op::Offset).filter(|&(object, _)| is_fixed(object))?;
    let (index, shift) = function.made_with_constant(distance, Op::ShiftLeft).unwrap_or((distance, 0));
    let (op, part, moving) = match (function.op(index), function.operands(index)) {
        (op @ (Op::Add | Op::Subtract), &[left, right]) if is_fixed(right) => (op, right, left),
        (Op::Add, &[left, right]) if is_fixed(left) => (Op::Add, left, right),
        _ => return None,
    };
    // If the sum is needed anyway, nothing is saved.
    let only_indexes = function.use_count(index) <= MOST_USES
        && function.users(index).all(|(user, _)| user == distance || function.op(user) == Op::Offset);
    (only_indexes && shift <= 3 && !is_fixed(moving)).then_some((Fixed { object, op, part, shift }, moving))
}
