//! Which words each addr may point at. A store to an element of an array of numbers cannot change a record's field.

use crate::check::body::{Action, Body, Home, Place, Statement};
use crate::optimize::ir::Regions;
use crate::program::layout::Sequence;
use crate::program::primitives::Operation;
use crate::program::types::{Base, Type};
use crate::syntax::types::Constructor::Addr;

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
        let is_addr_of_number = matches!(variable.ty.inside(Addr), Some(Type::INT | Type::FLOAT));
        if !(is_followed && is_addr_of_number) {
            *regions = if may_point_at_element(variable.ty) { Regions::WORDS } else { Regions::FIELDS };
        }
    }
    regions
}

/// What the addr that a statement gives may point at. For most statements, that is any word.
fn pointed_at_by(body: &Body, statement: &Statement) -> Regions {
    let Action::Primitive { form, .. } = statement.action else { return Regions::WORDS };
    match form.operation {
        Operation::Get | Operation::Index(Sequence::Field) => Regions::FIELDS,
        Operation::Index(_) | Operation::IndexByOffset => Regions::ELEMENTS,
        Operation::Copy if body.inouts(statement)[0].place == Place::Literal(0) => Regions::empty(),
        _ => Regions::WORDS,
    }
}

/// Whether an addr of this type may lead into [`Regions::ELEMENTS`].
fn may_point_at_element(ty: Type) -> bool {
    matches!(ty.base, Base::Int | Base::Float | Base::Parameter(_)) || ty.inner().mentions_addr()
}
