//! Segments, ports, and the instructions of a kernel or a boot sector.

use super::words::*;

pub(super) const fn add_rows(t: &mut Table) {
    segments(t);
    far_jumps(t);
    descriptors(t);
    ports(t);
    processor(t);
}

const SEGMENT: Operand = operand(Place::OtherReg(Bank::Segment), Width::Bits16);
const CONTROL: Operand = operand(Place::OtherReg(Bank::Control), Width::Bits32);
const DEBUG: Operand = operand(Place::OtherReg(Bank::Debug), Width::Bits32);
const DX: Operand = operand(Place::Fixed(2), Width::Bits16);

const fn segment(number: u8) -> Operand {
    operand(Place::OtherFixed(Bank::Segment, number), Width::Bits16)
}

/// Adds an instruction that stores 16 bits in memory, or fills a register with them.
const fn add_selector_store(t: &mut Table, to_memory: Row) {
    let mut to_register = to_memory.wide(Width::Bits32);
    to_register.operands[0] = w(DIRECT32);
    t.add_sized(&[to_memory, to_register]);
}

#[rustfmt::skip]
const fn segments(t: &mut Table) {
    add_selector_store(t, row(0x8c, Op::Mov, "mov", "copy-from-segment", &[w(M16), SEGMENT], "copy {1} to {0}"));
    t.add_sized(&[row(0x8e, Op::Mov, "mov", "copy-to-segment", &[w(SEGMENT), RM16], "copy {1} to {0}").side_effects()]);

    // For each segment register, the opcode that pushes it. The next one pops it.
    let pushes = [0x06, 0x0e, 0x16, 0x1e, 0x0fa0, 0x0fa8];
    let mut n = 0;
    while n < pushes.len() {
        let register = segment(n as u8);
        t.add_sized(&[row(pushes[n], Op::Push, "push", "push-{0}", &[register], "push {0}").wide(Width::Bits32).pushes()]);
        if w(SEGMENT).allows_register(n as u8) {
            t.add_sized(&[
                row(pushes[n] + 1, Op::Pop, "pop", "pop-to-{0}", &[w(register)], "pop the top of the stack into {0}")
                    .wide(Width::Bits32).pops().side_effects(),
            ]);
        }
        n += 1;
    }
    t.add_sized(&[
        row(0xc4, Op::LoadFar(0), "les", "load-far-es", &[w(R32), M48], "copy the far pointer at {1} to es and {0}").side_effects(),
        row(0x0fb2, Op::LoadFar(2), "lss", "load-far-ss", &[w(R32), M48], "copy the far pointer at {1} to ss and {0}").side_effects(),
        row(0xc5, Op::LoadFar(3), "lds", "load-far-ds", &[w(R32), M48], "copy the far pointer at {1} to ds and {0}").side_effects(),
        row(0x0fb4, Op::LoadFar(4), "lfs", "load-far-fs", &[w(R32), M48], "copy the far pointer at {1} to fs and {0}").side_effects(),
        row(0x0fb5, Op::LoadFar(5), "lgs", "load-far-gs", &[w(R32), M48], "copy the far pointer at {1} to gs and {0}").side_effects(),
    ]);
}

#[rustfmt::skip]
const fn far_jumps(t: &mut Table) {
    let jump = row(0xea, Op::JmpFar, "jmp", "jump-far", &[IMM32, IMM16], "jump to the address {0} in the segment that follows it")
        .jumps().side_effects();
    let call = row(0x9a, Op::CallFar, "call", "call-far", &[IMM32, IMM16], "push cs and the next address, and jump to the address {0} in the segment that follows it")
        .pushes().branches().side_effects();
    let ret = row(0xcb, Op::RetFar, "retf", "return-far", &[], "pop an address and cs, and jump there").pops().jumps().side_effects();
    t.add_sized(&[
        jump, jump.form(0xff, &[M48]).subop(5).wide(Width::Bits32).meaning("jump to the far pointer at {0}"),
        call, call.form(0xff, &[M48]).subop(3).wide(Width::Bits32).meaning("push cs and the next address, and jump to the far pointer at {0}"),
        ret, ret.form(0xca, &[IMM16]).wide(Width::Bits32).meaning("pop an address and cs, drop {0} more bytes, and jump there"),
        row(0xcf, Op::Iret, "iretd|iret", "return-from-interrupt", &[], "pop an address, cs and the flags, and jump there")
            .pops().sets("oditszapc").jumps().side_effects(),
    ]);
}

#[rustfmt::skip]
const fn descriptors(t: &mut Table) {
    // Where the processor allows it, Linux keeps programs from storing these.
    add_selector_store(t, row(0x0f00, Op::System, "sldt", "store-ldt", &[w(M16)], "copy the local descriptor table's selector to {0}").subop(0));
    add_selector_store(t, row(0x0f00, Op::System, "str", "store-task", &[w(M16)], "copy the task's selector to {0}").subop(1));
    add_selector_store(t, row(0x0f01, Op::System, "smsw", "store-machine-status", &[w(M16)], "copy the low bits of cr0 to {0}").subop(4));
    t.add_sized_alike(&[
        row(0x0f00, Op::System, "lldt", "load-ldt", &[RM16], "make {0} the local descriptor table's selector").subop(2).privileged(),
        row(0x0f00, Op::System, "ltr", "load-task", &[RM16], "make {0} the task's selector").subop(3).privileged(),
        row(0x0f00, Op::Verr, "verr", "verify-readable", &[RM16], "set ZF if the segment that {0} selects can be read").subop(4).sets("z"),
        row(0x0f00, Op::Verw, "verw", "verify-writable", &[RM16], "set ZF if the segment that {0} selects can be written").subop(5).sets("z"),
        row(0x0f01, Op::System, "sgdt", "store-gdt", &[w(M48)], "copy the global descriptor table's limit and address to {0}").subop(0),
        row(0x0f01, Op::System, "sidt", "store-idt", &[w(M48)], "copy the interrupt table's limit and address to {0}").subop(1),
        row(0x0f01, Op::System, "lgdt", "load-gdt", &[M48], "take the global descriptor table's limit and address from {0}").subop(2).privileged(),
        row(0x0f01, Op::System, "lidt", "load-idt", &[M48], "take the interrupt table's limit and address from {0}").subop(3).privileged(),
        row(0x0f01, Op::System, "lmsw", "load-machine-status", &[RM16], "copy {0} to the low bits of cr0").subop(6).privileged(),
        row(0x0f01, Op::System, "invlpg", "forget-page", &[ADDRESS], "forget how the page of {0} is mapped").subop(7).privileged(),
    ]);
    t.add_sized(&[
        row(0x0f02, Op::Lar, "lar", "load-rights", &[rw(R32), RM16], "copy the access rights of the segment that {1} selects, if any, to {0}").sets("z"),
        row(0x0f03, Op::Lsl, "lsl", "load-limit", &[rw(R32), RM16], "copy the limit of the segment that {1} selects, if any, to {0}").sets("z"),
    ]);
    t.add(&[row(0x63, Op::Arpl, "arpl", "adjust-privilege", &[rw(RM16), R16], "raise the low two bits of {0} to those of {1}").sets("z")]);
}

#[rustfmt::skip]
const fn ports(t: &mut Table) {
    let input = row(0xe4, Op::System, "in", "read-port", &[w(AL), IMM8], "copy from port {1} to {0}").privileged();
    let output = row(0xe6, Op::System, "out", "write-port", &[IMM8, AL], "copy {1} to port {0}").privileged();
    t.add(&[input, input.form(0xec, &[AL, DX]), output, output.form(0xee, &[DX, AL]).wide(Width::Bits8)]);
    t.add_sized(&[
        input.form(0xe5, &[ACCUMULATOR, IMM8]), input.form(0xed, &[ACCUMULATOR, DX]),
        output.form(0xe7, &[IMM8, ACCUMULATOR]).wide(Width::Bits32), output.form(0xef, &[DX, ACCUMULATOR]).wide(Width::Bits32),
    ]);
}

#[rustfmt::skip]
const fn processor(t: &mut Table) {
    let copy = row(0, Op::System, "mov", "", &[w(DIRECT32)], "copy {1} to {0}").undefined(STATUS).privileged();
    t.add(&[
        copy.form(0x0f20, &[DIRECT32, CONTROL]).named("copy-from-control"), copy.form(0x0f22, &[CONTROL, DIRECT32]).named("copy-to-control"),
        copy.form(0x0f21, &[DIRECT32, DEBUG]).named("copy-from-debug"), copy.form(0x0f23, &[DEBUG, DIRECT32]).named("copy-to-debug"),
        row(0xf4, Op::Hlt, "hlt", "halt", &[], "stop the processor until an interrupt").privileged().with(Effects::TERMINATOR),
        row(0xfa, Op::Cli, "cli", "disable-interrupts", &[], "disable interrupts").sets("i").privileged(),
        row(0xfb, Op::Sti, "sti", "enable-interrupts", &[], "enable interrupts").sets("i").privileged(),
        row(0x0f06, Op::System, "clts", "clear-task-switched", &[], "clear the bit of cr0 that makes the x87 and SSE fault").privileged(),
        row(0x0f08, Op::System, "invd", "discard-caches", &[], "empty the caches, and lose what was written to them").privileged(),
        row(0x0f09, Op::System, "wbinvd", "flush-caches", &[], "write the caches to memory, and empty them").privileged(),
        row(0x0f30, Op::System, "wrmsr", "write-model-register", &[], "copy edx:eax to the model-specific register ecx")
            .reads(EAX | ECX | EDX).privileged(),
        row(0x0f31, Op::Rdtsc, "rdtsc", "read-time-stamp", &[], "copy the count of cycles to edx:eax").writes(EAX | EDX).side_effects(),
        row(0x0f32, Op::System, "rdmsr", "read-model-register", &[], "copy the model-specific register ecx to edx:eax")
            .reads(ECX).writes(EAX | EDX).privileged(),
        row(0x0f33, Op::System, "rdpmc", "read-counter", &[], "copy the performance counter ecx to edx:eax")
            .reads(ECX).writes(EAX | EDX).privileged(),
        row(0x0f34, Op::Sysenter, "sysenter", "enter-kernel", &[], "jump to the kernel's entry point, on its stack")
            .writes(ESP).sets("i").branches().side_effects(),
        row(0x0f35, Op::System, "sysexit", "leave-kernel", &[], "jump to edx in user mode, with the stack at ecx")
            .reads(ECX | EDX).writes(ESP).jumps().privileged(),
        row(0x0fa2, Op::Cpuid, "cpuid", "identify-processor", &[], "answer question eax about the processor in eax, ebx, ecx and edx")
            .updates(EAX | ECX).writes(EBX | EDX).side_effects(),
        row(0x0faa, Op::System, "rsm", "resume", &[], "return from system management mode").sets("oditszapc").jumps().privileged(),
    ]);
}
