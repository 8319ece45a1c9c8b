//! Loop-invariant code motion. It moves before a loop the arithmetic, loads and checks that are the same in each
//! iteration, and keeps in a variable a word of memory that the loop changes only by storing to just that word.
//!
//! ```text
//!                                     v1 = multiply a, b
//! loop: v1 = multiply a, b            v2 = load [p+0]
//!       v2 = load [p+0]         =>    loop: v4 = phi v2, v3
//!       v3 = add v2, v1                     v3 = add v4, v1
//!       store [p+0], v3                     store [p+0], v3
//! ```
//!
//! Pure arithmetic can run anywhere. A check moves only if nothing that can be seen comes before it in the loop, and a
//! load only if the same is true or it cannot fault. The stores stay, so memory is right wherever the loop ends.

use rustc_hash::FxHashMap;

use crate::optimize::alias::Footprint;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{At, Block, Function, Op, Regions, Value, Variable, Width};
use crate::optimize::ssa;

/// The limits that keep the pass linear: how many loops deep it looks, and how many stores it tells apart and how many
/// instructions it moves in one loop.
const HIGHEST_LOOP: u32 = 6;
const MOST_STORES: usize = 160;
const MOST_MOVED: usize = 48;
/// Nothing is hoisted from a block that runs less often than this share of the loop's entries.
const LEAST_SHARE: f32 = 0.5;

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
                self.stores.push(value);
            }
            op => self.regions |= op.writes(),
        }
    }

    fn add_all(&mut self, function: &Function, other: &Writes) {
        for &store in &other.stores {
            self.add(function, store);
        }
        self.regions |= other.regions;
    }
}

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let (dominators, frequency) = (Dominators::of(function, &flow), flow.frequencies(function));
    let mut inner_writes: Table<LoopId, Writes> = Table::filled(flow.loops.len(), Writes::default());
    let mut has_changed = false;
    // Inner loops come first, so what leaves one may go on to leave the next.
    for id in flow.loops.ids().filter(|&id| flow.loops[id].height <= HIGHEST_LOOP) {
        let mut blocks = flow.blocks_of(id).to_vec();
        blocks.retain(|&block| flow.loop_of(block) == Some(id));
        let mut writes = std::mem::take(&mut inner_writes[id]);
        for value in function.values_in(&blocks) {
            writes.add(function, value);
        }
        if let Some(parent) = flow.loops[id].parent {
            inner_writes[parent].add_all(function, &writes);
        }
        if let Some(preheader) = flow.preheader(function, id) {
            blocks.retain(|&block| frequency[block] >= LEAST_SHARE * frequency[preheader]);
            let (flow, dominators, variables) = (&flow, &dominators, FxHashMap::default());
            has_changed |= Hoister { flow, dominators, id, preheader, writes, variables }.hoist(function, &blocks);
        }
    }
    ssa::construct(function);
    has_changed
}

struct Hoister<'a> {
    flow: &'a Flow,
    dominators: &'a Dominators,
    id: LoopId,
    preheader: Block,
    writes: Writes,
    /// The variable for each word that is kept in one, by base, offset and width.
    variables: FxHashMap<(Value, i32, Width), Variable>,
}

impl Hoister<'_> {
    fn hoist(&mut self, function: &mut Function, blocks: &[Block]) -> bool {
        // Whether the instruction at hand is sure to run as soon as the loop is entered.
        let mut comes_first = true;
        let mut moved = 0;
        for value in function.values_in(blocks) {
            let op = function.op(value);
            if moved < MOST_MOVED && self.try_to_hoist(function, value, comes_first) {
                moved += 1;
                continue;
            }
            // Only the library's own stores, which have every region, can show in what a failure prints.
            let is_unseen_store = op.access().is_some() && op.writes() != Regions::ALL;
            if op.is_essential() && !is_unseen_store {
                comes_first = false;
            }
        }
        moved > 0
    }

    fn try_to_hoist(&mut self, function: &mut Function, value: Value, comes_first: bool) -> bool {
        if !self.flow.has_invariant_operands(function, self.id, value) {
            return false;
        }
        let op = function.op(value);
        if let (Op::Load(_), Some(footprint)) = (op, Footprint::of(function, value)) {
            let is_safe = comes_first || footprint.exists_after(function, self.dominators, self.preheader);
            return is_safe && self.hoist_load(function, value, &footprint);
        }
        let can_move = op.is_pure() || op.is_repeatable() && comes_first;
        if can_move {
            function.move_to(value, At::Before(function.terminator(self.preheader)));
        }
        can_move
    }

    fn hoist_load(&mut self, function: &mut Function, load: Value, footprint: &Footprint) -> bool {
        let (base, access) = (footprint.base, footprint.access);
        if self.writes.regions.intersects(access.regions) {
            return false;
        }
        let mut stores = Vec::new();
        for &store in &self.writes.stores {
            let stored = Footprint::of(function, store).expect("a store has a footprint");
            if stored.may_overlap(footprint) {
                // A stored byte loses its upper bits, which a variable would keep.
                if !stored.is_same(footprint) || access.width == Width::Byte {
                    return false;
                }
                stores.push(store);
            }
        }
        let before_loop = At::Before(function.terminator(self.preheader));
        if stores.is_empty() {
            function.move_to(load, before_loop);
            return true;
        }
        let location = function.location(load);
        let variable = *self.variables.entry((base, access.offset, access.width)).or_insert_with(|| {
            let variable = function.new_variable();
            let first = function.insert(before_loop, Op::Load(access), &[base], location);
            function.insert(before_loop, Op::Write(variable), &[first], location);
            for &store in &stores {
                function.insert_before(store, Op::Write(variable), &[function.operand(store, 1)]);
            }
            variable
        });
        function.rewrite(load, Op::Read(variable, access.width.class()), &[]);
        true
    }
}
