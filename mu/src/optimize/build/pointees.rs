//! Which words each addr may point at. A store to an element of an array of numbers cannot change a record's field.

use crate::check::body::{Action, Body, Home, Place, Statement, Variable};
use crate::optimize::ir::Regions;
use crate::program::primitives::Operation;

/// For each variable, the regions of a word that is reached through it.
pub fn pointees(body: &Body) -> Vec<Regions> {
    let mut regions = vec![Regions::empty(); body.variables.len()];
    for statement in &body.statements {
        for id in body.outputs(statement).iter().filter_map(|output| output.place.variable()) {
            regions[id as usize] |= pointed_at_by(body, statement);
        }
    }
    for (variable, regions) in body.variables.iter().zip(&mut regions) {
        // Only a register variable gets all its values as the output of a statement.
        let is_followed = matches!(variable.home, Home::Named { .. } | Home::Automatic) && !regions.is_empty();
        let is_addr_of_number = matches!(variable.type_text, b"(addr int)" | b"(addr float)");
        if !(is_followed && is_addr_of_number) {
            *regions = if may_point_at_number(variable) { Regions::WORDS } else { Regions::FIELDS };
        }
    }
    regions
}

/// What the addr that a statement gives may point at. For most statements, that is any word.
fn pointed_at_by(body: &Body, statement: &Statement) -> Regions {
    let Action::Primitive { form, .. } = statement.action else { return Regions::WORDS };
    match form.operation {
        Operation::Index | Operation::IndexByOffset => Regions::ELEMENTS,
        Operation::Get => Regions::FIELDS,
        Operation::Copy if body.inouts(statement)[0].place == Place::Literal(0) => Regions::empty(),
        _ => Regions::WORDS,
    }
}

/// Errs towards yes, however the type is spelled. A name that starts with `_` is a type parameter.
fn may_point_at_number(variable: &Variable) -> bool {
    let mut words = variable.type_text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    words.any(|word| matches!(word, b"int" | b"float" | [b'_', ..]))
}
