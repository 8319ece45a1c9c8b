//! The order of the passes.

use super::context::Context;
use super::duplicate::compacted;
use super::ir::flow::Flow;
use super::ir::{Function, text, verify};
use super::passes::{
    branches, constants, dead, hoist, inline, literals, multiply, numbering, peel, promote, ranges, rebase, recursion,
    reindex, returns, rotate, selects, sink, tail, thread, unroll, version,
};
use crate::check::body::FunctionId;

/// What `Inspection::dump_after` may name, in the order of their first runs.
#[rustfmt::skip]
pub const PASSES: [&str; 24] = [
    "build", "promote", "numbering", "dead", "branches", "inline", "constants", "ranges", "thread",
    "returns", "tail", "recursion", "selects", "rotate", "divide",
    "hoist", "peel", "version", "rebase", "unroll", "literals",
    "multiply", "sink", "reindex",
];

/// Threading one block may show that the next can be threaded.
const THREADING_ROUNDS: usize = 3;

pub struct Pipeline<'a> {
    context: &'a Context<'a>,
    pub function: Function,
    /// The function after the latest run of the pass that the options name.
    pub dump: Option<String>,
}

impl<'a> Pipeline<'a> {
    /// Makes a function as small as it can be, and publishes it for its callers to inline.
    pub fn simplify(context: &'a Context<'a>, id: FunctionId) -> Option<String> {
        let mut pipeline = Pipeline { context, function: super::build::build(context, id), dump: None };
        pipeline.pass("build", |_| {});
        pipeline.pass("promote", promote::run);
        pipeline.tidy();
        if pipeline.pass("inline", |function| inline::run(function, context)) {
            pipeline.tidy();
        }
        if pipeline.pass("promote", promote::run) {
            pipeline.tidy();
        }
        pipeline.pass("constants", constants::run);
        pipeline.decide();
        pipeline.thread();
        context.publish(compacted(&pipeline.function));
        pipeline.dump
    }

    /// The passes that make a function faster but larger, and ready for the machine.
    pub fn refine(context: &'a Context<'a>, id: FunctionId) -> Self {
        let function = context.simplified(id).expect("every function has been simplified").clone();
        let mut pipeline = Pipeline { context, function, dump: None };
        if pipeline.pass("returns", returns::run) {
            pipeline.pass("branches", branches::run);
        }
        if context.is_recursive(id) {
            pipeline.improve_recursion();
        }
        if pipeline.pass("selects", selects::run) {
            pipeline.pass("branches", branches::run);
            pipeline.pass("selects", selects::run);
            pipeline.tidy();
        }
        let has_loops = !Flow::of(&pipeline.function).loops.is_empty();
        if has_loops && pipeline.pass("rotate", rotate::run) {
            pipeline.tidy();
            if pipeline.pass("thread", thread::run) {
                pipeline.tidy();
            }
        }
        pipeline.pass("divide", |function| ranges::run(function, true));
        pipeline.tidy();
        if has_loops {
            pipeline.improve_loops();
        }
        pipeline.pass("multiply", multiply::run);
        pipeline.pass("sink", sink::run);
        pipeline.pass("reindex", reindex::run);
        pipeline.pass("dead", dead::run);
        pipeline
    }

    fn improve_recursion(&mut self) {
        let has_loop = self.pass("tail", tail::run);
        if self.pass("recursion", recursion::run) || has_loop {
            self.tidy();
            self.decide();
            self.thread();
        }
    }

    fn improve_loops(&mut self) {
        self.pass("hoist", hoist::run);
        if self.pass("peel", peel::run) {
            self.tidy();
            self.pass("hoist", hoist::run);
        }
        self.pass("numbering", numbering::run);
        self.decide();
        if self.pass("version", version::run) {
            self.tidy();
            self.pass("hoist", hoist::run);
            self.decide();
        }
        self.pass("rebase", rebase::run);
        if self.pass("unroll", unroll::run) {
            self.tidy();
            self.decide();
        }
        self.pass("literals", literals::run);
    }

    fn thread(&mut self) {
        for _ in 0..THREADING_ROUNDS {
            if !self.pass("thread", thread::run) {
                break;
            }
            self.decide();
        }
    }

    /// Settles the tests whose outcome is known.
    fn decide(&mut self) {
        self.pass("ranges", |function| ranges::run(function, false));
        self.pass("branches", branches::run);
        self.tidy();
    }

    fn tidy(&mut self) {
        self.pass("numbering", numbering::run);
        self.pass("dead", dead::run);
        self.pass("branches", branches::run);
    }

    fn pass<T>(&mut self, name: &str, run: impl FnOnce(&mut Function) -> T) -> T {
        debug_assert!(PASSES.contains(&name));
        let (result, options) = (run(&mut self.function), self.context.options);
        if options.verify_passes {
            self.context.insist(&self.function, name, verify::verify(&self.function));
        }
        if options.dump_after.as_deref() == Some(name) {
            self.dump = Some(text::show(&self.function, self.context.labels));
        }
        result
    }
}
