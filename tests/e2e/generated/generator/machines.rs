//! Loops that keep looking up the same handles, and loops that pass values along a row of variables.

use super::{Generator, Type};

const ROUNDS: i32 = 12;

impl Generator {
    /// A loop in a function of its own, which uses a record's handles in some iterations only. They may be empty.
    pub(super) fn machine(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let (record, run, name) =
            (self.new_name("record-of-machine"), self.new_name("function"), self.new_name("machine"));
        self.aside(|it| it.machine_function(&record, &run));
        self.line(format!("var {name}: (array {record} 2)"));
        for field in ["cells", "spare"] {
            if self.chance(85) {
                let length = if self.takes_risk() { 3 } else { ROUNDS };
                self.lines(format!("populate &{name}[0].{field}, {length}"));
            }
        }
        for _ in 0..self.rng.u32(1..3) {
            let mask = self.pick(&[0, 0, 1, 6, -1]);
            let (mask, other) =
                (self.private_int(mask), if self.chance(85) { format!("&{name}[0]") } else { "0".into() });
            self.observe_result(format!("{run} &{name}[0], {other}, &{name}, {mask}"));
        }
        self.observe(&format!("{name}[0].count"));
        self.function.cost += 1000 * self.repeats;
    }

    fn machine_function(&mut self, record: &str, name: &str) {
        self.lines(format!(
            "type {record} {{
            count: int
            cells: (handle array int)
            spare: (handle array int)
            }}
            fn {name} self: (addr {record}), other: (addr {record}), all: (addr array {record}), mask: int -> _: int {{
            var total: int <- copy 0
            var i: int <- copy 0
            {{
            break-if i >= {ROUNDS}
            var chosen: int <- copy i
            chosen <- and mask"
        ));
        for _ in 0..self.rng.u32(1..6) {
            let (owner, field) =
                (self.pick(&["self", "self", "other", "all[1]", "all[90000]"]), self.pick(&["cells", "spare"]));
            let step = self.pick(&[
                format!("add-to {owner}.{field}[i], total"),
                format!("total <- add {owner}.{field}[i]\ntotal <- increment"),
                format!("increment {owner}.count\ntotal <- add {owner}.count"),
                format!("add-to {owner}.count, i\nbreak-if total < 9\nreturn {owner}.count"),
                format!(
                    "var items: (addr array int) <- lookup {owner}.{field}\nbreak-if items = 0\ntotal <- add items[i]"
                ),
                format!("copy-handle self.cells, &{owner}.{field}"),
            ]);
            let case = self.rng.u32(..5) + if owner == "all[90000]" { 9 } else { 0 };
            self.lines(format!("{{\nbreak-if chosen != {case}\n{step}\n}}"));
        }
        self.lines("i <- increment\nloop\n}\nreturn total\n}");
    }

    pub(super) fn relay(&mut self) {
        let (name, length) = (self.new_name("relay"), self.rng.usize(2..6));
        let row: Vec<String> = (0..length).map(|position| format!("{name}-{position}")).collect();
        for variable in &row {
            let value = self.source_or_literal(&Type::Int);
            self.line(format!("var {variable}: int <- copy {value}"));
        }
        let rounds = length * self.rng.usize(3..9) + self.pick(&[0, 0, 0, 1]);
        self.lines(format!("var {name}-left: int <- copy {rounds}\n{{\nvar {name}: int <- copy {name}-left"));
        for _ in 0..self.rng.u32(1..4) {
            let (verb, operand) = (self.pick(&["add", "xor", "multiply", "rotate-left"]), self.pick(&row));
            self.lines(format!("{name} <- {verb} {operand}"));
        }
        for pair in row.windows(2).rev() {
            self.line(format!("{} <- copy {}", pair[1], pair[0]));
        }
        self.lines(format!("{name}-0 <- copy {name}\n{name}-left <- decrement\nloop-if {name}-left > 0\n}}"));
        row.iter().for_each(|variable| self.observe(variable));
        self.function.cost += 10 * rounds * self.repeats;
    }
}
