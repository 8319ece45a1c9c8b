//! The `#@` comments that both back ends and the linker write. `docs/marks.md` has the notation.

use super::code::{Code, quote};
use crate::program::Program;

/// Marks are comments, so text that goes straight to the assembler leaves out those that the executable will not show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marks {
    None,
    Terse,
    /// Each line's mark also quotes it, for people.
    WithSource,
}

pub fn end_with_type(code: &mut Code, number: u32, type_text: &[u8]) {
    code.put(" ");
    code.decimal(number);
    code.put(" ");
    code.put(type_text);
    code.end_line();
}

pub fn mark_file(name: &str, text: &mut Vec<u8>) {
    text.extend(b"#@ file ");
    quote(name.as_bytes(), text);
    text.push(b'\n');
}

/// Describes the library's records, or the program's own.
pub fn mark_records(program: &Program, in_library: bool) -> Vec<u8> {
    let mut code = Code::default();
    for record in program.records.iter().filter(|record| record.is_in_library == in_library) {
        code.put("#@ type ");
        code.put(record.name);
        code.put(" ");
        code.decimal(record.size);
        code.end_line();
        for field in &record.fields {
            code.put("#@ field ");
            code.put(field.name);
            match field.length {
                // The source may give the length by a constant's name.
                Some(length) => {
                    let ty = program.spell(field.ty.flattened(), &[]).replace(')', &format!(" {length})"));
                    end_with_type(&mut code, field.offset, ty.as_bytes());
                }
                None => end_with_type(&mut code, field.offset, field.type_text),
            }
        }
    }
    code.text
}
