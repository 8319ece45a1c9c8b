//! Puts off the prologue until some block needs the frame, so that a call which ends early saves no registers.

use super::ControlFlow;
use super::code::{Address, Allocation, Base, Instruction, MachineFunction, Opcode, Operand};
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Function};
use crate::syntax::register::{Register, RegisterSet};

/// Whether each block runs with the frame. All that follow such a block do, and all the ways into a join agree.
pub fn framed_blocks(code: &MachineFunction, control: &ControlFlow, scratch: RegisterSet) -> Table<Block, bool> {
    let function = control.function;
    let needs_frame = |block: &&Block| code.blocks[**block].iter().any(|instruction| uses_frame(instruction, scratch));
    let mut pending: Vec<Block> = control.flow.order.iter().filter(needs_frame).copied().collect();
    let has_early_return = |is_framed: &Table<Block, bool>| {
        let returns =
            |block: Block| code.blocks[block].last().is_some_and(|instruction| instruction.opcode == Opcode::Return);
        control.flow.order.iter().any(|&block| !is_framed[block] && returns(block))
    };
    let mut is_framed = function.per_block(false);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_framed[block], true) {
            let sources = Some(function.predecessors(block)).filter(|sources| sources.len() > 1).unwrap_or_default();
            pending.extend(function.successors(block).iter().chain(sources).map(|edge| edge.block));
        }
    }
    let is_worth_it = code.usable.contains(Register::EBP) && has_early_return(&is_framed);
    if is_worth_it { is_framed } else { function.per_block(true) }
}

/// Whether the block starts with the prologue.
pub fn has_prologue(function: &Function, is_framed: &Table<Block, bool>, block: Block) -> bool {
    is_framed[block] && function.predecessors(block).first().is_none_or(|source| !is_framed[source.block])
}

fn uses_frame(instruction: &Instruction, scratch: RegisterSet) -> bool {
    let is_in_slot = |operand: &Operand| {
        matches!(operand, Operand::Memory(Address { base: Base::Slot(_), .. }) | Operand::Sum(Base::Slot(_), _))
    };
    let is_spill = instruction.opcode != Opcode::Enter
        && instruction.outputs.iter().any(|output| output.allocation == Allocation::Memory);
    is_spill
        || instruction.operands.iter().any(is_in_slot)
        || instruction.written().without(scratch) != RegisterSet::NONE
        || matches!(instruction.opcode, Opcode::Push(_) | Opcode::Call(..) | Opcode::Reserve(_) | Opcode::Release(_))
}
