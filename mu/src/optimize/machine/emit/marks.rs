//! Writes the marks that tie code to its source lines, inlined calls and frame. `docs/marks.md` has the notation.

use super::assembly::Assembly;
use crate::check::body::FunctionId;
use crate::optimize::context::Context;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Function, Location, SiteId};
use crate::writer::code::quote;

/// A line may be marked once for each copy of it, so no more than this many of its bytes are quoted.
const LONGEST_QUOTE: usize = 200;

pub struct Marks<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    /// The number that each site has been declared under.
    numbers: Table<SiteId, Option<u32>>,
    declared: u32,
    file: Option<&'a str>,
    location: Option<Location>,
}

impl<'a> Marks<'a> {
    pub fn new(context: &'a Context<'a>, function: &'a Function) -> Self {
        let mut numbers = Table::filled(function.sites.len(), None);
        numbers[SiteId(0)] = Some(0);
        Marks { context, function, numbers, declared: 0, file: None, location: None }
    }

    fn file_of(&self, id: FunctionId) -> &'a str {
        let program = self.context.program;
        program.files[program.function(id).span.file as usize].name
    }

    pub fn locate(&mut self, assembly: &mut Assembly, location: Location) {
        if self.location.replace(location) == Some(location) {
            return;
        }
        let id = self.function.sites[location.site].function;
        let file = self.file_of(id);
        if self.file.replace(file) != Some(file) {
            let mut mark = b"#@ file ".to_vec();
            quote(file.as_bytes(), &mut mark);
            assembly.comment(&mark);
        }
        let statement = &self.context.body(id).statements[location.statement as usize];
        let mut mark = format!("#@ {}{}", statement.line, self.within(assembly, location.site)).into_bytes();
        if !statement.text.is_empty() {
            mark.extend([b" | ", &statement.text[..statement.text.len().min(LONGEST_QUOTE)]].concat());
        }
        assembly.comment(&mark);
    }

    /// The words that put a line or a site in an inlined call. The inliner bounds how deep this goes.
    fn within(&mut self, assembly: &mut Assembly, site: SiteId) -> String {
        let number = self.numbers[site].unwrap_or_else(|| {
            let (callee, call) = (self.function.sites[site].function, self.function.sites[site].call);
            let (caller, outer) = (self.function.sites[call.site].function, self.within(assembly, call.site));
            self.declared += 1;
            let mut mark = format!("#@ site {} ", self.declared).into_bytes();
            quote(self.context.program.function(callee).name, &mut mark);
            mark.push(b' ');
            quote(self.file_of(caller).as_bytes(), &mut mark);
            mark.extend(
                format!(" {}{outer}", self.context.body(caller).statements[call.statement as usize].line).bytes(),
            );
            assembly.comment(&mark);
            self.declared
        });
        self.numbers[site] = Some(number);
        if number == 0 { String::new() } else { format!(" in {number}") }
    }
}
