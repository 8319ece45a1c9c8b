//! Tests of two values: what takes the place of the processor's flags.

use super::Class;

/// A condition of the flags that some instruction would leave, given two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub setter: Setter,
    /// The low four bits of an x86 conditional opcode.
    pub code: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setter {
    Difference,
    Sum,
    /// Only the overflow conditions apply.
    Product,
    /// A bitwise and.
    Mask,
    FloatComparison,
}

impl Predicate {
    pub const OVERFLOW: Self = Self::ints(0x0);
    pub const BELOW: Self = Self::ints(0x2);
    pub const ABOVE_OR_EQUAL: Self = Self::ints(0x3);
    pub const EQUAL: Self = Self::ints(0x4);
    pub const UNEQUAL: Self = Self::ints(0x5);
    pub const BELOW_OR_EQUAL: Self = Self::ints(0x6);
    pub const ABOVE: Self = Self::ints(0x7);
    pub const LESS: Self = Self::ints(0xc);
    pub const GREATER_OR_EQUAL: Self = Self::ints(0xd);
    pub const LESS_OR_EQUAL: Self = Self::ints(0xe);
    pub const GREATER: Self = Self::ints(0xf);

    pub const fn ints(code: u8) -> Self {
        Predicate { setter: Setter::Difference, code }
    }

    pub const fn set_by(self, setter: Setter) -> Self {
        Predicate { setter, ..self }
    }

    pub fn class(self) -> Class {
        Class::float_if(self.setter == Setter::FloatComparison)
    }

    pub fn negated(self) -> Self {
        Predicate { code: self.code ^ 1, ..self }
    }

    /// Itself if `holds`, and otherwise its opposite.
    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { self.negated() }
    }

    /// The test that gives the same answer of the operands in the other order.
    pub fn swapped(self) -> Option<Self> {
        let code = match (self.setter, self.code) {
            (Setter::Sum | Setter::Product | Setter::Mask, code) | (_, code @ (0x4 | 0x5)) => code,
            (Setter::Difference, code @ (0x2 | 0x3 | 0x6 | 0x7)) => code ^ 5,
            (Setter::Difference, code @ 0xc..) => code ^ 3,
            _ => return None,
        };
        Some(Predicate { code, ..self })
    }

    /// Floats are given as their bits.
    pub fn holds(self, left: i32, right: i32) -> bool {
        let (result, overflow, carry) = match self.setter {
            Setter::Difference => {
                (left.wrapping_sub(right), left.checked_sub(right).is_none(), (left as u32) < right as u32)
            }
            Setter::Sum => {
                let carry = (left as u32).checked_add(right as u32).is_none();
                (left.wrapping_add(right), left.checked_add(right).is_none(), carry)
            }
            Setter::Product => (1, left.checked_mul(right).is_none(), false),
            Setter::Mask => (left & right, false, false),
            Setter::FloatComparison => {
                let order = f32::from_bits(left as u32).partial_cmp(&f32::from_bits(right as u32));
                (order.is_some_and(|order| order.is_ne()).into(), false, order.is_none_or(|order| order.is_lt()))
            }
        };
        let (zero, less) = (result == 0, (result < 0) != overflow);
        let answer = match self.code & !1 {
            0x0 => overflow,
            0x2 => carry,
            0x4 => zero,
            0x6 => carry || zero,
            0xc => less,
            _ => less || zero,
        };
        answer != (self.code & 1 == 1)
    }

    /// SubX's name for the condition.
    pub fn name(self) -> &'static str {
        subx::x86::Condition(self.code).name()
    }
}

impl std::fmt::Display for Predicate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let setter = match self.setter {
            Setter::Difference => "",
            Setter::Sum => "sum.",
            Setter::Product => "product.",
            Setter::Mask => "mask.",
            Setter::FloatComparison => "float.",
        };
        write!(f, "{setter}{}", self.name())
    }
}
