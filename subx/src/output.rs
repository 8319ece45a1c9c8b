//! Turns a linked program into an executable of the chosen flavour.

use crate::elf::{self, Symbol, SymbolTable};
use crate::link::{Program, Segment};
use crate::marks::line_table;
use crate::marks::locations::Locations;
use crate::syntax::{CODE, label};
use crate::{Diagnostic, Flavour, Source, dwarf};

/// `sources` is empty if the fragments were not cut from sources. The errors are those of a line table with no room.
pub fn executable(program: &Program, flavour: Flavour, sources: &[Source]) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let bare = || elf::File::new(program.image(), &program.layout.segments, program.entry);
    match flavour {
        Flavour::Classic => Ok(bare().with_classic_headers().finish()),
        Flavour::Strip => Ok(bare().with_stack_header().finish()),
        Flavour::Default => with_locations(program, &Locations::new(program, sources)),
    }
}

fn with_locations(program: &Program, locations: &Locations) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (mut image, mut segments) = (program.image(), program.layout.segments.clone());
    let code =
        program.layout.segment(CODE).map_or(&[][..], |code| &image[code.file_offset as usize..][..code.size as usize]);
    let debug_sections = dwarf::sections(locations, code, program.entry);
    let holds_table = locations.table_segment == Some(segments.len() - 1);
    if let Some(last) = segments.last_mut().filter(|last| holds_table && last.size == 4 && !last.is_code()) {
        image.truncate(last.file_offset as usize);
        line_table::write(locations, last.address as u32, &mut image);
        last.size = image.len() as u64 - last.file_offset;
        let errors = crate::link::check_segments(&segments);
        if !errors.is_empty() {
            return Err(errors);
        }
    }
    let symbols = SymbolTable::new(&symbols(program, &segments), &segments);
    let file = elf::File::new(image, &segments, program.entry).with_stack_header();
    Ok(file.with_sections(symbols, &debug_sections).finish())
}

/// A symbol for each label that does not start with `$`. Each reaches to the next one of its segment.
fn symbols<'a>(program: &'a Program, segments: &[Segment]) -> Vec<Symbol<'a>> {
    let mut symbols = Vec::new();
    for (position, fragment) in program.fragments.iter().enumerate() {
        for label in fragment.labels.iter().filter(|label| !fragment.name(label.name).starts_with(b"$")) {
            let Some(segment) = program.layout.placements[position][fragment.section_at(label.offset)].segment else {
                continue;
            };
            let address = program.layout.point(&program.fragments, position, label.offset).address;
            symbols.push(Symbol { name: label::source_name(fragment.name(label.name)), address, size: 0, segment });
        }
    }
    let mut ends: Vec<_> = segments.iter().map(|segment| (segment.address + segment.size) as u32).collect();
    for symbol in symbols.iter_mut().rev() {
        symbol.size = std::mem::replace(&mut ends[symbol.segment], symbol.address) - symbol.address;
    }
    symbols
}
