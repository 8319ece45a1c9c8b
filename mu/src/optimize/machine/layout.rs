//! Orders the blocks so that the most frequent edges need no jump, with the paths to run-time errors last.

use super::Shape;
use super::code::{Code, Instruction, Kind};
use super::frame::Frame;
use super::prologues::has_prologue;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Function};

pub struct Layout {
    pub order: Vec<Block>,
    /// Where going to a block really leads. One that does nothing but jump is not in the order.
    pub destination: Table<Block, Block>,
}

pub fn lay_out(code: &Code, shape: &Shape, frame: &Frame) -> Layout {
    let Shape { function, flow, frequency, is_cold } = shape;
    let is_empty = |block: Block| code.blocks[block].iter().all(|it| it.kind == Kind::Jump || is_idle_move(it));
    let mut destination: Table<Block, Block> = code.blocks.ids().collect();
    for &block in flow.order[1..].iter().rev() {
        // A header always stays, so that no cycle vanishes.
        if let [edge] = *function.successors(block)
            && is_empty(block)
            && !has_prologue(function, &frame.is_in_place, block)
            && flow.loop_headed_by(block).is_none()
        {
            destination[block] = destination[edge.block];
        }
    }
    let blocks: Vec<Block> = flow.order.iter().copied().filter(|&block| destination[block] == block).collect();

    let mut edges = Vec::new();
    for &from in &blocks {
        let successors = function.successors(from);
        for edge in successors.iter().rev() {
            let to = destination[edge.block];
            // Falling through saves a jump its whole cost, but a branch only that of being taken.
            let weight = if successors.len() == 1 { frequency[from] } else { 0.75 * frequency[edge.block] };
            let ends_loop = successors.len() > 1 && flow.is_back_edge(from, to);
            edges.extend((is_cold[from] == is_cold[to] && !ends_loop).then_some((weight, from, to)));
        }
    }
    edges.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut next = function.per_block(None);
    let mut has_previous = function.per_block(false);
    // For the first and the last block of each chain.
    let mut other_end: Table<Block, Block> = code.blocks.ids().collect();
    for (_, from, to) in edges {
        if next[from].is_none() && !has_previous[to] && other_end[from] != to {
            (next[from], has_previous[to]) = (Some(to), true);
            let (first, last) = (other_end[from], other_end[to]);
            (other_end[first], other_end[last]) = (last, first);
        }
    }
    let chain = |first: Block| std::iter::successors(Some(first), |&block| next[block]);
    let mut firsts: Vec<Block> = blocks.into_iter().filter(|&block| !has_previous[block]).collect();
    firsts.sort_by_key(|&first| first != Function::ENTRY && is_cold[first]);
    Layout { order: firsts.into_iter().flat_map(chain).collect(), destination }
}

pub fn is_idle_move(it: &Instruction) -> bool {
    it.can_store_result() && it.inputs.first().is_some_and(|input| input.place == it.outputs[0].place)
}
