//! Loops, each of which is sure to end soon.

use super::control::RELATIONS;
use super::places::Place;
use super::scope::LONGEST;
use super::{Flags, Generator, Id, Type};
use mu::internal::Operation;

/// No new loop starts where a line may already run this often.
const MOST_REPEATS: usize = 200;

/// A loop that goes on while `counter RELATION limit` holds.
pub struct Count {
    pub counter: Id,
    step: i32,
    relation: &'static str,
    limit: String,
}

fn opposite(relation: &str) -> &'static str {
    ["!=", "=", ">=", "<=", ">", "<"][RELATIONS.iter().position(|&known| known == relation).unwrap()]
}

impl Generator {
    fn repeat(&mut self, contents: impl FnOnce(&mut Self, usize)) {
        let (repeats, depth) = (self.repeats, self.blocks.len());
        self.repeats *= LONGEST as usize;
        self.block(|it| contents(it, depth));
        self.repeats = repeats;
    }

    pub(super) fn count(&mut self, count: &Count, contents: impl FnOnce(&mut Self)) {
        let Count { counter, step, relation, ref limit } = *count;
        let (name, tests_first) = (self.name(counter), self.chance(60));
        self.repeat(|it, depth| {
            it.flags = Flags::NONE;
            if tests_first {
                it.break_if(&name, opposite(relation), limit);
            }
            contents(it);
            let operation = match step {
                _ if it.chance(10) => {
                    let step = it.int_of(step);
                    format!("add {}", it.name(step))
                }
                1 if it.chance(80) => "increment".into(),
                -1 if it.chance(80) => "decrement".into(),
                _ if it.chance(30) => format!("subtract {}", it.spell(step.wrapping_neg())),
                _ => format!("add {}", it.spell(step)),
            };
            it.line_leaving(Flags::EQUALITY, format!("{name} <- {operation}"));
            if it.chance(20) {
                it.observe(&name);
            }
            let condition = if tests_first { String::new() } else { format!("-if {name} {relation} {limit}") };
            it.jump("loop", &condition, depth);
        });
    }

    /// Keeps random statements from changing these variables meanwhile.
    fn reserving(&mut self, ids: &[Id], work: impl FnOnce(&mut Self)) {
        ids.iter().for_each(|&id| self.variables[id].is_reserved = true);
        work(self);
        ids.iter().for_each(|&id| self.variables[id].is_reserved = false);
    }

    /// Declares a counter and a limit for exactly this many rounds, which is at least one.
    pub(super) fn counting(&mut self, start: i32, step: i32, rounds: i32) -> Count {
        let (last, direction) = (start + step * (rounds - 1), step.signum());
        let short_of_next = self.rng.i32(0..step.abs()) * direction;
        let (relation, limit) = match self.rng.u32(..5) {
            0 => ("!=", last + step),
            1 => (if step > 0 { "<=" } else { ">=" }, last + short_of_next),
            _ => (if step > 0 { "<" } else { ">" }, last + short_of_next + direction),
        };
        let (counter, limit) = (self.int_of(start), self.int_of(limit));
        self.variables[limit].is_reserved = true;
        Count { counter, step, relation, limit: self.name(limit) }
    }

    pub(super) fn counted_loop(&mut self) {
        if self.repeats > MOST_REPEATS {
            return;
        }
        let (step, rounds) = (self.pick(&[1, 1, 1, -1, -1, 2, -3, 7]), self.pick(&[1, 2, 3, 3, 4, 4, 7, LONGEST]));
        let anywhere = self.number().clamp(i32::MIN + 100, i32::MAX - 100);
        let start = self.pick(&[0, 1, -step * rounds, anywhere]);
        let (count, last) = (self.counting(start, step, rounds), start + step * (rounds - 1));
        let counter = count.counter;
        self.variables[counter].span = Some((start.min(last), start.max(last)));
        self.reserving(&[counter], |it| {
            it.count(&count, |it| {
                for _ in 0..it.pick(&[0, 0, 1, 2]) {
                    let array = it.some_array();
                    let element = it.some_element(&array);
                    it.change(&element);
                }
                it.body();
            });
        });
        self.variables[counter].span = None;
    }

    /// Gives each element in turn to `visit`.
    pub(super) fn each_element(&mut self, array: &Place, visit: impl FnOnce(&mut Self, Place)) {
        let slips = self.takes_risk();
        let length = self.length(array);
        let count = if self.chance(70) {
            let counter = self.declare(&Type::Int, "copy 0");
            let step = self.pick(&[1, 1, 1, 2]);
            Count { counter, step, relation: if slips { "<=" } else { "<" }, limit: self.name(length) }
        } else {
            let counter = self.declare(&Type::Int, format!("copy {}", self.name(length)));
            self.update(counter, "subtract 1");
            Count { counter, step: -1, relation: ">=", limit: if slips { "-1" } else { "0" }.into() }
        };
        self.reserving(&[count.counter, length], |it| {
            it.count(&count, |it| {
                let element = it.element(array, &it.name(count.counter));
                visit(it, element);
            });
        });
    }

    pub(super) fn array_loop(&mut self) {
        if self.repeats > MOST_REPEATS {
            return;
        }
        let array = self.some_array();
        self.each_element(&array, |it, element| {
            it.change(&element);
            if it.chance(70) {
                it.body();
            }
        });
    }

    pub(super) fn change(&mut self, element: &Place) {
        let verb = match element.ty {
            Type::Int if self.chance(70) => self.pick(&["copy-to", "add-to", "xor-with"]),
            Type::Byte if self.chance(70) => "copy-byte-to",
            _ => return,
        };
        let source = self.source(&Type::Int);
        self.line_leaving(Flags::NONE, format!("{verb} {}, {source}", self.operand(element)));
    }

    /// Declares a counter of rounds, for a loop that might not end without it.
    fn fuel(&mut self) -> String {
        let name = self.new_name("rounds");
        self.line(format!("var {name}: int"));
        name
    }

    fn burn(&mut self, fuel: &str) {
        self.line(format!("increment {fuel}"));
        let most = self.rng.i32(2..LONGEST);
        self.break_if(fuel, ">", &most.to_string());
    }

    /// A counter that may wrap or be changed, or a block that any number of jumps restart.
    pub(super) fn wild_loop(&mut self) {
        if self.repeats > MOST_REPEATS {
            return;
        }
        let fuel = self.fuel();
        if self.chance(50) {
            let (counter, limit, stride) = (self.fresh(&Type::Int), self.source_or_literal(&Type::Int), self.number());
            let count = Count { counter, step: self.pick(&[1, -1, 2, stride]), relation: self.pick(&RELATIONS), limit };
            return self.count(&count, |it| {
                it.burn(&fuel);
                it.body();
            });
        }
        let relied_on = if self.flags == Flags::ALL { Flags::ALL } else { Flags::NONE };
        self.repeat(|it, depth| {
            it.flags = relied_on;
            if relied_on == Flags::ALL {
                it.block(|it| {
                    it.branch_on_flags("break", depth + 1);
                    it.line("trace <- not");
                });
            }
            it.burn(&fuel);
            it.blocks[depth].restarts_with = Some(relied_on);
            it.body();
            if relied_on == Flags::ALL && it.flags != Flags::ALL {
                it.primitive_where(|form| form.operation == Operation::Compare);
            }
            it.jump("loop", "", depth);
        });
    }

    /// Walks along a record's handle to its own type, perhaps adding to the list.
    pub(super) fn list_loop(&mut self) {
        let number = self.rng.usize(..self.records.len());
        let record = Type::Record(number);
        let link = self.records[number].iter().position(|field| *field == record.handle());
        let Some(link) = link.filter(|_| self.repeats <= MOST_REPEATS) else { return };
        let (first, fuel) = (self.place(&record), self.fuel());
        let node = self.take_address(&first);
        let (name, next) = (self.name(node), self.place_of(node).field(link, &record.handle()));
        // The cursor ends as null, so it gets a block of its own.
        self.block(|it| {
            let cursor = it.point_into(&next, &record, format!("copy {name}"));
            let (name, next) = (it.name(cursor.base), cursor.field(link, &record.handle()));
            it.repeat(|it, depth| {
                it.break_if(&name, "=", "0");
                it.burn(&fuel);
                it.body();
                if it.chance(50) {
                    it.follow(&next);
                }
                it.line_leaving(Flags::NONE, format!("{name} <- lookup {}", it.operand(&next)));
                it.jump("loop", "", depth);
            });
        });
    }

    /// Reads a stream to its end, and gives each element to `visit`.
    pub(super) fn drain(&mut self, stream: &Place, element: &Type, visit: impl FnOnce(&mut Self, Place)) {
        let (stream, item) = (self.addr_of(stream), self.new_place(element));
        let addr = self.addr_of(&item);
        self.repeat(|it, depth| {
            it.break_if_stream_is("empty", stream);
            it.line_leaving(Flags::NONE, format!("read-from-stream {}, {}", it.name(stream), it.name(addr)));
            visit(it, item);
            it.jump("loop", "", depth);
        });
    }
}
