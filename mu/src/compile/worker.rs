//! What one thread keeps from function to function, so that checking and translating allocate next to nothing.

use subx::Diagnostic;

use super::pipeline::Pipeline;
use crate::check::Checker;
use crate::check::body::{Action, Body, FunctionId};
use crate::link::Symbols;
use crate::problem::kinds;
use crate::translate::Translator;
use crate::writer::unit::{Callee, Reached};

pub struct Worker<'p> {
    symbols: &'p Symbols<'p>,
    only_checks: bool,
    checker: Checker<'p, 'p>,
    body: Body<'p>,
    pub translator: Translator<'p>,
    pub text: Vec<u8>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'p> Worker<'p> {
    pub fn new(pipeline: Pipeline<'p>) -> Self {
        let Pipeline { symbols, labels, marks, only_checks, .. } = pipeline;
        Worker {
            symbols,
            only_checks,
            checker: Checker::new(symbols.program),
            body: Body::default(),
            translator: Translator::new(symbols.program, labels, marks),
            text: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    fn check(&mut self, function: FunctionId) -> bool {
        let is_sound = self.checker.check(function, &mut self.body, &mut self.diagnostics);
        if is_sound {
            self.report_undefined_sigs(function);
        }
        is_sound
    }

    pub fn translate(&mut self, function: FunctionId) {
        if self.check(function) && !self.only_checks {
            self.translator.translate(function, &self.body, &mut self.text);
        }
    }

    pub fn check_and_keep(&mut self, function: FunctionId) -> Option<Reached<'p>> {
        self.check(function).then(|| Reached { function, body: self.body.clone(), is_exposed: false })
    }

    /// A `sig` need not exist until something calls it.
    fn report_undefined_sigs(&mut self, caller: FunctionId) {
        let program = self.symbols.program;
        let file = program.file(program.function(caller).span.file);
        let mut line: &[u8] = &[];
        for statement in &self.body.statements {
            if !statement.text.is_empty() {
                line = statement.text;
            }
            let Action::Call(id) = statement.action else { continue };
            if self.symbols.resolve_callee(Callee::Function(id)).is_none() {
                let callee = program.function(id);
                file.refuse_with(&kinds::UNDEFINED_SIG, line, &[callee.name])
                    .note(callee.span, "this `sig` promises a routine written in SubX")
                    .report(&mut self.diagnostics);
            }
        }
    }
}
