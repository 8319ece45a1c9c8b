//! SSE and SSE2 on floats and doubles: one in the low end of a register, or as many as fill it.
//!
//! Sixteen bytes in memory must be aligned, unless the row is a `Movups`.

use super::words::*;
use crate::x86::Number::{Double, Integer, Single};
use crate::x86::Width::{Bits32, Bits64};
use crate::x86::{Float, Packed};

pub(super) const fn add_rows(t: &mut Table) {
    copies(t);
    arithmetic(t);
    comparisons(t);
    conversions(t);
    rearrangements(t);
    state(t);
}

#[rustfmt::skip]
const fn copies(t: &mut Table) {
    let movss = row(0xf30f10, Op::Movss, "movss", "copy-float", &[w(X32), XM32], "copy the float {1} to {0}");
    let movups = row(0x0f10, Op::Movups, "movups", "copy-vector", &[w(X128), XM128], "copy 16 bytes from {1} to {0}");
    let movaps = row(0x0f28, Op::Movaps, "movaps", "copy-aligned", &[w(X128), XM128], "copy 16 aligned bytes from {1} to {0}");
    let movsd = row(0xf20f10, Op::Movsd, "movsd", "copy-double", &[w(X64), XM64], "copy the double {1} to {0}");
    let (movupd, movapd) = (Row { mnemonic: "movupd", ..movups }, Row { mnemonic: "movapd", ..movaps });
    let (low, to_high, from_high) = (Op::Packed(Packed::CopyLow, Bits64), Op::Packed(Packed::CopyToHigh, Bits64), Op::Packed(Packed::CopyFromHigh, Bits64));
    let copy_low = row(0x0f12, low, "movlps", "copy-low-half", &[w(X64), M64], "copy 8 bytes from {1} to {0}");
    let load_high = row(0x0f16, to_high, "movhps", "copy-to-high-half", &[rw(X128), M64], "copy 8 bytes from {1} to the high half of {0}");
    let store_high = row(0x0f17, from_high, "movhps", "copy-from-high-half", &[w(M64), X128], "copy the high half of {1} to {0}");
    let uncached = row(0x0f2b, Op::Movaps, "movntps", "copy-uncached", &[w(M128), X128], "copy 16 aligned bytes from {1} to {0}, past the cache");
    t.add(&[
        movss, movss.form(0xf30f11, &[XM32, X32]),
        movsd, movsd.form(0xf20f11, &[XM64, X64]),
        movups, movups.form(0x0f11, &[XM128, X128]),
        movupd.form(0x660f10, &[X128, XM128]), movupd.form(0x660f11, &[XM128, X128]),
        movaps, movaps.form(0x0f29, &[XM128, X128]),
        movapd.form(0x660f28, &[X128, XM128]), movapd.form(0x660f29, &[XM128, X128]),
        copy_low, copy_low.form(0x0f13, &[M64, X64]), load_high, store_high, uncached,
        copy_low.twin("movlpd"), copy_low.form(0x0f13, &[M64, X64]).twin("movlpd"),
        load_high.twin("movhpd"), store_high.twin("movhpd"), uncached.twin("movntpd"),
        Row { mnemonic: "movhlps", ..store_high.form(0x0f12, &[X64, DIRECT_XMM]) },
        Row { mnemonic: "movlhps", ..load_high.form(0x0f16, &[X128, DIRECT_XMM]) },
    ]);
}

/// None of it is commutative: of two NaNs, the result is the first.
#[rustfmt::skip]
const fn arithmetic(t: &mut Table) {
    t.add(&[
        row(0xf30f58, Op::Addss, "addss", "add-float", &[rw(X32), XM32], "add the float {1} to {0}"),
        row(0x0f58, Op::Float(Float::Add, Single), "addps", "add-floats", &[rw(X128), XM128], "add each float of {1} to {0}"),
        row(0xf20f58, Op::Float(Float::Add, Double), "addsd", "add-double", &[rw(X64), XM64], "add the double {1} to {0}"),
        row(0x660f58, Op::Float(Float::Add, Double), "addpd", "add-doubles", &[rw(X128), XM128], "add each double of {1} to {0}"),
        row(0xf30f59, Op::Mulss, "mulss", "multiply-float", &[rw(X32), XM32], "multiply the float {0} by {1}"),
        row(0x0f59, Op::Float(Float::Multiply, Single), "mulps", "multiply-floats", &[rw(X128), XM128], "multiply each float of {0} by {1}"),
        row(0xf20f59, Op::Float(Float::Multiply, Double), "mulsd", "multiply-double", &[rw(X64), XM64], "multiply the double {0} by {1}"),
        row(0x660f59, Op::Float(Float::Multiply, Double), "mulpd", "multiply-doubles", &[rw(X128), XM128], "multiply each double of {0} by {1}"),
        row(0xf30f5c, Op::Subss, "subss", "subtract-float", &[rw(X32), XM32], "subtract the float {1} from {0}"),
        row(0x0f5c, Op::Float(Float::Subtract, Single), "subps", "subtract-floats", &[rw(X128), XM128], "subtract each float of {1} from {0}"),
        row(0xf20f5c, Op::Float(Float::Subtract, Double), "subsd", "subtract-double", &[rw(X64), XM64], "subtract the double {1} from {0}"),
        row(0x660f5c, Op::Float(Float::Subtract, Double), "subpd", "subtract-doubles", &[rw(X128), XM128], "subtract each double of {1} from {0}"),
        row(0xf30f5d, Op::Minss, "minss", "min", &[rw(X32), XM32], "store the lesser of the floats {0} and {1} in {0}"),
        row(0x0f5d, Op::Float(Float::Min, Single), "minps", "min-floats", &[rw(X128), XM128], "lower each float of {0} to {1}, if that is less"),
        row(0xf20f5d, Op::Float(Float::Min, Double), "minsd", "min-double", &[rw(X64), XM64], "lower the double {0} to {1}, if that is less"),
        row(0x660f5d, Op::Float(Float::Min, Double), "minpd", "min-doubles", &[rw(X128), XM128], "lower each double of {0} to {1}, if that is less"),
        row(0xf30f5e, Op::Divss, "divss", "divide-float", &[rw(X32), XM32], "divide the float {0} by {1}"),
        row(0x0f5e, Op::Float(Float::Divide, Single), "divps", "divide-floats", &[rw(X128), XM128], "divide each float of {0} by {1}"),
        row(0xf20f5e, Op::Float(Float::Divide, Double), "divsd", "divide-double", &[rw(X64), XM64], "divide the double {0} by {1}"),
        row(0x660f5e, Op::Float(Float::Divide, Double), "divpd", "divide-doubles", &[rw(X128), XM128], "divide each double of {0} by {1}"),
        row(0xf30f5f, Op::Maxss, "maxss", "max", &[rw(X32), XM32], "store the greater of the floats {0} and {1} in {0}"),
        row(0x0f5f, Op::Float(Float::Max, Single), "maxps", "max-floats", &[rw(X128), XM128], "raise each float of {0} to {1}, if that is greater"),
        row(0xf20f5f, Op::Float(Float::Max, Double), "maxsd", "max-double", &[rw(X64), XM64], "raise the double {0} to {1}, if that is greater"),
        row(0x660f5f, Op::Float(Float::Max, Double), "maxpd", "max-doubles", &[rw(X128), XM128], "raise each double of {0} to {1}, if that is greater"),
        row(0xf30f51, Op::Sqrtss, "sqrtss", "square-root", &[w(X32), XM32], "store the square root of {1} in {0}"),
        row(0x0f51, Op::Float(Float::SquareRoot, Single), "sqrtps", "square-root-floats", &[w(X128), XM128], "store the square root of each float of {1} in {0}"),
        row(0xf20f51, Op::Float(Float::SquareRoot, Double), "sqrtsd", "square-root-double", &[w(X64), XM64], "store the square root of the double {1} in {0}"),
        row(0x660f51, Op::Float(Float::SquareRoot, Double), "sqrtpd", "square-root-doubles", &[w(X128), XM128], "store the square root of each double of {1} in {0}"),
        row(0xf30f52, Op::Rsqrtss, "rsqrtss", "inverse-square-root", &[w(X32), XM32], "store roughly 1 over the square root of {1} in {0}"),
        row(0x0f52, Op::Float(Float::InverseSquareRoot, Single), "rsqrtps", "inverse-square-root-floats", &[w(X128), XM128], "store roughly 1 over the square root of each float of {1} in {0}"),
        row(0xf30f53, Op::Rcpss, "rcpss", "reciprocal", &[w(X32), XM32], "store roughly 1 over {1} in {0}"),
        row(0x0f53, Op::Float(Float::Reciprocal, Single), "rcpps", "reciprocal-floats", &[w(X128), XM128], "store roughly 1 over each float of {1} in {0}"),
    ]);
    let and = row(0x0f54, Op::Andps, "andps", "and-vector", &[rw(X128), XM128], "bitwise and 16 aligned bytes of {1} into {0}").commutative();
    let and_not = row(0x0f55, Op::Packed(Packed::AndNot, Bits64), "andnps", "and-not-vector", &[rw(X128), XM128], "flip each bit of {0}, and bitwise and {1} into it");
    let or = row(0x0f56, Op::Packed(Packed::Or, Bits64), "orps", "or-vector", &[rw(X128), XM128], "bitwise or 16 aligned bytes of {1} into {0}").commutative();
    let xor = row(0x0f57, Op::Xorps, "xorps", "xor-vector", &[rw(X128), XM128], "bitwise xor 16 aligned bytes of {1} into {0}").commutative();
    t.add(&[and, and_not, or, xor, and.twin("andpd"), and_not.twin("andnpd"), or.twin("orpd"), xor.twin("xorpd")]);
}

#[rustfmt::skip]
const fn comparisons(t: &mut Table) {
    let mask = "fill each number of {0} with 1s if it compares with {1} as {2} says (=, <, <=, unordered, and their opposites), and else with 0s";
    t.add(&[
        row(0x0f2e, Op::Ucomiss, "ucomiss", "compare-float-quietly", &[X32, XM32], "compare the floats {0} and {1}, raising nothing for a quiet NaN")
            .sets(STATUS),
        row(0x0f2f, Op::Comiss, "comiss", "compare-float", &[X32, XM32], "compare the floats {0} and {1}").sets(STATUS),
        row(0x660f2e, Op::Float(Float::CompareQuietly, Double), "ucomisd", "compare-double-quietly", &[X64, XM64], "compare the doubles {0} and {1}, raising nothing for a quiet NaN")
            .sets(STATUS),
        row(0x660f2f, Op::Float(Float::Compare, Double), "comisd", "compare-double", &[X64, XM64], "compare the doubles {0} and {1}").sets(STATUS),
        row(0xf30fc2, Op::Float(Float::Mask, Single), "cmpss", "mask-float", &[rw(X32), XM32, IMM8], mask),
        row(0x0fc2, Op::Float(Float::Mask, Single), "cmpps", "mask-floats", &[rw(X128), XM128, IMM8], mask),
        row(0xf20fc2, Op::Float(Float::Mask, Double), "cmpsd", "mask-double", &[rw(X64), XM64, IMM8], mask),
        row(0x660fc2, Op::Float(Float::Mask, Double), "cmppd", "mask-doubles", &[rw(X128), XM128, IMM8], mask),
        row(0x0f50, Op::Packed(Packed::Signs, Bits32), "movmskps", "signs-of-floats", &[w(R32), DIRECT_XMM], "gather the sign bits of the floats of {1} in {0}"),
        row(0x660f50, Op::Packed(Packed::Signs, Bits64), "movmskpd", "signs-of-doubles", &[w(R32), DIRECT_XMM], "gather the sign bits of the doubles of {1} in {0}"),
    ]);
}

#[rustfmt::skip]
const fn conversions(t: &mut Table) {
    let (convert, round, truncate) = ("convert the numbers of {1} into {0}", "round the numbers of {1} into {0}", "round the numbers of {1} towards zero into {0}");
    t.add(&[
        row(0xf30f2a, Op::Cvtsi2ss, "cvtsi2ss", "convert-to-float", &[w(X32), RM32], "convert the integer {1} to a float in {0}"),
        row(0xf30f2c, Op::Cvttss2si, "cvttss2si", "truncate-to-int", &[w(R32), XM32], "round the float {1} towards zero into {0}"),
        row(0xf30f2d, Op::Cvtss2si, "cvtss2si", "convert-to-int", &[w(R32), XM32], "round the float {1} to the nearest integer in {0}"),
        row(0xf20f2a, Op::Convert(Integer, Double), "cvtsi2sd", "convert-to-double", &[w(X64), RM32], "convert the integer {1} to a double in {0}"),
        row(0xf20f2c, Op::Truncate(Double), "cvttsd2si", "truncate-double-to-int", &[w(R32), XM64], "round the double {1} towards zero into {0}"),
        row(0xf20f2d, Op::Convert(Double, Integer), "cvtsd2si", "convert-double-to-int", &[w(R32), XM64], "round the double {1} to the nearest integer in {0}"),
        row(0xf30f5a, Op::Convert(Single, Double), "cvtss2sd", "convert-float-to-double", &[w(X64), XM32], "convert the float {1} to a double in {0}"),
        row(0xf20f5a, Op::Convert(Double, Single), "cvtsd2ss", "convert-double-to-float", &[w(X32), XM64], "round the double {1} to a float in {0}"),
        row(0x0f5a, Op::Convert(Single, Double), "cvtps2pd", "convert-floats-to-doubles", &[w(X128), XM64], convert),
        row(0x660f5a, Op::Convert(Double, Single), "cvtpd2ps", "convert-doubles-to-floats", &[w(X128), XM128], round),
        row(0x0f5b, Op::Convert(Integer, Single), "cvtdq2ps", "convert-ints-to-floats", &[w(X128), XM128], convert),
        row(0x660f5b, Op::Convert(Single, Integer), "cvtps2dq", "convert-floats-to-ints", &[w(X128), XM128], round),
        row(0xf30f5b, Op::Truncate(Single), "cvttps2dq", "truncate-floats-to-ints", &[w(X128), XM128], truncate),
        row(0xf30fe6, Op::Convert(Integer, Double), "cvtdq2pd", "convert-ints-to-doubles", &[w(X128), XM64], convert),
        row(0xf20fe6, Op::Convert(Double, Integer), "cvtpd2dq", "convert-doubles-to-ints", &[w(X128), XM128], round),
        row(0x660fe6, Op::Truncate(Double), "cvttpd2dq", "truncate-doubles-to-ints", &[w(X128), XM128], truncate),
        row(0x0f2a, Op::Convert(Integer, Single), "cvtpi2ps", "convert-ints-to-floats", &[w(X64), MMX_RM64], convert),
        row(0x0f2d, Op::Convert(Single, Integer), "cvtps2pi", "convert-floats-to-ints", &[w(MMX), XM64], round),
        row(0x0f2c, Op::Truncate(Single), "cvttps2pi", "truncate-floats-to-ints", &[w(MMX), XM64], truncate),
        row(0x660f2a, Op::Convert(Integer, Double), "cvtpi2pd", "convert-ints-to-doubles", &[w(X128), MMX_RM64], convert),
        row(0x660f2d, Op::Convert(Double, Integer), "cvtpd2pi", "convert-doubles-to-ints", &[w(MMX), XM128], round),
        row(0x660f2c, Op::Truncate(Double), "cvttpd2pi", "truncate-doubles-to-ints", &[w(MMX), XM128], truncate),
    ]);
}

#[rustfmt::skip]
const fn rearrangements(t: &mut Table) {
    let (low, high) = ("interleave the low halves of {0} and {1} in {0}", "interleave the high halves of {0} and {1} in {0}");
    let select = "fill the low half of {0} from itself and the high half from {1}, as {2} says";
    t.add(&[
        row(0x0f14, Op::Packed(Packed::InterleaveLow, Bits32), "unpcklps", "interleave-low-floats", &[rw(X128), XM128], low),
        row(0x0f15, Op::Packed(Packed::InterleaveHigh, Bits32), "unpckhps", "interleave-high-floats", &[rw(X128), XM128], high),
        row(0x660f14, Op::Packed(Packed::InterleaveLow, Bits64), "unpcklpd", "interleave-low-doubles", &[rw(X128), XM128], low),
        row(0x660f15, Op::Packed(Packed::InterleaveHigh, Bits64), "unpckhpd", "interleave-high-doubles", &[rw(X128), XM128], high),
        row(0x0fc6, Op::Packed(Packed::Select, Bits32), "shufps", "select-floats", &[rw(X128), XM128, IMM8], select),
        row(0x660fc6, Op::Packed(Packed::Select, Bits64), "shufpd", "select-doubles", &[rw(X128), XM128, IMM8], select),
    ]);
}

#[rustfmt::skip]
const fn state(t: &mut Table) {
    let all = memory(Width::AllState);
    t.add(&[
        row(0x0fae, Op::Fxsave, "fxsave", "save-float-state", &[w(all)], "copy the state of the x87, MMX and SSE to 512 aligned bytes at {0}").subop(0).side_effects(),
        row(0x0fae, Op::Fxrstor, "fxrstor", "restore-float-state", &[all], "take the state of the x87, MMX and SSE from 512 aligned bytes at {0}").subop(1).side_effects(),
        row(0x0fae, Op::Ldmxcsr, "ldmxcsr", "load-float-control", &[M32], "copy {0} to mxcsr, which holds SSE's rounding and exceptions").subop(2).side_effects(),
        row(0x0fae, Op::Stmxcsr, "stmxcsr", "store-float-control", &[w(M32)], "copy mxcsr to {0}").subop(3).side_effects(),
    ]);
}
