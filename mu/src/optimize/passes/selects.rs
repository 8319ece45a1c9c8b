//! Replaces a branch with selects where both its ways only compute a few cheap words and then meet. Minimum, maximum
//! and absolute value are such diamonds. It also makes one test of two that bound a value from both sides.

use crate::optimize::ir::flow::reverse_postorder;
use crate::optimize::ir::{At, Block, Class, Edge, Function, Op, Operands, Predicate, Setter, Value};

/// The cycles that the two ways and the selects may take together. A wrongly guessed branch costs about twice that.
const MOST_CYCLES: u32 = 8;

pub fn run(function: &mut Function) -> bool {
    let mut has_changed = false;
    for block in reverse_postorder(function).into_iter().rev() {
        has_changed |= join_bounds(function, block).is_some();
        has_changed |= flatten(function, block).is_some();
    }
    has_changed
}

/// The edge that ends a way which has just one block, and that block's instructions.
fn way(function: &Function, start: Edge) -> Option<(Edge, Operands)> {
    let (&[_], &[end]) = (function.predecessors(start.block), function.successors(start.block)) else { return None };
    let mut values: Operands = function.values(start.block).take(MOST_CYCLES as usize + 2).collect();
    values.pop().filter(|&last| function.op(last) == Op::Jump)?;
    values.iter().all(|&value| function.op(value).is_pure()).then_some((end, values))
}

fn flatten(function: &mut Function, block: Block) -> Option<()> {
    let (&[taken, other], branch) = (function.successors(block), function.terminator(block)) else { return None };
    let ((taken_end, mut values), (other_end, other_values)) = (way(function, taken)?, way(function, other)?);
    values.extend(other_values);
    (taken_end.block == other_end.block).then_some(())?;
    let (test, (left, right)) = (function.op(branch).predicate()?, function.pair(branch));
    let choices: Vec<(Value, Value)> =
        function.arguments(taken_end).into_iter().zip(function.arguments(other_end)).collect();
    let chooser = |&(then, otherwise): &(Value, Value)| match function.class(then) {
        Class::Int => Some((Op::Select(test), Operands::from_slice(&[left, right, then, otherwise]))),
        Class::Float => float_extreme(test, (left, right), (then, otherwise)),
    };
    let differing = choices.iter().filter(|(then, otherwise)| then != otherwise);
    let choosers: Vec<(Op, Operands)> = differing.map(chooser).collect::<Option<_>>()?;
    let ops = values.iter().map(|&value| function.op(value)).chain(choosers.iter().map(|&(op, _)| op));
    (ops.map(|op| op.info().latency).sum::<u32>() <= MOST_CYCLES).then_some(())?;

    values.into_iter().for_each(|value| function.move_to(value, At::Before(branch)));
    let mut chosen = choosers.into_iter().map(|(op, operands)| function.insert_before(branch, op, &operands));
    let choose = |(then, otherwise)| if then == otherwise { Some(then) } else { chosen.next() };
    let arguments: Operands = choices.into_iter().filter_map(choose).collect();
    function.keep_successor(block, 0);
    function.redirect(Edge { block, index: 0 }, taken_end.block, &arguments);
    function.clear_block(taken.block);
    function.clear_block(other.block);
    Some(())
}

/// x86's minimum and maximum give their second operand for equal floats and for a NaN. Only `>` is false in just those
/// cases.
fn float_extreme(
    test: Predicate,
    compared: (Value, Value),
    (then, otherwise): (Value, Value),
) -> Option<(Op, Operands)> {
    let greater = Predicate::ABOVE.set_by(Setter::FloatComparison);
    let (first, second) = if test == greater { (then, otherwise) } else { (otherwise, then) };
    let op = match compared {
        _ if test != greater && test != greater.negated() => return None,
        _ if compared == (first, second) => Op::FloatMax,
        _ if compared == (second, first) => Op::FloatMin,
        _ => return None,
    };
    Some((op, Operands::from_slice(&[first, second])))
}

/// The least and the greatest signed number for which a branch goes the way with this index, if it tests a constant.
fn bounds(function: &Function, branch: Value, index: usize) -> Option<(i32, i32)> {
    let (test, number) = (function.op(branch).predicate()?, function.as_constant(function.operand(branch, 1))?);
    match test.when(index == 0) {
        Predicate::LESS => Some((i32::MIN, number.checked_sub(1)?)),
        Predicate::LESS_OR_EQUAL => Some((i32::MIN, number)),
        Predicate::GREATER => Some((number.checked_add(1)?, i32::MAX)),
        Predicate::GREATER_OR_EQUAL => Some((number, i32::MAX)),
        _ => None,
    }
}

/// `a <= x` and then `x <= b`, with one way for both failures, is `x - a <= b - a` unsigned.
fn join_bounds(function: &mut Function, block: Block) -> Option<()> {
    let first = function.terminator(block);
    let exit = |block: Block, onward: usize| {
        let (end, values) = way(function, *function.successors(block).get(1 - onward)?)?;
        values.is_empty().then(|| (end.block, function.arguments(end)))
    };
    let (outer, inner, second, least, most) =
        [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().find_map(|(outer, inner)| {
            let (one, next) = (bounds(function, first, outer)?, function.successors(block)[outer].block);
            let second = function.first(next).filter(|&it| matches!(function.op(it), Op::Branch(_)))?;
            let another = bounds(function, second, inner)?;
            let (least, most) = (one.0.max(another.0), one.1.min(another.1));
            let is_same_value = function.operand(first, 0) == function.operand(second, 0);
            let is_chained = function.predecessors(next).len() == 1 && exit(block, outer)? == exit(next, inner)?;
            (is_same_value && is_chained && least <= most).then_some((outer, inner, second, least, most))
        })?;
    let [shift, span] = [least.wrapping_neg(), most.wrapping_sub(least)].map(|number| function.constant(number));
    let shifted = function.insert_before(second, Op::Add, &[function.operand(second, 0), shift]);
    function.rewrite(second, Op::Branch(Predicate::BELOW_OR_EQUAL.when(inner == 0)), &[shifted, span]);
    let unused = function.successors(block)[1 - outer].block;
    function.keep_successor(block, outer);
    function.clear_block(unused);
    Some(())
}
