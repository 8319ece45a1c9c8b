//! Guesses at how often each block runs.

use super::flow::Flow;
use super::table::Table;
use super::{Block, Edge, Function, Op, Predicate};

/// How many times a loop is taken to repeat.
pub const ITERATIONS: f32 = 8.0;
/// How the ways out of a branch are weighed against an ordinary one.
const COLD: f32 = 1.0 / 4096.0;
const LEAVES_LOOP: f32 = 1.0 / (ITERATIONS - 1.0);
const FINDS_EQUAL: f32 = 0.4;
/// Frequencies stay between these, so that no nest of loops or branches takes them to zero or infinity.
const RAREST: f32 = 1e-9;
const MOST_FREQUENT: f32 = 1e12;

impl Flow {
    /// Whether each block is sure to end the program without looping first.
    pub fn doomed_blocks(&self, function: &Function) -> Table<Block, bool> {
        self.blocks_bound_for(function, |_| false)
    }

    /// Whether each block is doomed, or lies only on paths that are marked as rare.
    pub fn cold_blocks(&self, function: &Function) -> Table<Block, bool> {
        let is_marked = |block| function.values(block).any(|value| function.op(value) == Op::Rarely);
        let mut is_cold = self.blocks_bound_for(function, is_marked);
        for &block in &self.order[1..] {
            let mut sources = function.predecessors(block).iter().map(|edge| edge.block);
            is_cold[block] |= sources.all(|source| is_cold[source] || self.is_back_edge(source, block));
        }
        is_cold
    }

    /// Whether each block must come to a dead end or to a goal before it can loop or return.
    fn blocks_bound_for(&self, function: &Function, is_goal: impl Fn(Block) -> bool) -> Table<Block, bool> {
        let mut is_bound = function.per_block(false);
        for &block in self.order.iter().rev() {
            let returns = function.op(function.terminator(block)) == Op::Return;
            is_bound[block] =
                is_goal(block) || !returns && function.successors(block).iter().all(|edge| is_bound[edge.block]);
        }
        is_bound
    }

    /// How often each block runs in one call.
    pub fn frequencies(&self, function: &Function) -> Table<Block, f32> {
        let is_cold = self.cold_blocks(function);
        let mut frequency = function.per_block(0.0_f32);
        frequency[Function::ENTRY] = 1.0;
        for &block in &self.order {
            let repeats = if self.loop_headed_by(block).is_some() { ITERATIONS } else { 1.0 };
            frequency[block] = (frequency[block] * repeats).clamp(RAREST, MOST_FREQUENT);
            let ways = (0..function.successors(block).len() as u32).map(|index| Edge { block, index });
            let total: f32 = ways.clone().map(|way| self.weight(function, &is_cold, way)).sum();
            for way in ways {
                let to = function.target(way).block;
                if !self.is_back_edge(block, to) {
                    frequency[to] += frequency[block] * self.weight(function, &is_cold, way) / total;
                }
            }
        }
        frequency
    }

    fn weight(&self, function: &Function, is_cold: &Table<Block, bool>, way: Edge) -> f32 {
        let (from, to) = (way.block, function.target(way).block);
        if is_cold[to] && !is_cold[from] {
            COLD
        } else if self.leaves_loop(from, to) {
            LEAVES_LOOP
        } else if function.is_switch(to) {
            function.successors(to).len() as f32
        } else if finds_equal(function, way) {
            FINDS_EQUAL
        } else {
            1.0
        }
    }
}

/// Whether a branch goes this way when two words are equal. A test for zero does not count: it is how Mu reads a
/// boolean.
fn finds_equal(function: &Function, way: Edge) -> bool {
    let branch = function.terminator(way.block);
    function.op(branch) == Op::Branch(Predicate::EQUAL.when(way.index == Edge::TAKEN))
        && function.as_constant(function.operand(branch, 1)) != Some(0)
}
