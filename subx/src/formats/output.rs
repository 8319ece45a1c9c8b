//! Turns a linked program into an executable of the chosen flavour.

use crate::formats::dwarf;
use crate::formats::elf::{self, Symbol, SymbolTable};
use crate::formats::line_table;
use crate::formats::locations::Locations;
use crate::formats::room::make_room;
use crate::link::{Program, Segment};
use crate::syntax::label;
use crate::{Diagnostic, Flavour, Source, parallel};

/// Less code than this is described sooner than threads are started.
const WORTH_THREADS: usize = 128 * 1024;
/// Enough for the line table and the debug information of most programs. Room that is never touched costs nothing.
const ROOM_PER_BYTE_OF_CODE: usize = 8;

/// `sources` is empty if the fragments were not cut from sources. The errors are those of a line table with no room.
pub fn executable(program: &Program, flavour: Flavour, sources: &[Source]) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let bare = || elf::File::new(program.image(0), &program.layout.segments, program.entry);
    match flavour {
        Flavour::Classic => Ok(bare().with_classic_headers().finish()),
        Flavour::Strip => Ok(bare().with_headers_last().finish()),
        Flavour::Default => with_locations(program, &Locations::new(program, sources)),
    }
}

fn with_locations(program: &Program, locations: &Locations) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let is_large = locations.code.len() > WORTH_THREADS;
    let load = || (image_with_line_table(program, locations), symbol_table(program));
    let describe = || dwarf::sections(locations, program.entry, is_large);
    let ((loaded, symbols), sections) = parallel::join(is_large, load, describe);
    let (image, segments) = loaded?;
    let file = elf::File::new(image, &segments, program.entry).with_headers_first();
    Ok(file.with_sections(symbols, &sections).finish())
}

fn image_with_line_table(program: &Program, locations: &Locations) -> Result<(Vec<u8>, Vec<Segment>), Vec<Diagnostic>> {
    let (mut image, mut segments) = (program.image(elf::HEADER_PAGE as usize), program.layout.segments.clone());
    for segment in &mut segments {
        segment.file_offset += elf::HEADER_PAGE;
    }
    make_room(&mut image, locations.code.len().saturating_mul(ROOM_PER_BYTE_OF_CODE));
    let holds_table = locations.table_segment == Some(segments.len() - 1);
    if let Some(last) = segments.last_mut().filter(|last| holds_table && last.size == 4 && !last.is_code()) {
        image.truncate(last.file_offset as usize);
        line_table::write(locations, last.address as u32, &mut image);
        last.size = image.len() as u64 - last.file_offset;
        let errors = super::linux::check_segments(&segments);
        if !errors.is_empty() {
            return Err(errors);
        }
    }
    Ok((image, segments))
}

/// A symbol for each label that does not start with `$`. Each reaches to the next one of its segment, or to the literals.
fn symbol_table(program: &Program) -> SymbolTable {
    let Program { fragments, layout, .. } = program;
    let mut symbols = Vec::with_capacity(fragments.iter().map(|fragment| fragment.labels.len()).sum());
    let mut ends = vec![0; layout.segments.len()];
    for (position, (fragment, placements)) in fragments.iter().zip(&layout.placements).enumerate() {
        for label in fragment.labels.iter().filter(|label| !fragment.name(label.name).starts_with(b"$")) {
            let Some(segment) = placements[fragment.section_at(label.offset)].segment else { continue };
            let address = layout.point(fragments, position, label.offset).address;
            symbols.push(Symbol { name: label::source_name(fragment.name(label.name)), address, size: 0, segment });
        }
        for (section, placement) in fragment.sections.iter().zip(placements) {
            if let Some(segment) = placement.segment {
                ends[segment] = placement.address + section.bytes.len() as u32;
            }
        }
    }
    for symbol in symbols.iter_mut().rev() {
        symbol.size = std::mem::replace(&mut ends[symbol.segment], symbol.address) - symbol.address;
    }
    SymbolTable::new(&symbols, &layout.segments)
}
