//! Range analysis. It decides the branches and removes the bounds and null checks whose outcome follows from earlier
//! ones and from how the values are made, and drops masks that change nothing.
//!
//! ```text
//! v1 = and v0, 15                      v1 = and v0, 15
//! check addr< v1, 16, else ...    =>   v2 = v1
//! v2 = and v1, 255
//! ```
//!
//! It walks down the dominator tree, so all that it knows at an instruction holds on every way there. A range is kept
//! only for a result that cannot wrap. Each walk is sound by itself, and what one finds about the values that come back
//! to a loop's header, the next knows from the start.

use rustc_hash::FxHashSet;

use super::facts::{Checkpoint, Facts, Range};
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::Flow;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Comparison, Edge, Function, Op, Operands, Predicate, Value, Width};
use crate::program::runtime::Routine;

/// A counter tested at the bottom needs one walk to be bounded, one to be seen not to wrap, and one to use that.
const WALKS_WITH_LOOPS: usize = 3;
/// How many instructions may lie between a loop's counter and its next value.
const LONGEST_STEP: usize = 24;
/// The allocator refuses anything larger, and no stack holds it.
const ARRAY_SIZE: Range = Range::new(0, 0x7fff_0000);

pub fn run(function: &mut Function) -> bool {
    run_and_report(function).has_changed
}

pub struct Report {
    pub has_changed: bool,
    /// The range of each value where it is made, and so wherever it is used.
    pub ranges: Table<Value, Range>,
    /// Each division and remainder, with the range that its dividend has there.
    pub divisions: Vec<(Value, Range)>,
}

pub fn run_and_report(function: &mut Function) -> Report {
    let flow = Flow::of(function);
    let dominators = Dominators::of(function, &flow);
    let mut walker = Walker {
        flow: &flow,
        facts: Facts::new(function),
        arriving: function.per_value(Range::ANY),
        arrived: Table::default(),
        steps: function.per_value(None),
        report: Report { has_changed: false, ranges: function.per_value(Range::ANY), divisions: Vec::new() },
    };
    let walks = if flow.loops.is_empty() { 1 } else { WALKS_WITH_LOOPS };
    for _ in 0..walks {
        walker.walk(function, &dominators);
    }
    walker.report
}

struct Walker<'a> {
    flow: &'a Flow,
    facts: Facts,
    /// For each phi, the range of what its edges have brought in this walk so far, and in all of the last.
    arriving: Table<Value, Range>,
    arrived: Table<Value, Range>,
    /// For a sum or difference that never wraps, the range of what it adds to its first operand.
    steps: Table<Value, Option<Range>>,
    report: Report,
}

impl Walker<'_> {
    fn walk(&mut self, function: &mut Function, dominators: &Dominators) {
        self.arrived = std::mem::replace(&mut self.arriving, function.per_value(Range::EMPTY));
        self.report.divisions.clear();
        let start = self.facts.checkpoint();
        let mut ancestors: Vec<(Block, Checkpoint)> = Vec::new();
        for &block in &dominators.preorder {
            while let Some((_, checkpoint)) = ancestors.pop_if(|(above, _)| !dominators.dominates(*above, block)) {
                self.facts.forget_since(checkpoint);
            }
            ancestors.push((block, self.facts.checkpoint()));
            self.visit_block(function, block);
        }
        self.facts.forget_since(start);
    }

    fn visit_block(&mut self, function: &mut Function, block: Block) {
        if let [source] = *function.predecessors(block)
            && let Some(test) = function.comparison(function.terminator(source.block))
        {
            self.learn(function, test.when(source.index == Edge::TAKEN));
        }
        for value in function.values_in(&[block]) {
            if function.op(value).is_phi() {
                self.visit_phi(function, block, value);
            } else {
                self.visit_test(function, value);
                self.visit_result(function, value);
            }
            self.report.ranges[value] = self.facts.range(function, value);
        }
        for &edge in function.successors(block) {
            for phi in function.phis(edge.block) {
                self.arriving[phi] = self.arriving[phi].hull(self.facts.range(function, function.argument(phi, edge)));
            }
        }
    }

    fn learn(&mut self, function: &Function, test: Comparison) {
        self.facts.learn(function, test);
        // A bound on x + a is one on x.
        for sum in [test.left, test.right] {
            if let Some((inner, number)) = function.made_with_constant(sum, Op::Add)
                && self.step(sum).is_some()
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
        let Some(id) = self.flow.loop_headed_by(block) else {
            self.facts.narrow(phi, self.arriving[phi]);
            return;
        };
        self.facts.narrow(phi, self.arrived[phi]);

        // A counter that only moves one way stays on that side of its first value.
        let Some(entry) = self.flow.entry_of(function, id) else { return };
        let mut later = Operands::from_slice(function.operands(phi));
        let first = later.swap_remove(function.target(entry).index as usize);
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
            if !seen.insert(value) {
                continue;
            }
            if seen.len() + function.operands(value).len() > LONGEST_STEP {
                return false;
            }
            match (function.op(value), function.operands(value)) {
                (Op::Phi(_), choices) | (Op::Select(_), [_, _, choices @ ..]) => pending.extend_from_slice(choices),
                (_, &[before_step, _]) if self.step(value).is_some_and(is_one_way) => pending.push(before_step),
                _ => return false,
            }
        }
        true
    }

    /// Settles a test whose outcome is known, and otherwise learns from a check.
    fn visit_test(&mut self, function: &mut Function, value: Value) {
        let op = function.op(value);
        let test = match function.comparison(value) {
            Some(test) => test,
            None if op == Op::CheckNull => Predicate::UNEQUAL.of(function.operand(value, 0), function.constant(0)),
            None => return,
        };
        if let Op::Check(_, Routine::IndexFailed | Routine::OffsetFailed) = op {
            let length = function.operands(value).last().expect("a bounds check reports the length last");
            self.facts.narrow(*length, ARRAY_SIZE);
        }
        match (op, self.facts.decide(function, test)) {
            (Op::Check(..) | Op::CheckNull, Some(true)) => function.remove(value),
            (Op::Check(..) | Op::CheckNull, Some(false) | None) => return self.learn(function, test),
            (_, None) => return,
            // The graph must stay as it is during the walk, so `branches` removes the edge.
            (Op::Branch(_), Some(holds)) => {
                let zero = function.constant(0);
                function.rewrite(value, Op::Branch(Predicate::EQUAL.when(holds)), &[zero, zero]);
            }
            (Op::Select(_), Some(holds)) => function.replace(value, function.choice(value, holds)),
            (Op::Compare(_), Some(holds)) => {
                let answer = function.constant(holds.into());
                function.replace(value, answer);
            }
            (_, Some(_)) => unreachable!("{op:?} makes no test"),
        }
        self.report.has_changed = true;
    }

    /// Learns the range of an instruction's result.
    fn visit_result(&mut self, function: &mut Function, value: Value) {
        let range = |operand| self.facts.range(function, operand);
        let result = match (function.op(value), function.operands(value)) {
            (Op::Load(access), _) if access.width == Width::Byte => Range::BYTE,
            (Op::Load(access), _) if access.regions.is_header() => ARRAY_SIZE,
            (Op::Compare(_), [_, _]) => Range::BOOLEAN,
            (Op::Select(_), &[_, _, then, otherwise]) => range(then).hull(range(otherwise)),
            (Op::And, &[masked, mask]) if is_idle_mask(range(masked), range(mask)) => {
                function.replace(value, masked);
                self.report.has_changed = true;
                return;
            }
            (op, &[left, right]) if op.is_repeatable() && op.info().output.is_some() => {
                let (left, right) = (range(left), range(right));
                let result = Range::of_result(op, left, right);
                if !result.fits_word() {
                    return;
                }
                self.relate(function, value, left, right);
                result
            }
            _ => return,
        };
        self.facts.narrow(value, result);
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
        if op.is_division() {
            self.report.divisions.push((value, left));
        }
    }
}

/// Whether the mask is a run of low bits that covers all of the value.
fn is_idle_mask(masked: Range, mask: Range) -> bool {
    let is_low_bits = mask.least == mask.most && (mask.most + 1).count_ones() == 1;
    is_low_bits && masked.is_within(Range::new(0, mask.most))
}
