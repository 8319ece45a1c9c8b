//! Writes a linked program as an ELF object, with a section for each segment.

use super::dwarf;
use super::elf::{self, Binding, Pointee, Relocations, Section, Symbol, SymbolTable};
use super::locations::Locations;
use crate::link::{LARGEST_FILE, Origin, Program, Rules, Segment};
use crate::syntax::{CODE, label};
use crate::{Diagnostic, Flavour, Format, Source};
use goblin::elf32::reloc::{R_386_32, R_386_PC32};
use rustc_hash::FxHashMap;

pub const RULES: Rules = Rules { format: Format::Object, headers_size: |_| 0, page: 1, check: check_segments };

/// Without this section, `ld` takes the object to need an executable stack.
const STACK_NOTE: &str = ".note.GNU-stack";

pub fn object(program: &Program, flavour: Flavour, sources: &[Source]) -> Vec<u8> {
    let segments = in_file(&program.layout.segments);
    let mut extra = vec![Section { name: STACK_NOTE, parts: Vec::new() }];
    if flavour == Flavour::Default {
        extra.extend(dwarf::sections(&Locations::new(program, sources), None, false));
    }
    // Section N, counting from 1, has symbol N.
    let section_count = segments.len() + extra.len();
    let mut symbols: Vec<_> = (1..=section_count).map(Symbol::of_section).collect();
    symbols.extend(super::output::symbols(program, |segment, _| segment + 1));

    let mut relocations = vec![Relocations::new(); section_count];
    let mut imports = FxHashMap::default();
    for relocation in &program.relocations {
        let symbol = match &relocation.origin {
            Origin::Segment(segment) => segment + 1,
            Origin::Import(name) => *imports.entry(name).or_insert_with(|| {
                symbols.push(Symbol {
                    name: label::source_name(name),
                    binding: Binding::Import,
                    ..Symbol::of_section(0)
                });
                symbols.len()
            }),
        };
        let kind = if relocation.is_relative { R_386_PC32 } else { R_386_32 };
        relocations[relocation.segment].push(elf::relocation(relocation.offset, symbol, kind));
    }
    let section_of = |pointee| match pointee {
        Pointee::Code => segments.iter().position(|segment| segment.name == CODE),
        Pointee::Section(id) => Some(segments.len() + extra.iter().position(|section| section.name == id.name())?),
    };
    for (section, relocations) in extra.iter().zip(&mut relocations[segments.len()..]) {
        let pointers = section.pointers().filter_map(|(offset, pointee)| Some((offset, section_of(pointee)? + 1)));
        relocations.extend(pointers.map(|(offset, symbol)| elf::relocation(offset, symbol, R_386_32)));
    }
    let file = elf::File::relocatable(program.image(&segments), &segments);
    file.with_sections(SymbolTable::new(&symbols), &extra, &relocations).finish()
}

/// The segments at their places in the file. A section stores all of its bytes or none.
fn in_file(segments: &[Segment]) -> Vec<Segment> {
    let mut end = elf::headers_size(0);
    let place = |segment: &Segment| {
        let file_size = if segment.file_size == 0 { 0 } else { segment.size };
        let file_offset = end.next_multiple_of(if file_size == 0 { 1 } else { segment.alignment.max(1).into() });
        end = file_offset + file_size;
        Segment { file_offset, file_size, ..segment.clone() }
    };
    segments.iter().map(place).collect()
}

fn check_segments(segments: &[Segment]) -> Vec<Diagnostic> {
    let is_too_large = |it: &&Segment| it.file_offset + it.file_size > LARGEST_FILE || it.size > u32::MAX.into();
    in_file(segments).iter().find(is_too_large).map(Segment::too_large).into_iter().collect()
}
