//! Tests before a loop that the addrs and handles which it never changes are valid, even those that only some
//! iterations use. If one is not, a copy of the loop runs instead.
//!
//! ```text
//!                                             if self.stack is neither empty nor stale
//! loop { if ... { lookup self.stack } }  =>     loop { if ... { lookup self.stack } }
//!                                             else
//!                                               loop { if ... { lookup self.stack } }
//! ```
//!
//! `numbering` and `ranges` then find the lookups and checks of the first loop done. The tests load only from whole
//! objects that are not null, which Mu's types make safe anywhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fallback::Fallback;
use crate::optimize::alias::Footprint;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::flow::{Flow, LoopId};
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Comparison, Edge, Function, Op, Operands, Predicate, Regions, Value};
use crate::optimize::ssa;
use crate::program::runtime::Routine;

const LARGEST_GUARDED_LOOP: usize = 1200;
const HIGHEST_GUARDED_LOOP: u32 = 3;
/// How many are computed or tested before one loop.
const MOST_VALUES: usize = 48;

pub fn run(function: &mut Function) -> bool {
    let flow = Flow::of(function);
    let (dominators, is_cold) = (Dominators::of(function, &flow), flow.cold_blocks(function));
    // A nest of loops is copied once, from as far out as it may be.
    let mut is_covered = Table::filled(flow.loops.len(), false);
    let mut chosen = Vec::new();
    for id in flow.loops.ids().rev().filter(|&id| flow.loops[id].height <= HIGHEST_GUARDED_LOOP) {
        is_covered[id] = flow.loops[id].parent.is_some_and(|parent| is_covered[parent]);
        if let Some(preheader) = flow.preheader(function, id).filter(|&it| !is_covered[id] && !is_cold[it])
            && let Some(steps) = Survey::of(function, &flow, &dominators, &is_cold, id, preheader)
        {
            is_covered[id] = true;
            chosen.push((preheader, flow.blocks_of(id), steps));
        }
    }
    let fallbacks: Vec<Fallback> =
        chosen.iter().map(|(preheader, blocks, steps)| guard(function, *preheader, blocks, steps)).collect();
    for fallback in &fallbacks {
        fallback.copy_loop(function);
    }
    ssa::construct(function);
    !fallbacks.is_empty()
}

/// One thing to do before the loop.
#[derive(Clone, Copy)]
enum Step {
    Compute(Value),
    Require(Comparison),
    RequireNotNull(Value),
    /// After the tests so far, the first value always equals the second.
    Settle(Value, Value),
}

fn guard(function: &mut Function, preheader: Block, blocks: &[Block], steps: &[Step]) -> Fallback {
    let mut fallback = Fallback::new(function, preheader, blocks);
    let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
    for &step in steps {
        let copy = |value: Value| *copies.get(&value).unwrap_or(&value);
        match step {
            Step::Require(test) => fallback.require(function, test.predicate.of(copy(test.left), copy(test.right))),
            Step::RequireNotNull(address) => {
                let null = function.constant(0);
                fallback.require(function, Predicate::UNEQUAL.of(copy(address), null));
            }
            Step::Settle(phi, operand) => _ = copies.insert(phi, copy(operand)),
            Step::Compute(value) => {
                let operands: Operands = function.operands(value).iter().map(|&operand| copy(operand)).collect();
                copies.insert(
                    value,
                    function.insert_before(fallback.after_tests(function), function.op(value), &operands),
                );
            }
        }
    }
    fallback
}

/// Finds the steps. Each value in a loop that they compute has a *leader*: the first that is sure to equal it.
struct Survey<'a> {
    function: &'a Function,
    flow: &'a Flow,
    dominators: &'a Dominators,
    is_cold: &'a Table<Block, bool>,
    id: LoopId,
    preheader: Block,
    writes: Regions,
    leaders: FxHashMap<Value, Value>,
    computed: FxHashMap<(Op, Value, Option<i32>), Value>,
    /// The blocks that a lookup goes through if its handle is empty.
    never_run: FxHashSet<Block>,
    steps: Vec<Step>,
    required: Vec<Comparison>,
    not_null: Vec<Value>,
}

impl<'a> Survey<'a> {
    /// None if the loop has nothing to gain.
    fn of(
        function: &'a Function,
        flow: &'a Flow,
        dominators: &'a Dominators,
        is_cold: &'a Table<Block, bool>,
        id: LoopId,
        preheader: Block,
    ) -> Option<Vec<Step>> {
        let values = function.values_in(flow.blocks_of(id));
        if values.len() > LARGEST_GUARDED_LOOP {
            return None;
        }
        let mut survey = Survey {
            function,
            flow,
            dominators,
            is_cold,
            id,
            preheader,
            writes: values.iter().map(|&value| function.op(value).writes()).collect(),
            leaders: FxHashMap::default(),
            computed: FxHashMap::default(),
            never_run: FxHashSet::default(),
            steps: Vec::new(),
            required: Vec::new(),
            not_null: Vec::new(),
        };
        for value in values.into_iter().filter(|&value| !is_cold[function.home(value)]) {
            if survey.computed.len() + survey.not_null.len() < MOST_VALUES {
                survey.visit(value);
            }
        }
        (!survey.required.is_empty() || !survey.not_null.is_empty()).then_some(survey.steps)
    }

    fn leader(&self, value: Value) -> Option<Value> {
        if self.flow.is_invariant(self.function, self.id, value) {
            Some(value)
        } else {
            self.leaders.get(&value).copied()
        }
    }

    fn visit(&mut self, value: Value) -> Option<()> {
        let (function, op) = (self.function, self.function.op(value));
        if op.is_phi() {
            return self.settle(value);
        }
        let first = self.leader(*function.operands(value).first()?)?;
        match op {
            Op::CheckNull => self.require_not_null(first),
            Op::Check(test, Routine::LookupFailed) => {
                self.require(test.of(first, self.leader(function.operand(value, 1))?))
            }
            Op::Branch(test) if function.op(first).access()?.regions == Regions::HANDLES => {
                let is_about_null = function.as_constant(function.operand(value, 1)) == Some(0);
                let holds = [true, false].into_iter().find(|&it| is_about_null && test.when(it) == Predicate::EQUAL)?;
                let if_empty = function.target(Edge::branch_from(function.home(value), holds)).block;
                if self.is_cold[if_empty] || self.brings_null_to_check(if_empty) {
                    self.never_run.insert(if_empty);
                    self.require_not_null(first);
                }
            }
            Op::Offset => self.compute(value, first, Some(function.as_constant(function.operand(value, 1))?)),
            Op::Load(access) if !access.regions.intersects(self.writes) && self.can_load(value, first) => {
                self.compute(value, first, None);
            }
            _ => {}
        }
        Some(())
    }

    fn can_load(&self, load: Value, base: Value) -> bool {
        let footprint = Footprint::of(self.function, load).expect("a load has a footprint");
        // The others may be fields, so they wait for `hoist` to judge whether they are worth a register.
        let is_for_lookup = footprint.access.regions == Regions::HANDLES || footprint.access.regions.is_fixed();
        let is_tested = self.not_null.contains(&base) && footprint.exists_unless_null(self.function);
        is_for_lookup && (is_tested || footprint.exists_after(self.function, self.dominators, self.preheader))
    }

    fn compute(&mut self, value: Value, operand: Value, number: Option<i32>) {
        let leader = *self.computed.entry((self.function.op(value), operand, number)).or_insert(value);
        self.leaders.insert(value, leader);
        self.steps.push(if leader == value { Step::Compute(value) } else { Step::Settle(value, leader) });
    }

    fn settle(&mut self, phi: Value) -> Option<()> {
        let sources = self.function.predecessors(self.function.home(phi));
        let ([skipped, _], 1) = (sources, sources.iter().filter(|it| self.never_run.contains(&it.block)).count())
        else {
            return None;
        };
        let operand = self.leader(self.function.operand(phi, usize::from(self.never_run.contains(&skipped.block))))?;
        self.leaders.insert(phi, operand);
        self.steps.push(Step::Settle(phi, operand));
        Some(())
    }

    fn brings_null_to_check(&self, block: Block) -> bool {
        let function = self.function;
        let [edge] = *function.successors(block) else { return false };
        function.phis(edge.block).into_iter().any(|phi| {
            let is_checked = function.users(phi).any(|(user, _)| function.op(user) == Op::CheckNull);
            is_checked && function.as_constant(function.argument(phi, edge)) == Some(0)
        })
    }

    fn require_not_null(&mut self, address: Value) {
        if !self.not_null.contains(&address) && !matches!(self.function.op(address), Op::Offset | Op::Constant(_)) {
            self.not_null.push(address);
            self.steps.push(Step::RequireNotNull(address));
        }
    }

    fn require(&mut self, test: Comparison) {
        if !self.required.contains(&test) {
            self.required.push(test);
            self.steps.push(Step::Require(test));
        }
    }
}
