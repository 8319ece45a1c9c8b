//! Builds the vector loop's blocks, and the tests that lead into it.
//!
//! ```text
//! preheader:  the tests; if one fails, go to `resume`
//! setup:      what every round needs
//! body:       one round; branch to `body` or `after`
//! after:      the totals; if no iteration is left, go to the old loop's exit
//! resume:     go to the old loop
//! ```

use rustc_hash::FxHashMap;

use super::Plan;
use super::memory::{Hazard, Stream};
use super::round::Round;
use super::sse::Sse;
use super::takeover;
use crate::optimize::ir::{Block, Class, Comparison, Edge, Function, Op, Operands, Predicate, Value};

/// A phi of the old loop's header.
#[derive(Clone, Copy)]
struct OldPhi {
    phi: Value,
    first: Value,
    /// None unless it is a counter.
    step: Option<Value>,
}

/// What the vector loop's phis take, and what those of the old loop have come to after it.
#[derive(Default)]
struct Passed {
    entering: Operands,
    repeating: Operands,
    reached: FxHashMap<Value, Value>,
}

pub fn build(function: &mut Function, plan: &Plan) {
    let (counted, location) = (&plan.counted, function.location(plan.counted.counter));
    let old_phi = |phi| OldPhi { phi, first: counted.first(function, phi), step: counted.step(function, phi) };
    let phis: Vec<OldPhi> = function.phis(counted.header).into_iter().map(old_phi).collect();
    // Only the old loop stores to a fixed place.
    let stores_move = plan.streams.all.iter().all(|stream| stream.moves || !stream.is_store);
    let results = takeover::results(function, counted).filter(|_| stores_move);

    let [tests, setup, body, latch, after, skipped] = [(); 6].map(|()| function.new_block());
    function.redirect(Edge::jump_from(counted.preheader), tests, &[]);
    let sse = Sse { function, setup: tests, block: tests, location, written: FxHashMap::default() };
    let counters = phis.iter().map(|old| (old.phi, old.first)).collect();
    let mut round = Round { plan, sse, counters, parts: FxHashMap::default() };
    let (done, conditions) = conditions(&mut round, results.is_none());
    (round.sse.setup, round.sse.block) = (setup, body);
    let (Passed { entering, repeating, reached }, goes_on) = write_rounds(&mut round, &phis, done, after);

    function.jump(tests, setup, &[], location);
    conditions.into_iter().fold(tests, |passed, condition| function.divert(passed, condition, skipped));
    function.jump(setup, body, &entering, location);
    function.branch(body, goes_on, [latch, after], location);
    function.jump(latch, body, &repeating, location);

    let resume = takeover::resume(function, counted);
    function.jump(skipped, resume, &phis.iter().map(|old| old.first).collect::<Operands>(), location);
    function.jump(after, resume, &phis.iter().map(|old| reached[&old.phi]).collect::<Operands>(), location);
    if let Some(results) = results {
        takeover::leave_if_finished(function, counted, after, &results, |phi| reached[&phi]);
    }
}

/// Fills the vector loop's block, and `after`. Also gives the test on which the loop goes round again.
fn write_rounds(round: &mut Round, phis: &[OldPhi], done: Value, after: Block) -> (Passed, Comparison) {
    let (plan, mut passed) = (round.plan, Passed::default());
    let firsts = round.counters.clone();
    let counters: Vec<(Value, Value)> = phis.iter().filter_map(|old| Some((old.phi, old.step?))).collect();
    for &(phi, _) in &counters {
        round.counters.insert(phi, round.sse.phi(Class::Int));
        passed.entering.push(firsts[&phi]);
    }
    let accumulators: Vec<Value> = plan.reductions.iter().map(|_| round.sse.phi(Class::Vector)).collect();
    passed.entering.extend(plan.reductions.iter().map(|&reduction| round.empty_accumulator(reduction)));

    for (stream, stored) in &plan.stores {
        round.store(stream, *stored);
    }
    let gathered: Vec<Value> =
        accumulators.iter().zip(&plan.reductions).map(|(&old, &reduction)| round.gather(old, reduction)).collect();
    let mut goes_on = None;
    for &(phi, step) in &counters {
        let stride = round.sse.with_number(Op::Multiply, step, plan.iterations);
        let next = round.sse.write(Op::Add, &[round.counters[&phi], stride]);
        let distance = round.sse.write(Op::Multiply, &[done, step]);
        let end = round.sse.write(Op::Add, &[firsts[&phi], distance]);
        passed.repeating.push(next);
        passed.reached.insert(phi, end);
        if phi == plan.counted.counter {
            goes_on = Some(Predicate::UNEQUAL.of(next, end));
        }
    }
    passed.repeating.extend_from_slice(&gathered);

    (round.sse.setup, round.sse.block) = (after, after);
    for (&accumulator, &(reduction, gathering)) in gathered.iter().zip(&plan.reductions) {
        passed.reached.insert(reduction.phi, round.total(accumulator, firsts[&reduction.phi], (reduction, gathering)));
    }
    (passed, goes_on.expect("the loop's own counter has a step"))
}

/// How many iterations the rounds do, and all that must hold for them to run.
fn conditions(round: &mut Round, spares_last: bool) -> (Value, Vec<Comparison>) {
    let Plan { counted, iterations, .. } = round.plan;
    let first = round.counters[&counted.counter];
    let available = takeover::available(&mut round.sse, counted, first, spares_last);
    let done = round.sse.with_number(Op::And, available, -iterations);
    let zero = round.sse.function.constant(0);
    let mut conditions = vec![counted.test.of(first, counted.limit), Predicate::UNEQUAL.of(done, zero)];
    for hazard in &round.plan.hazards {
        conditions.push(absence(round, hazard, done));
    }
    (done, conditions)
}

/// That one stream does not start less than `reach` bytes ahead of another, nor less than `slack` bytes behind it.
fn absence(round: &mut Round, hazard: &Hazard, done: Value) -> Comparison {
    let (behind, ahead, slack, reach) = match *hazard {
        Hazard::Ahead { earlier, later } => {
            (earlier, later, 0, round.sse.function.constant(round.plan.iterations * later.element_size()))
        }
        Hazard::Overwritten { store, load } => {
            let slack = store.element_size().max(load.element_size());
            let passed = round.sse.with_number(Op::Multiply, done, store.element_size());
            (store, load, slack, round.sse.with_number(Op::Add, passed, slack))
        }
    };
    let [behind, ahead] = [behind, ahead].map(|Stream { footprint, .. }| {
        let base = round.address(footprint.base);
        round.sse.with_number(Op::Add, base, footprint.access.offset)
    });
    let ends = if round.plan.streams.descend { [behind, ahead] } else { [ahead, behind] };
    let lead = round.sse.write(Op::Subtract, &ends);
    let [lead, reach] = [lead, reach].map(|distance| round.sse.with_number(Op::Add, distance, slack - 1));
    Predicate::ABOVE_OR_EQUAL.of(lead, reach)
}
