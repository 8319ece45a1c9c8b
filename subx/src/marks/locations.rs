//! Resolves a linked program's marks into functions with addresses, for the line table and for debuggers.
//!
//! One pass follows the few marks that change a place. Rows and variables, which are many, are then read on demand, a
//! function at a time, on any thread. A `u32` that names a file or a site is a position in the
//! vector of that name.

use super::record::{Lines, Step, What};
use super::variables::{self, Cursor, Declarations};
use super::{Mark, Text};
use crate::Source;
use crate::link::{GENERATED, Placement, Program};
use crate::syntax::{CODE, label};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;

/// A site nested more deeply than this is ignored.
const DEEPEST_INLINING: u32 = 64;

pub struct Locations<'a> {
    program: &'a Program,
    /// The addresses of the code segment.
    pub code: Range<u32>,
    pub files: Vec<Text<'a>>,
    /// They cover the code in order, and none is empty. Code before the first label is a function with no name.
    pub functions: Vec<Function<'a>>,
    /// A site comes after its parent.
    pub sites: Vec<Site<'a>>,
    runs: Vec<Run<'a>>,
    /// The code in pieces, each with its address.
    pieces: Vec<(u32, &'a [u8])>,
    pub records: Vec<Record<'a>>,
    /// The segment that holds a `#@ table` mark.
    pub table_segment: Option<usize>,
}

pub struct Function<'a> {
    /// As in the source, with any label escape undone.
    pub name: Text<'a>,
    pub addresses: Range<u32>,
    /// The file and line of the first line mark, if that comes before any code.
    pub header: Option<(u32, u32)>,
    runs: Range<usize>,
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

/// All about some code of a function but its line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: u32,
    pub site: Option<u32>,
    pub frame: Frame,
}

/// How to find the caller.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Frame {
    /// ebp points at the caller's ebp, with the return address above it.
    Ebp,
    /// Both are offsets from esp. If ebp is not saved, it is still the caller's.
    Esp { return_address: u32, saved_ebp: Option<u32> },
}

/// It holds up to the next row, or to the end of its function.
#[derive(Clone, Copy)]
pub struct Row<'l> {
    pub address: u32,
    pub line: u32,
    pub place: &'l Place,
}

/// Lines in a row that share a place.
struct Run<'a> {
    place: Place,
    address: u32,
    line: u32,
    /// They lead to the lines after the first.
    steps: &'a [Step],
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

impl<'a> Locations<'a> {
    /// `sources` is empty if the fragments were not cut from sources. They then count as one text.
    pub fn new(program: &'a Program, sources: &[Source<'a>]) -> Locations<'a> {
        let mut replay = Replay::new(program);
        let mut current_source = None;
        for (position, fragment) in program.fragments.iter().enumerate() {
            let (source, name) = match sources.get(fragment.file as usize) {
                Some(source) => (fragment.file, source.name),
                None if fragment.file == GENERATED => (GENERATED, "<generated>"),
                None => (0, "<stdin>"),
            };
            if current_source.replace(source) != Some(source) {
                replay.start_source(name);
            }
            replay.fragment(position);
        }
        let last = program.fragments.len() - 1;
        replay.end_function(Cursor { fragment: last, position: program.fragments[last].marks.scope_marks.len() });
        replay.out
    }

    /// Replaces `rows` with the function's, in strictly rising order of address.
    pub fn read_rows<'l>(&'l self, function: &Function, rows: &mut Vec<Row<'l>>) {
        rows.clear();
        let runs = &self.runs[function.runs.clone()];
        let ends = runs.iter().skip(1).map(|next| next.address).chain([function.addresses.end]);
        for (run, end) in runs.iter().zip(ends) {
            let mut row = Row { address: run.address, line: run.line, place: &run.place };
            let mut latest_line = rows.last().filter(|latest| latest.place == row.place).map(|latest| latest.line);
            for step in run.steps {
                if step.bytes != 0 && latest_line.replace(row.line) != Some(row.line) {
                    rows.push(row);
                }
                row.address += u32::from(step.bytes);
                row.line = row.line.wrapping_add_signed(step.lines.into());
            }
            if row.address != end && latest_line != Some(row.line) {
                rows.push(row);
            }
        }
    }

    pub fn code_of(&self, function: &Function) -> Cow<'a, [u8]> {
        let Range { start, end } = function.addresses;
        let first = self.pieces.partition_point(|&(address, piece)| address + piece.len() as u32 <= start);
        let pieces = self.pieces[first..].iter().take_while(|(address, _)| *address < end);
        let mut parts = pieces.map(|&(address, piece)| {
            &piece[start.saturating_sub(address) as usize..piece.len().min((end - address) as usize)]
        });
        let mut code = Cow::Borrowed(parts.next().unwrap_or_default());
        parts.for_each(|part| code.to_mut().extend_from_slice(part));
        code
    }

    /// Replaces `declarations` with the function's.
    pub fn read_declarations(&self, function: &Function, declarations: &mut Declarations<'a>) {
        variables::read(self.program, &function.scope_marks, function.addresses.end, declarations);
    }
}

/// Where the line of an instruction comes from.
#[derive(Clone, Copy)]
enum Numbering {
    /// The latest line mark.
    Marked,
    /// Its own line in the SubX, plus this.
    Own(u32),
}

/// The state of the walk through all events.
struct Replay<'a> {
    out: Locations<'a>,
    file_numbers: FxHashMap<Text<'a>, u32>,
    /// By the address of their function, and the number in their marks.
    site_numbers: FxHashMap<(u32, u32), u32>,
    function: Function<'a>,
    /// The next address in the code segment.
    address: u32,
    /// The lines of this source in earlier fragments.
    lines_before: u32,
    /// The latest line of the SubX that had an event.
    own_line: u32,
    numbering: Numbering,
    /// The file that `#@ file` named last.
    marked_file: u32,
    /// That of the latest line mark.
    line: u32,
    place: Place,
}

impl<'a> Function<'a> {
    fn starting(name: Text<'a>, address: u32, run: usize, cursor: Cursor) -> Self {
        Function { name, addresses: address..address, header: None, runs: run..run, scope_marks: cursor..cursor }
    }

    /// The file and line that it starts on. `rows` are its own.
    pub fn declaration(&self, rows: &[Row]) -> Option<(u32, u32)> {
        self.header.or(rows.first().map(|row| (row.place.file, row.line)))
    }
}

impl<'a> Replay<'a> {
    fn new(program: &'a Program) -> Self {
        let code = program.layout.segment(CODE);
        let code = code.map_or(0..0, |code| code.address as u32..(code.address + code.size) as u32);
        let labels = program.fragments.iter().map(|fragment| fragment.labels.len()).sum::<usize>();
        Replay {
            function: Function::starting(Text::default(), code.start, 0, Cursor { fragment: 0, position: 0 }),
            address: code.start,
            out: Locations {
                program,
                code,
                files: Vec::new(),
                functions: Vec::with_capacity(labels + 1),
                sites: Vec::new(),
                runs: Vec::with_capacity(2 * labels),
                pieces: Vec::new(),
                records: Vec::new(),
                table_segment: None,
            },
            file_numbers: FxHashMap::default(),
            site_numbers: FxHashMap::default(),
            lines_before: 0,
            own_line: 0,
            numbering: Numbering::Own(0),
            marked_file: 0,
            line: 0,
            place: Place { file: 0, site: None, frame: Frame::Ebp },
        }
    }

    fn file(&mut self, name: Text<'a>) -> u32 {
        *self.file_numbers.entry(name).or_insert_with_key(|name| {
            self.out.files.push(name.clone());
            self.out.files.len() as u32 - 1
        })
    }

    fn start_source(&mut self, name: &'a str) {
        self.marked_file = self.file(name.as_bytes().into());
        self.place = Place { file: self.marked_file, site: None, ..self.place };
        (self.numbering, self.lines_before) = (Numbering::Own(0), 0);
    }

    fn fragment(&mut self, position: usize) {
        let program = self.out.program;
        let fragment = &program.fragments[position];
        let mut events = fragment.marks.events.iter().peekable();
        for (section, placement) in fragment.sections.iter().zip(&program.layout.placements[position]) {
            let Range { start, end } = section.bytes;
            while let Some(event) = events.next_if(|event| event.offset <= end) {
                if placement.in_code {
                    self.address = placement.address + (event.offset - start);
                }
                self.event(position, &event.what, placement);
            }
            if placement.in_code {
                self.address = placement.address + (end - start);
                self.out.pieces.push((placement.address, &fragment.bytes[start as usize..end as usize]));
            }
        }
        self.lines_before = self.lines_before.wrapping_add(fragment.line_count);
    }

    fn event(&mut self, position: usize, what: &What, placement: &Placement) {
        let fragment = &self.out.program.fragments[position];
        match *what {
            What::Lines(ref lines) if placement.in_code => {
                self.lines(
                    lines,
                    lines.first,
                    &fragment.marks.steps[lines.steps.start as usize..lines.steps.end as usize],
                );
            }
            What::Lines(ref lines) => self.lines(lines, lines.last, &[]),
            What::Function { label, scope_marks_before } => {
                let cursor = Cursor { fragment: position, position: scope_marks_before as usize };
                self.start_function(fragment.name(fragment.labels[label as usize].name), cursor);
            }
            What::Mark(text) => {
                if let Some(mark) = Mark::parse(fragment.marks.text(text)) {
                    self.mark(mark, placement.segment);
                }
            }
        }
    }

    /// The steps lead from the line `first` to the last of `lines`.
    fn lines(&mut self, lines: &Lines, first: u32, steps: &'a [Step]) {
        if lines.is_marked {
            self.line_mark(first, None, steps);
            self.line = lines.last;
            return;
        }
        self.own_line = self.lines_before.wrapping_add(lines.last);
        if let Numbering::Own(shift) = self.numbering {
            self.start_run(self.lines_before.wrapping_add(first).wrapping_add(shift), steps);
        }
    }

    /// Says that this line and the current place hold from the current address.
    fn start_run(&mut self, line: u32, steps: &'a [Step]) {
        let (runs, address) = (&mut self.out.runs, self.address);
        if runs.len() > self.function.runs.start {
            runs.pop_if(|last| last.address == address);
        }
        runs.push(Run { place: self.place, address, line, steps });
    }

    fn line_mark(&mut self, line: u32, site: Option<u32>, steps: &'a [Step]) {
        (self.numbering, self.line) = (Numbering::Marked, line);
        self.place = Place { file: self.marked_file, site, ..self.place };
        if self.address == self.function.addresses.start {
            self.function.header.get_or_insert((self.marked_file, line));
        }
        self.start_run(line, steps);
    }

    /// Unmarked code starts its own runs.
    fn place_changed(&mut self) {
        if let Numbering::Marked = self.numbering {
            self.start_run(self.line, &[]);
        }
    }

    fn start_function(&mut self, label: &'a [u8], cursor: Cursor) {
        self.end_function(cursor);
        self.function.name = label::source_name(label);
        self.place = Place { site: None, frame: Frame::Ebp, ..self.place };
        self.place_changed();
    }

    fn end_function(&mut self, cursor: Cursor) {
        let next = Function::starting(Text::default(), self.address, self.out.runs.len(), cursor);
        let mut function = std::mem::replace(&mut self.function, next);
        function.addresses.end = self.address;
        function.runs.end = self.out.runs.len();
        function.scope_marks.end = cursor;
        if !function.addresses.is_empty() {
            self.out.functions.push(function);
        }
    }

    fn site(&self, number: Option<u32>) -> Option<u32> {
        self.site_numbers.get(&(self.function.addresses.start, number?)).copied()
    }

    fn mark(&mut self, mark: Mark<'a>, segment: Option<usize>) {
        match mark {
            Mark::File(name) => self.marked_file = self.file(name),
            Mark::Line { line, site } => self.line_mark(line, self.site(site), &[]),
            Mark::Copy(line) => {
                self.numbering = Numbering::Own(line.wrapping_sub(self.own_line).wrapping_sub(1));
                self.place = Place { file: self.marked_file, site: None, ..self.place };
            }
            Mark::Site { number, callee, file, line, parent } => {
                let (file, parent) = (self.file(file), self.site(parent));
                let depth = parent.map_or(1, |parent| self.out.sites[parent as usize].depth + 1);
                if depth <= DEEPEST_INLINING {
                    self.site_numbers.insert((self.function.addresses.start, number), self.out.sites.len() as u32);
                    self.out.sites.push(Site { callee, file, line, parent, depth });
                }
            }
            Mark::Frame(frame) => {
                self.place.frame = frame;
                self.place_changed();
            }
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
