//! The dominator tree. Every cycle has one way in, so a single pass over the blocks finds it.

use super::flow::Flow;
use super::table::Table;
use super::{Block, Function};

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
    /// Each block comes before all that it dominates, which are together, and after its predecessors but for back
    /// edges.
    pub preorder: Vec<Block>,
    nodes: Table<Block, Node>,
}

impl Dominators {
    pub fn of(function: &Function, flow: &Flow) -> Self {
        let mut tree = Dominators { preorder: flow.order.clone(), nodes: function.per_block(Node::default()) };
        for &block in &flow.order[1..] {
            let sources = function.predecessors(block).iter().map(|edge| edge.block);
            let earlier =
                sources.filter(|&source| flow.position(source).is_some() && !flow.is_back_edge(source, block));
            let parent = earlier.reduce(|a, b| tree.common_ancestor(a, b)).expect("a reachable block has a way in");
            // The shortcuts are skew-binary jump pointers (Myers, 1983): two of equal length merge into one.
            let above = tree.nodes[parent];
            let far = tree.nodes[above.shortcut];
            let merges = above.depth - far.depth == far.depth - tree.nodes[far.shortcut].depth;
            let shortcut = if merges { far.shortcut } else { parent };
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
        (above.start..above.start + above.size).contains(&below.start)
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
