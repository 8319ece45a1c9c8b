//! Makes two tests in the place of many bounds checks of one index plus different constants.
//!
//! ```text
//!                                       if i < length and i + 3 < length, without sign
//! check i < length; ...          =>       ...; ...
//! check i + 3 < length; ...             else
//!                                         check i < length; ...; check i + 3 < length
//! ```
//!
//! No length reaches 2^31, so if the ends pass, so does all between. If not, one of the checks is sure to fail. Then a
//! copy of the instructions up to the last check runs, so that the error is the same, and that copy never comes back.

use rustc_hash::FxHashMap;

use crate::optimize::ir::{At, Effects, Function, Op, Operands, Predicate, Value};
use crate::program::runtime::Routine;

const FEWEST_CHECKS: usize = 4;
const MOST_GROUPS_IN_BLOCK: usize = 16;
/// How many instructions may lie between the first check and the last.
const LONGEST_SPAN: usize = 800;
const LARGEST_CONSTANT: u32 = 1 << 16;

pub fn run(function: &mut Function) -> bool {
    let mut room = 2 * function.size();
    let mut has_changed = false;
    for block in function.blocks() {
        // Each split moves the rest of the block.
        for group in groups(function, &function.values_in(&[block])).iter().take(MOST_GROUPS_IN_BLOCK) {
            if let Some(span) = span(function, group).filter(|span| span.len() <= room) {
                room -= span.len();
                widen(function, group, &span);
                has_changed = true;
            }
        }
    }
    has_changed
}

/// Checks in one block, with no call between them, each with the constant that it adds to the index.
struct Group {
    index: Value,
    length: Value,
    checks: Vec<(Value, i32)>,
}

fn groups(function: &Function, values: &[Value]) -> Vec<Group> {
    let (mut groups, mut open) = (Vec::new(), FxHashMap::default());
    for &value in values {
        if let Op::Check(Predicate::BELOW, Routine::IndexFailed) = function.op(value) {
            let (sum, length) = function.pair(value);
            let split = function.made_with_constant(sum, Op::Add).filter(|it| it.1.unsigned_abs() <= LARGEST_CONSTANT);
            let (index, added) = split.unwrap_or((sum, 0));
            let position = *open.entry((index, length)).or_insert_with(|| {
                groups.push(Group { index, length, checks: Vec::new() });
                groups.len() - 1
            });
            groups[position].checks.push((value, added));
        } else if function.op(value).has(Effects::SIDE_EFFECTS) && !open.is_empty() {
            open = FxHashMap::default();
        }
    }
    groups.retain(|group| group.checks.len() >= FEWEST_CHECKS);
    groups
}

/// The instructions from a group's first check to its last.
fn span(function: &Function, group: &Group) -> Option<Vec<Value>> {
    let (mut value, last) = (group.checks[0].0, group.checks[group.checks.len() - 1].0);
    let mut span = vec![value];
    while value != last && span.len() < LONGEST_SPAN {
        value = function.next(value)?;
        span.push(value);
    }
    (value == last).then_some(span)
}

fn widen(function: &mut Function, group: &Group, span: &[Value]) {
    let (block, location) = (function.home(span[0]), function.location(span[0]));
    let (failing, rest) = (function.new_block(), function.new_block());
    let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
    for &value in span {
        let operands: Operands = function.operands(value).iter().map(|it| *copies.get(it).unwrap_or(it)).collect();
        copies
            .insert(value, function.insert(At::End(failing), function.op(value), &operands, function.location(value)));
    }
    function.insert(At::End(failing), Op::Unreachable, &[], location);

    let added = || group.checks.iter().map(|&(_, added)| added);
    let ends = [added().min(), added().max()].map(|end| end.expect("there are checks"));
    let ends = ends.map(|end| function.insert_with_number(span[0], Op::Add, group.index, end));
    function.move_tail(span[0], rest);
    function.jump(block, rest, &[], location);
    ends.into_iter()
        .fold(block, |passed, end| function.divert(passed, Predicate::BELOW.of(end, group.length), failing));
    for &(check, _) in &group.checks {
        function.remove(check);
    }
}
