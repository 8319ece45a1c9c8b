//! Value numbering, with folding on the way. An instruction is replaced by an equal one that dominates it, and a load
//! by what was last loaded from or stored to the same place, if nothing since may have changed that.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::fold::fold;
use crate::optimize::alias::Place;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::table::{Table, id};
use crate::optimize::ir::{Block, Effects, Function, Op, Operands, Regions, Value, Width};

/// How many writes a search looks back over. It keeps the pass linear.
const LONGEST_SEARCH: usize = 48;

/// Of the further stores on the paths to a join, only the regions are remembered.
const MOST_STORES_AT_JOIN: usize = 4;
/// A value is not kept for reuse over more instructions than this, which bounds how many are live at once.
const LONGEST_REUSE: u32 = 1500;
/// Up to this many entries, nothing is forgotten.
const ROOMY: usize = 4096;

id!(WriteId);

/// Memory's history is a tree of these, which follows the dominator tree.
#[derive(Clone, Copy)]
struct Write {
    previous: WriteId,
    regions: Regions,
    /// None for a call, or for many stores together.
    place: Option<Place>,
}

/// What a place was seen to hold, in which block, and after which write.
#[derive(Clone, Copy)]
struct Contents {
    value: Value,
    block: Block,
    since: WriteId,
    time: u32,
}

pub fn run(function: &mut Function) {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let mut numbering = Numbering {
        loop_writes: loop_writes(function, &flow),
        flow: &flow,
        dominators: &dominators,
        computed: FxHashMap::with_capacity_and_hasher((function.size() / 2).min(ROOMY), FxBuildHasher),
        sweep_at: ROOMY,
        contents: FxHashMap::default(),
        writes: Table::filled(1, Write { previous: WriteId(0), regions: Regions::ALL, place: None }),
        at_end: function.per_block(WriteId(0)),
        latest: WriteId(0),
        time: 0,
    };
    for &block in &dominators.preorder {
        numbering.enter(function, block);
        let mut done = None;
        while let Some(value) = done.map_or(function.first(block), |done| function.next(done)) {
            if !fold(function, value) && !numbering.replace(function, block, value) {
                done = Some(value);
            }
        }
        numbering.at_end[block] = numbering.latest;
    }
}

fn loop_writes(function: &Function, flow: &Flow) -> Table<LoopId, Regions> {
    let mut writes = Table::filled(flow.loops.len(), Regions::NONE);
    for &block in &flow.order {
        if let Some(id) = flow.loop_of(block) {
            function.values(block).for_each(|value| writes[id] |= function.op(value).writes());
        }
    }
    for id in flow.loops.ids() {
        if let Some(parent) = flow.loops[id].parent {
            writes[parent] = writes[parent] | writes[id];
        }
    }
    writes
}

struct Numbering<'a> {
    flow: &'a Flow,
    dominators: &'a Dominators,
    loop_writes: Table<LoopId, Regions>,
    /// How many instructions have been seen.
    time: u32,
    computed: FxHashMap<(Op, Operands), (Value, u32)>,
    contents: FxHashMap<(Value, i32), (Width, Contents)>,
    /// How many entries those two may have between them before the old ones go.
    sweep_at: usize,
    writes: Table<WriteId, Write>,
    at_end: Table<Block, WriteId>,
    latest: WriteId,
}

impl Numbering<'_> {
    fn enter(&mut self, function: &Function, block: Block) {
        let Some(parent) = self.dominators.parent(block) else { return };
        self.latest = self.at_end[parent];
        let mut regions = self.flow.loop_headed_by(block).map_or(Regions::NONE, |id| self.loop_writes[id]);
        let mut stores: SmallVec<[Write; MOST_STORES_AT_JOIN]> = SmallVec::new();
        for edge in function.predecessors(block).iter().filter(|edge| !self.flow.is_back_edge(edge.block, block)) {
            for write in self.writes_between(self.latest, self.at_end[edge.block]) {
                match write.place {
                    Some(_) if stores.len() < MOST_STORES_AT_JOIN => stores.push(write),
                    _ => regions |= write.regions,
                }
            }
        }
        stores.into_iter().for_each(|store| self.record(store.regions, store.place));
        self.record(regions, None);
    }

    /// Latest first. If there are too many, the last stands for all the rest.
    fn writes_between(&self, earlier: WriteId, later: WriteId) -> impl Iterator<Item = Write> {
        let ids = std::iter::successors(Some(later), |&id| Some(self.writes[id].previous));
        let ids = ids.take_while(move |&id| id != earlier).take(LONGEST_SEARCH + 1).enumerate();
        ids.map(|(count, id)| self.writes[if count == LONGEST_SEARCH { WriteId(0) } else { id }])
    }

    fn record(&mut self, regions: Regions, place: Option<Place>) {
        if regions != Regions::NONE {
            self.latest = self.writes.push(Write { previous: self.latest, regions, place });
        }
    }

    /// They will not be reused anyway, and small tables stay in the cache.
    fn forget_old_values(&mut self) {
        let is_near = |time| self.time - time <= LONGEST_REUSE;
        self.computed.retain(|(op, _), &mut (_, time)| is_near(time) || op.info().output.is_none());
        self.contents.retain(|_, (_, contents)| is_near(contents.time));
        self.sweep_at = ROOMY.max(2 * (self.computed.len() + self.contents.len()));
    }

    /// Tells whether it has removed the instruction.
    fn replace(&mut self, function: &mut Function, block: Block, value: Value) -> bool {
        let op = function.op(value);
        self.time += 1;
        if self.computed.len() + self.contents.len() > self.sweep_at {
            self.forget_old_values();
        }
        if let Some(place) = Place::of(function, value) {
            return self.access(function, block, value, place);
        }
        if !op.is_repeatable() {
            self.record(op.writes(), None);
            return false;
        }
        // A check that has passed need not be made again, whatever it would report.
        let mut operands = Operands::from_slice(&function.operands(value)[..op.info().inputs.len()]);
        if op.has(Effects::COMMUTATIVE) {
            operands.sort_unstable();
        }
        let is_available = |&(other, time): &(Value, u32)| {
            let is_near = self.time - time <= LONGEST_REUSE || op.info().output.is_none();
            is_near && function.block_of(other).is_some_and(|at| self.dominators.dominates(at, block))
        };
        if op == Op::Remainder
            && let Some((quotient, _)) =
                self.computed.get(&(Op::Divide, operands.clone())).copied().filter(is_available)
        {
            let product = function.insert_before(value, Op::Multiply, &[quotient, operands[1]]);
            function.rewrite(value, Op::Subtract, &[operands[0], product]);
            return true;
        }
        match self.computed.get(&(op, operands.clone())).copied().filter(is_available) {
            Some((other, _)) => function.replace(value, other),
            None => drop(self.computed.insert((op, operands), (value, self.time))),
        }
        function.block_of(value).is_none()
    }

    fn access(&mut self, function: &mut Function, block: Block, value: Value, place: Place) -> bool {
        let (key, width) = ((place.base, place.access.offset), place.access.width);
        let known = self.contents.get(&key).filter(|(seen_as, contents)| {
            let is_changed_by = |write: Write| match write.place {
                Some(other) => other.may_overlap(&place),
                None => write.regions.overlaps(place.access.regions),
            };
            seen_as.bytes() == width.bytes()
                && self.time - contents.time <= LONGEST_REUSE
                && self.dominators.dominates(contents.block, block)
                && !self.writes_between(contents.since, self.latest).any(is_changed_by)
        });
        let known = known.map(|(_, contents)| contents.value);
        let held = match (function.operands(value).get(1).copied(), known) {
            (Some(stored), Some(known)) if stored == known => {
                function.remove(value);
                known
            }
            (Some(stored), _) => {
                self.record(function.op(value).writes(), Some(place));
                stored
            }
            (None, Some(known)) => {
                let mut loaded = function.reinterpreted(known, width.class(), value);
                if width == Width::Byte {
                    let mask = function.constant(0xff);
                    loaded = function.insert_before(value, Op::And, &[known, mask]);
                }
                function.replace(value, loaded);
                return true;
            }
            (None, None) => value,
        };
        if known != Some(held) {
            self.contents.insert(key, (width, Contents { value: held, block, since: self.latest, time: self.time }));
        }
        function.block_of(value).is_none()
    }
}
