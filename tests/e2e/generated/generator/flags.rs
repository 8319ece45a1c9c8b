//! Which of the processor's flags have a value that a program may rely on.

use mu::internal::{Condition, ConditionTest, Flags as Effect, Form, Operation};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Flags(u8);

const ZERO: u8 = 1;
const CARRY: u8 = 2;
const OVERFLOW: u8 = 4;
const SIGN: u8 = 8;

impl Flags {
    pub const NONE: Flags = Flags(0);
    pub const ALL: Flags = Flags(ZERO | CARRY | OVERFLOW | SIGN);
    /// After a compare of addrs, whose order depends on the compiler.
    pub const EQUALITY: Flags = Flags(ZERO);
    pub const OF_FLOATS: Flags = Flags(ZERO | CARRY | OVERFLOW);

    /// Where two paths meet.
    pub fn meet(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }

    pub fn decide(self, condition: &Condition) -> bool {
        let needed = match condition.test {
            ConditionTest::Equal => ZERO,
            ConditionTest::Signed => ZERO | SIGN | OVERFLOW,
            ConditionTest::Unsigned | ConditionTest::Float => ZERO | CARRY,
            ConditionTest::Carry => CARRY,
            ConditionTest::Overflow => OVERFLOW,
        };
        self.0 & needed == needed
    }

    /// `literal` is the last inout, if that is a number.
    pub fn after(self, form: &Form, literal: Option<i32>) -> Flags {
        use Operation::*;
        const OF_LONG_SHIFT: Flags = Flags(ZERO | CARRY | SIGN);
        match (form.flags, form.operation) {
            (Effect::Kept, _) => self,
            (Effect::SetByFloats, _) => Flags::OF_FLOATS,
            (Effect::Undefined | Effect::UndefinedThroughAddr, _) => Flags::NONE,
            (Effect::Set, Multiply | MultiplyWide) => Flags(CARRY | OVERFLOW),
            (Effect::Set, Increment | Decrement) => Flags(self.0 | ZERO | OVERFLOW | SIGN),
            (Effect::Set, ShiftLeft | ShiftRight | ShiftRightSigned) => match literal.map(|count| count & 31) {
                Some(0) => self,
                Some(1) => Flags::ALL,
                Some(_) => OF_LONG_SHIFT,
                None => self.meet(OF_LONG_SHIFT),
            },
            (Effect::Set, RotateLeft | RotateRight) => match literal.map(|count| count & 31) {
                Some(0) => self,
                Some(1) => Flags(self.0 | CARRY | OVERFLOW),
                Some(_) => Flags(self.0 & !OVERFLOW | CARRY),
                None => Flags(self.0 & !OVERFLOW),
            },
            (Effect::Set, _) => Flags::ALL,
        }
    }
}
