//! `sort` and `sort-by`. Both become a call of the library, which is told where the elements and their keys lie.

use super::Checker;
use super::operands::Value;
use super::paths::Elements;
use super::survey::Meaning;
use crate::problem::Checked;
use crate::program::primitives::LENGTH;
use crate::program::runtime::{SORT_FUNCTION, SortKey};
use crate::program::types::Type;
use crate::syntax::Word;
use crate::syntax::types::Constructor::Handle;

fn sort_key(ty: Type) -> Option<SortKey> {
    Some(match ty.flattened() {
        Type::INT | Type::CODE_POINT => SortKey::Int,
        Type::BYTE => SortKey::Byte,
        Type::FLOAT => SortKey::Float,
        Type::STRING => SortKey::StringAddr,
        ty if ty.inside(Handle) == Some(Type::STRING.inner()) => SortKey::StringHandle,
        _ => return None,
    })
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn sort(&mut self, words: &[Word<'a>]) -> Checked {
        let [base] = words else { return Err(self.missing_operand("sort ELEMENTS")) };
        let elements = self.elements_to_sort(base)?;
        let key = sort_key(elements.element_type).ok_or_else(|| self.cannot_sort(base, elements.element_type))?;
        self.call_sort(elements, 0, key);
        Ok(())
    }

    pub(super) fn sort_by(&mut self, words: &[Word<'a>]) -> Checked {
        let &[base, name] = words else { return Err(self.missing_operand("sort-by RECORDS, FIELD")) };
        let elements = self.elements_to_sort(base)?;
        let record = elements.element_type.as_record().ok_or_else(|| self.cannot_sort(base, elements.element_type))?;
        let field = self.program.field(record, name).ok_or_else(|| self.unknown_field(record, name))?;
        self.mention(name, Meaning::Field(record, field.name));
        let key = sort_key(field.ty).ok_or_else(|| self.cannot_sort(name, field.ty))?;
        self.call_sort(elements, field.offset, key);
        Ok(())
    }

    fn elements_to_sort(&mut self, word: Word<'a>) -> Checked<Elements<'a>> {
        let base = self.operand(word)?;
        self.require_writable(base)?;
        self.elements_of(base)
    }

    fn call_sort(&mut self, elements: Elements<'a>, key_offset: u32, key: SortKey) {
        let Elements { object, sequence, element_size, .. } = elements;
        let length = self.step(&LENGTH[sequence as usize], element_size, &[object], Type::INT);
        let addr = self.addr_of(object, false);
        let [header_size, element_size, key_offset, key] =
            [sequence.header_size() as u32, element_size, key_offset, key as u32]
                .map(|it| Value::number(it, object.word));
        let [] = self.call_library(SORT_FUNCTION, &[addr, header_size, length, element_size, key_offset, key]);
    }
}
