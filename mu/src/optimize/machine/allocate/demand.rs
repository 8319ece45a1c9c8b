//! What the scan needs to know of the code ahead of it.

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Class};
use crate::optimize::machine::ControlFlow;
use crate::optimize::machine::code::{Instruction, MachineFunction, Opcode, Temp, Tie};
use crate::optimize::machine::liveness::Liveness;
use crate::syntax::register::{Register, RegisterSet};

pub struct Demand {
    /// For each input and then each output of each of a block's instructions: where its value is next used, if at all.
    pub next_uses: Table<Block, Vec<Option<u32>>>,
    /// The most registers of each bank that an instruction would need, with nothing in memory.
    pub pressure: Table<Block, [usize; 2]>,
    /// The registers that are overwritten while it is live.
    pub avoided: Table<Temp, RegisterSet>,
    /// A register that some instruction needs it in.
    pub wanted: Table<Temp, Option<Register>>,
}

/// A live temporary, during a walk from the end of its block.
#[derive(Clone, Copy)]
struct Live {
    next_use: u32,
    last_use: u32,
}

impl Demand {
    pub fn of(code: &MachineFunction, control: &ControlFlow, liveness: &Liveness) -> Self {
        let mut demand = Demand {
            next_uses: control.function.per_block(Vec::new()),
            pressure: control.function.per_block([0; 2]),
            avoided: Table::filled(code.temps.len(), RegisterSet::NONE),
            wanted: Table::filled(code.temps.len(), None),
        };
        let mut live = Table::filled(code.temps.len(), None);
        for &block in control.flow.order.iter().rev() {
            demand.walk(code, control, liveness, block, &mut live);
        }
        demand
    }

    /// Steers inputs to the few registers that they may have, and an address out of the way of a byte.
    fn note_wishes(&mut self, instruction: &Instruction) {
        let few = RegisterSet::WITH_LOW_BYTE.count();
        for input in instruction.inputs.iter().filter(|input| input.registers.count() <= few) {
            self.wanted[input.temp] = input.registers.first();
            if input.registers == RegisterSet::WITH_LOW_BYTE {
                self.avoided[input.temp] |= RegisterSet::GENERAL.without(input.registers);
                for other in instruction.inputs.iter().filter(|other| other.temp != input.temp) {
                    self.avoided[other.temp] |= instruction.claimed();
                }
            }
        }
    }

    fn walk(
        &mut self,
        code: &MachineFunction,
        control: &ControlFlow,
        liveness: &Liveness,
        block: Block,
        live: &mut Table<Temp, Option<Live>>,
    ) {
        let length = code.blocks[block].len() as u32;
        let class = |temp: Temp| code.temps[temp].class.bank();
        let mut counts = [0; 2];
        for (temp, distance) in liveness.at_end(control, block) {
            counts[class(temp)] += usize::from(live[temp].is_none());
            let next_use = live[temp].map_or(u32::MAX, |live| live.next_use).min(length + distance);
            live[temp] = Some(Live { next_use, last_use: length });
        }
        let mut next_clobbers = [u32::MAX; Register::COUNT];
        let clobbered_before = |next_clobbers: &[u32], end: u32| -> RegisterSet {
            (0..).zip(next_clobbers).filter(|&(_, &at)| at < end).map(|(number, _)| Register(number)).collect()
        };
        let mut uses = Vec::new();
        for (position, instruction) in (0..length).zip(&code.blocks[block]).rev() {
            for output in instruction.outputs.iter().rev() {
                let ended = live[output.temp].take();
                uses.push(ended.map(|live| live.next_use));
                if let Some(ended) = ended {
                    counts[class(output.temp)] -= 1;
                    self.avoided[output.temp] |= clobbered_before(&next_clobbers, ended.last_use);
                }
            }
            if !control.is_cold[block] {
                instruction.claimed().iter().for_each(|register| next_clobbers[register.index()] = position);
                self.note_wishes(instruction);
            }
            uses.extend(instruction.inputs.iter().rev().map(|input| live[input.temp].map(|live| live.next_use)));
            let passing = counts;
            let is_copied = instruction.tie == Tie::Strict && live[instruction.inputs[0].temp].is_some();
            for input in &instruction.inputs {
                counts[class(input.temp)] += usize::from(live[input.temp].is_none());
                let last_use = live[input.temp].map_or(position, |live| live.last_use);
                live[input.temp] = Some(Live { next_use: position, last_use });
            }
            let mut needed = counts;
            if is_copied {
                needed[class(instruction.inputs[0].temp)] += 1;
            } else if matches!(instruction.opcode, Opcode::Binary(_)) && instruction.clobbers != RegisterSet::NONE {
                needed[Class::Int.bank()] = passing[Class::Int.bank()] + instruction.clobbers.count() as usize + 1;
            }
            self.pressure[block] = [0, 1].map(|class| self.pressure[block][class].max(needed[class]));
        }
        uses.reverse();
        self.next_uses[block] = uses;
        for &(temp, _) in liveness.at_start(block) {
            self.avoided[temp] |= clobbered_before(&next_clobbers, live[temp].take().map_or(0, |live| live.last_use));
        }
    }
}
