//! Types as values, and how the text of one becomes one.
//!
//! A type is a list of constructors and then a base: `(addr array int)` is addr, array, int. Two types are the same
//! when their values are equal. A capacity belongs to a variable, not to its type.

use rustc_hash::FxHashMap;

use super::runtime::TYPES_SHARED_WITH_PROGRAM;
use super::{ConstantValue, Program, RecordId, Side, is_private};
use crate::problem::{Checked, Refusal, kinds, show};
use crate::syntax::literals::literal;
use crate::syntax::types::Constructor::{self, *};
use crate::syntax::types::{BUILT_IN_NAMES, Constructors, parse};
use crate::syntax::{File, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub constructors: Constructors,
    pub base: Base,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Int,
    Boolean,
    Byte,
    CodePoint,
    CodePointUtf8,
    Float,
    Slice,
    Record(RecordId),
    /// A name that is defined nowhere, by its number among the [`UndefinedNames`].
    Opaque(u32),
    /// Such a name that starts with `_`.
    Parameter(u32),
    /// The type of an integer literal.
    Number,
    /// The type of the literal `0`.
    Zero,
    /// An error has been reported about whatever has this type.
    Refused,
}

/// What each of [`BUILT_IN_NAMES`] stands for.
const BUILT_IN: [Base; BUILT_IN_NAMES.len()] =
    [Base::Int, Base::Boolean, Base::Byte, Base::CodePoint, Base::CodePointUtf8, Base::Float, Base::Slice];

fn built_in(name: Word) -> Option<Base> {
    BUILT_IN_NAMES.iter().position(|known| known.as_bytes() == name).map(|position| BUILT_IN[position])
}

impl Type {
    pub const INT: Self = Self::plain(Base::Int);
    pub const BOOLEAN: Self = Self::plain(Base::Boolean);
    pub const CODE_POINT: Self = Self::plain(Base::CodePoint);
    pub const BYTE: Self = Self::plain(Base::Byte);
    pub const FLOAT: Self = Self::plain(Base::Float);
    pub const NUMBER: Self = Self::plain(Base::Number);
    pub const ZERO: Self = Self::plain(Base::Zero);
    pub const REFUSED: Self = Self::plain(Base::Refused);
    pub const STRING: Self = Self::BYTE.within(Array).within(Addr);

    pub const fn plain(base: Base) -> Self {
        Type { constructors: Constructors::NONE, base }
    }

    pub const fn within(self, outer: Constructor) -> Self {
        Type { constructors: self.constructors.within(outer), base: self.base }
    }

    pub fn outermost(self) -> Option<Constructor> {
        self.constructors.first()
    }

    pub fn is(self, constructor: Constructor) -> bool {
        self.outermost() == Some(constructor)
    }

    /// Without its outermost constructor.
    pub fn inner(self) -> Self {
        Type { constructors: self.constructors.rest(), base: self.base }
    }

    pub fn ungrouped(mut self) -> Self {
        while self.is(Group) {
            self = self.inner();
        }
        self
    }

    /// The `T` of a `(constructor T)`.
    pub fn inside(self, constructor: Constructor) -> Option<Self> {
        self.is(constructor).then(|| self.inner().ungrouped())
    }

    /// The `T` of a `(constructors... T)`.
    pub fn inside_all(self, constructors: &[Constructor]) -> Option<Self> {
        constructors.iter().try_fold(self, |ty, &constructor| ty.inside(constructor))
    }

    /// Without any inner parentheses.
    pub fn flattened(self) -> Self {
        match self.ungrouped().outermost() {
            Some(outer) => self.ungrouped().inner().flattened().within(outer),
            None => self.ungrouped(),
        }
    }

    /// The base, if there is nothing else.
    pub fn as_plain(self) -> Option<Base> {
        (self.constructors == Constructors::NONE).then_some(self.base)
    }

    pub fn as_record(self) -> Option<RecordId> {
        if let Some(Base::Record(id)) = self.as_plain() { Some(id) } else { None }
    }

    /// Whether arithmetic works on it. Every bit pattern is a harmless value of such a type.
    pub fn is_scalar(self) -> bool {
        use Base::*;
        matches!(self.as_plain(), Some(Int | Boolean | Byte | CodePoint | CodePointUtf8 | Float | Number | Zero))
    }

    pub fn is_number(self) -> bool {
        self == Self::NUMBER || self == Self::ZERO
    }

    pub fn is_sequence(self) -> bool {
        self.outermost().is_some_and(Constructor::is_sequence)
    }

    pub fn mentions_addr(self) -> bool {
        self.constructors.iter().any(|constructor| constructor == Addr)
    }

    pub fn is_generic(self) -> bool {
        matches!(self.base, Base::Parameter(_))
    }
}

/// Numbers the names of opaque types and type parameters.
#[derive(Default)]
pub struct UndefinedNames<'a> {
    numbers: FxHashMap<Word<'a>, u32>,
    pub names: Vec<Word<'a>>,
}

impl<'a> UndefinedNames<'a> {
    pub fn find(&self, name: Word) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    pub fn number(&mut self, name: Word<'a>) -> u32 {
        *self.numbers.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }
}

/// A type with the capacity that was written in it.
#[derive(Clone, Copy)]
pub struct Written {
    pub ty: Type,
    pub capacity: Option<u32>,
}

impl<'a> Program<'a> {
    /// Reads a type, and applies the rules that hold wherever one is written.
    pub fn read_type(
        &self,
        file: File<'a>,
        side: Side,
        text: Word<'a>,
        number_undefined: impl FnOnce(Word<'a>) -> u32,
    ) -> Checked<Written> {
        let syntax = parse(text).map_err(|error| file.malformed_type(error, text))?;
        let base = match built_in(syntax.name).or_else(|| self.visible_record(side, syntax.name).map(Base::Record)) {
            Some(base) => base,
            None if self.is_lost(syntax.name) => return Err(Refusal::FOLLOW_ON),
            None if syntax.name[0] == b'_' && !is_private(syntax.name) => {
                Base::Parameter(number_undefined(syntax.name))
            }
            None => Base::Opaque(number_undefined(syntax.name)),
        };
        let ty = Type { constructors: syntax.constructors, base };
        let mut part = ty;
        while let Some(constructor) = part.outermost() {
            part = part.inner().ungrouped();
            if constructor == Handle && part.mentions_addr() {
                return Err(file.refuse(&kinds::ADDR_ON_HEAP, text));
            }
            if constructor.is_sequence() && part.is_sequence() {
                return Err(file.refuse(&kinds::NESTED_SEQUENCE, text));
            }
        }
        if let Some(capacity) = syntax.inner_capacity {
            return Err(file.refuse(&kinds::UNEXPECTED_WORD, capacity));
        }
        let capacity = syntax.capacity.map(|word| self.read_capacity(file, side, word)).transpose()?;
        Ok(Written { ty, capacity })
    }

    /// Reads a type in a declaration, where the names that it leaves undefined are numbered for good.
    pub(super) fn read_declared_type(&mut self, file: File<'a>, side: Side, text: Word<'a>) -> Checked<Written> {
        if let Some(&written) = self.declared_types[side as usize].get(text) {
            return Ok(written);
        }
        let mut names = std::mem::take(&mut self.undefined_names);
        let written = self.read_type(file, side, text, |name| names.number(name));
        self.undefined_names = names;
        let written = written?;
        self.declared_types[side as usize].insert(text, written);
        Ok(written)
    }

    pub fn visible_record(&self, side: Side, name: Word) -> Option<RecordId> {
        let find = |side| self.visible(side, name, |names| names.records.get(name).copied());
        find(side).or_else(|| TYPES_SHARED_WITH_PROGRAM.contains(&name).then(|| find(Side::Program)).flatten())
    }

    fn read_capacity(&self, file: File<'a>, side: Side, word: Word<'a>) -> Checked<u32> {
        let number = match (self.visible_constant(side, word).map(|constant| constant.value), literal(word)) {
            (Some(ConstantValue::Literal(value)), _) => value.as_number(),
            (Some(ConstantValue::Refused), _) => return Err(Refusal::FOLLOW_ON),
            (None, Some(value)) => value.map_err(|malformed| file.malformed_literal(malformed))?.as_number(),
            (None, None) if self.is_lost(word) => return Err(Refusal::FOLLOW_ON),
            (Some(ConstantValue::Table(_)), _) | (None, None) => None,
        };
        number.filter(|&capacity| capacity as i32 >= 0).ok_or_else(|| file.refuse(&kinds::INVALID_CAPACITY, word))
    }

    /// The bytes that a value takes in memory, if its type tells. A byte takes a word only as a parameter.
    pub fn size_of(&self, ty: Type) -> Option<u32> {
        match ty.outermost() {
            Some(Group) => self.size_of(ty.ungrouped()),
            Some(Array | Stream) => None,
            Some(Handle) => Some(8),
            Some(Addr | Offset) => Some(4),
            None => match ty.base {
                Base::Opaque(_) | Base::Parameter(_) => None,
                Base::Record(id) => Some(self.record(id).size),
                Base::Slice => Some(8),
                Base::Byte => Some(1),
                Base::Int | Base::Boolean | Base::CodePoint | Base::CodePointUtf8 | Base::Float => Some(4),
                Base::Number | Base::Zero | Base::Refused => Some(4),
            },
        }
    }

    /// Whether a value of a type that tells its size holds nothing for the collector to follow.
    pub fn is_leaf(&self, ty: Type) -> bool {
        let ty = ty.ungrouped();
        match ty.as_record() {
            Some(id) => self.record(id).is_leaf,
            None => !ty.is(Handle) && !ty.is(Addr) && ty.as_plain() != Some(Base::Slice),
        }
    }

    /// Whether a register can hold it.
    pub fn fits_register(&self, ty: Type) -> bool {
        ty.is_scalar() || self.size_of(ty) == Some(4)
    }

    /// A type as Mu writes it. `local_names` are the undefined names that only bodies mention.
    pub fn spell(&self, ty: Type, local_names: &[Word]) -> String {
        let declared = &self.undefined_names.names;
        let base = match ty.base {
            Base::Record(id) => self.record(id).name,
            Base::Opaque(number) | Base::Parameter(number) => {
                declared.get(number as usize).unwrap_or_else(|| &local_names[number as usize - declared.len()])
            }
            base => BUILT_IN.iter().position(|&known| known == base).map_or("int", |at| BUILT_IN_NAMES[at]).as_bytes(),
        };
        let (mut text, mut open) = (String::new(), 0);
        for constructor in ty.constructors.iter() {
            if constructor == Group || open == 0 {
                text.push('(');
                open += 1;
            }
            if constructor != Group {
                text = text + constructor.name() + " ";
            }
        }
        text + &show(base) + &")".repeat(open)
    }
}
