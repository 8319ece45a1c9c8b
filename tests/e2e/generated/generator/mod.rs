//! Takes a seed, and returns a valid Mu program whose output and errors any correct compiler must agree on.
//!
//! So the program ends soon, shows no address, and never branches on a flag that x86 leaves undefined. It may fail a
//! run-time check. Statements are made on demand: asking for an operand writes whatever lines are needed to reach one.
//!
//! `STATEMENTS` and `SHAPES` in control.rs list what a statement may be. To add a kind, give it a method and a row there.

mod addresses;
mod arrays;
mod calls;
mod control;
mod dispatch;
mod flags;
mod functions;
mod heap;
mod helpers;
mod idioms;
mod inlined;
mod kernels;
mod library;
mod loops;
mod machines;
mod names;
mod nests;
mod objects;
mod observe;
mod paths;
mod places;
mod primitives;
mod recurrences;
mod scope;
mod sizes;
mod style;
mod subx;
mod types;
mod values;
mod vectors;

use calls::Signature;
use fastrand::Rng;
use flags::Flags;
use mu::internal::Form;
use scope::{Block, Id, Variable};
use std::mem::take;
use std::ops::Range;
use style::Style;
use types::Type;

/// The programs of some seeds in one file, so that they share the cost of compiling the library.
pub struct Bundle {
    /// Given N arguments, its `main` runs the program at position N.
    pub text: String,
    pub programs: usize,
    /// How many of them have a statement that allocates.
    pub allocating_programs: usize,
    /// Rows of the primitives table that it is sure to use.
    pub forms: Vec<&'static Form>,
}

/// The function at which one program starts.
const START: &str = "function0";

pub fn generate(seeds: Range<u64>) -> Bundle {
    generate_with(seeds, Style::new)
}

/// Programs that consist mostly of loops over arrays.
pub fn generate_vector_loops(seeds: Range<u64>) -> Bundle {
    generate_with(seeds, Style::of_vector_loops)
}

fn generate_with(seeds: Range<u64>, style: fn(u64, &mut Rng) -> Style) -> Bundle {
    let mut bundle = Bundle { text: String::new(), programs: 0, allocating_programs: 0, forms: Vec::new() };
    let mut main = MAIN.to_owned();
    for seed in seeds {
        let mut rng = Rng::with_seed(seed);
        let mut generator = Generator { style: style(seed, &mut rng), rng, ..Generator::default() };
        generator.program();
        let make_unique = |text: String, stem| text.replace(stem, &format!("{stem}{seed}-"));
        let unique = |text| ["Constant", "record", "function"].into_iter().fold(text, make_unique);
        let allocates = |verb| matches!(verb, "allocate" | "populate" | "populate-stream" | "litter");
        bundle.allocating_programs += usize::from(generator.text.split_whitespace().any(allocates));
        bundle.text += &unique(generator.text + &generator.asides);
        bundle.programs += 1;
        bundle.forms.extend(generator.forms);
        main += &unique(format!("  {{\n    break-if count != {}\n    status <- {START} one\n  }}\n", bundle.programs));
    }
    if bundle.text.contains(" subx-") {
        bundle.text += subx::SIGS;
    }
    bundle.text += &helpers::helpers_for(&bundle.text);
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
    /// Declarations that statements have asked for, to follow the program.
    asides: String,
    forms: Vec<&'static Form>,
    names_made: usize,
    /// The types of each record's fields.
    records: Vec<Vec<Type>>,
    callees: Vec<Signature>,
    called: Vec<String>,
    has_odd_names: bool,

    // The rest describes the point that the current function has reached.
    function: Signature,
    indentation: usize,
    blocks: Vec<Block>,
    variables: Vec<Variable>,
    /// Variables that a statement in the making will use, so that no declaration may hide them.
    held: Vec<Id>,
    flags: Flags,
    /// Whether operands must be reached without changing the flags.
    keeps_flags: bool,
    /// At most how often a line here runs in one call.
    repeats: usize,
    /// The kinds of the statements in the making, outermost first.
    unfinished: Vec<control::Statement>,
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
        let text = text.as_ref().trim_end();
        self.indentation -= usize::from(text.starts_with('}'));
        self.text.extend(std::iter::repeat_n("  ", self.indentation));
        self.text.push_str(text);
        self.text.push('\n');
        self.indentation += usize::from(text.ends_with('{'));
        self.function.cost += self.repeats;
    }

    /// Writes whole lines, after which no flag is defined. The scope does not learn of what they declare.
    fn lines(&mut self, text: impl AsRef<str>) {
        text.as_ref().lines().for_each(|line| self.line(line.trim_start()));
        self.flags = Flags::NONE;
    }

    /// Writes a declaration of its own, in the middle of a function.
    fn aside(&mut self, write: impl FnOnce(&mut Self)) {
        let (text, indentation, flags) = (take(&mut self.text), take(&mut self.indentation), self.flags);
        write(self);
        self.asides += &self.text;
        (self.text, self.indentation, self.flags) = (text, indentation, flags);
    }

    /// Writes a line after which only these flags are defined.
    fn line_leaving(&mut self, flags: Flags, text: impl AsRef<str>) {
        self.line(text);
        self.flags = flags;
    }
}
