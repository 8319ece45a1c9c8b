//! Writes the `#@` comments that tie code to its source. `docs/marks.md` has the notation.

use super::Translator;
use super::code::{Code, Location, quote};
use crate::check::body::{Statement, Variable};
use crate::program::Program;

/// Marks are comments, so text that goes straight to the assembler leaves out those that the executable will not show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marks {
    None,
    Terse,
    /// Each line's mark also quotes it, for people.
    WithSource,
}

impl Translator<'_> {
    pub(super) fn mark_statement(&mut self, statement: &Statement) {
        self.line = statement.line;
        self.mark_line(statement.line, statement.text);
    }

    pub(super) fn mark_line(&mut self, line: u32, text: &[u8]) {
        if self.marks == Marks::None {
            return;
        }
        self.code.indent();
        self.code.put("#@ ");
        self.code.decimal(line);
        if self.marks == Marks::WithSource && !text.is_empty() {
            self.code.put(" | ");
            self.code.put(text);
        }
        self.code.end_line();
    }

    pub(super) fn mark_outputs(&mut self) {
        if self.marks == Marks::None {
            return;
        }
        let function = self.program.function(self.function);
        for (&register, result) in function.outputs.iter().zip(self.program.results(function)) {
            self.code.indent();
            self.code.put("#@ output ");
            self.code.register_name(register);
            self.code.put(" ");
            self.code.put(result.type_text);
            self.code.end_line();
        }
    }

    pub(super) fn mark_variable(&mut self, variable: &Variable, home: Location) {
        if self.marks == Marks::None {
            return;
        }
        self.marked_variables += 1;
        self.code.indent();
        self.code.put("#@ var ");
        self.code.put(variable.name);
        self.code.put(" ");
        match home {
            Location::Word(_, offset) => {
                self.code.put(if offset < 0 { "ebp-" } else { "ebp+" });
                self.code.decimal(offset.unsigned_abs());
            }
            _ => home.register().into_iter().for_each(|register| self.code.register_name(register)),
        }
        end_with_type(&mut self.code, variable.size, variable.type_text);
    }

    /// Ends the scope of all but the first `remaining` variables.
    pub(super) fn mark_drop(&mut self, remaining: u32) {
        if self.marked_variables > remaining {
            self.code.indent();
            self.code.put("#@ drop ");
            self.code.decimal(self.marked_variables - remaining);
            self.code.end_line();
            self.marked_variables = remaining;
        }
    }
}

fn end_with_type(code: &mut Code, number: u32, type_text: &[u8]) {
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
            end_with_type(&mut code, field.offset, field.type_text);
        }
    }
    code.text
}
