//! Finds where operands are, and lends registers to a statement whose operands are not where x86 wants them.
//!
//! A register that holds nothing needed is lent as it is. Otherwise it is pushed, and popped after the statement.

use super::Translator;
use super::liveness::{reading, writing};
use crate::check::body::{Body, Operand, Place, VariableId};
use crate::program::instructions;
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::code::Location;
use crate::writer::tables::table_label;

/// The registers that one statement is working with.
#[derive(Default)]
pub struct Loans {
    /// Its operands' and those lent to it.
    pub taken: RegisterSet,
    /// Its output, if that can hold something else until the last instruction.
    pub spare: Option<Register>,
    pushed: Vec<Register>,
}

pub const ANY: &[Register] = &Register::GENERAL;
pub const WITH_LOW_BYTE: &[Register] = &[Register::EAX, Register::ECX, Register::EDX, Register::EBX];

pub fn class_of(operand: &Operand) -> &'static [Register] {
    if operand.is_float { &Register::FLOAT } else { ANY }
}

impl Translator<'_> {
    pub(super) fn home(&self, id: VariableId) -> Location {
        match self.allocation.registers[id as usize] {
            Some(register) => Location::Register(register),
            None => Location::in_frame(self.frame.offsets[id as usize]),
        }
    }

    pub(super) fn register_of(&self, operand: &Operand) -> Option<Register> {
        self.allocation.registers[operand.place.variable()? as usize]
    }

    pub(super) fn registers_of(&self, operands: &[Operand]) -> RegisterSet {
        operands.iter().filter_map(|operand| self.register_of(operand)).collect()
    }

    /// Whether the operand is memory behind an addr that is itself in memory.
    pub(super) fn is_doubly_indirect(&self, operand: &Operand) -> bool {
        matches!(operand.place, Place::Indirect(..)) && self.register_of(operand).is_none()
    }

    pub(super) fn locate(&mut self, body: &Body, operand: &Operand) -> Location {
        match operand.place {
            Place::Register(id) => self.home(id),
            Place::Literal(bits) if operand.is_float => {
                self.constants.push(bits);
                Location::Constant(self.constants.len() as u32 - 1)
            }
            Place::Literal(number) => Location::Number(number),
            Place::Text { .. } | Place::Table(_) => {
                let register = self.borrow(ANY);
                self.load(body, register, operand);
                Location::Register(register)
            }
            Place::Frame(..) | Place::Indirect(..) => {
                let (base, offset) = self.locate_memory(operand);
                if operand.size == 1 { Location::Byte(base, offset) } else { Location::Word(base, offset) }
            }
        }
    }

    /// A base register and an offset from it.
    pub(super) fn locate_memory(&mut self, operand: &Operand) -> (Register, i32) {
        match operand.place {
            Place::Frame(id, offset) => (Register::EBP, self.frame.offsets[id as usize].wrapping_add(offset as i32)),
            Place::Indirect(id, offset) => (self.in_register(self.home(id), ANY), offset as i32),
            _ => unreachable!("the checker wants memory here"),
        }
    }

    /// Borrows nothing, unless it loads an xmm register from an operand that is doubly indirect.
    pub(super) fn load(&mut self, body: &Body, register: Register, operand: &Operand) {
        if let Place::Text { .. } | Place::Table(_) = operand.place {
            self.code.opcode_with_register(&instructions::LOAD_NUMBER, register);
            self.static_addr(body, operand.place);
            self.code.end_line();
        } else {
            let spare = self.loans.spare.replace(register);
            let location = self.locate(body, operand);
            self.code.load(register, location);
            self.loans.spare = spare;
        }
    }

    /// Writes the address of a string or a table as an immediate.
    pub(super) fn static_addr(&mut self, body: &Body, place: Place) {
        match place {
            Place::Text { start, end } => self.code.string_imm32(&body.strings[start as usize..end as usize]),
            Place::Table(id) => self.code.label_imm32(table_label(id).as_bytes()),
            _ => unreachable!("only these have an address that the linker knows"),
        }
    }

    /// A register of this class that holds the value, to be read only.
    pub(super) fn in_register(&mut self, location: Location, class: &[Register]) -> Register {
        match location {
            Location::Register(register) if class.contains(&register) => register,
            _ => {
                let register = self.borrow(class);
                self.code.load(register, location);
                register
            }
        }
    }

    pub(super) fn operand_in_register(&mut self, body: &Body, operand: &Operand) -> Register {
        let location = self.locate(body, operand);
        self.in_register(location, ANY)
    }

    pub(super) fn borrow(&mut self, class: &[Register]) -> Register {
        if let Some(spare) = self.loans.spare.take_if(|spare| class.contains(spare)) {
            return spare;
        }
        let register = self.find_idle(class).unwrap_or_else(|| {
            let busy = class.iter().copied().find(|&register| !self.loans.taken.contains(register));
            let busy = busy.expect("no statement needs a whole class of registers");
            self.push_until_done(busy);
            busy
        });
        self.take(register);
        register
    }

    /// One that the function overwrites anyway is best, since another costs a push and a pop at each call.
    pub(super) fn find_idle(&self, class: &[Register]) -> Option<Register> {
        let mut idle = class.iter().copied().filter(|&register| {
            !self.loans.taken.contains(register) && self.live_until[register.index()] < reading(self.position)
        });
        let overwritten = idle.clone().find(|&register| self.overwritten.contains(register));
        overwritten.or_else(|| idle.find(|register| !register.is_float()))
    }

    /// The prologue saves a general register that is taken, but its xmm registers are fixed in advance.
    pub(super) fn take(&mut self, register: Register) {
        self.loans.taken.insert(register);
        if !register.is_float() {
            self.overwritten.insert(register);
        }
    }

    /// Whether a later statement, or the caller, needs what is in the register.
    pub(super) fn is_needed_later(&self, register: Register) -> bool {
        self.live_until[register.index()] > writing(self.position)
            || register.is_float() && !self.overwritten.contains(register)
    }

    /// Takes a register that an instruction insists on.
    pub(super) fn claim(&mut self, register: Register) {
        if self.is_needed_later(register) {
            self.push_until_done(register);
        }
        self.take(register);
    }

    fn push_until_done(&mut self, register: Register) {
        self.code.push(Location::Register(register));
        self.loans.pushed.push(register);
    }

    pub(super) fn repay_loans(&mut self) {
        while let Some(register) = self.loans.pushed.pop() {
            self.code.pop(register);
        }
        self.loans.taken = RegisterSet::default();
        self.loans.spare = None;
    }
}
