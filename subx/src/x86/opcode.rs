//! The bytes that say which instruction it is: its prefixes and its opcode.

use super::SEGMENT_REGISTERS;

pub const LOCK: u8 = 0xf0;
pub const REPEAT_WHILE_UNEQUAL: u8 = 0xf2;
pub const REPEAT: u8 = 0xf3;
pub const OPERAND_SIZE: u8 = 0x66;
pub const ADDRESS_SIZE: u8 = 0x67;
/// In the order of the segment registers' numbers.
pub const SEGMENT_PREFIXES: [u8; 6] = [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65];

/// The byte that leads to the second page of opcodes.
pub const ESCAPE: u8 = 0x0f;

/// The size of operands or of addresses. Code has one by default, and a prefix gives an instruction the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Size {
    Bits16,
    #[default]
    Bits32,
}

impl Size {
    pub const fn other(self) -> Size {
        match self {
            Size::Bits16 => Size::Bits32,
            Size::Bits32 => Size::Bits16,
        }
    }

    pub const fn bytes(self) -> u8 {
        match self {
            Size::Bits16 => 2,
            Size::Bits32 => 4,
        }
    }
}

/// The kinds of prefix. An instruction has a use for at most one of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Lock,
    Repeat,
    Segment,
    OperandSize,
    AddressSize,
}

impl Prefix {
    pub const COUNT: usize = Prefix::AddressSize as usize + 1;

    #[inline]
    pub const fn of(byte: u8) -> Option<Prefix> {
        static KINDS: [Option<Prefix>; 256] = {
            let mut kinds = [None; 256];
            kinds[LOCK as usize] = Some(Prefix::Lock);
            kinds[REPEAT as usize] = Some(Prefix::Repeat);
            kinds[REPEAT_WHILE_UNEQUAL as usize] = Some(Prefix::Repeat);
            kinds[OPERAND_SIZE as usize] = Some(Prefix::OperandSize);
            kinds[ADDRESS_SIZE as usize] = Some(Prefix::AddressSize);
            let mut segment = 0;
            while segment < SEGMENT_PREFIXES.len() {
                kinds[SEGMENT_PREFIXES[segment] as usize] = Some(Prefix::Segment);
                segment += 1;
            }
            kinds
        };
        KINDS[byte as usize]
    }

    /// The word that SubX programs put after a prefix, unless it counts as part of the opcode.
    pub fn name(byte: u8) -> Option<&'static str> {
        match Prefix::of(byte)? {
            Prefix::Lock => Some("lock"),
            Prefix::Segment => segment_of(byte).map(|number| SEGMENT_REGISTERS[usize::from(number)]),
            Prefix::AddressSize => Some("address-size"),
            Prefix::Repeat | Prefix::OperandSize => None,
        }
    }

    pub const fn help(self) -> &'static str {
        match self {
            Prefix::Lock => "makes an update of memory atomic",
            Prefix::Repeat => "repeats a string instruction ecx times, and is part of many opcodes of SSE",
            Prefix::Segment => "takes the memory operand from this segment",
            Prefix::OperandSize => {
                "makes 32-bit operands 16-bit, or in 16-bit code the reverse, and is part of many opcodes of SSE2"
            }
            Prefix::AddressSize => "makes a 32-bit address 16-bit, or in 16-bit code the reverse",
        }
    }
}

fn segment_of(byte: u8) -> Option<u8> {
    SEGMENT_PREFIXES.iter().position(|&prefix| prefix == byte).map(|number| number as u8)
}

/// The prefixes of one instruction, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prefixes {
    bytes: [u8; Prefix::COUNT],
    len: u8,
}

impl Prefixes {
    /// Those that are part of an opcode.
    pub fn of(opcode: Opcode) -> Prefixes {
        let mut prefixes = Prefixes::default();
        for &byte in &opcode.bytes[..opcode.prefix_count.into()] {
            prefixes.add(byte);
        }
        prefixes
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }

    /// Adds a byte that is a prefix. If one of its kind was there, that one is replaced, and returned.
    pub fn add(&mut self, byte: u8) -> Option<u8> {
        if let Some(position) = self.bytes().iter().position(|&earlier| Prefix::of(earlier) == Prefix::of(byte)) {
            return Some(std::mem::replace(&mut self.bytes[position], byte));
        }
        self.bytes[usize::from(self.len)] = byte;
        self.len += 1;
        None
    }

    pub fn get(&self, kind: Prefix) -> Option<u8> {
        self.bytes().iter().copied().find(|&byte| Prefix::of(byte) == Some(kind))
    }

    pub fn has(&self, kind: Prefix) -> bool {
        self.get(kind).is_some()
    }

    /// The number of the segment register that one of them names.
    pub fn segment(&self) -> Option<u8> {
        segment_of(self.get(Prefix::Segment)?)
    }

    /// The size of the instruction's addresses, in code whose default is `mode`.
    pub fn address_size(&self, mode: Size) -> Size {
        if self.has(Prefix::AddressSize) { mode.other() } else { mode }
    }
}

/// The one to four bytes that select a row in 32-bit code, with those prefixes that have a part in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode {
    bytes: [u8; 4],
    len: u8,
    prefix_count: u8,
}

impl Opcode {
    /// All that may stand before the last byte, read as numbers, the commonest first.
    #[rustfmt::skip]
    const STEMS: [u32; 20] = [
        0, 0x0f, 0xf30f, 0x660f, 0xf20f, 0x66, 0xf3, 0xf2, 0x66f3, 0x66f2,
        // These go on with a byte in the place of ModR/M.
        0xd8, 0xd9, 0xda, 0xdb, 0xdc, 0xdd, 0xde, 0xdf, 0x0fae, 0xf30f1e,
    ];

    /// How many values `slot` has.
    pub(super) const SLOTS: usize = Opcode::STEMS.len() * 256;

    /// The opcode that reads as this number: `0xf30f10` is `f3 0f 10`.
    pub const fn new(number: u32) -> Opcode {
        let unused = (number | 1).leading_zeros() / 8;
        let bytes = (number << (8 * unused)).to_be_bytes();
        let mut prefix_count = 0;
        while prefix_count < 3 && Prefix::of(bytes[prefix_count]).is_some() {
            prefix_count += 1;
        }
        Opcode { bytes, len: 4 - unused as u8, prefix_count: prefix_count as u8 }
    }

    pub const fn number(self) -> u32 {
        u32::from_be_bytes(self.bytes) >> (32 - 8 * self.len)
    }

    pub const fn bytes(&self) -> &[u8] {
        self.bytes.split_at(self.len as usize).0
    }

    pub const fn without_prefixes(&self) -> &[u8] {
        self.bytes().split_at(self.prefix_count as usize).1
    }

    /// A dense number for the opcode that reads as `number`, if the table could hold it.
    #[inline]
    pub(super) const fn slot(number: u32) -> Option<usize> {
        let mut stem = 0;
        while stem < Opcode::STEMS.len() {
            if Opcode::STEMS[stem] == number >> 8 {
                return Some(stem * 256 + (number & 0xff) as usize);
            }
            stem += 1;
        }
        None
    }

    /// Whether some opcode is these bytes and one more.
    #[inline]
    pub(super) fn is_stem(number: u32) -> bool {
        number != 0 && Opcode::STEMS.contains(&number)
    }
}

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&super::notation::hex_bytes(self.bytes()))
    }
}
