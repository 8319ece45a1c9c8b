//! Inlines calls: of small functions anywhere, and of larger ones in loops or at their only call. Each inlined call
//! becomes a site, so that a run-time error still shows it.

use crate::check::body::FunctionId;
use crate::optimize::context::Context;
use crate::optimize::duplicate::copy_function;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{At, Call, Function, Op, Operands, Value};
use crate::optimize::ssa;
use crate::program::runtime::LARGEST_UNTOUCHED_STACK;
use crate::writer::labels::LONGEST_REPEATED_LABEL;
use crate::writer::unit::Callee;

/// The sizes, in instructions, up to which a function is inlined at any call, in a loop, and at its only call.
const ALWAYS: usize = 24;
const IN_A_LOOP: usize = 110;
const AT_ONLY_CALL: usize = 160;
/// At its only call, if that passes a variable's address, so that the variable can then be promoted.
const FOR_PROMOTION: usize = 1000;
/// A caller may grow by this much and by four times its own size.
const GROWTH: usize = 1200;
/// Sites nest no deeper, however long a chain of small functions is.
const DEEPEST_SITE: usize = 48;

pub fn run(function: &mut Function, context: &Context) -> bool {
    let flow = Flow::of(function);
    let (is_cold, frequency) = (flow.cold_blocks(function), flow.frequencies(function));
    let mut calls: Vec<(Value, FunctionId, bool, f32)> = Vec::new();
    for &block in flow.order.iter().filter(|&&block| !is_cold[block]) {
        let is_hot = flow.loop_of(block).is_some() || context.is_recursive(function.id());
        let found = function.values(block).filter_map(|value| Some((value, callee_of(function, value)?)));
        calls.extend(found.map(|(value, id)| (value, id, is_hot, frequency[block])));
    }
    calls.sort_by(|a, b| b.3.total_cmp(&a.3));

    let mut budget = GROWTH + 4 * function.size();
    // Slots outlast the call that they came from, which in a recursive function would cost stack at every level.
    let most_bytes = if context.is_recursive(function.id()) { 32 } else { LARGEST_UNTOUCHED_STACK / 2 };
    let mut added_bytes = 0;
    let mut chosen = function.per_value(None);
    for (call, id, is_hot, _) in calls.into_iter().filter(|call| !context.are_in_one_cycle(function.id(), call.1)) {
        let Some(callee) = context.simplified(id).filter(|_| !context.is_recursive(id)) else { continue };
        let limit = match (context.is_called_once(id), is_hot) {
            (true, _) if function.operands(call).iter().any(|&it| matches!(function.op(it), Op::Slot(_))) => {
                FOR_PROMOTION
            }
            (true, _) => AT_ONLY_CALL,
            (false, true) => IN_A_LOOP,
            (false, false) => ALWAYS,
        };
        let size = callee.size();
        let fits = size <= limit.min(budget) && added_bytes + frame_bytes(callee) <= most_bytes;
        if fits && can_inline(callee) && !has_long_label(callee, context) {
            budget -= size;
            added_bytes += frame_bytes(callee);
            chosen[call] = Some(callee);
        }
    }
    // From the end, so that each instruction moves to a new block once.
    let values = function.values_in(&flow.order);
    let chosen: Vec<_> = values.into_iter().rev().filter_map(|value| Some((value, chosen[value]?))).collect();
    chosen.iter().for_each(|&(call, callee)| inline(function, call, callee));
    ssa::remove_unreachable(function);
    !chosen.is_empty()
}

pub fn callee_of(function: &Function, value: Value) -> Option<FunctionId> {
    if let Op::Call(Call { callee: Callee::Function(id), .. }) = function.op(value) { Some(id) } else { None }
}

pub fn frame_bytes(function: &Function) -> u32 {
    function.slots.iter().fold(0, |bytes, slot| slot.size.saturating_add(bytes)).min(LARGEST_UNTOUCHED_STACK)
}

/// Each copy of a function repeats its name, in a mark, and those of its callees.
fn has_long_label(function: &Function, context: &Context) -> bool {
    let is_long = |id| context.labels.of(Callee::Function(id)).len() > LONGEST_REPEATED_LABEL;
    let values = function.values_in(&function.blocks());
    is_long(function.id()) || values.into_iter().filter_map(|value| callee_of(function, value)).any(is_long)
}

/// What moves esp, or shows its registers to SubX, stays in a function of its own.
pub fn can_inline(callee: &Function) -> bool {
    let mut depths = Table::filled(callee.sites.len(), 0);
    callee.sites.ids().skip(1).for_each(|site| depths[site] = depths[callee.sites[site].call.site] + 1);
    // A release outlives its reserve if that was in a dead block.
    let is_bound =
        |value| matches!(callee.op(value), Op::Reserve(_) | Op::Release(_) | Op::Call(Call { named: Some(_), .. }));
    depths.iter().all(|&depth| depth < DEEPEST_SITE)
        && callee.slots.iter().all(|slot| slot.parameter.is_none())
        && !callee.values_in(&callee.blocks()).into_iter().any(is_bound)
}

pub fn inline(function: &mut Function, call: Value, callee: &Function) {
    splice(function, call, callee, |_, _| None);
}

/// Puts a copy of `callee` in the place of a call. `resume` is given the terminator of each dead end of the copy, and
/// may make it go on after all, by putting instructions before it and giving the call's results.
pub fn splice(
    function: &mut Function,
    call: Value,
    callee: &Function,
    mut resume: impl FnMut(&mut Function, Value) -> Option<Operands>,
) {
    let (Some(block), location) = (function.block_of(call), function.location(call)) else { return };
    let results = function.results(call);
    let rest = function.new_block();
    function.move_tail(call, rest);
    let mut indexes = Vec::new();
    for result in results.into_iter().rev() {
        if let Op::Result(index, class) = function.op(result) {
            indexes.insert(0, index as usize);
            let phi = function.insert(At::Start(rest), Op::Phi(class), &[], location);
            function.replace(result, phi);
        }
    }
    for exit in copy_function(function, block, callee, Some(call)) {
        let returned = (function.op(exit) == Op::Return)
            .then(|| indexes.iter().map(|&index| function.operand(exit, index)).collect());
        let Some(arguments) = returned.or_else(|| resume(function, exit)) else { continue };
        function.rewrite(exit, Op::Jump, &[]);
        function.add_edge(function.block_of(exit).unwrap_or(block), rest, &arguments);
    }
    function.remove(call);
}
