//! Value numbering, with folding on the way. An instruction is replaced by an equal one that dominates it, and a load
//! by what was last loaded from or stored to the same place.
//!
//! ```text
//! v2 = add v0, v1               v2 = add v0, v1
//! store [p+0], v2               store [p+0], v2
//! v3 = add v1, v0         =>    return v2, v2
//! v4 = load [p+0]
//! return v3, v4
//! ```
//!
//! The earlier instruction has run on every way to the later, with the same operands. For memory, the pass keeps a
//! history of writes, and reuses a value only if none since then may overlap it. At a join the history has the writes
//! of all ways there, and at a loop's header those of the whole loop.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::fold::fold;
use crate::optimize::alias::Footprint;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::table::{Table, id};
use crate::optimize::ir::{At, Block, Effects, Function, Op, Operands, Regions, Value, Width};

/// How many writes a search looks back over. It keeps the pass linear.
const LONGEST_SEARCH: usize = 48;
/// Of the further stores on the paths to a join, only the regions are remembered.
const MOST_STORES_AT_JOIN: usize = 4;
/// A value is not kept for reuse over more instructions than this, which bounds how many are live at once.
const LONGEST_REUSE: u32 = 1500;
/// Up to this many entries, the tables are not swept.
const SMALLEST_SWEPT_TABLE: usize = 4096;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let capacity = (function.size() / 2).min(SMALLEST_SWEPT_TABLE);
    let mut numbering = Numbering {
        dominators: &dominators,
        history: History::new(function, &flow),
        time: 0,
        computed: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
        contents: FxHashMap::default(),
        sweep_at: SMALLEST_SWEPT_TABLE,
    };
    let mut has_changed = false;
    for &block in &dominators.preorder {
        if let Some(parent) = dominators.parent(block) {
            numbering.history.enter(function, &flow, parent, block);
        }
        // After a change, it goes on from the last finished instruction, and so sees any that the change has put in.
        let mut finished = None;
        while let Some(value) = finished.map_or(function.first(block), |finished| function.next(finished)) {
            if fold(function, value) || numbering.replace(function, value) {
                has_changed = true;
            } else {
                finished = Some(value);
            }
        }
        numbering.history.leave(block);
    }
    has_changed
}

id!(WriteId);

impl WriteId {
    /// The root of the history. It may have changed anything.
    const ANYTHING: Self = WriteId(0);
}

#[derive(Clone, Copy)]
struct Write {
    previous: WriteId,
    regions: Regions,
    /// None for a call, or for many stores together.
    footprint: Option<Footprint>,
}

/// The writes to memory, as a tree that follows the dominator tree.
struct History {
    writes: Table<WriteId, Write>,
    latest: WriteId,
    at_end: Table<Block, WriteId>,
    /// All that each loop may write.
    in_loop: Table<LoopId, Regions>,
}

impl History {
    fn new(function: &Function, flow: &Flow) -> Self {
        let mut in_loop = Table::filled(flow.loops.len(), Regions::empty());
        for &block in &flow.order {
            if let Some(id) = flow.loop_of(block) {
                in_loop[id] |= function.values(block).map(|value| function.op(value).writes()).collect();
            }
        }
        for id in flow.loops.ids() {
            if let Some(parent) = flow.loops[id].parent {
                in_loop[parent] = in_loop[parent] | in_loop[id];
            }
        }
        let root = Write { previous: WriteId::ANYTHING, regions: Regions::ALL, footprint: None };
        let at_end = function.per_block(WriteId::ANYTHING);
        History { writes: Table::filled(1, root), latest: WriteId::ANYTHING, at_end, in_loop }
    }

    /// Goes on from the end of a block's immediate dominator, with the writes on the ways from there.
    fn enter(&mut self, function: &Function, flow: &Flow, dominator: Block, block: Block) {
        self.latest = self.at_end[dominator];
        let mut regions = flow.loop_headed_by(block).map_or(Regions::empty(), |id| self.in_loop[id]);
        let mut stores: SmallVec<[Write; MOST_STORES_AT_JOIN]> = SmallVec::new();
        for edge in function.predecessors(block).iter().filter(|edge| !flow.is_back_edge(edge.block, block)) {
            for write in self.between(self.latest, self.at_end[edge.block]) {
                if write.footprint.is_some() && stores.len() < MOST_STORES_AT_JOIN {
                    stores.push(write);
                } else {
                    regions |= write.regions;
                }
            }
        }
        for store in stores {
            self.record(store.regions, store.footprint);
        }
        self.record(regions, None);
    }

    fn leave(&mut self, block: Block) {
        self.at_end[block] = self.latest;
    }

    fn record(&mut self, regions: Regions, footprint: Option<Footprint>) {
        if !regions.is_empty() {
            self.latest = self.writes.push(Write { previous: self.latest, regions, footprint });
        }
    }

    /// Latest first. If there are too many, the last stands for all the rest.
    fn between(&self, earlier: WriteId, later: WriteId) -> impl Iterator<Item = Write> {
        let ids = std::iter::successors(Some(later), |&id| Some(self.writes[id].previous));
        let ids = ids.take_while(move |&id| id != earlier).take(LONGEST_SEARCH + 1).enumerate();
        ids.map(|(count, id)| self.writes[if count == LONGEST_SEARCH { WriteId::ANYTHING } else { id }])
    }

    fn may_have_changed(&self, footprint: &Footprint, since: WriteId) -> bool {
        self.between(since, self.latest).any(|write| match write.footprint {
            Some(stored) => stored.may_overlap(footprint),
            None => write.regions.intersects(footprint.access.regions),
        })
    }
}

/// An instruction that has been seen, and when.
#[derive(Clone, Copy)]
struct Computed {
    value: Value,
    time: u32,
}

/// What memory was seen to hold, in which block, and after which write.
#[derive(Clone, Copy)]
struct Contents {
    value: Value,
    width: Width,
    block: Block,
    since: WriteId,
    time: u32,
}

struct Numbering<'a> {
    dominators: &'a Dominators,
    history: History,
    /// How many instructions have been seen.
    time: u32,
    computed: FxHashMap<(Op, Operands), Computed>,
    /// By base and offset.
    contents: FxHashMap<(Value, i32), Contents>,
    /// How many entries those two may have between them before the old ones go.
    sweep_at: usize,
}

/// A check has no value to keep live, so it counts however long ago it was.
fn is_too_old(op: Op, age: u32) -> bool {
    age > LONGEST_REUSE && op.info().output.is_some()
}

impl Numbering<'_> {
    /// Tells whether it has removed or rewritten the instruction.
    fn replace(&mut self, function: &mut Function, value: Value) -> bool {
        self.time += 1;
        if self.computed.len() + self.contents.len() > self.sweep_at {
            self.forget_old_values();
        }
        match (function.op(value), Footprint::of(function, value)) {
            (Op::Load(_), Some(footprint)) => self.replace_load(function, value, footprint),
            (Op::Store(_), Some(footprint)) => self.remove_store(function, value, footprint),
            (op, _) if op.is_repeatable() => self.replace_computation(function, value),
            (op, _) => {
                self.history.record(op.writes(), None);
                false
            }
        }
    }

    /// They will not be reused anyway, and small tables stay in the cache.
    fn forget_old_values(&mut self) {
        self.computed.retain(|&(op, _), computed| !is_too_old(op, self.time - computed.time));
        self.contents.retain(|_, contents| self.time - contents.time <= LONGEST_REUSE);
        self.sweep_at = SMALLEST_SWEPT_TABLE.max(2 * (self.computed.len() + self.contents.len()));
    }

    fn replace_computation(&mut self, function: &mut Function, value: Value) -> bool {
        let (op, block) = (function.op(value), function.home(value));
        // A check that has passed need not be made again, whatever it would report.
        let mut operands = Operands::from_slice(&function.operands(value)[..op.info().inputs.len()]);
        if op.has(Effects::COMMUTATIVE) {
            operands.sort_unstable();
        }
        // a % b = a - a / b * b
        if op == Op::Remainder
            && let Some(quotient) = self.available(function, block, &(Op::Divide, operands.clone()))
        {
            let product = function.insert_before(value, Op::Multiply, &[quotient, operands[1]]);
            function.rewrite(value, Op::Subtract, &[operands[0], product]);
            return true;
        }
        let key = (op, operands);
        if let Some(equal) = self.available(function, block, &key) {
            function.replace(value, equal);
            return true;
        }
        self.computed.insert(key, Computed { value, time: self.time });
        false
    }

    fn available(&self, function: &Function, block: Block, key: &(Op, Operands)) -> Option<Value> {
        let computed = self.computed.get(key)?;
        let dominates = self.dominators.dominates(function.block_of(computed.value)?, block);
        (dominates && !is_too_old(key.0, self.time - computed.time)).then_some(computed.value)
    }

    fn replace_load(&mut self, function: &mut Function, load: Value, footprint: Footprint) -> bool {
        let (block, width) = (function.home(load), footprint.access.width);
        let Some(known) = self.known_contents(block, &footprint) else {
            self.remember(block, &footprint, load);
            return false;
        };
        let loaded = if width == Width::Byte {
            function.insert_with_number(load, Op::And, known, 0xff)
        } else {
            function.reinterpreted(known, width.class(), At::Before(load), function.location(load))
        };
        function.replace(load, loaded);
        true
    }

    /// Removes a store of what is there already.
    fn remove_store(&mut self, function: &mut Function, store: Value, footprint: Footprint) -> bool {
        let (block, stored) = (function.home(store), function.operand(store, 1));
        if self.known_contents(block, &footprint) == Some(stored) && !function.may_hit_table(store) {
            function.remove(store);
            return true;
        }
        self.history.record(function.op(store).writes(), Some(footprint));
        self.remember(block, &footprint, stored);
        false
    }

    fn known_contents(&self, block: Block, footprint: &Footprint) -> Option<Value> {
        let contents = self.contents.get(&(footprint.base, footprint.access.offset))?;
        let is_current = contents.width.bytes() == footprint.access.width.bytes()
            && self.time - contents.time <= LONGEST_REUSE
            && self.dominators.dominates(contents.block, block)
            && !self.history.may_have_changed(footprint, contents.since);
        is_current.then_some(contents.value)
    }

    fn remember(&mut self, block: Block, footprint: &Footprint, value: Value) {
        let (width, since) = (footprint.access.width, self.history.latest);
        // A vector must not come to last across a call.
        if width == Width::Vector {
            return;
        }
        let contents = Contents { value, width, block, since, time: self.time };
        self.contents.insert((footprint.base, footprint.access.offset), contents);
    }
}
