//! Lists what a file declares, for an editor's outline.

use subx::Span;

use super::{Analysis, Kind, string};
use crate::syntax::language::lines;

/// A function, record, constant or label. Its children are fields, or `$` labels.
pub struct Item {
    pub name: String,
    pub kind: Kind,
    pub heading: String,
    pub span: Span,
    /// From the start of its first line to the last word that belongs to it.
    pub extent: Span,
    pub children: Vec<Item>,
}

impl Analysis<'_> {
    pub fn outline(&self, index: u32) -> Vec<Item> {
        let (file, mut words) = (self.program.file(index), Vec::new());
        let mut declarations =
            self.mentions(index).into_iter().filter(|it| it.is_declaration() && !it.is_local()).peekable();
        let mut items: Vec<Item> = Vec::new();
        for line in lines(file.text) {
            self.language(index).split(line, &mut words);
            if matches!(words[..], [] | [b"==", ..]) {
                continue;
            }
            let extent = file.span(file.join(&words));
            while let Some(mention) = declarations.next_if(|mention| mention.span.start < extent.end) {
                let (span, kind) = (mention.span, mention.kind);
                let (name, heading) = (string(self.text(span)), self.heading(span));
                let is_child = kind == Kind::Field || kind == Kind::Label && name.starts_with('$');
                let item = Item { name, kind, heading, span, extent, children: Vec::new() };
                match items.last_mut().filter(|_| is_child) {
                    Some(parent) => parent.children.push(item),
                    None => items.push(item),
                }
            }
            items.last_mut().into_iter().for_each(|item| item.extent.end = extent.end);
        }
        items.retain(|item| !item.name.is_empty());
        items
    }
}
