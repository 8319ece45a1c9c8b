//! Reorders a long sum of ints, or a bitwise total, so that the terms which take longest to compute come last. The
//! processor adds up the others while it waits for them.
//!
//! ```text
//! v1 = add slow, a          v2 = add a, b
//! v2 = add v1, b      =>    v3 = add v2, c
//! v3 = add v2, c            v4 = add v3, slow
//! ```
//!
//! These operations are associative and commutative modulo 2^32, and nothing else sees a partial result.

use std::cmp::Reverse;

use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Function, Op, Value};

/// Each term that waits takes a register.
const MOST_POSTPONED: usize = 2;
/// In cycles. A lesser gain may not pay for that register.
const LEAST_GAIN: u32 = 2;
/// How many operations deep a sum is followed.
const DEEPEST_TERM: u32 = 8;
/// What the previous iteration has computed counts as this many cycles later than the counters, which can run ahead.
const CARRIED: u32 = 32;

#[derive(Clone, Copy)]
struct Term {
    /// The operation that takes it, and its position there.
    link: Value,
    position: usize,
    value: Value,
    /// How many operations it goes through, each of which takes a cycle.
    depth: u32,
}

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let mut timing = Timing { flow: &flow, ready: function.per_value(0) };
    let mut has_changed = false;
    for &block in flow.order.iter().filter(|&&block| !is_cold[block]) {
        for value in function.values_in(&[block]) {
            timing.ready[value] = timing.estimate(function, value);
            let is_total = matches!(function.op(value), Op::Add | Op::And | Op::Or | Op::Xor)
                && !function.only_user(value).is_some_and(|(user, _)| is_part_of(function, value, user));
            if is_total && let Some((ready, slowest)) = timing.best_order(function, value) {
                for &term in slowest.iter().rev() {
                    postpone(function, value, term);
                }
                (timing.ready[value], has_changed) = (ready, true);
            }
        }
    }
    has_changed
}

struct Timing<'a> {
    flow: &'a Flow,
    /// In which cycle of its loop's iteration a value can be had.
    ready: Table<Value, u32>,
}

impl Timing<'_> {
    fn seen_from(&self, function: &Function, value: Value, block: Block) -> u32 {
        let is_near = function.block_of(value).is_some_and(|home| self.flow.loop_of(home) == self.flow.loop_of(block));
        if is_near { self.ready[value] } else { 0 }
    }

    fn estimate(&self, function: &Function, value: Value) -> u32 {
        let (block, operands) = (function.home(value), function.operands(value));
        if function.op(value).is_phi() && self.flow.loop_headed_by(block).is_some() {
            let counts = |next: Value| function.made_with_constant(next, Op::Add).is_some_and(|(old, _)| old == value);
            // What comes from another phi is at least two iterations old.
            let is_early = operands.iter().any(|&next| counts(next) || function.is_phi_of(next, block));
            return if is_early { 0 } else { CARRIED };
        }
        let latest = operands.iter().map(|&operand| self.seen_from(function, operand, block)).max();
        latest.unwrap_or(0) + function.op(value).info().latency
    }

    /// The terms to postpone, the slowest first, and when the total would then be ready.
    fn best_order(&self, function: &Function, total: Value) -> Option<(u32, Vec<Value>)> {
        let ready = |term: &Term| self.seen_from(function, term.value, function.home(total));
        let mut terms = terms_of(function, total);
        terms.sort_by_key(|term| Reverse(ready(term)));
        let time_with = |count: usize| {
            let postponed = terms[..count].iter().zip(1..).map(|(term, depth)| ready(term) + depth);
            postponed.chain(terms[count..].iter().map(|term| ready(term) + term.depth + count as u32)).max()
        };
        let count = (0..=MOST_POSTPONED.min(terms.len() - 2)).min_by_key(|&count| time_with(count))?;
        let time = time_with(count).filter(|time| time + LEAST_GAIN <= self.ready[total])?;
        Some((time, terms[..count].iter().map(|term| term.value).collect()))
    }
}

fn is_part_of(function: &Function, value: Value, user: Value) -> bool {
    function.op(value) == function.op(user)
        && function.use_count(value) == 1
        && function.home(value) == function.home(user)
}

fn terms_of(function: &Function, total: Value) -> Vec<Term> {
    let (mut terms, mut links) = (Vec::new(), vec![(total, 1)]);
    while let Some((link, depth)) = links.pop() {
        for (position, &value) in function.operands(link).iter().enumerate() {
            if depth < DEEPEST_TERM && is_part_of(function, value, link) {
                links.push((value, depth + 1));
            } else {
                terms.push(Term { link, position, value, depth });
            }
        }
    }
    terms
}

/// Takes a term out of a total, and adds it at the end.
fn postpone(function: &mut Function, total: Value, term: Value) {
    let Some(Term { link, position, .. }) = terms_of(function, total).into_iter().find(|it| it.value == term) else {
        return;
    };
    if link != total {
        function.replace(link, function.operand(link, 1 - position));
        let (left, right) = function.pair(total);
        let rest = function.insert_before(total, function.op(total), &[left, right]);
        function.set_operands(total, &[rest, term]);
    }
}
