//! Copies the fragments' bytes and literals to their places in the file.

use super::{NO_OPERATION, Program, Segment, is_large};
use crate::assemble::Opening;
use crate::parallel;
use crate::syntax::directive::Padding;
use std::ops::Range;

impl Program {
    /// The file up to the end of its last segment. `segments` are the layout's, at any offsets that keep them apart.
    pub fn image(&self, segments: &[Segment]) -> Vec<u8> {
        let size = segments.iter().map(|segment| segment.file_offset + segment.file_size).max().unwrap_or(0);
        let mut image = vec![0; size as usize];
        let is_padding = |opening| matches!(opening, Opening::Padding(..));
        if self.fragments.iter().flat_map(|fragment| &fragment.sections).any(|section| is_padding(section.opening)) {
            for code in segments.iter().filter(|segment| segment.is_code()) {
                image[code.file_offset as usize..][..code.file_size as usize].fill(NO_OPERATION);
            }
            self.reserved_code().for_each(|(code, range)| image[segments[code].file_range_of(range)].fill(0));
        }
        // Most of the cost is in touching fresh memory, so each piece gets a slice that any thread can fill.
        let mut unfilled = &mut image[..];
        let pieces = self.pieces(segments).into_iter().rev();
        let places = pieces.filter_map(|(offset, bytes)| Some((unfilled.split_off_mut(offset..)?, bytes))).collect();
        parallel::map(is_large(&self.fragments), places, |_, (place, bytes): (&mut [u8], _)| {
            place[..bytes.len()].copy_from_slice(bytes);
        });
        image
    }

    /// The addresses that each `reserve` in the code takes, with the position of that segment.
    fn reserved_code(&self) -> impl Iterator<Item = (usize, Range<u32>)> {
        self.layout.sections(&self.fragments).filter_map(|(_, section, placement)| {
            let Opening::Padding(Padding::Reserve(size), _) = section.opening else {
                return None;
            };
            Some((
                placement.segment.filter(|_| placement.in_code)?,
                placement.address.checked_sub(size)?..placement.address,
            ))
        })
    }

    /// The runs of bytes that make up the segments, each with its offset in the file, in that order.
    fn pieces<'a>(&'a self, segments: &[Segment]) -> Vec<(usize, &'a [u8])> {
        let mut pieces = Vec::new();
        let mut add = |segment: Option<usize>, address: u32, bytes: &'a [u8], part: &Range<u32>| {
            if let Some(segment) = segment.filter(|_| !part.is_empty()) {
                pieces
                    .push((segments[segment].file_offset_of(address), &bytes[part.start as usize..part.end as usize]));
            }
        };
        for (fragment, section, placement) in self.layout.sections(&self.fragments) {
            add(placement.segment, placement.address, &fragment.bytes, &section.bytes);
            add(self.layout.strings.segment(), placement.literals_address, &fragment.literals, &section.literals);
        }
        pieces.sort_unstable_by_key(|&(offset, _)| offset);
        pieces
    }
}
