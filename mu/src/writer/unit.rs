//! What the linker and the two translators hand each other.

use crate::check::body::{Body, FunctionId};
use crate::program::runtime::Routine;

/// The SubX label to call each function and routine by.
pub struct Labels {
    pub(crate) functions: Vec<Box<[u8]>>,
    pub(crate) routines: Vec<Box<[u8]>>,
}

impl Labels {
    pub fn of(&self, callee: Callee) -> &[u8] {
        match callee {
            Callee::Function(id) => &self.functions[id as usize],
            Callee::Routine(routine) => &self.routines[routine as usize],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FunctionId),
    Routine(Routine),
}

/// A Mu function that the program may reach.
pub struct Reached<'a> {
    pub function: FunctionId,
    pub body: Body<'a>,
    /// SubX, a `sig` or a [`Routine`] names it, so it must exist under its label with the standard convention.
    pub is_exposed: bool,
}

/// The SubX text of one function. It starts and ends in the code segment with no block open.
pub struct Piece {
    pub function: FunctionId,
    pub text: Vec<u8>,
    /// All that the text calls, so that the linker brings it in.
    pub callees: Vec<Callee>,
}
