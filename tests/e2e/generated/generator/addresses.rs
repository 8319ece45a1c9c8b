//! Addrs and strings used as numbers. Their values depend on the compiler, so only what cancels out is observed.

use super::{Generator, Type};

const VERBS: &[&str] =
    &["add", "subtract", "multiply", "divide", "remainder", "and", "or", "xor", "shift-left", "shift-right-signed"];

impl Generator {
    /// Does the same to an address and to a twin of it that the optimizer cannot see through.
    pub(super) fn address_as_number(&mut self) {
        let (name, operand) = (self.new_name("where"), self.source_or_literal(&Type::Int));
        let addr = if self.chance(60) {
            "\"somewhere\"".into()
        } else {
            let place = self.new_place(&Type::Int);
            let addr = self.addr_of(&place);
            self.name(addr)
        };
        self.lines(format!(
            "var {name}: int <- copy {addr}
            var {name}-twin: int <- copy one
            {name}-twin <- add {name}
            {name}-twin <- decrement"
        ));
        for _ in 0..self.rng.u32(2..7) {
            self.use_twins(&name, &operand);
        }
    }

    fn use_twins(&mut self, name: &str, operand: &str) {
        let (verb, literal) = (self.pick(VERBS), self.rng.i32(1..40));
        let recipe = self.pick(&[
            format!("var RESULT: int <- copy {operand}\nRESULT <- {verb} ADDRESS"),
            format!("var RESULT: int <- copy trace\nRESULT <- {verb} ADDRESS"),
            format!("var RESULT: int <- copy ADDRESS\nRESULT <- {verb} {literal}"),
            format!("var RESULT: int <- copy ADDRESS\nRESULT <- {verb} one"),
            format!("var RESULT: int <- copy 0\n{{\nbreak-if ADDRESS < {operand}\nRESULT <- copy ADDRESS\n}}"),
            "var RESULT: float <- convert ADDRESS\nvar RESULT: int <- truncate RESULT".into(),
            "var RESULT: byte <- copy-byte ADDRESS\nvar RESULT: int <- copy RESULT".into(),
            "var RESULT: int <- abs ADDRESS".into(),
        ]);
        for address in [name.into(), format!("{name}-twin")] {
            self.lines(recipe.replace("RESULT", &format!("{address}-result")).replace("ADDRESS", &address));
        }
        self.lines(format!("{name}-result <- subtract {name}-twin-result"));
        self.observe(&format!("{name}-result"));
    }

    /// The distance and the order of two elements of one array.
    pub(super) fn address_distance(&mut self) {
        let (name, array) = (self.new_name("distance"), self.some_array());
        let (first, second) = (self.some_element(&array), self.some_element(&array));
        let (first, second) = (self.name(first.base), self.name(second.base));
        self.lines(format!(
            "var {name}: int <- copy {first}
            var {name}-other: int <- copy {second}
            {name} <- subtract {name}-other
            {{
            break-if {first} < {second}
            {name} <- not
            }}"
        ));
        self.observe(&name);
    }
}
