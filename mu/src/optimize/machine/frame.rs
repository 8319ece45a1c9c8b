//! The frame. From the return address down: saved registers, slots, spills, late slots, and then pushed arguments.
//!
//! Everything is found from esp, which leaves ebp free, unless the function needs a frame pointer.

use super::ControlFlow;
use super::code::{Home, MachineFunction, Opcode};
use super::convention::{Convention, Passed};
use super::prologues::framed_blocks;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Call, Function, Op, SlotId, Value};
use crate::syntax::register::{Register, RegisterSet};

/// As a distance in the frame, which has a sign.
pub const WORD: i32 = crate::optimize::ir::WORD as i32;
/// A `frame` mark has room for nine digits.
const DEEPEST_MARKED_FRAME: u32 = 1 << 29;

/// Hand-written SubX may count on ebp to show the chain of calls.
pub fn needs_frame_pointer(function: &Function, values: &[Value]) -> bool {
    values.iter().any(|&value| matches!(function.op(value), Op::Call(Call { named: Some(_), .. })))
        || function.slots.iter().any(|slot| slot.late_depth > Some(DEEPEST_MARKED_FRAME))
}

pub struct Frame {
    pub has_pointer: bool,
    /// Whether each block runs after the prologue.
    pub is_in_place: Table<Block, bool>,
    /// The general registers that it saves, in the order in which they are pushed. ebp is first if at all.
    pub pushed: Vec<Register>,
    /// The xmm registers that it saves, each with its depth. A depth is a distance below the return address.
    pub stored: Vec<(Register, i32)>,
    /// The depth of esp after the prologue.
    pub depth: i32,
    slot_depths: Table<SlotId, i32>,
}

impl Frame {
    pub fn new(control: &ControlFlow, code: &MachineFunction, convention: &Convention, spill_words: u32) -> Self {
        let function = control.function;
        let has_pointer = !code.usable.contains(Register::EBP);
        let written = code.written();
        // A function that never returns owes its caller only ebp, by which the chain of calls is found.
        let returns = code.blocks.iter().flatten().any(|instruction| instruction.opcode == Opcode::Return);
        let saved = if returns { written.without(convention.clobbers) } else { RegisterSet::NONE };
        let ebp = (has_pointer || written.contains(Register::EBP)).then_some(Register::EBP);
        let others = saved.within(RegisterSet::GENERAL).iter().filter(|&register| register != Register::EBP);
        let pushed: Vec<Register> = ebp.into_iter().chain(others).collect();

        let mut depth = WORD * pushed.len() as i32;
        let mut reserve = |size: u32| {
            depth = depth.wrapping_add(size as i32);
            depth
        };
        let stored = saved.within(RegisterSet::FLOAT).iter().map(|register| (register, reserve(WORD as u32))).collect();
        let mut slot_depths = Table::filled(function.slots.len(), 0);
        let is_used = |&id: &SlotId| {
            let slot = function.slots[id];
            function.is_used(Op::Slot(id)) && slot.late_depth.is_none() && slot.parameter.is_none()
        };
        let mut early: Vec<SlotId> = function.slots.ids().filter(is_used).collect();
        early.sort_by_key(|&id| std::cmp::Reverse(function.slots[id].size));
        for id in early {
            slot_depths[id] = reserve(function.slots[id].size);
        }
        let depth = reserve(WORD as u32 * spill_words);
        for id in function.slots.ids() {
            if let Some(late_depth) = function.slots[id].late_depth {
                slot_depths[id] = depth.wrapping_add(late_depth as i32);
            }
            if let Some(Passed::OnStack(word)) =
                function.slots[id].parameter.map(|index| convention.parameters[index as usize])
            {
                slot_depths[id] = depth_of_argument(word);
            }
        }
        let is_in_place = framed_blocks(code, control, convention.clobbers.without(RegisterSet::only(Register::EBP)));
        Frame { has_pointer, is_in_place, pushed, stored, depth, slot_depths }
    }

    pub fn depth_of_slot(&self, slot: SlotId) -> i32 {
        self.slot_depths[slot]
    }

    pub fn depth_of_home(&self, home: Home) -> i32 {
        match home {
            Home::Spill(word) => self.depth - WORD * word as i32,
            Home::Argument(word) => depth_of_argument(word),
            Home::Unneeded => unreachable!("a temporary that is in memory has a home"),
        }
    }
}

fn depth_of_argument(word: u32) -> i32 {
    -WORD * (word as i32 + 1)
}
