//! Decides, at a loop's header, which temporaries have registers all round the loop.
//!
//! Those that the loop uses least go to memory before it starts, for as long as that costs less than the spills which
//! the loop would need with them.

use super::{Scan, State};
use crate::optimize::ir::flow::LoopId;
use crate::optimize::ir::frequency::ITERATIONS;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Class};
use crate::optimize::machine::code::{InMemory, Instruction, Opcode, Temp};
use crate::syntax::register::RegisterSet;

/// A loop is read once for each loop around it, up to this many. The outer loops of a deeper nest are not planned.
const HIGHEST_PLANNED_LOOP: u32 = 5;

// What each mention of a temporary costs if it has no register, in loads.
const COST_OF_RELOAD: f32 = 1.0;
/// The instruction reads it from memory itself, which takes no register and no further instruction.
const COST_OF_MEMORY_OPERAND: f32 = 0.5;
/// It is read only by a move or on the way to an error. This just breaks ties.
const COST_OF_RARE_READ: f32 = 0.01;
/// A store, and a wait for it when the value is next read.
const COST_OF_WRITE: f32 = 1.5;

#[derive(Clone, Copy)]
struct Candidate {
    temp: Temp,
    /// About how many loads and stores a register saves it.
    gain: f32,
    is_written: bool,
}

/// What a loop does, besides to any one temporary.
#[derive(Default)]
struct Survey {
    /// Each block's need for registers, and how often it runs.
    pressures: Vec<([usize; 2], f32)>,
    clobbers: RegisterSet,
    /// The registers that its calls overwrite, and how often it makes such a call.
    call_clobbers: RegisterSet,
    calls: f32,
}

impl Candidate {
    /// How many instructions it takes to leave its register and come back.
    fn trip_cost(&self) -> f32 {
        if self.is_written { 2.0 } else { 1.0 }
    }
}

impl Survey {
    /// How often the loop needs more than this many registers.
    fn crowding(&self, class: Class, registers: usize) -> f32 {
        let crowded = self.pressures.iter().filter(|(pressure, _)| pressure[class.bank()] > registers);
        crowded.fold(0.0, |most, &(_, frequency)| most.max(frequency))
    }
}

impl Scan<'_> {
    pub(super) fn plan_loop(&mut self, id: LoopId, blocks: &Table<Block, Vec<Instruction>>) {
        if self.control.flow.loops[id].height > HIGHEST_PLANNED_LOOP {
            self.state.saved = RegisterSet::NONE;
            return;
        }
        let (mut candidates, survey) = self.survey(id, blocks);
        let entry = std::mem::take(&mut self.state);
        let is_held = |candidate: &Candidate| entry.register_of(candidate.temp).is_some();
        candidates.sort_by(|a, b| b.gain.total_cmp(&a.gain).then(is_held(b).cmp(&is_held(a))));
        for class in [Class::Int, Class::Float] {
            let registers = class.registers().within(self.usable);
            let count = registers.count() as usize;
            let mut kept: Vec<Candidate> =
                candidates.iter().copied().filter(|it| self.temps[it.temp].class.bank() == class.bank()).collect();
            let total = kept.len();
            kept.retain(|it| it.gain > 0.0 || is_held(it));
            kept.truncate(count);
            while let Some(last) = kept.last()
                && let crowding = survey.crowding(class, count + total - kept.len())
                && crowding > 0.0
                && last.gain <= crowding * last.trip_cost()
            {
                kept.pop();
            }
            let mut lasting = registers.without(survey.call_clobbers).count();
            kept.retain(|it| {
                let crosses_calls = self.demand.avoided[it.temp].within(survey.call_clobbers) != RegisterSet::NONE;
                let is_worth_it = !crosses_calls || lasting > 0 || it.gain > survey.calls * it.trip_cost();
                lasting -= u32::from(crosses_calls && lasting > 0);
                is_worth_it
            });
            let is_tight = survey.crowding(class, count) > 0.0;
            let at_risk = if is_tight { registers } else { survey.call_clobbers };
            self.assign(&kept, registers, &entry, survey.clobbers, at_risk);
        }
    }

    fn survey(&self, id: LoopId, blocks: &Table<Block, Vec<Instruction>>) -> (Vec<Candidate>, Survey) {
        let flow = self.control.flow;
        let live = self.liveness.at_start(flow.loops[id].header);
        let mut candidates: Vec<_> =
            live.iter().map(|&(temp, _)| Candidate { temp, gain: 0.0, is_written: false }).collect();
        let mut survey = Survey::default();
        for &block in flow.blocks_of(id) {
            // An inner loop has a plan of its own, so it costs this one as much as one of its rounds.
            let around = std::iter::successors(flow.loop_of(block), |&inner| flow.loops[inner].parent);
            let depth = around.take_while(|&inner| inner != id).count();
            let frequency = self.control.frequency[block] / ITERATIONS.powi(depth as i32);
            survey.pressures.push((self.demand.pressure[block], frequency));
            for it in &blocks[block] {
                let reads = it.inputs.iter().map(|input| match input.in_memory {
                    InMemory::Never => (input.temp, COST_OF_RELOAD, false),
                    InMemory::Alone => (input.temp, COST_OF_MEMORY_OPERAND, false),
                    InMemory::Always => (input.temp, COST_OF_RARE_READ, false),
                });
                let writes = it.outputs.iter().map(|output| (output.temp, COST_OF_WRITE, true));
                for (temp, cost, is_written) in reads.chain(writes) {
                    if let Ok(index) = candidates.binary_search_by_key(&temp, |candidate| candidate.temp) {
                        candidates[index].gain += cost * frequency;
                        candidates[index].is_written |= is_written;
                    }
                }
                survey.clobbers |= it.claimed();
                if matches!(it.opcode, Opcode::Call(..)) && it.clobbers != RegisterSet::NONE {
                    survey.call_clobbers |= it.clobbers;
                    survey.calls += frequency;
                }
            }
        }
        (candidates, survey)
    }

    /// Each stays where it is, unless the loop would soon push it out and there is a better register.
    fn assign(
        &mut self,
        kept: &[Candidate],
        registers: RegisterSet,
        entry: &State,
        clobbers: RegisterSet,
        at_risk: RegisterSet,
    ) {
        let lasting = |candidate: &Candidate| registers.without(self.demand.avoided[candidate.temp].within(clobbers));
        let current =
            |candidate: &Candidate| entry.register_of(candidate.temp).map_or(RegisterSet::NONE, RegisterSet::only);
        let rounds: [&dyn Fn(&Candidate) -> RegisterSet; 4] =
            [&|it| lasting(it).within(current(it)), &lasting, &current, &|_| registers];
        let mut state = self.state;
        for (round, candidate) in rounds.iter().flat_map(|round| kept.iter().map(move |candidate| (round, candidate))) {
            if state.register_of(candidate.temp).is_none()
                && let Some(register) = round(candidate).without(state.occupied()).first()
            {
                // What may be pushed out in the loop is stored before it, so as not to be stored each time round.
                let was_saved = entry.register_of(candidate.temp).is_none_or(|old| entry.saved.contains(old));
                state.put(register, candidate.temp, !candidate.is_written && (was_saved || at_risk.contains(register)));
            }
        }
        self.state = state;
    }
}
