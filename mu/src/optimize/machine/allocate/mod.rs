//! Register allocation, by one linear scan over the blocks that splits a temporary's interval wherever it must.
//!
//! When registers run out, the temporary whose next use is furthest goes to its home, and gets a second chance at a
//! register when it is next needed. A loop's header decides which temporaries have registers all round the loop. Where
//! the two ends of an edge disagree, moves on the edge settle it.

mod demand;
mod edges;
mod homes;
mod loops;
mod step;

use smallvec::SmallVec;

use self::demand::Demand;
use super::ControlFlow;
use super::code::{Instruction, MachineFunction, Temp, TempInfo};
use super::liveness::Liveness;
use crate::optimize::ir::flow::LoopId;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, SourceLocation};
use crate::syntax::register::{Register, RegisterSet};

/// At a join with more ways in, the moves on them are not counted.
const MOST_WEIGHED_EDGES: usize = 6;

/// Gives every input and output its place, and returns how many words the spills take.
pub fn allocate(code: &mut MachineFunction, control: &ControlFlow) -> u32 {
    let liveness = Liveness::of(code, control);
    let intervals = liveness.intervals(code, control);
    let demand = Demand::of(code, control, &liveness);
    let mut scan = Scan {
        control,
        liveness: &liveness,
        demand: &demand,
        temps: &code.temps,
        usable: code.usable,
        state: State::default(),
        locked: RegisterSet::NONE,
        next_use: Table::filled(code.temps.len(), 0),
        preferred: demand.wanted.clone(),

        at_start: control.function.per_block(State::default()),
        at_end: control.function.per_block(State::default()),
        current_loop: None,
        position: 0,
        block_length: 0,
        location: SourceLocation::default(),
        done: Vec::new(),
    };
    for &block in &control.flow.order {
        scan.enter(block, &code.blocks);
        let mut uses = demand.next_uses[block].iter().copied();
        for (position, instruction) in (0..).zip(std::mem::take(&mut code.blocks[block])) {
            scan.position = position;
            scan.step(instruction, &mut uses);
        }
        code.blocks[block] = std::mem::take(&mut scan.done);
        scan.at_end[block] = scan.state;
    }
    for &block in &control.flow.order {
        if let [edge] = *control.function.successors(block)
            && let Some(jump) = code.blocks[block].pop()
        {
            scan.location = jump.location;
            scan.resolve(block, edge.block);
            code.blocks[block].extend(scan.done.drain(..).chain([jump]));
        }
    }
    homes::assign(code, &intervals)
}

/// What the registers hold. A live temporary that is in none of them is in its home.
#[derive(Clone, Copy, Default)]
struct State {
    holders: [Option<Temp>; Register::COUNT],
    /// The registers whose temporary is in its home as well.
    saved: RegisterSet,
}

impl State {
    fn holder(&self, register: Register) -> Option<Temp> {
        self.holders[register.index()]
    }

    fn register_of(&self, temp: Temp) -> Option<Register> {
        self.holders.iter().position(|&holder| holder == Some(temp)).map(|index| Register(index as u8))
    }

    fn held(&self) -> impl Iterator<Item = (Register, Temp)> + use<> {
        (0..).map(Register).zip(self.holders).filter_map(|(register, holder)| Some((register, holder?)))
    }

    fn occupied(&self) -> RegisterSet {
        self.held().map(|(register, _)| register).collect()
    }

    fn put(&mut self, register: Register, temp: Temp, is_saved: bool) {
        self.clear(register);
        self.holders[register.index()] = Some(temp);
        self.saved |= if is_saved { RegisterSet::only(register) } else { RegisterSet::NONE };
    }

    fn clear(&mut self, register: Register) {
        self.holders[register.index()] = None;
        self.saved = self.saved.without(RegisterSet::only(register));
    }
}

struct Scan<'a> {
    control: &'a ControlFlow<'a>,
    liveness: &'a Liveness,
    demand: &'a Demand,
    temps: &'a Table<Temp, TempInfo>,
    usable: RegisterSet,
    state: State,
    /// The registers that the current instruction reads.
    locked: RegisterSet,
    /// For those in registers: the position of the next use, counted from the start of the current block.
    next_use: Table<Temp, u32>,
    /// The register that it had last, or else one that an instruction wants it in.
    preferred: Table<Temp, Option<Register>>,

    at_start: Table<Block, State>,
    at_end: Table<Block, State>,
    current_loop: Option<LoopId>,
    /// That of the current instruction in its block.
    position: u32,
    block_length: u32,
    location: SourceLocation,
    done: Vec<Instruction>,
}

impl Scan<'_> {
    fn enter(&mut self, block: Block, blocks: &Table<Block, Vec<Instruction>>) {
        let ControlFlow { function, flow, .. } = self.control;
        let sources = function.predecessors(block).iter().map(|edge| edge.block);
        let sources: SmallVec<[Block; 4]> = sources.filter(|&source| !flow.is_back_edge(source, block)).collect();
        (self.current_loop, self.block_length) = (flow.loop_of(block), blocks[block].len() as u32);
        self.state = self.model(block, &sources).map_or(State::default(), |source| self.at_end[source]);
        for (register, temp) in self.state.held() {
            // Storing on one edge what the other has no need to store would be a waste.
            let is_unsaved = |source: Block| {
                let end = &self.at_end[source];
                end.register_of(temp).is_some_and(|there| !end.saved.contains(there))
            };
            match self.liveness.distance(block, temp) {
                None => self.state.clear(register),
                Some(_) if sources.iter().copied().any(is_unsaved) => self.state.put(register, temp, false),
                Some(_) => {}
            }
        }
        if let Some(id) = flow.loop_headed_by(block) {
            self.plan_loop(id, blocks);
        }
        for (register, temp) in self.state.held() {
            self.next_use[temp] = self.liveness.distance(block, temp).unwrap_or(0);
            self.preferred[temp] = if self.is_planned(temp) { self.preferred[temp] } else { Some(register) };
        }
        self.at_start[block] = self.state;
    }

    /// The predecessor whose state a block starts with: the one that needs the fewest moves on the other edges, and on
    /// the way back to the loop's header.
    fn model(&self, block: Block, sources: &[Block]) -> Option<Block> {
        let frequency = &self.control.frequency;
        if sources.len() < 2 {
            return sources.first().copied();
        }
        let weighed = if sources.len() > MOST_WEIGHED_EDGES { &[] } else { sources };
        let moves = |from: &State, to: &State| {
            let is_live = |&(_, temp): &(Register, Temp)| self.liveness.distance(block, temp).is_some();
            let brought = to.held().filter(is_live).filter(|&(register, temp)| from.holder(register) != Some(temp));
            let stored = from
                .held()
                .filter(is_live)
                .filter(|&(register, temp)| !from.saved.contains(register) && to.register_of(temp).is_none());
            (brought.count() + stored.count()) as f32
        };
        let plan = self.plan().filter(|_| self.control.flow.loop_headed_by(block).is_none());
        let cost = |model: Block| {
            let state = &self.at_end[model];
            let on_edges: f32 =
                weighed.iter().map(|&source| frequency[source] * moves(&self.at_end[source], state)).sum();
            on_edges + plan.map_or(0.0, |plan| frequency[block] * moves(state, plan))
        };
        let costs = sources.iter().map(|&source| (cost(source), source));
        costs
            .min_by(|a, b| a.0.total_cmp(&b.0).then(frequency[b.1].total_cmp(&frequency[a.1])))
            .map(|(_, source)| source)
    }

    /// What the registers hold at the header of the current loop.
    fn plan(&self) -> Option<&State> {
        self.current_loop.map(|id| &self.at_start[self.control.flow.loops[id].header])
    }

    fn is_planned(&self, temp: Temp) -> bool {
        self.plan().is_some_and(|plan| plan.register_of(temp).is_some())
    }

    /// Whether the header of the current loop has left it in memory.
    fn is_demoted(&self, temp: Temp) -> bool {
        let header = self.current_loop.map(|id| self.control.flow.loops[id].header);
        header.is_some_and(|header| self.liveness.distance(header, temp).is_some()) && !self.is_planned(temp)
    }
}
