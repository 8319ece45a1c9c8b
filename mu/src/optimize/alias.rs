//! Whether two accesses to memory can touch the same bytes.

use super::ir::{Access, Function, Op, SlotId, Value};

/// The memory that a load or store touches.
#[derive(Clone, Copy, PartialEq)]
pub struct Footprint {
    pub base: Value,
    pub access: Access,
    origin: Origin,
}

/// What an address is derived from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Slot(SlotId),
    /// It existed before this call did, and so cannot lie in this call's frame.
    Parameter,
    Unknown,
}

impl Footprint {
    /// None unless the instruction is a load or a store.
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let (access, base) = (function.op(value).access()?, function.operand(value, 0));
        let object = function.made_by(base, Op::Offset).map_or(base, |(object, _)| object);
        let origin = match function.op(object) {
            Op::Slot(slot) => Origin::Slot(slot),
            Op::Parameter(..) => Origin::Parameter,
            _ => Origin::Unknown,
        };
        Some(Footprint { base, access, origin })
    }

    pub fn is_same(&self, other: &Footprint) -> bool {
        self.base == other.base && self.access.offset == other.access.offset && self.access.width == other.access.width
    }

    pub fn may_overlap(&self, other: &Footprint) -> bool {
        if self.base == other.base {
            let distance = other.access.offset.wrapping_sub(self.access.offset);
            return -other.access.width.bytes() < distance && distance < self.access.width.bytes();
        }
        self.may_share_object(other)
    }

    /// Whether they could overlap if their addresses moved within their objects.
    pub fn may_share_object(&self, other: &Footprint) -> bool {
        let are_apart = match (self.origin, other.origin) {
            (Origin::Slot(one), Origin::Slot(another)) => one != another,
            (Origin::Slot(_), Origin::Parameter) | (Origin::Parameter, Origin::Slot(_)) => true,
            (Origin::Parameter, Origin::Parameter) | (Origin::Unknown, _) | (_, Origin::Unknown) => false,
        };
        !are_apart && self.access.regions.intersects(other.access.regions)
    }
}
