//! Writes the marks that tie code to its source lines, inlined calls and frame. `docs/marks.md` has the notation.

use crate::check::body::FunctionId;
use crate::optimize::context::Context;
use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Function, SiteId, SourceLocation};
use crate::writer::code::{Code, quote};
use crate::writer::marks::mark_file;

/// A line may be marked once for each copy of it, so no more than this many of its bytes are quoted.
const LONGEST_QUOTE: usize = 200;

pub struct Marks<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    /// The number that each site has been declared under.
    numbers: Table<SiteId, Option<u32>>,
    declared: u32,
    file: Option<&'a str>,
    location: Option<SourceLocation>,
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

    pub fn locate(&mut self, code: &mut Code, location: SourceLocation) {
        if self.location.replace(location) == Some(location) {
            return;
        }
        let id = self.function.sites[location.site].function;
        let file = self.file_of(id);
        if self.file.replace(file) != Some(file) {
            code.indent();
            mark_file(file, &mut code.text);
        }
        let statement = &self.context.body(id).statements[location.statement as usize];
        let site = self.within(code, location.site);
        code.put(format!("  #@ {}{site}", statement.line));
        if !statement.text.is_empty() {
            code.put(" | ");
            code.put(&statement.text[..statement.text.len().min(LONGEST_QUOTE)]);
        }
        code.end_line();
    }

    /// The words that put a line or a site in an inlined call. The inliner bounds how deep this goes.
    fn within(&mut self, code: &mut Code, site: SiteId) -> String {
        let number = self.numbers[site].unwrap_or_else(|| {
            let (callee, call) = (self.function.sites[site].function, self.function.sites[site].call);
            let (caller, outer) = (self.function.sites[call.site].function, self.within(code, call.site));
            self.declared += 1;
            let line = self.context.body(caller).statements[call.statement as usize].line;
            code.put(format!("  #@ site {} ", self.declared));
            quote(self.context.program.function(callee).name, &mut code.text);
            code.put(" ");
            quote(self.file_of(caller).as_bytes(), &mut code.text);
            code.put(format!(" {line}{outer}\n"));
            self.declared
        });
        self.numbers[site] = Some(number);
        if number == 0 { String::new() } else { format!(" in {number}") }
    }
}
