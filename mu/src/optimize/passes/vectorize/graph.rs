//! The work of one iteration as expressions without branches, each with the range of its value.
//!
//! A range follows from the leaves alone, so it holds even in an iteration that would not have computed the value.
//! Building a node also spells it in the way that SSE2 does best: a choice becomes a minimum, and a clamp a saturation.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::optimize::ir::table::{Table, id};
use crate::optimize::ir::{Op, Value, evaluate};
use crate::optimize::passes::facts::Range;

id!(NodeId);

/// A mask is all ones where its test holds, and otherwise zero.
pub const MASK: Range = Range::new(-1, 0);
pub const HALF_BITS: i32 = 16;
pub const UNSIGNED_HALF: Range = Range::new(0, u16::MAX as i64);
pub const SIGNED_HALF: Range = Range::new(i16::MIN as i64, i16::MAX as i64);

/// Floats are their bits. In the comments, a to c are the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Number(i32),
    /// Computed before the loop, or loaded from a place that the loop leaves alone.
    Invariant(Value),
    /// What the memory of this load or store holds just before it.
    Memory(Value),
    /// A phi of the header that grows by this much in each iteration.
    Counter(Value, i32),
    /// Any other phi of the header.
    Carried(Value),
    /// What that opcode makes of the operands. The count of a shift is invariant, and from 0 to 31.
    Apply(Op),
    /// `a * b >> 16`, for two unsigned halves.
    HighHalf,
    Min,
    Max,
    /// a, clamped to a byte.
    Saturate,
    /// The sum or difference of two bytes, clamped to a byte.
    Saturating(Op),
    // These four are masks.
    Equal,
    Greater,
    Above,
    FloatTest(FloatTest),
    /// b where the mask a is set, and c elsewhere.
    Select,
}

/// Numbered as `cmpps` takes them. Only the last holds of a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatTest {
    Equal,
    Less,
    LessOrEqual,
    Unordered,
}

type Operands = SmallVec<[NodeId; 3]>;

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub operands: Operands,
    pub range: Range,
    pub is_invariant: bool,
    /// Whether it depends on an earlier iteration, other than by a counter.
    pub is_carried: bool,
}

/// A node's operands come before it.
#[derive(Default)]
pub struct Graph {
    pub nodes: Table<NodeId, Node>,
    known: FxHashMap<(Kind, Operands), NodeId>,
}

impl Graph {
    pub fn add(&mut self, kind: Kind, operands: &[NodeId], range: Range) -> NodeId {
        let nodes = &mut self.nodes;
        *self.known.entry((kind, operands.into())).or_insert_with(|| {
            let varies = matches!(kind, Kind::Memory(_) | Kind::Counter(..) | Kind::Carried(_));
            let is_invariant = !varies && operands.iter().all(|&it| nodes[it].is_invariant);
            let is_carried = matches!(kind, Kind::Carried(_)) || operands.iter().any(|&it| nodes[it].is_carried);
            let range = if range.fits_word() { range } else { Range::ANY };
            nodes.push(Node { kind, operands: operands.into(), range, is_invariant, is_carried })
        })
    }

    /// A leaf, if it has been added.
    pub fn find(&self, kind: Kind) -> Option<NodeId> {
        self.known.get(&(kind, Operands::new())).copied()
    }

    pub fn number(&mut self, number: i32) -> NodeId {
        self.add(Kind::Number(number), &[], Range::only(number))
    }

    pub fn range(&self, id: NodeId) -> Range {
        self.nodes[id].range
    }

    pub fn as_number(&self, id: NodeId) -> Option<i32> {
        if let Kind::Number(number) = self.nodes[id].kind { Some(number) } else { None }
    }

    /// The two operands, if the node is of this kind.
    pub fn made_by(&self, id: NodeId, kind: Kind) -> Option<(NodeId, NodeId)> {
        let node = &self.nodes[id];
        (node.kind == kind).then(|| (node.operands[0], node.operands[1]))
    }

    fn are_within(&self, ids: [NodeId; 2], range: Range) -> bool {
        ids.iter().all(|&id| self.range(id).is_within(range))
    }
}

/// Arithmetic.
impl Graph {
    pub fn apply(&mut self, op: Op, left: NodeId, right: NodeId) -> NodeId {
        let numbers = (self.as_number(left), self.as_number(right));
        if let (Some(a), Some(b)) = numbers
            && let Some(number) = evaluate(op, &[a, b])
        {
            return self.number(number);
        }
        if let (Op::ShiftRight, Some(count @ HALF_BITS..)) = (op, numbers.1)
            && let Some(high) = self.high_half(left)
        {
            return self.with_number(op, high, count - HALF_BITS);
        }
        match (op, numbers.0, numbers.1) {
            (Op::Add | Op::Or | Op::Xor, Some(0), _) | (Op::And, Some(-1), _) => right,
            (Op::Add | Op::Subtract | Op::Or | Op::Xor, _, Some(0)) | (Op::And, _, Some(-1)) => left,
            (_, _, Some(0)) if op.is_shift() => left,
            (Op::ShiftRightSigned, _, _) if self.range(left).is_natural() => self.apply(Op::ShiftRight, left, right),
            _ => self.add(Kind::Apply(op), &[left, right], Range::of_result(op, self.range(left), self.range(right))),
        }
    }

    pub fn with_number(&mut self, op: Op, left: NodeId, right: i32) -> NodeId {
        let right = self.number(right);
        self.apply(op, left, right)
    }

    fn high_half(&mut self, product: NodeId) -> Option<NodeId> {
        let (a, b) = self.made_by(product, Kind::Apply(Op::Multiply))?;
        let most = (self.range(a).most * self.range(b).most) >> HALF_BITS;
        self.are_within([a, b], UNSIGNED_HALF).then(|| self.add(Kind::HighHalf, &[a, b], Range::new(0, most)))
    }

    /// `kind` is `Min` or `Max`.
    pub fn extreme(&mut self, kind: Kind, left: NodeId, right: NodeId) -> NodeId {
        let (a, b) = (self.range(left), self.range(right));
        let pick = if kind == Kind::Min { i64::min } else { i64::max };
        if a.most <= b.least || b.most <= a.least {
            return if (a.most <= b.least) == (kind == Kind::Min) { left } else { right };
        }
        let extreme = self.add(kind, &[left, right], Range::new(pick(a.least, b.least), pick(a.most, b.most)));
        match self.unclamped(extreme) {
            inner if inner != extreme && self.range(extreme).is_within(Range::BYTE) => self.saturate(inner),
            _ => extreme,
        }
    }

    /// A value before it was raised to 0 or lowered to 255.
    fn unclamped(&self, id: NodeId) -> NodeId {
        for (kind, bound) in [(Kind::Min, u8::MAX.into()), (Kind::Max, 0)] {
            if let Some((inner, number)) = self.made_by(id, kind)
                && self.as_number(number) == Some(bound)
            {
                return self.unclamped(inner);
            }
        }
        id
    }

    fn saturate(&mut self, id: NodeId) -> NodeId {
        for op in [Op::Add, Op::Subtract] {
            if let Some((a, b)) = self.made_by(id, Kind::Apply(op))
                && self.are_within([a, b], Range::BYTE)
            {
                return self.add(Kind::Saturating(op), &[a, b], Range::BYTE);
            }
        }
        self.add(Kind::Saturate, &[id], Range::BYTE)
    }
}

/// Masks and choices.
impl Graph {
    /// `kind` is `Equal`, `Greater` or `Above`.
    pub fn compare(&mut self, kind: Kind, left: NodeId, right: NodeId) -> NodeId {
        let is_signed_too = kind == Kind::Above && self.are_within([left, right], Range::NATURAL);
        self.add(if is_signed_too { Kind::Greater } else { kind }, &[left, right], MASK)
    }

    pub fn not(&mut self, mask: NodeId) -> NodeId {
        let (clear, set) = (self.number(0), self.number(-1));
        self.select(mask, clear, set)
    }

    pub fn both(&mut self, one: NodeId, other: NodeId) -> NodeId {
        let clear = self.number(0);
        self.select(one, other, clear)
    }

    pub fn either(&mut self, one: NodeId, other: NodeId) -> NodeId {
        let set = self.number(-1);
        self.select(one, set, other)
    }

    pub fn select(&mut self, mask: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        if then == otherwise || self.as_number(mask) == Some(-1) {
            return then;
        }
        if (self.as_number(then), self.as_number(otherwise)) == (Some(-1), Some(0)) {
            return mask;
        }
        if let (Kind::Select, &[opposite, clear, set]) = (self.nodes[mask].kind, &self.nodes[mask].operands[..])
            && (self.as_number(clear), self.as_number(set)) == (Some(0), Some(-1))
        {
            return self.select(opposite, otherwise, then);
        }
        if let Some((greater, lesser)) = self.made_by(mask, Kind::Greater)
            && let Some(simpler) = self.by_order(greater, lesser, then, otherwise)
        {
            return simpler;
        }
        let range = self.range(then).hull(self.range(otherwise));
        let id = self.update(mask, then, otherwise);
        let id = id.unwrap_or_else(|| self.add(Kind::Select, &[mask, then, otherwise], range));
        self.narrowed(id, range)
    }

    fn narrowed(&mut self, id: NodeId, range: Range) -> NodeId {
        self.nodes[id].range = self.range(id).narrowed_to(range);
        id
    }

    /// `m ? x + y : x`  ->  `x + (m ? y : 0)`
    fn update(&mut self, mask: NodeId, then: NodeId, otherwise: NodeId) -> Option<NodeId> {
        for op in [Op::Add, Op::Subtract, Op::Or, Op::Xor] {
            for (changed, x) in [(then, otherwise), (otherwise, then)] {
                if let Some((_, y)) = self.made_by(changed, Kind::Apply(op)).filter(|&(left, _)| left == x) {
                    let zero = self.number(0);
                    let change = if changed == then { self.select(mask, y, zero) } else { self.select(mask, zero, y) };
                    return Some(self.apply(op, x, change));
                }
            }
        }
        None
    }

    /// `a > b ? then : otherwise`, if that is a minimum, a maximum or a distance.
    fn by_order(&mut self, a: NodeId, b: NodeId, then: NodeId, otherwise: NodeId) -> Option<NodeId> {
        let subtract = Kind::Apply(Op::Subtract);
        if (self.made_by(then, subtract), self.made_by(otherwise, subtract)) == (Some((a, b)), Some((b, a))) {
            return self.distance(a, b);
        }
        for (x, zero, positive, negative) in [(a, b, then, otherwise), (b, a, otherwise, then)] {
            if self.as_number(zero) == Some(0) && positive == x && self.made_by(negative, subtract) == Some((zero, x)) {
                let (left, right) = self.made_by(x, subtract).unwrap_or((x, zero));
                return self.distance(left, right);
            }
        }
        // `x > 255` and `x >= 256` choose alike between x and 255.
        let is_at = |bound: NodeId, tested: NodeId, step: i32| {
            let next = self.as_number(tested).and_then(|number| number.checked_add(step));
            bound == tested || next.is_some() && next == self.as_number(bound)
        };
        let (kind, value, bound) = if is_at(otherwise, b, 1) && self.is_clamped_beyond(then, a, Kind::Min, otherwise) {
            (Kind::Max, then, otherwise)
        } else if is_at(then, b, 1) && self.is_clamped_beyond(otherwise, a, Kind::Max, then) {
            (Kind::Min, otherwise, then)
        } else if is_at(otherwise, a, -1) && self.is_clamped_beyond(then, b, Kind::Max, otherwise) {
            (Kind::Min, then, otherwise)
        } else if is_at(then, a, -1) && self.is_clamped_beyond(otherwise, b, Kind::Min, then) {
            (Kind::Max, otherwise, then)
        } else {
            return None;
        };
        Some(self.extreme(kind, value, bound))
    }

    /// Whether `value` is x, or is x clamped only on the far side of `bound`, so that it lies on the same side as x.
    fn is_clamped_beyond(&self, value: NodeId, x: NodeId, kind: Kind, bound: NodeId) -> bool {
        let Some((inner, limit)) = self.made_by(value, kind).filter(|_| value != x) else { return value == x };
        let (limit, bound) = (self.range(limit), self.range(bound));
        inner == x && if kind == Kind::Min { limit.least >= bound.most } else { limit.most <= bound.least }
    }

    /// `|a - b|`, unless the difference may wrap.
    fn distance(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let hull = self.range(a).hull(self.range(b));
        let range = Range::new(0, hull.most - hull.least);
        if !range.is_within(SIGNED_HALF) {
            return None;
        }
        let (greater, lesser) = (self.extreme(Kind::Max, a, b), self.extreme(Kind::Min, a, b));
        let distance = self.apply(Op::Subtract, greater, lesser);
        Some(self.narrowed(distance, range))
    }
}
