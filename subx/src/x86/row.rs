//! One row of the table: all that is known about an instruction.

use super::{Condition, Flags, Op, Opcode, Operand, Place, Size, Width};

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
    /// Takes the prefix `lock`, if its first operand is in memory.
    pub const LOCKABLE: Effects = Effects(128);
    /// Faults in a program that Linux runs.
    pub const PRIVILEGED: Effects = Effects(256);

    pub const fn has(self, effect: Effects) -> bool {
        self.0 & effect.0 != 0
    }
}

/// The part of the table that a row is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Arithmetic,
    Bits,
    Copies,
    Control,
    Strings,
    System,
    X87,
    Floats,
    Vectors,
}

/// One instruction.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub opcode: Opcode,
    /// The value of ModR/M's middle field, when that field selects the operation.
    pub subop: Option<u8>,
    pub op: Op,
    pub family: Family,
    /// The size of the operation, which is that of its first operand if it has any.
    pub width: Width,
    /// Which of the two forms it is, if the prefix 66 chooses between two. An opcode's rows agree on this.
    pub operand_size: Option<Size>,
    /// The general registers that it reads without naming them as operands, one bit each.
    pub implicit_reads: u8,
    /// Likewise for those that it writes.
    pub implicit_writes: u8,
    /// Likewise for the x87's registers, numbered from the top of its stack as that was before.
    pub x87_reads: u8,
    pub x87_writes: u8,
    /// How many values it then pushes on that stack. A pop counts as -1.
    pub x87_pushes: i8,
    pub flags_read: Flags,
    /// All that it may change, the undefined ones included.
    pub flags_written: Flags,
    /// Those that it may leave with any value.
    pub flags_undefined: Flags,
    pub effects: Effects,
    pub(super) operands: [Operand; 3],
    pub(super) operand_count: u8,
    // These three are templates: see `fill`.
    pub(super) mnemonic: &'static str,
    pub(super) name: &'static str,
    pub(super) help: &'static str,
}

impl Row {
    /// In Intel's order: the destination comes first.
    pub const fn operands(&self) -> &[Operand] {
        self.operands.split_at(self.operand_count as usize).0
    }

    /// The operand that mod and rm32 select. A ModR/M byte follows the opcode exactly when there is one.
    pub const fn rm(&self) -> Option<&Operand> {
        match self.operands() {
            [operand, ..] | [_, operand, ..] if operand.place.is_rm() => Some(operand),
            _ => None,
        }
    }

    /// The operand that r32 selects.
    pub const fn reg(&self) -> Option<&Operand> {
        match self.operands() {
            [operand, ..] | [_, operand, ..] if operand.place.is_reg() => Some(operand),
            _ => None,
        }
    }

    /// The operand that is memory in some addressing mode.
    pub const fn memory(&self) -> Option<&Operand> {
        match self.operands() {
            [operand, ..] | [_, operand, ..] if operand.place.may_be_memory() => Some(operand),
            _ => None,
        }
    }

    /// Whether a displacement follows the opcode with no ModR/M byte.
    pub const fn is_absolute(&self) -> bool {
        matches!(
            self.operands(),
            [Operand { place: Place::Absolute, .. }, _] | [_, Operand { place: Place::Absolute, .. }]
        )
    }

    /// The immediate or the jump displacement that comes after the address.
    pub const fn trailer(&self) -> Option<&Operand> {
        match self.operands() {
            [operand, ..] | [.., operand] if operand.place.is_trailer() => Some(operand),
            _ => None,
        }
    }

    /// The immediate after that one, which only `enter` and the far jump and call have.
    pub const fn second_trailer(&self) -> Option<&Operand> {
        match self.operands() {
            [first, second] if first.place.is_trailer() && second.place.is_trailer() => Some(second),
            _ => None,
        }
    }

    /// Whether it is the row for a ModR/M byte with this mod and this middle field.
    pub fn allows(&self, mode: u8, middle: u8) -> bool {
        self.subop.is_none_or(|subop| subop == middle)
            && self.rm().is_none_or(|rm| rm.place.allows_mod(mode))
            && self.reg().is_none_or(|reg| reg.allows_register(middle))
    }

    /// Whether it is the form of another row that the prefix 66 gives.
    pub const fn is_16_bit_form(&self) -> bool {
        matches!(self.operand_size, Some(Size::Bits16))
    }

    /// Whether it reads memory in some addressing mode.
    pub const fn may_load(&self) -> bool {
        self.effects.has(Effects::LOADS) || matches!(self.memory(), Some(memory) if memory.access.reads())
    }

    /// Whether it writes memory in some addressing mode.
    pub const fn may_store(&self) -> bool {
        self.effects.has(Effects::STORES) || matches!(self.memory(), Some(memory) if memory.access.writes())
    }

    pub const fn condition(&self) -> Option<Condition> {
        match self.op {
            Op::Jcc(condition) | Op::Set(condition) | Op::Cmov(condition) | Op::LoopIf(condition) => Some(condition),
            Op::RepCmps(condition) | Op::RepScas(condition) => Some(condition),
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

    /// Whether its name or its help has this word.
    pub fn is_described_by(&self, word: &str) -> bool {
        let has_word = |text: &str| {
            let is_letter = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
            let is_whole = |start: usize| !is_letter(start.wrapping_sub(1)) && !is_letter(start + word.len());
            (0..text.len()).any(|start| text.as_bytes()[start..].starts_with(word.as_bytes()) && is_whole(start))
        };
        has_word(self.name) || has_word(self.help)
    }

    /// `{0}` to `{2}` stand for the operands, `{if}` for the condition and `{cc}` for its suffix. In a 16-bit form `{e}`
    /// is nothing, and otherwise the `e` of a register. Of two texts around a `|`, the second is the 16-bit form's.
    fn fill(&self, template: &str) -> String {
        let (wide, narrow) = template.split_once('|').unwrap_or((template, template));
        let mut text = if self.is_16_bit_form() { narrow.replace("{e}", "") } else { wide.replace("{e}", "e") };
        if !text.contains('{') {
            return text;
        }
        for (hole, operand) in ["{0}", "{1}", "{2}"].into_iter().zip(self.operands()) {
            text = text.replace(hole, operand.name());
        }
        match self.condition() {
            Some(condition) => text.replace("{if}", condition.name()).replace("{cc}", condition.suffix()),
            None => text,
        }
    }
}
