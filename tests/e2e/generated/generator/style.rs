//! The habits of one program. Each has only some features, and so has much of each: that finds more than an even mix.

use super::Generator;
use super::control::{PLAIN_STATEMENTS, SHAPES, STATEMENTS, Statement};
use fastrand::Rng;
use mu::internal::{FORMS, Form};

/// One call of SubX makes `-O` wary of a whole bundle, so only some runs of this many seeds have any.
const SEEDS_PER_RUN: u64 = 8;
const RUNS_PER_RUN_WITH_SUBX: u64 = 8;

#[derive(Clone, Default)]
pub struct Style {
    /// Each as often as its weight.
    pub statements: Vec<Statement>,
    pub forms: Vec<&'static Form>,
    /// The values of the program's constants. Other numbers lie near them, so that comparisons meet their edge cases.
    pub constants: Vec<i32>,
    pub calls_subx: bool,
    // The rest are percentages.
    pub risk: u32,
    pub named_registers: u32,
    /// Of initial values, those that the optimizer cannot know.
    pub opaque_values: u32,
    /// Of observations, those that print at once. The others only change a checksum, which hinders no optimization.
    pub printing: u32,
    pub memory_operands: u32,
    pub dead_statements: u32,
}

impl Style {
    pub fn new(seed: u64, rng: &mut Rng) -> Style {
        let mut statements = vec![STATEMENTS[0].1];
        for &(weight, statement) in STATEMENTS {
            statements.extend(std::iter::repeat_n(statement, weight * rng.usize(..3)));
        }
        for _ in 0..rng.u32(..4) {
            statements.extend(std::iter::repeat_n(SHAPES[rng.usize(..SHAPES.len())], rng.usize(2..8)));
        }
        let share = rng.u32(10..100);
        let mut forms: Vec<_> = FORMS.iter().filter(|_| rng.u32(..100) < share).collect();
        forms.extend(rng.choice(FORMS));
        let constants = (0..3).map(|_| notable_number(rng)).collect();
        let mut one_of = |choices: &[u32]| choices[rng.usize(..choices.len())];
        Style {
            statements,
            forms,
            constants,
            calls_subx: seed / SEEDS_PER_RUN % RUNS_PER_RUN_WITH_SUBX == 1,
            risk: one_of(&[0, 0, 2, 5, 15]),
            named_registers: one_of(&[0, 20, 50, 95]),
            opaque_values: one_of(&[10, 60, 90]),
            printing: one_of(&[0, 5, 30]),
            memory_operands: one_of(&[10, 30, 60]),
            dead_statements: one_of(&[0, 0, 5, 25]),
        }
    }

    pub fn of_vector_loops(seed: u64, rng: &mut Rng) -> Style {
        let statements = vec![
            Generator::vector_loop,
            Generator::vector_loop,
            Generator::loop_nest,
            Generator::walk_in_step,
            Generator::recurrence,
        ];
        Style { statements, dead_statements: 0, ..Style::new(seed, rng) }
    }

    /// For a function that neither prints nor fails, with which an optimizer may do most.
    pub fn plain(&self) -> Style {
        Style { statements: PLAIN_STATEMENTS.into(), risk: 0, printing: 0, ..self.clone() }
    }
}

pub fn notable_number(rng: &mut Rng) -> i32 {
    match rng.u32(..10) {
        0..4 => rng.i32(-3..12),
        4 => rng.i32(-300..300),
        5 | 6 => (1i32 << rng.u32(..32)).wrapping_sub(rng.i32(0..2)),
        7 => (-1i32 << rng.u32(..32)).wrapping_add(rng.i32(-1..2)),
        8 => i32::MAX.wrapping_add(rng.i32(-2..4)),
        _ => rng.i32(..),
    }
}
