//! How an instruction says which memory it touches.

use bitflags::bitflags;

use super::{Class, Function, Op, VECTOR, Value};
use crate::program::layout::ARRAY_HEADER;
use crate::program::tables;
use crate::program::types::Type;

/// The size of a word in bytes.
pub const WORD: u32 = 4;

/// The memory that a load or store touches, relative to its address operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub offset: i32,
    pub width: Width,
    pub regions: Regions,
}

impl Access {
    /// The same access, this many bytes further on.
    pub fn moved_by(self, bytes: i32) -> Self {
        Access { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// Loaded with zeros above it.
    Byte,
    Word,
    Float,
    /// It need not be aligned.
    Vector,
}

impl Width {
    /// The width that holds all of a value.
    pub fn of(class: Class) -> Self {
        match class {
            Class::Int => Width::Word,
            Class::Float => Width::Float,
            Class::Vector => Width::Vector,
        }
    }

    pub fn bytes(self) -> i32 {
        match self {
            Width::Byte => 1,
            Width::Word | Width::Float => WORD as i32,
            Width::Vector => VECTOR as i32,
        }
    }

    pub fn class(self) -> Class {
        match self {
            Width::Byte | Width::Word => Class::Int,
            Width::Float => Class::Float,
            Width::Vector => Class::Vector,
        }
    }
}

bitflags! {
    /// Kinds of memory that Mu's types keep apart. Accesses with no region in common never overlap.
    ///
    /// The unions come first, so that the text form prefers their names.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Regions: u8 {
        const ALL = !0;
        /// All but what is fixed once its object has been made.
        const MUTABLE = Self::DATA.bits() | Self::STREAM_HEADERS.bits();
        /// What an object of unknown type may hold.
        const DATA = Self::BYTES.bits() | Self::WORDS.bits() | Self::HANDLES.bits();
        const WORDS = Self::ELEMENTS.bits() | Self::FIELDS.bits();

        const BYTES = 1 << 0;
        /// The elements of arrays and streams of ints, floats or addrs.
        const ELEMENTS = 1 << 1;
        /// All other words of the program's own, such as the fields of records.
        const FIELDS = 1 << 2;
        const HANDLES = 1 << 3;
        const STREAM_HEADERS = 1 << 4;
        const ARRAY_SIZES = 1 << 5;
        const ALLOCATION_IDS = 1 << 6;
        /// Where the allocator leaves a new handle.
        const NEW_HANDLES = 1 << 7;
    }
}

/// The elements of a table. That for a string is None.
pub struct TableContents {
    element_size: i32,
    elements: Vec<Option<u32>>,
}

impl TableContents {
    pub fn of(table: &tables::Table) -> Self {
        let element_size = if table.element_type() == Type::BYTE { 1 } else { WORD.cast_signed() };
        TableContents { element_size, elements: table.elements.iter().map(|element| element.as_word()).collect() }
    }

    /// What an access from the table's address finds, if that is exactly one number.
    pub fn bits_at(&self, access: Access) -> Option<i32> {
        let distance = access.offset.checked_sub(ARRAY_HEADER)?;
        let is_element = access.width.bytes() == self.element_size && distance % self.element_size == 0;
        let position = usize::try_from(distance / self.element_size).ok().filter(|_| is_element)?;
        self.elements.get(position)?.map(u32::cast_signed)
    }
}

impl Function {
    pub fn has_tables(&self) -> bool {
        !self.tables.is_empty()
    }

    /// Whether a store may be to a table. That is a run-time error, so the store must stay.
    pub fn may_hit_table(&self, store: Value) -> bool {
        let is_to_element = self.op(store).writes().intersects(Regions::BYTES | Regions::ELEMENTS);
        self.has_tables() && is_to_element && !matches!(self.op(self.operand(store, 0)), Op::Slot(_))
    }
}

impl Regions {
    /// Whether it is just one of the regions that are set once, when their object is made.
    pub fn is_fixed(self) -> bool {
        self == Self::ARRAY_SIZES || self == Self::ALLOCATION_IDS
    }

    /// Whether a failed check may read it. That flushes the library's buffers, and has no use for the program's words.
    pub fn may_show_in_failure(self) -> bool {
        !(Self::WORDS | Self::HANDLES).contains(self) && self != Self::BYTES
    }

    /// Whether it is just the header of an array or of a stream, all of whose words are sizes.
    pub fn is_header(self) -> bool {
        self == Self::ARRAY_SIZES || self == Self::STREAM_HEADERS
    }
}
