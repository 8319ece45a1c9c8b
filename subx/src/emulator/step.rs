//! An instruction made ready to run, and access to its operands.

use super::cpu::{Cpu, NO_REGISTER, Trap};
use super::memory::protection::WRITE;
use super::specialize::{Runner, runner_for};
use crate::x86::decode::Instruction;
use crate::x86::{Op, Operand, Place, Width};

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
    Memory128,
    /// The low float of an xmm register.
    Xmm32,
    Xmm128,
}

impl Kind {
    fn of(operand: &Operand, instruction: &Instruction) -> Kind {
        let is_register = instruction.register(operand.place).is_some();
        match (operand.place, is_register, operand.width) {
            (Place::Imm | Place::SignedImm | Place::Relative | Place::One, ..) => Kind::Immediate,
            (Place::FloatReg | Place::FloatRm, true, Width::Bits128) => Kind::Xmm128,
            (Place::FloatReg | Place::FloatRm, true, _) => Kind::Xmm32,
            (_, true, Width::Bits8) => Kind::Register8,
            (_, true, Width::Bits16) => Kind::Register16,
            (_, true, _) => Kind::Register32,
            (_, false, Width::Bits8) => Kind::Memory8,
            (_, false, Width::Bits16) => Kind::Memory16,
            (_, false, Width::Bits32) => Kind::Memory32,
            (_, false, _) => Kind::Memory128,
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
        matches!(self, Kind::Memory8 | Kind::Memory16 | Kind::Memory32 | Kind::Memory128)
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    pub run: Runner,
    pub op: Op,
    pub width: Width,
    /// Of the first two operands.
    pub kinds: [Kind; 2],
    /// A third operand is always the immediate.
    pub has_third_operand: bool,
    pub registers: [u8; 2],
    /// For a relative jump or call, its target.
    pub immediate: u32,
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
        let target = instruction.target(address);
        let memory = instruction.address();
        let shifts_by_one = operands[1].is_some_and(|count| count.place == Place::One);
        Step {
            run: runner_for(row.op, kinds),
            op: row.op,
            width: row.width,
            kinds,
            has_third_operand: row.operands().len() == 3,
            registers: operands.map(|operand| operand.and_then(|it| instruction.register(it.place)).unwrap_or(0)),
            immediate: target.unwrap_or(if shifts_by_one { 1 } else { instruction.trailer }),
            address,
            length: instruction.length,
            next: target
                .filter(|_| row.condition().is_none())
                .unwrap_or(address.wrapping_add(instruction.length.into())),
            base: memory.and_then(|memory| memory.base).unwrap_or(NO_REGISTER),
            index: memory.and_then(|memory| memory.index).unwrap_or(NO_REGISTER),
            scale: memory.map_or(0, |memory| memory.scale),
            displacement: instruction.displacement as u32,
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
    fn xmm(self) -> usize {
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
            Kind::Memory32 | Kind::Memory128 => cpu.load::<4>(self.step.memory_address(cpu))?,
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
            Kind::Absent | Kind::Immediate | Kind::Memory128 => return Err(Trap::BadOpcode),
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

    #[inline(always)]
    pub fn get_vector(self, cpu: &mut Cpu) -> Result<[u32; 4], Trap> {
        if !self.kind.is_memory() {
            return Ok(cpu.xmm[self.xmm()]);
        }
        cpu.memory.read_words(self.step.memory_address(cpu)).map_err(|violation| cpu.page_fault(violation))
    }

    #[inline(always)]
    pub fn set_vector(self, cpu: &mut Cpu, vector: [u32; 4]) -> Result<(), Trap> {
        if !self.kind.is_memory() {
            cpu.xmm[self.xmm()] = vector;
            return Ok(());
        }
        let (address, bytes) = (self.step.memory_address(cpu), vector.map(u32::to_le_bytes));
        cpu.memory.write(address, bytes.as_flattened()).map_err(|violation| cpu.page_fault(violation))
    }
}
