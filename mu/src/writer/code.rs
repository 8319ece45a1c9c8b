//! The one writer of SubX. It takes rows of the x86 table with their operands, appends a line for each, and keeps count
//! of the bytes that they will take.

use subx::x86::{self, Condition};

use crate::program::instructions::{self, ByRegister, Encoding, WithNumber};
use crate::syntax::register::Register;

/// Where an instruction finds an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Register(Register),
    /// A word at an offset from a register.
    Word(Register, i32),
    /// A single byte there.
    Byte(Register, i32),
    /// base + index << shift + offset
    Element {
        base: Register,
        index: Register,
        shift: u8,
        offset: i32,
    },
    Number(u32),
    /// The function's float constant with this number, in the data segment.
    Constant(u32),
    /// [`Code::base_label`] + index << shift + offset
    Labelled {
        index: Option<Register>,
        shift: u8,
        offset: i32,
    },
}

impl Location {
    pub fn in_frame(offset: i32) -> Self {
        Location::Word(Register::EBP, offset)
    }

    /// The register that it is, or that its address starts from.
    pub fn register(self) -> Option<Register> {
        match self {
            Location::Register(register) | Location::Word(register, _) | Location::Byte(register, _) => Some(register),
            Location::Element { .. } | Location::Number(_) | Location::Constant(_) | Location::Labelled { .. } => None,
        }
    }
}

pub const STACK_TOP: Location = Location::Word(Register::ESP, 0);

const DEEPEST_INDENT: usize = 8;
const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";

#[derive(Default)]
pub struct Code {
    pub text: Vec<u8>,
    /// The machine code so far takes no more bytes than this.
    pub size: u32,
    /// How many blocks are open.
    pub depth: usize,
    /// What the function's local labels start with.
    pub label_prefix: Vec<u8>,
    /// The label in the address of the instruction that is being written, if that has one.
    pub base_label: Vec<u8>,
}

pub fn fits_signed_byte(value: u32) -> bool {
    i8::try_from(value as i32).is_ok()
}

/// Pieces of a line.
impl Code {
    #[inline(always)]
    pub fn put(&mut self, text: impl AsRef<[u8]>) {
        self.text.extend_from_slice(text.as_ref());
    }

    pub fn indent(&mut self) {
        // Copying a fixed length and cutting it back is faster than copying a varying one.
        let end = self.text.len() + 2 + 2 * self.depth.min(DEEPEST_INDENT);
        self.put([b' '; 2 + 2 * DEEPEST_INDENT]);
        self.text.truncate(end);
    }

    pub fn end_line(&mut self) {
        self.text.push(b'\n');
    }

    pub fn decimal(&mut self, value: impl itoa::Integer) {
        self.put(itoa::Buffer::new().format(value));
    }

    /// Small negative numbers get a sign, and the rest read better as bit patterns.
    pub fn hex(&mut self, mut value: u32) {
        if value > 0xffff_0000 {
            self.put("-");
            value = value.wrapping_neg();
        }
        if value > 9 {
            self.put("0x");
        }
        for digit in (0..=value.max(1).ilog2() / 4).rev() {
            self.text.push(HEX_DIGITS[(value >> (4 * digit) & 0xf) as usize]);
        }
    }

    pub fn local_label(&mut self, kind: &str, number: u32) {
        self.text.extend_from_slice(&self.label_prefix);
        self.put(kind);
        self.decimal(number);
    }

    /// Starts a line.
    #[inline(always)]
    pub fn opcode(&mut self, encoding: &Encoding) {
        self.indent();
        let end = self.text.len() + usize::from(encoding.length);
        self.text.extend_from_slice(&encoding.padded);
        self.text.truncate(end);
        self.size += u32::from(encoding.opcode_size);
    }

    #[inline(always)]
    pub fn opcode_with_register(&mut self, instruction: &ByRegister, register: Register) {
        self.opcode(&instruction.0[usize::from(register.number())]);
    }

    /// Takes the short form if there is one and the number fits it, and tells whether it did.
    #[inline(always)]
    pub fn opcode_for_number(&mut self, instruction: &WithNumber, number: u32) -> bool {
        let short = instruction.short.as_ref().filter(|_| fits_signed_byte(number));
        self.opcode(short.unwrap_or(&instruction.long));
        short.is_some()
    }

    #[inline(always)]
    pub fn register_name(&mut self, register: Register) {
        match *register.name().as_bytes() {
            [a, b, c] => self.put([a, b, c]),
            ref longer => self.put(longer),
        }
    }

    pub fn rm32(&mut self, location: Location) {
        self.size += 1;
        match location {
            Location::Register(register) => {
                self.put(" %");
                self.register_name(register);
            }
            Location::Word(base, offset) | Location::Byte(base, offset) => {
                self.put(" *[");
                self.register_name(base);
                self.size += u32::from(base == Register::ESP);
                self.displacement(base, offset);
            }
            Location::Element { base, index, shift, offset } => {
                self.put(" *[");
                self.register_name(base);
                self.put("+");
                self.register_name(index);
                if shift > 0 {
                    self.put([b'<', b'<', b'0' + shift]);
                }
                self.size += 1;
                self.displacement(base, offset);
            }
            Location::Constant(number) => {
                self.put(" *");
                self.local_label("float.", number);
                self.size += 4;
            }
            Location::Labelled { index, shift, offset } => self.labelled_address(index, shift, offset),
            Location::Number(_) => unreachable!("a number is loaded before it is used as rm32"),
        }
    }

    fn labelled_address(&mut self, index: Option<Register>, shift: u8, offset: i32) {
        self.put(" *[");
        self.text.extend_from_slice(&self.base_label);
        if let Some(index) = index {
            self.put(" + ");
            self.register_name(index);
        }
        if shift > 0 {
            self.put([b'<', b'<', b'0' + shift]);
        }
        if offset != 0 {
            self.put(if offset < 0 { " - " } else { " + " });
            self.hex(offset.unsigned_abs());
        }
        self.put("]");
        self.size += 4 + u32::from(shift > 0);
    }

    fn displacement(&mut self, base: Register, offset: i32) {
        if offset != 0 {
            self.put([if offset < 0 { b'-' } else { b'+' }]);
            self.hex(offset.unsigned_abs());
        }
        self.put("]");
        if offset != 0 || base == Register::EBP {
            self.size += if fits_signed_byte(offset as u32) { 1 } else { 4 };
        }
    }

    pub fn r32(&mut self, register: Register) {
        let kind = if register.is_float() { b'x' } else { b'r' };
        self.put([b' ', b'0' + register.number(), b'/', kind, b'3', b'2', b'/']);
        self.register_name(register);
    }

    pub fn imm8(&mut self, value: u32) {
        self.put(" ");
        self.hex(value);
        self.put("/imm8");
        self.size += 1;
    }

    pub fn imm32(&mut self, value: u32) {
        self.put(" ");
        self.hex(value);
        self.put("/imm32");
        self.size += 4;
    }

    pub fn string_imm32(&mut self, bytes: &[u8]) {
        self.put(" ");
        quote(bytes, &mut self.text);
        self.put("/imm32");
        self.size += 4;
    }

    pub fn label_imm32(&mut self, label: &[u8]) {
        self.put(" ");
        self.put(label);
        self.put("/imm32");
        self.size += 4;
    }
}

/// Whole instructions.
impl Code {
    pub fn plain(&mut self, instruction: &Encoding) {
        self.opcode(instruction);
        self.end_line();
    }

    #[inline(always)]
    pub fn binary(&mut self, instruction: &Encoding, location: Location, register: Register) {
        self.opcode(instruction);
        self.rm32(location);
        self.r32(register);
        self.end_line();
    }

    pub fn with_number(&mut self, instruction: &WithNumber, location: Location, number: u32) {
        let is_short = self.opcode_for_number(instruction, number);
        self.rm32(location);
        self.immediate(number, is_short);
    }

    pub fn with_imm8(&mut self, instruction: &Encoding, location: Location, number: u32) {
        self.opcode(instruction);
        self.rm32(location);
        self.immediate(number, true);
    }

    pub fn with_imm32(&mut self, instruction: &Encoding, location: Location, number: u32) {
        self.opcode(instruction);
        self.rm32(location);
        self.immediate(number, false);
    }

    pub fn with_label(&mut self, instruction: &Encoding, location: Location, label: &[u8]) {
        self.opcode(instruction);
        self.rm32(location);
        self.label_imm32(label);
        self.end_line();
    }

    pub fn multiply(&mut self, product: Register, factor: Location, number: u32) {
        let is_short = self.opcode_for_number(&instructions::MULTIPLY_BY_NUMBER, number);
        self.rm32(factor);
        self.r32(product);
        self.immediate(number, is_short);
    }

    /// Fills edx as this instruction, a signed or an unsigned division of eax, needs it.
    pub fn extend_dividend(&mut self, divide: &Encoding) {
        if divide.row.op == x86::Op::Idiv {
            self.plain(&instructions::SIGN_EXTEND_EAX);
        } else {
            self.binary(&instructions::XOR, Location::Register(Register::EDX), Register::EDX);
        }
    }

    pub fn shift_right(&mut self, register: Register, count: u32) {
        if count > 0 {
            self.with_imm8(&instructions::SHIFT_RIGHT, Location::Register(register), count);
        }
    }

    pub fn immediate(&mut self, number: u32, is_short: bool) {
        if is_short {
            self.imm8(number)
        } else {
            self.imm32(number)
        }
        self.end_line();
    }

    pub fn address(&mut self, register: Register, location: Location) {
        self.binary(&instructions::ADDRESS, location, register);
    }

    /// Keeps the flags, as do `store`, `push` and `pop`.
    pub fn load(&mut self, register: Register, from: Location) {
        match from {
            Location::Register(same) if same == register => {}
            _ if register.is_float() => self.binary(&instructions::LOAD_FLOAT, from, register),
            Location::Number(number) => {
                self.opcode_with_register(&instructions::LOAD_NUMBER, register);
                self.immediate(number, false);
            }
            Location::Byte(..) => self.binary(&instructions::LOAD_BYTE, from, register),
            _ => self.binary(&instructions::LOAD, from, register),
        }
    }

    pub fn store(&mut self, to: Location, register: Register) {
        match to {
            Location::Register(to) => self.load(to, Location::Register(register)),
            _ if register.is_float() => self.binary(&instructions::STORE_FLOAT, to, register),
            Location::Byte(..) => self.binary(&instructions::STORE_BYTE, to, register),
            _ => self.binary(&instructions::STORE, to, register),
        }
    }

    pub fn push(&mut self, from: Location) {
        match from {
            Location::Register(register) if register.is_float() => {
                self.address(Register::ESP, Location::Word(Register::ESP, -4));
                self.store(STACK_TOP, register);
            }
            Location::Register(register) => {
                self.opcode_with_register(&instructions::PUSH_REGISTER, register);
                self.end_line();
            }
            Location::Number(number) => {
                let is_short = self.opcode_for_number(&instructions::PUSH_NUMBER, number);
                self.immediate(number, is_short);
            }
            _ => self.unary(&instructions::PUSH_MEMORY, from),
        }
    }

    pub fn pop(&mut self, register: Register) {
        if register.is_float() {
            self.load(register, STACK_TOP);
            self.address(Register::ESP, Location::Word(Register::ESP, 4));
        } else {
            self.opcode_with_register(&instructions::POP_REGISTER, register);
            self.end_line();
        }
    }

    pub fn unary(&mut self, instruction: &Encoding, location: Location) {
        self.opcode(instruction);
        self.rm32(location);
        self.end_line();
    }

    pub fn call(&mut self, label: &[u8]) {
        self.opcode(&instructions::CALL);
        self.put(" ");
        self.put(label);
        self.displacement_to_label(false);
    }

    /// `condition` comes with the name to show for it. `write_target` appends the label.
    #[inline(always)]
    pub fn jump(&mut self, condition: Option<(Condition, &str)>, is_short: bool, write_target: impl FnOnce(&mut Self)) {
        self.opcode(instructions::jump(condition.map(|(condition, _)| condition), is_short));
        if let Some((_, name)) = condition {
            self.put(name);
        }
        self.put(" ");
        write_target(self);
        self.displacement_to_label(is_short);
    }

    pub fn jump_by_table(&mut self, table: &str, index: Register) {
        self.base_label = table.into();
        self.unary(&instructions::JUMP_INDIRECTLY, Location::Labelled { index: Some(index), shift: 2, offset: 0 });
    }

    /// The entries are the numbers of local labels.
    pub fn jump_table(&mut self, table: &str, entries: impl Iterator<Item = u32>) {
        self.put(["== data\n", table, ":\n"].concat());
        for entry in entries {
            self.indent();
            self.local_label("", entry);
            self.put("/imm32\n");
        }
        self.put("== code\n");
    }

    fn displacement_to_label(&mut self, is_short: bool) {
        self.put(if is_short { "/disp8\n" } else { "/disp32\n" });
        self.size += if is_short { 1 } else { 4 };
    }

    /// Instructions that do nothing, and take this many bytes.
    pub fn padding(&mut self, size: u32) {
        const NEAR: i32 = 1;
        const FAR: i32 = 0x80;
        let end = self.size + size;
        while self.size < end {
            match end - self.size {
                8.. => self.unary(&instructions::LONG_NO_OP, Location::Word(Register::ESP, FAR)),
                7 => self.unary(&instructions::LONG_NO_OP, Location::Word(Register::EAX, FAR)),
                5 => self.unary(&instructions::LONG_NO_OP, Location::Word(Register::ESP, NEAR)),
                4 => self.unary(&instructions::LONG_NO_OP, Location::Word(Register::EAX, NEAR)),
                3 | 6 => self.unary(&instructions::LONG_NO_OP, Location::Word(Register::EAX, 0)),
                0..=2 => self.plain(&instructions::NO_OP),
            }
        }
    }

    /// The function's float constants, which [`Location::Constant`] numbers.
    pub fn float_constants(&mut self, constants: &[u32]) {
        for (number, &bits) in (0..).zip(constants) {
            self.local_label("float.", number);
            self.put(":\n ");
            self.immediate(bits, false);
        }
    }
}

/// Appends a SubX string with these bytes. Nothing in them can end it or its line.
pub fn quote(bytes: &[u8], text: &mut Vec<u8>) {
    text.push(b'"');
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => text.extend([b'\\', byte]),
            b'\n' => text.extend(b"\\n"),
            b' '..=b'~' => text.push(byte),
            _ => text.extend([b'\\', b'x', HEX_DIGITS[usize::from(byte >> 4)], HEX_DIGITS[usize::from(byte & 0xf)]]),
        }
    }
    text.push(b'"');
}
