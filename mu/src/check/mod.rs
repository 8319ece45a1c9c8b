//! Reads and checks one function's body at a time.

use subx::Diagnostic;

use crate::body::{Body, FunctionId};
use crate::program::Program;

/// Holds the buffers that one thread reuses from function to function.
pub struct Checker<'p, 'a> {
    program: &'p Program<'a>,
}

impl<'p, 'a> Checker<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Checker { program }
    }

    /// Replaces `body` with the function's. Returns whether it can be translated, which it cannot after an error.
    pub fn check(&mut self, _function: FunctionId, _body: &mut Body<'a>, _diagnostics: &mut Vec<Diagnostic>) -> bool {
        false
    }
}
