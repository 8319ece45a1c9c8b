//! Vectorizes a loop around others, as in a product of matrices or a filter. Each lane does one of its iterations,
//! and all lanes go through the inner loops together.
//!
//! ```text
//!                                          while 16 are left, and every check below would pass in every lane
//! do {                                       sums = 0
//!   sum = 0                                  for k: sums += a[k] * b[k*n + j .. k*n + j + 16]
//!   for k: sum += a[k] * b[k*n + j]   =>     c[j .. j + 16] = sums; j += 16
//!   c[j] = sum                             if j < n
//! } while ++j < n                            the old loop
//! ```
//!
//! Each lane computes what its iteration did, in the same order, so sums of floats qualify too. A round stores only at
//! its end. If a check fails before that, or a lane loads what an earlier one would have stored, the round is given up
//! with nothing changed, and the old loop starts from the round's first iteration.

mod plan;
mod round;

use rustc_hash::FxHashMap;

use self::plan::Plan;
use self::round::Round;
use super::vectorize::sse::Sse;
use super::vectorize::takeover;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{At, Class, Edge, Function, Op, Operands, Predicate, Value};

const MOST_BLOCKS: usize = 40;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_small_nest = |&id: &_| flow.loops[id].height > 0 && flow.blocks_of(id).len() <= MOST_BLOCKS;
    let nests: Vec<_> = flow.loops.ids().filter(is_small_nest).collect();
    if nests.is_empty() {
        return false;
    }
    let (is_cold, dominators) = (flow.cold_blocks(function), Dominators::of(function, &flow));
    // No two overlap, since each has just one store, outside its inner loops.
    let mut chosen = Vec::new();
    for id in nests.into_iter().filter(|&id| !is_cold[flow.loops[id].header]) {
        chosen.extend(CountedLoop::of(function, &flow, id).and_then(|it| Plan::of(function, &flow, &dominators, it)));
    }
    // Later nests come first, so no plan names a value that has been replaced.
    for plan in &chosen {
        build(function, plan);
    }
    !chosen.is_empty()
}

fn build(function: &mut Function, plan: &Plan) {
    let (counted, location) = (&plan.counted, function.location(plan.counted.counter));
    let (phis, results) = (function.phis(counted.header), takeover::results(function, counted));
    let (first, firsts) =
        (counted.first(function, counted.counter), function.arguments(function.successors(counted.preheader)[0]));
    let [entry, skipped, setup, top, after, abandoned] = [(); 6].map(|()| function.new_block());
    function.redirect(Edge::jump_from(counted.preheader), entry, &[]);
    function.branch(entry, counted.test.of(first, counted.limit), [setup, skipped], location);

    let mut sse = Sse { function, setup: top, block: top, location, written: FxHashMap::default() };
    let counters: Operands = phis.iter().map(|_| sse.phi(Class::Int)).collect();
    let scalars: FxHashMap<Value, Value> = phis.iter().copied().zip(counters.iter().copied()).collect();
    let available = takeover::available(&mut sse, counted, scalars[&counted.counter], results.is_none());
    let is_full = Predicate::ABOVE_OR_EQUAL.of(available, sse.function.constant(plan.lanes));
    let mut round = Round::new(plan, sse, scalars.clone(), setup, abandoned);
    round.go_on_if(is_full, after);
    let (last, nexts) = round.write();
    function.jump(setup, top, &firsts, location);
    function.jump(last, top, &nexts, location);

    let resume = takeover::resume(function, counted);
    function.jump(skipped, resume, &firsts, location);
    if !function.predecessors(abandoned).is_empty() {
        function.insert(At::End(abandoned), Op::Rarely, &[], location);
        function.jump(abandoned, resume, &counters, location);
    }
    function.jump(after, resume, &counters, location);
    if let Some(results) = results {
        takeover::leave_if_finished(function, counted, after, &results, |phi| scalars[&phi]);
    }
}
