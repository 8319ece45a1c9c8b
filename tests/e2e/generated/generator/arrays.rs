//! Arrays of any length that no random statement sees, for the shapes that count on their length.

use super::{Generator, Type};

/// Around the sizes at which a loop over 16-byte vectors gains a round.
const LENGTHS: &[i32] = &[1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 19, 31, 32, 33, 47, 64, 65, 70];

impl Generator {
    pub(super) fn some_length(&mut self) -> i32 {
        self.pick(LENGTHS)
    }

    /// Returns the name of its addr. The elements are ints, bytes or floats, with arbitrary values.
    pub(super) fn filled_array(&mut self, element: &Type, length: i32) -> String {
        let name = self.new_name("items");
        if self.chance(50) {
            self.line(format!("var {name}-storage: (array {element} {length})"));
            self.line(format!("var {name}: (addr array {element}) <- address {name}-storage"));
        } else {
            let length = self.private_int(length);
            self.lines(format!(
                "var {name}-storage: (handle array {element})
                var {name}-handle: (addr handle array {element}) <- address {name}-storage
                populate {name}-handle, {length}
                var {name}: (addr array {element}) <- lookup {name}-storage"
            ));
        }
        let seed = self.rng.i32(..);
        self.lines(format!("fill-{element}s {name}, {seed:#x}"));
        name
    }

    pub(super) fn observe_array(&mut self, name: &str, element: &Type) {
        self.observe_result(format!("digest-{element}s {name}"));
    }
}
