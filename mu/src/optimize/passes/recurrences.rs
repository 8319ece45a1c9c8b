//! Keeps in a register what a loop stores in an array and loads again one or two iterations later.
//!
//! ```text
//!                                           v0 = load a[first - 1]
//! loop: v1 = load a[i - 1]          =>      loop: v1 = phi v0, v2
//!       v2 = add v1, x                            v2 = add v1, x
//!       store a[i], v2                            store a[i], v2
//! ```
//!
//! Each iteration would otherwise wait for the store of an earlier one. The loop has no checks and runs to its bottom,
//! so its first load and store are sure to happen, and the elements between them exist.

use rustc_hash::FxHashMap;

use crate::optimize::alias::Footprint;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::linear::Linear;
use crate::optimize::ir::{At, Function, Op, Operands, Value, Width};

/// Each iteration of distance takes a register.
const FARTHEST: i32 = 2;
const LARGEST_LOOP: usize = 120;

/// For each store, the phis that hold what it stored one iteration before, two before, and so on.
type Histories = FxHashMap<Value, Vec<Value>>;

/// A load that finds what a store left `distance` iterations before.
struct Recurrence {
    load: Value,
    store: Value,
    distance: i32,
    /// How many bytes both move in an iteration.
    stride: i32,
}

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let (is_cold, dominators) = (flow.cold_blocks(function), Dominators::of(function, &flow));
    let mut histories = Histories::default();
    for id in flow.inner_loops().filter(|&id| !is_cold[flow.loops[id].header]) {
        let Some(counted) = CountedLoop::of(function, &flow, id) else { continue };
        for load in sure_loads(function, &dominators, &counted) {
            if let Some(recurrence) = Recurrence::of(function, &dominators, &counted, load) {
                recurrence.carry(function, &counted, histories.entry(recurrence.store).or_default());
            }
        }
    }
    !histories.is_empty()
}

/// The loads that every iteration makes, if the loop does nothing but compute, load and store.
fn sure_loads(function: &Function, dominators: &Dominators, counted: &CountedLoop) -> Vec<Value> {
    let mut body = function.values_in(counted.blocks());
    let is_plain = |op: Op| !op.is_essential() || matches!(op, Op::Store(_) | Op::Jump | Op::Branch(_));
    let is_sure = body.len() <= LARGEST_LOOP
        && counted.has_one_way_out(function)
        && body.iter().all(|&value| is_plain(function.op(value)));
    body.retain(|&value| {
        is_sure
            && matches!(function.op(value), Op::Load(_))
            && dominators.dominates(function.home(value), counted.latch)
    });
    body
}

impl Recurrence {
    fn of(function: &Function, dominators: &Dominators, counted: &CountedLoop, load: Value) -> Option<Self> {
        let loaded = Footprint::of(function, load)?;
        let mut stores = function.values_in(counted.blocks()).into_iter().filter_map(|value| {
            let stored = Footprint::of(function, value).filter(|_| matches!(function.op(value), Op::Store(_)))?;
            stored.may_share_object(&loaded).then_some((value, stored))
        });
        let ((store, stored), None) = (stores.next()?, stores.next()) else { return None };
        // A stored byte loses its upper bits, which a register would keep.
        let width = loaded.access.width;
        if !matches!(width, Width::Word | Width::Float)
            || stored.access.width != width
            || !dominators.dominates(function.home(store), counted.latch)
        {
            return None;
        }
        let (from, to) = (Linear::of(function, counted, loaded.base)?, Linear::of(function, counted, stored.base)?);
        let lead = to.lead_over(&from)?.wrapping_add(stored.access.offset).wrapping_sub(loaded.access.offset);
        let stride = Some(from.stride).filter(|stride| stride.checked_abs().is_some_and(|it| it >= width.bytes()))?;
        let distance = (1..=FARTHEST).find(|&distance| stride.checked_mul(distance) == Some(lead))?;
        Some(Recurrence { load, store, distance, stride })
    }

    fn carry(&self, function: &mut Function, counted: &CountedLoop, history: &mut Vec<Value>) {
        let access = function.op(self.load).access().expect("it is a load");
        let address = in_first_iteration(function, counted, function.operand(self.load, 0));
        let (end, location) = (function.terminator(counted.preheader), function.location(self.load));
        for iteration in (0..self.distance - history.len() as i32).rev() {
            let first = function.insert_before(end, Op::Load(access.moved_by(iteration * self.stride)), &[address]);
            let next = history.last().copied().unwrap_or(function.operand(self.store, 1));
            let sources = function.predecessors(counted.header).iter();
            let arguments: Operands = sources.map(|it| if it.block == counted.latch { next } else { first }).collect();
            let phi = Op::Phi(access.width.class());
            history.push(function.insert(At::Start(counted.header), phi, &arguments, location));
        }
        function.replace(self.load, history[self.distance as usize - 1]);
    }
}

/// Computes before the loop what a linear value starts as.
fn in_first_iteration(function: &mut Function, counted: &CountedLoop, value: Value) -> Value {
    if counted.is_invariant(function, value) {
        return value;
    }
    if function.op(value).is_phi() {
        return counted.first(function, value);
    }
    let (left, right) = function.pair(value);
    let operands = [left, right].map(|operand| in_first_iteration(function, counted, operand));
    function.insert_before(function.terminator(counted.preheader), function.op(value), &operands)
}
