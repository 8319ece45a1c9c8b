//! Loop versioning. Where an index moves by the same amount in each iteration of a counted loop, a few tests before the
//! loop can show that it stays in bounds. The loop then runs without that check.
//!
//! ```text
//!                                           if first < length and n - 1 < length, without sign
//! do { check i < length; ... }        =>      do { ... } while ++i < n
//! while ++i < n                             else
//!                                             do { check i < length; ... } while ++i < n
//! ```
//!
//! An index that moves one way without wrapping, and is in bounds at both ends, is in bounds throughout. If a test
//! fails, a copy of the loop runs instead, with all its checks, so an error comes in the same iteration as before.

use super::divide::reciprocal;
use super::fallback::Fallback;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Comparison, Function, Op, Predicate, Value, evaluate};
use crate::optimize::ssa;
use crate::program::runtime::Routine;

const LARGEST_VERSIONED_LOOP: usize = 160;
/// A loop with an early exit is often short, and then the tests before it would cost more than one check does.
const FEWEST_CHECKS_WITH_EARLY_EXIT: usize = 2;
/// How many instructions deep an index is followed.
const DEEPEST_INDEX: u32 = 5;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let mut guarded = Vec::new();
    let loops: Vec<_> = flow.inner_loops().filter_map(|id| CountedLoop::with_any_exits(function, &flow, id)).collect();
    for counted in loops {
        guarded.extend(guard(function, &dominators, counted));
    }
    for (fallback, checks) in &guarded {
        fallback.copy_loop(function);
        for &check in checks {
            function.remove(check);
        }
    }
    ssa::construct(function);
    !guarded.is_empty()
}

/// Puts tests before a loop, and gives the checks that they make needless.
fn guard(function: &mut Function, dominators: &Dominators, counted: CountedLoop) -> Option<(Fallback, Vec<Value>)> {
    let mut checks = function.values_in(counted.blocks());
    if checks.len() > LARGEST_VERSIONED_LOOP || function.has_side_effects(&checks) {
        return None;
    }
    // A check that some iterations skip may well be out of bounds in those.
    checks.retain(|&value| {
        matches!(function.op(value), Op::Check(Predicate::BELOW, Routine::IndexFailed | Routine::OffsetFailed))
            && counted.is_invariant(function, function.operand(value, 1))
            && dominators.dominates(function.home(value), counted.latch)
    });
    let fewest = if counted.has_early_exit(function) { FEWEST_CHECKS_WITH_EARLY_EXIT } else { 1 };
    if checks.len() < fewest {
        return None;
    }

    let mut prover = Prover { function, counted, tests: Vec::new(), made: Vec::new() };
    let extent = prover.extent()?;
    checks.retain(|&check| prover.prove(check, &extent));
    let Prover { tests, made, .. } = prover;
    if checks.len() < fewest {
        for value in made.into_iter().rev() {
            function.remove(value);
        }
        return None;
    }
    Some((Fallback::unless(function, &counted, &tests), checks))
}

/// How far a loop's counter goes.
struct Extent {
    /// How many iterations follow the first, if the step is a constant. It is unsigned.
    repeats: Option<Value>,
    /// The counter gets no further than this. With a step above one it may stop short.
    last: Value,
}

/// A value is `start + stride * n`, modulo 2^32, after n iterations.
#[derive(Clone, Copy)]
struct Affine {
    start: Value,
    stride: Value,
}

/// Computes before the loop, and collects the tests on which its conclusions rest.
struct Prover<'a> {
    function: &'a mut Function,
    counted: CountedLoop<'a>,
    tests: Vec<Comparison>,
    /// The instructions that it has put in the preheader.
    made: Vec<Value>,
}

impl Prover<'_> {
    fn is_invariant(&self, value: Value) -> bool {
        self.counted.is_invariant(self.function, value)
    }

    fn make(&mut self, op: Op, left: Value, right: Value) -> Value {
        if let (Some(left), Some(right)) = (self.function.as_constant(left), self.function.as_constant(right))
            && let Some(number) = evaluate(op, &[left, right])
        {
            return self.function.constant(number);
        }
        let value = self.function.insert_before(self.function.terminator(self.counted.preheader), op, &[left, right]);
        self.made.push(value);
        value
    }

    fn with_number(&mut self, op: Op, left: Value, right: i32) -> Value {
        let right = self.function.constant(right);
        self.make(op, left, right)
    }

    fn extent(&mut self) -> Option<Extent> {
        let CountedLoop { test, counter, limit, .. } = self.counted;
        let (first, step) = (self.counted.first(self.function, counter), self.counted.step(self.function, counter)?);
        let (test, direction) = match (test, self.function.as_constant(step)) {
            (Predicate::UNEQUAL, Some(1)) => (Predicate::LESS, 1),
            (Predicate::UNEQUAL, Some(-1)) => (Predicate::GREATER, -1),
            (Predicate::LESS | Predicate::LESS_OR_EQUAL, None | Some(1..)) => (test, 1),
            (Predicate::GREATER | Predicate::GREATER_OR_EQUAL, Some(..0)) => (test, -1),
            _ => return None,
        };
        let includes_limit = matches!(test, Predicate::LESS_OR_EQUAL | Predicate::GREATER_OR_EQUAL);
        let last = if includes_limit { limit } else { self.with_number(Op::Subtract, limit, direction) };
        let (low, high) = if direction == 1 { (first, last) } else { (last, first) };
        let span = self.make(Op::Subtract, high, low);
        let step_size = self.function.as_constant(step).map(i32::unsigned_abs);
        self.tests.push(test.of(first, limit));
        // The counter must not wrap as it passes the limit.
        if step_size != Some(1) || includes_limit {
            let onward = if direction == 1 { Predicate::GREATER } else { Predicate::LESS };
            let (beyond, zero) = (self.make(Op::Add, last, step), self.function.constant(0));
            self.tests.extend([onward.of(step, zero), onward.of(beyond, last)]);
        }
        Some(Extent { repeats: step_size.map(|size| self.whole_steps(span, size)), last })
    }

    fn whole_steps(&mut self, span: Value, size: u32) -> Value {
        if size == 1 {
            return span;
        }
        if size.is_power_of_two() {
            return self.with_number(Op::ShiftRight, span, size.ilog2() as i32);
        }
        self.require_natural(span);
        let (factor, shift) = reciprocal(size);
        let high = self.with_number(Op::MultiplyHighUnsigned, span, factor.cast_signed());
        self.with_number(Op::ShiftRight, high, shift as i32)
    }

    fn require_natural(&mut self, value: Value) {
        let zero = self.function.constant(0);
        self.tests.push(Predicate::GREATER_OR_EQUAL.of(value, zero));
    }

    fn affine(&mut self, value: Value, depth: u32) -> Option<Affine> {
        if self.is_invariant(value) {
            return Some(Affine { start: value, stride: self.function.constant(0) });
        }
        let op = self.function.op(value);
        if op.is_phi() {
            let stride = self.counted.step(self.function, value)?;
            return Some(Affine { start: self.counted.first(self.function, value), stride });
        }
        if depth == 0 || !matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::ShiftLeft) {
            return None;
        }
        let (first, second) = self.function.pair(value);
        let (left, right) = (self.affine(first, depth - 1)?, self.affine(second, depth - 1)?);
        let stride = match op {
            Op::Add | Op::Subtract => self.make(op, left.stride, right.stride),
            Op::Multiply | Op::ShiftLeft if self.is_invariant(second) => self.make(op, left.stride, second),
            Op::Multiply if self.is_invariant(first) => self.make(op, right.stride, first),
            _ => return None,
        };
        Some(Affine { start: self.make(op, left.start, right.start), stride })
    }

    /// Adds the tests under which a check always passes, and tells whether there are such.
    fn prove(&mut self, check: Value, extent: &Extent) -> bool {
        let (index, length) = self.function.pair(check);
        let step = self.counted.constant_step(self.function, self.counted.counter);
        if index == self.counted.counter && matches!(step, None | Some(1 | -1)) {
            let first = self.counted.first(self.function, index);
            self.tests.extend([Predicate::BELOW.of(first, length), Predicate::BELOW.of(extent.last, length)]);
            return true;
        }
        let Some(repeats) = extent.repeats else { return false };
        let Some(Affine { start, stride }) = self.affine(index, DEEPEST_INDEX) else { return false };
        let falls = self.function.as_constant(stride).is_some_and(i32::is_negative);
        let speed = if falls { self.with_number(Op::Multiply, stride, -1) } else { stride };
        if self.function.as_constant(speed) != Some(1) {
            // A negative product then fails the last test, since no length reaches 2^31.
            self.require_natural(repeats);
            self.tests.push(Predicate::PRODUCT_FITS.of(repeats, speed));
        }
        let distance = self.make(Op::Multiply, repeats, speed);
        let ends_inside = if falls {
            Predicate::BELOW_OR_EQUAL.of(distance, start)
        } else {
            Predicate::BELOW.of(distance, self.make(Op::Subtract, length, start))
        };
        self.tests.extend([Predicate::BELOW.of(start, length), ends_inside]);
        true
    }
}
