//! Blocks and variables: what is in sight, and declaring more without hiding what is still needed.

use super::{Flags, Generator, Type};

/// A position in the list of variables in scope.
pub type Id = usize;

/// Every array and stream has room for this many elements, unless the program takes a risk.
pub const SHORTEST: i32 = 4;
/// No array that a random statement may walk is longer, and few loops run more often.
pub const LONGEST: i32 = 12;

const GENERAL: [&str; 6] = ["eax", "ecx", "edx", "ebx", "esi", "edi"];
const XMM: [&str; 8] = ["xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"];

pub fn registers_for(ty: &Type) -> &'static [&'static str] {
    match ty {
        Type::Float => &XMM,
        Type::Byte => &GENERAL[..4],
        _ => &GENERAL,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Memory,
    Named(&'static str),
    Automatic,
}

pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub home: Home,
    /// The depth of its block. For an addr, the depth of the deepest block that it may point into.
    pub depth: usize,
    /// Random statements may only read it, because the program's end or its checksum depends on it.
    pub is_reserved: bool,
    /// For a loop's counter, its least and greatest value.
    pub span: Option<(i32, i32)>,
    /// The later variable that took its name or its register.
    hidden_by: Option<Id>,
}

pub struct Block {
    pub label: Option<String>,
    /// What the breaks so far leave defined at its end.
    pub flags_at_end: Flags,
    /// If any `loop` may restart it, the flags that its start relies on.
    pub restarts_with: Option<Flags>,
    pub first_variable: Id,
}

impl Generator {
    /// Writes a block, which does not hide the held variables.
    pub(super) fn block(&mut self, contents: impl FnOnce(&mut Self)) {
        let label = self.chance(50).then(|| self.new_name("block"));
        self.labelled_block(label, contents);
    }

    pub(super) fn labelled_block(&mut self, label: Option<String>, contents: impl FnOnce(&mut Self)) {
        self.line(label.as_ref().map_or("{".into(), |label| format!("{label}: {{")));
        self.enter(label, contents);
    }

    /// Writes the contents and the end of a block.
    pub(super) fn enter(&mut self, label: Option<String>, contents: impl FnOnce(&mut Self)) {
        let first_variable = self.variables.len();
        self.blocks.push(Block { label, flags_at_end: Flags::ALL, restarts_with: None, first_variable });
        self.holding(contents);
        let block = self.blocks.pop().unwrap();
        self.variables.truncate(first_variable);
        for variable in &mut self.variables {
            variable.hidden_by.take_if(|later| *later >= first_variable);
        }
        self.line_leaving(self.flags.meet(block.flags_at_end), "}");
    }

    /// Afterwards, lets go of the variables that `work` has picked or declared.
    pub(super) fn holding<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.held.len();
        let result = work(self);
        self.held.truncate(count);
        result
    }

    pub(super) fn name(&self, id: Id) -> String {
        self.variables[id].name.clone()
    }

    pub(super) fn visible(&self, is_wanted: impl Fn(&Variable) -> bool) -> Vec<Id> {
        let is_candidate = |&id: &Id| self.variables[id].hidden_by.is_none() && is_wanted(&self.variables[id]);
        (0..self.variables.len()).filter(is_candidate).collect()
    }

    /// Picks and holds a variable, more often a recent one.
    pub(super) fn find(&mut self, is_wanted: impl Fn(&Variable) -> bool) -> Option<Id> {
        let candidates = self.visible(is_wanted);
        self.choose(&candidates)
    }

    pub(super) fn choose(&mut self, candidates: &[Id]) -> Option<Id> {
        let last = candidates.len().checked_sub(1)?;
        let id = candidates[self.rng.usize(..=last).max(self.rng.usize(..=last))];
        self.held.push(id);
        Some(id)
    }

    /// Adds a variable to the scope and holds it. The caller writes its declaration.
    pub(super) fn add_variable(&mut self, name: String, ty: &Type, home: Home) -> Id {
        let id = self.variables.len();
        for earlier in &mut self.variables {
            if earlier.name == name || matches!(home, Home::Named(_)) && earlier.home == home {
                earlier.hidden_by.get_or_insert(id);
            }
        }
        let depth = self.blocks.len();
        self.variables.push(Variable {
            name,
            ty: ty.clone(),
            home,
            depth,
            is_reserved: false,
            span: None,
            hidden_by: None,
        });
        self.held.push(id);
        id
    }

    /// Now and then, a name that is in use.
    fn variable_name(&mut self) -> String {
        let earlier = if self.chance(3) { self.rng.choice(self.visible(|it| !it.is_reserved)) } else { None };
        match earlier.filter(|id| !self.held.contains(id)) {
            Some(id) => self.name(id),
            None => self.new_name("v"),
        }
    }

    /// Adds a register variable, and returns what follows `var` in its declaration.
    pub(super) fn binding(&mut self, ty: &Type) -> (Id, String) {
        let (name, register) = (self.variable_name(), self.pick(registers_for(ty)));
        let is_free = self.held.iter().all(|&id| self.variables[id].home != Home::Named(register));
        let (home, text) = match is_free && self.chance(self.style.named_registers) {
            true => (Home::Named(register), format!("{name}/{register}: {ty}")),
            false => (Home::Automatic, format!("{name}: {ty}")),
        };
        (self.add_variable(name, ty, home), text)
    }

    /// Declares a register variable. The caller accounts for what the initializer does to the flags.
    pub(super) fn declare(&mut self, ty: &Type, initializer: impl AsRef<str>) -> Id {
        let (id, binding) = self.binding(ty);
        self.line(format!("var {binding} <- {}", initializer.as_ref()));
        id
    }

    pub(super) fn declare_on_stack(&mut self, ty: &Type) -> Id {
        let (name, capacity) = (self.variable_name(), self.rng.i32(SHORTEST..=LONGEST));
        match ty {
            Type::Array(_) | Type::Stream(_) => self.line(format!("var {name}: ({} {capacity})", ty.words())),
            _ => self.line(format!("var {name}: {ty}")),
        }
        // A stream that a slice could outlive is allocated.
        if *ty == Type::Byte.stream() {
            self.flags = Flags::NONE;
        }
        self.add_variable(name, ty, Home::Memory)
    }
}
