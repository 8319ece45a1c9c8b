//! Loop-invariant code motion. It moves before a loop the arithmetic, loads and checks that are the same in each
//! iteration, and keeps in a variable a word of memory that the loop changes only by storing to just that word.
//!
//! ```text
//!                                     v1 = multiply a, b
//! loop: v1 = multiply a, b            v2 = load [p+0]
//!       v2 = load [p+0]         =>    loop: v4 = phi v2, v3
//!       v3 = add v2, v1                     v3 = add v4, v1
//!       store [p+0], v3               store [p+0], v3
//! ```
//!
//! Pure arithmetic can run anywhere. A check moves only if nothing that can be seen comes before it in the loop, and a
//! load only if the same is true or it cannot fault. The stores move to the loop's exits if nothing in it could read
//! them.

use crate::optimize::alias::Footprint;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{At, Block, Effects, Function, Op, Regions, Value, Variable, Width};
use crate::optimize::ssa;

/// The limits that keep the pass linear: how many loops deep it looks, and how many stores it tells apart and how many
/// instructions it moves in one loop.
const HIGHEST_LOOP: u32 = 6;
const MOST_STORES: usize = 160;
const MOST_MOVED: usize = 48;
/// A word that leaves a loop's stores gets one on each way out.
const MOST_EXITS: usize = 8;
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
        for &store in other.stores.iter().filter(|&&store| function.block_of(store).is_some()) {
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
        if let Some(preheader) = flow.preheader(function, id) {
            blocks.retain(|&block| frequency[block] >= LEAST_SHARE * frequency[preheader]);
            let mut hoister =
                Hoister { flow: &flow, dominators: &dominators, id, preheader, writes: &writes, kept: Vec::new() };
            has_changed |= hoister.hoist(function, &blocks);
            for word in &hoister.kept {
                hoister.finish(function, word);
            }
        }
        if let Some(parent) = flow.loops[id].parent {
            inner_writes[parent].add_all(function, &writes);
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
    writes: &'a Writes,
    kept: Vec<KeptWord>,
}

/// A word of memory that is kept in a variable.
struct KeptWord {
    footprint: Footprint,
    variable: Variable,
    stores: Vec<Value>,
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
            // Only the library's own stores, which have every region, can show in what a failure prints. A store to a
            // table is a failure itself.
            let is_unseen_store =
                op.access().is_some() && op.writes() != Regions::ALL && !function.may_hit_table(value);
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
            // A vector must not come to last across a call.
            return is_safe && footprint.access.width != Width::Vector && self.hoist_load(function, value, &footprint);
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
        if !self.kept.iter().any(|word| word.footprint.is_same(footprint)) {
            let (variable, location) = (function.new_variable(), function.location(load));
            let first = function.insert(before_loop, Op::Load(access), &[base], location);
            function.insert(before_loop, Op::Write(variable), &[first], location);
            for &store in &stores {
                function.insert_before(store, Op::Write(variable), &[function.operand(store, 1)]);
            }
            self.kept.push(KeptWord { footprint: *footprint, variable, stores });
        }
        true
    }

    /// Makes all the loop's loads of a word read its variable, and leaves the stores until it ends if it can.
    fn finish(&self, function: &mut Function, word: &KeptWord) {
        let (blocks, Footprint { base, access, .. }) = (self.flow.blocks_of(self.id), word.footprint);
        let read = Op::Read(word.variable, access.width.class());
        let mut may_be_read = false;
        for value in function.values_in(blocks) {
            match (function.op(value), Footprint::of(function, value)) {
                (Op::Load(_), Some(loaded)) if loaded.is_same(&word.footprint) => function.rewrite(value, read, &[]),
                (Op::Load(_), Some(loaded)) => may_be_read |= loaded.may_overlap(&word.footprint),
                (op, _) if op.has(Effects::MAY_LOAD) => may_be_read = true,
                (op, _) => may_be_read |= op.has(Effects::MAY_ABORT) && access.regions.may_show_in_failure(),
            }
        }
        let exits = blocks.iter().flat_map(|&block| function.successors(block)).map(|edge| edge.block);
        let only_fails = |block: Block| {
            function.op(function.first_after_phis(block)) == Op::CheckNull
                && function.as_constant(function.operand(function.first_after_phis(block), 0)) == Some(0)
        };
        let mut exits: Vec<Block> = exits.filter(|&block| !self.flow.contains(self.id, block)).collect();
        exits.retain(|&exit| access.regions.may_show_in_failure() || !only_fails(exit));
        let are_plain =
            word.stores.iter().all(|&it| function.op(it) == Op::Store(access) && !function.may_hit_table(it));
        if may_be_read || !are_plain || exits.len() > MOST_EXITS {
            return;
        }
        for exit in exits {
            let first = function.first_after_phis(exit);
            let last = function.insert_before(first, read, &[]);
            function.insert_before(first, Op::Store(access), &[base, last]);
        }
        for &store in &word.stores {
            function.remove(store);
        }
    }
}
