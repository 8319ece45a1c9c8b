//! Takes an executable, and finds its instructions, its pointers and its string literals.

use std::collections::BTreeMap;

use goblin::elf::header::ELFMAG;

use super::shape::Shape;
use crate::formats::executable::{Executable, Segment};
use crate::x86::decode::{Instruction, decode_in};
use crate::x86::notation::{can_be_written, whole_immediate};
use crate::x86::{Op, Size, Width};

const BYTES_PER_LINE: usize = 16;

/// A longer string is still reproduced, as plain data.
const LONGEST_STRING: usize = 1 << 12;

/// A smaller value is far more likely to be a number than an address.
pub const LOWEST_POINTER: u32 = 0x1_0000;

pub enum Piece {
    Instruction(Instruction),
    /// This many bytes that are no instruction.
    Bytes(usize),
}

impl Piece {
    pub fn size(&self) -> usize {
        match self {
            Piece::Instruction(instruction) => instruction.length.into(),
            Piece::Bytes(size) => *size,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Call,
    Jump,
    /// An immediate or a word of data, which is where a string literal can stand.
    Value,
    Displacement,
}

pub struct Reference {
    /// The address of the instruction or word.
    pub from: u32,
    pub to: u32,
    pub kind: Use,
}

pub struct Survey<'a> {
    segments: &'a [Segment<'a>],
    /// The positions of the segments with these names.
    pub code: usize,
    data: Option<usize>,
    mode: Size,
    /// The code, by address.
    pub pieces: Vec<(u32, Piece)>,
    /// From the code and the data segment, in the order of the file.
    pub references: Vec<Reference>,
    /// Where the literals begin that end the data segment.
    literals_start: u32,
    /// By the address of their one use.
    literals: BTreeMap<u32, &'a [u8]>,
    /// Each segment's position, by its address.
    positions: BTreeMap<u32, usize>,
}

pub fn word_at(bytes: &[u8]) -> Option<u32> {
    bytes.first_chunk().copied().map(u32::from_le_bytes)
}

/// The text of the string that some bytes start with: a size, and then that much which a person could have typed.
pub fn string_in(bytes: &[u8]) -> Option<&[u8]> {
    let text = bytes.get(4..)?.get(..word_at(bytes)? as usize).filter(|text| text.len() <= LONGEST_STRING)?;
    let is_typed = |character: char| !character.is_control() || "\n\t\r\x1b".contains(character);
    let without_terminator = text.strip_suffix(b"\0").filter(|rest| rest.len() > 1).unwrap_or(text);
    std::str::from_utf8(without_terminator).is_ok_and(|text| text.chars().all(is_typed)).then_some(text)
}

impl<'a> Survey<'a> {
    pub fn new(executable: &'a Executable<'a>, shape: &Shape) -> Self {
        let (segments, &Shape { code, data, mode, .. }) = (&executable.segments[..], shape);
        let mut survey = Survey {
            segments,
            code,
            data,
            mode,
            pieces: cut_into_pieces(&segments[code], executable, mode),
            references: Vec::new(),
            literals_start: data.map_or(0, |data| segments[data].address + segments[data].size),
            literals: BTreeMap::new(),
            positions: segments.iter().enumerate().map(|(position, segment)| (segment.address, position)).collect(),
        };
        survey.references = survey.references_in_code();
        if let Some(position) = data {
            let (data, place) = (&segments[position], if position < code { 0 } else { survey.references.len() });
            let in_data = survey.references_in(data);
            survey.references.splice(place..place, in_data);
            // Before reserved space, the assembler would put the literals at the segment's start.
            if !shape.is_flat() && data.size as usize == data.bytes.len() {
                survey.find_literals(data, executable);
            }
        }
        survey
    }

    /// Where the text of a segment ends.
    pub fn end_of(&self, position: usize) -> u32 {
        let segment = &self.segments[position];
        if Some(position) == self.data { self.literals_start } else { segment.address + segment.size }
    }

    /// Where a jump or a call leads, if a label there would give the same bytes.
    pub fn jump_target(&self, instruction: &Instruction, address: u32) -> Option<u32> {
        let is_too_narrow = self.mode == Size::Bits32 && instruction.row.trailer()?.width == Width::Bits16;
        let distance = i32::from(instruction.length).checked_add(instruction.trailer as i32)?;
        let is_direct = |&target: &u32| address.checked_add_signed(distance) == Some(target);
        instruction.target(address).filter(|target| is_direct(target) && self.is_in_code(*target) && !is_too_narrow)
    }

    /// The position of the segment that an address is in, or just past the end of.
    pub fn segment_of(&self, address: u32) -> Option<usize> {
        let (start, &position) = self.positions.range(..=address).next_back()?;
        (address - start <= self.segments[position].size).then_some(position)
    }

    pub fn is_in_code(&self, address: u32) -> bool {
        self.segment_of(address) == Some(self.code)
    }

    /// Whether a line of the text could start at an address.
    pub fn can_be_labelled(&self, address: u32) -> bool {
        let code = &self.segments[self.code];
        match self.segment_of(address) {
            Some(position) if position == self.code && code.contains(address) => {
                self.pieces.binary_search_by_key(&address, |(start, _)| *start).is_ok()
            }
            Some(position) if Some(position) == self.data => {
                address <= self.literals_start
                    && self.literals.range(address.saturating_sub(3)..address).next().is_none()
            }
            Some(_) => true,
            None => false,
        }
    }

    /// The string at an address in the data segment.
    pub fn string_at(&self, address: u32) -> Option<&'a [u8]> {
        let data = &self.segments[self.data?];
        string_in(data.bytes.get(address.checked_sub(data.address)? as usize..)?)
    }

    pub fn literal_used_at(&self, address: u32) -> Option<&'a [u8]> {
        self.literals.get(&address).copied()
    }

    pub fn next_literal_use(&self, address: u32) -> Option<u32> {
        self.literals.range(address..).next().map(|(address, _)| *address)
    }

    fn references_in_code(&self) -> Vec<Reference> {
        let mut references = Vec::new();
        for (from, piece) in &self.pieces {
            let Piece::Instruction(instruction) = piece else { continue };
            let branch = if instruction.row.op == Op::Call { Use::Call } else { Use::Jump };
            let displacement = (instruction.displacement_size == 4).then_some(instruction.displacement as u32);
            let uses = [
                (self.jump_target(instruction, *from), branch),
                (displacement.filter(|&value| value >= LOWEST_POINTER), Use::Displacement),
                (whole_immediate(instruction).filter(|&value| value >= LOWEST_POINTER), Use::Value),
            ];
            let found = uses.into_iter().filter_map(|(to, kind)| Some(Reference { from: *from, to: to?, kind }));
            references.extend(found.filter(|reference| self.can_be_labelled(reference.to)));
        }
        references
    }

    /// Nothing in data is aligned, so any four bytes outside a string may be a pointer.
    fn references_in(&self, data: &Segment) -> Vec<Reference> {
        let (mut references, mut offset) = (Vec::new(), 0);
        while let Some(to) = word_at(&data.bytes[offset..]) {
            if to >= LOWEST_POINTER && self.can_be_labelled(to) {
                references.push(Reference { from: data.address + offset as u32, to, kind: Use::Value });
                offset += 4;
            } else {
                offset +=
                    string_in(&data.bytes[offset..]).filter(|text| text.len() > 3).map_or(1, |text| 4 + text.len());
            }
        }
        references
    }

    /// The assembler appends literals to the data in the order of their uses. So this takes strings off the end for as
    /// long as each has one use, before that of the last one taken, and nothing else points into it.
    fn find_literals(&mut self, data: &Segment, executable: &Executable) {
        let in_data = |address: &u32| data.contains(*address);
        let mut targets: Vec<_> = self.references.iter().map(|reference| reference.to).filter(in_data).collect();
        targets.sort_unstable();
        let symbols = executable.symbols.iter().map(|symbol| symbol.address);
        let mut floor = symbols.filter(|address| self.segment_of(*address) == self.data).max().unwrap_or(0);

        for reference in self.references.iter().rev().filter(|reference| reference.kind == Use::Value) {
            let start = reference.to;
            let ends_there = |text: &&[u8]| start + 4 + text.len() as u32 == self.literals_start;
            let Some(text) = self.string_at(start).filter(ends_there) else { continue };
            if data.contains(reference.from) {
                floor = floor.max(reference.from + 4);
            }
            targets.pop();
            if start < floor || targets.last().is_some_and(|other| *other >= start) {
                break;
            }
            self.literals.insert(reference.from, text);
            self.literals_start = start;
        }
        let start = self.literals_start;
        let is_in_literal = |address: u32| data.contains(address) && address >= start;
        self.references.retain(|reference| !is_in_literal(reference.from) && !is_in_literal(reference.to));
    }
}

/// Decodes from the start on. No piece runs across a symbol, a section's edge or the entry point, so the sweep recovers there.
fn cut_into_pieces(code: &Segment, executable: &Executable, mode: Size) -> Vec<(u32, Piece)> {
    let sections = executable.sections.iter().filter(|section| section.is_code);
    let mut sections: Vec<_> =
        sections.map(|it| it.address..it.address.saturating_add(it.bytes.len() as u32)).collect();
    sections.sort_by_key(|section| section.start);
    let edges = sections.iter().flat_map(|section| [section.start, section.end]);
    let symbols = executable.symbols.iter().map(|symbol| symbol.address);
    let mut stops: Vec<_> = symbols.chain(edges).chain([executable.entry]).filter(|it| code.contains(*it)).collect();
    let headers_end =
        code.address + if code.bytes.starts_with(ELFMAG) { executable.headers_size.min(code.size) } else { 0 };
    stops.extend([code.address, headers_end, code.address + code.size]);
    stops.sort_unstable();

    let mut pieces = Vec::new();
    for stop in stops.windows(2) {
        let mut address = stop[0];
        let latest_section = sections[..sections.partition_point(|section| section.start <= address)].last();
        let is_code = sections.is_empty() || latest_section.is_some_and(|section| section.contains(&address));
        while address < stop[1] {
            let bytes = &code.bytes[(address - code.address) as usize..(stop[1] - code.address) as usize];
            let decoded = decode_in(mode, bytes).ok().filter(|_| is_code && address >= headers_end);
            let size = decoded.map_or(1, |instruction| instruction.length.into());
            match (decoded.filter(can_be_written), pieces.last_mut()) {
                (Some(instruction), _) => pieces.push((address, Piece::Instruction(instruction))),
                (None, Some((_, Piece::Bytes(run)))) if address != stop[0] && *run < BYTES_PER_LINE => *run += size,
                (None, _) => pieces.push((address, Piece::Bytes(size))),
            }
            address += size as u32;
        }
    }
    pieces
}
