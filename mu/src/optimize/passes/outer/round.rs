//! Writes one round: a copy of the nest, in which a linear value is that of the first lane, and any other takes vectors.

use rustc_hash::FxHashMap;
use subx::x86::Packed;

use super::plan::{LANES_OF_VECTOR, Plan, Shape, UNIFORM};
use crate::optimize::ir::{
    Access, At, Block, COUNT_MASK, Class, Comparison, Edge, Op, Operands, Predicate, VECTOR, Value, WORD, Width,
};
use crate::optimize::passes::vectorize::lanes::Lane;
use crate::optimize::passes::vectorize::sse::{Sse, on_floats};

pub struct Round<'a, 'f> {
    plan: &'a Plan<'a>,
    sse: Sse<'f>,
    /// Runs once, before all rounds.
    setup: Block,
    /// Where a round goes that is given up.
    abandoned: Block,
    blocks: FxHashMap<Block, Block>,
    scalars: FxHashMap<Value, Value>,
    /// Those of the lowest lanes come first.
    vectors: FxHashMap<Value, Operands>,
}

impl<'a, 'f> Round<'a, 'f> {
    /// `counters` has what stands for each phi of the nest's header.
    pub fn new(
        plan: &'a Plan,
        sse: Sse<'f>,
        counters: FxHashMap<Value, Value>,
        setup: Block,
        abandoned: Block,
    ) -> Self {
        Round {
            plan,
            sse,
            setup,
            abandoned,
            blocks: FxHashMap::default(),
            scalars: counters,
            vectors: FxHashMap::default(),
        }
    }

    /// Gives the round's last block, which has yet to be ended, and the counters of the next round.
    pub fn write(mut self) -> (Block, Operands) {
        let counted = &self.plan.counted;
        self.early(self.sse.function.operand(self.plan.store, 0));
        for &check in &self.plan.first_checks {
            let (left, right) = self.sse.function.pair(check);
            self.early(left);
            self.early(right);
            self.check(check);
        }
        self.blocks.insert(counted.header, self.sse.block);
        let inside = || counted.blocks().iter().copied().filter(|&block| block != counted.latch);
        inside().skip(1).for_each(|block| self.open(block));
        for block in inside() {
            self.sse.move_to(self.blocks[&block]);
            for value in self.sse.function.values_in(&[block]) {
                self.copy(value);
            }
        }
        let phis = self.sse.function.phis(counted.header);
        (self.sse.block, phis.into_iter().map(|phi| self.in_lane(phi, self.plan.lanes)).collect())
    }

    pub fn go_on_if(&mut self, test: Comparison, otherwise: Block) {
        let passed = self.sse.function.new_block();
        self.sse.function.branch(self.sse.block, test, [passed, otherwise], self.sse.location);
        self.sse.move_to(passed);
    }

    fn parts(&self) -> i32 {
        self.plan.lanes / LANES_OF_VECTOR
    }

    /// Makes the copy of a block, with its phis.
    fn open(&mut self, block: Block) {
        let copy = self.sse.function.new_block();
        self.blocks.insert(block, copy);
        self.sse.move_to(copy);
        for phi in self.sse.function.phis(block) {
            if self.plan.shape(phi) == Shape::Varying {
                let vectors = (0..self.parts()).map(|_| self.sse.phi(Class::Vector)).collect();
                self.vectors.insert(phi, vectors);
            } else {
                self.scalars.insert(phi, self.sse.phi(self.sse.function.class(phi)));
            }
        }
    }

    /// Copies a value that follows from the counters, with all that it needs.
    fn early(&mut self, value: Value) {
        if !self.plan.counted.is_invariant(self.sse.function, value) && !self.scalars.contains_key(&value) {
            Operands::from_slice(self.sse.function.operands(value)).into_iter().for_each(|it| self.early(it));
            self.copy(value);
        }
    }

    fn copy(&mut self, value: Value) {
        let (op, operands) = (self.sse.function.op(value), Operands::from_slice(self.sse.function.operands(value)));
        self.sse.location = self.sse.function.location(value);
        match op {
            _ if op.is_phi() || self.scalars.contains_key(&value) => {}
            Op::Jump => self.jump(self.sse.function.home(value)),
            Op::Branch(test) => self.branch(self.sse.function.home(value), test.of(operands[0], operands[1])),
            Op::Check(..) | Op::CheckNull if self.plan.first_checks.contains(&value) => {}
            Op::Check(..) | Op::CheckNull => self.check(value),
            Op::Load(access) => self.load(value, access),
            Op::Store(access) => {
                for (part, vector) in (0..).zip(self.vectors_of(operands[1])) {
                    self.insert(Op::Store(part_of(access, part)), &[self.scalar(operands[0]), vector]);
                }
            }
            _ if self.plan.shape(value) == Shape::Varying => {
                let vectors = self.compute(op, &operands);
                self.vectors.insert(value, vectors);
            }
            _ => {
                let operands: Operands = operands.iter().map(|&operand| self.scalar(operand)).collect();
                let copy = self.insert(op, &operands);
                self.scalars.insert(value, copy);
            }
        }
    }

    fn insert(&mut self, op: Op, operands: &[Value]) -> Value {
        self.sse.function.insert(At::End(self.sse.block), op, operands, self.sse.location)
    }

    fn jump(&mut self, from: Block) {
        let (edge, mut arguments) = (self.sse.function.target(Edge::jump_from(from)), Operands::new());
        for phi in self.sse.function.phis(edge.block) {
            let argument = self.sse.function.argument(phi, edge);
            match self.plan.shape(phi) {
                Shape::Varying => arguments.extend(self.vectors_of(argument)),
                Shape::Linear(_) => arguments.push(self.scalar(argument)),
            }
        }
        self.sse.function.jump(self.sse.block, self.blocks[&edge.block], &arguments, self.sse.location);
    }

    /// That of the nest's own bottom is left out.
    fn branch(&mut self, from: Block, Comparison { predicate, left, right }: Comparison) {
        if from != self.plan.counted.bottom(self.sse.function) {
            let targets = [true, false].map(|holds| self.sse.function.target(Edge::branch_from(from, holds)).block);
            let (test, targets) =
                (predicate.of(self.scalar(left), self.scalar(right)), targets.map(|it| self.blocks[&it]));
            self.sse.function.branch(self.sse.block, test, targets, self.sse.location);
        }
    }

    /// No length reaches 2^31, so an index that is in bounds in the first lane and in the last is so in all.
    fn check(&mut self, check: Value) {
        let null = self.sse.function.constant(0);
        let is_not_null = Predicate::UNEQUAL.of(self.sse.function.operand(check, 0), null);
        let Comparison { predicate, left, right } = self.sse.function.comparison(check).unwrap_or(is_not_null);
        self.go_on_if(predicate.of(self.scalar(left), self.scalar(right)), self.abandoned);
        if self.plan.shape(left) != UNIFORM {
            let last = self.in_lane(left, self.plan.lanes - 1);
            self.go_on_if(predicate.of(last, self.scalar(right)), self.abandoned);
        }
    }

    fn load(&mut self, load: Value, access: Access) {
        let address = self.scalar(self.sse.function.operand(load, 0));
        let is_uniform = self.plan.shape(self.sse.function.operand(load, 0)) == UNIFORM;
        if self.plan.endangers(self.sse.function, load) {
            self.require_unchanged(address, access, is_uniform);
        }
        if is_uniform {
            let copy = self.insert(Op::Load(access), &[address]);
            self.scalars.insert(load, copy);
        } else {
            let vectors =
                (0..self.parts()).map(|part| self.insert(Op::Load(part_of(access, part)), &[address])).collect();
            self.vectors.insert(load, vectors);
        }
    }

    /// Gives the round up if some lane would load what an earlier lane stores.
    fn require_unchanged(&mut self, address: Value, access: Access, is_uniform: bool) {
        let store = self.sse.function.op(self.plan.store).access().expect("it is a store");
        let (word, size) = (WORD.cast_signed(), self.plan.lanes * WORD.cast_signed());
        // How far the load may start from the store, at the least and at the most, for that to happen.
        let (least, most) = if is_uniform { (1 - word, size - 1) } else { (1 - size, -1) };
        let stored = self.scalar(self.sse.function.operand(self.plan.store, 0));
        let lowest =
            self.sse.with_number(Op::Add, stored, store.offset.wrapping_sub(access.offset).wrapping_add(least));
        let (lead, span) = (self.sse.write(Op::Subtract, &[address, lowest]), self.sse.function.constant(most - least));
        self.go_on_if(Predicate::ABOVE.of(lead, span), self.abandoned);
    }

    fn compute(&mut self, op: Op, operands: &[Value]) -> Operands {
        let left = self.vectors_of(operands[0]);
        let shift = match op {
            Op::BitsToFloat | Op::FloatToBits => return left,
            _ if operands.len() == 1 => {
                return left.into_iter().map(|it| self.sse.instruction(on_floats(op), &[it])).collect();
            }
            Op::ShiftLeft => Packed::ShiftLeft,
            Op::ShiftRight => Packed::ShiftRight,
            Op::ShiftRightSigned => Packed::ShiftRightSigned,
            _ => {
                let pairs = left.into_iter().zip(self.vectors_of(operands[1]));
                return pairs.map(|(left, right)| self.sse.arithmetic(op, Lane::Word, left, right)).collect();
            }
        };
        let count = self.sse.function.as_constant(operands[1]).expect("the plan allows no other count") & COUNT_MASK;
        left.into_iter().map(|vector| self.sse.shift_by_number(shift, Lane::Word, vector, count)).collect()
    }

    /// A linear value, as the first lane has it.
    fn scalar(&self, value: Value) -> Value {
        self.scalars.get(&value).copied().unwrap_or(value)
    }

    fn in_lane(&mut self, value: Value, lane: i32) -> Value {
        let Shape::Linear(stride) = self.plan.shape(value) else { unreachable!("only a linear value has one scalar") };
        self.sse.with_number(Op::Add, self.scalar(value), stride.wrapping_mul(lane))
    }

    fn vectors_of(&mut self, value: Value) -> Operands {
        let Shape::Linear(stride) = self.plan.shape(value) else { return self.vectors[&value].clone() };
        let here = self.sse.block;
        if self.plan.counted.is_invariant(self.sse.function, value) {
            self.sse.move_to(self.setup);
        }
        let first = self.sse.broadcast(self.scalar(value), Lane::Word);
        self.sse.move_to(here);
        let in_part = |part: i32| {
            if stride == 0 {
                return first;
            }
            let lanes = part * LANES_OF_VECTOR..(part + 1) * LANES_OF_VECTOR;
            let leads = self.sse.numbers(&lanes.map(|lane| stride.wrapping_mul(lane)).collect::<Vec<_>>(), Lane::Word);
            self.sse.arithmetic(Op::Add, Lane::Word, first, leads)
        };
        (0..self.plan.lanes / LANES_OF_VECTOR).map(in_part).collect()
    }
}

fn part_of(access: Access, part: i32) -> Access {
    Access { width: Width::Vector, ..access.moved_by(part * VECTOR.cast_signed()) }
}
