//! What the passes know about the whole program: who calls whom, and what each function does.
//!
//! Functions are simplified callees first, so a caller finds its callees' results here, unless they call it too.

use std::sync::{Arc, OnceLock};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;

use super::inspection::Inspection;
use super::ir::flow::Flow;
use super::ir::{Call, Class, Function, Op, Regions, TableContents, WORD, text};
use crate::check::body::{Action, Body, FunctionId, Home, Operand, Place};
use crate::program::Program;
use crate::program::runtime::Routine;
use crate::syntax::register::RegisterSet;
use crate::writer::unit::{Callee, Labels, Reached};

/// An object up to this size is handled word by word.
pub const LARGEST_SMALL_OBJECT: u32 = 64;
/// The library routine behind every run-time error.
const FAILURE_ROUTINE: &[u8] = b"__fail";

pub struct Context<'a> {
    pub program: &'a Program<'a>,
    pub labels: &'a Labels,
    pub options: &'a Inspection,
    pub tables: Arc<[TableContents]>,
    /// False if the program calls SubX of its own, which could give it any memory under any type.
    pub types_are_trusted: bool,
    /// The functions in batches. Those in one batch need nothing from each other, and only what earlier ones give.
    pub batches: Vec<Vec<FunctionId>>,
    nodes: Vec<Node<'a>>,
}

/// One function of the call graph.
#[derive(Default)]
struct Node<'a> {
    /// None for a `sig`, and for a function that is not optimized.
    reached: Option<&'a Reached<'a>>,
    parameters: Vec<ParameterPiece>,
    /// One for each call in its body.
    callees: Vec<FunctionId>,
    call_count: u32,
    /// Functions that call each other, however indirectly, all name the same one of themselves.
    component: Option<FunctionId>,
    batch: usize,
    is_recursive: bool,
    /// Whether some chain of calls to it has one that is in a loop.
    runs_in_loop: bool,
    may_allocate: bool,
    simplified: OnceLock<(Function, Summary)>,
    clobbers: OnceLock<RegisterSet>,
}

impl<'a> Node<'a> {
    fn of(program: &Program, reached: &'a Reached<'a>) -> Self {
        let body = &reached.body;
        let mut parameters = Vec::new();
        for variable in &body.variables {
            if let Home::Parameter(_) = variable.home {
                let class = Class::float_if(variable.is_float());
                parameters.extend(piece_sizes(variable.size).map(|size| ParameterPiece {
                    size,
                    class,
                    constant: None,
                }));
            }
        }
        let may_allocate = body.statements.iter().any(|statement| match statement.action {
            Action::Primitive { form, .. } => form.routine.is_some_and(Routine::allocates),
            Action::Call(callee) => {
                let declared = program.function(callee);
                !(declared.has_body || declared.is_in_library && Routine::behind_sig(declared.name).is_some())
            }
            _ => false,
        });
        Node { reached: Some(reached), parameters, may_allocate, ..Node::default() }
    }

    /// Counts a call, and keeps track of the pieces for which all calls so far pass one literal.
    fn add_call(&mut self, arguments: &[Operand]) {
        let has_unseen_calls = self.reached.is_none_or(|reached| reached.is_exposed);
        let mut pieces = self.parameters.iter_mut();
        for argument in arguments {
            let literal = if let Place::Literal(bits) = argument.place { Some(bits.cast_signed()) } else { None };
            for piece in pieces.by_ref().take(piece_sizes(argument.size).count()) {
                let all_agree = !has_unseen_calls && (self.call_count == 0 || piece.constant == literal);
                piece.constant = if all_agree { literal } else { None };
            }
        }
        self.call_count += 1;
    }
}

/// Parameters are passed word by word, except that a large record is one piece.
#[derive(Clone, Copy)]
pub struct ParameterPiece {
    pub size: u32,
    pub class: Class,
    /// What every call passes, if that is one literal.
    pub constant: Option<i32>,
}

/// The sizes of the pieces that a parameter is passed in.
pub fn piece_sizes(size: u32) -> impl Iterator<Item = u32> {
    if size > LARGEST_SMALL_OBJECT {
        std::iter::repeat_n(size.next_multiple_of(WORD), 1)
    } else {
        std::iter::repeat_n(WORD, size.div_ceil(WORD) as usize)
    }
}

/// What a caller may assume about a call.
#[derive(Clone, Copy)]
pub struct Summary {
    pub returns: bool,
    /// What it may find changed.
    pub writes: Regions,
}

impl<'a> Context<'a> {
    pub fn new(
        program: &'a Program<'a>,
        labels: &'a Labels,
        reached: &'a [Reached<'a>],
        options: &'a Inspection,
    ) -> Self {
        let mut nodes: Vec<Node> = program.functions.iter().map(|_| Node::default()).collect();
        for function in reached {
            nodes[function.function as usize] = Node::of(program, function);
        }
        let tables = program.tables.iter().map(TableContents::of).collect();
        let mut context =
            Context { program, labels, options, tables, types_are_trusted: true, batches: Vec::new(), nodes };
        for function in reached {
            context.record_calls(function);
        }
        let components = context.components();
        for members in &components {
            context.add_component(members);
        }
        for &caller in components.iter().rev().flatten() {
            if context.runs_in_loop(caller) || context.is_recursive(caller) {
                for callee in context.node(caller).callees.clone() {
                    context.node_mut(callee).runs_in_loop = true;
                }
            }
        }
        context
    }

    fn node(&self, id: FunctionId) -> &Node<'a> {
        &self.nodes[id as usize]
    }

    fn node_mut(&mut self, id: FunctionId) -> &mut Node<'a> {
        &mut self.nodes[id as usize]
    }

    pub fn body(&self, id: FunctionId) -> &'a Body<'a> {
        &self.node(id).reached.expect("only functions with bodies are optimized").body
    }

    /// Empty for a `sig`.
    pub fn parameters(&self, id: FunctionId) -> &[ParameterPiece] {
        &self.node(id).parameters
    }

    /// Whether SubX may call it or does implement it, so that it has the standard convention.
    pub fn is_exposed(&self, id: FunctionId) -> bool {
        self.node(id).reached.is_none_or(|reached| reached.is_exposed)
    }

    pub fn is_recursive(&self, id: FunctionId) -> bool {
        self.node(id).is_recursive
    }

    pub fn runs_in_loop(&self, id: FunctionId) -> bool {
        self.node(id).runs_in_loop
    }

    pub fn is_called_once(&self, id: FunctionId) -> bool {
        self.node(id).call_count == 1 && !self.is_exposed(id)
    }

    /// The registers that a call really changes. That is known once the callee's batch has its machine code.
    pub fn clobbers(&self, caller: FunctionId, callee: FunctionId) -> Option<RegisterSet> {
        self.node(callee).clobbers.get().copied().filter(|_| !self.are_in_one_cycle(caller, callee))
    }

    pub fn publish_clobbers(&self, id: FunctionId, clobbers: RegisterSet) {
        self.node(id).clobbers.get_or_init(|| clobbers);
    }

    /// Whether a call may run the collector. Any SubX may.
    pub fn may_allocate(&self, id: FunctionId) -> bool {
        self.node(id).reached.is_none() || self.node(id).may_allocate
    }

    /// Only the addresses of the program's own functions are known.
    pub fn is_worth_aligning(&self, id: FunctionId) -> bool {
        !self.program.function(id).is_in_library
    }

    pub fn show(&self, function: &Function) -> String {
        text::show(function, &|callee| String::from_utf8_lossy(self.labels.of(callee)).into_owned())
    }

    /// Stops at a fault that the verifier or the allocation checker has found. They run only in tests.
    pub fn insist(&self, function: &Function, pass: &str, verdict: Result<(), String>) {
        if let Err(fault) = verdict {
            panic!("after `{pass}`: {fault}\n{}", self.show(function));
        }
    }

    pub fn are_in_one_cycle(&self, a: FunctionId, b: FunctionId) -> bool {
        self.node(a).component == self.node(b).component
    }

    /// The function after its first passes. Ask only about one in an earlier batch, or once all batches are done.
    pub fn simplified(&self, id: FunctionId) -> Option<&Function> {
        self.node(id).simplified.get().map(|(function, _)| function)
    }

    /// A callee in the caller's own cycle counts as unknown even if it is done, so that threads cannot change the result.
    pub fn summary(&self, caller: FunctionId, callee: FunctionId) -> Summary {
        if let Some(&(_, summary)) = self.node(callee).simplified.get()
            && !self.are_in_one_cycle(caller, callee)
        {
            return summary;
        }
        let declared = self.program.function(callee);
        Summary {
            returns: !(declared.is_in_library && declared.name == FAILURE_ROUTINE),
            writes: if declared.reads_registers() { Regions::ALL } else { self.visible_to_callers(Regions::ALL) },
        }
    }

    /// Sizes and ids are written only into new objects, of which a caller has no earlier view.
    fn visible_to_callers(&self, writes: Regions) -> Regions {
        if self.types_are_trusted { writes & Regions::MUTABLE } else { writes }
    }

    /// Records a simplified function, with its summary. Its calls of itself add nothing to that.
    pub fn publish(&self, mut function: Function) {
        let mut summary = Summary { returns: false, writes: Regions::empty() };
        let is_doomed = Flow::of(&function).doomed_blocks(&function);
        let mut blocks = function.blocks();
        blocks.retain(|&block| !is_doomed[block]);
        let mut own_calls = Vec::new();
        for value in function.values_in(&blocks) {
            match function.op(value) {
                Op::Return => summary.returns = true,
                Op::Call(call) if call.callee == Callee::Function(function.id()) => own_calls.push((value, call)),
                // Its own frame is gone when it returns.
                Op::Store(_) if matches!(function.op(function.operand(value, 0)), Op::Slot(_)) => {}
                op => summary.writes |= self.visible_to_callers(op.writes()),
            }
        }
        for (value, call) in own_calls {
            function.set_op(value, Op::Call(Call { writes: summary.writes, ..call }));
        }
        self.node(function.id()).simplified.get_or_init(|| (function, summary));
    }

    fn record_calls(&mut self, caller: &Reached) {
        // Backwards, so these are the blocks that a later statement loops to.
        let mut open_loops = FxHashSet::default();
        for statement in caller.body.statements.iter().rev() {
            match statement.action {
                Action::Loop(block, _) => _ = open_loops.insert(block),
                Action::Open(block) => _ = open_loops.remove(&block),
                _ => {}
            }
            let Action::Call(id) = statement.action else { continue };
            self.node_mut(id).runs_in_loop |= !open_loops.is_empty();
            let declared = self.program.function(id);
            if declared.reads_registers() && !declared.is_system_call() {
                self.types_are_trusted = false;
            }
            self.node_mut(id).add_call(caller.body.inouts(statement));
            if self.node(id).reached.is_some() {
                self.node_mut(caller.function).callees.push(id);
            }
        }
    }

    /// The strongly connected components of the call graph, each after all that it calls.
    fn components(&self) -> Vec<Vec<FunctionId>> {
        let mut graph: DiGraph<FunctionId, ()> = DiGraph::default();
        for (id, _) in (0..).zip(&self.nodes) {
            graph.add_node(id);
        }
        for (caller, node) in self.nodes.iter().enumerate() {
            for &callee in &node.callees {
                graph.add_edge(NodeIndex::new(caller), NodeIndex::new(callee as usize), ());
            }
        }
        // `tarjan_scc` recurses, and a long chain of calls would overflow the stack.
        let components = kosaraju_scc(&graph);
        components.iter().map(|members| members.iter().map(|&member| graph[member]).collect()).collect()
    }

    /// All that its members call outside it has been added.
    fn add_component(&mut self, members: &[FunctionId]) {
        let component = Some(members[0]);
        for &member in members {
            self.node_mut(member).component = component;
        }
        if self.node(members[0]).reached.is_none() {
            return;
        }
        let (mut batch, mut is_recursive, mut may_allocate) = (0, false, false);
        for member in members.iter().map(|&member| self.node(member)) {
            may_allocate |= member.may_allocate;
            for callee in member.callees.iter().map(|&callee| self.node(callee)) {
                may_allocate |= callee.may_allocate;
                if callee.component == component {
                    is_recursive = true;
                } else {
                    batch = batch.max(callee.batch + 1);
                }
            }
        }
        self.batches.resize(self.batches.len().max(batch + 1), Vec::new());
        for &member in members {
            let node = self.node_mut(member);
            (node.batch, node.is_recursive, node.may_allocate) = (batch, is_recursive, may_allocate);
            self.batches[batch].push(member);
        }
    }
}
