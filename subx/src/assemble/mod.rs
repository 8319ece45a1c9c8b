//! A fragment is a run of lines, assembled with no knowledge of the rest of the program.
//!
//! It holds machine code with holes, and all that the linker needs to fill them. It borrows nothing, and refers to its
//! own parts by offset, so fragments are made on any thread and in any order.

mod builder;
mod cache;
pub mod marks;
mod recall;
pub mod split;

use crate::assemble::marks::Marks;
use crate::syntax::word::Kind;
use crate::{Diagnostic, Flavour, Span};

/// Stands for the address of a header that is in error.
pub const UNKNOWN_ADDRESS: u32 = 0x0900_0000;
use std::hash::BuildHasher;
use std::ops::Range;

/// Past this many errors in one fragment, the rest of the program is not read.
pub const MOST_ERRORS: usize = 200;

/// An independent piece of a program.
#[derive(Default)]
pub struct Fragment {
    /// Its source's position in the caller's list. Spans within the fragment leave that out.
    pub(crate) file: u32,
    pub(crate) line_count: u32,
    /// The sections' contents. A spare byte follows each, so that every offset belongs to one section.
    pub(crate) bytes: Vec<u8>,
    /// Never empty: the first is the text before any header.
    pub(crate) sections: Vec<Section>,
    /// String literals as they will be in memory.
    pub(crate) literals: Vec<u8>,
    /// What each [`Name`] points into.
    pub(crate) text: Vec<u8>,
    pub(crate) labels: Vec<Label>,
    pub(crate) references: Vec<Reference>,
    /// The braces with no partner here: closing ones, then opening ones.
    pub(crate) loose_braces: Vec<Brace>,
    pub(crate) marks: Marks,
    /// Where each line starts in `bytes`, if that was recorded.
    pub(crate) line_offsets: Vec<u32>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Labels that lines in error may have meant to define. Using one is no further error.
    pub(crate) doubtful_labels: Vec<Name>,
    /// Whether a line in error holds a brace, so that nothing can be said about blocks.
    pub(crate) doubtful_braces: bool,
    /// Whether it stopped at [`MOST_ERRORS`].
    pub(crate) abandoned: bool,
}

impl Fragment {
    /// Assembles text that starts in the code segment, with no block open.
    pub fn assemble(text: &[u8], flavour: Flavour) -> Fragment {
        Fragment::in_code(text, flavour.into())
    }

    pub(crate) fn in_code(text: &[u8], recording: Recording) -> Fragment {
        let mut fragment = builder::build(text, 0, Context::Code, recording);
        fragment.sections[0].opening = Opening::Code;
        fragment
    }

    pub(crate) fn name(&self, name: Name) -> &[u8] {
        &self.text[name.start as usize..][..name.len as usize]
    }

    pub(crate) fn section_at(&self, offset: u32) -> usize {
        self.sections.partition_point(|section| section.bytes.end < offset)
    }

    /// Where each line's bytes are, if the lines were recorded.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        self.line_offsets.iter().enumerate().map(|(index, &start)| {
            let section_end = self.sections[self.section_at(start)].bytes.end;
            let end = self.line_offsets.get(index + 1).map_or(section_end, |&next| next.min(section_end));
            start as usize..end as usize
        })
    }

    pub(crate) fn locate(&self, span: Span) -> Span {
        Span { file: self.file, ..span }
    }
}

/// What kind of segment a line is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    BeforeAnyHeader,
    Code,
    Data,
}

impl Context {
    pub fn of_segment(name: &[u8]) -> Context {
        if name == crate::syntax::CODE { Context::Code } else { Context::Data }
    }
}

/// What a fragment keeps about where its bytes came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recording {
    Nothing,
    /// Marks, functions and unmarked instructions.
    Locations,
    /// The start of every line.
    Lines,
}

impl From<Flavour> for Recording {
    fn from(flavour: Flavour) -> Recording {
        if flavour == Flavour::Default { Recording::Locations } else { Recording::Nothing }
    }
}

/// The lines from one header to the next.
pub struct Section {
    pub opening: Opening,
    pub bytes: Range<u32>,
    pub literals: Range<u32>,
}

#[derive(Clone, Copy)]
pub enum Opening {
    /// The segment of the fragment before goes on.
    Continued,
    /// The code segment, with no header.
    Code,
    Header {
        name: Name,
        span: Span,
        address: Option<u32>,
    },
}

#[derive(Clone, Copy)]
pub struct Name {
    start: u32,
    len: u32,
    /// Taken here, in parallel, rather than in the linker.
    pub hash: u32,
}

pub fn hash(name: &[u8]) -> u32 {
    rustc_hash::FxBuildHasher.hash_one(name) as u32
}

pub struct Label {
    pub name: Name,
    pub offset: u32,
    /// Where the name is in the source.
    position: u32,
}

impl Label {
    pub fn span(&self) -> Span {
        Span { file: 0, start: self.position, end: self.position + self.name.len }
    }
}

/// How an address goes in a hole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Absolute,
    /// As a distance from the end of the hole, which is the end of its instruction.
    Relative8,
    Relative32,
}

impl Usage {
    /// A displacement that ends an instruction is a jump's.
    pub fn of_trailer(kind: Kind) -> Usage {
        match kind {
            Kind::Disp8 => Usage::Relative8,
            Kind::Disp32 => Usage::Relative32,
            _ => Usage::Absolute,
        }
    }

    pub fn size(self) -> u8 {
        if self == Usage::Relative8 { 1 } else { 4 }
    }

    /// Fills the hole at the start of `hole`, whose own address is `at`. Fails with a distance that does not fit.
    pub fn fill(self, hole: &mut [u8], at: u32, target: u32) -> Result<(), i32> {
        match self {
            Usage::Absolute => hole[..4].copy_from_slice(&target.to_le_bytes()),
            Usage::Relative32 => hole[..4].copy_from_slice(&target.wrapping_sub(at).wrapping_sub(4).to_le_bytes()),
            Usage::Relative8 => {
                let distance = target.wrapping_sub(at).wrapping_sub(1) as i32;
                hole[0] = i8::try_from(distance).map_err(|_| distance)? as u8;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Loop,
    Break,
}

#[derive(Clone, Copy)]
pub enum Target {
    Label(Name),
    /// An offset in `literals`.
    Literal(u32),
    /// An offset in `bytes`.
    Offset(u32),
    /// An edge of the innermost block that is open after this many loose braces.
    Block(Edge, u32),
}

/// A hole in the bytes, and what belongs there.
#[derive(Clone, Copy)]
pub struct Reference {
    pub offset: u32,
    pub usage: Usage,
    pub target: Target,
    /// The start and end of its datum in the source.
    position: (u32, u32),
}

impl Reference {
    pub fn span(&self) -> Span {
        Span { file: 0, start: self.position.0, end: self.position.1 }
    }
}

pub struct Brace {
    pub edge: Edge,
    pub offset: u32,
    pub span: Span,
}
