//! Loops around others, as in a product of matrices or a filter, and loops that walk several arrays with a counter for each.
//!
//! As in `vectors.rs`, each is a function, whose arrays may be the same and whose bounds may not fit them.

use super::control::RELATIONS;
use super::vectors::LOOP_SHAPES;
use super::{Generator, Type};

const MOST_TERMS: i32 = 4;
/// Beyond what `i` and the strides reach, an index may have this much added.
const SLACK: i32 = 6;

impl Generator {
    pub(super) fn loop_nest(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let (name, element) = (self.new_name("function"), self.pick(&[Type::Int, Type::Float]));
        self.aside(|it| it.nest_function(&name, &element));
        let width = self.some_length();
        let length = width * MOST_TERMS + SLACK;
        let arrays = [(); 3].map(|()| self.filled_array(&element, length));
        for _ in 0..self.rng.u32(1..4) {
            let (left, right) = (self.pick(&arrays), self.pick(&arrays));
            let start = if self.takes_risk() { -1 } else { self.pick(&[0, 0, 0, 1, 3]) };
            let (mut end, mut stride) = (width, self.pick(&[width, width, 1, 0, width / 2]));
            if self.takes_risk() {
                (end, stride) = self.pick(&[(length + 1, 0), (length - 3, 2), (width, 2 * width), (width, -1)]);
            }
            let (terms, lead) = (self.rng.i32(0..=MOST_TERMS), self.pick(&[0, 0, 0, 1, 2]));
            let numbers = [start, end, terms, stride, lead].map(|number| self.private_int(number)).join(", ");
            self.observe_result(format!("{name} {}, {left}, {right}, {numbers}", arrays[0]));
        }
        self.observe_array(&arrays[0], &element);
        self.function.cost += 200 * length as usize * self.repeats;
    }

    fn nest_function(&mut self, name: &str, element: &Type) {
        let arrays = ["out", "left", "right"].map(|array| format!("{array}: (addr array {element})")).join(", ");
        let ((opening, closing), operand) = (self.pick(LOOP_SHAPES), self.lane_literal(element));
        let place = self.pick(&["i", "i", "place"]);
        let first = match self.rng.u32(..6) {
            0 => format!("copy out[{place}]"),
            1 if *element == Type::Int => "copy i".into(),
            1 => "convert i".into(),
            _ => format!("copy {}", self.lane_literal(element)),
        };
        self.lines(format!(
            "fn {name} {arrays}, start: int, end: int, terms: int, stride: int, lead: int -> _: int {{
            var limit: int <- copy end
            var place: int <- copy lead
            var operand: {element} <- copy {operand}
            {opening}
            var sum: {element} <- {first}
            var other: {element} <- copy operand"
        ));
        let has_other = self.chance(25);
        self.inner_loop(element, has_other);
        if self.chance(15) {
            self.inner_loop(element, has_other);
        }
        self.line(format!("var x: {element} <- copy sum"));
        self.plain_steps(element, &["operand", "other"]);
        let verb = if *element == Type::Int { self.pick(&["copy-to", "copy-to", "add-to"]) } else { "copy-to" };
        let result = self.pick(&["0", "0", "i", "place"]);
        self.lines(format!("{verb} out[{place}], x\nplace <- increment\n{closing}\n}}\nreturn {result}\n}}"));
    }

    /// Changes `sum`, and perhaps `other`.
    fn inner_loop(&mut self, element: &Type, has_other: bool) {
        let is_doubled = self.chance(15);
        if is_doubled {
            self.lines("var pass: int <- copy 0\n{\nbreak-if pass > lead");
        }
        let (position, step) = self.pick(&[
            ("", "at <- add stride"),
            ("at <- copy k\nat <- multiply stride\nat <- add i", ""),
            ("at <- copy i\nat <- add k\nat <- add lead", ""),
            ("at <- copy i\nat <- add 4\nat <- subtract k", ""),
        ]);
        let (factor, verb) =
            (self.pick(&["k", "k", "k", "i", "at", "lead"]), self.pick(&["multiply", "multiply", "add"]));
        self.lines(format!(
            "var at: int <- copy i
            var k: int <- copy 0
            {{
            break-if k >= terms
            {position}
            var x: {element} <- copy right[at]
            var y: {element} <- copy left[{factor}]
            x <- {verb} y"
        ));
        self.plain_steps(element, &["operand", "y", "sum"]);
        let is_skipped = self.chance(15);
        if is_skipped {
            let relation = self.pick(&RELATIONS);
            self.lines(format!("{{\nbreak-if k {relation} lead"));
        }
        let verb = self.pick(&["add", "add", "subtract", "multiply"]);
        self.line(format!("sum <- {verb} x"));
        if is_skipped {
            self.line("}");
        }
        if has_other {
            self.line("other <- add x");
        }
        self.lines(format!("k <- increment\n{step}\nloop\n}}"));
        if is_doubled {
            self.lines("pass <- increment\nloop\n}");
        }
    }

    /// Changes `x`, mostly without a branch.
    pub(super) fn plain_steps(&mut self, element: &Type, operands: &[&str]) {
        for _ in 0..self.pick(&[0, 0, 1, 2]) {
            let operand = self.pick(operands);
            let step = match self.rng.u32(..8) {
                0 => return self.lane_step(element, operands),
                _ if *element == Type::Float => {
                    format!("{} {operand}", self.pick(&["add", "subtract", "divide", "min", "max", "square-root"]))
                }
                1 => format!(
                    "{} {}",
                    self.pick(&["shift-left", "shift-right", "shift-right-signed"]),
                    self.rng.u32(1..32)
                ),
                2 => self.pick(&["add i", "xor i", "negate"]).into(),
                _ => format!("{} {operand}", self.pick(&["add", "subtract", "multiply", "and", "or", "xor"])),
            };
            self.line(format!("x <- {step}"));
        }
    }

    /// Compares or copies two arrays until a count runs out, or until an element stops it.
    pub(super) fn walk_in_step(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let (name, element) = (self.new_name("function"), self.pick(&[Type::Int, Type::Byte]));
        let steps = self.pick(&[[1, 1], [1, 1], [1, 1], [2, 2], [3, 4], [1, -1], [-1, -1]]);
        self.aside(|it| it.walk_function(&name, &element, steps));
        let count = self.some_length();
        let length = 4 * count + SLACK;
        let arrays = [(); 2].map(|()| self.filled_array(&element, length));
        for _ in 0..self.rng.u32(1..4) {
            let (left, right) = (self.pick(&arrays), self.pick(&arrays));
            let limit = if self.takes_risk() { length + self.rng.i32(-2..3) } else { count };
            let [from, to] = steps.map(|step| self.pick(&[0, 0, 1, 2]) + if step < 0 { count } else { 0 });
            let numbers = [from, to, limit].map(|number| self.private_int(number)).join(", ");
            self.observe_result(format!("{name} {left}, {right}, {numbers}"));
        }
        self.observe_array(&arrays[0], &element);
        self.function.cost += 100 * length as usize * self.repeats;
    }

    fn walk_function(&mut self, name: &str, element: &Type, [left_step, right_step]: [i32; 2]) {
        let copy = if *element == Type::Byte { "copy-byte" } else { "copy" };
        let (opening, closing) = self.pick(LOOP_SHAPES);
        let exit = self.pick(&["break-if x != y", "break-if x != y", "break-if x = 7", "break-if x = y", ""]);
        let store = if self.chance(30) { format!("{copy}-to right[there], x") } else { String::new() };
        let result = self.pick(&["i", "here", "there", "0"]);
        self.lines(format!(
            "fn {name} left: (addr array {element}), right: (addr array {element}), from: int, to: int, end: int -> _: int {{
            var here: int <- copy from
            var there: int <- copy to
            var start: int <- copy 0
            var limit: int <- copy end
            var total: int <- copy 0
            {opening}
            var x: {element} <- {copy} left[here]
            var y: {element} <- {copy} right[there]
            {exit}
            {store}
            total <- multiply 31
            total <- add y
            here <- add {left_step}
            there <- add {right_step}
            {closing}
            }}
            total <- add {result}
            return total
            }}"
        ));
    }
}
