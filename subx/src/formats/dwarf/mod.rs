//! Takes a program's locations, and returns its DWARF 4 sections: lines, functions, frames, types, variables.
//!
//! The functions are cut into units by the size of their code, and each unit is written on its own, straight to bytes.
//! gimli supplies the constants and the number formats. Its writer is not used: for a program of 740,000 lines it takes 0.4 s
//! to build and write the same entries and rows, which would double the time of the whole build on one thread.

mod bytes;
mod entries;
mod frames;
mod functions;
mod lines;
mod types;
mod unwind;

use crate::formats::elf::{Part, Section};
use crate::formats::locations::variables::Declarations;
use crate::formats::locations::{Function, Locations};
use crate::parallel;
use crate::syntax::marks::FIRST_FLOAT_REGISTER;
use bytes::Bytes;
use functions::Functions;
use gimli::{SectionId, X86};
use lines::Lines;
use std::ops::Range;
use types::KnownTypes;

const VERSION: u16 = 4;
const ADDRESS_SIZE: u8 = 4;
/// About this much code makes a unit. A debugger reads only the units that it needs.
const UNIT_SIZE: u32 = 64 * 1024;

/// `entry` is the address at which the program starts.
pub fn sections(locations: &Locations, entry: Option<u32>, is_large: bool) -> Vec<Section> {
    let program = Program { locations, types: KnownTypes::of(locations), entry };
    let unit_of = |function: &Function| (function.addresses.start - locations.code.start) / UNIT_SIZE;
    let units: Vec<_> = locations.functions.chunk_by(|a, b| unit_of(a) == unit_of(b)).collect();
    join(parallel::map(is_large, units, |_, functions| program.unit(functions)))
}

/// What all units are made from.
struct Program<'a> {
    locations: &'a Locations<'a>,
    types: KnownTypes<'a>,
    entry: Option<u32>,
}

/// One unit's part of each section.
#[derive(Default)]
struct Unit {
    info: Bytes,
    line: Bytes,
    frame: Bytes,
    loc: Bytes,
    ranges: Bytes,
    aranges: Bytes,
}

impl Program<'_> {
    fn unit(&self, all: &[Function]) -> Unit {
        let addresses = all[0].addresses.start..all[all.len() - 1].addresses.end;
        let mut lines = Lines::new(self.locations, addresses.clone());
        let mut frame = Bytes::with_capacity(addresses.len() / 2);
        let mut rows = Vec::new();
        let first_file = all.iter().find_map(|function| {
            self.locations.read_rows(function, &mut rows);
            Some(&*self.locations.files[function.declaration(&rows)?.0 as usize])
        });
        let name = first_file.unwrap_or_default();
        let mut functions = Functions::new(self.locations, &self.types, addresses.clone(), name);
        let mut declarations = Declarations::default();
        for function in all {
            self.locations.read_rows(function, &mut rows);
            lines.add(function, &rows);
            if !function.name.is_empty() {
                self.locations.read_declarations(function, &mut declarations);
                let (code, is_outermost) =
                    (self.locations.code_of(function), Some(function.addresses.start) == self.entry);
                frames::add(&mut frame, function, &code, &rows, &declarations.outputs, is_outermost);
                functions.add(function, &rows, &declarations, &mut lines);
            }
        }
        Unit { line: lines.finish(), frame, aranges: address_ranges(addresses), ..functions.finish() }
    }
}

/// The index by which some tools find the unit of an address.
fn address_ranges(unit: Range<u32>) -> Bytes {
    let (version, info_offset, segment_size, padding) = (2, 0, 0, 0);
    let mut out = Bytes::default();
    out.with_length(|out| {
        out.u16(version).offset(SectionId::DebugInfo, info_offset).u8(ADDRESS_SIZE).u8(segment_size).u32(padding);
        out.address(unit.start).u32(unit.len() as u32).end_list();
    });
    out
}

/// Makes the offsets between sections count from the start of each whole section.
fn join(mut units: Vec<Unit>) -> Vec<Section> {
    let (mut info, mut line, mut loc, mut ranges) = (0, 0, 0, 0);
    for unit in &mut units {
        unit.aranges.rebase(|_| info);
        unit.info.rebase(|section| match section {
            SectionId::DebugLine => line,
            SectionId::DebugLoc => loc,
            SectionId::DebugRanges => ranges,
            _ => 0,
        });
        info += unit.info.len();
        line += unit.line.len();
        loc += unit.loc.len();
        ranges += unit.ranges.len();
    }
    let mut section = |id: SectionId, first: Bytes, part: fn(&mut Unit) -> &mut Bytes| {
        let parts = [first].into_iter().chain(units.iter_mut().map(|unit| std::mem::take(part(unit))));
        Section { name: id.name(), parts: parts.map(Part::from).filter(|part| !part.bytes.is_empty()).collect() }
    };
    let sections = [
        section(SectionId::DebugInfo, Bytes::default(), |unit| &mut unit.info),
        section(SectionId::DebugAranges, Bytes::default(), |unit| &mut unit.aranges),
        section(SectionId::DebugLine, Bytes::default(), |unit| &mut unit.line),
        section(SectionId::DebugLoc, Bytes::default(), |unit| &mut unit.loc),
        section(SectionId::DebugRanges, Bytes::default(), |unit| &mut unit.ranges),
        section(SectionId::DebugFrame, frames::common_entry(), |unit| &mut unit.frame),
        Section { name: SectionId::DebugAbbrev.name(), parts: vec![entries::abbreviations().into()] },
    ];
    sections.into_iter().filter(|section| !section.parts.is_empty()).collect()
}

/// DWARF's number for a general or an xmm register.
fn register_number(register: u8) -> u8 {
    register.checked_sub(FIRST_FLOAT_REGISTER).map_or(register, |float| X86::XMM0.0 as u8 + float)
}
