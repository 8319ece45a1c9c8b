//! Finds the places for one instruction, and puts before it the moves that bring things there.

use smallvec::SmallVec;

use super::Scan;
use crate::optimize::machine::code::{Allocation, InMemory, Input, Instruction, Opcode, Temp, Tie};
use crate::syntax::register::{Register, RegisterSet};

/// A value that is needed again within this many instructions would be waited for if it went through memory.
const SOON: u32 = 6;

type NextUses = SmallVec<[Option<u32>; 6]>;

impl Scan<'_> {
    pub(super) fn step(&mut self, mut instruction: Instruction, uses: &mut impl Iterator<Item = Option<u32>>) {
        let after_reading: NextUses = uses.take(instruction.inputs.len()).collect();
        let after_writing: NextUses = uses.take(instruction.outputs.len()).collect();
        (self.location, self.locked) = (instruction.location, RegisterSet::NONE);
        let is_needed_soon = after_writing.first().is_some_and(|next| next.is_some_and(|next| self.is_soon(next)));
        self.place_inputs(&mut instruction, &after_reading, is_needed_soon);
        for (input, &next) in instruction.inputs.iter().zip(&after_reading) {
            match (next, self.state.register_of(input.temp)) {
                (Some(next), _) => self.next_use[input.temp] = next,
                (None, Some(register)) => self.state.clear(register),
                (None, None) => {}
            }
        }
        if instruction.tie == Tie::Strict {
            self.untie(&mut instruction);
        }
        for register in instruction.clobbers.iter() {
            self.vacate(register, instruction.clobbers);
        }
        self.locked = RegisterSet::NONE;
        for (index, next) in after_writing.into_iter().enumerate() {
            let (temp, place) = (instruction.outputs[index].temp, self.place_output(&instruction, index));
            instruction.outputs[index].allocation = place;
            if let (Allocation::Register(register), Some(next)) = (place, next) {
                self.occupy(register, temp, false);
                self.next_use[temp] = next;
            }
        }
        self.done.push(instruction);
    }

    fn place_inputs(&mut self, instruction: &mut Instruction, next_uses: &[Option<u32>], is_needed_soon: bool) {
        let fixed = instruction.inputs.iter().map(|input| input.registers).filter(|registers| registers.count() == 1);
        let wanted = fixed.fold(RegisterSet::NONE, |all, registers| all | registers);
        let mut pending: SmallVec<[usize; 6]> = (0..instruction.inputs.len()).collect();
        self.lock_those_in_place(instruction, &mut pending, wanted);
        // An input whose register is free goes first, since it may leave the register that another needs.
        while let Some((at, register)) = (pending.iter().enumerate())
            .filter(|&(_, &index)| instruction.inputs[index].registers.count() == 1)
            .filter_map(|(at, &index)| Some((at, instruction.inputs[index].registers.first()?)))
            .min_by_key(|&(_, register)| self.state.holder(register).is_some())
        {
            let index = pending.remove(at);
            self.vacate(register, wanted);
            self.bring(&mut instruction.inputs[index], register, next_uses[index].is_none());
        }
        self.lock_those_in_place(instruction, &mut pending, RegisterSet::NONE);
        let mut has_memory_operand = false;
        // Last to first, so that it is a source that stays in memory rather than what is being updated.
        for index in pending.into_iter().rev() {
            let Input { temp, registers, in_memory, .. } = instruction.inputs[index];
            let allowed = registers.within(self.usable);
            let current = self.state.register_of(temp);
            let is_updated = index == 0 && instruction.tie != Tie::None;
            let may_stay = match in_memory {
                InMemory::Never => false,
                InMemory::Always => true,
                InMemory::Alone if has_memory_operand => false,
                InMemory::Alone if is_updated => {
                    instruction.outputs[0].temp == temp && !is_needed_soon && !self.deserves_register(temp, allowed)
                }
                InMemory::Alone => true,
            };
            if let Some(register) = current.filter(|&register| allowed.contains(register)) {
                instruction.inputs[index].allocation = Allocation::Register(register);
                self.locked |= RegisterSet::only(register);
            } else if may_stay && current.is_none() {
                has_memory_operand |= in_memory == InMemory::Alone;
            } else {
                let is_overwritten = is_updated && instruction.tie == Tie::Strict && next_uses[index].is_some();
                let register = self.take(if is_overwritten { instruction.outputs[0].temp } else { temp }, allowed);
                self.bring(&mut instruction.inputs[index], register, next_uses[index].is_none());
                if is_overwritten && current.is_none() {
                    self.state.clear(register);
                }
            }
        }
    }

    /// Settles the pending inputs that are where they may be, unless that register is wanted for another.
    fn lock_those_in_place(
        &mut self,
        instruction: &mut Instruction,
        pending: &mut SmallVec<[usize; 6]>,
        wanted: RegisterSet,
    ) {
        pending.retain(|&mut index| {
            let input = &mut instruction.inputs[index];
            let allowed = if input.registers.count() == 1 { input.registers } else { input.registers.without(wanted) };
            let register = self.state.register_of(input.temp).filter(|&register| allowed.contains(register));
            if let Some(register) = register {
                input.allocation = Allocation::Register(register);
                self.locked |= RegisterSet::only(register);
            }
            register.is_none()
        });
    }

    fn deserves_register(&self, temp: Temp, allowed: RegisterSet) -> bool {
        !self.is_demoted(temp) && self.free(allowed) != RegisterSet::NONE
    }

    /// Copies an input to a free register. If the old register still has a use, the copy lasts only for this
    /// instruction.
    fn bring(&mut self, input: &mut Input, register: Register, is_last_use: bool) {
        let old = self.state.register_of(input.temp);
        self.transfer(input.temp, old.map_or(Allocation::Memory, Allocation::Register), Allocation::Register(register));
        match old {
            None => self.occupy(register, input.temp, true),
            Some(old) if is_last_use && !self.locked.contains(old) => self.relocate(old, register, input.temp),
            Some(_) => {}
        }
        input.allocation = Allocation::Register(register);
        self.locked |= RegisterSet::only(register);
    }

    /// The first input's register is about to be overwritten, so one of the two values needs another.
    fn untie(&mut self, instruction: &mut Instruction) {
        let (input, output) = (instruction.inputs[0], instruction.outputs[0]);
        let Allocation::Register(register) = input.allocation else { return };
        let Some(temp) = self.state.holder(register) else { return };
        let allowed = output.registers.within(self.usable);
        let others = self.state.held().filter(|&(other, _)| allowed.without(self.locked).contains(other));
        let is_best_victim = others.into_iter().all(|(_, other)| self.remoteness(other) <= self.remoteness(temp));
        if self.free(allowed) == RegisterSet::NONE && is_best_victim {
            return self.evict(register);
        }
        let fresh = self.take(output.temp, allowed);
        self.transfer(temp, input.allocation, Allocation::Register(fresh));
        instruction.inputs[0].allocation = Allocation::Register(fresh);
    }

    fn place_output(&mut self, instruction: &Instruction, index: usize) -> Allocation {
        let (output, tie) = (instruction.outputs[index], instruction.tie);
        let (temp, allowed) = (output.temp, output.registers.within(self.usable));
        let source = instruction.inputs.first().map(|input| input.allocation);
        let hint = match source {
            Some(place) if tie == Tie::Strict || tie == Tie::Loose && place == Allocation::Memory => return place,
            Some(Allocation::Register(register)) if tie == Tie::Loose || instruction.opcode == Opcode::Move => {
                Some(register)
            }
            _ => None,
        };
        let can_store = instruction.can_store_result() && source != Some(Allocation::Memory);
        if allowed == RegisterSet::NONE || can_store && self.is_demoted(temp) {
            return Allocation::Memory;
        }
        Allocation::Register(self.choose(temp, self.free(allowed), hint).unwrap_or_else(|| {
            // What makes way moves before the instruction runs, so not to a register that is yet to be read.
            let read = instruction.inputs.iter().fold(RegisterSet::NONE, |read, input| match input.allocation {
                Allocation::Register(register) => read | RegisterSet::only(register),
                Allocation::Memory => read,
            });
            self.make_way(allowed, read)
        }))
    }

    fn free(&self, allowed: RegisterSet) -> RegisterSet {
        allowed.within(self.usable).without(self.state.occupied() | self.locked)
    }

    /// Makes one of the allowed registers free for a temporary.
    fn take(&mut self, temp: Temp, allowed: RegisterSet) -> Register {
        self.choose(temp, self.free(allowed), None).unwrap_or_else(|| self.make_way(allowed, RegisterSet::NONE))
    }

    /// Empties one of the allowed registers, without writing to a spared one.
    fn make_way(&mut self, allowed: RegisterSet, spared: RegisterSet) -> Register {
        let candidates = self.state.held().filter(|&(register, _)| allowed.without(self.locked).contains(register));
        let victim = candidates.max_by_key(|&(_, holder)| self.remoteness(holder));
        let (register, holder) = victim.expect("no instruction reads every register of a class");
        self.vacate(register, if self.is_demoted(holder) { self.usable } else { allowed | spared });
        register
    }

    fn choose(&self, temp: Temp, free: RegisterSet, hint: Option<Register>) -> Option<Register> {
        let only = |register: Option<Register>| register.map_or(RegisterSet::NONE, RegisterSet::only);
        let planned = self.plan().and_then(|plan| plan.register_of(temp));
        let unreserved = free.without(self.plan().map_or(RegisterSet::NONE, |plan| plan.occupied()));
        let lasting = free.without(self.demand.avoided[temp]);
        let liked = only(self.preferred[temp]);
        let choices = [
            free.within(only(planned)),
            lasting.within(only(hint)),
            lasting.within(liked),
            lasting.within(unreserved),
            lasting,
            free.within(only(hint)),
            free.within(liked),
            unreserved,
            free,
        ];
        choices.into_iter().find_map(RegisterSet::first)
    }

    /// The test that ends a block does not count, since nothing waits for it.
    fn is_soon(&self, next_use: u32) -> bool {
        next_use <= self.position + SOON && next_use + 1 < self.block_length
    }

    fn remoteness(&self, temp: Temp) -> (bool, u32) {
        (self.is_demoted(temp) && !self.is_soon(self.next_use[temp]), self.next_use[temp])
    }

    /// Moves what a register holds to a free one outside `excluded`, or else to its home.
    fn vacate(&mut self, register: Register, excluded: RegisterSet) {
        let Some(temp) = self.state.holder(register) else { return };
        let free = self.free(self.temps[temp].class.registers().without(excluded));
        match self.choose(temp, free, None).filter(|_| !self.is_demoted(temp)) {
            Some(other) => {
                self.transfer(temp, Allocation::Register(register), Allocation::Register(other));
                self.relocate(register, other, temp);
            }
            None => self.evict(register),
        }
    }

    fn evict(&mut self, register: Register) {
        if let Some(temp) = self.state.holder(register).filter(|_| !self.state.saved.contains(register)) {
            self.transfer(temp, Allocation::Register(register), Allocation::Memory);
        }
        self.state.clear(register);
    }

    fn relocate(&mut self, from: Register, to: Register, temp: Temp) {
        self.occupy(to, temp, self.state.saved.contains(from));
        self.state.clear(from);
    }

    fn occupy(&mut self, register: Register, temp: Temp, is_saved: bool) {
        self.state.put(register, temp, is_saved);
        self.preferred[temp] = Some(register);
    }

    pub(super) fn transfer(&mut self, temp: Temp, from: Allocation, to: Allocation) {
        self.done.push(Instruction::transfer(temp, self.temps[temp].class, from, to, self.location));
    }
}
