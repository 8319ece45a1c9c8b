//! `break` and `loop`: bare, on the flags, or with a comparison of their own.

use super::Checker;
use super::verbs::forms_named;
use crate::check::body::Action;
use crate::problem::{Checked, kinds};
use crate::program::primitives::{CONDITIONS, Condition, Test};
use crate::program::types::Type;
use crate::syntax::Word;

#[derive(Clone, Copy)]
pub struct Branch {
    pub direction: Direction,
    pub when: When,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Break,
    Loop,
}

#[derive(Clone, Copy)]
pub enum When {
    Always,
    /// `break-if-<`
    Flags(&'static Condition),
    /// `break-if a < b`
    Comparing,
}

impl<'a> Checker<'_, 'a> {
    /// `words` are those after the verb.
    pub(super) fn branch(&mut self, branch: Branch, words: &[Word<'a>]) -> Checked {
        let (condition, words) = match (branch.when, words) {
            (When::Always, _) => (None, words),
            (When::Flags(condition), _) => (Some(condition), words),
            (When::Comparing, [left, relation, right, rest @ ..]) => {
                (Some(self.comparison(left, relation, right)?), rest)
            }
            (When::Comparing, _) => return Err(self.refuse(&kinds::MALFORMED_COMPARISON, self.verb)),
        };
        let target = match words {
            [] => self.open_blocks.len() - 1,
            [label] => self.find_block(label).ok_or_else(|| self.unknown_label(label))?,
            _ => return Err(self.branch_with_operands(words)),
        };
        if branch.direction == Direction::Break && target == 0 && !self.program.results(self.function()).is_empty() {
            return Err(self.refuse(&kinds::BREAK_SKIPS_RETURN, self.verb));
        }
        if let Some(condition) = condition {
            self.test_flags(condition)?;
        }
        let block = self.open_blocks[target].id;
        if branch.direction == Direction::Break {
            self.break_with_flags(target);
            self.emit(Action::Break(block, condition));
        } else {
            self.loop_with_flags(target);
            self.lifetimes.function_restarts |= target == 0;
            self.emit(Action::Loop(block, condition));
        }
        if condition.is_none() {
            self.begin_dead_code();
        }
        Ok(())
    }

    /// Emits the compare, and returns the condition that suits its operands.
    fn comparison(&mut self, left: Word<'a>, relation: Word<'a>, right: Word<'a>) -> Checked<&'static Condition> {
        if !matches!(relation, b"=" | b"!=" | b"<" | b">" | b"<=" | b">=") {
            return Err(self.unknown_relation(relation));
        }
        self.read_inouts(&[left, right])?;
        let order = match self.inouts[0].ty {
            Type::FLOAT => Test::Float,
            ty if ty.is_scalar() => Test::Signed,
            _ => Test::Unsigned,
        };
        let form = self.fitting_form(forms_named(b"compare")).ok_or_else(|| self.cannot_compare())?;
        self.apply_form(form)?;
        let suits = |condition: &&Condition| {
            let symbol = condition.name.trim_start_matches(char::is_alphabetic);
            symbol.as_bytes() == relation && [Test::Equal, order].contains(&condition.test)
        };
        CONDITIONS.iter().find(suits).ok_or_else(|| self.refuse(&kinds::MALFORMED_COMPARISON, relation))
    }
}
