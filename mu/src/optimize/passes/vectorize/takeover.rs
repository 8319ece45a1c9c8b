//! How the old loop takes over from one on vectors.
//!
//! ```text
//! resume:   the old loop's phis start as the ways in say; go to the old loop
//! finished: no iteration is left; go to the old loop's exit
//! ```

use super::sse::Sse;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::{At, Block, Class, Function, Op, Operands, Value};

/// A block with a phi for each of the old loop's, which it leads into.
pub fn resume(function: &mut Function, counted: &CountedLoop) -> Block {
    let (resume, location) = (function.new_block(), function.location(counted.counter));
    let mut resumed = Operands::new();
    for _ in function.phis(counted.header) {
        resumed.push(function.insert(At::End(resume), Op::Phi(Class::Int), &[], location));
    }
    function.jump(resume, counted.header, &resumed, location);
    resume
}

/// The values that are used after the loop, each with the phi whose next value it is. None if the old loop must do the
/// last iteration, since that alone computes some other such value.
pub fn results(function: &Function, counted: &CountedLoop) -> Option<Vec<(Value, Value)>> {
    let mut results = Vec::new();
    for value in function.values_in(counted.blocks()) {
        if function.users(value).any(|(user, _)| counted.is_invariant(function, user)) {
            let phi = function.phis(counted.header).into_iter().find(|&phi| counted.next(function, phi) == value)?;
            results.push((value, phi));
        }
    }
    Some(results)
}

/// Lets `after` go to the old loop's exit if no iteration is left. `reached` tells what each phi has come to there.
pub fn leave_if_finished(
    function: &mut Function,
    counted: &CountedLoop,
    after: Block,
    results: &[(Value, Value)],
    reached: impl Fn(Value) -> Value,
) {
    let source = counted.blocks().iter().find_map(|&block| counted.exit_from(function, block)).expect("it has an exit");
    let (exit, finished) = (function.target(source).block, function.new_block());
    function.divert(after, counted.test.of(reached(counted.counter), counted.limit), finished);
    function.split_edge(source);
    let mut arguments = Operands::new();
    for &(result, old_phi) in results {
        let users: Vec<_> = function.users(result).filter(|&(user, _)| counted.is_invariant(function, user)).collect();
        let phi = function.insert_before(function.first_after_phis(exit), Op::Phi(Class::Int), &[result]);
        for (user, index) in users {
            function.set_operand(user, index, phi);
        }
        arguments.push(reached(old_phi));
    }
    function.jump(finished, exit, &arguments, function.location(counted.counter));
}

/// How many iterations are left for vectors, from a counter that has yet to reach its limit. It is unsigned.
pub fn available(sse: &mut Sse, counted: &CountedLoop, counter: Value, spares_last: bool) -> Value {
    let rises = counted.direction(sse.function) == Some(1);
    let (low, high) = if rises { (counter, counted.limit) } else { (counted.limit, counter) };
    let span = sse.write(Op::Subtract, &[high, low]);
    let includes_limit = counted.test.holds(0, 0);
    sse.with_number(Op::Add, span, i32::from(includes_limit) - i32::from(spares_last))
}
