//! What an auditor reads in bootstrap/seed/ must be true: the offsets and instructions in the comments, and the table in the docs.

use crate::seed::{Chain, compiler_text, core_subx_text};
use crate::support::read_text;
use iced_x86::{Decoder, DecoderOptions, Instruction, OpKind};
use std::collections::HashMap;

const LOAD_ADDRESS: usize = 0x0900_0000;

/// The instruction in a line's comment, which has the form `# INSTRUCTION ; REASON`.
fn stated_instruction(line: &str) -> Option<&str> {
    Some(line.split_once("  # ")?.1.split_once(" ; ")?.0.trim())
}

fn words(text: &str) -> Vec<&str> {
    text.split(|character| " ,+*[]".contains(character)).filter(|word| !word.is_empty()).collect()
}

/// Checks the mnemonic, and the registers in their order.
fn check_instruction(instruction: &Instruction, stated: &str) {
    let name = |value: &dyn std::fmt::Debug| format!("{value:?}").to_lowercase();
    let stated_words = words(stated);
    let mnemonic = stated_words.iter().find(|word| !word.starts_with("rep")).unwrap();
    assert_eq!(*mnemonic, name(&instruction.mnemonic()), "{stated}");
    if instruction.is_string_instruction() {
        return;
    }
    let registers = (0..instruction.op_count()).flat_map(|operand| match instruction.op_kind(operand) {
        OpKind::Register => vec![instruction.op_register(operand)],
        OpKind::Memory => vec![instruction.memory_base(), instruction.memory_index()],
        _ => vec![],
    });
    let decoded: Vec<_> = registers.map(|register| name(&register)).filter(|name| name != "none").collect();
    let known = words("eax ecx edx ebx esp ebp esi edi al cl dl bl");
    let named: Vec<_> = stated_words.iter().map(|word| word.split('-').next().unwrap()).collect();
    assert_eq!(named.into_iter().filter(|word| known.contains(word)).collect::<Vec<_>>(), decoded, "{stated}");
}

#[test]
fn hex_comments_match_the_bytes() {
    for path in ["bootstrap/seed/seed.hex", "bootstrap/seed/runner.hex", "bootstrap/seed/assembler.hex"] {
        let text = read_text(path);
        let mut labels = HashMap::new();
        let mut commented = Vec::new();
        let mut offset = 0;
        for line in text.lines() {
            if let ["#", stated, label] = words(line)[..]
                && let Some(label) = label.strip_suffix(':')
            {
                assert_eq!(usize::from_str_radix(stated, 16), Ok(offset), "{path}: {line}");
                assert!(labels.insert(label, offset).is_none(), "{path}: {line}");
            }
            let digits = line.split('#').next().unwrap().split_whitespace();
            let bytes: Vec<_> = digits.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect();
            let start = offset;
            offset += bytes.len();
            if let Some(stated) = stated_instruction(line).filter(|_| !bytes.is_empty()) {
                commented.push((start, bytes, stated));
            }
        }
        assert!(commented.len() > 50);
        for (start, bytes, stated) in commented {
            check_hex_line(start, &bytes, stated, &labels);
        }
    }
}

fn check_hex_line(start: usize, bytes: &[u8], stated: &str, labels: &HashMap<&str, usize>) {
    let label = labels.get(words(stated).last().unwrap()).copied();
    let last_word = bytes.last_chunk().map(|word| u32::from_le_bytes(*word) as usize);
    if stated.starts_with("offset ") {
        return assert_eq!(last_word, label, "{stated}");
    }
    if !stated.starts_with("address ") {
        let instruction = Decoder::with_ip(32, bytes, start as u64, DecoderOptions::NONE).decode();
        assert_eq!(instruction.len(), bytes.len(), "{stated}");
        check_instruction(&instruction, stated);
        if instruction.op0_kind() == OpKind::NearBranch32 {
            return assert_eq!(Some(instruction.near_branch32() as usize), label, "{stated}");
        }
    }
    if let Some(label) = label {
        assert_eq!(last_word, Some(LOAD_ADDRESS + label), "{stated}");
    }
}

#[test]
fn the_compilers_comments_match_its_code() {
    let Some(chain) = Chain::build() else { return };
    let executable = chain.scratch.read("compiler");
    let mut decoder = Decoder::new(32, &executable[0x74..], DecoderOptions::NONE);
    let mut is_code = true;
    for line in compiler_text().lines() {
        if line.starts_with("== ") {
            is_code = line.starts_with("== code");
        } else if is_code && line.starts_with("  ") {
            check_instruction(&decoder.decode(), stated_instruction(line).expect(line));
        }
    }
    assert!(decoder.position() > 1000);
}

#[test]
fn the_table_in_the_docs_is_true() {
    let Some(chain) = Chain::build() else { return };
    let page = read_text("docs/bootstrap.md").replace(',', "");
    let mut total = 0;
    for (file, text, program) in [
        ("seed.hex", read_text("bootstrap/seed/seed.hex"), "seed"),
        ("runner.hex", read_text("bootstrap/seed/runner.hex"), "runner"),
        ("assembler.hex", read_text("bootstrap/seed/assembler.hex"), "assembler"),
        ("compiler/*.subx", compiler_text(), "compiler"),
    ] {
        let lines = text.lines().count();
        let row = format!("| `bootstrap/seed/{file}` | {lines} | {} |", chain.scratch.read(program).len());
        assert!(page.contains(&row), "docs/bootstrap.md lacks the row {row}");
        total += lines;
    }
    let core = core_subx_text().lines().count();
    assert!(core < 400 && page.contains("scan.subx` | under 400 |"), "the core has {core} lines of SubX");
    assert!(total + core < 3200 && page.contains("under 3200 lines"), "the chain has {} lines", total + core);
}
