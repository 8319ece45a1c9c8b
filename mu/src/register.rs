//! The registers that a Mu variable can live in.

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
