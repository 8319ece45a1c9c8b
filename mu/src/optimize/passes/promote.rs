//! Promotes slots to values: each word of a parameter, record or small array becomes a variable.
//!
//! ```text
//! store [slot0+4], v0
//! v1 = load [slot0+4]    =>    return v0
//! return v1
//! ```
//!
//! The slot's address must be used only to load and store whole words at constant offsets. Then nothing else can reach
//! the slot, and each load gives what the last store to that word left.

use rustc_hash::FxHashMap;

use crate::optimize::ir::{Access, At, Class, Function, Op, SlotId, Value, Variable, WORD, Width};
use crate::optimize::ssa;

pub fn run(function: &mut Function) -> bool {
    let mut has_changed = false;
    for slot in function.slots.ids() {
        if function.is_used(Op::Slot(slot))
            && !function.slots[slot].is_pinned
            && let Some(accesses) = word_accesses(function, slot)
        {
            promote(function, &accesses);
            has_changed = true;
        }
    }
    if has_changed {
        ssa::construct(function);
    }
    has_changed
}

/// The loads and stores of a slot, unless its address has any other use.
fn word_accesses(function: &mut Function, slot: SlotId) -> Option<Vec<(Value, Access)>> {
    let address = function.floating(Op::Slot(slot));
    let mut accesses = Vec::new();
    for (user, index) in function.users(address) {
        let access = function.op(user).access()?;
        let offset = access.offset.cast_unsigned();
        let is_word = matches!(access.width, Width::Word | Width::Float) && offset.is_multiple_of(WORD);
        if index != 0 || !is_word || offset >= function.slots[slot].size {
            return None;
        }
        accesses.push((user, access));
    }
    Some(accesses)
}

fn promote(function: &mut Function, accesses: &[(Value, Access)]) {
    // A word is a float if any access takes it for one. The others, such as clearing it, then convert.
    let mut words: FxHashMap<i32, (Variable, Class)> = FxHashMap::default();
    for &(_, access) in accesses {
        let (_, class) = words.entry(access.offset).or_insert_with(|| (function.new_variable(), Class::Int));
        if access.width == Width::Float {
            *class = Class::Float;
        }
    }
    for &(value, access) in accesses {
        let (variable, class) = words[&access.offset];
        let (before, location) = (At::Before(value), function.location(value));
        if let Op::Load(_) = function.op(value) {
            let read = function.insert_before(value, Op::Read(variable, class), &[]);
            let read = function.reinterpreted(read, access.width.class(), before, location);
            function.replace(value, read);
        } else {
            let stored = function.reinterpreted(function.operand(value, 1), class, before, location);
            function.rewrite(value, Op::Write(variable), &[stored]);
        }
    }
}
