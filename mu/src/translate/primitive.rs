//! Translates a primitive: by its row of the table where it is one instruction, and otherwise by its operation.

use super::Translator;
use super::code::{Location, fits_signed_byte};
use super::operands::{ANY, WITH_LOW_BYTE, class_of};
use crate::check::body::{Body, Operand, Place};
use crate::program::layout::is_inline_object;
use crate::program::primitives::{Field, Form, Operation, Shape};
use crate::syntax::register::Register;

/// The operands of one instruction, by field.
#[derive(Default)]
struct Fields<'o> {
    rm32: Option<Location>,
    r32: Option<Register>,
    in_opcode: Option<Register>,
    immediate: Option<(&'o Operand, Field)>,
    /// A result made in a borrowed register, and where it belongs.
    write_back: Option<(Location, Register)>,
    /// Holds ecx's value while ecx holds the count of a shift.
    stand_in: Option<Register>,
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
    Update,
}

impl Translator<'_> {
    pub(super) fn primitive(
        &mut self,
        body: &Body,
        form: &Form,
        size: u32,
        output: Option<&Operand>,
        inouts: &[Operand],
    ) {
        self.loans.taken = self.registers_of(inouts);
        if let Some(register) = output.and_then(|output| self.register_of(output)) {
            if !form.reads_output() && !self.loans.taken.contains(register) {
                self.loans.spare = Some(register);
            }
            self.loans.taken.insert(register);
        }
        match (form.operation, output, form.routine) {
            (Operation::Divide, Some(output), _) => self.divide(body, form, output, &inouts[0], Register::EAX),
            (Operation::Remainder, Some(output), _) => self.divide(body, form, output, &inouts[0], Register::EDX),
            (Operation::CopyObject, ..) if is_inline_object(size) => self.copy_small_object(body, inouts, size),
            (Operation::ClearObject, ..) if is_inline_object(size) => self.clear_small_object(body, inouts, size),
            (.., Some(routine)) => self.call_with_size(body, routine, inouts, size),
            (operation, Some(output), _) if form.instruction.is_empty() => {
                self.access(body, operation, size, output, inouts);
            }
            _ => self.instruction(body, form, output, inouts),
        }
        self.repay_loans();
    }

    fn instruction(&mut self, body: &Body, form: &Form, output: Option<&Operand>, inouts: &[Operand]) {
        let mut fields = Fields::default();

        let has_count = form.inouts.last().is_some_and(|&(_, field)| field == Field::Cl);
        let ecx_is_in_use = self.loans.taken.contains(Register::ECX) || self.is_needed_later(Register::ECX);
        if has_count {
            self.take(Register::ECX);
        }
        if let (Some(operand), Some(row)) = (output, form.output) {
            let access = if row.is_write_only { Access::Write } else { Access::Update };
            self.fit(body, operand, row.field, access, &mut fields);
        }
        for (operand, &(shape, field)) in inouts.iter().zip(form.inouts) {
            match (shape, field) {
                (_, Field::Imm | Field::Imm8) => fields.immediate = Some((operand, field)),
                (_, Field::Cl) => self.fit_count(body, operand, ecx_is_in_use, &mut fields),
                (Shape::IntTarget | Shape::FloatTarget, _) => {
                    let access = if form.reads_target() { Access::Update } else { Access::Write };
                    self.fit(body, operand, field, access, &mut fields);
                }
                (Shape::Object, _) => fields.rm32 = Some(self.locate_object(body, operand, form.operation)),
                _ => self.fit(body, operand, field, Access::Read, &mut fields),
            }
        }
        let changes_nothing = form.operation == Operation::Copy
            && fields.r32.is_some()
            && fields.r32.map(Location::Register) == fields.rm32;
        if !changes_nothing {
            self.write_instruction(body, form, &fields);
        }
        if let Some(stand_in) = fields.stand_in {
            self.code.load(Register::ECX, Location::Register(stand_in));
        }
        if let Some((home, register)) = fields.write_back {
            self.code.store(home, register);
        }
    }

    /// Puts an operand in its field, by way of a borrowed register if the field cannot name it.
    fn fit(&mut self, body: &Body, operand: &Operand, field: Field, access: Access, fields: &mut Fields) {
        let location = self.locate(body, operand);
        let is_byte = matches!(location, Location::Byte(..));
        let fits = match (field, location) {
            (Field::Rm8 | Field::R8, Location::Register(register)) => register.has_low_byte(),
            (_, Location::Register(_)) | (Field::Rm8, _) => true,
            (Field::Rm32, _) => !is_byte,
            _ => false,
        };
        let mut fitted = location;
        if !fits {
            let needs_low_byte = matches!(field, Field::Rm8 | Field::R8) || is_byte && access != Access::Read;
            let register = self.borrow(if needs_low_byte { WITH_LOW_BYTE } else { class_of(operand) });
            if access != Access::Write {
                self.code.load(register, location);
            }
            if access != Access::Read {
                fields.write_back = Some((location, register));
            }
            fitted = Location::Register(register);
        }
        match field {
            Field::Rm32 | Field::Rm8 => fields.rm32 = Some(fitted),
            Field::Both => (fields.rm32, fields.r32) = (Some(fitted), fitted.register()),
            Field::Opcode => fields.in_opcode = fitted.register(),
            _ => fields.r32 = fitted.register(),
        }
    }

    /// Loads the count of a shift into ecx. What is shifted may be in ecx or behind it, and then moves to a stand-in.
    fn fit_count(&mut self, body: &Body, count: &Operand, ecx_is_in_use: bool, fields: &mut Fields) {
        if matches!(count.place, Place::Register(_)) && self.register_of(count) == Some(Register::ECX) {
            return;
        }
        if ecx_is_in_use {
            let stand_in = self.borrow(ANY);
            self.code.load(stand_in, Location::Register(Register::ECX));
            fields.stand_in = Some(stand_in);
            fields.rm32 = match fields.rm32 {
                Some(Location::Register(Register::ECX)) => Some(Location::Register(stand_in)),
                Some(Location::Word(Register::ECX, offset)) => Some(Location::Word(stand_in, offset)),
                other => other,
            };
        }
        self.load(body, Register::ECX, count);
    }

    /// `get` finds a null addr by reading through it, which is shorter than a test and a branch.
    fn locate_object(&mut self, body: &Body, object: &Operand, operation: Operation) -> Location {
        let location = self.locate(body, object);
        if let (Operation::Get, Place::Indirect(..), Some(base)) = (operation, object.place, location.register()) {
            self.code.binary("84/fault-if-null", Location::Word(base, 0), Register::EAX);
        }
        location
    }

    fn write_instruction(&mut self, body: &Body, form: &Form, fields: &Fields) {
        let is_small =
            matches!(fields.immediate, Some((&Operand { place: Place::Literal(n), .. }, _)) if fits_signed_byte(n));
        let short_opcode = form.short_opcode.filter(|_| is_small);
        match (fields.in_opcode, short_opcode) {
            (Some(register), _) => self.code.opcode_with_register(form.instruction, register),
            (None, Some(opcode)) => self.code.other_opcode(opcode, form.instruction),
            (None, None) => self.code.opcode(form.instruction),
        }
        if let Some(location) = fields.rm32 {
            self.code.rm32(location);
        }
        if let Some(register) = fields.r32 {
            self.code.r32(register);
        }
        match fields.immediate.map(|(operand, field)| (operand.place, field)) {
            Some((Place::Text { start, end }, _)) => {
                self.code.string_imm32(&body.strings[start as usize..end as usize])
            }
            Some((Place::Literal(number), Field::Imm8)) if fields.in_opcode.is_some() => self.code.imm32(number & 0xff),
            Some((Place::Literal(number), Field::Imm8)) => self.code.imm8(number & 0xff),
            Some((Place::Literal(number), _)) if short_opcode.is_some() => self.code.imm8(number),
            Some((Place::Literal(number), _)) => self.code.imm32(number),
            _ => {}
        }
        self.code.end_line();
    }

    /// x86 divides edx:eax, and leaves the quotient in eax and the remainder in edx.
    fn divide(&mut self, body: &Body, form: &Form, output: &Operand, divisor: &Operand, result: Register) {
        const FIXED: [Register; 2] = [Register::EAX, Register::EDX];
        let dividend = self.locate(body, output);
        FIXED.into_iter().for_each(|register| self.take(register));
        let mut divisor = self.locate(body, divisor);
        if !matches!(divisor, Location::Register(register) | Location::Word(register, _) if !FIXED.contains(&register))
        {
            let register = self.borrow(ANY);
            self.code.load(register, divisor);
            divisor = Location::Register(register);
        }
        for register in FIXED.into_iter().filter(|&register| dividend != Location::Register(register)) {
            self.claim(register);
        }
        self.code.load(Register::EAX, dividend);
        self.code.plain("99/sign-extend-eax");
        self.code.unary(form.instruction, divisor);
        self.code.store(dividend, result);
    }
}
