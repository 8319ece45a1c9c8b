//! Where a statement wants an addr, a handle stands for its object. This looks those up, before the statement's types
//! are checked.

use super::Checker;
use super::operands::Value;
use crate::check::body::FunctionId;
use crate::problem::Checked;
use crate::program::primitives::{Form, LENGTH, Operation};
use crate::program::runtime::MAKE_ROOM_FUNCTION;
use crate::syntax::types::Constructor::{Addr, Array, Handle, Stream};

impl<'a> Checker<'_, 'a> {
    pub(super) fn prepare_arguments(&mut self, callee: FunctionId) {
        let parameters = self.program.parameters(self.program.function(callee));
        for (position, parameter) in parameters.iter().enumerate().take(self.inouts.len()) {
            if parameter.ty.is(Addr) {
                self.look_up_inout(position);
            }
        }
    }

    /// Returns the form, which for `length` depends on what it measures.
    pub(super) fn prepare_inouts(&mut self, form: &'static Form) -> Checked<&'static Form> {
        use Operation::*;
        match form.operation {
            Copy if self.target_and_source().0.ty.is(Addr) => self.look_up_inout(self.inouts.len() - 1),
            Index(_) | IndexByOffset | ComputeOffset => {
                self.refuse_dereferenced_base()?;
                self.prepare_base();
            }
            Length(_) => {
                self.refuse_dereferenced_base()?;
                let elements = self.elements_of(self.inouts[0])?;
                self.inouts[0] = elements.object;
                return Ok(&LENGTH[elements.sequence as usize]);
            }
            Allocate | Populate | PopulateStream | ClearObject => self.look_up_inout(0),
            CopyObject | ReadFromStream | WriteToStream => {
                self.look_up_inout(0);
                self.look_up_inout(1);
                if form.operation == WriteToStream {
                    self.make_room()?;
                }
            }
            _ => {}
        }
        Ok(form)
    }

    #[inline(always)]
    fn look_up_inout(&mut self, position: usize) {
        if self.inouts[position].ty.is(Handle) {
            self.inouts[position] = self.look_up(self.inouts[position]);
        }
    }

    /// Puts the addr that the first inout is, or stands for, in a variable.
    pub(super) fn prepare_base(&mut self) {
        self.look_up_inout(0);
        if self.inouts[0].ty.is(Addr) && !self.inouts[0].is_starred() {
            self.inouts[0] = self.in_variable(self.inouts[0]);
        }
    }

    fn refuse_dereferenced_base(&self) -> Checked {
        let base = self.inouts[0];
        if base.is_starred() && (base.ty.is(Array) || base.ty.is(Addr)) {
            return Err(self.dereferenced_base(base));
        }
        Ok(())
    }

    /// Given the addr of a stream's handle, `write-to-stream` first creates the stream or moves it to a larger one.
    fn make_room(&mut self) -> Checked {
        let stream = self.inouts[0];
        let Some(element) = stream.ty.inside_all(&[Addr, Handle, Stream]) else { return Ok(()) };
        let size = Value::number(self.size_to_allocate(stream, element)?, stream.word);
        let [] = self.call_library(MAKE_ROOM_FUNCTION, &[stream, size]);
        let handle = self.follow(stream, stream.word)?;
        self.inouts[0] = self.look_up(handle);
        Ok(())
    }
}
