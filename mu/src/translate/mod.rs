//! The direct translation: a checked function in, SubX text out, about one instruction for each statement.
//!
//! `bootstrap/mu` writes the same text byte for byte, so a change here needs its twin there.

mod allocate;
mod blocks;
mod calls;
mod frame;
mod jumps;
mod liveness;
mod marks;
mod memory;
mod operands;
mod primitive;

use std::mem;

use self::allocate::Allocation;
use self::blocks::{Hidden, Outside};
use self::frame::Frame;
use self::jumps::{Gap, Label, LabelOffsets};
use self::liveness::{Liveness, Moment};
use self::memory::Failure;
use self::operands::Loans;
use crate::check::body::{Action, BlockId, Body, FunctionId, Position, Statement, VariableId};
use crate::program::Program;
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::code::Code;
use crate::writer::labels::write_local_prefix;
use crate::writer::marks::{Marks, mark_file};
use crate::writer::unit::{Callee, Labels};

/// Translates one function after another, reusing its buffers.
pub struct Translator<'p> {
    program: &'p Program<'p>,
    labels: &'p Labels,
    marks: Marks,
    /// All that the functions so far call.
    pub callees: Vec<Callee>,

    function: FunctionId,
    liveness: Liveness,
    allocation: Allocation,
    frame: Frame,
    /// The registers that the function writes.
    overwritten: RegisterSet,

    code: Code,
    gaps: Vec<Gap>,
    label_offsets: LabelOffsets,
    skips: u32,
    failures: Vec<Failure>,
    constants: Vec<u32>,

    position: Position,
    line: u32,
    block: BlockId,
    is_reachable: bool,
    outside: Vec<Outside>,
    hidden: Vec<Hidden>,
    marked_variables: u32,
    /// For each register, when the variables declared in it so far are last needed.
    live_until: [Moment; Register::COUNT],
    loans: Loans,
    /// Where the latest stack variable in scope starts, from ebp.
    stack_top: i32,
    /// Where esp is, from ebp, if every way here leaves it in the same place.
    known_stack_top: Option<i32>,
    /// Its space is given back at the end of its block, in case a callee needs it.
    latest_large_variable: Position,
}

impl<'p> Translator<'p> {
    pub fn new(program: &'p Program<'p>, labels: &'p Labels, marks: Marks) -> Self {
        Translator {
            program,
            labels,
            marks,
            callees: Vec::new(),
            function: 0,
            liveness: Liveness::default(),
            allocation: Allocation::default(),
            frame: Frame::default(),
            overwritten: RegisterSet::default(),
            code: Code::default(),
            gaps: Vec::new(),
            label_offsets: LabelOffsets::default(),
            skips: 0,
            failures: Vec::new(),
            constants: Vec::new(),
            position: 0,
            line: 0,
            block: 0,
            is_reachable: true,
            outside: Vec::new(),
            hidden: Vec::new(),
            marked_variables: 0,
            live_until: [0; Register::COUNT],
            loans: Loans::default(),
            stack_top: 0,
            known_stack_top: None,
            latest_large_variable: 0,
        }
    }

    /// Appends the function's SubX to `text`.
    pub fn translate(&mut self, function: FunctionId, body: &Body, text: &mut Vec<u8>) {
        self.plan(function, body);
        self.draft_body(body);
        // The prologue saves what the body turned out to overwrite, so it is written after it.
        let draft = mem::replace(&mut self.code.text, mem::take(text));
        self.write_header(body);
        self.write_prologue(self.saved_registers());
        self.fill_gaps(&draft);
        self.write_constants();
        *text = mem::replace(&mut self.code.text, draft);
    }

    fn outputs(&self) -> RegisterSet {
        self.program.function(self.function).outputs.iter().copied().collect()
    }

    /// The general registers to keep for the caller.
    fn saved_registers(&self) -> RegisterSet {
        self.overwritten.without(self.overwritten.floats()).without(self.outputs())
    }

    fn plan(&mut self, function: FunctionId, body: &Body) {
        self.function = function;
        self.liveness.analyze(self.program, body);
        self.allocation.allocate(body, &self.liveness);
        self.frame.lay_out(body, &self.liveness, &self.allocation.registers, self.outputs());
        self.overwritten = self.frame.used;
        self.overwritten.extend(self.outputs().iter());
        self.code.text.clear();
        self.code.size = 0;
        self.code.label_prefix.clear();
        write_local_prefix(self.program, self.labels, function, &mut self.code.label_prefix);
        self.skips = 0;
        self.is_reachable = true;
        self.hidden.clear();
        self.marked_variables = 0;
        self.live_until = [0; Register::COUNT];
        self.stack_top = self.frame.bottom();
        self.known_stack_top = None;
        self.latest_large_variable = 0;
    }

    fn draft_body(&mut self, body: &Body) {
        let mut declared = 0;
        for (position, statement) in (0..).zip(&body.statements) {
            self.position = position;
            let first = declared;
            declared += body.variables[first..].iter().take_while(|variable| variable.declared_at == position).count();
            let new_variables = first as VariableId..declared as VariableId;
            if !matches!(statement.action, Action::Open(_) | Action::Close(_)) && !statement.text.is_empty() {
                self.mark_statement(statement);
            }
            for id in new_variables.clone() {
                self.save_hidden(body, id);
            }
            self.statement(body, statement);
            for id in new_variables {
                self.enter_scope(body, id);
            }
        }
        self.write_failures();
    }

    fn statement(&mut self, body: &Body, statement: &Statement) {
        let (outputs, inouts) = (body.outputs(statement), body.inouts(statement));
        let open = |block: BlockId| body.blocks[block as usize].open;
        match statement.action {
            Action::Open(block) => self.open_block(block),
            Action::Close(block) => self.close_block(body, block, statement),
            Action::Declare(variable) => self.push_variable(body, variable),
            Action::Primitive { form, size } => self.primitive(body, form, size, outputs, inouts),
            Action::Call(callee) => self.call_function(body, callee, outputs, inouts),
            Action::Return => self.return_values(body, inouts),
            Action::Break(block, condition) => self.branch(condition, Label::Break(block), open(block)),
            Action::Loop(block, condition) => self.branch(condition, Label::Loop(block), open(block)),
        }
    }

    fn write_header(&mut self, body: &Body) {
        self.code.end_line();
        self.code.put(self.labels.of(Callee::Function(self.function)));
        self.code.put(":\n");
        if self.marks != Marks::None {
            self.code.indent();
            let file = self.program.function(self.function).span.file;
            mark_file(self.program.files[file as usize].name, &mut self.code.text);
        }
        self.mark_statement(&body.statements[0]);
        self.mark_outputs();
    }

    fn write_constants(&mut self) {
        if self.constants.is_empty() {
            return;
        }
        self.code.put("== data\n");
        self.code.float_constants(&self.constants);
        self.constants.clear();
        self.code.put("== code\n");
    }
}
