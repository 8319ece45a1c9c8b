//! Where each temporary is live, and how far it is from its next use. The work is in proportion to the answer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use smallvec::SmallVec;

use super::ControlFlow;
use super::code::{MachineFunction, Temp};
use crate::optimize::ir::Block;
use crate::optimize::ir::table::Table;

/// A use after a loop counts as this many instructions further, so that any use inside it is nearer.
const LOOP_EXIT_DISTANCE: u32 = 1 << 12;
const COLD_DISTANCE: u32 = 1 << 16;
const FARTHEST: u32 = 1 << 30;

/// Where a temporary is live, in order. Instruction n reads at point 2n and writes at 2n + 1.
pub type Interval = SmallVec<[Range<u32>; 2]>;

/// A temporary's first mention in each block, with its position if it is a read, and then its first write.
type Mentions = SmallVec<[(Block, Option<u32>); 4]>;

pub struct Liveness {
    /// For each block, in order of temporary: those live at its start, with the distance to their next use.
    at_start: Table<Block, Vec<(Temp, u32)>>,
}

impl Liveness {
    pub fn of(code: &MachineFunction, control: &ControlFlow) -> Self {
        let mut mentions: Table<Temp, Mentions> = Table::filled(code.temps.len(), Mentions::new());
        for &block in &control.flow.order {
            for (position, instruction) in (0..).zip(&code.blocks[block]) {
                for input in &instruction.inputs {
                    if mentions[input.temp].last().is_none_or(|last| last.0 != block) {
                        mentions[input.temp].push((block, Some(position)));
                    }
                }
                for output in &instruction.outputs {
                    if mentions[output.temp].last() != Some(&(block, None)) {
                        mentions[output.temp].push((block, None));
                    }
                }
            }
        }
        let mut at_start: Table<Block, Vec<(Temp, u32)>> = control.function.per_block(Vec::new());
        let mut written = control.function.per_block(None);
        let mut nearest = BinaryHeap::new();
        for temp in mentions.ids() {
            for &(block, position) in &mentions[temp] {
                match position {
                    Some(position) => nearest.push(Reverse((position, block))),
                    None => written[block] = Some(temp),
                }
            }
            while let Some(Reverse((distance, block))) = nearest.pop() {
                if at_start[block].last().is_some_and(|&(last, _)| last == temp) {
                    continue;
                }
                at_start[block].push((temp, distance));
                for edge in control.function.predecessors(block).iter().filter(|edge| written[edge.block] != Some(temp))
                {
                    let further = code.blocks[edge.block].len() as u32 + edge_length(control, edge.block, block);
                    nearest.push(Reverse(((distance + further).min(FARTHEST), edge.block)));
                }
            }
        }
        Liveness { at_start }
    }

    pub fn at_start(&self, block: Block) -> &[(Temp, u32)] {
        &self.at_start[block]
    }

    pub fn distance(&self, block: Block, temp: Temp) -> Option<u32> {
        let live = &self.at_start[block];
        live.binary_search_by_key(&temp, |&(temp, _)| temp).ok().map(|index| live[index].1)
    }

    /// Those live at a block's end, with distances from there. One may come twice.
    pub fn at_end(&self, control: &ControlFlow, block: Block) -> impl Iterator<Item = (Temp, u32)> {
        control.function.successors(block).iter().flat_map(move |edge| {
            let length = edge_length(control, block, edge.block);
            self.at_start[edge.block].iter().map(move |&(temp, distance)| (temp, distance + length))
        })
    }

    pub fn intervals(&self, code: &MachineFunction, control: &ControlFlow) -> Table<Temp, Interval> {
        let mut intervals: Table<Temp, Interval> = Table::filled(code.temps.len(), Interval::new());
        let mut end = 2 * control.flow.order.iter().map(|&block| code.blocks[block].len() as u32).sum::<u32>();
        for &block in control.flow.order.iter().rev() {
            let start = end - 2 * code.blocks[block].len() as u32;
            let reach_back = |interval: &mut Interval, from: u32| match interval.last_mut() {
                Some(next) if next.start <= from => next.start = start,
                _ => interval.push(start..from),
            };
            self.at_end(control, block).for_each(|(temp, _)| reach_back(&mut intervals[temp], end));
            for instruction in code.blocks[block].iter().rev() {
                end -= 2;
                for output in &instruction.outputs {
                    match intervals[output.temp].last_mut() {
                        Some(range) if range.start == start => range.start = end + 1,
                        _ => intervals[output.temp].push(end + 1..end + 2),
                    }
                }
                instruction.inputs.iter().for_each(|input| reach_back(&mut intervals[input.temp], end + 1));
            }
        }
        intervals.iter_mut().for_each(|interval| interval.reverse());
        intervals
    }
}

fn edge_length(control: &ControlFlow, from: Block, to: Block) -> u32 {
    if control.is_cold[to] && !control.is_cold[from] {
        COLD_DISTANCE
    } else if control.flow.leaves_loop(from, to) {
        LOOP_EXIT_DISTANCE
    } else {
        0
    }
}
