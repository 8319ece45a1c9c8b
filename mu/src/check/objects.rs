//! The primitives that work on records, arrays, streams and handles.
//!
//! Each rule checks the types, makes its first inout the object itself where the table says so, and returns the size of
//! the element or object if the operation needs one. That size always comes from a type that tells it.

use super::Checker;
use super::operands::Value;
use crate::check::body::{Action, Place};
use crate::problem::{Checked, kinds};
use crate::program::primitives::{Form, GET, Operation};
use crate::program::runtime::LEAF_BIT;
use crate::program::types::Type;
use crate::syntax::Word;
use crate::syntax::types::Constructor::{self, Addr, Array, Handle, Offset, Stream};

impl<'a> Checker<'_, 'a> {
    /// `out <- address m`
    pub(super) fn address(&mut self) -> Checked {
        let object = self.inouts[0];
        self.require_addr(object)?;
        let ty = self.retype_as_bytes(object).unwrap_or(object.ty);
        self.point_into(object, ty)
    }

    /// Existing programs declare a `(handle array T)` and then take its address as that of a `(handle array byte)`.
    /// Straight after the declaration nothing has relied on the `T` yet, so it is safe to change the variable's type.
    fn retype_as_bytes(&mut self, object: Value<'a>) -> Option<Type> {
        const BYTES: Type = Type::BYTE.within(Array).within(Handle);
        let Place::Frame(id, _) = object.place() else { return None };
        let is_fresh = matches!(self.body.statements.last()?.action, Action::Declare(latest) if latest == id);
        // The variable's type, not the object's, which may be one of its fields.
        let declared = self.body.variable(id).ty;
        let is_other_array = declared != BYTES && declared.inside(Handle)?.is(Array);
        (is_fresh && is_other_array && self.outputs[0].ty == BYTES.within(Addr)).then(|| {
            self.warn(self.refuse(&kinds::HANDLE_RETYPED, object.word));
            self.body.variables[id as usize].ty = BYTES;
            BYTES
        })
    }

    /// `out <- address p.x` must fail through null like `get`, or the result would be a small addr that is not null.
    pub(super) fn address_of_field(&mut self) -> Checked {
        self.apply_form(&GET)
    }

    /// Existing programs copy a number to a record in memory, and mean its first field.
    pub(super) fn narrow_to_first_field(&mut self) {
        let [target, source] = &mut self.inouts[..] else { return };
        while let Some(record) = target.ty.ungrouped().as_record().filter(|_| source.ty.is_number())
            && let Some(first) = self.program.record(record).fields.first()
            && ![Type::FLOAT, Type::REFUSED].contains(&first.ty)
        {
            target.ty = first.ty;
            target.operand.is_record = false;
            target.operand.size = self.program.size_of(first.ty).unwrap_or_default();
        }
    }

    /// `out <- get record, field`
    pub(super) fn get(&mut self, form: &'static Form, words: &[Word<'a>]) -> Checked {
        let ([_], &[_, name]) = (&self.outputs[..], words) else { return Err(self.no_such_form(&[form])) };
        let base = self.inouts[0];
        let record = if base.ty.is(Addr) { self.dereference(base, base.word)? } else { base };
        let id = record.ty.as_record().ok_or_else(|| self.not_a_record(base))?;
        let field = self.field(record, id, name, base.word)?;
        self.require_addr(Value { word: name, ..field })?;
        self.point_into(field, field.ty)?;
        self.change_flags(form, field.place(), self.verb);
        self.inouts[0] = field;
        self.emit(Action::Primitive { form, size: 0 });
        Ok(())
    }

    /// `out <- index array, position`
    pub(super) fn index(&mut self) -> Checked<u32> {
        let (element, size) = self.array_element()?;
        let position = self.inouts[1];
        match position.ty.inside(Offset) {
            None => self.require_int(position)?,
            Some(counted) if counted == element => (),
            Some(_) => return Err(self.mismatch(position, element.within(Offset))),
        }
        self.point_into(self.inouts[0], element)?;
        Ok(size)
    }

    /// `out <- compute-offset array, position`
    pub(super) fn compute_offset(&mut self) -> Checked<u32> {
        let (element, size) = self.array_element()?;
        self.require_int(self.inouts[1])?;
        self.require_output(Offset, element)?;
        Ok(size)
    }

    /// `out <- length sequence`
    pub(super) fn length(&self) -> Checked<u32> {
        let size = self.size_of_part(self.inouts[0], self.inouts[0].ty.inner())?;
        if self.outputs[0].ty == Type::INT { Ok(size) } else { Err(self.wrong_result(self.outputs[0], Type::INT)) }
    }

    /// `out <- lookup handle`
    pub(super) fn lookup(&self) -> Checked {
        let handle = self.inouts[0];
        self.require_output(Addr, handle.ty.inside(Handle).ok_or_else(|| self.wrong_type(handle, "a handle"))?)
    }

    /// `allocate handle-address`
    pub(super) fn allocate(&self) -> Checked<u32> {
        self.size_to_allocate(self.inouts[0], self.unwrap(self.inouts[0], &[Addr, Handle])?)
    }

    /// `populate handle-address, count` and `populate-stream`
    pub(super) fn populate(&self, operation: Operation) -> Checked<u32> {
        let sequence = if operation == Operation::Populate { Array } else { Stream };
        let element = self.unwrap(self.inouts[0], &[Addr, Handle, sequence])?;
        self.require_int(self.inouts[1])?;
        self.size_to_allocate(self.inouts[0], element)
    }

    /// The size of a new object or element, with the bit that says whether the collector need not scan it.
    pub(super) fn size_to_allocate(&self, handle: Value<'a>, part: Type) -> Checked<u32> {
        let size = self.size_of_part(handle, part)?;
        Ok(if self.program.is_leaf(part) { size | LEAF_BIT } else { size })
    }

    /// `copy-object from, to` and `clear-object address`
    pub(super) fn whole_objects(&self) -> Checked<u32> {
        let object = self.unwrap(self.inouts[0], &[Addr])?;
        self.require_writable(self.inouts[self.inouts.len() - 1])?;
        if let Some(&to) = self.inouts.get(1) {
            self.require_addr_of(to, object)?;
        }
        self.size_of_part(self.inouts[0], object)
    }

    /// `read-from-stream stream, address` and `write-to-stream`
    pub(super) fn stream_transfer(&self, operation: Operation) -> Checked<u32> {
        if operation == Operation::ReadFromStream {
            self.require_writable(self.inouts[1])?;
        }
        let element = self.unwrap(self.inouts[0], &[Addr, Stream])?;
        self.require_addr_of(self.inouts[1], element)?;
        self.size_of_part(self.inouts[0], element)
    }

    /// The first inout is an array on the stack, or a variable that holds the addr of one.
    fn array_element(&mut self) -> Checked<(Type, u32)> {
        let base = self.inouts[0];
        let array = if base.ty.is(Addr) { self.dereference(base, base.word)? } else { base };
        let element = array.ty.inside(Array).ok_or_else(|| self.wrong_type(base, "an array or the addr of one"))?;
        self.require_addr(array)?;
        self.inouts[0] = array;
        Ok((element, self.size_of_part(base, element)?))
    }

    /// The output gets the addr of some `part` of `object`.
    fn point_into(&mut self, object: Value<'a>, part: Type) -> Checked {
        self.require_output(Addr, part.ungrouped())?;
        self.take_address(object, self.outputs[0]);
        Ok(())
    }

    fn require_output(&self, constructor: Constructor, inner: Type) -> Checked {
        let output = self.outputs[0];
        let fits = output.ty.inside(constructor) == Some(inner);
        if fits { Ok(()) } else { Err(self.wrong_result(output, inner.within(constructor))) }
    }

    fn require_addr_of(&self, value: Value<'a>, target: Type) -> Checked {
        if value.ty.inside(Addr) == Some(target) { Ok(()) } else { Err(self.mismatch(value, target.within(Addr))) }
    }

    /// The `T` of a value whose type is `(constructors... T)`.
    fn unwrap(&self, value: Value<'a>, constructors: &[Constructor]) -> Checked<Type> {
        value.ty.inside_all(constructors).ok_or_else(|| self.wrong_shape_of_type(value, constructors))
    }

    pub(super) fn size_of_part(&self, value: Value<'a>, part: Type) -> Checked<u32> {
        self.program.size_of(part).ok_or_else(|| self.unknown_size(value, part))
    }
}
