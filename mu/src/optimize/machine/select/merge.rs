//! Decides which instructions need none of their own, because x86 can do their work inside another.
//!
//! A null check is made by the next access through its address, which then reports the check's line if it faults. A
//! load that is used once may be the operand of its user. Neither may pass anything that could be seen to come first.

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Effects, Function, Op, SourceLocation, Value, Width};

/// Nothing is mapped this far above a null address.
const LARGEST_FAULTING_OFFSET: i32 = 0xffff;

pub struct Merges {
    /// A null check that an access makes, or a load that may wait until its user.
    is_merged: Table<Value, bool>,
    /// For an access that makes a null check, where that check was.
    checks: Table<Value, Option<SourceLocation>>,
}

impl Merges {
    pub fn find(function: &Function, blocks: &[Block]) -> Self {
        let mut merges = Merges { is_merged: function.per_value(false), checks: function.per_value(None) };
        // Each instruction's count of the stores, and of the possible faults, that come before it.
        let mut counts = function.per_value((0, 0));
        let (mut stores, mut faults) = (0, 0);
        for &block in blocks {
            let mut waiting: Option<Value> = None;
            for value in function.values(block) {
                let op = function.op(value);
                if let Some(check) = waiting.take_if(|_| op.is_essential() || op.access().is_some())
                    && op.access().is_some_and(|access| (0..=LARGEST_FAULTING_OFFSET).contains(&access.offset))
                    && function.operand(value, 0) == function.operand(check, 0)
                {
                    merges.is_merged[check] = true;
                    merges.checks[value] = Some(function.location(check));
                }
                if op == Op::CheckNull {
                    waiting = Some(value);
                }
                for &operand in function.operands(value) {
                    if matches!(function.op(operand), Op::Load(access) if matches!(access.width, Width::Word | Width::Float))
                        && function.use_count(operand) == 1
                        && function.block_of(operand) == Some(block)
                        && !op.is_phi()
                    {
                        let is_in_order = merges.checks[operand].is_none() || counts[operand].1 == faults;
                        merges.is_merged[operand] = counts[operand].0 == stores && is_in_order;
                    }
                }
                // A load may rely on a check that an earlier load makes, which must therefore not wait for it.
                let may_fault = op.has(Effects::MAY_ABORT | Effects::MAY_LOAD);
                stores += u32::from(op.has(Effects::MAY_STORE));
                faults += u32::from(may_fault);
                counts[value] = (stores, faults);
                if let (Op::Store(access), &[base, stored]) = (op, function.operands(value))
                    && function.use_count(stored) == 1
                    && function.previous(value) == Some(stored)
                {
                    let reloads = |&operand: &Value| {
                        merges.is_merged[operand]
                            && function.op(operand) == Op::Load(access)
                            && function.operand(operand, 0) == base
                    };
                    let is_update = function.op(stored).is_pure() && function.operands(stored).iter().any(reloads);
                    merges.is_merged[value] = is_update;
                }
            }
        }
        merges
    }

    /// Of a null check: whether an access makes it. Of a load: whether its user may make it. Of a store: whether it
    /// directly follows the only use of such a load from the same place, and stores the result.
    pub fn has(&self, value: Value) -> bool {
        self.is_merged[value]
    }

    pub fn check_made_by(&self, access: Value) -> Option<SourceLocation> {
        self.checks[access]
    }
}
