//! The order of the passes.

use super::build::build;
use super::context::Context;
use super::duplicate::compacted;
use super::ir::flow::Flow;
use super::ir::{Function, verify};
use super::passes::{self, Pass, inline};
use crate::check::body::FunctionId;

const BUILD: &str = "build";
const INLINE: &str = "inline";

/// The names of the steps whose output can be shown: the two that need the whole program, and then all other passes.
pub const PASSES: [&str; 2 + passes::ALL.len()] = {
    let mut names = [BUILD; 2 + passes::ALL.len()];
    names[1] = INLINE;
    let mut index = 0;
    while index < passes::ALL.len() {
        names[2 + index] = passes::ALL[index].name;
        index += 1;
    }
    names
};

/// Threading one block may show that the next can be threaded.
const THREADING_ROUNDS: usize = 3;
/// Flattening a loop may let the one around it be flattened.
const FLATTENING_ROUNDS: usize = 3;
/// Removed instructions leave gaps, and new ones lie far from their blocks. Once a function outgrows the cache, a fresh
/// copy costs less than the passes save on it.
const FEWEST_GAPS_CLOSED: usize = 4096;
const INSTRUCTIONS_PER_GAP: usize = 6;

/// One function on its way through the passes.
pub struct PassManager<'a> {
    context: &'a Context<'a>,
    pub function: Function,
    /// The function after the latest run of the pass that the options name.
    pub dump: Option<String>,
}

impl<'a> PassManager<'a> {
    /// Makes a function as small as it can be, and publishes it for its callers to inline. Gives the dump.
    pub fn simplify(context: &'a Context<'a>, id: FunctionId) -> Option<String> {
        let mut manager = PassManager { context, function: build(context, id), dump: None };
        manager.inspect(BUILD);
        manager.run(passes::PROMOTE);
        manager.tidy();
        let has_inlined = inline::run(&mut manager.function, context);
        manager.inspect(INLINE);
        if has_inlined {
            manager.tidy();
        }
        manager.run_and_tidy(passes::PROMOTE);
        manager.run(passes::CONSTANTS);
        manager.decide();
        manager.thread();
        context.publish(compacted(&manager.function));
        manager.dump
    }

    /// The passes that make a function faster but larger, and ready for the machine.
    pub fn refine(context: &'a Context<'a>, id: FunctionId) -> Self {
        let function = context.simplified(id).expect("every function has been simplified").clone();
        let mut manager = PassManager { context, function, dump: None };
        if manager.run(passes::RETURNS) {
            manager.run(passes::BRANCHES);
        }
        if context.is_recursive(id) {
            manager.improve_recursion();
        }
        manager.run_and_tidy(passes::CASES);
        manager.run_and_tidy(passes::COPIES);
        if manager.run(passes::SELECTS) {
            manager.run(passes::BRANCHES);
            manager.run(passes::SELECTS);
            manager.tidy();
        }
        let has_loops = !Flow::of(&manager.function).loops.is_empty();
        if has_loops && manager.run_and_tidy(passes::ROTATE) {
            manager.run_and_tidy(passes::THREAD);
        }
        if has_loops {
            manager.flatten();
        }
        manager.run(passes::DIVIDE);
        manager.tidy();
        if has_loops {
            manager.improve_loops();
        }
        manager.run_and_tidy(passes::WIDEN);
        manager.run_and_tidy(passes::BYTES);
        if has_loops {
            manager.tune_loops();
        }
        manager.run(passes::REASSOCIATE);
        manager.run(passes::MULTIPLY);
        manager.run(passes::SINK);
        manager.run(passes::REINDEX);
        manager.run(passes::DEAD);
        manager.run(passes::SWITCH);
        manager.run(passes::PIN);
        manager
    }

    fn improve_recursion(&mut self) {
        let has_new_loop = self.run(passes::TAIL);
        if self.run(passes::RECURSION) || has_new_loop {
            self.tidy();
            self.decide();
            self.thread();
        }
    }

    fn flatten(&mut self) -> bool {
        let mut rounds = 0;
        while rounds < FLATTENING_ROUNDS && self.run_and_tidy(passes::FLATTEN) {
            self.tidy();
            self.run_and_tidy(passes::PROMOTE);
            rounds += 1;
        }
        rounds > 0
    }

    /// Takes out of loops what need not be in them.
    fn improve_loops(&mut self) {
        self.run(passes::HOIST);
        if self.run(passes::GUARD) {
            self.run(passes::NUMBERING);
            self.decide();
            self.run(passes::HOIST);
        }
        // Hoisting may have made a loop small enough.
        if self.flatten() {
            self.run(passes::HOIST);
        }
        if self.run_and_tidy(passes::PEEL) {
            self.run(passes::HOIST);
        }
        self.run(passes::NUMBERING);
        self.decide();
        if self.run_and_tidy(passes::OUTER) {
            self.run(passes::HOIST);
            self.decide();
        }
        if self.run_and_tidy(passes::VERSION) {
            self.run(passes::HOIST);
            self.decide();
        }
        self.run_and_tidy(passes::VECTORIZE);
    }

    fn tune_loops(&mut self) {
        self.run_and_tidy(passes::RECURRENCES);
        let has_fewer_counters = self.run(passes::COUNTERS);
        if self.run(passes::REBASE) && has_fewer_counters {
            self.tidy();
        }
        self.run_and_tidy(passes::RELAY);
        if self.run_and_tidy(passes::UNROLL) {
            self.decide();
        }
        self.run(passes::LITERALS);
    }

    fn thread(&mut self) {
        for _ in 0..THREADING_ROUNDS {
            if !self.run(passes::THREAD) {
                break;
            }
            self.decide();
        }
    }

    /// Settles the tests whose outcome is known.
    fn decide(&mut self) {
        self.run(passes::RANGES);
        self.run(passes::BRANCHES);
        self.tidy();
    }

    /// Clears up after a pass that copies code or leaves it unused.
    fn tidy(&mut self) {
        self.run(passes::NUMBERING);
        self.run(passes::DEAD);
        self.run(passes::BRANCHES);
        if self.function.removed_count() > FEWEST_GAPS_CLOSED.max(self.function.size() / INSTRUCTIONS_PER_GAP) {
            self.function = compacted(&self.function);
        }
    }

    /// Tells whether the pass has changed anything.
    fn run(&mut self, pass: Pass) -> bool {
        let has_changed = (pass.run)(&mut self.function);
        self.inspect(pass.name);
        has_changed
    }

    fn run_and_tidy(&mut self, pass: Pass) -> bool {
        let has_changed = self.run(pass);
        if has_changed {
            self.tidy();
        }
        has_changed
    }

    fn inspect(&mut self, pass: &str) {
        let options = self.context.options;
        if options.verify_passes {
            self.context.insist(&self.function, pass, verify::verify(&self.function));
        }
        if options.dump_after.as_deref() == Some(pass) {
            self.dump = Some(self.context.show(&self.function));
        }
    }
}
