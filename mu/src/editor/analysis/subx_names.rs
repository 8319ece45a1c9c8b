//! Finds the labels of SubX files, and what each name in them stands for.

use subx::Span;
use subx::internal::outline::{Shape, name_in, split_line};

use super::{Analysis, Kind, Mention};
use crate::program::Side;
use crate::syntax::Word;
use crate::syntax::language::{Language, lines};

/// Gives each name to `visit`, with whether it is being defined.
fn for_each_name<'a>(text: &'a [u8], mut visit: impl FnMut(Word<'a>, bool)) {
    let mut words = Vec::new();
    for line in lines(text) {
        match split_line(line, &mut words) {
            Shape::Label => visit(&words[0][..words[0].len() - 1], true),
            Shape::Call | Shape::Fields => {
                let operands = words.strip_prefix(&[&b"bytes"[..]]).unwrap_or(&words);
                operands.iter().filter_map(|word| name_in(word)).for_each(|name| visit(name, false));
            }
            _ => {}
        }
    }
}

impl Analysis<'_> {
    pub(super) fn declare_labels(&mut self) {
        for index in self.files() {
            let (file, side) = (self.program.file(index), self.side(index));
            if self.language(index) == Language::Subx {
                for_each_name(file.text, |name, is_definition| {
                    if is_definition {
                        self.labels[side as usize].entry(name).or_insert(file.span(name));
                    }
                });
            }
        }
    }

    pub(super) fn subx_mentions(&self, index: u32) -> Vec<Mention> {
        let (file, mut mentions) = (self.program.file(index), Vec::new());
        for_each_name(file.text, |name, _| {
            let meaning = self.linked(self.side(index), name);
            mentions.extend(meaning.map(|(kind, definition)| Mention::new(file.span(name), kind, definition)));
        });
        mentions
    }

    /// What the linker makes of a name in SubX or in a `sig`: each side's own function or label comes first.
    pub(super) fn linked(&self, side: Side, name: Word) -> Option<(Kind, Span)> {
        let defined_by = |side: Side| {
            let function = self.program.function_of(side, name).map(|id| self.program.function(id));
            let function = function.filter(|function| function.has_body).map(|it| (Kind::Function, it.span));
            function.or_else(|| self.labels[side as usize].get(name).map(|&span| (Kind::Label, span)))
        };
        defined_by(side).or_else(|| defined_by(if side == Side::Program { Side::Library } else { Side::Program }))
    }
}
