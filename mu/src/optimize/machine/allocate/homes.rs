//! Gives a place in the frame to each temporary that is ever in memory. Those that live at different times share one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Class, VECTOR, WORD};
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
    // The places of each size, by when they are free again.
    let (mut for_words, mut for_vectors) = (BinaryHeap::new(), BinaryHeap::new());
    let mut given = 0;
    for (start, end, temp) in lifetimes {
        let (places, size) =
            if code.temps[temp].class == Class::Vector { (&mut for_vectors, VECTOR) } else { (&mut for_words, WORD) };
        let word = match places.peek() {
            Some(&Reverse((free_from, word))) if free_from < start => {
                places.pop();
                word
            }
            Some(_) | None => {
                given += size / WORD;
                given - size / WORD
            }
        };
        code.temps[temp].home = Home::Spill(word);
        places.push(Reverse((end, word)));
    }
    given
}
