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

use calls::{HELPERS, Signature};
use fastrand::Rng;
use flags::Flags;
use mu::internal::Form;
use scope::{Block, Id, Variable};
use std::ops::Range;
use style::Style;
use types::Type;

/// The programs of some seeds in one file, so that they share the cost of compiling the library.
pub struct Bundle {
    /// Given N arguments, its `main` runs the program at position N.
    pub text: String,
    pub programs: usize,
    /// Rows of the primitives table that it is sure to use.
    pub forms: Vec<&'static Form>,
}

/// The function at which one program starts.
const START: &str = "function0";

pub fn generate(seeds: Range<u64>) -> Bundle {
    let mut bundle = Bundle { text: String::new(), programs: 0, forms: Vec::new() };
    let mut main = MAIN.to_owned();
    for seed in seeds {
        let mut rng = Rng::with_seed(seed);
        let mut generator = Generator { style: Style::new(&mut rng), rng, ..Generator::default() };
        generator.program();
        let make_unique = |text: String, stem| text.replace(stem, &format!("{stem}{seed}-"));
        let unique = |text| ["Constant", "record", "function"].into_iter().fold(text, make_unique);
        bundle.text += &unique(generator.text);
        bundle.programs += 1;
        bundle.forms.extend(generator.forms);
        main += &unique(format!("  {{\n    break-if count != {}\n    status <- {START} one\n  }}\n", bundle.programs));
    }
    for (name, rest) in HELPERS {
        if bundle.text.contains(&format!(" {name} ")) {
            bundle.text += &format!("fn {name} {rest}\n");
        }
    }
    bundle.text += &(main + "  return status\n}\n");
    bundle
}

const MAIN: &str = "\
fn main arguments: (addr array addr array byte) -> _/ebx: int {
  var count: int <- length arguments
  var first: (addr addr array byte) <- index arguments, 0
  var name: (addr array byte) <- copy *first
  var one: int <- length name
  one <- divide one
  var status: int <- copy 0
";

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
