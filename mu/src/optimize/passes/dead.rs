//! Removes instructions that nothing essential depends on, dead cycles of phis included, and overwritten stores.
//!
//! ```text
//! v2 = multiply v0, v1
//! store [v3+0], v0         =>    store [v3+0], v1
//! store [v3+0], v1
//! ```
//!
//! The opcode table says what is essential: all that can store, fail or leave a block. A store is not, if its block
//! stores to the same address and width again before anything could read memory.

use rustc_hash::FxHashSet;

use crate::optimize::ir::{Effects, Function, Op, Value};

/// A failed check reads memory too: it flushes the output.
const MAY_SEE_MEMORY: Effects = Effects::MAY_LOAD.union(Effects::MAY_ABORT).union(Effects::TERMINATOR);

pub fn run(function: &mut Function) -> bool {
    let values = function.all_values();
    let mut pending = essential_values(function, &values);
    let mut is_live = function.per_value(false);
    for &value in &pending {
        is_live[value] = true;
    }
    while let Some(value) = pending.pop() {
        for &operand in function.operands(value) {
            if !is_live[operand] {
                is_live[operand] = true;
                pending.push(operand);
            }
        }
    }
    for &value in &values {
        if !is_live[value] {
            function.remove(value);
        }
    }
    function.size() < values.len()
}

fn essential_values(function: &Function, values: &[Value]) -> Vec<Value> {
    let mut essential = Vec::new();
    let mut overwritten = FxHashSet::default();
    for &value in values.iter().rev() {
        let op = function.op(value);
        let is_essential = match op {
            Op::Store(access) => {
                overwritten.insert((function.operand(value, 0), access.offset, access.width))
                    || function.may_hit_table(value)
            }
            _ => op.is_essential(),
        };
        if is_essential {
            essential.push(value);
        }
        // Clearing would take time in proportion to the set's greatest size, again and again.
        if op.has(MAY_SEE_MEMORY) && !overwritten.is_empty() {
            overwritten = FxHashSet::default();
        }
    }
    essential
}
