//! Lets one counter stand for the others that take the same step and only index arrays.
//!
//! ```text
//!                                                 v5 = subtract start, 0
//! loop: i = phi 0, add i, 1                 loop: i = phi 0, add i, 1
//!       j = phi start, add j, 1       =>          v6 = add i, v5
//!       v2 = offset a, j                          v2 = offset a, v6
//! ```
//!
//! Two counters with the same step keep their distance, modulo 2^32. `rebase` then takes that distance out of the loop,
//! which saves an addition in each iteration and often a register.

use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Function, LARGEST_SCALE, Op, Value};

/// How many users of a counter are looked at.
const MOST_USES: u32 = 8;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let mut has_changed = false;
    for id in flow.inner_loops() {
        let Some(counted) = CountedLoop::with_any_exits(function, &flow, id) else { continue };
        let Some(step) = counted.step(function, counted.counter) else { continue };
        for phi in function.phis(counted.header) {
            if phi == counted.counter || counted.step(function, phi) != Some(step) {
                continue;
            }
            if let Some(indexing) = indexing_users(function, &counted, phi) {
                replace(function, &counted, phi, &indexing);
                has_changed = true;
            }
        }
    }
    has_changed
}

/// The users that make addresses of a counter, if there are some and the loop has no other use for it.
fn indexing_users(function: &Function, counted: &CountedLoop, phi: Value) -> Option<Vec<(Value, usize)>> {
    let next = counted.next(function, phi);
    if function.use_count(phi) > MOST_USES || function.use_count(next) > MOST_USES {
        return None;
    }
    let is_inside = |&(user, _): &(Value, usize)| user != phi && user != next && counted.contains(function.home(user));
    let users: Vec<_> = function.users(phi).filter(is_inside).collect();
    let only_indexes = users.iter().all(|&(user, index)| is_index(function, counted, user, index));
    (only_indexes && !users.is_empty() && !function.users(next).any(|user| is_inside(&user))).then_some(users)
}

/// Whether an operand, scaled or not, is the distance into an object that the loop never changes.
fn is_index(function: &Function, counted: &CountedLoop, user: Value, operand: usize) -> bool {
    let is_distance = |(address, operand): (Value, usize)| {
        function.op(address) == Op::Offset
            && operand == 1
            && counted.is_invariant(function, function.operand(address, 0))
    };
    match function.made_with_constant(user, Op::ShiftLeft) {
        Some((_, 0..=LARGEST_SCALE)) => function.use_count(user) <= MOST_USES && function.users(user).all(is_distance),
        _ => is_distance((user, operand)),
    }
}

fn replace(function: &mut Function, counted: &CountedLoop, phi: Value, indexing: &[(Value, usize)]) {
    let firsts = [phi, counted.counter].map(|counter| counted.first(function, counter));
    let lead = function.insert_before(function.terminator(counted.preheader), Op::Subtract, &firsts);
    // What follows the loop gets a sum of its own, so that `rebase` sees only indexes.
    let top = function.first_after_phis(counted.header);
    let for_rest = function.insert_before(top, Op::Add, &[counted.counter, lead]);
    for &(user, operand) in indexing {
        let index = function.insert_before(user, Op::Add, &[counted.counter, lead]);
        function.set_operand(user, operand, index);
    }
    function.replace(phi, for_rest);
}
