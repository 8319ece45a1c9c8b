//! The first pass over a file: enters the name of every `fn`, `sig`, `type` and `const`.

use std::collections::hash_map::Entry;

use subx::Diagnostic;

use super::runtime::TYPES_SHARED_WITH_PROGRAM;
use super::tables::{Table, TableId};
use super::types::Type;
use super::{Constant, ConstantValue, Field, Function, Program, Record, RecordId, Side};
use crate::problem::{Checked, kinds};
use crate::syntax::bindings::Binding;
use crate::syntax::declarations::{self, Declaration, Subject};
use crate::syntax::types::is_built_in;
use crate::syntax::{File, Word};

struct Scanner<'s, 'a> {
    program: &'s mut Program<'a>,
    file: File<'a>,
    side: Side,
}

impl<'a> Program<'a> {
    pub(super) fn scan(&mut self, file: File<'a>, side: Side, diagnostics: &mut Vec<Diagnostic>) {
        let mut scanner = Scanner { program: self, file, side };
        let lost = declarations::read(file, diagnostics, |declaration, diagnostics| match declaration.subject {
            Subject::Function | Subject::Sig => scanner.function(declaration),
            Subject::Record => scanner.record(declaration, diagnostics),
            Subject::Constant(value) => {
                let value = value.map_or(ConstantValue::Refused, ConstantValue::Literal);
                scanner.constant(declaration.name, value).and(declaration.soundness)
            }
            Subject::Table(type_text) => scanner.table(declaration, type_text),
        });
        self.lost_names.extend(lost);
    }
}

impl<'a> Scanner<'_, 'a> {
    fn function(&mut self, declaration: Declaration<'a>) -> Checked {
        let Declaration { name, header, body, subject, soundness } = declaration;
        let is_reserved = name.starts_with(b"break") || name.starts_with(b"loop") || name == b"lookup";
        if is_reserved && self.side == Side::Program {
            return Err(self.file.refuse(&kinds::RESERVED_FUNCTION_NAME, name));
        }
        let id = self.program.functions.len() as u32;
        self.program.functions.push(Function {
            name,
            span: self.file.span(name),
            is_in_library: self.side == Side::Library,
            has_body: subject == Subject::Function,
            outputs: Vec::new(),
            header,
            body,
            is_readable: soundness.is_ok(),
            is_broken: soundness.is_err(),
            result_must_be_used: false,
            parameters: 0..0,
            results: 0..0,
        });
        let first = *self.program.namespaces[self.side as usize].functions.entry(name).or_insert(id);
        if first != id {
            // A call may mean either definition.
            self.program.functions[first as usize].is_broken = true;
            return Err(self.file.defined_twice("function", name, self.program.function(first).span));
        }
        soundness
    }

    fn record(&mut self, declaration: Declaration<'a>, diagnostics: &mut Vec<Diagnostic>) -> Checked {
        let Declaration { name, mut body, soundness, .. } = declaration;
        soundness?;
        if is_built_in(name) {
            return Err(self.file.refuse(&kinds::RESERVED_TYPE_NAME, name));
        }
        let id = self.program.records.len() as u32;
        let first = *self.program.namespaces[self.side as usize].records.entry(name).or_insert(id);
        if first != id {
            self.program.records[first as usize].is_broken = true;
            return Err(self.file.defined_twice("type", name, self.program.record(first).span));
        }
        let (span, is_in_library) = (self.file.span(name), self.side == Side::Library);
        // The library keeps addresses in the ints of the types that it shares with the program.
        let is_leaf = !TYPES_SHARED_WITH_PROGRAM.contains(&name);
        let mut record = Record { name, is_in_library, size: 0, is_leaf, fields: Vec::new(), span, is_broken: false };
        let mut words = Vec::new();
        while body.read(&mut words) && words != [b"}"] {
            if let Err(refusal) = self.field(id, &mut record, &words) {
                record.is_broken = true;
                self.file.blame_odd_character(refusal, &words).report(diagnostics);
            }
        }
        self.program.records.push(record);
        Ok(())
    }

    fn field(&mut self, id: RecordId, record: &mut Record<'a>, words: &[Word<'a>]) -> Checked {
        let field = declarations::field(self.file, words)?;
        let position = record.fields.len() as u32;
        let first = *self.program.field_positions.entry((id, field.name)).or_insert(position);
        if first != position {
            let first = self.file.span(record.fields[first as usize].name);
            return Err(self.file.defined_twice("field", field.name, first));
        }
        let Binding { name, type_text, .. } = field;
        record.fields.push(Field { name, offset: 0, type_text, ty: Type::REFUSED, length: None });
        Ok(())
    }

    fn table(&mut self, declaration: Declaration<'a>, type_text: Word<'a>) -> Checked {
        let Declaration { name, body, soundness, .. } = declaration;
        soundness?;
        self.constant(name, ConstantValue::Table(self.program.tables.len() as TableId))?;
        let (file, side) = (self.file, self.side);
        self.program.tables.push(Table { file, side, type_text, body, ty: Type::REFUSED, elements: Vec::new() });
        Ok(())
    }

    fn constant(&mut self, name: Word<'a>, value: ConstantValue<'a>) -> Checked {
        match self.program.namespaces[self.side as usize].constants.entry(name) {
            Entry::Occupied(first) => Err(self.file.defined_twice("constant", name, first.get().span)),
            Entry::Vacant(entry) => {
                entry.insert(Constant { value, span: self.file.span(name) });
                Ok(())
            }
        }
    }
}
