//! Whether two accesses to memory can touch the same bytes, and whether the bytes of one are sure to exist.

use super::ir::dominators::Dominators;
use super::ir::{Access, Block, Function, Op, Regions, SlotId, Value};

/// How many users of an address are searched.
const MOST_USERS: usize = 400;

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

    /// Whether its memory exists at the end of a block: it is in a slot, or is known from what every way there does.
    pub fn exists_after(&self, function: &Function, dominators: &Dominators, block: Block) -> bool {
        if let Op::Slot(slot) = function.op(self.base) {
            return self.access.offset.cast_unsigned() < function.slots[slot].size;
        }
        let needs_only_base = self.exists_unless_null(function);
        function.users(self.base).take(MOST_USERS).any(|(user, index)| {
            let shows_it = match function.op(user).access() {
                Some(seen) => seen == self.access || needs_only_base,
                None => function.op(user) == Op::CheckNull && needs_only_base,
            };
            shows_it && index == 0 && dominators.dominates(function.home(user), block)
        })
    }

    /// Whether every object that its base may point at has it. That is so for a header, and for the field of a record.
    pub fn exists_unless_null(&self, function: &Function) -> bool {
        let is_header = |regions: Regions| regions.is_header() || regions.is_fixed();
        match function.op(self.base) {
            Op::Offset | Op::Add | Op::Constant(_) => false,
            _ if is_header(self.access.regions) => true,
            // An element at a constant position looks like a field, but it takes its array's size to reach one.
            Op::Parameter(..) | Op::Load(_) if matches!(self.access.regions, Regions::FIELDS | Regions::HANDLES) => {
                let mut accesses = function.users(self.base).filter_map(|(user, _)| function.op(user).access());
                function.use_count(self.base) as usize <= MOST_USERS && !accesses.any(|it| it.regions.is_header())
            }
            _ => false,
        }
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
