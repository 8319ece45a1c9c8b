//! What follows from a function's edges: an order of its blocks, and its loops.
//!
//! Mu's blocks nest, and no pass adds a second way into a loop, so every cycle has a header that dominates it.

use std::ops::Range;

use super::table::{Table, id};
use super::{Block, Edge, Function, Value};

id!(LoopId);

/// The position of a block that is unreachable.
const NOWHERE: usize = usize::MAX;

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
            position: function.per_block(NOWHERE),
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
        self.position.get(block).copied().filter(|&position| position != NOWHERE)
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
        let predecessors = function.predecessors(self.loops[id].header).iter().copied();
        only(predecessors.filter(|edge| !self.contains(id, edge.block)))
    }

    /// The one block that leads into a loop, if it leads nowhere else.
    pub fn preheader(&self, function: &Function, id: LoopId) -> Option<Block> {
        let source = self.entry_of(function, id)?.block;
        (function.successors(source).len() == 1).then_some(source)
    }

    /// The loops that hold no other.
    pub fn inner_loops(&self) -> impl Iterator<Item = LoopId> {
        self.loops.ids().filter(|&id| self.loops[id].height == 0)
    }

    /// The block that jumps back to a loop's header, if there is just one.
    pub fn latch_of(&self, function: &Function, id: LoopId) -> Option<Block> {
        let sources = function.predecessors(self.loops[id].header).iter().map(|edge| edge.block);
        only(sources.filter(|&block| self.contains(id, block)))
    }

    /// Whether a value is computed outside a loop.
    pub fn is_invariant(&self, function: &Function, id: LoopId, value: Value) -> bool {
        function.block_of(value).is_none_or(|block| !self.contains(id, block))
    }

    pub fn has_invariant_operands(&self, function: &Function, id: LoopId, value: Value) -> bool {
        function.operands(value).iter().all(|&operand| self.is_invariant(function, id, operand))
    }

    fn number(&mut self) {
        for (position, &block) in self.order.iter().enumerate() {
            self.position[block] = position;
        }
    }

    /// Walks back from each header's back edges, stepping over the loops that were found before.
    fn find_loops(&mut self, function: &Function) {
        // A union-find forest: it leads from each loop to the outermost one that is known to hold it.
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
        // The end of each loop's span moves up as its blocks and inner loops are placed.
        let mut end_of_function = 0;
        let mut make_room = |loops: &mut Table<LoopId, Loop>, within: Option<LoopId>, count: usize| {
            let end = match within {
                Some(id) => &mut loops[id].span.end,
                None => &mut end_of_function,
            };
            std::mem::replace(end, *end + count)
        };
        for block in self.order.clone() {
            if let Some(id) = self.loop_headed_by(block) {
                let parent = self.loops[id].parent;
                let start = make_room(&mut self.loops, parent, sizes[id]);
                self.loops[id].span = start..start;
            }
            let position = make_room(&mut self.loops, self.innermost[block], 1);
            self.order[position] = block;
        }
    }
}

/// The one item of an iterator that has just one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    match (items.next(), items.next()) {
        (first, None) => first,
        (_, Some(_)) => None,
    }
}

/// A branch's second successor, which is the next statement in the source, comes before its first.
pub fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut is_seen = function.per_block(false);
    let (mut order, mut path) = (Vec::with_capacity(is_seen.len()), Vec::with_capacity(is_seen.len()));
    path.push((Function::ENTRY, 0));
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
