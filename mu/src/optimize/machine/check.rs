//! Judges a register allocation, sharing no logic with the allocator.
//!
//! It runs the code symbolically, tracking which temporary's current value each register and home holds, and keeps at a
//! join only what all paths agree on. If every instruction then finds each input in the place that it was given, and
//! all places are ones that the instruction allows, the code computes what it would with a register for each temporary.

use rustc_hash::FxHashMap;

use super::ControlFlow;
use super::code::{Allocation, Home, InMemory, Instruction, MachineFunction, Opcode, Temp, Tie};
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Function};
use crate::syntax::register::Register;

#[derive(Clone, Default, PartialEq)]
struct Contents {
    registers: [Option<Temp>; Register::COUNT],
    homes: FxHashMap<Home, Temp>,
}

pub fn check(code: &MachineFunction, control: &ControlFlow) -> Result<(), String> {
    let mut at_start: Table<Block, Option<Contents>> = control.function.per_block(None);
    at_start[Function::ENTRY] = Some(Contents::default());
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for &block in &control.flow.order {
            // Contents only shrink from round to round, so what is missing now is missing in the end.
            let mut contents = at_start[block].clone().unwrap_or_default();
            for instruction in &code.blocks[block] {
                contents.run(code, instruction).map_err(|fault| format!("{block:?}: {fault}: {instruction:?}"))?;
            }
            for edge in control.function.successors(block) {
                let known = at_start[edge.block].get_or_insert_with(|| contents.clone());
                is_settled &= !(known.narrow_to(&contents) && control.flow.is_back_edge(block, edge.block));
            }
        }
    }
    Ok(())
}

impl Contents {
    /// Tells whether anything was lost.
    fn narrow_to(&mut self, other: &Contents) -> bool {
        let before = self.clone();
        self.homes.retain(|home, temp| other.homes.get(home) == Some(temp));
        for (own, other) in self.registers.iter_mut().zip(other.registers) {
            own.take_if(|&mut temp| other != Some(temp));
        }
        *self != before
    }

    fn run(&mut self, code: &MachineFunction, instruction: &Instruction) -> Result<(), &'static str> {
        for input in &instruction.inputs {
            let found = match input.allocation {
                Allocation::Register(register) => self.registers[register.index()],
                Allocation::Memory => self.homes.get(&code.temps[input.temp].home).copied(),
            };
            if found != Some(input.temp) {
                return Err("an input is not in its place");
            }
        }
        if !places_are_allowed(code, instruction) {
            return Err("a place is not allowed");
        }
        if let (Opcode::Exchange, &[one, other]) = (instruction.opcode, &instruction.inputs[..])
            && let (Allocation::Register(one), Allocation::Register(other)) = (one.allocation, other.allocation)
        {
            self.registers.swap(one.index(), other.index());
        }
        instruction.clobbers.iter().for_each(|register| self.registers[register.index()] = None);
        for output in &instruction.outputs {
            let home = code.temps[output.temp].home;
            if instruction.opcode != Opcode::Transfer {
                self.registers.iter_mut().for_each(|held| *held = held.filter(|&temp| temp != output.temp));
                if self.homes.get(&home) == Some(&output.temp) {
                    self.homes.remove(&home);
                }
            }
            match output.allocation {
                Allocation::Register(register) => self.registers[register.index()] = Some(output.temp),
                Allocation::Memory if home == Home::Unneeded => return Err("an output has no home"),
                Allocation::Memory => {
                    self.homes.insert(home, output.temp);
                }
            }
        }
        Ok(())
    }
}

fn places_are_allowed(code: &MachineFunction, instruction: &Instruction) -> bool {
    let Instruction { opcode, tie, ref inputs, ref outputs, .. } = *instruction;
    let in_memory = || inputs.iter().filter(|input| input.allocation == Allocation::Memory);
    let inputs_fit = inputs.iter().all(|input| match input.allocation {
        Allocation::Register(register) => input.registers.within(code.usable).contains(register),
        Allocation::Memory => input.in_memory != InMemory::Never,
    });
    let outputs_fit = outputs.iter().all(|output| match output.allocation {
        Allocation::Register(register) => {
            let is_tied = tie == Tie::Strict || tie == Tie::Loose && inputs[0].allocation == Allocation::Memory;
            output.registers.within(code.usable).contains(register)
                && (!is_tied || inputs[0].allocation == output.allocation)
        }
        Allocation::Memory if tie != Tie::None => {
            inputs[0].allocation == Allocation::Memory && inputs[0].temp == output.temp
        }
        Allocation::Memory if opcode == Opcode::Enter => output.registers.count() == 0,
        Allocation::Memory => {
            (opcode == Opcode::Transfer || instruction.can_store_result()) && in_memory().count() == 0
        }
    });
    inputs_fit && outputs_fit && in_memory().filter(|input| input.in_memory == InMemory::Alone).count() <= 1
}

#[cfg(test)]
mod tests {
    use super::check;
    use crate::optimize::ir::flow::Flow;
    use crate::optimize::ir::table::Table;
    use crate::optimize::ir::{At, Class, Function, Op, SourceLocation};
    use crate::optimize::machine::ControlFlow;
    use crate::optimize::machine::code::{
        Allocation, Home, InMemory, Instruction, MachineFunction, Opcode, Temp, TempInfo,
    };
    use crate::syntax::register::{Register, RegisterSet};

    const EAX: Allocation = Allocation::Register(Register::EAX);
    const EBX: Allocation = Allocation::Register(Register::EBX);

    /// Judges a parameter in eax that is kept in `refuge` while something overwrites eax, and is then returned in eax.
    fn judge(refuge: Allocation, damage: fn(&mut Vec<Instruction>)) -> Result<(), String> {
        let (mut function, at, temp) = (Function::new(0), SourceLocation::default(), Temp(0));
        function.insert(At::End(Function::ENTRY), Op::Return, &[], at);
        let eax = RegisterSet::only(Register::EAX);
        let [mut enter, mut overwrite, mut exit] =
            [Opcode::Enter, Opcode::Release(0), Opcode::Return].map(|opcode| Instruction::new(opcode, at));
        enter.write(temp, eax);
        exit.read(temp, eax, InMemory::Never);
        (enter.outputs[0].allocation, overwrite.clobbers, exit.inputs[0].allocation) = (EAX, eax, EAX);
        let transfer = |from, to| Instruction::transfer(temp, Class::Int, from, to, at);
        let mut instructions = vec![enter, transfer(EAX, refuge), overwrite, transfer(refuge, EAX), exit];
        damage(&mut instructions);
        let temps = Table::filled(1, TempInfo { class: Class::Int, home: Home::Spill(0) });
        let code = MachineFunction { blocks: Table::filled(1, instructions), temps, usable: RegisterSet::GENERAL };
        check(&code, &ControlFlow::of(&function, &Flow::of(&function)))
    }

    #[test]
    fn accepts_a_register_or_a_home() {
        assert_eq!([judge(EBX, |_| {}), judge(Allocation::Memory, |_| {})], [Ok(()), Ok(())]);
    }

    #[test]
    fn finds_a_lost_or_misplaced_value() {
        let finds = |fault: &str, verdict: Result<(), String>| verdict.is_err_and(|report| report.contains(fault));
        assert!(finds("not in its place", judge(EAX, |_| {})));
        assert!(finds("not in its place", judge(Allocation::Memory, |code| drop(code.remove(1)))));
        assert!(finds("not in its place", judge(EBX, |code| drop(code.remove(3)))));
        assert!(finds("not allowed", judge(EBX, |code| code[4].inputs[0].allocation = EBX)));
    }
}
