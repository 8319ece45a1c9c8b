//! Labels, jumps and padding. Their sizes depend on each other, so they are written last, into gaps in the code: each jump
//! as short as it may be, and each small loop within as few cache lines as it can have.

use std::collections::BTreeMap;

use subx::x86::Condition;

use crate::program::instructions;
use crate::writer::code::{Code, fits_signed_byte};

/// Processors fetch and cache decoded instructions in lines of this many bytes.
pub const CACHE_LINE: u32 = 64;
/// Each pass may lengthen jumps. After this many, the rest are made long without asking.
const MOST_PASSES: usize = 12;
/// A longer loop gains too little from one line fewer.
const LONGEST_ALIGNED_LOOP: u32 = 2 * CACHE_LINE;

#[derive(Clone, Copy)]
pub struct Label(usize);

#[derive(Clone, Copy)]
enum Filling {
    Label(Label),
    Jump {
        condition: Option<Condition>,
        target: Label,
        is_short: bool,
    },
    /// Padding that keeps the code from here to the label in as few cache lines as it can have.
    Align(Label),
}

struct Gap {
    filling: Filling,
    text_position: usize,
    /// The bytes of code before it, leaving out the gaps.
    code_before: u32,
    address: u32,
    size: u32,
}

#[derive(Default)]
pub struct Gaps {
    all: Vec<Gap>,
    /// For each label, the position of its gap.
    definitions: Vec<usize>,
    tables: BTreeMap<String, Vec<Label>>,
}

/// Each method that takes `code` leaves a gap at its end.
impl Gaps {
    pub fn new_label(&mut self) -> Label {
        self.definitions.push(0);
        Label(self.definitions.len() - 1)
    }

    pub fn define(&mut self, code: &Code, label: Label) {
        self.definitions[label.0] = self.all.len();
        self.leave(code, Filling::Label(label));
    }

    pub fn jump(&mut self, code: &Code, condition: Option<Condition>, target: Label) {
        self.leave(code, Filling::Jump { condition, target, is_short: true });
    }

    /// A switch may be written many times, and its table is written once.
    pub fn add_table(&mut self, name: String, entries: impl FnOnce() -> Vec<Label>) {
        self.tables.entry(name).or_insert_with(entries);
    }

    pub fn align(&mut self, code: &Code, until: Label) {
        self.leave(code, Filling::Align(until));
    }

    fn leave(&mut self, code: &Code, filling: Filling) {
        self.all.push(Gap { filling, text_position: code.text.len(), code_before: code.size, address: 0, size: 0 });
    }

    /// Whether the code counts on starting at the start of a cache line.
    pub fn has_alignment(&self) -> bool {
        self.all.iter().any(|gap| matches!(gap.filling, Filling::Align(_)))
    }

    /// Gives the code with its gaps filled, and then its jump tables. The labels that something jumps to are numbered in order, from 1.
    pub fn fill(mut self, code: Code) -> Code {
        self.settle_sizes();
        let mut targets: Vec<usize> = self.tables.values().flatten().map(|label| self.definitions[label.0]).collect();
        for gap in &self.all {
            if let Filling::Jump { target, .. } = gap.filling {
                targets.push(self.definitions[target.0]);
            }
        }
        targets.sort_unstable();
        targets.dedup();
        let number = |label: Label| targets.binary_search(&self.definitions[label.0]).ok().map(|rank| rank as u32 + 1);

        let mut filled = Code { text: Vec::with_capacity(2 * code.text.len()), ..code };
        let mut copied = 0;
        for gap in &self.all {
            filled.put(&code.text[copied..gap.text_position]);
            copied = gap.text_position;
            match gap.filling {
                Filling::Label(label) => {
                    if let Some(number) = number(label) {
                        filled.local_label("", number);
                        filled.put(":\n");
                    }
                }
                Filling::Jump { condition, target, is_short } => {
                    let named = condition.map(|condition| (condition, condition.name()));
                    filled.jump(named, is_short, |code| code.local_label("", number(target).expect("it is a target")));
                }
                Filling::Align(_) => filled.padding(gap.size),
            }
        }
        filled.put(&code.text[copied..]);
        for (name, entries) in &self.tables {
            filled.jump_table(name, entries.iter().map(|&entry| number(entry).expect("it is a target")));
        }
        filled
    }

    fn settle_sizes(&mut self) {
        // Padding depends on the size of the loop after it, which the first pass is yet to learn.
        self.assign_addresses();
        for pass in 1.. {
            self.assign_addresses();
            if !self.lengthen_jumps(pass >= MOST_PASSES) {
                return;
            }
        }
    }

    fn address_of(&self, label: Label) -> u32 {
        self.all[self.definitions[label.0]].address
    }

    fn assign_addresses(&mut self) {
        let mut added = 0;
        for index in 0..self.all.len() {
            let gap = &self.all[index];
            let address = gap.code_before + added;
            let size = match gap.filling {
                Filling::Label(_) => 0,
                Filling::Jump { condition, is_short, .. } => instructions::jump(condition, is_short).size(),
                Filling::Align(until) => {
                    padding_for(address, self.address_of(until).saturating_sub(gap.address + gap.size))
                }
            };
            (self.all[index].address, self.all[index].size) = (address, size);
            added += size;
        }
    }

    /// Lengthens all short jumps, or those that do not reach. Tells whether there were any.
    fn lengthen_jumps(&mut self, all: bool) -> bool {
        let mut has_lengthened = false;
        for index in 0..self.all.len() {
            let gap = &self.all[index];
            if let Filling::Jump { condition, target, is_short: true } = gap.filling
                && (all || !fits_signed_byte(self.address_of(target).wrapping_sub(gap.address + gap.size)))
            {
                self.all[index].filling = Filling::Jump { condition, target, is_short: false };
                has_lengthened = true;
            }
        }
        has_lengthened
    }
}

fn padding_for(address: u32, loop_size: u32) -> u32 {
    let start = address % CACHE_LINE;
    let saves_a_line = (start + loop_size).div_ceil(CACHE_LINE) > loop_size.div_ceil(CACHE_LINE);
    if saves_a_line && (1..=LONGEST_ALIGNED_LOOP).contains(&loop_size) { CACHE_LINE - start } else { 0 }
}
