//! `print`, `eprint` and `print-to`. Each item becomes two calls of the library, chosen by their parameters' types: one
//! finds the item's text, and one writes it.

use super::Checker;
use super::operands::{Origin, Value};
use crate::problem::Checked;
use crate::program::runtime::{PRINT_TO_FUNCTIONS, TEXT_FUNCTIONS};
use crate::program::types::Type;
use crate::syntax::Word;
use crate::syntax::types::Constructor::{Addr, Handle};

impl<'a> Checker<'_, 'a> {
    /// `writer` names the function that takes the text, after `out` if there is one.
    pub(super) fn print(&mut self, writer: &str, out: Option<Value<'a>>, items: &[Word<'a>]) -> Checked {
        for &item in items {
            let text = self.text_of(item)?;
            let [] = self.call_library(writer, &[out.as_slice(), &text].concat());
        }
        self.undefine_flags(self.verb);
        Ok(())
    }

    pub(super) fn print_to(&mut self, words: &[Word<'a>]) -> Checked {
        let [out, items @ ..] = words else { return Err(self.missing_operand("print-to OUT, ITEM...")) };
        let written = self.operand(out)?;
        let out = if written.ty.inside_all(&[Addr, Handle]).is_some_and(Type::is_sequence) {
            written
        } else {
            self.by_addr(written)?
        };
        let writer = self.function_for(&PRINT_TO_FUNCTIONS, out.ty).ok_or_else(|| self.cannot_print_to(written))?;
        self.print(writer, Some(out), items)
    }

    /// Gives the address and the size of an item's text.
    fn text_of(&mut self, word: Word<'a>) -> Checked<[Value<'a>; 2]> {
        let written = self.operand(word)?;
        let item = self.by_addr(written)?;
        let ty = match item.ty {
            _ if item.origin == Origin::Character => Type::CODE_POINT,
            ty if ty.is_number() => Type::INT,
            ty => ty,
        };
        let function = self.function_for(&TEXT_FUNCTIONS, ty).ok_or_else(|| self.cannot_print(written))?;
        Ok(self.call_library(function, &[item]))
    }

    /// A scalar or the addr of an object as it is, and otherwise the addr of the object that the value is or leads to.
    fn by_addr(&mut self, value: Value<'a>) -> Checked<Value<'a>> {
        if value.ty.is_scalar() || value.ty.is(Addr) && !value.ty.inner().is(Handle) {
            return Ok(value);
        }
        let object = self.object_of(value)?;
        if !object.is_in_memory() {
            return Ok(value);
        }
        self.require_addr(object)?;
        Ok(self.addr_of(object, object.place() == value.place()))
    }

    /// The one of these functions of the library whose first parameter has this type.
    fn function_for(&self, names: &[&'static str], ty: Type) -> Option<&'static str> {
        names.iter().copied().find(|name| {
            let function = self.program.library_function(name.as_bytes());
            function.is_some_and(|id| self.program.parameters(self.program.function(id))[0].ty == ty.flattened())
        })
    }
}
