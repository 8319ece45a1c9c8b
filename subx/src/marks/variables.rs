//! Reads the marks that bring variables into scope and drop them.
//!
//! They are many, and only debuggers want them. So they are read on demand, a function at a time, on any thread.

use super::Mark;
use crate::link::Program;
use std::ops::Range;

pub struct Variable<'a> {
    pub name: &'a [u8],
    pub storage: Storage,
    pub size: u32,
    /// As written in Mu.
    pub type_name: &'a [u8],
    /// The code in which it is in scope, even if hidden. The scopes of a function's variables nest.
    pub scope: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Register(u8),
    FloatRegister(u8),
    /// At this offset from ebp.
    Frame(i32),
}

/// A fragment, and a position in its `scope_marks`.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub fragment: usize,
    pub position: usize,
}

/// The variables declared from one cursor to another, in order. `addresses` are those of their function.
pub(super) fn read<'a>(program: &'a Program, marks: &Range<Cursor>, addresses: &Range<u32>) -> Vec<Variable<'a>> {
    let (mut variables, mut in_scope) = (Vec::new(), Vec::new());
    for position in marks.start.fragment..=marks.end.fragment {
        let fragment = &program.fragments[position];
        let start = if position == marks.start.fragment { marks.start.position } else { 0 };
        let end = if position == marks.end.fragment { marks.end.position } else { fragment.scope_marks.len() };
        for mark in &fragment.scope_marks[start..end] {
            let address = program.layout.point(&program.fragments, position, mark.offset).address;
            match Mark::kept_in(fragment, mark.text) {
                Some(Mark::Variable { name, storage, size, type_name }) => {
                    in_scope.push(variables.len());
                    variables.push(Variable { name, storage, size, type_name, scope: address..addresses.end });
                }
                Some(Mark::Drop(count)) => {
                    let dropped = in_scope.drain(in_scope.len().saturating_sub(count as usize)..);
                    dropped.for_each(|variable: usize| variables[variable].scope.end = address);
                }
                _ => {}
            }
        }
    }
    variables
}
