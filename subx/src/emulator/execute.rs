//! What each operation does: takes a step, and changes the processor's state.
//!
//! Everything that can fault comes before the first change. `execute` is always inlined, so that a caller who passes
//! constants gets only the few host instructions of that form.

use super::cpu::{Call, Cpu, EAX, EBP, EDX, ESP, Trap};
use super::flags::{FlagsRegister, signed, truncated};
use super::step::{Kind, Location, Step};
use super::{float, rare, segments, strings, vector};
use crate::x86::{Effects, Op};

const SYSTEM_CALL_INTERRUPT: u32 = 0x80;
const BREAKPOINT_INTERRUPT: u32 = 3;
const OVERFLOW_INTERRUPT: u32 = 4;

/// Where the program goes on.
pub enum Flow {
    /// At the step's `next`.
    Next,
    Jump(u32),
}

/// What `execute` branches on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Form {
    pub op: Op,
    /// Of the first two operands.
    pub kinds: [Kind; 2],
    /// The size of a word on the stack, and of the accumulator: 16 after the prefix 66, and otherwise 32.
    pub word_bits: u32,
}

/// The form must be the step's own.
#[inline(always)]
pub fn execute(cpu: &mut Cpu, step: &Step, form: Form) -> Result<Flow, Trap> {
    let Form { op, kinds: [first_kind, second_kind], word_bits } = form;
    let first = Location { kind: first_kind, register: step.registers[0], step };
    let second = Location { kind: second_kind, register: step.registers[1], step };
    let bits = first_kind.bits();
    match op {
        Op::Add => update(cpu, first, second, |flags, a, b| flags.add(bits, a, b))?,
        Op::Sub => update(cpu, first, second, |flags, a, b| flags.subtract(bits, a, b))?,
        Op::Adc => update(cpu, first, second, |flags, a, b| flags.with_carry(bits, a, b, FlagsRegister::add))?,
        Op::Sbb => update(cpu, first, second, |flags, a, b| flags.with_carry(bits, a, b, FlagsRegister::subtract))?,
        Op::And => update(cpu, first, second, |flags, a, b| flags.logic(bits, a & b))?,
        Op::Or => update(cpu, first, second, |flags, a, b| flags.logic(bits, a | b))?,
        Op::Xor => update(cpu, first, second, |flags, a, b| flags.logic(bits, a ^ b))?,
        Op::Inc => update(cpu, first, second, |flags, a, _| flags.by_one(bits, a, FlagsRegister::add))?,
        Op::Dec => update(cpu, first, second, |flags, a, _| flags.by_one(bits, a, FlagsRegister::subtract))?,
        Op::Neg => update(cpu, first, second, |flags, a, _| flags.subtract(bits, 0, a))?,
        Op::Not => update(cpu, first, second, |_, a, _| !a)?,
        Op::Bswap => update(cpu, first, second, |_, a, _| a.swap_bytes())?,
        Op::Rcl => shift(cpu, first, second, FlagsRegister::rotate_left_with_carry)?,
        Op::Rcr => shift(cpu, first, second, FlagsRegister::rotate_right_with_carry)?,
        Op::Cmp => {
            let (a, b) = (first.get(cpu)?, second.get(cpu)?);
            cpu.flags.subtract(bits, a, b);
        }
        Op::Test => {
            let (a, b) = (first.get(cpu)?, second.get(cpu)?);
            cpu.flags.logic(bits, a & b);
        }

        Op::Shl => shift(cpu, first, second, FlagsRegister::shift_left)?,
        Op::Shr => shift(cpu, first, second, FlagsRegister::shift_right)?,
        Op::Sar => shift(cpu, first, second, FlagsRegister::shift_right_signed)?,
        Op::Rol => shift(cpu, first, second, FlagsRegister::rotate_left)?,
        Op::Ror => shift(cpu, first, second, FlagsRegister::rotate_right)?,
        Op::Bsf => update(cpu, first, second, |flags, old, b| find_bit(flags, b, u32::trailing_zeros).unwrap_or(old))?,
        Op::Bsr => update(cpu, first, second, |flags, old, b| find_bit(flags, b, u32::ilog2).unwrap_or(old))?,

        Op::Imul => update(cpu, first, second, |flags, a, b| {
            let factor = if step.has_third_operand { step.immediate } else { a };
            let product = i64::from(signed(bits, b)) * i64::from(signed(bits, factor));
            flags.product(product != signed(bits, product as u32).into());
            product as u32
        })?,
        Op::Mul => {
            let product = u64::from(first.get(cpu)?) * u64::from(truncated(bits, cpu.registers[EAX]));
            cpu.flags.product(product >> bits != 0);
            set_halves(cpu, bits, (product >> bits) as u32, product as u32);
        }
        Op::ImulWide => {
            let product = i64::from(signed(bits, first.get(cpu)?)) * i64::from(signed(bits, cpu.registers[EAX]));
            cpu.flags.product(product != signed(bits, product as u32).into());
            set_halves(cpu, bits, (product >> bits) as u32, product as u32);
        }
        Op::Div => {
            let (divisor, dividend) = (u64::from(first.get(cpu)?), dividend(cpu, bits));
            let quotient = dividend.checked_div(divisor).filter(|quotient| quotient >> bits == 0);
            let quotient = quotient.ok_or(Trap::DivideError)?;
            set_halves(cpu, bits, (dividend % divisor) as u32, quotient as u32);
        }
        Op::Idiv => {
            let unused = u64::BITS - 2 * bits;
            let divisor = i64::from(signed(bits, first.get(cpu)?));
            let dividend = (dividend(cpu, bits) << unused) as i64 >> unused;
            let quotient = dividend.checked_div(divisor).filter(|&it| it == signed(bits, it as u32).into());
            let quotient = quotient.ok_or(Trap::DivideError)?;
            set_halves(cpu, bits, (dividend % divisor) as u32, quotient as u32);
        }
        Op::Cdq => cpu.set_low(EDX, word_bits, (signed(word_bits, cpu.registers[EAX]) >> 31) as u32),
        Op::Cwde => cpu.set_low(EAX, word_bits, signed(word_bits / 2, cpu.registers[EAX]) as u32),

        Op::Mov | Op::Movzx => copy(cpu, first, second, |value| value)?,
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
            cpu.push(word_bits, value)?;
        }
        Op::Pop => {
            // An address that uses esp sees it after the pop.
            let (esp, value) = (cpu.registers[ESP], cpu.pop(word_bits)?);
            first.set(cpu, value).inspect_err(|_| cpu.registers[ESP] = esp)?;
        }
        Op::Pushf => cpu.push(word_bits, cpu.flags.bits())?,
        Op::Popf => {
            let popped = cpu.pop(word_bits)?;
            cpu.flags.set_low_bits(word_bits, popped);
        }
        Op::Pusha => push_all(cpu, word_bits)?,
        Op::Popa => pop_all(cpu, word_bits)?,
        Op::Leave => {
            let frame = cpu.registers[EBP];
            let outer = cpu.load_bits(word_bits, frame)?;
            cpu.set_low(EBP, word_bits, outer);
            cpu.registers[ESP] = frame.wrapping_add(word_bits / 8);
        }

        Op::Jcc(condition) if cpu.flags.holds(condition) => return Ok(Flow::Jump(step.immediate)),
        Op::Jcc(_) | Op::Nop => {}
        Op::Jmp | Op::Call => {
            let target = first.get(cpu)?;
            if op == Op::Call {
                cpu.push(word_bits, step.end())?;
                cpu.enter_call(Call { site: step.address, return_address: step.end(), slot: cpu.registers[ESP] });
            }
            if first_kind != Kind::Immediate {
                return Ok(Flow::Jump(target));
            }
        }
        Op::Ret => {
            let (slot, target) = (cpu.registers[ESP], cpu.pop(word_bits)?);
            cpu.return_to(target, slot);
            if first_kind == Kind::Immediate {
                cpu.registers[ESP] = cpu.registers[ESP].wrapping_add(step.immediate);
            }
            return Ok(Flow::Jump(target));
        }
        Op::Int if step.immediate == SYSTEM_CALL_INTERRUPT => return Err(Trap::SystemCall),
        Op::Int if step.immediate == BREAKPOINT_INTERRUPT => return Err(Trap::Breakpoint),
        Op::Int if step.immediate == OVERFLOW_INTERRUPT => return Err(Trap::Overflow),
        Op::Int3 => return Err(Trap::Breakpoint),
        Op::Int | Op::Hlt | Op::Cli | Op::Sti => return Err(Trap::Privileged),
        Op::System if step.row.effects.has(Effects::PRIVILEGED) => return Err(Trap::Privileged),
        Op::Ud2 => return Err(Trap::BadOpcode),
        Op::System | Op::X87 | Op::Fxsave | Op::Fxrstor | Op::Sysenter => return Err(Trap::Unsupported),

        Op::Movs | Op::Stos | Op::Lods | Op::Cmps | Op::Scas => strings::element(cpu, op, step.row.width as u32)?,
        Op::RepMovs => strings::repeat(cpu, Op::Movs, step.row.width as u32, None)?,
        Op::RepStos => strings::repeat(cpu, Op::Stos, step.row.width as u32, None)?,
        Op::RepLods => strings::repeat(cpu, Op::Lods, step.row.width as u32, None)?,
        Op::RepCmps(condition) => strings::repeat(cpu, Op::Cmps, step.row.width as u32, Some(condition))?,
        Op::RepScas(condition) => strings::repeat(cpu, Op::Scas, step.row.width as u32, Some(condition))?,
        Op::Cld | Op::Std => cpu.flags.direction = op == Op::Std,
        Op::Clc | Op::Stc => cpu.flags.carry = op == Op::Stc,
        Op::Cmc => cpu.flags.carry = !cpu.flags.carry,
        Op::Lahf => cpu.set_low(EAX, 16, cpu.flags.bits() << 8 | cpu.registers[EAX] & 0xff),
        Op::Sahf => cpu.flags.set_low_bits(8, cpu.registers[EAX] >> 8),

        Op::Daa | Op::Das => rare::adjust_packed(cpu, op == Op::Daa),
        Op::Aaa | Op::Aas => rare::adjust_unpacked(cpu, op == Op::Aaa),
        Op::Aam => rare::split_digits(cpu, step.immediate)?,
        Op::Aad => rare::join_digits(cpu, step.immediate),
        Op::Shld | Op::Shrd => rare::shift_double(cpu, first, second, op == Op::Shld)?,
        Op::Bt => rare::test_bit(cpu, first, second, None)?,
        Op::Bts => rare::test_bit(cpu, first, second, Some(|word, bit| word | bit))?,
        Op::Btr => rare::test_bit(cpu, first, second, Some(|word, bit| word & !bit))?,
        Op::Btc => rare::test_bit(cpu, first, second, Some(|word, bit| word ^ bit))?,
        Op::Tzcnt => rare::count_trailing_zeros(cpu, first, second)?,
        Op::Xadd => rare::swap_and_add(cpu, first, second)?,
        Op::Cmpxchg => rare::compare_and_swap(cpu, first, second)?,
        Op::Cmpxchg8b => rare::compare_and_swap_pair(cpu, step)?,
        Op::Xlat => rare::translate(cpu)?,
        Op::Enter => rare::enter(cpu, step)?,
        Op::Bound => rare::check_bounds(cpu, first)?,
        Op::Into if cpu.flags.overflow => return Err(Trap::Overflow),
        Op::Into | Op::Emms => {}
        Op::Jecxz | Op::Loop | Op::LoopIf(_) => return Ok(rare::branch_on_count(cpu, step)),
        Op::Cpuid => rare::identify(cpu),
        Op::Rdtsc => rare::read_time_stamp(cpu),
        Op::Clflush => _ = first.get(cpu)?,

        Op::LoadFar(segment) => segments::load_far(cpu, first, segment)?,
        Op::JmpFar | Op::CallFar => return segments::jump_far(cpu, step).map(Flow::Jump),
        Op::RetFar | Op::Iret => return segments::return_far(cpu, step).map(Flow::Jump),
        Op::Arpl => segments::adjust_privilege(cpu, first, second)?,
        Op::Lar | Op::Lsl | Op::Verr | Op::Verw => segments::inspect(cpu, op, first, second)?,

        // A load from memory clears the rest of the register.
        Op::Movss if second_kind.is_memory() => copy(cpu, Location { kind: Kind::Xmm128, ..first }, second, |it| it)?,
        Op::Movss => copy(cpu, first, second, |value| value)?,
        Op::Movaps if form.kinds == [Kind::Xmm128; 2] => cpu.xmm[first.xmm()] = cpu.xmm[second.xmm()],
        Op::Movups | Op::Movaps | Op::Movd | Op::Movsd => vector::copy(cpu, step)?,
        Op::Andps => vector::combine(cpu, step, |a, b| a & b)?,
        Op::Xorps => vector::combine(cpu, step, |a, b| a ^ b)?,
        Op::Packed(packed, lane) => vector::integers(cpu, step, packed, lane)?,
        Op::Float(float, number) => vector::floats(cpu, step, float, number)?,
        Op::Convert(from, to) => vector::convert(cpu, step, from, to)?,
        Op::Truncate(from) => vector::truncate(cpu, step, from)?,
        Op::Ldmxcsr if first.get(cpu)? & !float::EXCEPTION_FLAGS == float::CONTROL => {}
        Op::Ldmxcsr => return Err(Trap::Unsupported),
        Op::Stmxcsr => first.set(cpu, float::CONTROL)?,
        Op::Comiss | Op::Ucomiss => {
            let (a, b) = (first.get(cpu)?, second.get(cpu)?);
            cpu.flags.compare_floats(f32::from_bits(a).into(), f32::from_bits(b).into());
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
    }
    Ok(Flow::Next)
}

#[inline(always)]
fn copy(cpu: &mut Cpu, to: Location, from: Location, convert: impl Fn(u32) -> u32) -> Result<(), Trap> {
    let value = from.get(cpu)?;
    to.set(cpu, convert(value))
}

#[inline(always)]
fn update(
    cpu: &mut Cpu,
    to: Location,
    from: Location,
    how: impl Fn(&mut FlagsRegister, u32, u32) -> u32,
) -> Result<(), Trap> {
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
    how: impl Fn(&mut FlagsRegister, u32, u32, u32) -> u32,
) -> Result<(), Trap> {
    update(cpu, to, by, |flags, value, count| match count % 32 {
        0 => value,
        count => how(flags, to.kind.bits(), value, count),
    })
}

fn find_bit(flags: &mut FlagsRegister, value: u32, position: fn(u32) -> u32) -> Option<u32> {
    flags.set_zero(value == 0);
    (value != 0).then(|| position(value))
}

/// edx:eax, dx:ax or ah:al.
#[inline(always)]
fn dividend(cpu: &Cpu, bits: u32) -> u64 {
    let high = if bits == 8 { cpu.registers[EAX] >> 8 } else { cpu.registers[EDX] };
    u64::from(truncated(bits, high)) << bits | u64::from(truncated(bits, cpu.registers[EAX]))
}

/// Sets the registers of `dividend`.
#[inline(always)]
fn set_halves(cpu: &mut Cpu, bits: u32, high: u32, low: u32) {
    if bits == 8 {
        cpu.set_low(EAX, 16, high << 8 | low & 0xff);
    } else {
        cpu.set_low(EDX, bits, high);
        cpu.set_low(EAX, bits, low);
    }
}

fn push_all(cpu: &mut Cpu, bits: u32) -> Result<(), Trap> {
    let mut top = cpu.registers[ESP];
    for register in 0..8 {
        top = top.wrapping_sub(bits / 8);
        cpu.store_bits(bits, top, cpu.registers[register])?;
    }
    cpu.registers[ESP] = top;
    Ok(())
}

fn pop_all(cpu: &mut Cpu, bits: u32) -> Result<(), Trap> {
    let (mut top, mut saved) = (cpu.registers[ESP], [0; 8]);
    for register in (0..8).rev() {
        saved[register] = cpu.load_bits(bits, top)?;
        top = top.wrapping_add(bits / 8);
    }
    for (register, value) in saved.into_iter().enumerate() {
        cpu.set_low(register, bits, value);
    }
    cpu.registers[ESP] = top;
    Ok(())
}
