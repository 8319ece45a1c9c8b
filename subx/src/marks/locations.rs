//! Resolves a linked program's marks into tables with addresses, for the line table and for debuggers.
//!
//! A `u32` that names a file, function, site or place is a position in the vector of that name.

use super::variables::{self, Cursor, Variable};
use super::{Mark, Text, What};
use crate::fragment::Fragment;
use crate::link::Program;
use crate::syntax::{CODE, label};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A site nested more deeply than this is ignored.
const DEEPEST_INLINING: u32 = 64;

pub struct Locations<'a> {
    program: &'a Program,
    /// The addresses of the code segment.
    pub code: Range<u32>,
    pub files: Vec<Text<'a>>,
    /// In order of address.
    pub functions: Vec<Function<'a>>,
    pub sites: Vec<Site<'a>>,
    pub places: Vec<Place>,
    /// In strictly rising order of address. Each holds up to the next, and the last to the end of the code.
    pub rows: Vec<Row>,

    pub records: Vec<Record<'a>>,
    /// The segment that holds a `#@ table` mark.
    pub table_segment: Option<usize>,
}

pub struct Function<'a> {
    /// As in the source, with any label escape undone.
    pub name: Text<'a>,
    pub addresses: Range<u32>,
    scope_marks: Range<Cursor>,
}

/// A call that was inlined.
pub struct Site<'a> {
    pub callee: Text<'a>,
    pub file: u32,
    pub line: u32,
    /// The site that the call itself was inlined at.
    pub parent: Option<u32>,
    depth: u32,
}

/// All about some code but its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: u32,
    /// Absent for code before the first function.
    pub function: Option<u32>,
    pub site: Option<u32>,
    pub frame: Frame,
}

/// How to find the caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    /// ebp points at the caller's ebp, with the return address above it.
    Ebp,
    /// Both are offsets from esp. If ebp is not saved, it is still the caller's.
    Esp { return_address: u32, saved_ebp: Option<u32> },
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub address: u32,
    pub line: u32,
    pub place: u32,
}

pub struct Record<'a> {
    pub name: &'a [u8],
    pub size: u32,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub name: &'a [u8],
    pub offset: u32,
    pub type_name: &'a [u8],
}

/// Where the line of an instruction comes from.
#[derive(Clone, Copy)]
enum Lines {
    /// The latest line mark.
    Marked,
    /// Its own line in the SubX, plus this.
    Own(u32),
}

/// The state of the walk through all events.
struct Replay<'a> {
    out: Locations<'a>,
    file_numbers: FxHashMap<Text<'a>, u32>,
    place_numbers: FxHashMap<Place, u32>,
    /// By function and the number in its marks.
    site_numbers: FxHashMap<(Option<u32>, u32), u32>,
    /// The next address in the code segment.
    address: u32,
    /// The latest line of the SubX that had an event.
    own_line: u32,
    lines: Lines,
    /// The file that `#@ file` named last.
    marked_file: u32,
    line: u32,
    place: Place,
    /// The place of the latest row, which the next one mostly shares.
    numbered_place: Option<(Place, u32)>,
}

impl<'a> Locations<'a> {
    /// `source_of` gives a fragment's source, as a number and a name. Lines count on through fragments of one source.
    pub(crate) fn new(program: &'a Program, source_of: impl Fn(&Fragment) -> (u32, &'a str)) -> Locations<'a> {
        let code =
            program.layout.segment(CODE).map_or(0..0, |code| code.address as u32..(code.address + code.size) as u32);
        let most_rows = program.fragments.iter().map(|fragment| fragment.events.len()).sum();
        let mut replay = Replay {
            address: code.start,
            out: Locations {
                program,
                code,
                files: Vec::new(),
                functions: Vec::new(),
                sites: Vec::new(),
                places: Vec::new(),
                rows: Vec::with_capacity(most_rows),
                records: Vec::new(),
                table_segment: None,
            },
            file_numbers: FxHashMap::default(),
            place_numbers: FxHashMap::default(),
            site_numbers: FxHashMap::default(),
            own_line: 0,
            lines: Lines::Own(0),
            marked_file: 0,
            line: 0,
            place: Place { file: 0, function: None, site: None, frame: Frame::Ebp },
            numbered_place: None,
        };
        let (mut current_source, mut lines_before) = (None, 0u32);
        for (position, (fragment, placements)) in program.fragments.iter().zip(&program.layout.placements).enumerate() {
            let (source, name) = source_of(fragment);
            if current_source.replace(source) != Some(source) {
                replay.start_source(name);
                lines_before = 0;
            }
            let mut events = fragment.events.iter().peekable();
            for (section, placement) in fragment.sections.iter().zip(placements) {
                let address_of = |offset: u32| placement.address + (offset - section.bytes.start);
                while let Some(event) = events.next_if(|event| event.offset <= section.bytes.end) {
                    if placement.in_code {
                        replay.address = address_of(event.offset);
                    }
                    replay.event(position, event.what, lines_before, placement.segment);
                }
                if placement.in_code {
                    replay.address = address_of(section.bytes.end);
                }
            }
            lines_before = lines_before.wrapping_add(fragment.line_count);
        }
        let last = program.fragments.len() - 1;
        replay.end_function(Cursor { fragment: last, position: program.fragments[last].scope_marks.len() });
        replay.out.rows.pop_if(|row| row.address == replay.address);
        replay.out
    }

    /// In order of declaration. Each call reads the marks anew.
    pub fn variables(&self, function: &Function) -> Vec<Variable<'a>> {
        variables::read(self.program, &function.scope_marks, &function.addresses)
    }
}

impl<'a> Replay<'a> {
    fn file(&mut self, name: Text<'a>) -> u32 {
        *self.file_numbers.entry(name).or_insert_with_key(|name| {
            self.out.files.push(name.clone());
            self.out.files.len() as u32 - 1
        })
    }

    fn start_source(&mut self, name: &'a str) {
        self.marked_file = self.file(name.as_bytes().into());
        self.place = Place { file: self.marked_file, site: None, ..self.place };
        self.lines = Lines::Own(0);
    }

    #[inline]
    fn event(&mut self, position: usize, what: What, lines_before: u32, segment: Option<usize>) {
        let fragment = &self.out.program.fragments[position];
        match what {
            What::Own(line) => {
                self.own_line = lines_before.wrapping_add(line);
                if let Lines::Own(shift) = self.lines {
                    self.line = self.own_line.wrapping_add(shift);
                    self.add_row();
                }
            }
            What::Line(line) => self.line_mark(line, None),
            What::Function(index) => {
                let start = &fragment.functions[index as usize];
                let cursor = Cursor { fragment: position, position: start.scope_marks_before as usize };
                self.start_function(fragment.name(fragment.labels[start.label as usize].name), cursor);
            }
            What::Text(start) => Mark::kept_in(fragment, start).into_iter().for_each(|mark| self.mark(mark, segment)),
        }
    }

    /// Says that the current line and place hold from the current address.
    #[inline]
    fn add_row(&mut self) {
        let place = match self.numbered_place {
            Some((place, number)) if place == self.place => number,
            _ => self.number_place(),
        };
        let rows = &mut self.out.rows;
        rows.pop_if(|last| last.address == self.address);
        if rows.last().is_none_or(|last| (last.line, last.place) != (self.line, place)) {
            rows.push(Row { address: self.address, line: self.line, place });
        }
    }

    fn number_place(&mut self) -> u32 {
        let number = *self.place_numbers.entry(self.place).or_insert_with(|| {
            self.out.places.push(self.place);
            self.out.places.len() as u32 - 1
        });
        self.numbered_place = Some((self.place, number));
        number
    }

    #[inline]
    fn line_mark(&mut self, line: u32, site: Option<u32>) {
        (self.lines, self.line) = (Lines::Marked, line);
        self.place = Place { file: self.marked_file, site, ..self.place };
        self.add_row();
    }

    /// Unmarked code adds its own rows.
    fn place_changed(&mut self) {
        if let Lines::Marked = self.lines {
            self.add_row();
        }
    }

    fn start_function(&mut self, label: &'a [u8], cursor: Cursor) {
        self.end_function(cursor);
        let function = Some(self.out.functions.len() as u32);
        let (name, addresses) = (label::source_name(label), self.address..self.address);
        self.out.functions.push(Function { name, addresses, scope_marks: cursor..cursor });
        self.place = Place { function, site: None, frame: Frame::Ebp, ..self.place };
        self.place_changed();
    }

    fn end_function(&mut self, cursor: Cursor) {
        if let Some(function) = self.out.functions.last_mut() {
            function.addresses.end = self.address;
            function.scope_marks.end = cursor;
        }
    }

    fn site(&self, number: Option<u32>) -> Option<u32> {
        self.site_numbers.get(&(self.place.function, number?)).copied()
    }

    fn mark(&mut self, mark: Mark<'a>, segment: Option<usize>) {
        match mark {
            Mark::File(name) => self.marked_file = self.file(name),
            Mark::Line { line, site } => self.line_mark(line, self.site(site)),
            Mark::Copy(line) => {
                self.lines = Lines::Own(line.wrapping_sub(self.own_line).wrapping_sub(1));
                self.place = Place { file: self.marked_file, site: None, ..self.place };
            }
            Mark::Site { number, callee, file, line, parent } => {
                let (file, parent) = (self.file(file), self.site(parent));
                let depth = parent.map_or(1, |parent| self.out.sites[parent as usize].depth + 1);
                if depth <= DEEPEST_INLINING {
                    self.site_numbers.insert((self.place.function, number), self.out.sites.len() as u32);
                    self.out.sites.push(Site { callee, file, line, parent, depth });
                }
            }
            Mark::Frame(frame) => {
                self.place.frame = frame;
                self.place_changed();
            }
            Mark::Variable { .. } | Mark::Drop(_) => {}
            Mark::Type { name, size } => self.out.records.push(Record { name, size, fields: Vec::new() }),
            Mark::Field { name, offset, type_name } => {
                if let Some(record) = self.out.records.last_mut() {
                    record.fields.push(Field { name, offset, type_name });
                }
            }
            Mark::Table => self.out.table_segment = segment,
        }
    }
}
