//! Reads one object. In the result, each section that is named exists, and so does each symbol.

use crate::formats::executable::{I386, name_at, slice};
use crate::syntax::word::shown;
use crate::{Diagnostic, Source};
use goblin::elf::header::{self, EI_CLASS, EI_DATA, ELFCLASS32, ELFCLASS64, ELFDATA2LSB, EM_386};
use goblin::elf::section_header::*;
use goblin::elf::sym::{STB_LOCAL, STB_WEAK, STT_FUNC, STT_GNU_IFUNC, STT_TLS};
use goblin::elf::{Elf, Sym};
use goblin::elf32::reloc::{Rel, SIZEOF_REL, r_sym, r_type};
use scroll::{LE, Pread};

/// Each byte becomes three of text.
const LARGEST_OBJECT: usize = 128 << 20;
const WORD: usize = 4;
/// In the first word of a group: keep only the first group of this name.
const GRP_COMDAT: u32 = 1;

pub struct Object<'a> {
    pub file: u32,
    pub name: &'a str,
    pub sections: Vec<Section<'a>>,
    pub symbols: Vec<Symbol<'a>>,
    /// Each with its name and its sections.
    pub groups: Vec<(&'a [u8], Vec<usize>)>,
}

pub struct Section<'a> {
    pub name: &'a [u8],
    /// Absent if a running program does not need it.
    pub kind: Option<Kind>,
    pub bytes: &'a [u8],
    pub size: u32,
    pub alignment: u32,
    /// In order, each of a word that lies within `bytes` and after the one before.
    pub relocations: Vec<Relocation>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Code, or constants.
    ReadOnly,
    Writable,
    Zeros,
}

pub struct Relocation {
    pub offset: u32,
    pub symbol: usize,
    pub kind: u32,
}

pub struct Symbol<'a> {
    pub name: &'a [u8],
    pub place: Place,
    pub is_local: bool,
    pub is_weak: bool,
    pub is_function: bool,
}

#[derive(Clone, Copy)]
pub enum Place {
    Undefined,
    Absolute(u32),
    /// A variable with no value, that other objects may declare too.
    Common {
        size: u32,
        alignment: u32,
    },
    Section {
        section: usize,
        offset: u32,
    },
}

fn damaged(what: &str) -> String {
    format!("is damaged or cut short: {what} cannot be read")
}

impl<'a> Object<'a> {
    /// An error goes on from the object's name.
    pub fn read(file: u32, source: &Source<'a>) -> Result<Self, String> {
        let bytes = source.text;
        let header = read_header(bytes)?;
        let headers = SectionHeader::parse(bytes, header.e_shoff as usize, header.e_shnum.into(), I386);
        let headers = headers.map_err(|_| damaged("its section headers"))?;
        let contents = |index: usize| {
            let header = headers.get(index).ok_or_else(|| damaged("a section"))?;
            let size = if header.sh_type == SHT_NOBITS { 0 } else { header.sh_size };
            slice(bytes, header.sh_offset, size).ok_or_else(|| damaged(&format!("section {index}")))
        };
        let mut object =
            Object { file, name: source.name, sections: Vec::new(), symbols: Vec::new(), groups: Vec::new() };
        let names = contents(header.e_shstrndx.into())?;
        let mut total_size = 0;
        for (index, header) in headers.iter().enumerate() {
            object.sections.push(Section::read(header, name_at(names, header.sh_name), contents(index)?)?);
            total_size += object.sections[index].bytes.len();
        }
        if total_size > bytes.len() {
            return Err(damaged("sections that overlap"));
        }
        if let Some(index) = headers.iter().position(|header| header.sh_type == SHT_SYMTAB) {
            object.read_symbols(object.sections[index].bytes, contents(headers[index].sh_link as usize)?)?;
        }
        for (index, header) in headers.iter().enumerate() {
            match header.sh_type {
                SHT_REL => object.read_relocations(header.sh_info as usize, contents(index)?)?,
                SHT_RELA => return Err("has relocations with addends of their own, which i386 does not use".into()),
                SHT_GROUP => object.read_group(header.sh_info as usize, contents(index)?)?,
                _ => {}
            }
        }
        object.sections.iter_mut().try_for_each(Section::sort_relocations)?;
        Ok(object)
    }

    fn read_symbols(&mut self, table: &[u8], names: &'a [u8]) -> Result<(), String> {
        for entry in table.chunks_exact(Sym::size(I386.container)) {
            let entry: Sym = entry.pread_with(0, I386).map_err(|_| damaged("a symbol"))?;
            let (value, section) = (entry.st_value as u32, self.sections.get(entry.st_shndx));
            let name = match name_at(names, entry.st_name) {
                [] => section.map_or(&[][..], |section| section.name),
                name => name,
            };
            let place = match entry.st_shndx as u32 {
                SHN_UNDEF => Place::Undefined,
                SHN_ABS => Place::Absolute(value),
                SHN_COMMON => Place::Common { size: entry.st_size as u32, alignment: alignment(value.into())? },
                _ if section.is_some_and(|section| value <= section.size) => {
                    Place::Section { section: entry.st_shndx, offset: value }
                }
                _ => return Err(damaged(&format!("the symbol `{}`", shown(name)))),
            };
            let needs_runtime = |what| Err(format!("has `{}`, {what}, which needs the C library", shown(name)));
            let (is_local, is_weak) = (entry.st_bind() == STB_LOCAL, entry.st_bind() == STB_WEAK);
            match entry.st_type() {
                STT_TLS => return needs_runtime("a thread-local variable"),
                STT_GNU_IFUNC => return needs_runtime("a function that is chosen at run time"),
                kind => self.symbols.push(Symbol { name, place, is_local, is_weak, is_function: kind == STT_FUNC }),
            }
        }
        Ok(())
    }

    fn read_relocations(&mut self, target: usize, table: &[u8]) -> Result<(), String> {
        let unreadable = || damaged("a relocation");
        let section = self.sections.get_mut(target).ok_or_else(unreadable)?;
        for entry in table.chunks_exact(SIZEOF_REL).filter(|_| section.kind.is_some()) {
            let Rel { r_offset: offset, r_info } = entry.pread_with(0, LE).map_err(|_| unreadable())?;
            let symbol = Some(r_sym(r_info) as usize).filter(|&it| it < self.symbols.len()).ok_or_else(unreadable)?;
            section.relocations.push(Relocation { offset, symbol, kind: r_type(r_info) });
        }
        Ok(())
    }

    fn read_group(&mut self, signature: usize, table: &[u8]) -> Result<(), String> {
        let mut words = table.as_chunks::<WORD>().0.iter().map(|&word| u32::from_le_bytes(word));
        let is_shared = words.next().is_some_and(|flags| flags & GRP_COMDAT != 0);
        let sections: Vec<_> = words.map(|section| section as usize).collect();
        let symbol = self.symbols.get(signature).filter(|_| sections.iter().all(|&it| it < self.sections.len()));
        let name = symbol.ok_or_else(|| damaged("a group of sections"))?.name;
        self.groups.extend(is_shared.then_some((name, sections)));
        Ok(())
    }

    pub fn refusal(&self, code: &'static str, cause: &str) -> Diagnostic {
        super::refusal(code, self.file, self.name, cause)
    }
}

fn read_header(bytes: &[u8]) -> Result<header::Header, String> {
    if bytes.len() > LARGEST_OBJECT {
        return Err(format!("is larger than {} MiB, the limit for an object", LARGEST_OBJECT >> 20));
    }
    if bytes[EI_CLASS] == ELFCLASS64 {
        return Err("is a 64-bit object; compile it with `-m32`".into());
    }
    let header = Elf::parse_header(bytes).map_err(|_| damaged("its ELF header"))?;
    if bytes[EI_CLASS] != ELFCLASS32 || bytes[EI_DATA] != ELFDATA2LSB || header.e_machine != EM_386 {
        return Err(format!("is an object for {}, not for 32-bit x86", header::machine_to_str(header.e_machine)));
    }
    Ok(header)
}

fn alignment(field: u64) -> Result<u32, String> {
    Some(field.max(1) as u32).filter(|it| it.is_power_of_two()).ok_or_else(|| damaged("an alignment"))
}

impl<'a> Section<'a> {
    fn read(header: &SectionHeader, name: &'a [u8], bytes: &'a [u8]) -> Result<Self, String> {
        let is_for_startup = matches!(header.sh_type, SHT_INIT_ARRAY | SHT_FINI_ARRAY | SHT_PREINIT_ARRAY);
        if is_for_startup || name.starts_with(b".ctors") || name.starts_with(b".dtors") {
            return Err(format!("has constructors or destructors in `{}`, which nothing would run", shown(name)));
        }
        if name.starts_with(b".gnu.lto_") {
            return Err("was compiled for link-time optimization; leave out `-flto`".into());
        }
        let kind = match header.sh_type {
            _ if !header.is_alloc() || name == b".eh_frame" => None,
            SHT_NOTE => None,
            SHT_NOBITS => Some(Kind::Zeros),
            _ if header.is_writable() => Some(Kind::Writable),
            _ => Some(Kind::ReadOnly),
        };
        let (size, alignment) = (header.sh_size as u32, alignment(header.sh_addralign)?);
        Ok(Section { name, kind, bytes, size, alignment, relocations: Vec::new() })
    }

    fn sort_relocations(&mut self) -> Result<(), String> {
        self.relocations.retain(|relocation| relocation.kind != goblin::elf::reloc::R_386_NONE);
        self.relocations.sort_by_key(|relocation| relocation.offset);
        let words = self.relocations.iter().filter(|relocation| super::text::is_supported(relocation.kind));
        let starts: Vec<_> = words.map(|relocation| relocation.offset as usize).chain([self.bytes.len()]).collect();
        if starts.windows(2).all(|pair| pair[0] + WORD <= pair[1]) { Ok(()) } else { Err(damaged("a relocation")) }
    }
}
