//! Chooses the rows of the x86 table for each allocated instruction that neither branches nor moves esp.

use subx::x86;

use super::Emitter;
use super::pieces::static_label;
use crate::optimize::ir::{COUNT_MASK, Op, Predicate, Setter, Static, VectorOp, Width};
use crate::optimize::machine::code::{Address, Allocation, Base, Instruction, Operand, Temp};
use crate::program::instructions::Field::{self, Cl, GeneralRm32, Imm8, R32, Rm8, Rm32};
use crate::program::instructions::{self, Encoding, WithNumber};
use crate::syntax::register::Register;
use crate::writer::code::Location;

/// An operand, now that its place is known.
pub enum Located {
    At(Location),
    /// The address of a string.
    Label(Vec<u8>),
}

pub fn register_in(allocation: Allocation) -> Register {
    match allocation {
        Allocation::Register(register) => register,
        Allocation::Memory => unreachable!("the allocator gives a register where one is asked for"),
    }
}

fn operation_of(op: Op) -> x86::Op {
    op.info().instruction.expect("it was selected as one instruction")
}

fn encoding(operation: x86::Op, fields: &[Field]) -> &'static Encoding {
    Encoding::find(operation, fields).expect("selection gives only operands that x86 takes")
}

/// Operands.
impl Emitter<'_> {
    fn location_of(&self, temp: Temp, allocation: Allocation) -> Location {
        match allocation {
            Allocation::Register(register) => Location::Register(register),
            Allocation::Memory => self.at_depth(self.frame.depth_of_home(self.machine.temps[temp].home)),
        }
    }

    fn label_of(&mut self, array: Static) -> Vec<u8> {
        self.statics.insert(array);
        static_label(self.context, self.control.function.id(), array)
    }

    fn memory(&mut self, instruction: &Instruction, address: Address) -> Location {
        let register = |input: u8| register_in(instruction.inputs[usize::from(input)].allocation);
        let (base, start) = match address.base {
            Base::Input(input) => (register(input), 0),
            Base::Slot(slot) => self.in_frame(self.frame.depth_of_slot(slot)),
            Base::Static(array) => {
                self.code.base_label = self.label_of(array);
                let (index, shift) = address.index.map_or((None, 0), |(input, shift)| (Some(register(input)), shift));
                return Location::Labelled { index, shift, offset: address.offset };
            }
        };
        let offset = start.wrapping_add(address.offset);
        match address.index {
            Some((input, shift)) => Location::Element { base, index: register(input), shift, offset },
            None => Location::Word(base, offset),
        }
    }

    pub(super) fn operand(&mut self, instruction: &Instruction, index: usize) -> Located {
        Located::At(match instruction.operands[index] {
            Operand::Sum(Base::Slot(_) | Base::Static(_), _) => {
                unreachable!("only an input is read before it is pushed")
            }
            Operand::Input(input) | Operand::Sum(Base::Input(input), _) => {
                let input = instruction.inputs[usize::from(input)];
                self.location_of(input.temp, input.allocation)
            }
            Operand::Memory(address) => self.memory(instruction, address),
            Operand::Number(number) => Location::Number(number.cast_unsigned()),
            Operand::Float(bits) => {
                let next = self.floats.len() as u32;
                Location::Constant(*self.floats.entry(bits).or_insert(next))
            }
            Operand::Static(array) => return Located::Label(self.label_of(array)),
        })
    }

    /// An operand that is a register or memory.
    pub(super) fn rm32(&mut self, instruction: &Instruction, index: usize) -> Location {
        match self.operand(instruction, index) {
            Located::At(location) => location,
            Located::Label(_) => unreachable!("selection gives an immediate only where x86 takes one"),
        }
    }

    pub(super) fn output(&self, instruction: &Instruction) -> Location {
        self.location_of(instruction.outputs[0].temp, instruction.outputs[0].allocation)
    }
}

/// One method for each opcode.
impl Emitter<'_> {
    pub(super) fn copy(&mut self, target: Location, source: Located) {
        use Location::{Number, Register};
        match (target, source) {
            (Register(to), Located::At(Number(0))) => self.code.binary(&instructions::XOR, target, to),
            (Register(to), Located::At(from @ Register(_))) if to.is_float() => {
                self.code.binary(&instructions::COPY_VECTOR, from, to);
            }
            (Register(to), Located::At(from)) => self.code.load(to, from),
            (Register(to), Located::Label(label)) => {
                self.code.opcode_with_register(&instructions::LOAD_NUMBER, to);
                self.code.label_imm32(&label);
                self.code.end_line();
            }
            (_, Located::At(Register(from))) => self.code.store(target, from),
            (_, Located::At(Number(number))) => self.code.with_imm32(&instructions::STORE_NUMBER, target, number),
            (_, Located::Label(label)) => self.code.with_label(&instructions::STORE_NUMBER, target, &label),
            (_, Located::At(_)) => unreachable!("only one operand is in memory"),
        }
    }

    pub(super) fn copy_vector(&mut self, target: Location, source: Location) {
        match (target, source) {
            (Location::Register(to), Location::Register(_)) => self.code.binary(&instructions::COPY_VECTOR, source, to),
            (Location::Register(to), _) => self.code.binary(&instructions::LOAD_VECTOR, source, to),
            (_, Location::Register(from)) => self.code.binary(&instructions::STORE_VECTOR, target, from),
            _ => unreachable!("only one operand is in memory"),
        }
    }

    pub(super) fn vector(&mut self, instruction: &Instruction, op: VectorOp, output: Register) {
        let row = op.row();
        let source = register_in(instruction.inputs.last().expect("it has an input").allocation);
        let (rm32, r32) = if row.operands()[0].place.is_rm() { (output, source) } else { (source, output) };
        self.code.opcode(&Encoding::new(row, &row.name()));
        self.code.rm32(Location::Register(rm32));
        if row.reg().is_some() {
            self.code.r32(r32);
        }
        if let Some(&Operand::Number(number)) = instruction.operands.last() {
            self.code.imm8(number.cast_unsigned());
        }
        self.code.end_line();
    }

    pub(super) fn clear_float(&mut self, register: Register) {
        self.code.binary(&instructions::XOR_FLOATS, Location::Register(register), register);
    }

    pub(super) fn store(&mut self, instruction: &Instruction, width: Width) {
        let target = self.rm32(instruction, 0);
        match (width, self.operand(instruction, 1)) {
            (Width::Byte, Located::At(Location::Number(number))) => {
                self.code.with_imm8(&instructions::STORE_BYTE_NUMBER, target, (number as u8).into());
            }
            (Width::Byte, Located::At(Location::Register(register))) => {
                self.code.binary(&instructions::STORE_BYTE, target, register);
            }
            (Width::Vector, Located::At(source)) => self.copy_vector(target, source),
            (_, source) => self.copy(target, source),
        }
    }

    pub(super) fn exchange(&mut self, one: Register, other: Register) {
        if one.is_float() {
            for (source, target) in [(one, other), (other, one), (one, other)] {
                self.code.binary(&instructions::XOR_FLOATS, Location::Register(source), target);
            }
        } else {
            self.code.binary(&instructions::SWAP, Location::Register(one), other);
        }
    }

    pub(super) fn set(&mut self, instruction: &Instruction, test: Predicate, output: Register) {
        self.compare(instruction, test, 0);
        self.code.unary(encoding(x86::Op::Set(test.condition()), &[Rm8]), Location::Register(output));
        self.code.binary(&instructions::LOAD_BYTE, Location::Register(output), output);
    }

    pub(super) fn select(&mut self, instruction: &Instruction, test: Predicate, output: Register) {
        self.compare(instruction, test, 1);
        let chosen = self.rm32(instruction, 3);
        self.code.binary(encoding(x86::Op::Cmov(test.condition()), &[R32, Rm32]), chosen, output);
    }

    pub(super) fn unary(&mut self, op: Op, source: Location, output: Register) {
        match (op, source) {
            (Op::FloatToBits, Location::Register(float)) => {
                self.code.binary(encoding(operation_of(op), &[GeneralRm32, R32]), Location::Register(output), float);
            }
            (Op::ReverseBytes, _) => {
                self.code.opcode_with_register(&instructions::REVERSE_BYTES, output);
                self.code.end_line();
            }
            (Op::FloatToBits, memory) => self.code.load(output, memory),
            (Op::BitsToFloat, _) => self.code.binary(encoding(operation_of(op), &[R32, GeneralRm32]), source, output),
            _ => {
                // The conversion keeps the rest of its register, and would wait for whatever was in it.
                if op == Op::IntToFloat {
                    self.clear_float(output);
                }
                self.code.binary(encoding(operation_of(op), &[R32, Rm32]), source, output);
            }
        }
    }

    /// The left operand is in `target` already, unless x86 has a form that takes it from elsewhere.
    pub(super) fn binary(&mut self, instruction: &Instruction, op: Op, target: Location) {
        use Location::{Element, Number, Register, Word};
        let (left, right) = (self.rm32(instruction, 0), self.operand(instruction, 1));
        match (op, target, left, right) {
            (_, _, _, Located::At(right)) if op.is_division() || op.is_high_product() => {
                let encoding = encoding(operation_of(op), &[Rm32]);
                if op.is_division() {
                    self.code.extend_dividend(encoding);
                }
                self.code.unary(encoding, right);
            }
            (Op::Multiply, Register(product), left, Located::At(Number(number))) => {
                self.code.multiply(product, left, number);
            }
            (Op::Xor, _, _, Located::At(Number(u32::MAX))) => self.code.unary(&instructions::NOT, target),
            (Op::Add, Register(sum), Register(base), right) if sum != base => match right {
                Located::At(Number(offset)) => self.code.address(sum, Word(base, offset.cast_signed())),
                Located::At(Register(index)) => self.code.address(sum, Element { base, index, shift: 0, offset: 0 }),
                right => {
                    self.code.load(sum, left);
                    self.update(operation_of(op), target, right);
                }
            },
            (_, _, _, Located::At(Number(count))) if op.has_count() => {
                self.code.with_imm8(encoding(operation_of(op), &[Rm32, Imm8]), target, count & COUNT_MASK as u32);
            }
            _ if op.has_count() => self.code.unary(encoding(operation_of(op), &[Rm32, Cl]), target),
            (_, _, _, right) => self.update(operation_of(op), target, right),
        }
    }

    /// Writes the form of the operation that takes these two operands.
    pub(super) fn update(&mut self, operation: x86::Op, target: Location, source: Located) {
        let with_number =
            || WithNumber::find(operation).expect("selection gives an immediate only where x86 takes one");
        match (target, source) {
            (_, Located::At(Location::Number(number))) => self.code.with_number(&with_number(), target, number),
            (_, Located::Label(label)) => self.code.with_label(&with_number().long, target, &label),
            (Location::Register(register), Located::At(source)) => {
                self.code.binary(encoding(operation, &[R32, Rm32]), source, register);
            }
            (_, Located::At(Location::Register(register))) => {
                self.code.binary(encoding(operation, &[Rm32, R32]), target, register);
            }
            (_, Located::At(_)) => unreachable!("only one operand is in memory"),
        }
    }

    /// Sets the flags by the two operands from `first` on.
    pub(super) fn compare(&mut self, instruction: &Instruction, test: Predicate, first: usize) {
        let (left, right) = (self.rm32(instruction, first), self.operand(instruction, first + 1));
        let operation = match test.setter {
            Setter::Difference => x86::Op::Cmp,
            Setter::Sum => x86::Op::Add,
            Setter::Product => x86::Op::Imul,
            Setter::Mask => x86::Op::Test,
            Setter::FloatComparison => x86::Op::Comiss,
        };
        match (operation, left, right) {
            (x86::Op::Cmp, Location::Register(register), Located::At(Location::Number(0))) => {
                self.code.binary(&instructions::TEST, left, register);
            }
            (_, _, right) => self.update(operation, left, right),
        }
    }
}
