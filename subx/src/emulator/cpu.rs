//! The state of the processor and its memory, and the reasons it stops running instructions.

use super::flags::{FlagsRegister, truncated};
use super::memory::{Memory, Violation};
use super::segments;

pub const EAX: usize = 0;
pub const ECX: usize = 1;
pub const EDX: usize = 2;
pub const EBX: usize = 3;
pub const ESP: usize = 4;
pub const EBP: usize = 5;
pub const ESI: usize = 6;
pub const EDI: usize = 7;

/// A register that is always zero. It stands for the base or index that an address does not have.
pub const NO_REGISTER: u8 = 8;

/// Why the kernel must step in. After a fault, eip is at the instruction, which has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    /// Not a fault: eip is at the next instruction.
    SystemCall,
    /// Not a fault: eip is at the next instruction.
    Breakpoint,
    /// Not a fault: eip is at the next instruction.
    Overflow,
    /// `Cpu::violation` says which access.
    PageFault,
    DivideError,
    BadOpcode,
    Privileged,
    Misaligned,
    OutOfBounds,
    /// A processor would run the instruction, but the emulator cannot.
    Unsupported,
}

impl Trap {
    pub fn is_fault(self) -> bool {
        !matches!(self, Trap::SystemCall | Trap::Breakpoint | Trap::Overflow)
    }
}

/// A call that has not returned.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// The address of the call instruction.
    pub site: u32,
    pub return_address: u32,
    /// Where that is.
    pub slot: u32,
}

pub struct Cpu {
    /// Eight are real. There are 256 so that a byte can index them unchecked.
    pub registers: [u32; 256],
    pub xmm: [[u32; 4]; 8],
    pub mmx: [u64; 8],
    pub segments: [u16; 6],
    pub time_stamp: u64,
    pub eip: u32,
    pub flags: FlagsRegister,
    pub memory: Memory,
    /// Outermost first. Watching calls and returns finds the chain in code that keeps no frame pointer.
    pub calls: Vec<Call>,
    /// The cause of the last page fault.
    pub violation: Violation,
}

impl Cpu {
    pub fn new() -> Self {
        Cpu {
            registers: [0; 256],
            xmm: [[0; 4]; 8],
            mmx: [0; 8],
            segments: segments::AT_START,
            time_stamp: 0,
            eip: 0,
            flags: FlagsRegister::from_bits(0),
            memory: Memory::new(),
            calls: Vec::new(),
            violation: Violation { address: 0, needed: 0 },
        }
    }

    pub fn page_fault(&mut self, violation: Violation) -> Trap {
        self.violation = violation;
        Trap::PageFault
    }

    /// Sets the low bits of a register, and keeps the rest.
    #[inline(always)]
    pub fn set_low(&mut self, register: usize, bits: u32, value: u32) {
        self.registers[register] ^= truncated(bits, self.registers[register] ^ value);
    }

    pub fn vector(&self, register: usize) -> u128 {
        self.xmm[register].iter().rfold(0, |vector, &word| vector << u32::BITS | u128::from(word))
    }

    pub fn set_vector(&mut self, register: usize, vector: u128) {
        self.xmm[register] = [0, 32, 64, 96].map(|shift| (vector >> shift) as u32);
    }

    #[inline(always)]
    pub fn load_bits(&mut self, bits: u32, address: u32) -> Result<u32, Trap> {
        match bits {
            8 => self.load::<1>(address),
            16 => self.load::<2>(address),
            _ => self.load::<4>(address),
        }
    }

    #[inline(always)]
    pub fn store_bits(&mut self, bits: u32, address: u32, value: u32) -> Result<(), Trap> {
        match bits {
            8 => self.store::<1>(address, value),
            16 => self.store::<2>(address, value),
            _ => self.store::<4>(address, value),
        }
    }

    /// Reads a number of `SIZE` bytes.
    #[inline(always)]
    pub fn load<const SIZE: usize>(&mut self, address: u32) -> Result<u32, Trap> {
        let Some(bytes) = self.memory.quick::<SIZE>(address) else { return self.load_slowly(address, SIZE) };
        let mut word = [0; 4];
        word[..SIZE].copy_from_slice(bytes);
        Ok(u32::from_le_bytes(word))
    }

    #[inline(always)]
    pub fn store<const SIZE: usize>(&mut self, address: u32, value: u32) -> Result<(), Trap> {
        let Some(bytes) = self.memory.quick_mut::<SIZE>(address) else {
            return self.store_slowly(address, SIZE, value);
        };
        bytes.copy_from_slice(&value.to_le_bytes()[..SIZE]);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn load_slowly(&mut self, address: u32, size: usize) -> Result<u32, Trap> {
        let mut word = [0; 4];
        self.memory.read(address, &mut word[..size]).map_err(|violation| self.page_fault(violation))?;
        Ok(u32::from_le_bytes(word))
    }

    #[cold]
    #[inline(never)]
    fn store_slowly(&mut self, address: u32, size: usize, value: u32) -> Result<(), Trap> {
        self.memory.write(address, &value.to_le_bytes()[..size]).map_err(|violation| self.page_fault(violation))
    }

    #[inline(always)]
    pub fn push(&mut self, bits: u32, value: u32) -> Result<(), Trap> {
        let esp = self.registers[ESP].wrapping_sub(bits / 8);
        self.store_bits(bits, esp, value)?;
        self.registers[ESP] = esp;
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self, bits: u32) -> Result<u32, Trap> {
        let esp = self.registers[ESP];
        let value = self.load_bits(bits, esp)?;
        self.registers[ESP] = esp.wrapping_add(bits / 8);
        Ok(value)
    }

    #[inline(always)]
    pub fn enter_call(&mut self, call: Call) {
        self.leave_calls(call.slot);
        self.calls.push(call);
    }

    /// Forgets the calls whose return address is at or below a slot. There are several when a program has skipped returns.
    #[inline(always)]
    pub fn leave_calls(&mut self, slot: u32) {
        while self.calls.last().is_some_and(|call| call.slot <= slot) {
            self.calls.pop();
        }
    }

    /// A return that finds its address below the latest call's slot has moved it there, as `__push-zeros` does.
    #[inline(always)]
    pub fn return_to(&mut self, target: u32, slot: u32) {
        self.calls.pop_if(|call| call.slot > slot && call.return_address == target);
        self.leave_calls(slot);
    }
}
