//! Turns a loop's body into a graph. Both ways of each branch are computed, and a mask chooses between them.

use rustc_hash::FxHashMap;

use super::graph::{FloatTest, Graph, Kind, MASK, NodeId};
use super::memory::Stream;
use crate::optimize::ir::counted::CountedLoop;
use crate::optimize::ir::dominators::Dominators;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{
    Block, COUNT_MASK, Class, Comparison, Edge, Function, Op, Relation, SIGN_BIT, Setter, Value, Width,
};
use crate::optimize::passes::facts::Range;

/// The operations whose order does not matter, each with the number that changes nothing.
const COMBINATIONS: [(Kind, i32); 6] = [
    (Kind::Apply(Op::Add), 0),
    (Kind::Apply(Op::Or), 0),
    (Kind::Apply(Op::Xor), 0),
    (Kind::Apply(Op::And), -1),
    (Kind::Min, i32::MAX),
    (Kind::Max, i32::MIN),
];

/// A phi of the header that each iteration combines with one term.
#[derive(Clone, Copy)]
pub struct Reduction {
    pub phi: Value,
    pub combination: Kind,
    pub term: NodeId,
}

/// Each method gives None for what has no form on vectors.
pub struct Translator<'a> {
    pub function: &'a Function,
    pub counted: &'a CountedLoop<'a>,
    pub dominators: &'a Dominators,
    pub ranges: &'a Table<Value, Range>,
    pub streams: &'a [Stream],
    pub graph: Graph,
    pub translated: FxHashMap<Value, NodeId>,
}

impl Translator<'_> {
    /// What a store leaves in memory. An iteration that skips it puts back what was there.
    pub fn stored(&mut self, store: Value) -> Option<NodeId> {
        let runs = self.mask_of_block(self.function.home(store))?;
        if self.graph.as_number(runs).is_none() && self.function.may_hit_table(store) {
            return None;
        }
        let (new, old) = (self.node(self.function.operand(store, 1))?, self.memory(store));
        Some(self.graph.select(runs, new, old)).filter(|&stored| !self.graph.nodes[stored].is_carried)
    }

    pub fn reduction(&mut self, phi: Value) -> Option<Reduction> {
        if self.function.class(phi) != Class::Int {
            return None;
        }
        let (carried, next) = (self.node(phi)?, self.node(self.counted.next(self.function, phi))?);
        COMBINATIONS.into_iter().find_map(|(combination, neutral)| {
            let mut terms = FxHashMap::from_iter([(carried, self.graph.number(neutral))]);
            Some(Reduction { phi, combination, term: self.term(next, combination, &mut terms)? })
        })
    }

    /// What a node has combined with the carried value. `terms` has the answers so far.
    fn term(&mut self, id: NodeId, combination: Kind, terms: &mut FxHashMap<NodeId, NodeId>) -> Option<NodeId> {
        if let Some(&term) = terms.get(&id) {
            return Some(term);
        }
        let node = self.graph.nodes[id].clone();
        let is_fresh = |operand: NodeId| !self.graph.nodes[operand].is_carried;
        let is_difference = (combination, node.kind) == (Kind::Apply(Op::Add), Kind::Apply(Op::Subtract));
        let term = match node.operands[..] {
            [mask, then, otherwise] if node.kind == Kind::Select && is_fresh(mask) => {
                let (then, otherwise) =
                    (self.term(then, combination, terms)?, self.term(otherwise, combination, terms)?);
                self.graph.select(mask, then, otherwise)
            }
            [total, fresh] if is_difference && is_fresh(fresh) => {
                let earlier = self.term(total, combination, terms)?;
                self.graph.apply(Op::Subtract, earlier, fresh)
            }
            [total, fresh] | [fresh, total] if node.kind == combination && is_fresh(fresh) => {
                let earlier = self.term(total, combination, terms)?;
                match combination {
                    Kind::Apply(op) => self.graph.apply(op, earlier, fresh),
                    _ => self.graph.extreme(combination, earlier, fresh),
                }
            }
            _ => return None,
        };
        terms.insert(id, term);
        Some(term)
    }

    fn node(&mut self, value: Value) -> Option<NodeId> {
        if let Some(&id) = self.translated.get(&value) {
            return Some(id);
        }
        let id = self.translate(value)?;
        self.translated.insert(value, id);
        Some(id)
    }

    fn translate(&mut self, value: Value) -> Option<NodeId> {
        let (function, range) = (self.function, self.ranges.get(value).copied().unwrap_or(Range::ANY));
        if let Some(bits) = function.as_bits(value) {
            return Some(self.graph.number(bits));
        }
        if self.counted.is_invariant(function, value) {
            return Some(self.graph.add(Kind::Invariant(value), &[], range));
        }
        if function.is_phi_of(value, self.counted.header) {
            let step = self.counted.constant_step(function, value);
            return Some(self.graph.add(step.map_or(Kind::Carried(value), |it| Kind::Counter(value, it)), &[], range));
        }
        match (function.op(value), function.operands(value)) {
            (Op::Phi(_), _) => self.join(value),
            (Op::Load(_), _) => Some(self.memory(value)),
            (Op::BitsToFloat | Op::FloatToBits, &[operand]) => self.node(operand),
            (Op::Compare(_), _) => {
                let (mask, one) = (self.mask(function.comparison(value)?)?, self.graph.number(1));
                Some(self.graph.both(mask, one))
            }
            (Op::Select(_), &[_, _, then, otherwise]) => {
                let mask = self.mask(function.comparison(value)?)?;
                let (then, otherwise) = (self.node(then)?, self.node(otherwise)?);
                Some(self.graph.select(mask, then, otherwise))
            }
            (Op::ReverseBytes | Op::Offset, _) => None,
            (op, &[operand]) => {
                let operand = self.node(operand)?;
                Some(self.graph.add(Kind::Apply(op), &[operand], Range::ANY))
            }
            (op, &[left, right]) => {
                let (left, right) = (self.node(left)?, self.node(right)?);
                self.binary(op, left, right)
            }
            _ => None,
        }
    }

    fn binary(&mut self, op: Op, left: NodeId, mut right: NodeId) -> Option<NodeId> {
        let graph = &mut self.graph;
        if op.has_count() {
            // SSE2 shifts all lanes alike, and does not wrap the count.
            if !graph.nodes[right].is_invariant {
                return None;
            }
            right = graph.with_number(Op::And, right, COUNT_MASK);
        }
        Some(match op {
            Op::RotateLeft | Op::RotateRight => {
                let back = graph.as_number(right)?.wrapping_neg() & COUNT_MASK;
                let back = graph.number(back);
                let (up, down) = if op == Op::RotateLeft { (right, back) } else { (back, right) };
                let (high, low) = (graph.apply(Op::ShiftLeft, left, up), graph.apply(Op::ShiftRight, left, down));
                graph.apply(Op::Or, high, low)
            }
            // Without its sign, a negative factor is 2^32 too large.
            Op::MultiplyHigh => {
                let mut high = graph.apply(Op::MultiplyHighUnsigned, left, right);
                for (factor, other) in [(left, right), (right, left)] {
                    if !graph.range(factor).is_natural() {
                        let sign = graph.with_number(Op::ShiftRightSigned, factor, SIGN_BIT);
                        let excess = graph.apply(Op::And, sign, other);
                        high = graph.apply(Op::Subtract, high, excess);
                    }
                }
                high
            }
            _ => graph.apply(op, left, right),
        })
    }

    fn memory(&mut self, access: Value) -> NodeId {
        let stream = self.streams.iter().find(|stream| stream.value == access).expect("each access is a stream");
        let range = if stream.footprint.access.width == Width::Byte { Range::BYTE } else { Range::ANY };
        self.graph.add(if stream.moves { Kind::Memory(access) } else { Kind::Invariant(access) }, &[], range)
    }

    /// A phi within the body.
    fn join(&mut self, phi: Value) -> Option<NodeId> {
        let block = self.function.home(phi);
        self.arriving(phi, self.dominators.parent(block)?, &mut FxHashMap::default())
    }

    /// What a phi takes in an iteration that passes through a block before it. `known` has the answers so far.
    fn arriving(&mut self, phi: Value, from: Block, known: &mut FxHashMap<Block, NodeId>) -> Option<NodeId> {
        if let Some(&id) = known.get(&from) {
            return Some(id);
        }
        let function = self.function;
        let mut ways = Vec::new();
        for &edge in function.successors(from) {
            ways.push(if edge.block == function.home(phi) {
                self.node(function.argument(phi, edge))?
            } else if self.counted.contains(edge.block) && edge.block != self.counted.header {
                self.arriving(phi, edge.block, known)?
            } else {
                return None;
            });
        }
        let id = match ways[..] {
            [then, otherwise] => {
                let mask = self.mask(function.comparison(function.terminator(from))?)?;
                self.graph.select(mask, then, otherwise)
            }
            _ => ways[0],
        };
        known.insert(from, id);
        Some(id)
    }

    /// Whether an iteration passes through a block.
    fn mask_of_block(&mut self, block: Block) -> Option<NodeId> {
        if self.dominators.dominates(block, self.counted.latch) {
            return Some(self.graph.number(-1));
        }
        let mut passes = self.graph.number(0);
        for source in self.function.predecessors(block) {
            let mut comes = self.mask_of_block(source.block)?;
            if let Some(test) = self.function.comparison(self.function.terminator(source.block)) {
                let taken = self.mask(test.when(source.index == Edge::TAKEN))?;
                comes = self.graph.both(comes, taken);
            }
            passes = self.graph.either(comes, passes);
        }
        Some(passes)
    }

    fn mask(&mut self, Comparison { predicate, left, right }: Comparison) -> Option<NodeId> {
        let (left, right) = (self.node(left)?, self.node(right)?);
        let graph = &mut self.graph;
        let mut floats = |test| graph.add(Kind::FloatTest(test), &[right, left], MASK);
        let (mask, is_opposite) = match (predicate.setter, predicate.relation) {
            (Setter::FloatComparison, Relation::Below) => (floats(FloatTest::LessOrEqual), true),
            (Setter::FloatComparison, Relation::BelowOrEqual) => (floats(FloatTest::Less), true),
            (Setter::FloatComparison, Relation::Equal) => {
                let (equal, unordered) = (floats(FloatTest::Equal), floats(FloatTest::Unordered));
                (graph.either(equal, unordered), false)
            }
            (Setter::Difference, Relation::Equal) => (graph.compare(Kind::Equal, left, right), false),
            (Setter::Difference, Relation::Less) => (graph.compare(Kind::Greater, right, left), false),
            (Setter::Difference, Relation::LessOrEqual) => (graph.compare(Kind::Greater, left, right), true),
            (Setter::Difference, Relation::Below) => (graph.compare(Kind::Above, right, left), false),
            (Setter::Difference, Relation::BelowOrEqual) => (graph.compare(Kind::Above, left, right), true),
            _ => return None,
        };
        Some(if is_opposite == predicate.is_negated { mask } else { graph.not(mask) })
    }
}
