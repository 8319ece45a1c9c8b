//! Makes the bytes of a slice last as long as the slice, by putting on the heap each stream that a slice could outlive.
//!
//! Mu has no globals, and no result holds a slice. So a slice can outlast a stream variable only in memory that an
//! earlier variable of the same function leads to, and that variable's type shows it. The stream is checked as if it were
//! on the stack. When the function is done, its variable becomes the addr of the stream.

use super::Checker;
use super::operands::Value;
use crate::check::body::{Action, Home, Place, VariableId};
use crate::program::runtime::NEW_STREAM_FUNCTION;
use crate::program::types::{Base, Type};
use crate::syntax::types::Constructor::{Addr, Stream};

const BYTE_STREAM: Type = Type::BYTE.within(Stream);

#[derive(Default)]
pub struct Slices {
    /// Whether a variable so far may lead to a slice.
    has_holder: bool,
    /// In order of declaration.
    heap_streams: Vec<VariableId>,
}

impl Slices {
    pub fn clear(&mut self) {
        self.has_holder = false;
        self.heap_streams.clear();
    }
}

impl Checker<'_, '_> {
    pub(super) fn note_slice_holder(&mut self, ty: Type) {
        self.slices.has_holder |= match ty.base {
            Base::Slice => true,
            Base::Record(_) => self.program.has_slice_fields,
            _ => false,
        };
    }

    pub(super) fn belongs_on_heap(&self, ty: Type) -> bool {
        self.slices.has_holder && ty.flattened() == BYTE_STREAM
    }

    pub(super) fn create_on_heap(&mut self, stream: VariableId, capacity: u32) {
        let callee = self.library_function(NEW_STREAM_FUNCTION);
        let output = Value::new(self.verb, BYTE_STREAM.within(Addr), Place::Register(stream), 4);
        self.undefine_flags(self.body.variables[stream as usize].name);
        self.add_statement(Action::Call(callee), &[output], &[Value::number(capacity, self.verb)]);
        self.slices.heap_streams.push(stream);
    }

    pub(super) fn point_at_heap_streams(&mut self) {
        if self.slices.heap_streams.is_empty() {
            return;
        }
        let result = &self.program.results(self.program.function(self.library_function(NEW_STREAM_FUNCTION)))[0];
        for &stream in &self.slices.heap_streams {
            let variable = &mut self.body.variables[stream as usize];
            (variable.home, variable.size) = (Home::Automatic, 4);
            (variable.ty, variable.type_text) = (result.ty, result.type_text);
        }
        for operand in &mut self.body.operands {
            if let Place::Frame(variable, offset) = operand.place
                && self.body.variables[variable as usize].home == Home::Automatic
            {
                operand.place = Place::Indirect(variable, offset);
            }
        }
    }
}
