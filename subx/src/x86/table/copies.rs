//! Copies, swaps and the stack.

use super::words::*;

pub(super) const fn add_rows(t: &mut Table) {
    copies(t);
    swaps(t);
    stack(t);
}

const ABSOLUTE8: Operand = operand(Place::Absolute, Width::Bits8);
const ABSOLUTE32: Operand = operand(Place::Absolute, Width::Bits32);

#[rustfmt::skip]
const fn copies(t: &mut Table) {
    let mov = row(0x89, Op::Mov, "mov", "copy", &[w(RM32), R32], "copy {1} to {0}");
    let mov_byte = mov.named("copy-byte");
    let movzx = row(0x0fb6, Op::Movzx, "movzx", "zero-extend", &[w(R32), RM8], "copy {1} to {0}, filling with zeros");
    let movsx = row(0x0fbe, Op::Movsx, "movsx", "sign-extend", &[w(R32), RM8], "copy {1} to {0}, keeping its sign");
    t.add(&[
        mov_byte.form(0x88, &[RM8, R8]), mov_byte.form(0x8a, &[R8, RM8]), mov_byte.form(0xc6, &[RM8, IMM8]).subop(0),
        mov.form(0xa0, &[AL, ABSOLUTE8]).named("load-al"), mov.form(0xa2, &[ABSOLUTE8, AL]).named("store-al"),
        row(0xd7, Op::Xlat, "xlatb", "translate", &[], "copy the byte *(ebx+al) to al")
            .wide(Width::Bits8).updates(EAX).reads(EBX).loads(),
    ]);
    t.add_sized(&[
        mov, mov.form(0x8b, &[R32, RM32]), mov.form(0xc7, &[RM32, IMM32]).subop(0),
        mov.form(0xa1, &[ACCUMULATOR, ABSOLUTE32]).named("load-{0}"), mov.form(0xa3, &[ABSOLUTE32, ACCUMULATOR]).named("store-{1}"),
        movzx, movzx.form(0x0fb7, &[R32, RM16]),
        movsx, movsx.form(0x0fbf, &[R32, RM16]),
        row(0x8d, Op::Lea, "lea", "copy-address", &[w(R32), ADDRESS], "copy the address of {1} to {0}"),
    ]);
    let (to_byte, to_word) = (mov.form(0xb0, &[AL, IMM8]).named("copy-to-{0}"), mov.form(0xb8, &[ACCUMULATOR, IMM32]).named("copy-to-{0}"));
    let mut n = 0;
    while n < 8 {
        t.add(&[to_byte.for_register(0, n)]);
        t.add_sized(&[to_word.for_register(0, n)]);
        n += 1;
    }
}

#[rustfmt::skip]
const fn swaps(t: &mut Table) {
    let xchg = row(0x87, Op::Xchg, "xchg", "swap", &[rw(RM32), rw(R32)], "swap {0} with {1}").commutative();
    let xadd = row(0x0fc1, Op::Xadd, "xadd", "swap-and-add", &[rw(RM32), rw(R32)], "add {1} to {0}, whose old value goes to {1}")
        .sets(STATUS).lockable();
    let cmpxchg = row(0x0fb1, Op::Cmpxchg, "cmpxchg", "compare-and-swap", &[rw(RM32), R32], "if {0} equals {e}ax, copy {1} to it, and else copy it to {e}ax")
        .updates(EAX).sets(STATUS).lockable();
    t.add_sized(&[xchg.lockable(), xadd, cmpxchg]);
    t.add(&[
        xchg.form(0x86, &[RM8, rw(R8)]).lockable(),
        xadd.form(0x0fc0, &[RM8, rw(R8)]),
        cmpxchg.form(0x0fb0, &[RM8, R8]).meaning("if {0} equals al, copy {1} to it, and else copy it to al"),
        row(0x0fc7, Op::Cmpxchg8b, "cmpxchg8b", "compare-and-swap-pair", &[rw(M64)], "if the 8 bytes of {0} equal edx:eax, copy ecx:ebx to them, and else copy them to edx:eax")
            .subop(1).updates(EAX | EDX).reads(ECX | EBX).sets("z").lockable(),
    ]);
    let with_eax = xchg.form(0x90, &[ACCUMULATOR, rw(ACCUMULATOR)]).named("swap-{1}-with-{0}");
    let mut n = 1;
    while n < 8 {
        t.add_sized(&[with_eax.for_register(0, n)]);
        n += 1;
    }
}

#[rustfmt::skip]
const fn stack(t: &mut Table) {
    let push = row(0xff, Op::Push, "push", "push", &[RM32], "push {0}").pushes();
    let pop = row(0x8f, Op::Pop, "pop", "pop", &[w(RM32)], "pop the top of the stack into {0}").pops();
    t.add_sized(&[
        push.subop(6), push.form(0x68, &[IMM32]), push.form(0x6a, &[SIGNED8]).wide(Width::Bits32),
        pop.subop(0),
        row(0x60, Op::Pusha, "pushad|pusha", "push-all", &[], "push all eight registers, {e}ax first").pushes().reads(0xff),
        row(0x61, Op::Popa, "popad|popa", "pop-all", &[], "pop all eight registers but {e}sp, {e}di first").pops().writes(0xff),
        row(0x9c, Op::Pushf, "pushfd|pushf", "push-flags", &[], "push the flags").pushes().tests("oditszapc"),
        row(0x9d, Op::Popf, "popfd|popf", "pop-flags", &[], "pop the flags").pops().sets("oditszapc"),
        row(0xc8, Op::Enter, "enter", "enter", &[IMM16, IMM8], "push {e}bp, start a frame of {0} bytes, and copy {1} outer frames' addresses into it")
            .wide(Width::Bits32).pushes().updates(EBP).loads(),
        row(0xc9, Op::Leave, "leave", "leave", &[], "copy ebp to esp, then pop {e}bp").updates(EBP).writes(ESP).loads(),
    ]);
    let (push, pop) = (push.form(0x50, &[ACCUMULATOR]).named("push-{0}"), pop.form(0x58, &[ACCUMULATOR]).named("pop-to-{0}"));
    let mut n = 0;
    while n < 8 {
        t.add_sized(&[push.for_register(0, n), pop.for_register(0, n)]);
        n += 1;
    }
}
