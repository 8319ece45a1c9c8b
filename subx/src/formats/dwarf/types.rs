//! Takes types as Mu writes them, and returns the offsets of their entries in a unit. Each is described once.
//!
//! A type is some constructors and then a base: `(addr array int)`. Parentheses and capacities change no layout that
//! matters here, since an array's length is read from the array.

use super::bytes::Bytes;
use super::entries::Entry;
use super::unwind::WORD;
use crate::marks::locations::Record;
use gimli::constants::*;
use rustc_hash::FxHashMap;

/// gdb knows a wide character by this name.
const UNICODE_CHARACTER: &[u8] = b"char32_t";
const SCALARS: [(&[u8], u32, DwAte); 6] = [
    (b"int", 4, DW_ATE_signed),
    (b"boolean", 4, DW_ATE_boolean),
    (b"byte", 1, DW_ATE_unsigned_char),
    (UNICODE_CHARACTER, 4, DW_ATE_UTF),
    (b"code-point-utf8", 4, DW_ATE_unsigned),
    (b"float", 4, DW_ATE_float),
];
const CONSTRUCTORS: [&[u8]; 5] = [b"addr", b"handle", b"array", b"stream", b"offset"];
/// Mu allows fewer. Without a limit, the names of a long type's parts would take quadratic room.
const MOST_CONSTRUCTORS: usize = 32;

pub type Records<'a> = FxHashMap<&'a [u8], &'a Record<'a>>;

/// Of two records with one name, the first counts.
pub fn by_name<'a>(records: &'a [Record<'a>]) -> Records<'a> {
    records.iter().rev().map(|record| (record.name, record)).collect()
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

pub struct Types<'a> {
    records: &'a Records<'a>,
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
    pub fn new(records: &'a Records<'a>, unit: Bytes) -> Self {
        let (of_values, of_copies, named, open_fields) = Default::default();
        Types { records, out: unit, of_values, of_copies, named, open_fields }
    }

    /// Adds an entry of any kind, and returns its offset.
    pub fn add(&mut self, entry: Entry, attributes: impl FnOnce(&mut Bytes) -> &mut Bytes) -> u32 {
        let offset = self.out.len();
        attributes(self.out.start(entry));
        offset
    }

    pub fn finish(mut self) -> Bytes {
        while let Some((position, text, size)) = self.open_fields.pop() {
            let entry = self.of_value(text, size);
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

    /// A value of an unknown type is shown as the words that it takes.
    fn of_new_copy(&mut self, text: &'a [u8], size: u32) -> u32 {
        self.of_values.get(&(text, size)).copied().unwrap_or_else(|| {
            let entry = match self.parse(text) {
                Type { size: Size::Unknown, .. } => {
                    let word = self.parse(b"int");
                    self.array(word, 0, |count| count.u8(DW_OP_constu.0).unsigned(size)).entry
                }
                known => known.entry,
            };
            self.of_values.insert((text, size), entry);
            entry
        })
    }

    fn parse(&mut self, text: &[u8]) -> Type {
        let is_separator = |byte: &u8| matches!(byte, b'(' | b')') || byte.is_ascii_whitespace();
        let mut words: Vec<_> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
        words.truncate(words.iter().take(MOST_CONSTRUCTORS).take_while(|word| CONSTRUCTORS.contains(word)).count() + 1);
        self.of_words(&words)
    }

    fn of_words(&mut self, words: &[&[u8]]) -> Type {
        let name = words.join(&b' ');
        if let Some(&known) = self.named.get(&name) {
            return known;
        }
        let described = match words {
            [constructor, inner @ ..] if !inner.is_empty() => {
                let inner = self.of_words(inner);
                self.constructed(constructor, inner, &name)
            }
            _ => self.base(&name),
        };
        self.named.insert(name, described);
        described
    }

    fn base(&mut self, name: &[u8]) -> Type {
        if let Some(&(_, size, encoding)) = SCALARS.iter().find(|(scalar, ..)| *scalar == name) {
            let entry = self.add(Entry::Scalar, |out| out.string(name).unsigned(size).u8(encoding.0));
            Type { entry, size: Size::Bytes(size) }
        } else if name == b"code-point" {
            let character = self.parse(UNICODE_CHARACTER);
            self.alias(name, character)
        } else if name == b"slice" {
            let address = self.parse(b"addr byte");
            self.built_in_record(name, &[("start", address), ("end", address)])
        } else if let Some(record) = self.records.get(name) {
            self.marked_record(record)
        } else {
            Type { entry: self.add(Entry::UndefinedRecord, |out| out.string(name)), size: Size::Unknown }
        }
    }

    fn constructed(&mut self, constructor: &[u8], inner: Type, name: &[u8]) -> Type {
        let int = self.parse(b"int");
        match constructor {
            b"addr" => {
                let pointer = self.pointer(inner);
                self.alias(name, pointer)
            }
            b"handle" => {
                let payload = self.built_in_record(b"payload", &[("id", int), ("value", inner)]);
                let payload = self.pointer(payload);
                self.built_in_record(name, &[("id", int), ("payload", payload)])
            }
            b"array" => self.array(inner, WORD, |size| size.bytes([DW_OP_push_object_address.0, DW_OP_deref.0])),
            b"stream" => {
                // The field `data` shows as many bytes as `write`, three words before it, says.
                let write = [DW_OP_push_object_address.0, DW_OP_lit12.0, DW_OP_minus.0, DW_OP_deref.0];
                let data = self.array(inner, 0, |size| size.bytes(write));
                self.built_in_record(name, &[("write", int), ("read", int), ("size", int), ("data", data)])
            }
            _ => self.alias(name, int),
        }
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
            let byte = self.parse(b"byte");
            return self.array(byte, header, size);
        };
        let entry = self.add(Entry::Array, |out| out.u32(element.entry));
        self.out.expression(|data| data.bytes([DW_OP_push_object_address.0, DW_OP_plus_uconst.0]).unsigned(header));
        let length = self.out.start(Entry::ArrayLength);
        length.expression(|count| size(count).u8(DW_OP_constu.0).unsigned(element_size).u8(DW_OP_div.0)).end_children();
        Type { entry, size: Size::Varies }
    }

    /// Each field but the last takes a word.
    fn built_in_record(&mut self, name: &[u8], fields: &[(&str, Type)]) -> Type {
        let last_offset = WORD * (fields.len() as u32 - 1);
        let (least, size) = match fields[fields.len() - 1].1.size {
            Size::Bytes(last) => (last_offset.saturating_add(last), Size::Bytes(last_offset.saturating_add(last))),
            _ => (last_offset, Size::Varies),
        };
        let entry = self.add(Entry::Record, |out| out.string(name).unsigned(least));
        for (position, (name, of)) in (0..).zip(fields) {
            self.out.start(Entry::Field).string(name.as_bytes()).unsigned(WORD * position).u32(of.entry);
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
