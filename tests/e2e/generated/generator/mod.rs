//! Takes a seed, and returns a valid Mu program whose output and errors any correct compiler must agree on.
//!
//! So the program ends soon, shows no address, and never branches on a flag that x86 leaves undefined. It may fail a
//! run-time check. Statements are made on demand: asking for an operand writes whatever lines are needed to reach one.

mod calls;
mod control;
mod flags;
mod functions;
mod kernels;
mod loops;
mod objects;
mod observe;
mod places;
mod primitives;
mod scope;
mod style;
mod types;
mod values;

use calls::Signature;
use fastrand::Rng;
use flags::Flags;
use mu::internal::Form;
use scope::{Block, Id, Variable};
use style::Style;
use types::Type;

pub struct Program {
    pub text: String,
    /// Rows of the primitives table that it is sure to use.
    pub forms: Vec<&'static Form>,
}

pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let mut generator = Generator { style: Style::new(&mut rng), rng, ..Generator::default() };
    generator.program();
    Program { text: generator.text, forms: generator.forms }
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    style: Style,
    text: String,
    forms: Vec<&'static Form>,
    names_made: usize,
    /// The types of each record's fields.
    records: Vec<Vec<Type>>,
    callees: Vec<Signature>,

    // The rest describes the point that the current function has reached.
    function: Signature,
    blocks: Vec<Block>,
    variables: Vec<Variable>,
    /// Variables that a statement in the making will use, so that no declaration may hide them.
    held: Vec<Id>,
    flags: Flags,
    /// Whether operands must be reached without changing the flags.
    keeps_flags: bool,
    /// At most how often a line here runs in one call.
    repeats: usize,
    statements_left: usize,
    recursive_calls_left: usize,
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// Whether to leave out a guard, so that a check may fail.
    fn takes_risk(&mut self) -> bool {
        self.chance(self.style.risk)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn new_name(&mut self, stem: &str) -> String {
        self.names_made += 1;
        format!("{stem}{}", self.names_made)
    }

    /// Writes a line that keeps the flags.
    fn line(&mut self, text: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n("  ", self.blocks.len()));
        self.text.push_str(text.as_ref().trim_end());
        self.text.push('\n');
        self.function.cost += self.repeats;
    }

    /// Writes a line after which only these flags are defined.
    fn line_leaving(&mut self, flags: Flags, text: impl AsRef<str>) {
        self.line(text);
        self.flags = flags;
    }
}
