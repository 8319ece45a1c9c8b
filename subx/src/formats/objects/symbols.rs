//! Decides which definition each global symbol means, by the rules of ELF.

use super::Host;
use super::read::{Object, Place, Symbol};
use crate::Diagnostic;
use crate::assemble::MOST_ERRORS;
use crate::syntax::word::shown;
use rustc_hash::{FxHashMap, FxHashSet};

/// A stronger definition replaces a weaker one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Weak,
    Common,
    Strong,
}

#[derive(Clone, Copy)]
pub struct Definition {
    /// The positions of the object, and of the symbol in that.
    pub owner: (usize, usize),
    /// For a common symbol, it has the greatest size and alignment of all its declarations.
    pub place: Place,
    strength: Strength,
}

#[derive(Default)]
pub struct Globals<'a> {
    /// Without those that the host defines.
    pub definitions: FxHashMap<&'a [u8], Definition>,
    /// The sections, each with its object, that an earlier object has a copy of.
    discarded: FxHashSet<(usize, usize)>,
}

impl<'a> Globals<'a> {
    pub fn resolve(objects: &[Object<'a>], host: &Host) -> Result<Self, Vec<Diagnostic>> {
        let (mut globals, mut groups, mut errors) = (Globals::default(), FxHashSet::default(), Vec::new());
        for (position, object) in objects.iter().enumerate() {
            for (_, sections) in object.groups.iter().filter(|(name, _)| !groups.insert(*name)) {
                globals.discarded.extend(sections.iter().map(|&section| (position, section)));
            }
            for (index, symbol) in object.symbols.iter().enumerate().filter(|(_, symbol)| !symbol.is_local) {
                if let Err(other) = globals.define(objects, (position, index), symbol, host)
                    && errors.len() < MOST_ERRORS
                {
                    let cause = format!("defines `{}`, and so does {other}", shown(symbol.name));
                    errors.push(object.refusal("duplicate-symbol", &cause));
                }
            }
        }
        if errors.is_empty() { Ok(globals) } else { Err(errors) }
    }

    pub fn is_kept(&self, objects: &[Object], object: usize, section: usize) -> bool {
        objects[object].sections[section].kind.is_some() && !self.discarded.contains(&(object, section))
    }

    /// Fails with what else defines the symbol.
    fn define(
        &mut self,
        objects: &[Object],
        owner: (usize, usize),
        symbol: &Symbol<'a>,
        host: &Host,
    ) -> Result<(), String> {
        let strength = match symbol.place {
            Place::Undefined => return Ok(()),
            Place::Section { section, .. } if !self.is_kept(objects, owner.0, section) => return Ok(()),
            Place::Common { .. } => Strength::Common,
            _ if symbol.is_weak => Strength::Weak,
            _ => Strength::Strong,
        };
        if (host.defines)(symbol.name) {
            return if strength == Strength::Strong { Err("the program".into()) } else { Ok(()) };
        }
        let new = Definition { owner, place: symbol.place, strength };
        let old = self.definitions.entry(symbol.name).or_insert(new);
        match (&mut old.place, new.place) {
            _ if old.owner == owner => {}
            (Place::Common { size, alignment }, Place::Common { size: new_size, alignment: new_alignment }) => {
                (*size, *alignment) = (new_size.max(*size), new_alignment.max(*alignment));
            }
            _ if strength > old.strength => *old = new,
            _ if strength == Strength::Strong => return Err(format!("`{}`", objects[old.owner.0].name)),
            _ => {}
        }
        Ok(())
    }
}
