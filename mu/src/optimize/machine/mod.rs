//! From the intermediate form to SubX: selection, coalescing, register allocation, layout and emission.

mod allocate;
mod check;
mod coalesce;
mod code;
mod convention;
mod emit;
mod frame;
mod late;
mod layout;
mod liveness;
mod prologues;
mod select;

use self::convention::Convention;
pub use self::emit::{Emitted, into_pieces};
use self::frame::Frame;
use self::late::{LateDepth, late_depths};
use super::context::Context;
use super::ir::flow::Flow;
use super::ir::table::Table;
use super::ir::{Block, Function};
use crate::syntax::register::RegisterSet;
use crate::writer::unit::Callee;

/// A function's control flow, which stays as it is from selection on.
struct ControlFlow<'a> {
    function: &'a Function,
    flow: &'a Flow,
    frequency: Table<Block, f32>,
    is_cold: Table<Block, bool>,
    late_depths: Table<Block, LateDepth>,
}

impl<'a> ControlFlow<'a> {
    fn of(function: &'a Function, flow: &'a Flow) -> Self {
        let (frequency, is_cold) = (flow.frequencies(function), flow.cold_blocks(function));
        ControlFlow { function, flow, frequency, is_cold, late_depths: late_depths(function, flow) }
    }
}

/// No edge may go from a branch to a block with several predecessors.
pub fn generate(function: &Function, context: &Context) -> Emitted {
    let flow = &Flow::of(function);
    let control = ControlFlow::of(function, flow);
    let mut code = select::select(&control, context);
    coalesce::coalesce(&mut code, &control);
    let spill_words = allocate::allocate(&mut code, &control);
    if context.options.verify_passes {
        context.insist(function, "allocate", check::check(&code, &control));
    }
    let convention = Convention::of(context, Callee::Function(function.id()));
    let results: RegisterSet = convention.results.iter().copied().collect();
    context.publish_clobbers(function.id(), results | code.written().within(convention.clobbers));
    let frame = Frame::new(&control, &code, &convention, spill_words);
    emit::emit(context, &control, &code, &frame, &layout::lay_out(&code, &control, &frame))
}
