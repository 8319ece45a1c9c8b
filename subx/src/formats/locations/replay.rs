//! Takes a linked program, and follows its marks in order to find its files, functions, sites and records.

use super::{Field, Function, Locations, Origin, Record, Run, Site};
use crate::Source;
use crate::assemble::marks::{Lines, Step, What};
use crate::formats::locations::variables::Cursor;
use crate::link::{GENERATED, Placement, Program};
use crate::syntax::marks::{Frame, Mark, Text};
use crate::syntax::{CODE, label};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A site nested more deeply than this is ignored.
const DEEPEST_INLINING: u32 = 64;

pub fn replay<'a>(program: &'a Program, sources: &[Source<'a>]) -> Locations<'a> {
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
    let Some(last) = program.fragments.len().checked_sub(1) else { return replay.out };
    replay.end_function(Cursor { fragment: last, position: program.fragments[last].marks.scope_marks.len() });
    replay.out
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
    place: Origin,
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
                layouts: Vec::new(),
                table_segment: None,
            },
            file_numbers: FxHashMap::default(),
            site_numbers: FxHashMap::default(),
            lines_before: 0,
            own_line: 0,
            numbering: Numbering::Own(0),
            marked_file: 0,
            line: 0,
            place: Origin { file: 0, site: None, frame: Frame::Ebp },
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
        self.place = Origin { file: self.marked_file, site: None, ..self.place };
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
        self.place = Origin { file: self.marked_file, site, ..self.place };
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
        self.place = Origin { site: None, frame: Frame::Ebp, ..self.place };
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
                self.place = Origin { file: self.marked_file, site: None, ..self.place };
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
            Mark::Layout(layout) => self.out.layouts.push(layout),
            Mark::Table => self.out.table_segment = segment,
        }
    }
}
