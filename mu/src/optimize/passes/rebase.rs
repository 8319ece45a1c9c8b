//! Takes the part of an index that a loop never changes out of the loop: `a[row + i]` becomes `(a + row)[i]`.
//!
//! ```text
//!                                       v5 = shift-left row, 2
//!                                       v6 = offset a, v5
//! loop: v2 = add row, i           =>    loop:
//!       v3 = shift-left v2, 2                 v3 = shift-left i, 2
//!       v4 = offset a, v3                     v4 = offset v6, v3
//! ```
//!
//! Shifts distribute over sums modulo 2^32, so each address is the same. The new base may lie outside the object,
//! so `pin` looks after the collector.

use rustc_hash::FxHashMap;

use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::{Function, LARGEST_SCALE, Op, Value};

/// How many users of an index are looked at.
const MOST_USES: u32 = 8;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let mut has_changed = false;
    for id in flow.inner_loops() {
        let Some(preheader) = flow.preheader(function, id) else { continue };
        // All are judged before any changes, since a change takes users from an index.
        let mut splits = Vec::new();
        for address in function.values_in(flow.blocks_of(id)) {
            if let Some((base, varying)) = split(function, &flow, id, address) {
                splits.push((address, base, varying));
            }
        }
        has_changed |= !splits.is_empty();
        let mut computed = FxHashMap::default();
        for (address, base, varying) in splits {
            let new_base = *computed.entry(base).or_insert_with(|| {
                let end = function.terminator(preheader);
                let mut distance = function.shifted(base.part, base.shift, end);
                if base.op == Op::Subtract {
                    let zero = function.constant(0);
                    distance = function.insert_before(end, Op::Subtract, &[zero, distance]);
                }
                function.insert_before(end, Op::Offset, &[base.object, distance])
            });
            let distance = function.shifted(varying, base.shift, address);
            function.rewrite(address, Op::Offset, &[new_base, distance]);
        }
    }
    has_changed
}

/// `object op (part << shift)`
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct InvariantBase {
    object: Value,
    op: Op,
    part: Value,
    shift: i32,
}

/// An address's invariant part, and the rest of its index.
fn split(function: &Function, flow: &Flow, id: LoopId, address: Value) -> Option<(InvariantBase, Value)> {
    let is_invariant = |value| flow.is_invariant(function, id, value);
    let (object, distance) = function.made_by(address, Op::Offset)?;
    let (index, shift) = function.unshifted(distance);
    let (op, part, varying) = match (function.op(index), function.operands(index)) {
        (op @ (Op::Add | Op::Subtract), &[left, right]) if is_invariant(right) => (op, right, left),
        (Op::Add, &[left, right]) if is_invariant(left) => (Op::Add, left, right),
        _ => return None,
    };
    if !is_invariant(object) || is_invariant(varying) || shift > LARGEST_SCALE {
        return None;
    }
    // If the sum is needed anyway, nothing is saved.
    let only_indexes = function.use_count(index) <= MOST_USES
        && function.users(index).all(|(user, _)| user == distance || function.op(user) == Op::Offset);
    only_indexes.then_some((InvariantBase { object, op, part, shift }, varying))
}
