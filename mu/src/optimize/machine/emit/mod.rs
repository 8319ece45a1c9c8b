//! Writes a function as SubX: its prologue, its blocks, and last the calls that its failed checks make.

mod assembly;
mod instructions;
mod marks;
mod pieces;
mod stack;

use std::collections::BTreeSet;

use self::assembly::{Assembled, Assembly, Immediate};
use self::marks::Marks;
pub use self::pieces::into_pieces;
use self::pieces::local_label;
use super::Shape;
use super::code::{Code, Instruction, Kind};
use super::frame::Frame;
use super::layout::Layout;
use super::prologues::has_prologue;
use crate::optimize::context::Context;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Text};
use crate::program::runtime::Routine;
use crate::writer::unit::Callee;

pub struct Emitted {
    /// All but the function's label and its data.
    code: Assembled,
    callees: Vec<Callee>,
    texts: BTreeSet<Text>,
    floats: BTreeSet<u32>,
}

struct Emitter<'a> {
    context: &'a Context<'a>,
    shape: &'a Shape<'a>,
    code: &'a Code,
    frame: &'a Frame,
    assembly: Assembly,
    /// How far esp is below the return address.
    depth: i32,
    texts: BTreeSet<Text>,
    floats: BTreeSet<u32>,
    layout: &'a Layout,
    marks: Marks<'a>,
    labels: Table<Block, usize>,
    callees: Vec<Callee>,
    /// For each check: its label, and how deep esp is there.
    failures: Vec<(usize, i32, &'a Instruction, Routine)>,
}

pub fn emit(context: &Context, shape: &Shape, code: &Code, frame: &Frame, layout: &Layout) -> Emitted {
    let mut assembly = Assembly::default();
    let mut emitter = Emitter {
        labels: code.blocks.iter().map(|_| assembly.new_label()).collect(),
        marks: Marks::new(context, shape.function),
        context,
        shape,
        code,
        frame,
        layout,
        assembly,
        depth: 0,
        texts: BTreeSet::new(),
        floats: BTreeSet::new(),
        callees: Vec::new(),
        failures: Vec::new(),
    };
    emitter.start();
    emitter.blocks();
    emitter.failures();
    let Emitter { assembly, callees, texts, floats, .. } = emitter;
    Emitted { code: assembly.finish(&local_label(context, shape.function.id(), "")), callees, texts, floats }
}

impl<'a> Emitter<'a> {
    fn blocks(&mut self) {
        let (order, flow) = (&self.layout.order, self.shape.flow);
        let innermost_loop = |position: usize| {
            order.get(position).and_then(|&block| flow.loop_of(block)).filter(|&id| flow.loops[id].height == 0)
        };
        let mut is_aligned = Table::filled(flow.loops.len(), false);
        let mut loop_end = None;
        for (position, &block) in order.iter().enumerate() {
            if let Some(id) = innermost_loop(position).filter(|&id| !std::mem::replace(&mut is_aligned[id], true)) {
                let label = *loop_end.insert(self.assembly.new_label());
                if self.context.is_worth_aligning(self.shape.function.id())
                    && !self.shape.is_cold[flow.loops[id].header]
                {
                    self.assembly.align(label);
                }
            }
            self.assembly.define(self.labels[block]);
            if has_prologue(self.shape.function, &self.frame.is_in_place, block) {
                self.prologue();
            }
            let depth = self.frame.depth.wrapping_add_unsigned(self.shape.late_depths[block].at_start);
            self.set_depth(if self.frame.is_in_place[block] { depth } else { 0 });
            self.block(block, order.get(position + 1).copied());
            if let Some(label) = loop_end.take_if(|_| innermost_loop(position + 1) != innermost_loop(position)) {
                self.assembly.define(label);
            }
        }
    }

    fn block(&mut self, block: Block, next: Option<Block>) {
        for instruction in self.code.blocks[block].iter().filter(|instruction| !instruction.is_idle_move()) {
            self.instruction(instruction, block, next);
        }
    }

    fn instruction(&mut self, instruction: &'a Instruction, block: Block, next: Option<Block>) {
        let target = |index: usize| self.layout.destination[self.shape.function.successors(block)[index].block];
        let is_silent = matches!(instruction.kind, Kind::Enter | Kind::Unreachable)
            || instruction.kind == Kind::Jump && Some(target(0)) == next;
        if is_silent {
            return;
        }
        if instruction.kind == Kind::Jump && self.layout.is_repeatable[target(0)] && !self.shape.is_cold[block] {
            return self.block(target(0), next);
        }
        self.marks.locate(&mut self.assembly, instruction.location);
        match instruction.kind {
            Kind::Jump => self.assembly.jump(None, self.labels[target(0)]),
            Kind::Branch(test) => {
                // If both ways need a jump, the likelier gets the first.
                let frequency = |index: usize| self.shape.frequency[self.shape.function.successors(block)[index].block];
                let is_inverted = Some(target(0)) == next || Some(target(1)) != next && frequency(1) > frequency(0);
                let (test, taken, other) =
                    if is_inverted { (test.negated(), target(1), target(0)) } else { (test, target(0), target(1)) };
                self.compare(instruction, test, 0);
                self.assembly.jump(Some(test.condition().0), self.labels[taken]);
                if Some(other) != next {
                    self.assembly.jump(None, self.labels[other]);
                }
            }
            Kind::Check(test, routine) => {
                let label = self.assembly.new_label();
                self.compare(instruction, test, 0);
                self.assembly.jump(Some(test.negated().condition().0), label);
                self.failures.push((label, self.depth, instruction, routine));
            }
            Kind::Push(4) => self.push(instruction, 0),
            Kind::Push(size) => self.push_record(instruction, size),
            Kind::Call(callee, bytes) => {
                self.call(callee);
                self.move_esp(-(bytes as i32));
            }
            Kind::Reserve(slot) => self.reserve(slot),
            Kind::Release(late_depth) => self.set_esp(self.frame.depth.wrapping_add(late_depth as i32)),
            Kind::Return => {
                if self.frame.is_in_place[block] {
                    self.epilogue();
                }
                self.assembly.instruction("c3/return", None, None, Immediate::None);
            }
            _ => self.compute(instruction),
        }
    }

    fn failures(&mut self) {
        for (label, depth, instruction, routine) in std::mem::take(&mut self.failures) {
            self.assembly.define(label);
            self.marks.locate(&mut self.assembly, instruction.location);
            self.set_depth(depth);
            (2..instruction.operands.len()).rev().for_each(|index| self.push(instruction, index));
            self.call(Callee::Routine(routine));
        }
    }

    fn call(&mut self, callee: Callee) {
        self.callees.push(callee);
        self.assembly.call(self.context.labels.of(callee));
    }
}
