//! Makes values count: each is printed, or mixed into the function's checksum, `trace`.

use super::places::{Place, memory_of};
use super::{Flags, Generator, Id, Type};

/// How many arrays, streams and handles deep a look at a variable goes.
const DEEPEST_LOOK: u32 = 2;
const MOST_FIELDS_SEEN: usize = 4;

impl Generator {
    /// The operand is an int or a byte.
    pub(super) fn observe(&mut self, operand: &str) {
        if self.chance(self.style.printing) {
            self.line_leaving(Flags::NONE, format!("show {operand}"));
        } else {
            self.line("trace <- multiply 33");
            self.line_leaving(Flags::ALL, format!("trace <- add {operand}"));
        }
    }

    /// Makes a call that gives an int.
    pub(super) fn observe_result(&mut self, call: impl AsRef<str>) {
        let name = self.new_name("result");
        self.line_leaving(Flags::NONE, format!("var {name}: int <- {}", call.as_ref()));
        self.observe(&name);
    }

    pub(super) fn observe_something(&mut self) {
        if let Some(id) = self.find(|it| !it.is_reserved) {
            self.observe_variable(id);
        }
    }

    /// Looks at this percentage of the variables that the innermost block has declared.
    pub(super) fn observe_block(&mut self, percent: u32) {
        let first = self.blocks.last().unwrap().first_variable;
        let mut chosen = self.visible(|it| !it.is_reserved);
        chosen.retain(|&id| id >= first && self.chance(percent));
        self.holding(|it| {
            it.held.extend(&chosen);
            chosen.iter().for_each(|&id| it.holding(|it| it.observe_variable(id)));
        });
    }

    pub(super) fn observe_variable(&mut self, id: Id) {
        match &self.variables[id] {
            variable if memory_of(variable).is_some() => self.observe_place(self.place_of(id), DEEPEST_LOOK),
            variable if variable.ty == Type::Float => {
                let memory = self.stored(id);
                self.observe_place(self.place_of(memory), 0);
            }
            variable if matches!(variable.ty, Type::Int | Type::Byte) => self.observe(&self.name(id)),
            _ => {}
        }
    }

    fn observe_place(&mut self, place: Place, depth: u32) {
        match &place.ty {
            Type::Int | Type::Byte => self.observe(&self.operand(&place)),
            Type::Float => {
                let bits = self.declare(&Type::Int, format!("reinterpret {}", self.operand(&place)));
                self.observe(&self.name(bits));
            }
            Type::Record(number) => {
                let fields = self.records[*number].iter().cloned().enumerate();
                let count = if depth == DEEPEST_LOOK { MOST_FIELDS_SEEN } else { 2 };
                for (position, field) in self.rng.choose_multiple(fields, count) {
                    self.holding(|it| it.observe_place(place.field(position, &field), depth.saturating_sub(1)));
                }
            }
            _ if depth == 0 => {}
            Type::Array(_) => self.each_element(&place, |it, element| it.observe_place(element, depth - 1)),
            Type::Stream(element) => self.drain(&place, element, |it, element| it.observe_place(element, depth - 1)),
            Type::Handle(_) => self.block(|it| {
                let target = it.lookup(&place);
                it.break_if(&it.name(target.base), "=", "0");
                it.observe_place(target, depth - 1);
            }),
            _ => {}
        }
    }
}
