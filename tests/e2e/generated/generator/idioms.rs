//! Long ways to say what x86 has one instruction for, and near misses of them.

use super::{Generator, Type};

impl Generator {
    /// Now and then, a number next to the one that an idiom needs.
    fn nearly(&mut self, number: i32) -> i32 {
        if self.chance(6) { number + self.pick(&[-1, 1]) } else { number }
    }

    fn joining_verb(&mut self) -> &'static str {
        self.pick(&["or", "or", "xor", "add"])
    }

    fn right_shift(&mut self) -> &'static str {
        if self.chance(10) { "shift-right-signed" } else { "shift-right" }
    }

    pub(super) fn rotate(&mut self) {
        let (value, name) = (self.source(&Type::Int), self.new_name("rotated"));
        let (width, join, shift_right) = (self.nearly(32), self.joining_verb(), self.right_shift());
        let count = self.rng.i32(0..=32);
        let (left, right) = if self.chance(70) {
            (count.to_string(), (width - count).to_string())
        } else {
            let count = self.private_int(count);
            self.lines(format!("var {name}-rest: int <- copy {width}\n{name}-rest <- subtract {count}"));
            (count, format!("{name}-rest"))
        };
        self.lines(format!(
            "var {name}: int <- copy {value}
            var {name}-low: int <- copy {value}
            {name} <- shift-left {left}
            {name}-low <- {shift_right} {right}
            {name} <- {join} {name}-low"
        ));
        self.observe(&name);
    }

    pub(super) fn quotient_and_remainder(&mut self) {
        let (value, name, divisor) = (self.source(&Type::Int), self.new_name("quotient"), self.rng.i32(2..1000));
        let divisor = self.private_int(divisor);
        self.lines(format!(
            "var {name}: int <- copy {value}
            var {name}-rest: int <- copy {value}
            {name} <- divide {divisor}
            {name}-rest <- remainder {divisor}"
        ));
        self.observe(&name);
        self.observe(&format!("{name}-rest"));
    }

    pub(super) fn byte_swap(&mut self) {
        let (value, name, join) = (self.source(&Type::Int), self.new_name("swapped"), self.joining_verb());
        self.line(format!("var {name}: int <- copy 0"));
        let masks_last = self.chance(50);
        for byte in self.byte_order(4) {
            let (from, to, shift_right) = (8 * byte, self.nearly(24 - 8 * byte), self.right_shift());
            let steps = match to - from {
                _ if !masks_last => {
                    vec![format!("{shift_right} {from}"), "and 0xff".into(), format!("shift-left {to}")]
                }
                24 => vec!["shift-left 24".into()],
                -24 => vec![format!("{shift_right} 24")],
                up @ 0.. => vec![format!("shift-left {up}"), format!("and {:#x}", 0xffu32.wrapping_shl(to as u32))],
                down => vec![format!("{shift_right} {}", -down), format!("and {:#x}", 0xffu32.wrapping_shl(to as u32))],
            };
            self.line(format!("var {name}-part: int <- copy {value}"));
            steps.iter().for_each(|step| self.line(format!("{name}-part <- {step}")));
            self.lines(format!("{name} <- {join} {name}-part"));
        }
        self.observe(&name);
    }

    fn byte_order(&mut self, count: i32) -> Vec<i32> {
        let mut order: Vec<_> = (0..count).collect();
        match self.rng.u32(..4) {
            0 => self.rng.shuffle(&mut order),
            1 => order.reverse(),
            _ => {}
        }
        order
    }

    /// Reads or writes a word one byte at a time, in either order.
    pub(super) fn word_of_bytes(&mut self) {
        let (value, name, join) = (self.source(&Type::Int), self.new_name("word"), self.joining_verb());
        let (count, length) = (self.pick(&[2, 3, 4, 4, 4]), self.some_length() + 4);
        let bytes = self.filled_array(&Type::Byte, length);
        let start = if self.takes_risk() { length - self.rng.i32(1..count) } else { self.rng.i32(0..length - count) };
        let (start, is_big_endian, stores) = (self.private_int(start), self.chance(50), self.chance(50));
        self.line(format!("var {name}: int <- copy 0"));
        for byte in self.byte_order(count) {
            let shift = self.nearly(8 * if is_big_endian { count - 1 - byte } else { byte });
            self.lines(format!(
                "var {name}-position: int <- copy {start}
                {name}-position <- add {byte}
                var {name}-byte: (addr byte) <- index {bytes}, {name}-position"
            ));
            if stores {
                self.lines(format!(
                    "var {name}-part: int <- copy {value}
                    {name}-part <- shift-right {shift}
                    copy-byte-to *{name}-byte, {name}-part"
                ));
            } else {
                self.lines(format!(
                    "var {name}-part: byte <- copy-byte *{name}-byte
                    var {name}-part: int <- copy {name}-part
                    {name}-part <- shift-left {shift}
                    {name} <- {join} {name}-part"
                ));
            }
            // An access in between, which may be to one of the same bytes.
            if self.chance(8) {
                let other = self.rng.i32(0..length);
                self.lines(format!("{name}-byte <- index {bytes}, {other}\nincrement *{name}-byte"));
            }
        }
        self.observe(&name);
        self.observe_array(&bytes, &Type::Byte);
    }

    /// Loops so short, over an array so small, that the elements could become values.
    pub(super) fn small_array_loops(&mut self) {
        let (value, name, length) = (self.source(&Type::Int), self.new_name("small"), self.rng.i32(1..=16));
        self.line(format!("var {name}: (array int {length})"));
        for pass in 0..self.rng.u32(2..5) {
            let rounds = length + i32::from(self.takes_risk());
            let (distance, verb) = (self.rng.i32(0..length), self.pick(&["add-to", "xor-with", "copy-to"]));
            let operand = if pass == 0 { value.clone() } else { format!("*{name}-other") };
            self.lines(format!(
                "var {name}-i: int <- copy 0
                {{
                break-if {name}-i >= {rounds}
                var {name}-j: int <- copy {name}-i
                {name}-j <- add {distance}
                {name}-j <- remainder {length}
                var {name}-other: (addr int) <- index {name}, {name}-j
                var {name}-item: (addr int) <- index {name}, {name}-i
                var {name}-x: int <- copy {operand}
                {name}-x <- add {name}-i
                {verb} *{name}-item, {name}-x
                trace <- multiply 33
                trace <- add *{name}-item
                {name}-i <- increment
                loop
                }}"
            ));
        }
        self.function.cost += 600 * self.repeats;
    }
}
