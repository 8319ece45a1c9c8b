//! Completes an ELF file around the bytes of its segments.
//!
//! An executable's segments start where a classic file has them, after one program header each. No address depends on the flavour,
//! though the others need one more header. A stripped file has its table after the segments. Tools that rewrite sections
//! expect it at the start, so a file with sections has it there, and its segments one page later.

use super::linux::PAGE;
use crate::link::Segment;
use crate::syntax::{CODE, DATA};
use goblin::elf32::header::{self, Header, SIZEOF_EHDR};
use goblin::elf32::program_header::{PF_R, PF_W, PF_X, PT_GNU_STACK, PT_LOAD, ProgramHeader, SIZEOF_PHDR};
use goblin::elf32::reloc::{Rel, SIZEOF_REL, r_info};
use goblin::elf32::section_header::{self as section, SHF_INFO_LINK, SIZEOF_SHDR, SectionHeader};
use goblin::elf32::sym::{self, SIZEOF_SYM, Sym};
use scroll::{Endian, ctx::TryIntoCtx};
use std::borrow::Cow;
use std::fmt::Debug;

pub struct Symbol<'a> {
    pub name: Cow<'a, [u8]>,
    pub address: u32,
    pub size: u32,
    /// The number of its section, which counts from 1.
    pub section: usize,
    pub binding: Binding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// The start of a section. These come first.
    Section,
    Function,
    Data,
    Import,
}

impl Symbol<'_> {
    pub fn of_section(section: usize) -> Self {
        Symbol { name: Cow::default(), address: 0, size: 0, section, binding: Binding::Section }
    }
}

/// The contents of `.symtab` and `.strtab`.
pub struct SymbolTable {
    entries: Vec<u8>,
    names: Vec<u8>,
    first_global: usize,
}

impl SymbolTable {
    pub fn new(symbols: &[Symbol]) -> Self {
        let (mut entries, mut names) = (vec![0; SIZEOF_SYM * (symbols.len() + 1)], vec![0]);
        for (symbol, position) in symbols.iter().zip(1..) {
            let entry = Sym {
                st_name: add_string(&mut names, &symbol.name),
                st_value: symbol.address,
                st_size: symbol.size,
                st_info: match symbol.binding {
                    Binding::Section => sym::STB_LOCAL << 4 | sym::STT_SECTION,
                    Binding::Function => sym::STB_GLOBAL << 4 | sym::STT_FUNC,
                    Binding::Data => sym::STB_GLOBAL << 4 | sym::STT_OBJECT,
                    Binding::Import => sym::STB_GLOBAL << 4 | sym::STT_NOTYPE,
                },
                st_other: 0,
                st_shndx: symbol.section as u16,
            };
            put(&mut entries, SIZEOF_SYM * position, entry);
        }
        SymbolTable { entries, names, first_global: 1 + symbols.partition_point(|it| it.binding == Binding::Section) }
    }
}

/// A section that is not loaded, such as `.debug_line`.
pub struct Section {
    pub name: &'static str,
    pub parts: Vec<Part>,
}

/// Some of a section's contents.
pub struct Part {
    pub bytes: Vec<u8>,
    /// The offsets of the words that change if the file is linked with others.
    pub pointers: Vec<(u32, Pointee)>,
}

#[derive(Clone, Copy)]
pub enum Pointee {
    Code,
    Section(gimli::SectionId),
}

impl Section {
    pub fn pointers(&self) -> impl Iterator<Item = (u32, Pointee)> {
        let mut end = 0;
        self.parts.iter().flat_map(move |part| {
            let start = end;
            end += part.bytes.len() as u32;
            part.pointers.iter().map(move |&(offset, pointee)| (start + offset, pointee))
        })
    }
}

/// Those of one section.
pub type Relocations = Vec<Rel>;

pub fn relocation(offset: u32, symbol: usize, kind: u32) -> Rel {
    Rel { r_offset: offset, r_info: r_info(symbol as u32, kind) }
}

/// What a segment has in the file, or the reserved space at its end. Each is a section.
pub struct Extent {
    pub segment: usize,
    pub address: u32,
    size: u64,
    is_stored: bool,
}

pub fn extents(segments: &[Segment]) -> Vec<Extent> {
    let mut extents = Vec::new();
    for (segment, &Segment { address, size, file_size, .. }) in segments.iter().enumerate() {
        if file_size > 0 || size == 0 {
            extents.push(Extent { segment, address: address as u32, size: file_size, is_stored: true });
        }
        if size > file_size {
            let (address, size) = ((address + file_size) as u32, size - file_size);
            extents.push(Extent { segment, address, size, is_stored: false });
        }
    }
    extents
}

/// Enough for the headers of as many segments as a program can have.
pub const HEADER_PAGE: u64 = PAGE;

pub fn headers_size(segment_count: usize) -> u64 {
    (SIZEOF_EHDR + SIZEOF_PHDR * segment_count) as u64
}

/// A file under construction. It starts as the image of its segments.
pub struct File<'a> {
    bytes: Vec<u8>,
    segments: &'a [Segment],
    header: Header,
}

impl<'a> File<'a> {
    pub fn executable(image: Vec<u8>, segments: &'a [Segment], entry: Option<u32>) -> File<'a> {
        let mut file = File::relocatable(image, segments);
        file.header = Header {
            e_type: header::ET_EXEC,
            e_entry: entry.unwrap_or(0),
            e_phoff: SIZEOF_EHDR as u32,
            e_phentsize: SIZEOF_PHDR as u16,
            e_phnum: segments.len() as u16,
            ..file.header
        };
        file
    }

    pub fn relocatable(mut image: Vec<u8>, segments: &'a [Segment]) -> File<'a> {
        image.resize(image.len().max(SIZEOF_EHDR), 0);
        let mut e_ident = [0; header::SIZEOF_IDENT];
        e_ident[..4].copy_from_slice(header::ELFMAG);
        e_ident[4..7].copy_from_slice(&[header::ELFCLASS32, header::ELFDATA2LSB, header::EV_CURRENT]);
        let header = Header {
            e_ident,
            e_type: header::ET_REL,
            e_machine: header::EM_386,
            e_version: header::EV_CURRENT.into(),
            e_ehsize: SIZEOF_EHDR as u16,
            ..Header::default()
        };
        File { bytes: image, segments, header }
    }

    fn loads(&self) -> impl Iterator<Item = ProgramHeader> + use<'a> {
        self.segments.iter().map(|segment| ProgramHeader {
            p_type: PT_LOAD,
            p_offset: segment.file_offset as u32,
            p_vaddr: segment.address as u32,
            p_paddr: segment.address as u32,
            p_filesz: segment.file_size as u32,
            p_memsz: segment.size as u32,
            p_flags: PF_R | flag(segment.is_runnable(), PF_X) | flag(segment.is_writable(), PF_W),
            p_align: PAGE as u32,
        })
    }

    /// Pads the file to a multiple of four bytes, and returns its length.
    fn align(&mut self) -> u32 {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.bytes.len() as u32
    }

    pub fn with_classic_headers(mut self) -> Self {
        for (position, load) in self.loads().enumerate() {
            put(&mut self.bytes, headers_size(position) as usize, load);
        }
        self
    }

    /// The segments must start after [`HEADER_PAGE`].
    pub fn with_headers_first(mut self) -> Self {
        for (position, header) in self.program_headers().enumerate() {
            put(&mut self.bytes, headers_size(position) as usize, header);
        }
        self
    }

    pub fn with_headers_last(mut self) -> Self {
        self.header.e_phoff = self.align();
        for header in self.program_headers() {
            push(&mut self.bytes, header);
        }
        self
    }

    /// The segments in order of address, as ELF demands, and then the stack.
    fn program_headers(&mut self) -> impl Iterator<Item = ProgramHeader> + use<> {
        let mut headers: Vec<_> = self.loads().collect();
        headers.sort_by_key(|load| load.p_vaddr);
        headers.push(ProgramHeader {
            p_type: PT_GNU_STACK,
            p_flags: PF_R | PF_W,
            p_align: 0x10,
            ..ProgramHeader::default()
        });
        self.header.e_phnum = headers.len() as u16;
        headers.into_iter()
    }

    /// Adds the sections of the segments, the `extra` ones, the symbols, and the relocations of each section in turn.
    pub fn with_sections(mut self, symbols: SymbolTable, extra: &[Section], relocations: &[Relocations]) -> Self {
        let (mut headers, mut names) = (vec![SectionHeader::default()], vec![Vec::new()]);
        for extent in extents(self.segments) {
            headers.push(self.header_of(&extent));
            names.push(section_name(&self.segments[extent.segment], &extent));
        }
        for Section { name, parts } in extra {
            headers.push(self.append(section::SHT_PROGBITS, parts.iter().map(|part| &part.bytes[..])));
            names.push(name.as_bytes().into());
        }
        let symbol_table = headers.len() as u32;
        headers.push(SectionHeader {
            sh_link: symbol_table + 1,
            sh_info: symbols.first_global as u32,
            sh_addralign: 4,
            sh_entsize: SIZEOF_SYM as u32,
            ..self.append(section::SHT_SYMTAB, [&symbols.entries[..]])
        });
        headers.push(self.append(section::SHT_STRTAB, [&symbols.names[..]]));
        names.extend([b".symtab".into(), b".strtab".into()]);
        for (target, relocations) in (1..).zip(relocations).filter(|(_, relocations)| !relocations.is_empty()) {
            let mut entries = Vec::new();
            relocations.iter().for_each(|relocation| push(&mut entries, relocation.clone()));
            headers.push(SectionHeader {
                sh_flags: SHF_INFO_LINK,
                sh_link: symbol_table,
                sh_info: target,
                sh_addralign: 4,
                sh_entsize: SIZEOF_REL as u32,
                ..self.append(section::SHT_REL, [&entries[..]])
            });
            names.push([b".rel", &names[target as usize][..]].concat());
        }
        names.push(b".shstrtab".into());
        let mut name_table = Vec::new();
        let name_offsets: Vec<_> = names.iter().map(|name| add_string(&mut name_table, name)).collect();
        headers.push(self.append(section::SHT_STRTAB, [&name_table[..]]));
        headers.iter_mut().zip(name_offsets).for_each(|(header, offset)| header.sh_name = offset);

        self.header.e_shoff = self.align();
        self.header.e_shentsize = SIZEOF_SHDR as u16;
        self.header.e_shnum = headers.len() as u16;
        self.header.e_shstrndx = self.header.e_shnum - 1;
        headers.into_iter().for_each(|header| push(&mut self.bytes, header));
        self
    }

    fn header_of(&self, extent: &Extent) -> SectionHeader {
        let segment = &self.segments[extent.segment];
        SectionHeader {
            sh_type: if extent.is_stored { section::SHT_PROGBITS } else { section::SHT_NOBITS },
            sh_flags: section::SHF_ALLOC
                | flag(segment.is_runnable(), section::SHF_EXECINSTR)
                | flag(segment.is_writable(), section::SHF_WRITE),
            sh_addr: extent.address,
            sh_offset: segment.file_offset_of(extent.address) as u32,
            sh_size: extent.size as u32,
            sh_addralign: if self.header.e_type == header::ET_REL { segment.alignment.max(1) } else { 1 },
            ..SectionHeader::default()
        }
    }

    fn append<'p>(&mut self, sh_type: u32, parts: impl IntoIterator<Item = &'p [u8]>) -> SectionHeader {
        let sh_offset = self.align();
        parts.into_iter().for_each(|part| self.bytes.extend_from_slice(part));
        SectionHeader {
            sh_type,
            sh_offset,
            sh_size: self.bytes.len() as u32 - sh_offset,
            sh_addralign: 1,
            ..SectionHeader::default()
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        put(&mut self.bytes, 0, self.header);
        self.bytes
    }
}

fn section_name(segment: &Segment, extent: &Extent) -> Vec<u8> {
    match &segment.name[..] {
        CODE => b".text".into(),
        DATA | b"bss" if !extent.is_stored => b".bss".into(),
        name if !extent.is_stored => [b".bss.", name].concat(),
        name => [b".", name].concat(),
    }
}

fn flag(is_set: bool, bit: u32) -> u32 {
    if is_set { bit } else { 0 }
}

fn add_string(table: &mut Vec<u8>, string: &[u8]) -> u32 {
    let offset = table.len() as u32;
    table.extend_from_slice(string);
    table.push(0);
    offset
}

/// Appends one of goblin's structures. In a 32-bit file each is as large as it is in memory.
fn push<T: TryIntoCtx<Endian, Error: Debug>>(bytes: &mut Vec<u8>, value: T) {
    let end = bytes.len();
    bytes.resize(end + size_of::<T>(), 0);
    put(bytes, end, value);
}

fn put<T: TryIntoCtx<Endian, Error: Debug>>(bytes: &mut [u8], offset: usize, value: T) {
    value.try_into_ctx(&mut bytes[offset..], Endian::Little).expect("there is room for the structure");
}
