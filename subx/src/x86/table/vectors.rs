//! MMX and SSE2 on vectors of integers, and the instructions that steer the cache.
//!
//! Most work on 8 bytes in an MMX register, and after the prefix 66 on 16 in an xmm register. The number that a name
//! ends in is the width of a lane.

use super::words::*;
use crate::x86::Packed::{self, *};
use crate::x86::Width::{Bits8, Bits16, Bits32, Bits64};

pub(super) const fn add_rows(t: &mut Table) {
    copies(t);
    sums(t);
    products(t);
    comparisons(t);
    shifts(t);
    rearrangements(t);
    cache(t);
}

const fn lanes(opcode: u32, op: Packed, lane: Width, mnemonic: Text, name: Text, help: Text) -> Row {
    row(opcode, Op::Packed(op, lane), mnemonic, name, &[rw(MMX), MMX_RM64], help)
}

/// Adds rows of MMX, each with its form on xmm registers.
const fn add_both(t: &mut Table, mut rows: &[Row]) {
    const fn widened(operand: Operand) -> Operand {
        let place = match operand.place {
            Place::MmxRm => Place::FloatRm,
            Place::OtherReg(Bank::Mmx) => Place::FloatReg,
            Place::Direct(Bank::Mmx) => Place::Direct(Bank::Xmm),
            _ => return operand,
        };
        Operand { place, width: Width::Bits128, ..operand }
    }
    while let [mmx, rest @ ..] = rows {
        let [first, second, third] = mmx.operands;
        let operands = [widened(first), widened(second), third];
        t.add(&[*mmx, Row { operands, width: operands[0].width, ..mmx.twin(mmx.mnemonic) }]);
        rows = rest;
    }
}

#[rustfmt::skip]
const fn copies(t: &mut Table) {
    let from_integer = row(0x0f6e, Op::Movd, "movd", "reinterpret", &[w(MMX), RM32], "copy the bits of {1} to {0}, filling with zeros");
    let to_integer = row(0x660f7e, Op::Movd, "movd", "reinterpret", &[w(RM32), X32], "copy the bits of {1} to {0}");
    let movq = row(0x0f6f, Op::Movd, "movq", "copy-64", &[w(MMX), MMX_RM64], "copy 8 bytes from {1} to {0}");
    let movq_wide = movq.meaning("copy 8 bytes from {1} to {0}, filling a register with zeros");
    let aligned = row(0x660f6f, Op::Movaps, "movdqa", "copy-aligned", &[w(X128), XM128], "copy 16 aligned bytes from {1} to {0}");
    let unaligned = row(0xf30f6f, Op::Movups, "movdqu", "copy-vector", &[w(X128), XM128], "copy 16 bytes from {1} to {0}");
    add_both(t, &[from_integer]);
    t.add(&[
        to_integer, to_integer.form(0x0f7e, &[RM32, MMX]),
        movq, movq.form(0x0f7f, &[MMX_RM64, MMX]),
        movq_wide.form(0xf30f7e, &[X128, XM64]), movq_wide.form(0x660fd6, &[M64, X64]), movq_wide.form(0x660fd6, &[DIRECT_XMM, X64]),
        Row { mnemonic: "movq2dq", ..movq_wide.form(0xf30fd6, &[X128, DIRECT_MMX]) },
        Row { mnemonic: "movdq2q", ..movq.form(0xf20fd6, &[MMX, DIRECT_XMM]) },
        aligned, aligned.form(0x660f7f, &[XM128, X128]),
        unaligned, unaligned.form(0xf30f7f, &[XM128, X128]),
        row(0x0f77, Op::Emms, "emms", "end-mmx", &[], "give the MMX registers back to the x87").side_effects(),
    ]);
}

#[rustfmt::skip]
const fn sums(t: &mut Table) {
    let help = "add each lane of {1} to {0}";
    add_both(t, &[
        lanes(0x0ffc, Add, Bits8, "paddb", "add-8", help).commutative(),
        lanes(0x0ffd, Add, Bits16, "paddw", "add-16", help).commutative(),
        lanes(0x0ffe, Add, Bits32, "paddd", "add-32", help).commutative(),
        lanes(0x0fd4, Add, Bits64, "paddq", "add-64", help).commutative(),
    ]);
    let help = "subtract each lane of {1} from {0}";
    add_both(t, &[
        lanes(0x0ff8, Subtract, Bits8, "psubb", "subtract-8", help),
        lanes(0x0ff9, Subtract, Bits16, "psubw", "subtract-16", help),
        lanes(0x0ffa, Subtract, Bits32, "psubd", "subtract-32", help),
        lanes(0x0ffb, Subtract, Bits64, "psubq", "subtract-64", help),
    ]);
    let (add, subtract) = ("add each lane of {1} to {0}, stopping at the limit", "subtract each lane of {1} from {0}, stopping at the limit");
    let average = "average each unsigned lane of {0} with {1}, rounding up";
    add_both(t, &[
        lanes(0x0fec, AddSigned, Bits8, "paddsb", "add-signed-8", add).commutative(),
        lanes(0x0fed, AddSigned, Bits16, "paddsw", "add-signed-16", add).commutative(),
        lanes(0x0fdc, AddUnsigned, Bits8, "paddusb", "add-unsigned-8", add).commutative(),
        lanes(0x0fdd, AddUnsigned, Bits16, "paddusw", "add-unsigned-16", add).commutative(),
        lanes(0x0fe8, SubtractSigned, Bits8, "psubsb", "subtract-signed-8", subtract),
        lanes(0x0fe9, SubtractSigned, Bits16, "psubsw", "subtract-signed-16", subtract),
        lanes(0x0fd8, SubtractUnsigned, Bits8, "psubusb", "subtract-unsigned-8", subtract),
        lanes(0x0fd9, SubtractUnsigned, Bits16, "psubusw", "subtract-unsigned-16", subtract),
        lanes(0x0fe0, Average, Bits8, "pavgb", "average-8", average).commutative(),
        lanes(0x0fe3, Average, Bits16, "pavgw", "average-16", average).commutative(),
        lanes(0x0ff6, SumOfDifferences, Bits64, "psadbw", "sum-of-differences", "sum the distances between each 8 bytes of {0} and {1} into {0}").commutative(),
    ]);
}

#[rustfmt::skip]
const fn products(t: &mut Table) {
    add_both(t, &[
        lanes(0x0fd5, MultiplyLow, Bits16, "pmullw", "multiply-16", "multiply each lane of {0} by {1}").commutative(),
        lanes(0x0fe5, MultiplyHigh, Bits16, "pmulhw", "multiply-high-16", "multiply each signed lane of {0} by {1}, keeping the high half").commutative(),
        lanes(0x0fe4, MultiplyHighUnsigned, Bits16, "pmulhuw", "multiply-high-unsigned-16", "multiply each unsigned lane of {0} by {1}, keeping the high half").commutative(),
        lanes(0x0ff4, MultiplyWide, Bits64, "pmuludq", "multiply-into-64", "multiply the unsigned low halves of each lane of {0} and {1} into {0}").commutative(),
        lanes(0x0ff5, MultiplyAdd, Bits32, "pmaddwd", "multiply-and-add-into-32", "multiply the signed halves of each lane of {0} and {1}, and sum the two into {0}").commutative(),
    ]);
}

#[rustfmt::skip]
const fn comparisons(t: &mut Table) {
    let help = "fill each lane of {0} with 1s if it equals {1}, and else with 0s";
    add_both(t, &[
        lanes(0x0f74, Equal, Bits8, "pcmpeqb", "mask-equal-8", help).commutative(),
        lanes(0x0f75, Equal, Bits16, "pcmpeqw", "mask-equal-16", help).commutative(),
        lanes(0x0f76, Equal, Bits32, "pcmpeqd", "mask-equal-32", help).commutative(),
    ]);
    let help = "fill each signed lane of {0} with 1s if it is greater than {1}, and else with 0s";
    add_both(t, &[
        lanes(0x0f64, Greater, Bits8, "pcmpgtb", "mask-greater-8", help),
        lanes(0x0f65, Greater, Bits16, "pcmpgtw", "mask-greater-16", help),
        lanes(0x0f66, Greater, Bits32, "pcmpgtd", "mask-greater-32", help),
    ]);
    add_both(t, &[
        lanes(0x0fda, MinUnsigned, Bits8, "pminub", "min-unsigned-8", "lower each lane of {0} to {1}, if that is less").commutative(),
        lanes(0x0fea, MinSigned, Bits16, "pminsw", "min-16", "lower each lane of {0} to {1}, if that is less").commutative(),
        lanes(0x0fde, MaxUnsigned, Bits8, "pmaxub", "max-unsigned-8", "raise each lane of {0} to {1}, if that is greater").commutative(),
        lanes(0x0fee, MaxSigned, Bits16, "pmaxsw", "max-16", "raise each lane of {0} to {1}, if that is greater").commutative(),
        lanes(0x0fdb, And, Bits64, "pand", "and-vector", "bitwise and {1} into {0}").commutative(),
        lanes(0x0fdf, AndNot, Bits64, "pandn", "and-not-vector", "flip each bit of {0}, and bitwise and {1} into it"),
        lanes(0x0feb, Or, Bits64, "por", "or-vector", "bitwise or {1} into {0}").commutative(),
        lanes(0x0fef, Xor, Bits64, "pxor", "xor-vector", "bitwise xor {1} into {0}").commutative(),
        row(0x0fd7, Op::Packed(Signs, Bits8), "pmovmskb", "signs-8", &[w(R32), DIRECT_MMX], "gather the sign bits of the bytes of {1} in {0}"),
    ]);
}

#[rustfmt::skip]
const fn shifts(t: &mut Table) {
    let left = "shift each lane of {0} left by {1}";
    let (right, signed) = ("shift each lane of {0} right by {1}, filling with zeros", "shift each lane of {0} right by {1}, keeping its sign");
    // Each with the opcode and subop of its form with an immediate.
    let shifts = [
        (lanes(0x0fd1, ShiftRight, Bits16, "psrlw", "shift-right-16", right), 0x0f71, 2),
        (lanes(0x0fd2, ShiftRight, Bits32, "psrld", "shift-right-32", right), 0x0f72, 2),
        (lanes(0x0fd3, ShiftRight, Bits64, "psrlq", "shift-right-64", right), 0x0f73, 2),
        (lanes(0x0fe1, ShiftRightSigned, Bits16, "psraw", "shift-right-signed-16", signed), 0x0f71, 4),
        (lanes(0x0fe2, ShiftRightSigned, Bits32, "psrad", "shift-right-signed-32", signed), 0x0f72, 4),
        (lanes(0x0ff1, ShiftLeft, Bits16, "psllw", "shift-left-16", left), 0x0f71, 6),
        (lanes(0x0ff2, ShiftLeft, Bits32, "pslld", "shift-left-32", left), 0x0f72, 6),
        (lanes(0x0ff3, ShiftLeft, Bits64, "psllq", "shift-left-64", left), 0x0f73, 6),
    ];
    let mut n = 0;
    while n < shifts.len() {
        let (shift, opcode, subop) = shifts[n];
        add_both(t, &[shift, shift.form(opcode, &[DIRECT_MMX, IMM8]).subop(subop)]);
        n += 1;
    }
    t.add(&[
        row(0x660f73, Op::Packed(ShiftBytesRight, Bits8), "psrldq", "shift-bytes-right", &[rw(DIRECT_XMM), IMM8], "shift all of {0} right by {1} bytes").subop(3),
        row(0x660f73, Op::Packed(ShiftBytesLeft, Bits8), "pslldq", "shift-bytes-left", &[rw(DIRECT_XMM), IMM8], "shift all of {0} left by {1} bytes").subop(7),
    ]);
}

#[rustfmt::skip]
const fn rearrangements(t: &mut Table) {
    let (low, high) = ("interleave the low halves of {0} and {1} in {0}", "interleave the high halves of {0} and {1} in {0}");
    let pack = "halve the width of each signed lane of {0}, then of {1}, into {0}, stopping at the limit";
    let shuffle = "fill four lanes of {0} with those of {1} that {2} says";
    add_both(t, &[
        lanes(0x0f60, InterleaveLow, Bits8, "punpcklbw", "interleave-low-8", low).form(0x0f60, &[MMX, MMX_RM32]),
        lanes(0x0f61, InterleaveLow, Bits16, "punpcklwd", "interleave-low-16", low).form(0x0f61, &[MMX, MMX_RM32]),
        lanes(0x0f62, InterleaveLow, Bits32, "punpckldq", "interleave-low-32", low).form(0x0f62, &[MMX, MMX_RM32]),
        lanes(0x0f68, InterleaveHigh, Bits8, "punpckhbw", "interleave-high-8", high),
        lanes(0x0f69, InterleaveHigh, Bits16, "punpckhwd", "interleave-high-16", high),
        lanes(0x0f6a, InterleaveHigh, Bits32, "punpckhdq", "interleave-high-32", high),
        lanes(0x0f63, PackSigned, Bits16, "packsswb", "pack-signed-16", pack),
        lanes(0x0f6b, PackSigned, Bits32, "packssdw", "pack-signed-32", pack),
        lanes(0x0f67, PackUnsigned, Bits16, "packuswb", "pack-unsigned-16", pack),
        row(0x0fc4, Op::Packed(Insert, Bits16), "pinsrw", "insert-16", &[rw(MMX), RM16, IMM8], "copy {1} to lane {2} of {0}"),
        row(0x0fc5, Op::Packed(Extract, Bits16), "pextrw", "extract-16", &[w(R32), DIRECT_MMX, IMM8], "copy lane {2} of {1} to {0}, filling with zeros"),
    ]);
    t.add(&[
        row(0x660f6c, Op::Packed(InterleaveLow, Bits64), "punpcklqdq", "interleave-low-64", &[rw(X128), XM128], low),
        row(0x660f6d, Op::Packed(InterleaveHigh, Bits64), "punpckhqdq", "interleave-high-64", &[rw(X128), XM128], high),
        row(0x0f70, Op::Packed(Shuffle, Bits16), "pshufw", "shuffle-16", &[w(MMX), MMX_RM64, IMM8], shuffle),
        row(0x660f70, Op::Packed(Shuffle, Bits32), "pshufd", "shuffle-32", &[w(X128), XM128, IMM8], shuffle),
        row(0xf20f70, Op::Packed(Shuffle, Bits16), "pshuflw", "shuffle-low-16", &[w(X128), XM128, IMM8], "copy {1} to {0}, with its four low lanes as {2} says"),
        row(0xf30f70, Op::Packed(ShuffleHigh, Bits16), "pshufhw", "shuffle-high-16", &[w(X128), XM128, IMM8], "copy {1} to {0}, with its four high lanes as {2} says"),
    ]);
}

#[rustfmt::skip]
const fn cache(t: &mut Table) {
    let uncached = "copy {1} to {0}, past the cache";
    let masked = row(0x0ff7, Op::Packed(StoreMasked, Bits8), "maskmovq", "store-masked", &[MMX, DIRECT_MMX], "copy to *edi each byte of {0} whose sign bit is set in {1}")
        .reads(EDI).stores();
    let line = Operand { access: Access::None, ..memory(Bits8) };
    t.add(&[
        row(0x0fc3, Op::Mov, "movnti", "copy-uncached", &[w(M32), R32], uncached),
        row(0x0fe7, Op::Movd, "movntq", "copy-uncached", &[w(M64), MMX], uncached),
        row(0x660fe7, Op::Movaps, "movntdq", "copy-uncached", &[w(M128), X128], uncached),
        masked, masked.form(0x0ff7, &[X128, DIRECT_XMM]).twin("maskmovdqu"),
        row(0x0f18, Op::Nop, "prefetchnta", "prefetch-once", &[line], "start to fetch {0}, for one use").subop(0),
        row(0x0f18, Op::Nop, "prefetcht0", "prefetch", &[line], "start to fetch {0} into every cache").subop(1),
        row(0x0f18, Op::Nop, "prefetcht1", "prefetch-to-level-2", &[line], "start to fetch {0} into the second cache").subop(2),
        row(0x0f18, Op::Nop, "prefetcht2", "prefetch-to-level-3", &[line], "start to fetch {0} into the third cache").subop(3),
        row(0x0fae, Op::Clflush, "clflush", "flush-line", &[memory(Bits8)], "write the cache line of {0} to memory, and forget it").subop(7).side_effects(),
        row(0x0faee8, Op::Nop, "lfence", "load-fence", &[], "finish all earlier loads").side_effects(),
        row(0x0faef0, Op::Nop, "mfence", "fence", &[], "finish all earlier loads and stores").side_effects(),
        row(0x0faef8, Op::Nop, "sfence", "store-fence", &[], "finish all earlier stores").side_effects(),
    ]);
}
