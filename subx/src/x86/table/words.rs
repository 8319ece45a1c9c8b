//! What rows are written with: short names for operands, and a method for each thing that a row can state.

pub(super) use super::Table;
pub use crate::x86::{Access, Bank, Condition, Effects, Op, Operand, Place, Row, Width};
use crate::x86::{Family, Flags, Opcode};

pub const STATUS: &str = "oszapc";
pub const EAX: u8 = 1 << 0;
pub const ECX: u8 = 1 << 1;
pub const EDX: u8 = 1 << 2;
pub const EBX: u8 = 1 << 3;
pub const ESP: u8 = 1 << 4;
pub const EBP: u8 = 1 << 5;
pub const ESI: u8 = 1 << 6;
pub const EDI: u8 = 1 << 7;

// Operands are only read, unless `w` or `rw` says otherwise.
pub const RM8: Operand = operand(Place::Rm, Width::Bits8);
pub const RM16: Operand = operand(Place::Rm, Width::Bits16);
pub const RM32: Operand = operand(Place::Rm, Width::Bits32);
pub const R8: Operand = operand(Place::Reg, Width::Bits8);
pub const R16: Operand = operand(Place::Reg, Width::Bits16);
pub const R32: Operand = operand(Place::Reg, Width::Bits32);
pub const XM32: Operand = operand(Place::FloatRm, Width::Bits32);
pub const XM128: Operand = operand(Place::FloatRm, Width::Bits128);
pub const XM64: Operand = operand(Place::FloatRm, Width::Bits64);
pub const X64: Operand = operand(Place::FloatReg, Width::Bits64);
pub const MMX: Operand = operand(Place::OtherReg(Bank::Mmx), Width::Bits64);
pub const MMX_RM32: Operand = operand(Place::MmxRm, Width::Bits32);
pub const MMX_RM64: Operand = operand(Place::MmxRm, Width::Bits64);
pub const X32: Operand = operand(Place::FloatReg, Width::Bits32);
pub const X128: Operand = operand(Place::FloatReg, Width::Bits128);
pub const IMM8: Operand = operand(Place::Imm, Width::Bits8);
pub const IMM16: Operand = operand(Place::Imm, Width::Bits16);
pub const IMM32: Operand = operand(Place::Imm, Width::Bits32);
pub const SIGNED8: Operand = operand(Place::SignedImm, Width::Bits8);
pub const DISP8: Operand = operand(Place::Relative, Width::Bits8);
pub const DISP32: Operand = operand(Place::Relative, Width::Bits32);
pub const ONE: Operand = operand(Place::One, Width::Bits8);
pub const ADDRESS: Operand = Operand { access: Access::None, ..operand(Place::Memory, Width::Bits32) };
pub const UNUSED: Operand = Operand { access: Access::None, ..RM32 };
pub const AL: Operand = byte_register(0);
pub const CL: Operand = byte_register(1);
pub const ACCUMULATOR: Operand = register(0);
pub const M16: Operand = memory(Width::Bits16);
pub const M32: Operand = memory(Width::Bits32);
pub const M48: Operand = memory(Width::Bits48);
pub const M64: Operand = memory(Width::Bits64);
pub const M80: Operand = memory(Width::Bits80);
pub const M128: Operand = memory(Width::Bits128);
pub const DIRECT32: Operand = operand(Place::Direct(Bank::General), Width::Bits32);
pub const DIRECT_XMM: Operand = operand(Place::Direct(Bank::Xmm), Width::Bits128);
pub const DIRECT_MMX: Operand = operand(Place::Direct(Bank::Mmx), Width::Bits64);

pub const EQUAL: Condition = Condition(4);
pub const UNEQUAL: Condition = Condition(5);

pub const fn memory(width: Width) -> Operand {
    operand(Place::Memory, width)
}

pub const fn operand(place: Place, width: Width) -> Operand {
    Operand { place, width, access: Access::Read }
}

pub const fn register(number: u8) -> Operand {
    operand(Place::Fixed(number), Width::Bits32)
}

pub const fn byte_register(number: u8) -> Operand {
    operand(Place::Fixed(number), Width::Bits8)
}

pub const fn w(operand: Operand) -> Operand {
    Operand { access: Access::Write, ..operand }
}

pub const fn rw(operand: Operand) -> Operand {
    Operand { access: Access::ReadWrite, ..operand }
}

pub type Text = &'static str;

pub const BLANK: Row = Row {
    opcode: Opcode::new(0),
    subop: None,
    op: Op::Nop,
    family: Family::Arithmetic,
    width: Width::Bits32,
    operand_size: None,
    implicit_reads: 0,
    implicit_writes: 0,
    x87_reads: 0,
    x87_writes: 0,
    x87_pushes: 0,
    flags_read: Flags(0),
    flags_written: Flags(0),
    flags_undefined: Flags(0),
    effects: Effects(0),
    operands: [ONE; 3],
    operand_count: 0,
    mnemonic: "",
    name: "",
    help: "",
};

/// `mnemonic` is Intel's name and `name` is SubX's. These two and `help` are templates: see `Row::fill`.
pub const fn row(opcode: u32, op: Op, mnemonic: Text, name: Text, operands: &[Operand], help: Text) -> Row {
    let mut row = Row { op, mnemonic, name, help, ..BLANK };
    if let [first, ..] = operands {
        row.operands[0] = *first;
    }
    row.form(opcode, operands)
}

impl Row {
    /// The same operation on other operands. The first one keeps its access.
    pub(super) const fn form(mut self, opcode: u32, operands: &[Operand]) -> Row {
        let access = self.operands[0].access;
        self.opcode = Opcode::new(opcode);
        self.operands.split_at_mut(operands.len()).0.copy_from_slice(operands);
        self.operand_count = operands.len() as u8;
        if let [first, ..] = operands {
            self.operands[0].access = access;
            self.width = first.width;
        }
        self
    }

    pub(super) const fn variant(self, opcode: u32, width: Width, mnemonic: Text, name: Text, help: Text) -> Row {
        Row { opcode: Opcode::new(opcode), width, mnemonic, name, help, ..self }
    }

    /// The same on 16-bit operands. A far pointer and a pair of bounds shrink with them.
    pub(super) const fn narrowed(mut self) -> Row {
        const fn narrow(width: Width) -> Width {
            match width {
                Width::Bits32 => Width::Bits16,
                Width::Bits48 | Width::Bits64 => Width::Bits32,
                _ => width,
            }
        }
        self.width = narrow(self.width);
        let [first, second, third] = &mut self.operands;
        (first.width, second.width, third.width) = (narrow(first.width), narrow(second.width), narrow(third.width));
        self
    }

    /// Of an instruction whose opcode holds the number of one operand, the row for that register.
    pub(super) const fn for_register(mut self, position: usize, number: u8) -> Row {
        self.opcode = Opcode::new(self.opcode.number() + number as u32);
        self.operands[position].place = match self.operands[position].place {
            Place::OtherFixed(bank, _) => Place::OtherFixed(bank, number),
            _ => Place::Fixed(number),
        };
        self
    }

    /// The same instruction under another of Intel's names, after the prefix 66.
    pub(super) const fn twin(self, mnemonic: Text) -> Row {
        Row { opcode: Opcode::new(0x66_0000 | self.opcode.number()), mnemonic, ..self }
    }

    pub(super) const fn wide(self, width: Width) -> Row {
        Row { width, ..self }
    }

    pub(super) const fn meaning(self, help: Text) -> Row {
        Row { help, ..self }
    }

    pub(super) const fn named(self, name: Text) -> Row {
        Row { name, ..self }
    }

    pub(super) const fn subop(self, subop: u8) -> Row {
        Row { subop: Some(subop), ..self }
    }

    pub(super) const fn reads(self, registers: u8) -> Row {
        Row { implicit_reads: self.implicit_reads | registers, ..self }
    }

    pub(super) const fn writes(self, registers: u8) -> Row {
        Row { implicit_writes: self.implicit_writes | registers, ..self }
    }

    pub(super) const fn updates(self, registers: u8) -> Row {
        self.reads(registers).writes(registers)
    }

    pub(super) const fn tests(self, flags: &str) -> Row {
        Row { flags_read: Flags::named(flags), ..self }
    }

    pub(super) const fn when(self, condition: Condition) -> Row {
        Row { flags_read: condition.flags(), ..self }
    }

    pub(super) const fn sets(self, flags: &str) -> Row {
        Row { flags_written: Flags(self.flags_written.0 | Flags::named(flags).0), ..self }
    }

    pub(super) const fn undefined(self, flags: &str) -> Row {
        Row { flags_undefined: Flags(self.flags_undefined.0 | Flags::named(flags).0), ..self.sets(flags) }
    }

    pub(super) const fn with(self, effect: Effects) -> Row {
        Row { effects: Effects(self.effects.0 | effect.0), ..self }
    }

    pub(super) const fn commutative(self) -> Row {
        self.with(Effects::COMMUTATIVE)
    }

    pub(super) const fn lockable(self) -> Row {
        self.with(Effects::LOCKABLE)
    }

    pub(super) const fn side_effects(self) -> Row {
        self.with(Effects::SIDE_EFFECTS)
    }

    pub(super) const fn privileged(self) -> Row {
        self.side_effects().with(Effects::PRIVILEGED)
    }

    pub(super) const fn loads(self) -> Row {
        self.with(Effects::LOADS)
    }

    pub(super) const fn stores(self) -> Row {
        self.with(Effects::STORES)
    }

    pub(super) const fn branches(self) -> Row {
        self.with(Effects::BRANCH)
    }

    pub(super) const fn jumps(self) -> Row {
        self.branches().with(Effects::TERMINATOR)
    }

    pub(super) const fn pushes(self) -> Row {
        self.updates(ESP).with(Effects::STORES)
    }

    pub(super) const fn pops(self) -> Row {
        self.updates(ESP).with(Effects::LOADS)
    }
}
