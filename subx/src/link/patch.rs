//! Fills the holes in a fragment's bytes.

use super::blocks::Blocks;
use super::failures::{Failure, Fault};
use super::labels::{Definition, Labels};
use super::layout::{Layout, Point};
use super::sums::Relocation;
use crate::Diagnostic;
use crate::assemble::{Fragment, MOST_ERRORS, Reference, Target, Usage};
use crate::syntax::Constants;

/// All that references are resolved against.
pub struct Resolver<'a> {
    pub fragments: &'a [Fragment],
    pub layout: &'a Layout,
    pub labels: Labels<'a>,
    pub blocks: Blocks,
    pub constants: &'a Constants<'a>,
    /// Whether the segments have no addresses yet, and other files may define labels.
    pub is_relocatable: bool,
}

/// What filling one fragment's holes leaves over.
#[derive(Default)]
pub struct Patched {
    pub failures: Vec<Failure>,
    pub warnings: Vec<Diagnostic>,
    pub relocations: Vec<Relocation>,
}

impl Resolver<'_> {
    pub fn point_of(&self, definition: Definition) -> Point {
        self.layout.point(self.fragments, definition.fragment(), definition.label(self.fragments).offset)
    }

    /// `bytes` are those of the fragment at `position`, taken out of it.
    pub fn patch(&self, position: usize, bytes: &mut [u8]) -> Patched {
        let mut patched = Patched::default();
        for &reference in &self.fragments[position].references {
            let Reference { offset, usage, .. } = reference;
            let outcome = match self.target(position, &reference) {
                Some(target) if usage.is_relative() && !target.is_runnable => Err((reference, Fault::JumpToData)),
                Some(target) if !self.is_relocatable && usage != Usage::SignExtended => {
                    let at = self.layout.point(self.fragments, position, offset).address;
                    let filled = usage.fill(&mut bytes[offset as usize..], at, target.address);
                    filled.map_err(|value| (reference, Fault::misfit(value, &bytes[..offset as usize])))
                }
                target => self.fill_with_sum(position, reference, target, bytes, &mut patched),
            };
            if let Err((reference, fault)) = outcome
                && !self.follows_from_another_error(position, &reference)
            {
                patched.failures.push(Failure { fragment: position, reference, fault });
            }
        }
        patched.failures.sort_by_key(|failure| failure.reference.span());
        patched.failures.truncate(MOST_ERRORS);
        patched.failures.shrink_to_fit();
        patched
    }

    #[inline(always)]
    pub fn target(&self, position: usize, reference: &Reference) -> Option<Point> {
        let fragment = &self.fragments[position];
        match reference.target {
            Target::Label(name) => Some(self.point_of(self.labels.find_from(
                fragment.name(name),
                name.hash,
                position,
                reference.offset,
            )?)),
            Target::Offset(offset) => Some(self.layout.point(self.fragments, position, offset)),
            Target::Block(edge, braces_before) => self.blocks.edge(position, braces_before, edge),
            Target::Literal(offset) => {
                let section = fragment.section_at(reference.offset);
                let start = self.layout.placements[position][section].literals_address;
                let address = start.wrapping_add(offset - fragment.sections[section].literals.start);
                Some(Point { address, segment: self.layout.strings.segment(), is_runnable: false })
            }
        }
    }

    fn follows_from_another_error(&self, position: usize, reference: &Reference) -> bool {
        match reference.target {
            Target::Label(name) => self.labels.is_doubtful(self.fragments[position].name(name)),
            Target::Literal(_) => false,
            Target::Offset(_) | Target::Block(..) => !self.blocks.trusted,
        }
    }
}
