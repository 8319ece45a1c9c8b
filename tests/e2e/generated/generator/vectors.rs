//! Counted loops that could work on several elements at once: maps, fills, copies, reductions and selects.
//!
//! Each is a function of its own, whose callers pass arrays that may be the same, and bounds that may not fit them.

use super::control::RELATIONS;
use super::{Generator, Type};

/// How far an index may lie from the counter.
const FARTHEST_SHIFT: i32 = 5;

/// Where a value stops fitting a lane of 8 or 16 bits, and some small numbers.
const LANE_EDGES: [i32; 16] = [0, 1, 3, 77, 127, 128, 129, 255, 256, 257, 0x7fff, 0x8000, 0xffff, -1, -128, -200];

/// The lines before and after the body of a loop in which `i` goes between `start` and `limit`.
pub const LOOP_SHAPES: &[(&str, &str)] = &[
    ("var i: int <- copy start\n{\nbreak-if i >= limit", "i <- increment\nloop"),
    ("var i: int <- copy 0\n{\nbreak-if i >= limit", "i <- increment\nloop"),
    ("var i: int <- copy 0\n{\nbreak-if limit <= i", "i <- add 1\nloop"),
    ("var i: int <- copy start\n{\nbreak-if i >= limit", "i <- increment\nloop-if i != limit"),
    ("var i: int <- copy start\n{\nbreak-if i >= limit", "i <- add 2\nloop"),
    ("var i: int <- copy start\n{\nbreak-if i >= limit", "i <- add 3\nloop"),
    ("var i: int <- copy start\nlimit <- decrement\n{\nbreak-if i > limit", "i <- increment\nloop"),
    ("var i: int <- copy limit\n{\ni <- decrement\nbreak-if i < start", "loop"),
    ("var i: int <- copy limit\n{\ni <- subtract 5\nbreak-if i < start", "loop"),
    ("var i: int <- copy 0\n{\nbreak-if limit <= 0", "i <- increment\nlimit <- decrement\nloop"),
    ("var i: int <- copy limit\n{\nbreak-if i <= start\ni <- decrement", "loop"),
];

struct Sweep {
    /// The elements of `left` and `right`.
    source: Type,
    /// The elements of `out`.
    target: Type,
    /// What is added to the counter, to index `left`, `right` and `out`.
    shifts: [i32; 3],
}

impl Generator {
    pub(super) fn vector_loop(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let elements = [Type::Int, Type::Int, Type::Byte, Type::Byte, Type::Float];
        let source = self.pick(&elements);
        let target = if self.chance(70) { source.clone() } else { self.pick(&elements) };
        let shifts = [(); 3].map(|()| if self.chance(70) { 0 } else { self.rng.i32(1..=FARTHEST_SHIFT) });
        let (name, sweep) = (self.new_name("function"), Sweep { source, target, shifts });
        self.aside(|it| it.sweep_function(&name, &sweep));

        let length = self.some_length() + shifts.into_iter().max().unwrap();
        let out = self.filled_array(&sweep.target, length);
        let mut inputs = vec![self.filled_array(&sweep.source, length)];
        let longer = length + self.rng.i32(0..3);
        inputs.push(self.filled_array(&sweep.source, longer));
        inputs.extend((sweep.source == sweep.target).then(|| out.clone()));
        for _ in 0..self.rng.u32(1..4) {
            let (left, right, operand) = (self.pick(&inputs), self.pick(&inputs), self.literal(&Type::Int));
            let room = length - shifts.into_iter().max().unwrap();
            let start = if self.takes_risk() { -1 } else { self.pick(&[0, 0, 0, 1, 3]) };
            let end = if self.takes_risk() { room + self.rng.i32(1..20) } else { room - self.pick(&[0, 0, 1, 2]) };
            let (start, end) = (self.private_int(start), self.private_int(end));
            self.observe_result(format!("{name} {out}, {left}, {right}, {start}, {end}, {operand}"));
        }
        self.observe_array(&out, &sweep.target);
        self.function.cost += 100 * length as usize * self.repeats;
    }

    fn sweep_function(&mut self, name: &str, sweep: &Sweep) {
        let Sweep { source, target, shifts } = sweep;
        let arrays = format!("out: (addr array {target}), left: (addr array {source}), right: (addr array {source})");
        let first_total = self.literal(&Type::Int);
        self.lines(format!(
            "fn {name} {arrays}, start: int, end: int, operand: int -> _: int {{
            var total: int <- copy {first_total}
            var float-total: float <- copy 0.0
            var float-operand: float <- convert operand
            var limit: int <- copy end"
        ));
        if *shifts == [0; 3] && self.chance(30) {
            self.line("limit <- length out");
        }
        let (opening, closing) = self.pick(LOOP_SHAPES);
        let leaves_midway = self.chance(10);
        if leaves_midway {
            self.lines("var i: int <- copy start\n{");
            self.sweep_body(sweep);
            self.lines("var next: int <- copy i\nnext <- increment\nbreak-if next >= limit\nvar x: int <- copy i");
            self.store_lane(&Type::Int, target, shifts[2]);
            self.lines("i <- copy next\nloop");
        } else {
            self.lines(opening);
            self.sweep_body(sweep);
            self.lines(closing);
        }
        self.lines(
            "}
            var kept: float
            copy-to kept, float-total
            var bits: int <- reinterpret kept
            total <- xor bits",
        );
        if self.chance(30) {
            self.line("total <- add i");
        }
        self.lines("return total\n}");
    }

    fn sweep_body(&mut self, sweep: &Sweep) {
        let Sweep { source, target, shifts: [left, right, out] } = sweep;
        let lane = if *source == Type::Float { Type::Float } else { Type::Int };
        let mut operands = vec![if lane == Type::Float { "float-operand" } else { "operand" }];
        let is_fill = self.chance(10);
        if is_fill {
            let value = if lane == Type::Int && self.chance(30) { "i" } else { operands[0] };
            self.line(format!("var x: {lane} <- copy {value}"));
        } else {
            self.load_lane("x", "left", source, *left);
        }
        if !is_fill && self.chance(60) {
            self.load_lane("y", "right", source, *right);
            operands.extend(["y"; 3]);
        }
        if self.chance(10) {
            let position = if self.takes_risk() { 20 } else { 0 };
            self.line(format!("var fixed-item: (addr {source}) <- index right, {position}"));
            self.read_lane("fixed", "fixed", source);
            operands.extend(["fixed"; 3]);
        }
        for _ in 0..self.pick(&[0, 1, 1, 2, 3, 5, 8]) {
            self.lane_step(&lane, &operands);
            if self.chance(10) {
                self.line(format!("var earlier: {lane} <- copy x"));
                operands.push("earlier");
            }
        }
        let reduces = !is_fill && self.chance(40);
        if reduces {
            self.reduction(&lane);
        }
        if reduces && self.chance(15) {
            self.lane_step(&lane, &operands);
            self.reduction(&lane);
        }
        if !reduces || self.chance(30) {
            self.store_lane(&lane, target, *out);
        }
    }

    /// Declares `ARRAY-item`.
    fn lane_addr(&mut self, array: &str, element: &Type, shift: i32) {
        if shift == 0 {
            return self.line(format!("var {array}-item: (addr {element}) <- index {array}, i"));
        }
        self.lines(format!(
            "var {array}-position: int <- copy i
            {array}-position <- add {shift}
            var {array}-item: (addr {element}) <- index {array}, {array}-position"
        ));
    }

    fn load_lane(&mut self, name: &str, array: &str, element: &Type, shift: i32) {
        self.lane_addr(array, element, shift);
        self.read_lane(name, array, element);
    }

    fn read_lane(&mut self, name: &str, array: &str, element: &Type) {
        if *element == Type::Byte {
            self.lines(format!("var {name}: byte <- copy-byte *{array}-item\nvar {name}: int <- copy {name}"));
        } else {
            self.line(format!("var {name}: {element} <- copy *{array}-item"));
        }
    }

    pub(super) fn lane_literal(&mut self, lane: &Type) -> String {
        match lane {
            Type::Int if self.chance(60) => self.pick(&LANE_EDGES).to_string(),
            _ => self.literal(lane),
        }
    }

    /// Changes `x`.
    pub(super) fn lane_step(&mut self, lane: &Type, operands: &[&str]) {
        let operand = &if self.chance(40) { self.lane_literal(lane) } else { self.pick(operands).into() };
        let relation = self.pick(&RELATIONS);
        if self.chance(10) {
            return self.lane_branch(lane, operands, &format!("x {relation} {operand}"));
        }
        let step = match self.rng.u32(..18) {
            0..2 => format!("{{\nbreak-if x {relation} {operand}\nx <- copy {operand}\n}}"),
            2 => format!("{{\nbreak-if x {relation} {operand}\nx <- copy {}\n}}", self.lane_literal(lane)),
            _ if *lane == Type::Float => {
                let verbs = ["add", "subtract", "multiply", "divide", "min", "max", "square-root", "reciprocal"];
                format!("x <- {} {operand}", self.pick(&verbs))
            }
            3 => self.pick(&["x <- negate", "x <- not", "x <- add i", "{\nbreak-if x >= 0\nx <- negate\n}"]).into(),
            4 => "{\nbreak-if x <= 255\nx <- copy 255\n}\n{\nbreak-if x >= 0\nx <- copy 0\n}".into(),
            5 | 6 => {
                let verb = self.pick(&["shift-left", "shift-right", "shift-right-signed"]);
                format!("x <- {verb} {}", self.pick(&["1", "2", "7", "8", "16", "31", operand]))
            }
            8 => self.clamp(),
            9 => format!("x <- subtract {operand}\n{{\nbreak-if x >= 0\nx <- negate\n}}"),
            10 => {
                let verb =
                    self.pick(&["divide", "divide", "remainder", "divide-unsigned", "rotate-left", "rotate-right"]);
                format!("x <- {verb} {}", self.pick(&[2, 3, 7, 9, 10, 16, 25]))
            }
            11 => format!(
                "{{\ncompare x, {operand}\nbreak-if-addr{}\nx <- xor 32\n}}",
                self.pick(&["<", ">", "<=", ">="])
            ),
            12 => format!("{{\nbreak-if x < {}\nbreak-if x > 122\nx <- subtract {operand}\n}}", self.rng.i32(-9..100)),
            7 if self.takes_risk() => format!("x <- divide {operand}"),
            _ => format!("x <- {} {operand}", self.pick(&["add", "add", "subtract", "multiply", "and", "or", "xor"])),
        };
        self.lines(step);
    }

    /// One arm, or two.
    fn lane_branch(&mut self, lane: &Type, operands: &[&str], test: &str) {
        let label = self.new_name("arms");
        self.lines(format!("{label}: {{\n{{\nbreak-if {test}"));
        self.lane_step(lane, operands);
        self.lines(format!("break {label}\n}}"));
        if self.chance(50) {
            self.lane_step(lane, operands);
        }
        self.line("}");
    }

    /// Keeps `x` between two numbers, by tests that may be off by one.
    fn clamp(&mut self) -> String {
        let (low, high) = self.pick(&[(0, 255), (0, 255), (-128, 127), (16, 235), (-0x8000, 0x7fff), (9, 3)]);
        let mut tests = [(">=", low), ("<=", high)].map(|(relation, bound)| {
            let tested = bound + self.pick(&[0, 0, 0, 1, -1, 2]);
            format!("{{\nbreak-if x {relation} {tested}\nx <- copy {bound}\nLEAVE\n}}\n")
        });
        self.rng.shuffle(&mut tests);
        let label = self.new_name("clamp");
        let leave = if self.chance(50) { format!("break {label}") } else { String::new() };
        format!("{label}: {{\n{}}}", tests.concat().replace("LEAVE", &leave))
    }

    fn reduction(&mut self, lane: &Type) {
        let (relation, bound) = (self.pick(&RELATIONS), self.lane_literal(lane));
        let step = match self.rng.u32(..8) {
            0 => format!("{{\nbreak-if x {relation} {bound}\ntotal <- increment\n}}"),
            1 if self.chance(50) => format!("break-if x = {bound}"),
            _ if *lane == Type::Float => format!("float-total <- {} x", self.pick(&["add", "multiply", "min", "max"])),
            2 | 3 => format!("{{\nbreak-if x {relation} total\ntotal <- copy x\n}}"),
            4 => format!("{{\nbreak-if x {relation} {bound}\ntotal <- add x\n}}"),
            _ => format!("total <- {} x", self.pick(&["add", "add", "subtract", "xor", "or", "and", "multiply"])),
        };
        self.lines(step);
    }

    fn store_lane(&mut self, lane: &Type, target: &Type, shift: i32) {
        match (lane, target) {
            (Type::Int, Type::Float) => self.line("var x: float <- convert x"),
            (Type::Float, Type::Int | Type::Byte) => {
                let verb = self.pick(&["convert", "truncate"]);
                self.line(format!("var x: int <- {verb} x"));
            }
            _ => {}
        }
        let verb = match target {
            Type::Float => "copy-to",
            _ if self.chance(20) => self.pick(&["add-to", "subtract-from", "xor-with", "or-with"]),
            Type::Byte => "copy-byte-to",
            _ => "copy-to",
        };
        let is_conditional = self.chance(20);
        let is_checked_early = self.chance(70);
        if is_checked_early {
            self.lane_addr("out", target, shift);
        }
        if is_conditional {
            let bound = if *target == Type::Float { "0.5" } else { "64" };
            self.lines(format!("{{\nbreak-if x < {bound}"));
        }
        if !is_checked_early {
            self.lane_addr("out", target, shift);
        }
        self.line(format!("{verb} *out-item, x"));
        if is_conditional {
            self.line("}");
        }
    }
}
