//! The rules for addresses, loads and stores. `a` and `b` stand for constants, and `p` and `q` for addresses.

use super::{Folded, Folder, becomes};
use crate::optimize::ir::{Access, At, Function, LARGEST_SCALE, Op, Operands, Static, StaticSource, Value, Width};
use crate::program::layout::{ALLOCATION_HEADER, STREAM_CAPACITY};

/// The largest constant that is taken out of an index. What remains is an `Offset` too, and must not come near null.
const LARGEST_SPLIT_INDEX: u32 = 256;

impl Folder<'_> {
    pub(super) fn offset(&mut self, object: Value, distance: Value) -> Option<Folded> {
        // (p + a) + x  ->  (p + x) + a
        if let Some((p, a)) = self.function.made_with_constant(object, Op::Offset) {
            let address = self.make(Op::Offset, p, distance);
            return self.becomes_with_number(Op::Offset, address, a);
        }
        // p + ((x + a) << b)  ->  (p + (x << b)) + (a << b)
        let (index, b) = self.function.unshifted(distance);
        let (x, a) = self.unshared_with_constant(index, Op::Add)?;
        if !(0..=LARGEST_SCALE).contains(&b) || a.unsigned_abs() > LARGEST_SPLIT_INDEX {
            return None;
        }
        let scaled = self.make_with_number(Op::ShiftLeft, x, b);
        let address = self.make(Op::Offset, object, scaled);
        self.becomes_with_number(Op::Offset, address, a << b)
    }

    /// phi(p + a, q + a)  ->  phi(p, q) + a. A walk along handles then has no addition between its loads.
    /// Only so small an `a` is sure to leave the new phi inside the allocation, where the collector looks for it.
    pub(super) fn phi_of_offsets(&mut self) -> Option<Value> {
        let (function, phi) = (&mut *self.function, self.value);
        let (_, a) = function.made_with_constant(function.operand(phi, 0), Op::Offset)?;
        if a != ALLOCATION_HEADER {
            return None;
        }
        let mut bases = Operands::new();
        for &address in function.operands(phi) {
            let (base, added) = function.made_with_constant(address, Op::Offset)?;
            if added != a || base == phi {
                return None;
            }
            bases.push(base);
        }
        let base = function.insert(At::Before(phi), function.op(phi), &bases, function.location(phi));
        Some(function.insert_with_number(function.first_after_phis(function.home(phi)), Op::Offset, base, a))
    }

    /// The rules for the address of a load or store.
    pub(super) fn address(&mut self, access: Access) -> Option<Folded> {
        let (op, mut operands) =
            (self.function.op(self.value), Operands::from_slice(self.function.operands(self.value)));
        let address = operands[0];
        // [(p + a) + b]  ->  [p + (a + b)]
        for sum in [Op::Offset, Op::Add] {
            if let Some((p, a)) = self.function.made_with_constant(address, sum) {
                operands[0] = p;
                return becomes(op.with_access(access.moved_by(a)), &operands);
            }
        }
        // The library reaches into an object by plain addition, which says less than an `Offset`.
        let (object, distance) = match self.function.made_by(address, Op::Add)? {
            (object, distance) | (distance, object) if is_address(self.function, object) => (object, distance),
            _ => return None,
        };
        let (p, a) = self.function.made_with_constant(object, Op::Offset).unwrap_or((object, 0));
        operands[0] = self.make(Op::Offset, p, distance);
        becomes(op.with_access(access.moved_by(a)), &operands)
    }

    /// Sizes never change in the executable or in the frame, and nor do the elements of a table.
    pub(super) fn load(&mut self, access: Access, address: Value) -> Option<Folded> {
        let size = match (self.function.op(address), access.offset, access.width) {
            (Op::Slot(slot), 0, Width::Word) => self.function.slots[slot].array_size?,
            (Op::Slot(slot), STREAM_CAPACITY, Width::Word) => self.function.slots[slot].stream_capacity?,
            (Op::Static(array), 0, Width::Word) => array.size,
            (Op::Static(Static { source: StaticSource::Table(id), .. }), _, width) => {
                let bits = self.function.tables.get(id as usize)?.bits_at(access)?;
                return Some(Folded::Is(self.function.constant_of(width.class(), bits)));
            }
            _ => return None,
        };
        self.is_number(size.cast_signed())
    }

    /// A store needs no conversion that leaves the stored bits as they are.
    pub(super) fn store(&mut self, access: Access, address: Value, stored: Value) -> Option<Folded> {
        let width = match (self.function.op(stored), access.width) {
            (Op::And, Width::Byte) if self.function.as_constant(self.function.operand(stored, 1))? & 0xff == 0xff => {
                Width::Byte
            }
            (Op::BitsToFloat, Width::Float) => Width::Word,
            (Op::FloatToBits, Width::Word) => Width::Float,
            _ => return None,
        };
        becomes(Op::Store(Access { width, ..access }), &[address, self.function.operand(stored, 0)])
    }
}

/// Whether a value is known to be the address of an object, or of a part of one.
pub fn is_address(function: &Function, value: Value) -> bool {
    matches!(function.op(value), Op::Offset | Op::Slot(_) | Op::Static(_))
}

/// Only the library makes addresses by arithmetic. If one is bad, the access itself faults.
pub fn is_never_null(function: &Function, address: Value) -> bool {
    is_address(function, address)
        || function.op(address) == Op::Add
        || function.as_constant(address).is_some_and(|number| number != 0)
}
