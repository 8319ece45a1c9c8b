//! The table that tells the collector where its roots are, and the labels around them.
//! `mu/std/collector/mark.mu` reads it. Segment 0 is `data`, and the program's other data segments follow.

use std::io::Write;

use super::own::OwnSubx;
use super::reach::Reach;
use super::symbols::Symbols;

/// The part of the library that names the table.
const READER: &[u8] = b"__roots";

/// SubX may push any number of bytes. Mu's variables start at whole words.
const BYTE_STRIDE: u32 = 1;
const WORD_STRIDE: u32 = 4;

/// For a program that has the collector.
pub struct Roots<'p>(&'p OwnSubx<'p>);

impl<'p> Roots<'p> {
    pub fn if_needed(symbols: &Symbols<'p>, reach: &Reach) -> Option<Self> {
        let reader = *symbols.parts.by_label.get(READER)?;
        reach.has_part[reader].then_some(Roots(symbols.own))
    }

    /// This goes after Mu's functions, whose constants are no roots, and before any other data.
    pub fn write_starts(&self, text: &mut Vec<u8>) {
        text.extend(b"\n== data\n$$roots.start.0:\n");
        for (number, segment) in (1..).zip(&self.0.segments) {
            text.extend([b"== ", segment.name, b" ", segment.address].concat());
            let _ = writeln!(text, "\n$$roots.start.{number}:");
        }
        text.extend(b"== code\n");
    }

    pub fn write_table(&self, text: &mut Vec<u8>) {
        let stride = if self.0.files.is_empty() && self.0.objects.is_empty() { WORD_STRIDE } else { BYTE_STRIDE };
        let _ = writeln!(text, "$$roots:\n  {stride}/imm32/stride");
        for number in 0..=self.0.segments.len() {
            let _ = writeln!(text, "  $$roots.start.{number}/imm32 $$roots.end.{number}/imm32");
        }
        text.extend(b"  0/imm32 0/imm32\n");
    }

    pub fn write_ends(&self, text: &mut Vec<u8>) {
        for (number, segment) in (1..).zip(&self.0.segments) {
            text.extend([b"== ", segment.name].concat());
            let _ = writeln!(text, "\n$$roots.end.{number}:");
        }
        text.extend(b"== data\n$$roots.end.0:\n");
    }
}
