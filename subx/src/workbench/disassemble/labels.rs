//! Takes the symbols and a survey, and gives a valid, unique label to each place that has a symbol or is referred to.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::survey::{LOWEST_POINTER, Survey, Use};
use crate::formats::executable::Executable;
use crate::options::ENTRY;
use crate::syntax::label;

pub struct Labels {
    /// The position of the segment that defines them, and the labels, by address.
    places: BTreeMap<u32, (usize, Vec<String>)>,
    taken: FxHashSet<String>,
    code: usize,
}

impl Labels {
    pub fn new(executable: &Executable, survey: &Survey) -> Self {
        let mut labels = Labels { places: BTreeMap::new(), taken: FxHashSet::default(), code: survey.code };
        if survey.can_be_labelled(executable.entry) {
            labels.define(survey, executable.entry, [ENTRY.to_owned()]);
        }

        // Without a `run-tests`, a label that starts with `test-` would make the assembler add one.
        let has_test_runner =
            executable.symbols.iter().any(|symbol| symbol.name == b"run-tests" && survey.is_in_code(symbol.address));
        for symbol in executable.symbols.iter().filter(|symbol| survey.can_be_labelled(symbol.address)) {
            let is_usable = |name: &&str| has_test_runner || !name.starts_with("test-");
            let plain = std::str::from_utf8(symbol.name).ok().filter(is_usable);
            if plain != Some(ENTRY) || symbol.address != executable.entry {
                let names = plain.map(str::to_owned).into_iter().chain([label::escape(symbol.name)]);
                labels.define(survey, symbol.address, names);
            }
        }

        let (calls, others): (Vec<_>, Vec<_>) = survey.references.iter().partition(|it| it.kind == Use::Call);
        for reference in calls.into_iter().chain(others).filter(|reference| survey.can_be_labelled(reference.to)) {
            let stem = match reference.kind {
                Use::Call => "function",
                _ if survey.is_in_code(reference.to) => "$at",
                _ if survey.string_at(reference.to).is_some_and(|text| !text.is_empty()) => "String",
                _ => "Data",
            };
            if labels.name(reference.to).is_none() {
                labels.define(survey, reference.to, [format!("{stem}-{:08x}", reference.to)]);
            }
        }
        labels
    }

    /// Gives an address the first of some names that is valid and free, if there is one.
    fn define(&mut self, survey: &Survey, address: u32, names: impl IntoIterator<Item = String>) {
        let is_free =
            |name: &String| label::is_valid(name.as_bytes()) && !name.ends_with(':') && !self.taken.contains(name);
        if let (Some(name), Some(segment)) = (names.into_iter().find(is_free), survey.segment_of(address)) {
            self.taken.insert(name.clone());
            self.places.entry(address).or_insert((segment, Vec::new())).1.push(name);
        }
    }

    /// The label by which to refer to an address. Of several, the last one is nearest to what is there.
    pub fn name(&self, address: u32) -> Option<&str> {
        let names = &self.places.get(&address)?.1;
        names.iter().rfind(|name| !name.starts_with('$')).or(names.last()).map(String::as_str)
    }

    /// The label for a value that may or may not be meant as an address.
    pub fn pointer(&self, value: u32) -> Option<&str> {
        self.name(value).filter(|_| value >= LOWEST_POINTER)
    }

    pub fn next_after(&self, address: u32) -> Option<u32> {
        self.places.range(address + 1..).next().map(|(address, _)| *address)
    }

    pub fn write_definitions(&self, text: &mut String, segment: usize, address: u32) {
        let Some((_, names)) = self.places.get(&address).filter(|(owner, _)| *owner == segment) else { return };
        if segment == self.code && names.iter().any(|name| !name.starts_with('$')) {
            text.push('\n');
        }
        for name in names {
            let _ = writeln!(text, "{name}:");
        }
    }
}
