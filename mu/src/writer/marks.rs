//! The `#@` comments that both back ends and the linker write. `docs/marks.md` has the notation.

use super::code::{Code, quote};
use crate::program::{Field, Program};
use crate::syntax::types::parse;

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
            end_with_type(&mut code, field.offset, &field_type(field));
        }
    }
    code.text
}

/// As written, except that the length of an array is a number even where the source names a constant.
fn field_type(field: &Field) -> Vec<u8> {
    match (field.length, parse(field.type_text).ok().and_then(|syntax| syntax.capacity)) {
        (Some(length), Some(word)) => {
            let before = &field.type_text[..word.as_ptr().addr() - field.type_text.as_ptr().addr()];
            [before, format!("{length})").as_bytes()].concat()
        }
        _ => field.type_text.to_vec(),
    }
}
