//! Words what the table says about its rows: for `explain`, and as the manual's reference.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::x86::notation::{flag_names, kind_name, opcode_words, prefix_word, register_name};
use crate::x86::{Access, Bank, Effects, Family, Flags, Operand, Place, Prefix, REGISTERS, ROWS, Row};

/// With more rows than this, each gets one line.
const MOST_IN_FULL: usize = 3;

/// Appends one labelled line of an answer.
pub fn fact(text: &mut String, label: &str, value: &str) {
    let _ = writeln!(text, "  {label:<9} {value}");
}

fn listed(items: Vec<String>) -> String {
    if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }
}

/// The kinds of word that must follow the opcode and subop.
fn operand_kinds(row: &Row) -> Vec<String> {
    let mode = row.rm().map(|_| "mod".to_owned());
    let operands = [row.rm().or(row.memory()), row.reg(), row.trailer(), row.second_trailer()];
    mode.into_iter().chain(operands.into_iter().flatten().filter_map(kind_name)).collect()
}

/// `81 0/subop/add mod rm32 imm32`.
pub fn synopsis(row: &Row) -> String {
    [vec![opcode_words(row)], operand_kinds(row)].concat().join(" ")
}

/// What a row reads, and what it writes, with each operand as `name` calls it.
pub fn accesses(row: &Row, name: impl Fn(&Operand) -> String) -> [Vec<String>; 2] {
    let side = |is_accessed: fn(Access) -> bool, implicit: u8, x87: u8, effect| {
        let is_constant = |operand: &&Operand| operand.place.is_trailer() || operand.place == Place::One;
        let operands = row.operands().iter().filter(|operand| is_accessed(operand.access) && !is_constant(operand));
        let mut items: Vec<_> = operands.map(&name).collect();
        items.extend((0..8).filter(|number| implicit >> number & 1 != 0).map(|number| REGISTERS[number].to_owned()));
        items.extend((0..8).filter(|number| x87 >> number & 1 != 0).map(|number| format!("st{number}")));
        items.extend(row.effects.has(effect).then(|| "memory".to_owned()));
        items
    };
    [
        side(Access::reads, row.implicit_reads, row.x87_reads, Effects::LOADS),
        side(Access::writes, row.implicit_writes, row.x87_writes, Effects::STORES),
    ]
}

fn operand_name(operand: &Operand) -> String {
    match operand.place {
        Place::Fixed(number) | Place::OtherFixed(_, number) => register_name(operand, number).to_owned(),
        _ => kind_name(operand).unwrap_or_default(),
    }
}

fn flag_effects(row: &Row) -> String {
    let defined = Flags(row.flags_written.0 & !row.flags_undefined.0);
    let groups = [("tests", row.flags_read), ("sets", defined), ("leaves undefined", row.flags_undefined)];
    let present = groups.into_iter().filter(|(_, flags)| flags.0 != 0);
    let mut phrases: Vec<_> = present.map(|(verb, flags)| format!("{verb} {}", flag_names(flags).join(" "))).collect();
    phrases.extend(row.effects.has(Effects::COUNT_GUARDS_FLAGS).then(|| "a count of 0 changes none".to_owned()));
    phrases.join("; ")
}

/// Appends the lines that say what a row does and needs.
pub fn write_meaning(text: &mut String, row: &Row) {
    fact(text, "meaning", &format!("{} (Intel: {})", row.help(), row.mnemonic()));
    let subop = row.subop.map(|subop| format!("{subop}/subop"));
    fact(text, "needs", &listed(subop.into_iter().chain(operand_kinds(row)).collect()));
    let notes = notes(row);
    if !notes.is_empty() {
        fact(text, "notes", &notes.join("; "));
    }
}

/// The limits and prefixes of a row.
fn notes(row: &Row) -> Vec<String> {
    let mut notes = Vec::new();
    match row.rm() {
        Some(Operand { place: Place::Memory, access: Access::None, .. }) => notes.push("memory only".to_owned()),
        Some(Operand { place: Place::Memory, width, .. }) => notes.push(format!("{} bytes of memory", width.bytes())),
        Some(Operand { place: Place::Direct(_), .. }) => notes.push("a register only".to_owned()),
        _ => {}
    }
    if row.operand_size.is_some() && !row.is_16_bit_form() {
        notes.push("16-bit after 66".to_owned());
    }
    if row.effects.has(Effects::LOCKABLE) {
        notes.push("can be locked".to_owned());
    }
    if row.effects.has(Effects::PRIVILEGED) {
        notes.push("faults under Linux".to_owned());
    }
    notes
}

/// Appends the lines that say what a row affects.
pub fn write_effects(text: &mut String, row: &Row, [reads, writes]: [Vec<String>; 2]) {
    for (label, mut items) in [("reads", reads), ("writes", writes)] {
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.clone()));
        fact(text, label, &listed(items));
    }
    let flags = flag_effects(row);
    fact(text, "flags", if flags.is_empty() { "unchanged" } else { &flags });
}

/// The bytes of a row, with its ModR/M byte in bits.
fn layout(row: &Row) -> String {
    let mut parts = vec![row.opcode.to_string()];
    if let Some(rm) = row.rm().and_then(kind_name) {
        let middle = row.reg().and_then(kind_name).unwrap_or_else(|| format!("{:03b}", row.subop.unwrap_or(0)));
        parts.push(format!("ModR/M (mod {middle} {rm}), a SIB and a displacement if the address needs them"));
    }
    let absolute = row.memory().filter(|_| row.is_absolute());
    parts.extend([absolute, row.trailer(), row.second_trailer()].into_iter().flatten().filter_map(kind_name));
    parts.join(", ")
}

fn describe_in_full(row: &Row) -> String {
    let mut text = format!("{}\n", synopsis(row));
    write_meaning(&mut text, row);
    fact(&mut text, "bytes", &layout(row));
    write_effects(&mut text, row, accesses(row, operand_name));
    text
}

pub fn describe(rows: &[&Row]) -> String {
    if rows.len() <= MOST_IN_FULL {
        return rows.iter().map(|row| describe_in_full(row)).collect::<Vec<_>>().join("\n");
    }
    let width = |text: fn(&Row) -> String| rows.iter().map(|row| text(row).len()).max().unwrap_or(0);
    let (synopsis_width, mnemonic_width) = (width(synopsis), width(Row::mnemonic));
    let mut text = String::new();
    for group in group_by_flags(rows) {
        for row in &group {
            let _ = writeln!(
                text,
                "{:<synopsis_width$}  {:<mnemonic_width$}  {}",
                synopsis(row),
                row.mnemonic(),
                row.help()
            );
        }
        let flags = flag_effects(group[0]);
        fact(&mut text, "flags", if flags.is_empty() { "unchanged" } else { &flags });
    }
    let example = rows[0].subop.map_or(rows[0].opcode.to_string(), |subop| format!("{} {subop}", rows[0].opcode));
    text + &format!("\nFor one in full, give its opcode: subx explain {example}\n")
}

fn group_by_flags<'a>(rows: &[&'a Row]) -> Vec<Vec<&'a Row>> {
    let mut groups: Vec<Vec<&Row>> = Vec::new();
    for row in rows {
        match groups.iter_mut().find(|group| flag_effects(group[0]) == flag_effects(row)) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    groups
}

const REFERENCE_INTRODUCTION: &str = "\
# Opcodes

Every instruction that SubX accepts. This page is generated from the table in `subx/src/x86/table/`; after changing
that, run `INSTA_UPDATE=always cargo test --test e2e opcode_reference`.

A sigil such as `%eax` or `*(ebp+8)` can stand for `mod` and `rm32`. The name after an opcode is a comment, which has no
part in the bytes. Under Reads and Writes, *memory* is memory that no operand names, such as the stack. `subx explain`
gives the same facts on the command line: see [the workbench](workbench.md).

- Two immediates are written in the order of their bytes: `ea/jump-far Start/imm32 8/imm16`.
- An MMX register is written as a number: `0f fe 3/mod 1/rm32/mm1 0/r32/mm0`.
- Of the x87's instructions that hold a register's number in their second byte, the one for st1 is listed. That byte
  may also be written as fields: `d9 c9` is `d9 1/subop 3/mod 1/rm32`.

## Prefixes

Prefixes are words before the opcode, in any order, and at most one of each kind.

| Prefix | What it does |
|---|---|
";

const SIZE_PREFIXES: &str = "
In a 16-bit form, `imm32` becomes `imm16`, and a jump's `disp32` becomes `disp16`. A 16-bit address has no SIB byte and
takes `disp16` for `disp32`; its `rm32` from 0 to 7 is bx+si, bx+di, bp+si, bp+di, si, di, bp and bx, but `0/mod 6/rm32`
is a `disp16` alone, which 16-bit code may write as `*Label`.
";

const FAMILIES: [(Family, &str); 9] = [
    (Family::Arithmetic, "Arithmetic and logic"),
    (Family::Bits, "Shifts, bits and flags"),
    (Family::Copies, "Copies and the stack"),
    (Family::Control, "Jumps, conditions and traps"),
    (Family::Strings, "Strings"),
    (Family::System, "Segments and the system"),
    (Family::X87, "The x87"),
    (Family::Floats, "SSE and SSE2 on floats"),
    (Family::Vectors, "MMX and SSE2 on integers"),
];

/// Whether the reference lists a row, or leaves it to be understood from another.
fn is_listed(row: &Row) -> bool {
    let has_register_in_opcode = row.operands().iter().any(|it| matches!(it.place, Place::OtherFixed(Bank::X87, _)));
    !row.is_16_bit_form() && (!has_register_in_opcode || row.opcode.number() & 7 == 1)
}

/// The text of docs/opcodes.md.
pub fn opcode_reference() -> String {
    let mut text = String::from(REFERENCE_INTRODUCTION);
    for kind in [Prefix::Lock, Prefix::Repeat, Prefix::Segment, Prefix::OperandSize, Prefix::AddressSize] {
        let bytes = (0..=u8::MAX).filter(|&byte| Prefix::of(byte) == Some(kind));
        let words: Vec<_> = bytes.map(|byte| format!("`{}`", prefix_word(byte))).collect();
        let _ = writeln!(text, "| {} | {} |", words.join(" "), kind.help());
    }
    text += SIZE_PREFIXES;
    for (family, title) in FAMILIES {
        let _ = writeln!(text, "\n## {title}\n\n| Instruction | Intel | Meaning | Reads | Writes | Flags | Notes |");
        text += "|---|---|---|---|---|---|---|\n";
        for row in ROWS.iter().filter(|row| row.family == family && is_listed(row)) {
            let [reads, writes] = accesses(row, operand_name).map(|items| items.join(" "));
            let (synopsis, mnemonic, flags) = (synopsis(row), row.mnemonic(), flag_effects(row));
            let (help, notes) = (row.help().replace('*', "\\*").replace('<', "\\<"), notes(row).join("; "));
            let _ = writeln!(text, "| `{synopsis}` | {mnemonic} | {help} | {reads} | {writes} | {flags} | {notes} |");
        }
    }
    text
}
