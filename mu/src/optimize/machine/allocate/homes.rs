//! Gives a word of the frame to each temporary that is ever in memory. Those that live at different times share one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::optimize::ir::table::Table;
use crate::optimize::machine::code::{Allocation, Home, MachineFunction, Temp};
use crate::optimize::machine::liveness::Interval;

/// Returns how many words it has given.
pub fn assign(code: &mut MachineFunction, intervals: &Table<Temp, Interval>) -> u32 {
    let outputs = code.blocks.iter().flatten().flat_map(|instruction| &instruction.outputs);
    let stored = outputs
        .filter(|output| output.allocation == Allocation::Memory && code.temps[output.temp].home == Home::Unneeded);
    let lifetime = |temp: Temp| Some((intervals[temp].first()?.start, intervals[temp].last()?.end, temp));
    let mut lifetimes: Vec<_> = stored.filter_map(|output| lifetime(output.temp)).collect();
    lifetimes.sort_unstable();
    lifetimes.dedup();
    let mut words: BinaryHeap<Reverse<(u32, u32)>> = BinaryHeap::new();
    for (start, end, temp) in lifetimes {
        let has_ended = words.peek().is_some_and(|&Reverse((free_from, _))| free_from < start);
        let reused = if has_ended { words.pop().map(|Reverse((_, word))| word) } else { None };
        let word = reused.unwrap_or(words.len() as u32);
        code.temps[temp].home = Home::Spill(word);
        words.push(Reverse((end, word)));
    }
    words.len() as u32
}
