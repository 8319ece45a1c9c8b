//! Writes the `#@` comments that tie code to its source. `docs/marks.md` has the notation.

use super::Translator;
use crate::check::body::{Statement, Variable};
use crate::writer::code::Location;
use crate::writer::marks::{Marks, end_with_type};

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
        if self.marks == Marks::None || variable.is_temporary() {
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
            Location::Register(register) => self.code.register_name(register),
            _ => unreachable!("a variable is in the frame or in a register"),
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
