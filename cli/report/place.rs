//! Turns byte offsets into lines and columns. Both count from 1, and a column counts characters.

use crate::files::input::{BYTE_ORDER_MARK, Input};
use std::collections::HashMap;
use subx::Span;

/// A span's first line, cut in three at the span.
pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
    pub before: &'a [u8],
    pub marked: &'a [u8],
    pub after: &'a [u8],
}

impl Place<'_> {
    pub fn column(&self) -> usize {
        count_characters(self.before) + 1
    }

    pub fn end_column(&self) -> usize {
        self.column() + count_characters(self.marked)
    }
}

fn count_characters(text: &[u8]) -> usize {
    match str::from_utf8(text) {
        Ok(text) => text.chars().count(),
        Err(_) => String::from_utf8_lossy(text).chars().count(),
    }
}

/// Finds places, indexing each file when it is first asked about.
pub struct Locator<'a> {
    inputs: &'a [Input],
    target: mu::Target,
    line_ends: HashMap<u32, Vec<u32>>,
}

impl<'a> Locator<'a> {
    pub fn new(inputs: &'a [Input], target: mu::Target) -> Self {
        Locator { inputs, target, line_ends: HashMap::new() }
    }

    pub fn input_of(&self, span: Span) -> Option<&'a str> {
        self.inputs.get(span.file as usize).map(|input| &*input.shown)
    }

    /// An object has no lines, so nothing in it has a place.
    pub fn locate(&mut self, span: Span) -> Option<Place<'a>> {
        // The compiler numbers the library's files after the program's.
        let (file, text) = match (span.file as usize).checked_sub(self.inputs.len()) {
            None => self
                .inputs
                .get(span.file as usize)
                .filter(|input| !input.is_object())
                .map(|input| (&*input.shown, input.bytes()))?,
            Some(index) => self.target.library().get(index).map(|source| (source.name, source.text))?,
        };
        let line_ends = (self.line_ends.entry(span.file))
            .or_insert_with(|| memchr::memchr_iter(b'\n', text).map(|offset| offset as u32).collect());

        // The end of the file belongs to the last line, with or without a final newline.
        let last_offset = text.strip_suffix(b"\n").unwrap_or(text).len() as u32;
        let index = line_ends.partition_point(|&end| end < span.start.min(last_offset));
        let line_start = match index.checked_sub(1) {
            Some(previous) => line_ends[previous] as usize + 1,
            None if text.starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len(),
            None => 0,
        };
        let line_end = line_ends.get(index).map_or(text.len(), |&end| end as usize);
        let line = text[line_start..line_end].trim_ascii_end();

        let within_line = |offset: u32| (offset as usize).saturating_sub(line_start).min(line.len());
        let (start, end) = (within_line(span.start), within_line(span.end.max(span.start)));
        Some(Place { file, line: index + 1, before: &line[..start], marked: &line[start..end], after: &line[end..] })
    }
}
