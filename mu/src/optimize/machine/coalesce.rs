//! Move coalescing. Two temporaries become one if a move or a tie links them and they are never live together; the
//! links that run most often go first. What is left of each parallel move then becomes single moves.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::ControlFlow;
use super::code::{Home, Instruction, MachineFunction, Opcode, Operand, Temp, TempInfo, Tie};
use super::liveness::Liveness;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Effects, Op};

/// A move on an edge may cost a jump as well.
const COST_OF_MOVE_ON_EDGE: f32 = 2.0;

pub fn coalesce(code: &mut MachineFunction, control: &ControlFlow) {
    let mut links = Vec::new();
    for &block in &control.flow.order {
        let weight = control.frequency[block];
        for instruction in &code.blocks[block] {
            if instruction.opcode == Opcode::ParallelMove {
                let moves = instruction.inputs.iter().zip(&instruction.outputs);
                links.extend(moves.map(|(from, to)| (COST_OF_MOVE_ON_EDGE * weight, from.temp, to.temp)));
            } else if instruction.tie != Tie::None {
                let tied = if commutes(instruction) { &instruction.inputs[..] } else { &instruction.inputs[..1] };
                links.extend(tied.iter().map(|input| (weight, input.temp, instruction.outputs[0].temp)));
            }
        }
    }
    links.sort_by(|a, b| b.0.total_cmp(&a.0));

    let intervals = Liveness::of(code, control).intervals(code, control);
    let mut groups =
        Groups { parents: code.temps.ids().collect(), ranges: Table::filled(code.temps.len(), BTreeMap::new()) };
    for temp in links.iter().flat_map(|&(_, a, b)| [a, b]) {
        if groups.ranges[temp].is_empty() {
            groups.ranges[temp] = intervals[temp].iter().map(|range| (range.start, range.end)).collect();
        }
    }
    // A caller's word is not the callee's to write.
    links.retain(|&(_, from, _)| code.temps[from].home == Home::Unneeded);
    for (_, a, b) in links {
        groups.try_to_join(a, b);
    }

    for &block in &control.flow.order {
        for mut instruction in std::mem::take(&mut code.blocks[block]) {
            for input in &mut instruction.inputs {
                input.temp = groups.leader(input.temp);
            }
            for output in &mut instruction.outputs {
                output.temp = groups.leader(output.temp);
            }
            if commutes(&instruction) && instruction.inputs[1].temp == instruction.outputs[0].temp {
                let inputs = &mut instruction.inputs;
                (inputs[0].temp, inputs[1].temp) = (inputs[1].temp, inputs[0].temp);
            }
            match instruction.opcode {
                Opcode::ParallelMove => sequence(&instruction, &mut code.temps, &mut code.blocks[block]),
                _ => code.blocks[block].push(instruction),
            }
        }
    }
}

fn commutes(instruction: &Instruction) -> bool {
    let op = match instruction.opcode {
        Opcode::Binary(op) => op,
        Opcode::Vector(op) => Op::Vector(op),
        _ => return false,
    };
    op.has(Effects::COMMUTATIVE) && instruction.tie != Tie::None && instruction.operands[1] == Operand::Input(1)
}

struct Groups {
    parents: Table<Temp, Temp>,
    /// For each group's leader, the ends of the group's live ranges by their starts.
    ranges: Table<Temp, BTreeMap<u32, u32>>,
}

impl Groups {
    fn leader(&mut self, mut temp: Temp) -> Temp {
        while self.parents[temp] != temp {
            self.parents[temp] = self.parents[self.parents[temp]];
            temp = self.parents[temp];
        }
        temp
    }

    fn try_to_join(&mut self, a: Temp, b: Temp) {
        let (a, b) = (self.leader(a), self.leader(b));
        let (small, large) = if self.ranges[a].len() < self.ranges[b].len() { (a, b) } else { (b, a) };
        let overlaps = |(&start, &end): (&u32, &u32)| {
            self.ranges[large].range(..end).next_back().is_some_and(|(_, &other_end)| other_end > start)
        };
        if a != b && !self.ranges[small].iter().any(overlaps) {
            let moved = std::mem::take(&mut self.ranges[small]);
            self.ranges[large].extend(moved);
            self.parents[small] = large;
        }
    }
}

/// Writes each destination once nothing is left to read it. A cycle is broken with a new temporary.
fn sequence(parallel: &Instruction, temps: &mut Table<Temp, TempInfo>, moves: &mut Vec<Instruction>) {
    let pairs = parallel.outputs.iter().zip(&parallel.inputs).map(|(to, from)| (to.temp, from.temp));
    let pairs: Vec<(Temp, Temp)> = pairs.filter(|(to, from)| to != from).collect();
    let mut sources: FxHashMap<Temp, Temp> = pairs.iter().copied().collect();
    let mut readers: FxHashMap<Temp, u32> = FxHashMap::default();
    for &(_, from) in &pairs {
        *readers.entry(from).or_default() += 1;
    }
    for &(mut to, _) in &pairs {
        while readers.get(&to).is_none_or(|&count| count == 0)
            && let Some(from) = sources.remove(&to)
        {
            moves.push(Instruction::copy(to, from, temps[to].class, parallel.location));
            readers.entry(from).and_modify(|count| *count -= 1);
            to = from;
        }
    }
    for &(first, _) in &pairs {
        if sources.contains_key(&first) {
            let (class, mut to) = (temps[first].class, first);
            let saved = temps.push(TempInfo { class, home: Home::Unneeded });
            moves.push(Instruction::copy(saved, first, class, parallel.location));
            while let Some(from) = sources.remove(&to) {
                moves.push(Instruction::copy(to, if from == first { saved } else { from }, class, parallel.location));
                to = from;
            }
        }
    }
}
