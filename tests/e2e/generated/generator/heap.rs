//! Handles that alias, and objects that only an addr into their middle keeps alive while garbage piles up.

use super::{Generator, Type};

impl Generator {
    fn litter(&mut self) {
        // Seldom enough to fill megabytes, since touching new pages costs more than all the rest of a program.
        let is_heavy = self.repeats == 1 && self.chance(4);
        let (count, size) =
            if is_heavy { (300, 4000) } else { (self.rng.usize(1..12), self.pick(&[1, 2, 5, 30, 500])) };
        self.lines(format!("litter {count}, {size}"));
        self.function.cost += 10 * count * self.repeats;
    }

    /// Writes through one handle, and reads through a copy of it.
    pub(super) fn aliased_handles(&mut self) {
        let handle = self.some_place(|ty| matches!(ty, Type::Handle(_)), |it| it.object_type().handle());
        self.follow(&handle);
        let copy = self.new_place(&handle.ty);
        let (out, original) = (self.addr_of(&copy), self.addr_of(&handle));
        let (out, original) = (self.name(out), self.name(original));
        let statement = self.pick(&[
            format!("copy-object {original}, {out}"),
            format!("copy-handle *{original}, {out}"),
            format!("either one, *{out}, *{original}, {out}"),
        ]);
        self.lines(statement);
        let (first, second) = (self.lookup(&handle), self.lookup(&copy));
        self.body();
        self.observe_variable(first.base);
        self.observe_variable(second.base);
    }

    /// Walks an array that has lost its handle, and allocates on the way.
    pub(super) fn orphaned_array(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let (name, element) = (self.new_name("orphan"), self.pick(&[Type::Int, Type::Byte]));
        let (length, first) = (self.some_length(), self.pick(&[0, 0, 1000, -1000]));
        let (kept, seed) = (self.rng.i32(0..length), self.number());
        self.lines(format!(
            "var {name}-storage: (handle array {element})
            var {name}-handle: (addr handle array {element}) <- address {name}-storage
            populate {name}-handle, {length}
            var {name}: (addr array {element}) <- lookup {name}-storage
            fill-{element}s {name}, {seed:#x}
            var {name}-kept: (addr {element}) <- index {name}, {kept}
            clear-object {name}-handle"
        ));
        if self.chance(60) {
            // With a counter that starts far from 0, an optimizer's base address lies outside the array.
            let counter = self.private_int(first);
            let step = format!("{counter} <- increment");
            let (early_step, late_step) = self.pick(&[(&*step, ""), ("", &*step)]);
            self.lines(format!(
                "{{
                break-if {counter} >= {}
                var {name}-position: int <- copy {counter}
                {name}-position <- subtract {first}
                {early_step}
                var {name}-item: (addr {element}) <- index {name}, {name}-position
                populate {name}-handle, {length}
                trace <- multiply 33
                trace <- add *{name}-item
                {late_step}
                loop
                }}",
                first + length
            ));
        }
        self.litter();
        // Without this, only the loop keeps the array alive.
        if self.chance(60) {
            self.observe(&format!("*{name}-kept"));
        }
        self.function.cost += 20 * length as usize * self.repeats;
    }

    /// Keeps a part of a tree alive through the addr of one field.
    pub(super) fn orphaned_tree(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let (name, depth, field) = (self.new_name("orphan"), self.rng.u32(1..6), self.pick(&["left", "right"]));
        self.lines(format!(
            "var {name}-storage: (handle tree)
            var {name}-handle: (addr handle tree) <- address {name}-storage
            grow-tree {name}-handle, {depth}, trace
            var {name}: (addr tree) <- lookup {name}-storage
            var {name}-branch: (addr handle tree) <- get {name}, {field}
            grow-tree {name}-handle, {depth}, one"
        ));
        self.litter();
        if self.chance(50) {
            self.lines(format!("swap {name}-handle, {name}-branch"));
            self.litter();
        }
        self.observe_result(format!("sum-tree {name}-branch"));
        self.function.cost += (40 << depth) * self.repeats;
    }
}
