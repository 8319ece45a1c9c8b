//! The operands of an instruction: where each is encoded, how wide it is, and whether it is read or written.

use super::DIRECT;

/// Register names in order of their numbers.
pub const REGISTERS: [&str; 8] = ["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"];
pub const WORD_REGISTERS: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
pub const BYTE_REGISTERS: [&str; 8] = ["al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"];
pub const FLOAT_REGISTERS: [&str; 8] = ["xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"];
pub const MMX_REGISTERS: [&str; 8] = ["mm0", "mm1", "mm2", "mm3", "mm4", "mm5", "mm6", "mm7"];
pub const SEGMENT_REGISTERS: [&str; 6] = ["es", "cs", "ss", "ds", "fs", "gs"];
const X87_REGISTERS: [&str; 8] = ["st0", "st1", "st2", "st3", "st4", "st5", "st6", "st7"];
const CONTROL_REGISTERS: [&str; 5] = ["cr0", "cr1", "cr2", "cr3", "cr4"];
const DEBUG_REGISTERS: [&str; 8] = ["dr0", "dr1", "dr2", "dr3", "dr4", "dr5", "dr6", "dr7"];

/// A set of registers that are numbered together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    General,
    Xmm,
    Mmx,
    X87,
    Segment,
    Control,
    Debug,
}

/// Where an operand is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A general register or memory, by mod and rm32.
    Rm,
    /// An xmm register or memory, by mod and xm32.
    FloatRm,
    /// An MMX register or memory, by mod and rm32.
    MmxRm,
    /// Memory, by mod and rm32: mod 3 is not allowed.
    Memory,
    /// A register, by rm32: only mod 3 is allowed.
    Direct(Bank),
    /// A general register, by r32.
    Reg,
    /// An xmm register, by x32.
    FloatReg,
    /// A register of another bank, by r32.
    OtherReg(Bank),
    /// The general register with this number, implied by the opcode.
    Fixed(u8),
    /// A register of another bank, implied by the opcode.
    OtherFixed(Bank, u8),
    /// Memory at a displacement, with no ModR/M byte.
    Absolute,
    /// An immediate, used as it is.
    Imm,
    /// An immediate that is sign-extended to the size of the operation.
    SignedImm,
    /// A signed distance from the next instruction.
    Relative,
    /// The number 1, implied by the opcode.
    One,
}

impl Place {
    /// Whether mod and rm32 select it.
    pub const fn is_rm(self) -> bool {
        matches!(self, Place::Rm | Place::FloatRm | Place::MmxRm | Place::Memory | Place::Direct(_))
    }

    /// Whether the middle field of ModR/M selects it.
    pub const fn is_reg(self) -> bool {
        matches!(self, Place::Reg | Place::FloatReg | Place::OtherReg(_))
    }

    /// Whether it is a number at the end of the instruction.
    pub const fn is_trailer(self) -> bool {
        matches!(self, Place::Imm | Place::SignedImm | Place::Relative)
    }

    pub const fn may_be_memory(self) -> bool {
        matches!(self, Place::Rm | Place::FloatRm | Place::MmxRm | Place::Memory | Place::Absolute)
    }

    pub const fn allows_mod(self, mode: u8) -> bool {
        match self {
            Place::Memory => mode != DIRECT,
            Place::Direct(_) => mode == DIRECT,
            _ => true,
        }
    }

    /// The registers that it may be.
    pub const fn bank(self) -> Option<Bank> {
        match self {
            Place::Rm | Place::Reg | Place::Fixed(_) => Some(Bank::General),
            Place::FloatRm | Place::FloatReg => Some(Bank::Xmm),
            Place::MmxRm => Some(Bank::Mmx),
            Place::Direct(bank) | Place::OtherReg(bank) | Place::OtherFixed(bank, _) => Some(bank),
            Place::Memory | Place::Absolute | Place::Imm | Place::SignedImm | Place::Relative | Place::One => None,
        }
    }
}

/// The size of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Bits8 = 1,
    Bits16 = 2,
    Bits32 = 4,
    Bits48 = 6,
    Bits64 = 8,
    Bits80 = 10,
    Bits128 = 16,
    X87Environment = 28,
    X87State = 108,
    /// What `fxsave` stores. Its 512 bytes would not fit here.
    AllState = 0,
}

impl Width {
    pub const fn bytes(self) -> usize {
        match self {
            Width::AllState => 512,
            _ => self as usize,
        }
    }
}

/// What happens to the bytes of an operand. The rest of a wider register is not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only the address is computed, if even that.
    None,
    Read,
    /// Its old value never matters.
    Write,
    /// Also stands for a write that may not happen.
    ReadWrite,
}

impl Access {
    pub const fn reads(self) -> bool {
        matches!(self, Access::Read | Access::ReadWrite)
    }

    pub const fn writes(self) -> bool {
        matches!(self, Access::Write | Access::ReadWrite)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub place: Place,
    pub width: Width,
    pub access: Access,
}

impl Operand {
    /// The names of the registers that it may be, by their numbers.
    pub const fn register_names(&self) -> &'static [&'static str] {
        match (self.place.bank(), self.width) {
            (Some(Bank::General), Width::Bits8) => &BYTE_REGISTERS,
            (Some(Bank::General), Width::Bits16) => &WORD_REGISTERS,
            (Some(Bank::General) | None, _) => &REGISTERS,
            (Some(Bank::Xmm), _) => &FLOAT_REGISTERS,
            (Some(Bank::Mmx), _) => &MMX_REGISTERS,
            (Some(Bank::X87), _) => &X87_REGISTERS,
            (Some(Bank::Segment), _) => &SEGMENT_REGISTERS,
            (Some(Bank::Control), _) => &CONTROL_REGISTERS,
            (Some(Bank::Debug), _) => &DEBUG_REGISTERS,
        }
    }

    /// Whether the processor takes this register. There is no cr1, and only a far jump can change cs.
    pub const fn allows_register(&self, number: u8) -> bool {
        match self.place {
            Place::OtherReg(Bank::Segment) if number == 1 => !self.access.writes(),
            Place::OtherReg(Bank::Control) if number == 1 => false,
            Place::OtherReg(_) => (number as usize) < self.register_names().len(),
            _ => true,
        }
    }

    /// How help text speaks of it. SubX writes `r32` and `rm32` whatever the width.
    pub fn name(&self) -> &'static str {
        match (self.place, self.width) {
            (Place::Rm, Width::Bits8) => "the byte rm32",
            (Place::Rm, Width::Bits16) => "the two bytes of rm32",
            (Place::FloatRm | Place::Direct(Bank::Xmm), _) => "xm32",
            (Place::MmxRm | Place::Direct(Bank::Mmx), _) => "the MMX rm32",
            (Place::Rm | Place::Memory | Place::Direct(_), _) => "rm32",
            (Place::Reg, Width::Bits8) => "the byte r32",
            (Place::Reg, Width::Bits16) => "the low two bytes of r32",
            (Place::OtherReg(Bank::Mmx), _) => "the MMX r32",
            (Place::OtherReg(Bank::Segment), _) => "the segment register r32",
            (Place::OtherReg(Bank::Control), _) => "the control register r32",
            (Place::OtherReg(Bank::Debug), _) => "the debug register r32",
            (Place::Reg | Place::OtherReg(_), _) => "r32",
            (Place::FloatReg, _) => "x32",
            (Place::Fixed(number) | Place::OtherFixed(_, number), _) => self.register_names()[number as usize],
            (Place::Absolute, _) => "*disp32",
            (Place::SignedImm, _) => "the sign-extended imm8",
            (Place::Imm, Width::Bits8) => "imm8",
            (Place::Imm, Width::Bits16) => "imm16",
            (Place::Imm, _) => "imm32",
            (Place::Relative, Width::Bits8) => "disp8",
            (Place::Relative, Width::Bits16) => "disp16",
            (Place::Relative, _) => "disp32",
            (Place::One, _) => "1",
        }
    }
}
