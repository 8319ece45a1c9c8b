//! Jumps, calls, conditions and traps.

use super::words::*;

pub(super) const fn add_rows(t: &mut Table) {
    jumps(t);
    conditions(t);
    traps(t);
}

#[rustfmt::skip]
const fn jumps(t: &mut Table) {
    let jump = row(0xe9, Op::Jmp, "jmp", "jump", &[DISP32], "jump by {0}").jumps();
    let call = row(0xe8, Op::Call, "call", "call", &[DISP32], "push the next address and jump by {0}")
        .pushes().branches().side_effects();
    let ret = row(0xc3, Op::Ret, "ret", "return", &[], "pop an address and jump to it").pops().jumps();
    t.add_sized(&[
        jump, jump.form(0xff, &[RM32]).subop(4).meaning("jump to the address in {0}"),
        call, call.form(0xff, &[RM32]).subop(2).meaning("push the next address and jump to the one in {0}"),
        ret, ret.form(0xc2, &[IMM16]).wide(Width::Bits32).meaning("pop an address, drop {0} more bytes, and jump to it"),
    ]);
    let count_while = "subtract 1 from ecx, and jump by {0} if {if}, unless ecx is 0";
    t.add(&[
        jump.form(0xeb, &[DISP8]),
        ret.form(0xf3c3, &[]).meaning("pop an address and jump to it, in two bytes"),
        row(0xe0, Op::LoopIf(UNEQUAL), "loop{cc}", "count-down-while-{if}", &[DISP8], count_while).updates(ECX).when(UNEQUAL).branches(),
        row(0xe1, Op::LoopIf(EQUAL), "loop{cc}", "count-down-while-{if}", &[DISP8], count_while).updates(ECX).when(EQUAL).branches(),
        row(0xe2, Op::Loop, "loop", "count-down", &[DISP8], "subtract 1 from ecx, and jump by {0} unless it is 0").updates(ECX).branches(),
        row(0xe3, Op::Jecxz, "jecxz", "jump-if-ecx-zero", &[DISP8], "jump by {0} if ecx is 0").reads(ECX).branches(),
    ]);
}

#[rustfmt::skip]
const fn conditions(t: &mut Table) {
    let mut n = 0;
    while n < 16 {
        let condition = Condition(n as u8);
        let jump_if = row(0x70 + n, Op::Jcc(condition), "j{cc}", "jump-if-{if}", &[DISP8], "jump by {0} if {if}")
            .when(condition).branches();
        t.add(&[
            jump_if,
            row(0x0f90 + n, Op::Set(condition), "set{cc}", "set-if-{if}", &[w(RM8)], "set {0} to 1 if {if}, and else to 0")
                .when(condition),
        ]);
        t.add_sized(&[
            jump_if.form(0x0f80 + n, &[DISP32]),
            row(0x0f40 + n, Op::Cmov(condition), "cmov{cc}", "copy-if-{if}", &[rw(R32), RM32], "copy {1} to {0} if {if}")
                .when(condition),
        ]);
        n += 1;
    }
}

#[rustfmt::skip]
const fn traps(t: &mut Table) {
    t.add(&[
        row(0xcd, Op::Int, "int", "syscall", &[IMM8], "raise interrupt {0}; 0x80 is Linux's system call number eax")
            .reads(!ESP).writes(EAX).loads().stores().side_effects(),
        row(0xcc, Op::Int3, "int3", "breakpoint", &[], "stop in the debugger").side_effects(),
        row(0xce, Op::Into, "into", "trap-if-overflow", &[], "raise interrupt 4 if overflow").tests("o").side_effects(),
        row(0x0f0b, Op::Ud2, "ud2", "trap", &[], "fault as an invalid instruction").side_effects().with(Effects::TERMINATOR),
        row(0xf390, Op::Nop, "pause", "pause", &[], "do nothing, slowly, while waiting for another processor"),
        row(0xf30f1efb, Op::Nop, "endbr32", "branch-target", &[], "do nothing, but allow an indirect jump to land here"),
    ]);
    t.add_sized(&[
        row(0x62, Op::Bound, "bound", "check-bounds", &[R32, M64], "fault unless {0} lies between the two signed numbers at {1}")
            .side_effects(),
        row(0x90, Op::Nop, "nop", "no-op", &[], "do nothing|do nothing, in two bytes"),
        row(0x0f1f, Op::Nop, "nop", "no-op", &[UNUSED], "do nothing, in as many bytes as {0} takes").subop(0),
    ]);
}
