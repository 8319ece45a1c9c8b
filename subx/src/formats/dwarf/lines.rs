//! Takes the rows of a unit's functions, and returns its line program.

use super::VERSION;
use super::bytes::Bytes;
use crate::formats::locations::{Function, Locations, Origin, Row};
use gimli::constants::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How many operands each standard opcode has.
const OPERAND_COUNTS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
/// From here on, one byte advances both the line and the address.
const FIRST_SPECIAL_OPCODE: u32 = OPERAND_COUNTS.len() as u32 + 1;
const LEAST_LINE_STEP: i64 = -1;
const LINE_STEPS: u32 = 7;
const LONGEST_ADDRESS_STEP: u32 = (256 - FIRST_SPECIAL_OPCODE) / LINE_STEPS - 1;

pub struct Lines<'a> {
    locations: &'a Locations<'a>,
    end: u32,
    /// The program's files that this unit names. DWARF counts them from 1.
    files: Vec<u32>,
    numbers: FxHashMap<u32, u32>,
    program: Bytes,
    address: u32,
    line: u32,
    file: Option<u32>,
}

impl<'a> Lines<'a> {
    pub fn new(locations: &'a Locations<'a>, addresses: Range<u32>) -> Self {
        let mut program = Bytes::with_capacity(addresses.len() / 2);
        program.bytes([0, 5, DW_LNE_set_address.0]).address(addresses.start);
        let (files, numbers) = Default::default();
        Lines { locations, end: addresses.end, files, numbers, program, address: addresses.start, line: 1, file: None }
    }

    /// The unit's number for one of the program's files.
    pub fn number(&mut self, file: u32) -> u32 {
        *self.numbers.entry(file).or_insert_with(|| {
            self.files.push(file);
            self.files.len() as u32
        })
    }

    /// A breakpoint on the function goes after the code of its header, or else on its first instruction.
    pub fn add(&mut self, function: &Function, rows: &[Row]) {
        let body = rows.iter().position(|row| function.header != Some((row.place.file, row.line))).unwrap_or(0);
        let (prologue, body) = rows.split_at(body);
        self.rows(prologue);
        self.program.u8(DW_LNS_set_prologue_end.0);
        self.rows(body);
    }

    fn rows(&mut self, rows: &[Row]) {
        let mut latest: Option<&Row> = None;
        for run in rows.chunk_by(|a, b| std::ptr::eq(a.place, b.place)) {
            let Origin { file, site, .. } = *run[0].place;
            if self.file.replace(file) != Some(file) {
                let number = self.number(file);
                self.program.u8(DW_LNS_set_file.0).unsigned(number);
            }
            // A change of frame alone is no new statement.
            let goes_on = latest.is_some_and(|it| (it.line, it.place.file, it.place.site) == (run[0].line, file, site));
            run[goes_on.into()..].iter().for_each(|row| self.advance(row.address, row.line));
            latest = run.last();
        }
    }

    #[inline]
    fn advance(&mut self, address: u32, line: u32) {
        let (mut address_step, mut line_step) = (address - self.address, i64::from(line) - i64::from(self.line));
        (self.address, self.line) = (address, line);
        if !(0..LINE_STEPS.into()).contains(&(line_step - LEAST_LINE_STEP)) {
            self.program.u8(DW_LNS_advance_line.0).signed(std::mem::take(&mut line_step));
        }
        if address_step > LONGEST_ADDRESS_STEP {
            self.program.u8(DW_LNS_advance_pc.0).unsigned(std::mem::take(&mut address_step));
        }
        let opcode = FIRST_SPECIAL_OPCODE + address_step * LINE_STEPS + (line_step - LEAST_LINE_STEP) as u32;
        self.program.u8(opcode as u8);
    }

    pub fn finish(self) -> Bytes {
        let (instruction_size, operations_per_instruction, rows_are_statements, no_folders) = (1, 1, 1, 0);
        let mut out = Bytes::with_capacity(self.program.len() as usize + 256);
        out.with_length(|out| {
            out.u16(VERSION).with_length(|header| {
                header.bytes([instruction_size, operations_per_instruction, rows_are_statements]);
                header.bytes([LEAST_LINE_STEP as u8, LINE_STEPS as u8, FIRST_SPECIAL_OPCODE as u8]);
                header.bytes(OPERAND_COUNTS).u8(no_folders);
                for &file in &self.files {
                    let (folder, time, size) = (0, 0, 0);
                    header.string(&self.locations.files[file as usize]).bytes([folder, time, size]);
                }
                header.u8(0);
            });
            out.append(&self.program).u8(DW_LNS_advance_pc.0).unsigned(self.end - self.address);
            out.bytes([0, 1, DW_LNE_end_sequence.0]);
        });
        out
    }
}
