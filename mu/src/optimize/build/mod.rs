//! Turns a checked body into the intermediate form.
//!
//! Register variables become SSA values, and parameters and stack variables become slots, which a later pass promotes.
//! Every check that the direct translation makes, or leaves to the processor, is an instruction of its own.

mod flags;
mod objects;
mod storage;

use smallvec::SmallVec;

use self::flags::{Conditions, Flags};
use self::storage::Storage;
use super::context::{Context, pieces};
use super::ir::{
    At, Block, Call, Class, Edge, Function, Location, Op, Operands, Regions, SiteId, SlotId, Value, Width,
};
use super::ssa;
use crate::body::{Action, BlockId, Body, FunctionId, Home, Operand, Place, Statement, VariableId};
use crate::primitives::{self, Condition, Form, Operation, Shape};
use crate::register::{Register, RegisterSet};
use crate::unit::Callee;

pub fn build(context: &Context, id: FunctionId) -> Function {
    // Nearly every branch follows its compare. Only a first attempt shows which conditions must travel further.
    let mut builder = Builder::run(context, id, Conditions::default());
    if builder.conditions.some_are_missing() {
        builder = Builder::run(context, id, builder.conditions);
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
    location: Location,
    storage: Vec<Storage>,
    scopes: Vec<Scope>,
    /// The variable that each register holds, and the earlier entries that the open blocks have replaced.
    named: [Option<VariableId>; Register::COUNT],
    hidden: Vec<(Register, Option<VariableId>)>,
    flags: Flags,
    conditions: Conditions,
    /// Where allocations leave their handles.
    new_handle: Option<SlotId>,
    early_bytes: u32,
    late_depth: u32,
    late_count: u32,
}

/// What is known of one of the body's blocks.
#[derive(Clone, Copy, Default)]
struct Scope {
    is_loop: bool,
    /// Where `loop` goes: the one block that jumps back to the start.
    latch: Block,
    /// Where `break` goes, and the flags that all those seen so far arrive with.
    exit: Option<(Block, Flags)>,
    hidden_count: usize,
    late_depth: u32,
    late_count: u32,
}

impl<'a> Builder<'a> {
    fn run(context: &'a Context<'a>, id: FunctionId, conditions: Conditions) -> Self {
        let body = context.body(id);
        let mut builder = Builder {
            context,
            body,
            function: Function::new(id),
            block: Function::ENTRY,
            is_reachable: true,
            location: Location::default(),
            storage: Vec::new(),
            scopes: vec![Scope::default(); body.blocks.len()],
            named: [None; Register::COUNT],
            hidden: Vec::new(),
            flags: Flags::Undefined,
            conditions,
            new_handle: None,
            early_bytes: 0,
            late_depth: 0,
            late_count: 0,
        };
        for statement in &body.statements {
            if let Action::Loop(block, _) = statement.action {
                builder.scopes[block as usize].is_loop = true;
            }
        }
        builder.assign_storage();
        builder.receive_parameters();
        builder.share_conditions();
        for (position, statement) in (0..).zip(&body.statements) {
            if !statement.text.is_empty() || !matches!(statement.action, Action::Break(..) | Action::Loop(..)) {
                builder.location = Location { site: SiteId(0), statement: position };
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
        match class {
            _ if self.function.class(value) == class => value,
            Class::Float => self.emit(Op::BitsToFloat, &[value]),
            Class::Int => self.emit(Op::FloatToBits, &[value]),
        }
    }

    fn jump(&mut self, to: Block) {
        self.function.jump(self.block, to, &[], self.location);
    }

    /// Goes on in a block that nothing leads to, since the current one has ended.
    fn stop(&mut self) {
        self.block = self.function.new_block();
        self.is_reachable = false;
    }

    fn statement(&mut self, statement: &Statement) {
        let (outputs, inouts) = (self.body.outputs(statement), self.body.inouts(statement));
        match statement.action {
            Action::Open(id) => self.open(id),
            Action::Close(id) => self.close(id),
            Action::Declare(variable) => self.declare(variable),
            Action::Primitive { form, size } => self.primitive(form, size, outputs.first(), inouts),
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
        self.body.variable(id).declared_at == self.location.statement
    }

    fn open(&mut self, id: BlockId) {
        let mut scope = self.scopes[id as usize];
        (scope.hidden_count, scope.late_depth, scope.late_count) =
            (self.hidden.len(), self.late_depth, self.late_count);
        if scope.is_loop {
            let header = self.function.new_block();
            self.jump(header);
            scope.latch = self.function.new_block();
            self.function.jump(scope.latch, header, &[], self.location);
            (self.block, self.flags) = (header, Flags::Shared);
        }
        self.scopes[id as usize] = scope;
    }

    fn close(&mut self, id: BlockId) {
        if self.scopes[id as usize].exit.is_some() {
            let exit = self.exit_of(id);
            self.jump(exit);
            (self.block, self.flags) = self.scopes[id as usize].exit.unwrap_or((exit, Flags::Shared));
            self.is_reachable = true;
        }
        let scope = self.scopes[id as usize];
        for (register, variable) in self.hidden.drain(scope.hidden_count..).rev() {
            self.named[register.index()] = variable;
        }
        if self.late_count > scope.late_count && id != 0 {
            self.late_depth = scope.late_depth;
            self.emit(Op::Release(self.late_depth), &[]);
        }
    }

    /// The block after the end of `id`, which is about to get an edge from here.
    fn exit_of(&mut self, id: BlockId) -> Block {
        let exit = &mut self.scopes[id as usize].exit;
        let arriving = if self.is_reachable { self.flags } else { Flags::Shared };
        let (block, flags) = exit.get_or_insert_with(|| (self.function.new_block(), arriving));
        if self.is_reachable && *flags != arriving {
            *flags = Flags::Shared;
        }
        *block
    }

    fn branch(&mut self, target: Block, condition: Option<&Condition>) {
        let Some(condition) = condition else {
            self.jump(target);
            return self.stop();
        };
        let (test, left, right) = self.condition(condition.code);
        self.emit(Op::Branch(test), &[left, right]);
        let next = self.function.new_block();
        self.function.add_edge(self.block, target, &[]);
        self.function.add_edge(self.block, next, &[]);
        // A block on the edge keeps the two successors distinct, and gives later passes a place for code.
        self.function.split_edge(Edge { block: self.block, index: 0 });
        self.block = next;
    }

    fn return_values(&mut self, values: &[Operand]) {
        let registers = &self.context.program.function(self.function.id()).outputs;
        let mut results = Operands::new();
        for (value, &register) in values.iter().zip(registers) {
            results.push(self.read(value, class_of(register)));
        }
        self.emit(Op::Return, &results);
        self.stop();
    }

    fn call_function(&mut self, id: FunctionId, outputs: &[Operand], inouts: &[Operand]) {
        let callee = self.context.program.function(id);
        let mut arguments = Operands::new();
        for argument in inouts {
            for (word, size) in (0..).zip(pieces(argument.size)) {
                let own_class = if argument.is_float { Class::Float } else { Class::Int };
                let class = self.context.parameters(id).get(arguments.len()).map_or(own_class, |word| word.class);
                arguments.push(if size > 4 {
                    self.record(argument, size)
                } else {
                    self.read_word(argument, word, class)
                });
            }
        }
        let holders: SmallVec<[(Register, VariableId); 8]> = (RegisterSet::GENERAL | RegisterSet::FLOAT)
            .iter()
            .filter(|_| callee.reads_registers())
            .filter_map(|register| Some((register, self.named[register.index()]?)))
            .collect();
        for &(_, variable) in &holders {
            arguments.push(self.read_variable(variable));
        }
        let named = callee.reads_registers().then(|| holders.iter().map(|&(register, _)| register).collect());
        let behaviour = self.context.behaviour(self.function.id(), id);
        let call = Call { callee: Callee::Function(id), writes: behaviour.writes, named };
        let call = self.emit(Op::Call(call), &arguments);

        // Hand-written code may leave something in any register. A system call does so only in eax.
        let mut received: SmallVec<[(VariableId, u32, Class); 8]> = (holders.iter())
            .filter(|(register, _)| !callee.outputs.contains(register))
            .filter(|&&(register, _)| !callee.is_system_call() || register == Register::EAX)
            .map(|&(register, variable)| (variable, register.0.into(), class_of(register)))
            .collect();
        for ((index, &register), output) in (0..).zip(&callee.outputs).zip(outputs) {
            let number = if named.is_some() { register.0.into() } else { index };
            received.extend(output.place.variable().map(|variable| (variable, number, class_of(register))));
        }
        let results: Operands =
            received.iter().map(|&(_, number, class)| self.emit(Op::Result(number, class), &[call])).collect();
        for (&(variable, ..), result) in received.iter().zip(results) {
            self.write_variable(variable, result);
        }
        self.set_flags(Flags::Undefined);
        if !behaviour.returns {
            self.emit(Op::Unreachable, &[]);
            self.stop();
        }
    }

    fn primitive(&mut self, form: &Form, size: u32, output: Option<&Operand>, inouts: &[Operand]) {
        match output {
            _ if self.object_statement(form.operation, size, inouts) => {}
            Some(output) if matches!(form.inouts.first(), Some((Shape::Object, _))) => {
                let result = self.object_expression(form.operation, size, inouts);
                self.write(output, result);
            }
            _ => return self.arithmetic(form, output, inouts),
        }
        let is_through_addr = matches!(inouts[0].place, Place::Indirect(..));
        if form.flags == primitives::Flags::Undefined || form.flags != primitives::Flags::Kept && is_through_addr {
            self.set_flags(Flags::Undefined);
        }
    }

    /// The forms that read words and make one.
    fn arithmetic(&mut self, form: &Form, output: Option<&Operand>, inouts: &[Operand]) {
        let has_target = matches!(form.inouts.first(), Some((Shape::IntTarget | Shape::FloatTarget, _)));
        let (destination, sources) = if has_target { (inouts.first(), &inouts[1..]) } else { (output, inouts) };
        let op = opcode_of(form.operation);
        let class = match (op, destination) {
            (Some(op), _) => op.row().inputs[0],
            (None, Some(destination)) if destination.is_float && form.operation == Operation::Copy => Class::Float,
            _ if form.operation == Operation::FloatCompare => Class::Float,
            _ => Class::Int,
        };
        let is_copy = matches!(form.operation, Operation::Copy | Operation::CopyByte);
        let is_update = form.output.map_or(has_target && !is_copy, |output| !output.is_write_only);
        let mut values = Operands::new();
        if let Some(destination) = destination.filter(|_| is_update) {
            values.push(self.read_old(destination, class));
        }
        for source in sources {
            values.push(self.read(source, class));
        }
        match form.operation {
            Operation::Increment | Operation::Decrement => values.push(self.function.constant(1)),
            Operation::Not => values.push(self.function.constant(-1)),
            Operation::Negate => values.insert(0, self.function.constant(0)),
            Operation::CopyByte => values.push(self.function.constant(0xff)),
            _ => {}
        }
        let result = op.map_or(values[0], |op| self.emit(op, &values));
        match destination {
            Some(target) if has_target && form.operation == Operation::CopyByte => {
                self.store(target, Width::Byte, result);
            }
            Some(destination) => self.write(destination, result),
            None => {}
        }
        match form.flags {
            primitives::Flags::Kept => {}
            primitives::Flags::Set | primitives::Flags::SetByFloats => {
                self.set_flags(Flags::Set { operation: form.operation, left: values[0], right: values[1], result });
            }
            _ => self.set_flags(Flags::Undefined),
        }
    }

    /// An initializer that updates its output starts from the variable that had the register.
    fn read_old(&mut self, destination: &Operand, class: Class) -> Value {
        match destination.place {
            Place::Register(id) if self.is_declared_here(id) => match self.body.variable(id).home {
                Home::Named { hides: Some(hidden), .. } => self.read_variable(hidden),
                _ => self.function.constant_of(class, 0),
            },
            _ => self.read(destination, class),
        }
    }

    /// The regions that an access has, given those that its type alone suggests.
    fn regions(&self, by_type: Regions) -> Regions {
        if self.context.types_are_trusted { by_type } else { Regions::ALL }
    }
}

pub fn class_of(register: Register) -> Class {
    if register.is_float() { Class::Float } else { Class::Int }
}

/// None for a copy or a compare.
fn opcode_of(operation: Operation) -> Option<Op> {
    Some(match operation {
        Operation::Add | Operation::Increment => Op::Add,
        Operation::Subtract | Operation::Decrement | Operation::Negate => Op::Subtract,
        Operation::And | Operation::CopyByte => Op::And,
        Operation::Or => Op::Or,
        Operation::Xor | Operation::Not => Op::Xor,
        Operation::Multiply => Op::Multiply,
        Operation::Divide => Op::Divide,
        Operation::Remainder => Op::Remainder,
        Operation::ShiftLeft => Op::ShiftLeft,
        Operation::ShiftRight => Op::ShiftRight,
        Operation::ShiftRightSigned => Op::ShiftRightSigned,
        Operation::FloatAdd => Op::FloatAdd,
        Operation::FloatSubtract => Op::FloatSubtract,
        Operation::FloatMultiply => Op::FloatMultiply,
        Operation::FloatDivide => Op::FloatDivide,
        Operation::FloatMin => Op::FloatMin,
        Operation::FloatMax => Op::FloatMax,
        Operation::Reciprocal => Op::Reciprocal,
        Operation::SquareRoot => Op::SquareRoot,
        Operation::InverseSquareRoot => Op::InverseSquareRoot,
        Operation::IntToFloat => Op::IntToFloat,
        Operation::Round => Op::Round,
        Operation::Truncate => Op::Truncate,
        _ => return None,
    })
}
