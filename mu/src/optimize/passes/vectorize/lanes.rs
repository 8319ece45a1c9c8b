//! Chooses the narrowest lanes in which each node can be computed, so that a register holds as many values as it can.
//!
//! A lane holds the low bits of its value. That is enough if the users want no more bits than that, or if the value's
//! range fits the lane, so that it can be extended.

use subx::x86;

use super::graph::{Graph, Kind, NodeId, SIGNED_HALF};
use super::translate::Reduction;
use crate::optimize::ir::Op;
use crate::optimize::ir::table::Table;
use crate::optimize::passes::facts::Range;

/// Each is numbered by its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lane {
    Byte = 8,
    Half = 16,
    Word = 32,
}

impl Lane {
    const ALL: [Lane; 3] = [Lane::Byte, Lane::Half, Lane::Word];

    pub fn of_size(bytes: i32) -> Self {
        if bytes == 1 { Lane::Byte } else { Lane::Word }
    }

    /// The narrowest that a range fits, with or without sign.
    fn fitting(range: Range) -> Self {
        let fits = |lane: &Lane| range.is_within(lane.signed()) || range.is_within(lane.unsigned());
        Lane::ALL.into_iter().find(fits).unwrap_or(Lane::Word)
    }

    /// The narrowest in which all numbers of a range differ.
    fn telling_apart(range: Range) -> Self {
        Lane::fitting(Range::new(0, range.most - range.least))
    }

    /// The one in which SSE2 has the minimum and maximum of a range.
    fn for_extremes(range: Range) -> Self {
        match range {
            _ if range.is_within(Range::BYTE) => Lane::Byte,
            _ if range.is_within(SIGNED_HALF) => Lane::Half,
            _ => Lane::Word,
        }
    }

    pub fn bits(self) -> i32 {
        self as i32
    }

    pub fn bytes(self) -> i32 {
        self.bits() / Lane::Byte.bits()
    }

    pub fn signed(self) -> Range {
        Range::new(-1 << (self.bits() - 1), (1 << (self.bits() - 1)) - 1)
    }

    pub fn unsigned(self) -> Range {
        Range::new(0, (1 << self.bits()) - 1)
    }

    pub fn wider(self) -> Self {
        if self == Lane::Byte { Lane::Half } else { Lane::Word }
    }

    pub fn narrower(self) -> Self {
        if self == Lane::Word { Lane::Half } else { Lane::Byte }
    }

    pub fn width(self) -> x86::Width {
        match self {
            Lane::Byte => x86::Width::Bits8,
            Lane::Half => x86::Width::Bits16,
            Lane::Word => x86::Width::Bits32,
        }
    }
}

/// How the terms of a reduction reach its accumulator.
#[derive(Clone, Copy)]
pub enum Gathering {
    /// Lane by lane.
    Plain(Lane),
    /// Bytes are added up eight at a time, into words.
    SumOfBytes,
    /// The term is the product of these signed halves. They are multiplied and added up in pairs, into words.
    SumOfProducts(NodeId, NodeId),
}

pub struct Lanes {
    /// That of the loop's smallest element. A narrower one would not fill a register.
    narrowest: Lane,
    /// The widest lane in which a user takes each node, if any does.
    wanted: Table<NodeId, Option<Lane>>,
    computed: Table<NodeId, Lane>,
}

impl Lanes {
    /// `roots` are the nodes that are stored or gathered, with their lanes.
    pub fn choose(graph: &Graph, narrowest: Lane, roots: &[(NodeId, Lane)]) -> Self {
        let count = graph.nodes.len();
        let mut lanes =
            Lanes { narrowest, wanted: Table::filled(count, None), computed: Table::filled(count, narrowest) };
        for &(root, lane) in roots {
            lanes.want(root, lane);
        }
        for id in graph.nodes.ids().rev() {
            let Some(wanted) = lanes.wanted[id] else { continue };
            lanes.computed[id] = best_lane(graph, id, wanted).max(narrowest);
            for position in 0..graph.nodes[id].operands.len() {
                lanes.want(graph.nodes[id].operands[position], lanes.of_operand(graph, id, position));
            }
        }
        lanes
    }

    fn want(&mut self, id: NodeId, lane: Lane) {
        self.wanted[id] = self.wanted[id].max(Some(lane));
    }

    pub fn is_wanted(&self, id: NodeId) -> bool {
        self.wanted[id].is_some()
    }

    pub fn of(&self, id: NodeId) -> Lane {
        self.computed[id]
    }

    /// The lane in which a node takes one of its operands.
    pub fn of_operand(&self, graph: &Graph, id: NodeId, position: usize) -> Lane {
        let node = &graph.nodes[id];
        match node.kind {
            Kind::Saturate if graph.range(node.operands[0]).is_within(SIGNED_HALF) => self.narrowest.max(Lane::Half),
            Kind::Saturate => Lane::Word,
            Kind::Apply(op) if op.is_shift() && position == 1 => Lane::Word,
            _ => self.of(id),
        }
    }

    /// What a node's lanes hold, taken as numbers. Only a shift to the right can have wrong bits, above those wanted.
    pub fn held(&self, graph: &Graph, id: NodeId) -> Range {
        let (node, lane) = (&graph.nodes[id], self.of(id));
        match (node.kind, &node.operands[..]) {
            (Kind::Apply(op @ (Op::ShiftRight | Op::ShiftRightSigned)), &[operand, count])
                if lane < lane_of_whole_shift(op, graph.range(operand)) =>
            {
                Range::new(0, lane.unsigned().most >> graph.range(count).least)
            }
            _ => node.range,
        }
    }
}

fn best_lane(graph: &Graph, id: NodeId, wanted: Lane) -> Lane {
    let node = &graph.nodes[id];
    let enough = wanted.min(Lane::fitting(node.range));
    let compared = node.operands.iter().fold(Range::EMPTY, |hull, &operand| hull.hull(graph.range(operand)));
    match (node.kind, &node.operands[..]) {
        (Kind::Number(_) | Kind::Invariant(_) | Kind::Counter(..) | Kind::Carried(_) | Kind::Select, _) => enough,
        (Kind::Memory(_) | Kind::Saturate | Kind::Saturating(_), _) => Lane::fitting(node.range),
        (Kind::HighHalf, _) => Lane::Half,
        (Kind::Min | Kind::Max, _) => Lane::for_extremes(compared),
        (Kind::Equal | Kind::Greater, _) => Lane::telling_apart(compared),
        (Kind::Above, _) => Lane::telling_apart(compared.hull(Range::only(0))),
        (Kind::FloatTest(_), _) | (Kind::Apply(Op::MultiplyHighUnsigned), _) => Lane::Word,
        (Kind::Apply(op), _) if op.is_on_floats() => Lane::Word,
        (Kind::Apply(Op::Multiply), _) => enough.max(Lane::Half),
        (Kind::Apply(op), &[operand, count]) if op.is_shift() => {
            let whole = if op == Op::ShiftLeft { enough } else { lane_of_whole_shift(op, graph.range(operand)) };
            match graph.as_number(count) {
                Some(count) if wanted.bits() + count <= Lane::Half.bits() => whole.min(Lane::Half),
                Some(_) => whole,
                None => whole.max(Lane::Half),
            }
        }
        (Kind::Apply(_), _) => enough,
    }
}

/// The lane in which a shift to the right gets every bit right.
fn lane_of_whole_shift(op: Op, operand: Range) -> Lane {
    match op {
        _ if operand.is_natural() => Lane::fitting(operand),
        Op::ShiftRightSigned => Lane::fitting(operand).max(Lane::Half),
        _ => Lane::Word,
    }
}

impl Gathering {
    pub fn choose(graph: &mut Graph, narrowest: Lane, Reduction { combination, term, .. }: Reduction) -> Self {
        let range = graph.range(term);
        let factors = graph.made_by(term, Kind::Apply(Op::Multiply));
        let (left, right) = factors.unwrap_or_else(|| (term, graph.number(1)));
        let are_halves = graph.range(left).is_within(SIGNED_HALF) && graph.range(right).is_within(SIGNED_HALF);
        match combination {
            _ if narrowest == Lane::Word => Gathering::Plain(Lane::Word),
            Kind::Apply(Op::Add) if range.is_within(Range::BYTE) => Gathering::SumOfBytes,
            Kind::Apply(Op::Add) if are_halves => Gathering::SumOfProducts(left, right),
            Kind::Apply(Op::Add) => Gathering::Plain(Lane::Word),
            Kind::Apply(_) => Gathering::Plain(Lane::fitting(range)),
            _ => Gathering::Plain(Lane::for_extremes(range)),
        }
    }

    /// The nodes that it takes, with their lanes.
    pub fn inputs(self, term: NodeId) -> Vec<(NodeId, Lane)> {
        match self {
            Gathering::Plain(lane) => vec![(term, lane)],
            Gathering::SumOfBytes => vec![(term, Lane::Byte)],
            Gathering::SumOfProducts(left, right) => vec![(left, Lane::Half), (right, Lane::Half)],
        }
    }

    /// That of the accumulator.
    pub fn lane(self) -> Lane {
        if let Gathering::Plain(lane) = self { lane } else { Lane::Word }
    }
}
