//! Writes the program's tables. They lie in the code segment, so the processor stops a write to one.

use std::io::Write;

use super::code::quote;
use crate::program::Program;
use crate::program::tables::{Table, TableId};
use crate::program::types::Type;
use crate::syntax::literals::{Literal, decode_string};

/// No function's label starts with `$`, and every label that is local to one has a colon.
pub fn table_label(id: TableId) -> String {
    format!("$$table.{id}")
}

pub fn write_tables(program: &Program, text: &mut Vec<u8>) {
    for (id, table) in (0..).zip(&program.tables) {
        write_table(id, table, text);
    }
}

fn write_table(id: TableId, table: &Table, text: &mut Vec<u8>) {
    let label = table_label(id);
    let _ = writeln!(text, "\n  align 4\n{label}:\n  bytes {:#x}/imm32", table.size());
    for (position, element) in table.elements.iter().enumerate() {
        let _ = match element.as_word() {
            None => writeln!(text, "  bytes {label}.{position}/imm32"),
            Some(byte) if table.element_type() == Type::BYTE => writeln!(text, "  bytes {byte:#x}/imm8"),
            Some(word) => writeln!(text, "  bytes {word:#x}/imm32"),
        };
    }
    for (position, element) in table.elements.iter().enumerate() {
        let Literal::Text(quoted) = element else { continue };
        let mut bytes = Vec::new();
        let _ = decode_string(quoted, |byte| bytes.push(byte));
        let _ = write!(text, "{label}.{position}:\n  bytes {:#x}/imm32\n  text ", bytes.len());
        quote(&bytes, text);
        text.push(b'\n');
    }
}
