//! Takes the marks that declare a function's outputs and variables, and works out when a register holds which.

use crate::assemble::marks::{Change, Description, Marks};
use crate::link::Program;
use crate::syntax::marks::{REGISTER_COUNT, Storage};
use std::ops::Range;

/// Those of one function, in order.
#[derive(Default)]
pub struct Declarations<'a> {
    pub outputs: Vec<Output<'a>>,
    /// None has an empty scope.
    pub variables: Vec<Variable<'a>>,
}

pub struct Output<'a> {
    pub register: u8,
    pub type_name: Option<&'a [u8]>,
}

pub struct Variable<'a> {
    pub name: &'a [u8],
    pub storage: Storage,
    pub size: u32,
    /// As written in Mu.
    pub type_name: &'a [u8],
    /// The code in which it is in scope, even if hidden. The scopes of a function's variables nest.
    pub scope: Range<u32>,
    /// The stretches in which another variable has its register, and after which it has it back.
    gaps: Vec<Range<u32>>,
    /// Where it loses its register for good, if it does.
    lost_at: Option<u32>,
    /// The variable that was declared last of those in scope around it.
    outer: Option<usize>,
    /// The variable whose value it keeps while another has the register.
    keeps: Option<usize>,
}

impl Variable<'_> {
    /// The parts of its scope in which its storage holds it.
    pub fn held(&self) -> impl Iterator<Item = Range<u32>> {
        let starts = [self.scope.start].into_iter().chain(self.gaps.iter().map(|gap| gap.end));
        let ends = self.gaps.iter().map(|gap| gap.start).chain([self.lost_at.unwrap_or(self.scope.end)]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|range| !range.is_empty())
    }

    pub fn is_always_held(&self) -> bool {
        self.gaps.is_empty() && self.lost_at.is_none()
    }
}

/// A fragment, and a position in its `scope_marks`.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub fragment: usize,
    pub position: usize,
}

/// Replaces `out` with what is declared from one cursor to another, in a function that ends at the address `end`.
pub(super) fn read<'a>(program: &'a Program, marks: &Range<Cursor>, end: u32, out: &mut Declarations<'a>) {
    let Declarations { outputs, variables } = out;
    outputs.clear();
    variables.clear();
    let mut scopes = Scopes { variables, latest: None, holders: [None; REGISTER_COUNT] };
    for position in marks.start.fragment..=marks.end.fragment {
        let Marks { scope_marks, descriptions, .. } = &program.fragments[position].marks;
        let text = |kept| program.fragments[position].marks.text(kept);
        let first = if position == marks.start.fragment { marks.start.position } else { 0 };
        let last = if position == marks.end.fragment { marks.end.position } else { scope_marks.len() };
        for mark in &scope_marks[first..last] {
            let address = program.layout.point(&program.fragments, position, mark.offset).address;
            match mark.change {
                Change::Variable { name, description } => {
                    let Description { storage, size, type_name } = descriptions[description as usize];
                    scopes.declare(Variable {
                        name: text(name),
                        storage,
                        size,
                        type_name: text(type_name),
                        scope: address..end,
                        gaps: Vec::new(),
                        lost_at: None,
                        outer: scopes.latest,
                        keeps: None,
                    });
                }
                Change::Output { register, type_name } => {
                    outputs.push(Output { register, type_name: Some(text(type_name)).filter(|text| !text.is_empty()) });
                }
                Change::Drop(count) => scopes.drop(count, address),
            }
        }
    }
    variables.retain(|variable| !variable.scope.is_empty());
}

/// Variables are named by their positions.
struct Scopes<'v, 'a> {
    variables: &'v mut Vec<Variable<'a>>,
    latest: Option<usize>,
    /// By register.
    holders: [Option<usize>; REGISTER_COUNT],
}

impl<'a> Scopes<'_, 'a> {
    fn declare(&mut self, variable: Variable<'a>) {
        if let Storage::Register(register) = variable.storage
            && let Some(holder) = self.holders[register as usize].replace(self.variables.len())
        {
            self.displace(holder, variable.scope.start);
        }
        self.latest = Some(self.variables.len());
        self.variables.push(variable);
    }

    /// A variable that is needed later has just been declared again, at its slot in the frame.
    fn displace(&mut self, holder: usize, address: u32) {
        let variables = &mut *self.variables;
        variables[holder].lost_at = Some(address);
        let in_scope = std::iter::successors(self.latest, |&inner| variables[inner].outer);
        // One statement declares at most a slot and a variable for each register.
        let slot = in_scope.take(2 * REGISTER_COUNT).take_while(|&later| later > holder).find(|&later| {
            matches!(variables[later].storage, Storage::Frame(_)) && variables[later].name == variables[holder].name
        });
        if let Some(slot) = slot {
            variables[slot].keeps = Some(holder);
        }
    }

    fn drop(&mut self, count: u32, address: u32) {
        for _ in 0..count {
            let Some(position) = self.latest else { return };
            let dropped = &mut self.variables[position];
            (dropped.scope.end, self.latest) = (address, dropped.outer);
            if let Storage::Register(register) = dropped.storage {
                self.holders[register as usize].take_if(|holder| *holder == position);
            }
            if let Some(kept) = dropped.keeps
                && let Storage::Register(register) = self.variables[kept].storage
                && let Some(lost_at) = self.variables[kept].lost_at.take()
            {
                self.variables[kept].gaps.push(lost_at..address);
                self.holders[register as usize] = Some(kept);
            }
        }
    }
}
