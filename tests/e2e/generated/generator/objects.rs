//! Statements on arrays, streams, handles and addrs.

use super::places::{Place, memory_of};
use super::scope::{Home, LONGEST, SHORTEST, Variable};
use super::{Flags, Generator, Id, Type};

impl Generator {
    pub(super) fn length(&mut self, array: &Place) -> Id {
        self.flags = Flags::NONE;
        self.declare(&Type::Int, format!("length {}", self.name(array.base)))
    }

    /// A position in the array. With a risk, its guard is slightly wrong or missing.
    pub(super) fn position(&mut self, array: &Place) -> String {
        let slip = i32::from(self.takes_risk());
        if let Some(position) = self.position_from_counters(SHORTEST + slip * LONGEST) {
            return self.name(position);
        }
        if self.chance(25) {
            return self.rng.i32(-slip..SHORTEST + slip * LONGEST).to_string();
        }
        let position = self.scratch_int();
        let name = self.name(position);
        match self.rng.u32(..8) {
            0 | 1 if self.may_leave_block() => {
                if self.chance(70) {
                    let shrink = self.pick(&["and 7", "and 15", "remainder 9", "shift-right-signed 28"]);
                    self.line_leaving(Flags::NONE, format!("{name} <- {shrink}"));
                }
                let length = self.length(array);
                let least = self.rng.i32(-slip..=0);
                self.break_if(&name, "<", &least.to_string());
                self.break_if(&name, [">=", ">"][slip as usize], &self.name(length));
            }
            2 | 3 => {
                let length = self.length(array);
                if slip == 0 {
                    self.update(position, "and 0x7fffffff");
                }
                self.line_leaving(Flags::NONE, format!("{name} <- remainder {}", self.name(length)));
            }
            4 => self.line_leaving(Flags::NONE, format!("{name} <- shift-right {}", 30 - 2 * slip)),
            _ if slip == 1 && self.chance(30) => {}
            _ => self.update(position, ["and 3", "and 15"][slip as usize]),
        }
        name
    }

    /// A number below `room` that rises or falls with the counters of enclosing loops, and needs no guard.
    fn position_from_counters(&mut self, room: i32) -> Option<Id> {
        let fits = |room| move |it: &Variable| it.span.is_some_and(|(least, most)| most - least < room);
        let counter = self.find(fits(room)).filter(|_| self.chance(80))?;
        let (least, most) = self.variables[counter].span?;
        if least == 0 && self.chance(50) {
            return Some(counter);
        }
        let position = self.declare(&Type::Int, format!("copy {}", self.name(counter)));
        let (edge, mut room) = (self.pick(&[least, most]), room - (most - least));
        let literal = self.spell(edge);
        self.update(position, format!("subtract {literal}"));
        if edge == most {
            self.update(position, "negate");
        }
        if let Some(other) = self.find(fits(room)).filter(|_| self.chance(50)) {
            let (least, most) = self.variables[other].span?;
            self.update(position, format!("add {}", self.name(other)));
            self.update(position, format!("subtract {least:#x}"));
            room -= most - least;
        }
        let extra = self.rng.i32(0..room);
        let extra = self.int_of(extra);
        self.update(position, format!("add {}", self.name(extra)));
        Some(position)
    }

    pub(super) fn element(&mut self, array: &Place, position: &str) -> Place {
        let Type::Array(element) = &array.ty else { unreachable!() };
        self.flags = Flags::NONE;
        self.point_into(array, element, format!("index {}, {position}", self.name(array.base)))
    }

    pub(super) fn some_element(&mut self, array: &Place) -> Place {
        let position = self.holding(|it| it.position(array));
        self.element(array, &position)
    }

    pub(super) fn element_by_offset(&mut self, array: &Place) {
        let Type::Array(element) = &array.ty else { unreachable!() };
        let position = self.position(array);
        let initializer = format!("compute-offset {}, {position}", self.name(array.base));
        let offset = self.declare(&Type::Offset(element.clone()), initializer);
        let other = if self.takes_risk() { self.place(&array.ty) } else { array.clone() };
        self.element(&other, &self.name(offset));
    }

    /// Memory of some kind, if possible of a type that is in sight.
    pub(super) fn some_place(&mut self, is_wanted: fn(&Type) -> bool, new_type: fn(&mut Self) -> Type) -> Place {
        let found = if self.chance(85) { self.find(|it| memory_of(it).is_some_and(is_wanted)) } else { None };
        let ty = found.map(|id| self.place_of(id).ty).unwrap_or_else(|| new_type(self));
        self.place(&ty)
    }

    pub(super) fn some_array(&mut self) -> Place {
        self.some_place(|ty| matches!(ty, Type::Array(_)), |it| it.element_type().array())
    }

    pub(super) fn allocate(&mut self, handle: &Place) {
        let Type::Handle(target) = &handle.ty else { unreachable!() };
        let addr = self.addr_of(handle);
        let statement = match **target {
            Type::Array(_) => format!("populate {}, {}", self.name(addr), self.capacity()),
            Type::Stream(_) => format!("populate-stream {}, {}", self.name(addr), self.capacity()),
            _ => format!("allocate {}", self.name(addr)),
        };
        self.line_leaving(Flags::NONE, statement);
    }

    fn capacity(&mut self) -> String {
        let count =
            if self.takes_risk() { self.rng.i32(-SHORTEST..SHORTEST) } else { self.rng.i32(SHORTEST..=LONGEST) };
        if self.chance(40) {
            return count.to_string();
        }
        let id = self.int_of(count);
        self.name(id)
    }

    pub(super) fn transfer(&mut self, is_writing: bool) {
        let stream = self.some_place(|ty| matches!(ty, Type::Stream(_)), |it| it.element_type().stream());
        let Type::Stream(element) = &stream.ty else { unreachable!() };
        let (stream, item) = (self.addr_of(&stream), self.some_addr(element));
        self.block(|it| {
            if !it.takes_risk() {
                it.break_if_stream_is(if is_writing { "full" } else { "empty" }, stream);
            }
            let verb = if is_writing { "write-to-stream" } else { "read-from-stream" };
            it.line_leaving(Flags::NONE, format!("{verb} {}, {item}", it.name(stream)));
        });
    }

    pub(super) fn break_if_stream_is(&mut self, state: &str, stream: Id) {
        let answer = self.declare(&Type::Boolean, format!("stream-{state}? {}", self.name(stream)));
        self.break_if(&self.name(answer), "!=", "0");
    }

    /// Perhaps changes an addr, so that a compiler cannot tell what it points at.
    pub(super) fn repoint(&mut self) {
        let Some(addr) = self.find(|it| matches!(it.ty, Type::Addr(_)) && !it.is_reserved) else { return };
        let place = self.place(&self.place_of(addr).ty);
        if self.variables[place.base].depth > self.variables[addr].depth {
            return;
        }
        let source = self.addr_of(&place);
        let source = if self.takes_risk() { "0".into() } else { self.name(source) };
        self.block(|it| {
            it.break_sometimes();
            match it.variables[addr].home {
                Home::Memory => it.line(format!("copy-to {}, {source}", it.name(addr))),
                _ => it.line(format!("{} <- copy {source}", it.name(addr))),
            }
        });
    }

    pub(super) fn declare_object(&mut self) {
        let ty = self.object_type();
        let place = self.new_place(&ty);
        if self.chance(15) {
            let addr = self.addr_of(&place);
            self.stored(addr);
        }
    }
}
