//! Makes sure that no addr outlives what it points at.
//!
//! An addr can only be in a variable: never in a record, on the heap or in an output. So it is enough that no variable
//! gets the addr of one that is declared in a deeper block. The checker notes each way in which an addr flows from one
//! variable to another, in any order and on any path. At the end of the function it finds the deepest variable that
//! each may point into, and refuses a flow that takes such an addr further out.
//!
//! Once a variable that holds addrs has its own address taken, any `(addr addr T)` may reach it. All such variables
//! share what they point at, through one node.

use super::Checker;
use super::operands::Value;
use crate::check::body::{Place, VariableId};
use crate::syntax::Word;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Node {
    /// The addrs that a variable holds.
    Variable(VariableId),
    /// The addr of the variable itself.
    AddressOf(VariableId),
    /// The addrs behind any `(addr addr T)`.
    Shared,
}

#[derive(Clone, Copy)]
pub struct Flow<'a> {
    pub from: Node,
    pub to: Node,
    pub word: Word<'a>,
}

#[derive(Default)]
pub struct Lifetimes<'a> {
    flows: Vec<Flow<'a>>,
    /// The depth of the outermost variable that the shared node stands for, if it stands for any.
    shared_depth: Option<u32>,
    /// Whether a `loop` restarts the function, whose parameters then outlive its variables.
    pub function_restarts: bool,
}

impl<'a> Lifetimes<'a> {
    pub fn clear(&mut self) {
        self.flows.clear();
        self.shared_depth = None;
        self.function_restarts = false;
    }

    /// The parameter leads to addrs in the caller's memory, as `main`'s does.
    pub fn share_with_caller(&mut self) {
        self.shared_depth = Some(0);
    }
}

/// The deepest variable that a node may point into.
#[derive(Clone, Copy, Default)]
struct Reach {
    depth: u32,
    variable: VariableId,
}

fn node(place: Place) -> Option<Node> {
    match place {
        Place::Literal(_) | Place::Text { .. } | Place::Table(_) => None,
        Place::Register(variable) | Place::Frame(variable, _) => Some(Node::Variable(variable)),
        Place::Indirect(..) => Some(Node::Shared),
    }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn copy_addr(&mut self, source: Value<'a>, target: Value<'a>) {
        if let (Some(from), Some(to)) = (node(source.place()), node(target.place())) {
            self.flow(from, to, source.word);
        }
    }

    /// `output` gets an addr into `object`.
    pub(super) fn take_address(&mut self, object: Value<'a>, output: Value<'a>) {
        let Some(to) = node(output.place()) else { return };
        match object.place() {
            Place::Indirect(addr, _) => self.flow(Node::Variable(addr), to, object.word),
            Place::Frame(variable, _) => {
                self.flow(Node::AddressOf(variable), to, object.word);
                if object.ty.mentions_addr() && self.dead_code.is_none() {
                    self.flow(Node::Variable(variable), Node::Shared, object.word);
                    self.flow(Node::Shared, Node::Variable(variable), object.word);
                    let depth = self.depths[variable as usize];
                    self.lifetimes.shared_depth = Some(self.lifetimes.shared_depth.map_or(depth, |old| old.min(depth)));
                }
            }
            _ => (),
        }
    }

    fn flow(&mut self, from: Node, to: Node, word: Word<'a>) {
        if self.dead_code.is_none() {
            self.lifetimes.flows.push(Flow { from, to, word });
        }
    }

    fn depth(&self, node: Node) -> u32 {
        match node {
            Node::Variable(id) if !self.lifetimes.function_restarts => self.depths[id as usize].max(1),
            Node::Variable(id) | Node::AddressOf(id) => self.depths[id as usize],
            Node::Shared => self.lifetimes.shared_depth.unwrap_or_default(),
        }
    }

    pub(super) fn check_lifetimes(&mut self) {
        let goes_outward = |flow: &Flow| self.depth(flow.from) > self.depth(flow.to);
        if !self.lifetimes.flows.iter().any(goes_outward) {
            return;
        }
        let reaches = self.find_reaches();
        for position in 0..self.lifetimes.flows.len() {
            let flow = self.lifetimes.flows[position];
            let reach = self.reach_of(flow.from, &reaches);
            if reach.depth > self.depth(flow.to) && self.errors.len() < super::MOST_DIAGNOSTICS_PER_FUNCTION {
                self.report(self.addr_outlives_target(flow, reach.variable));
            }
        }
    }

    /// A node's position in the list of reaches: the variables, then the shared node, then all addresses as one.
    fn position(&self, node: Node) -> usize {
        match node {
            Node::Variable(id) => id as usize,
            Node::Shared => self.depths.len(),
            Node::AddressOf(_) => self.depths.len() + 1,
        }
    }

    fn reach_of(&self, node: Node, reaches: &[Reach]) -> Reach {
        match node {
            Node::AddressOf(variable) => Reach { depth: self.depth(node), variable },
            _ => reaches[self.position(node)],
        }
    }

    /// Spreads each address along the flows. A reach stops growing at its node's own depth, so one escape is one error.
    fn find_reaches(&self) -> Vec<Reach> {
        let mut flows = self.lifetimes.flows.clone();
        flows.sort_by_key(|flow| self.position(flow.from));
        let flows_from = |position| {
            let start = flows.partition_point(|flow| self.position(flow.from) < position);
            flows[start..].iter().take_while(move |flow| self.position(flow.from) == position)
        };
        let mut reaches = vec![Reach::default(); self.depths.len() + 1];
        let mut grown = vec![self.depths.len() + 1];
        while let Some(position) = grown.pop() {
            for flow in flows_from(position) {
                let (reach, to) = (self.reach_of(flow.from, &reaches), self.position(flow.to));
                let depth = reach.depth.min(self.depth(flow.to));
                if depth > reaches[to].depth {
                    reaches[to] = Reach { depth, ..reach };
                    grown.push(to);
                }
            }
        }
        reaches
    }
}
