//! Full unrolling. A loop with a small, known count of iterations becomes that many copies of its body.
//!
//! ```text
//! i = 0; do { a[i] += 1 } while ++i < 3    =>    a[0] += 1; a[1] += 1; a[2] += 1
//! ```
//!
//! The counter is then a constant in each copy, so checks fold away and a small array can be promoted. Every copy keeps
//! its test for `branches` to decide, and the last has no way back, which the count shows that it never takes.

use crate::optimize::duplicate::copy_region;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::{Function, Op, Value};
use crate::optimize::ssa;

/// The most iterations, and the most instructions that all the copies may have.
#[derive(Clone, Copy)]
struct Limit {
    iterations: usize,
    size: usize,
}

/// A longer loop may be better off with vectors.
const USUALLY: Limit = Limit { iterations: 8, size: 600 };
const OVER_SMALL_ARRAY: Limit = Limit { iterations: 16, size: 900 };
/// A function may grow by this many instructions, and by its own size.
const FIXED_GROWTH: usize = 2000;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let is_cold = flow.cold_blocks(function);
    let mut room = FIXED_GROWTH + function.size();
    let mut chosen = Vec::new();
    for counted in CountedLoop::innermost(function, &flow).into_iter().filter(|it| !is_cold[it.preheader]) {
        let body = function.values_in(counted.blocks());
        let limit = if body.iter().any(|&it| indexes_small_array(function, it)) { OVER_SMALL_ARRAY } else { USUALLY };
        if let Some(count) = iterations(function, &counted, limit.iterations)
            && count * body.len() <= limit.size.min(room)
            && !body.iter().any(|&it| matches!(function.op(it), Op::Call(_) | Op::Reserve(_) | Op::Release(_)))
        {
            room -= count * body.len();
            chosen.push((counted, count));
        }
    }
    for (counted, count) in &chosen {
        for _ in 1..*count {
            let entry = flow.entry_of(function, counted.id).expect("each copy leads on to the loop");
            copy_region(function, entry, counted.blocks());
        }
        let to_latch = function.predecessors(counted.latch)[0];
        function.keep_only(counted.exit_from(function, to_latch.block).expect("the bottom has the exit"));
    }
    ssa::construct(function);
    !chosen.is_empty()
}

fn indexes_small_array(function: &Function, value: Value) -> bool {
    let array = function.made_by(value, Op::Offset).map(|(array, _)| function.op(array));
    matches!(array, Some(Op::Slot(slot)) if !function.slots[slot].is_pinned)
}

/// How often the loop runs, if that is known and is no more than `most`.
fn iterations(function: &Function, counted: &CountedLoop, most: usize) -> Option<usize> {
    let (step, limit) = (counted.constant_step(function, counted.counter)?, function.as_constant(counted.limit)?);
    let mut counter = function.as_constant(counted.first(function, counted.counter))?;
    (1..=most).find(|_| {
        counter = counter.wrapping_add(step);
        !counted.test.holds(counter, limit)
    })
}
