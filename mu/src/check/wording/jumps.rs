//! Errors in branches and `return`.

use super::super::Checker;
use super::super::operands::Value;
use crate::problem::{Refusal, count, kinds, show};
use crate::syntax::Word;

impl Checker<'_, '_> {
    #[cold]
    pub(in crate::check) fn missing_return(&self, brace: Word) -> Refusal {
        self.refuse(&kinds::MISSING_RETURN, self.function().name)
            .note(self.file.span(brace), "it ends here")
            .help("add a `return` before this brace, even if none reaches it")
    }

    #[cold]
    pub(in crate::check) fn wrong_return_count(&self) -> Refusal {
        let function = self.function();
        if function.is_broken && function.name == b"main" {
            return Refusal::FOLLOW_ON;
        }
        let counts = [count(self.program.results(function).len(), "output"), count(self.inouts.len(), "value")];
        let refusal =
            self.refuse_with(&kinds::WRONG_RETURN_COUNT, self.verb, &[&function.name, &counts[0], &counts[1]]);
        let has_none = self.program.results(function).is_empty();
        self.with_header(refusal, function)
            .help_if(has_none.then_some("declare an output in the header, as in `-> _: int`"))
    }

    /// `words` follow a branch that takes at most a label.
    #[cold]
    pub(in crate::check) fn branch_with_operands(&self, words: &[Word]) -> Refusal {
        let help = match (show(self.verb).split_once("-if-"), words) {
            (Some((stem, relation)), [left, right]) if !relation.starts_with(char::is_alphabetic) => {
                format!("to compare and branch, write `{stem}-if {} {relation} {}`", show(left), show(right))
            }
            _ => "a branch is followed only by the name of a block".to_owned(),
        };
        self.refuse(&kinds::UNEXPECTED_WORD, words[1]).help(help)
    }

    #[cold]
    pub(in crate::check) fn unknown_relation(&self, relation: Word) -> Refusal {
        self.refuse(&kinds::MALFORMED_COMPARISON, relation).help_if((relation == b"==").then_some("write `=`"))
    }

    #[cold]
    pub(in crate::check) fn signed_branch_on_floats(&self, branch: Word, compare: Word) -> Refusal {
        self.refuse_with(&kinds::SIGNED_BRANCH_ON_FLOATS, branch, &[&show(branch).replace("-if-", "-if-float")])
            .note(self.file.span(compare), "this compares floats")
    }

    /// `word` stands alone after `break-if`. It may be a comparison that lacks its blanks.
    #[cold]
    pub(in crate::check) fn bad_boolean(&self, refusal: Refusal, word: Word) -> Refusal {
        match word {
            [b'!', name @ ..] if refusal.has_error() => {
                let opposite = show(self.verb).replace("-if", "-unless");
                self.refuse(&kinds::MALFORMED_COMPARISON, word).help(format!("write `{opposite} {}`", show(name)))
            }
            _ if word.iter().any(|byte| b"<=>".contains(byte)) => self.refuse(&kinds::MALFORMED_COMPARISON, word),
            _ => refusal,
        }
    }

    #[cold]
    pub(in crate::check) fn not_a_boolean(&self, value: Value) -> Refusal {
        let help = format!("compare it, as in `{} {} != 0`", show(self.verb), show(value.word));
        self.wrong_type(value, "`boolean`").help(help)
    }

    #[cold]
    pub(in crate::check) fn undefined_flags(&self, branch: Word, cause: Word) -> Refusal {
        self.with_cause(self.refuse(&kinds::UNDEFINED_FLAGS, branch), cause)
    }

    #[cold]
    pub(in crate::check) fn undefined_carry(&self, verb: Word, cause: Word) -> Refusal {
        self.with_cause(self.refuse(&kinds::UNDEFINED_CARRY, verb), cause)
    }

    fn with_cause(&self, refusal: Refusal, cause: Word) -> Refusal {
        let is_entry = std::ptr::eq(cause, self.function().name);
        let message = if is_entry {
            "nothing has set the flags since the function began"
        } else {
            "this leaves the flags undefined"
        };
        refusal.note(self.file.span(cause), message)
    }
}
