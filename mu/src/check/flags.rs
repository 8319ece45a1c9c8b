//! Follows what may have set the processor's flags, along every path to a branch.
//!
//! Paths that go forward are merged as the lines are read. A `loop` goes back to lines already checked, so each block
//! remembers the first branch that relies on the flags it began with.

use super::Checker;
use super::blocks::OpenBlock;
use crate::check::body::Place;
use crate::problem::Checked;
use crate::program::primitives::{Condition, Flags, Test};
use crate::syntax::Word;

#[derive(Clone, Copy)]
pub struct FlagState<'a> {
    /// A statement that leaves them undefined, on some path to here.
    undefined_by: Option<Word<'a>>,
    /// A compare of floats that set them, on some path to here.
    float_compare: Option<Word<'a>>,
    /// They may be unchanged since the open block at this position began.
    unchanged_since: usize,
}

impl<'a> FlagState<'a> {
    /// Set by an integer instruction on every path.
    pub const SET: Self = FlagState { undefined_by: None, float_compare: None, unchanged_since: usize::MAX };
    /// Where no path leads, nothing is wrong with them either.
    pub const UNREACHABLE: Self = Self::SET;

    pub fn undefined_by(word: Word<'a>) -> Self {
        FlagState { undefined_by: Some(word), ..Self::SET }
    }

    fn merge(&mut self, other: Self) {
        self.undefined_by = self.undefined_by.or(other.undefined_by);
        self.float_compare = self.float_compare.or(other.float_compare);
        self.unchanged_since = self.unchanged_since.min(other.unchanged_since);
    }

    pub fn enter_block(&mut self, position: usize) {
        self.unchanged_since = self.unchanged_since.min(position);
    }

    pub fn leave_block(&mut self, at_breaks: Self, position: usize) {
        self.merge(at_breaks);
        if self.unchanged_since >= position {
            self.unchanged_since = usize::MAX;
        }
    }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn change_flags(&mut self, effect: Flags) {
        self.flags = match effect {
            _ if self.dead_code.is_some() => return,
            Flags::Kept => return,
            Flags::UndefinedThroughAddr if !matches!(self.inouts[0].operand.place, Place::Indirect(..)) => return,
            Flags::Set => FlagState::SET,
            Flags::SetByFloats => FlagState { float_compare: Some(self.verb), ..FlagState::SET },
            Flags::Undefined | Flags::UndefinedThroughAddr => FlagState::undefined_by(self.verb),
        };
    }

    pub(super) fn test_flags(&mut self, condition: &Condition) -> Checked {
        if let Some(compare) = self.flags.float_compare.filter(|_| condition.test == Test::Signed) {
            return Err(self.signed_branch_on_floats(self.verb, compare));
        }
        match self.flags.undefined_by.take() {
            Some(cause) => self.warn(self.undefined_flags(self.verb, cause)),
            None => self.remember_branch(|block| &mut block.early_branch),
        }
        if condition.test == Test::Signed {
            self.remember_branch(|block| &mut block.early_signed_branch);
        }
        Ok(())
    }

    /// Tells the blocks that began with the current flags. One that knows of a branch has told those around it.
    fn remember_branch(&mut self, slot: impl for<'b> Fn(&'b mut OpenBlock<'a>) -> &'b mut Option<Word<'a>>) {
        let blocks = self.open_blocks.get_mut(self.flags.unchanged_since..).unwrap_or_default();
        blocks.iter_mut().rev().map(slot).take_while(|slot| slot.is_none()).for_each(|slot| *slot = Some(self.verb));
    }

    pub(super) fn break_with_flags(&mut self, target: usize) {
        self.open_blocks[target].flags_at_end.merge(self.flags);
    }

    pub(super) fn loop_with_flags(&mut self, target: usize) {
        // After an error, a refused statement may have been meant to set the flags.
        if let Some(compare) = self.flags.float_compare.filter(|_| !self.has_failed)
            && let Some(branch) = self.open_blocks[target].early_signed_branch
        {
            self.report(self.signed_branch_on_floats(branch, compare));
        }
        if let Some(cause) = self.flags.undefined_by
            && let Some(branch) = self.open_blocks[target].early_branch.take()
        {
            self.warn(self.undefined_flags(branch, cause));
        }
    }
}
