//! Takes types as marks spell them, and returns the offsets of their entries in a unit. Each is described once.
//!
//! A type is some generic names and then a base: `(addr array int)`. Marks say how each of those lies in memory.
//! Parentheses and what follows the base change nothing, since an array's length is read from the array.

use super::bytes::Bytes;
use super::entries::Entry;
use super::unwind::WORD;
use crate::formats::locations::{Locations, Record};
use crate::syntax::marks::{Definition, Layout, Mark, Scalar};
use gimli::constants::*;
use rustc_hash::FxHashMap;

/// Without a limit, the names of a long type's parts would take quadratic room.
const MOST_GENERICS: usize = 32;
/// One type is described with no more than this many layouts, however they refer to each other.
const MOST_LAYOUTS_IN_A_TYPE: u32 = 8 * MOST_GENERICS as u32;
/// In a generic layout, the type that follows its name.
const ARGUMENT: &[u8] = b"_";

/// Version 1 of the marks had no layouts, and took these for granted.
const VERSION_1_LAYOUTS: &str = include_str!("version-1-layouts.txt");

/// All that the marks define. Of two with one name, the first counts.
pub struct KnownTypes<'a> {
    layouts: FxHashMap<&'a [u8], Layout<'a>>,
    records: FxHashMap<&'a [u8], &'a Record<'a>>,
}

impl<'a> KnownTypes<'a> {
    pub fn of(locations: &'a Locations<'a>) -> Self {
        let mut layouts = locations.layouts.clone();
        if layouts.is_empty() {
            for line in VERSION_1_LAYOUTS.lines() {
                if let Some(Mark::Layout(layout)) = line.as_bytes().strip_prefix(b"#@").and_then(Mark::parse) {
                    layouts.push(layout);
                }
            }
        }
        KnownTypes {
            layouts: layouts.into_iter().rev().map(|layout| (layout.name, layout)).collect(),
            records: locations.records.iter().rev().map(|record| (record.name, record)).collect(),
        }
    }

    /// The generic names and the base, with `argument` in the place of [`ARGUMENT`].
    fn words(&self, text: &'a [u8], argument: &[&'a [u8]]) -> Vec<&'a [u8]> {
        let is_separator = |byte: &u8| matches!(byte, b'(' | b')') || byte.is_ascii_whitespace();
        let mut words = Vec::new();
        for word in text.split(is_separator).filter(|word| !word.is_empty()) {
            if word == ARGUMENT && !argument.is_empty() {
                words.extend(argument);
                break;
            }
            words.push(word);
            if words.len() > MOST_GENERICS || !self.layouts.get(word).is_some_and(|layout| layout.is_generic) {
                break;
            }
        }
        words
    }
}

#[derive(Clone, Copy)]
struct Type {
    entry: u32,
    size: Size,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Bytes(u32),
    /// Each value holds its own.
    Varies,
    /// No mark defines the type.
    Unknown,
}

/// The `T` and the `N` of a field that is an `(array T N)`. It has no size before its elements.
fn array_field(text: &[u8]) -> Option<(&[u8], u32)> {
    let inside = text.strip_prefix(b"(")?.trim_ascii_start().strip_prefix(b"array")?.strip_suffix(b")")?;
    let digits = inside.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (element, length) = inside.split_at(inside.len() - digits);
    Some((element, str::from_utf8(length).ok()?.parse().ok()?))
}

pub struct Types<'a> {
    known: &'a KnownTypes<'a>,
    /// What is left of [`MOST_LAYOUTS_IN_A_TYPE`].
    layouts_left: u32,
    /// The unit from its first byte.
    out: Bytes,
    /// By the text in a mark, and the size of the value.
    of_values: FxHashMap<(&'a [u8], u32), u32>,
    /// A quicker way to the same, by where the text is: the variables of a fragment share a few copies.
    of_copies: FxHashMap<(*const [u8], u32), u32>,
    /// By their words, with one space between.
    named: FxHashMap<Vec<u8>, Type>,
    /// Where a field's type belongs, with its text and size. Records can refer to each other, so these come last.
    open_fields: Vec<(u32, &'a [u8], u32)>,
}

impl<'a> Types<'a> {
    pub fn new(known: &'a KnownTypes<'a>, unit: Bytes) -> Self {
        let (of_values, of_copies, named, open_fields) = Default::default();
        Types { known, layouts_left: 0, out: unit, of_values, of_copies, named, open_fields }
    }

    /// Adds an entry of any kind, and returns its offset.
    pub fn add(&mut self, entry: Entry, attributes: impl FnOnce(&mut Bytes) -> &mut Bytes) -> u32 {
        let offset = self.out.len();
        attributes(self.out.start(entry));
        offset
    }

    pub fn finish(mut self) -> Bytes {
        while let Some((position, text, size)) = self.open_fields.pop() {
            let entry = match array_field(text) {
                Some((element, length)) => self.of_array_field(element, length),
                None => self.of_value(text, size),
            };
            self.out.add_at(position, entry);
        }
        self.out
    }

    #[inline]
    pub fn of_value(&mut self, text: &'a [u8], size: u32) -> u32 {
        self.of_copies.get(&(text as *const [u8], size)).copied().unwrap_or_else(|| {
            let entry = self.of_new_copy(text, size);
            self.of_copies.insert((text, size), entry);
            entry
        })
    }

    fn of_array_field(&mut self, element: &'a [u8], length: u32) -> u32 {
        self.layouts_left = MOST_LAYOUTS_IN_A_TYPE;
        let element = self.parse(element, &[]);
        let size = if let Size::Bytes(size) = element.size { size.saturating_mul(length) } else { 0 };
        self.array(element, 0, |count| count.u8(DW_OP_constu.0).unsigned(size)).entry
    }

    /// A value of an unknown type is shown as the words that it takes.
    fn of_new_copy(&mut self, text: &'a [u8], size: u32) -> u32 {
        self.of_values.get(&(text, size)).copied().unwrap_or_else(|| {
            self.layouts_left = MOST_LAYOUTS_IN_A_TYPE;
            let entry = match self.parse(text, &[]) {
                Type { size: Size::Unknown, .. } => {
                    let word = self.scalar(b"word", Scalar::Signed, WORD);
                    self.array(word, 0, |count| count.u8(DW_OP_constu.0).unsigned(size)).entry
                }
                known => known.entry,
            };
            self.of_values.insert((text, size), entry);
            entry
        })
    }

    fn parse(&mut self, text: &'a [u8], argument: &[&'a [u8]]) -> Type {
        let words = self.known.words(text, argument);
        let name = words.join(&b' ');
        if let Some(&described) = self.named.get(&name) {
            return described;
        }
        let (first, argument) = words.split_first().map_or((&b""[..], &[][..]), |(first, rest)| (first, rest));
        let layout = self.known.layouts.get(first).filter(|layout| layout.is_generic != argument.is_empty());
        let described = match (layout, self.known.records.get(first)) {
            (Some(layout), _) if self.layouts_left > 0 => {
                self.layouts_left -= 1;
                self.laid_out(&name, &layout.definition, argument)
            }
            (None, Some(record)) => self.marked_record(record),
            _ => Type { entry: self.add(Entry::UndefinedRecord, |out| out.string(&name)), size: Size::Unknown },
        };
        self.named.insert(name, described);
        described
    }

    fn laid_out(&mut self, name: &[u8], definition: &Definition<'a>, argument: &[&'a [u8]]) -> Type {
        match *definition {
            Definition::Scalar { kind, size } => self.scalar(name, kind, size),
            Definition::Alias(text) => {
                let other = self.parse(text, argument);
                self.alias(name, other)
            }
            Definition::Pointer => {
                let target = self.parse(ARGUMENT, argument);
                let pointer = self.pointer(target);
                self.alias(name, pointer)
            }
            Definition::Fields(ref fields) => {
                let fields: Vec<_> = fields.iter().map(|&(field, text)| (field, self.parse(text, argument))).collect();
                self.record_of_words(name, &fields)
            }
            Definition::Elements { start, size_at } => {
                let element = self.parse(ARGUMENT, argument);
                self.array(element, start, |size| {
                    size.bytes([DW_OP_push_object_address.0, DW_OP_consts.0]).signed(size_at.into());
                    size.bytes([DW_OP_plus.0, DW_OP_deref.0])
                })
            }
        }
    }

    fn scalar(&mut self, name: &[u8], kind: Scalar, size: u32) -> Type {
        let encoding = match kind {
            Scalar::Signed => DW_ATE_signed,
            Scalar::Unsigned => DW_ATE_unsigned,
            Scalar::Boolean => DW_ATE_boolean,
            Scalar::Byte => DW_ATE_unsigned_char,
            Scalar::Character => DW_ATE_UTF,
            Scalar::Float => DW_ATE_float,
        };
        let entry = self.add(Entry::Scalar, |out| out.string(name).unsigned(size).u8(encoding.0));
        Type { entry, size: Size::Bytes(size) }
    }

    fn alias(&mut self, name: &[u8], of: Type) -> Type {
        Type { entry: self.add(Entry::Alias, |out| out.string(name).u32(of.entry)), ..of }
    }

    fn pointer(&mut self, to: Type) -> Type {
        Type { entry: self.add(Entry::Pointer, |out| out.u32(to.entry)), size: Size::Bytes(WORD) }
    }

    /// The elements start `header` bytes in, and the expression `size` gives how many bytes they take.
    fn array(&mut self, element: Type, header: u32, size: impl FnOnce(&mut Bytes) -> &mut Bytes) -> Type {
        let Size::Bytes(element_size @ 1..) = element.size else {
            let byte = self.scalar(b"byte", Scalar::Byte, 1);
            return self.array(byte, header, size);
        };
        let entry = self.add(Entry::Array, |out| out.u32(element.entry));
        self.out.expression(|data| data.bytes([DW_OP_push_object_address.0, DW_OP_plus_uconst.0]).unsigned(header));
        let length = self.out.start(Entry::ArrayLength);
        length.expression(|count| size(count).u8(DW_OP_constu.0).unsigned(element_size).u8(DW_OP_div.0)).end_children();
        Type { entry, size: Size::Varies }
    }

    /// Each field but the last takes a word.
    fn record_of_words(&mut self, name: &[u8], fields: &[(&[u8], Type)]) -> Type {
        let last_offset = WORD * (fields.len() as u32 - 1);
        let (least, size) = match fields[fields.len() - 1].1.size {
            Size::Bytes(last) => (last_offset.saturating_add(last), Size::Bytes(last_offset.saturating_add(last))),
            _ => (last_offset, Size::Varies),
        };
        let entry = self.add(Entry::Record, |out| out.string(name).unsigned(least));
        for (position, (name, of)) in (0..).zip(fields) {
            self.out.start(Entry::Field).string(name).unsigned(WORD * position).u32(of.entry);
        }
        self.out.end_children();
        self.alias(name, Type { entry, size })
    }

    fn marked_record(&mut self, record: &Record<'a>) -> Type {
        let entry = self.add(Entry::Record, |out| out.string(record.name).unsigned(record.size));
        let ends = record.fields.iter().skip(1).map(|next| next.offset).chain([record.size]);
        for (field, end) in record.fields.iter().zip(ends) {
            let position = self.out.start(Entry::Field).string(field.name).unsigned(field.offset).len();
            self.open_fields.push((position, field.type_name, end.saturating_sub(field.offset)));
            self.out.u32(0);
        }
        self.out.end_children();
        self.alias(record.name, Type { entry, size: Size::Bytes(record.size) })
    }
}
