//! Sparse conditional constant propagation: finds the values that are constant, supposing that each block never runs
//! until something shows that it may.
//!
//! ```text
//! b1: v0 = phi b0:1, b2:v1          b1: branch = 1, 1, b3, b2
//!     branch = v0, 1, b3, b2   =>   b2: jump b1
//! b2: v1 = add v0, 1
//!     jump b1
//! ```
//!
//! The method is that of Wegman and Zadeck. Knowledge only moves from `NotYetComputed` towards `Varies`, and nothing is
//! replaced until it has stopped moving. By then it covers every edge that can be taken.

use smallvec::SmallVec;

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Edge, Effects, Function, Op, Value, evaluate};

#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    NotYetComputed,
    Constant(i32),
    Varies,
}

pub fn run(function: &mut Function) -> bool {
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
    let mut has_changed = false;
    for value in function.all_values() {
        if let Knowledge::Constant(bits) = known[value] {
            let constant = function.constant_of(function.class(value), bits);
            function.replace(value, constant);
            has_changed = true;
        }
    }
    has_changed
}

struct Solver<'a> {
    function: &'a Function,
    known: Table<Value, Knowledge>,
    is_reached: Table<Block, bool>,
    /// For each of a block's successors.
    is_taken: Table<Block, [bool; 2]>,
    /// The two work lists: blocks that an edge has newly reached, and values whose users must be visited again.
    blocks: Vec<Block>,
    changed: Vec<Value>,
}

impl Solver<'_> {
    fn solve(&mut self) {
        let function = self.function;
        loop {
            if let Some(value) = self.changed.pop() {
                for (user, index) in function.users(value) {
                    self.revisit(user, index);
                }
            } else if let Some(block) = self.blocks.pop() {
                if !std::mem::replace(&mut self.is_reached[block], true) {
                    for value in function.values(block) {
                        self.visit(value);
                    }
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
        let block = self.function.home(user);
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
        for &operand in function.operands(value).iter().take(op.info().inputs.len()) {
            match self.knowledge(operand) {
                Knowledge::NotYetComputed => return,
                Knowledge::Constant(bits) => constants.push(bits),
                Knowledge::Varies => {}
            }
        }
        let is_complete = constants.len() == function.operands(value).len();
        let block = function.home(value);
        match op {
            Op::Jump => self.take(Edge::jump_from(block)),
            Op::Branch(test) if is_complete => {
                self.take(Edge::branch_from(block, test.holds(constants[0], constants[1])))
            }
            Op::Branch(_) => {
                self.take(Edge::branch_from(block, true));
                self.take(Edge::branch_from(block, false));
            }
            _ => {
                let result = if is_complete { evaluate(op, &constants) } else { None };
                self.learn(value, result.map_or(Knowledge::Varies, Knowledge::Constant));
            }
        }
    }

    fn take(&mut self, source: Edge) {
        if !std::mem::replace(&mut self.is_taken[source.block][source.index as usize], true) {
            let target = self.function.target(source);
            for phi in self.function.phis(target.block) {
                self.revisit(phi, target.index as usize);
            }
            self.blocks.push(target.block);
        }
    }
}
