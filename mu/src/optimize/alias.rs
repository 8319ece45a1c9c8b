//! Whether two accesses to memory can touch the same bytes.

use super::ir::{Access, Function, Op, SlotId, Value};

/// The memory that a load or store touches.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub base: Value,
    pub access: Access,
    /// The slot that it is sure to lie in.
    slot: Option<SlotId>,
    /// Whether it is reached from a parameter, and so cannot lie in this call's own frame.
    is_callers: bool,
}

impl Place {
    /// None unless the instruction is a load or a store.
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let (access, base) = (function.op(value).access()?, function.operand(value, 0));
        let object = function.op(function.made_by(base, Op::Offset).map_or(base, |(object, _)| object));
        let slot = if let Op::Slot(slot) = object { Some(slot) } else { None };
        Some(Place { base, access, slot, is_callers: matches!(object, Op::Parameter(..)) })
    }

    pub fn is_same(&self, other: &Place) -> bool {
        (self.base, self.access.offset, self.access.width) == (other.base, other.access.offset, other.access.width)
    }

    pub fn may_overlap(&self, other: &Place) -> bool {
        if self.base == other.base {
            let distance = other.access.offset.wrapping_sub(self.access.offset);
            return -other.access.width.bytes() < distance && distance < self.access.width.bytes();
        }
        let are_apart = match (self.slot, other.slot) {
            (Some(one), Some(another)) => one != another,
            (Some(_), None) => other.is_callers,
            (None, Some(_)) => self.is_callers,
            (None, None) => false,
        };
        !are_apart && self.access.regions.overlaps(other.access.regions)
    }
}
