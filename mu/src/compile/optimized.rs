//! The way through the optimizer, which wants every checked function at once.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use subx::Diagnostic;

use super::has_error;
use super::pipeline::Pipeline;
use super::worker::Worker;
use crate::check::body::{Action, Body};
use crate::link::Reach;
use crate::optimize;
use crate::program::runtime::Routine;
use crate::writer::unit::{Callee, Piece, Reached};

const PIECES_PER_STRETCH: usize = 128;

/// It records where the next call's return address will lie, and `stop` later returns there with no register restored.
const NEEDS_DIRECT_FRAMES: &[u8] = b"tailor-exit-descriptor";

impl<'p> Pipeline<'p> {
    pub fn optimize<T: Send>(
        self,
        reach: &mut Reach,
        finish: &(impl Fn(&[u8]) -> T + Sync),
        stretches: &mut Vec<T>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Piece> {
        let program = self.symbols.program;
        let checked_before = diagnostics.len();
        let functions = self.check_all_within_reach(diagnostics);
        if has_error(diagnostics) {
            return Vec::new();
        }
        let mut callees = functions.iter().flat_map(|reached| reached.body.callees()).map(|id| program.function(id));
        if callees.any(|callee| callee.name == NEEDS_DIRECT_FRAMES && !callee.has_body) {
            diagnostics.truncate(checked_before);
            return self.translate(reach, finish, stretches, diagnostics);
        }
        let inspection = optimize::Inspection {
            dump_after: self.settings.dump_after.clone(),
            verify_passes: self.settings.verify_passes,
        };
        let (library, own): (Vec<_>, Vec<_>) = optimize::translate(program, self.labels, &functions, &inspection)
            .into_iter()
            .partition(|piece| program.function(piece.function).is_in_library);
        reach.add_callees(own.iter().flat_map(|piece| piece.callees.iter().copied()));
        let finish_all =
            |pieces: &[Piece]| finish(&pieces.iter().map(|piece| &piece.text[..]).collect::<Vec<_>>().concat());
        if own.len() > PIECES_PER_STRETCH {
            stretches.par_extend(own.par_chunks(PIECES_PER_STRETCH).map(finish_all));
        } else {
            stretches.push(finish_all(&own));
        }
        let mut library: FxHashMap<_, _> = library.into_iter().map(|piece| (piece.function, piece)).collect();
        let mut reached = Vec::new();
        while let Some(function) = reach.next_function() {
            if let Some(piece) = library.remove(&function) {
                reach.add_callees(piece.callees.iter().copied());
                reached.push(piece);
            }
        }
        reached
    }

    /// The program's functions, and those of the library that they may reach. The passes may call any [`Routine`] that
    /// does not allocate.
    fn check_all_within_reach(self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Reached<'p>> {
        let mut reach = Reach::new(self.symbols, self.settings);
        let routines = Routine::ALL.iter().map(|&(routine, _)| routine);
        reach.add_callees(routines.filter(|routine| !routine.allocates()).map(Callee::Routine));
        let batches = self.for_each_batch(diagnostics, |worker, batch| {
            batch.iter().filter_map(|&function| worker.check_and_keep(function)).collect::<Vec<_>>()
        });
        let mut functions: Vec<_> = batches.into_iter().flatten().collect();
        reach.add_callees(functions.iter().flat_map(|reached| needs(&reached.body)));
        let mut worker = Worker::new(self);
        while let Some(function) = reach.next_function() {
            if let Some(reached) = worker.check_and_keep(function) {
                reach.add_callees(needs(&reached.body));
                functions.push(reached);
            }
        }
        diagnostics.append(&mut worker.diagnostics);
        functions.sort_by_key(|reached| reached.function);
        for reached in &mut functions {
            let label = self.labels.of(Callee::Function(reached.function));
            reached.is_exposed = reach.exposed.contains(&reached.function)
                || self.symbols.own.names.contains(label)
                || self.symbols.program.function(reached.function).is_test();
        }
        functions
    }
}

fn needs(body: &Body) -> impl Iterator<Item = Callee> {
    body.statements.iter().filter_map(|statement| match statement.action {
        Action::Call(function) => Some(Callee::Function(function)),
        Action::Primitive { form, .. } => form.routine.map(Callee::Routine),
        _ => None,
    })
}
