//! The primitives that work on arrays, handles, streams and whole objects.

use super::Builder;
use crate::check::body::Operand;
use crate::optimize::context::LARGEST_SMALL_OBJECT;
use crate::optimize::ir::{
    Access, At, Call, Class, Edge, Op, Operands, Predicate, Regions, Setter, Slot, Value, Width,
};
use crate::program::layout::{
    ALLOCATION_HEADER, ARRAY_HEADER, HANDLE_PAYLOAD, STREAM_CAPACITY, STREAM_HEADER, STREAM_READ, STREAM_WRITE,
    inverse, is_inline_object,
};
use crate::program::primitives::Operation;
use crate::program::runtime::Routine;

use crate::writer::unit::Callee;

impl Builder<'_> {
    /// The operations that compute a word from an object.
    pub(super) fn object_expression(&mut self, operation: Operation, size: u32, inouts: &[Operand]) -> Value {
        if operation == Operation::ComputeOffset {
            let (position, size) = (self.read(&inouts[1], Class::Int), self.function.constant(size as i32));
            let fits = Predicate::OVERFLOW.set_by(Setter::Product).negated();
            self.emit(Op::Check(fits, Routine::PositionOverflowed), &[position, size, position, size]);
            return self.emit(Op::Multiply, &[position, size]);
        }
        if operation == Operation::Address {
            let (base, offset) = self.locate_unchecked(&inouts[0]);
            return if offset == 0 { base } else { self.with_number(Op::Offset, base, offset) };
        }
        let (base, offset) = self.locate(&inouts[0]);
        let object = self.with_number(Op::Offset, base, offset);
        match operation {
            Operation::Lookup => self.lookup(object),
            Operation::Length => self.length(object, size),
            Operation::Index => {
                let (position, length) = (self.read(&inouts[1], Class::Int), self.length(object, size));
                self.emit(Op::Check(Predicate::BELOW, Routine::IndexFailed), &[position, length, position, length]);
                let distance = self.with_number(Op::Multiply, position, size as i32);
                self.element(object, distance, ARRAY_HEADER)
            }
            Operation::IndexByOffset => {
                let (distance, bytes) = (self.read(&inouts[1], Class::Int), self.length(object, 1));
                self.emit(Op::Check(Predicate::BELOW, Routine::OffsetFailed), &[distance, bytes, distance, bytes]);
                self.element(object, distance, ARRAY_HEADER)
            }
            _ => object,
        }
    }

    fn element(&mut self, object: Value, distance: Value, header: i32) -> Value {
        let past_header = self.emit(Op::Offset, &[object, distance]);
        self.with_number(Op::Offset, past_header, header)
    }

    fn length(&mut self, array: Value, element_size: u32) -> Value {
        let bytes = self.load_at(array, 0, Regions::ARRAY_SIZES);
        if element_size == 0 {
            return self.function.constant(0);
        }
        // The division is exact, so multiplying by the inverse of the odd factor does it.
        let shift = element_size.trailing_zeros();
        let shifted = self.with_number(Op::ShiftRight, bytes, shift as i32);
        self.with_number(Op::Multiply, shifted, inverse(element_size >> shift) as i32)
    }

    fn lookup(&mut self, handle: Value) -> Value {
        let (payload, null) = (self.load_at(handle, HANDLE_PAYLOAD, Regions::HANDLES), self.function.constant(0));
        self.emit(Op::Branch(Predicate::EQUAL), &[payload, null]);
        let (fork, present, join) = (self.block, self.function.new_block(), self.function.new_block());
        let result = self.function.insert(At::End(join), Op::Phi(Class::Int), &[], self.location);
        self.function.add_edge(fork, join, &[null]);
        self.function.add_edge(fork, present, &[]);
        self.function.split_edge(Edge { block: fork, index: 0 });
        self.block = present;
        let ids = [self.load_at(handle, 0, Regions::HANDLES), self.load_at(payload, 0, Regions::ALLOCATION_IDS)];
        self.emit(Op::Check(Predicate::EQUAL, Routine::LookupFailed), &ids);
        let object = self.with_number(Op::Offset, payload, ALLOCATION_HEADER);
        self.function.jump(present, join, &[object], self.location);
        self.block = join;
        result
    }

    /// The operations that change an object. Each has a routine, which small objects do without.
    pub(super) fn object_statement(&mut self, routine: Routine, size: u32, inouts: &[Operand]) {
        let writes = match routine {
            Routine::Allocate | Routine::Populate | Routine::PopulateStream => Regions::HANDLES,
            Routine::CopyBytes | Routine::ZeroOut => Regions::DATA,
            _ => Regions::MUTABLE,
        };
        let mut arguments: Operands = inouts.iter().map(|inout| self.read(inout, Class::Int)).collect();
        arguments.push(self.function.constant(size as i32));
        let is_small = size <= LARGEST_SMALL_OBJECT && size.is_multiple_of(4) || size == 1;
        if writes == Regions::HANDLES {
            return self.allocate(routine, &arguments, size);
        }
        if !is_small || size == 0 {
            let is_in_library = self.context.program.function(self.function.id()).is_in_library;
            let does_nothing = size == 0 && writes == Regions::DATA;
            if !does_nothing {
                self.call_routine(routine, &arguments, if is_in_library { Regions::MUTABLE } else { writes });
            }
            return;
        }
        // Where the direct translation calls the routine, a failure must come from inside it here too.
        let fails_in_place = writes == Regions::DATA && is_inline_object(size);
        let null = self.function.constant(0);
        for &address in &arguments[..inouts.len()] {
            if fails_in_place {
                self.emit(Op::CheckNull, &[address]);
            } else {
                self.check_for(routine, &arguments, Predicate::UNEQUAL, address, null);
            }
        }
        match routine {
            Routine::CopyBytes => self.copy(arguments[0], arguments[1], size),
            Routine::ZeroOut => self.clear(arguments[0], size, Regions::DATA),
            Routine::ReadFromStream => {
                let element = self.advance(routine, &arguments, STREAM_READ, STREAM_WRITE);
                self.copy(element, arguments[1], size);
            }
            _ => {
                let element = self.advance(routine, &arguments, STREAM_WRITE, STREAM_CAPACITY);
                self.copy(arguments[1], element, size);
            }
        }
    }

    /// The routine fills a handle of our own, which is then copied. So the program's handle need not be in memory, and
    /// the passes can see what a `lookup` of it will find: the stores of the id and size change nothing, but say so.
    fn allocate(&mut self, routine: Routine, arguments: &[Value], size: u32) {
        let (handle, null) = (arguments[0], self.function.constant(0));
        self.check_for(routine, arguments, Predicate::UNEQUAL, handle, null);
        if routine == Routine::Populate && size > 0 {
            let most = self.function.constant(i32::MAX / size as i32);
            self.check_for(routine, arguments, Predicate::BELOW_OR_EQUAL, arguments[1], most);
        }
        let slot = Slot { size: 8, array_size: None, late_depth: None, parameter: None, is_pinned: true };
        let slot = *self.new_handle.get_or_insert_with(|| self.function.slots.push(slot));
        let own = self.function.floating(Op::Slot(slot));
        self.call_routine(routine, &[&[own], &arguments[1..]].concat(), Regions::NEW_HANDLES);
        let [id, payload] = [0, HANDLE_PAYLOAD].map(|offset| self.load_at(own, offset, Regions::NEW_HANDLES));
        self.store_at(handle, 0, Regions::HANDLES, id);
        self.store_at(handle, HANDLE_PAYLOAD, Regions::HANDLES, payload);
        self.emit(Op::CheckNull, &[payload]);
        self.store_at(payload, 0, Regions::ALLOCATION_IDS, id);
        if routine == Routine::Populate {
            let bytes = self.with_number(Op::Multiply, arguments[1], size as i32);
            self.store_at(payload, ALLOCATION_HEADER, Regions::ARRAY_SIZES, bytes);
        }
    }

    /// An argument that is too large to pass word by word.
    pub(super) fn record(&mut self, argument: &Operand, size: u32) -> Value {
        let (base, offset) = self.locate_unchecked(argument);
        let (null, bytes) = (self.function.constant(0), self.function.constant(size as i32));
        self.check_for(Routine::CopyBytes, &[null, null, bytes], Predicate::UNEQUAL, base, null);
        let address = self.with_number(Op::Offset, base, offset);
        self.emit(Op::Record(size), &[address])
    }

    /// Leaves it to the routine to fail, unless the test holds.
    fn check_for(&mut self, routine: Routine, arguments: &[Value], test: Predicate, left: Value, right: Value) {
        self.emit(Op::Check(test, routine), &[&[left, right], arguments].concat());
    }

    /// Moves one of a stream's positions past an element, and gives that element's address.
    fn advance(&mut self, routine: Routine, arguments: &[Value], field: i32, limit_field: i32) -> Value {
        let (stream, size) = (arguments[0], arguments[2]);
        let position = self.load_at(stream, field, Regions::STREAM_HEADERS);
        let limit = self.load_at(stream, limit_field, Regions::STREAM_HEADERS);
        let next = self.emit(Op::Add, &[position, size]);
        // The routine fails before it looks at the element, which therefore need not be in memory.
        let null = self.function.constant(0);
        self.check_for(routine, &[stream, null, size], Predicate::BELOW_OR_EQUAL, next, limit);
        self.store_at(stream, field, Regions::STREAM_HEADERS, next);
        self.element(stream, position, STREAM_HEADER)
    }

    fn copy(&mut self, from: Value, to: Value, size: u32) {
        for access in self.pieces(size, Regions::DATA) {
            let piece = self.emit(Op::Load(access), &[from]);
            self.emit(Op::Store(access), &[to, piece]);
        }
    }

    pub(super) fn clear(&mut self, object: Value, size: u32, regions: Regions) {
        let zero = self.function.constant(0);
        for access in self.pieces(size, regions) {
            self.emit(Op::Store(access), &[object, zero]);
        }
    }

    /// The size is one byte or whole words.
    fn pieces(&self, size: u32, regions: Regions) -> impl Iterator<Item = Access> + use<> {
        let (width, regions) = (if size == 1 { Width::Byte } else { Width::Word }, self.regions(regions));
        (0..size as i32).step_by(4).map(move |offset| Access { offset, width, regions })
    }

    pub(super) fn call_routine(&mut self, routine: Routine, arguments: &[Value], writes: Regions) {
        let call = Call { callee: Callee::Routine(routine), writes: self.regions(writes), named: None };
        self.emit(Op::Call(call), arguments);
    }
}
