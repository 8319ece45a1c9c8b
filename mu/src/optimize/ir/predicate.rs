//! Tests of two values: what takes the place of the processor's flags.

use subx::x86::Condition;

use super::Class;

/// A condition of the flags that some instruction would leave, given two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub setter: Setter,
    pub relation: Relation,
    pub is_negated: bool,
}

/// The instruction whose flags are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setter {
    Difference,
    Sum,
    /// Only overflow applies.
    Product,
    /// A bitwise and.
    Mask,
    FloatComparison,
}

#[cfg(test)]
impl Setter {
    pub const ALL: [Setter; 5] =
        [Setter::Difference, Setter::Sum, Setter::Product, Setter::Mask, Setter::FloatComparison];
}

/// The x86 conditions that Mu can test, less their negations. Each is numbered as in a conditional opcode, where its
/// negation is the next number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Overflow = 0x0,
    /// The carry flag.
    Below = 0x2,
    /// The zero flag.
    Equal = 0x4,
    BelowOrEqual = 0x6,
    Less = 0xc,
    LessOrEqual = 0xe,
}

impl Relation {
    pub const ALL: [Relation; 6] = [
        Relation::Overflow,
        Relation::Below,
        Relation::Equal,
        Relation::BelowOrEqual,
        Relation::Less,
        Relation::LessOrEqual,
    ];
}

impl Predicate {
    pub const OVERFLOW: Self = Self::ints(Relation::Overflow);
    pub const BELOW: Self = Self::ints(Relation::Below);
    pub const ABOVE_OR_EQUAL: Self = Self::BELOW.negated();
    pub const EQUAL: Self = Self::ints(Relation::Equal);
    pub const UNEQUAL: Self = Self::EQUAL.negated();
    pub const BELOW_OR_EQUAL: Self = Self::ints(Relation::BelowOrEqual);
    pub const ABOVE: Self = Self::BELOW_OR_EQUAL.negated();
    pub const LESS: Self = Self::ints(Relation::Less);
    pub const GREATER_OR_EQUAL: Self = Self::LESS.negated();
    pub const LESS_OR_EQUAL: Self = Self::ints(Relation::LessOrEqual);
    pub const GREATER: Self = Self::LESS_OR_EQUAL.negated();
    /// The signed product of the two operands fits in a word.
    pub const PRODUCT_FITS: Self = Self::OVERFLOW.set_by(Setter::Product).negated();

    /// The relation as it holds after a compare of two ints.
    pub const fn ints(relation: Relation) -> Self {
        Predicate { setter: Setter::Difference, relation, is_negated: false }
    }

    /// Every test that can be made of one setter's flags.
    pub fn all(setter: Setter) -> impl Iterator<Item = Self> {
        Relation::ALL.into_iter().flat_map(move |relation| {
            let test = Predicate::ints(relation).set_by(setter);
            [test, test.negated()]
        })
    }

    /// The test of two ints that an x86 condition makes.
    pub fn of_condition(condition: Condition) -> Self {
        let found = Predicate::all(Setter::Difference).find(|test| test.condition() == condition);
        found.expect("Mu does not branch on the sign or parity flag")
    }

    pub fn condition(self) -> Condition {
        Condition(self.relation as u8 + u8::from(self.is_negated))
    }

    pub const fn set_by(self, setter: Setter) -> Self {
        Predicate { setter, ..self }
    }

    /// The class of its operands.
    pub fn class(self) -> Class {
        Class::float_if(self.setter == Setter::FloatComparison)
    }

    /// Whether it says how two ints are ordered, with or without sign.
    pub fn is_int_order(self) -> bool {
        self.setter == Setter::Difference && self.relation != Relation::Overflow
    }

    pub const fn negated(self) -> Self {
        Predicate { is_negated: !self.is_negated, ..self }
    }

    /// Itself if `holds`, and otherwise its opposite.
    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { self.negated() }
    }

    /// The test that gives the same answer of the operands in the other order.
    pub fn swapped(self) -> Option<Self> {
        if matches!(self.setter, Setter::Sum | Setter::Product | Setter::Mask) || self.relation == Relation::Equal {
            return Some(self);
        }
        // A NaN is below everything, on either side.
        if self.setter == Setter::FloatComparison {
            return None;
        }
        // a < b is the opposite of b <= a.
        let relation = match self.relation {
            Relation::Below => Relation::BelowOrEqual,
            Relation::BelowOrEqual => Relation::Below,
            Relation::Less => Relation::LessOrEqual,
            Relation::LessOrEqual => Relation::Less,
            Relation::Overflow | Relation::Equal => return None,
        };
        Some(Predicate { relation, ..self.negated() })
    }

    /// Floats are given as their bits.
    pub fn holds(self, left: i32, right: i32) -> bool {
        let Flags { zero, sign, carry, overflow } = Flags::after(self.setter, left, right);
        let answer = match self.relation {
            Relation::Overflow => overflow,
            Relation::Below => carry,
            Relation::Equal => zero,
            Relation::BelowOrEqual => carry || zero,
            Relation::Less => sign != overflow,
            Relation::LessOrEqual => sign != overflow || zero,
        };
        answer != self.is_negated
    }

    /// SubX's name for the condition.
    pub fn name(self) -> &'static str {
        self.condition().name()
    }
}

#[derive(Default)]
struct Flags {
    zero: bool,
    sign: bool,
    carry: bool,
    overflow: bool,
}

impl Flags {
    fn after(setter: Setter, left: i32, right: i32) -> Self {
        let of_result =
            |(result, overflow): (i32, bool), carry| Flags { zero: result == 0, sign: result < 0, carry, overflow };
        let (unsigned_left, unsigned_right) = (left.cast_unsigned(), right.cast_unsigned());
        match setter {
            Setter::Difference => of_result(left.overflowing_sub(right), unsigned_left < unsigned_right),
            Setter::Sum => of_result(left.overflowing_add(right), unsigned_left.checked_add(unsigned_right).is_none()),
            Setter::Product => Flags { overflow: left.checked_mul(right).is_none(), ..Flags::default() },
            Setter::Mask => of_result((left & right, false), false),
            Setter::FloatComparison => match f32::from_bits(unsigned_left).partial_cmp(&f32::from_bits(unsigned_right))
            {
                Some(order) => Flags { zero: order.is_eq(), carry: order.is_lt(), ..Flags::default() },
                None => Flags { zero: true, carry: true, ..Flags::default() },
            },
        }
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
