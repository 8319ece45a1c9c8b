//! The instructions that step through memory at esi and edi. A size is in bytes.

use super::cpu::{Cpu, EAX, ECX, EDI, ESI, Trap};
use super::flags::truncated;
use crate::x86::{Condition, Op};

/// The most bytes that are copied or filled at once.
const LONGEST_RUN: usize = 512;

/// One `movs`, `stos`, `lods`, `cmps` or `scas`.
pub fn element(cpu: &mut Cpu, op: Op, size: u32) -> Result<(), Trap> {
    let (bits, to) = (8 * size, cpu.registers[EDI]);
    let value =
        if uses_esi(op) { cpu.load_bits(bits, cpu.registers[ESI])? } else { truncated(bits, cpu.registers[EAX]) };
    if op == Op::Lods {
        cpu.set_low(EAX, bits, value);
    } else if matches!(op, Op::Cmps | Op::Scas) {
        let other = cpu.load_bits(bits, to)?;
        cpu.flags.subtract(bits, value, other);
    } else {
        cpu.store_bits(bits, to, value)?;
    }
    advance_pointers(cpu, op, if cpu.flags.direction { size.wrapping_neg() } else { size });
    Ok(())
}

fn uses_esi(op: Op) -> bool {
    !matches!(op, Op::Stos | Op::Scas)
}

fn advance_pointers(cpu: &mut Cpu, op: Op, distance: u32) {
    if uses_esi(op) {
        cpu.registers[ESI] = cpu.registers[ESI].wrapping_add(distance);
    }
    if op != Op::Lods {
        cpu.registers[EDI] = cpu.registers[EDI].wrapping_add(distance);
    }
}

/// As on the processor, a fault leaves the registers at the element that caused it.
pub fn repeat(cpu: &mut Cpu, op: Op, size: u32, condition: Option<Condition>) -> Result<(), Trap> {
    while cpu.registers[ECX] != 0 {
        let done = match run(cpu, op, size) {
            Some(count) => count,
            None => element(cpu, op, size).map(|()| 1)?,
        };
        cpu.registers[ECX] -= done;
        if condition.is_some_and(|condition| !cpu.flags.holds(condition)) {
            break;
        }
    }
    Ok(())
}

/// Does many elements at once if that has the same effect, and says how many.
fn run(cpu: &mut Cpu, op: Op, size: u32) -> Option<u32> {
    let count = cpu.registers[ECX].min(LONGEST_RUN as u32 / size);
    let (from, to, length) = (cpu.registers[ESI], cpu.registers[EDI], count * size);
    let overlaps = op == Op::Movs && to.wrapping_sub(from) < length;
    if !matches!(op, Op::Movs | Op::Stos) || cpu.flags.direction || overlaps {
        return None;
    }
    let bytes = &mut [0; LONGEST_RUN][..length as usize];
    if op == Op::Movs {
        cpu.memory.read(from, bytes).ok()?;
    } else if cpu.registers[EAX] != 0 {
        for element in bytes.chunks_mut(size as usize) {
            element.copy_from_slice(&cpu.registers[EAX].to_le_bytes()[..size as usize]);
        }
    }
    cpu.memory.write(to, bytes).ok()?;
    advance_pointers(cpu, op, length);
    Some(count)
}
