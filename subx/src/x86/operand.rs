//! The operands of an instruction: where each is encoded, how wide it is, and whether it is read or written.

/// Register names in order of their numbers.
pub const REGISTERS: [&str; 8] = ["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"];
pub const BYTE_REGISTERS: [&str; 8] = ["al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"];
pub const FLOAT_REGISTERS: [&str; 8] = ["xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"];

/// Where an operand is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A general register or memory, by mod and rm32.
    Rm,
    /// The same, but mod 3 is not allowed.
    Memory,
    /// An xmm register or memory, by mod and xm32.
    FloatRm,
    /// A general register, by r32.
    Reg,
    /// An xmm register, by x32.
    FloatReg,
    /// The general register with this number, implied by the opcode.
    Fixed(u8),
    /// An immediate, used as it is.
    Imm,
    /// An immediate that is sign-extended to 32 bits.
    SignedImm,
    /// A signed distance from the next instruction.
    Relative,
    /// The number 1, implied by the opcode.
    One,
}

/// A size; its value is the number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Bits8 = 1,
    Bits16 = 2,
    Bits32 = 4,
    Bits128 = 16,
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
    /// How help text speaks of it. SubX writes `r32` and `rm32` whatever the width.
    pub fn name(&self) -> &'static str {
        match (self.place, self.width) {
            (Place::Rm | Place::Memory, Width::Bits8) => "the byte rm32",
            (Place::Rm | Place::Memory, Width::Bits16) => "the two bytes of rm32",
            (Place::Rm | Place::Memory, _) => "rm32",
            (Place::FloatRm, _) => "xm32",
            (Place::Reg, Width::Bits8) => "the byte r32",
            (Place::Reg, Width::Bits16) => "the low two bytes of r32",
            (Place::Reg, _) => "r32",
            (Place::FloatReg, _) => "x32",
            (Place::Fixed(number), Width::Bits8) => BYTE_REGISTERS[number as usize],
            (Place::Fixed(number), _) => REGISTERS[number as usize],
            (Place::SignedImm, _) => "the sign-extended imm8",
            (Place::Imm, Width::Bits8) => "imm8",
            (Place::Imm, Width::Bits16) => "imm16",
            (Place::Imm, _) => "imm32",
            (Place::Relative, Width::Bits8) => "disp8",
            (Place::Relative, _) => "disp32",
            (Place::One, _) => "1",
        }
    }
}
