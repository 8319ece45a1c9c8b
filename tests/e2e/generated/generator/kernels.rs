//! Tight loops whose index moves evenly and only just fits its array: the kind that an optimizer works hardest on.

use super::loops::Count;
use super::places::Place;
use super::{Flags, Generator, Id, Type};

const MOST_ROUNDS: i32 = 20;

impl Generator {
    pub(super) fn kernel(&mut self) {
        if self.repeats > 20 {
            return;
        }
        self.block(|it| {
            let (step, rounds) = (it.pick(&[1, 1, 1, 1, -1, -1, 2, -2, 3, 4]), it.rng.i32(1..=MOST_ROUNDS));
            let stride: i32 = it.pick(&[1, 1, 1, -1, -1, 2, -2, 3, 0]);
            let travel = stride * step * (rounds - 1);
            let margin = it.pick(&[0, 0, 1, 3]);
            let [low_slip, high_slip] = [(); 2].map(|()| i32::from(it.takes_risk()));
            let element = it.pick(&[Type::Int, Type::Int, Type::Byte]);
            let array = it.private_array(&element, travel.abs() + 1 + margin * (1 - high_slip) - high_slip);
            let first_index = (-travel).max(0) + margin * (1 - high_slip) * (1 - low_slip) - low_slip;

            let anywhere = it.number().clamp(i32::MIN + 100, i32::MAX - 100);
            let start = it.pick(&[first_index, first_index, 0, anywhere]);
            let count = it.counting(start, step, rounds);
            let base = it.int_of(first_index.wrapping_sub(start.wrapping_mul(stride)));
            let (factor, moving, pace) = (it.int_of(stride), it.int_of(first_index), it.int_of(stride * step));
            [count.counter, base, factor, moving, pace].into_iter().for_each(|id| it.variables[id].is_reserved = true);
            it.count(&count, |it| {
                for _ in 0..it.rng.u32(1..3) {
                    let position = if it.chance(25) { moving } else { it.scaled(&count, factor, base) };
                    let element = it.element(&array, &it.name(position));
                    it.change(&element);
                    it.observe(&it.operand(&element));
                }
                it.update(moving, format!("add {}", it.name(pace)));
                if it.chance(30) {
                    it.statement();
                }
            });
            it.each_element(&array, |it, element| it.observe(&it.operand(&element)));
        });
    }

    /// An array that no other statement sees, since they count on its length.
    fn private_array(&mut self, element: &Type, length: i32) -> Place {
        let (name, length) = (self.new_name("kernel"), length.max(1));
        let id = if self.chance(30) {
            self.line(format!("var {name}: (array {element} {length})"));
            self.declare(&element.array().addr(), format!("address {name}"))
        } else {
            let (handle, length) = (element.array().handle(), self.int_of(length));
            self.line(format!("var {name}: {handle}"));
            self.line(format!("var {name}-addr: {} <- address {name}", handle.addr()));
            self.line_leaving(Flags::NONE, format!("populate {name}-addr, {}", self.name(length)));
            self.declare(&element.array().addr(), format!("lookup {name}"))
        };
        let array = self.place_of(id);
        self.variables[id].is_reserved = true;
        array
    }

    /// `counter * factor + base`
    fn scaled(&mut self, count: &Count, factor: Id, base: Id) -> Id {
        let position = self.declare(&Type::Int, format!("copy {}", self.name(count.counter)));
        self.line(format!("{} <- multiply {}", self.name(position), self.name(factor)));
        self.update(position, format!("add {}", self.name(base)));
        position
    }
}
