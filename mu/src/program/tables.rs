//! Reads the elements of each table. They may name constants, so this follows the scan of every file.

use subx::Diagnostic;

use super::types::Type;
use super::{ConstantValue, Program, Side};
use crate::problem::{Checked, Refusal, Report, kinds};
use crate::syntax::literals::{Literal, literal};
use crate::syntax::types::Constructor::Array;
use crate::syntax::words::Lines;
use crate::syntax::{File, Word};

/// A position in [`Program::tables`].
pub type TableId = u32;

pub struct Table<'a> {
    pub file: File<'a>,
    pub side: Side,
    pub type_text: Word<'a>,
    /// The lines of its elements, with the closing brace.
    pub body: Lines<'a>,
    /// An array's, or `REFUSED`.
    pub ty: Type,
    pub elements: Vec<Literal<'a>>,
}

impl Table<'_> {
    pub fn element_type(&self) -> Type {
        self.ty.inner().ungrouped()
    }

    /// That of all elements, in bytes.
    pub fn size(&self) -> u32 {
        self.elements.len() as u32 * if self.element_type() == Type::BYTE { 1 } else { 4 }
    }
}

impl<'a> Program<'a> {
    pub(super) fn read_tables(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        for id in 0..self.tables.len() {
            let Some(ty) = self.read_table_type(id).or_report(diagnostics) else { continue };
            self.tables[id].ty = ty;
            let elements = self.read_elements(&self.tables[id]).or_report(diagnostics);
            self.tables[id].elements = elements.unwrap_or_default();
        }
    }

    fn read_table_type(&mut self, id: usize) -> Checked<Type> {
        let Table { file, side, type_text, .. } = self.tables[id];
        let written = self.read_declared_type(file, side, type_text)?;
        match (written.ty.inside(Array), written.capacity) {
            (Some(Type::INT | Type::BYTE | Type::FLOAT | Type::STRING), None) => Ok(written.ty),
            _ => Err(file.refuse(&kinds::INVALID_TABLE_TYPE, type_text)),
        }
    }

    fn read_elements(&self, table: &Table<'a>) -> Checked<Vec<Literal<'a>>> {
        let (mut lines, mut words, mut elements) = (table.body, Vec::new(), Vec::new());
        while lines.read(&mut words) && words != [b"}"] {
            for &word in &words {
                let element = self.read_element(table, word);
                elements.push(element.map_err(|refusal| table.file.blame_odd_character(refusal, &words))?);
            }
        }
        Ok(elements)
    }

    fn read_element(&self, table: &Table<'a>, word: Word<'a>) -> Checked<Literal<'a>> {
        let file = table.file;
        let element = match (self.visible_constant(table.side, word).map(|constant| constant.value), literal(word)) {
            (Some(ConstantValue::Literal(element)), _) => element,
            (Some(ConstantValue::Refused), _) => return Err(Refusal::FOLLOW_ON),
            (None, Some(element)) => element.map_err(|malformed| file.malformed_literal(malformed))?,
            (None, None) if self.is_lost(word) => return Err(Refusal::FOLLOW_ON),
            (None, None) if word == b"}" => return Err(file.refuse(&kinds::MISPLACED_BRACE, word)),
            _ => return Err(file.refuse_with(&kinds::INVALID_ELEMENT, word, &[b"a literal or a constant"])),
        };
        let wanted = match (table.element_type(), element) {
            (Type::BYTE, _) if element.as_number().is_some_and(|number| number > 0xff) => {
                return Err(file.refuse(&kinds::BYTE_OUT_OF_RANGE, word));
            }
            (Type::FLOAT, Literal::Float(_)) | (Type::STRING, Literal::Text(_)) => return Ok(element),
            (Type::FLOAT, _) => "a float, such as `1.0`",
            (Type::STRING, _) => "a string",
            _ if element.as_number().is_some() => return Ok(element),
            _ => "a whole number or a character",
        };
        Err(file.refuse_with(&kinds::INVALID_ELEMENT, word, &[wanted.as_bytes()]))
    }
}
