//! Sigils: `%eax`, `*eax`, `*Label`, `*(...)` and `*[...]`, each turned into the fields of an addressing mode.

use super::field::{Field, Value, out_of_range};
use super::word::{Kind, Word, hex, is_number};
use super::{Parsed, Parser, label, string, terms};
use crate::Diagnostic;
use crate::diagnostic::suggest;
use crate::x86::{BYTE_REGISTERS, EBP, ESP, FLOAT_REGISTERS, NO_INDEX, REGISTERS, Sib};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    General,
    Byte,
    Float,
}

impl Class {
    pub fn names(self) -> &'static [&'static str; 8] {
        match self {
            Class::General => &REGISTERS,
            Class::Byte => &BYTE_REGISTERS,
            Class::Float => &FLOAT_REGISTERS,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub class: Class,
    pub number: u8,
}

impl Register {
    pub fn name(self) -> &'static str {
        self.class.names()[self.number as usize]
    }
}

#[inline]
pub fn register(name: &[u8]) -> Option<Register> {
    let class = match name {
        [_, _] => Class::Byte,
        [b'e', _, _] => Class::General,
        [b'x', _, _, _] => Class::Float,
        _ => return None,
    };
    let number = class.names().iter().position(|known| known.as_bytes() == name)?;
    Some(Register { class, number: number as u8 })
}

/// An addressing mode whose fields agree with each other.
#[derive(Clone, Copy, Debug)]
pub struct Address<'a> {
    pub mode: u8,
    pub rm: u8,
    pub sib: Option<Sib>,
    pub displacement: Option<Field<'a>>,
    /// The class of the register that a `%` sigil named.
    pub class: Option<Class>,
}

impl<'a> Address<'a> {
    pub const fn plain(mode: u8, rm: u8) -> Address<'a> {
        Address { mode, rm, sib: None, displacement: None, class: None }
    }

    /// `*(base + index<<scale + offset)`.
    pub fn classic(source: Word<'a>, sib: Sib, offset: u32) -> Address<'a> {
        Address::classic_with(sib, Field::implied(source, Kind::Disp32, offset))
    }

    fn classic_with(sib: Sib, offset: Field<'a>) -> Address<'a> {
        let needs_sib = sib.base == ESP || sib.base == EBP || sib.index != NO_INDEX;
        Address::indirect(sib, needs_sib, (needs_sib || offset.value != Value::Number(0)).then_some(offset))
    }

    /// `*[base + index<<scale + offset]`.
    fn shortest(sib: Sib, offset: Field<'a>) -> Address<'a> {
        let kind = match offset.number() as i32 {
            _ if offset.is_address() => Some(Kind::Disp32),
            0 if sib.base != EBP => None,
            -0x80..=0x7f => Some(Kind::Disp8),
            _ => Some(Kind::Disp32),
        };
        let needs_sib = sib.base == ESP || sib.index != NO_INDEX;
        Address::indirect(sib, needs_sib, kind.map(|kind| Field { kind, ..offset }))
    }

    /// `*(index<<scale + displacement)`, where the index may be none.
    fn without_base(sib: Sib, displacement: Field<'a>) -> Address<'a> {
        let sib = (sib.index != NO_INDEX).then_some(Sib { base: EBP, ..sib });
        Address { sib, displacement: Some(displacement), ..Address::plain(0, if sib.is_some() { ESP } else { EBP }) }
    }

    fn indirect(sib: Sib, needs_sib: bool, displacement: Option<Field<'a>>) -> Address<'a> {
        let mode = displacement.map_or(0, |field| if field.kind == Kind::Disp8 { 1 } else { 2 });
        let rm = if needs_sib { ESP } else { sib.base };
        Address { mode, rm, sib: needs_sib.then_some(sib), displacement, class: None }
    }
}

/// What the terms between a sigil's brackets come to.
#[derive(Default)]
struct Terms<'a> {
    base: Option<u8>,
    /// With its shift.
    index: Option<(u8, u8)>,
    label: Option<Word<'a>>,
    offset: i64,
}

impl<'a> Parser<'a> {
    /// Reads a word that starts with `%` or `*`. Its metadata is ignored.
    pub fn sigil(&mut self, word: Word<'a>) -> Parsed<Address<'a>> {
        let mut datum = word.datum();
        // Existing programs have this slip, so it cannot be an error.
        if let [_, b'(', .., b')', b')'] = datum.text {
            let last = datum.text.len() - 1;
            let warning = Diagnostic::warning("stray-parenthesis", datum.after(last).span(), "this `)` closes nothing");
            self.warnings.push(warning.with_help("delete it"));
            datum = datum.part(0..last);
        }
        let name = datum.after(1);
        match datum.text {
            [b'%', ..] => match register(name.text) {
                Some(Register { class, number }) => Ok(Address { class: Some(class), ..Address::plain(3, number) }),
                None => Err(unknown_register(name).into()),
            },
            [_, b'(', .., b')'] | [_, b'[', .., b']'] => self.bracketed(datum),
            [_] | [_, b'(' | b'[' | b'"', ..] => Err(malformed(datum).into()),
            _ if register(name.text).is_some() => Ok(Address::classic(datum, Sib::of_base(address_register(name)?), 0)),
            _ => Ok(Address::without_base(Sib::of_base(EBP), self.field(name, Kind::Disp32)?)),
        }
    }

    fn bracketed(&mut self, datum: Word<'a>) -> Parsed<Address<'a>> {
        let Terms { base, index, label, offset } = self.terms(datum)?;
        let offset = match label {
            Some(label) => Field { datum: label, kind: Kind::Disp32, value: Value::Name(offset as u32) },
            None => Field::implied(datum, Kind::Disp32, offset as u32),
        };
        let (index, scale) = index.unwrap_or((NO_INDEX, 0));
        let sib = Sib { base: base.unwrap_or(EBP), index, scale };
        Ok(match (base, datum.text[1]) {
            (None, _) => Address::without_base(sib, offset),
            (Some(_), b'(') => Address::classic_with(sib, offset),
            (Some(_), _) => Address::shortest(sib, offset),
        })
    }

    /// ```text
    /// terms = term {("+" | "-") term}
    /// term  = register ["<<" amount] | label | ["-"] amount
    /// ```
    fn terms(&mut self, datum: Word<'a>) -> Parsed<Terms<'a>> {
        let mut tokens = terms::of_sigil(datum.part(2..datum.text.len() - 1)).peekable();
        let (mut terms, mut sign) = (Terms::default(), 1);
        loop {
            if tokens.next_if(|token| token.text == b"-").is_some() {
                sign = -sign;
            }
            let term = tokens.next().ok_or_else(|| malformed(datum))?;
            let shift = tokens.next_if(|token| token.text == b"<<").map(|_| tokens.next().unwrap_or(term));
            if let Some(amount) = self.amount_in_sigil(term)? {
                terms.offset += sign * amount;
                if !Kind::Disp32.range().contains(&terms.offset) {
                    return Err(out_of_range(term, Kind::Disp32, terms.offset).into());
                }
                shift.map_or(Ok(()), |_| Err(malformed(datum)))?;
            } else if sign < 0 {
                return Err(malformed(datum).with_help("only a number or a constant can be subtracted").into());
            } else if register(term.text).is_some() || shift.is_some() || is_number(term.text) {
                self.add_register(&mut terms, datum, term, shift)?;
            } else if !label::is_valid(term.text) || terms.label.replace(term).is_some() {
                return Err(malformed(datum).into());
            }
            sign = match tokens.next().map(|token| token.text) {
                Some(b"+") => 1,
                Some(b"-") => -1,
                Some(_) => return Err(malformed(datum).into()),
                None => return Ok(terms),
            };
        }
    }

    fn amount_in_sigil(&mut self, term: Word<'a>) -> Parsed<Option<i64>> {
        if let Some(number) = hex(term.text) {
            if !is_number(term.text) {
                self.hex_names.push(term);
            }
            return Ok(Some(number));
        }
        if terms::is_sum(term.text) || string::whole_character(term.text).is_some() {
            return self.amount(term).map(Some);
        }
        Ok(self.constants.get(term.text).copied())
    }

    /// The first register without a shift is the base.
    fn add_register(&mut self, terms: &mut Terms, datum: Word, name: Word, shift: Option<Word<'a>>) -> Parsed<()> {
        if name.text[0].is_ascii_digit() || name.text == b"-" {
            return Err(malformed(datum).into());
        }
        let number = address_register(name)?;
        if shift.is_none() && terms.base.is_none() {
            terms.base = Some(number);
            return Ok(());
        }
        if number == ESP {
            let error = name.error("esp-as-index", "esp cannot be an index");
            return Err(error.with_help("put it first, as the base").into());
        }
        let shift = shift.map_or(Ok(Some(0)), |shift| self.amount_in_sigil(shift))?.ok_or_else(|| malformed(datum))?;
        if !Kind::Scale.range().contains(&shift) {
            let error = datum.error("out-of-range", "an index can only be shifted by 0, 1, 2 or 3");
            return Err(error.with_help("`<<2` multiplies it by 4, and `<<3` by 8").into());
        }
        terms.index.replace((number, shift as u8)).map_or(Ok(()), |_| Err(malformed(datum).into()))
    }
}

fn address_register(name: Word) -> Parsed<u8> {
    match register(name.text) {
        Some(Register { class: Class::General, number }) => Ok(number),
        Some(_) => Err(name
            .error("not-an-address-register", format!("`{name}` cannot hold an address"))
            .with_help(format!("use one of {}", REGISTERS.join(", ")))
            .into()),
        None => Err(unknown_register(name).into()),
    }
}

#[cold]
fn unknown_register(name: Word) -> Diagnostic {
    let names = REGISTERS.iter().chain(&BYTE_REGISTERS).chain(&FLOAT_REGISTERS);
    let help = match suggest::nearest(name.text, names.map(|name| (name.as_bytes(), name))) {
        _ if register(&[b"e", name.text].concat()).is_some() => {
            format!("write `e{name}`; the opcode and its prefixes say how much of it is used")
        }
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the registers are {}, their low bytes, and xmm0 to xmm7", REGISTERS.join(", ")),
    };
    name.error("unknown-register", format!("`{name}` is not a register")).with_help(help)
}

#[cold]
fn malformed(datum: Word) -> Diagnostic {
    datum
        .error("bad-sigil", format!("`{datum}` is not an address"))
        .with_help("the forms are `*eax`, `*Label`, `*(eax+4)`, `*(Label + ecx<<2)` and `*(eax + ecx<<2 - 4)`")
}
