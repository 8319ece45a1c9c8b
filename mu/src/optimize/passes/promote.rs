//! Promotes slots to values. Each word of a parameter, record or small array becomes a variable, if the slot's address
//! is used only to load and store whole words at constant offsets.

use rustc_hash::FxHashMap;

use crate::optimize::ir::{Class, Function, Op, Value, Variable, Width};
use crate::optimize::ssa;

pub fn run(function: &mut Function) -> bool {
    let mut has_changed = false;
    for id in function.slots.ids() {
        let (slot, address) = (function.slots[id], function.floating(Op::Slot(id)));
        let is_word_access = |(user, index): (Value, usize)| {
            function.op(user).access().is_some_and(|access| {
                let is_inside = (access.offset as u32) < slot.size && access.offset % 4 == 0;
                index == 0 && access.width != Width::Byte && is_inside
            })
        };
        if !slot.is_pinned && function.use_count(address) > 0 && function.users(address).all(is_word_access) {
            promote(function, address);
            has_changed = true;
        }
    }
    if has_changed {
        ssa::construct(function);
    }
    has_changed
}

fn promote(function: &mut Function, address: Value) {
    let accesses: Vec<_> =
        function.users(address).filter_map(|(user, _)| Some((user, function.op(user).access()?))).collect();
    let mut words: FxHashMap<i32, (Variable, Class)> = FxHashMap::default();
    for &(_, access) in &accesses {
        let (_, class) = words.entry(access.offset).or_insert_with(|| (function.new_variable(), Class::Int));
        if access.width == Width::Float {
            *class = Class::Float;
        }
    }
    for (value, access) in accesses {
        let (variable, class) = words[&access.offset];
        if let Op::Load(_) = function.op(value) {
            let read = function.insert_before(value, Op::Read(variable, class), &[]);
            let read = function.reinterpreted(read, access.width.class(), value);
            function.replace(value, read);
        } else {
            let stored = function.reinterpreted(function.operand(value, 1), class, value);
            function.rewrite(value, Op::Write(variable), &[stored]);
        }
    }
}
