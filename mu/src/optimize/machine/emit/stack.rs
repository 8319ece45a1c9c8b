//! All that moves esp. Each move is followed by a mark, so that the caller can be found from any instruction.

use subx::x86;

use super::Emitter;
use super::instructions::Located;
use crate::optimize::ir::{SlotId, SourceLocation};
use crate::optimize::machine::code::{Base, Instruction, Operand};
use crate::optimize::machine::frame::WORD;
use crate::program::instructions::{ADD_NUMBER, PUSH_NUMBER};
use crate::program::runtime::{LARGEST_UNTOUCHED_STACK, Routine};
use crate::syntax::register::Register;
use crate::writer::code::{Location, STACK_TOP};
use crate::writer::unit::Callee;

const ESP: Location = Location::Register(Register::ESP);

impl Emitter<'_> {
    /// The memory at a depth in the frame.
    pub(super) fn in_frame(&self, depth: i32) -> (Register, i32) {
        if self.frame.has_pointer {
            (Register::EBP, WORD.wrapping_sub(depth))
        } else {
            (Register::ESP, self.depth.wrapping_sub(depth))
        }
    }

    pub(super) fn at_depth(&self, depth: i32) -> Location {
        let (base, offset) = self.in_frame(depth);
        Location::Word(base, offset)
    }

    /// Records where esp now is, for a run-time error to find the caller by.
    pub(super) fn set_depth(&mut self, depth: i32) {
        if std::mem::replace(&mut self.depth, depth) == depth || self.frame.has_pointer {
            return;
        }
        self.code.put("  #@ frame ");
        self.code.decimal(depth);
        if self.frame.pushed.first() == Some(&Register::EBP) && depth > 0 {
            self.code.put(" ");
            self.code.decimal(depth - WORD);
        }
        self.code.end_line();
    }

    fn deepen(&mut self, bytes: i32) {
        self.set_depth(self.depth.wrapping_add(bytes));
    }

    pub(super) fn move_esp(&mut self, down: i32) {
        if down != 0 {
            let operation = if down > 0 { x86::Op::Sub } else { x86::Op::Add };
            self.update(operation, ESP, Located::At(Location::Number(down.unsigned_abs())));
            self.deepen(down);
        }
    }

    pub(super) fn set_esp(&mut self, depth: i32) {
        if depth != self.depth {
            self.code.address(Register::ESP, self.at_depth(depth));
            self.set_depth(depth);
        }
    }

    fn push_zeros(&mut self, size: u32) {
        self.push_word(Location::Number(size / WORD as u32));
        self.call(Callee::Routine(Routine::PushZeros));
        self.deepen(size as i32 - WORD);
    }

    /// Makes room for the record, and has the library copy it there.
    pub(super) fn push_record(&mut self, instruction: &Instruction, size: u32) {
        self.push_zeros(size);
        let depth = self.depth;
        self.push_word(Location::Number(size));
        self.push_sum(Register::ESP, WORD);
        self.push(instruction, 0);
        self.call(Callee::Routine(Routine::CopyBytes));
        self.move_esp(depth.wrapping_sub(self.depth));
    }

    pub(super) fn reserve(&mut self, slot: SlotId) {
        let size = self.control.function.slots[slot].size;
        self.set_esp(self.frame.depth_of_slot(slot).wrapping_sub(size as i32));
        self.push_zeros(size);
    }

    pub(super) fn start(&mut self) {
        self.marks.locate(&mut self.code, SourceLocation::default());
        if !self.frame.has_pointer {
            self.code.put("  #@ frame 0\n");
        }
    }

    pub(super) fn prologue(&mut self) {
        self.marks.locate(&mut self.code, SourceLocation::default());
        self.set_depth(0);
        for &register in &self.frame.pushed {
            self.push_word(Location::Register(register));
            if self.frame.has_pointer && register == Register::EBP {
                self.code.load(Register::EBP, ESP);
            }
        }
        match (self.frame.depth - self.depth) as u32 {
            size @ ..=LARGEST_UNTOUCHED_STACK => self.move_esp(size as i32),
            size => self.push_zeros(size),
        }
        for &(register, depth) in &self.frame.stored {
            self.code.store(self.at_depth(depth), register);
        }
    }

    pub(super) fn epilogue(&mut self) {
        for &(register, depth) in &self.frame.stored {
            self.code.load(register, self.at_depth(depth));
        }
        let saved = WORD * self.frame.pushed.len() as i32;
        if self.frame.has_pointer {
            self.set_esp(saved);
        } else {
            self.move_esp(saved - self.depth);
        }
        for &register in self.frame.pushed.iter().rev() {
            self.code.pop(register);
            self.deepen(-WORD);
        }
    }

    pub(super) fn push(&mut self, instruction: &Instruction, index: usize) {
        if let Operand::Sum(Base::Slot(slot), offset) = instruction.operands[index] {
            let (base, start) = self.in_frame(self.frame.depth_of_slot(slot));
            return self.push_sum(base, start.wrapping_add(offset));
        }
        match self.operand(instruction, index) {
            Located::At(Location::Register(register)) if register.is_float() => {
                self.move_esp(WORD);
                self.code.store(STACK_TOP, register);
            }
            Located::At(location) => self.push_word(location),
            Located::Label(label) => {
                self.code.opcode(&PUSH_NUMBER.long);
                self.code.label_imm32(&label);
                self.code.end_line();
                self.deepen(WORD);
            }
        }
        if let Operand::Sum(_, offset) = instruction.operands[index] {
            self.code.with_number(&ADD_NUMBER, STACK_TOP, offset.cast_unsigned());
        }
    }

    fn push_sum(&mut self, base: Register, offset: i32) {
        self.push_word(Location::Register(base));
        self.code.with_number(&ADD_NUMBER, STACK_TOP, offset.cast_unsigned());
    }

    fn push_word(&mut self, word: Location) {
        self.code.push(word);
        self.deepen(WORD);
    }
}
