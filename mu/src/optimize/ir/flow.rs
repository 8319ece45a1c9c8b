//! What follows from a function's edges: an order of its blocks, dominators, loops and guessed frequencies.
//!
//! Mu's blocks nest, and no pass adds a second way into a loop, so every cycle has a header that dominates it.

use std::ops::Range;

use super::table::{Table, id};
use super::{Block, Edge, Function, Op, Value};

id!(LoopId);

/// How many times a loop is taken to repeat.
const ITERATIONS: f32 = 8.0;
/// The share of a branch's runs that head for a run-time error.
const COLD_SHARE: f32 = 1.0 / 4096.0;

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: Block,
    pub parent: Option<LoopId>,
    /// 0 if it holds no other loop, and otherwise one more than the highest that it holds.
    pub height: u32,
    /// Its blocks, inner loops' included, as a range of [`Flow::order`].
    pub span: Range<usize>,
}

pub struct Flow {
    /// The reachable blocks. Each follows all its predecessors but for back edges, and a loop's are together.
    pub order: Vec<Block>,
    /// Inner loops come before those that hold them.
    pub loops: Table<LoopId, Loop>,
    position: Table<Block, usize>,
    innermost: Table<Block, Option<LoopId>>,
}

impl Flow {
    pub fn of(function: &Function) -> Self {
        let mut flow = Flow {
            order: reverse_postorder(function),
            loops: Table::default(),
            position: function.per_block(usize::MAX),
            innermost: function.per_block(None),
        };
        flow.number();
        flow.find_loops(function);
        if !flow.loops.is_empty() {
            flow.gather_loops();
            flow.number();
        }
        flow
    }

    /// None for a block that is unreachable, or newer than this analysis.
    pub fn position(&self, block: Block) -> Option<usize> {
        self.position.get(block).copied().filter(|&position| position != usize::MAX)
    }

    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.position(from).is_some_and(|from| self.position[to] <= from)
    }

    pub fn loop_of(&self, block: Block) -> Option<LoopId> {
        self.innermost.get(block).copied().flatten()
    }

    pub fn loop_headed_by(&self, block: Block) -> Option<LoopId> {
        self.loop_of(block).filter(|&id| self.loops[id].header == block)
    }

    pub fn blocks_of(&self, id: LoopId) -> &[Block] {
        &self.order[self.loops[id].span.clone()]
    }

    pub fn contains(&self, id: LoopId, block: Block) -> bool {
        self.position(block).is_some_and(|position| self.loops[id].span.contains(&position))
    }

    pub fn leaves_loop(&self, from: Block, to: Block) -> bool {
        self.loop_of(from).is_some_and(|id| !self.contains(id, to))
    }

    /// The edge into a loop from outside, as its source sees it, if there is just one.
    pub fn entry_of(&self, function: &Function, id: LoopId) -> Option<Edge> {
        let predecessors = function.predecessors(self.loops[id].header);
        let mut entries = predecessors.iter().filter(|edge| !self.contains(id, edge.block));
        entries.next().copied().filter(|_| entries.next().is_none())
    }

    /// The block that jumps back to a loop's header, if there is just one.
    pub fn latch_of(&self, function: &Function, id: LoopId) -> Option<Block> {
        let sources = function.predecessors(self.loops[id].header).iter().map(|edge| edge.block);
        let mut latches = sources.filter(|&block| self.contains(id, block));
        latches.next().filter(|_| latches.next().is_none())
    }

    /// Whether a value is computed outside a loop.
    pub fn is_invariant(&self, function: &Function, id: LoopId, value: Value) -> bool {
        function.block_of(value).is_none_or(|block| !self.contains(id, block))
    }

    /// Whether each block is sure to end the program without looping first.
    pub fn cold_blocks(&self, function: &Function) -> Table<Block, bool> {
        let mut is_cold = function.per_block(false);
        for &block in self.order.iter().rev() {
            is_cold[block] = function.op(function.terminator(block)) != Op::Return
                && function.successors(block).iter().all(|edge| is_cold[edge.block]);
        }
        is_cold
    }

    /// A guess at how often each block runs in one call.
    pub fn frequencies(&self, function: &Function) -> Table<Block, f32> {
        let is_cold = self.cold_blocks(function);
        let mut frequency = function.per_block(0.0_f32);
        frequency[Function::ENTRY] = 1.0;
        for &block in &self.order {
            let repeats = if self.loop_headed_by(block).is_some() { ITERATIONS } else { 1.0 };
            frequency[block] = (frequency[block] * repeats).clamp(1e-9, 1e12);
            let weight = |edge: &Edge| match edge.block {
                to if is_cold[to] => COLD_SHARE,
                to if self.leaves_loop(block, to) => 1.0 / (ITERATIONS - 1.0),
                _ => 1.0,
            };
            let total: f32 = function.successors(block).iter().map(weight).sum();
            for edge in function.successors(block).iter().filter(|edge| !self.is_back_edge(block, edge.block)) {
                frequency[edge.block] += frequency[block] * weight(edge) / total;
            }
        }
        frequency
    }

    fn number(&mut self) {
        for (position, &block) in self.order.iter().enumerate() {
            self.position[block] = position;
        }
    }

    /// Walks back from each header's back edges, stepping over the loops that were found before.
    fn find_loops(&mut self, function: &Function) {
        let mut outermost: Table<LoopId, LoopId> = Table::default();
        let mut pending = Vec::new();
        for &header in self.order.iter().rev() {
            let sources = function.predecessors(header).iter().map(|edge| edge.block);
            pending.extend(sources.filter(|&source| self.is_back_edge(source, header)));
            if pending.is_empty() {
                continue;
            }
            let id = self.loops.push(Loop { header, parent: None, height: 0, span: 0..0 });
            outermost.push(id);
            self.innermost[header] = Some(id);
            while let Some(mut block) = pending.pop() {
                if let Some(mut inner) = self.innermost[block] {
                    while outermost[inner] != inner {
                        inner = std::mem::replace(&mut outermost[inner], id);
                    }
                    if inner == id {
                        continue;
                    }
                    outermost[inner] = id;
                    self.loops[inner].parent = Some(id);
                    self.loops[id].height = self.loops[id].height.max(self.loops[inner].height + 1);
                    block = self.loops[inner].header;
                } else {
                    self.innermost[block] = Some(id);
                }
                let sources = function.predecessors(block).iter().map(|edge| edge.block);
                pending.extend(sources.filter(|&source| self.position(source).is_some()));
            }
        }
    }

    /// Reorders the blocks so that each loop's are together, where its header was.
    fn gather_loops(&mut self) {
        let mut sizes: Table<LoopId, usize> = Table::filled(self.loops.len(), 0);
        for id in self.order.iter().filter_map(|&block| self.innermost[block]) {
            sizes[id] += 1;
        }
        for id in self.loops.ids() {
            if let Some(parent) = self.loops[id].parent {
                sizes[parent] += sizes[id];
            }
        }
        let mut outside = 0;
        let mut take = |loops: &mut Table<LoopId, Loop>, within: Option<LoopId>, count| {
            let end = within.map_or(&mut outside, |id| &mut loops[id].span.end);
            *end += count;
            *end - count
        };
        for block in self.order.clone() {
            if let Some(id) = self.loop_headed_by(block) {
                let parent = self.loops[id].parent;
                let start = take(&mut self.loops, parent, sizes[id]);
                self.loops[id].span = start..start;
            }
            self.order[take(&mut self.loops, self.innermost[block], 1)] = block;
        }
    }
}

/// A branch's second successor, which is the next statement in the source, comes before its first.
pub fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut order = Vec::new();
    let mut is_seen = function.per_block(false);
    let mut path = vec![(Function::ENTRY, 0)];
    while let Some((block, index)) = path.pop() {
        let Some(edge) = function.successors(block).get(index) else {
            order.push(block);
            continue;
        };
        path.push((block, index + 1));
        if !std::mem::replace(&mut is_seen[edge.block], true) {
            path.push((edge.block, 0));
        }
    }
    order.reverse();
    order
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Block,
    /// An ancestor, chosen so that any other is a logarithmic number of steps away.
    shortcut: Block,
    depth: u32,
    /// Its position in the preorder, and how many blocks it dominates.
    start: u32,
    size: u32,
}

pub struct Dominators {
    /// Each block comes before all that it dominates, which are together, and after its predecessors but for back edges.
    pub preorder: Vec<Block>,
    nodes: Table<Block, Node>,
}

impl Dominators {
    pub fn of(function: &Function, flow: &Flow) -> Self {
        let mut tree = Dominators { preorder: flow.order.clone(), nodes: function.per_block(Node::default()) };
        for &block in &flow.order[1..] {
            let sources = function.predecessors(block).iter().map(|edge| edge.block);
            let earlier = sources.filter(|&source| flow.position(source).is_some_and(|at| at < flow.position[block]));
            let parent = earlier.reduce(|a, b| tree.common_ancestor(a, b)).expect("a reachable block has a way in");
            let above = tree.nodes[parent];
            let far = tree.nodes[above.shortcut];
            let is_even = above.depth - far.depth == far.depth - tree.nodes[far.shortcut].depth;
            let shortcut = if is_even { far.shortcut } else { parent };
            tree.nodes[block] = Node { parent, shortcut, depth: above.depth + 1, start: 0, size: 0 };
        }
        for &block in flow.order.iter().rev() {
            tree.nodes[block].size += 1;
            if let Some(parent) = tree.parent(block) {
                tree.nodes[parent].size += tree.nodes[block].size;
            }
        }
        let mut next_start = function.per_block(1);
        for &block in &flow.order[1..] {
            let Node { parent, size, .. } = tree.nodes[block];
            let start = next_start[parent];
            next_start[parent] += size;
            next_start[block] = start + 1;
            tree.nodes[block].start = start;
            tree.preorder[start as usize] = block;
        }
        tree
    }

    pub fn parent(&self, block: Block) -> Option<Block> {
        (block != Function::ENTRY).then(|| self.nodes[block].parent)
    }

    /// A block dominates itself. False of a block that is newer than this analysis.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (Some(above), Some(below)) = (self.nodes.get(above), self.nodes.get(below)) else { return false };
        below.start.wrapping_sub(above.start) < above.size
    }

    pub fn common_ancestor(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if self.nodes[a].depth < self.nodes[b].depth {
                std::mem::swap(&mut a, &mut b);
            }
            let (lower, upper) = (self.nodes[a], self.nodes[b]);
            if lower.depth > upper.depth {
                a = if self.nodes[lower.shortcut].depth >= upper.depth { lower.shortcut } else { lower.parent };
            } else if lower.shortcut == upper.shortcut {
                (a, b) = (lower.parent, upper.parent);
            } else {
                (a, b) = (lower.shortcut, upper.shortcut);
            }
        }
        a
    }
}
