//! Reads an ELF file: takes its bytes, and returns its segments, symbols and named sections.
//!
//! Every slice in the result lies inside the file and every segment inside the address space, whatever the input.

use std::fmt;

use goblin::container::{Container, Ctx, Endian};
use goblin::elf::header::{self, EI_CLASS, EI_DATA, ELFCLASS32, ELFDATA2LSB, ELFMAG, EM_386, ET_EXEC, ET_REL};
use goblin::elf::program_header::{PT_GNU_STACK, PT_INTERP, PT_LOAD};
use goblin::elf::section_header::{SHN_UNDEF, SHT_DYNSYM, SHT_NOBITS, SHT_REL, SHT_SYMTAB};
use goblin::elf::sym::{STT_FUNC, STT_NOTYPE, STT_OBJECT};
use goblin::elf::{Elf, Header, ProgramHeader, SectionHeader, Sym};
use goblin::elf32::reloc::{Rel, SIZEOF_REL, r_sym};
use scroll::{LE, Pread};

pub(super) const I386: Ctx = Ctx { container: Container::Little, le: Endian::Little };

/// Names may share bytes, so without a limit a small file could hold gigabytes of them.
const LONGEST_NAME: usize = 1024;

/// A page of them, which is all that Linux has traditionally loaded.
const MOST_PROGRAM_HEADERS: u16 = 128;

/// Why some bytes are not an executable that this crate can read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ElfError(pub(crate) String);

impl fmt::Display for ElfError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for ElfError {}

fn truncated(part: &str) -> ElfError {
    ElfError(format!("the file is truncated: it ends before the end of {part}"))
}

/// An ELF file for i386.
#[derive(Debug, Default)]
pub struct Executable<'a> {
    pub entry: u32,
    /// How much of the file's start the ELF header and the program headers take, if they follow one another.
    pub headers_size: u32,
    /// In the order of their headers.
    pub segments: Vec<Segment<'a>>,
    /// Whether `PT_GNU_STACK` asks for an executable stack. Without that header, all readable memory is executable.
    pub executable_stack: Option<bool>,
    pub sections: Vec<Section<'a>>,
    /// In order of address, and then as in the file.
    pub symbols: Vec<Symbol<'a>>,
    /// The words that a linker or a loader has yet to fill in, each with the symbol that it needs, in order of address.
    pub relocations: Vec<Symbol<'a>>,
}

#[derive(Clone, Debug, Default)]
pub struct Segment<'a> {
    pub address: u32,
    pub file_offset: u32,
    pub bytes: &'a [u8],
    /// At least the length of `bytes`; the rest is zeros.
    pub size: u32,
    pub writable: bool,
    pub executable: bool,
}

#[derive(Debug)]
pub struct Section<'a> {
    pub name: &'a [u8],
    pub address: u32,
    pub bytes: &'a [u8],
    pub is_code: bool,
}

#[derive(Debug)]
pub struct Symbol<'a> {
    pub name: &'a [u8],
    pub address: u32,
}

impl Segment<'_> {
    pub fn contains(&self, address: u32) -> bool {
        address.wrapping_sub(self.address) < self.size
    }
}

impl<'a> Executable<'a> {
    /// Reads a static executable.
    pub fn read(file: &'a [u8]) -> Result<Self, ElfError> {
        let header = read_header(file)?;
        if program_headers(file, &header)?.iter().any(|header| header.p_type == PT_INTERP) {
            return Err(ElfError("the file is dynamically linked; only static executables are supported".into()));
        }
        if header.e_type != ET_EXEC {
            return Err(foreign(&format!("an ELF file of type {}", header::et_to_str(header.e_type))));
        }
        let executable = Executable::read_any(file)?;
        if executable.segments.is_empty() {
            return Err(ElfError("the file has no segment to load".into()));
        }
        Ok(executable)
    }

    /// Reads a shared library or an object too. The sections of an object lie where they do in the file.
    pub fn read_any(file: &'a [u8]) -> Result<Self, ElfError> {
        let header = read_header(file)?;
        let program_headers = program_headers(file, &header)?;
        let of_type = |kind| program_headers.iter().filter(move |header| header.p_type == kind);
        let mut executable = Executable {
            entry: header.e_entry as u32,
            headers_size: super::elf::headers_size(header.e_phnum.into()) as u32,
            segments: of_type(PT_LOAD).map(|header| read_segment(file, header)).collect::<Result<_, _>>()?,
            executable_stack: of_type(PT_GNU_STACK).next().map(ProgramHeader::is_executable),
            ..Executable::default()
        };
        if header.e_shnum > 0 {
            executable.read_sections(file, &header)?;
        }
        if header.e_type == ET_REL {
            let code = executable.sections.iter().filter(|section| section.is_code && !section.bytes.is_empty());
            let start = code.clone().map(|section| section.address).min().unwrap_or(0);
            let end = code.map(|section| section.address as usize + section.bytes.len()).max().unwrap_or(0);
            let bytes = &file[start as usize..end];
            let size = bytes.len() as u32;
            executable.segments = vec![Segment { address: start, bytes, size, executable: true, ..Segment::default() }];
        }
        Ok(executable)
    }

    fn read_sections(&mut self, file: &'a [u8], header: &Header) -> Result<(), ElfError> {
        let headers = SectionHeader::parse(file, header.e_shoff as usize, header.e_shnum.into(), I386)
            .map_err(|_| truncated("its section headers"))?;
        let contents = |index: usize| match headers.get(index) {
            Some(header) if header.sh_type != SHT_NOBITS => {
                slice(file, header.sh_offset, header.sh_size).ok_or_else(|| truncated(&format!("section {index}")))
            }
            _ => Ok(&[][..]),
        };
        // In an object, a position counts from the start of its section.
        let base = |index: usize| headers.get(index).filter(|_| header.e_type == ET_REL).map(|it| it.sh_offset as u32);

        let section_names = contents(header.e_shstrndx.into())?;
        for (index, header) in headers.iter().enumerate() {
            let (name, address) =
                (name_at(section_names, header.sh_name), base(index).unwrap_or(header.sh_addr as u32));
            self.sections.push(Section { name, address, bytes: contents(index)?, is_code: header.is_executable() });
        }

        let position_of = |kind| headers.iter().position(|header| header.sh_type == kind);
        let Some(table) = position_of(SHT_SYMTAB).or(position_of(SHT_DYNSYM)) else { return Ok(()) };
        let names = contents(headers[table].sh_link as usize)?;
        let entries = contents(table)?.chunks_exact(Sym::size(I386.container));
        let entries: Vec<Sym> = entries.filter_map(|entry| entry.pread_with(0, I386).ok()).collect();
        for entry in entries.iter().filter(|entry| matches!(entry.st_type(), STT_NOTYPE | STT_OBJECT | STT_FUNC)) {
            let name = name_at(names, entry.st_name);
            if entry.st_shndx != SHN_UNDEF as usize && !name.is_empty() {
                let address = base(entry.st_shndx).unwrap_or(0).wrapping_add(entry.st_value as u32);
                self.symbols.push(Symbol { name, address });
            }
        }
        self.symbols.sort_by_key(|symbol| symbol.address);

        let tables = headers.iter().enumerate().filter(|(_, it)| it.sh_type == SHT_REL && it.sh_link as usize == table);
        let words = tables.flat_map(|(index, header)| {
            let base = base(header.sh_info as usize).unwrap_or(0);
            self.sections[index].bytes.chunks_exact(SIZEOF_REL).map(move |entry| (base, entry))
        });
        // Only tables that overlap could hold more.
        let words = words.take(file.len() / SIZEOF_REL).filter_map(|(base, entry)| {
            let relocation: Rel = entry.pread_with(0, LE).ok()?;
            let symbol = entries.get(r_sym(relocation.r_info) as usize)?;
            let name = match name_at(names, symbol.st_name) {
                [] => self.sections.get(symbol.st_shndx)?.name,
                name => name,
            };
            Some(Symbol { name, address: base.wrapping_add(relocation.r_offset) })
        });
        self.relocations = words.collect();
        self.relocations.sort_by_key(|relocation| relocation.address);
        Ok(())
    }

    /// The contents of a section; a missing one is empty.
    pub fn section(&self, name: &str) -> &'a [u8] {
        self.sections.iter().find(|section| section.name == name.as_bytes()).map_or(&[], |section| section.bytes)
    }
}

fn read_header(file: &[u8]) -> Result<Header, ElfError> {
    if !file.starts_with(ELFMAG) {
        return Err(ElfError("this is not an ELF file".into()));
    }
    if file.len() < header::header32::SIZEOF_EHDR {
        return Err(truncated("its ELF header"));
    }
    if file[EI_CLASS] == header::ELFCLASS64 {
        return Err(foreign("a 64-bit ELF file"));
    }
    if file[EI_CLASS] != ELFCLASS32 || file[EI_DATA] != ELFDATA2LSB {
        return Err(foreign("not a 32-bit little-endian ELF file"));
    }
    let header = Elf::parse_header(file).map_err(|error| ElfError(format!("the ELF header is damaged: {error}")))?;
    if header.e_machine != EM_386 {
        return Err(foreign(&format!("an ELF file for the machine {}", header::machine_to_str(header.e_machine))));
    }
    Ok(header)
}

fn foreign(what: &str) -> ElfError {
    ElfError(format!("this is {what}; only 32-bit x86 executables are supported"))
}

fn program_headers(file: &[u8], header: &Header) -> Result<Vec<ProgramHeader>, ElfError> {
    let count = header.e_phnum;
    if count > MOST_PROGRAM_HEADERS || count > 0 && usize::from(header.e_phentsize) != ProgramHeader::size(I386) {
        return Err(ElfError("the ELF header is damaged: it gives an impossible table of program headers".into()));
    }
    ProgramHeader::parse(file, header.e_phoff as usize, count.into(), I386)
        .map_err(|_| truncated("its program headers"))
}

pub(super) fn slice(file: &[u8], offset: u64, size: u64) -> Option<&[u8]> {
    file.get(usize::try_from(offset).ok()?..usize::try_from(offset + size).ok()?)
}

fn read_segment<'a>(file: &'a [u8], header: &ProgramHeader) -> Result<Segment<'a>, ElfError> {
    let name = format!("the segment at {:#010x}", header.p_vaddr);
    if header.p_filesz > header.p_memsz {
        return Err(ElfError(format!("{name} is larger in the file than in memory")));
    }
    if header.p_vaddr + header.p_memsz > u32::MAX.into() {
        return Err(ElfError(format!("{name} runs past the end of the address space")));
    }
    Ok(Segment {
        address: header.p_vaddr as u32,
        file_offset: header.p_offset as u32,
        bytes: slice(file, header.p_offset, header.p_filesz).ok_or_else(|| truncated(&name))?,
        size: header.p_memsz as u32,
        writable: header.is_write(),
        executable: header.is_executable(),
    })
}

/// A name in a string table; a damaged one is empty.
pub(super) fn name_at(table: &[u8], offset: usize) -> &[u8] {
    let rest = table.get(offset..).unwrap_or_default();
    let rest = &rest[..rest.len().min(LONGEST_NAME)];
    &rest[..memchr::memchr(0, rest).unwrap_or(0)]
}
