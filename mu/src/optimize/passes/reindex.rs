//! Indexes by a counter's next value, once that has been computed. The old value then dies at the step, and the two can
//! share a register.

use rustc_hash::FxHashMap;

use crate::optimize::ir::{Access, Function, Op, Value};

pub fn run(function: &mut Function) {
    for block in function.blocks() {
        let mut stepped: FxHashMap<Value, (Value, i32)> = FxHashMap::default();
        for value in function.values_in(&[block]) {
            if let Some((counter, step)) = function.made_with_constant(value, Op::Add) {
                let lives_on = function
                    .users(value)
                    .any(|(user, _)| function.op(user).is_phi() || function.block_of(user) != Some(block));
                stepped.extend(lives_on.then_some((counter, (value, step))));
            } else if !stepped.is_empty() {
                reindex(function, value, &stepped);
            }
        }
    }
}

fn reindex(function: &mut Function, value: Value, stepped: &FxHashMap<Value, (Value, i32)>) -> Option<()> {
    let (access, address) = (function.op(value).access()?, function.operand(value, 0));
    let (one, other) = function.made_by(address, Op::Offset).or(function.made_by(address, Op::Add))?;
    let (base, shift, &(next, step)) = [(one, other), (other, one)].into_iter().find_map(|(base, distance)| {
        let (index, shift) = function.made_with_constant(distance, Op::ShiftLeft).unwrap_or((distance, 0));
        Some((base, shift, stepped.get(&index).filter(|_| shift <= 3)?))
    })?;
    let distance = function.shifted(next, shift, value);
    let address = function.insert_before(value, Op::Add, &[base, distance]);
    let access = Access { offset: access.offset.wrapping_sub(step << shift), ..access };
    function.set_operand(value, 0, address);
    function.set_op(value, function.op(value).with_access(access));
    Some(())
}
