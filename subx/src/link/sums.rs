//! Fills the holes that take more than a label's address: those of sums and characters, and all of an object's.

use super::failures::Fault;
use super::layout::Point;
use super::patch::{Patched, Resolver};
use crate::Diagnostic;
use crate::assemble::{MOST_ERRORS, Reference, Target, Usage};
use crate::syntax::sum::{self, Total};
use crate::syntax::word::{Word, signed_hex};
use crate::syntax::{label, string, terms};

/// What an address counts from.
#[derive(Clone, PartialEq, Eq)]
pub enum Origin {
    Segment(usize),
    /// A label that another object is to define.
    Import(Box<[u8]>),
}

/// A word of an object, to which a later linker is to add an address.
pub struct Relocation {
    pub segment: usize,
    pub offset: u32,
    pub origin: Origin,
    /// Whether the word's own address is then subtracted.
    pub is_relative: bool,
}

/// With the reference, or the term of it, that is at fault.
type Filled<T> = Result<T, (Reference, Fault)>;

/// Why a sum has no value.
enum Unknown<'a> {
    Term(Word<'a>),
    Malformed(Box<Diagnostic>),
}

impl From<Box<Diagnostic>> for Unknown<'_> {
    fn from(error: Box<Diagnostic>) -> Self {
        Unknown::Malformed(error)
    }
}

fn total_of(point: Point) -> Total<Origin> {
    Total::address(Origin::Segment(point.segment.unwrap_or(0)), point.address)
}

impl Resolver<'_> {
    /// `target` is what the reference stands for as a whole, if anything.
    #[inline(never)]
    pub fn fill_with_sum(
        &self,
        position: usize,
        reference: Reference,
        target: Option<Point>,
        bytes: &mut [u8],
        patched: &mut Patched,
    ) -> Filled<()> {
        let Reference { offset, usage, .. } = reference;
        let hole = self.layout.point(self.fragments, position, offset);
        let mut total = target.map_or_else(|| self.evaluate(position, reference), |point| Ok(total_of(point)))?;
        if usage.is_relative() && total.is_address() {
            total = total.plus(-1, total_of(hole));
            total.number -= i64::from(usage.size());
        }
        if self.is_relocatable && !total.is_amount() {
            let relocation = relocation(&total, hole).filter(|_| usage.size() == 4);
            let relocation = relocation.ok_or((reference, Fault::NotRelocatable))?;
            total.number += if relocation.is_relative { hole.address.into() } else { 0 };
            patched.relocations.push(relocation);
        }
        if usage == Usage::SignExtended && (0x80..=0xff).contains(&total.number) && patched.warnings.len() < MOST_ERRORS
        {
            let (value, meaning) = (signed_hex(total.number), signed_hex(total.number - 0x100));
            let message = format!("this is {value}, but the byte is sign-extended, so it means {meaning}");
            let warning =
                Diagnostic::warning("sign-extended", self.fragments[position].locate(reference.span()), message);
            patched.warnings.push(warning.with_help("use the form of this instruction that takes `/imm32`"));
        }
        let stored = usage.store(&mut bytes[offset as usize..], total.number);
        stored.map_err(|value| (reference, Fault::misfit(value, &bytes[..offset as usize])))
    }

    fn evaluate(&self, position: usize, reference: Reference) -> Filled<Total<Origin>> {
        let Target::Label(name) = reference.target else { return Err((reference, Fault::NoTarget)) };
        let datum = Word { text: self.fragments[position].name(name), start: reference.span().start };
        let value_of = |term| self.term(position, reference.narrowed_to(term), term).ok_or(Unknown::Term(term));
        let total = match terms::is_sum(datum.text) || string::whole_character(datum.text).is_some() {
            true => sum::evaluate(datum, value_of),
            false => value_of(datum),
        };
        total.map_err(|unknown| match unknown {
            Unknown::Term(term) => (reference.narrowed_to(term), Fault::NoTarget),
            Unknown::Malformed(error) => (reference, Fault::BadSum(error)),
        })
    }

    fn term(&self, position: usize, reference: Reference, term: Word) -> Option<Total<Origin>> {
        let may_be_imported = self.is_relocatable && !term.text.starts_with(b"$") && label::is_valid(term.text);
        (self.target(position, &reference).map(total_of))
            .or_else(|| self.constants.get(term.text).copied().map(Total::number))
            .or_else(|| may_be_imported.then(|| Total::address(Origin::Import(term.text.into()), 0)))
    }
}

/// ELF can add one address to a word, and subtract that of the word itself.
fn relocation(total: &Total<Origin>, hole: Point) -> Option<Relocation> {
    let segment = hole.segment.filter(|_| total.is_linear)?;
    let (origin, is_relative) = match &total.origins[..] {
        [(origin, 1)] => (origin, false),
        [(origin, 1), (own, -1)] | [(own, -1), (origin, 1)] if *own == Origin::Segment(segment) => (origin, true),
        _ => return None,
    };
    Some(Relocation { segment, offset: hole.address, origin: origin.clone(), is_relative })
}
