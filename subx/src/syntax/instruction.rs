//! Reads an instruction and checks it against its row of the table. One that passes has exactly the operands it needs.

use super::field::{Field, Value};
use super::sigil::{self, Address, Class};
use super::word::{Kind, Word, Words, hex, signed_hex};
use super::{Parsed, advice};
use crate::Diagnostic;
use crate::x86::{self, Opcode, Operand, Place, Row, Sib, Width};

/// The longest instruction in the table: opcode, ModR/M, SIB, disp32 and imm32.
pub const LONGEST: usize = 11;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub row: &'static Row,
    /// Present when there is a ModR/M byte.
    pub address: Option<Address<'a>>,
    /// The middle field of that byte.
    pub reg: u8,
    /// The immediate, or a jump's target.
    pub trailer: Option<Field<'a>>,
}

/// Machine code in which addresses are still zero.
#[derive(Clone, Copy, Default)]
pub struct Code {
    pub bytes: [u8; LONGEST],
    pub len: u8,
}

impl<'a> Instruction<'a> {
    pub fn displacement(&self) -> Option<Field<'a>> {
        self.address.as_ref()?.displacement
    }

    #[inline]
    pub fn encode(&self) -> Code {
        let (mut bits, mut len) = (0u128, 0);
        let mut push = |number: u32, size: u8| {
            bits |= u128::from(number & u32::MAX >> (32 - 8 * size)) << (8 * len);
            len += size;
        };
        self.row.opcode.bytes().iter().for_each(|&byte| push(byte.into(), 1));
        if let Some(address) = &self.address {
            push((address.mode << 6 | self.reg << 3 | address.rm).into(), 1);
            address.sib.inspect(|sib| push((sib.scale << 6 | sib.index << 3 | sib.base).into(), 1));
            address.displacement.as_ref().inspect(|field| push(field.number(), field.kind.size()));
        }
        self.trailer.as_ref().inspect(|field| push(field.number(), field.kind.size()));
        let bytes = bits.to_le_bytes();
        Code { bytes: std::array::from_fn(|position| bytes[position]), len }
    }
}

/// A part of the encoding that one word may fill.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
enum Slot { Mod, Rm, Reg, Subop, Base, Index, Scale, Displacement, Immediate }

impl Slot {
    fn of(kind: Kind) -> Slot {
        match kind {
            Kind::Mod => Slot::Mod,
            Kind::Rm32 | Kind::Xm32 => Slot::Rm,
            Kind::R32 | Kind::X32 => Slot::Reg,
            Kind::Subop => Slot::Subop,
            Kind::Base => Slot::Base,
            Kind::Index => Slot::Index,
            Kind::Scale => Slot::Scale,
            Kind::Disp8 | Kind::Disp16 | Kind::Disp32 => Slot::Displacement,
            Kind::Imm8 | Kind::Imm16 | Kind::Imm32 => Slot::Immediate,
        }
    }
}

/// The kind of word that gives an immediate or a jump's target.
pub fn trailer_kind(trailer: &Operand) -> Kind {
    match (trailer.place, trailer.width) {
        (Place::Relative, Width::Bits8) => Kind::Disp8,
        (Place::Relative, _) => Kind::Disp32,
        (_, Width::Bits8) => Kind::Imm8,
        (_, Width::Bits16) => Kind::Imm16,
        _ => Kind::Imm32,
    }
}

/// The words of one instruction, sorted into slots. Each is taken out as the row calls for it.
struct Operands<'a> {
    /// The opcode's words.
    opcode: Word<'a>,
    /// The row, or until the subop is known, the first of the opcode.
    row: &'static Row,
    slots: [Option<(Word<'a>, Field<'a>)>; 9],
    sigil: Option<(Word<'a>, Address<'a>)>,
}

/// Reads the instruction that starts with `first`. Doubtful but valid operands are added to `warnings`.
pub fn parse<'a>(first: Word<'a>, mut rest: Words<'a>, warnings: &mut Vec<Diagnostic>) -> Parsed<Instruction<'a>> {
    let (opcode, rows) = opcode(first, &mut rest)?;
    let mut operands = Operands { opcode, row: &rows[0], slots: [None; 9], sigil: None };
    for word in rest {
        operands.add(word, warnings)?;
    }
    let reg = operands.middle_field(rows)?;
    let address = operands.row.rm().map(|rm| operands.address(rm, warnings)).transpose()?;
    let trailer = operands.row.trailer().map(|trailer| operands.trailer(trailer, warnings)).transpose()?;
    match operands.first_leftover() {
        Some(word) => Err(advice::extra_operand(word, operands.row, address).into()),
        None => Ok(Instruction { row: operands.row, address, reg, trailer }),
    }
}

fn opcode<'a>(first: Word<'a>, rest: &mut Words<'a>) -> Parsed<(Word<'a>, &'static [Row])> {
    let (mut bytes, mut count, mut word) = ([0; 3], 0, first);
    loop {
        bytes[count] = match *word.text {
            [high, low] | [high, low, b'/', ..] if high != b'-' => hex(&[high, low]),
            _ => None,
        }
        .ok_or_else(|| advice::not_an_opcode(word, count > 0, *rest))? as u8;
        count += 1;
        if !Opcode::continues(&bytes[..count]) {
            break;
        }
        word = rest.next().ok_or_else(|| advice::unknown_opcode(word, &bytes[..count]))?;
    }
    match x86::rows_of(&bytes[..count]) {
        [] => Err(advice::unknown_opcode(word, &bytes[..count]).into()),
        rows => Ok((word, rows)),
    }
}

impl<'a> Operands<'a> {
    fn add(&mut self, word: Word<'a>, warnings: &mut Vec<Diagnostic>) -> Parsed<()> {
        match word.text {
            b"." => {}
            [b'%' | b'*', ..] => {
                if let Some((earlier, _)) = self.sigil.replace((word, sigil::parse(word, warnings)?)) {
                    return Err(advice::second_sigil(word, earlier).into());
                }
            }
            _ => {
                let (datum, kind) = word.split()?;
                let kind = kind.ok_or_else(|| advice::missing_kind(word, self.row))?;
                let field = Field::parse(datum, kind)?;
                if let Some((earlier, _)) = self.slots[Slot::of(kind) as usize].replace((word, field)) {
                    return Err(advice::repeated_operand(word, earlier).into());
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, slot: Slot) -> Option<(Word<'a>, Field<'a>)> {
        self.slots[slot as usize].take()
    }

    fn first_leftover(&self) -> Option<Word<'a>> {
        let words = self.slots.iter().flatten().map(|(word, _)| word);
        words.chain(self.sigil.as_ref().map(|(word, _)| word)).min_by_key(|word| word.start).copied()
    }

    /// `cause` is the word that makes the operand necessary, if the opcode alone does not.
    fn require(&mut self, kind: Kind, cause: Option<Word>) -> Parsed<(Word<'a>, Field<'a>)> {
        match self.take(Slot::of(kind)) {
            Some((word, field)) if field.kind.size() == kind.size() => Ok((word, field)),
            Some((word, field)) => Err(advice::wrong_width(word, field.kind, kind, self.row, cause).into()),
            None => Err(advice::missing_operand(self.opcode, kind, self.row, cause).into()),
        }
    }

    /// Settles the row, and returns its subop or r32. A line may give both, if they agree.
    fn middle_field(&mut self, rows: &'static [Row]) -> Parsed<u8> {
        let (kind, twin) = match (self.row.subop, self.row.reg()) {
            (Some(_), _) => (Kind::Subop, Slot::Reg),
            (None, Some(reg)) => (if reg.place == Place::FloatReg { Kind::X32 } else { Kind::R32 }, Slot::Subop),
            (None, None) => return Ok(0),
        };
        let (word, field) = self.require(kind, None)?;
        let number = field.number() as u8;
        if kind == Kind::Subop {
            let row = rows.iter().find(|row| row.subop == Some(number));
            self.row = row.ok_or_else(|| advice::unknown_subop(word, rows))?;
        }
        match self.take(twin) {
            Some((other, twin)) if twin.value != field.value => Err(advice::repeated_operand(other, word).into()),
            _ => Ok(number),
        }
    }

    fn address(&mut self, operand: &Operand, warnings: &mut Vec<Diagnostic>) -> Parsed<Address<'a>> {
        let (word, address) = match self.sigil.take() {
            Some(sigil) => sigil,
            None => self.bare_address(operand)?,
        };
        if address.mode == 3 && operand.place == Place::Memory {
            let error = word.error("address-of-register", "a register has no address");
            return Err(error
                .with_help(format!("`{}` needs a memory operand, such as `*(eax+4)`", self.row.opcode))
                .into());
        }
        warnings.extend(mistaken_register(word, &address, operand));
        Ok(address)
    }

    fn bare_address(&mut self, operand: &Operand) -> Parsed<(Word<'a>, Address<'a>)> {
        let rm_kind = if operand.place == Place::FloatRm { Kind::Xm32 } else { Kind::Rm32 };
        let (mut base_word, rm) = self.require(rm_kind, None)?;
        let (mode_word, mode) = self.require(Kind::Mod, None)?;
        let mut address = Address::plain(mode.number() as u8, rm.number() as u8);
        if x86::has_sib(address.mode, address.rm) {
            let (word, base) = self.require(Kind::Base, Some(base_word))?;
            let (_, index) = self.require(Kind::Index, Some(base_word))?;
            let scale = self.take(Slot::Scale).map_or(0, |(_, scale)| scale.number() as u8);
            address.sib = Some(Sib { base: base.number() as u8, index: index.number() as u8, scale });
            base_word = word;
        }
        let size = x86::displacement_size(address.mode, address.sib.map_or(address.rm, |sib| sib.base));
        if size > 0 {
            let cause = if address.mode == 0 { base_word } else { mode_word };
            let (_, field) = self.require(if size == 1 { Kind::Disp8 } else { Kind::Disp32 }, Some(cause))?;
            if size == 1 && field.is_address() {
                return Err(field.needs_number().into());
            }
            address.displacement = Some(field);
        }
        Ok((mode_word, address))
    }

    fn trailer(&mut self, operand: &Operand, warnings: &mut Vec<Diagnostic>) -> Parsed<Field<'a>> {
        let kind = trailer_kind(operand);
        let (word, field) = self.require(kind, None).map_err(|error| match self.first_leftover() {
            Some(word) if error.code == "missing-operand" && self.row.rm().is_none() => {
                advice::wrong_trailer(word, kind, self.row).into()
            }
            _ => error,
        })?;
        match (operand.place, field.value) {
            (Place::Relative, Value::String) => {
                return Err(field.datum.error("jump-to-data", "a string is data, so it cannot be jumped to").into());
            }
            (Place::SignedImm, Value::Number(number @ 0x80..=0xff)) => {
                let meaning = signed_hex(i64::from(number) - 0x100);
                let message = format!("`{}` sign-extends this byte, so it means {meaning}", self.row.opcode);
                let help =
                    format!("write `{meaning}` if that is intended; {}", advice::other_width(self.row, Kind::Imm32));
                warnings.push(Diagnostic::warning("sign-extended", word.span(), message).with_help(help));
            }
            _ => {}
        }
        Ok(field)
    }
}

/// A warning if the instruction will use another register than the one that a `%` sigil names.
pub fn mistaken_register(word: Word, address: &Address, operand: &Operand) -> Option<Diagnostic> {
    let used = match (operand.place, operand.width) {
        (Place::FloatRm, _) => Class::Float,
        (_, Width::Bits8) => Class::Byte,
        _ => Class::General,
    };
    let named = address.class?;
    // By custom `%eax` may stand for al, and so on up to ebx.
    if named == used || (named == Class::General && used == Class::Byte && address.rm < 4) {
        return None;
    }
    let message = format!("this instruction reads `{}` as `%{}`", word.datum(), used.names()[address.rm as usize]);
    Some(Diagnostic::warning("register-class", word.span(), message).with_help("only a register's number is encoded"))
}
