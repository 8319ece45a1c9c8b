//! All that moves esp. Each move is followed by a mark, so that the caller can be found from any instruction.

use super::Emitter;
use super::assembly::{Immediate, Rm};
use super::instructions::{Located, shortest};
use crate::optimize::ir::{Location, SlotId};
use crate::optimize::machine::code::{Base, Instruction, Operand};
use crate::program::runtime::{LARGEST_UNTOUCHED_STACK, Routine};
use crate::syntax::register::Register;
use crate::writer::unit::Callee;

const ESP: Rm = Rm::Register(Register::ESP);
const TOP_OF_STACK: Rm = Rm::Memory { base: Register::ESP, index: None, offset: 0 };

impl Emitter<'_> {
    /// The memory at a depth in the frame.
    pub(super) fn in_frame(&self, depth: i32) -> (Register, i32) {
        if self.frame.has_pointer {
            (Register::EBP, 4_i32.wrapping_sub(depth))
        } else {
            (Register::ESP, self.depth.wrapping_sub(depth))
        }
    }

    pub(super) fn at_depth(&self, depth: i32) -> Rm {
        let (base, offset) = self.in_frame(depth);
        Rm::Memory { base, index: None, offset }
    }

    /// Records where esp now is, for a run-time error to find the caller by.
    pub(super) fn set_depth(&mut self, depth: i32) {
        if std::mem::replace(&mut self.depth, depth) != depth && !self.frame.has_pointer {
            let has_ebp = self.frame.pushed.first() == Some(&Register::EBP) && depth > 0;
            let ebp = if has_ebp { format!(" {}", depth - 4) } else { String::new() };
            self.assembly.comment(format!("#@ frame {depth}{ebp}").as_bytes());
        }
    }

    pub(super) fn deepen(&mut self, bytes: i32) {
        self.set_depth(self.depth.wrapping_add(bytes));
    }

    pub(super) fn move_esp(&mut self, down: i32) {
        if down != 0 {
            self.with_number(if down > 0 { "5/subop/subtract" } else { "0/subop/add" }, &ESP, down.abs());
            self.deepen(down);
        }
    }

    pub(super) fn set_esp(&mut self, depth: i32) {
        if depth != self.depth {
            self.binary("8d/address", &self.at_depth(depth), Register::ESP);
            self.set_depth(depth);
        }
    }

    fn push_zeros(&mut self, size: u32) {
        self.assembly.instruction("68/push", None, None, Immediate::Word((size / 4) as i32));
        self.deepen(4);
        self.call(Callee::Routine(Routine::PushZeros));
        self.deepen(size as i32 - 4);
    }

    pub(super) fn push_record(&mut self, instruction: &Instruction, size: u32) {
        self.push_zeros(size);
        self.assembly.instruction("68/push", None, None, Immediate::Word(size as i32));
        self.deepen(4);
        self.push_sum(Register::ESP, 4);
        self.push(instruction, 0);
        self.call(Callee::Routine(Routine::CopyBytes));
        self.move_esp(-12);
    }

    pub(super) fn reserve(&mut self, slot: SlotId) {
        let size = self.shape.function.slots[slot].size;
        self.set_esp(self.frame.depth_of_slot(slot).wrapping_sub(size as i32));
        self.push_zeros(size);
    }

    pub(super) fn start(&mut self) {
        self.marks.locate(&mut self.assembly, Location::default());
        if !self.frame.has_pointer {
            self.assembly.comment(b"#@ frame 0");
        }
    }

    pub(super) fn prologue(&mut self) {
        self.marks.locate(&mut self.assembly, Location::default());
        self.set_depth(0);
        for &register in &self.frame.pushed {
            self.with_register(0x50, "push-", register, Immediate::None);
            self.deepen(4);
            if self.frame.has_pointer && register == Register::EBP {
                self.binary("8b/->", &ESP, Register::EBP);
            }
        }
        match (self.frame.depth - self.depth) as u32 {
            size @ ..=LARGEST_UNTOUCHED_STACK => self.move_esp(size as i32),
            size => self.push_zeros(size),
        }
        for &(register, depth) in &self.frame.stored {
            self.binary("f3 0f 11/<-", &self.at_depth(depth), register);
        }
    }

    pub(super) fn epilogue(&mut self) {
        for &(register, depth) in &self.frame.stored {
            self.binary("f3 0f 10/->", &self.at_depth(depth), register);
        }
        let saved = 4 * self.frame.pushed.len() as i32;
        if self.frame.has_pointer {
            self.set_esp(saved);
        } else {
            self.move_esp(saved - self.depth);
        }
        for &register in self.frame.pushed.iter().rev() {
            self.with_register(0x58, "pop-to-", register, Immediate::None);
            self.deepen(-4);
        }
    }

    pub fn push(&mut self, instruction: &Instruction, index: usize) {
        if let Operand::Sum(Base::Slot(slot), offset) = instruction.operands[index] {
            let (base, start) = self.in_frame(self.frame.depth_of_slot(slot));
            return self.push_sum(base, start.wrapping_add(offset));
        }
        let operand = self.operand(instruction, index);
        self.push_located(operand);
        if let Operand::Sum(_, offset) = instruction.operands[index] {
            self.with_number("0/subop/add", &TOP_OF_STACK, offset);
        }
    }

    pub(super) fn push_sum(&mut self, base: Register, offset: i32) {
        self.push_located(Located::Rm(Rm::Register(base)));
        self.with_number("0/subop/add", &TOP_OF_STACK, offset);
    }

    fn push_located(&mut self, operand: Located) {
        match operand {
            Located::Number(number) => {
                let (opcode, immediate) = shortest("6a/push", "68/push", number);
                self.assembly.instruction(opcode, None, None, immediate);
            }
            Located::Label(label) => self.assembly.instruction("68/push", None, None, Immediate::Label(label)),
            Located::Rm(Rm::Register(register)) if register.is_float() => {
                self.move_esp(4);
                return self.binary("f3 0f 11/<-", &TOP_OF_STACK, register);
            }
            Located::Rm(Rm::Register(register)) => self.with_register(0x50, "push-", register, Immediate::None),
            Located::Rm(memory) => self.unary("ff 6/subop/push", &memory),
        }
        self.deepen(4);
    }
}
