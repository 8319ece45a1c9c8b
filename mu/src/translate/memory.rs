//! Arrays, handles and whole objects. Each check is a compare and a branch to code after the function's end.

use super::Translator;
use super::jumps::{ABOVE_OR_EQUAL, BELOW_OR_EQUAL, EQUAL, Label, NOT_EQUAL, OVERFLOW};
use super::operands::ANY;
use crate::check::body::{Body, Operand, Place};
use crate::program::instructions;
use crate::program::layout::{ALLOCATION_HEADER, HANDLE_PAYLOAD, Sequence};
use crate::program::modular::inverse;
use crate::program::primitives::Access;
use crate::program::runtime::Routine;
use crate::syntax::register::Register;
use crate::writer::code::Location;
use crate::writer::unit::Callee;

/// A call to make when a check fails.
pub struct Failure {
    line: u32,
    routine: Routine,
    arguments: [Option<Location>; 3],
}

/// Any [`Sequence`].
#[derive(Clone, Copy)]
struct Array {
    base: Register,
    /// From the base to the header.
    offset: i32,
    header_size: i32,
    /// The size of the elements together, which is known for an array in the frame or in a record.
    bytes: Option<u32>,
    element_size: u32,
}

impl Array {
    fn header(self) -> Location {
        Location::Word(self.base, self.offset)
    }

    fn length(self) -> Option<u32> {
        self.bytes.map(|bytes| bytes.checked_div(self.element_size).unwrap_or(0))
    }

    fn first_element(self) -> i32 {
        self.offset.wrapping_add(self.header_size)
    }

    fn element(self, index: Register, shift: u32) -> Location {
        Location::Element { base: self.base, index, shift: shift as u8, offset: self.first_element() }
    }

    /// x86 can scale an index by 1, 2, 4 or 8.
    fn scale(self) -> Option<u32> {
        matches!(self.element_size, 1 | 2 | 4 | 8).then(|| self.element_size.ilog2())
    }
}

impl Translator<'_> {
    /// The operations that compute one word from an array or a handle.
    pub(super) fn access(&mut self, body: &Body, access: Access, size: u32, output: &Operand, inouts: &[Operand]) {
        let home = self.locate(body, output);
        let result = self.register_of(output).unwrap_or_else(|| self.borrow(ANY));
        if home.register() != Some(result) {
            self.loans.spare = Some(result);
        }
        match access {
            Access::Lookup => self.lookup(result, &inouts[0]),
            Access::ComputeOffset => self.compute_offset(body, result, &inouts[1], size),
            Access::Length(Sequence::Stream) if matches!(inouts[0].place, Place::Indirect(..)) => {
                let stream = self.locate_array(body, &inouts[0], Sequence::Stream, size);
                self.length_unless_null(result, stream);
            }
            Access::Length(sequence) => {
                let array = self.locate_array(body, &inouts[0], sequence, size);
                self.length(result, array);
            }
            Access::IndexByOffset => {
                let array = self.locate_array(body, &inouts[0], Sequence::Array, size);
                self.index_by_offset(body, result, array, &inouts[1]);
            }
            Access::Index(sequence) => {
                let array = self.locate_array(body, &inouts[0], sequence, size);
                match self.locate(body, &inouts[1]) {
                    Location::Number(position) => self.index_by_number(result, array, position),
                    position => self.index_by_variable(result, array, position),
                }
            }
        }
        self.code.store(home, result);
    }

    fn locate_array(&mut self, body: &Body, operand: &Operand, sequence: Sequence, element_size: u32) -> Array {
        let (base, offset) = self.locate_memory(operand);
        let header_size = sequence.header_size();
        let bytes = match (sequence, operand.place) {
            (Sequence::Array, Place::Frame(id, _)) => Some(body.variable(id).size - header_size as u32),
            (Sequence::Field, _) => Some(operand.size),
            _ => None,
        };
        if sequence == Sequence::Field && base != Register::EBP {
            self.fault_if_null(base);
        }
        Array { base, offset, header_size, bytes, element_size }
    }

    /// Reading through the addr is shorter than a test and a branch.
    pub(super) fn fault_if_null(&mut self, addr: Register) {
        self.code.binary(&instructions::FAULT_IF_NULL, Location::Word(addr, 0), Register::EAX);
    }

    fn length_unless_null(&mut self, result: Register, stream: Array) {
        self.code.load(result, Location::Register(stream.base));
        let is_null = self.skip_if_null(result);
        self.length(result, stream);
        self.define(is_null);
    }

    /// The caller defines the label.
    fn skip_if_null(&mut self, addr: Register) -> Label {
        self.code.binary(&instructions::TEST, Location::Register(addr), addr);
        let skip = self.new_skip();
        self.jump_if(EQUAL, skip);
        skip
    }

    fn length(&mut self, result: Register, array: Array) {
        self.code.load(result, array.length().map_or(array.header(), Location::Number));
        if array.bytes.is_none() && array.element_size > 0 {
            // The division is exact, so multiplying by the inverse of the odd factor does it.
            let shift = array.element_size.trailing_zeros();
            self.code.shift_right(result, shift);
            if array.element_size >> shift > 1 {
                self.code.multiply(result, Location::Register(result), inverse(array.element_size >> shift));
            }
        }
    }

    fn index_by_number(&mut self, result: Register, array: Array, position: u32) {
        let offset = position.checked_mul(array.element_size).filter(|&offset| (position | offset) as i32 >= 0);
        match (offset, array.bytes) {
            (Some(offset), Some(bytes)) if offset < bytes => {}
            (Some(offset), None) => {
                self.code.with_number(&instructions::COMPARE_NUMBER, array.header(), offset);
                let failure = self.index_failure(array, Location::Number(position));
                self.jump_if(BELOW_OR_EQUAL, failure);
            }
            _ => {
                let failure = self.index_failure(array, Location::Number(position));
                return self.jump(None, failure);
            }
        }
        let offset = array.first_element().wrapping_add(offset.unwrap_or(0) as i32);
        self.code.address(result, Location::Word(array.base, offset));
    }

    fn index_by_variable(&mut self, result: Register, array: Array, position: Location) {
        let position = self.in_register(position, ANY);
        let failure = self.index_failure(array, Location::Register(position));
        let (mut index, shift) = (position, array.scale().unwrap_or(0));
        if let Some(length) = array.length() {
            self.code.with_number(&instructions::COMPARE_NUMBER, Location::Register(position), length);
        } else if array.element_size == 1 {
            self.code.binary(&instructions::COMPARE, array.header(), position);
        } else if array.scale().is_some() {
            let length = self.work_register(result, array.base, position);
            self.length(length, array);
            self.code.binary(&instructions::COMPARE, Location::Register(length), position);
        } else {
            index = self.work_register(result, array.base, position);
            self.code.multiply(index, Location::Register(position), array.element_size);
            self.jump_if(OVERFLOW, failure);
            self.code.binary(&instructions::COMPARE, array.header(), index);
        }
        self.jump_if(ABOVE_OR_EQUAL, failure);
        if array.bytes.is_some() && array.scale().is_none() {
            index = self.work_register(result, array.base, array.base);
            self.code.multiply(index, Location::Register(position), array.element_size);
        }
        self.code.address(result, array.element(index, shift));
    }

    fn index_by_offset(&mut self, body: &Body, result: Register, array: Array, offset: &Operand) {
        let offset = self.operand_in_register(body, offset);
        match array.bytes {
            Some(bytes) => self.code.with_number(&instructions::COMPARE_NUMBER, Location::Register(offset), bytes),
            None => self.code.binary(&instructions::COMPARE, array.header(), offset),
        }
        let size = array.bytes.map_or(array.header(), Location::Number);
        let failure = self.failure(Routine::OffsetFailed, [Some(Location::Register(offset)), Some(size), None]);
        self.jump_if(ABOVE_OR_EQUAL, failure);
        self.code.address(result, array.element(offset, 0));
    }

    fn compute_offset(&mut self, body: &Body, result: Register, position: &Operand, element_size: u32) {
        let position = self.operand_in_register(body, position);
        let product = self.work_register(result, position, position);
        self.code.multiply(product, Location::Register(position), element_size);
        let values = [Some(Location::Register(position)), Some(Location::Number(element_size)), None];
        let failure = self.failure(Routine::PositionOverflowed, values);
        self.jump_if(OVERFLOW, failure);
        self.code.load(result, Location::Register(product));
    }

    fn lookup(&mut self, result: Register, handle: &Operand) {
        let (base, offset) = self.locate_memory(handle);
        self.loans.spare = None;
        let id = self.borrow(ANY);
        self.code.load(id, Location::Word(base, offset));
        self.code.load(result, Location::Word(base, offset.wrapping_add(HANDLE_PAYLOAD)));
        let is_empty = self.skip_if_null(result);
        self.code.binary(&instructions::COMPARE, Location::Word(result, 0), id);
        let failure = self.failure(Routine::LookupFailed, [None; 3]);
        self.jump_if(NOT_EQUAL, failure);
        self.code.with_number(&instructions::ADD_NUMBER, Location::Register(result), ALLOCATION_HEADER as u32);
        self.define(is_empty);
    }

    /// The result's register, unless the statement still needs what is in it.
    fn work_register(&mut self, result: Register, first: Register, second: Register) -> Register {
        if result == first || result == second { self.borrow(ANY) } else { result }
    }

    pub(super) fn copy_small_object(&mut self, body: &Body, inouts: &[Operand], size: u32) {
        let from = self.operand_in_register(body, &inouts[0]);
        let to = self.operand_in_register(body, &inouts[1]);
        let word = self.borrow(ANY);
        for offset in (0..size as i32).step_by(4) {
            self.code.load(word, Location::Word(from, offset));
            self.code.store(Location::Word(to, offset), word);
        }
    }

    pub(super) fn clear_small_object(&mut self, body: &Body, inouts: &[Operand], size: u32) {
        let object = self.operand_in_register(body, &inouts[0]);
        for offset in (0..size as i32).step_by(4) {
            self.code.opcode(&instructions::STORE_NUMBER);
            self.code.rm32(Location::Word(object, offset));
            self.code.immediate(0, false);
        }
    }

    fn index_failure(&mut self, array: Array, position: Location) -> Label {
        match array.length() {
            Some(length) => self.failure(Routine::IndexFailed, [Some(position), Some(Location::Number(length)), None]),
            None => {
                let values = [position, array.header(), Location::Number(array.element_size)];
                self.failure(Routine::ElementFailed, values.map(Some))
            }
        }
    }

    fn failure(&mut self, routine: Routine, arguments: [Option<Location>; 3]) -> Label {
        self.failures.push(Failure { line: self.line, routine, arguments });
        Label::Fail(self.failures.len() as u32 - 1)
    }

    pub(super) fn write_failures(&mut self) {
        for number in 0..self.failures.len() {
            let Failure { line, routine, arguments } = self.failures[number];
            self.define(Label::Fail(number as u32));
            self.mark_line(line, b"");
            for argument in arguments.into_iter().flatten().rev() {
                self.code.push(argument);
            }
            self.call(Callee::Routine(routine), 0);
        }
        self.failures.clear();
    }
}
