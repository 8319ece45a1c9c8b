//! What instructions compute, apart from their operands.

use super::{Condition, Width};

/// What an instruction computes. Rows that differ only in operands or width share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Op {
    Add, Or, Adc, Sbb, And, Sub, Xor, Cmp, Test, Inc, Dec, Not, Neg,
    /// Unsigned, into edx:eax.
    Mul,
    /// Signed, into edx:eax.
    ImulWide,
    /// Signed and truncated: the first operand becomes the product of the last two.
    Imul,
    Div, Idiv, Cdq, Cwde, Daa, Das, Aaa, Aas, Aam, Aad,
    Rol, Ror, Rcl, Rcr, Shl, Shr, Sar, Shld, Shrd, Bt, Bts, Btr, Btc, Bsf, Bsr, Tzcnt, Bswap,
    Mov, Movzx, Movsx, Xchg, Xadd, Cmpxchg, Cmpxchg8b, Xlat, Lea, Cmov(Condition), Set(Condition),
    Push, Pop, Pushf, Popf, Pusha, Popa, Enter, Leave,
    Jmp, Jcc(Condition), Jecxz, Loop, LoopIf(Condition), Call, Ret,
    Int, Int3, Into, Bound, Hlt, Ud2, Nop,
    Movs, Stos, Lods, Cmps, Scas, RepMovs, RepStos, RepLods, RepCmps(Condition), RepScas(Condition),
    Clc, Stc, Cmc, Cld, Std, Cli, Sti, Lahf, Sahf,
    /// Loads a register and the segment register with this number.
    LoadFar(u8),
    JmpFar, CallFar, RetFar, Iret, Arpl, Lar, Lsl, Verr, Verw, Cpuid, Rdtsc, Sysenter,
    /// Any instruction that only a kernel has a use for. Nothing tells these apart but their rows.
    System,
    /// Any instruction of the x87, likewise.
    X87,

    // SSE on single floats, which are Mu's.
    Movss, Movaps, Movups, Andps, Xorps, Comiss, Ucomiss, Cvtsi2ss, Cvttss2si, Cvtss2si,
    Sqrtss, Rsqrtss, Rcpss, Addss, Mulss, Subss, Minss, Divss, Maxss,
    /// A copy to or from a vector register that fills the rest of its destination with zeros.
    Movd,
    Movsd, Ldmxcsr, Stmxcsr, Fxsave, Fxrstor, Clflush, Emms,
    /// On as many numbers as the operands hold.
    Float(Float, Number),
    /// From the first kind of number to the second.
    Convert(Number, Number),
    /// To integers, towards zero.
    Truncate(Number),
    /// On lanes of this width. If the result's lanes are of another width, it is the wider.
    Packed(Packed, Width),
}

/// What a lane of a vector holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Integer,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Float {
    Add, Subtract, Multiply, Divide, Min, Max, SquareRoot, InverseSquareRoot, Reciprocal,
    /// Fills each lane with the truth of the comparison that the immediate selects.
    Mask,
    /// These two set the flags.
    Compare, CompareQuietly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Packed {
    Add, AddSigned, AddUnsigned, Subtract, SubtractSigned, SubtractUnsigned, Average, SumOfDifferences,
    MultiplyLow, MultiplyHigh, MultiplyHighUnsigned, MultiplyWide, MultiplyAdd,
    Equal, Greater, MinSigned, MinUnsigned, MaxSigned, MaxUnsigned, And, AndNot, Or, Xor,
    ShiftLeft, ShiftRight, ShiftRightSigned, ShiftBytesLeft, ShiftBytesRight,
    InterleaveLow, InterleaveHigh, PackSigned, PackUnsigned, Shuffle, ShuffleHigh, Select,
    Insert, Extract, Signs, StoreMasked, CopyLow, CopyToHigh, CopyFromHigh,
}
