//! Writes the objects' sections as SubX: code and constants in `code`, variables in `data`, and zeros at its end.

use super::read::{Kind, Object, Place, Relocation, Section};
use super::symbols::Globals;
use super::{Host, label_behind_bridge, label_of};
use crate::Diagnostic;
use crate::assemble::MOST_ERRORS;
use crate::syntax::string::quoted;
use crate::syntax::word::{shown, signed_hex};
use crate::x86::notation::hex_bytes;
use goblin::elf::header::EM_386;
use goblin::elf::reloc::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

const BYTES_PER_LINE: usize = 32;
/// The table of addresses through which position-independent code finds its variables.
const TABLE: &str = "$object-table";
const LOAD_ADDRESS: u8 = 0x8d;
const TABLE_SYMBOL: &[u8] = b"_GLOBAL_OFFSET_TABLE_";

pub fn is_supported(kind: u32) -> bool {
    matches!(kind, R_386_32 | R_386_PC32 | R_386_PLT32 | R_386_GOTPC | R_386_GOTOFF | R_386_GOT32 | R_386_GOT32X)
}

struct Writer<'a> {
    objects: &'a [Object<'a>],
    globals: &'a Globals<'a>,
    host: &'a Host<'a>,
    out: Vec<u8>,
    /// The position in [`TABLE`] of each address that it holds.
    entries: FxHashMap<Vec<u8>, usize>,
    errors: Vec<Diagnostic>,
    /// The symbols that have an error, each with its object.
    refused: FxHashSet<(usize, usize)>,
}

/// A label to define, after its offset in a section.
type Mark = (u32, Vec<u8>);

pub fn write(objects: &[Object], globals: &Globals, host: &Host) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (out, entries, errors, refused) = Default::default();
    let mut writer = Writer { objects, globals, host, out, entries, errors, refused };
    let marks = writer.marks();
    // These addresses count only if no source has such a header.
    writer.put("== code 0x09000000\n");
    writer.sections(Kind::ReadOnly, &marks);
    if !host.has_only_code {
        writer.put("== data 0x0a000000\n");
    }
    writer.sections(Kind::Writable, &marks);
    writer.table();
    writer.sections(Kind::Zeros, &marks);
    writer.common_symbols();
    if writer.errors.is_empty() { Ok(writer.out) } else { Err(writer.errors) }
}

fn section_label(object: usize, section: usize) -> String {
    format!("$object-{object}-section-{section}")
}

impl Writer<'_> {
    fn put(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    fn define(&mut self, label: &[u8]) {
        self.put([label, b":\n"].concat());
    }

    fn global_label(&self, name: &[u8]) -> Vec<u8> {
        if (self.host.is_bridged)(name) { label_behind_bridge(name) } else { label_of(name).into() }
    }

    /// The labels of each section, by its object and its own position. A static function has one for debuggers.
    fn marks(&self) -> FxHashMap<(usize, usize), Vec<Mark>> {
        let mut marks = FxHashMap::<_, Vec<Mark>>::default();
        for (position, object) in self.objects.iter().enumerate() {
            for (index, symbol) in object.symbols.iter().enumerate() {
                let Place::Section { section, offset } = symbol.place else { continue };
                let label = match self.globals.definitions.get(symbol.name) {
                    Some(definition) if definition.owner == (position, index) => self.global_label(symbol.name),
                    _ if symbol.is_local && symbol.is_function => {
                        label_of(&[symbol.name, format!(".{position}.{index}").as_bytes()].concat()).into()
                    }
                    _ => continue,
                };
                marks.entry((position, section)).or_default().push((offset, label));
            }
        }
        marks.values_mut().for_each(|marks| marks.sort());
        marks
    }

    fn sections(&mut self, kind: Kind, marks: &FxHashMap<(usize, usize), Vec<Mark>>) {
        for (position, object) in self.objects.iter().enumerate() {
            self.put(format!("#@ file {}\n#@ 1\n", quoted(object.name.as_bytes())));
            for (index, section) in object.sections.iter().enumerate() {
                if section.kind == Some(kind) && self.globals.is_kept(self.objects, position, index) {
                    self.put(format!("  align {:#x}\n{}:\n", section.alignment, section_label(position, index)));
                    self.section(position, index, marks.get(&(position, index)).map_or(&[], Vec::as_slice));
                }
            }
        }
    }

    fn section(&mut self, object: usize, index: usize, marks: &[Mark]) {
        let section = &self.objects[object].sections[index];
        let (mut relocations, mut done) = (section.relocations.iter().peekable(), 0);
        for (offset, label) in marks.iter().map(|(offset, label)| (*offset, Some(label))).chain([(section.size, None)])
        {
            while let Some(relocation) = relocations.next_if(|next| next.offset < offset || label.is_none()) {
                if let Some(sum) = self.sum(object, index, relocation) {
                    self.plain(section, done..relocation.offset);
                    self.put([b"  bytes [", &sum[..], b"]/imm32\n"].concat());
                    done = relocation.offset + 4;
                }
            }
            if done > offset {
                let cause = format!("has a symbol inside a word that is relocated, in `{}`", shown(section.name));
                return self.errors.push(self.objects[object].refusal("bad-object", &cause));
            }
            self.plain(section, done..offset);
            done = offset;
            label.inspect(|label| self.define(label));
        }
    }

    fn plain(&mut self, section: &Section, range: Range<u32>) {
        if section.kind == Some(Kind::Zeros) {
            return self.put(format!("  reserve {:#x}\n", range.len()));
        }
        for run in section.bytes[range.start as usize..range.end as usize].chunks(BYTES_PER_LINE) {
            self.put(format!("  bytes {}\n", hex_bytes(run)));
        }
    }

    /// What the relocated word is to hold, by the formulas of the i386 ABI.
    fn sum(
        &mut self,
        object: usize,
        index: usize,
        &Relocation { offset, symbol, kind }: &Relocation,
    ) -> Option<Vec<u8>> {
        if !is_supported(kind) {
            let fault = format!("through the relocation R_{}, which is not supported", r_to_str(kind, EM_386));
            return self.refuse(object, symbol, "unsupported-relocation", &fault);
        }
        let (before, word) = self.objects[object].sections[index].bytes.split_at(offset as usize);
        let addend = signed_hex(i32::from_le_bytes(*word.first_chunk()?).into());
        let from_here = format!(" - [{} + {offset:#x}]", section_label(object, index));
        let from_table = format!(" - {TABLE}");
        // With no base register to hold the table's address, an instruction has the address of the entry itself.
        let has_base = !matches!(before, [.., opcode, modrm] if modrm & 0xc7 == 5 && *opcode != LOAD_ADDRESS);
        let address = self.address(object, symbol)?;
        let (start, origin) = match kind {
            R_386_32 => (address, ""),
            R_386_PC32 | R_386_PLT32 => (address, &*from_here),
            R_386_GOTPC => (TABLE.into(), &*from_here),
            R_386_GOTOFF => (address, &*from_table),
            _ => (self.entry(address), if has_base { &*from_table } else { "" }),
        };
        Some([&start, origin.as_bytes(), b" + ", addend.as_bytes()].concat())
    }

    /// Some terms that add up to the address of a symbol.
    fn address(&mut self, object: usize, index: usize) -> Option<Vec<u8>> {
        let symbol = &self.objects[object].symbols[index];
        let definition = self.globals.definitions.get(symbol.name).filter(|_| !symbol.is_local);
        match definition.map_or(symbol.place, |definition| definition.place) {
            Place::Absolute(address) => Some(format!("{address:#x}").into()),
            _ if definition.is_some() => Some(self.global_label(symbol.name)),
            _ if !symbol.is_local && (self.host.defines)(symbol.name) => Some(label_of(symbol.name).into()),
            Place::Section { section, offset } if self.globals.is_kept(self.objects, object, section) => {
                Some(format!("{} + {offset:#x}", section_label(object, section)).into())
            }
            _ if symbol.name == TABLE_SYMBOL => Some(TABLE.into()),
            _ if symbol.is_weak || index == 0 => Some(b"0".into()),
            _ => self.refuse(object, index, "undefined-symbol", "but nothing defines it"),
        }
    }

    /// The address of the entry of [`TABLE`] that holds `address`.
    fn entry(&mut self, address: Vec<u8>) -> Vec<u8> {
        let count = self.entries.len();
        format!("{TABLE} + {:#x}", 4 * *self.entries.entry(address).or_insert(count)).into()
    }

    fn refuse<T>(&mut self, object: usize, symbol: usize, code: &'static str, fault: &str) -> Option<T> {
        if self.errors.len() < MOST_ERRORS && self.refused.insert((object, symbol)) {
            let (object, name) = (&self.objects[object], self.objects[object].symbols[symbol].name);
            let mut error = object.refusal(code, &format!("uses `{}`, {fault}", shown(name)));
            error.help = (code == "undefined-symbol").then(|| help_with(name).into());
            self.errors.push(error);
        }
        None
    }

    fn table(&mut self) {
        self.put(format!("  align 4\n{TABLE}:\n"));
        let mut entries: Vec<_> = self.entries.drain().collect();
        entries.sort_by_key(|&(_, position)| position);
        entries.iter().for_each(|(address, _)| self.put([b"  bytes [", &address[..], b"]/imm32\n"].concat()));
    }

    /// Also gives a name to each symbol that is only a number.
    fn common_symbols(&mut self) {
        let mut definitions: Vec<_> = self.globals.definitions.iter().collect();
        definitions.sort_by_key(|(_, definition)| definition.owner);
        for (name, definition) in definitions {
            match definition.place {
                Place::Common { size, alignment } => {
                    self.put(format!("  align {alignment:#x}\n"));
                    self.define(&self.global_label(name));
                    self.put(format!("  reserve {size:#x}\n"));
                }
                Place::Absolute(value) => {
                    self.put([b"const ", &*label_of(name), format!(" {value:#x}\n").as_bytes()].concat())
                }
                Place::Undefined | Place::Section { .. } => {}
            }
        }
    }
}

fn help_with(undefined: &[u8]) -> &'static str {
    match undefined {
        b"__stack_chk_fail" | b"__stack_chk_fail_local" => "compile with `-fno-stack-protector`",
        b"memcpy" | b"memmove" | b"memset" | b"memcmp" => "a C compiler may call this from any code, so define it",
        [b'_', b'_', .., b'3' | b'4'] => "it is one of the compiler's helpers: add its object from `libgcc.a`",
        _ => "no C library is linked; define it, or link with `gcc -m32` after `subx build --object`",
    }
}
