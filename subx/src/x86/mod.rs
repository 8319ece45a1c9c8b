//! The x86 instruction table, and what its rows are made of.
//!
//! There is one [`Row`] for each opcode and subop. It states the encoding, the operands and every effect, so the
//! assembler, disassembler, emulator, help text and optimizer hold no facts about instructions of their own.

mod address;
pub mod decode;
pub mod notation;
mod operand;
mod table;

pub use address::{EBP, ESP, NO_INDEX, Sib, displacement_size, has_sib};
pub use operand::{Access, BYTE_REGISTERS, FLOAT_REGISTERS, Operand, Place, REGISTERS, Width};
pub use table::ROWS;

/// What an instruction computes. Rows that differ only in operands or width share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Op {
    Add, Or, Adc, Sbb, And, Sub, Xor, Cmp, Test, Inc, Dec, Not, Neg,
    /// Unsigned, into edx:eax.
    Mul,
    /// Signed, into edx:eax.
    ImulWide,
    /// Signed and truncated: the first operand becomes the product of the last two.
    Imul,
    Div, Idiv, Rol, Ror, Shl, Shr, Sar, Bsf, Bsr, Bswap, Cdq,
    Mov, Movzx, Movsx, Xchg, Lea, Cmov(Condition), Set(Condition),
    Push, Pop, Pushf, Popf, Pusha, Popa, Leave,
    Jmp, Jcc(Condition), Call, Ret, Int, Int3, Hlt, Ud2, Nop,
    Movs, Stos, Lods, RepMovs, RepStos, Cld, Std, Cli, Sti,
    Movss, Movaps, Movups, Movd, Andps, Xorps, Comiss, Ucomiss, Cvtsi2ss, Cvttss2si, Cvtss2si,
    Sqrtss, Rsqrtss, Rcpss, Addss, Mulss, Subss, Minss, Divss, Maxss,
}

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

/// What an instruction may do beyond its registers and flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(pub u16);

impl Effects {
    /// Reads memory that no operand names: the stack, or through esi.
    pub const LOADS: Effects = Effects(1);
    /// Writes memory that no operand names: the stack, or through edi.
    pub const STORES: Effects = Effects(2);
    /// Matters even if its results are unused: it calls the kernel, or can fault on any operands.
    pub const SIDE_EFFECTS: Effects = Effects(4);
    /// Swapping its two inputs changes nothing.
    pub const COMMUTATIVE: Effects = Effects(8);
    /// May continue somewhere other than the next instruction.
    pub const BRANCH: Effects = Effects(16);
    /// Never reaches the next instruction.
    pub const TERMINATOR: Effects = Effects(32);
    /// A count of zero leaves all flags as they were.
    pub const COUNT_GUARDS_FLAGS: Effects = Effects(64);

    pub const fn has(self, effect: Effects) -> bool {
        self.0 & effect.0 != 0
    }
}

/// One to three opcode bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode {
    bytes: [u8; 3],
    len: u8,
}

impl Opcode {
    /// All that may stand before the last byte.
    const PREFIXES: [&[u8]; 6] = [&[], &[0x0f], &[0xf3], &[0xf3, 0x0f], &[0x66], &[0x66, 0x0f]];

    /// The opcode that reads as this number: `0xf30f10` is `f3 0f 10`.
    pub const fn new(number: u32) -> Opcode {
        let [_, high, middle, low] = number.to_be_bytes();
        match (high, middle) {
            (0, 0) => Opcode { bytes: [low, 0, 0], len: 1 },
            (0, _) => Opcode { bytes: [middle, low, 0], len: 2 },
            _ => Opcode { bytes: [high, middle, low], len: 3 },
        }
    }

    /// Whether the byte after these belongs to the opcode too.
    pub fn continues(so_far: &[u8]) -> bool {
        matches!(so_far, [] | [0x0f | 0xf2 | 0xf3 | 0x66 | 0xdb] | [0xf2 | 0xf3 | 0x66 | 0xdb, 0x0f])
    }

    pub const fn bytes(&self) -> &[u8] {
        self.bytes.split_at(self.len as usize).0
    }

    /// A dense number for the opcode, if the table could hold it.
    const fn slot(bytes: &[u8]) -> Option<usize> {
        let (prefix, last) = match *bytes {
            [last] => (0, last),
            [0x0f, last] => (1, last),
            [0xf3, last] => (2, last),
            [0xf3, 0x0f, last] => (3, last),
            [0x66, last] => (4, last),
            [0x66, 0x0f, last] => (5, last),
            _ => return None,
        };
        Some(prefix * 256 + last as usize)
    }
}

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.bytes().iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" "))
    }
}

/// One instruction.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub opcode: Opcode,
    /// The value of ModR/M's middle field, when that field selects the operation.
    pub subop: Option<u8>,
    pub op: Op,
    /// The size of the operation, which is that of its first operand if it has any.
    pub width: Width,
    /// The general registers that it reads without naming them as operands, one bit each.
    pub implicit_reads: u8,
    /// Likewise for those that it writes.
    pub implicit_writes: u8,
    pub flags_read: Flags,
    /// All that it may change, the undefined ones included.
    pub flags_written: Flags,
    /// Those that it may leave with any value.
    pub flags_undefined: Flags,
    pub effects: Effects,
    operands: [Operand; 3],
    operand_count: u8,
    // In these three, `{0}` to `{2}` stand for the operands, `{if}` for the condition and `{cc}` for its suffix.
    mnemonic: &'static str,
    name: &'static str,
    help: &'static str,
}

impl Row {
    /// In Intel's order: the destination comes first.
    pub const fn operands(&self) -> &[Operand] {
        self.operands.split_at(self.operand_count as usize).0
    }

    /// The operand that mod and rm32 select. A ModR/M byte follows the opcode exactly when there is one.
    pub fn rm(&self) -> Option<&Operand> {
        self.operands().iter().find(|operand| matches!(operand.place, Place::Rm | Place::Memory | Place::FloatRm))
    }

    /// The operand that r32 selects.
    pub fn reg(&self) -> Option<&Operand> {
        self.operands().iter().find(|operand| matches!(operand.place, Place::Reg | Place::FloatReg))
    }

    /// The immediate or the jump displacement that ends the instruction.
    pub fn trailer(&self) -> Option<&Operand> {
        self.operands().last().filter(|last| matches!(last.place, Place::Imm | Place::SignedImm | Place::Relative))
    }

    /// Whether it reads memory in some addressing mode.
    pub fn may_load(&self) -> bool {
        self.effects.has(Effects::LOADS) || self.rm().is_some_and(|rm| rm.access.reads())
    }

    /// Whether it writes memory in some addressing mode.
    pub fn may_store(&self) -> bool {
        self.effects.has(Effects::STORES) || self.rm().is_some_and(|rm| rm.access.writes())
    }

    pub fn condition(&self) -> Option<Condition> {
        match self.op {
            Op::Jcc(condition) | Op::Set(condition) | Op::Cmov(condition) => Some(condition),
            _ => None,
        }
    }

    /// Intel's name: `jne`.
    pub fn mnemonic(&self) -> String {
        self.fill(self.mnemonic)
    }

    /// The word that SubX programs put after the opcode: `jump-if-!=`, `copy-to-eax`.
    pub fn name(&self) -> String {
        self.fill(self.name)
    }

    /// What it does, as a phrase: `add r32 to rm32`.
    pub fn help(&self) -> String {
        self.fill(self.help)
    }

    fn fill(&self, template: &str) -> String {
        let mut text = template.to_owned();
        for (hole, operand) in ["{0}", "{1}", "{2}"].into_iter().zip(self.operands()) {
            text = text.replace(hole, operand.name());
        }
        match self.condition() {
            Some(condition) => {
                text.replace("{if}", condition.name()).replace("{cc}", Condition::ALL[condition.0 as usize].1)
            }
            None => text,
        }
    }
}

/// For each opcode slot, where its rows start in [`ROWS`] and how many there are.
static INDEX: [(u16, u8); Opcode::PREFIXES.len() * 256] = {
    let mut index = [(0, 0); Opcode::PREFIXES.len() * 256];
    let mut position = ROWS.len();
    while position > 0 {
        position -= 1;
        let slot = Opcode::slot(ROWS[position].opcode.bytes()).unwrap();
        index[slot] = (position as u16, index[slot].1 + 1);
    }
    index
};

/// The rows of an opcode: none if it is unknown, one for each subop, or else just one.
pub fn rows_of(opcode: &[u8]) -> &'static [Row] {
    let (start, count) = Opcode::slot(opcode).map_or((0, 0), |slot| INDEX[slot]);
    &ROWS[start as usize..][..count as usize]
}

/// The row of an opcode. `subop` is ignored when the opcode takes none.
pub fn find(opcode: &[u8], subop: u8) -> Option<&'static Row> {
    rows_of(opcode).iter().find(|row| row.subop.is_none_or(|wanted| wanted == subop))
}

/// The row of the instruction that `code` starts with. Its operand bytes may still be cut short.
pub fn identify(code: &[u8]) -> Option<&'static Row> {
    let length = (1..=code.len()).find(|&length| !Opcode::continues(&code[..length]))?;
    find(&code[..length], code.get(length).map_or(u8::MAX, |modrm| modrm >> 3 & 7))
}
