//! What each operation does: takes a step, and changes the processor's state.
//!
//! Everything that can fault comes before the first change. `execute` is always inlined, so that a caller who passes
//! constants gets only the few host instructions of that form.

use super::cpu::{Call, Cpu, EAX, EBP, ECX, EDI, EDX, ESI, ESP, Trap};
use super::flags::{Flags, signed, truncated};
use super::float;
use super::step::{Kind, Location, Step};
use crate::x86::Op;

const SYSTEM_CALL_INTERRUPT: u32 = 0x80;
const BREAKPOINT_INTERRUPT: u32 = 3;

/// Where the program goes on.
pub enum Flow {
    /// At the step's `next`.
    Next,
    Jump(u32),
}

/// `op` and the kinds must be the step's own.
#[inline(always)]
pub fn execute(cpu: &mut Cpu, step: &Step, op: Op, first_kind: Kind, second_kind: Kind) -> Result<Flow, Trap> {
    let first = Location { kind: first_kind, register: step.registers[0], step };
    let second = Location { kind: second_kind, register: step.registers[1], step };
    let bits = first_kind.bits();
    match op {
        Op::Add => update(cpu, first, second, |flags, a, b| flags.add(bits, a, b))?,
        Op::Sub => update(cpu, first, second, |flags, a, b| flags.subtract(bits, a, b))?,
        Op::Adc => update(cpu, first, second, |flags, a, b| flags.with_carry(bits, a, b, Flags::add))?,
        Op::Sbb => update(cpu, first, second, |flags, a, b| flags.with_carry(bits, a, b, Flags::subtract))?,
        Op::And => update(cpu, first, second, |flags, a, b| flags.logic(bits, a & b))?,
        Op::Or => update(cpu, first, second, |flags, a, b| flags.logic(bits, a | b))?,
        Op::Xor => update(cpu, first, second, |flags, a, b| flags.logic(bits, a ^ b))?,
        Op::Inc => update(cpu, first, second, |flags, a, _| flags.by_one(bits, a, Flags::add))?,
        Op::Dec => update(cpu, first, second, |flags, a, _| flags.by_one(bits, a, Flags::subtract))?,
        Op::Neg => update(cpu, first, second, |flags, a, _| flags.subtract(bits, 0, a))?,
        Op::Not => update(cpu, first, second, |_, a, _| !a)?,
        Op::Bswap => update(cpu, first, second, |_, a, _| a.swap_bytes())?,
        Op::Cmp => {
            let (a, b) = (first.get(cpu)?, second.get(cpu)?);
            cpu.flags.subtract(bits, a, b);
        }
        Op::Test => {
            let (a, b) = (first.get(cpu)?, second.get(cpu)?);
            cpu.flags.logic(bits, a & b);
        }

        Op::Shl => shift(cpu, first, second, Flags::shift_left)?,
        Op::Shr => shift(cpu, first, second, Flags::shift_right)?,
        Op::Sar => shift(cpu, first, second, Flags::shift_right_signed)?,
        Op::Rol => shift(cpu, first, second, Flags::rotate_left)?,
        Op::Ror => shift(cpu, first, second, Flags::rotate_right)?,
        Op::Bsf => update(cpu, first, second, |flags, old, b| find_bit(flags, b, u32::trailing_zeros).unwrap_or(old))?,
        Op::Bsr => update(cpu, first, second, |flags, old, b| find_bit(flags, b, u32::ilog2).unwrap_or(old))?,

        Op::Imul => update(cpu, first, second, |flags, a, b| {
            let factor = if step.has_third_operand { step.immediate } else { a };
            let (product, too_large) = (b as i32).overflowing_mul(factor as i32);
            flags.product(too_large);
            product as u32
        })?,
        Op::Mul => {
            let product = u64::from(first.get(cpu)?) * u64::from(cpu.registers[EAX]);
            cpu.flags.product(u32::try_from(product).is_err());
            (cpu.registers[EDX], cpu.registers[EAX]) = ((product >> 32) as u32, product as u32);
        }
        Op::ImulWide => {
            let product = i64::from(first.get(cpu)? as i32) * i64::from(cpu.registers[EAX] as i32);
            cpu.flags.product(i32::try_from(product).is_err());
            (cpu.registers[EDX], cpu.registers[EAX]) = ((product >> 32) as u32, product as u32);
        }
        Op::Div => {
            let (divisor, dividend) = (u64::from(first.get(cpu)?), edx_eax(cpu));
            let quotient = dividend.checked_div(divisor).and_then(|it| u32::try_from(it).ok());
            (cpu.registers[EAX], cpu.registers[EDX]) =
                (quotient.ok_or(Trap::DivideError)?, (dividend % divisor) as u32);
        }
        Op::Idiv => {
            let (divisor, dividend) = (i64::from(first.get(cpu)? as i32), edx_eax(cpu) as i64);
            let quotient = dividend.checked_div(divisor).and_then(|it| i32::try_from(it).ok());
            (cpu.registers[EAX], cpu.registers[EDX]) =
                (quotient.ok_or(Trap::DivideError)? as u32, (dividend % divisor) as u32);
        }
        Op::Cdq => cpu.registers[EDX] = (cpu.registers[EAX] as i32 >> 31) as u32,

        Op::Mov | Op::Movzx | Op::Movd => copy(cpu, first, second, |value| value)?,
        Op::Movsx => copy(cpu, first, second, |value| signed(second_kind.bits(), value) as u32)?,
        Op::Lea => first.set(cpu, step.memory_address(cpu))?,
        Op::Xchg => {
            let (a, b) = (first.get_for_update(cpu)?, second.get(cpu)?);
            first.set(cpu, b)?;
            second.set(cpu, a)?;
        }
        Op::Cmov(condition) => update(cpu, first, second, |flags, a, b| if flags.holds(condition) { b } else { a })?,
        Op::Set(condition) => first.set(cpu, cpu.flags.holds(condition).into())?,

        Op::Push => {
            let value = first.get(cpu)?;
            cpu.push(value)?;
        }
        Op::Pop => {
            // An address that uses esp sees it after the pop.
            let (esp, value) = (cpu.registers[ESP], cpu.pop()?);
            first.set(cpu, value).inspect_err(|_| cpu.registers[ESP] = esp)?;
        }
        Op::Pushf => cpu.push(cpu.flags.bits())?,
        Op::Popf => cpu.flags = Flags::from_bits(cpu.pop()?),
        Op::Pusha => push_all(cpu)?,
        Op::Popa => pop_all(cpu)?,
        Op::Leave => {
            let frame = cpu.registers[EBP];
            (cpu.registers[EBP], cpu.registers[ESP]) = (cpu.load::<4>(frame)?, frame.wrapping_add(4));
        }

        Op::Jcc(condition) if cpu.flags.holds(condition) => return Ok(Flow::Jump(step.immediate)),
        Op::Jcc(_) | Op::Nop => {}
        Op::Jmp | Op::Call => {
            let target = first.get(cpu)?;
            if op == Op::Call {
                cpu.push(step.address.wrapping_add(step.length.into()))?;
                cpu.enter_call(Call { site: step.address, slot: cpu.registers[ESP] });
            }
            if first_kind != Kind::Immediate {
                return Ok(Flow::Jump(target));
            }
        }
        Op::Ret => {
            let (slot, target) = (cpu.registers[ESP], cpu.pop()?);
            cpu.leave_calls(slot);
            if first_kind == Kind::Immediate {
                cpu.registers[ESP] = cpu.registers[ESP].wrapping_add(step.immediate);
            }
            return Ok(Flow::Jump(target));
        }
        Op::Int if step.immediate == SYSTEM_CALL_INTERRUPT => return Err(Trap::SystemCall),
        Op::Int if step.immediate == BREAKPOINT_INTERRUPT => return Err(Trap::Breakpoint),
        Op::Int3 => return Err(Trap::Breakpoint),
        Op::Int | Op::Hlt | Op::Cli | Op::Sti => return Err(Trap::Privileged),
        Op::Ud2 => return Err(Trap::BadOpcode),

        Op::Movs | Op::Stos | Op::Lods => string_element(cpu, op, step.width as u32)?,
        Op::RepMovs => repeat(cpu, Op::Movs, step.width as u32)?,
        Op::RepStos => repeat(cpu, Op::Stos, step.width as u32)?,
        Op::Cld | Op::Std => cpu.flags.direction = op == Op::Std,

        // A load from memory clears the rest of the register.
        Op::Movss if second_kind.is_memory() => copy(cpu, Location { kind: Kind::Xmm128, ..first }, second, |it| it)?,
        Op::Movss => copy(cpu, first, second, |value| value)?,
        Op::Movups | Op::Movaps | Op::Andps | Op::Xorps => vector(cpu, op, first, second)?,
        Op::Comiss | Op::Ucomiss => {
            let (a, b) = (first.get(cpu)?, second.get(cpu)?);
            cpu.flags.compare_floats(f32::from_bits(a), f32::from_bits(b));
        }
        Op::Cvtsi2ss => copy(cpu, first, second, float::from_integer)?,
        Op::Cvtss2si => copy(cpu, first, second, float::to_nearest_integer)?,
        Op::Cvttss2si => copy(cpu, first, second, float::to_integer_toward_zero)?,
        Op::Sqrtss => copy(cpu, first, second, float::square_root)?,
        Op::Rsqrtss => copy(cpu, first, second, float::reciprocal_square_root)?,
        Op::Rcpss => copy(cpu, first, second, float::reciprocal)?,
        Op::Addss => update(cpu, first, second, |_, a, b| float::arithmetic(a, b, |a, b| a + b))?,
        Op::Subss => update(cpu, first, second, |_, a, b| float::arithmetic(a, b, |a, b| a - b))?,
        Op::Mulss => update(cpu, first, second, |_, a, b| float::arithmetic(a, b, |a, b| a * b))?,
        Op::Divss => update(cpu, first, second, |_, a, b| float::arithmetic(a, b, |a, b| a / b))?,
        Op::Minss => update(cpu, first, second, |_, a, b| float::minimum(a, b))?,
        Op::Maxss => update(cpu, first, second, |_, a, b| float::maximum(a, b))?,
        _ => return Err(Trap::BadOpcode),
    }
    Ok(Flow::Next)
}

#[inline(always)]
fn copy(cpu: &mut Cpu, to: Location, from: Location, convert: impl Fn(u32) -> u32) -> Result<(), Trap> {
    let value = from.get(cpu)?;
    to.set(cpu, convert(value))
}

#[inline(always)]
fn update(cpu: &mut Cpu, to: Location, from: Location, how: impl Fn(&mut Flags, u32, u32) -> u32) -> Result<(), Trap> {
    let (a, b) = (to.get_for_update(cpu)?, from.get(cpu)?);
    let result = how(&mut cpu.flags, a, truncated(to.kind.bits(), b));
    to.set(cpu, result)
}

/// Only five bits of the count matter, and a count of zero leaves the flags alone.
#[inline(always)]
fn shift(
    cpu: &mut Cpu,
    to: Location,
    by: Location,
    how: impl Fn(&mut Flags, u32, u32, u32) -> u32,
) -> Result<(), Trap> {
    update(cpu, to, by, |flags, value, count| match count % 32 {
        0 => value,
        count => how(flags, to.kind.bits(), value, count),
    })
}

fn find_bit(flags: &mut Flags, value: u32, position: fn(u32) -> u32) -> Option<u32> {
    flags.set_zero(value == 0);
    (value != 0).then(|| position(value))
}

#[inline(always)]
fn edx_eax(cpu: &Cpu) -> u64 {
    u64::from(cpu.registers[EDX]) << 32 | u64::from(cpu.registers[EAX])
}

fn push_all(cpu: &mut Cpu) -> Result<(), Trap> {
    let esp = cpu.registers[ESP];
    for register in 0..8 {
        cpu.store::<4>(esp.wrapping_sub(4 + 4 * register as u32), cpu.registers[register])?;
    }
    cpu.registers[ESP] = esp.wrapping_sub(32);
    Ok(())
}

fn pop_all(cpu: &mut Cpu) -> Result<(), Trap> {
    let esp = cpu.registers[ESP].wrapping_add(32);
    let mut saved = [0; 8];
    for register in (0..8).rev() {
        saved[register] = cpu.load::<4>(esp.wrapping_sub(4 + 4 * register as u32))?;
    }
    saved[ESP] = esp;
    cpu.registers[..8].copy_from_slice(&saved);
    Ok(())
}

#[inline(always)]
fn vector(cpu: &mut Cpu, op: Op, to: Location, from: Location) -> Result<(), Trap> {
    let uses_memory = to.kind.is_memory() || from.kind.is_memory();
    if uses_memory && op != Op::Movups && !to.step.memory_address(cpu).is_multiple_of(16) {
        return Err(Trap::Misaligned);
    }
    let mut result = from.get_vector(cpu)?;
    if let Op::Andps | Op::Xorps = op {
        for (lane, old) in result.iter_mut().zip(to.get_vector(cpu)?) {
            *lane = if op == Op::Andps { *lane & old } else { *lane ^ old };
        }
    }
    to.set_vector(cpu, result)
}

/// One `movs`, `stos` or `lods` of a byte or a word.
fn string_element(cpu: &mut Cpu, op: Op, size: u32) -> Result<(), Trap> {
    let (from, to) = (cpu.registers[ESI], cpu.registers[EDI]);
    let value = match (op, size) {
        (Op::Stos, _) => cpu.registers[EAX],
        (_, 1) => cpu.load::<1>(from)?,
        _ => cpu.load::<4>(from)?,
    };
    match (op, size) {
        (Op::Lods, 1) => cpu.registers[EAX] = cpu.registers[EAX] & !0xff | value,
        (Op::Lods, _) => cpu.registers[EAX] = value,
        (_, 1) => cpu.store::<1>(to, value)?,
        _ => cpu.store::<4>(to, value)?,
    }
    advance_pointers(cpu, op, if cpu.flags.direction { size.wrapping_neg() } else { size });
    Ok(())
}

fn advance_pointers(cpu: &mut Cpu, op: Op, distance: u32) {
    if op != Op::Stos {
        cpu.registers[ESI] = cpu.registers[ESI].wrapping_add(distance);
    }
    if op != Op::Lods {
        cpu.registers[EDI] = cpu.registers[EDI].wrapping_add(distance);
    }
}

/// As on the processor, a fault leaves the registers at the element that caused it.
fn repeat(cpu: &mut Cpu, op: Op, size: u32) -> Result<(), Trap> {
    while cpu.registers[ECX] != 0 {
        let done = match string_run(cpu, op, size) {
            Some(count) => count,
            None => string_element(cpu, op, size).map(|()| 1)?,
        };
        cpu.registers[ECX] -= done;
    }
    Ok(())
}

/// Does many elements at once if that has the same effect, and says how many.
fn string_run(cpu: &mut Cpu, op: Op, size: u32) -> Option<u32> {
    let mut words =
        [cpu.registers[EAX].to_le_bytes().map(|byte| if size == 1 { cpu.registers[EAX] as u8 } else { byte }); 128];
    let count = cpu.registers[ECX].min(size_of_val(&words) as u32 / size);
    let (from, to, length) = (cpu.registers[ESI], cpu.registers[EDI], count * size);
    if cpu.flags.direction || op == Op::Movs && to.wrapping_sub(from) < length {
        return None;
    }
    let bytes = &mut words.as_flattened_mut()[..length as usize];
    if op == Op::Movs {
        cpu.memory.read(from, bytes).ok()?;
    }
    cpu.memory.write(to, bytes).ok()?;
    advance_pointers(cpu, op, length);
    Some(count)
}
