//! Gathers the fragments' sections into segments, and gives each its place in the file and in memory.

use crate::assemble::{Fragment, Opening, UNKNOWN_ADDRESS};
use crate::syntax::{CODE, DATA, word::shown};
use crate::{Diagnostic, Span};
use rustc_hash::FxHashMap;

/// Older kernels read one page of program headers, which is 128.
const MOST_SEGMENTS: usize = 100;

/// What a kind of file asks of the layout.
pub struct Rules {
    /// The bytes before the first segment, given how many there are.
    pub headers_size: fn(usize) -> u64,
    /// Each segment is moved to the address within this many bytes that agrees with its offset in the file.
    pub page: u64,
    /// The errors of segments that such a file cannot hold.
    pub check: fn(&[Segment]) -> Vec<Diagnostic>,
}

#[derive(Clone)]
pub struct Segment {
    pub name: Vec<u8>,
    /// The name in its first header.
    pub span: Span,
    pub file_offset: u64,
    pub address: u64,
    pub size: u64,
}

impl Segment {
    pub fn is_code(&self) -> bool {
        self.name == CODE
    }

    pub fn file_offset_of(&self, address: u32) -> usize {
        (self.file_offset + u64::from(address) - self.address) as usize
    }
}

/// Where one section of one fragment goes.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// Absent for lines before the first header.
    pub segment: Option<usize>,
    pub in_code: bool,
    pub address: u32,
    pub literals_address: u32,
}

/// An address that a label or a block stands for.
#[derive(Clone, Copy)]
pub struct Point {
    pub address: u32,
    pub in_code: bool,
}

pub struct Layout {
    /// In order of first mention, which is their order in the file.
    pub segments: Vec<Segment>,
    /// For each fragment, for each of its sections.
    pub placements: Vec<Vec<Placement>>,
}

impl Layout {
    /// If there are errors the addresses mean nothing, but distances within a segment still do.
    pub fn new(fragments: &[Fragment], rules: &Rules, errors: &mut Vec<Diagnostic>) -> Layout {
        let mut layout = Layout::gather(fragments, errors);
        // Literals are stored in the order of the segments that they occur in.
        let mut literal_starts = vec![0; layout.segments.len()];
        let mut literals_size = 0;
        layout.each_section(fragments, |segment, placement, _, literals| {
            placement.literals_address = literal_starts[segment] as u32;
            literal_starts[segment] += literals;
        });
        for start in &mut literal_starts {
            literals_size += std::mem::replace(start, literals_size);
        }

        let mut file_offset = (rules.headers_size)(layout.segments.len());
        let mut literals_address = 0;
        for segment in &mut layout.segments {
            segment.file_offset = file_offset;
            segment.address = segment.address / rules.page * rules.page + file_offset % rules.page;
            if segment.name == DATA {
                literals_address = segment.address + segment.size;
                segment.size += literals_size;
            }
            file_offset += segment.size;
        }

        let mut next_addresses: Vec<_> = layout.segments.iter().map(|segment| segment.address).collect();
        layout.each_section(fragments, |segment, placement, size, _| {
            placement.address = next_addresses[segment] as u32;
            next_addresses[segment] += size;
            placement.literals_address =
                (literals_address + literal_starts[segment] + u64::from(placement.literals_address)) as u32;
        });
        layout
    }

    /// Finds each section's segment, and each segment's requested address and size without literals.
    fn gather(fragments: &[Fragment], errors: &mut Vec<Diagnostic>) -> Layout {
        let mut segments: Vec<Segment> = Vec::new();
        let mut by_name = FxHashMap::default();
        let mut current = None;
        let mut placements = Vec::with_capacity(fragments.len());
        for fragment in fragments {
            let place = fragment.sections.iter().map(|section| {
                current = match section.opening {
                    Opening::Continued => current,
                    Opening::Code => by_name.get(CODE).copied(),
                    Opening::Header { name, span, address } => {
                        let name = fragment.name(name);
                        Some(*by_name.entry(name).or_insert_with(|| {
                            let span = fragment.locate(span);
                            errors.extend(check_first_header(name, span, address, segments.len()));
                            let address = address.unwrap_or(UNKNOWN_ADDRESS).into();
                            segments.push(Segment { name: name.to_vec(), span, file_offset: 0, address, size: 0 });
                            segments.len() - 1
                        }))
                    }
                };
                match current {
                    Some(segment) => segments[segment].size += section.bytes.len() as u64,
                    None if section.bytes.is_empty() => {}
                    None => {
                        let span = fragment.locate(Span::default());
                        errors.push(Diagnostic::error("outside-segment", span, "this code comes before `== code`"));
                    }
                }
                let in_code = current.is_some_and(|segment| segments[segment].is_code());
                Placement { segment: current, in_code, ..Placement::default() }
            });
            placements.push(place.collect());
        }
        Layout { segments, placements }
    }

    /// Visits each section that has a segment, with the sizes of its bytes and of its literals.
    fn each_section(&mut self, fragments: &[Fragment], mut visit: impl FnMut(usize, &mut Placement, u64, u64)) {
        for (fragment, placements) in fragments.iter().zip(&mut self.placements) {
            for (section, placement) in fragment.sections.iter().zip(placements) {
                if let Some(segment) = placement.segment {
                    visit(segment, placement, section.bytes.len() as u64, section.literals.len() as u64);
                }
            }
        }
    }

    pub fn segment(&self, name: &[u8]) -> Option<&Segment> {
        self.segments.iter().find(|segment| segment.name == name)
    }

    /// Where an offset in a fragment's bytes ends up.
    #[inline]
    pub fn point(&self, fragments: &[Fragment], fragment: usize, offset: u32) -> Point {
        let section = fragments[fragment].section_at(offset);
        let Placement { address, in_code, .. } = self.placements[fragment][section];
        Point { address: address.wrapping_add(offset - fragments[fragment].sections[section].bytes.start), in_code }
    }
}

fn check_first_header(name: &[u8], span: Span, address: Option<u32>, earlier: usize) -> Option<Diagnostic> {
    let name = shown(name);
    if earlier == MOST_SEGMENTS {
        Some(Diagnostic::error("too-many-segments", span, format!("a program can have only {MOST_SEGMENTS} segments")))
    } else if address.is_none() && earlier < MOST_SEGMENTS {
        let example = if name == "code" { "0x09000000" } else { "0x0a000000" };
        let error =
            Diagnostic::error("missing-address", span, format!("the first header of `{name}` needs an address"));
        Some(error.with_help(format!("write `== {name} {example}`")))
    } else {
        None
    }
}
