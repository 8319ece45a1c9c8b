//! Gathers the fragments' sections into segments, and gives each its place in the file and in memory.

use crate::assemble::{Fragment, MOST_ERRORS, Opening, Section, UNKNOWN_ADDRESS};
use crate::syntax::directive::Padding;
use crate::syntax::{CODE, DATA, word::shown};
use crate::{Diagnostic, Format, Span};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Older kernels read one page of program headers, which is 128.
const MOST_SEGMENTS: usize = 100;
/// A few bytes of padding could otherwise ask for more memory than there is.
pub const LARGEST_FILE: u64 = 1 << 30;
/// What `align` and `pad-to` fill code with.
pub const NO_OPERATION: u8 = 0x90;

/// What a kind of file asks of the layout.
pub struct Rules {
    pub format: Format,
    /// The bytes before the first segment, given how many there are.
    pub headers_size: fn(usize) -> u64,
    /// Each segment is moved to the address within this many bytes that agrees with its offset in the file.
    pub page: u64,
    /// The errors of segments that such a file cannot hold.
    pub check: fn(&[Segment]) -> Vec<Diagnostic>,
}

#[derive(Clone, Default)]
pub struct Segment {
    pub name: Vec<u8>,
    /// The name in its first header.
    pub span: Span,
    pub file_offset: u64,
    pub address: u64,
    pub size: u64,
    /// Less than `size` if it ends in reserved space.
    pub file_size: u64,
    /// The greatest that an `align` asks for, or 0.
    pub alignment: u32,
    pub is_rwx: bool,
    /// It has no address of its own, and starts where the one before it ends.
    pub follows: bool,
}

impl Segment {
    pub fn is_code(&self) -> bool {
        self.name == CODE
    }

    pub fn is_runnable(&self) -> bool {
        self.is_code() || self.is_rwx
    }

    pub fn is_writable(&self) -> bool {
        !self.is_code() || self.is_rwx
    }

    pub fn end(&self) -> u64 {
        self.address + self.size
    }

    pub fn file_offset_of(&self, address: u32) -> usize {
        (self.file_offset + u64::from(address) - self.address) as usize
    }

    pub fn file_range_of(&self, addresses: Range<u32>) -> Range<usize> {
        self.file_offset_of(addresses.start)..self.file_offset_of(addresses.end)
    }

    pub fn too_large(&self) -> Diagnostic {
        let (name, start, end) = (shown(&self.name), self.address, self.end());
        let message = format!("with `{name}` at {start:#x}..{end:#x}, the program is too large");
        Diagnostic::error("output-too-large", self.span, message)
            .with_help("a file holds at most 1 GiB, and addresses have 32 bits")
    }
}

/// Where one section of one fragment goes.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// Absent for lines before the first header.
    pub segment: Option<usize>,
    pub in_code: bool,
    is_runnable: bool,
    /// Past its padding.
    pub address: u32,
    pub literals_address: u32,
}

/// An address that a label or a block stands for.
#[derive(Clone, Copy)]
pub struct Point {
    pub address: u32,
    pub segment: Option<usize>,
    pub is_runnable: bool,
}

/// Where the string literals go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strings {
    Nowhere,
    /// At the end of this segment, which is `data` if there is one, or else the code.
    After(usize),
    /// At its start, so that the reserved space that it ends in still takes no room in the file.
    Before(usize),
}

impl Strings {
    pub fn segment(self) -> Option<usize> {
        if let Strings::After(segment) | Strings::Before(segment) = self { Some(segment) } else { None }
    }
}

pub struct Layout {
    /// In order of first mention, which is their order in the file.
    pub segments: Vec<Segment>,
    /// For each fragment, for each of its sections.
    pub placements: Vec<Vec<Placement>>,
    pub strings: Strings,
}

/// A section, with its fragment's position and its own.
type Member<'a> = (&'a Section, usize, usize);

impl Layout {
    /// If there are errors the addresses mean nothing, but distances within a segment still do.
    pub fn new(fragments: &[Fragment], rules: &Rules, errors: &mut Vec<Diagnostic>) -> Layout {
        let (mut layout, members) = Layout::gather(fragments, rules.format, errors);
        let position_of = |name| layout.segments.iter().position(|segment| segment.name == name);
        layout.strings = match (position_of(DATA), position_of(CODE)) {
            (Some(data), _) if stored_count(&members[data]) < members[data].len() => Strings::Before(data),
            (Some(segment), _) | (None, Some(segment)) => Strings::After(segment),
            (None, None) => Strings::Nowhere,
        };
        let mut file_offset = (rules.headers_size)(layout.segments.len());
        for position in 0..layout.segments.len() {
            if layout.segments[position].follows {
                layout.segments[position].address = layout.segments[position - 1].end();
            }
            let segment = &mut layout.segments[position];
            segment.file_offset = file_offset;
            segment.address = segment.address / rules.page * rules.page + file_offset % rules.page;
            layout.place_segment(position, &members, &mut |fragment, span, cursor| {
                if errors.len() < MOST_ERRORS {
                    errors.push(already_past(fragments[fragment].locate(span), cursor));
                }
            });
            file_offset += layout.segments[position].file_size;
        }
        layout
    }

    /// Finds the segments with the addresses that they ask for, and the sections of each.
    fn gather<'a>(
        fragments: &'a [Fragment],
        format: Format,
        errors: &mut Vec<Diagnostic>,
    ) -> (Layout, Vec<Vec<Member<'a>>>) {
        let (mut segments, mut members) = (Vec::<Segment>::new(), Vec::new());
        let mut by_name = FxHashMap::default();
        let mut current = None;
        for (position, fragment) in fragments.iter().enumerate() {
            for (index, section) in fragment.sections.iter().enumerate() {
                match section.opening {
                    Opening::Padding(Padding::To(_), span)
                        if format == Format::Object && errors.len() < MOST_ERRORS =>
                    {
                        let message = "an object has no addresses to pad to";
                        let error = Diagnostic::error("not-relocatable", fragment.locate(span), message);
                        errors.push(error.with_help("use `align` or `reserve`"));
                    }
                    Opening::Continued | Opening::Padding(..) => {}
                    Opening::Code => current = by_name.get(CODE).copied(),
                    Opening::Header { name, span, address, is_rwx } => {
                        let (name, span) = (fragment.name(name), fragment.locate(span));
                        let address = if format == Format::Object { Some(0) } else { address };
                        let segment = *by_name.entry(name).or_insert_with(|| {
                            let follows = format == Format::Flat && address.is_none() && !segments.is_empty();
                            errors.extend(check_first_header(name, span, address.is_some() || follows, segments.len()));
                            let address = address.unwrap_or(UNKNOWN_ADDRESS).into();
                            segments.push(Segment {
                                name: name.to_vec(),
                                span,
                                address,
                                follows,
                                ..Segment::default()
                            });
                            members.push(Vec::new());
                            segments.len() - 1
                        });
                        segments[segment].is_rwx |= is_rwx;
                        current = Some(segment);
                    }
                }
                match current {
                    Some(segment) => members[segment].push((section, position, index)),
                    None if section.bytes.is_empty() => {}
                    None => {
                        let span = fragment.locate(Span::default());
                        errors.push(Diagnostic::error("outside-segment", span, "this code comes before `== code`"));
                    }
                }
            }
        }
        let placements = fragments.iter().map(|fragment| vec![Placement::default(); fragment.sections.len()]).collect();
        (Layout { segments, placements, strings: Strings::Nowhere }, members)
    }

    /// `overshot` is told of each `pad-to` whose address has been passed: its fragment, its operand and the address.
    fn place_segment(&mut self, position: usize, members: &[Vec<Member>], overshot: &mut dyn FnMut(usize, Span, u64)) {
        let segment = &self.segments[position];
        let (start, in_code, is_runnable) = (segment.address, segment.is_code(), segment.is_runnable());
        let stored_count = if in_code { usize::MAX } else { stored_count(&members[position]) };
        let mut cursor = start;
        if self.strings == Strings::Before(position) {
            cursor = self.place_strings(members, cursor);
        }
        let (mut stored_end, mut alignment) = (None, 0);
        for (count, &(section, fragment, index)) in members[position].iter().enumerate() {
            if count == stored_count {
                stored_end = Some(cursor);
            }
            match section.opening {
                Opening::Padding(Padding::Reserve(size), _) => cursor += u64::from(size),
                Opening::Padding(Padding::Align(multiple), _) => {
                    cursor = cursor.next_multiple_of(multiple.into());
                    alignment = alignment.max(multiple);
                }
                Opening::Padding(Padding::To(address), span) if cursor > address.into() => {
                    overshot(fragment, span, cursor)
                }
                Opening::Padding(Padding::To(address), _) => cursor = address.into(),
                _ => {}
            }
            let placement = &mut self.placements[fragment][index];
            *placement =
                Placement { segment: Some(position), in_code, is_runnable, address: cursor as u32, ..*placement };
            cursor += section.bytes.len() as u64;
        }
        if self.strings == Strings::After(position) {
            cursor = self.place_strings(members, cursor);
        }
        let segment = &mut self.segments[position];
        (segment.size, segment.file_size) = (cursor - start, stored_end.unwrap_or(cursor) - start);
        segment.alignment = alignment;
    }

    /// Literals are stored in the order of the segments that they occur in. Returns where they end.
    fn place_strings(&mut self, members: &[Vec<Member>], mut cursor: u64) -> u64 {
        for &(section, fragment, index) in members.iter().flatten() {
            self.placements[fragment][index].literals_address = cursor as u32;
            cursor += section.literals.len() as u64;
        }
        cursor
    }

    /// The errors of segments that no file can hold, or else none of this kind.
    pub fn check(&self, rules: &Rules) -> Vec<Diagnostic> {
        let errors = (rules.check)(&self.segments);
        if errors.is_empty() { check_sizes(&self.segments) } else { errors }
    }

    pub fn segment(&self, name: &[u8]) -> Option<&Segment> {
        self.segments.iter().find(|segment| segment.name == name)
    }

    /// Every section, in the order of the sources.
    pub fn sections<'a>(
        &'a self,
        fragments: &'a [Fragment],
    ) -> impl Iterator<Item = (&'a Fragment, &'a Section, &'a Placement)> {
        fragments.iter().zip(&self.placements).flat_map(|(fragment, placements)| {
            fragment.sections.iter().zip(placements).map(move |(section, placement)| (fragment, section, placement))
        })
    }

    pub fn placement(&self, fragments: &[Fragment], fragment: usize, offset: u32) -> &Placement {
        &self.placements[fragment][fragments[fragment].section_at(offset)]
    }

    /// Where an offset in a fragment's bytes ends up.
    #[inline(always)]
    pub fn point(&self, fragments: &[Fragment], fragment: usize, offset: u32) -> Point {
        let section = fragments[fragment].section_at(offset);
        let Placement { address, segment, is_runnable, .. } = self.placements[fragment][section];
        let address = address.wrapping_add(offset - fragments[fragment].sections[section].bytes.start);
        Point { address, segment, is_runnable }
    }
}

/// How many of a writable segment's sections the file holds. The others start at a `reserve`, and are only space.
fn stored_count(members: &[Member]) -> usize {
    let is_only_space = |(section, ..): &&Member| {
        section.bytes.is_empty() && !matches!(section.opening, Opening::Padding(Padding::To(_), _))
    };
    let first_space = members.len() - members.iter().rev().take_while(is_only_space).count();
    let is_reserve = |(section, ..): &Member| matches!(section.opening, Opening::Padding(Padding::Reserve(_), _));
    members[first_space..].iter().position(is_reserve).map_or(members.len(), |position| first_space + position)
}

fn check_sizes(segments: &[Segment]) -> Vec<Diagnostic> {
    let is_too_large =
        |segment: &&Segment| segment.end() > 1 << 32 || segment.file_offset + segment.file_size > LARGEST_FILE;
    segments.iter().find(is_too_large).map(Segment::too_large).into_iter().collect()
}

fn already_past(operand: Span, cursor: u64) -> Diagnostic {
    Diagnostic::error("already-past", operand, format!("what comes before already reaches {cursor:#x}"))
        .with_help("`pad-to` takes an address, not a size")
}

fn check_first_header(name: &[u8], span: Span, has_address: bool, earlier: usize) -> Option<Diagnostic> {
    let name = shown(name);
    if earlier == MOST_SEGMENTS {
        Some(Diagnostic::error("too-many-segments", span, format!("a program can have only {MOST_SEGMENTS} segments")))
    } else if !has_address && earlier < MOST_SEGMENTS {
        let example = if name == "code" { "0x09000000" } else { "0x0a000000" };
        let error =
            Diagnostic::error("missing-address", span, format!("the first header of `{name}` needs an address"));
        Some(error.with_help(format!("write `== {name} {example}`")))
    } else {
        None
    }
}
