//! Reads an ELF file: takes its bytes, and returns its segments, symbols and named sections.
//!
//! Every slice in the result lies inside the file and every segment inside the address space, whatever the input.

use std::fmt;

use goblin::container::{Container, Ctx, Endian};
use goblin::elf::header::{self, EI_CLASS, EI_DATA, ELFCLASS32, ELFDATA2LSB, ELFMAG, EM_386, ET_EXEC};
use goblin::elf::program_header::{PT_GNU_STACK, PT_INTERP, PT_LOAD};
use goblin::elf::section_header::{SHN_UNDEF, SHT_NOBITS, SHT_SYMTAB};
use goblin::elf::sym::{STT_FUNC, STT_NOTYPE, STT_OBJECT};
use goblin::elf::{Elf, Header, ProgramHeader, SectionHeader, Sym};
use scroll::Pread;

const I386: Ctx = Ctx { container: Container::Little, le: Endian::Little };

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

/// A static i386 executable.
#[derive(Debug)]
pub struct Executable<'a> {
    pub entry: u32,
    /// In the order of their headers.
    pub segments: Vec<Segment<'a>>,
    /// Whether `PT_GNU_STACK` asks for an executable stack. Without that header, all readable memory is executable.
    pub executable_stack: Option<bool>,
    pub sections: Vec<Section<'a>>,
    /// In order of address, and then as in the file.
    pub symbols: Vec<Symbol<'a>>,
}

#[derive(Debug)]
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
    pub fn read(file: &'a [u8]) -> Result<Self, ElfError> {
        let header = read_header(file)?;
        let program_headers = ProgramHeader::parse(file, header.e_phoff as usize, header.e_phnum.into(), I386)
            .map_err(|_| truncated("its program headers"))?;
        let of_type = |kind| program_headers.iter().filter(move |header| header.p_type == kind);
        if of_type(PT_INTERP).next().is_some() {
            return Err(ElfError("the file is dynamically linked; only static executables are supported".into()));
        }
        let segments = of_type(PT_LOAD).map(|header| read_segment(file, header)).collect::<Result<Vec<_>, _>>()?;
        if segments.is_empty() {
            return Err(ElfError("the file has no segment to load".into()));
        }
        let (sections, symbols) = read_sections(file, &header)?;
        let executable_stack = of_type(PT_GNU_STACK).next().map(ProgramHeader::is_executable);
        Ok(Executable { entry: header.e_entry as u32, segments, executable_stack, sections, symbols })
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
    let foreign = |what: &str| Err(ElfError(format!("this is {what}; only 32-bit x86 executables are supported")));
    if file[EI_CLASS] == header::ELFCLASS64 {
        return foreign("a 64-bit ELF file");
    }
    if file[EI_CLASS] != ELFCLASS32 || file[EI_DATA] != ELFDATA2LSB {
        return foreign("not a 32-bit little-endian ELF file");
    }
    let header = Elf::parse_header(file).map_err(|error| ElfError(format!("the ELF header is damaged: {error}")))?;
    if header.e_machine != EM_386 {
        return foreign(&format!("an ELF file for the machine {}", header::machine_to_str(header.e_machine)));
    }
    if header.e_type != ET_EXEC {
        return foreign(&format!("an ELF file of type {}", header::et_to_str(header.e_type)));
    }
    if header.e_phnum > MOST_PROGRAM_HEADERS || usize::from(header.e_phentsize) != ProgramHeader::size(I386) {
        return Err(ElfError("the ELF header is damaged: it gives an impossible table of program headers".into()));
    }
    Ok(header)
}

fn slice(file: &[u8], offset: u64, size: u64) -> Option<&[u8]> {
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

fn read_sections<'a>(file: &'a [u8], header: &Header) -> Result<(Vec<Section<'a>>, Vec<Symbol<'a>>), ElfError> {
    if header.e_shnum == 0 {
        return Ok(Default::default());
    }
    let headers = SectionHeader::parse(file, header.e_shoff as usize, header.e_shnum.into(), I386)
        .map_err(|_| truncated("its section headers"))?;
    let contents = |index: usize| match headers.get(index) {
        Some(header) if header.sh_type != SHT_NOBITS => {
            slice(file, header.sh_offset, header.sh_size).ok_or_else(|| truncated(&format!("section {index}")))
        }
        _ => Ok(&[][..]),
    };

    let section_names = contents(header.e_shstrndx.into())?;
    let mut sections = Vec::new();
    for (index, header) in headers.iter().enumerate() {
        let name = name_at(section_names, header.sh_name);
        sections.push(Section { name, address: header.sh_addr as u32, bytes: contents(index)? });
    }

    let mut symbols = Vec::new();
    if let Some(index) = headers.iter().position(|header| header.sh_type == SHT_SYMTAB) {
        let names = contents(headers[index].sh_link as usize)?;
        let entries = contents(index)?.chunks_exact(Sym::size(I386.container));
        symbols = entries
            .filter_map(|entry| entry.pread_with::<Sym>(0, I386).ok())
            .filter(|symbol| matches!(symbol.st_type(), STT_NOTYPE | STT_OBJECT | STT_FUNC))
            .filter(|symbol| symbol.st_shndx != SHN_UNDEF as usize)
            .map(|symbol| Symbol { name: name_at(names, symbol.st_name), address: symbol.st_value as u32 })
            .filter(|symbol| !symbol.name.is_empty())
            .collect();
        symbols.sort_by_key(|symbol| symbol.address);
    }
    Ok((sections, symbols))
}

/// A name in a string table; a damaged one is empty.
fn name_at(table: &[u8], offset: usize) -> &[u8] {
    let rest = table.get(offset..).unwrap_or_default();
    let rest = &rest[..rest.len().min(LONGEST_NAME)];
    &rest[..memchr::memchr(0, rest).unwrap_or(0)]
}
