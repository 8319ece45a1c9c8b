//! `break` and `loop`: bare, on the flags, or with a test of their own.

use super::Checker;
use super::operands::Value;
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
    /// `break-if a < b` and `break-if done?`, which are taken if the test gives true, and `break-unless`.
    Test(bool),
}

/// Each relation, and the one that holds with the operands the other way round.
const RELATIONS: [(&str, &str); 6] = [("=", "="), ("!=", "!="), ("<", ">"), (">", "<"), ("<=", ">="), (">=", "<=")];

impl<'a> Checker<'_, 'a> {
    /// `words` are those after the verb.
    pub(super) fn branch(&mut self, branch: Branch, words: &[Word<'a>]) -> Checked {
        let (condition, words) = match (branch.when, words) {
            (When::Always, _) => (None, words),
            (When::Flags(condition), _) => (Some(condition), words),
            (When::Test(taken_on), _) => {
                let (condition, rest) = match words {
                    [left, relation, right, rest @ ..] => (self.comparison(left, relation, right)?, rest),
                    [boolean, rest @ ..] => (self.truth_of(boolean)?, rest),
                    [] => return Err(self.refuse(&kinds::MALFORMED_COMPARISON, self.verb)),
                };
                (Some(if taken_on { condition } else { condition.opposite() }), rest)
            }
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
        let unsigned = relation.strip_prefix(b"u").filter(|symbol| matches!(symbol, [b'<' | b'>', ..]));
        let known = RELATIONS.iter().find(|(symbol, _)| symbol.as_bytes() == unsigned.unwrap_or(relation));
        let &(mut symbol, mirrored) = known.ok_or_else(|| self.unknown_relation(relation))?;
        self.read_inouts(&[left, right])?;
        if self.inouts[0].ty.is_number() && !self.inouts[1].ty.is_number() {
            self.inouts.swap(0, 1);
            symbol = mirrored;
        }
        let order = match self.inouts[0].ty {
            Type::FLOAT if unsigned.is_some() => return Err(self.wrong_type(self.inouts[0], "`int`")),
            Type::FLOAT => Test::Float,
            ty if ty.is_scalar() && unsigned.is_none() => Test::Signed,
            _ => Test::Unsigned,
        };
        self.compare_inouts()?;
        let suits = |condition: &&Condition| {
            condition.name.trim_start_matches(char::is_alphabetic) == symbol
                && [Test::Equal, order].contains(&condition.test)
        };
        Ok(CONDITIONS.iter().find(suits).expect("every order has each relation"))
    }

    /// Emits the compare, and returns the condition that holds if the boolean is true.
    fn truth_of(&mut self, word: Word<'a>) -> Checked<&'static Condition> {
        let boolean = self.operand(word).map_err(|refusal| self.bad_boolean(refusal, word))?;
        if boolean.ty != Type::BOOLEAN && !boolean.ty.is_number() {
            return Err(self.not_a_boolean(boolean));
        }
        self.inouts.extend([boolean, Value::number(0, word)]);
        self.compare_inouts()?;
        Ok(const { Condition::named("!=") })
    }

    fn compare_inouts(&mut self) -> Checked {
        if self.inouts[0].ty.is_number() {
            self.inouts[0] = self.in_variable(self.inouts[0]);
        }
        let form = self.fitting_form(forms_named(b"compare")).ok_or_else(|| self.cannot_compare())?;
        self.apply_form(form)
    }
}
