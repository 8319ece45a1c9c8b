//! Which types can live where: in a field, a parameter, a register or a stack variable.
//!
//! Together these rules keep every addr in a variable of a running function, where the checker can follow it.

use super::Program;
use super::layout::{ARRAY_HEADER, STREAM_HEADER};
use super::types::{Base, Type, Written};
use crate::problem::{Checked, kinds};
use crate::syntax::register::Register;
use crate::syntax::types::Constructor::{Addr, Array, Stream};
use crate::syntax::{File, Word};

/// In bytes, for a record and for all parameters of a function. So a field of a null addr is never mapped memory.
pub const LARGEST_RECORD: u32 = 1 << 24;
/// In bytes, for all stack variables of a function. So no offset in a frame wraps around.
pub const LARGEST_FRAME: u32 = 0x7000_0000;

/// What a stack variable starts as. All is zero but the last word of a header, which is the size of what follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Plain,
    Array,
    Stream,
}

impl Contents {
    pub fn header_size(self) -> u32 {
        match self {
            Contents::Plain => 0,
            Contents::Array => ARRAY_HEADER as u32,
            Contents::Stream => STREAM_HEADER as u32,
        }
    }
}

impl Program<'_> {
    /// The size of something that is stored by value.
    fn require_size(&self, file: File, ty: Type, text: Word) -> Checked<u32> {
        self.size_of(ty).ok_or_else(|| file.has_no_size(ty, text))
    }

    pub(super) fn allow_in_field(&self, file: File, written: Written, text: Word) -> Checked {
        let element = written.ty.inside(Array).filter(|_| written.capacity.is_some());
        let ty = element.unwrap_or(written.ty.ungrouped());
        let is_lone_byte = ty == Type::BYTE && element.is_none();
        if is_lone_byte || ty.is_sequence() || ty.as_plain() == Some(Base::Slice) || ty.mentions_addr() {
            return Err(file.invalid_field_type(ty, text));
        }
        if ty.is_generic() {
            return Err(file.unknown_type_parameter(text));
        }
        self.require_size(file, ty, text).map(drop)
    }

    /// Returns the bytes that the parameter takes.
    pub(super) fn allow_in_parameter(&self, file: File, ty: Type, text: Word, is_trusted: bool) -> Checked<u32> {
        if ty.inner().mentions_addr() && !is_trusted {
            return Err(file.refuse(&kinds::INNER_ADDR_IN_PARAMETER, text));
        }
        Ok(self.require_size(file, ty, text)?.next_multiple_of(4))
    }

    /// `register` is absent if the compiler picks it.
    #[inline]
    pub fn allow_in_register(
        &self,
        file: File,
        ty: Type,
        text: Word,
        register: Option<Word>,
    ) -> Checked<Option<Register>> {
        if !ty.is(Addr) && !self.fits_register(ty) {
            return Err(file.too_large_for_register(ty, self.size_of(ty), text));
        }
        let Some(name) = register else { return Ok(None) };
        match Register::named(name) {
            None | Some(Register::ESP | Register::EBP) => Err(file.unknown_register(name)),
            Some(register) if register.is_float() != (ty == Type::FLOAT) => Err(file.wrong_register(ty, name, text)),
            Some(register) if ty == Type::BYTE && !register.has_low_byte() => Err(file.wrong_register(ty, name, text)),
            register => Ok(register),
        }
    }

    /// Returns what the variable starts as, and its size.
    pub fn allow_on_stack(&self, file: File, written: Written, text: Word) -> Checked<(Contents, u64)> {
        let ty = written.ty;
        let contents = match ty.outermost() {
            Some(Array) => Contents::Array,
            Some(Stream) => Contents::Stream,
            _ if ty.ungrouped() == Type::BYTE => return Err(file.refuse(&kinds::BYTE_ON_STACK, text)),
            _ => return Ok((Contents::Plain, self.require_size(file, ty, text)?.into())),
        };
        let element_size = self.require_size(file, ty.inner(), text)?;
        let capacity = written.capacity.ok_or_else(|| file.missing_capacity(text))?;
        Ok((contents, u64::from(contents.header_size()) + u64::from(capacity) * u64::from(element_size)))
    }
}
