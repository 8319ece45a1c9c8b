//! Operands that lead somewhere: fields, elements, `*` and `&`.
//!
//! ```text
//! operand  = "&"? place
//! place    = "*"? NAME ("." NAME | "[" position "]")*
//! position = an operand without brackets
//! ```
//!
//! A name may hold any of these signs, and a declared one wins at each step.

use super::Checker;
use super::operands::{Origin, Value};
use super::survey::Meaning;
use crate::check::body::Place;
use crate::problem::{Checked, Refusal, kinds};
use crate::program::RecordId;
use crate::program::layout::Sequence;
use crate::program::primitives::INDEX;
use crate::program::types::Type;
use crate::syntax::Word;
use crate::syntax::types::Constructor::{Addr, Array, Handle, Stream};

/// Something whose elements can be reached.
#[derive(Clone, Copy)]
pub struct Elements<'a> {
    pub object: Value<'a>,
    pub sequence: Sequence,
    pub element_type: Type,
    pub element_size: u32,
}

/// The name that a path starts with. It ends at a dot, and at a bracket unless it is declared with it.
fn leading_name(path: Word<'_>, is_declared: impl FnOnce(Word) -> bool) -> Word<'_> {
    let name = path.split(|&byte| byte == b'.').next().unwrap_or(path);
    match name.iter().position(|&byte| byte == b'[') {
        Some(bracket) if !is_declared(name) => &name[..bracket],
        _ => name,
    }
}

impl<'a> Checker<'_, 'a> {
    /// `word` is not itself a variable, a constant or a literal.
    pub(super) fn path_operand(&mut self, word: Word<'a>) -> Checked<Value<'a>> {
        match word {
            [b'&', place @ ..] if !place.is_empty() && !self.is_declared(self.first_name(word)) => {
                let object = self.named(place).unwrap_or_else(|| self.place(place))?;
                self.require_addr(object)?;
                Ok(Value { word, ..self.addr_of(object, !place.starts_with(b"*")) })
            }
            _ => self.place(word),
        }
    }

    fn is_declared(&self, name: Word) -> bool {
        self.variables.find(name).is_some() || self.program.visible_constant(self.side, name).is_some()
    }

    fn first_name(&self, path: Word<'a>) -> Word<'a> {
        leading_name(path, |name| self.is_declared(name))
    }

    /// The variable or constant of this name.
    fn named(&mut self, name: Word<'a>) -> Option<Checked<Value<'a>>> {
        match self.variables.find(name) {
            Some(id) => Some(self.use_variable(id, name)),
            None => self.constant(name),
        }
    }

    fn place(&mut self, word: Word<'a>) -> Checked<Value<'a>> {
        match word {
            [b'*'] | [b'*', b'*', ..] => Err(self.cannot_dereference(word)),
            [b'*', path @ ..] => {
                let pointer = self.named(path).unwrap_or_else(|| self.path(path))?;
                if !pointer.ty.is(Addr) && !pointer.ty.is(Handle) {
                    return Err(self.needless_star(pointer));
                }
                self.follow(pointer, word)
            }
            _ => self.path(word),
        }
    }

    fn path(&mut self, word: Word<'a>) -> Checked<Value<'a>> {
        let name = self.first_name(word);
        let mut value = self.named(name).unwrap_or_else(|| Err(self.unknown_variable(name, word)))?;
        while let [sign, rest @ ..] = &word[value.word.len()..] {
            value = match sign {
                b'.' => self.next_field(value, rest)?,
                b'[' => self.next_element(value, rest)?,
                _ => return Err(self.refuse(&kinds::UNEXPECTED_WORD, &word[value.word.len()..])),
            };
        }
        Ok(value)
    }

    /// `rest` is the path after the dot.
    fn next_field(&mut self, base: Value<'a>, rest: Word<'a>) -> Checked<Value<'a>> {
        let record = self.object_of(base)?;
        let id = record.ty.as_record().ok_or_else(|| self.not_a_record(base))?;
        let name = leading_name(rest, |name| self.program.field(id, name).is_some());
        self.field(record, id, name, self.file.through(base.word, name))
    }

    pub(super) fn field(
        &mut self,
        record: Value<'a>,
        id: RecordId,
        name: Word<'a>,
        word: Word<'a>,
    ) -> Checked<Value<'a>> {
        let field = self.program.field(id, name).ok_or_else(|| self.unknown_field(id, name))?;
        self.mention(name, Meaning::Field(id, field.name));
        let place = match record.place() {
            _ if field.ty == Type::REFUSED => return Err(Refusal::FOLLOW_ON),
            Place::Frame(variable, offset) => Place::Frame(variable, offset + field.offset),
            Place::Indirect(variable, offset) => Place::Indirect(variable, offset + field.offset),
            _ => return Err(self.not_in_memory(record)),
        };
        let origin = if field.length.is_some() { Origin::ArrayField } else { Origin::Other };
        Ok(Value { origin, ..Value::new(word, field.ty, place, self.program.field_size(field)) })
    }

    /// `rest` is the path after the opening bracket.
    fn next_element(&mut self, base: Value<'a>, rest: Word<'a>) -> Checked<Value<'a>> {
        let end =
            rest.iter().position(|&byte| byte == b']' || byte == b'[').filter(|&end| end > 0 && rest[end] == b']');
        let end = end.ok_or_else(|| self.refuse(&kinds::MALFORMED_POSITION, self.file.through(base.word, rest)))?;
        let word = self.file.through(base.word, &rest[..=end]);
        let Elements { object, sequence, element_type, element_size } = self.elements_of(base)?;
        let position = self.operand(&rest[..end]).map_err(|refusal| self.bad_position(refusal, &rest[..end]))?;
        if position.ty != Type::BYTE {
            self.require_int(position)?;
        }
        let object = Value { word, ..object };
        let addr = self.step(&INDEX[sequence as usize], element_size, &[object, position], element_type.within(Addr));
        self.take_address(object, addr);
        self.dereference(addr.within(object), word)
    }

    /// `base` is an array or a stream, or leads to one.
    pub(super) fn elements_of(&mut self, base: Value<'a>) -> Checked<Elements<'a>> {
        let object = self.object_of(base)?;
        let sequence = match object.ty.outermost() {
            _ if object.origin == Origin::ArrayField => Sequence::Field,
            Some(Array) => Sequence::Array,
            Some(Stream) => Sequence::Stream,
            _ => return Err(self.wrong_type(base, "an array or a stream")),
        };
        let element_type = object.ty.inner().ungrouped();
        Ok(Elements { object, sequence, element_type, element_size: self.size_of_part(base, element_type)? })
    }

    pub(super) fn require_addr(&self, object: Value<'a>) -> Checked {
        match object.origin {
            _ if !object.is_in_memory() => Err(self.not_in_memory(object)),
            Origin::ArrayField => Err(self.refuse(&kinds::ARRAY_FIELD_HAS_NO_ADDR, object.word)),
            _ => Ok(()),
        }
    }

    pub(super) fn require_writable(&self, target: Value<'a>) -> Checked {
        if target.origin == Origin::Table { Err(self.refuse(&kinds::WRITE_TO_TABLE, target.word)) } else { Ok(()) }
    }
}
