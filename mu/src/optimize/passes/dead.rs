//! Removes instructions that nothing essential depends on, dead cycles of phis included. The opcode table says what is
//! essential. So is a store, unless its block stores there again before it reads any memory.

use rustc_hash::FxHashSet;

use crate::optimize::ir::{Effects, Function, Op, Value};

pub fn run(function: &mut Function) {
    let values = function.values_in(&function.blocks());
    let mut is_live = function.per_value(false);
    let mut overwritten = FxHashSet::default();
    let mut pending: Vec<Value> = Vec::new();
    for &value in values.iter().rev() {
        let op = function.op(value);
        let is_needed = match op {
            Op::Store(access) => overwritten.insert((function.operand(value, 0), access.offset, access.width)),
            _ => op.is_essential(),
        };
        // A failed check reads memory too: it flushes the output.
        if op.has(Effects::MAY_LOAD.and(Effects::MAY_ABORT).and(Effects::TERMINATOR)) && !overwritten.is_empty() {
            overwritten = FxHashSet::default();
        }
        if is_needed {
            is_live[value] = true;
            pending.push(value);
        }
    }
    while let Some(value) = pending.pop() {
        let operands = function.operands(value).iter().copied();
        pending.extend(operands.filter(|&operand| !std::mem::replace(&mut is_live[operand], true)));
    }
    for value in values.into_iter().filter(|&value| !is_live[value]) {
        function.remove(value);
    }
}
