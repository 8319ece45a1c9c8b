//! The one namespace of labels, over all fragments.

use super::layout::Layout;
use super::locals::Locals;
use crate::assemble::{self, Fragment, Label, MOST_ERRORS};
use crate::preprocess::Definitions;
use crate::syntax::word::shown;
use crate::{Diagnostic, Span};
use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxHashSet;

/// A label's fragment, and its position among that fragment's labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Definition {
    fragment: u32,
    label: u32,
}

impl Definition {
    pub fn new(fragment: usize, label: usize) -> Self {
        Definition { fragment: fragment as u32, label: label as u32 }
    }

    pub fn fragment(self) -> usize {
        self.fragment as usize
    }

    pub fn label(self, fragments: &[Fragment]) -> &Label {
        &fragments[self.fragment()].labels[self.label as usize]
    }

    pub fn name(self, fragments: &[Fragment]) -> &[u8] {
        fragments[self.fragment()].name(self.label(fragments).name)
    }

    pub fn span(self, fragments: &[Fragment]) -> Span {
        fragments[self.fragment()].locate(self.label(fragments).span())
    }
}

pub struct Labels<'a> {
    fragments: &'a [Fragment],
    /// The first definition of each name.
    table: HashTable<Definition>,
    /// The `$` labels that have several.
    local_names: FxHashSet<&'a [u8]>,
    locals: Locals<'a>,
    /// Names that already have an error: defined twice, or on a line in error.
    doubtful: FxHashSet<&'a [u8]>,
}

/// The table wants entropy in both ends of 64 bits.
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(hash >> 16)
}

impl<'a> Labels<'a> {
    pub fn new(fragments: &'a [Fragment], layout: &Layout, errors: &mut Vec<Diagnostic>) -> Labels<'a> {
        let mut table = HashTable::with_capacity(fragments.iter().map(|fragment| fragment.labels.len()).sum());
        let (mut local_names, mut repeats) = (FxHashSet::default(), Vec::new());
        for (position, fragment) in fragments.iter().enumerate() {
            for (index, label) in fragment.labels.iter().enumerate() {
                let (name, definition) = (fragment.name(label.name), Definition::new(position, index));
                let rehash = |other: &Definition| widen(other.label(fragments).name.hash);
                match table.entry(widen(label.name.hash), |other| other.name(fragments) == name, rehash) {
                    Entry::Vacant(vacant) => _ = vacant.insert(definition),
                    Entry::Occupied(_) if name.starts_with(b"$") => _ = local_names.insert(name),
                    Entry::Occupied(first) => repeats.push((definition, *first.get())),
                }
            }
        }
        let mut locals = Locals::default();
        if !local_names.is_empty() {
            locals = Locals::new(fragments, layout, &local_names, |second, first| repeats.push((second, first)));
            repeats.sort_by_key(|(second, _)| (second.fragment, second.label));
        }
        errors.extend(repeats.iter().take(MOST_ERRORS).map(|&(second, first)| {
            let message = format!("the label `{}` is defined twice", shown(second.name(fragments)));
            Diagnostic::error("duplicate-label", second.span(fragments), message)
                .with_note(first.span(fragments), "it is first defined here")
        }));
        let in_error = fragments.iter().flat_map(|it| it.doubtful_labels.iter().map(|&name| it.name(name)));
        let doubtful = in_error.chain(repeats.iter().map(|(second, _)| second.name(fragments))).collect();
        Labels { fragments, table, local_names, locals, doubtful }
    }

    /// Reports the labels that have the name of a constant or a macro, and the names that a sigil read as hex.
    pub fn check_against(&self, definitions: &Definitions, diagnostics: &mut Vec<Diagnostic>) {
        let clashes = definitions.names.iter().filter_map(|&(name, span)| {
            let message = format!("`{}` is the name of a constant or a macro too", shown(name));
            let error = Diagnostic::error("duplicate-label", self.find(name)?.span(self.fragments), message);
            Some(error.with_note(span, "that is defined here"))
        });
        diagnostics.extend(clashes.take(MOST_ERRORS));

        let terms = self.fragments.iter().flat_map(|fragment| fragment.hex_names.iter().map(move |it| (fragment, it)));
        let misread = terms.filter_map(|(fragment, term)| {
            let name = fragment.name(term.name);
            let is_defined = self.find(name).is_some() || definitions.constants.contains_key(name);
            let name = is_defined.then(|| shown(name))?;
            let message = format!("`{name}` is read as a hex number here, though it is a name too");
            let warning = Diagnostic::warning("name-read-as-hex", fragment.locate(term.span()), message);
            Some(warning.with_help(format!("choose another name, or write `0x{name}` for the number")))
        });
        diagnostics.extend(misread.take(MOST_ERRORS));
    }

    /// What `name` means in a hole at this offset of this fragment.
    #[inline(always)]
    pub fn find_from(&self, name: &[u8], hash: u32, fragment: usize, offset: u32) -> Option<Definition> {
        if self.is_local(name) { self.locals.find(name, fragment, offset) } else { self.find_hashed(name, hash) }
    }

    #[inline]
    pub fn is_local(&self, name: &[u8]) -> bool {
        !self.local_names.is_empty() && name.starts_with(b"$") && self.local_names.contains(name)
    }

    #[inline(always)]
    fn find_hashed(&self, name: &[u8], hash: u32) -> Option<Definition> {
        self.table.find(widen(hash), |other| other.name(self.fragments) == name).copied()
    }

    /// The first definition of a name.
    pub fn find(&self, name: &[u8]) -> Option<Definition> {
        self.find_hashed(name, assemble::hash(name))
    }

    pub fn is_doubtful(&self, name: &[u8]) -> bool {
        self.doubtful.contains(name)
    }

    /// Every definition with its name, in source order.
    pub fn all(&self) -> impl Iterator<Item = (&'a [u8], Definition)> {
        self.fragments.iter().enumerate().flat_map(|(position, fragment)| {
            fragment.label_names().enumerate().map(move |(index, name)| (name, Definition::new(position, index)))
        })
    }
}
