//! Turns a checked body into the intermediate form.
//!
//! Register variables become SSA values, and parameters and stack variables become slots, which a later pass promotes.
//! Every check that the direct translation makes, or leaves to the processor, is an instruction of its own.

mod calls;
mod flags;
mod objects;
mod pointees;
mod primitives;
mod storage;

use subx::x86;

use self::flags::{FlagState, FlagVariables};
use self::storage::Storage;
use super::context::Context;
use super::ir::{At, Block, Class, Edge, Function, Op, Predicate, Regions, SiteId, SlotId, SourceLocation, Value};
use super::ssa;
use crate::check::body::{Action, BlockId, Body, FunctionId, Home, Position, Statement, VariableId};
use crate::program::primitives::Condition;
use crate::syntax::register::Register;

pub fn build(context: &Context, id: FunctionId) -> Function {
    // Nearly every branch follows its compare. Only a first attempt shows which flags must travel further.
    let mut builder = Builder::run(context, id, FlagVariables::default());
    while builder.flag_variables.some_are_missing() {
        builder = Builder::run(context, id, builder.flag_variables);
    }
    ssa::construct(&mut builder.function);
    builder.function
}

struct Builder<'a> {
    context: &'a Context<'a>,
    body: &'a Body<'a>,
    function: Function,
    block: Block,
    /// Whether control can reach the end of `block`.
    is_reachable: bool,
    /// That of the statement. Its location is the first statement of its line.
    position: Position,
    location: SourceLocation,
    /// For each of the body's variables.
    storage: Vec<Storage>,
    pointees: Vec<Regions>,
    /// For each of the body's blocks.
    scopes: Vec<Scope>,
    /// The variable that each register holds, and the earlier entries that the open blocks have replaced.
    named: [Option<VariableId>; Register::COUNT],
    hidden: Vec<(Register, Option<VariableId>)>,
    flags: FlagState,
    flag_variables: FlagVariables,
    /// Where allocations leave their handles.
    new_handle: Option<SlotId>,
    /// How much the large variables that are part of the frame take.
    early_bytes: u32,
    late_slots: LateSlots,
}

/// The large variables that are pushed where they are declared.
#[derive(Clone, Copy, Default)]
struct LateSlots {
    /// The bytes that those in scope take.
    depth: u32,
    /// How many have been declared so far, in scope or not.
    count: u32,
}

/// What is known of one of the body's blocks.
#[derive(Clone, Copy, Default)]
struct Scope {
    is_loop: bool,
    /// Where `loop` goes: the one block that jumps back to the start.
    latch: Block,
    /// Where `break` goes, and the flags that all those seen so far arrive with.
    exit: Option<(Block, FlagState)>,
    /// The length of `Builder::hidden`, and the late slots, where it opens.
    hidden_count: usize,
    late_slots: LateSlots,
}

impl<'a> Builder<'a> {
    fn run(context: &'a Context<'a>, id: FunctionId, flag_variables: FlagVariables) -> Self {
        let body = context.body(id);
        let mut builder = Builder {
            context,
            body,
            function: Function::new(id),
            block: Function::ENTRY,
            is_reachable: true,
            position: 0,
            location: SourceLocation::default(),
            storage: Vec::new(),
            pointees: pointees::pointees(body),
            scopes: loop_blocks(body).into_iter().map(|is_loop| Scope { is_loop, ..Scope::default() }).collect(),
            named: [None; Register::COUNT],
            hidden: Vec::new(),
            flags: FlagState::Undefined,
            flag_variables,
            new_handle: None,
            early_bytes: 0,
            late_slots: LateSlots::default(),
        };
        builder.function.tables = context.tables.clone();
        builder.assign_storage();
        builder.receive_parameters();
        builder.create_flag_variables();
        for (position, statement) in (0..).zip(&body.statements) {
            builder.position = position;
            if !statement.text.is_empty() {
                builder.location = SourceLocation { site: SiteId::OWN, statement: position };
            }
            builder.statement(statement);
        }
        let has_outputs = !context.program.function(id).outputs.is_empty();
        builder.emit(if has_outputs { Op::Unreachable } else { Op::Return }, &[]);
        builder
    }

    fn emit(&mut self, op: Op, operands: &[Value]) -> Value {
        self.function.insert(At::End(self.block), op, operands, self.location)
    }

    fn with_number(&mut self, op: Op, left: Value, right: i32) -> Value {
        let right = self.function.constant(right);
        self.emit(op, &[left, right])
    }

    fn in_class(&mut self, value: Value, class: Class) -> Value {
        self.function.reinterpreted(value, class, At::End(self.block), self.location)
    }

    fn jump(&mut self, to: Block) {
        self.function.jump(self.block, to, &[], self.location);
    }

    /// Goes on in a block that nothing leads to, since the current one has ended.
    fn start_unreachable_block(&mut self) {
        self.block = self.function.new_block();
        self.is_reachable = false;
    }

    fn statement(&mut self, statement: &Statement) {
        let (outputs, inouts) = (self.body.outputs(statement), self.body.inouts(statement));
        match statement.action {
            Action::Open(id) => self.open(id),
            Action::Close(id) => self.close(id),
            Action::Declare(variable) => self.declare(variable),
            Action::Primitive { form, size } => self.primitive(form, size, outputs, inouts),
            Action::Call(callee) => self.call_function(callee, outputs, inouts),
            Action::Return => self.return_values(inouts),
            Action::Break(id, condition) => {
                let exit = self.exit_of(id);
                self.branch(exit, condition);
            }
            Action::Loop(id, condition) => self.branch(self.scopes[id as usize].latch, condition),
        }
        for id in outputs.iter().filter_map(|output| output.place.variable()) {
            if let Home::Named { register, .. } = self.body.variable(id).home
                && self.is_declared_here(id)
            {
                self.hidden.push((register, self.named[register.index()].replace(id)));
            }
        }
    }

    fn is_declared_here(&self, id: VariableId) -> bool {
        self.body.variable(id).declared_at == self.position
    }

    fn open(&mut self, id: BlockId) {
        let mut scope = self.scopes[id as usize];
        scope.hidden_count = self.hidden.len();
        scope.late_slots = self.late_slots;
        if scope.is_loop {
            let header = self.function.new_block();
            self.jump(header);
            scope.latch = self.function.new_block();
            self.function.jump(scope.latch, header, &[], self.location);
            (self.block, self.flags) = (header, FlagState::InVariables);
        }
        self.scopes[id as usize] = scope;
    }

    fn close(&mut self, id: BlockId) {
        if self.scopes[id as usize].exit.is_some() {
            let exit = self.exit_of(id);
            self.jump(exit);
            (self.block, self.flags) = self.scopes[id as usize].exit.unwrap_or((exit, FlagState::InVariables));
            self.is_reachable = true;
        }
        let scope = self.scopes[id as usize];
        for (register, variable) in self.hidden.drain(scope.hidden_count..).rev() {
            self.named[register.index()] = variable;
        }
        // The return that follows the function's own block releases everything.
        let is_outermost = id == 0;
        if self.late_slots.count > scope.late_slots.count && !is_outermost {
            self.late_slots.depth = scope.late_slots.depth;
            self.emit(Op::Release(self.late_slots.depth), &[]);
        }
    }

    /// The block after the end of `id`, which is about to get an edge from here.
    fn exit_of(&mut self, id: BlockId) -> Block {
        let exit = &mut self.scopes[id as usize].exit;
        let arriving = if self.is_reachable { self.flags } else { FlagState::InVariables };
        let (block, flags) = exit.get_or_insert_with(|| (self.function.new_block(), arriving));
        if self.is_reachable && *flags != arriving {
            *flags = FlagState::InVariables;
        }
        *block
    }

    fn branch(&mut self, target: Block, condition: Option<&Condition>) {
        let Some(condition) = condition else {
            self.jump(target);
            return self.start_unreachable_block();
        };
        let test = self.test_flags(Predicate::of_condition(x86::Condition(condition.code)));
        let next = self.function.new_block();
        self.function.branch(self.block, test, [target, next], self.location);
        // A block on the edge keeps the two successors distinct, and gives later passes a place for code.
        self.function.split_edge(Edge::branch_from(self.block, true));
        self.block = next;
    }

    fn is_in_library(&self) -> bool {
        self.context.program.function(self.function.id()).is_in_library
    }

    /// The regions that an access has, given those that its type alone suggests.
    fn regions(&self, by_type: Regions) -> Regions {
        if self.context.types_are_trusted { by_type } else { Regions::ALL }
    }
}

/// Whether anything goes back to the start of each of the body's blocks.
fn loop_blocks(body: &Body) -> Vec<bool> {
    let mut is_loop = vec![false; body.blocks.len()];
    for statement in &body.statements {
        if let Action::Loop(block, _) = statement.action {
            is_loop[block as usize] = true;
        }
    }
    is_loop
}
