//! How much of the stack the late slots take at each point. With that known, a function needs no frame pointer for
//! them.

use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Function, Op};

/// In bytes.
#[derive(Clone, Copy, Default)]
pub struct LateDepth {
    pub at_start: u32,
    pub at_end: u32,
}

/// Where paths meet, the shallowest counts: any further slot is out of scope there, and the jump releases it.
pub fn late_depths(function: &Function, flow: &Flow) -> Table<Block, LateDepth> {
    let mut depths = function.per_block(LateDepth::default());
    for &block in &flow.order {
        let sources = function.predecessors(block).iter().filter(|edge| !flow.is_back_edge(edge.block, block));
        let at_start = sources.map(|edge| depths[edge.block].at_end).min().unwrap_or(0);
        let at_end = function.values(block).fold(at_start, |depth, value| match function.op(value) {
            Op::Reserve(slot) => function.slots[slot].late_depth.unwrap_or(depth),
            Op::Release(depth) => depth,
            _ => depth,
        });
        depths[block] = LateDepth { at_start, at_end };
    }
    depths
}
