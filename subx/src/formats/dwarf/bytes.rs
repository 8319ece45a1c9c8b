//! A growing piece of a section, and the formats that DWARF writes values in.

use crate::formats::elf::{Part, Pointee};
use gimli::SectionId;
use gimli::leb128::write::Leb128;

/// The bytes, and where they hold an address or an offset into a section.
#[derive(Default)]
pub struct Bytes(Vec<u8>, Vec<(u32, Pointee)>);

impl From<Bytes> for Part {
    fn from(Bytes(bytes, pointers): Bytes) -> Self {
        Part { bytes, pointers }
    }
}

impl Bytes {
    /// Room that is never touched costs nothing, while growing copies.
    pub fn with_capacity(size: usize) -> Self {
        Bytes(Vec::with_capacity(size), Vec::new())
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    #[inline]
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.extend_from_slice(bytes.as_ref());
        self
    }

    #[inline]
    pub fn u8(&mut self, value: u8) -> &mut Self {
        self.0.push(value);
        self
    }

    #[inline]
    pub fn u16(&mut self, value: u16) -> &mut Self {
        self.bytes(value.to_le_bytes())
    }

    #[inline]
    pub fn u32(&mut self, value: u32) -> &mut Self {
        self.bytes(value.to_le_bytes())
    }

    /// An address in the code.
    #[inline]
    pub fn address(&mut self, address: u32) -> &mut Self {
        self.1.push((self.len(), Pointee::Code));
        self.u32(address)
    }

    /// An offset into a section, or into the same unit's part of it.
    #[inline]
    pub fn offset(&mut self, section: SectionId, offset: u32) -> &mut Self {
        self.1.push((self.len(), Pointee::Section(section)));
        self.u32(offset)
    }

    pub fn append(&mut self, other: &Bytes) -> &mut Self {
        let start = self.len();
        self.1.extend(other.1.iter().map(|&(position, pointee)| (start + position, pointee)));
        self.bytes(&other.0)
    }

    /// Adds to each offset how much of its section comes before the part that it counts from.
    pub fn rebase(&mut self, before: impl Fn(SectionId) -> u32) {
        for index in 0..self.1.len() {
            if let (position, Pointee::Section(section)) = self.1[index] {
                self.add_at(position, before(section));
            }
        }
    }

    #[inline]
    pub fn unsigned(&mut self, value: u32) -> &mut Self {
        if value < 0x80 { self.u8(value as u8) } else { self.leb128(Leb128::unsigned(value.into())) }
    }

    pub fn signed(&mut self, value: i64) -> &mut Self {
        self.leb128(Leb128::signed(value))
    }

    fn leb128(&mut self, number: Leb128) -> &mut Self {
        number.bytes().iter().for_each(|&byte| self.0.push(byte));
        self
    }

    /// A string ends at a zero byte, and an empty one can end a list. A name that would do either is changed.
    #[inline]
    pub fn string(&mut self, text: &[u8]) -> &mut Self {
        let text = if text.is_empty() { b"?" } else { text };
        self.0.extend(text.iter().map(|&byte| if byte == 0 { b'?' } else { byte }));
        self.u8(0)
    }

    /// Writes something after its length as a word.
    pub fn with_length(&mut self, write: impl FnOnce(&mut Self)) {
        self.counted::<4>(|out| {
            write(out);
            out
        });
    }

    /// Writes an expression after its length as a byte.
    #[inline]
    pub fn expression(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.counted::<1>(write)
    }

    /// In a list of locations, the length takes two bytes.
    #[inline]
    pub fn expression_in_list(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.counted::<2>(write)
    }

    #[inline]
    fn counted<const WIDTH: usize>(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let start = self.bytes([0; WIDTH]).0.len();
        let length = write(self).0.len() - start;
        self.0[start - WIDTH..start].copy_from_slice(&length.to_le_bytes()[..WIDTH]);
        self
    }

    /// Ends a list of locations or of ranges.
    #[inline]
    pub fn end_list(&mut self) {
        self.bytes([0; 8]);
    }

    /// Adds to a word that has been written.
    #[inline]
    pub fn add_at(&mut self, position: u32, addend: u32) {
        if let Some(word) = self.0[position as usize..].first_chunk_mut() {
            *word = u32::from_le_bytes(*word).wrapping_add(addend).to_le_bytes();
        }
    }
}
