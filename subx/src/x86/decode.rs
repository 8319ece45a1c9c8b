//! Takes machine code, and returns the first instruction's row and the fields of its encoding.
//!
//! It knows how x86 lays out an instruction, and learns everything about particular ones from the table.

use crate::x86::{
    self, ADDRESSES_16, Bank, DIRECT, ESCAPE, Effects, NO_INDEX, Place, Prefix, Prefixes, REPEAT, Row, Sib, Size,
    Spelling,
};

/// The processor refuses a longer one.
pub const LONGEST_INSTRUCTION: usize = 15;

#[derive(Clone, Copy, Debug)]
pub enum DecodeError {
    /// No row has this opcode and subop, or the row does not allow this mod, this register or a lock.
    Unknown,
    /// The bytes end inside the instruction. Its row is here if they go far enough to tell.
    CutShort(Option<&'static Row>),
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
    /// All of them, those of the row's opcode included.
    pub prefixes: Prefixes,
    /// Whether some prefix is repeated, or is 66, f2 or f3 where those mean nothing.
    pub has_idle_prefix: bool,
    pub address_size: Size,
    pub modrm: Option<ModRm>,
    pub sib: Option<Sib>,
    /// In bytes.
    pub displacement_size: u8,
    pub displacement: i32,
    /// The immediate or the distance of a jump, extended as its operand says.
    pub trailer: u32,
    pub second_trailer: u16,
}

/// What a memory operand adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Option<u8>,
    pub index: Option<u8>,
    /// How far the index is shifted left.
    pub scale: u8,
    pub displacement: i32,
    /// The size of the registers and of the sum.
    pub size: Size,
}

impl Instruction {
    /// The memory operand, if there is one.
    pub fn address(&self) -> Option<Address> {
        let mut address =
            Address { base: None, index: None, scale: 0, displacement: self.displacement, size: self.address_size };
        if self.row.is_absolute() {
            return Some(address);
        }
        let modrm = self.modrm.filter(|modrm| modrm.mode != DIRECT)?;
        let base;
        (base, address.index, address.scale) = match (self.address_size, self.sib) {
            (Size::Bits16, _) => (ADDRESSES_16[usize::from(modrm.rm)].0, ADDRESSES_16[usize::from(modrm.rm)].1, 0),
            (Size::Bits32, Some(Sib { scale, index, base })) => (base, (index != NO_INDEX).then_some(index), scale),
            (Size::Bits32, None) => (modrm.rm, None, 0),
        };
        if modrm.mode != 0 || self.displacement_size == 0 {
            address.base = Some(base);
        }
        Some(address)
    }

    /// The number of the register that an operand in this place is, if it is one.
    pub fn register(&self, place: Place) -> Option<u8> {
        match place {
            Place::Fixed(number) | Place::OtherFixed(_, number) => Some(number),
            _ if place.is_reg() => self.modrm.map(|modrm| modrm.reg),
            _ if place.is_rm() => self.modrm.filter(|modrm| modrm.mode == DIRECT).map(|modrm| modrm.rm),
            _ => None,
        }
    }

    /// The same, if the register is a general one.
    pub fn general_register(&self, place: Place) -> Option<u8> {
        self.register(place).filter(|_| place.bank() == Some(Bank::General))
    }

    /// Where a relative jump or call leads, given its own address.
    pub fn target(&self, address: u32) -> Option<u32> {
        let is_relative = self.row.trailer().is_some_and(|trailer| trailer.place == Place::Relative);
        is_relative.then(|| address.wrapping_add(self.length.into()).wrapping_add(self.trailer))
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    /// What to say if the bytes run out.
    at_end: DecodeError,
}

impl Reader<'_> {
    fn unsigned(&mut self, size: u8) -> Result<u32, DecodeError> {
        let bytes = self.rest.split_off(..usize::from(size)).ok_or(self.at_end)?;
        Ok(bytes.iter().rfold(0, |value, byte| value << 8 | u32::from(*byte)))
    }

    fn signed(&mut self, size: u8) -> Result<i32, DecodeError> {
        let value = self.unsigned(size)?;
        Ok(match size {
            1 => (value as i8).into(),
            2 => (value as i16).into(),
            _ => value as i32,
        })
    }

    fn byte(&mut self) -> Result<u8, DecodeError> {
        self.rest.split_off_first().copied().ok_or(self.at_end)
    }

    /// A byte that holds fields of two, three and three bits.
    fn fields(&mut self) -> Result<[u8; 3], DecodeError> {
        self.byte().map(|byte| [byte >> 6, byte >> 3 & 7, byte & 7])
    }

    /// The row of an opcode, which the byte after it may have a part in choosing.
    fn row(&mut self, spelling: Spelling, mode: Size) -> Result<Option<&'static Row>, DecodeError> {
        let rows = spelling.rows(mode);
        let Some(&next) = self.rest.first() else {
            return match rows {
                [row] if row.subop.is_none() => Ok(Some(row)),
                [] if !spelling.may_continue() => Ok(None),
                _ => Err(self.at_end),
            };
        };
        if let Some(row) = rows.iter().find(|row| row.allows(next >> 6, next >> 3 & 7)) {
            return Ok(Some(row));
        }
        let row = spelling.continued_by(next);
        if row.is_some() {
            self.byte()?;
        }
        Ok(row)
    }

    /// The row of an opcode that has none as it is spelt, since the processor ignores some prefix of it.
    #[cold]
    fn row_despite_prefixes(&mut self, spelling: Spelling, mode: Size) -> Result<&'static Row, DecodeError> {
        if spelling.is_escaped {
            // There such a prefix may make an instruction of some later processor.
            return Err(DecodeError::Unknown);
        }
        for repeat in [spelling.repeat, spelling.repeat.and(Some(REPEAT)), None] {
            for has_operand_size in [spelling.has_operand_size, false] {
                if let Some(row) = self.row(Spelling { repeat, has_operand_size, ..spelling }, mode)? {
                    return Ok(row);
                }
            }
        }
        Err(DecodeError::Unknown)
    }
}

/// Decodes 32-bit code.
pub fn decode(code: &[u8]) -> Result<Instruction, DecodeError> {
    decode_in(Size::Bits32, code)
}

/// Decodes code whose operands and addresses have the size `mode` by default.
pub fn decode_in(mode: Size, code: &[u8]) -> Result<Instruction, DecodeError> {
    let code = &code[..code.len().min(LONGEST_INSTRUCTION)];
    match read(mode, code) {
        Err(DecodeError::CutShort(_)) if code.len() == LONGEST_INSTRUCTION => Err(DecodeError::Unknown),
        result => result,
    }
}

#[inline]
fn read(mode: Size, code: &[u8]) -> Result<Instruction, DecodeError> {
    let mut reader = Reader { rest: code, at_end: DecodeError::CutShort(None) };
    let (mut prefixes, mut has_idle_prefix) = (Prefixes::default(), false);
    let mut first = reader.byte()?;
    while Prefix::of(first).is_some() {
        has_idle_prefix |= prefixes.add(first).is_some();
        first = reader.byte()?;
    }
    let spelling = Spelling::new(&prefixes, first == ESCAPE, if first == ESCAPE { reader.byte()? } else { first });
    let row = match reader.row(spelling, mode)? {
        Some(row) => row,
        None => {
            has_idle_prefix = true;
            reader.row_despite_prefixes(spelling, mode)?
        }
    };
    reader.at_end = DecodeError::CutShort(Some(row));

    let address_size = prefixes.address_size(mode);
    let (mut modrm, mut sib) = (None, None);
    let mut displacement_size = if row.is_absolute() { address_size.bytes() } else { 0 };
    if row.rm().is_some() {
        let [mode, reg, rm] = reader.fields()?;
        modrm = Some(ModRm { mode, reg, rm });
        if address_size == Size::Bits32 && x86::has_sib(mode, rm) {
            let [scale, index, base] = reader.fields()?;
            sib = Some(Sib { scale, index, base });
        }
        displacement_size = match address_size {
            Size::Bits16 => x86::displacement_size_16(mode, rm),
            Size::Bits32 => x86::displacement_size(mode, sib.map_or(rm, |sib| sib.base)),
        };
    }
    if prefixes.has(Prefix::Lock) && (!row.effects.has(Effects::LOCKABLE) || modrm.is_some_and(|it| it.mode == DIRECT))
    {
        return Err(DecodeError::Unknown);
    }
    let displacement = reader.signed(displacement_size)?;
    let trailer = match row.trailer() {
        Some(operand) if operand.place == Place::Imm => reader.unsigned(operand.width as u8)?,
        Some(operand) => reader.signed(operand.width as u8)? as u32,
        None => 0,
    };
    let second_trailer = reader.unsigned(row.second_trailer().map_or(0, |operand| operand.width as u8))? as u16;
    let length = (code.len() - reader.rest.len()) as u8;
    Ok(Instruction {
        row,
        length,
        prefixes,
        has_idle_prefix,
        address_size,
        modrm,
        sib,
        displacement_size,
        displacement,
        trailer,
        second_trailer,
    })
}
