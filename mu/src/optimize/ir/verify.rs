//! The verifier. It enforces that:
//!
//! - every block is reachable, starts with its phis and ends with its only terminator;
//! - both ends of each edge agree, and each back edge goes to a block that dominates it;
//! - operands are as many, and of the classes, that the opcode table says;
//! - each operand is computed on every way to its use, and each use list is exact;
//! - a call's results directly follow it, and no variable is left.

use super::dominators::Dominators;
use super::flow::Flow;
use super::table::Table;
use super::{Block, Edge, Effects, Function, Op, Value};

pub fn verify(function: &Function) -> Result<(), String> {
    let flow = Flow::of(function);
    if flow.order.len() != function.blocks().len() {
        return Err("a block is unreachable or empty".into());
    }
    let dominators = Dominators::of(function, &flow);
    let values = function.values_in(&flow.order);
    let mut positions = function.per_value(0);
    let mut use_counts = function.per_value(0);
    for (position, &value) in values.iter().enumerate() {
        positions[value] = position;
        for &operand in function.operands(value) {
            use_counts[operand] += 1;
        }
    }
    for &block in &flow.order {
        check_edges(function, &flow, &dominators, block).map_err(|fault| format!("{block:?}: {fault}"))?;
    }
    for &value in &values {
        check_shape(function, value)
            .and_then(|()| check_dominance(function, &dominators, &positions, value))
            .map_err(|fault| format!("{value:?}, {:?}: {fault}", function.op(value)))?;
    }
    for value in use_counts.ids() {
        let listed = function.users(value).filter(|&(user, index)| function.operand(user, index) == value).count();
        if (listed, function.use_count(value) as usize) != (use_counts[value], use_counts[value]) {
            return Err(format!("{value:?} has a wrong list of uses"));
        }
    }
    Ok(())
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

fn check_edges(function: &Function, flow: &Flow, dominators: &Dominators, block: Block) -> Result<(), &'static str> {
    let wanted = match function.op(function.terminator(block)) {
        Op::Branch(_) => 2,
        Op::Jump => 1,
        Op::Switch(table) => function.jump_tables[table].iter().max().map_or(0, |last| last + 1),
        Op::Return | Op::Unreachable => 0,
        _ => return Err("it has no terminator"),
    };
    require(function.successors(block).len() == wanted, "its terminator has the wrong number of successors")?;
    for (index, edge) in (0..).zip(function.successors(block)) {
        let other_end = function.predecessors(edge.block).get(edge.index as usize);
        require(other_end == Some(&Edge { block, index }), "a successor does not list it")?;
        let is_natural = !flow.is_back_edge(block, edge.block) || dominators.dominates(edge.block, block);
        require(is_natural, "it is in a cycle with two ways in")?;
    }
    for (index, edge) in (0..).zip(function.predecessors(block)) {
        let other_end = function.successors(edge.block).get(edge.index as usize);
        require(other_end == Some(&Edge { block, index }), "a predecessor does not list it")?;
    }
    Ok(())
}

fn check_shape(function: &Function, value: Value) -> Result<(), &'static str> {
    let (op, operands) = (function.op(value), function.operands(value));
    let info = op.info();
    require(op.has(Effects::TERMINATOR) == function.next(value).is_none(), "only a terminator ends a block")?;
    require(!op.has(Effects::FLOATING), "a floating value is in a block")?;
    let count_fits = operands.len() == info.inputs.len() || info.is_variadic && operands.len() > info.inputs.len();
    require(count_fits, "it has the wrong number of operands")?;
    let output = |operand: Value| function.op(operand).info().output;
    let classes_fit = operands.iter().zip(info.inputs).all(|(&operand, &class)| output(operand) == Some(class));
    require(classes_fit, "an operand has the wrong class")?;
    let previous = function.previous(value);
    match op {
        Op::Phi(class) => {
            require(previous.is_none_or(|previous| function.op(previous).is_phi()), "a phi comes late")?;
            let edges = function.block_of(value).map_or(0, |block| function.predecessors(block).len());
            require(operands.len() == edges, "a phi needs one operand for each predecessor")?;
            require(operands.iter().all(|&operand| output(operand) == Some(class)), "a phi mixes classes")
        }
        Op::Result(..) => {
            let follows = |previous| previous == operands[0] || function.operands(previous) == operands;
            require(previous.is_some_and(follows), "a result is apart from its call")
        }
        Op::Read(..) | Op::Write(_) => Err("a variable is left"),
        _ => Ok(()),
    }
}

fn check_dominance(
    function: &Function,
    dominators: &Dominators,
    positions: &Table<Value, usize>,
    value: Value,
) -> Result<(), &'static str> {
    for (index, &operand) in function.operands(value).iter().enumerate() {
        if !function.op(operand).has(Effects::FLOATING) {
            let home = function.block_of(operand).ok_or("an operand has been removed")?;
            let is_earlier = function.op(value).is_phi() || positions[operand] < positions[value];
            let dominates = is_earlier && dominators.dominates(home, function.block_of_use(value, index));
            require(dominates, "an operand is not computed on every way to it")?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::verify;
    use crate::optimize::ir::text::parse::{Names, parse};
    use crate::optimize::ir::{Edge, Function, Op, Value};

    /// The function, its subtraction and its return.
    fn absolute_value() -> (Function, Value, Value) {
        let text = "fn absolute-value
            b0:
              v0 = parameter 0
              branch < v0, 0, b1, b2
            b1:
              v1 = subtract 0, v0
              jump b3
            b2:
              jump b3
            b3:
              v2 = phi b1:v1, b2:v0
              return v2";
        let function = parse(text, &mut Names::default());
        let find = |op| function.all_values().into_iter().find(|&value| function.op(value) == op).unwrap();
        let (negated, exit) = (find(Op::Subtract), find(Op::Return));
        (function, negated, exit)
    }

    #[track_caller]
    fn assert_finds(fault: &str, damage: fn(&mut Function, Value, Value)) {
        let (mut function, negated, exit) = absolute_value();
        assert_eq!(verify(&function), Ok(()));
        damage(&mut function, negated, exit);
        let report = verify(&function).unwrap_err();
        assert!(report.contains(fault), "{report}");
    }

    #[test]
    fn finds_each_kind_of_damage() {
        assert_finds("not computed on every way", |function, negated, exit| function.set_operand(exit, 0, negated));
        assert_finds("has been removed", |function, negated, _| function.remove(negated));
        assert_finds("wrong class", |function, negated, _| function.set_op(negated, Op::FloatAdd));
        assert_finds("wrong number of operands", |function, negated, _| function.set_operands(negated, &[]));
        assert_finds("wrong number of successors", |function, _, exit| function.rewrite(exit, Op::Jump, &[]));
        assert_finds("unreachable", |function, _, _| function.keep_only(Edge::branch_from(Function::ENTRY, true)));
        assert_finds("wrong list of uses", |function, negated, _| function.instructions[negated].use_count += 1);
    }
}
