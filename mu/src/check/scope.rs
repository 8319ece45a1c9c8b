//! Names in nested scopes: the latest declaration wins until it is forgotten.

use rustc_hash::FxHashMap;

use crate::syntax::key::Key;
use crate::syntax::{File, Word};

#[derive(Default)]
pub struct Scope<'a> {
    /// Where most names are expected to lie.
    file: File<'a>,
    /// A name keeps its position in `meanings` for good, so forgetting it takes no second search.
    positions: FxHashMap<Key<'a>, u32>,
    meanings: Vec<Option<u32>>,
    /// For each declaration in force, the name's position and what it meant before.
    history: Vec<(u32, Option<u32>)>,
}

impl<'a> Scope<'a> {
    /// Forgets all names, to go on in this file.
    pub fn restart(&mut self, file: File<'a>) {
        self.forget_since(0);
        self.file = file;
    }

    #[inline(always)]
    pub fn find(&self, name: Word) -> Option<u32> {
        self.meanings[*self.positions.get(&self.file.key(name))? as usize]
    }

    pub fn declare(&mut self, name: Word<'a>, meaning: u32) {
        let position = *self.positions.entry(self.file.key(name)).or_insert_with(|| {
            self.meanings.push(None);
            self.meanings.len() as u32 - 1
        });
        self.history.push((position, self.meanings[position as usize].replace(meaning)));
    }

    pub fn mark(&self) -> usize {
        self.history.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for (position, earlier) in self.history.drain(mark..).rev() {
            self.meanings[position as usize] = earlier;
        }
    }
}
