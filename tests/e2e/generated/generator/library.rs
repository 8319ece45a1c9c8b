//! Calls of the library, which `-O` inlines like any other code, and of the generic helpers.

use super::{Generator, Type};

impl Generator {
    pub(super) fn library_call(&mut self) {
        let (element, int, boolean) = (self.element_type(), Type::Int, Type::Boolean);
        let (handle, other_handle) = (self.object_type().handle(), self.object_type().handle());
        let (bytes, ints) = (Type::Byte.array().addr(), int.array().addr());
        let (name, parameters, results) = self.pick(&[
            ("same", vec![element.addr(); 2], vec![int.clone()]),
            ("swap", vec![handle.addr(); 2], vec![]),
            ("rotate-handles", vec![handle.addr(); 3], vec![]),
            ("either", vec![int.clone(), handle.clone(), handle.clone(), handle.addr()], vec![]),
            ("count-set", vec![handle.clone(), other_handle], vec![int.clone()]),
            ("be", vec![int.clone()], vec![int.clone()]),
            ("ebp", vec![int.clone()], vec![int.clone()]),
            ("zero-out", vec![int.clone()], vec![int.clone()]),
            ("copy-handle", vec![handle.clone(), handle.addr()], vec![]),
            ("handle-equal?", vec![handle; 2], vec![boolean.clone()]),
            ("clear-stream", vec![element.stream().addr()], vec![]),
            ("rewind-stream", vec![element.stream().addr()], vec![]),
            ("copy-array-object", vec![element.array().addr(), element.array().handle().addr()], vec![]),
            ("string-equal?", vec![bytes.clone(); 2], vec![boolean.clone()]),
            ("string-starts-with?", vec![bytes.clone(); 2], vec![boolean.clone()]),
            ("array-equal?", vec![ints; 2], vec![boolean]),
            ("parse-decimal-int", vec![bytes], vec![int.clone()]),
            ("stream-first", vec![Type::Byte.stream().addr()], vec![Type::Byte]),
            ("abs", vec![int.clone()], vec![int.clone()]),
            ("decimal-size", vec![int.clone()], vec![int.clone()]),
            ("repeated-shift-right", vec![int.clone(); 2], vec![int.clone()]),
            ("fill-in-sqrt", vec![Type::Float.addr(), int.clone()], vec![]),
            ("rational", vec![int; 2], vec![Type::Float]),
        ]);
        self.write_call(name, Vec::new(), &parameters, &results);
    }

    /// Builds text in a stream, and takes it apart again.
    pub(super) fn text_stream(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let (name, value) = (self.new_name("text"), self.source(&Type::Int));
        let capacity = if self.takes_risk() { 5 } else { 100 };
        self.lines(format!(
            "var {name}-storage: (handle stream byte)
            var {name}-handle: (addr handle stream byte) <- address {name}-storage
            populate-stream {name}-handle, {capacity}
            var {name}: (addr stream byte) <- lookup {name}-storage
            var {name}-word: slice
            var {name}-word: (addr slice) <- address {name}-word
            write {name}, \"12 \""
        ));
        for _ in 0..self.rng.u32(1..6) {
            let letters = &"0123456789abcdefghij"[..self.rng.usize(..=20)];
            let step = self.pick(&[
                format!("write-int32-decimal {name}, {value}"),
                format!("write-int32-hex {name}, trace"),
                format!("append-byte {name}, {value}"),
                format!("write-int {name}, trace"),
                format!("write {name}, \" é\\n\""),
                format!("write {name}, \"{letters}\""),
                format!("clear-stream {name}"),
                format!("next-word {name}, {name}-word"),
                format!("next-token {name}, 0x20, {name}-word"),
                format!("rewind-stream {name}"),
                format!("grow-stream {name}-handle\n{name} <- lookup {name}-storage"),
            ]);
            self.lines(step);
        }
        self.observe_result(format!("parse-decimal-int-from-slice {name}-word"));
        self.lines(format!("print-stream 0/screen, {name}"));
        self.function.cost += 500 * self.repeats;
    }

    pub(super) fn hash_map(&mut self) {
        if self.repeats > 1 {
            return;
        }
        let (name, value, count) = (self.new_name("map"), self.source(&Type::Int), self.some_length());
        let key = self.private_int(0);
        self.lines(format!(
            "var {name}: int-map
            var {name}: (addr int-map) <- address {name}
            {{
            int-map-put {name}, {key}, {value}
            {key} <- add 3
            loop-if {key} < {count}
            }}
            int-map-remove {name}, 3
            var {name}-value: int, {name}-found: boolean <- int-map-get {name}, 6"
        ));
        self.observe(&format!("{name}-value"));
        self.observe_result(format!("int-map-size {name}"));
        self.function.cost += 2000;
    }
}
