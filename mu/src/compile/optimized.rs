//! The way through the optimizer, which wants every checked function at once.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use subx::Diagnostic;

use super::has_error;
use super::pipeline::Pipeline;
use super::worker::Worker;
use crate::link::Reach;
use crate::optimize;
use crate::program::runtime::Routine;
use crate::writer::unit::{Callee, Piece, Reached};

const PIECES_PER_STRETCH: usize = 128;

impl<'p> Pipeline<'p> {
    pub fn optimize<T: Send>(
        self,
        reach: &mut Reach,
        finish: &(impl Fn(&[u8]) -> T + Sync),
        stretches: &mut Vec<T>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Piece> {
        let program = self.symbols.program;
        let functions = self.check_all_within_reach(diagnostics);
        if has_error(diagnostics) {
            return Vec::new();
        }
        let inspection = optimize::Inspection {
            dump_after: self.settings.dump_after.clone(),
            verify_passes: self.settings.verify_passes,
        };
        let (library, own): (Vec<_>, Vec<_>) = optimize::translate(program, self.labels, &functions, &inspection)
            .into_iter()
            .partition(|piece| program.function(piece.function).is_in_library);
        own.iter().flat_map(|piece| &piece.callees).for_each(|&callee| reach.add_callee(callee));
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
            let piece = library.remove(&function);
            piece.iter().flat_map(|piece| &piece.callees).for_each(|&callee| reach.add_callee(callee));
            reached.extend(piece);
        }
        reached
    }

    /// The program's functions, and those of the library that they or any [`Routine`] may reach.
    fn check_all_within_reach(self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Reached<'p>> {
        let mut reach = Reach::new(self.symbols, self.settings.entry_label().as_bytes());
        Routine::ALL.iter().for_each(|&(routine, _)| reach.add_callee(Callee::Routine(routine)));
        let batches = self.for_each_batch(diagnostics, |worker, batch| {
            batch.iter().filter_map(|&function| worker.check_and_keep(function)).collect::<Vec<_>>()
        });
        let mut functions: Vec<_> = batches.into_iter().flatten().collect();
        functions
            .iter()
            .flat_map(|reached| reached.body.callees())
            .for_each(|id| reach.add_callee(Callee::Function(id)));
        let mut worker = Worker::new(self);
        while let Some(function) = reach.next_function() {
            if let Some(reached) = worker.check_and_keep(function) {
                reached.body.callees().for_each(|id| reach.add_callee(Callee::Function(id)));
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
