//! Gives every field its type and offset, and every record its size. Fields lie in order with no padding.

use subx::Diagnostic;

use super::storage::LARGEST_RECORD;
use super::types::Type;
use super::{Program, Side};
use crate::problem::{Report, kinds};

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

    fn read_field_types(&mut self, id: usize, diagnostics: &mut Vec<Diagnostic>) {
        let (file, side) = (self.file(self.records[id].span.file), Side::of(self.records[id].is_in_library));
        for position in 0..self.records[id].fields.len() {
            let text = self.records[id].fields[position].type_text;
            let ty = self.read_declared_type(file, side, text);
            let ty = ty.and_then(|ty| self.allow_in_field(file, ty, text).map(|()| ty));
            self.records[id].fields[position].ty = ty.or_report(diagnostics).unwrap_or(Type::REFUSED);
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
            let ty = self.records[id].fields[position].ty;
            let size = self.size_of(ty).unwrap_or_default();
            let problem = match ty.ungrouped().as_record().map(|inner| (inner as usize, progress[inner as usize])) {
                Some((inner, Progress::Waiting)) => return Some(inner),
                Some((_, Progress::Placing(_))) => Some(&kinds::RECURSIVE_TYPE),
                _ => (self.records[id].size + size > LARGEST_RECORD).then_some(&kinds::RECORD_TOO_LARGE),
            };
            let record = &mut self.records[id];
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
