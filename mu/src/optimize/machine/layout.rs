//! Orders the blocks so that the most frequent edges need no jump, with the paths to run-time errors last.

use super::ControlFlow;
use super::code::{MachineFunction, Opcode};
use super::frame::Frame;
use super::prologues::has_prologue;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Function};

/// A block of up to this many instructions is written out again in the place of a jump to it.
const LARGEST_REPEATED_BLOCK: usize = 5;
/// With its own copy of a switch, each arm of a loop gets its own prediction of the next.
const LARGEST_REPEATED_DISPATCH: usize = 12;

/// Falling through saves a jump its whole cost, but a branch only that of being taken.
const SHARE_SAVED_OF_BRANCH: f32 = 0.75;
/// A jump that a copy of its target can replace costs only the room for that copy.
const SHARE_SAVED_OF_REPLACED_JUMP: f32 = 0.5;

/// With its bottom before its header, a loop is entered and left by jumps, which this many skips must pay for.
const LEAST_SHARE_SKIPPING: f32 = 0.25;

pub struct Layout {
    pub order: Vec<Block>,
    /// Where going to a block really leads. One that does nothing but jump is not in the order.
    pub destination: Table<Block, Block>,
    /// Whether a jump to the block is better replaced with a copy of it.
    pub is_repeatable: Table<Block, bool>,
}

impl Layout {
    /// Where the edge to one of a block's successors really leads.
    pub fn target(&self, control: &ControlFlow, block: Block, index: usize) -> Block {
        self.destination[control.function.successors(block)[index].block]
    }
}

pub fn lay_out(code: &MachineFunction, control: &ControlFlow, frame: &Frame) -> Layout {
    let ControlFlow { function, flow, frequency, is_cold, .. } = control;
    let is_empty = |block: Block| {
        code.blocks[block].iter().all(|instruction| instruction.opcode == Opcode::Jump || instruction.is_idle_move())
    };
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

    let mut is_repeatable = function.per_block(false);
    for &block in blocks.iter().filter(|&&block| function.successors(block).len() != 1 && !is_cold[block]) {
        let mut instructions = code.blocks[block].iter().filter(|instruction| !instruction.is_idle_move());
        let dispatches = function.successors(block).iter().any(|edge| function.is_switch(edge.block));
        let largest = if dispatches { LARGEST_REPEATED_DISPATCH } else { LARGEST_REPEATED_BLOCK };
        is_repeatable[block] =
            instructions.nth(largest).is_none() && !has_prologue(function, &frame.is_in_place, block);
    }

    let mut edges = Vec::new();
    for &from in blocks.iter().filter(|&&block| !function.is_switch(block)) {
        let successors = function.successors(from);
        for edge in successors.iter().rev() {
            let to = destination[edge.block];
            let follows_loop = || function.predecessors(from).iter().any(|source| flow.leaves_loop(source.block, from));
            let weight = match successors {
                [_] if is_repeatable[to] && follows_loop() => SHARE_SAVED_OF_REPLACED_JUMP * frequency[from],
                [_] => frequency[from],
                _ => SHARE_SAVED_OF_BRANCH * frequency[edge.block],
            };
            let ends_loop = successors.len() > 1 && flow.is_back_edge(from, to);
            if is_cold[from] == is_cold[to] && !ends_loop {
                edges.push((weight, from, to));
            }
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
    let mut layout = Layout { order: firsts.into_iter().flat_map(chain).collect(), destination, is_repeatable };
    raise_bottoms(&mut layout, control);
    layout
}

/// Puts the small block that ends a loop before its header, if a branch skips to it. An iteration that skips then takes
/// one branch instead of two, and the others get a copy of the block.
fn raise_bottoms(layout: &mut Layout, control: &ControlFlow) {
    let ControlFlow { function, flow, frequency, .. } = control;
    let mut skipping = function.per_block(0.0);
    for pair in layout.order.windows(2) {
        if let edges @ [_, _] = function.successors(pair[0]) {
            for edge in edges.iter().filter(|edge| layout.destination[edge.block] != pair[1]) {
                let to = layout.destination[edge.block];
                if !flow.is_back_edge(pair[0], to) && !function.is_switch(pair[0]) {
                    skipping[to] += frequency[edge.block];
                }
            }
        }
    }
    let (mut bottom_of, mut is_raised) = (function.per_block(None), function.per_block(false));
    for &block in layout.order.iter().filter(|&&block| layout.is_repeatable[block] && !function.is_switch(block)) {
        let mut targets = function.successors(block).iter().map(|edge| layout.destination[edge.block]);
        if let Some(header) = targets.find(|&to| to != block && flow.is_back_edge(block, to))
            && skipping[block] >= LEAST_SHARE_SKIPPING * frequency[header]
            && bottom_of[header].is_none()
            && flow.loop_headed_by(block).is_none()
        {
            (bottom_of[header], is_raised[block]) = (Some(block), true);
        }
    }
    let staying = layout.order.iter().filter(|&&block| !is_raised[block]);
    layout.order = staying.flat_map(|&block| bottom_of[block].into_iter().chain([block])).collect();
}
