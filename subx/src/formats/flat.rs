//! A flat image: the bytes of memory from the lowest segment to the highest, with zeros between them and no header.

use super::line_table;
use super::locations::Locations;
use crate::link::{LARGEST_FILE, Program, Rules, Segment};
use crate::syntax::word::shown;
use crate::{Diagnostic, Format};

pub const RULES: Rules = Rules { format: Format::Flat, headers_size: |_| 0, page: 1, check: check_segments };

pub fn image(program: &Program) -> Vec<u8> {
    program.image(&in_file(&program.layout.segments))
}

/// No header tells a loader where the image ends, so the table has its size in front: its segment ends in two zero words.
pub fn image_with_line_table(program: &Program, locations: &Locations) -> Vec<u8> {
    const WORD: usize = 4;
    let (segments, mut image) = (in_file(&program.layout.segments), image(program));
    if let Some(last) = segments.last().filter(|_| locations.table_segment == Some(segments.len() - 1))
        && last.size >= 2 * WORD as u64
        && image.ends_with(&[0; 2 * WORD])
        && last.file_offset + last.size == image.len() as u64
    {
        let start = image.len() - WORD;
        image.truncate(start);
        line_table::write(locations, (last.end() - WORD as u64) as u32, &mut image);
        let size = (image.len() - start) as u32;
        image[start - WORD..start].copy_from_slice(&size.to_le_bytes());
    }
    image
}

/// The segments at their places in the image. One that stores nothing has none.
fn in_file(segments: &[Segment]) -> Vec<Segment> {
    let stored = segments.iter().filter(|segment| segment.file_size > 0);
    let lowest = stored.map(|segment| segment.address).min().unwrap_or(0);
    let place = |segment: &Segment| {
        let file_offset = if segment.file_size > 0 { segment.address - lowest } else { 0 };
        Segment { file_offset, ..segment.clone() }
    };
    segments.iter().map(place).collect()
}

fn check_segments(segments: &[Segment]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (position, segment) in in_file(segments).iter().enumerate() {
        let overlaps = |other: &&Segment| other.address.max(segment.address) < other.end().min(segment.end());
        if let Some(other) = segments[..position].iter().find(overlaps) {
            let message = format!("`{}` overlaps `{}`", shown(&segment.name), shown(&other.name));
            let extent = format!("that lies at {:#x}..{:#x}", other.address, other.end());
            errors.push(Diagnostic::error("overlapping-segments", segment.span, message).with_note(other.span, extent));
        } else if segment.file_offset + segment.file_size > LARGEST_FILE {
            errors.push(segment.too_large());
        }
    }
    errors
}
