//! Memory operands. One is found by walking from a variable through fields, elements and handles.

use super::scope::{Home, LONGEST, SHORTEST, Variable};
use super::{Flags, Generator, Id, Type};

#[derive(Clone)]
pub struct Place {
    /// The variable that holds the memory, or its addr.
    pub base: Id,
    /// Such as `.f1.f0`.
    path: String,
    pub ty: Type,
}

/// The type of the memory that a variable is, or points at.
pub fn memory_of(variable: &Variable) -> Option<&Type> {
    match &variable.ty {
        _ if variable.is_reserved => None,
        Type::Addr(target) => Some(target),
        // A parameter of this type is a whole word, and `copy-byte-to` refuses it.
        Type::Byte => None,
        ty => (variable.home == Home::Memory).then_some(ty),
    }
}

impl Place {
    pub fn field(&self, position: usize, ty: &Type) -> Place {
        Place { base: self.base, path: format!("{}.f{position}", self.path), ty: ty.clone() }
    }
}

impl Generator {
    pub(super) fn place_of(&self, base: Id) -> Place {
        Place { base, path: String::new(), ty: memory_of(&self.variables[base]).unwrap().clone() }
    }

    fn is_through_addr(&self, place: &Place) -> bool {
        matches!(self.variables[place.base].ty, Type::Addr(_))
    }

    pub(super) fn operand(&self, place: &Place) -> String {
        let star = if place.path.is_empty() && self.is_through_addr(place) { "*" } else { "" };
        format!("{star}{}{}", self.name(place.base), place.path)
    }

    /// Whether a `from` holds a `to`, at most this many elements or handles away.
    fn leads_to(&self, from: &Type, to: &Type, hops: u32) -> bool {
        match from {
            _ if from == to => true,
            Type::Record(number) => self.records[*number].iter().any(|field| self.leads_to(field, to, hops)),
            Type::Array(inner) | Type::Handle(inner) => hops > 0 && self.leads_to(inner, to, hops - 1),
            _ => false,
        }
    }

    pub(super) fn place(&mut self, ty: &Type) -> Place {
        let mut hops = if self.keeps_flags { 0 } else { self.pick(&[0, 1, 1, 2]) };
        let candidates = self.visible(|it| memory_of(it).is_some_and(|from| self.leads_to(from, ty, hops)));
        let Some(base) = self.choose(&candidates) else { return self.new_place(ty) };
        let mut place = self.place_of(base);
        while place.ty != *ty {
            hops -= u32::from(!matches!(place.ty, Type::Record(_)));
            place = match place.ty {
                Type::Record(number) => {
                    let mut fields: Vec<_> = self.records[number].iter().cloned().enumerate().collect();
                    fields.retain(|(_, field)| self.leads_to(field, ty, hops));
                    let (position, field) = self.pick(&fields);
                    let is_named = self.keeps_flags || self.chance(70);
                    if is_named { place.field(position, &field) } else { self.get(&place, position, &field) }
                }
                Type::Array(_) => self.some_element(&place),
                _ => self.follow(&place),
            };
        }
        place
    }

    pub(super) fn new_place(&mut self, ty: &Type) -> Place {
        let id = match ty {
            Type::Byte => {
                let array = self.new_place(&ty.array());
                return self.some_element(&array);
            }
            Type::Array(element) if **element == Type::Byte && self.chance(40) => self.string(),
            Type::Int | Type::Float => {
                let value = self.register(ty);
                self.stored(value)
            }
            _ => self.declare_on_stack(ty),
        };
        self.place_of(id)
    }

    pub(super) fn string(&mut self) -> Id {
        let text: String = (0..self.rng.i32(SHORTEST..LONGEST - 2)).map(|_| self.rng.alphanumeric()).collect();
        let end = self.pick(&["", "\\xff", "\\0", "é", "\\\"", " #", "\\n"]);
        self.declare(&Type::Byte.array().addr(), format!("copy \"{text}{end}\""))
    }

    /// Declares an addr into the same block as `whole`, and returns what it points at.
    pub(super) fn point_into(&mut self, whole: &Place, part: &Type, initializer: String) -> Place {
        let depth = self.variables[whole.base].depth;
        let id = self.declare(&part.addr(), initializer);
        self.variables[id].depth = depth;
        self.place_of(id)
    }

    pub(super) fn get(&mut self, record: &Place, position: usize, ty: &Type) -> Place {
        if self.is_through_addr(record) {
            self.flags = Flags::NONE;
        }
        self.point_into(record, ty, format!("get {}{}, f{position}", self.name(record.base), record.path))
    }

    pub(super) fn take_address(&mut self, place: &Place) -> Id {
        if self.is_through_addr(place) && !place.path.is_empty() {
            self.flags = Flags::NONE;
        }
        self.point_into(place, &place.ty, format!("address {}", self.operand(place))).base
    }

    /// A variable that holds the place's addr.
    pub(super) fn addr_of(&mut self, place: &Place) -> Id {
        if self.is_through_addr(place) && place.path.is_empty() { place.base } else { self.take_address(place) }
    }

    pub(super) fn some_addr(&mut self, target: &Type) -> String {
        let place = self.place(target);
        let id = self.addr_of(&place);
        self.name(id)
    }

    /// The addr that a handle leads to, which may be null.
    pub(super) fn lookup(&mut self, handle: &Place) -> Place {
        let Type::Handle(target) = &handle.ty else { unreachable!() };
        self.flags = Flags::NONE;
        let id = self.declare(&target.addr(), format!("lookup {}", self.operand(handle)));
        self.variables[id].depth = 0;
        self.place_of(id)
    }

    /// What a handle leads to, after making sure in one of several ways that there is something.
    pub(super) fn follow(&mut self, handle: &Place) -> Place {
        match self.rng.u32(..6) {
            _ if self.takes_risk() => {}
            0 if self.may_leave_block() => {
                let target = self.lookup(handle);
                self.break_if(&self.name(target.base), "=", "0");
                return target;
            }
            0..3 => self.allocate(handle),
            _ => self.block(|it| {
                let target = it.lookup(handle);
                it.break_if(&it.name(target.base), "!=", "0");
                it.allocate(handle);
            }),
        }
        self.lookup(handle)
    }
}
