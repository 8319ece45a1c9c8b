//! `next-token-from-slice` reads all that lies between two addrs, so both must point into one array.
//!
//! Each must be a register variable that only ever gets an element of that array. If the array is reached through a
//! variable, that one is declared before them and never changes, so it is the same array whatever paths run.
//! The array may be on the stack, so Mu calls a variant whose slice has its own copy of the token.

use super::Checker;
use crate::check::body::{Action, Body, FunctionId, Place, Statement, VariableId};
use crate::problem::kinds;
use crate::program::primitives::Operation;
use crate::program::runtime::COPYING_RANGE_FUNCTION;
use crate::syntax::Word;

/// The first two arguments of one call.
pub struct Range<'a> {
    start: Place,
    end: Place,
    word: Word<'a>,
}

#[derive(Clone, Copy, Default)]
struct Assignments {
    count: u32,
    /// The array that all of them take an element of, if there is one.
    array: Option<Place>,
}

impl Checker<'_, '_> {
    /// Notes the range for later, and gives the function to call.
    pub(super) fn call_with_range(&mut self) -> FunctionId {
        let (start, end) = (self.inouts[0], self.inouts[1]);
        if self.dead_code.is_none() {
            self.ranges.push(Range { start: start.place(), end: end.place(), word: end.word });
        }
        self.library_function(COPYING_RANGE_FUNCTION)
    }

    pub(super) fn check_ranges(&mut self) {
        if self.ranges.is_empty() {
            return;
        }
        let assignments = find_assignments(&self.body);
        for range in std::mem::take(&mut self.ranges) {
            let [start, end] = [range.start, range.end].map(|bound| fixed_array(&self.body, &assignments, bound));
            if (start.is_none() || start != end) && self.errors.len() < super::MOST_DIAGNOSTICS_PER_FUNCTION {
                self.report(self.refuse(&kinds::NOT_ONE_ARRAY, range.word));
            }
        }
    }
}

/// By variable.
fn find_assignments(body: &Body) -> Vec<Assignments> {
    let mut all = vec![Assignments::default(); body.variables.len()];
    for statement in &body.statements {
        let array = array_behind(body, statement, &all);
        for variable in assigned_by(body, statement) {
            let assignments = &mut all[variable as usize];
            assignments.array = if assignments.count == 0 || assignments.array == array { array } else { None };
            assignments.count += 1;
        }
    }
    all
}

/// A variable in the frame counts where it is declared, is copied to, or has its address taken.
fn assigned_by(body: &Body, statement: &Statement) -> Vec<VariableId> {
    let outputs = body.outputs(statement);
    let mut variables: Vec<VariableId> = outputs.iter().filter_map(|output| output.place.variable()).collect();
    if let Action::Declare(variable) = statement.action {
        variables.push(variable);
    }
    if let Action::Primitive { form, .. } = statement.action
        && (form.operation == Operation::Address || form.operation == Operation::Copy && outputs.is_empty())
        && let Place::Frame(variable, _) = body.inouts(statement)[0].place
    {
        variables.push(variable);
    }
    variables
}

/// The array that a statement gives an element of. `&a[i]` passes through a temporary.
fn array_behind(body: &Body, statement: &Statement, so_far: &[Assignments]) -> Option<Place> {
    let Action::Primitive { form, .. } = statement.action else { return None };
    match (form.operation, body.inouts(statement).first()?.place) {
        (Operation::Index(_) | Operation::IndexByOffset, array) => Some(array),
        (Operation::Copy, Place::Register(source)) if body.variable(source).is_temporary() => {
            so_far[source as usize].array
        }
        _ => None,
    }
}

/// The array that `bound` always points into.
fn fixed_array(body: &Body, assignments: &[Assignments], bound: Place) -> Option<Place> {
    let Place::Register(bound) = bound else { return None };
    let array = assignments[bound as usize].array?;
    let Place::Indirect(base, _) = array else { return Some(array) };
    let declared_at = body.variable(base).declared_at;
    let is_parameter = declared_at == 0;
    let never_changes = assignments[base as usize].count == u32::from(!is_parameter);
    (never_changes && declared_at < body.variable(bound).declared_at).then_some(array)
}
