//! A linked program's functions with their addresses and lines, for the line table and for debuggers.
//!
//! One pass ([`replay`]) follows the few marks that change a place. Rows and variables, which are many, are then read on
//! demand, a function at a time, on any thread. A `u32` that names a file or a site is a position in the vector of that
//! name.

mod replay;
pub mod variables;

use self::variables::{Cursor, Declarations};
use crate::Source;
use crate::assemble::marks::Step;
use crate::link::{NO_OPERATION, Program};
use crate::syntax::marks::{Frame, Layout, Text};
use std::borrow::Cow;
use std::ops::Range;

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
    pub layouts: Vec<Layout<'a>>,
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
pub struct Origin {
    pub file: u32,
    pub site: Option<u32>,
    pub frame: Frame,
}

/// It holds up to the next row, or to the end of its function.
#[derive(Clone, Copy)]
pub struct Row<'l> {
    pub address: u32,
    pub line: u32,
    pub place: &'l Origin,
}

/// Lines in a row that share a place.
struct Run<'a> {
    place: Origin,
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
        replay::replay(program, sources)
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

    /// Padding is given as no-ops, or left out at the end.
    pub fn code_of(&self, function: &Function) -> Cow<'a, [u8]> {
        let Range { start, end } = function.addresses;
        let first = self.pieces.partition_point(|&(address, piece)| address + piece.len() as u32 <= start);
        let pieces = self.pieces[first..].iter().take_while(|(address, _)| *address < end);
        let mut code = Cow::Borrowed(&[][..]);
        for &(address, piece) in pieces {
            let part = &piece[start.saturating_sub(address) as usize..piece.len().min((end - address) as usize)];
            if address <= start {
                code = part.into();
            } else {
                code.to_mut().resize((address - start) as usize, NO_OPERATION);
                code.to_mut().extend_from_slice(part);
            }
        }
        code
    }

    /// Replaces `declarations` with the function's.
    pub fn read_declarations(&self, function: &Function, declarations: &mut Declarations<'a>) {
        variables::read(self.program, &function.scope_marks, function.addresses.end, declarations);
    }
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
