//! What Linux asks of an executable's segments.

use super::elf;
use crate::link::{Rules, Segment};
use crate::syntax::{CODE, DATA, word::shown};
use crate::{Diagnostic, Format, Span};

pub const PAGE: u64 = 0x1000;
/// Linux maps nothing below this.
const LOWEST_ADDRESS: u64 = 0x1_0000;
/// A 32-bit kernel keeps what is above this for the stack and for itself.
const HIGHEST_ADDRESS: u64 = 0xbf00_0000;

pub const RULES: Rules =
    Rules { format: Format::Executable, headers_size: elf::headers_size, page: PAGE, check: check_segments };

/// The first and last page that a segment takes. An empty one takes one.
fn pages(segment: &Segment) -> (u64, u64) {
    (segment.address / PAGE, (segment.address + segment.size.max(1) - 1) / PAGE)
}

/// The errors of a program that has too few segments, or that Linux could not load.
pub fn check_segments(segments: &[Segment]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (name, example) in [(CODE, "== code 0x09000000"), (DATA, "== data 0x0a000000")] {
        if segments.iter().all(|segment| segment.name != name) {
            let message = format!("the program has no `{}` segment", shown(name));
            let error = Diagnostic::error("missing-segment", Span::default(), message);
            errors.push(error.with_help(format!("add the line `{example}`, even if nothing follows it")));
        }
    }
    for (position, segment) in segments.iter().enumerate() {
        let (name, start, end) = (shown(&segment.name), segment.address, segment.end());
        let overlaps = |other: &&Segment| pages(other).0 <= pages(segment).1 && pages(segment).0 <= pages(other).1;
        if start < LOWEST_ADDRESS || end > HIGHEST_ADDRESS {
            let message = format!("`{name}` would lie at {start:#x}..{end:#x}, where Linux may not load it");
            let help = format!("keep each segment between {LOWEST_ADDRESS:#x} and {HIGHEST_ADDRESS:#x}");
            errors.push(Diagnostic::error("segment-out-of-range", segment.span, message).with_help(help));
        } else if let Some(other) = segments[..position].iter().find(overlaps) {
            let message = format!("`{name}` shares a page of memory with `{}`", shown(&other.name));
            let extent = format!("that lies at {:#x}..{:#x}", other.address, other.end());
            let error = Diagnostic::error("overlapping-segments", segment.span, message).with_note(other.span, extent);
            let free = (other.end() + 1).next_multiple_of(1 << 24);
            errors.push(error.with_help(format!("give it an address past that one, such as {free:#010x}")));
        }
    }
    errors
}
