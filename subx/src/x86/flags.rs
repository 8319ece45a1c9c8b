//! The flags, and the conditions that test them.

/// The low four bits of a conditional opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition(pub u8);

impl Condition {
    /// SubX's name, Intel's suffix and the flags that decide it.
    #[rustfmt::skip]
    const ALL: [(&str, &str, &str); 16] = [
        ("overflow", "o", "o"),  ("not-overflow", "no", "o"),   ("addr<", "b", "c"),    ("addr>=", "ae", "c"),
        ("=", "e", "z"),         ("!=", "ne", "z"),             ("addr<=", "be", "zc"), ("addr>", "a", "zc"),
        ("negative", "s", "s"),  ("not-negative", "ns", "s"),   ("parity", "p", "p"),   ("not-parity", "np", "p"),
        ("<", "l", "os"),        (">=", "ge", "os"),            ("<=", "le", "osz"),    (">", "g", "osz"),
    ];

    pub const fn name(self) -> &'static str {
        Self::ALL[self.0 as usize].0
    }

    /// What Intel's mnemonics end in: `ne`.
    pub const fn suffix(self) -> &'static str {
        Self::ALL[self.0 as usize].1
    }

    pub const fn flags(self) -> Flags {
        Flags::named(Self::ALL[self.0 as usize].2)
    }
}

/// A set of flags, at their positions in EFLAGS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u16);

impl Flags {
    /// Each flag's initial and bit.
    pub const ALL: [(u8, u16); 9] = [
        (b'o', 0x800),
        (b'd', 0x400),
        (b'i', 0x200),
        (b't', 0x100),
        (b's', 0x80),
        (b'z', 0x40),
        (b'a', 0x10),
        (b'p', 0x4),
        (b'c', 0x1),
    ];

    /// The flags with these initials: `"zc"` is ZF and CF.
    pub const fn named(initials: &str) -> Flags {
        let (mut bits, mut position) = (0, 0);
        while position < initials.len() {
            let mut flag = 0;
            while Self::ALL[flag].0 != initials.as_bytes()[position] {
                flag += 1;
            }
            bits |= Self::ALL[flag].1;
            position += 1;
        }
        Flags(bits)
    }
}
