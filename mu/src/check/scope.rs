//! Names in nested scopes: the latest declaration wins until it is forgotten.

use rustc_hash::FxHashMap;

use crate::syntax::Word;

#[derive(Default)]
pub struct Scope<'a> {
    /// Plain slices are the keys: a hash of their first 16 bytes was measured, and is no faster.
    /// A name keeps its position in `meanings` for good, so forgetting it takes no second search.
    positions: FxHashMap<Word<'a>, u32>,
    meanings: Vec<Option<u32>>,
    /// For each declaration in force, the name's position and what it meant before.
    history: Vec<(u32, Option<u32>)>,
}

impl<'a> Scope<'a> {
    #[inline(always)]
    pub fn find(&self, name: Word) -> Option<u32> {
        self.meanings[*self.positions.get(name)? as usize]
    }

    pub fn declare(&mut self, name: Word<'a>, meaning: u32) {
        let position = *self.positions.entry(name).or_insert_with(|| {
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
