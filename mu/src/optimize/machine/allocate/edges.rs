//! The moves that take the registers from their state at the end of a block to the one that its successor starts with.

use super::Scan;
use crate::optimize::ir::Block;
use crate::optimize::machine::code::{Allocation, InMemory, Instruction, Opcode};
use crate::syntax::register::{Register, RegisterSet};

impl Scan<'_> {
    pub(super) fn resolve(&mut self, from: Block, to: Block) {
        let goal = self.at_start[to];
        self.state = self.at_end[from];
        for (register, temp) in self.state.held() {
            let wanted_in = goal.register_of(temp);
            let needs_home =
                wanted_in.map_or(self.liveness.distance(to, temp).is_some(), |there| goal.saved.contains(there));
            if needs_home && !self.state.saved.contains(register) {
                self.transfer(temp, Allocation::Register(register), Allocation::Memory);
            }
            if wanted_in.is_none() {
                self.state.clear(register);
            }
        }
        while let Some((temp, source, target)) = (self.state.held())
            .filter_map(|(source, temp)| {
                Some((temp, source, goal.register_of(temp).filter(|&target| target != source)?))
            })
            .min_by_key(|&(_, _, target)| self.state.holder(target).is_some())
        {
            match self.state.holder(target) {
                None => self.transfer(temp, Allocation::Register(source), Allocation::Register(target)),
                Some(_) => self.exchange(source, target),
            }
            self.state.holders.swap(source.index(), target.index());
        }
        for (register, temp) in goal.held() {
            if self.state.holder(register).is_none() {
                self.transfer(temp, Allocation::Memory, Allocation::Register(register));
            }
        }
    }

    fn exchange(&mut self, one: Register, other: Register) {
        let mut exchange = Instruction::new(Opcode::Exchange, self.location);
        for (register, temp) in self.state.held().filter(|&(register, _)| register == one || register == other) {
            let index = exchange.read(temp, RegisterSet::only(register), InMemory::Never);
            exchange.inputs[usize::from(index)].allocation = Allocation::Register(register);
        }
        self.done.push(exchange);
    }
}
