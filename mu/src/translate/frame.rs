//! Lays out a function's frame, and writes the code that builds it and takes it down.
//!
//! From ebp downwards: room for the caller's six general registers, the caller's xmm registers, slots for spilled and
//! hidden variables, and then the stack variables, each pushed where it is declared. Nothing pops those: esp may be
//! lower than it need be, and is set again before the next one is pushed. So leaving a block keeps the flags.

use super::Translator;
use super::liveness::{Liveness, writing};
use crate::check::body::{Body, Contents, Home, Position, VariableId};
use crate::program::instructions;
use crate::program::runtime::{LARGEST_UNTOUCHED_STACK, Routine};
use crate::syntax::register::{Register, RegisterSet};
use crate::writer::code::{Code, Location};
use crate::writer::unit::Callee;

const FIRST_PARAMETER: u32 = 8;
const GENERAL_SAVE_AREA: u32 = 24;
const MOST_INLINE_ZEROS: u32 = 16;

#[derive(Default)]
pub struct Frame {
    /// By variable, from ebp: its own memory, or for a named variable the slot that keeps the one it hides, or zero.
    pub offsets: Vec<i32>,
    /// The registers of the variables.
    pub used: RegisterSet,
    /// The xmm registers to keep for the caller.
    saved_floats: RegisterSet,
    /// The distance from ebp to the last slot.
    fixed_size: u32,
    has_stack_variables: bool,
    scopes: Vec<Scope>,
}

/// The space in use until a block closes.
#[derive(Clone, Copy, Default)]
struct Scope {
    close: Position,
    slots: u32,
    stack: u32,
}

impl Frame {
    pub fn lay_out(&mut self, body: &Body, liveness: &Liveness, registers: &[Option<Register>], outputs: RegisterSet) {
        self.used = registers.iter().flatten().copied().collect();
        self.saved_floats = self.used.floats().without(outputs);
        let saves = GENERAL_SAVE_AREA + 4 * self.saved_floats.count();
        self.fixed_size = saves;
        self.has_stack_variables = false;
        self.offsets.clear();
        self.scopes.clear();
        for (variable, register) in body.variables.iter().zip(registers) {
            while self.scopes.pop_if(|scope| scope.close < variable.declared_at).is_some() {}
            let mut scope = self.scopes.last().copied().unwrap_or(Scope { slots: saves, ..Scope::default() });
            scope.close = body.blocks[variable.block as usize].close;
            let needs_slot = match variable.home {
                Home::Automatic => register.is_none(),
                Home::Named { hides: Some(hidden), .. } => {
                    body.variable(hidden).block != variable.block
                        && liveness.lifetimes[hidden as usize].end > writing(variable.declared_at)
                }
                _ => false,
            };
            let offset = match variable.home {
                Home::Parameter(offset) => FIRST_PARAMETER.wrapping_add(offset),
                Home::Stack(_) => {
                    self.has_stack_variables = true;
                    scope.stack = scope.stack.wrapping_add(4 * variable.size.div_ceil(4));
                    scope.stack.wrapping_neg()
                }
                _ if needs_slot => {
                    scope.slots += 4;
                    self.fixed_size = self.fixed_size.max(scope.slots);
                    scope.slots.wrapping_neg()
                }
                _ => 0,
            };
            self.offsets.push(offset as i32);
            self.scopes.push(scope);
        }
        for (variable, offset) in body.variables.iter().zip(&mut self.offsets) {
            if matches!(variable.home, Home::Stack(_)) {
                *offset = offset.wrapping_sub(self.fixed_size as i32);
            }
        }
    }

    /// Where esp stands before any stack variable is pushed, from ebp.
    pub fn bottom(&self) -> i32 {
        -(self.fixed_size as i32)
    }

    fn has_slots(&self) -> bool {
        self.fixed_size > GENERAL_SAVE_AREA
    }

    fn float_slots(&self) -> impl Iterator<Item = (Register, Location)> {
        let offsets = (1..).map(|count| -((GENERAL_SAVE_AREA + 4 * count) as i32));
        self.saved_floats.iter().zip(offsets.map(Location::in_frame))
    }

    /// No epilogue is longer, whichever general registers it turns out to restore.
    pub fn epilogue_bound(&self) -> u32 {
        // Three bytes set esp, seven pop registers and one returns. Loading a float from the frame takes five.
        11 + 5 * self.saved_floats.count()
    }

    pub fn write_epilogue(&self, code: &mut Code, saved: RegisterSet) {
        for (register, slot) in self.float_slots() {
            code.load(register, slot);
        }
        let has_moved = self.has_slots() || self.has_stack_variables;
        if has_moved && saved.count() == 0 {
            code.plain(&instructions::LEAVE);
        } else {
            if has_moved {
                code.address(Register::ESP, Location::in_frame(-4 * saved.count() as i32));
            }
            for register in saved.iter().rev() {
                code.pop(register);
            }
            code.pop(Register::EBP);
        }
        code.plain(&instructions::RETURN);
    }
}

impl Translator<'_> {
    pub(super) fn write_prologue(&mut self, saved: RegisterSet) {
        self.code.push(Location::Register(Register::EBP));
        self.code.load(Register::EBP, Location::Register(Register::ESP));
        for register in saved.iter() {
            self.code.push(Location::Register(register));
        }
        if self.frame.fixed_size > LARGEST_UNTOUCHED_STACK {
            self.push_zeros(self.frame.fixed_size / 4 - saved.count());
        } else if self.frame.has_slots() {
            self.code.address(Register::ESP, Location::in_frame(self.frame.bottom()));
        }
        for (register, slot) in self.frame.float_slots() {
            self.code.store(slot, register);
        }
    }

    pub(super) fn push_variable(&mut self, body: &Body, id: VariableId) {
        let variable = body.variable(id);
        let Home::Stack(contents) = variable.home else { return };
        let start = self.frame.offsets[id as usize];
        let words = variable.size.div_ceil(4);
        let end = start.wrapping_add((4 * words) as i32);
        if self.known_stack_top != Some(end) {
            self.code.address(Register::ESP, Location::in_frame(end));
        }
        self.push_zeros(words - contents.header_size() / 4);
        if contents != Contents::Plain {
            self.code.push(Location::Number(variable.size - contents.header_size()));
        }
        if contents == Contents::Stream {
            self.push_zeros(2);
        }
        self.known_stack_top = Some(start);
        self.stack_top = start;
        if variable.size > LARGEST_UNTOUCHED_STACK {
            self.latest_large_variable = self.position;
        }
    }

    pub(super) fn push_zeros(&mut self, words: u32) {
        if words <= MOST_INLINE_ZEROS {
            for _ in 0..words {
                self.code.push(Location::Number(0));
            }
        } else {
            self.code.push(Location::Number(words));
            self.call(Callee::Routine(Routine::PushZeros), 0);
        }
    }
}
