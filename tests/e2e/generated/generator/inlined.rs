//! A function of one statement, with its only call right here, so that `-O` inlines it into whatever surrounds the call.

use super::calls::Signature;
use super::control::Statement;
use super::{Generator, Type};
use std::mem::take;

impl Generator {
    /// Often the statement is of a kind that surrounds the call, since two of one kind compete for the same things.
    pub(super) fn inlined_call(&mut self) {
        let any = self.style.statements[self.rng.usize(..self.style.statements.len())];
        let surrounding = self.rng.choice(self.unfinished.clone());
        let statement = surrounding.filter(|_| self.chance(60)).unwrap_or(any);
        let parameters = (0..self.rng.u32(..3)).map(|_| self.parameter_type()).collect();
        let name = self.new_name("function");
        let signature = Signature { name, parameters, results: vec![Type::Int], ..Signature::default() };

        let caller =
            (take(&mut self.function), take(&mut self.blocks), take(&mut self.variables), take(&mut self.held));
        let budget = (self.statements_left, take(&mut self.recursive_calls_left));
        self.aside(|it| it.function_of(signature, statement));
        let mut callee = take(&mut self.function);
        (self.function, self.blocks, self.variables, self.held) = caller;
        (self.statements_left, self.recursive_calls_left) = budget;

        // Its lines were counted with the loops around the call.
        callee.cost /= self.repeats;
        self.call(&callee);
    }

    fn function_of(&mut self, signature: Signature, statement: Statement) {
        self.function = signature;
        self.statements_left = self.rng.usize(1..4);
        let inouts = self.inouts_of_function();
        self.function_with(&inouts, |it| {
            it.declare_trace();
            if it.chance(40) {
                it.dead_block(statement)
            } else {
                statement(it)
            }
            it.observe_block(70);
            it.line("return trace");
        });
    }
}
