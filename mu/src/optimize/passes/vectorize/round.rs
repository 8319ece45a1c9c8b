//! Writes one round of the vector loop: the work of several iterations.
//!
//! In wide lanes a node takes several registers, its *parts*. Each part is computed only when it is needed, so that few
//! are live at once.

use rustc_hash::FxHashMap;
use subx::x86::{self, Float, Number, Packed};

use super::Plan;
use super::graph::{Kind, NodeId, SIGNED_HALF};
use super::lanes::{Gathering, Lane};
use super::memory::Stream;
use super::sse::{Sse, on_floats};
use super::translate::Reduction;
use crate::optimize::ir::{Access, At, Op, Predicate, VECTOR, Value, Width};
use crate::optimize::passes::facts::Range;

pub struct Round<'a, 'f> {
    pub plan: &'a Plan<'a>,
    pub sse: Sse<'f>,
    /// Each counter of the old loop, and what stands for it in the round's first iteration.
    pub counters: FxHashMap<Value, Value>,
    pub parts: FxHashMap<(NodeId, Lane, i32), Value>,
}

/// Memory.
impl Round<'_, '_> {
    /// The parts in the order of their iterations.
    fn parts_of(&self, lane: Lane) -> Vec<i32> {
        let mut parts: Vec<i32> = (0..self.plan.iterations * lane.bytes() / VECTOR as i32).collect();
        if self.plan.streams.descend {
            parts.reverse();
        }
        parts
    }

    pub fn store(&mut self, store: &Stream, stored: NodeId) {
        let (plan, lane) = (self.plan, Lane::of_size(store.element_size()));
        let earlier = plan.streams.all.iter().take_while(|it| it.value != store.value);
        let endangered =
            earlier.filter(|it| it.conflicts_with(store)).filter_map(|it| plan.graph.find(Kind::Memory(it.value)));
        let endangered: Vec<NodeId> = endangered.filter(|&load| plan.lanes.is_wanted(load)).collect();
        for part in self.parts_of(lane) {
            let vector = self.part(stored, lane, part);
            for &load in &endangered {
                self.part(load, lane, part);
            }
            let (address, access) = self.place(store.value, part);
            let location = self.sse.function.location(store.value);
            self.sse.function.insert(At::End(self.sse.block), Op::Store(access), &[address, vector], location);
        }
    }

    /// Where one part of a stream is. Parts are numbered from the lowest address.
    fn place(&mut self, stream: Value, part: i32) -> (Value, Access) {
        let function = &*self.sse.function;
        let (address, access) = (function.operand(stream, 0), function.op(stream).access().expect("it is an access"));
        let lowest = if self.plan.streams.descend { (1 - self.plan.iterations) * access.width.bytes() } else { 0 };
        (self.address(address), Access { width: Width::Vector, ..access.moved_by(lowest + part * VECTOR as i32) })
    }

    /// A copy of a value that only counters change.
    pub fn address(&mut self, value: Value) -> Value {
        if self.plan.counted.is_invariant(self.sse.function, value) {
            return value;
        }
        if let Some(&counter) = self.counters.get(&value) {
            return counter;
        }
        let (op, (left, right)) = (self.sse.function.op(value), self.sse.function.pair(value));
        let operands = [self.address(left), self.address(right)];
        self.sse.write(op, &operands)
    }
}

/// Nodes.
impl Round<'_, '_> {
    fn part(&mut self, id: NodeId, lane: Lane, part: i32) -> Value {
        if let Some(&vector) = self.parts.get(&(id, lane, part)) {
            return vector;
        }
        let Plan { graph, lanes, .. } = self.plan;
        let vector = match graph.nodes[id].kind {
            Kind::Number(number) => self.sse.number(number, lane),
            Kind::Invariant(value) => self.invariant(value, lane),
            Kind::Counter(phi, step) => self.counter(phi, step, lane, part),
            _ if lane > lanes.of(id) => {
                let whole = self.part(id, lane.narrower(), part / 2);
                self.sse.widen(whole, lane.narrower(), graph.range(id), part % 2 == 1)
            }
            _ if lane < lanes.of(id) => {
                let halves = [0, 1].map(|half| self.part(id, lane.wider(), 2 * part + half));
                self.sse.narrow(halves, lane.wider(), lanes.held(graph, id))
            }
            _ => self.compute(id, lane, part),
        };
        self.parts.insert((id, lane, part), vector);
        // Both halves of widened bytes go on together, or all the bytes would have to wait for the second.
        if lane == Lane::Half && lane >= lanes.of(id) && !graph.nodes[id].is_invariant {
            self.part(id, lane, part ^ 1);
        }
        vector
    }

    fn invariant(&mut self, mut value: Value, lane: Lane) -> Value {
        if !self.plan.counted.is_invariant(self.sse.function, value) {
            let (load, address) = (self.sse.function.op(value), self.sse.function.operand(value, 0));
            value = self.sse.function.insert(At::End(self.sse.setup), load, &[address], self.sse.location);
        }
        self.sse.broadcast(value, lane)
    }

    fn counter(&mut self, phi: Value, step: i32, lane: Lane, part: i32) -> Value {
        let (count, last) = (VECTOR as i32 / lane.bytes(), self.plan.iterations - 1);
        let iteration = |position: i32| if self.plan.streams.descend { last - position } else { position };
        let leads: Vec<i32> = (part * count..(part + 1) * count).map(|it| step.wrapping_mul(iteration(it))).collect();
        let (first, leads) = (self.sse.broadcast(self.counters[&phi], lane), self.sse.numbers(&leads, lane));
        self.sse.arithmetic(Op::Add, lane, first, leads)
    }

    fn compute(&mut self, id: NodeId, lane: Lane, part: i32) -> Value {
        let node = &self.plan.graph.nodes[id];
        match (node.kind, &node.operands[..]) {
            (Kind::Memory(stream), _) => {
                let (address, access) = self.place(stream, part);
                self.sse.function.insert(At::End(self.sse.block), Op::Load(access), &[address], self.sse.location)
            }
            (Kind::Saturate, &[operand]) => self.saturate(id, operand, lane, part),
            (Kind::Select, &[mask, then, otherwise]) => self.select(mask, then, otherwise, lane, part),
            (Kind::Apply(op), &[operand, count]) if op.is_shift() => self.shift(id, op, operand, count, part),
            (Kind::Apply(op), &[operand]) => {
                let operand = self.part(operand, lane, part);
                self.sse.instruction(on_floats(op), &[operand])
            }
            (kind, &[left, right]) => {
                let ranges = [left, right].map(|operand| self.plan.graph.range(operand));
                let (left, right) = (self.part(left, lane, part), self.part(right, lane, part));
                self.binary(kind, lane, ranges, left, right)
            }
            (kind, _) => unreachable!("{kind:?} is a leaf, or is gathered"),
        }
    }

    fn binary(&mut self, kind: Kind, lane: Lane, [a, b]: [Range; 2], left: Value, right: Value) -> Value {
        let (sse, hull) = (&mut self.sse, a.hull(b));
        match kind {
            Kind::Min | Kind::Max => sse.extreme(kind == Kind::Min, lane, hull, left, right),
            Kind::Equal => sse.packed(Packed::Equal, lane, left, right),
            Kind::Greater if hull.is_within(lane.signed()) => sse.packed(Packed::Greater, lane, left, right),
            // SSE2 compares only with sign, so the least number is moved to where a lane's least is.
            Kind::Greater | Kind::Above => {
                let least = if kind == Kind::Above { 0 } else { hull.least };
                let bias = sse.number((lane.signed().least - least) as i32, lane);
                let [left, right] = [left, right].map(|operand| sse.arithmetic(Op::Add, lane, operand, bias));
                sse.packed(Packed::Greater, lane, left, right)
            }
            Kind::FloatTest(test) => {
                let test = sse.function.constant(test as i32);
                sse.instruction(x86::Op::Float(Float::Mask, Number::Single), &[left, right, test])
            }
            // These two work on the low end of a wider lane, and leave its zeros.
            Kind::HighHalf => sse.packed(Packed::MultiplyHighUnsigned, Lane::Half, left, right),
            Kind::Saturating(op) => {
                let operation = if op == Op::Add { Packed::AddUnsigned } else { Packed::SubtractUnsigned };
                sse.packed(operation, Lane::Byte, left, right)
            }
            // The high halves are multiplied too, but one of them is zero.
            Kind::Apply(Op::Multiply)
                if lane == Lane::Word && hull.is_within(SIGNED_HALF) && (a.is_natural() || b.is_natural()) =>
            {
                sse.packed(Packed::MultiplyAdd, lane, left, right)
            }
            Kind::Apply(Op::MultiplyHighUnsigned) => sse.high_products(left, right),
            Kind::Apply(op) => sse.arithmetic(op, lane, left, right),
            _ => unreachable!("{kind:?} has no two operands"),
        }
    }

    fn shift(&mut self, id: NodeId, op: Op, operand: NodeId, count: NodeId, part: i32) -> Value {
        let Plan { graph, lanes, .. } = self.plan;
        let (lane, operand) = (lanes.of(id), self.part(operand, lanes.of(id), part));
        let shift = match op {
            Op::ShiftLeft => Packed::ShiftLeft,
            Op::ShiftRightSigned if !lanes.held(graph, id).is_natural() => Packed::ShiftRightSigned,
            _ => Packed::ShiftRight,
        };
        if let Some(count) = graph.as_number(count) {
            return self.sse.shift_by_number(shift, lane, operand, count);
        }
        // The count is all of the low 64 bits.
        let counts = self.part(count, Lane::Word, 0);
        let others = VECTOR as i32 - Lane::Word.bytes();
        let count = self.sse.packed_with_number(Packed::ShiftBytesRight, Lane::Byte, counts, others);
        self.sse.packed(shift, lane, operand, count)
    }

    fn select(&mut self, mask: NodeId, then: NodeId, otherwise: NodeId, lane: Lane, part: i32) -> Value {
        let numbers = (self.plan.graph.as_number(then), self.plan.graph.as_number(otherwise));
        let [mask, then, otherwise] = [mask, then, otherwise].map(|operand| self.part(operand, lane, part));
        match numbers {
            (_, Some(0)) => self.sse.on_pairs_of_words(Packed::And, mask, then),
            (Some(0), _) => self.sse.on_pairs_of_words(Packed::AndNot, mask, otherwise),
            (Some(-1), _) => self.sse.on_pairs_of_words(Packed::Or, mask, otherwise),
            _ => self.sse.select(mask, then, otherwise),
        }
    }

    fn saturate(&mut self, id: NodeId, operand: NodeId, lane: Lane, part: i32) -> Value {
        if lane == Lane::Word {
            let words = self.part(operand, lane, part);
            let halves = self.sse.packed(Packed::PackSigned, Lane::Word, words, words);
            let bytes = self.sse.packed(Packed::PackUnsigned, Lane::Half, halves, halves);
            let halves = self.sse.widen(bytes, Lane::Byte, Range::BYTE, false);
            return self.sse.widen(halves, Lane::Half, Range::BYTE, false);
        }
        let [low, high] = [2 * part, 2 * part + 1].map(|part| {
            if self.plan.lanes.of_operand(&self.plan.graph, id, 0) == Lane::Half {
                return self.part(operand, Lane::Half, part);
            }
            let [low, high] = [2 * part, 2 * part + 1].map(|part| self.part(operand, Lane::Word, part));
            self.sse.packed(Packed::PackSigned, Lane::Word, low, high)
        });
        self.sse.packed(Packed::PackUnsigned, Lane::Half, low, high)
    }
}

/// Reductions. Each has a vector as its *accumulator*, whose lanes are combined after the loop.
impl Round<'_, '_> {
    pub fn empty_accumulator(&mut self, (reduction, gathering): (Reduction, Gathering)) -> Value {
        let range = self.plan.graph.range(reduction.term);
        let neutral = match reduction.combination {
            Kind::Min => range.most as i32,
            Kind::Max => range.least as i32,
            Kind::Apply(Op::And) => -1,
            _ => 0,
        };
        self.sse.number(neutral, gathering.lane())
    }

    /// The parts are combined first, so that a round waits only once for the one before.
    pub fn gather(&mut self, accumulator: Value, (reduction, gathering): (Reduction, Gathering)) -> Value {
        let inputs = gathering.inputs(reduction.term);
        let mut total = None;
        for part in self.parts_of(inputs[0].1) {
            let vectors: Vec<Value> = inputs.iter().map(|&(id, lane)| self.part(id, lane, part)).collect();
            let terms = match gathering {
                Gathering::Plain(_) => vectors[0],
                Gathering::SumOfBytes => {
                    let zero = self.sse.number(0, Lane::Byte);
                    self.sse.on_pairs_of_words(Packed::SumOfDifferences, vectors[0], zero)
                }
                Gathering::SumOfProducts(..) => {
                    self.sse.packed(Packed::MultiplyAdd, Lane::Word, vectors[0], vectors[1])
                }
            };
            total = Some(total.map_or(terms, |total| self.combine(reduction, gathering.lane(), total, terms)));
        }
        self.combine(reduction, gathering.lane(), total.expect("there is a part"), accumulator)
    }

    fn combine(&mut self, reduction: Reduction, lane: Lane, left: Value, right: Value) -> Value {
        self.binary(reduction.combination, lane, [self.plan.graph.range(reduction.term); 2], left, right)
    }

    /// Combines the lanes of an accumulator, and the value that its phi had before the loop.
    pub fn total(
        &mut self,
        mut accumulator: Value,
        before: Value,
        (reduction, gathering): (Reduction, Gathering),
    ) -> Value {
        let (lane, mut size) = (gathering.lane(), VECTOR as i32);
        while size > lane.bytes() {
            size /= 2;
            let upper = self.sse.packed_with_number(Packed::ShiftBytesRight, Lane::Byte, accumulator, size);
            accumulator = self.combine(reduction, lane, accumulator, upper);
        }
        let word = self.sse.instruction(x86::Op::Movd, &[accumulator]);
        let spare = Lane::Word.bits() - lane.bits();
        let is_natural = self.plan.graph.range(reduction.term).is_natural();
        let raised = self.sse.with_number(Op::ShiftLeft, word, spare);
        let total = self.sse.with_number(if is_natural { Op::ShiftRight } else { Op::ShiftRightSigned }, raised, spare);
        match reduction.combination {
            Kind::Apply(op) => self.sse.write(op, &[before, total]),
            kind => {
                self.sse.write(Op::Select(Predicate::LESS.when(kind == Kind::Min)), &[total, before, total, before])
            }
        }
    }
}
