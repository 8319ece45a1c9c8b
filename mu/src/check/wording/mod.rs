//! Words the errors in statements, from what the checker knows when a rule fails.

pub mod forms;
mod jumps;
mod names;
mod statements;
pub mod suggest;
mod types;

use super::Checker;
use super::operands::Value;
use crate::check::body::Place;
use crate::problem::{Problem, Refusal, show};
use crate::program::types::Type;
use crate::syntax::Word;

/// A search for a near name looks at no more candidates than this, so that many errors stay cheap.
const MOST_CANDIDATES: usize = 200;

impl<'a> Checker<'_, 'a> {
    fn refuse_with(&self, problem: &'static Problem, word: Word, details: &[&dyn AsRef<[u8]>]) -> Refusal {
        self.file.refuse_with(problem, word, &details.iter().map(|detail| detail.as_ref()).collect::<Vec<_>>())
    }

    /// "`(addr int)`", "a number"
    fn describe(&self, ty: Type) -> String {
        if ty.is_number() {
            return "a number".to_owned();
        }
        format!("`{}`", self.program.spell(ty, &self.undefined_names.names))
    }

    /// Points at the declaration of the value's variable, unless this statement is it.
    fn with_declaration(&self, refusal: Refusal, value: Value) -> Refusal {
        let Some(variable) = value.place().variable().map(|id| self.body.variable(id)) else { return refusal };
        if variable.is_temporary() || self.file.offset(variable.name) >= self.file.offset(self.text) {
            return refusal;
        }
        let span = self.file.span(self.file.through(variable.name, variable.type_text));
        refusal.note(span, format!("`{}` is declared here", show(variable.name)))
    }
}

fn whereabouts(value: Value) -> &'static str {
    match value.place() {
        Place::Literal(_) | Place::Text { .. } => "a literal",
        Place::Table(_) => "a table's addr",
        Place::Register(_) => "in a register",
        Place::Frame(..) => "on the stack",
        Place::Indirect(..) => "in memory",
    }
}
