//! Loop-invariant motion. It moves before a loop the arithmetic, loads and checks that are the same each time round,
//! and keeps in a variable a word of memory that the loop changes only by storing to just that word.
//!
//! The stores stay, so memory is right wherever the loop ends. A check moves only if nothing can fail before it.

use rustc_hash::FxHashMap;

use crate::optimize::alias::Place;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{At, Block, Effects, Function, Op, Regions, Value, Variable, Width};
use crate::optimize::ssa;

/// The limits that keep the pass linear.
const HIGHEST_LOOP: u32 = 6;
const MOST_STORES: usize = 48;
const MOST_MOVED: usize = 48;
const MOST_USERS_SEARCHED: usize = 64;

/// What a loop and those inside it write.
#[derive(Clone, Default)]
struct Writes {
    stores: Vec<Value>,
    /// All the rest.
    regions: Regions,
}

impl Writes {
    fn add(&mut self, function: &Function, value: Value) {
        match function.op(value) {
            Op::Store(access) if self.stores.len() < MOST_STORES && !access.regions.is_fixed() => {
                self.stores.push(value)
            }
            op => self.regions |= op.writes(),
        }
    }
}

pub fn run(function: &mut Function) {
    let flow = Flow::of(function);
    let (dominators, frequency) = (Dominators::of(function, &flow), flow.frequencies(function));
    let mut writes: Table<LoopId, Writes> = Table::filled(flow.loops.len(), Writes::default());
    for id in flow.loops.ids().filter(|&id| flow.loops[id].height <= HIGHEST_LOOP) {
        let blocks: Vec<Block> =
            flow.blocks_of(id).iter().copied().filter(|&block| flow.loop_of(block) == Some(id)).collect();
        function.values_in(&blocks).into_iter().for_each(|value| writes[id].add(function, value));
        let own = std::mem::take(&mut writes[id]);
        if let Some(parent) = flow.loops[id].parent {
            own.stores.iter().for_each(|&store| writes[parent].add(function, store));
            writes[parent].regions |= own.regions;
        }
        if let Some(before) = flow.block_before(function, id) {
            let often: Vec<Block> =
                blocks.into_iter().filter(|&block| frequency[block] >= frequency[before] / 2.0).collect();
            let (flow, dominators, cached) = (&flow, &dominators, FxHashMap::default());
            Hoister { flow, dominators, id, before, writes: own, cached }.hoist(function, &often);
        }
    }
    ssa::construct(function);
}

struct Hoister<'a> {
    flow: &'a Flow,
    dominators: &'a Dominators,
    id: LoopId,
    /// The block that the loop is entered from.
    before: Block,
    writes: Writes,
    cached: FxHashMap<(Value, i32, Width), Variable>,
}

impl Hoister<'_> {
    fn hoist(&mut self, function: &mut Function, blocks: &[Block]) {
        // Whether the instruction at hand is sure to run as soon as the loop is entered.
        let mut comes_first = true;
        let mut moved = 0;
        for value in function.values_in(blocks) {
            let op = function.op(value);
            let is_invariant = function.operands(value).iter().all(|&it| self.flow.is_invariant(function, self.id, it));
            let has_left = match Place::of(function, value) {
                _ if !is_invariant || moved == MOST_MOVED => false,
                Some(place) if op.has(Effects::MAY_LOAD) => {
                    (comes_first || self.is_known_to_exist(function, &place))
                        && self.hoist_load(function, value, &place)
                }
                _ if op.is_pure() || op.is_repeatable() && comes_first => {
                    function.move_to(value, At::Before(function.terminator(self.before)));
                    true
                }
                _ => false,
            };
            moved += usize::from(has_left);
            // Only the library's own stores, which have every region, can show in what a failure prints.
            let is_unseen = op.access().is_some() && op.writes() != Regions::ALL;
            comes_first &= has_left || !op.is_essential() || is_unseen;
        }
    }

    /// Whether loading from the place before the loop could not fault.
    fn is_known_to_exist(&self, function: &Function, place: &Place) -> bool {
        let is_header = matches!(place.access.regions, Regions::ARRAY_SIZES | Regions::STREAM_HEADERS);
        let vouches = |(user, index): (Value, usize)| {
            let is_proof = match function.op(user).access() {
                Some(access) => access == place.access || is_header && access.regions == place.access.regions,
                None => function.op(user) == Op::CheckNull && is_header,
            };
            is_proof
                && index == 0
                && function.block_of(user).is_some_and(|block| self.dominators.dominates(block, self.before))
        };
        match function.op(place.base) {
            Op::Slot(slot) => (place.access.offset as u32) < function.slots[slot].size,
            _ => function.users(place.base).take(MOST_USERS_SEARCHED).any(vouches),
        }
    }

    fn hoist_load(&mut self, function: &mut Function, load: Value, place: &Place) -> bool {
        let stores = self.writes.stores.iter().filter_map(|&store| Some((store, Place::of(function, store)?)));
        let stores: Vec<(Value, Place)> = stores.filter(|(_, other)| other.may_overlap(place)).collect();
        let is_exact = |(_, other): &(Value, Place)| other.is_same(place) && place.access.width != Width::Byte;
        if self.writes.regions.overlaps(place.access.regions) || !stores.iter().all(is_exact) {
            return false;
        }
        let end = At::Before(function.terminator(self.before));
        if stores.is_empty() {
            function.move_to(load, end);
            return true;
        }
        let location = function.location(load);
        let variable = *self.cached.entry((place.base, place.access.offset, place.access.width)).or_insert_with(|| {
            let variable = function.new_variable();
            let first = function.insert(end, Op::Load(place.access), &[place.base], location);
            function.insert(end, Op::Write(variable), &[first], location);
            for &(store, _) in &stores {
                function.insert_before(store, Op::Write(variable), &[function.operand(store, 1)]);
            }
            variable
        });
        function.rewrite(load, Op::Read(variable, place.access.width.class()), &[]);
        true
    }
}
