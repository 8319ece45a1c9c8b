//! The primitives that work on arrays, handles, streams and whole objects.

use super::Builder;
use crate::check::body::Operand;
use crate::optimize::context::LARGEST_SMALL_OBJECT;
use crate::optimize::ir::{
    Access, At, Call, Class, Comparison, Edge, Op, Operands, Predicate, Regions, Slot, Value, WORD, Width,
};
use crate::program::layout::{
    ALLOCATION_HEADER, ARRAY_HEADER, HANDLE_PAYLOAD, STREAM_CAPACITY, STREAM_HEADER, STREAM_READ, STREAM_WRITE,
    Sequence, is_inline_object,
};
use crate::program::modular::inverse;
use crate::program::primitives::Form;
use crate::program::runtime::{LEAF_BIT, Routine};
use crate::writer::unit::Callee;

/// Where a handle, and the allocation that it leads to, each have their id.
const ID_OFFSET: i32 = 0;
const HANDLE_SIZE: u32 = 2 * WORD;

/// The primitives that compute a word from an object.
impl Builder<'_> {
    /// The address of an operand in memory, even if that is reached through a null addr.
    pub(super) fn address(&mut self, operand: &Operand) -> Value {
        let (base, offset) = self.locate_unchecked(operand);
        // An `Offset` is never null, so a null base must not become one.
        if offset == 0 { base } else { self.with_number(Op::Offset, base, offset) }
    }

    /// The address of an operand in memory, after a check for null.
    pub(super) fn object(&mut self, operand: &Operand) -> Value {
        let (base, offset) = self.locate(operand);
        self.with_number(Op::Offset, base, offset)
    }

    pub(super) fn index(&mut self, inouts: &[Operand], sequence: Sequence, element_size: u32) -> Value {
        let (object, position) = (self.object(&inouts[0]), self.read(&inouts[1], Class::Int));
        let length = self.element_count(object, &inouts[0], sequence, element_size);
        self.check(Predicate::BELOW.of(position, length), Routine::IndexFailed, &[position, length]);
        let distance = self.with_number(Op::Multiply, position, element_size as i32);
        self.element(object, distance, sequence.header_size())
    }

    pub(super) fn index_by_offset(&mut self, inouts: &[Operand]) -> Value {
        let array = self.object(&inouts[0]);
        let (distance, bytes) = (self.read(&inouts[1], Class::Int), self.load_at(array, 0, Regions::ARRAY_SIZES));
        self.check(Predicate::BELOW.of(distance, bytes), Routine::OffsetFailed, &[distance, bytes]);
        self.element(array, distance, ARRAY_HEADER)
    }

    pub(super) fn offset(&mut self, position: &Operand, element_size: u32) -> Value {
        let (position, size) = (self.read(position, Class::Int), self.function.constant(element_size as i32));
        self.check(Predicate::PRODUCT_FITS.of(position, size), Routine::PositionOverflowed, &[position, size]);
        self.emit(Op::Multiply, &[position, size])
    }

    pub(super) fn length(&mut self, operand: &Operand, sequence: Sequence, element_size: u32) -> Value {
        if sequence == Sequence::Stream {
            let stream = self.address(operand);
            return self.unless_null(stream, |this| this.element_count(stream, operand, sequence, element_size));
        }
        let object = self.object(operand);
        self.element_count(object, operand, sequence, element_size)
    }

    /// Null for an empty handle. Otherwise the handle's id must be that of its allocation.
    pub(super) fn lookup(&mut self, handle: &Operand) -> Value {
        let handle = self.object(handle);
        let payload = self.load_at(handle, HANDLE_PAYLOAD, Regions::HANDLES);
        self.unless_null(payload, |this| {
            let id = this.load_at(handle, ID_OFFSET, Regions::HANDLES);
            let allocation_id = this.load_at(payload, ID_OFFSET, Regions::ALLOCATION_IDS);
            this.check(Predicate::EQUAL.of(id, allocation_id), Routine::LookupFailed, &[]);
            this.with_number(Op::Offset, payload, ALLOCATION_HEADER)
        })
    }

    /// Zero if the address is null, and otherwise what `compute` gives.
    fn unless_null(&mut self, address: Value, compute: impl FnOnce(&mut Self) -> Value) -> Value {
        let null = self.function.constant(0);
        self.emit(Op::Branch(Predicate::EQUAL), &[address, null]);
        let (fork, present, join) = (self.block, self.function.new_block(), self.function.new_block());
        let result = self.function.insert(At::End(join), Op::Phi(Class::Int), &[], self.location);
        self.function.add_edge(fork, join, &[null]);
        self.function.add_edge(fork, present, &[]);
        self.function.split_edge(Edge::branch_from(fork, true));

        self.block = present;
        let computed = compute(self);
        self.function.jump(present, join, &[computed], self.location);
        self.block = join;
        result
    }

    fn element(&mut self, object: Value, distance: Value, header: i32) -> Value {
        let past_header = self.emit(Op::Offset, &[object, distance]);
        self.with_number(Op::Offset, past_header, header)
    }

    /// `object` is the address of the operand.
    fn element_count(&mut self, object: Value, operand: &Operand, sequence: Sequence, element_size: u32) -> Value {
        let bytes = match sequence {
            Sequence::Array => self.load_at(object, 0, Regions::ARRAY_SIZES),
            Sequence::Stream => self.load_at(object, STREAM_WRITE, Regions::STREAM_HEADERS),
            Sequence::Field => self.function.constant(operand.size as i32),
        };
        if element_size == 0 {
            return self.function.constant(0);
        }
        // The division is exact, so multiplying by the inverse of the odd factor does it.
        let shift = element_size.trailing_zeros();
        let shifted = self.with_number(Op::ShiftRight, bytes, shift as i32);
        self.with_number(Op::Multiply, shifted, inverse(element_size >> shift) as i32)
    }
}

/// The call that the direct translation may make for a primitive that changes an object.
pub(super) struct RoutineCall {
    routine: Routine,
    /// The statement's inouts, and then the size.
    arguments: Operands,
    /// That of the object or element.
    size: u32,
}

impl RoutineCall {
    fn inouts(&self) -> &[Value] {
        &self.arguments[..self.arguments.len() - 1]
    }

    /// Whether the object is one byte or a few whole words, which need no routine.
    fn is_small(&self) -> bool {
        self.size == 1 || (WORD..=LARGEST_SMALL_OBJECT).contains(&self.size) && self.size.is_multiple_of(WORD)
    }
}

/// The primitives that change an object. Where one does the work of its routine, a failure still comes from inside that
/// routine, as it does in the direct translation.
impl Builder<'_> {
    pub(super) fn object_statement(
        &mut self,
        form: &Form,
        size: u32,
        inouts: &[Operand],
        build: fn(&mut Self, &RoutineCall),
    ) {
        let routine = form.routine.expect("these forms have a routine");
        let mut arguments: Operands = inouts.iter().map(|inout| self.read(inout, Class::Int)).collect();
        arguments.push(self.function.constant(size as i32));
        build(self, &RoutineCall { routine, arguments, size: size & !LEAF_BIT });
        self.lose_flags_unless_kept(form, inouts);
    }

    pub(super) fn copy_object(&mut self, call: &RoutineCall) {
        if call.is_small() {
            self.check_object_addresses(call);
            self.copy(call.arguments[0], call.arguments[1], call.size);
        } else if call.size > 0 {
            self.leave_to_routine(call, Regions::DATA);
        }
    }

    pub(super) fn clear_object(&mut self, call: &RoutineCall) {
        if call.is_small() {
            self.check_object_addresses(call);
            self.clear(call.arguments[0], call.size, Regions::DATA);
        } else if call.size > 0 {
            self.leave_to_routine(call, Regions::DATA);
        }
    }

    pub(super) fn read_from_stream(&mut self, call: &RoutineCall) {
        if call.is_small() {
            let element = self.advance_stream(call, STREAM_READ, STREAM_WRITE);
            self.copy(element, call.arguments[1], call.size);
        } else {
            self.leave_to_routine(call, Regions::MUTABLE);
        }
    }

    pub(super) fn write_to_stream(&mut self, call: &RoutineCall) {
        if call.is_small() {
            let element = self.advance_stream(call, STREAM_WRITE, STREAM_CAPACITY);
            self.copy(call.arguments[1], element, call.size);
        } else {
            self.leave_to_routine(call, Regions::MUTABLE);
        }
    }

    /// The routine fills a handle of our own, which is then copied. So the program's handle need not be in memory, and
    /// the passes can see what a `lookup` of it will find: the stores of the id and size change nothing, but say so.
    pub(super) fn allocate(&mut self, call: &RoutineCall) {
        let &RoutineCall { routine, ref arguments, size } = call;
        let (handle, null) = (arguments[0], self.function.constant(0));
        self.check(Predicate::UNEQUAL.of(handle, null), routine, arguments);
        if routine == Routine::Populate && size > 0 {
            let most = self.function.constant(i32::MAX / size as i32);
            self.check(Predicate::BELOW_OR_EQUAL.of(arguments[1], most), routine, arguments);
        }
        let slot = Slot { is_pinned: true, ..Slot::of_size(HANDLE_SIZE) };
        let slot = *self.new_handle.get_or_insert_with(|| self.function.slots.push(slot));
        let own = self.function.floating(Op::Slot(slot));
        self.call_routine(routine, &[&[own], &arguments[1..]].concat(), Regions::NEW_HANDLES);
        let id = self.load_at(own, ID_OFFSET, Regions::NEW_HANDLES);
        let payload = self.load_at(own, HANDLE_PAYLOAD, Regions::NEW_HANDLES);
        // Left there, it would keep the object alive for as long as the function runs.
        self.store_at(own, HANDLE_PAYLOAD, Regions::NEW_HANDLES, null);
        self.store_at(handle, ID_OFFSET, Regions::HANDLES, id);
        self.store_at(handle, HANDLE_PAYLOAD, Regions::HANDLES, payload);
        self.emit(Op::CheckNull, &[payload]);
        self.store_at(payload, ID_OFFSET, Regions::ALLOCATION_IDS, id);
        if routine == Routine::Populate {
            let bytes = self.with_number(Op::Multiply, arguments[1], size as i32);
            self.store_at(payload, ALLOCATION_HEADER, Regions::ARRAY_SIZES, bytes);
        }
    }

    /// An argument that is too large to pass word by word.
    pub(super) fn record(&mut self, argument: &Operand, size: u32) -> Value {
        let (base, offset) = self.locate_unchecked(argument);
        let (null, bytes) = (self.function.constant(0), self.function.constant(size as i32));
        self.check(Predicate::UNEQUAL.of(base, null), Routine::CopyBytes, &[null, null, bytes]);
        let address = self.with_number(Op::Offset, base, offset);
        self.emit(Op::Record(size), &[address])
    }

    /// The library casts addresses, so there the object may be a stream's header too.
    fn leave_to_routine(&mut self, call: &RoutineCall, writes: Regions) {
        self.call_routine(call.routine, &call.arguments, if self.is_in_library() { Regions::MUTABLE } else { writes });
    }

    /// Calls the routine, which does not return, unless the test holds.
    fn check(&mut self, test: Comparison, routine: Routine, arguments: &[Value]) {
        self.emit(Op::Check(test.predicate, routine), &[&[test.left, test.right], arguments].concat());
    }

    fn check_object_addresses(&mut self, call: &RoutineCall) {
        if is_inline_object(call.size) {
            for &address in call.inouts() {
                self.emit(Op::CheckNull, &[address]);
            }
        } else {
            self.check_addresses_in_routine(call);
        }
    }

    fn check_addresses_in_routine(&mut self, call: &RoutineCall) {
        let null = self.function.constant(0);
        for &address in call.inouts() {
            self.check(Predicate::UNEQUAL.of(address, null), call.routine, &call.arguments);
        }
    }

    /// Moves one of a stream's positions past an element, and gives that element's address.
    fn advance_stream(&mut self, call: &RoutineCall, field: i32, limit_field: i32) -> Value {
        self.check_addresses_in_routine(call);
        let (stream, size) = (call.arguments[0], call.arguments[2]);
        let position = self.load_at(stream, field, Regions::STREAM_HEADERS);
        let limit = self.load_at(stream, limit_field, Regions::STREAM_HEADERS);
        let next = self.emit(Op::Add, &[position, size]);
        // The routine fails before it looks at the element, which therefore need not be in memory.
        let null = self.function.constant(0);
        self.check(Predicate::BELOW_OR_EQUAL.of(next, limit), call.routine, &[stream, null, size]);
        self.store_at(stream, field, Regions::STREAM_HEADERS, next);
        self.element(stream, position, STREAM_HEADER)
    }

    fn copy(&mut self, from: Value, to: Value, size: u32) {
        for access in self.accesses_of_object(size, Regions::DATA) {
            let piece = self.emit(Op::Load(access), &[from]);
            self.emit(Op::Store(access), &[to, piece]);
        }
    }

    pub(super) fn clear(&mut self, object: Value, size: u32, regions: Regions) {
        let zero = self.function.constant(0);
        for access in self.accesses_of_object(size, regions) {
            self.emit(Op::Store(access), &[object, zero]);
        }
    }

    /// The size is one byte or whole words.
    fn accesses_of_object(&self, size: u32, regions: Regions) -> impl Iterator<Item = Access> + use<> {
        let (width, regions) = (if size == 1 { Width::Byte } else { Width::Word }, self.regions(regions));
        (0..size as i32).step_by(WORD as usize).map(move |offset| Access { offset, width, regions })
    }

    pub(super) fn call_routine(&mut self, routine: Routine, arguments: &[Value], writes: Regions) {
        let (writes, may_allocate) = (self.regions(writes), routine.allocates());
        let call = Call { callee: Callee::Routine(routine), writes, may_allocate, named: None };
        self.emit(Op::Call(call), arguments);
    }
}
