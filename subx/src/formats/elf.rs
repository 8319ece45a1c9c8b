//! Completes an executable around the bytes of its segments.
//!
//! The segments start where a classic file has them, after one program header each. No address depends on the flavour,
//! though the others need one more header. A stripped file has its table after the segments. Tools that rewrite sections
//! expect it at the start, so a file with sections has it there, and its segments one page later.

use super::linux::PAGE;
use crate::link::Segment;
use goblin::elf32::header::{self, Header, SIZEOF_EHDR};
use goblin::elf32::program_header::{PF_R, PF_W, PF_X, PT_GNU_STACK, PT_LOAD, ProgramHeader, SIZEOF_PHDR};
use goblin::elf32::section_header::{self as section, SIZEOF_SHDR, SectionHeader};
use goblin::elf32::sym::{self, SIZEOF_SYM, Sym};
use scroll::{Endian, ctx::TryIntoCtx};
use std::borrow::Cow;
use std::fmt::Debug;

pub struct Symbol<'a> {
    pub name: Cow<'a, [u8]>,
    pub address: u32,
    pub size: u32,
    /// Its segment's position.
    pub segment: usize,
}

/// The contents of `.symtab` and `.strtab`.
pub struct SymbolTable {
    entries: Vec<u8>,
    names: Vec<u8>,
}

impl SymbolTable {
    pub fn new(symbols: &[Symbol], segments: &[Segment]) -> Self {
        let (mut entries, mut names) = (vec![0; SIZEOF_SYM * (symbols.len() + 1)], vec![0]);
        for (symbol, position) in symbols.iter().zip(1..) {
            let kind = if segments[symbol.segment].is_code() { sym::STT_FUNC } else { sym::STT_OBJECT };
            let entry = Sym {
                st_name: add_string(&mut names, &symbol.name),
                st_value: symbol.address,
                st_size: symbol.size,
                st_info: sym::STB_GLOBAL << 4 | kind,
                st_other: 0,
                st_shndx: symbol.segment as u16 + 1,
            };
            put(&mut entries, SIZEOF_SYM * position, entry);
        }
        SymbolTable { entries, names }
    }
}

/// A section that is not loaded, such as `.debug_line`.
pub struct Section {
    pub name: &'static str,
    /// Its contents, in pieces.
    pub parts: Vec<Vec<u8>>,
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
    pub fn new(image: Vec<u8>, segments: &'a [Segment], entry: u32) -> File<'a> {
        let mut e_ident = [0; header::SIZEOF_IDENT];
        e_ident[..4].copy_from_slice(header::ELFMAG);
        e_ident[4..7].copy_from_slice(&[header::ELFCLASS32, header::ELFDATA2LSB, header::EV_CURRENT]);
        let header = Header {
            e_ident,
            e_type: header::ET_EXEC,
            e_machine: header::EM_386,
            e_version: header::EV_CURRENT.into(),
            e_entry: entry,
            e_phoff: SIZEOF_EHDR as u32,
            e_ehsize: SIZEOF_EHDR as u16,
            e_phentsize: SIZEOF_PHDR as u16,
            e_phnum: segments.len() as u16,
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
            p_filesz: segment.size as u32,
            p_memsz: segment.size as u32,
            p_flags: PF_R | if segment.is_code() { PF_X } else { PF_W },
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

    /// Adds a section for each segment, the symbols, and the `extra` sections.
    pub fn with_sections(mut self, symbols: SymbolTable, extra: &[Section]) -> Self {
        let mut names = vec![0];
        let mut headers = vec![SectionHeader::default()];
        for segment in self.segments {
            let name = if segment.is_code() { b".text".to_vec() } else { [b".", &segment.name[..]].concat() };
            headers.push(SectionHeader {
                sh_name: add_string(&mut names, &name),
                sh_type: section::SHT_PROGBITS,
                sh_flags: section::SHF_ALLOC
                    | if segment.is_code() { section::SHF_EXECINSTR } else { section::SHF_WRITE },
                sh_addr: segment.address as u32,
                sh_offset: segment.file_offset as u32,
                sh_size: segment.size as u32,
                sh_addralign: 1,
                ..SectionHeader::default()
            });
        }
        let mut name = |name: &str| add_string(&mut names, name.as_bytes());
        for Section { name: text, parts } in extra {
            headers.push(self.append(name(text), section::SHT_PROGBITS, parts));
        }
        headers.push(SectionHeader {
            sh_link: headers.len() as u32 + 1,
            sh_info: 1, // Only the null symbol is local.
            sh_addralign: 4,
            sh_entsize: SIZEOF_SYM as u32,
            ..self.append(name(".symtab"), section::SHT_SYMTAB, &[symbols.entries])
        });
        headers.push(self.append(name(".strtab"), section::SHT_STRTAB, &[symbols.names]));
        let own_name = name(".shstrtab");
        headers.push(self.append(own_name, section::SHT_STRTAB, &[names]));

        self.header.e_shoff = self.align();
        self.header.e_shentsize = SIZEOF_SHDR as u16;
        self.header.e_shnum = headers.len() as u16;
        self.header.e_shstrndx = self.header.e_shnum - 1;
        headers.into_iter().for_each(|header| push(&mut self.bytes, header));
        self
    }

    fn append(&mut self, sh_name: u32, sh_type: u32, parts: &[Vec<u8>]) -> SectionHeader {
        let sh_offset = self.align();
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        SectionHeader {
            sh_name,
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
