//! Finds how each value of a nest differs from lane to lane, and whether the lanes can stay together.

use rustc_hash::FxHashMap;

use crate::optimize::alias::Footprint;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Class, Function, Op, Predicate, VECTOR, Value, WORD, Width};
use crate::program::runtime::Routine;

const LARGEST_NEST: usize = 120;
/// The inner loops may carry this many vectors, which leaves as many registers to compute in.
const MOST_CARRIED_VECTORS: i32 = 4;
pub const LANES_OF_VECTOR: i32 = (VECTOR / WORD) as i32;
const ELEMENT: i32 = WORD.cast_signed();

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Each lane has this much more than the one before, so the first lane's value stands for all.
    Linear(i32),
    /// It takes vectors.
    Varying,
}

pub const UNIFORM: Shape = Shape::Linear(0);
const CONTIGUOUS: Shape = Shape::Linear(ELEMENT);

pub struct Plan<'a> {
    pub counted: CountedLoop<'a>,
    /// How many iterations a round does.
    pub lanes: i32,
    pub store: Value,
    /// The checks that every iteration makes of its counters. What has been proved of the next
    /// iteration may rest on them, so they come first.
    pub first_checks: Vec<Value>,
    shapes: FxHashMap<Value, Shape>,
}

impl<'a> Plan<'a> {
    pub fn of(function: &Function, flow: &Flow, dominators: &Dominators, counted: CountedLoop<'a>) -> Option<Self> {
        let body = function.values_in(counted.blocks());
        if body.len() > LARGEST_NEST || !counted.has_one_way_out(function) || counted.direction(function).is_none() {
            return None;
        }
        let is_always_run = |value: Value| dominators.dominates(function.home(value), counted.latch);
        let is_inner = |value: Value| flow.loop_of(function.home(value)) != Some(counted.id);
        let acts = |op: Op| op.access().is_some() || op.is_essential() && !matches!(op, Op::Jump | Op::Branch(_));
        let store = body.iter().copied().rfind(|&value| acts(function.op(value)))?;
        if !matches!(function.op(store), Op::Store(_)) || is_inner(store) || !is_always_run(store) {
            return None;
        }

        let mut plan = Plan { counted, lanes: 0, store, first_checks: Vec::new(), shapes: FxHashMap::default() };
        plan.find_shapes(function, &body)?;
        let varying_inner = body.iter().filter(|&&value| is_inner(value) && plan.shape(value) == Shape::Varying);
        let carried = varying_inner.filter(|&&value| function.op(value).is_phi()).count() as i32;
        if !(1..=MOST_CARRIED_VECTORS).contains(&carried)
            || !plan.follows_from_counters(function, function.operand(store, 0))
            || !body.iter().all(|&value| plan.is_possible(function, value))
        {
            return None;
        }
        plan.lanes = MOST_CARRIED_VECTORS / carried * LANES_OF_VECTOR;
        let checks = body.into_iter().filter(|&it| matches!(function.op(it), Op::Check(..)) && is_always_run(it));
        for check in checks {
            let (left, right) = function.pair(check);
            match [left, right].map(|operand| plan.follows_from_counters(function, operand)) {
                [true, true] => plan.first_checks.push(check),
                [true, false] if plan.shape(left) != UNIFORM => return None,
                _ => {}
            }
        }
        Some(plan)
    }

    /// What is computed before the nest is uniform.
    pub fn shape(&self, value: Value) -> Shape {
        self.shapes.get(&value).copied().unwrap_or(UNIFORM)
    }

    /// Whether the round's store could change what a load finds.
    pub fn endangers(&self, function: &Function, load: Value) -> bool {
        let footprints = Footprint::of(function, self.store).zip(Footprint::of(function, load));
        footprints.is_some_and(|(store, load)| store.may_share_object(&load))
    }

    /// A phi is taken to be like its first value, until a way round its loop shows otherwise.
    fn find_shapes(&mut self, function: &Function, body: &[Value]) -> Option<()> {
        let counters = function.phis(self.counted.header);
        for &phi in &counters {
            self.shapes.insert(phi, Shape::Linear(self.counted.constant_step(function, phi)?));
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &value in &body[counters.len()..] {
                let (old, new) = (self.shapes.get(&value).copied(), self.derive(function, value));
                let shape = if old.is_some_and(|old| old != new) { Shape::Varying } else { new };
                has_changed |= self.shapes.insert(value, shape) != Some(shape);
            }
        }
        Some(())
    }

    fn derive(&self, function: &Function, value: Value) -> Shape {
        use Shape::{Linear, Varying};
        let (op, operands) = (function.op(value), function.operands(value));
        let is_known = |it: &&Value| self.shapes.contains_key(it) || self.counted.is_invariant(function, **it);
        let shapes: Vec<Shape> = operands.iter().filter(is_known).map(|&operand| self.shape(operand)).collect();
        let number = operands.get(1).and_then(|&right| function.as_constant(right));
        match (op, &shapes[..], number) {
            _ if shapes.iter().all(|&shape| shape == UNIFORM) => UNIFORM,
            (Op::Phi(_), &[first, ..], _) if shapes.iter().all(|&shape| shape == first) => first,
            (Op::Add | Op::Offset, &[Linear(left), Linear(right)], _) => Linear(left.wrapping_add(right)),
            (Op::Subtract, &[Linear(left), Linear(right)], _) => Linear(left.wrapping_sub(right)),
            (Op::Multiply, &[Linear(left), _], Some(factor)) => Linear(left.wrapping_mul(factor)),
            (Op::ShiftLeft, &[Linear(left), _], Some(count)) => Linear(left.wrapping_shl(count.cast_unsigned())),
            _ => Varying,
        }
    }

    /// Whether it can be computed at the start of a round.
    fn follows_from_counters(&self, function: &Function, value: Value) -> bool {
        let (mut pending, mut room) = (vec![value], LARGEST_NEST);
        while let Some(value) = pending.pop() {
            if self.counted.is_invariant(function, value) || function.is_phi_of(value, self.counted.header) {
                continue;
            }
            if !function.op(value).is_pure() || self.shape(value) == Shape::Varying || room == 0 {
                return false;
            }
            pending.extend(function.operands(value));
            room -= 1;
        }
        true
    }

    /// Whether a round can do for all lanes what this instruction does for one.
    fn is_possible(&self, function: &Function, value: Value) -> bool {
        let (op, operands) = (function.op(value), function.operands(value));
        let shape = |index: usize| self.shape(operands[index]);
        let walks_words = |width: Width| matches!(width, Width::Word | Width::Float) && shape(0) == CONTIGUOUS;
        match op {
            Op::Phi(class) => class != Class::Vector && operands.len() > 1,
            Op::Jump => true,
            Op::Branch(_) if function.home(value) == self.counted.bottom(function) => true,
            Op::Check(Predicate::BELOW, Routine::IndexFailed | Routine::OffsetFailed) => {
                matches!(shape(0), Shape::Linear(0..=ELEMENT)) && shape(1) == UNIFORM
            }
            Op::Branch(_) | Op::Check(..) => shape(0) == UNIFORM && shape(1) == UNIFORM,
            Op::CheckNull => shape(0) == UNIFORM,
            Op::Load(access) => shape(0) == UNIFORM && access.width != Width::Vector || walks_words(access.width),
            Op::Store(access) => value == self.store && walks_words(access.width),
            _ if !op.is_pure() => false,
            _ if self.shape(value) != Shape::Varying => true,
            Op::Add | Op::Subtract | Op::Multiply | Op::And | Op::Or | Op::Xor => true,
            Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightSigned => function.as_constant(operands[1]).is_some(),
            Op::Compare(_) | Op::Select(_) => false,
            _ => op.is_on_floats(),
        }
    }
}
