//! Turns a function's tail calls of itself into a loop. A sum that waits for such a call is carried along instead.
//!
//! ```text
//! fn f(n) { if n = 0 return 0; return n + f(n - 1) }
//!
//! =>    sum = 0; loop { if n = 0 return sum; sum += n; n -= 1 }
//! ```
//!
//! Sums wrap, so their order does not matter. A run-time error shows the whole chain of calls, so this is only for a
//! function in which nothing else can fail. One iteration in many is still a call, so that endless recursion still
//! fills the stack. A parameter that moves by a fixed step tells which.

use crate::optimize::ir::{At, Block, Class, Effects, Function, Op, Operands, Predicate, SourceLocation, Value};

const ITERATIONS_PER_CALL: i32 = 1024;
const LONGEST_STEP: u32 = 256;
/// Each costs an edge, and an operand of every phi.
const MOST_TAIL_CALLS: usize = 16;

pub fn run(function: &mut Function) -> bool {
    let values = function.all_values();
    let (calls, others): (Vec<Value>, Vec<Value>) = values.iter().partition(|&&value| function.is_own_call(value));
    let may_be_seen = |&value: &Value| function.op(value).has(Effects::MAY_ABORT | Effects::MAY_STORE);
    if !function.slots.is_empty() || others.iter().any(may_be_seen) {
        return false;
    }
    let mut tails: Vec<TailCall> = calls.iter().filter_map(|&call| TailCall::of(function, call)).collect();
    // A branching recursion runs faster unrolled than with a sum to carry.
    if calls.len() > 1 {
        tails.retain(|tail| tail.sum.is_none());
    }
    let Some(clock) = tails.first().map(|tail| tail.clock) else { return false };
    tails.retain(|tail| tail.clock == clock);
    if tails.len() > MOST_TAIL_CALLS {
        return false;
    }

    let header = Header::new(function, &values);
    if tails.iter().any(|tail| tail.sum.is_some()) {
        for value in values {
            if function.op(value) == Op::Return {
                let total = function.insert_before(value, Op::Add, &[function.operand(value, 0), header.accumulator]);
                function.set_operand(value, 0, total);
            }
        }
    }
    for tail in tails {
        header.go_back_from(function, tail);
    }
    true
}

/// A call after which the function returns its results, or the sum of its one result and something else.
#[derive(Clone, Copy)]
struct TailCall {
    call: Value,
    sum: Option<WaitingSum>,
    clock: Clock,
}

#[derive(Clone, Copy)]
struct WaitingSum {
    sum: Value,
    /// Which of its operands is not the call's result.
    addend: usize,
}

/// A parameter that a call passes on with a constant added, and so counts the calls.
#[derive(Clone, Copy, PartialEq)]
struct Clock {
    parameter: usize,
    step: i32,
}

impl TailCall {
    fn of(function: &Function, call: Value) -> Option<Self> {
        let results = function.results(call);
        let next = function.next(results.last().copied().unwrap_or(call))?;
        let sum = if returns_results(function, next, &results) {
            None
        } else {
            Some(WaitingSum::at(function, next, &results)?)
        };
        Some(TailCall { call, sum, clock: Clock::of(function, call)? })
    }
}

/// Whether an instruction returns just a call's results, each in its own position.
fn returns_results(function: &Function, value: Value, results: &[Value]) -> bool {
    let is_in_position = |(position, returned): (u32, &Value)| {
        results.contains(returned) && matches!(function.op(*returned), Op::Result(number, _) if number == position)
    };
    function.op(value) == Op::Return && (0..).zip(function.operands(value)).all(is_in_position)
}

impl WaitingSum {
    fn at(function: &Function, sum: Value, results: &[Value]) -> Option<Self> {
        let (left, right) = function.made_by(sum, Op::Add)?;
        let next = function.next(sum)?;
        if function.op(next) != Op::Return || function.operands(next) != [sum] {
            return None;
        }
        match (results.contains(&left), results.contains(&right)) {
            (false, true) => Some(WaitingSum { sum, addend: 0 }),
            (true, false) => Some(WaitingSum { sum, addend: 1 }),
            (false, false) | (true, true) => None,
        }
    }
}

impl Clock {
    fn of(function: &Function, call: Value) -> Option<Self> {
        for (parameter, &argument) in function.operands(call).iter().enumerate() {
            if let Some((old, step)) = function.made_with_constant(argument, Op::Add)
                && function.op(old) == Op::Parameter(parameter as u32, Class::Int)
                && (1..=LONGEST_STEP).contains(&step.unsigned_abs())
            {
                return Some(Clock { parameter, step });
            }
        }
        None
    }
}

/// The start of the loop. It has a phi for each parameter that is used, and then the accumulator.
struct Header {
    block: Block,
    /// The parameter that each of the first phis stands for.
    parameters: Vec<usize>,
    /// What is still to be added to the result.
    accumulator: Value,
}

impl Header {
    /// Moves all of the entry block but the parameters to a new block.
    fn new(function: &mut Function, values: &[Value]) -> Self {
        let (block, location) = (function.new_block(), SourceLocation::default());
        function.move_tail(values[0], block);
        let accumulator = function.insert(At::Start(block), Op::Phi(Class::Int), &[], location);
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for &value in values {
            if let op @ Op::Parameter(index, class) = function.op(value) {
                let phi = function.insert(At::Before(accumulator), Op::Phi(class), &[], location);
                function.replace(value, phi);
                parameters.push(index as usize);
                arguments.push(function.insert(At::End(Function::ENTRY), op, &[], location));
            }
        }
        arguments.push(function.constant(0));
        function.jump(Function::ENTRY, block, &arguments, location);
        Header { block, parameters, accumulator }
    }

    /// Puts a branch before a call, which goes back to the header in all but one of `ITERATIONS_PER_CALL` cases.
    fn go_back_from(&self, function: &mut Function, TailCall { call, sum, clock }: TailCall) {
        let (block, location) = (function.home(call), function.location(call));
        let (again, real_call) = (function.new_block(), function.new_block());
        function.insert(At::End(real_call), Op::Rarely, &[], location);
        function.move_tail(call, real_call);

        // The clock's bits from its step's lowest one up take every value in turn. The real call comes half way through
        // their cycle, so that a count down to zero seldom meets it.
        let lowest_bit = clock.step.trailing_zeros();
        let cycle = function.constant((ITERATIONS_PER_CALL - 1) << lowest_bit);
        let half_way = function.constant((ITERATIONS_PER_CALL / 2) << lowest_bit);
        let phase =
            function.insert(At::End(block), Op::And, &[function.operand(call, clock.parameter), cycle], location);
        function.branch(block, Predicate::UNEQUAL.of(phase, half_way), [again, real_call], location);

        let mut arguments: Operands = self.parameters.iter().map(|&index| function.operand(call, index)).collect();
        arguments.push(match sum {
            Some(WaitingSum { sum, addend }) => {
                function.insert(At::End(again), Op::Add, &[self.accumulator, function.operand(sum, addend)], location)
            }
            None => self.accumulator,
        });
        function.jump(again, self.block, &arguments, location);
    }
}
