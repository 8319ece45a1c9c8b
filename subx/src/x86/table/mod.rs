//! The rows, a file for each family, gathered and sorted at compile time.
//!
//! A loop stands for instructions that x86 itself numbers regularly. `words` has what the rows are written with.

mod arithmetic;
mod bits;
mod control;
mod copies;
mod floats;
mod strings;
mod system;
mod vectors;
mod words;
mod x87;

use super::{Family, Opcode, Row, Size};

/// Every instruction. Those of one opcode are together, in order of subop.
pub static ROWS: &[Row] = &SORTED.rows;

/// The rows of the opcode that has this slot.
#[inline]
pub const fn rows_in(slot: usize) -> &'static [Row] {
    SORTED.rows.split_at(SORTED.starts[slot + 1] as usize).0.split_at(SORTED.starts[slot] as usize).1
}

const WRITTEN: &Table = &{
    let mut table = Table { rows: [words::BLANK; ROOM], len: 0, family: Family::Arithmetic };
    arithmetic::add_rows(table.family(Family::Arithmetic));
    bits::add_rows(table.family(Family::Bits));
    copies::add_rows(table.family(Family::Copies));
    control::add_rows(table.family(Family::Control));
    strings::add_rows(table.family(Family::Strings));
    system::add_rows(table.family(Family::System));
    x87::add_rows(table.family(Family::X87));
    floats::add_rows(table.family(Family::Floats));
    vectors::add_rows(table.family(Family::Vectors));
    table
};

/// Room to write rows in. It takes none in the program.
const ROOM: usize = 2048;

/// The rows in the order in which they were written.
struct Table {
    rows: [Row; ROOM],
    len: usize,
    family: Family,
}

impl Table {
    const fn family(&mut self, family: Family) -> &mut Table {
        self.family = family;
        self
    }

    const fn add(&mut self, mut rows: &[Row]) {
        while let [row, rest @ ..] = rows {
            self.rows[self.len] = Row { family: self.family, ..*row };
            self.len += 1;
            rows = rest;
        }
    }

    /// Adds a row, and the one that it becomes after the prefix 66.
    const fn add_pair(&mut self, wide: Row, narrow: Row) {
        let opcode = Opcode::new(0x66 << (8 * wide.opcode.bytes().len()) | wide.opcode.number());
        self.add(&[
            Row { operand_size: Some(Size::Bits32), ..wide },
            Row { operand_size: Some(Size::Bits16), opcode, ..narrow },
        ]);
    }

    /// Adds rows of 32 bits, each with its 16-bit form.
    const fn add_sized(&mut self, mut rows: &[Row]) {
        while let [row, rest @ ..] = rows {
            self.add_pair(*row, row.narrowed());
            rows = rest;
        }
    }

    /// Adds rows that take the prefix 66, though it leaves their operands as they are.
    const fn add_sized_alike(&mut self, mut rows: &[Row]) {
        while let [row, rest @ ..] = rows {
            self.add_pair(*row, *row);
            rows = rest;
        }
    }
}

struct Sorted {
    rows: [Row; WRITTEN.len],
    /// For each slot, where its rows start. They end where those of the next one start.
    starts: [u16; Opcode::SLOTS + 1],
}

/// A counting sort, since the compiler evaluates constants slowly.
static SORTED: Sorted = {
    const fn slot(row: &Row) -> usize {
        Opcode::slot(row.opcode.number()).expect("the opcode's stem is in `Opcode::STEMS`")
    }
    const fn subop(row: &Row) -> u8 {
        if let Some(subop) = row.subop { subop } else { 0 }
    }
    let mut starts = [0; Opcode::SLOTS + 1];
    let mut position = 0;
    while position < WRITTEN.len {
        starts[slot(&WRITTEN.rows[position]) + 1] += 1;
        position += 1;
    }
    position = 0;
    while position < Opcode::SLOTS {
        starts[position + 1] += starts[position];
        position += 1;
    }
    let (mut rows, mut ends) = ([words::BLANK; WRITTEN.len], starts);
    position = 0;
    while position < WRITTEN.len {
        let row = &WRITTEN.rows[position];
        let slot = slot(row);
        let mut gap = ends[slot] as usize;
        while gap > starts[slot] as usize && subop(&rows[gap - 1]) > subop(row) {
            rows[gap] = rows[gap - 1];
            gap -= 1;
        }
        rows[gap] = *row;
        ends[slot] += 1;
        position += 1;
    }
    Sorted { rows, starts }
};
