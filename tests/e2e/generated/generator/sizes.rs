//! Large things: variables, records as arguments and elements, and more live values than there are registers.

use super::control::Statement;
use super::{Generator, START, Type};

/// In bytes. They lie around a short displacement, half a page, a page, and 16 bits.
const SIZES: &[i32] = &[0x80, 0x200, 0x7f0, 0x800, 0x810, 0xff0, 0x1000, 0x1010, 0x3000, 0x10000];
/// Only the first function's own block has one, so that the stack is sure to hold them all.
const HUGE: i32 = 0x48000;

impl Generator {
    fn large_size(&mut self) -> i32 {
        let may_be_huge = self.function.name == START && self.blocks.len() == 1;
        let size = if may_be_huge && self.chance(10) { HUGE } else { self.pick(SIZES) };
        let size = if self.repeats > 12 { size.min(0x1010) } else { size };
        self.function.cost += size as usize / 64 * self.repeats;
        size + self.rng.i32(-4..4)
    }

    /// A large array or stream, which must be zero at first and keep its contents while other statements run.
    pub(super) fn large_variable(&mut self) {
        let (name, size) = (self.new_name("large"), self.large_size());
        if self.chance(25) {
            self.lines(format!(
                "var {name}-storage: (stream byte {size})
                var {name}: (addr stream byte) <- address {name}-storage"
            ));
            if self.chance(70) {
                self.lines(format!("write-int32-decimal {name}, trace"));
                self.body();
                self.observe_result(format!("parse-decimal-int-from-stream {name}"));
            }
            return;
        }
        let (element, length) = self.pick(&[(Type::Int, size / 4), (Type::Byte, size)]);
        let anywhere = self.rng.i32(0..length);
        let position = self.pick(&[0, length - 1, anywhere]) + i32::from(self.takes_risk());
        let position = self.private_int(position);
        self.lines(format!("var {name}: (array {element} {length})"));
        // Only this element comes in sight, since a random loop over all of them would take too long.
        let item = self.declare(&element.addr(), format!("index {name}, {position}"));
        self.lines(format!("add-to *{}, trace", self.name(item)));
        if self.chance(60) {
            let meanwhile: [Statement; 4] = [Self::body, Self::some_call, Self::inlined_call, Self::inlined_call];
            let meanwhile = self.pick(&meanwhile);
            self.holding(meanwhile);
            self.observe_variable(item);
        }
    }

    /// Declares a record of this many words, with the ints `first` and `last` at its ends, and returns its name.
    fn record_of(&mut self, words: i32) -> String {
        let name = self.new_name("record-wide");
        let inner = words - 2;
        let half = (inner >= 4).then(|| self.record_of(inner / 2));
        let ints = if half.is_some() { inner % 2 } else { inner };
        self.aside(|it| {
            it.lines(format!("type {name} {{\nfirst: int"));
            half.iter().for_each(|half| it.lines(format!("low: {half}\nhigh: {half}")));
            (0..ints).for_each(|position| it.line(format!("middle{position}: int")));
            it.lines("last: int\n}");
        });
        name
    }

    /// Passes a record of any size by value, and moves it through an array, a stream or the heap.
    pub(super) fn wide_record(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let words = if self.chance(50) { self.rng.i32(2..40) } else { self.large_size().min(0x10000) / 4 };
        let (ty, name, callee) = (self.record_of(words), self.new_name("wide"), self.new_name("function"));
        self.aside(|it| it.wide_function(&callee, &ty));
        let value = self.source(&Type::Int);
        self.lines(format!(
            "var {name}: {ty}
            var {name}-addr: (addr {ty}) <- address {name}
            copy-to {name}.first, trace
            copy-to {name}.last, {value}"
        ));
        let position = self.private_int(1);
        let storage = self.pick(&[
            format!("var {name}-storage: {ty}\nvar {name}-copy: (addr {ty}) <- address {name}-storage"),
            format!(
                "var {name}-storage: (array {ty} 2)
                var {name}-copy: (addr {ty}) <- index {name}-storage, {position}"
            ),
            format!(
                "var {name}-storage: (handle {ty})
                var {name}-handle: (addr handle {ty}) <- address {name}-storage
                allocate {name}-handle
                var {name}-copy: (addr {ty}) <- lookup {name}-storage"
            ),
        ]);
        self.lines(storage);
        let transfer = self.pick(&[
            format!("copy-object {name}-addr, {name}-copy"),
            format!("copy-object {name}-addr, {name}-copy\nclear-object {name}-addr"),
            format!(
                "var {name}-queue: (stream {ty} 1)
                var {name}-queue: (addr stream {ty}) <- address {name}-queue
                write-to-stream {name}-queue, {name}-addr
                read-from-stream {name}-queue, {name}-copy"
            ),
        ]);
        self.lines(transfer);
        if self.takes_risk() {
            self.line(format!("{name}-copy <- copy 0"));
        }
        for _ in 0..self.rng.u32(1..3) {
            let [left, right] = [(); 2].map(|()| self.pick(&[name.clone(), format!("*{name}-copy")]));
            self.observe_result(format!("{callee} {left}, one, {right}, {name}-addr"));
        }
        self.observe(&format!("{name}.last"));
        self.observe(&format!("{name}-copy.last"));
    }

    /// It changes its own copies, and the record that one of them was copied from.
    fn wide_function(&mut self, name: &str, ty: &str) {
        self.lines(format!(
            "fn {name} left: {ty}, depth: int, right: {ty}, original: (addr {ty}) -> _: int {{
            increment original.last
            add-to left.first, right.last
            var result: int <- copy left.first"
        ));
        if self.chance(30) {
            self.lines(format!(
                "{{
                break-if depth <= 0
                var inner: (addr {ty}) <- address right
                result <- {name} right, 0, left, inner
                }}"
            ));
        }
        self.lines("result <- xor left.last\nresult <- add right.last\nreturn result\n}");
    }

    /// Many values that are all alive while other statements run.
    pub(super) fn crowd(&mut self) {
        let (name, ty) = (self.new_name("crowd"), self.pick(&[Type::Int, Type::Int, Type::Float]));
        let count = if self.chance(4) { 210 } else { self.rng.usize(6..16) };
        let (start, step) = if ty == Type::Float { ("convert", ".5") } else { ("copy", "") };
        for member in 0..count {
            self.lines(format!("var {name}-{member}: {ty} <- {start} trace\n{name}-{member} <- add {member}{step}"));
        }
        // Each takes the next one's value, so the moves where paths meet form a cycle.
        let turned = self.rng.usize(2..=count.min(9));
        let rounds = self.private_int(3);
        self.lines(format!("{{\nvar {name}-spare: {ty} <- copy {name}-0"));
        (1..turned).for_each(|member| self.line(format!("{name}-{} <- copy {name}-{member}", member - 1)));
        self.lines(format!(
            "{name}-{} <- copy {name}-spare\n{rounds} <- decrement\nloop-if {rounds} > 0\n}}",
            turned - 1
        ));
        self.body();
        for member in 0..count {
            self.lines(format!("var {name}-seen: int <- {start} {name}-{member}"));
            self.observe(&format!("{name}-seen"));
        }
    }
}
