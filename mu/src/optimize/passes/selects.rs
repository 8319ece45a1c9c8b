//! If-conversion: replaces a branch with selects where both its arms only compute a few cheap words and then meet.
//! Minimum, maximum and absolute value are such diamonds.
//!
//! ```text
//! b0: branch < v0, 0, b1, b2
//! b1: v1 = subtract 0, v0          b0: v1 = subtract 0, v0
//!     jump b3                =>        v2 = select < v0, 0, v1, v0
//! b2: jump b3
//! b3: v2 = phi b1:v1, b2:v0
//! ```
//!
//! The arms are pure, so running both cannot be seen.
//!
//! It also makes one test of two that bound a value from both sides: `a <= x` and then `x <= b`, with one way for both
//! failures, is `x - a <= b - a` without sign.

use super::facts::Range;
use crate::optimize::ir::flow::reverse_postorder;
use crate::optimize::ir::{At, Block, Class, Comparison, Edge, Function, Op, Operands, Predicate, Setter, Value};

/// The cycles that the two arms and the selects may take together. A mispredicted branch costs about twice that.
const MOST_CYCLES: u32 = 8;

pub fn run(function: &mut Function) -> bool {
    let mut has_changed = false;
    // Backwards, so that an inner diamond is flat before the one around it is judged.
    for block in reverse_postorder(function).into_iter().rev() {
        if let Some(check) = RangeCheck::at(function, block) {
            check.merge(function);
            has_changed = true;
        }
        if let Some(diamond) = Diamond::at(function, block) {
            diamond.flatten(function);
            has_changed = true;
        }
    }
    has_changed
}

/// One side of a branch: a block that only that branch leads to, with a few pure instructions and a jump.
struct Arm {
    block: Block,
    body: Operands,
    onward: Edge,
}

impl Arm {
    fn after(function: &Function, source: Edge) -> Option<Self> {
        let block = function.target(source).block;
        let (&[_], &[onward]) = (function.predecessors(block), function.successors(block)) else { return None };
        let mut body = Operands::new();
        for value in function.values(block).take_while(|&value| function.op(value) != Op::Jump) {
            if !function.op(value).is_pure() || body.len() > MOST_CYCLES as usize {
                return None;
            }
            body.push(value);
        }
        Some(Arm { block, body, onward })
    }
}

/// What a phi of the join gets in place of its two arguments.
enum Choice {
    Same(Value),
    Computed(Op, Operands),
}

struct Diamond {
    fork: Block,
    arms: [Arm; 2],
    choices: Vec<Choice>,
}

impl Diamond {
    fn at(function: &Function, fork: Block) -> Option<Self> {
        let test = function.comparison(function.terminator(fork))?;
        let taken = Arm::after(function, Edge::branch_from(fork, true))?;
        let not_taken = Arm::after(function, Edge::branch_from(fork, false))?;
        if taken.onward.block != not_taken.onward.block {
            return None;
        }
        let mut cycles: u32 = taken.body.iter().chain(&not_taken.body).map(|&it| function.op(it).info().latency).sum();
        let mut choices = Vec::new();
        for (then, otherwise) in function.arguments(taken.onward).into_iter().zip(function.arguments(not_taken.onward))
        {
            if then == otherwise {
                choices.push(Choice::Same(then));
                continue;
            }
            let (op, operands) = match function.class(then) {
                Class::Int => (Op::Select(test.predicate), Operands::from([test.left, test.right, then, otherwise])),
                Class::Float => float_extreme(test, then, otherwise)?,
                Class::Vector => return None,
            };
            cycles += op.info().latency;
            choices.push(Choice::Computed(op, operands));
        }
        (cycles <= MOST_CYCLES).then_some(Diamond { fork, arms: [taken, not_taken], choices })
    }

    fn flatten(self, function: &mut Function) {
        let branch = function.terminator(self.fork);
        for &value in self.arms.iter().flat_map(|arm| &arm.body) {
            function.move_to(value, At::Before(branch));
        }
        let mut arguments = Operands::new();
        for choice in self.choices {
            arguments.push(match choice {
                Choice::Same(value) => value,
                Choice::Computed(op, operands) => function.insert_before(branch, op, &operands),
            });
        }
        function.keep_only(Edge::branch_from(self.fork, true));
        function.redirect(Edge::jump_from(self.fork), self.arms[0].onward.block, &arguments);
        for arm in self.arms {
            function.clear_block(arm.block);
        }
    }
}

/// The minimum or maximum that makes a choice between two floats. x86's give their second operand for equal floats and
/// for a NaN. Only `>` is false in just those cases.
fn float_extreme(test: Comparison, then: Value, otherwise: Value) -> Option<(Op, Operands)> {
    const GREATER: Predicate = Predicate::ABOVE.set_by(Setter::FloatComparison);
    let (if_greater, if_not) = if test.predicate == GREATER {
        (then, otherwise)
    } else if test.predicate == GREATER.negated() {
        (otherwise, then)
    } else {
        return None;
    };
    let op = if (test.left, test.right) == (if_greater, if_not) {
        Op::FloatMax
    } else if (test.left, test.right) == (if_not, if_greater) {
        Op::FloatMin
    } else {
        return None;
    };
    Some((op, Operands::from_slice(&[if_greater, if_not])))
}

/// Two branches in a row that keep one value within a range.
struct RangeCheck {
    /// The edge that each takes if the value is within its bound.
    first: Edge,
    second: Edge,
    range: Range,
}

impl RangeCheck {
    fn at(function: &Function, block: Block) -> Option<Self> {
        for first_holds in [true, false] {
            for second_holds in [true, false] {
                if let Some(check) = RangeCheck::along(function, block, first_holds, second_holds) {
                    return Some(check);
                }
            }
        }
        None
    }

    fn along(function: &Function, block: Block, first_holds: bool, second_holds: bool) -> Option<Self> {
        let first_test = function.comparison(function.terminator(block))?.when(first_holds);
        let first = Edge::branch_from(block, first_holds);
        let next = function.target(first).block;
        let only_branches = function.first(next) == Some(function.terminator(next));
        let second_test = function.comparison(function.terminator(next))?.when(second_holds);
        if !only_branches || function.predecessors(next).len() != 1 || first_test.left != second_test.left {
            return None;
        }
        let range = allowed_by(function, first_test)?.intersection(allowed_by(function, second_test)?)?;
        let first_failure = Arm::after(function, Edge::branch_from(block, !first_holds))?;
        let second_failure = Arm::after(function, Edge::branch_from(next, !second_holds))?;
        let fail_alike = first_failure.body.is_empty()
            && second_failure.body.is_empty()
            && first_failure.onward.block == second_failure.onward.block
            && function.arguments(first_failure.onward) == function.arguments(second_failure.onward);
        fail_alike.then_some(RangeCheck { first, second: Edge::branch_from(next, second_holds), range })
    }

    /// The second branch takes over the work of the first.
    fn merge(self, function: &mut Function) {
        let branch = function.terminator(self.second.block);
        let (least, most) = (self.range.least as i32, self.range.most as i32);
        let from_least =
            function.insert_with_number(branch, Op::Add, function.operand(branch, 0), least.wrapping_neg());
        let span = function.constant(most.wrapping_sub(least));
        let test = Predicate::BELOW_OR_EQUAL.when(self.second.index == Edge::TAKEN);
        function.rewrite(branch, Op::Branch(test), &[from_least, span]);

        let failure = function.target(Edge::branch_from(self.first.block, self.first.index != Edge::TAKEN)).block;
        function.keep_only(self.first);
        function.clear_block(failure);
    }
}

/// The numbers that pass a signed test against a constant.
fn allowed_by(function: &Function, test: Comparison) -> Option<Range> {
    let number = i64::from(function.as_constant(test.right)?);
    match test.predicate {
        Predicate::LESS => Some(Range { most: number - 1, ..Range::ANY }),
        Predicate::LESS_OR_EQUAL => Some(Range { most: number, ..Range::ANY }),
        Predicate::GREATER => Some(Range { least: number + 1, ..Range::ANY }),
        Predicate::GREATER_OR_EQUAL => Some(Range { least: number, ..Range::ANY }),
        _ => None,
    }
}
