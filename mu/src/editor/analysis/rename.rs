//! Finds what a rename must replace, and refuses one that would change the program's meaning.
//!
//! Instead of listing the ways in which a name can clash, it tries the rename: every name must then stand for what it
//! stood for before.

use subx::{Diagnostic, Source, Span};

use super::{Analysis, Mention, string};
use crate::link::{ENTRY, would_be_misread};
use crate::program::Side;
use crate::program::runtime::SYSTEM_CALL_PREFIX;
use crate::syntax::is_name;
use crate::syntax::language::Language;

impl Analysis<'_> {
    /// The places to change, in order, or why there can be no other name.
    pub fn places_to_rename(&self, mention: Mention) -> Result<Vec<Span>, String> {
        let name = self.text(mention.span);
        let places: Vec<Span> = self.references(mention).iter().map(|reference| reference.span).collect();
        let is_in_library = |span: &Span| self.side(span.file) == Side::Library;
        match string(name) {
            _ if mention.is_local() => Ok(places),
            name if is_in_library(&mention.origin) => Err(format!("`{name}` belongs to the standard library")),
            name if places.iter().any(is_in_library) => Err(format!("the standard library uses the name `{name}`")),
            _ if name == ENTRY => Err("the program starts at `Entry`".to_owned()),
            _ => Ok(places),
        }
    }

    /// Says why `places`, which are in order, cannot have this name.
    pub fn check_rename(&self, places: &[Span], name: &str) -> Result<(), String> {
        let is_possible = |place: &Span| is_possible_name(self.language(place.file), name.as_bytes());
        if let Some(place) = places.iter().find(|place| !is_possible(place)) {
            let what = if self.language(place.file) == Language::Mu { "name" } else { "label" };
            return Err(format!("`{name}` cannot be a {what}"));
        }
        if let Some(effect) = self.effect_of_name(places, name.as_bytes()) {
            return Err(format!("`{name}` would change what the program does: {effect}"));
        }
        let change = Change { places, name: name.as_bytes() };
        let texts: Vec<_> = self.files().map(|file| change.apply(file, self.program.file(file).text)).collect();
        let files = self.program.files.iter().zip(&texts).map(|(source, text)| Source::new(source.name, text));
        let renamed = Analysis::new(files.collect(), self.own_files);

        let is_new = |error: &&Diagnostic| {
            let is_same = |old: &Diagnostic| old.code == error.code && change.moved(old.span) == error.span;
            error.is_error() && !self.diagnostics.iter().any(is_same)
        };
        if let Some(error) = renamed.diagnostics.iter().find(is_new) {
            return Err(error.message.clone());
        }
        for file in self.files().filter(|&file| renamed.has(file, change.name)) {
            let expected = self.mentions(file).into_iter().map(|it| (change.moved(it.span), change.moved(it.origin)));
            if !expected.eq(renamed.mentions(file).into_iter().map(|it| (it.span, it.origin))) {
                let file = self.program.files[file as usize].name;
                return Err(format!("`{name}` already has another meaning in {file}"));
            }
        }
        Ok(())
    }

    /// What a name means by its spelling alone, which comparing the mentions would not show.
    fn effect_of_name(&self, places: &[Span], name: &[u8]) -> Option<&'static str> {
        let first = self.mention_at(places.first()?.file, places.first()?.start)?;
        let is_in_subx = places.iter().any(|place| self.language(place.file) == Language::Subx);
        let is_function = self.program.functions.iter().any(|it| it.has_body && it.span == first.origin);
        let is_sig = self.program.functions.iter().any(|it| !it.has_body && places.contains(&it.span));
        let old = self.text(first.span);
        if is_in_subx && name == ENTRY {
            Some("the program starts at that label")
        } else if is_in_subx && is_function && would_be_misread(name) {
            Some("a function of that name has another label")
        } else if is_sig && name.starts_with(SYSTEM_CALL_PREFIX) != old.starts_with(SYSTEM_CALL_PREFIX) {
            Some("a `sig` whose name starts with `syscall_` is called in another way")
        } else {
            None
        }
    }
}

fn is_possible_name(language: Language, name: &[u8]) -> bool {
    let mut words = Vec::new();
    language.split(name, &mut words);
    match language {
        Language::Mu => words == [name] && is_name(name) && !name.contains(&b'/') && !matches!(name, b"->" | b"var"),
        Language::Subx => words == [name] && subx::internal::is_valid_label(name),
    }
}

struct Change<'c> {
    places: &'c [Span],
    name: &'c [u8],
}

impl Change<'_> {
    fn apply(&self, file: u32, text: &[u8]) -> Vec<u8> {
        let (mut changed, mut copied) = (Vec::with_capacity(text.len()), 0);
        for place in self.places.iter().filter(|place| place.file == file) {
            changed.extend(&text[copied..place.start as usize]);
            changed.extend(self.name);
            copied = place.end as usize;
        }
        changed.extend(&text[copied..]);
        changed
    }

    /// Where a span is afterwards. The places all have the same length.
    fn moved(&self, span: Span) -> Span {
        let first = self.places.partition_point(|place| place.file < span.file);
        let moved = |offset: u32| {
            let passed = self.places[first..].partition_point(|place| place.file == span.file && place.end <= offset);
            let old_length = self.places.first().map_or(0, |place| place.end - place.start);
            offset + passed as u32 * self.name.len() as u32 - passed as u32 * old_length
        };
        Span { start: moved(span.start), end: moved(span.end), ..span }
    }
}
