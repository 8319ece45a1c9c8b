//! Decides what each name means, and which label stands for it.
//!
//! The program's own name wins over the library's, and the library goes on using its own under an escaped label.

use super::library::Parts;
use super::own::OwnSubx;
use crate::check::body::FunctionId;
use crate::program::runtime::Routine;
use crate::program::{Function, Program};
use crate::target::Target;
use crate::writer::unit::{Callee, Labels};

pub const ENTRY: &[u8] = b"Entry";
pub const LINE_TABLE: &[u8] = b"__Line-table";
pub const RUN_TESTS: &[u8] = b"run-tests";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    Function(FunctionId),
    /// A label in the program's own SubX.
    OwnLabel,
    /// A constant or a macro there.
    NoLabel,
    LibraryPart(usize),
    /// The linker writes it.
    RunTests,
}

pub struct Symbols<'p> {
    pub program: &'p Program<'p>,
    pub own: &'p OwnSubx<'p>,
    pub parts: Parts,
}

impl Symbols<'_> {
    fn own_definition(&self, name: &[u8]) -> Option<Definition> {
        let function = self.program.own_function(name).filter(|&id| self.program.function(id).has_body);
        (function.map(Definition::Function))
            .or_else(|| self.own.labels.contains(name).then_some(Definition::OwnLabel))
            .or_else(|| self.own.definitions.contains(name).then_some(Definition::NoLabel))
    }

    fn library_definition(&self, name: &[u8]) -> Option<Definition> {
        let function = self.program.library_function(name).filter(|&id| self.program.function(id).has_body);
        (function.map(Definition::Function))
            .or_else(|| self.parts.by_label.get(name).copied().map(Definition::LibraryPart))
            .or_else(|| (name == RUN_TESTS).then_some(Definition::RunTests))
    }

    pub fn resolve(&self, name: &[u8], in_library: bool) -> Option<Definition> {
        if in_library {
            self.library_definition(name).or_else(|| self.own_definition(name))
        } else {
            self.own_definition(name).or_else(|| self.library_definition(name))
        }
    }

    pub fn resolve_callee(&self, callee: Callee) -> Option<Definition> {
        match callee {
            Callee::Function(id) if self.program.function(id).has_body => Some(Definition::Function(id)),
            Callee::Function(id) => {
                let sig = self.program.function(id);
                self.resolve(sig.name, sig.is_in_library).filter(|&definition| definition != Definition::NoLabel)
            }
            Callee::Routine(routine) => self.resolve(routine.name(), true),
        }
    }

    pub fn boot_part(&self, target: Target) -> Option<usize> {
        Some(self.parts.by_label[target.segments.boot_part?.as_bytes()])
    }

    /// Whether both the program and the library would use the name as a label.
    pub fn collides(&self, name: &[u8]) -> bool {
        let is_own_label = |definition| !matches!(definition, Definition::Function(_)) || !would_be_misread(name);
        self.own_definition(name).is_some_and(is_own_label) && self.library_definition(name).is_some()
    }

    pub fn library_label(&self, name: &[u8]) -> Box<[u8]> {
        match name {
            _ if !self.collides(name) => name.into(),
            // A local label stays local.
            [b'$', ..] => [b"$", &*escape(name)].concat().into(),
            _ => escape(name),
        }
    }

    fn label(&self, function: &Function) -> Box<[u8]> {
        match function.name {
            name if function.is_in_library => self.library_label(name),
            name if function.has_body && would_be_misread(name) => escape(name),
            // Only a function of an object can have such a name.
            name if !subx::internal::is_valid_label(name) => escape(name),
            name => name.into(),
        }
    }

    pub fn labels(&self) -> Labels {
        Labels {
            functions: self.program.functions.iter().map(|function| self.label(function)).collect(),
            routines: Routine::ALL.iter().map(|(_, name)| self.library_label(name.as_bytes())).collect(),
        }
    }

    /// The name and label of each of the program's own tests.
    pub fn tests(&self) -> impl Iterator<Item = (&[u8], Box<[u8]>)> {
        let in_mu = self
            .program
            .functions
            .iter()
            .filter(|function| function.is_test())
            .map(|function| (function.name, self.label(function)));
        in_mu.chain(self.own.tests.iter().map(|&label| (label, label.into())))
    }
}

/// Whether a function of this name needs an escaped label.
pub fn would_be_misread(name: &[u8]) -> bool {
    !subx::internal::is_plain_label(name) || name == ENTRY || name == LINE_TABLE
}

fn escape(name: &[u8]) -> Box<[u8]> {
    subx::internal::escape_label(name).into_bytes().into()
}
