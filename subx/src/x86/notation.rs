//! Takes a decoded instruction, and returns a line of SubX that assembles to the same bytes.

use std::fmt::Write;

use crate::x86::decode::{Address, Instruction, ModRm};
use crate::x86::{
    Bank, DIRECT, EBP, ESP, Flags, NO_INDEX, Operand, Place, Prefix, REGISTERS, Row, Sib, Size, WORD_REGISTERS, Width,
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
    operand.register_names().get(usize::from(number)).unwrap_or(&"none")
}

/// The kind of word that gives an operand, unless the opcode implies it.
pub fn kind_name(operand: &Operand) -> Option<String> {
    let bits = operand.width.bytes() * 8;
    Some(match operand.place {
        Place::FloatRm | Place::Direct(Bank::Xmm) => "xm32".to_owned(),
        Place::Rm | Place::MmxRm | Place::Memory | Place::Direct(_) => "rm32".to_owned(),
        Place::Reg | Place::OtherReg(_) => "r32".to_owned(),
        Place::FloatReg => "x32".to_owned(),
        Place::Absolute => "disp32".to_owned(),
        Place::Imm | Place::SignedImm => format!("imm{bits}"),
        Place::Relative => format!("disp{bits}"),
        Place::Fixed(_) | Place::OtherFixed(..) | Place::One => return None,
    })
}

/// The words that select a row, with its name: `8b/copy`, `81 0/subop/add`.
pub fn opcode_words(row: &Row) -> String {
    named_opcode(row.opcode.bytes(), row)
}

fn named_opcode(bytes: &[u8], row: &Row) -> String {
    match row.subop {
        Some(subop) => format!("{} {subop}/subop/{}", hex_bytes(bytes), row.name()),
        None => format!("{}/{}", hex_bytes(bytes), row.name()),
    }
}

/// `f0/lock`, or `66`.
pub fn prefix_word(byte: u8) -> String {
    match Prefix::name(byte) {
        Some(name) => format!("{byte:02x}/{name}"),
        None => format!("{byte:02x}"),
    }
}

/// False if the instruction has bits or prefixes that the processor ignores and SubX has no word for.
pub fn can_be_written(instruction: &Instruction) -> bool {
    let row = instruction.row;
    let has_idle_field = row.subop.is_none() && row.reg().is_none() && instruction.modrm.is_some_and(|it| it.reg != 0);
    !has_idle_field && !instruction.has_idle_prefix
}

/// `address` is the instruction's own.
pub fn instruction_text(instruction: &Instruction, address: u32, names: Names) -> String {
    instruction_text_with(instruction, names, trailer_datum(instruction, address, names))
}

/// Like `instruction_text`, with a given datum for the immediate or the jump.
pub fn instruction_text_with(instruction: &Instruction, names: Names, trailer: String) -> String {
    let row = instruction.row;
    let mut text: String = instruction.prefixes.bytes().iter().map(|&byte| prefix_word(byte) + " ").collect();
    text += &named_opcode(row.opcode.without_prefixes(), row);
    if row.is_absolute() {
        let _ = write!(text, " {}/disp{}", displacement_datum(instruction, names), instruction.displacement_size * 8);
    }
    if let (Some(operand), Some(modrm)) = (row.rm(), instruction.modrm) {
        let _ = write!(text, " {}", rm_text(instruction, operand, modrm, names));
        if let Some(reg) = row.reg() {
            let _ = write!(text, " {}", register_word(reg, modrm.reg));
        }
    }
    if let Some(kind) = row.trailer().and_then(kind_name) {
        let _ = write!(text, " {trailer}/{kind}");
    }
    if let Some(kind) = row.second_trailer().and_then(kind_name) {
        let _ = write!(text, " {}/{kind}", number(instruction.second_trailer.into()));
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

fn displacement_label(instruction: &Instruction, names: Names) -> Option<String> {
    if instruction.displacement_size == 4 { names(instruction.displacement as u32) } else { None }
}

fn displacement_datum(instruction: &Instruction, names: Names) -> String {
    let is_whole_address = instruction.address().is_some_and(|address| address.base.is_none());
    let value = match instruction.displacement_size {
        2 if is_whole_address => instruction.displacement as u32 & 0xffff,
        _ => instruction.displacement as u32,
    };
    displacement_label(instruction, names).unwrap_or_else(|| number(value))
}

/// A sigil if one gives this very encoding, and otherwise the bare fields.
fn rm_text(instruction: &Instruction, operand: &Operand, modrm: ModRm, names: Names) -> String {
    let Some(address) = instruction.address() else {
        return match (operand.place.bank(), operand.width) {
            (Some(Bank::Mmx), _) => format!("{DIRECT}/mod {}", rm_word(instruction, operand, modrm)),
            (Some(Bank::General), Width::Bits16) => format!("%{}", REGISTERS[usize::from(modrm.rm)]),
            _ => format!("%{}", register_name(operand, modrm.rm)),
        };
    };
    let datum = || displacement_datum(instruction, names);
    let is_shortened = address.size == Size::Bits16 && instruction.prefixes.has(Prefix::AddressSize);
    if address.base.is_none() && instruction.sib.is_none() && !is_shortened {
        return format!("*{}", datum());
    }
    if let Some(sigil) = sigil(instruction, address, displacement_label(instruction, names)) {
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
        None => register_name(operand, modrm.rm).to_owned(),
        Some(_) if instruction.sib.is_some() => "sib".to_owned(),
        Some(Address { base: None, .. }) => "absolute".to_owned(),
        Some(address) => sum_text(Address { displacement: 0, ..address }),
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
    let names = if address.size == Size::Bits16 { WORD_REGISTERS } else { REGISTERS };
    let mut terms: Vec<_> = address.base.iter().map(|base| names[usize::from(*base)].to_owned()).collect();
    terms.extend(address.index.map(|index| match address.scale {
        0 => names[usize::from(index)].to_owned(),
        scale => format!("{}<<{scale}", names[usize::from(index)]),
    }));
    if address.displacement != 0 || terms.is_empty() {
        terms.push(number(address.displacement as u32));
    }
    terms.join("+").replace("+-", "-")
}

/// `label` stands for the displacement.
fn sigil(instruction: &Instruction, address: Address, label: Option<String>) -> Option<String> {
    let Address { base, index, scale, displacement, size } = address;
    if size == Size::Bits16 || instruction.sib.is_some_and(|sib| sib.index == NO_INDEX && scale != 0) {
        return None;
    }
    let registers = sum_text(Address { displacement: 0, ..address });
    // In a sigil, a name that is also hex is a number, and some signs end a name.
    let is_term = |label: &String| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_$@%.".contains(&byte);
        let is_like_register =
            REGISTERS.iter().any(|register| label.starts_with(register)) || label.find('-') == Some(2);
        label.bytes().all(is_plain)
            && !label.bytes().all(|byte| byte.is_ascii_hexdigit())
            && !is_like_register
            && !label.starts_with("xmm")
    };
    let Some(base) = base else {
        let offset = label.filter(is_term).unwrap_or_else(|| format!("{:#x}", displacement as u32));
        return index.map(|index| format!("*({offset} + {}<<{scale})", REGISTERS[usize::from(index)]));
    };
    if let Some(label) = label {
        let has_sib = instruction.sib.is_some();
        let sigil = if has_sib == (base == ESP || base == EBP || index.is_some()) {
            format!("*({label} + {registers})")
        } else {
            format!("*[{label} + {registers}]")
        };
        return (is_term(&label) && (!has_sib || base == ESP || base == EBP || index.is_some())).then_some(sigil);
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
