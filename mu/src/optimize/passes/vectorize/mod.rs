//! Vectorization. A counted loop over arrays gets a loop before it that does 8 or 16 iterations in each round, with
//! SSE2. The old loop does those that are left.
//!
//! ```text
//!                                          if enough are left, and b does not run just ahead of a
//! do { b[i] = a[i] + 1 }             =>      do { b[i..i+8] = a[i..i+8] + 1 } while (i += 8) != n & -8
//! while ++i < n                            if i < n
//!                                            do { b[i] = a[i] + 1 } while ++i < n
//! ```
//!
//! The loop has no checks, `version` having taken them out, so no iteration can fail. Each lane does what one iteration
//! did, in the same order. Iterations may share only counters, and sums, extremes and bitwise totals of ints, whose
//! order does not matter; so floats are never reordered.

mod graph;
pub mod lanes;
mod memory;
mod round;
mod skeleton;
pub mod sse;
pub mod takeover;
mod translate;

use rustc_hash::FxHashMap;

use self::graph::{Graph, NodeId};
use self::lanes::{Gathering, Lane, Lanes};
use self::memory::{Hazard, Stream, Streams};
use self::translate::{Reduction, Translator};
use super::facts::Range;
use super::ranges;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Function, Value};

const LARGEST_LOOP: usize = 160;
const MOST_BLOCKS: usize = 24;
/// A round fills one register with bytes, or two with words.
const ITERATIONS_OVER_BYTES: i32 = 16;
const ITERATIONS_OVER_WORDS: i32 = 8;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let mut loops = CountedLoop::innermost(function, &flow);
    loops.retain(|counted| !is_cold[counted.preheader] && streams_of(function, counted).is_some());
    if loops.is_empty() {
        return false;
    }
    let (report, dominators) = (ranges::run_and_report(function), Dominators::of(function, &flow));
    let mut has_changed = report.has_changed;
    // Later loops come first, so no loop's values are replaced while another still has to be planned with them.
    for id in loops.iter().map(|counted| counted.id) {
        let counted = CountedLoop::of(function, &flow, id);
        if let Some(plan) = counted.and_then(|counted| Plan::of(function, counted, &dominators, &report.ranges)) {
            skeleton::build(function, &plan);
            has_changed = true;
        }
    }
    has_changed
}

fn streams_of(function: &Function, counted: &CountedLoop) -> Option<Streams> {
    let body = function.values_in(counted.blocks());
    let has_dead_end =
        counted.blocks().iter().filter(|&&block| counted.exit_from(function, block).is_some()).count() > 1;
    if body.len() > LARGEST_LOOP || counted.blocks().len() > MOST_BLOCKS || has_dead_end {
        return None;
    }
    counted.direction(function)?;
    Streams::of(function, counted, &body)
}

/// Whether a store to a fixed place can be left to the last iteration: every iteration makes it, and it cannot fail.
fn can_wait(function: &Function, counted: &CountedLoop, dominators: &Dominators, store: Value) -> bool {
    dominators.dominates(function.home(store), counted.latch) && !function.may_hit_table(store)
}

/// All that is needed to write a vector loop.
struct Plan<'a> {
    counted: CountedLoop<'a>,
    /// How many iterations a round does.
    iterations: i32,
    streams: Streams,
    hazards: Vec<Hazard>,
    graph: Graph,
    lanes: Lanes,
    /// The stores that move, with what each leaves in memory.
    stores: Vec<(Stream, NodeId)>,
    reductions: Vec<(Reduction, Gathering)>,
}

impl<'a> Plan<'a> {
    fn of(
        function: &Function,
        counted: CountedLoop<'a>,
        dominators: &Dominators,
        ranges: &Table<Value, Range>,
    ) -> Option<Self> {
        let streams = streams_of(function, &counted)?;
        let narrowest = streams.all.iter().filter(|it| it.moves).map(|it| Lane::of_size(it.element_size())).min()?;
        let iterations = if narrowest == Lane::Byte { ITERATIONS_OVER_BYTES } else { ITERATIONS_OVER_WORDS };
        let counter = ranges[counted.counter];
        if counter.most - counter.least + 1 < iterations.into() {
            return None;
        }
        let hazards = streams.hazards(iterations)?;

        let (graph, translated) = (Graph::default(), FxHashMap::default());
        let mut translator =
            Translator { function, counted: &counted, dominators, ranges, streams: &streams.all, graph, translated };
        let mut stores = Vec::new();
        for &stream in streams.all.iter().filter(|stream| stream.is_store) {
            if stream.moves {
                stores.push((stream, translator.stored(stream.value)?));
            } else if !can_wait(function, &counted, dominators, stream.value) {
                return None;
            }
        }
        let mut reductions = Vec::new();
        for phi in function.phis(counted.header).into_iter().filter(|&phi| counted.step(function, phi).is_none()) {
            let reduction = translator.reduction(phi)?;
            reductions.push((reduction, Gathering::choose(&mut translator.graph, narrowest, reduction)));
        }

        let stored = stores.iter().map(|&(stream, stored)| (stored, Lane::of_size(stream.element_size())));
        let gathered = reductions.iter().flat_map(|&(reduction, gathering)| gathering.inputs(reduction.term));
        let graph = translator.graph;
        let lanes = Lanes::choose(&graph, narrowest, &stored.chain(gathered).collect::<Vec<_>>());
        Some(Plan { counted, iterations, streams, hazards, graph, lanes, stores, reductions })
    }
}
