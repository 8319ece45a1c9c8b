//! Loops that compute each element of an array from its neighbours, in long sums whose terms take different times.

use super::vectors::LOOP_SHAPES;
use super::{Generator, Type};

/// How far from `i` an index may be.
const REACH: i32 = 3;

impl Generator {
    pub(super) fn recurrence(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let (name, element) = (self.new_name("function"), self.pick(&[Type::Int, Type::Int, Type::Float]));
        let spacing = self.pick(&[1, 1, 1, 2]);
        self.aside(|it| it.recurrence_function(&name, &element, spacing));
        let count = self.some_length();
        let length = (count + 2 * REACH) * spacing;
        let arrays = [(); 2].map(|()| self.filled_array(&element, length));
        for _ in 0..self.rng.u32(1..4) {
            let (other, start) =
                (self.pick(&arrays), if self.takes_risk() { -REACH } else { self.pick(&[0, 0, 1, 2]) });
            let end = if self.takes_risk() { count + self.rng.i32(1..3 * REACH) } else { count };
            let numbers = [start, end].map(|number| self.private_int(number)).join(", ");
            self.observe_result(format!("{name} {}, {other}, {numbers}", arrays[0]));
        }
        self.observe_array(&arrays[0], &element);
        self.function.cost += 100 * length as usize * self.repeats;
    }

    fn recurrence_function(&mut self, name: &str, element: &Type, spacing: i32) {
        let ((opening, closing), first) = (self.pick(LOOP_SHAPES), self.lane_literal(element));
        self.lines(format!(
            "fn {name} out: (addr array {element}), other: (addr array {element}), start: int, end: int -> _: int {{
            var limit: int <- copy end
            var last: {element} <- copy {first}
            {opening}
            var sum: {element} <- copy last"
        ));
        let verb = if *element == Type::Int { self.pick(&["add", "add", "xor", "or", "and"]) } else { "add" };
        let terms = self.rng.u32(1..6);
        let store_after = if self.chance(80) { terms - 1 } else { self.rng.u32(..terms) };
        for term in 0..terms {
            let (array, shift) = (self.pick(&["out", "out", "other"]), self.rng.i32(-REACH..=REACH));
            self.neighbour(shift, spacing);
            self.line(format!("var x: {element} <- copy {array}[at]"));
            self.plain_steps(element, &["last"]);
            self.line(format!("sum <- {verb} x"));
            if term == store_after || self.chance(3) {
                self.store_sum(spacing);
            }
        }
        if self.chance(50) {
            self.line("last <- copy sum");
        }
        let result = if *element == Type::Int { self.pick(&["0", "last"]) } else { "0" };
        self.lines(format!("{closing}\n}}\nreturn {result}\n}}"));
    }

    fn store_sum(&mut self, spacing: i32) {
        self.neighbour(0, spacing);
        let array = if self.chance(90) { "out" } else { "other" };
        let guard = if self.chance(10) { "break-if i = 5" } else { "" };
        self.lines(format!("{{\n{guard}\ncopy-to {array}[at], sum\n}}"));
    }

    /// Declares `at`.
    fn neighbour(&mut self, shift: i32, spacing: i32) {
        self.lines(format!("var at: int <- copy i\nat <- add {}\nat <- multiply {spacing}", REACH + shift));
    }
}
