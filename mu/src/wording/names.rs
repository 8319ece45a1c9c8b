//! Finds the name that was probably meant, and spells out types.

use subx::Diagnostic;

use crate::check::built_in_verbs;
use crate::problem::{kinds, show};
use crate::program::types::{BUILT_IN, Base, Type};
use crate::program::{Program, Side, is_private};
use crate::syntax::Word;
use crate::syntax::types::Constructor;

/// A search among all of a program's names takes long, so only this many errors get one.
const MOST_SUGGESTIONS: usize = 50;

/// "did you mean ...?", if some candidate is a slip of the fingers away.
pub fn did_you_mean<'c>(word: Word, candidates: impl IntoIterator<Item = Word<'c>>) -> Option<String> {
    let allowed = (word.len() / 3).clamp(1, 3);
    let comparable = |name| show(name).to_ascii_lowercase().replace('_', "-");
    let meant = comparable(word);
    let near = candidates.into_iter().filter(|name| name.len().abs_diff(word.len()) <= allowed && *name != word);
    let (distance, name) = near.map(|name| (strsim::osa_distance(&meant, &comparable(name)), name)).min()?;
    (distance <= allowed && distance < word.len()).then(|| format!("did you mean `{}`?", show(name)))
}

impl Program<'_> {
    /// Adds near names to the first errors about unknown functions and types. Call it once, on all diagnostics.
    pub fn suggest_names(&self, diagnostics: &mut [Diagnostic]) {
        let is_about_name = |diagnostic: &&mut Diagnostic| {
            [kinds::UNKNOWN_FUNCTION.code, kinds::UNKNOWN_TYPE.code].contains(&diagnostic.code)
        };
        let mut unknown: Vec<_> = diagnostics.iter_mut().filter(is_about_name).collect();
        unknown.sort_by_key(|diagnostic| diagnostic.span);
        for diagnostic in unknown.into_iter().take(MOST_SUGGESTIONS) {
            let span = diagnostic.span;
            let word = &self.file(span.file).text[span.range()];
            if diagnostic.code == kinds::UNKNOWN_TYPE.code {
                diagnostic.help = self.near_type(word, self.records.len()).or(diagnostic.help.take());
            } else if diagnostic.help.is_none() {
                let functions = self.functions.iter().map(|function| function.name);
                let visible = functions.filter(|name| self.visible_function(Side::Program, name).is_some());
                diagnostic.help = did_you_mean(word, visible.chain(built_in_verbs()));
            }
        }
    }

    /// Looks among the built-in types and the first `count` records.
    pub fn near_type(&self, word: Word, count: usize) -> Option<String> {
        let ours = match word {
            b"bool" => "boolean",
            b"char" | b"u8" => "byte",
            b"i32" | b"u32" | b"integer" | b"long" | b"number" => "int",
            b"f32" | b"double" => "float",
            b"string" | b"str" => "(addr array byte)",
            b"grapheme" => "code-point-utf8",
            _ => {
                let records =
                    self.records.iter().take(count).filter(|record| !(record.is_in_library && is_private(record.name)));
                let built_in = BUILT_IN.iter().map(|(name, _)| name.as_bytes());
                return did_you_mean(word, records.map(|record| record.name).chain(built_in));
            }
        };
        Some(format!("did you mean `{ours}`?"))
    }

    /// A type as Mu writes it. `local_names` are the undefined names that only bodies mention.
    pub fn spell(&self, ty: Type, local_names: &[Word]) -> String {
        let declared = &self.undefined_names.names;
        let base = match ty.base {
            Base::Record(id) => self.record(id).name,
            Base::Opaque(number) | Base::Parameter(number) => {
                declared.get(number as usize).unwrap_or_else(|| &local_names[number as usize - declared.len()])
            }
            base => BUILT_IN.iter().find(|(_, known)| *known == base).map_or("int", |(name, _)| name).as_bytes(),
        };
        let (mut text, mut open) = (String::new(), 0);
        for constructor in ty.constructors.iter() {
            if constructor == Constructor::Group || open == 0 {
                text.push('(');
                open += 1;
            }
            if constructor != Constructor::Group {
                text = text + constructor.name() + " ";
            }
        }
        text + &show(base) + &")".repeat(open)
    }
}
