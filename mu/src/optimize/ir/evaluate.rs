//! What each opcode makes of constants.

use super::Op;

/// Floats are given as their bits. None if it would fault, or if processors may differ:
/// for the approximate operations, and for anything that gives a NaN.
pub fn evaluate(op: Op, operands: &[i32]) -> Option<i32> {
    let float = |bits: i32| f32::from_bits(bits as u32);
    let bits = |number: f32| (!number.is_nan()).then_some(number.to_bits() as i32);
    // x86 gives the least int for a float that is out of range.
    let whole =
        |number: f32| if (i32::MIN as f32..-(i32::MIN as f32)).contains(&number) { number as i32 } else { i32::MIN };
    Some(match (op, operands) {
        (Op::Add | Op::Offset, &[a, b]) => a.wrapping_add(b),
        (Op::Subtract, &[a, b]) => a.wrapping_sub(b),
        (Op::Multiply, &[a, b]) => a.wrapping_mul(b),
        (Op::MultiplyHigh, &[a, b]) => ((i64::from(a) * i64::from(b)) >> 32) as i32,
        (Op::MultiplyHighUnsigned, &[a, b]) => ((u64::from(a as u32) * u64::from(b as u32)) >> 32) as i32,
        (Op::DivideUnsigned, &[a, b]) => (a as u32).checked_div(b as u32)? as i32,
        (Op::RemainderUnsigned, &[a, b]) => (a as u32).checked_rem(b as u32)? as i32,
        (Op::Divide, &[a, b]) => a.checked_div(b)?,
        (Op::Remainder, &[a, b]) => a.checked_rem(b)?,
        (Op::And, &[a, b]) => a & b,
        (Op::Or, &[a, b]) => a | b,
        (Op::Xor, &[a, b]) => a ^ b,
        (Op::ShiftLeft, &[a, b]) => a.wrapping_shl(b as u32),
        (Op::ShiftRight, &[a, b]) => (a as u32).wrapping_shr(b as u32) as i32,
        (Op::ShiftRightSigned, &[a, b]) => a.wrapping_shr(b as u32),
        (Op::RotateLeft, &[a, b]) => a.rotate_left(b as u32),
        (Op::RotateRight, &[a, b]) => a.rotate_right(b as u32),
        (Op::ReverseBytes, &[a]) => a.swap_bytes(),
        (Op::FloatAdd, &[a, b]) => bits(float(a) + float(b))?,
        (Op::FloatSubtract, &[a, b]) => bits(float(a) - float(b))?,
        (Op::FloatMultiply, &[a, b]) => bits(float(a) * float(b))?,
        (Op::FloatDivide, &[a, b]) => bits(float(a) / float(b))?,
        (Op::FloatMin, &[a, b]) => bits(if float(a) < float(b) { float(a) } else { float(b) })?,
        (Op::FloatMax, &[a, b]) => bits(if float(a) > float(b) { float(a) } else { float(b) })?,
        (Op::SquareRoot, &[a]) => bits(float(a).sqrt())?,
        (Op::IntToFloat, &[a]) => bits(a as f32)?,
        (Op::Round, &[a]) => whole(float(a).round_ties_even()),
        (Op::Truncate, &[a]) => whole(float(a)),
        (Op::BitsToFloat | Op::FloatToBits, &[a]) => a,
        (Op::Compare(test), &[a, b]) => test.holds(a, b).into(),
        (Op::Select(test), &[a, b, then, _]) if test.holds(a, b) => then,
        (Op::Select(_), &[_, _, _, otherwise]) => otherwise,
        _ => return None,
    })
}
