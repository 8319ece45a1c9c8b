//! Spells each allocated instruction in SubX.

use super::Emitter;
use super::assembly::{Immediate, Rm, fits_byte};
use super::pieces::{float_label, text_label};
use crate::optimize::ir::{Op, Setter, Test, Width};
use crate::optimize::machine::code::{Address, Base, Instruction, Kind, Operand, Place, Temp};
use crate::syntax::register::Register;

/// An operand, now that its place is known.
pub enum Located {
    Rm(Rm),
    Number(i32),
    Label(String),
}

/// x86's six forms of one arithmetic operation differ only by a constant, which is eight times its subop.
#[derive(Clone, Copy)]
struct Arithmetic(u8, &'static str);

const COMPARE: Arithmetic = Arithmetic(7, "compare");

enum Spelling {
    Arithmetic(Arithmetic),
    /// The subop of a shift.
    Shift(&'static str),
    /// An opcode that writes r32, and reads rm32.
    IntoRegister(&'static str),
}

fn spelling(op: Op) -> Spelling {
    match op {
        Op::Add => Spelling::Arithmetic(Arithmetic(0, "add")),
        Op::Or => Spelling::Arithmetic(Arithmetic(1, "or")),
        Op::And => Spelling::Arithmetic(Arithmetic(4, "and")),
        Op::Subtract => Spelling::Arithmetic(Arithmetic(5, "subtract")),
        Op::Xor => Spelling::Arithmetic(Arithmetic(6, "xor")),
        Op::ShiftLeft => Spelling::Shift("4/subop/shift-left"),
        Op::ShiftRight => Spelling::Shift("5/subop/shift-right"),
        Op::ShiftRightSigned => Spelling::Shift("7/subop/shift-right-signed"),
        Op::Multiply => Spelling::IntoRegister("0f af/multiply"),
        Op::FloatAdd => Spelling::IntoRegister("f3 0f 58/add"),
        Op::FloatSubtract => Spelling::IntoRegister("f3 0f 5c/subtract"),
        Op::FloatMultiply => Spelling::IntoRegister("f3 0f 59/multiply"),
        Op::FloatDivide => Spelling::IntoRegister("f3 0f 5e/divide"),
        Op::FloatMin => Spelling::IntoRegister("f3 0f 5d/min"),
        Op::FloatMax => Spelling::IntoRegister("f3 0f 5f/max"),
        Op::Reciprocal => Spelling::IntoRegister("f3 0f 53/reciprocal"),
        Op::SquareRoot => Spelling::IntoRegister("f3 0f 51/square-root"),
        Op::InverseSquareRoot => Spelling::IntoRegister("f3 0f 52/inverse-square-root"),
        Op::IntToFloat => Spelling::IntoRegister("f3 0f 2a/convert-to-float"),
        Op::Round => Spelling::IntoRegister("f3 0f 2d/convert-to-int"),
        Op::Truncate => Spelling::IntoRegister("f3 0f 2c/truncate"),
        Op::BitsToFloat => Spelling::IntoRegister("66 0f 6e/reinterpret"),
        _ => unreachable!("{op:?} is not selected as one instruction"),
    }
}

fn register_in(place: Place) -> Register {
    match place {
        Place::Register(register) => register,
        Place::Memory => unreachable!("the allocator gives a register where one is asked for"),
    }
}

/// Operands.
impl Emitter<'_> {
    fn rm_of(&self, temp: Temp, place: Place) -> Rm {
        match place {
            Place::Register(register) => Rm::Register(register),
            Place::Memory => self.at_depth(self.frame.depth_of_home(self.code.temps[temp].home)),
        }
    }

    fn memory(&self, instruction: &Instruction, address: Address) -> Rm {
        let register = |input: u8| register_in(instruction.inputs[usize::from(input)].place);
        let (base, offset) = match address.base {
            Base::Input(input) => (register(input), 0),
            Base::Slot(slot) => self.in_frame(self.frame.depth_of_slot(slot)),
        };
        let index = address.index.map(|(input, shift)| (register(input), shift));
        Rm::Memory { base, index, offset: offset.wrapping_add(address.offset) }
    }

    pub(super) fn operand(&mut self, instruction: &Instruction, index: usize) -> Located {
        let id = self.shape.function.id();
        match instruction.operands[index] {
            Operand::Sum(Base::Slot(_), _) => unreachable!("`push` takes a slot's address"),
            Operand::Input(input) | Operand::Sum(Base::Input(input), _) => {
                let input = instruction.inputs[usize::from(input)];
                Located::Rm(self.rm_of(input.temp, input.place))
            }
            Operand::Memory(address) => Located::Rm(self.memory(instruction, address)),
            Operand::Number(number) => Located::Number(number),
            Operand::Text(text) => {
                self.texts.insert(text);
                Located::Label(text_label(self.context, id, text))
            }
            Operand::Float(bits) => {
                self.floats.insert(bits);
                Located::Rm(Rm::Label(float_label(self.context, id, bits)))
            }
        }
    }

    fn rm(&mut self, instruction: &Instruction, index: usize) -> Rm {
        match self.operand(instruction, index) {
            Located::Rm(rm) => rm,
            _ => unreachable!("selection gives an immediate only where x86 takes one"),
        }
    }
}

/// The shapes of an instruction.
impl Emitter<'_> {
    pub(super) fn binary(&mut self, opcode: &str, rm: &Rm, register: Register) {
        self.assembly.instruction(opcode, Some(rm), Some(register), Immediate::None);
    }

    pub(super) fn unary(&mut self, opcode: &str, rm: &Rm) {
        self.assembly.instruction(opcode, Some(rm), None, Immediate::None);
    }

    /// For an opcode to which the register's number is added.
    pub(super) fn with_register(&mut self, opcode: u8, name: &str, register: Register, immediate: Immediate) {
        let opcode = format!("{:x}/{name}{}", opcode + register.number(), register.name());
        self.assembly.instruction(&opcode, None, None, immediate);
    }

    pub(super) fn with_number(&mut self, subop: &str, rm: &Rm, number: i32) {
        let (opcode, immediate) = shortest("83", "81", number);
        self.assembly.instruction(&format!("{opcode} {subop}"), Some(rm), None, immediate);
    }

    fn arithmetic(&mut self, Arithmetic(subop, name): Arithmetic, target: &Rm, source: Located) {
        match (target, source) {
            (_, Located::Number(number)) => self.with_number(&format!("{subop}/subop/{name}"), target, number),
            (_, Located::Label(label)) => {
                self.assembly.instruction(
                    &format!("81 {subop}/subop/{name}"),
                    Some(target),
                    None,
                    Immediate::Label(label),
                );
            }
            (&Rm::Register(register), Located::Rm(rm)) => {
                self.binary(&format!("{:02x}/{name}", 8 * subop + 3), &rm, register)
            }
            (_, Located::Rm(Rm::Register(register))) => {
                self.binary(&format!("{:02x}/{name}", 8 * subop + 1), target, register)
            }
            _ => unreachable!("only one operand is in memory"),
        }
    }

    fn copy(&mut self, target: &Rm, source: Located) {
        let immediate = match (target, source) {
            (&Rm::Register(register), Located::Rm(rm)) => {
                let opcode = match rm {
                    _ if !register.is_float() => "8b/->",
                    Rm::Register(_) => "0f 28/->",
                    _ => "f3 0f 10/->",
                };
                return self.binary(opcode, &rm, register);
            }
            (_, Located::Rm(Rm::Register(register))) => {
                return self.binary(if register.is_float() { "f3 0f 11/<-" } else { "89/<-" }, target, register);
            }
            (_, Located::Rm(_)) => unreachable!("only one operand is in memory"),
            (&Rm::Register(register), Located::Number(0)) => return self.binary("33/xor", target, register),
            (_, Located::Number(number)) => Immediate::Word(number),
            (_, Located::Label(label)) => Immediate::Label(label),
        };
        match *target {
            Rm::Register(register) => self.with_register(0xb8, "copy-to-", register, immediate),
            _ => self.assembly.instruction("c7 0/subop/copy", Some(target), None, immediate),
        }
    }
}

pub fn shortest(short: &'static str, long: &'static str, number: i32) -> (&'static str, Immediate) {
    if fits_byte(number) { (short, Immediate::Byte(number)) } else { (long, Immediate::Word(number)) }
}

/// Instructions.
impl Emitter<'_> {
    /// Those that neither branch nor move esp.
    pub(super) fn compute(&mut self, instruction: &Instruction) {
        let output = instruction.outputs.first().map(|output| (self.rm_of(output.temp, output.place), output.place));
        match (instruction.kind, output) {
            (Kind::Move, Some((target, place))) if instruction.operands[0] == Operand::Float(0) => {
                self.binary("0f 57/xor", &target, register_in(place));
            }
            (Kind::Move | Kind::Transfer, Some((target, _))) => {
                let source = self.operand(instruction, 0);
                self.copy(&target, source);
            }
            (Kind::Binary(op), Some((target, _))) => self.operation(instruction, op, &target),
            (Kind::Negate, Some((target, _))) => self.unary("f7 3/subop/negate", &target),
            (Kind::Update(op), _) => {
                let target = self.rm(instruction, 0);
                self.operation(instruction, op, &target);
            }
            (_, Some((_, place))) => self.compute_in(instruction, register_in(place)),
            (Kind::Store(width), _) => self.store(instruction, width),
            (Kind::Touch, _) => {
                let address = self.rm(instruction, 0);
                self.binary("84/fault-if-null", &address, Register::EAX);
            }
            _ => self.exchange(register_in(instruction.inputs[0].place), register_in(instruction.inputs[1].place)),
        }
    }

    fn compute_in(&mut self, instruction: &Instruction, register: Register) {
        let (target, source) = (Rm::Register(register), self.rm(instruction, 0));
        match instruction.kind {
            Kind::Set(test) => {
                self.compare(instruction, test, 0);
                self.unary(&format!("0f {:x}/set-if-{}", 0x90 + test.condition().0, test.name()), &target);
                self.binary("0f b6/byte->", &target, register);
            }
            Kind::Select(test) => {
                self.compare(instruction, test, 1);
                let chosen = self.rm(instruction, 3);
                self.binary(&format!("0f {:x}/copy-if-{}", 0x40 + test.condition().0, test.name()), &chosen, register);
            }
            Kind::Unary(Op::FloatToBits) => match source {
                Rm::Register(float) => self.binary("66 0f 7e/reinterpret", &target, float),
                memory => self.binary("8b/->", &memory, register),
            },
            Kind::Unary(op) => {
                // The conversion keeps the rest of its register, and would wait for whatever was in it.
                if op == Op::IntToFloat {
                    self.binary("0f 57/xor", &target, register);
                }
                if let Spelling::IntoRegister(opcode) = spelling(op) {
                    self.binary(opcode, &source, register);
                }
            }
            Kind::LoadByte => self.binary("0f b6/byte->", &source, register),
            _ => self.binary("8d/address", &source, register),
        }
    }

    fn operation(&mut self, instruction: &Instruction, op: Op, target: &Rm) {
        let (left, right) = (self.rm(instruction, 0), self.operand(instruction, 1));
        match (op, target, left, right) {
            (Op::MultiplyHigh, _, _, Located::Rm(factor)) => self.unary("f7 5/subop/multiply-into-edx-eax", &factor),
            (Op::Divide | Op::Remainder, _, _, Located::Rm(divisor)) => {
                self.assembly.instruction("99/sign-extend-eax", None, None, Immediate::None);
                self.unary("f7 7/subop/divide", &divisor);
            }
            (Op::Multiply, &Rm::Register(register), left, Located::Number(number)) => {
                let (opcode, immediate) = shortest("6b/multiply", "69/multiply", number);
                self.assembly.instruction(opcode, Some(&left), Some(register), immediate);
            }
            (Op::Xor, _, _, Located::Number(-1)) => self.unary("f7 2/subop/not", target),
            (Op::Add, &Rm::Register(register), Rm::Register(base), right) if register != base => match right {
                Located::Number(offset) => {
                    self.binary("8d/address", &Rm::Memory { base, index: None, offset }, register)
                }
                Located::Rm(Rm::Register(index)) => {
                    self.binary("8d/address", &Rm::Memory { base, index: Some((index, 0)), offset: 0 }, register);
                }
                right => {
                    self.copy(target, Located::Rm(Rm::Register(base)));
                    self.update(op, target, right);
                }
            },
            (_, _, _, right) => self.update(op, target, right),
        }
    }

    fn update(&mut self, op: Op, target: &Rm, source: Located) {
        match (spelling(op), target, source) {
            (Spelling::Arithmetic(arithmetic), _, source) => self.arithmetic(arithmetic, target, source),
            (Spelling::Shift(subop), _, Located::Number(count)) => {
                self.assembly.instruction(&format!("c1 {subop}"), Some(target), None, Immediate::Byte(count & 31));
            }
            (Spelling::Shift(subop), ..) => self.unary(&format!("d3 {subop}"), target),
            (Spelling::IntoRegister(opcode), &Rm::Register(register), Located::Rm(rm)) => {
                self.binary(opcode, &rm, register)
            }
            _ => unreachable!("{op:?} works on a register, and takes no immediate"),
        }
    }

    /// Sets the flags by the two operands from `first` on.
    pub(super) fn compare(&mut self, instruction: &Instruction, test: Test, first: usize) {
        let (left, right) = (self.rm(instruction, first), self.operand(instruction, first + 1));
        match (test.setter, &left, right) {
            (Setter::Sum, _, right) => self.update(Op::Add, &left, right),
            (Setter::Product, _, right) => self.update(Op::Multiply, &left, right),
            (Setter::FloatComparison, &Rm::Register(register), Located::Rm(rm)) => {
                self.binary("0f 2f/compare", &rm, register)
            }
            (Setter::Mask, _, Located::Number(mask)) => {
                self.assembly.instruction("f7 0/subop/test", Some(&left), None, Immediate::Word(mask));
            }
            (_, &Rm::Register(register), Located::Number(0)) => self.binary("85/test", &left, register),
            (_, _, right) => self.arithmetic(COMPARE, &left, right),
        }
    }

    fn store(&mut self, instruction: &Instruction, width: Width) {
        let target = self.rm(instruction, 0);
        match (width, self.operand(instruction, 1)) {
            (Width::Byte, Located::Number(number)) => {
                self.assembly.instruction("c6 0/subop/copy-byte", Some(&target), None, Immediate::Byte(number & 0xff));
            }
            (Width::Byte, Located::Rm(Rm::Register(register))) => self.binary("88/byte<-", &target, register),
            (_, source) => self.copy(&target, source),
        }
    }

    fn exchange(&mut self, one: Register, other: Register) {
        if one.is_float() {
            for (source, target) in [(one, other), (other, one), (one, other)] {
                self.binary("0f 57/xor", &Rm::Register(source), target);
            }
        } else {
            self.binary("87/swap", &Rm::Register(one), other);
        }
    }
}
