//! Loop versioning. Where an index moves by the same amount in each round of a counted loop, a few tests before the
//! loop can show that it stays in bounds. The loop then runs without that check.
//!
//! If a test fails, a copy of the loop runs instead, with all its checks. So an error comes in the same round as
//! before.

use super::fallback::Fallback;
use crate::optimize::ir::counted::Counted;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Effects, Function, Op, Predicate, Setter, Value, evaluate};
use crate::optimize::ssa;
use crate::program::runtime::Routine;

const LARGEST_VERSIONED_LOOP: usize = 160;
/// How many instructions deep an index is followed.
const DEEPEST_INDEX: u32 = 5;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let counted: Vec<Counted> = flow.inner_loops().filter_map(|id| Counted::of(function, &flow, id)).collect();
    let guarded: Vec<_> = counted.into_iter().filter_map(|counted| guard(function, &dominators, counted)).collect();
    for (fallback, checks) in &guarded {
        fallback.copy_loop(function);
        checks.iter().for_each(|&check| function.remove(check));
    }
    ssa::construct(function);
    !guarded.is_empty()
}

/// Puts tests before a loop, and gives the checks that they make needless.
fn guard(function: &mut Function, dominators: &Dominators, counted: Counted) -> Option<(Fallback, Vec<Value>)> {
    let mut checks = function.values_in(counted.blocks());
    let has_call = checks.iter().any(|&value| function.op(value).has(Effects::SIDE_EFFECTS));
    (checks.len() <= LARGEST_VERSIONED_LOOP && !has_call).then_some(())?;
    // A check that some rounds skip may well be out of bounds in those.
    checks.retain(|&value| {
        matches!(function.op(value), Op::Check(Predicate::BELOW, Routine::IndexFailed | Routine::OffsetFailed))
            && counted.is_invariant(function, function.operand(value, 1))
            && function.block_of(value).is_some_and(|block| dominators.dominates(block, counted.latch))
    });
    checks.first()?;

    let mut prover = Prover { function, counted, tests: Vec::new() };
    let reach = prover.reach()?;
    checks.retain(|&check| prover.prove(check, &reach).is_some());
    checks.first()?;

    let tests = prover.tests;
    Some((Fallback::unless(function, &counted, &tests), checks))
}

/// How far a loop goes.
struct Reach {
    /// 1 if the counter rises, and -1 if it falls.
    direction: i32,
    /// The counter gets no further than this from where it starts. It is unsigned.
    span: Value,
    /// Nor does it get beyond this.
    last: Value,
    pace: Pace,
}

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// The span counts the rounds too.
    ByOne,
    /// The counter reaches the end of its span.
    Exact,
    /// It may stop short, and so a neighbour of the end may be out of bounds in a correct program.
    Inexact,
}

/// A value is `start + stride * n`, modulo 2^32, when the counter has moved by n.
#[derive(Clone, Copy)]
struct Trend {
    start: Value,
    stride: Value,
}

/// Computes before the loop, and collects the tests on which its conclusions rest.
struct Prover<'a> {
    function: &'a mut Function,
    counted: Counted<'a>,
    tests: Vec<(Predicate, Value, Value)>,
}

impl Prover<'_> {
    fn is_invariant(&self, value: Value) -> bool {
        self.counted.is_invariant(self.function, value)
    }

    fn make(&mut self, op: Op, left: Value, right: Value) -> Value {
        let constants = self.function.as_constant(left).zip(self.function.as_constant(right));
        match constants.and_then(|(left, right)| evaluate(op, &[left, right])) {
            Some(number) => self.function.constant(number),
            None => self.function.insert_before(self.function.terminator(self.counted.before), op, &[left, right]),
        }
    }

    fn with_number(&mut self, op: Op, left: Value, right: i32) -> Value {
        let right = self.function.constant(right);
        self.make(op, left, right)
    }

    fn reach(&mut self) -> Option<Reach> {
        let Counted { test, counter, limit, .. } = self.counted;
        let (first, step) = (self.counted.first(self.function, counter), self.counted.step(self.function, counter)?);
        let (test, direction) = match (test, self.function.as_constant(step)) {
            (Predicate::UNEQUAL, Some(1)) => (Predicate::LESS, 1),
            (Predicate::UNEQUAL, Some(-1)) => (Predicate::GREATER, -1),
            (Predicate::LESS | Predicate::LESS_OR_EQUAL, None | Some(1..)) => (test, 1),
            (Predicate::GREATER | Predicate::GREATER_OR_EQUAL, Some(..0)) => (test, -1),
            _ => return None,
        };
        let last = self.with_number(Op::Subtract, limit, if test.holds(0, 0) { 0 } else { direction });
        let (low, high) = if direction == 1 { (first, last) } else { (last, first) };
        let mut span = self.make(Op::Subtract, high, low);
        let pace = match self.function.as_constant(step).map(i32::unsigned_abs) {
            Some(1) => Pace::ByOne,
            Some(size) if size.is_power_of_two() => {
                span = self.with_number(Op::And, span, size.wrapping_neg() as i32);
                Pace::Exact
            }
            _ => Pace::Inexact,
        };
        self.tests.push((test, first, limit));
        // The counter must not wrap as it passes the limit.
        if pace != Pace::ByOne || test.holds(0, 0) {
            let (onward, zero) =
                (if direction == 1 { Predicate::GREATER } else { Predicate::LESS }, self.function.constant(0));
            let beyond = self.make(Op::Add, last, step);
            self.tests.extend([(onward, step, zero), (onward, beyond, last)]);
        }
        Some(Reach { direction, span, last, pace })
    }

    fn trend(&mut self, value: Value, reach: &Reach, depth: u32) -> Option<Trend> {
        if self.is_invariant(value) {
            return Some(Trend { start: value, stride: self.function.constant(0) });
        }
        let op = self.function.op(value);
        if op.is_phi() {
            let stride = match self.counted.step(self.function, value)? {
                _ if value == self.counted.counter => self.function.constant(reach.direction),
                step => Some(step).filter(|_| reach.pace == Pace::ByOne)?,
            };
            return Some(Trend { start: self.counted.first(self.function, value), stride });
        }
        (matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::ShiftLeft) && depth > 0).then_some(())?;
        let (first, second) = self.function.pair(value);
        let (left, right) = (self.trend(first, reach, depth - 1)?, self.trend(second, reach, depth - 1)?);
        let stride = match op {
            Op::Add | Op::Subtract => self.make(op, left.stride, right.stride),
            _ if self.is_invariant(second) => self.make(op, left.stride, second),
            Op::Multiply if self.is_invariant(first) => self.make(op, right.stride, first),
            _ => return None,
        };
        Some(Trend { start: self.make(op, left.start, right.start), stride })
    }

    /// Adds the tests under which a check always passes.
    fn prove(&mut self, check: Value, reach: &Reach) -> Option<()> {
        let (index, length) = self.function.pair(check);
        if index == self.counted.counter && reach.pace != Pace::Exact {
            let first = self.counted.first(self.function, index);
            self.tests.extend([(Predicate::BELOW, first, length), (Predicate::BELOW, reach.last, length)]);
            return Some(());
        }
        (reach.pace != Pace::Inexact).then_some(())?;
        let Trend { start, stride } = self.trend(index, reach, DEEPEST_INDEX)?;
        let falls = self.function.as_constant(stride).is_some_and(i32::is_negative);
        let size = self.with_number(Op::Multiply, stride, if falls { -1 } else { 1 });
        if self.function.as_constant(size) != Some(1) {
            // A negative product then fails the last test, since no length reaches 2^31.
            let (zero, fits) = (self.function.constant(0), Predicate::OVERFLOW.set_by(Setter::Product).negated());
            self.tests.extend([(Predicate::GREATER_OR_EQUAL, reach.span, zero), (fits, reach.span, size)]);
        }
        let (distance, room) = (self.make(Op::Multiply, reach.span, size), self.make(Op::Subtract, length, start));
        let stays_inside =
            if falls { (Predicate::BELOW_OR_EQUAL, distance, start) } else { (Predicate::BELOW, distance, room) };
        self.tests.extend([(Predicate::BELOW, start, length), stays_inside]);
        Some(())
    }
}
