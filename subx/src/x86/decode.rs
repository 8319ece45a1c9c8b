//! Takes machine code, and returns the first instruction's row and the fields of its encoding.
//!
//! It knows how x86 lays out an instruction, and learns everything about particular ones from the table.

use crate::x86::{self, NO_INDEX, Opcode, Place, Row, Sib};

/// Three opcode bytes, ModR/M, SIB, a displacement and an immediate.
pub const LONGEST_INSTRUCTION: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// No row has this opcode and subop, or the row does not allow this mod.
    Unknown,
    /// The bytes end inside the instruction.
    CutShort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModRm {
    pub mode: u8,
    pub reg: u8,
    pub rm: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub row: &'static Row,
    pub length: u8,
    pub modrm: Option<ModRm>,
    pub sib: Option<Sib>,
    /// In bytes: 0, 1 or 4.
    pub displacement_size: u8,
    pub displacement: i32,
    /// The immediate or the distance of a jump, extended as its operand says.
    pub trailer: u32,
}

/// What a memory operand adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Option<u8>,
    pub index: Option<u8>,
    /// How far the index is shifted left.
    pub scale: u8,
    pub displacement: i32,
}

impl Instruction {
    /// The memory operand, if there is one.
    pub fn address(&self) -> Option<Address> {
        let modrm = self.modrm.filter(|modrm| modrm.mode != 3)?;
        let Sib { scale, index, base } = self.sib.unwrap_or(Sib::of_base(modrm.rm));
        let is_absolute = modrm.mode == 0 && self.displacement_size != 0;
        Some(Address {
            base: (!is_absolute).then_some(base),
            index: (index != NO_INDEX).then_some(index),
            scale,
            displacement: self.displacement,
        })
    }

    /// The number of the register that an operand in this place is, if it is one.
    pub fn register(&self, place: Place) -> Option<u8> {
        match place {
            Place::Fixed(number) => Some(number),
            Place::Reg | Place::FloatReg => self.modrm.map(|modrm| modrm.reg),
            Place::Rm | Place::FloatRm => self.modrm.filter(|modrm| modrm.mode == 3).map(|modrm| modrm.rm),
            _ => None,
        }
    }

    /// Where a relative jump or call leads, given its own address.
    pub fn target(&self, address: u32) -> Option<u32> {
        let is_relative = self.row.trailer().is_some_and(|trailer| trailer.place == Place::Relative);
        is_relative.then(|| address.wrapping_add(self.length.into()).wrapping_add(self.trailer))
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn unsigned(&mut self, size: u8) -> Result<u32, DecodeError> {
        let bytes = self.0.split_off(..usize::from(size)).ok_or(DecodeError::CutShort)?;
        Ok(bytes.iter().rfold(0, |value, byte| value << 8 | u32::from(*byte)))
    }

    fn signed(&mut self, size: u8) -> Result<i32, DecodeError> {
        self.unsigned(size).map(|value| if size == 1 { (value as i8).into() } else { value as i32 })
    }

    /// A byte that holds fields of two, three and three bits.
    fn fields(&mut self) -> Result<[u8; 3], DecodeError> {
        self.unsigned(1).map(|byte| [byte >> 6, byte >> 3 & 7, byte & 7].map(|field| field as u8))
    }
}

pub fn decode(code: &[u8]) -> Result<Instruction, DecodeError> {
    let Some(row) = x86::identify(code) else {
        let is_unfinished = Opcode::continues(code) || !x86::rows_of(code).is_empty();
        return Err(if is_unfinished { DecodeError::CutShort } else { DecodeError::Unknown });
    };
    let mut reader = Reader(&code[row.opcode.bytes().len()..]);
    let (mut modrm, mut sib, mut displacement_size) = (None, None, 0);
    if let Some(operand) = row.rm() {
        let [mode, reg, rm] = reader.fields()?;
        if mode == 3 && operand.place == Place::Memory {
            return Err(DecodeError::Unknown);
        }
        modrm = Some(ModRm { mode, reg, rm });
        if x86::has_sib(mode, rm) {
            let [scale, index, base] = reader.fields()?;
            sib = Some(Sib { scale, index, base });
        }
        displacement_size = x86::displacement_size(mode, sib.map_or(rm, |sib| sib.base));
    }
    let displacement = reader.signed(displacement_size)?;
    let trailer = match row.trailer() {
        Some(operand) if operand.place == Place::Imm => reader.unsigned(operand.width as u8)?,
        Some(operand) => reader.signed(operand.width as u8)? as u32,
        None => 0,
    };
    let length = (code.len() - reader.0.len()) as u8;
    Ok(Instruction { row, length, modrm, sib, displacement_size, displacement, trailer })
}
