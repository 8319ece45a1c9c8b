//! Sparse conditional constant propagation: finds the values that are constant, supposing that each block never runs
//! until something shows that it may. It also knows what each opcode makes of constants.

use smallvec::SmallVec;

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Edge, Effects, Function, Op, Value};

#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    NotYetComputed,
    Constant(i32),
    Varies,
}

pub fn run(function: &mut Function) {
    let mut solver = Solver {
        function,
        known: function.per_value(Knowledge::NotYetComputed),
        is_reached: function.per_block(false),
        is_taken: function.per_block([false; 2]),
        blocks: vec![Function::ENTRY],
        changed: Vec::new(),
    };
    solver.solve();
    let known = solver.known;
    for value in function.values_in(&function.blocks()) {
        if let Knowledge::Constant(bits) = known[value] {
            let constant = function.constant_of(function.class(value), bits);
            function.replace(value, constant);
        }
    }
}

struct Solver<'a> {
    function: &'a Function,
    known: Table<Value, Knowledge>,
    is_reached: Table<Block, bool>,
    /// For each of a block's successors.
    is_taken: Table<Block, [bool; 2]>,
    blocks: Vec<Block>,
    changed: Vec<Value>,
}

impl Solver<'_> {
    fn solve(&mut self) {
        let function = self.function;
        loop {
            if let Some(value) = self.changed.pop() {
                function.users(value).for_each(|(user, index)| self.revisit(user, index));
            } else if let Some(block) = self.blocks.pop() {
                if !std::mem::replace(&mut self.is_reached[block], true) {
                    function.values(block).for_each(|value| self.visit(value));
                }
            } else {
                return;
            }
        }
    }

    fn knowledge(&self, value: Value) -> Knowledge {
        match self.function.as_bits(value) {
            Some(bits) => Knowledge::Constant(bits),
            None if self.function.op(value).has(Effects::FLOATING) => Knowledge::Varies,
            None => self.known[value],
        }
    }

    fn learn(&mut self, value: Value, knowledge: Knowledge) {
        let met = match (self.known[value], knowledge) {
            (Knowledge::NotYetComputed, other) | (other, Knowledge::NotYetComputed) => other,
            (old, new) if old == new => old,
            _ => Knowledge::Varies,
        };
        if std::mem::replace(&mut self.known[value], met) != met {
            self.changed.push(value);
        }
    }

    fn revisit(&mut self, user: Value, index: usize) {
        let Some(block) = self.function.block_of(user) else { return };
        if self.function.op(user).is_phi() {
            let source = self.function.predecessors(block)[index];
            if self.is_taken[source.block][source.index as usize] {
                self.learn(user, self.knowledge(self.function.operand(user, index)));
            }
        } else if self.is_reached[block] {
            self.visit(user);
        }
    }

    fn visit(&mut self, value: Value) {
        let (function, op) = (self.function, self.function.op(value));
        if op.is_phi() || self.known[value] == Knowledge::Varies {
            return;
        }
        let mut constants: SmallVec<[i32; 4]> = SmallVec::new();
        for &operand in function.operands(value).iter().take(op.row().inputs.len()) {
            match self.knowledge(operand) {
                Knowledge::NotYetComputed => return,
                Knowledge::Constant(bits) => constants.push(bits),
                Knowledge::Varies => {}
            }
        }
        let is_complete = constants.len() == function.operands(value).len();
        match (op, function.block_of(value)) {
            (Op::Jump, Some(block)) => self.take(Edge { block, index: 0 }),
            (Op::Branch(test), Some(block)) if is_complete => {
                self.take(Edge { block, index: u32::from(!test.holds(constants[0], constants[1])) });
            }
            (Op::Branch(_), Some(block)) => (0..2).for_each(|index| self.take(Edge { block, index })),
            _ => {
                let result = if is_complete { evaluate(op, &constants) } else { None };
                self.learn(value, result.map_or(Knowledge::Varies, Knowledge::Constant));
            }
        }
    }

    fn take(&mut self, source: Edge) {
        if !std::mem::replace(&mut self.is_taken[source.block][source.index as usize], true) {
            let target = self.function.successors(source.block)[source.index as usize];
            self.function.phis(target.block).into_iter().for_each(|phi| self.revisit(phi, target.index as usize));
            self.blocks.push(target.block);
        }
    }
}

/// What an opcode makes of constants, with floats as their bits. None if it would fault, or if processors may differ:
/// for the approximate operations, and for anything that gives a NaN.
pub fn evaluate(op: Op, operands: &[i32]) -> Option<i32> {
    let float = |bits: i32| f32::from_bits(bits as u32);
    let bits = |number: f32| (!number.is_nan()).then_some(number.to_bits() as i32);
    let whole = |number: f32| if (-2147483648.0..2147483648.0).contains(&number) { number as i32 } else { i32::MIN };
    Some(match (op, operands) {
        (Op::Add | Op::Offset, &[a, b]) => a.wrapping_add(b),
        (Op::Subtract, &[a, b]) => a.wrapping_sub(b),
        (Op::Multiply, &[a, b]) => a.wrapping_mul(b),
        (Op::MultiplyHigh, &[a, b]) => ((i64::from(a) * i64::from(b)) >> 32) as i32,
        (Op::Divide, &[a, b]) => a.checked_div(b)?,
        (Op::Remainder, &[a, b]) => a.checked_rem(b)?,
        (Op::And, &[a, b]) => a & b,
        (Op::Or, &[a, b]) => a | b,
        (Op::Xor, &[a, b]) => a ^ b,
        (Op::ShiftLeft, &[a, b]) => a.wrapping_shl(b as u32),
        (Op::ShiftRight, &[a, b]) => (a as u32).wrapping_shr(b as u32) as i32,
        (Op::ShiftRightSigned, &[a, b]) => a.wrapping_shr(b as u32),
        (Op::FloatAdd, &[a, b]) => bits(float(a) + float(b))?,
        (Op::FloatSubtract, &[a, b]) => bits(float(a) - float(b))?,
        (Op::FloatMultiply, &[a, b]) => bits(float(a) * float(b))?,
        (Op::FloatDivide, &[a, b]) => bits(float(a) / float(b))?,
        (Op::FloatMin, &[a, b]) => bits(if float(a) < float(b) { float(a) } else { float(b) })?,
        (Op::FloatMax, &[a, b]) => bits(if float(a) > float(b) { float(a) } else { float(b) })?,
        (Op::SquareRoot, &[a]) => bits(float(a).sqrt())?,
        (Op::IntToFloat, &[a]) => bits(a as f32)?,
        (Op::Round, &[a]) => whole(float(a).round_ties_even()),
        (Op::Truncate, &[a]) => whole(float(a)),
        (Op::BitsToFloat | Op::FloatToBits, &[a]) => a,
        (Op::Compare(test), &[a, b]) => test.holds(a, b).into(),
        (Op::Select(test), &[a, b, then, otherwise]) => *if test.holds(a, b) { &then } else { &otherwise },
        _ => return None,
    })
}
