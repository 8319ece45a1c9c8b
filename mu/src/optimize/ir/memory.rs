//! How an instruction says which memory it touches.

use std::ops::{BitOr, BitOrAssign};

use super::Class;

/// The memory that a load or store touches, relative to its address operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub offset: i32,
    pub width: Width,
    pub regions: Regions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// Loaded with zeros above it.
    Byte,
    Word,
    Float,
}

impl Width {
    pub fn bytes(self) -> i32 {
        if self == Width::Byte { 1 } else { 4 }
    }

    pub fn class(self) -> Class {
        Class::float_if(self == Width::Float)
    }
}

/// Kinds of memory that Mu's types keep apart. Accesses with no region in common never overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Regions(u8);

impl Regions {
    pub const NONE: Self = Self(0);
    pub const BYTES: Self = Self(1);
    /// The elements of arrays of ints and of floats.
    pub const ELEMENTS: Self = Self(2);
    /// All other words of the program's own, such as the fields of records.
    pub const FIELDS: Self = Self(4);
    pub const HANDLES: Self = Self(8);
    pub const STREAM_HEADERS: Self = Self(16);
    pub const ARRAY_SIZES: Self = Self(32);
    pub const ALLOCATION_IDS: Self = Self(64);
    /// Where the allocator leaves a new handle.
    pub const NEW_HANDLES: Self = Self(128);
    pub const WORDS: Self = Self(Self::ELEMENTS.0 | Self::FIELDS.0);
    /// What an object of unknown type may hold.
    pub const DATA: Self = Self(Self::BYTES.0 | Self::WORDS.0 | Self::HANDLES.0);
    /// All but what is fixed once its object has been made.
    pub const MUTABLE: Self = Self(Self::DATA.0 | Self::STREAM_HEADERS.0);
    pub const ALL: Self = Self(u8::MAX);

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether it is just one of the regions that are set once, when their object is made.
    pub fn is_fixed(self) -> bool {
        self == Self::ARRAY_SIZES || self == Self::ALLOCATION_IDS
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Regions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Regions {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
