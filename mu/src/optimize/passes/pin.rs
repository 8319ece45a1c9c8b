//! Keeps an object alive for the collector while the only address that leads to it may lie outside it.
//!
//! ```text
//! v1 = offset a, v0                  v1 = offset a, v0
//! call f                       =>    store [slot0+0], a
//! v2 = load [v1-396]                 call f
//!                                    v2 = load [v1-396]
//! ```
//!
//! Folding and `rebase` take a part out of an index, so an `offset` by a variable may point anywhere, and so may one that
//! another starts from. If it lasts across a call that may collect, its object is *pinned*: stored in a slot of its own,
//! which is a root. One slot is enough, since a use always means the latest run of the `offset`. Any other address is the
//! program's own, and lies inside its allocation. No pass may follow this one, as the stores seem dead.

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Access, Block, Effects, Function, Op, Regions, Slot, Value, WORD, Width};

const PIN: Access = Access { offset: 0, width: Width::Word, regions: Regions::FIELDS };

pub fn run(function: &mut Function) -> bool {
    let blocks: Vec<Block> = function.blocks().into_iter().collect();
    let values = function.values_in(&blocks);
    if !values.iter().any(|&value| function.op(value).may_collect()) {
        return false;
    }
    let mut calls = Calls::of(function, &blocks);
    let mut pins = Vec::new();
    for address in values {
        if let Some(object) = object_behind(function, address)
            && calls.is_live_across_one(function, address)
        {
            pins.push((address, object));
        }
    }
    for &(address, object) in &pins {
        let slot = function.slots.push(Slot { is_pinned: true, ..Slot::of_size(WORD) });
        let slot = function.floating(Op::Slot(slot));
        function.insert_before(address, Op::Store(PIN), &[slot, object]);
    }
    !pins.is_empty()
}

/// What an `offset` that may point anywhere starts from, if that may be on the heap.
fn object_behind(function: &Function, address: Value) -> Option<Value> {
    let (mut object, distance) = function.made_by(address, Op::Offset)?;
    let is_base = || function.users(address).any(|(user, _)| function.op(user) == Op::Offset);
    if function.as_constant(distance).is_some() && !is_base() {
        return None;
    }
    while let Some((inner, _)) = function.made_by(object, Op::Offset) {
        object = inner;
    }
    (!function.op(object).has(Effects::FLOATING)).then_some(object)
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
