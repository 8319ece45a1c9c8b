//! Finds how long each register variable is needed, and which blocks are jumped to.
//!
//! A statement reads at one moment and writes at the next, so a variable may take the register of one that its own
//! initializer reads for the last time.

use crate::check::body::{Action, Body, Home, Position};
use crate::program::Program;
use crate::program::primitives::Translation;

pub type Moment = u32;

pub fn reading(position: Position) -> Moment {
    2 * position
}

pub fn writing(position: Position) -> Moment {
    2 * position + 1
}

#[derive(Clone, Copy, Default)]
pub struct Lifetime {
    pub end: Moment,
    /// Its uses, those in loops counting for more.
    pub weight: u32,
    /// How many loops were open at its declaration.
    loops_outside: usize,
}

/// The jumps to one block. One from a nested block needs a label, since SubX's `break` and `loop` mean the innermost.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    pub loops: bool,
    pub loops_from_afar: bool,
    pub breaks_from_afar: bool,
}

#[derive(Default)]
pub struct Liveness {
    /// By variable.
    pub lifetimes: Vec<Lifetime>,
    /// By block.
    pub jumps: Vec<Jumps>,
    /// The statements that overwrite a fixed register, mostly eax.
    pub clobbers: Vec<Position>,
    pub makes_system_call: bool,
    shows_registers: bool,
    /// Where each open loop ends, outermost first.
    loop_ends: Vec<Moment>,
}

const DEEPEST_WEIGHED_LOOP: usize = 4;
/// A use counts for eight outside its loop.
const WEIGHT_BITS_PER_LOOP: usize = 3;
const HEAVIEST: u32 = 1 << 30;

impl Liveness {
    pub fn analyze(&mut self, program: &Program, body: &Body) {
        self.survey(program, body);
        self.measure_lifetimes(body);
        if self.shows_registers {
            self.keep_named_variables(body);
        }
    }

    fn survey(&mut self, program: &Program, body: &Body) {
        self.jumps.clear();
        self.jumps.resize(body.blocks.len(), Jumps::default());
        self.clobbers.clear();
        (self.makes_system_call, self.shows_registers) = (false, false);
        let mut innermost = 0;
        for (position, statement) in (0..).zip(&body.statements) {
            // The function's own block has no braces in SubX.
            let is_afar = |block| block != innermost || block == 0;
            match statement.action {
                Action::Open(block) => innermost = block,
                Action::Close(block) => innermost = body.blocks[block as usize].parent,
                Action::Break(block, _) => self.jumps[block as usize].breaks_from_afar |= is_afar(block),
                Action::Loop(block, _) => {
                    self.jumps[block as usize].loops = true;
                    self.jumps[block as usize].loops_from_afar |= is_afar(block);
                }
                Action::Call(callee) => {
                    let callee = program.function(callee);
                    self.makes_system_call |= callee.is_system_call();
                    self.shows_registers |= callee.reads_registers();
                    if !callee.outputs.is_empty() {
                        self.clobbers.push(position);
                    }
                }
                Action::Primitive { form, .. } => {
                    if let Translation::Division { .. } | Translation::WideProduct(_) = form.translation {
                        self.clobbers.push(position);
                    }
                }
                Action::Declare(_) | Action::Return => {}
            }
        }
    }

    fn measure_lifetimes(&mut self, body: &Body) {
        self.lifetimes.clear();
        for (position, statement) in (0..).zip(&body.statements) {
            while body.variables.get(self.lifetimes.len()).is_some_and(|variable| variable.declared_at == position) {
                self.lifetimes.push(Lifetime {
                    end: writing(position),
                    weight: 0,
                    loops_outside: self.loop_ends.len(),
                });
            }
            match statement.action {
                Action::Open(block) if self.jumps[block as usize].loops => {
                    self.loop_ends.push(writing(body.blocks[block as usize].close));
                }
                Action::Close(block) if self.jumps[block as usize].loops => {
                    self.loop_ends.pop();
                }
                _ => {}
            }
            for variable in body.inouts(statement).iter().filter_map(|inout| inout.place.variable()) {
                self.note_use(variable, reading(position));
            }
            let reads_output = matches!(statement.action, Action::Primitive { form, .. } if form.reads_output());
            for id in body.outputs(statement).iter().filter_map(|output| output.place.variable()) {
                self.note_use(id, writing(position));
                if reads_output
                    && body.variable(id).declared_at == position
                    && let Home::Named { hides: Some(hidden), .. } = body.variable(id).home
                {
                    self.note_use(hidden, reading(position));
                }
            }
        }
    }

    /// A use inside a loop that started after the declaration comes round again, so it lasts as long as that loop.
    fn note_use(&mut self, variable: u32, moment: Moment) {
        let lifetime = &mut self.lifetimes[variable as usize];
        lifetime.end = *self.loop_ends.get(lifetime.loops_outside).unwrap_or(&moment);
        let weight = 1 << (WEIGHT_BITS_PER_LOOP * self.loop_ends.len().min(DEEPEST_WEIGHED_LOOP));
        lifetime.weight = HEAVIEST.min(lifetime.weight + weight);
    }

    /// Hand-written SubX may read a register that no Mu statement does.
    fn keep_named_variables(&mut self, body: &Body) {
        for (variable, lifetime) in body.variables.iter().zip(&mut self.lifetimes) {
            if matches!(variable.home, Home::Named { .. }) {
                lifetime.end = writing(body.blocks[variable.block as usize].close);
            }
        }
    }
}
