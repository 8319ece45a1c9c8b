//! The x86 instruction table, what its rows are made of, and the ways to find one.
//!
//! There is a [`Row`] for each opcode and subop of i686, the x87, MMX, SSE and SSE2, and one more for its 16-bit form.
//! It states the encoding, the operands and the effects. The assembler, the decoder and the help text learn all about
//! an instruction from its row; the emulator adds only what each [`Op`] computes.

mod address;
pub mod decode;
mod flags;
pub mod notation;
mod op;
mod opcode;
mod operand;
mod row;
mod table;

pub use address::{
    ABSOLUTE_16, ADDRESSES_16, DIRECT, EBP, ESP, NO_INDEX, Sib, displacement_size, displacement_size_16, has_sib,
};
pub use flags::{Condition, Flags};
pub use op::{Float, Number, Op, Packed};
pub use opcode::{ESCAPE, LOCK, OPERAND_SIZE, Opcode, Prefix, Prefixes, REPEAT, SEGMENT_PREFIXES, Size};
pub use operand::{
    Access, BYTE_REGISTERS, Bank, FLOAT_REGISTERS, MMX_REGISTERS, Operand, Place, REGISTERS, SEGMENT_REGISTERS,
    WORD_REGISTERS, Width,
};
pub use row::{Effects, Family, Row};
pub use table::ROWS;

/// The rows of the opcode that reads as a number.
#[inline]
const fn rows_numbered(opcode: u32) -> &'static [Row] {
    match Opcode::slot(opcode) {
        Some(slot) => table::rows_in(slot),
        None => &[],
    }
}

/// The rows of an opcode: none if it is unknown, and several if its subop or its mod chooses among them.
pub const fn rows_of(opcode: &[u8]) -> &'static [Row] {
    rows_numbered(match *opcode {
        [last] => last as u32,
        [first @ 1..=0xff, last] => u32::from_be_bytes([0, 0, first, last]),
        [first @ 1..=0xff, second, last] => u32::from_be_bytes([0, first, second, last]),
        [first @ 1..=0xff, second, third, last] => u32::from_be_bytes([first, second, third, last]),
        _ => return &[],
    })
}

/// The first row of an opcode with this subop. `subop` is ignored when the opcode takes none.
pub const fn find(opcode: &[u8], subop: u8) -> Option<&'static Row> {
    let mut rows = rows_of(opcode);
    while let [row, rest @ ..] = rows {
        match row.subop {
            Some(other) if other != subop => rows = rest,
            _ => return Some(row),
        }
    }
    None
}

/// An opcode as an instruction spells it.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    /// Whether it has the prefix 66.
    pub has_operand_size: bool,
    /// The prefix f2 or f3.
    pub repeat: Option<u8>,
    /// Whether `last` comes after 0f.
    pub is_escaped: bool,
    pub last: u8,
}

impl Spelling {
    #[inline]
    pub fn new(prefixes: &Prefixes, is_escaped: bool, last: u8) -> Spelling {
        let (has_operand_size, repeat) = (prefixes.has(Prefix::OperandSize), prefixes.get(Prefix::Repeat));
        Spelling { has_operand_size, repeat, is_escaped, last }
    }

    #[inline]
    fn number(self) -> u32 {
        let mut number = if self.has_operand_size { OPERAND_SIZE.into() } else { 0 };
        if let Some(repeat) = self.repeat {
            number = number << 8 | u32::from(repeat);
        }
        if self.is_escaped {
            number = number << 8 | u32::from(ESCAPE);
        }
        number << 8 | u32::from(self.last)
    }

    pub fn bytes(self) -> Vec<u8> {
        Opcode::new(self.number()).bytes().to_vec()
    }

    /// Its rows, in code whose operands have the size `mode` by default.
    #[inline]
    pub fn rows(self, mode: Size) -> &'static [Row] {
        if mode == Size::Bits16 {
            let reversed = rows_numbered(Spelling { has_operand_size: !self.has_operand_size, ..self }.number());
            if reversed.first().is_some_and(|row| row.operand_size.is_some()) {
                return reversed;
            }
        }
        rows_numbered(self.number())
    }

    /// Whether the opcode may go on with a byte in the place of ModR/M, as those of the x87 do.
    #[inline]
    pub fn may_continue(self) -> bool {
        Opcode::is_stem(self.number())
    }

    /// The row of the opcode that goes on with this byte.
    pub fn continued_by(self, byte: u8) -> Option<&'static Row> {
        if self.may_continue() { rows_numbered(self.number() << 8 | u32::from(byte)).first() } else { None }
    }
}
