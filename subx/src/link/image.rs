//! Copies the fragments' bytes and literals to their places in the file.

use super::{Program, Segment, is_large};
use crate::parallel;
use crate::syntax::DATA;
use std::ops::Range;

impl Program {
    /// The file up to the end of its last segment, with room left for the headers, after `lead` further bytes.
    pub fn image(&self, lead: usize) -> Vec<u8> {
        let size = self.layout.segments.last().map_or(0, |last| last.file_offset + last.size);
        let mut image = vec![0; lead + size as usize];
        // Most of the cost is in touching fresh memory, so each piece gets a slice that any thread can fill.
        let mut unfilled = &mut image[lead..];
        let pieces = self.pieces().into_iter().rev();
        let places = pieces.filter_map(|(offset, bytes)| Some((unfilled.split_off_mut(offset..)?, bytes))).collect();
        parallel::map(is_large(&self.fragments), places, |_, (place, bytes)| place.copy_from_slice(bytes));
        image
    }

    /// The runs of bytes that make up the segments, each with its offset in the file, in that order.
    fn pieces<'a>(&'a self) -> Vec<(usize, &'a [u8])> {
        let mut pieces = Vec::new();
        let mut add = |segment: Option<&Segment>, address: u32, bytes: &'a [u8], part: &Range<u32>| {
            if let Some(segment) = segment.filter(|_| !part.is_empty()) {
                pieces.push((segment.file_offset_of(address), &bytes[part.start as usize..part.end as usize]));
            }
        };
        let data = self.layout.segment(DATA);
        for (fragment, placements) in self.fragments.iter().zip(&self.layout.placements) {
            for (section, placement) in fragment.sections.iter().zip(placements) {
                let segment = placement.segment.map(|position| &self.layout.segments[position]);
                add(segment, placement.address, &fragment.bytes, &section.bytes);
                add(data, placement.literals_address, &fragment.literals, &section.literals);
            }
        }
        pieces.sort_unstable_by_key(|&(offset, _)| offset);
        pieces
    }
}
