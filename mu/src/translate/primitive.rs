//! Translates a primitive: by its row of the table where it is one instruction, and otherwise by its operation.

use super::Translator;
use super::operands::{ANY, WITH_LOW_BYTE, class_of};
use crate::check::body::{Body, Operand, Place};
use crate::program::instructions::{Encoding, Field};
use crate::program::layout::is_inline_object;
use crate::program::primitives::{Form, Instruction, Operation, Shape, Translation};
use crate::syntax::register::Register;
use crate::writer::code::Location;

/// The low and the high word of a product or a dividend.
const PAIR: [Register; 2] = [Register::EAX, Register::EDX];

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
enum Use {
    Read,
    Write,
    Update,
}

impl Translator<'_> {
    pub(super) fn primitive(&mut self, body: &Body, form: &Form, size: u32, outputs: &[Operand], inouts: &[Operand]) {
        let output = outputs.first();
        self.loans.taken = self.registers_of(inouts);
        if let Some(register) = output.and_then(|output| self.register_of(output)) {
            if !form.reads_output() && !self.loans.taken.contains(register) {
                self.loans.spare = Some(register);
            }
            self.loans.taken.insert(register);
        }
        let result = || output.expect("the form has an output");
        match &form.translation {
            Translation::Instruction(instruction) => self.instruction(body, form, instruction, output, inouts),
            Translation::Division { divide, leaves } => self.divide(body, divide, result(), &inouts[0], *leaves),
            Translation::WideProduct(multiply) => self.multiply_wide(body, multiply, outputs, inouts),
            Translation::Access(access) => self.access(body, *access, size, result(), inouts),
            Translation::Call(routine) => match form.operation {
                Operation::CopyObject if is_inline_object(size) => self.copy_small_object(body, inouts, size),
                Operation::ClearObject if is_inline_object(size) => self.clear_small_object(body, inouts, size),
                _ => self.call_with_size(body, *routine, inouts, size),
            },
        }
        self.repay_loans();
    }

    fn instruction(
        &mut self,
        body: &Body,
        form: &Form,
        instruction: &Instruction,
        output: Option<&Operand>,
        inouts: &[Operand],
    ) {
        let mut fields = Fields::default();

        let has_count = form.inouts.last().is_some_and(|&(_, field)| field == Field::Cl);
        let ecx_is_in_use = self.loans.taken.contains(Register::ECX) || self.is_needed_later(Register::ECX);
        if has_count {
            self.take(Register::ECX);
        }
        if let (Some(operand), Some(row)) = (output, form.output) {
            let access = if row.is_write_only { Use::Write } else { Use::Update };
            self.fit(body, operand, row.field, access, &mut fields);
        }
        for (operand, &(shape, field)) in inouts.iter().zip(form.inouts) {
            match (shape, field) {
                (_, Field::Imm | Field::Imm8) => fields.immediate = Some((operand, field)),
                (_, Field::Cl) => self.fit_count(body, operand, ecx_is_in_use, &mut fields),
                (Shape::IntTarget | Shape::FloatTarget, _) => {
                    let access = if form.reads_target() { Use::Update } else { Use::Write };
                    self.fit(body, operand, field, access, &mut fields);
                }
                (Shape::Object, _) => fields.rm32 = Some(self.locate_object(body, operand, form.operation)),
                _ => self.fit(body, operand, field, Use::Read, &mut fields),
            }
        }
        let changes_nothing = form.operation == Operation::Copy
            && fields.r32.is_some()
            && fields.r32.map(Location::Register) == fields.rm32;
        if !changes_nothing {
            self.write_instruction(body, instruction, &fields);
        }
        if let Some(stand_in) = fields.stand_in {
            self.code.load(Register::ECX, Location::Register(stand_in));
        }
        if let Some((home, register)) = fields.write_back {
            self.code.store(home, register);
        }
    }

    /// Puts an operand in its field, by way of a borrowed register if the field cannot name it.
    fn fit(&mut self, body: &Body, operand: &Operand, field: Field, access: Use, fields: &mut Fields) {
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
            let needs_low_byte = matches!(field, Field::Rm8 | Field::R8) || is_byte && access != Use::Read;
            let register = self.borrow(if needs_low_byte { WITH_LOW_BYTE } else { class_of(operand) });
            if access != Use::Write {
                self.code.load(register, location);
            }
            if access != Use::Read {
                fields.write_back = Some((location, register));
            }
            fitted = Location::Register(register);
        }
        match field {
            Field::Rm32 | Field::Rm8 => fields.rm32 = Some(fitted),
            Field::Both => (fields.rm32, fields.r32) = (Some(fitted), fitted.register()),
            Field::Opcode => fields.in_opcode = fitted.register(),
            Field::R32 | Field::R8 => fields.r32 = fitted.register(),
            _ => unreachable!("{field:?} holds no register"),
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

    fn locate_object(&mut self, body: &Body, object: &Operand, operation: Operation) -> Location {
        let location = self.locate(body, object);
        if let (Operation::Get, Place::Indirect(..), Some(base)) = (operation, object.place, location.register()) {
            self.fault_if_null(base);
        }
        location
    }

    fn write_instruction(&mut self, body: &Body, instruction: &Instruction, fields: &Fields) {
        let immediate = fields.immediate.map(|(operand, field)| (operand.place, field));
        let mut is_short = false;
        match (instruction, fields.in_opcode, immediate) {
            (Instruction::One(encoding), ..) => {
                self.code.opcode(encoding);
                is_short = matches!(immediate, Some((_, Field::Imm8)));
            }
            (Instruction::WithNumber(sizes), _, Some((Place::Literal(number), _))) => {
                is_short = self.code.opcode_for_number(sizes, number);
            }
            (Instruction::WithNumber(sizes), ..) => self.code.opcode(&sizes.long),
            (Instruction::ByRegister(opcodes), register, _) => {
                self.code.opcode_with_register(opcodes, register.expect("the form has a register in its opcode"));
            }
        }
        if let Some(location) = fields.rm32 {
            self.code.rm32(location);
        }
        if let Some(register) = fields.r32 {
            self.code.r32(register);
        }
        match immediate {
            Some((place @ (Place::Text { .. } | Place::Table(_)), _)) => self.static_addr(body, place),
            Some((Place::Literal(number), field)) => {
                let number = if field == Field::Imm8 { number & 0xff } else { number };
                if is_short { self.code.imm8(number) } else { self.code.imm32(number) }
            }
            _ => {}
        }
        self.code.end_line();
    }

    /// x86 divides edx:eax, and leaves the quotient in eax and the remainder in edx.
    fn divide(&mut self, body: &Body, divide: &Encoding, output: &Operand, divisor: &Operand, result: Register) {
        let dividend = self.locate(body, output);
        for register in PAIR {
            self.take(register);
        }
        let mut divisor = self.locate(body, divisor);
        if !matches!(divisor, Location::Register(register) | Location::Word(register, _) if !PAIR.contains(&register)) {
            let register = self.borrow(ANY);
            self.code.load(register, divisor);
            divisor = Location::Register(register);
        }
        for register in PAIR.into_iter().filter(|&register| dividend != Location::Register(register)) {
            self.claim(register);
        }
        self.code.load(Register::EAX, dividend);
        self.code.extend_dividend(divide);
        self.code.unary(divide, divisor);
        self.code.store(dividend, result);
    }

    /// x86 multiplies eax, and leaves the product in edx:eax. A factor may be in either, so one goes by the stack.
    fn multiply_wide(&mut self, body: &Body, multiply: &Encoding, outputs: &[Operand], factors: &[Operand]) {
        self.loans.taken.extend(self.register_of(&outputs[1]));
        self.claim_results(&PAIR, outputs);
        self.push_arguments(body, &factors[1..]);
        self.load(body, Register::EAX, &factors[0]);
        self.code.pop(Register::EDX);
        self.code.unary(multiply, Location::Register(Register::EDX));
        self.receive_results(body, &PAIR, outputs);
    }
}
