//! The one namespace of labels, over all fragments.

use crate::Diagnostic;
use crate::assemble::{self, Fragment, Label, MOST_ERRORS};
use crate::syntax::word::shown;
use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxHashSet;

/// A label's fragment, and its position among that fragment's labels.
#[derive(Clone, Copy)]
pub struct Definition {
    fragment: u32,
    label: u32,
}

impl Definition {
    pub fn fragment(self) -> usize {
        self.fragment as usize
    }

    pub fn label(self, fragments: &[Fragment]) -> &Label {
        &fragments[self.fragment()].labels[self.label as usize]
    }

    fn is_named(self, fragments: &[Fragment], name: &[u8]) -> bool {
        fragments[self.fragment()].name(self.label(fragments).name) == name
    }
}

pub struct Labels<'a> {
    fragments: &'a [Fragment],
    table: HashTable<Definition>,
    /// Names that already have an error: defined twice, or on a line in error.
    doubtful: FxHashSet<&'a [u8]>,
}

/// The table wants entropy in both ends of 64 bits.
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(hash >> 16)
}

impl<'a> Labels<'a> {
    pub fn new(fragments: &'a [Fragment], errors: &mut Vec<Diagnostic>) -> Labels<'a> {
        let count = fragments.iter().map(|fragment| fragment.labels.len()).sum();
        let mut labels = Labels { fragments, table: HashTable::with_capacity(count), doubtful: FxHashSet::default() };
        let mut duplicates = 0;
        for (position, fragment) in (0..).zip(fragments) {
            labels.doubtful.extend(fragment.doubtful_labels.iter().map(|&name| fragment.name(name)));
            for (index, label) in (0..).zip(&fragment.labels) {
                let name = fragment.name(label.name);
                let rehash = |other: &Definition| widen(other.label(fragments).name.hash);
                match labels.table.entry(widen(label.name.hash), |other| other.is_named(fragments, name), rehash) {
                    Entry::Vacant(vacant) => {
                        vacant.insert(Definition { fragment: position, label: index });
                    }
                    Entry::Occupied(first) => {
                        labels.doubtful.insert(name);
                        duplicates += 1;
                        if duplicates <= MOST_ERRORS {
                            let first = fragments[first.get().fragment()].locate(first.get().label(fragments).span());
                            let message = format!("the label `{}` is defined twice", shown(name));
                            let error = Diagnostic::error("duplicate-label", fragment.locate(label.span()), message);
                            errors.push(error.with_note(first, "it is first defined here"));
                        }
                    }
                }
            }
        }
        labels
    }

    #[inline]
    pub fn find_hashed(&self, name: &[u8], hash: u32) -> Option<Definition> {
        self.table.find(widen(hash), |other| other.is_named(self.fragments, name)).copied()
    }

    pub fn find(&self, name: &[u8]) -> Option<Definition> {
        self.find_hashed(name, assemble::hash(name))
    }

    pub fn is_doubtful(&self, name: &[u8]) -> bool {
        self.doubtful.contains(name)
    }

    /// Every definition with its name, in source order.
    pub fn all(&self) -> impl Iterator<Item = (&'a [u8], Definition)> {
        (0..).zip(self.fragments).flat_map(|(position, fragment)| {
            let define = move |(label, index): (&Label, u32)| {
                (fragment.name(label.name), Definition { fragment: position, label: index })
            };
            fragment.labels.iter().zip(0..).map(define)
        })
    }
}
