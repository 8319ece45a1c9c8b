//! Builds the vector loop's blocks, and the tests that lead into it.
//!
//! ```text
//! preheader:  the tests; if one fails, go to `resume`
//! setup:      what every round needs
//! round:      ...; branch to `round` or `after`
//! after:      the totals; if no iteration is left, go to the old loop's exit
//! resume:     go to the old loop
//! ```

use rustc_hash::FxHashMap;

use super::Plan;
use super::memory::{Hazard, Stream};
use super::round::Round;
use super::sse::Sse;
use crate::optimize::ir::{At, Block, Class, Comparison, Edge, Function, Op, Operands, Predicate, Value};

pub fn build(function: &mut Function, plan: &Plan) {
    let counted = &plan.counted;
    let (phis, location) = (function.phis(counted.header), function.location(counted.counter));
    let firsts = function.arguments(function.successors(counted.preheader)[0]);
    let direction = counted.direction(function).expect("the plan has found one");
    let steps: Vec<Option<Value>> = phis.iter().map(|&phi| counted.step(function, phi)).collect();
    let first_of = |phi: Value| firsts[phis.iter().position(|&it| it == phi).expect("it is a phi of the header")];
    let results = results(function, plan);

    let [tests, setup, block, latch, after, skipped, resume] = [(); 7].map(|()| function.new_block());
    function.redirect(Edge::jump_from(counted.preheader), tests, &[]);
    let sse = Sse { function, setup: tests, block: tests, location, written: FxHashMap::default() };
    let counters = phis.iter().copied().zip(firsts.iter().copied()).collect();
    let mut round = Round { plan, sse, counters, parts: FxHashMap::default() };
    let (done, conditions) = conditions(&mut round, first_of(counted.counter), direction, results.is_none());

    // The round's phis: the counters, and then the accumulators.
    (round.sse.setup, round.sse.block) = (setup, block);
    let (mut entering, mut repeating) = (Operands::new(), Operands::new());
    let counters: Vec<(Value, Value)> = phis.iter().zip(steps).filter_map(|(&phi, step)| Some((phi, step?))).collect();
    for &(phi, _) in &counters {
        round.counters.insert(phi, round.sse.function.insert(At::End(block), Op::Phi(Class::Int), &[], location));
        entering.push(first_of(phi));
    }
    let mut accumulators = Vec::new();
    for &reduction in &plan.reductions {
        accumulators.push(round.sse.function.insert(At::End(block), Op::Phi(Class::Vector), &[], location));
        entering.push(round.empty_accumulator(reduction));
    }
    for (stream, stored) in &plan.stores {
        round.store(stream, *stored);
    }
    let gathered: Vec<Value> =
        accumulators.iter().zip(&plan.reductions).map(|(&old, &it)| round.gather(old, it)).collect();
    // What each phi of the old loop is once the rounds are over.
    let mut reached = FxHashMap::default();
    for &(phi, step) in &counters {
        let stride = round.sse.with_number(Op::Multiply, step, plan.iterations);
        repeating.push(round.sse.write(Op::Add, &[round.counters[&phi], stride]));
        let distance = round.sse.write(Op::Multiply, &[done, step]);
        reached.insert(phi, round.sse.write(Op::Add, &[first_of(phi), distance]));
    }
    repeating.extend_from_slice(&gathered);
    let next = repeating[counters.iter().position(|&(phi, _)| phi == counted.counter).expect("it has a step")];
    (round.sse.setup, round.sse.block) = (after, after);
    for (&accumulator, &reduction) in gathered.iter().zip(&plan.reductions) {
        reached.insert(reduction.0.phi, round.total(accumulator, first_of(reduction.0.phi), reduction));
    }

    function.jump(tests, setup, &[], location);
    conditions.into_iter().fold(tests, |passed, condition| function.divert(passed, condition, skipped));
    function.jump(setup, block, &entering, location);
    function.branch(block, Predicate::UNEQUAL.of(next, reached[&counted.counter]), [latch, after], location);
    function.jump(latch, block, &repeating, location);
    let resumed: Operands =
        phis.iter().map(|_| function.insert(At::End(resume), Op::Phi(Class::Int), &[], location)).collect();
    function.jump(resume, counted.header, &resumed, location);
    function.jump(skipped, resume, &firsts, location);
    function.jump(after, resume, &phis.iter().map(|phi| reached[phi]).collect::<Operands>(), location);
    if let Some(results) = results {
        let finished = function.new_block();
        function.divert(after, counted.test.of(reached[&counted.counter], counted.limit), finished);
        leave_early(function, plan, finished, results.iter().map(|&(next, phi)| (next, reached[&phi])));
    }
}

/// The values that are used after the loop, each with the phi whose next value it is. None if the old loop must do the
/// last iteration, since that alone computes some other such value, or stores one.
fn results(function: &Function, plan: &Plan) -> Option<Vec<(Value, Value)>> {
    let counted = &plan.counted;
    let mut results = Vec::new();
    for value in function.values_in(counted.blocks()) {
        if function.users(value).any(|(user, _)| counted.is_invariant(function, user)) {
            let phi = function.phis(counted.header).into_iter().find(|&phi| counted.next(function, phi) == value)?;
            results.push((value, phi));
        }
    }
    plan.streams.all.iter().all(|stream| stream.moves || !stream.is_store).then_some(results)
}

/// How many iterations the rounds do, and all that must hold for them to run.
fn conditions(round: &mut Round, first: Value, direction: i32, spares_last: bool) -> (Value, Vec<Comparison>) {
    let Plan { counted, iterations, .. } = round.plan;
    let (low, high) = if direction > 0 { (first, counted.limit) } else { (counted.limit, first) };
    let span = round.sse.write(Op::Subtract, &[high, low]);
    let includes_limit = counted.test.holds(0, 0);
    let available = round.sse.with_number(Op::Add, span, i32::from(includes_limit) - i32::from(spares_last));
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

/// Lets `finished` go to the old loop's exit. Each result comes with what stands for it on that way.
fn leave_early(function: &mut Function, plan: &Plan, finished: Block, results: impl Iterator<Item = (Value, Value)>) {
    let counted = &plan.counted;
    let source = counted.blocks().iter().find_map(|&block| counted.exit_from(function, block)).expect("it has an exit");
    let (exit, location) = (function.target(source).block, function.location(counted.counter));
    function.split_edge(source);
    let mut arguments = Operands::new();
    for (result, stand_in) in results {
        let users: Vec<_> = function.users(result).filter(|&(user, _)| counted.is_invariant(function, user)).collect();
        let phi = function.insert_before(function.first_after_phis(exit), Op::Phi(Class::Int), &[result]);
        for (user, index) in users {
            function.set_operand(user, index, phi);
        }
        arguments.push(stand_in);
    }
    function.jump(finished, exit, &arguments, location);
}
