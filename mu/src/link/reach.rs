//! Works out which of the library's functions and parts a program needs.

use rustc_hash::FxHashSet;
use subx::internal::outline::lines;

use super::symbols::{Definition, Symbols};
use crate::check::body::FunctionId;
use crate::options::Settings;
use crate::writer::unit::Callee;

/// The part whose marks describe the built-in types.
const LAYOUTS: &[u8] = b"__Layouts";

pub struct Reach<'p> {
    symbols: &'p Symbols<'p>,
    /// By part.
    pub has_part: Vec<bool>,
    pub has_run_tests: bool,
    /// The functions that something other than a call in Mu leads to.
    pub exposed: FxHashSet<FunctionId>,
    has_function: Vec<bool>,
    pending_functions: Vec<FunctionId>,
    pending_parts: Vec<usize>,
}

impl<'p> Reach<'p> {
    /// Starts from the entry point and the program's own SubX.
    pub fn new(symbols: &'p Symbols<'p>, settings: &Settings) -> Self {
        let entry = settings.entry_label().as_bytes();
        let mut reach = Reach {
            symbols,
            has_part: vec![false; symbols.parts.all.len()],
            has_run_tests: false,
            exposed: FxHashSet::default(),
            has_function: symbols.program.functions.iter().map(|function| !function.is_in_library).collect(),
            pending_functions: Vec::new(),
            pending_parts: Vec::new(),
        };
        // With no `main` for the library's entry point to call, the assembler says best what is missing.
        if !symbols.own.labels.contains(entry) && symbols.resolve(b"main", false).is_some() {
            reach.add(symbols.resolve(entry, true));
        }
        // The head has this part, so only what it names is needed.
        reach.pending_parts.extend(symbols.boot_part(settings.options.target));
        reach.add(symbols.resolve(LAYOUTS, true));
        for name in &symbols.own.names {
            reach.add(symbols.resolve(name, false));
        }
        reach
    }

    pub fn add_callees(&mut self, callees: impl IntoIterator<Item = Callee>) {
        for callee in callees {
            match callee {
                Callee::Function(id) if self.symbols.program.function(id).has_body => self.add_function(id),
                _ => self.add(self.symbols.resolve_callee(callee)),
            }
        }
    }

    /// A library function that is needed and has not been given before. The caller adds what it calls.
    pub fn next_function(&mut self) -> Option<FunctionId> {
        while let Some(part) = self.pending_parts.pop() {
            let text = self.symbols.parts.all[part].text();
            for line in lines(text) {
                line.each_name(text, |name| {
                    let definition = self.symbols.resolve(&text[name], true);
                    self.add(definition.filter(|&definition| definition != Definition::LibraryPart(part)));
                });
            }
        }
        self.pending_functions.pop()
    }

    fn add(&mut self, definition: Option<Definition>) {
        match definition {
            Some(Definition::Function(id)) => {
                self.exposed.insert(id);
                self.add_function(id);
            }
            Some(Definition::LibraryPart(part)) if !self.has_part[part] => {
                self.has_part[part] = true;
                self.pending_parts.push(part);
            }
            Some(Definition::RunTests) => self.has_run_tests = true,
            _ => {}
        }
    }

    fn add_function(&mut self, id: FunctionId) {
        if !std::mem::replace(&mut self.has_function[id as usize], true) {
            self.pending_functions.push(id);
        }
    }
}
