//! Blocks, branches and the scope of variables.
//!
//! A variable that is hidden while still needed waits in a slot of the frame, and every way out of the hiding block
//! loads it again.

use super::Translator;
use super::jumps::Label;
use crate::check::body::{BlockId, Body, Home, Position, Statement, VariableId};
use crate::program::primitives::Condition;
use crate::syntax::register::Register;
use crate::writer::code::Location;

#[derive(Clone, Copy)]
pub struct Hidden {
    register: Register,
    slot: i32,
    declared_at: Position,
    hidden_at: Position,
}

/// How things stood when a block opened.
pub struct Outside {
    marked_variables: u32,
    stack_top: i32,
}

impl Translator<'_> {
    pub(super) fn open_block(&mut self, block: BlockId) {
        let jumps = self.liveness.jumps[block as usize];
        self.outside.push(Outside { marked_variables: self.marked_variables, stack_top: self.stack_top });
        self.block = block;
        if jumps.loops {
            self.known_stack_top = None;
        }
        if block != 0 {
            self.code.indent();
            self.code.put("{\n");
            self.code.depth += 1;
        }
        self.place_label(Label::Loop(block), jumps.loops_from_afar);
    }

    pub(super) fn close_block(&mut self, body: &Body, block: BlockId, statement: &Statement) {
        let Some(outside) = self.outside.pop() else { return };
        let breaks_from_afar = self.liveness.jumps[block as usize].breaks_from_afar;
        let open = body.blocks[block as usize].open;
        if block == 0 {
            self.place_label(Label::Break(block), breaks_from_afar);
            if self.is_reachable || breaks_from_afar {
                self.mark_statement(statement);
                self.leave_function();
            }
            return;
        }
        if self.is_reachable && self.must_restore(open) {
            self.mark_statement(statement);
            self.restore_hidden(open);
        }
        while self.hidden.pop_if(|hidden| hidden.hidden_at > open).is_some() {}
        self.mark_drop(outside.marked_variables);
        self.code.depth -= 1;
        self.code.indent();
        self.code.put("}\n");
        self.place_label(Label::Break(block), breaks_from_afar);
        self.block = body.blocks[block as usize].parent;
        self.is_reachable = true;
        self.stack_top = outside.stack_top;
        self.known_stack_top = None;
        if self.latest_large_variable > open {
            self.code.address(Register::ESP, Location::in_frame(self.stack_top));
        }
    }

    fn place_label(&mut self, label: Label, needs_name: bool) {
        if needs_name { self.define(label) } else { self.place(label) }
    }

    /// `open` is where the block that the label belongs to opens.
    pub(super) fn branch(&mut self, condition: Option<&'static Condition>, label: Label, open: Position) {
        match condition {
            Some(_) if !self.must_restore(open) => self.jump(condition, label),
            Some(condition) => {
                let untaken = self.new_skip();
                self.jump(Some(condition.opposite()), untaken);
                self.restore_hidden(open);
                self.jump(None, label);
                self.define(untaken);
            }
            None => {
                self.restore_hidden(open);
                self.jump(None, label);
                self.is_reachable = false;
            }
        }
    }

    fn must_restore(&self, open: Position) -> bool {
        hidden_since(&self.hidden, open).next().is_some()
    }

    fn restore_hidden(&mut self, open: Position) {
        for hidden in hidden_since(&self.hidden, open) {
            self.code.load(hidden.register, Location::in_frame(hidden.slot));
        }
    }

    /// Comes before the code of the statement that declares the variable.
    pub(super) fn save_hidden(&mut self, body: &Body, id: VariableId) {
        let slot = self.frame.offsets[id as usize];
        if let Home::Named { register, hides: Some(hidden) } = body.variable(id).home
            && slot != 0
        {
            let hidden = body.variable(hidden);
            self.code.store(Location::in_frame(slot), register);
            self.hidden.push(Hidden { register, slot, declared_at: hidden.declared_at, hidden_at: self.position });
            self.mark_variable(hidden, Location::in_frame(slot));
        }
    }

    /// Comes after it.
    pub(super) fn enter_scope(&mut self, body: &Body, id: VariableId) {
        let home = self.home(id);
        if let Location::Register(register) = home {
            let live_until = &mut self.live_until[register.index()];
            *live_until = self.liveness.lifetimes[id as usize].end.max(*live_until);
        }
        self.mark_variable(body.variable(id), home);
    }
}

/// The variables from outside the block that opens at `open` which something in it hides, latest first.
fn hidden_since(hidden: &[Hidden], open: Position) -> impl Iterator<Item = &Hidden> {
    hidden
        .iter()
        .rev()
        .take_while(move |hidden| hidden.hidden_at > open)
        .filter(move |hidden| hidden.declared_at < open)
}
