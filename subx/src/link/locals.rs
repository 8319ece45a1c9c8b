//! The `$` labels that several functions define. A use of one means that of its own function.
//!
//! A function runs from a label that does not start with `$` to the next such label of its segment.

use super::labels::Definition;
use super::layout::Layout;
use crate::assemble::Fragment;
use rustc_hash::{FxHashMap, FxHashSet};

type Function = u32;

#[derive(Default)]
pub struct Locals<'a> {
    /// The first definition in each function.
    definitions: FxHashMap<(&'a [u8], Function), Definition>,
    /// For each fragment, the offsets at which another function starts or goes on.
    changes: Vec<Vec<(u32, Function)>>,
}

impl<'a> Locals<'a> {
    /// `repeat` is given each second definition in one function, and then the first.
    pub fn new(
        fragments: &'a [Fragment],
        layout: &Layout,
        names: &FxHashSet<&[u8]>,
        mut repeat: impl FnMut(Definition, Definition),
    ) -> Self {
        let mut locals = Locals::default();
        // What comes before a segment's first label counts as a function, and so do lines that are in no segment.
        let mut latest: Vec<Function> = (0..).take(layout.segments.len() + 1).collect();
        let mut function_count = latest.len() as Function;
        for (position, (fragment, placements)) in fragments.iter().zip(&layout.placements).enumerate() {
            let (mut changes, mut labels) = (Vec::new(), fragment.labels.iter().enumerate().peekable());
            for (section, placement) in fragment.sections.iter().zip(placements) {
                let function = &mut latest[placement.segment.unwrap_or(layout.segments.len())];
                changes.push((section.bytes.start, *function));
                while let Some((index, label)) = labels.next_if(|(_, label)| label.offset <= section.bytes.end) {
                    let (name, definition) = (fragment.name(label.name), Definition::new(position, index));
                    if !name.starts_with(b"$") {
                        *function = function_count;
                        function_count += 1;
                        changes.push((label.offset, *function));
                    } else if names.contains(name) {
                        let first = *locals.definitions.entry((name, *function)).or_insert(definition);
                        if first != definition {
                            repeat(definition, first);
                        }
                    }
                }
            }
            locals.changes.push(changes);
        }
        locals
    }

    /// What `name` means in a hole at this offset of this fragment.
    pub fn find(&self, name: &[u8], fragment: usize, offset: u32) -> Option<Definition> {
        let changes = &self.changes[fragment];
        let (_, function) = changes[changes.partition_point(|&(start, _)| start <= offset) - 1];
        self.definitions.get(&(name, function)).copied()
    }
}
