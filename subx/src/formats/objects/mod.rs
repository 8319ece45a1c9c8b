//! Takes relocatable ELF objects, as C compilers write them, and returns SubX that stands for them all.
//!
//! `read` checks each file, `symbols` decides which definition each name means, and `text` writes the sections as data
//! whose relocations are sums. From there on an object is linked like any other source.

mod read;
mod symbols;
mod text;

use crate::syntax::label;
use crate::{Diagnostic, Source, Span};
use goblin::elf::header::{ELFMAG, ET_REL};
use read::Object;
use std::borrow::Cow;
use symbols::Globals;

/// Whether a file says that it is a relocatable ELF object, for whatever machine.
pub fn is_object(file: &[u8]) -> bool {
    const TYPE_OFFSET: usize = 16;
    let is_relocatable = |&kind: &[u8; 2]| kind == ET_REL.to_le_bytes() || kind == ET_REL.to_be_bytes();
    file.starts_with(ELFMAG) && file.get(TYPE_OFFSET..).and_then(<[u8]>::first_chunk).is_some_and(is_relocatable)
}

/// The sources, with each object as an empty text.
pub fn without_objects<'a>(sources: &[Source<'a>]) -> Vec<Source<'a>> {
    sources.iter().map(|source| if is_object(source.text) { Source::new(source.name, "") } else { *source }).collect()
}

/// The label that stands for a symbol.
pub fn label_of(name: &[u8]) -> Cow<'_, [u8]> {
    let can_be_a_term = !name.iter().any(|byte| b"[]'".contains(byte)) && !matches!(name, b"+" | b"&");
    if label::is_plain(name) && can_be_a_term { name.into() } else { label::escape(name).into_bytes().into() }
}

/// The label of a function whose own label is left for a bridge that leads to it.
pub fn label_behind_bridge(name: &[u8]) -> Vec<u8> {
    [b"@c:", &*label_of(name)].concat()
}

/// What the objects are linked with. The functions are given the name of a symbol.
pub struct Host<'a> {
    pub defines: &'a dyn Fn(&[u8]) -> bool,
    /// Whether to define [`label_behind_bridge`] in place of [`label_of`].
    pub is_bridged: &'a dyn Fn(&[u8]) -> bool,
    /// Whether even variables go in the code segment.
    pub has_only_code: bool,
}

pub struct Objects<'a>(Vec<Object<'a>>);

impl<'a> Objects<'a> {
    /// Reads those of the sources that are objects.
    pub fn read(sources: &[Source<'a>]) -> Result<Self, Vec<Diagnostic>> {
        let (mut objects, mut errors) = (Vec::new(), Vec::new());
        for (file, source) in (0..).zip(sources).filter(|(_, source)| is_object(source.text)) {
            match Object::read(file, source) {
                Ok(object) => objects.push(object),
                Err(cause) => errors.push(refusal("bad-object", file, source.name, &cause)),
            }
        }
        if errors.is_empty() { Ok(Objects(objects)) } else { Err(errors) }
    }

    pub fn to_subx(&self, host: &Host) -> Result<Vec<u8>, Vec<Diagnostic>> {
        text::write(&self.0, &Globals::resolve(&self.0, host)?, host)
    }
}

/// An object has no lines, so the message names it. `cause` goes on from that name.
fn refusal(code: &'static str, file: u32, name: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(code, Span { file, start: 0, end: 0 }, format!("`{name}` {cause}"))
}
