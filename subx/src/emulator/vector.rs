//! MMX, SSE and SSE2 on whole vectors and on doubles. An operand is read as a number of up to 128 bits, lowest lane first.

use std::cmp::Ordering;

use super::cpu::{Cpu, EDI, Trap};
use super::float;
use super::memory::protection::WRITE;
use super::step::Step;
use crate::x86::{Bank, Float, Number, Op, Packed, Width};

fn ones(bits: u32) -> u128 {
    u128::MAX >> (u128::BITS - bits)
}

/// The size of an operand in bits.
fn width(step: &Step, position: usize) -> u32 {
    8 * step.row.operands()[position].width.bytes() as u32
}

fn bank(step: &Step, position: usize) -> Option<Bank> {
    step.row.operands()[position].place.bank().filter(|_| !step.form.kinds[position].is_memory())
}

fn address(cpu: &Cpu, step: &Step, bits: u32) -> Result<u32, Trap> {
    let address = step.memory_address(cpu);
    let is_misaligned = bits == u128::BITS && step.form.op != Op::Movups && !address.is_multiple_of(16);
    if is_misaligned { Err(Trap::Misaligned) } else { Ok(address) }
}

fn read(cpu: &mut Cpu, step: &Step, position: usize) -> Result<u128, Trap> {
    let (bits, number) = (width(step, position), usize::from(step.registers[position]));
    let whole = match bank(step, position) {
        Some(Bank::Xmm) => cpu.vector(number),
        Some(Bank::Mmx) => cpu.mmx[number].into(),
        Some(_) => cpu.registers[number].into(),
        None if step.form.kinds[position].is_memory() => {
            let (address, mut bytes) = (address(cpu, step, bits)?, [0; 16]);
            cpu.memory.read(address, &mut bytes[..bits as usize / 8]).map_err(|violation| cpu.page_fault(violation))?;
            u128::from_le_bytes(bytes)
        }
        None => step.immediate.into(),
    };
    Ok(whole & ones(bits))
}

/// Sets the first operand. The rest of a wider xmm register is kept.
fn write(cpu: &mut Cpu, step: &Step, value: u128) -> Result<(), Trap> {
    let (bits, number) = (width(step, 0), usize::from(step.registers[0]));
    match bank(step, 0) {
        Some(Bank::Xmm) => cpu.set_vector(number, cpu.vector(number) & !ones(bits) | value & ones(bits)),
        Some(Bank::Mmx) => cpu.mmx[number] = value as u64,
        Some(_) => cpu.registers[number] = value as u32,
        None => {
            let (address, bytes) = (address(cpu, step, bits)?, value.to_le_bytes());
            cpu.memory.write(address, &bytes[..bits as usize / 8]).map_err(|violation| cpu.page_fault(violation))?;
        }
    }
    Ok(())
}

pub fn copy(cpu: &mut Cpu, step: &Step) -> Result<(), Trap> {
    let value = read(cpu, step, 1)?;
    if step.form.op == Op::Movsd && step.form.kinds[1].is_memory() {
        cpu.set_vector(step.registers[0].into(), 0);
    }
    write(cpu, step, value)
}

/// Sets the first operand to a function of both. It is zero to that function if the instruction only writes it.
pub fn combine(cpu: &mut Cpu, step: &Step, how: impl FnOnce(u128, u128) -> u128) -> Result<(), Trap> {
    let left = if step.row.operands()[0].access.reads() { read(cpu, step, 0)? } else { 0 };
    let right = read(cpu, step, 1)?;
    write(cpu, step, how(left, right))
}

/// How a vector is cut up.
#[derive(Clone, Copy)]
struct Lanes {
    bits: u32,
    count: u32,
}

impl Lanes {
    fn new(bits: u32, vector_bits: u32) -> Self {
        Lanes { bits, count: vector_bits / bits }
    }

    fn halved(self) -> Self {
        Lanes { bits: self.bits / 2, count: self.count * 2 }
    }

    fn unsigned(self, vector: u128, lane: u32) -> i128 {
        (vector >> (lane * self.bits) & ones(self.bits)) as i128
    }

    fn signed(self, vector: u128, lane: u32) -> i128 {
        self.unsigned(vector, lane) << (u128::BITS - self.bits) >> (u128::BITS - self.bits)
    }

    /// Each lane keeps the low bits of its value.
    fn gather(self, value: impl Fn(u32) -> i128) -> u128 {
        (0..self.count).fold(0, |vector, lane| vector | (value(lane) as u128 & ones(self.bits)) << (lane * self.bits))
    }

    fn saturated(self, value: i128) -> i128 {
        value.clamp(-1 << (self.bits - 1), ones(self.bits - 1) as i128)
    }

    fn saturated_unsigned(self, value: i128) -> i128 {
        value.clamp(0, ones(self.bits) as i128)
    }
}

pub fn integers(cpu: &mut Cpu, step: &Step, op: Packed, lane: Width) -> Result<(), Trap> {
    let lanes = Lanes::new(8 * lane.bytes() as u32, width(step, 0).max(width(step, 1)));
    if op == Packed::StoreMasked {
        return store_masked(cpu, step, lanes);
    }
    combine(cpu, step, |left, right| packed(op, lanes, left, right, step.immediate))
}

fn packed(op: Packed, lanes: Lanes, left: u128, right: u128, immediate: u32) -> u128 {
    let Lanes { bits, count } = lanes;
    let unsigned =
        |how: &dyn Fn(i128, i128) -> i128| lanes.gather(|at| how(lanes.unsigned(left, at), lanes.unsigned(right, at)));
    let signed =
        |how: &dyn Fn(i128, i128) -> i128| lanes.gather(|at| how(lanes.signed(left, at), lanes.signed(right, at)));
    let half = lanes.halved();
    let shift = (right as u64).min(bits.into()) as u32;
    let pack = |saturate: fn(Lanes, i128) -> i128| {
        half.gather(|at| saturate(half, lanes.signed(if at < count { left } else { right }, at % count)))
    };
    let interleave =
        |first: u32| lanes.gather(|at| lanes.unsigned(if at % 2 == 0 { left } else { right }, first + at / 2));
    // The immediate has two bits for each of four lanes, from `first` on.
    let shuffle = |first: u32| {
        let source =
            |at: u32| if (first..first + 4).contains(&at) { first + (immediate >> (2 * (at - first)) & 3) } else { at };
        lanes.gather(|at| lanes.unsigned(right, source(at)))
    };
    match op {
        Packed::Add => unsigned(&|a, b| a + b),
        Packed::AddSigned => signed(&|a, b| lanes.saturated(a + b)),
        Packed::AddUnsigned => unsigned(&|a, b| lanes.saturated_unsigned(a + b)),
        Packed::Subtract => unsigned(&|a, b| a - b),
        Packed::SubtractSigned => signed(&|a, b| lanes.saturated(a - b)),
        Packed::SubtractUnsigned => unsigned(&|a, b| lanes.saturated_unsigned(a - b)),
        Packed::Average => unsigned(&|a, b| (a + b + 1) / 2),
        Packed::SumOfDifferences => unsigned(&|a, b| {
            a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| i128::from(a.abs_diff(b))).sum()
        }),
        Packed::MultiplyLow => signed(&|a, b| a * b),
        Packed::MultiplyHigh => signed(&|a, b| (a * b) >> bits),
        Packed::MultiplyHighUnsigned => unsigned(&|a, b| (a * b) >> bits),
        Packed::MultiplyWide => lanes.gather(|at| half.unsigned(left, 2 * at) * half.unsigned(right, 2 * at)),
        Packed::MultiplyAdd => lanes
            .gather(|at| [2 * at, 2 * at + 1].map(|at| half.signed(left, at) * half.signed(right, at)).iter().sum()),
        Packed::Equal => unsigned(&|a, b| -i128::from(a == b)),
        Packed::Greater => signed(&|a, b| -i128::from(a > b)),
        Packed::MinSigned => signed(&i128::min),
        Packed::MinUnsigned => unsigned(&i128::min),
        Packed::MaxSigned => signed(&i128::max),
        Packed::MaxUnsigned => unsigned(&i128::max),
        Packed::And => left & right,
        Packed::AndNot => !left & right,
        Packed::Or => left | right,
        Packed::Xor => left ^ right,
        Packed::ShiftLeft => unsigned(&|a, _| a << shift),
        Packed::ShiftRight => unsigned(&|a, _| a >> shift),
        Packed::ShiftRightSigned => signed(&|a, _| a >> shift),
        Packed::ShiftBytesLeft => left.unbounded_shl(8 * immediate),
        Packed::ShiftBytesRight => left.unbounded_shr(8 * immediate),
        Packed::InterleaveLow => interleave(0),
        Packed::InterleaveHigh => interleave(count / 2),
        Packed::PackSigned => pack(Lanes::saturated),
        Packed::PackUnsigned => pack(Lanes::saturated_unsigned),
        Packed::Shuffle => shuffle(0),
        Packed::ShuffleHigh => shuffle(4),
        Packed::Select => lanes.gather(|at| {
            lanes.unsigned(if at < count / 2 { left } else { right }, (immediate >> (at * count.ilog2())) % count)
        }),
        Packed::Insert => {
            lanes.gather(|at| if at == immediate % count { right as i128 } else { lanes.unsigned(left, at) })
        }
        Packed::Extract => lanes.unsigned(right, immediate % count) as u128,
        Packed::Signs => Lanes { bits: 1, count }.gather(|at| i128::from(lanes.signed(right, at) < 0)),
        Packed::CopyLow | Packed::StoreMasked => right,
        Packed::CopyToHigh => right << u64::BITS | left & ones(u64::BITS),
        Packed::CopyFromHigh => right >> u64::BITS,
    }
}

fn store_masked(cpu: &mut Cpu, step: &Step, lanes: Lanes) -> Result<(), Trap> {
    let (bytes, mask, start) = (read(cpu, step, 0)?, read(cpu, step, 1)?, cpu.registers[EDI]);
    cpu.memory.check(start, lanes.count as usize, WRITE).map_err(|violation| cpu.page_fault(violation))?;
    for at in (0..lanes.count).filter(|&at| lanes.signed(mask, at) < 0) {
        cpu.store::<1>(start.wrapping_add(at), lanes.unsigned(bytes, at) as u32)?;
    }
    Ok(())
}

fn bits_of(number: Number) -> u32 {
    if number == Number::Double { u64::BITS } else { u32::BITS }
}

/// The value of a lane, which a double holds exactly.
fn value(number: Number, lane: i128) -> f64 {
    match number {
        Number::Integer => (lane as i32).into(),
        Number::Single => f32::from_bits(lane as u32).into(),
        Number::Double => f64::from_bits(lane as u64),
    }
}

pub fn floats(cpu: &mut Cpu, step: &Step, op: Float, number: Number) -> Result<(), Trap> {
    if let Float::Compare | Float::CompareQuietly = op {
        let (left, right) = (read(cpu, step, 0)?, read(cpu, step, 1)?);
        cpu.flags.compare_floats(value(number, left as i128), value(number, right as i128));
        return Ok(());
    }
    let lanes = Lanes::new(bits_of(number), width(step, 0));
    combine(cpu, step, |left, right| {
        lanes.gather(|at| float_lane(op, number, lanes.unsigned(left, at), lanes.unsigned(right, at), step.immediate))
    })
}

fn float_lane(op: Float, number: Number, left: i128, right: i128, immediate: u32) -> i128 {
    let order = value(number, left).partial_cmp(&value(number, right));
    // Rounding twice is harmless here: a double has more than twice the digits of a single.
    let arithmetic = |left: i128, how: fn(f64, f64) -> f64| match number {
        Number::Double => float::double_arithmetic(left as u64, right as u64, how).into(),
        _ => float::arithmetic(left as u32, right as u32, |a, b| how(a.into(), b.into()) as f32).into(),
    };
    match op {
        Float::Add => arithmetic(left, |a, b| a + b),
        Float::Subtract => arithmetic(left, |a, b| a - b),
        Float::Multiply => arithmetic(left, |a, b| a * b),
        Float::Divide => arithmetic(left, |a, b| a / b),
        Float::SquareRoot => arithmetic(right, |a, _| a.sqrt()),
        Float::Min if order == Some(Ordering::Less) => left,
        Float::Max if order == Some(Ordering::Greater) => left,
        Float::Min | Float::Max => right,
        Float::InverseSquareRoot => float::reciprocal_square_root(right as u32).into(),
        Float::Reciprocal => float::reciprocal(right as u32).into(),
        Float::Mask | Float::Compare | Float::CompareQuietly => {
            let tests = [Ordering::is_eq, Ordering::is_lt, Ordering::is_le];
            let holds = tests.get(immediate as usize % 4).map_or(order.is_none(), |test| order.is_some_and(test));
            let is_negated = immediate & 4 != 0;
            -i128::from(holds != is_negated)
        }
    }
}

fn convert_lanes(cpu: &mut Cpu, step: &Step, from: Number, to: Number, how: impl Fn(i128) -> i128) -> Result<(), Trap> {
    let (source, target) = (Lanes::new(bits_of(from), width(step, 1)), Lanes::new(bits_of(to), width(step, 0)));
    let target = Lanes { count: target.count.min(source.count), ..target };
    combine(cpu, step, |_, vector| target.gather(|at| how(source.unsigned(vector, at))))
}

pub fn convert(cpu: &mut Cpu, step: &Step, from: Number, to: Number) -> Result<(), Trap> {
    convert_lanes(cpu, step, from, to, |lane| match (from, to) {
        (_, Number::Integer) => float::whole(value(from, lane).round_ties_even()).into(),
        (Number::Single, Number::Double) => float::widened(lane as u32).into(),
        (Number::Double, Number::Single) => float::narrowed(lane as u64).into(),
        (_, Number::Single) => (value(from, lane) as f32).to_bits().into(),
        (_, Number::Double) => value(from, lane).to_bits().into(),
    })
}

pub fn truncate(cpu: &mut Cpu, step: &Step, from: Number) -> Result<(), Trap> {
    convert_lanes(cpu, step, from, Number::Integer, |lane| float::whole(value(from, lane).trunc()).into())
}
