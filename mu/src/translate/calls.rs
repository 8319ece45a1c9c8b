//! Calls and returns. Arguments are pushed last to first and removed by the caller. Results travel in the registers that
//! the header names, and every other register keeps its value.

use super::Translator;
use super::operands::ANY;
use crate::check::body::{Body, FunctionId, Operand, Place};
use crate::program::instructions;
use crate::program::runtime::Routine;
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::code::{Location, STACK_TOP};
use crate::writer::unit::Callee;

/// A larger argument is copied by a routine, so that the code does not grow with the size of a record.
const MOST_INLINE_WORDS: u32 = 16;

impl Translator<'_> {
    pub(super) fn call(&mut self, callee: Callee, argument_bytes: u32) {
        self.callees.push(callee);
        self.code.call(self.labels.of(callee));
        if argument_bytes > 0 {
            self.code.with_number(&instructions::ADD_NUMBER, Location::Register(Register::ESP), argument_bytes);
        }
    }

    pub(super) fn call_function(&mut self, body: &Body, id: FunctionId, outputs: &[Operand], arguments: &[Operand]) {
        let callee = self.program.function(id);
        if callee.is_system_call() {
            self.take(Register::EAX);
        }
        self.claim_results(&callee.outputs, outputs);
        let bytes = self.push_arguments(body, arguments);
        self.call(Callee::Function(id), bytes);
        self.receive_results(body, &callee.outputs, outputs);
        self.repay_loans();
    }

    /// Takes the registers that results arrive in, but for those of the outputs.
    pub(super) fn claim_results(&mut self, results: &[Register], outputs: &[Operand]) {
        let receivers = self.registers_of(outputs);
        for &register in results.iter().filter(|&&register| !receivers.contains(register)) {
            self.claim(register);
        }
    }

    /// Calls a routine with the statement's inouts and then a size.
    pub(super) fn call_with_size(&mut self, body: &Body, routine: Routine, inouts: &[Operand], size: u32) {
        self.code.push(Location::Number(size));
        let bytes = self.push_arguments(body, inouts);
        self.call(Callee::Routine(routine), bytes + 4);
    }

    pub(super) fn push_arguments(&mut self, body: &Body, arguments: &[Operand]) -> u32 {
        let mut bytes = 0u32;
        for argument in arguments.iter().rev() {
            let words = argument.size.div_ceil(4);
            if words > MOST_INLINE_WORDS {
                self.push_large(body, argument, words);
            } else {
                for word in (0..words).rev() {
                    self.push_word(body, &word_of(argument, word));
                }
            }
            bytes = bytes.wrapping_add(4 * words);
        }
        bytes
    }

    /// Borrows nothing that would have to be pushed, since that would come between the arguments.
    fn push_word(&mut self, body: &Body, word: &Operand) {
        match word.place {
            Place::Literal(bits) => self.code.push(Location::Number(bits)),
            Place::Text { .. } | Place::Table(_) => {
                self.code.opcode(&instructions::PUSH_NUMBER.long);
                self.static_addr(body, word.place);
                self.code.end_line();
            }
            _ if word.size == 1 || self.is_doubly_indirect(word) => self.push_computed(|this, register| {
                this.load(body, register, word);
            }),
            _ => {
                let location = self.locate(body, word);
                self.code.push(location);
            }
        }
    }

    /// Pushes the word that `compute` leaves in a register.
    fn push_computed(&mut self, compute: impl FnOnce(&mut Self, Register)) {
        if let Some(register) = self.find_idle(ANY) {
            self.overwritten.insert(register);
            compute(self, register);
            self.code.push(Location::Register(register));
        } else {
            self.code.push(Location::Register(Register::EAX));
            self.code.push(Location::Register(Register::EAX));
            compute(self, Register::EAX);
            self.code.store(Location::Word(Register::ESP, 4), Register::EAX);
            self.code.pop(Register::EAX);
        }
    }

    /// Makes room for the record, and copies it there.
    fn push_large(&mut self, body: &Body, record: &Operand, words: u32) {
        self.push_zeros(words);
        self.code.push(Location::Number(4 * words));
        self.code.push(Location::Register(Register::ESP));
        self.code.with_number(&instructions::ADD_NUMBER, STACK_TOP, 4);
        self.push_computed(|this, register| {
            this.loans.spare = Some(register);
            let location = this.locate(body, record);
            this.loans.spare = None;
            this.code.address(register, location);
        });
        self.call(Callee::Routine(Routine::CopyBytes), 12);
    }

    pub(super) fn receive_results(&mut self, body: &Body, results: &[Register], outputs: &[Operand]) {
        let mut written = RegisterSet::default();
        let mut collides = false;
        for (&result, output) in results.iter().zip(outputs) {
            collides |= written.contains(result);
            written.extend(self.register_of(output).filter(|&register| register != result));
        }
        if collides {
            for &result in results.iter().rev() {
                self.code.push(Location::Register(result));
            }
        }
        for (&result, output) in results.iter().zip(outputs) {
            match self.locate(body, output) {
                home if !collides => self.code.store(home, result),
                Location::Register(register) => self.code.pop(register),
                slot => self.code.unary(&instructions::POP_MEMORY, slot),
            }
        }
    }

    pub(super) fn return_values(&mut self, body: &Body, values: &[Operand]) {
        let outputs = &self.program.function(self.function).outputs;
        let mut written = RegisterSet::default();
        let mut collides = false;
        for (&output, value) in outputs.iter().zip(values) {
            let source = self.register_of(value);
            collides |= source.is_some_and(|register| written.contains(register));
            collides |= output.is_float() && self.is_doubly_indirect(value);
            if source != Some(output) || !matches!(value.place, Place::Register(_)) {
                written.insert(output);
            }
        }
        if collides {
            self.push_arguments(body, values);
        }
        for (&output, value) in outputs.iter().zip(values) {
            if collides { self.code.pop(output) } else { self.load(body, output, value) }
        }
        self.leave_function();
        self.is_reachable = false;
    }
}

/// One word of an argument that may have several.
fn word_of(argument: &Operand, word: u32) -> Operand {
    let place = match argument.place {
        Place::Frame(id, offset) => Place::Frame(id, offset + 4 * word),
        Place::Indirect(id, offset) => Place::Indirect(id, offset + 4 * word),
        whole => whole,
    };
    Operand { place, size: argument.size.min(4), ..*argument }
}
