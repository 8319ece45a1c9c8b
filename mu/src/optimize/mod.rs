//! The optimizing way through the compiler. `docs/optimizer.md` describes it.
//!
//! It takes checked bodies and gives SubX text that behaves as the direct translation does. The result depends on the
//! program alone, however many threads share the work.

mod alias;
mod build;
mod context;
mod duplicate;
mod inspection;
mod ir;
mod machine;
mod passes;
mod pipeline;
mod ssa;

use rayon::prelude::*;

use self::context::Context;
pub use self::inspection::Inspection;
pub use self::pipeline::PASSES;
use self::pipeline::PassManager;
use crate::check::body::FunctionId;
use crate::program::Program;
use crate::writer::unit::{Labels, Piece, Reached};

/// A program with fewer statements than this is optimized on one thread.
const FEWEST_STATEMENTS_FOR_THREADS: usize = 4000;

/// Takes every function that the program may reach, in order of id, and gives pieces in that order. A function that is
/// not exposed and that no piece calls needs none. If `options.dump_after` names a pass, the pieces hold the
/// intermediate form after it instead of SubX.
pub fn translate(program: &Program, labels: &Labels, functions: &[Reached], options: &Inspection) -> Vec<Piece> {
    let context = &Context::new(program, labels, functions, options);
    let is_large = functions.iter().map(|it| it.body.statements.len()).sum::<usize>() >= FEWEST_STATEMENTS_FOR_THREADS;
    let mut dumps = Vec::new();
    for batch in &context.batches {
        dumps.extend(map(is_large, batch, |id| (id, PassManager::simplify(context, id))));
    }
    if options.dump_after.is_some() {
        dumps.retain(|&(id, _)| !program.function(id).is_in_library);
        dumps.sort();
        let piece = |(function, dump): (FunctionId, Option<String>)| {
            let refined = PassManager::refine(context, function);
            // A function that the pass did not apply to is shown as it ends up.
            let text = refined.dump.or(dump).unwrap_or_else(|| context.show(&refined.function));
            Piece { function, text: text.into_bytes(), callees: Vec::new() }
        };
        return dumps.into_iter().map(piece).collect();
    }
    let generate = |id| (id, machine::generate(&PassManager::refine(context, id).function, context));
    let is_called = still_called(context, functions);
    let mut emitted = Vec::new();
    for batch in &context.batches {
        let called: Vec<FunctionId> = batch.iter().copied().filter(|&id| is_called[id as usize]).collect();
        emitted.extend(map(is_large, &called, generate));
    }
    emitted.sort_by_key(|&(id, _)| id);
    machine::into_pieces(context, emitted)
}

fn map<T: Send>(in_parallel: bool, ids: &[FunctionId], work: impl Fn(FunctionId) -> T + Sync) -> Vec<T> {
    if in_parallel && ids.len() > 1 {
        ids.par_iter().map(|&id| work(id)).collect()
    } else {
        ids.iter().map(|&id| work(id)).collect()
    }
}

/// For each function, whether it is exposed, or an exposed one still reaches it after inlining.
fn still_called(context: &Context, functions: &[Reached]) -> Vec<bool> {
    let mut is_called = vec![false; context.program.functions.len()];
    let mut pending: Vec<FunctionId> = functions.iter().filter(|it| it.is_exposed).map(|it| it.function).collect();
    while let Some(id) = pending.pop() {
        if let Some(function) = context.simplified(id)
            && !is_called[id as usize]
        {
            is_called[id as usize] = true;
            pending.extend(function.all_values().into_iter().filter_map(|value| function.callee_of(value)));
        }
    }
    is_called
}
