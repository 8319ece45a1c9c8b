//! Takes a decoded instruction, and returns a line of SubX that assembles to the same bytes.

use std::fmt::Write;

use crate::x86::decode::{Address, Instruction, ModRm};
use crate::x86::{
    BYTE_REGISTERS, EBP, ESP, FLOAT_REGISTERS, Flags, NO_INDEX, Operand, Place, REGISTERS, Row, Sib, Width,
};

/// Gives the word that stands for an address, if there is one.
pub type Names<'a> = &'a dyn Fn(u32) -> Option<String>;

pub fn hex_bytes(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

/// A number as a person would write it: with a sign if it is a little below zero, and with `0x` unless it is one digit.
pub fn number(value: u32) -> String {
    match value as i32 {
        small @ -9..=9 => small.to_string(),
        negative @ -0xf_ffff..0 => format!("-{:#x}", -negative),
        _ => format!("{value:#x}"),
    }
}

pub fn flag_names(flags: Flags) -> Vec<String> {
    let present = Flags::ALL.iter().filter(|(_, bit)| flags.0 & bit != 0);
    present.map(|(initial, _)| format!("{}F", char::from(initial.to_ascii_uppercase()))).collect()
}

pub fn register_name(operand: &Operand, number: u8) -> &'static str {
    let names = match (operand.place, operand.width) {
        (Place::FloatReg | Place::FloatRm, _) => FLOAT_REGISTERS,
        (_, Width::Bits8) => BYTE_REGISTERS,
        _ => REGISTERS,
    };
    names[usize::from(number)]
}

/// The kind of word that gives an operand, unless the opcode implies it.
pub fn kind_name(operand: &Operand) -> Option<String> {
    let bits = operand.width as u8 as u32 * 8;
    Some(match operand.place {
        Place::Rm | Place::Memory => "rm32".to_owned(),
        Place::FloatRm => "xm32".to_owned(),
        Place::Reg => "r32".to_owned(),
        Place::FloatReg => "x32".to_owned(),
        Place::Imm | Place::SignedImm => format!("imm{bits}"),
        Place::Relative => format!("disp{bits}"),
        Place::Fixed(_) | Place::One => return None,
    })
}

/// The words that select a row, with its name: `8b/copy`, `81 0/subop/add`.
pub fn opcode_words(row: &Row) -> String {
    match row.subop {
        Some(subop) => format!("{} {subop}/subop/{}", row.opcode, row.name()),
        None => format!("{}/{}", row.opcode, row.name()),
    }
}

/// False if the instruction sets bits that the processor ignores and SubX has no word for.
pub fn can_be_written(instruction: &Instruction) -> bool {
    let row = instruction.row;
    row.subop.is_some() || row.reg().is_some() || instruction.modrm.is_none_or(|modrm| modrm.reg == 0)
}

/// `address` is the instruction's own.
pub fn instruction_text(instruction: &Instruction, address: u32, names: Names) -> String {
    instruction_text_with(instruction, names, trailer_datum(instruction, address, names))
}

/// Like `instruction_text`, with a given datum for the immediate or the jump.
pub fn instruction_text_with(instruction: &Instruction, names: Names, trailer: String) -> String {
    let row = instruction.row;
    let mut text = opcode_words(row);
    if let (Some(operand), Some(modrm)) = (row.rm(), instruction.modrm) {
        let _ = write!(text, " {}", rm_text(instruction, operand, modrm, names));
        if let Some(reg) = row.reg() {
            let _ = write!(text, " {}", register_word(reg, modrm.reg));
        }
    }
    if let Some(kind) = row.trailer().and_then(kind_name) {
        let _ = write!(text, " {trailer}/{kind}");
    }
    text
}

pub fn trailer_datum(instruction: &Instruction, address: u32, names: Names) -> String {
    let pointer = instruction.target(address).or(whole_immediate(instruction));
    pointer.and_then(names).unwrap_or_else(|| number(instruction.trailer))
}

/// The immediate, if it is wide enough to be an address.
pub fn whole_immediate(instruction: &Instruction) -> Option<u32> {
    let trailer = instruction.row.trailer()?;
    (trailer.place == Place::Imm && trailer.width == Width::Bits32).then_some(instruction.trailer)
}

/// `0/r32/eax`.
pub fn register_word(operand: &Operand, number: u8) -> String {
    format!("{number}/{}/{}", kind_name(operand).unwrap_or_default(), register_name(operand, number))
}

/// A sigil if one gives this very encoding, and otherwise the bare fields.
fn rm_text(instruction: &Instruction, operand: &Operand, modrm: ModRm, names: Names) -> String {
    let Some(address) = instruction.address() else { return format!("%{}", register_name(operand, modrm.rm)) };
    let displacement = instruction.displacement as u32;
    let label = Some(displacement).filter(|_| instruction.displacement_size == 4).and_then(names);
    let datum = || label.clone().unwrap_or_else(|| number(displacement));
    if address.base.is_none() && instruction.sib.is_none() {
        return format!("*{}", datum());
    }
    if let Some(sigil) = sigil(instruction, address).filter(|_| label.is_none()) {
        return sigil;
    }
    let mut words = vec![format!("{}/mod", modrm.mode), rm_word(instruction, operand, modrm)];
    words.extend(instruction.sib.iter().flat_map(|sib| sib_words(*sib, address).into_iter().rev()));
    if instruction.displacement_size != 0 {
        words.push(format!("{}/disp{}", datum(), instruction.displacement_size * 8));
    }
    words.join(" ")
}

/// The rm32 field, with what it selects.
pub fn rm_word(instruction: &Instruction, operand: &Operand, modrm: ModRm) -> String {
    let selects = match instruction.address() {
        None => register_name(operand, modrm.rm),
        Some(_) if instruction.sib.is_some() => "sib",
        Some(Address { base, .. }) => base.map_or("absolute", |base| REGISTERS[usize::from(base)]),
    };
    format!("{}/{}/{selects}", modrm.rm, kind_name(operand).unwrap_or_default())
}

/// The fields of a SIB byte, from its top bits down.
pub fn sib_words(sib: Sib, address: Address) -> [String; 3] {
    let [index, base] = [address.index, address.base].map(|it| it.map_or("none", |it| REGISTERS[usize::from(it)]));
    [format!("{}/scale", sib.scale), format!("{}/index/{index}", sib.index), format!("{}/base/{base}", sib.base)]
}

/// `base+index<<scale+displacement`, without the parts that add nothing.
pub fn sum_text(address: Address) -> String {
    let mut terms: Vec<_> = address.base.iter().map(|base| REGISTERS[usize::from(*base)].to_owned()).collect();
    terms.extend(address.index.map(|index| match address.scale {
        0 => REGISTERS[usize::from(index)].to_owned(),
        scale => format!("{}<<{scale}", REGISTERS[usize::from(index)]),
    }));
    if address.displacement != 0 || terms.is_empty() {
        terms.push(number(address.displacement as u32));
    }
    terms.join("+").replace("+-", "-")
}

fn sigil(instruction: &Instruction, address: Address) -> Option<String> {
    let Address { base, index, scale, displacement } = address;
    let base = base?;
    if instruction.sib.is_some_and(|sib| sib.index == NO_INDEX && scale != 0) {
        return None;
    }
    let encoding = (instruction.sib.is_some(), instruction.displacement_size);
    let classic_sib = base == ESP || base == EBP || index.is_some();
    let classic = (classic_sib, if classic_sib || displacement != 0 { 4 } else { 0 });
    let shortest_size = match displacement {
        0 if base != EBP => 0,
        -0x80..=0x7f => 1,
        _ => 4,
    };
    let sum = sum_text(address);
    if encoding == classic {
        Some(if index.is_none() && displacement == 0 { format!("*{sum}") } else { format!("*({sum})") })
    } else {
        (encoding == (base == ESP || index.is_some(), shortest_size)).then(|| format!("*[{sum}]"))
    }
}
