//! Writes a function as SubX: its prologue, its blocks, and last the calls that its failed checks make.

use std::collections::BTreeSet;

use super::Shape;
use super::assembly::{Assembled, Assembly, Immediate, Rm};
use super::code::{Code, Instruction, Kind};
use super::frame::Frame;
use super::layout::{Layout, is_idle_move};
use super::marks::Marks;
use super::prologues::has_prologue;
use crate::optimize::context::Context;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Block, Location, SlotId, Text};
use crate::register::Register;
use crate::runtime::{LARGEST_UNTOUCHED_STACK, Routine};
use crate::unit::Callee;

pub const ESP: Rm = Rm::Register(Register::ESP);

pub struct Emitted {
    /// All but the function's label and its data.
    pub code: Assembled,
    pub callees: Vec<Callee>,
    pub texts: BTreeSet<Text>,
    pub floats: BTreeSet<u32>,
}

pub struct Emitter<'a> {
    pub context: &'a Context<'a>,
    pub shape: &'a Shape<'a>,
    pub code: &'a Code,
    pub frame: &'a Frame,
    pub assembly: Assembly,
    /// How far esp is below the return address, leaving out late slots.
    pub depth: i32,
    pub texts: BTreeSet<Text>,
    pub floats: BTreeSet<u32>,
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
    Emitted { code: assembly.finish(&super::local_label(context, shape.function.id(), "")), callees, texts, floats }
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
            self.set_depth(if self.frame.is_in_place[block] { self.frame.depth } else { 0 });
            for it in self.code.blocks[block].iter().filter(|it| !is_idle_move(it)) {
                self.instruction(it, block, order.get(position + 1).copied());
            }
            if let Some(label) = loop_end.take_if(|_| innermost_loop(position + 1) != innermost_loop(position)) {
                self.assembly.define(label);
            }
        }
    }

    fn instruction(&mut self, it: &'a Instruction, block: Block, next: Option<Block>) {
        let target = |index: usize| self.layout.destination[self.shape.function.successors(block)[index].block];
        let is_silent =
            matches!(it.kind, Kind::Enter | Kind::Unreachable) || it.kind == Kind::Jump && Some(target(0)) == next;
        if is_silent {
            return;
        }
        self.marks.locate(&mut self.assembly, it.location);
        match it.kind {
            Kind::Jump => self.assembly.jump(None, self.labels[target(0)]),
            Kind::Branch(test) => {
                // If both ways need a jump, the likelier gets the first.
                let frequency = |index: usize| self.shape.frequency[self.shape.function.successors(block)[index].block];
                let is_inverted = Some(target(0)) == next || Some(target(1)) != next && frequency(1) > frequency(0);
                let (test, taken, other) =
                    if is_inverted { (test.negated(), target(1), target(0)) } else { (test, target(0), target(1)) };
                self.compare(it, test, 0);
                self.assembly.jump(Some(test.code), self.labels[taken]);
                if Some(other) != next {
                    self.assembly.jump(None, self.labels[other]);
                }
            }
            Kind::Check(test, routine) => {
                let label = self.assembly.new_label();
                self.compare(it, test, 0);
                self.assembly.jump(Some(test.negated().code), label);
                self.failures.push((label, self.depth, it, routine));
            }
            Kind::Push(4) => self.push(it, 0),
            Kind::Push(size) => self.push_record(it, size),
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
            _ => self.compute(it),
        }
    }

    fn failures(&mut self) {
        for (label, depth, it, routine) in std::mem::take(&mut self.failures) {
            self.assembly.define(label);
            self.marks.locate(&mut self.assembly, it.location);
            self.set_depth(depth);
            (2..it.operands.len()).rev().for_each(|index| self.push(it, index));
            self.call(Callee::Routine(routine));
        }
    }

    fn call(&mut self, callee: Callee) {
        self.callees.push(callee);
        self.assembly.call(self.context.labels.of(callee));
    }

    /// The memory at a depth in the frame.
    pub fn in_frame(&self, depth: i32) -> (Register, i32) {
        if self.frame.has_pointer {
            (Register::EBP, 4_i32.wrapping_sub(depth))
        } else {
            (Register::ESP, self.depth - depth)
        }
    }

    pub fn at_depth(&self, depth: i32) -> Rm {
        let (base, offset) = self.in_frame(depth);
        Rm::Memory { base, index: None, offset }
    }

    /// Records where esp now is, for a run-time error to find the caller by.
    pub fn set_depth(&mut self, depth: i32) {
        if std::mem::replace(&mut self.depth, depth) != depth && !self.frame.has_pointer {
            let has_ebp = self.frame.pushed.first() == Some(&Register::EBP) && depth > 0;
            let ebp = if has_ebp { format!(" {}", depth - 4) } else { String::new() };
            self.assembly.comment(format!("#@ frame {depth}{ebp}").as_bytes());
        }
    }

    pub fn move_esp(&mut self, down: i32) {
        if down != 0 {
            self.with_number(if down > 0 { "5/subop/subtract" } else { "0/subop/add" }, &ESP, down.abs());
            self.set_depth(self.depth + down);
        }
    }

    fn set_esp(&mut self, depth: i32) {
        self.binary("8d/address", &self.at_depth(depth), Register::ESP);
    }

    fn push_zeros(&mut self, size: u32) {
        self.assembly.instruction("68/push", None, None, Immediate::Word((size / 4) as i32));
        self.set_depth(self.depth + 4);
        self.call(Callee::Routine(Routine::PushZeros));
    }

    fn push_record(&mut self, it: &Instruction, size: u32) {
        let depth = self.depth + size as i32;
        self.push_zeros(size);
        self.set_depth(depth);
        self.assembly.instruction("68/push", None, None, Immediate::Word(size as i32));
        self.set_depth(depth + 4);
        self.with_register(0x50, "push-", Register::ESP, Immediate::None);
        self.set_depth(depth + 8);
        self.with_number("0/subop/add", &Rm::Memory { base: Register::ESP, index: None, offset: 0 }, 4);
        self.push(it, 0);
        self.call(Callee::Routine(Routine::CopyBytes));
        self.move_esp(-12);
    }

    fn reserve(&mut self, slot: SlotId) {
        let size = self.shape.function.slots[slot].size;
        self.set_esp(self.frame.depth_of_slot(slot).wrapping_sub(size as i32));
        self.push_zeros(size);
        self.set_depth(self.frame.depth);
    }

    fn start(&mut self) {
        self.marks.locate(&mut self.assembly, Location::default());
        if !self.frame.has_pointer {
            self.assembly.comment(b"#@ frame 0");
        }
    }

    fn prologue(&mut self) {
        self.marks.locate(&mut self.assembly, Location::default());
        self.set_depth(0);
        for &register in &self.frame.pushed {
            self.with_register(0x50, "push-", register, Immediate::None);
            self.set_depth(self.depth + 4);
            if self.frame.has_pointer && register == Register::EBP {
                self.binary("8b/->", &ESP, Register::EBP);
            }
        }
        match (self.frame.depth - self.depth) as u32 {
            size @ ..=LARGEST_UNTOUCHED_STACK => self.move_esp(size as i32),
            size => self.push_zeros(size),
        }
        self.set_depth(self.frame.depth);
        for &(register, depth) in &self.frame.stored {
            self.binary("f3 0f 11/<-", &self.at_depth(depth), register);
        }
    }

    fn epilogue(&mut self) {
        for &(register, depth) in &self.frame.stored {
            self.binary("f3 0f 10/->", &self.at_depth(depth), register);
        }
        let saved = 4 * self.frame.pushed.len() as i32;
        if self.frame.has_pointer {
            self.set_esp(saved);
        } else {
            self.move_esp(saved - self.depth);
        }
        for &register in self.frame.pushed.iter().rev() {
            self.with_register(0x58, "pop-to-", register, Immediate::None);
            self.set_depth(self.depth - 4);
        }
    }
}
