//! Follows what may have set each of the processor's flags, along every path to a branch. What an instruction does to
//! them, and which of them a condition reads, comes from the x86 table.
//!
//! Paths that go forward are merged as the lines are read. A `loop` goes back to lines already checked, so each block
//! remembers the first branch that relies on each flag as the block began.

use subx::x86::{self, Effects};

use super::Checker;
use crate::check::body::Place;
use crate::problem::Checked;
use crate::program::primitives::{Condition, Flags, Form, Test};
use crate::syntax::Word;

const CARRY: u16 = x86::Flags::named("c").0;
const OVERFLOW: u16 = x86::Flags::named("o").0;
/// The flags that Mu's conditions read.
const FLAGS: [u16; 4] = [OVERFLOW, x86::Flags::named("s").0, x86::Flags::named("z").0, CARRY];
const CARRY_INDEX: usize = 3;
const ALL: u16 = x86::Flags::named("oszc").0;
/// x86 takes the count of a shift modulo this.
const WORD_BITS: u32 = 32;

/// A position among the open blocks.
type Depth = u16;
/// Stands for no block: it has changed since the innermost began.
const CHANGED: Depth = Depth::MAX;

#[derive(Clone, Copy)]
pub struct FlagState<'a> {
    /// Those that are undefined on some path to here, and a statement that left them so.
    undefined: u16,
    undefined_by: Word<'a>,
    /// The statement that left the carry undefined. Unlike `undefined`, a warning does not clear it.
    carry_undefined_by: Option<Word<'a>>,
    /// For each of `FLAGS`: it may be unchanged since this block began.
    unchanged_since: [Depth; FLAGS.len()],
    /// A compare of floats that was the last to set any, on some path to here.
    float_compare: Option<Word<'a>>,
    /// No statement may have touched them since this block began.
    untouched_since: Depth,
}

/// The first branches that test the flags with which a block began.
#[derive(Default)]
pub struct EarlyBranches<'a> {
    /// For each of `FLAGS`.
    by_flag: [Option<Word<'a>>; FLAGS.len()],
    signed: Option<Word<'a>>,
    /// Not a branch, but arithmetic that takes in the carry.
    carry_user: Option<Word<'a>>,
}

impl<'a> FlagState<'a> {
    /// Set by an integer instruction on every path.
    pub const SET: Self = FlagState {
        undefined: 0,
        undefined_by: b"",
        carry_undefined_by: None,
        unchanged_since: [CHANGED; FLAGS.len()],
        float_compare: None,
        untouched_since: CHANGED,
    };
    /// Where no path leads, nothing is wrong with them either.
    pub const UNREACHABLE: Self = Self::SET;

    pub fn undefined_by(word: Word<'a>) -> Self {
        FlagState { undefined: ALL, undefined_by: word, carry_undefined_by: Some(word), ..Self::SET }
    }

    fn merge(&mut self, other: &Self) {
        if other.undefined.count_ones() > self.undefined.count_ones() {
            self.undefined_by = other.undefined_by;
        }
        self.undefined |= other.undefined;
        self.carry_undefined_by = self.carry_undefined_by.or(other.carry_undefined_by);
        for (own, other) in self.unchanged_since.iter_mut().zip(other.unchanged_since) {
            *own = other.min(*own);
        }
        self.float_compare = self.float_compare.or(other.float_compare);
        self.untouched_since = self.untouched_since.min(other.untouched_since);
    }

    pub fn enter_block(&mut self, position: usize) {
        let depth = position as Depth;
        self.unchanged_since = self.unchanged_since.map(|since| since.min(depth));
        self.untouched_since = self.untouched_since.min(depth);
    }

    pub fn leave_block(&mut self, at_breaks: Self, position: usize) {
        self.merge(&at_breaks);
        let outside = |since: Depth| if since >= position as Depth { CHANGED } else { since };
        self.unchanged_since = self.unchanged_since.map(outside);
        self.untouched_since = outside(self.untouched_since);
    }

    /// A statement is sure to change the flags in `written`, and may leave any value in those in `undefined`.
    fn change(&mut self, written: u16, undefined: u16, verb: Word<'a>) {
        self.undefined &= !written;
        if undefined & !self.undefined != 0 {
            self.undefined_by = verb;
        }
        self.undefined |= undefined;
        if (written | undefined) & CARRY != 0 {
            self.carry_undefined_by = (undefined & CARRY != 0).then_some(verb);
        }
        for (since, flag) in self.unchanged_since.iter_mut().zip(FLAGS) {
            if written & flag != 0 {
                *since = CHANGED;
            }
        }
        (self.float_compare, self.untouched_since) = (None, CHANGED);
    }
}

impl<'a> Checker<'_, 'a> {
    /// `last_inout` is the count of a shift, and the object of `get`. `cause` is the word to blame.
    pub(super) fn change_flags(&mut self, form: &Form, last_inout: Place, cause: Word<'a>) {
        match form.flags {
            _ if self.dead_code.is_some() => {}
            Flags::Kept => {}
            Flags::Set => self.set_flags_by(form.row().expect("an instruction sets them"), last_inout),
            Flags::SetByFloats => self.flags = FlagState { float_compare: Some(cause), ..FlagState::SET },
            Flags::UndefinedThroughAddr if !matches!(last_inout, Place::Indirect(..)) => {}
            Flags::Undefined | Flags::UndefinedThroughAddr => self.undefine_flags(cause),
        }
    }

    pub(super) fn undefine_flags(&mut self, cause: Word<'a>) {
        if self.dead_code.is_none() {
            self.flags = FlagState::undefined_by(cause);
        }
    }

    fn set_flags_by(&mut self, row: &x86::Row, count: Place) {
        let (mut written, mut undefined) = (row.flags_written.0 & ALL, row.flags_undefined.0 & ALL);
        if row.effects.has(Effects::COUNT_GUARDS_FLAGS) {
            match count {
                Place::Literal(count) if count % WORD_BITS == 0 => (written, undefined) = (0, 0),
                Place::Literal(count) if count % WORD_BITS == 1 => undefined &= !OVERFLOW,
                Place::Literal(_) => {}
                // The count may be zero.
                _ => written = 0,
            }
        }
        self.flags.change(written, undefined, self.verb);
    }

    pub(super) fn test_flags(&mut self, condition: &Condition) -> Checked {
        if condition.test == Test::Signed {
            if let Some(compare) = self.flags.float_compare {
                return Err(self.signed_branch_on_floats(self.verb, compare));
            }
            self.remember_branch(self.flags.untouched_since, |early| &mut early.signed);
        }
        // Nearly every branch follows its compare.
        if self.flags.undefined == 0 && self.flags.unchanged_since == [CHANGED; FLAGS.len()] {
            return Ok(());
        }
        let read = condition.x86().flags().0;
        if self.flags.undefined & read != 0 {
            // One warning is enough for each cause.
            self.flags.undefined = 0;
            self.warn(self.undefined_flags(self.verb, self.flags.undefined_by));
            return Ok(());
        }
        for (index, flag) in FLAGS.into_iter().enumerate() {
            if read & flag != 0 {
                self.remember_branch(self.flags.unchanged_since[index], |early| &mut early.by_flag[index]);
            }
        }
        Ok(())
    }

    pub(super) fn use_carry(&mut self) -> Checked {
        if let Some(cause) = self.flags.carry_undefined_by {
            return Err(self.undefined_carry(self.verb, cause));
        }
        self.remember_branch(self.flags.unchanged_since[CARRY_INDEX], |early| &mut early.carry_user);
        Ok(())
    }

    /// Tells the blocks from `since` inwards. One that knows of a branch has told those around it.
    fn remember_branch(
        &mut self,
        since: Depth,
        slot: impl for<'b> Fn(&'b mut EarlyBranches<'a>) -> &'b mut Option<Word<'a>>,
    ) {
        for block in self.open_blocks.get_mut(since.into()..).unwrap_or_default().iter_mut().rev() {
            let slot = slot(&mut block.early_branches);
            if slot.is_some() {
                break;
            }
            *slot = Some(self.verb);
        }
    }

    pub(super) fn break_with_flags(&mut self, target: usize) {
        self.open_blocks[target].flags_at_end.merge(&self.flags);
    }

    pub(super) fn loop_with_flags(&mut self, target: usize) {
        // After an error, a refused statement may have been meant to set the flags.
        if let Some(compare) = self.flags.float_compare.filter(|_| !self.has_failed)
            && let Some(branch) = self.open_blocks[target].early_branches.signed
        {
            self.report(self.signed_branch_on_floats(branch, compare));
        }
        if let Some(cause) = self.flags.carry_undefined_by.filter(|_| !self.has_failed)
            && let Some(user) = self.open_blocks[target].early_branches.carry_user.take()
        {
            self.report(self.undefined_carry(user, cause));
        }
        let early = &mut self.open_blocks[target].early_branches.by_flag;
        for (index, flag) in FLAGS.into_iter().enumerate() {
            if self.flags.undefined & flag != 0
                && let Some(branch) = early[index]
            {
                *early = [None; FLAGS.len()];
                return self.warn(self.undefined_flags(branch, self.flags.undefined_by));
            }
        }
    }
}
