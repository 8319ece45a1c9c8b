//! The integer instructions that compilers seldom write. They are kept out of `execute`, which is copied many times.

use super::cpu::{Cpu, EAX, EBP, EBX, ECX, EDX, ESP, Trap};
use super::execute::Flow;
use super::flags::{signed, truncated};
use super::memory::protection::WRITE;
use super::step::{Kind, Location, Step};
use crate::x86::{Op, Place};

/// `daa` and `das`.
pub fn adjust_packed(cpu: &mut Cpu, is_sum: bool) {
    let (old, had_carry) = (cpu.registers[EAX] & 0xff, cpu.flags.carry);
    let low_digit_overflowed = old & 0xf > 9 || cpu.flags.adjust();
    let high_digit_overflowed = old > 0x99 || had_carry;
    let correction = if low_digit_overflowed { 6 } else { 0 } + if high_digit_overflowed { 0x60 } else { 0 };
    let result = cpu.flags.logic(8, if is_sum { old + correction } else { old.wrapping_sub(correction) });
    cpu.set_low(EAX, 8, result);
    cpu.flags.carry = high_digit_overflowed || !is_sum && low_digit_overflowed && old < 6;
    cpu.flags.set_adjust(low_digit_overflowed);
}

/// `aaa` and `aas`.
pub fn adjust_unpacked(cpu: &mut Cpu, is_sum: bool) {
    let old = cpu.registers[EAX];
    let overflowed = old & 0xf > 9 || cpu.flags.adjust();
    let correction = if overflowed { 0x106 } else { 0 };
    cpu.set_low(EAX, 16, if is_sum { old.wrapping_add(correction) } else { old.wrapping_sub(correction) } & 0xff0f);
    cpu.flags.carry = overflowed;
    cpu.flags.set_adjust(overflowed);
}

pub fn split_digits(cpu: &mut Cpu, base: u32) -> Result<(), Trap> {
    let number = cpu.registers[EAX] & 0xff;
    let high = number.checked_div(base).ok_or(Trap::DivideError)?;
    let low = cpu.flags.logic(8, number % base);
    cpu.set_low(EAX, 16, high << 8 | low);
    Ok(())
}

pub fn join_digits(cpu: &mut Cpu, base: u32) {
    let [low, high, ..] = cpu.registers[EAX].to_le_bytes().map(u32::from);
    let number = cpu.flags.logic(8, high * base + low);
    cpu.set_low(EAX, 16, number);
}

/// `shld` and `shrd`.
pub fn shift_double(cpu: &mut Cpu, target: Location, filler: Location, is_left: bool) -> Result<(), Trap> {
    let (step, bits) = (target.step, target.kind.bits());
    let (value, filler) = (u64::from(target.get_for_update(cpu)?), u64::from(filler.get(cpu)?));
    let count = if step.row.operands()[2].place == Place::Imm { step.immediate } else { cpu.registers[ECX] } % 32;
    if count == 0 {
        return Ok(());
    }
    let (shifted, carry) = if is_left {
        let pair = (value << bits | filler) << (u64::BITS - 2 * bits);
        (pair << count >> (u64::BITS - bits), pair << (count - 1) >> 63)
    } else {
        let pair = filler << bits | value;
        (pair >> count, pair >> (count - 1) & 1)
    };
    let result = cpu.flags.logic(bits, shifted as u32);
    cpu.flags.carry = carry == 1;
    cpu.flags.overflow = (result ^ value as u32) >> (bits - 1) == 1;
    target.set(cpu, result)
}

/// `bt`, and with `change` the three that also change the bit.
pub fn test_bit(
    cpu: &mut Cpu,
    target: Location,
    position: Location,
    change: Option<fn(u32, u32) -> u32>,
) -> Result<(), Trap> {
    let (bits, number) = (target.kind.bits(), position.get(cpu)?);
    // A position in a register may lead to any word around the one in memory.
    let words_further = if position.kind == Kind::Immediate { 0 } else { signed(bits, number) >> bits.ilog2() };
    let step = &target.step.displaced_by(words_further.wrapping_mul(bits as i32 / 8));
    let target = Location { step, ..target };
    let (word, bit) =
        (if change.is_some() { target.get_for_update(cpu)? } else { target.get(cpu)? }, 1 << (number % bits));
    cpu.flags.carry = word & bit != 0;
    change.map_or(Ok(()), |change| target.set(cpu, change(word, bit)))
}

pub fn count_trailing_zeros(cpu: &mut Cpu, target: Location, source: Location) -> Result<(), Trap> {
    let count = source.get(cpu)?.trailing_zeros();
    cpu.flags.set_zero(count == 0);
    cpu.flags.carry = count == u32::BITS;
    target.set(cpu, count)
}

pub fn swap_and_add(cpu: &mut Cpu, target: Location, register: Location) -> Result<(), Trap> {
    let (old, addend) = (target.get_for_update(cpu)?, register.get(cpu)?);
    let sum = cpu.flags.add(target.kind.bits(), old, addend);
    // The register may be part of the target's address, or the target itself.
    if target.kind.is_memory() {
        target.set(cpu, sum)?;
        register.set(cpu, old)
    } else {
        register.set(cpu, old)?;
        target.set(cpu, sum)
    }
}

pub fn compare_and_swap(cpu: &mut Cpu, target: Location, source: Location) -> Result<(), Trap> {
    let (bits, old, new) = (target.kind.bits(), target.get_for_update(cpu)?, source.get(cpu)?);
    if cpu.flags.subtract(bits, truncated(bits, cpu.registers[EAX]), old) == 0 {
        return target.set(cpu, new);
    }
    cpu.set_low(EAX, bits, old);
    Ok(())
}

pub fn compare_and_swap_pair(cpu: &mut Cpu, step: &Step) -> Result<(), Trap> {
    let address = step.memory_address(cpu);
    cpu.memory.check(address, 8, WRITE).map_err(|violation| cpu.page_fault(violation))?;
    let old = [cpu.load::<4>(address)?, cpu.load::<4>(address.wrapping_add(4))?];
    let is_equal = old == [cpu.registers[EAX], cpu.registers[EDX]];
    cpu.flags.set_only_zero(is_equal);
    if is_equal {
        cpu.store::<4>(address, cpu.registers[EBX])?;
        cpu.store::<4>(address.wrapping_add(4), cpu.registers[ECX])?;
    }
    [cpu.registers[EAX], cpu.registers[EDX]] = old;
    Ok(())
}

pub fn translate(cpu: &mut Cpu) -> Result<(), Trap> {
    let byte = cpu.load::<1>(cpu.registers[EBX].wrapping_add(cpu.registers[EAX] & 0xff))?;
    cpu.set_low(EAX, 8, byte);
    Ok(())
}

pub fn enter(cpu: &mut Cpu, step: &Step) -> Result<(), Trap> {
    let (bits, level) = (step.form.word_bits, u32::from(step.second_immediate) % 32);
    let (size, outer) = (bits / 8, cpu.registers[EBP]);
    let frame = cpu.registers[ESP].wrapping_sub(size);
    cpu.store_bits(bits, frame, outer)?;
    for depth in 1..=level {
        let link = if depth == level { frame } else { cpu.load_bits(bits, outer.wrapping_sub(size * depth))? };
        cpu.store_bits(bits, frame.wrapping_sub(size * depth), link)?;
    }
    let top = frame.wrapping_sub(size * level + step.immediate);
    cpu.memory.check(top, 1, WRITE).map_err(|violation| cpu.page_fault(violation))?;
    cpu.set_low(EBP, bits, frame);
    cpu.registers[ESP] = top;
    Ok(())
}

pub fn check_bounds(cpu: &mut Cpu, position: Location) -> Result<(), Trap> {
    let (bits, address) = (position.kind.bits(), position.step.memory_address(cpu));
    let (lowest, highest) = (cpu.load_bits(bits, address)?, cpu.load_bits(bits, address.wrapping_add(bits / 8))?);
    let is_within = (signed(bits, lowest)..=signed(bits, highest)).contains(&signed(bits, position.get(cpu)?));
    if is_within { Ok(()) } else { Err(Trap::OutOfBounds) }
}

/// `jecxz` and the `loop`s.
pub fn branch_on_count(cpu: &mut Cpu, step: &Step) -> Flow {
    let is_taken = if step.form.op == Op::Jecxz {
        cpu.registers[ECX] == 0
    } else {
        cpu.registers[ECX] = cpu.registers[ECX].wrapping_sub(1);
        cpu.registers[ECX] != 0 && step.row.condition().is_none_or(|condition| cpu.flags.holds(condition))
    };
    if is_taken { Flow::Jump(step.immediate) } else { Flow::Next }
}

/// Answers as an i686 with MMX, SSE and SSE2, and no x87.
pub fn identify(cpu: &mut Cpu) {
    const FAMILY: u32 = 0x600;
    /// TSC, CX8, CMOV, MMX, SSE and SSE2.
    const FEATURES: u32 = 1 << 4 | 1 << 8 | 1 << 15 | 1 << 23 | 1 << 25 | 1 << 26;
    let [first, second, third] = [*b"SubX", *b"Emul", *b"ator"].map(u32::from_le_bytes);
    [cpu.registers[EAX], cpu.registers[EBX], cpu.registers[EDX], cpu.registers[ECX]] = match cpu.registers[EAX] {
        0 => [1, first, second, third],
        1 => [FAMILY, 0, FEATURES, 0],
        _ => [0; 4],
    };
}

/// The count only promises to rise, so it counts its own readings.
pub fn read_time_stamp(cpu: &mut Cpu) {
    cpu.time_stamp += 1;
    (cpu.registers[EDX], cpu.registers[EAX]) = ((cpu.time_stamp >> 32) as u32, cpu.time_stamp as u32);
}
