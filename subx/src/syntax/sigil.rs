//! Sigils: `%eax`, `*eax`, `*Label`, `*(...)` and `*[...]`, each turned into the fields of an addressing mode.

use super::Parsed;
use super::field::{Field, out_of_range};
use super::word::{Kind, Word, hex, is_blank};
use crate::Diagnostic;
use crate::diagnostic::suggest;
use crate::x86::{BYTE_REGISTERS, EBP, ESP, FLOAT_REGISTERS, NO_INDEX, REGISTERS, Sib};
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{alphanumeric1, one_of};
use nom::combinator::{all_consuming, map_opt, opt};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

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
        let needs_sib = sib.base == ESP || sib.base == EBP || sib.index != NO_INDEX;
        let kind = (needs_sib || offset != 0).then_some(Kind::Disp32);
        Address::indirect(sib, needs_sib, kind.map(|kind| Field::implied(source, kind, offset)))
    }

    /// `*[base + index<<scale + offset]`.
    fn shortest(source: Word<'a>, sib: Sib, offset: u32) -> Address<'a> {
        let kind = match offset as i32 {
            0 if sib.base != EBP => None,
            -0x80..=0x7f => Some(Kind::Disp8),
            _ => Some(Kind::Disp32),
        };
        let needs_sib = sib.base == ESP || sib.index != NO_INDEX;
        Address::indirect(sib, needs_sib, kind.map(|kind| Field::implied(source, kind, offset)))
    }

    fn indirect(sib: Sib, needs_sib: bool, displacement: Option<Field<'a>>) -> Address<'a> {
        let mode = displacement.map_or(0, |field| if field.kind == Kind::Disp8 { 1 } else { 2 });
        let rm = if needs_sib { ESP } else { sib.base };
        Address { mode, rm, sib: needs_sib.then_some(sib), displacement, class: None }
    }
}

/// Reads a word that starts with `%` or `*`. Its metadata is ignored.
pub fn parse<'a>(word: Word<'a>, warnings: &mut Vec<Diagnostic>) -> Parsed<Address<'a>> {
    let mut datum = word.datum();
    // Existing programs have this slip, so it cannot be an error.
    if let [_, b'(', .., b')', b')'] = datum.text {
        let last = datum.text.len() - 1;
        let warning = Diagnostic::warning("stray-parenthesis", datum.after(last).span(), "this `)` closes nothing");
        warnings.push(warning.with_help("delete it"));
        datum = datum.part(0..last);
    }
    let name = datum.after(1);
    match datum.text {
        [b'%', ..] => match register(name.text) {
            Some(Register { class, number }) => Ok(Address { class: Some(class), ..Address::plain(3, number) }),
            None => Err(unknown_register(name).into()),
        },
        [_, b'(', .., b')'] => expression(datum).map(|(sib, offset)| Address::classic(datum, sib, offset)),
        [_, b'[', .., b']'] => expression(datum).map(|(sib, offset)| Address::shortest(datum, sib, offset)),
        [_] | [_, b'(' | b'[' | b'"', ..] => Err(malformed(datum).into()),
        _ if register(name.text).is_some() => Ok(Address::classic(datum, Sib::of_base(address_register(name)?), 0)),
        _ => Ok(Address { displacement: Some(Field::parse(name, Kind::Disp32)?), ..Address::plain(0, EBP) }),
    }
}

type Input<'a> = &'a [u8];

fn token<'a, P: Parser<Input<'a>, Error = ()>>(parser: P) -> impl Parser<Input<'a>, Output = P::Output, Error = ()> {
    terminated(parser, take_while(is_blank))
}

/// number = ["0x"] hex-digits
fn number(input: Input) -> IResult<Input, i64, ()> {
    token(map_opt(alphanumeric1, hex)).parse(input)
}

/// name = letters and digits that are not a number
fn name(input: Input) -> IResult<Input, Input, ()> {
    token(map_opt(alphanumeric1, |text| hex(text).is_none().then_some(text))).parse(input)
}

/// offset = ("+" | "-" | "+" "-") number
fn offset(input: Input) -> IResult<Input, i64, ()> {
    let (input, first) = token(one_of("+-")).parse(input)?;
    let (input, second) = if first == '+' { opt(token(tag("-"))).parse(input)? } else { (input, None) };
    number.map(|magnitude| if first == '-' || second.is_some() { -magnitude } else { magnitude }).parse(input)
}

/// expression = name ["+" name ["<<" number]] [offset]
fn expression(datum: Word) -> Parsed<(Sib, u32)> {
    let index = preceded(token(tag("+")), (name, opt(preceded(token(tag("<<")), number))));
    let mut grammar = all_consuming(preceded(take_while(is_blank), (name, opt(index), opt(offset))));
    let Ok((_, (base, index, offset))) = grammar.parse(&datum.text[2..datum.text.len() - 1]) else {
        return Err(malformed(datum).into());
    };
    let locate = |text: Input| {
        let start = nom::Offset::offset(datum.text, text);
        datum.part(start..start + text.len())
    };
    let mut sib = Sib::of_base(address_register(locate(base))?);
    if let Some((index, shift)) = index {
        sib.index = address_register(locate(index))?;
        if sib.index == ESP {
            let error = locate(index).error("esp-as-index", "esp cannot be an index");
            return Err(error.with_help("put it first, as the base").into());
        }
        let shift = shift.unwrap_or(0);
        if !Kind::Scale.range().contains(&shift) {
            let error = datum.error("out-of-range", "an index can only be shifted by 0, 1, 2 or 3");
            return Err(error.with_help("`<<2` multiplies it by 4, and `<<3` by 8").into());
        }
        sib.scale = shift as u8;
    }
    match offset.unwrap_or(0) {
        offset if Kind::Disp32.range().contains(&offset) => Ok((sib, offset as u32)),
        offset => Err(out_of_range(datum, Kind::Disp32, offset).into()),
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
        .with_help("the forms are `*eax`, `*Label`, `*(eax+4)` and `*(eax + ecx<<2 - 4)`")
}
