//! Removes instructions that nothing essential depends on, dead cycles of phis included, and overwritten stores.
//!
//! ```text
//! v2 = multiply v0, v1
//! store [v3+0], v0         =>    store [v3+0], v1
//! store [v3+0], v1
//! ```
//!
//! The opcode table says what is essential: all that can store, fail or leave a block. A store is not, if its block
//! stores to the same address and width again before anything could read that memory.

use crate::optimize::alias::Footprint;
use crate::optimize::ir::{Effects, Function, Op, Value};

/// How many later stores are kept in mind.
const MOST_STORES: usize = 20;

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
    let mut overwritten: Vec<Footprint> = Vec::new();
    for &value in values.iter().rev() {
        let op = function.op(value);
        match (op, Footprint::of(function, value)) {
            (Op::Store(_), Some(stored)) => {
                if overwritten.iter().any(|it| it.is_same(&stored)) && !function.may_hit_table(value) {
                    continue;
                }
                if overwritten.len() == MOST_STORES {
                    overwritten.remove(0);
                }
                overwritten.push(stored);
            }
            (_, Some(loaded)) => overwritten.retain(|it| !it.may_overlap(&loaded)),
            _ if op.has(Effects::MAY_LOAD | Effects::TERMINATOR) => overwritten.clear(),
            _ if op.has(Effects::MAY_ABORT) => overwritten.retain(|it| !it.access.regions.may_show_in_failure()),
            _ => {}
        }
        if op.is_essential() {
            essential.push(value);
        }
    }
    essential
}
