//! Gives every field its type and offset, and every record its size. Fields lie in order, each in whole words.

use subx::Diagnostic;

use super::storage::LARGEST_RECORD;
use super::types::{Base, Type, Written};
use super::{Field, Program, Side};
use crate::problem::{Report, kinds};
use crate::syntax::types::Constructor::Array;

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// This many of its fields have their offsets.
    Placing(usize),
    Done,
}

impl Program<'_> {
    pub(super) fn lay_out_records(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        for record in 0..self.records.len() {
            self.read_field_types(record, diagnostics);
        }
        let mut progress = vec![Progress::Waiting; self.records.len()];
        // Each record here waits for the size of the next. Recursion could overflow on a long chain.
        let mut pending = Vec::new();
        for outermost in 0..self.records.len() {
            pending.push(outermost);
            while let Some(&record) = pending.last() {
                match self.place_fields(record, &mut progress, diagnostics) {
                    Some(needed) => pending.push(needed),
                    None => {
                        pending.pop();
                    }
                }
            }
        }
    }

    /// The bytes that a field's value takes, which for an array of bytes may not fill its last word.
    pub fn field_size(&self, field: &Field) -> u32 {
        let size = self.size_of(field.ty.inside(Array).unwrap_or(field.ty)).unwrap_or_default();
        size.saturating_mul(field.length.unwrap_or(1)).min(LARGEST_RECORD + 1)
    }

    fn read_field_types(&mut self, id: usize, diagnostics: &mut Vec<Diagnostic>) {
        let (file, side) = (self.file(self.records[id].span.file), Side::of(self.records[id].is_in_library));
        for position in 0..self.records[id].fields.len() {
            let text = self.records[id].fields[position].type_text;
            let written = self.read_declared_type(file, side, text);
            let written = written.and_then(|written| self.allow_in_field(file, written, text).map(|()| written));
            if let Some(Written { ty, capacity }) = written.or_report(diagnostics) {
                let field = &mut self.records[id].fields[position];
                (field.ty, field.length) = (ty, capacity.filter(|_| ty.is(Array)));
                self.has_slice_fields |= ty.base == Base::Slice;
            }
        }
    }

    /// Goes on until the record is done, or returns another whose size it needs first.
    fn place_fields(
        &mut self,
        id: usize,
        progress: &mut [Progress],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<usize> {
        let placed = match progress[id] {
            Progress::Waiting => 0,
            Progress::Placing(placed) => placed,
            Progress::Done => return None,
        };
        let file = self.file(self.records[id].span.file);
        for position in placed..self.records[id].fields.len() {
            progress[id] = Progress::Placing(position);
            let field = &self.records[id].fields[position];
            let size = self.field_size(field).next_multiple_of(4);
            let inner = field.ty.inside(Array).unwrap_or(field.ty.ungrouped()).as_record();
            let problem = match inner.map(|inner| (inner as usize, progress[inner as usize])) {
                Some((inner, Progress::Waiting)) => return Some(inner),
                Some((_, Progress::Placing(_))) => Some(&kinds::RECURSIVE_TYPE),
                _ => (self.records[id].size + size > LARGEST_RECORD).then_some(&kinds::RECORD_TOO_LARGE),
            };
            let is_leaf = self.is_leaf(field.ty.inside(Array).unwrap_or(field.ty));
            let record = &mut self.records[id];
            record.is_leaf &= is_leaf;
            let field = &mut record.fields[position];
            field.offset = record.size;
            if let Some(problem) = problem {
                file.refuse(problem, field.type_text).report(diagnostics);
                field.ty = Type::REFUSED;
            } else {
                record.size += size;
            }
        }
        progress[id] = Progress::Done;
        None
    }
}
