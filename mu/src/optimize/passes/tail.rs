//! Turns a function's last calls of itself into a loop. A sum that waits for such a call is carried along instead.
//!
//! A run-time error shows the whole chain of calls, so this is only for a function in which nothing else can fail. One
//! round in many is still a call, so that endless recursion still fills the stack. A parameter that moves by a fixed
//! step tells which.

use super::inline::callee_of;
use crate::optimize::ir::{At, Block, Class, Effects, Function, Op, Operands, Predicate, SourceLocation, Value};

const ROUNDS_PER_CALL: i32 = 1024;
const LONGEST_STEP: i32 = 256;
/// Each costs an edge, and an operand of every phi.
const MOST_TAIL_CALLS: usize = 16;

pub fn run(function: &mut Function) -> bool {
    let values = function.values_in(&function.blocks());
    let is_own = |&value: &Value| callee_of(function, value) == Some(function.id());
    let is_harmless =
        |value: &Value| is_own(value) || !function.op(*value).has(Effects::MAY_ABORT.and(Effects::MAY_STORE));
    let mut tails: Vec<Tail> =
        values.iter().copied().filter(is_own).filter_map(|call| Tail::of(function, call)).collect();
    // A branching recursion runs faster unrolled than with a sum to carry.
    let is_linear = values.iter().copied().filter(is_own).count() == 1;
    tails.retain(|tail| is_linear || tail.sum.is_none());
    let Some(pace) = tails.first().map(|tail| tail.pace) else { return false };
    tails.retain(|tail| tail.pace == pace);
    if tails.len() > MOST_TAIL_CALLS || !function.slots.is_empty() || !values.iter().all(is_harmless) {
        return false;
    }
    let header = Header::new(function, &values);
    if tails.iter().any(|tail| tail.sum.is_some()) {
        for exit in values.into_iter().filter(|&value| function.op(value) == Op::Return).collect::<Vec<_>>() {
            let total = function.insert_before(exit, Op::Add, &[function.operand(exit, 0), header.carried]);
            function.set_operand(exit, 0, total);
        }
    }
    tails.into_iter().for_each(|tail| header.go_back_from(function, tail));
    true
}

/// A call after which the function returns its results, or the sum of its one result and something else.
#[derive(Clone, Copy)]
struct Tail {
    call: Value,
    /// The sum, and which of its operands is not the result.
    sum: Option<(Value, usize)>,
    /// The first parameter that it passes on with a constant added, and that constant.
    pace: (usize, i32),
}

impl Tail {
    fn of(function: &Function, call: Value) -> Option<Self> {
        let results = function.results(call);
        let next = function.next(results.last().copied().unwrap_or(call))?;
        let is_result = |(index, &value): (u32, &Value)| {
            results.contains(&value) && matches!(function.op(value), Op::Result(number, _) if number == index)
        };
        let sum = match function.op(next) {
            Op::Return if (0..).zip(function.operands(next)).all(is_result) => None,
            Op::Add => {
                function
                    .next(next)
                    .filter(|&exit| function.op(exit) == Op::Return && function.operands(exit) == [next])?;
                let others = function.operands(next).iter().map(|operand| !results.contains(operand));
                let other = others.clone().position(|is_other| is_other)?;
                Some(Some((next, other))).filter(|_| others.filter(|&is_other| is_other).count() == 1)?
            }
            _ => return None,
        };
        let pace = function.operands(call).iter().enumerate().find_map(|(index, &argument)| {
            let (old, step) = function.made_with_constant(argument, Op::Add)?;
            let is_paced = function.op(old) == Op::Parameter(index as u32, Class::Int);
            (is_paced && step != 0 && (-LONGEST_STEP..=LONGEST_STEP).contains(&step)).then_some((index, step))
        })?;
        Some(Tail { call, sum, pace })
    }
}

struct Header {
    block: Block,
    /// The last phi: what is still to be added to the result.
    carried: Value,
    /// The parameter that each other phi stands for.
    parameters: Vec<usize>,
}

impl Header {
    fn new(function: &mut Function, values: &[Value]) -> Self {
        let (block, location) = (function.new_block(), SourceLocation::default());
        function.move_tail(values[0], block);
        let carried = function.insert(At::Start(block), Op::Phi(Class::Int), &[], location);
        let (mut parameters, mut arguments) = (Vec::new(), vec![function.constant(0)]);
        for &value in values {
            if let op @ Op::Parameter(index, class) = function.op(value) {
                let phi = function.insert(At::Start(block), Op::Phi(class), &[], location);
                function.replace(value, phi);
                parameters.push(index as usize);
                arguments.push(function.insert(At::End(Function::ENTRY), op, &[], location));
            }
        }
        parameters.reverse();
        arguments.reverse();
        function.jump(Function::ENTRY, block, &arguments, location);
        Header { block, carried, parameters }
    }

    fn go_back_from(&self, function: &mut Function, Tail { call, sum, pace: (paced, step) }: Tail) {
        let (Some(block), location) = (function.block_of(call), function.location(call)) else { return };
        let (again, real) = (function.new_block(), function.new_block());
        function.insert(At::End(real), Op::Rarely, &[], location);
        function.move_tail(call, real);

        // The real call is half way round, so that a count down to zero seldom meets it.
        let [round, half] =
            [ROUNDS_PER_CALL - 1, ROUNDS_PER_CALL / 2].map(|it| function.constant(it << step.trailing_zeros()));
        let phase = function.insert(At::End(block), Op::And, &[function.operand(call, paced), round], location);
        function.insert(At::End(block), Op::Branch(Predicate::UNEQUAL), &[phase, half], location);
        function.add_edge(block, again, &[]);
        function.add_edge(block, real, &[]);

        let carried = sum.map_or(self.carried, |(sum, other)| {
            function.insert(At::End(again), Op::Add, &[self.carried, function.operand(sum, other)], location)
        });
        let arguments: Operands =
            self.parameters.iter().map(|&index| function.operand(call, index)).chain([carried]).collect();
        function.jump(again, self.block, &arguments, location);
    }
}
