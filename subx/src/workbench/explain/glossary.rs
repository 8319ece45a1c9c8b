//! The words of SubX that are not instructions: kinds of operand, registers and flags.

use crate::x86::{BYTE_REGISTERS, FLOAT_REGISTERS, REGISTERS};

/// The spellings of a term, and what it is.
const TERMS: &[(&[&str], &str)] = &[
    (
        &["modrm", "modr/m"],
        "ModR/M is the byte after most opcodes: 2 bits of mod, 3 of r32 or subop, and 3 of rm32.\n\
         mod and rm32 give an operand in a register or in memory; the middle field gives another in a register.",
    ),
    (
        &["mod"],
        "mod is the top 2 bits of the ModR/M byte. It says what rm32 means.\n\
         \x20 0/mod  *rm32            but 5/rm32 means *disp32\n\
         \x20 1/mod  *(rm32+disp8)\n\
         \x20 2/mod  *(rm32+disp32)\n\
         \x20 3/mod  the register itself\n\
         Unless mod is 3, 4/rm32 means that a SIB byte gives the address.",
    ),
    (
        &["rm32", "xm32"],
        "rm32 is the low 3 bits of the ModR/M byte. With mod, it gives an operand in a register or in memory.\n\
         With 3/mod it is a register's number, and otherwise that of the register that holds the address.\n\
         In an address, 4/rm32 calls for a SIB byte, and 5/rm32 with 0/mod for just a disp32.\n\
         xm32 is the same field where 3/mod means an xmm register.\n\
         A sigil fills in both fields: %eax, *eax, *Label, *(eax+4), *[eax+4].\n{registers}",
    ),
    (
        &["r32", "x32"],
        "r32 is the middle 3 bits of the ModR/M byte: the number of a register operand.\n\
         x32 is the same field for an xmm register.\n{registers}",
    ),
    (
        &["subop"],
        "subop is the middle 3 bits of the ModR/M byte, for an opcode that has no r32: it selects the operation.\n\
         `subx explain 81` lists those of opcode 81.",
    ),
    (
        &["sib", "base", "index", "scale"],
        "SIB is the byte after a ModR/M byte that has 4/rm32 and a mod other than 3:\n\
         2 bits of scale, 3 of index and 3 of base. The address is base + index<<scale, plus mod's displacement.\n\
         4/index means no index. 5/base with 0/mod means no base, and a disp32.\n{registers}",
    ),
    (
        &["disp", "disp8", "disp16", "disp32", "displacement"],
        "A displacement is a signed number of 1 byte (disp8) or 4 (disp32), low byte first.\n\
         In an address it is added to the registers. In a jump or call it is the distance from the next instruction,\n\
         which the assembler works out when it is given a label. A disp16 is for 16-bit code.",
    ),
    (
        &["imm", "imm8", "imm16", "imm32", "immediate"],
        "An immediate is a constant of 1 byte (imm8), 2 (imm16) or 4 (imm32) at the end of an instruction, low byte first.\n\
         As an imm32, a label or a string stands for its address.",
    ),
    (
        &["sigil", "%", "*"],
        "A sigil stands for mod, rm32, and any SIB and displacement.\n\
         \x20 %eax               the register\n\
         \x20 *eax, *Label       memory at that address\n\
         \x20 *(eax+ecx<<2+8)    memory at that sum; any displacement is a disp32\n\
         \x20 *[eax+ecx<<2+8]    the same, in its shortest encoding\n\
         \x20 *(Table+ecx<<2)    a label or a constant may be the offset, and the base may be left out",
    ),
    (
        &["{", "}", "break", "loop"],
        "`{` and `}` enclose a block, and emit nothing. As the target of a jump, `loop` is the start of the\n\
         innermost block and `break` its end.",
    ),
    (
        &["==", "segment"],
        "`== NAME ADDRESS` opens a segment. The one named code holds instructions, and any other data.",
    ),
    (&["bytes"], "`bytes 0f 01 d0` puts bytes in the code without checking them."),
    (&["const"], "`const Width 0x50` names a number, for the whole program. The name stands wherever a number could."),
    (
        &["sum", "[", "]"],
        "A sum, such as `[End - Start]/imm32`, joins numbers, constants and labels by `+ - * << >> &`,\n\
         with a blank on each side and by C's precedence.",
    ),
    (
        &["macro"],
        "`macro NAME PARAMETER... {` starts some lines, and `}` ends them. `(NAME ARGUMENT...)` then stands for those,\n\
         with each parameter replaced. The `$` labels that they define are new in each use.",
    ),
    (&["text"], "`text \"hello\\n\"` puts the bytes of a string here, with no size before them."),
    (
        &["reserve"],
        "`reserve 0x100` is that many zeros. At the end of a writable segment they take no room in the file.",
    ),
    (
        &["align"],
        "`align 0x10` fills up to the next multiple of a power of two: with no-ops in code, or else with zeros.",
    ),
    (&["pad-to"], "`pad-to 0x7dfe` fills up to an address: with no-ops in code, or else with zeros."),
    (&["bits"], "After `bits 16`, and until `bits 32`, instructions are read as in real mode. It needs `--flat`."),
    (&["rwx"], "`== NAME ADDRESS rwx` opens a segment that may be both written and run."),
    (
        &["cf"],
        "CF, the carry flag: the unsigned result did not fit. After a compare, the first operand is below the second.",
    ),
    (&["zf"], "ZF, the zero flag: the result is 0. After a compare, the operands are equal."),
    (&["sf"], "SF, the sign flag: the top bit of the result."),
    (&["of"], "OF, the overflow flag: the signed result did not fit. After a compare, SF != OF means less."),
    (
        &["pf"],
        "PF, the parity flag: the result's low byte has an even number of 1s. After a float compare, one is a NaN.",
    ),
    (&["af"], "AF, the adjust flag: there was a carry out of the low 4 bits."),
    (&["df"], "DF, the direction flag: when it is set, the string instructions step backward."),
];

/// Intel's other names for a condition, and the one that the table uses.
#[rustfmt::skip]
const CONDITION_SYNONYMS: [(&str, &str); 14] = [
    ("z", "e"), ("nz", "ne"), ("c", "b"), ("nc", "ae"), ("nae", "b"), ("nb", "ae"), ("na", "be"), ("nbe", "a"),
    ("nge", "l"), ("nl", "ge"), ("ng", "le"), ("nle", "g"), ("pe", "p"), ("po", "np"),
];

pub fn usual_spelling(word: &str) -> String {
    let respelled = ["j", "set", "cmov"].into_iter().find_map(|stem| {
        let (_, usual) = CONDITION_SYNONYMS.iter().find(|(synonym, _)| word.strip_prefix(stem) == Some(synonym))?;
        Some(format!("{stem}{usual}"))
    });
    respelled.unwrap_or_else(|| word.to_owned())
}

pub fn terms() -> impl Iterator<Item = String> {
    TERMS.iter().flat_map(|(spellings, _)| spellings.iter().copied()).chain(REGISTERS).map(str::to_owned)
}

pub fn look_up(word: &str) -> Option<String> {
    let classes = [REGISTERS, BYTE_REGISTERS, FLOAT_REGISTERS];
    let table_line = |cells: [String; 8]| cells.map(|cell| format!("  {cell:<4}")).concat().trim_end().to_owned();
    let lines =
        [std::array::from_fn(|number| number.to_string())].into_iter().chain(classes.map(|it| it.map(str::to_owned)));
    let registers = format!("The registers' numbers:\n{}", lines.map(table_line).collect::<Vec<_>>().join("\n"));

    let name = word.trim_start_matches('%');
    if let Some(number) = classes.iter().find_map(|names| names.iter().position(|known| *known == name)) {
        return Some(format!(
            "{name} is register {number}. The instruction decides which row of these a number means.\n{registers}\n"
        ));
    }
    let (_, text) = TERMS.iter().find(|(spellings, _)| spellings.contains(&word))?;
    Some(text.replace("{registers}", &registers) + "\n")
}
