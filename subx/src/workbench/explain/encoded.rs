//! Explains one encoded instruction: its operands, its bytes field by field, and what it affects.

use super::rows::{accesses, fact, write_effects, write_meaning};
use crate::x86::decode::Instruction;
use crate::x86::notation::{
    hex_bytes, instruction_text_with, kind_name, number, prefix_word, register_name, register_word, rm_word, sib_words,
    sum_text,
};
use crate::x86::{Operand, Place, Prefix, REGISTERS};

/// The labels and strings in a line, whose bytes only a whole program would settle.
#[derive(Default)]
pub struct Unresolved {
    pub displacement: Option<String>,
    pub trailer: Option<String>,
}

impl Unresolved {
    pub fn title(&self, instruction: &Instruction) -> String {
        let trailer = self.trailer.clone().unwrap_or_else(|| number(instruction.trailer));
        instruction_text_with(instruction, &|_| self.displacement.clone(), trailer)
    }
}

/// Some bytes of an instruction that have one purpose.
struct Part {
    bytes: String,
    name: String,
    meaning: String,
}

pub fn describe(title: &str, instruction: &Instruction, code: &[u8], names: Unresolved) -> String {
    let row = instruction.row;
    let mut text = format!("{title}\n");
    write_meaning(&mut text, row);

    let value_of = |operand: &Operand| operand_value(instruction, operand, &names);
    let given = row.operands().iter().filter_map(|it| Some(format!("{} is {}", kind_name(it)?, value_of(it))));
    let given: Vec<_> = given.collect();
    if !given.is_empty() {
        fact(&mut text, "here", &given.join(", "));
    }

    let parts = parts(instruction, code, &names);
    fact(&mut text, "bytes", &parts.iter().map(|part| part.bytes.as_str()).collect::<Vec<_>>().join(" "));
    for Part { bytes, name, meaning } in parts {
        fact(&mut text, "", format!("{bytes:<11}  {name:<6}  {meaning}").trim_end());
    }

    let [mut reads, writes] = accesses(row, value_of);
    let in_address = instruction.address().into_iter().flat_map(|address| [address.base, address.index]).flatten();
    reads.extend(in_address.map(|register| REGISTERS[usize::from(register)].to_owned()));
    write_effects(&mut text, row, [reads, writes]);
    text
}

fn operand_value(instruction: &Instruction, operand: &Operand, names: &Unresolved) -> String {
    if let Some(register) = instruction.register(operand.place) {
        return register_name(operand, register).to_owned();
    }
    if instruction.row.second_trailer().is_some_and(|second| std::ptr::eq(second, operand)) {
        return number(instruction.second_trailer.into());
    }
    let is_memory = operand.place.may_be_memory();
    match (instruction.address().filter(|_| is_memory), &names.displacement) {
        (Some(address), None) => format!("*({})", sum_text(address)),
        (Some(address), Some(name)) if address.base.or(address.index).is_none() => format!("*{name}"),
        (Some(address), Some(name)) => format!("*({}+{name})", sum_text(address)),
        (None, _) => names.trailer.clone().unwrap_or_else(|| number(instruction.trailer)),
    }
}

fn parts(instruction: &Instruction, code: &[u8], names: &Unresolved) -> Vec<Part> {
    let row = instruction.row;
    let (mut parts, mut rest) = (Vec::new(), code);
    let mut add = |size: usize, name: &str, meaning: String, unresolved: &Option<String>| {
        let bytes = rest.split_off(..size).unwrap_or_default();
        parts.push(match unresolved {
            Some(label) => Part { bytes: vec!["??"; size].join(" "), name: name.into(), meaning: label.clone() },
            None => Part { bytes: hex_bytes(bytes), name: name.into(), meaning },
        });
    };
    let in_bits = |[top, middle, low]: [u8; 3], words: [String; 3]| {
        format!("{top:02b} {middle:03b} {low:03b}  {}", words.join(" "))
    };

    // Those prefixes that stand right before the opcode and are part of it are shown with it.
    let prefix_count = code.iter().take_while(|&&byte| Prefix::of(byte).is_some()).count();
    let opcode_end = prefix_count + row.opcode.without_prefixes().len();
    let is_whole = code[..opcode_end].ends_with(row.opcode.bytes());
    let opcode_start = if is_whole { opcode_end - row.opcode.bytes().len() } else { prefix_count };
    for &byte in &code[..opcode_start] {
        let help = Prefix::of(byte).map_or("", Prefix::help);
        add(1, "prefix", format!("{} {help}", prefix_word(byte)), &None);
    }
    add(opcode_end - opcode_start, "opcode", String::new(), &None);
    if let (Some(modrm), Some(operand)) = (instruction.modrm, row.rm()) {
        let mode = match (modrm.mode, instruction.displacement_size) {
            (3, _) => "direct".to_owned(),
            (_, 0) => "indirect".to_owned(),
            (_, size) => format!("indirect+disp{}", size * 8),
        };
        let middle = match (row.reg(), row.subop) {
            (Some(reg), _) => register_word(reg, modrm.reg),
            (None, Some(subop)) => format!("{subop}/subop/{}", row.name()),
            (None, None) => format!("{}/unused", modrm.reg),
        };
        let words = [format!("{}/mod/{mode}", modrm.mode), middle, rm_word(instruction, operand, modrm)];
        add(1, "ModR/M", in_bits([modrm.mode, modrm.reg, modrm.rm], words), &None);
    }
    if let (Some(sib), Some(address)) = (instruction.sib, instruction.address()) {
        add(1, "SIB", in_bits([sib.scale, sib.index, sib.base], sib_words(sib, address)), &None);
    }
    if let size @ 1.. = usize::from(instruction.displacement_size) {
        add(size, &format!("disp{}", size * 8), number(instruction.displacement as u32), &names.displacement);
    }
    if let Some(operand) = row.trailer() {
        let origin = if operand.place == Place::Relative { ", counted from the next instruction" } else { "" };
        let kind = kind_name(operand).unwrap_or_default();
        add(operand.width as usize, &kind, number(instruction.trailer) + origin, &names.trailer);
    }
    if let Some(operand) = row.second_trailer() {
        let kind = kind_name(operand).unwrap_or_default();
        add(operand.width.bytes(), &kind, number(instruction.second_trailer.into()), &None);
    }
    parts
}
