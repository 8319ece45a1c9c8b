//! A fragment is a run of lines, assembled with no knowledge of the rest of the program.
//!
//! It holds machine code with holes, and all that the linker needs to fill them. It borrows nothing, and refers to its
//! own parts by offset, so fragments are made on any thread and in any order.

mod builder;
mod cache;
pub mod marks;
mod plain_call;
mod recall;
pub mod split;

use crate::assemble::marks::Marks;
use crate::syntax::directive::Padding;
use crate::syntax::field::Field;
use crate::syntax::instruction::Instruction;
use crate::syntax::word::{Kind, Word};
use crate::syntax::{Constants, NO_CONSTANTS};
use crate::x86::{Place, Size};
use crate::{Diagnostic, Flavour, Span};
use std::hash::BuildHasher;
use std::ops::Range;

/// Stands for the address of a header that is in error.
pub const UNKNOWN_ADDRESS: u32 = 0x0900_0000;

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
    /// The terms of sigils that were read as hex, though a label could be spelled like them.
    pub(crate) hex_names: Vec<Label>,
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
    /// Whether it stopped at [`MOST_ERRORS`], or at a line that [`Setup::constants`] must be known for.
    pub(crate) abandoned: bool,
}

impl Fragment {
    /// Assembles text that starts in the code segment, with no block open, and that uses no constant or macro.
    /// It may have code for real mode, so the caller sees to it that only a flat image gets any.
    pub fn assemble(text: &[u8], flavour: Flavour) -> Fragment {
        Fragment::in_code(text, flavour.into())
    }

    pub(crate) fn in_code(text: &[u8], recording: Recording) -> Fragment {
        let chunk =
            Chunk { text: Word { text, start: 0 }, added_lines: &[], context: Context::Code, mode: Size::Bits32 };
        let mut fragment = builder::build(&chunk, Setup { constants: Some(&NO_CONSTANTS), recording, is_flat: true });
        fragment.sections[0].opening = Opening::Code;
        fragment
    }

    pub(crate) fn name(&self, name: Name) -> &[u8] {
        &self.text[name.start as usize..][..name.len as usize]
    }

    pub(crate) fn label_names(&self) -> impl Iterator<Item = &[u8]> {
        self.labels.iter().map(|label| self.name(label.name))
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

/// Some whole lines, and the state that they start in.
pub struct Chunk<'a> {
    text: Word<'a>,
    /// The runs of lines that macros made, from the first that is not before the text.
    added_lines: &'a [Range<u32>],
    context: Context,
    mode: Size,
}

/// What holds for all lines.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// Absent until the program was searched for them, and for macros and `bits` lines. Most programs have none, so
    /// that is done only once one turns up.
    pub constants: Option<&'a Constants<'a>>,
    pub recording: Recording,
    pub is_flat: bool,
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

/// The lines from one header or padding to the next.
pub struct Section {
    pub opening: Opening,
    pub bytes: Range<u32>,
    pub literals: Range<u32>,
}

#[derive(Clone, Copy)]
pub enum Opening {
    /// The segment of the fragment before goes on.
    Continued,
    /// The segment goes on after some space. The span is that of the directive's operand.
    Padding(Padding, Span),
    /// The code segment, with no header.
    Code,
    Header {
        name: Name,
        span: Span,
        address: Option<u32>,
        is_rwx: bool,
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
    /// Added to what the hole holds.
    Absolute(Kind),
    /// As a byte that the processor sign-extends.
    SignExtended,
    /// As a distance from the end of the hole, which is the end of its instruction.
    Relative(Kind),
}

impl Usage {
    pub fn of_trailer(instruction: &Instruction, trailer: &Field) -> Usage {
        match instruction.row.trailer().map(|operand| operand.place) {
            Some(Place::Relative) => Usage::Relative(trailer.kind),
            Some(Place::SignedImm) => Usage::SignExtended,
            _ => Usage::Absolute(trailer.kind),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Usage::Absolute(kind) | Usage::Relative(kind) => kind,
            Usage::SignExtended => Kind::Imm8,
        }
    }

    pub fn size(self) -> u8 {
        self.kind().size()
    }

    pub fn is_relative(self) -> bool {
        matches!(self, Usage::Relative(_))
    }

    /// Fills the hole at the start of `hole`, whose own address is `at`. Fails with a value that does not fit.
    #[inline(always)]
    pub fn fill(self, hole: &mut [u8], at: u32, target: u32) -> Result<(), i64> {
        let from = if self.is_relative() { i64::from(at) + i64::from(self.size()) } else { 0 };
        self.store(hole, i64::from(target) - from)
    }

    /// Likewise, with the address or the distance itself.
    #[inline(always)]
    pub fn store(self, hole: &mut [u8], value: i64) -> Result<(), i64> {
        let value = match (self.size(), &*hole) {
            (4, &[a, b, c, d, ..]) => value + i64::from(i32::from_le_bytes([a, b, c, d])),
            (2, &[a, b, ..]) => value + i64::from(i16::from_le_bytes([a, b])),
            _ => value,
        };
        // The processor's addresses wrap around, so a full-width distance reaches everywhere.
        let fits = match self {
            Usage::Relative(Kind::Disp32) | Usage::Absolute(Kind::Disp32) => true,
            Usage::Relative(Kind::Disp16) => value.abs() <= u16::MAX.into(),
            _ => self.kind().range().contains(&value),
        };
        if !fits {
            return Err(value);
        }
        match self.size() {
            4 => hole[..4].copy_from_slice(&(value as u32).to_le_bytes()),
            2 => hole[..2].copy_from_slice(&(value as u16).to_le_bytes()),
            _ => hole[0] = value as u8,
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
    /// If no label has this name, it may be a sum or a character.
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

    /// As if it referred to just one term of its sum.
    pub fn narrowed_to(&self, term: Word) -> Reference {
        let Target::Label(sum) = self.target else { return *self };
        let start = sum.start + (term.start - self.position.0);
        let name = Name { start, len: term.text.len() as u32, hash: hash(term.text) };
        Reference { target: Target::Label(name), position: (term.start, term.span().end), ..*self }
    }
}

pub struct Brace {
    pub edge: Edge,
    pub offset: u32,
    pub span: Span,
}
