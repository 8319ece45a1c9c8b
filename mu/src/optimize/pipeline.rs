//! The order of the passes.

use super::context::Context;
use super::duplicate::compacted;
use super::ir::flow::Flow;
use super::ir::{Function, Test, text, verify};
use super::passes::{
    branches, constants, dead, hoist, inline, literals, multiply, numbering, peel, promote, ranges, rebase, recursion,
    reindex, returns, rotate, selects, sink, tail, thread, unroll, version,
};
use crate::body::FunctionId;

/// What `Options::dump_after` and `Options::broken_pass` may name, in the order of their first runs.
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
        let mut it = Pipeline { context, function: super::build::build(context, id), dump: None };
        it.pass("build", |_| {});
        it.pass("promote", promote::run);
        it.tidy();
        if it.pass("inline", |function| inline::run(function, context)) {
            it.tidy();
        }
        if it.pass("promote", promote::run) {
            it.tidy();
        }
        it.pass("constants", constants::run);
        it.decide();
        it.thread();
        context.publish(compacted(&it.function));
        it.dump
    }

    /// The passes that make a function faster but larger, and ready for the machine.
    pub fn refine(context: &'a Context<'a>, id: FunctionId) -> Self {
        let function = context.simplified(id).expect("every function has been simplified").clone();
        let mut it = Pipeline { context, function, dump: None };
        if it.pass("returns", returns::run) {
            it.pass("branches", branches::run);
        }
        if context.is_recursive(id) {
            it.improve_recursion();
        }
        if it.pass("selects", selects::run) {
            it.pass("branches", branches::run);
            it.pass("selects", selects::run);
            it.tidy();
        }
        let has_loops = !Flow::of(&it.function).loops.is_empty();
        if has_loops && it.pass("rotate", rotate::run) {
            it.tidy();
            if it.pass("thread", thread::run) {
                it.tidy();
            }
        }
        it.pass("divide", |function| ranges::run(function, true));
        it.tidy();
        if has_loops {
            it.improve_loops();
        }
        it.pass("multiply", multiply::run);
        it.pass("sink", sink::run);
        it.pass("reindex", reindex::run);
        it.pass("dead", dead::run);
        it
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
        if options.broken_pass.as_deref() == Some(name)
            && !self.context.program.function(self.function.id()).is_in_library
        {
            miscompile(&mut self.function);
        }
        if options.verify_passes {
            self.context.insist(&self.function, name, verify::verify(&self.function));
        }
        if options.dump_after.as_deref() == Some(name) {
            self.dump = Some(text::show(&self.function, self.context.labels));
        }
        result
    }
}

/// Makes a mistake that the verifier cannot see: every signed comparison is off by one.
fn miscompile(function: &mut Function) {
    for value in function.values_in(&function.blocks()) {
        if let Some(test) = function.op(value).test().filter(|test| test.code >= Test::LESS.code) {
            function.set_op(value, function.op(value).with_test(Test { code: test.code ^ 2, ..test }));
        }
    }
}
