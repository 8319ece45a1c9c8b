//! Writes a function as SubX: its prologue, its blocks, and last the calls that its failed checks make.

mod instructions;
mod jumps;
mod marks;
mod pieces;
mod stack;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use self::instructions::register_in;
use self::jumps::{Gaps, Label};
use self::marks::Marks;
pub use self::pieces::into_pieces;
use super::ControlFlow;
use super::code::{Instruction, MachineFunction, Opcode, Operand};
use super::frame::Frame;
use super::layout::Layout;
use super::prologues::has_prologue;
use crate::optimize::context::Context;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Class, JumpTableId, Predicate, Static, WORD};
use crate::program::instructions::{FAULT_IF_NULL, LOAD_BYTE, NEGATE, RETURN};
use crate::program::runtime::Routine;
use crate::syntax::register::Register;
use crate::writer::code::Code;
use crate::writer::labels::write_local_prefix;
use crate::writer::unit::Callee;

pub struct Emitted {
    /// All but the function's label and its data.
    code: Code,
    /// Whether it counts on starting at the start of a cache line.
    is_aligned: bool,
    callees: Vec<Callee>,
    statics: BTreeSet<Static>,
    /// The bits of its float constants, in the order of their numbers.
    floats: Vec<u32>,
}

/// A check, whose call of a routine is still to be written.
struct Failure<'a> {
    label: Label,
    /// How deep esp is at the check.
    depth: i32,
    check: &'a Instruction,
    routine: Routine,
}

struct Emitter<'a> {
    context: &'a Context<'a>,
    control: &'a ControlFlow<'a>,
    machine: &'a MachineFunction,
    frame: &'a Frame,
    layout: &'a Layout,
    code: Code,
    gaps: Gaps,
    marks: Marks<'a>,
    labels: Table<Block, Label>,
    /// How far esp is below the return address.
    depth: i32,
    statics: BTreeSet<Static>,
    /// The number of each float constant, by its bits.
    floats: FxHashMap<u32, u32>,
    callees: Vec<Callee>,
    failures: Vec<Failure<'a>>,
}

pub fn emit(
    context: &Context,
    control: &ControlFlow,
    machine: &MachineFunction,
    frame: &Frame,
    layout: &Layout,
) -> Emitted {
    let (mut code, mut gaps) = (Code::default(), Gaps::default());
    write_local_prefix(context.program, context.labels, control.function.id(), &mut code.label_prefix);
    let mut emitter = Emitter {
        labels: machine.blocks.iter().map(|_| gaps.new_label()).collect(),
        marks: Marks::new(context, control.function),
        context,
        control,
        machine,
        frame,
        layout,
        code,
        gaps,
        depth: 0,
        statics: BTreeSet::new(),
        floats: FxHashMap::default(),
        callees: Vec::new(),
        failures: Vec::new(),
    };
    emitter.start();
    emitter.blocks();
    emitter.failures();
    let Emitter { code, gaps, callees, statics, floats: numbers, .. } = emitter;
    let mut floats = vec![0; numbers.len()];
    for (bits, number) in numbers {
        floats[number as usize] = bits;
    }
    Emitted { is_aligned: gaps.has_alignment(), code: gaps.fill(code), callees, statics, floats }
}

impl<'a> Emitter<'a> {
    fn blocks(&mut self) {
        let (order, ControlFlow { function, flow, is_cold, late_depths, .. }) = (&self.layout.order, self.control);
        let innermost_loop = |position: usize| {
            order.get(position).and_then(|&block| flow.loop_of(block)).filter(|&id| flow.loops[id].height == 0)
        };
        let mut has_started = Table::filled(flow.loops.len(), false);
        let mut loop_end = None;
        for (position, &block) in order.iter().enumerate() {
            if let Some(id) = innermost_loop(position)
                && !has_started[id]
            {
                has_started[id] = true;
                let label = *loop_end.insert(self.gaps.new_label());
                if self.context.is_worth_aligning(function.id()) && !is_cold[flow.loops[id].header] {
                    self.gaps.align(&self.code, label);
                }
            }
            self.gaps.define(&self.code, self.labels[block]);
            if has_prologue(function, &self.frame.is_in_place, block) {
                self.prologue();
            }
            let depth = self.frame.depth.wrapping_add_unsigned(late_depths[block].at_start);
            self.set_depth(if self.frame.is_in_place[block] { depth } else { 0 });
            self.block(block, order.get(position + 1).copied());
            if let Some(label) = loop_end.take_if(|_| innermost_loop(position + 1) != innermost_loop(position)) {
                self.gaps.define(&self.code, label);
            }
        }
    }

    /// `next` is the block that follows in the text.
    fn block(&mut self, block: Block, next: Option<Block>) {
        for instruction in &self.machine.blocks[block] {
            match instruction.opcode {
                Opcode::Enter | Opcode::Unreachable => {}
                Opcode::Move if instruction.is_idle_move() => {}
                Opcode::Jump if Some(self.target(block, 0)) == next => {}
                Opcode::Jump if self.layout.is_repeatable[self.target(block, 0)] && !self.control.is_cold[block] => {
                    self.block(self.target(block, 0), next);
                }
                _ => {
                    self.marks.locate(&mut self.code, instruction.location);
                    self.instruction(instruction, block, next);
                }
            }
        }
    }

    fn instruction(&mut self, instruction: &'a Instruction, block: Block, next: Option<Block>) {
        let output_register = || register_in(instruction.outputs[0].allocation);
        match instruction.opcode {
            Opcode::Enter | Opcode::Unreachable => {}
            Opcode::ParallelMove => unreachable!("coalescing leaves none"),
            Opcode::Move if instruction.operands[0] == Operand::Float(0) => self.clear_float(output_register()),
            Opcode::Move | Opcode::Transfer
                if self.machine.temps[instruction.outputs[0].temp].class == Class::Vector =>
            {
                let source = self.rm32(instruction, 0);
                self.copy_vector(self.output(instruction), source);
            }
            Opcode::Move | Opcode::Transfer => {
                let source = self.operand(instruction, 0);
                self.copy(self.output(instruction), source);
            }
            Opcode::Exchange => {
                self.exchange(
                    register_in(instruction.inputs[0].allocation),
                    register_in(instruction.inputs[1].allocation),
                );
            }
            Opcode::LoadByte => {
                let source = self.rm32(instruction, 0);
                self.code.binary(&LOAD_BYTE, source, output_register());
            }
            Opcode::Address => {
                let source = self.rm32(instruction, 0);
                self.code.address(output_register(), source);
            }
            Opcode::Touch => {
                let address = self.rm32(instruction, 0);
                self.code.binary(&FAULT_IF_NULL, address, Register::EAX);
            }
            Opcode::Store(width) => self.store(instruction, width),
            Opcode::Binary(op) => self.binary(instruction, op, self.output(instruction)),
            Opcode::Update(op) => {
                let target = self.rm32(instruction, 0);
                self.binary(instruction, op, target);
            }
            Opcode::Unary(op) => {
                let source = self.rm32(instruction, 0);
                self.unary(op, source, output_register());
            }
            Opcode::Vector(op) => self.vector(instruction, op, output_register()),
            Opcode::Negate => self.code.unary(&NEGATE, self.output(instruction)),
            Opcode::Set(test) => self.set(instruction, test, output_register()),
            Opcode::Select(test) => self.select(instruction, test, output_register()),
            Opcode::Check(test, routine) => {
                let label = self.gaps.new_label();
                self.compare(instruction, test, 0);
                self.gaps.jump(&self.code, Some(test.negated().condition()), label);
                self.failures.push(Failure { label, depth: self.depth, check: instruction, routine });
            }
            Opcode::Push(WORD) => self.push(instruction, 0),
            Opcode::Push(size) => self.push_record(instruction, size),
            Opcode::Call(callee, bytes) => {
                self.call(callee);
                self.move_esp(-(bytes as i32));
            }
            Opcode::Reserve(slot) => self.reserve(slot),
            Opcode::Release(late_depth) => self.set_esp(self.frame.depth.wrapping_add(late_depth as i32)),
            Opcode::Jump => self.gaps.jump(&self.code, None, self.labels[self.target(block, 0)]),
            Opcode::Branch(test) => self.branch(instruction, test, block, next),
            Opcode::Switch(table) => self.switch(table, register_in(instruction.inputs[0].allocation), block),
            Opcode::Return => {
                if self.frame.is_in_place[block] {
                    self.epilogue();
                }
                self.code.plain(&RETURN);
            }
        }
    }

    fn target(&self, block: Block, index: usize) -> Block {
        self.layout.target(self.control, block, index)
    }

    fn branch(&mut self, instruction: &Instruction, test: Predicate, block: Block, next: Option<Block>) {
        let (then, otherwise) = (self.target(block, 0), self.target(block, 1));
        // If both ways need a jump, the likelier gets the first.
        let frequency = |index: usize| self.control.frequency[self.control.function.successors(block)[index].block];
        let falls_to_then = Some(then) == next || self.control.function.is_switch(then);
        let is_inverted = falls_to_then || Some(otherwise) != next && frequency(1) > frequency(0);
        let (test, taken, other) =
            if is_inverted { (test.negated(), otherwise, then) } else { (test, then, otherwise) };
        self.compare(instruction, test, 0);
        self.gaps.jump(&self.code, Some(test.condition()), self.labels[taken]);
        if Some(other) != next && self.control.function.is_switch(other) && self.layout.is_repeatable[other] {
            self.block(other, next);
        } else if Some(other) != next {
            self.gaps.jump(&self.code, None, self.labels[other]);
        }
    }

    fn switch(&mut self, table: JumpTableId, index: Register, block: Block) {
        let function = self.control.function;
        let name = format!("$$cases.{}.{}", function.id(), table.0);
        self.code.jump_by_table(&name, index);
        let targets = function.jump_tables[table].iter().map(|&way| self.layout.target(self.control, block, way));
        self.gaps.add_table(name, || targets.map(|target| self.labels[target]).collect());
    }

    fn failures(&mut self) {
        for Failure { label, depth, check, routine } in std::mem::take(&mut self.failures) {
            self.gaps.define(&self.code, label);
            self.marks.locate(&mut self.code, check.location);
            self.set_depth(depth);
            for argument in (2..check.operands.len()).rev() {
                self.push(check, argument);
            }
            self.call(Callee::Routine(routine));
        }
    }

    fn call(&mut self, callee: Callee) {
        self.callees.push(callee);
        self.code.call(self.context.labels.of(callee));
    }
}
