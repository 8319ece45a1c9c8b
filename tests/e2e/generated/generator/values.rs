//! Operands of one word: literals, and variables that hold ints, bytes or floats.

use super::scope::Home;
use super::style::notable_number;
use super::{Flags, Generator, Id, Type};

const FLOAT_LITERALS: &[&str] =
    &["0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "2.5", "-3.5", "0.1", "16777217.0", "2147483648.0", "-2147483648.0"];

/// Quiet and signalling NaNs, the infinities, the largest float, and the smallest.
const NOTABLE_FLOAT_BITS: &[u32] =
    &[0x7fc0_0000, 0xffc0_0001, 0x7fa0_0002, 0x7f80_0000, 0xff80_0000, 0x7f7f_ffff, 0x0000_0001, 0x8000_0000];

impl Generator {
    pub(super) fn number(&mut self) -> i32 {
        let constant = self.style.constants[self.rng.usize(..self.style.constants.len())];
        if self.chance(35) { constant.wrapping_add(self.rng.i32(-1..2)) } else { notable_number(&mut self.rng) }
    }

    pub(super) fn spell(&mut self, number: i32) -> String {
        match self.style.constants.iter().position(|&constant| constant == number) {
            Some(position) if self.chance(30) => format!("Constant{position}"),
            _ if number.unsigned_abs() < 1000 => number.to_string(),
            _ => format!("{number:#x}"),
        }
    }

    pub(super) fn literal(&mut self, ty: &Type) -> String {
        let number = self.number();
        match ty {
            Type::Float => self.pick(FLOAT_LITERALS).into(),
            Type::Byte => self.spell(number & 0xff),
            _ => self.spell(number),
        }
    }

    /// Declares an int with this value, which the optimizer may be unable to see.
    pub(super) fn int_of(&mut self, number: i32) -> Id {
        if self.keeps_flags || !self.chance(self.style.opaque_values) {
            let literal = self.spell(number);
            return self.declare(&Type::Int, format!("copy {literal}"));
        }
        let literal = self.spell(number ^ 1);
        let id = self.declare(&Type::Int, format!("copy {literal}"));
        let verb = if self.chance(70) { "xor" } else { ["subtract", "add"][number as usize & 1] };
        self.update(id, format!("{verb} one"));
        id
    }

    /// Like `int_of`, but no random statement sees or hides the variable. Returns its name.
    pub(super) fn private_int(&mut self, number: i32) -> String {
        let (name, is_opaque) = (self.new_name("n"), self.chance(self.style.opaque_values));
        let literal = self.spell(number ^ i32::from(is_opaque));
        self.line(format!("var {name}: int <- copy {literal}"));
        if is_opaque {
            self.line_leaving(Flags::ALL, format!("{name} <- xor one"));
        }
        name
    }

    /// Writes an addition, subtraction or bitwise operation on a register variable.
    pub(super) fn update(&mut self, id: Id, operation: impl AsRef<str>) {
        self.line_leaving(Flags::ALL, format!("{} <- {}", self.name(id), operation.as_ref()));
    }

    /// Declares a register variable with a new value.
    pub(super) fn fresh(&mut self, ty: &Type) -> Id {
        let number = self.number();
        match ty {
            Type::Int => self.int_of(number),
            Type::Float if self.chance(25) => {
                let bits = self.pick(NOTABLE_FLOAT_BITS);
                let bits = self.int_of(bits as i32);
                let memory = self.stored(bits);
                self.declare(ty, format!("reinterpret {}", self.name(memory)))
            }
            Type::Float | Type::Byte if self.chance(50) => {
                let (verb, int) = (if *ty == Type::Float { "convert" } else { "copy-byte" }, self.int_of(number));
                self.declare(ty, format!("{verb} {}", self.name(int)))
            }
            _ => {
                let literal = self.literal(ty);
                self.declare(ty, format!("copy {literal}"))
            }
        }
    }

    /// Declares a stack variable with the value of a register variable.
    pub(super) fn stored(&mut self, source: Id) -> Id {
        let id = self.declare_on_stack(&self.variables[source].ty.clone());
        self.line(format!("copy-to {}, {}", self.name(id), self.name(source)));
        id
    }

    /// A register variable that may be changed.
    pub(super) fn register(&mut self, ty: &Type) -> Id {
        self.find(|it| it.ty == *ty && it.home != Home::Memory && !it.is_reserved).unwrap_or_else(|| self.fresh(ty))
    }

    /// A variable or memory to read.
    pub(super) fn source(&mut self, ty: &Type) -> String {
        if self.chance(self.style.memory_operands) {
            let place = self.place(ty);
            return self.operand(&place);
        }
        let id = self.find(|it| it.ty == *ty).unwrap_or_else(|| self.fresh(ty));
        self.name(id)
    }

    pub(super) fn source_or_literal(&mut self, ty: &Type) -> String {
        if self.chance(35) { self.literal(ty) } else { self.source(ty) }
    }

    /// Declares a copy of some int.
    pub(super) fn scratch_int(&mut self) -> Id {
        let source = self.holding(|it| it.source(&Type::Int));
        self.declare(&Type::Int, format!("copy {source}"))
    }
}
