//! The registers that a Mu variable can live in.

use std::ops::{BitOr, BitOrAssign};

/// Numbered as x86 does, with the xmm registers after the eight general ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u8);

const NAMES: [&str; Register::COUNT] = [
    "eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6",
    "xmm7",
];

impl Register {
    pub const COUNT: usize = 16;

    pub const EAX: Self = Self(0);
    pub const ECX: Self = Self(1);
    pub const EDX: Self = Self(2);
    pub const EBX: Self = Self(3);
    pub const ESP: Self = Self(4);
    pub const EBP: Self = Self(5);
    pub const ESI: Self = Self(6);
    pub const EDI: Self = Self(7);

    /// In the order that default outputs take them.
    pub const GENERAL: [Self; 6] = [Self::EAX, Self::ECX, Self::EDX, Self::EBX, Self::ESI, Self::EDI];
    pub const FLOAT: [Self; 8] = [Self(8), Self(9), Self(10), Self(11), Self(12), Self(13), Self(14), Self(15)];

    /// Finds any of the sixteen, esp and ebp included.
    pub fn named(name: &[u8]) -> Option<Self> {
        NAMES.iter().position(|known| known.as_bytes() == name).map(|index| Self(index as u8))
    }

    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its value in an instruction's operand field.
    pub fn number(self) -> u8 {
        self.0 & 7
    }

    pub fn is_float(self) -> bool {
        self.0 >= 8
    }

    /// Whether an instruction can name its lowest byte.
    pub fn has_low_byte(self) -> bool {
        self.0 < 4
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegisterSet(u16);

impl RegisterSet {
    pub const NONE: Self = Self(0);
    /// All the general registers but esp.
    pub const GENERAL: Self = Self(0x00ef);
    pub const WITH_LOW_BYTE: Self = Self(0x000f);
    pub const FLOAT: Self = Self(0xff00);

    pub const fn only(register: Register) -> Self {
        Self(1 << register.0)
    }

    pub fn first(self) -> Option<Register> {
        (self.0 != 0).then(|| Register(self.0.trailing_zeros() as u8))
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn insert(&mut self, register: Register) {
        self.0 |= 1 << register.0;
    }

    pub fn contains(self, register: Register) -> bool {
        self.0 >> register.0 & 1 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn floats(self) -> Self {
        Self(self.0 & 0xff00)
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// In order of number.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Register> {
        (0..(u16::BITS - self.0.leading_zeros()) as u8).map(Register).filter(move |&register| self.contains(register))
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegisterSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Extend<Register> for RegisterSet {
    fn extend<I: IntoIterator<Item = Register>>(&mut self, registers: I) {
        registers.into_iter().for_each(|register| self.insert(register));
    }
}

impl FromIterator<Register> for RegisterSet {
    fn from_iter<I: IntoIterator<Item = Register>>(registers: I) -> Self {
        let mut set = Self::default();
        set.extend(registers);
        set
    }
}
