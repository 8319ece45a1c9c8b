//! Shares the program's functions out among threads, and translates them directly.

use rayon::prelude::*;
use subx::Diagnostic;

use super::worker::Worker;
use crate::check::body::FunctionId;
use crate::link::{Reach, Symbols};
use crate::options::Settings;
use crate::writer::marks::Marks;
use crate::writer::unit::{Labels, Piece};

/// About this much source makes a batch, whose text then stays in the cache until it is assembled.
const BATCH_BYTES: usize = 64 << 10;
/// A task cannot be shared once it has started, so a long one would leave the other threads idle at the end.
const BATCHES_PER_TASK: usize = 4;

#[derive(Clone, Copy)]
pub struct Pipeline<'p> {
    pub symbols: &'p Symbols<'p>,
    pub labels: &'p Labels,
    pub settings: &'p Settings,
    pub marks: Marks,
    /// A declaration was refused, so bodies are read only for their errors.
    pub only_checks: bool,
}

impl<'p> Pipeline<'p> {
    /// Adds the program's functions to `stretches`, and returns the library's. So does `optimize`.
    pub fn translate<T: Send>(
        self,
        reach: &mut Reach,
        finish: &(impl Fn(&[u8]) -> T + Sync),
        stretches: &mut Vec<T>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Piece> {
        let batches = self.for_each_batch(diagnostics, |worker, batch| {
            worker.text.clear();
            batch.iter().for_each(|&function| worker.translate(function));
            (finish(&worker.text), std::mem::take(&mut worker.translator.callees))
        });
        for (stretch, callees) in batches {
            stretches.push(stretch);
            reach.add_callees(callees);
        }
        let mut worker = Worker::new(self);
        let mut library = Vec::new();
        while let Some(function) = reach.next_function() {
            worker.translate(function);
            reach.add_callees(worker.translator.callees.drain(..));
            library.push(Piece { function, text: std::mem::take(&mut worker.text), callees: Vec::new() });
        }
        diagnostics.append(&mut worker.diagnostics);
        library
    }

    /// Works through the program's own functions. One batch alone starts no threads.
    pub fn for_each_batch<T: Send>(
        self,
        diagnostics: &mut Vec<Diagnostic>,
        work: impl Fn(&mut Worker<'p>, &[FunctionId]) -> T + Sync,
    ) -> Vec<T> {
        let program = self.symbols.program;
        let own = (0..).zip(&program.functions).filter(|(_, function)| function.has_body && !function.is_in_library);
        let own: Vec<FunctionId> = own.map(|(id, _)| id).collect();
        let file_starts: Vec<usize> = (program.files.iter())
            .scan(0, |total, file| Some(std::mem::replace(total, *total + file.text.len())))
            .collect();
        let batch_of = |id: FunctionId| {
            let span = program.function(id).span;
            (file_starts[span.file as usize] + span.start as usize) / BATCH_BYTES
        };
        let batches: Vec<&[FunctionId]> = own.chunk_by(|&a, &b| batch_of(a) == batch_of(b)).collect();
        let run = |worker: &mut Worker<'p>, batch: &&[FunctionId]| {
            (work(worker, batch), std::mem::take(&mut worker.diagnostics))
        };
        let results: Vec<_> = match batches[..] {
            [] | [_] => batches.iter().map(|batch| run(&mut Worker::new(self), batch)).collect(),
            _ => batches.par_iter().with_max_len(BATCHES_PER_TASK).map_init(|| Worker::new(self), run).collect(),
        };
        let (results, found): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        diagnostics.extend(found.into_iter().flatten());
        results
    }
}
