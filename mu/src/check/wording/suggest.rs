//! Finds the function or the type that was probably meant.

use subx::Diagnostic;

use crate::check::built_in_verbs;
use crate::problem::{did_you_mean, kinds};
use crate::program::{Program, Side};

/// A search among all of a program's names takes long, so only this many errors get one.
const MOST_SUGGESTIONS: usize = 50;

/// Adds near names to the first errors about unknown functions and types. Call it once, on all diagnostics.
pub fn suggest_names(program: &Program, diagnostics: &mut [Diagnostic]) {
    let is_about_name = |diagnostic: &&mut Diagnostic| {
        [kinds::UNKNOWN_FUNCTION.code, kinds::UNKNOWN_TYPE.code].contains(&diagnostic.code)
    };
    let mut unknown: Vec<_> = diagnostics.iter_mut().filter(is_about_name).collect();
    unknown.sort_by_key(|diagnostic| diagnostic.span);
    for diagnostic in unknown.into_iter().take(MOST_SUGGESTIONS) {
        let span = diagnostic.span;
        let word = &program.file(span.file).text[span.range()];
        if diagnostic.code == kinds::UNKNOWN_TYPE.code {
            diagnostic.help = program.near_type(word, program.records.len()).or(diagnostic.help.take());
        } else if diagnostic.help.is_none() {
            let functions = program.functions.iter().map(|function| function.name);
            let visible = functions.filter(|name| program.visible_function(Side::Program, name).is_some());
            diagnostic.help = did_you_mean(word, visible.chain(built_in_verbs()));
        }
    }
}
