//! What the passes know about the whole program: who calls whom, and how each function behaves.
//!
//! Functions are simplified callees first, so a caller finds its callees' results here, unless they call it too.

use std::sync::OnceLock;

use super::components::components;
use super::inspection::Inspection;
use super::ir::flow::Flow;
use super::ir::{Call, Class, Function, Op, Regions};
use crate::check::body::{Action, Body, FunctionId, Home, Place};
use crate::program::Program;
use crate::writer::unit::{Callee, Labels, Reached};

/// The library routine behind every run-time error.
const FAILURE_ROUTINE: &[u8] = b"__fail";

pub struct Context<'a> {
    pub program: &'a Program<'a>,
    pub labels: &'a Labels,
    pub options: &'a Inspection,
    /// False if the program calls SubX of its own, which could give it any memory under any type.
    pub types_are_trusted: bool,
    /// The functions in batches. Those in one batch need nothing from each other, and only what earlier ones give.
    pub batches: Vec<Vec<FunctionId>>,
    nodes: Vec<Node<'a>>,
}

#[derive(Default)]
struct Node<'a> {
    reached: Option<&'a Reached<'a>>,
    parameters: Vec<ParameterPiece>,
    /// One for each call in its body.
    callees: Vec<FunctionId>,
    call_count: u32,
    /// Functions that call each other, however indirectly, all name the same one of themselves.
    component: Option<FunctionId>,
    batch: usize,
    is_recursive: bool,
    uses_floats: bool,
    simplified: OnceLock<(Function, Behaviour)>,
}

/// Parameters are passed word by word, except that a large record is one piece.
#[derive(Clone, Copy)]
pub struct ParameterPiece {
    pub size: u32,
    pub class: Class,
    /// What every call passes, if that is one literal.
    pub constant: Option<i32>,
}

/// An object up to this size is handled word by word.
pub const LARGEST_SMALL_OBJECT: u32 = 64;

/// The sizes of the pieces that a parameter is passed in.
pub fn pieces(size: u32) -> impl Iterator<Item = u32> {
    let (piece, count) =
        if size > LARGEST_SMALL_OBJECT { (size.next_multiple_of(4), 1) } else { (4, size.div_ceil(4)) };
    std::iter::repeat_n(piece, count as usize)
}

#[derive(Clone, Copy)]
pub struct Behaviour {
    pub returns: bool,
    /// What a caller may find changed.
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
            let node = &mut nodes[function.function as usize];
            node.reached = Some(function);
            node.uses_floats = function.body.operands.iter().any(|operand| operand.is_float)
                || function.body.variables.iter().any(|variable| variable.is_float)
                || program.function(function.function).outputs.iter().any(|register| register.is_float());
            for variable in
                function.body.variables.iter().filter(|variable| matches!(variable.home, Home::Parameter(_)))
            {
                let class = Class::float_if(variable.is_float);
                node.parameters.extend(pieces(variable.size).map(|size| ParameterPiece {
                    size,
                    class,
                    constant: None,
                }));
            }
        }
        let mut context = Context { program, labels, options, types_are_trusted: true, batches: Vec::new(), nodes };
        reached.iter().for_each(|function| context.record_calls(function));
        for members in components(context.nodes.len(), |id| &context.node(id).callees) {
            context.add_component(&members);
        }
        context
    }

    fn node(&self, id: FunctionId) -> &Node<'a> {
        &self.nodes[id as usize]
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

    pub fn is_called_once(&self, id: FunctionId) -> bool {
        self.node(id).call_count == 1 && !self.is_exposed(id)
    }

    /// Whether it, or anything that it calls, may use an xmm register.
    pub fn uses_floats(&self, id: FunctionId) -> bool {
        self.node(id).uses_floats
    }

    /// Only the addresses of the program's own functions are known.
    pub fn is_worth_aligning(&self, id: FunctionId) -> bool {
        !self.program.function(id).is_in_library
    }

    /// Stops at a fault that the verifier or the allocation checker has found. They run only in tests.
    pub fn insist(&self, function: &Function, pass: &str, verdict: Result<(), String>) {
        if let Err(fault) = verdict {
            panic!("after `{pass}`: {fault}\n{}", super::ir::text::show(function, self.labels));
        }
    }

    pub fn are_in_one_cycle(&self, a: FunctionId, b: FunctionId) -> bool {
        self.node(a).component == self.node(b).component
    }

    /// The function after its first passes. Ask only about one in an earlier batch, or once all batches are done.
    pub fn simplified(&self, id: FunctionId) -> Option<&Function> {
        self.node(id).simplified.get().map(|(function, _)| function)
    }

    /// What `caller` may assume about a call of `id`.
    pub fn behaviour(&self, caller: FunctionId, id: FunctionId) -> Behaviour {
        let declared = self.program.function(id);
        match self.node(id).simplified.get() {
            Some(&(_, behaviour)) if !self.are_in_one_cycle(caller, id) => behaviour,
            _ => Behaviour {
                returns: !(declared.is_in_library && declared.name == FAILURE_ROUTINE),
                writes: if declared.reads_registers() { Regions::ALL } else { self.visible(Regions::ALL) },
            },
        }
    }

    /// Sizes and ids are written only into new objects, of which a caller has no earlier view.
    fn visible(&self, writes: Regions) -> Regions {
        if self.types_are_trusted { writes.within(Regions::MUTABLE) } else { writes }
    }

    /// Records a simplified function, with how it behaves. Its calls of itself add nothing to that.
    pub fn publish(&self, mut function: Function) {
        let mut behaviour = Behaviour { returns: false, writes: Regions::NONE };
        let is_doomed = Flow::of(&function).doomed_blocks(&function);
        let mut own_calls = Vec::new();
        for value in
            function.blocks().into_iter().filter(|&block| !is_doomed[block]).flat_map(|block| function.values(block))
        {
            match function.op(value) {
                Op::Return => behaviour.returns = true,
                Op::Call(call) if call.callee == Callee::Function(function.id()) => own_calls.push((value, call)),
                Op::Store(_) if matches!(function.op(function.operand(value, 0)), Op::Slot(_)) => {}
                op => behaviour.writes |= self.visible(op.writes()),
            }
        }
        for (value, call) in own_calls {
            function.set_op(value, Op::Call(Call { writes: behaviour.writes, ..call }));
        }
        self.node(function.id()).simplified.get_or_init(|| (function, behaviour));
    }

    fn record_calls(&mut self, caller: &Reached) {
        for statement in &caller.body.statements {
            let Action::Call(id) = statement.action else { continue };
            let declared = self.program.function(id);
            self.types_are_trusted &= !declared.reads_registers() || declared.is_system_call();
            self.nodes[caller.function as usize].uses_floats |= declared.outputs.iter().any(|output| output.is_float());
            let is_exposed = self.is_exposed(id);
            let callee = &mut self.nodes[id as usize];
            let literals = caller.body.inouts(statement).iter().flat_map(|argument| {
                let literal = if let Place::Literal(bits) = argument.place { Some(bits as i32) } else { None };
                pieces(argument.size).map(move |_| literal)
            });
            for (word, literal) in callee.parameters.iter_mut().zip(literals) {
                word.constant = literal.filter(|_| !is_exposed && (callee.call_count == 0 || word.constant == literal));
            }
            callee.call_count += 1;
            if callee.reached.is_some() {
                self.nodes[caller.function as usize].callees.push(id);
            }
        }
    }

    /// All that its members call outside it has been added.
    fn add_component(&mut self, members: &[FunctionId]) {
        let component = Some(members[0]);
        members.iter().for_each(|&member| self.nodes[member as usize].component = component);
        if self.node(members[0]).reached.is_none() {
            return;
        }
        let (mut batch, mut is_recursive, mut uses_floats) = (0, false, false);
        for member in members.iter().map(|&member| self.node(member)) {
            uses_floats |= member.uses_floats;
            for callee in member.callees.iter().map(|&callee| self.node(callee)) {
                uses_floats |= callee.uses_floats;
                is_recursive |= callee.component == component;
                batch = batch.max(if callee.component == component { 0 } else { callee.batch + 1 });
            }
        }
        self.batches.resize(self.batches.len().max(batch + 1), Vec::new());
        for &member in members {
            let node = &mut self.nodes[member as usize];
            (node.batch, node.is_recursive, node.uses_floats) = (batch, is_recursive, uses_floats);
            self.batches[batch].push(member);
        }
    }
}
