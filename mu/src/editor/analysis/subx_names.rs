//! Finds the labels of SubX files, and what each name in them stands for.

use rustc_hash::FxHashMap;
use subx::Span;
use subx::internal::outline::{KEYWORDS, Shape, names_in, split_line};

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
            Shape::Definition => {
                visit(words[1], true);
                let value = words.get(2).filter(|_| words[0] == b"const");
                value.into_iter().flat_map(|word| names_in(word)).for_each(|name| visit(name, false));
            }
            Shape::Call | Shape::Fields => {
                let has_keyword = KEYWORDS.iter().any(|keyword| keyword.as_bytes() == words[0]);
                words[has_keyword.into()..].iter().flat_map(|word| names_in(word)).for_each(|name| visit(name, false));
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
        let mut names = Vec::new();
        for_each_name(file.text, |name, is_definition| names.push((name, is_definition)));
        // A `$` label means that of its own function, if that has one.
        for function in names.chunk_by(|_, &(name, is_definition)| !is_definition || name.starts_with(b"$")) {
            let defined = function.iter().filter(|&&(_, is_definition)| is_definition);
            let locals: FxHashMap<_, _> =
                defined.filter(|(name, _)| name.starts_with(b"$")).map(|&(name, _)| (name, file.span(name))).collect();
            for &(name, _) in function {
                let meaning =
                    locals.get(name).map(|&span| (Kind::Label, span)).or_else(|| self.linked(self.side(index), name));
                mentions.extend(meaning.map(|(kind, definition)| Mention::new(file.span(name), kind, definition)));
            }
        }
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
