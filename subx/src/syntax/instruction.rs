//! Reads an instruction and checks it against its row of the table. One that passes has exactly the operands it needs.

use super::field::{Field, Value, out_of_range};
use super::opcode::{self, OpcodeWords};
use super::sigil::{Address, Class};
use super::word::{Kind, Word, Words, signed_hex};
use super::{Parsed, Parser, advice, commentary};
use crate::Diagnostic;
use crate::x86::decode::LONGEST_INSTRUCTION;
use crate::x86::notation::register_name;
use crate::x86::{self, Bank, DIRECT, EBP, Effects, Operand, Place, Prefix, Prefixes, Row, Sib, Size, Width};

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub row: &'static Row,
    /// As they were written, those of the row's opcode included.
    pub prefixes: Prefixes,
    /// Present when there is a ModR/M byte, or a displacement in its place.
    pub address: Option<Address<'a>>,
    /// The middle field of that byte.
    pub reg: u8,
    /// The immediate, or a jump's target.
    pub trailer: Option<Field<'a>>,
    /// The immediate after that one, if the row has two. It is always a number.
    pub second_trailer: u16,
}

/// Machine code in which addresses are still zero.
#[derive(Clone, Copy, Default)]
pub struct Code {
    pub bytes: [u8; LONGEST_INSTRUCTION],
    pub len: u8,
}

impl Code {
    /// With another number in its last four bytes.
    #[inline]
    pub fn ending_in(mut self, number: u32) -> Code {
        self.bytes[usize::from(self.len) - 4..][..4].copy_from_slice(&number.to_le_bytes());
        self
    }
}

impl<'a> Instruction<'a> {
    /// An instruction of 32-bit code, with no prefixes but its opcode's.
    pub fn new(row: &'static Row, address: Option<Address<'a>>, reg: u8, trailer: Option<Field<'a>>) -> Self {
        Instruction { row, prefixes: Prefixes::of(row.opcode), address, reg, trailer, second_trailer: 0 }
    }

    /// How many bytes come after the trailer.
    pub fn second_trailer_size(&self) -> u8 {
        self.row.second_trailer().map_or(0, |operand| operand.width as u8)
    }

    pub fn displacement(&self) -> Option<Field<'a>> {
        self.address.as_ref()?.displacement
    }

    #[inline]
    pub fn encode(&self) -> Code {
        // Writing a whole word is quicker than writing the right amount, and the next field covers the rest.
        let (mut bytes, mut len) = ([0; LONGEST_INSTRUCTION + 4], 0);
        let mut push = |number: u32, size: u8| {
            bytes[usize::from(len)..][..4].copy_from_slice(&number.to_le_bytes());
            len += size;
        };
        self.prefixes.bytes().iter().for_each(|&byte| push(byte.into(), 1));
        self.row.opcode.without_prefixes().iter().for_each(|&byte| push(byte.into(), 1));
        if let Some(address) = &self.address {
            if self.row.rm().is_some() {
                push((address.mode << 6 | self.reg << 3 | address.rm).into(), 1);
            }
            if let Some(sib) = address.sib {
                push((sib.scale << 6 | sib.index << 3 | sib.base).into(), 1);
            }
            if let Some(field) = &address.displacement {
                push(field.number(), field.kind.size());
            }
        }
        if let Some(field) = &self.trailer {
            push(field.number(), field.kind.size());
            if let size @ 1.. = self.second_trailer_size() {
                push(self.second_trailer.into(), size);
            }
        }
        Code { bytes: std::array::from_fn(|position| bytes[position]), len }
    }
}

/// A part of the encoding that one word may fill.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
enum Slot { Mod, Rm, Reg, Subop, Base, Index, Scale, Displacement, Immediate, SecondImmediate }

impl Slot {
    const COUNT: usize = Slot::SecondImmediate as usize + 1;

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
        (Place::Relative, Width::Bits16) => Kind::Disp16,
        (Place::Relative, _) => Kind::Disp32,
        (_, Width::Bits8) => Kind::Imm8,
        (_, Width::Bits16) => Kind::Imm16,
        _ => Kind::Imm32,
    }
}

/// The words of one instruction, sorted into slots. Each is taken out as the row calls for it.
struct Operands<'a, 'p> {
    parser: &'p mut Parser<'a>,
    /// The last word of the opcode.
    opcode: Word<'a>,
    /// The row, or until the subop is known, the first of the opcode.
    row: &'static Row,
    slots: [Option<(Word<'a>, Field<'a>)>; Slot::COUNT],
    sigil: Option<(Word<'a>, Address<'a>)>,
}

impl<'a> Parser<'a> {
    /// Reads the instruction that starts with `first`.
    pub fn instruction(&mut self, first: Word<'a>, mut rest: Words<'a>) -> Parsed<Instruction<'a>> {
        let opcode = opcode::parse(self.mode, first, &mut rest)?;
        let OpcodeWords { prefixes, rows, .. } = opcode;
        let address_size = prefixes.address_size(self.mode);
        let mut operands =
            Operands { parser: self, opcode: opcode.last, row: &rows[0], slots: [None; Slot::COUNT], sigil: None };
        for word in rest {
            operands.add(word)?;
        }
        let words = operands.slots.map(|slot| slot.map(|(word, field)| (word, field.kind)));
        let reg = if opcode.may_continue && operands.is_direct() {
            operands.continue_opcode(&opcode).map(|()| 0)?
        } else {
            operands.middle_field(rows)?
        };
        let row = operands.row;
        let address = match row.rm() {
            Some(rm) => Some(operands.address(rm, address_size)?),
            None if row.is_absolute() => Some(operands.absolute_address(address_size)?),
            None => None,
        };
        let trailer = row.trailer().map(|trailer| operands.trailer(trailer)).transpose()?;
        let second_trailer = row.second_trailer().map_or(Ok(0), |trailer| operands.second_trailer(trailer))?;
        if let Some(word) = operands.first_leftover() {
            return Err(advice::extra_operand(opcode.last, word, row, address).into());
        }
        if prefixes.has(Prefix::Lock)
            && (!row.effects.has(Effects::LOCKABLE) || address.is_some_and(|it| it.mode == DIRECT))
        {
            return Err(advice::cannot_lock(opcode.last, row).into());
        }
        let has_short_address = address_size == Size::Bits16 && address.is_some_and(|it| it.mode != DIRECT);
        self.warnings.extend(commentary::check(row, opcode.last, words.iter().flatten().copied(), has_short_address));
        Ok(Instruction { row, prefixes, address, reg, trailer, second_trailer })
    }
}

impl<'a> Operands<'a, '_> {
    fn add(&mut self, word: Word<'a>) -> Parsed<()> {
        match word.text {
            b"." => {}
            [b'%' | b'*', ..] => {
                if let Some((earlier, _)) = self.sigil.replace((word, self.parser.sigil(word)?)) {
                    return Err(advice::second_sigil(word, earlier).into());
                }
            }
            _ => {
                let (datum, kind) = word.split()?;
                let kind = kind.ok_or_else(|| advice::missing_kind(word, self.row))?;
                let field = self.parser.field(datum, kind)?;
                let slot = match Slot::of(kind) {
                    Slot::Immediate if self.has(Slot::Immediate) && self.row.second_trailer().is_some() => {
                        Slot::SecondImmediate
                    }
                    slot => slot,
                };
                if let Some((earlier, _)) = self.slots[slot as usize].replace((word, field)) {
                    return Err(advice::repeated_operand(word, earlier).into());
                }
            }
        }
        Ok(())
    }

    fn has(&self, slot: Slot) -> bool {
        self.slots[slot as usize].is_some()
    }

    /// Whether the words make rm32 a register.
    fn is_direct(&self) -> bool {
        match (&self.sigil, &self.slots[Slot::Mod as usize]) {
            (Some((_, address)), _) => address.mode == DIRECT,
            (None, Some((_, mode))) => mode.number() == DIRECT.into(),
            (None, None) => false,
        }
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

    /// Takes the subop or the r32. A line may give both, if they agree.
    fn take_middle(&mut self, kind: Kind) -> Parsed<(Word<'a>, u8)> {
        let (word, field) = self.require(kind, None)?;
        match self.take(if kind == Kind::Subop { Slot::Reg } else { Slot::Subop }) {
            Some((other, twin)) if twin.value != field.value => Err(advice::repeated_operand(other, word).into()),
            _ => Ok((word, field.number() as u8)),
        }
    }

    /// Settles the row, and returns its subop or r32.
    fn middle_field(&mut self, rows: &'static [Row]) -> Parsed<u8> {
        let kind = match (self.row.subop, self.row.reg()) {
            (Some(_), _) => Kind::Subop,
            (None, Some(reg)) if reg.place == Place::FloatReg => Kind::X32,
            (None, Some(_)) => Kind::R32,
            (None, None) => return Ok(0),
        };
        let (word, number) = self.take_middle(kind)?;
        let mode = if self.is_direct() { DIRECT } else { 0 };
        // If only the mod is wrong, the address will be refused.
        let row = rows.iter().find(|row| row.allows(mode, number));
        let row = row.or_else(|| rows.iter().find(|row| row.allows(DIRECT - mode, number)));
        self.row = row.ok_or_else(|| advice::unknown_middle_field(word, rows))?;
        Ok(number)
    }

    /// Settles the row of a line that gives the second byte of its opcode as the fields of ModR/M.
    fn continue_opcode(&mut self, opcode: &OpcodeWords) -> Parsed<()> {
        let (word, subop) = self.take_middle(Kind::Subop)?;
        let rm = match self.sigil.take() {
            Some((_, address)) => address.rm,
            None => self.bare_address(Kind::Rm32, Size::Bits32)?.1.rm,
        };
        self.row = opcode.continued_by(word, DIRECT << 6 | subop << 3 | rm)?;
        Ok(())
    }

    fn address(&mut self, operand: &Operand, size: Size) -> Parsed<Address<'a>> {
        let (word, address) = match self.sigil.take() {
            Some((word, address)) if size == Size::Bits16 && address.mode != DIRECT => {
                (word, short_address(word, address, self.parser.mode)?)
            }
            Some(sigil) => sigil,
            None if operand.place.bank() == Some(Bank::Xmm) => self.bare_address(Kind::Xm32, size)?,
            None => self.bare_address(Kind::Rm32, size)?,
        };
        if !operand.place.allows_mod(address.mode) {
            return Err(advice::wrong_mod(word, self.row).into());
        }
        self.parser.warnings.extend(mistaken_register(word, &address, operand));
        Ok(address)
    }

    fn bare_address(&mut self, rm_kind: Kind, size: Size) -> Parsed<(Word<'a>, Address<'a>)> {
        let (mut base_word, rm) = self.require(rm_kind, None)?;
        let (mode_word, mode) = self.require(Kind::Mod, None)?;
        let mut address = Address::plain(mode.number() as u8, rm.number() as u8);
        if size == Size::Bits32 && x86::has_sib(address.mode, address.rm) {
            let (word, base) = self.require(Kind::Base, Some(base_word))?;
            let (_, index) = self.require(Kind::Index, Some(base_word))?;
            let scale = self.take(Slot::Scale).map_or(0, |(_, scale)| scale.number() as u8);
            address.sib = Some(Sib { base: base.number() as u8, index: index.number() as u8, scale });
            base_word = word;
        }
        let displacement_size = match size {
            Size::Bits16 => x86::displacement_size_16(address.mode, address.rm),
            Size::Bits32 => x86::displacement_size(address.mode, address.sib.map_or(address.rm, |sib| sib.base)),
        };
        if displacement_size > 0 {
            let cause = if address.mode == 0 { base_word } else { mode_word };
            let kind = if displacement_size == 1 { Kind::Disp8 } else { whole_displacement(size) };
            let (_, field) = self.require(kind, Some(cause))?;
            if kind == Kind::Disp8 && field.is_label() && self.parser.mode == Size::Bits32 {
                return Err(field.needs_number().into());
            }
            address.displacement = Some(field);
        }
        Ok((mode_word, address))
    }

    /// The address of a row that has no ModR/M byte.
    fn absolute_address(&mut self, size: Size) -> Parsed<Address<'a>> {
        let (_, field) = self.require(whole_displacement(size), None)?;
        Ok(Address { displacement: Some(field), ..Address::plain(0, EBP) })
    }

    fn second_trailer(&mut self, operand: &Operand) -> Parsed<u16> {
        self.slots.swap(Slot::Immediate as usize, Slot::SecondImmediate as usize);
        let (_, field) = self.require(trailer_kind(operand), None)?;
        Ok(self.parser.settle(field)?.number() as u16)
    }

    fn trailer(&mut self, operand: &Operand) -> Parsed<Field<'a>> {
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
                let full_width = if self.row.is_16_bit_form() { Kind::Imm16 } else { Kind::Imm32 };
                let meaning = signed_hex(i64::from(number) - 0x100);
                let message = format!("`{}` sign-extends this byte, so it means {meaning}", self.row.opcode);
                let help =
                    format!("write `{meaning}` if that is intended; {}", advice::other_width(self.row, full_width));
                self.parser.warnings.push(Diagnostic::warning("sign-extended", word.span(), message).with_help(help));
            }
            _ => {}
        }
        Ok(field)
    }
}

fn whole_displacement(size: Size) -> Kind {
    match size {
        Size::Bits16 => Kind::Disp16,
        Size::Bits32 => Kind::Disp32,
    }
}

/// A sigil as a 16-bit address. The only one that has such a form is `*Label`, in 16-bit code.
fn short_address<'a>(word: Word<'a>, address: Address<'a>, mode: Size) -> Parsed<Address<'a>> {
    let (Address { mode: 0, rm: EBP, displacement: Some(field), .. }, Size::Bits16) = (address, mode) else {
        return Err(advice::sigil_in_short_address(word).into());
    };
    let number = i64::from(field.number() as i32);
    if !Kind::Disp16.range().contains(&number) {
        return Err(out_of_range(field.datum, Kind::Disp16, number).into());
    }
    Ok(Address { rm: x86::ABSOLUTE_16, displacement: Some(Field { kind: Kind::Disp16, ..field }), ..address })
}

/// A warning if the instruction will use another register than the one that a `%` sigil names.
pub fn mistaken_register(word: Word, address: &Address, operand: &Operand) -> Option<Diagnostic> {
    let is_as_named = match (address.class?, operand.place.bank()?, operand.width) {
        // By custom `%eax` may stand for al, and so on up to ebx.
        (Class::General, Bank::General, Width::Bits8) => address.rm < 4,
        (Class::Byte, Bank::General, Width::Bits8)
        | (Class::General, Bank::General, _)
        | (Class::Float, Bank::Xmm, _) => true,
        _ => false,
    };
    if is_as_named {
        return None;
    }
    let message = format!("this instruction reads `{}` as `%{}`", word.datum(), register_name(operand, address.rm));
    Some(Diagnostic::warning("register-class", word.span(), message).with_help("only a register's number is encoded"))
}
