//! Keeps an object alive for the collector while the only address that leads to it may lie outside it.
//!
//! ```text
//! v1 = offset a, v0                  v1 = offset a, v0
//! call f                       =>    store [slot0+0], a
//! v2 = load [v1-396]                 call f
//!                                    v2 = load [v1-396]
//! ```
//!
//! Passes take sums apart, so a step on the way to an address may point anywhere. That is so for an `offset`, and for the
//! library's arithmetic on an address as an int. If such a step lasts across a call that may collect, its object is
//! *pinned*: stored in a slot of its own, which is a root. One slot is enough, since a use always means the latest run of
//! the step. No pass may follow this one, as the stores seem dead.

use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Access, Block, Effects, Function, Op, Regions, Slot, Value, WORD, Width};

const PIN: Access = Access { offset: 0, width: Width::Word, regions: Regions::FIELDS };

pub fn run(function: &mut Function) -> bool {
    if !function.all_values().iter().any(|&value| function.op(value).may_collect()) {
        return false;
    }
    let blocks = Flow::of(function).order;
    let mut calls = Calls::of(function, &blocks);
    let mut pins = steps(function, &function.values_in(&blocks));
    pins.retain(|&(address, object)| {
        let may_be_on_heap = !function.op(object).has(Effects::FLOATING);
        may_be_on_heap && !is_last_step(function, address) && calls.is_live_across_one(function, address)
    });
    for &(address, object) in &pins {
        let slot = function.slots.push(Slot { is_pinned: true, ..Slot::of_size(WORD) });
        let slot = function.floating(Op::Slot(slot));
        function.insert_before(address, Op::Store(PIN), &[slot, object]);
    }
    !pins.is_empty()
}

/// Each value that is computed from an address, with the object that it starts from.
fn steps(function: &Function, values: &[Value]) -> Vec<(Value, Value)> {
    // An address is known by its use: nothing moves within an array before its size has been loaded or stored.
    let mut object_of = function.per_value(None);
    for &value in values.iter().filter(|&&value| takes_address(function.op(value))) {
        let address = function.operand(value, 0);
        object_of[address] = Some(address);
    }
    let mut steps = Vec::new();
    for &value in values {
        let object = match (function.op(value), function.operands(value)) {
            (Op::Offset, &[base, _]) => object_of[base].or(Some(base)),
            (Op::Add, &[left, right]) => object_of[left].or(object_of[right]),
            (Op::Subtract, &[left, right]) if object_of[right].is_none() => object_of[left],
            _ => None,
        };
        if let Some(object) = object {
            object_of[value] = Some(object);
            steps.push((value, object));
        }
    }
    steps
}

fn takes_address(op: Op) -> bool {
    op.access().is_some() || op == Op::CheckNull
}

/// Constants are added last. An address that has its constant, and is only passed on, lies inside its object.
fn is_last_step(function: &Function, address: Value) -> bool {
    let goes_further = |(user, index): (Value, usize)| match function.op(user) {
        Op::Offset | Op::Add | Op::Subtract => true,
        op => op.access().is_some() && index == 0,
    };
    function.as_constant(function.operand(address, 1)).is_some() && !function.users(address).any(goes_further)
}

/// Where the calls are that may collect.
struct Calls {
    in_block: Table<Block, u32>,
    /// How many come before a value in its block.
    before: Table<Value, u32>,
    /// The latest address that was found to be live at a block's end.
    live_at_end: Table<Block, Option<Value>>,
}

impl Calls {
    fn of(function: &Function, blocks: &[Block]) -> Self {
        let (mut in_block, mut before) = (function.per_block(0), function.per_value(0));
        for &block in blocks {
            for value in function.values_in(&[block]) {
                before[value] = in_block[block];
                in_block[block] += u32::from(function.op(value).may_collect());
            }
        }
        Calls { in_block, before, live_at_end: function.per_block(None) }
    }

    /// Walks back from each use to the definition. Where a phi or a select takes the address is not followed.
    fn is_live_across_one(&mut self, function: &Function, address: Value) -> bool {
        let home = function.home(address);
        // The blocks that it is live in, with how many of their calls come before the point that it is live up to.
        let mut pending = Vec::new();
        for (user, _) in function.users(address) {
            if function.op(user).is_phi() || matches!(function.op(user), Op::Select(_)) {
                return true;
            }
            pending.push((function.home(user), self.before[user]));
        }
        while let Some((block, calls)) = pending.pop() {
            if block == home {
                if calls > self.before[address] {
                    return true;
                }
                continue;
            }
            if calls > 0 {
                return true;
            }
            for edge in function.predecessors(block) {
                if self.live_at_end[edge.block].replace(address) != Some(address) {
                    pending.push((edge.block, self.in_block[edge.block]));
                }
            }
        }
        false
    }
}
