//! An instruction made ready to run, and access to its operands.

use super::cpu::{Cpu, NO_REGISTER, Trap};
use super::execute::Form;
use super::flags::truncated;
use super::memory::protection::WRITE;
use super::segments;
use super::specialize::{Runner, run_with_prefixes, runner_for};
use crate::x86::decode::Instruction;
use crate::x86::{Bank, Op, Operand, Place, Prefixes, Row, Size, Width};

/// Where an operand lives, and its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Absent,
    Immediate,
    Register8,
    Register16,
    Register32,
    Memory8,
    Memory16,
    Memory32,
    /// Memory of any greater size.
    MemoryWide,
    Segment,
    /// The low float of an xmm register.
    Xmm32,
    Xmm128,
}

impl Kind {
    fn of(operand: &Operand, instruction: &Instruction) -> Kind {
        let is_register = instruction.register(operand.place).is_some();
        match (operand.place, is_register, operand.width) {
            (Place::Imm | Place::SignedImm | Place::Relative | Place::One, ..) => Kind::Immediate,
            (place, ..) if place.bank() == Some(Bank::Segment) => Kind::Segment,
            (Place::FloatReg | Place::FloatRm, true, Width::Bits128) => Kind::Xmm128,
            (Place::FloatReg | Place::FloatRm, true, _) => Kind::Xmm32,
            (_, true, Width::Bits8) => Kind::Register8,
            (_, true, Width::Bits16) => Kind::Register16,
            (_, true, _) => Kind::Register32,
            (_, false, Width::Bits8) => Kind::Memory8,
            (_, false, Width::Bits16) => Kind::Memory16,
            (_, false, Width::Bits32) => Kind::Memory32,
            (_, false, _) => Kind::MemoryWide,
        }
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Kind::Register8 | Kind::Memory8 => 8,
            Kind::Register16 | Kind::Memory16 => 16,
            _ => 32,
        }
    }

    #[inline(always)]
    pub fn is_memory(self) -> bool {
        matches!(self, Kind::Memory8 | Kind::Memory16 | Kind::Memory32 | Kind::MemoryWide)
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    pub run: Runner,
    pub row: &'static Row,
    pub form: Form,
    pub prefixes: Prefixes,
    /// A third operand is always the immediate.
    pub has_third_operand: bool,
    pub registers: [u8; 2],
    /// For a relative jump or call, its target.
    pub immediate: u32,
    pub second_immediate: u16,
    pub address: u32,
    pub length: u8,
    /// Where the program goes on unless this step decides otherwise. For a direct jump or call that is its target.
    pub next: u32,
    base: u8,
    index: u8,
    scale: u8,
    displacement: u32,
}

impl Step {
    pub fn new(instruction: &Instruction, address: u32) -> Step {
        let row = instruction.row;
        let operands = [0, 1].map(|position| row.operands().get(position));
        let kinds = operands.map(|operand| operand.map_or(Kind::Absent, |operand| Kind::of(operand, instruction)));
        let form = Form { op: row.op, kinds, word_bits: if row.is_16_bit_form() { 16 } else { 32 } };
        let target = instruction.target(address).map(|target| truncated(form.word_bits, target));
        let memory = instruction.address();
        let shifts_by_one = operands[1].is_some_and(|count| count.place == Place::One);
        let is_plain = instruction.address_size == Size::Bits32 && instruction.prefixes.segment().is_none();
        Step {
            run: if is_plain { runner_for(form) } else { run_with_prefixes },
            row,
            form,
            prefixes: instruction.prefixes,
            second_immediate: instruction.second_trailer,
            has_third_operand: row.operands().len() == 3,
            registers: operands.map(|operand| operand.and_then(|it| instruction.register(it.place)).unwrap_or(0)),
            immediate: target.unwrap_or(if shifts_by_one { 1 } else { instruction.trailer }),
            address,
            length: instruction.length,
            next: target
                .filter(|_| matches!(row.op, Op::Jmp | Op::Call))
                .unwrap_or(address.wrapping_add(instruction.length.into())),
            base: memory.and_then(|memory| memory.base).unwrap_or(NO_REGISTER),
            index: memory.and_then(|memory| memory.index).unwrap_or(NO_REGISTER),
            scale: memory.map_or(0, |memory| memory.scale),
            displacement: instruction.displacement as u32,
        }
    }

    /// The address after the instruction.
    #[inline(always)]
    pub fn end(&self) -> u32 {
        self.address.wrapping_add(self.length.into())
    }

    pub fn displaced_by(&self, distance: i32) -> Step {
        Step { displacement: self.displacement.wrapping_add_signed(distance), ..*self }
    }

    /// The step that does the same with no prefix for the size of an address or for a segment.
    pub fn without_prefixes(&self, cpu: &Cpu) -> Result<Step, Trap> {
        let has_address = self.form.kinds.iter().any(|kind| kind.is_memory());
        let accesses = has_address && self.row.memory().is_some_and(|it| it.access.reads() || it.access.writes());
        if let Some(segment) = self.prefixes.segment().map(|register| cpu.segments[usize::from(register)]) {
            let writes_code = segment == segments::USER_CODE && self.row.memory().is_some_and(|it| it.access.writes());
            if accesses && (segments::is_null(segment) || writes_code) {
                return Err(Trap::Privileged);
            }
        }
        match self.prefixes.address_size(Size::Bits32) {
            Size::Bits32 => Ok(*self),
            Size::Bits16 if has_address => {
                let displacement = truncated(16, self.memory_address(cpu));
                Ok(Step { base: NO_REGISTER, index: NO_REGISTER, displacement, ..*self })
            }
            Size::Bits16 => Err(Trap::Unsupported),
        }
    }

    #[inline(always)]
    pub fn memory_address(&self, cpu: &Cpu) -> u32 {
        let index = cpu.registers[usize::from(self.index)] << (self.scale & 3);
        cpu.registers[usize::from(self.base)].wrapping_add(index).wrapping_add(self.displacement)
    }
}

/// One operand of a step.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub kind: Kind,
    pub register: u8,
    pub step: &'a Step,
}

impl Location<'_> {
    /// The register that holds a byte register, and how far up it lies: ah to bh are numbers 4 to 7.
    #[inline(always)]
    fn byte_position(self) -> (usize, u8) {
        (usize::from(self.register & 3), (self.register & 4) * 2)
    }

    #[inline(always)]
    pub fn xmm(self) -> usize {
        usize::from(self.register & 7)
    }

    /// The value, zero-extended.
    #[inline(always)]
    pub fn get(self, cpu: &mut Cpu) -> Result<u32, Trap> {
        Ok(match self.kind {
            Kind::Absent | Kind::Immediate => self.step.immediate,
            Kind::Register8 => cpu.registers[self.byte_position().0] >> self.byte_position().1 & 0xff,
            Kind::Register16 => cpu.registers[usize::from(self.register)] & 0xffff,
            Kind::Register32 => cpu.registers[usize::from(self.register)],
            Kind::Memory8 => cpu.load::<1>(self.step.memory_address(cpu))?,
            Kind::Memory16 => cpu.load::<2>(self.step.memory_address(cpu))?,
            Kind::Memory32 | Kind::MemoryWide => cpu.load::<4>(self.step.memory_address(cpu))?,
            Kind::Segment => cpu.segments[usize::from(self.register)].into(),
            Kind::Xmm32 | Kind::Xmm128 => cpu.xmm[self.xmm()][0],
        })
    }

    /// Like `get`, but faults now if `set` would, before the flags have changed.
    #[inline(always)]
    pub fn get_for_update(self, cpu: &mut Cpu) -> Result<u32, Trap> {
        let address = self.step.memory_address(cpu);
        if self.kind.is_memory() && cpu.memory.quick_mut::<4>(address).is_none() {
            let size = self.kind.bits() as usize / 8;
            cpu.memory.check(address, size, WRITE).map_err(|violation| cpu.page_fault(violation))?;
        }
        self.get(cpu)
    }

    /// Stores as many low bits as fit. Only a whole xmm register is wider, and the rest of it is cleared.
    #[inline(always)]
    pub fn set(self, cpu: &mut Cpu, value: u32) -> Result<(), Trap> {
        let merge =
            |register: &mut u32, mask: u32, shift: u8| *register ^= ((*register >> shift ^ value) & mask) << shift;
        match self.kind {
            Kind::Absent | Kind::Immediate | Kind::MemoryWide => return Err(Trap::BadOpcode),
            Kind::Segment => segments::load(cpu, self.register, value)?,
            Kind::Register8 => merge(&mut cpu.registers[self.byte_position().0], 0xff, self.byte_position().1),
            Kind::Register16 => merge(&mut cpu.registers[usize::from(self.register)], 0xffff, 0),
            Kind::Register32 => cpu.registers[usize::from(self.register)] = value,
            Kind::Memory8 => cpu.store::<1>(self.step.memory_address(cpu), value)?,
            Kind::Memory16 => cpu.store::<2>(self.step.memory_address(cpu), value)?,
            Kind::Memory32 => cpu.store::<4>(self.step.memory_address(cpu), value)?,
            Kind::Xmm32 => cpu.xmm[self.xmm()][0] = value,
            Kind::Xmm128 => cpu.xmm[self.xmm()] = [value, 0, 0, 0],
        }
        Ok(())
    }
}
