//! Turns a linked program into a file of the chosen format and flavour.

use super::elf::{self, Binding, Symbol, SymbolTable};
use super::locations::Locations;
use super::room::make_room;
use super::{dwarf, flat, line_table, linux, relocatable};
use crate::link::{Program, Rules, Segment};
use crate::syntax::label;
use crate::{Diagnostic, Flavour, Format, Options, Source, parallel};

/// Less code than this is described sooner than threads are started.
const WORTH_THREADS: usize = 128 * 1024;
/// Enough for the line table and the debug information of most programs. Room that is never touched costs nothing.
const ROOM_PER_BYTE_OF_CODE: usize = 8;

pub fn rules(format: Format) -> &'static Rules {
    match format {
        Format::Executable => &linux::RULES,
        Format::Flat => &flat::RULES,
        Format::Object => &relocatable::RULES,
    }
}

/// `sources` is empty if the fragments were not cut from sources. The errors are those of a line table with no room.
pub fn file(program: &Program, options: &Options, sources: &[Source]) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let segments = &program.layout.segments;
    let bare = || elf::File::executable(program.image(segments), segments, program.entry);
    match (options.format, options.flavour) {
        (Format::Flat, _) if options.symbols_only => Ok(symbol_file(program, &Locations::new(program, sources))),
        (Format::Flat, Flavour::Default) => Ok(flat::image_with_line_table(program, &Locations::new(program, sources))),
        (Format::Flat, _) => Ok(flat::image(program)),
        (Format::Object, flavour) => Ok(relocatable::object(program, flavour, sources)),
        (Format::Executable, Flavour::Classic) => Ok(bare().with_classic_headers().finish()),
        (Format::Executable, Flavour::Strip) => Ok(bare().with_headers_last().finish()),
        (Format::Executable, Flavour::Default) => with_locations(program, &Locations::new(program, sources)),
    }
}

fn with_locations(program: &Program, locations: &Locations) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let is_large = locations.code.len() > WORTH_THREADS;
    let load = || (image_with_line_table(program, locations), symbol_table(program));
    let describe = || dwarf::sections(locations, program.entry, is_large);
    let ((loaded, symbols), sections) = parallel::join(is_large, load, describe);
    let (image, segments) = loaded?;
    let file = elf::File::executable(image, &segments, program.entry).with_headers_first();
    Ok(file.with_sections(symbols, &sections, &[]).finish())
}

/// Nothing can load it, since its segments may share pages.
fn symbol_file(program: &Program, locations: &Locations) -> Vec<u8> {
    let segments = after_header_page(program);
    let file = elf::File::executable(program.image(&segments), &segments, None).with_headers_first();
    file.with_sections(symbol_table(program), &dwarf::sections(locations, None, false), &[]).finish()
}

fn after_header_page(program: &Program) -> Vec<Segment> {
    let moved = |segment: &Segment| Segment { file_offset: segment.file_offset + elf::HEADER_PAGE, ..segment.clone() };
    program.layout.segments.iter().map(moved).collect()
}

fn image_with_line_table(program: &Program, locations: &Locations) -> Result<(Vec<u8>, Vec<Segment>), Vec<Diagnostic>> {
    let mut segments = after_header_page(program);
    let mut image = program.image(&segments);
    make_room(&mut image, locations.code.len().saturating_mul(ROOM_PER_BYTE_OF_CODE));
    let holds_table = locations.table_segment == Some(segments.len() - 1);
    if let Some(last) = segments.last_mut().filter(|last| holds_table && last.size == 4 && !last.is_code()) {
        image.truncate(last.file_offset as usize);
        line_table::write(locations, last.address as u32, &mut image);
        last.size = image.len() as u64 - last.file_offset;
        last.file_size = last.size;
        let errors = linux::check_segments(&segments);
        if !errors.is_empty() {
            return Err(errors);
        }
    }
    Ok((image, segments))
}

fn symbol_table(program: &Program) -> SymbolTable {
    let extents = elf::extents(&program.layout.segments);
    SymbolTable::new(&symbols(program, |segment, address| {
        extents.partition_point(|extent| (extent.segment, extent.address) <= (segment, address))
    }))
}

/// A symbol for each label that does not start with `$`. Each reaches to the next one of its segment, or to the literals.
/// `section_of` numbers the section that holds an address of a segment.
pub fn symbols(program: &Program, section_of: impl Fn(usize, u32) -> usize) -> Vec<Symbol<'_>> {
    let Program { fragments, layout, .. } = program;
    let mut ends = vec![0; layout.segments.len()];
    for (_, section, placement) in layout.sections(fragments) {
        if let Some(segment) = placement.segment {
            ends[segment] = placement.address.wrapping_add(section.bytes.len() as u32);
        }
    }
    let mut symbols = Vec::with_capacity(fragments.iter().map(|fragment| fragment.labels.len()).sum());
    for (position, fragment) in fragments.iter().enumerate().rev() {
        for label in fragment.labels.iter().rev().filter(|label| !fragment.name(label.name).starts_with(b"$")) {
            let point = layout.point(fragments, position, label.offset);
            let (Some(segment), address) = (point.segment, point.address) else { continue };
            let (section, end) = (section_of(segment, address), std::mem::replace(&mut ends[segment], address));
            let stored_end = (layout.segments[segment].address + layout.segments[segment].file_size) as u32;
            // A symbol stays within its section.
            let end = if section_of(segment, end) == section { end } else { stored_end };
            symbols.push(Symbol {
                name: label::source_name(fragment.name(label.name)),
                address,
                size: end.wrapping_sub(address),
                section,
                binding: if layout.segments[segment].is_code() { Binding::Function } else { Binding::Data },
            });
        }
    }
    symbols.reverse();
    symbols
}
