//! Range analysis. It decides the branches and removes the bounds and null checks whose outcome follows from earlier
//! ones and from how the values are made, and drops masks that change nothing.
//!
//! Each walk is sound by itself. What one finds about the ways back into a loop, the next knows at the loop's header.

use rustc_hash::FxHashSet;

use super::divide;
use super::facts::{Facts, Range};
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Access, Block, Function, Op, Operands, Predicate, Regions, Value, Width};
use crate::program::runtime::Routine;

/// A counter tested at the bottom needs one walk to be bounded, one to be seen not to wrap, and one to use that.
const WALKS_WITH_LOOPS: usize = 3;
/// How many instructions may lie between a loop's counter and its next value.
const LONGEST_STEP: usize = 24;
/// The allocator refuses anything larger, and no stack holds it.
const ARRAY_SIZE: Range = Range::new(0, 0x7fff_0000);

/// With `expands_divisions`, those by constants become products, while their dividends' signs are known.
pub fn run(function: &mut Function, expands_divisions: bool) {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let mut walker = Walker {
        flow: &flow,
        facts: Facts::new(function),
        arriving: function.per_value(Range::ANY),
        arrived: Table::default(),
        steps: function.per_value(None),
        divisions: Vec::new(),
    };
    for _ in 0..if flow.loops.is_empty() { 1 } else { WALKS_WITH_LOOPS } {
        walker.arrived = std::mem::replace(&mut walker.arriving, function.per_value(Range::EMPTY));
        walker.divisions.clear();
        let mut open: Vec<(Block, usize)> = Vec::new();
        for &block in &dominators.preorder {
            while let Some((_, mark)) = open.pop_if(|(above, _)| !dominators.dominates(*above, block)) {
                walker.facts.forget_since(mark);
            }
            open.push((block, walker.facts.mark()));
            walker.visit_block(function, block);
        }
        walker.facts.forget_since(0);
    }
    for (division, is_natural) in walker.divisions.into_iter().filter(|_| expands_divisions) {
        divide::expand(function, division, is_natural);
    }
}

struct Walker<'a> {
    flow: &'a Flow,
    facts: Facts,
    /// For each phi, the range of what its edges have brought in this walk so far, and in all of the last.
    arriving: Table<Value, Range>,
    arrived: Table<Value, Range>,
    /// For a sum or difference that never wraps, the range of what it adds to its first operand.
    steps: Table<Value, Option<Range>>,
    divisions: Vec<(Value, bool)>,
}

impl Walker<'_> {
    fn visit_block(&mut self, function: &mut Function, block: Block) {
        if let [source] = *function.predecessors(block)
            && let branch = function.terminator(source.block)
            && let Op::Branch(test) = function.op(branch)
        {
            self.learn(function, test.when(source.index == 0), function.pair(branch));
        }
        for value in function.values_in(&[block]) {
            if function.op(value).is_phi() {
                self.visit_phi(function, block, value);
            } else if !self.decide(function, value) {
                self.visit(function, value);
            }
        }
        for &edge in function.successors(block) {
            for (phi, argument) in function.phis(edge.block).into_iter().zip(function.arguments(edge)) {
                self.arriving[phi] = self.arriving[phi].hull(self.facts.range(function, argument));
            }
        }
    }

    fn learn(&mut self, function: &Function, test: Predicate, (left, right): (Value, Value)) {
        self.facts.learn(function, test, left, right);
        // A bound on x + a is one on x.
        for sum in [left, right] {
            if let Some((inner, number)) =
                function.made_with_constant(sum, Op::Add).filter(|_| self.step(sum).is_some())
            {
                self.facts.bound(function, inner, sum, -i64::from(number));
                self.facts.bound(function, sum, inner, number.into());
            }
        }
    }

    fn step(&self, value: Value) -> Option<Range> {
        self.steps.get(value).copied().flatten()
    }

    fn visit_phi(&mut self, function: &Function, block: Block, phi: Value) {
        let Some(id) = self.flow.loop_headed_by(block) else { return self.facts.narrow(phi, self.arriving[phi]) };
        self.facts.narrow(phi, self.arrived[phi]);
        let Some(entry) = self.flow.entry_of(function, id) else { return };
        let entry = function.successors(entry.block)[entry.index as usize].index as usize;
        let mut later = Operands::from_slice(function.operands(phi));
        let first = later.swap_remove(entry);
        if self.only_moves(function, phi, later.clone(), |step| step.least >= 0) {
            self.facts.bound(function, first, phi, 0);
        } else if self.only_moves(function, phi, later, |step| step.most <= 0) {
            self.facts.bound(function, phi, first, 0);
        }
    }

    /// Whether each of the values is the counter, after steps that all go one way.
    fn only_moves(
        &self,
        function: &Function,
        counter: Value,
        mut pending: Operands,
        is_one_way: fn(Range) -> bool,
    ) -> bool {
        let mut seen = FxHashSet::from_iter([counter]);
        while let Some(value) = pending.pop() {
            let sources = match function.op(value) {
                _ if !seen.insert(value) => continue,
                _ if seen.len() + function.operands(value).len() > LONGEST_STEP => return false,
                Op::Phi(_) => function.operands(value),
                Op::Select(_) => &function.operands(value)[2..],
                _ if self.step(value).is_some_and(is_one_way) => &function.operands(value)[..1],
                _ => return false,
            };
            pending.extend_from_slice(sources);
        }
        true
    }

    /// Settles a test whose outcome is known, and tells whether there is nothing more to learn from the instruction.
    fn decide(&mut self, function: &mut Function, value: Value) -> bool {
        let op = function.op(value);
        let (test, (left, right)) = match op.predicate() {
            Some(test) => (test, function.pair(value)),
            None if op == Op::CheckNull => (Predicate::UNEQUAL, (function.operand(value, 0), function.constant(0))),
            None => return false,
        };
        if let Op::Check(_, Routine::IndexFailed | Routine::OffsetFailed) = op {
            self.facts.narrow(function.operand(value, 3), ARRAY_SIZE);
        }
        match (op, self.facts.decide(function, test, left, right)) {
            (Op::Check(..) | Op::CheckNull, Some(true)) => function.remove(value),
            (Op::Check(..) | Op::CheckNull, _) => self.learn(function, test, (left, right)),
            (Op::Branch(_), Some(holds)) => {
                let zero = function.constant(0);
                function.rewrite(value, Op::Branch(Predicate::EQUAL.when(holds)), &[zero, zero]);
            }
            (Op::Select(_), Some(holds)) => function.replace(value, function.operand(value, if holds { 2 } else { 3 })),
            (_, Some(holds)) => {
                let answer = function.constant(holds.into());
                function.replace(value, answer);
            }
            (_, None) => return false,
        }
        true
    }

    fn visit(&mut self, function: &mut Function, value: Value) {
        let op = function.op(value);
        let range = |index: usize| self.facts.range(function, function.operand(value, index));
        let result = match op {
            Op::Load(Access { width: Width::Byte, .. }) => Range::new(0, 0xff),
            Op::Load(Access { regions: Regions::ARRAY_SIZES | Regions::STREAM_HEADERS, .. }) => ARRAY_SIZE,
            Op::Compare(_) => Range::new(0, 1),
            Op::Select(_) => range(2).hull(range(3)),
            _ if op.is_repeatable() && op.info().inputs.len() == 2 && op.info().output.is_some() => {
                let (left, right) = (range(0), range(1));
                let is_idle_mask =
                    right.least == right.most && (right.most + 1).count_ones() == 1 && left.most <= right.most;
                if op == Op::And && left.is_natural() && is_idle_mask {
                    return function.replace(value, function.operand(value, 0));
                }
                let result = combine(op, left, right);
                if result.fits() {
                    self.relate(function, value, left, right);
                }
                result
            }
            _ => return,
        };
        if result.fits() {
            self.facts.narrow(value, result);
        }
    }

    /// Bounds a result that has not wrapped by its operands.
    fn relate(&mut self, function: &Function, value: Value, left: Range, right: Range) {
        let (op, (first, second)) = (function.op(value), function.pair(value));
        match op {
            Op::Add | Op::Subtract => {
                let step = if op == Op::Add { right } else { Range::new(-right.most, -right.least) };
                self.steps[value] = Some(step);
                self.facts.bound(function, value, first, step.most);
                self.facts.bound(function, first, value, -step.least);
            }
            Op::And if right.is_natural() => self.facts.bound(function, value, second, 0),
            Op::Remainder if right.is_natural() => self.facts.bound(function, value, second, -1),
            Op::ShiftRight | Op::ShiftRightSigned if left.is_natural() => self.facts.bound(function, value, first, 0),
            _ => {}
        }
        if matches!(op, Op::Divide | Op::Remainder) {
            self.divisions.push((value, left.is_natural()));
        }
    }
}

/// The range of an exact result. If that does not fit a word, the instruction may wrap.
fn combine(op: Op, left: Range, right: Range) -> Range {
    let corners = |operation: fn(i64, i64) -> i64| {
        let results = [left.least, left.most].map(|a| [right.least, right.most].map(|b| operation(a, b)));
        results.into_iter().flatten().fold(Range::new(i64::MAX, i64::MIN), |all, one| all.hull(Range::new(one, one)))
    };
    let is_count = right.is_natural() && right.most < 32;
    match op {
        Op::Add => corners(|a, b| a + b),
        Op::Subtract => corners(|a, b| a - b),
        Op::Multiply => corners(|a, b| a * b),
        Op::Divide if right.least > 0 => corners(|a, b| a / b),
        Op::Remainder => {
            let largest = (right.most.max(-right.least) - 1).max(0);
            Range::new(left.least.clamp(-largest, 0), left.most.clamp(0, largest))
        }
        Op::And => [left, right]
            .into_iter()
            .filter(|it| it.is_natural())
            .fold(Range::ANY, |all, it| all.within(Range::new(0, it.most))),
        Op::Or | Op::Xor if left.is_natural() && right.is_natural() => {
            Range::new(0, (left.most.max(right.most) as u64 + 1).next_power_of_two() as i64 - 1)
        }
        Op::ShiftLeft if is_count => corners(|a, b| a << b),
        Op::ShiftRightSigned if is_count => corners(|a, b| a >> b),
        Op::ShiftRight if is_count && left.is_natural() => corners(|a, b| a >> b),
        Op::ShiftRight if is_count => Range::new(0, i64::from(u32::MAX) >> right.least),
        _ => Range::ANY,
    }
}
