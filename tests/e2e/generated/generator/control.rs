//! Sequences of statements, conditions, and the jumps that go forward.

use super::{Flags, Generator, START, Type};
use mu::internal::{CONDITIONS, Flags as Effect, Operation, Shape};

pub type Statement = fn(&mut Generator);

/// Each kind with its usual weight.
pub const STATEMENTS: &[(usize, Statement)] = &[
    (24, Generator::some_primitive),
    (8, Generator::arithmetic),
    (4, Generator::chain),
    (3, Generator::paths),
    (3, |it| _ = it.fresh(&Type::Int)),
    (1, |it| _ = it.fresh(&Type::Float)),
    (3, Generator::declare_object),
    (2, Generator::repoint),
    (5, Generator::conditional),
    (3, Generator::alternatives),
    (3, Generator::conditional_copy),
    (2, Generator::distant_branch),
    (2, Generator::early_exit),
    (3, Generator::counted_loop),
    (3, Generator::array_loop),
    (2, Generator::kernel),
    (2, Generator::wild_loop),
    (1, Generator::list_loop),
    (6, Generator::some_call),
    (3, Generator::inlined_call),
    (2, Generator::recursive_call),
    (2, Generator::library_call),
    (3, Generator::observe_something),
    (2, |it| it.dead_block(Generator::body)),
    (2, Generator::subx_call),
];

/// Longer shapes. A program has only a few of these kinds.
pub const SHAPES: &[Statement] = &[
    Generator::vector_loop,
    Generator::vector_loop,
    Generator::vector_loop,
    Generator::loop_nest,
    Generator::walk_in_step,
    Generator::recurrence,
    Generator::rotate,
    Generator::byte_swap,
    Generator::quotient_and_remainder,
    Generator::word_of_bytes,
    Generator::small_array_loops,
    Generator::dispatch,
    Generator::machine,
    Generator::relay,
    Generator::aliased_handles,
    Generator::orphaned_array,
    Generator::orphaned_tree,
    Generator::large_variable,
    Generator::large_variable,
    Generator::wide_record,
    Generator::crowd,
    Generator::address_as_number,
    Generator::address_distance,
    Generator::odd_names,
    Generator::system_call,
    Generator::text_stream,
    Generator::hash_map,
];

/// Those that need only ints.
pub const PLAIN_STATEMENTS: [Statement; 4] =
    [Generator::arithmetic, Generator::conditional, Generator::conditional_copy, Generator::recursive_call];

pub const RELATIONS: [&str; 6] = ["=", "!=", "<", ">", "<=", ">="];
const DEEPEST_NESTING: usize = 7;

impl Generator {
    pub(super) fn statement(&mut self) {
        self.statements_left = self.statements_left.saturating_sub(1);
        let statement = match self.style.statements[self.rng.usize(..self.style.statements.len())] {
            _ if self.statements_left == 0 || self.blocks.len() > DEEPEST_NESTING => Self::arithmetic,
            statement => statement,
        };
        self.unfinished.push(statement);
        if self.chance(self.style.dead_statements) {
            self.dead_block(statement);
        } else {
            self.holding(statement);
        }
        self.unfinished.pop();
    }

    /// A few statements, and a look at what they have declared.
    pub(super) fn body(&mut self) {
        for _ in 0..self.pick(&[1, 1, 2, 2, 3, 4, 6]).min(self.statements_left + 1) {
            self.statement();
        }
        self.observe_block(50);
    }

    fn arithmetic(&mut self) {
        use Operation::*;
        self.primitive_where(|form| matches!(form.operation, Add | Subtract | Xor | Increment | Multiply));
    }

    /// Writes a block that may hide any variable.
    fn free_block(&mut self, contents: impl FnOnce(&mut Self)) {
        let held = std::mem::take(&mut self.held);
        self.block(contents);
        self.held = held;
    }

    fn conditional(&mut self) {
        self.free_block(|it| {
            it.break_sometimes();
            it.body();
        });
    }

    /// A block that never runs, which an optimizer may learn early, after inlining, or never.
    pub(super) fn dead_block(&mut self, contents: Statement) {
        let guard = if self.chance(70) { "one".into() } else { self.private_int(1) };
        self.free_block(|it| {
            it.break_if(&guard, "=", "1");
            contents(it);
        });
    }

    fn alternatives(&mut self) {
        let (label, target) = (self.new_name("choice"), self.blocks.len());
        self.labelled_block(Some(label), |it| {
            for _ in 0..it.pick(&[1, 1, 2, 3]) {
                it.free_block(|it| {
                    it.break_sometimes();
                    it.body();
                    it.jump("break", "", target);
                });
            }
            it.body();
        });
    }

    /// What may become a minimum, a maximum, an absolute value or a conditional move.
    fn conditional_copy(&mut self) {
        let ty = self.pick(&[Type::Int, Type::Int, Type::Float]);
        let (target, other) = (self.register(&ty), self.source_or_literal(&ty));
        let (target, relation) = (self.name(target), self.pick(&RELATIONS));
        self.block(|it| match it.rng.u32(..4) {
            0 if ty == Type::Int => {
                let edge = it.pick(&["0", "0", "1", "-1"]);
                it.break_if(&target, relation, edge);
                it.line_leaving(Flags::ALL, format!("{target} <- negate"));
            }
            choice => {
                if choice == 1 {
                    it.break_sometimes()
                } else {
                    it.break_if(&target, relation, &other)
                }
                it.line(format!("{target} <- copy {other}"));
            }
        });
    }

    /// Sets the flags, and branches on them after statements that keep them.
    fn distant_branch(&mut self) {
        self.set_flags();
        for _ in 0..self.rng.u32(1..4) {
            self.keeps_flags = true;
            for _ in 0..self.rng.u32(..3) {
                self.primitive_where(|form| {
                    let stores_byte = form.operation == Operation::CopyByte && form.inouts[0].0 == Shape::IntTarget;
                    form.flags == Effect::Kept && form.operation != Operation::Address && !stores_byte
                });
            }
            self.keeps_flags = false;
            self.free_block(|it| {
                it.branch_on_flags("break", it.blocks.len() - 1);
                if it.chance(50) { it.set_flags() } else { it.line("trace <- not") }
            });
        }
    }

    fn set_flags(&mut self) {
        match self.chance(50) {
            true => self.primitive_where(|form| form.name == "compare"),
            false => self.primitive_where(|form| form.flags == Effect::Set),
        }
    }

    /// Whether a `break` here is allowed, and leaves most of the function to run.
    pub(super) fn may_leave_block(&self) -> bool {
        self.blocks.len() > 1
    }

    /// Leaves or restarts an enclosing block, or returns.
    fn early_exit(&mut self) {
        let innermost = self.blocks.len() - 1;
        let targets = (1..=innermost).filter(|&depth| depth == innermost || self.blocks[depth].label.is_some());
        let targets: Vec<_> = targets.collect();
        match self.rng.choice(targets) {
            Some(target) if self.chance(80) => self.leave_or_restart(target),
            _ if self.function.name == START && self.chance(80) => {}
            _ => self.free_block(|it| {
                it.break_sometimes();
                it.finish_function();
                if it.chance(10) {
                    it.arithmetic();
                }
            }),
        }
    }

    fn leave_or_restart(&mut self, target: usize) {
        let restarts_with = self.blocks[target].restarts_with;
        match restarts_with {
            Some(Flags::ALL) if self.chance(70) => {
                self.primitive_where(|form| form.operation == Operation::Compare);
                self.branch_on_flags("loop", target);
            }
            Some(Flags::NONE) if self.chance(70) => self.branch("loop", target),
            _ if self.blocks[target].label.is_some() && self.chance(30) => self.free_block(|it| {
                it.break_sometimes();
                it.body();
                it.jump("break", "", target);
            }),
            _ => self.branch("break", target),
        }
    }

    pub(super) fn break_sometimes(&mut self) {
        self.branch("break", self.blocks.len() - 1);
    }

    /// A jump on some condition.
    pub(super) fn branch(&mut self, verb: &str, target: usize) {
        self.holding(|it| match it.rng.u32(..20) {
            0..4 => it.branch_on_flags(verb, target),
            4..9 => {
                it.set_flags();
                it.branch_on_flags(verb, target);
            }
            9 => {
                let ty = it.element_type();
                let (left, right) = (it.some_addr(&ty), it.some_addr(&ty));
                it.line_leaving(Flags::EQUALITY, format!("compare {left}, {right}"));
                it.branch_on_flags(verb, target);
            }
            choice => {
                let (ty, flags) = if choice < 12 { (Type::Float, Flags::OF_FLOATS) } else { (Type::Int, Flags::ALL) };
                let (left, right, relation) = (it.source(&ty), it.source_or_literal(&ty), it.pick(&RELATIONS));
                it.flags = flags;
                it.jump(verb, &format!("-if {left} {relation} {right}"), target);
            }
        });
    }

    pub(super) fn branch_on_flags(&mut self, verb: &str, target: usize) {
        if self.flags == Flags::NONE {
            self.primitive_where(|form| form.name == "compare");
        }
        let conditions: Vec<_> = CONDITIONS.iter().filter(|condition| self.flags.decide(condition)).collect();
        let condition = self.pick(&conditions);
        self.jump(verb, &format!("-if-{}", condition.name), target);
    }

    /// The operands may be of any type, so only equality is known afterwards.
    pub(super) fn break_if(&mut self, left: &str, relation: &str, right: &str) {
        self.flags = Flags::EQUALITY;
        self.jump("break", &format!("-if {left} {relation} {right}"), self.blocks.len() - 1);
    }

    pub(super) fn jump(&mut self, verb: &str, condition: &str, target: usize) {
        let is_implied = target == self.blocks.len() - 1 && self.chance(80);
        let block = &mut self.blocks[target];
        if verb == "break" {
            block.flags_at_end = block.flags_at_end.meet(self.flags);
        }
        let label = block.label.clone().filter(|_| !is_implied).unwrap_or_default();
        self.line(format!("{verb}{condition} {label}"));
    }
}
