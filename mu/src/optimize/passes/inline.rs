//! Inlines calls: of small functions anywhere, and of larger ones in or below loops, or at their only call.
//!
//! ```text
//! v1 = call twice v0                fn twice
//! v2 = result v1, 0                   v0 = parameter 0        =>    v2 = add v0, v0
//!                                     v1 = add v0, v0
//!                                     return v1
//! ```
//!
//! The copy does what the call did. Each inlined call becomes a site, so that a run-time error still shows it.

use crate::check::body::FunctionId;
use crate::optimize::context::Context;
use crate::optimize::duplicate::copy_function;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Access, At, Call, Effects, Function, Op, Operands, Regions, Value, WORD, Width};
use crate::optimize::ssa;
use crate::program::runtime::LARGEST_UNTOUCHED_STACK;
use crate::writer::labels::LONGEST_REPEATED_LABEL;
use crate::writer::unit::Callee;

/// The sizes, in instructions, up to which a function is inlined at any call, in a loop, and at its only call.
const LARGEST_ANYWHERE: usize = 24;
const LARGEST_IN_LOOP: usize = 110;
const LARGEST_AT_ONLY_CALL: usize = 160;
/// And at a call that is not in a loop, of a function that is itself called in one.
const LARGEST_BELOW_LOOP: usize = 64;
/// What each constant or variable's address among the arguments adds to those, since part of the copy will fold.
const BONUS_FOR_CONSTANT: usize = 16;
/// At its only call, if that passes a variable's address, so that the variable can then be promoted.
const LARGEST_FOR_PROMOTION: usize = 1000;
/// A caller may grow by this many instructions, and by this many times its own size.
const FIXED_GROWTH: usize = 1200;
const GROWTH_FACTOR: usize = 4;
/// How many bytes of slots a caller may gain. They outlast the call that they came from, which in a recursive function
/// costs stack at every level.
const MOST_ADDED_BYTES: u32 = LARGEST_UNTOUCHED_STACK / 2;
const MOST_ADDED_BYTES_IN_RECURSION: u32 = 32;
/// Sites nest no deeper, however long a chain of small functions is.
const DEEPEST_SITE: usize = 48;

pub fn run(function: &mut Function, context: &Context) -> bool {
    let flow = Flow::of(function);
    let is_recursive = context.is_recursive(function.id());
    let mut instructions_left = FIXED_GROWTH + GROWTH_FACTOR * function.size();
    let mut bytes_left = if is_recursive { MOST_ADDED_BYTES_IN_RECURSION } else { MOST_ADDED_BYTES };
    let mut chosen = function.per_value(None);
    for (call, id) in calls_by_frequency(function, &flow) {
        // A callee that is not recursive is in an earlier batch, and so has been simplified.
        if context.is_recursive(id) {
            continue;
        }
        let Some(callee) = context.simplified(id) else { continue };
        let usual_limit = if is_recursive || flow.loop_of(function.home(call)).is_some() {
            LARGEST_IN_LOOP
        } else if context.runs_in_loop(function.id()) {
            LARGEST_BELOW_LOOP
        } else {
            LARGEST_ANYWHERE
        };
        let limit = size_limit(function, call, context.is_called_once(id), usual_limit);
        if callee.size() <= limit.min(instructions_left)
            && frame_bytes(callee) <= bytes_left
            && can_inline(callee)
            && !has_long_label(callee, context)
        {
            instructions_left -= callee.size();
            bytes_left -= frame_bytes(callee);
            chosen[call] = Some(callee);
        }
    }

    let mut has_changed = false;
    // From the end, so that each instruction moves to a new block once.
    for value in function.values_in(&flow.order).into_iter().rev() {
        if let Some(callee) = chosen[value] {
            inline(function, value, callee);
            has_changed = true;
        }
    }
    ssa::remove_unreachable(function);
    has_changed
}

/// The calls that are not cold, most frequent first.
fn calls_by_frequency(function: &Function, flow: &Flow) -> Vec<(Value, FunctionId)> {
    let (is_cold, frequency) = (flow.cold_blocks(function), flow.frequencies(function));
    let mut calls = Vec::new();
    for value in function.values_in(&flow.order) {
        if let Some(callee) = function.callee_of(value)
            && !is_cold[function.home(value)]
        {
            calls.push((value, callee));
        }
    }
    calls.sort_by(|&(a, _), &(b, _)| frequency[function.home(b)].total_cmp(&frequency[function.home(a)]));
    calls
}

fn size_limit(function: &Function, call: Value, is_only_call: bool, usual_limit: usize) -> usize {
    let arguments = || function.operands(call).iter().map(|&argument| function.op(argument));
    let bonus = BONUS_FOR_CONSTANT * arguments().filter(|op| op.has(Effects::FLOATING)).count();
    if is_only_call && arguments().any(|op| matches!(op, Op::Slot(_))) {
        LARGEST_FOR_PROMOTION
    } else if is_only_call {
        LARGEST_AT_ONLY_CALL + bonus
    } else if usual_limit > LARGEST_ANYWHERE {
        usual_limit + bonus
    } else {
        usual_limit
    }
}

/// The size of all slots, or some size that is too large to inline.
pub fn frame_bytes(function: &Function) -> u32 {
    function.slots.iter().fold(0, |bytes, slot| slot.size.saturating_add(bytes))
}

/// Each copy of a function repeats its name, in a mark, and those of its callees.
fn has_long_label(function: &Function, context: &Context) -> bool {
    let is_long = |id| context.labels.of(Callee::Function(id)).len() > LONGEST_REPEATED_LABEL;
    is_long(function.id()) || function.all_values().into_iter().filter_map(|it| function.callee_of(it)).any(is_long)
}

/// What moves esp, or shows its registers to SubX, stays in a function of its own.
pub fn can_inline(callee: &Function) -> bool {
    // A release outlives its reserve if that was in a dead block.
    let needs_own_frame =
        |value| matches!(callee.op(value), Op::Reserve(_) | Op::Release(_) | Op::Call(Call { named: Some(_), .. }));
    deepest_site(callee) < DEEPEST_SITE
        && callee.slots.iter().all(|slot| slot.parameter.is_none())
        && !callee.all_values().into_iter().any(needs_own_frame)
}

fn deepest_site(function: &Function) -> usize {
    let mut depths = Table::filled(function.sites.len(), 0);
    // The first is the function itself, and each other comes after that of its caller.
    for site in function.sites.ids().skip(1) {
        depths[site] = depths[function.sites[site].call.site] + 1;
    }
    depths.iter().copied().max().unwrap_or(0)
}

pub fn inline(function: &mut Function, call: Value, callee: &Function) {
    let earlier_slots = function.slots.len();
    let may_allocate = function.op(call).may_collect();
    let mut following = std::iter::successors(function.next(call), |&value| function.next(value));
    let next = following.find(|&it| !matches!(function.op(it), Op::Result(..))).expect("a block ends in a terminator");
    splice(function, call, callee, |_, _| None);
    if may_allocate {
        clear_roots(function, earlier_slots, next);
    }
}

/// A frame would have gone with the call. Its slots stay, and must not keep what the callee built alive.
fn clear_roots(function: &mut Function, earlier_slots: usize, before: Value) {
    let roots: Vec<_> =
        function.slots.ids().skip(earlier_slots).filter(|&it| function.slots[it].is_small_root).collect();
    for slot in roots {
        let (address, zero) = (function.floating(Op::Slot(slot)), function.constant(0));
        for offset in (0..function.slots[slot].size.cast_signed()).step_by(WORD as usize) {
            let access = Access { offset, width: Width::Word, regions: Regions::ALL };
            function.insert_before(before, Op::Store(access), &[address, zero]);
        }
    }
}

/// Puts a copy of `callee` in the place of a call. `resume` is given the terminator of each dead end of the copy, and
/// may make it go on after all, by putting instructions before it and giving the call's results.
pub fn splice(
    function: &mut Function,
    call: Value,
    callee: &Function,
    mut resume: impl FnMut(&mut Function, Value) -> Option<Operands>,
) {
    let (block, location, results) = (function.home(call), function.location(call), function.results(call));
    let rest = function.new_block();
    function.move_tail(call, rest);
    // Each result that is used becomes a phi, over the copy's returns.
    let mut positions = Vec::new();
    for result in results {
        let Op::Result(position, class) = function.op(result) else { unreachable!("a call's results are `Result`s") };
        positions.push(position as usize);
        let phi = function.insert(At::Before(call), Op::Phi(class), &[], location);
        function.replace(result, phi);
    }
    for exit in copy_function(function, block, callee, Some(call)) {
        let arguments = if function.op(exit) == Op::Return {
            Some(positions.iter().map(|&position| function.operand(exit, position)).collect())
        } else {
            resume(function, exit)
        };
        if let Some(arguments) = arguments {
            function.rewrite(exit, Op::Jump, &[]);
            function.add_edge(function.home(exit), rest, &arguments);
        }
    }
    function.remove(call);
}
