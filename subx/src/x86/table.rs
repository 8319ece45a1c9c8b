//! The rows. The table is built at compile time; a loop stands for a family that x86 itself numbers regularly.

use super::{Access, Condition, Effects, Flags, Op, Opcode, Operand, Place, Row, Width};

/// Every instruction, in order of opcode and subop.
pub static ROWS: &[Row] = TABLE.rows.split_at(TABLE.len).0;

static TABLE: Table = {
    let mut table = Table { rows: [row(0, Op::Nop, "", "", &[], ""); 336], len: 0 };
    arithmetic(&mut table);
    shifts(&mut table);
    copies(&mut table);
    stack(&mut table);
    control(&mut table);
    strings(&mut table);
    floats(&mut table);
    table
};

const STATUS: &str = "oszapc";
const EAX: u8 = 1 << 0;
const ECX: u8 = 1 << 1;
const EDX: u8 = 1 << 2;
const ESP: u8 = 1 << 4;
const EBP: u8 = 1 << 5;
const ESI: u8 = 1 << 6;
const EDI: u8 = 1 << 7;

// Operands are only read, unless `w` or `rw` says otherwise.
const RM8: Operand = operand(Place::Rm, Width::Bits8);
const RM16: Operand = operand(Place::Rm, Width::Bits16);
const RM32: Operand = operand(Place::Rm, Width::Bits32);
const R8: Operand = operand(Place::Reg, Width::Bits8);
const R16: Operand = operand(Place::Reg, Width::Bits16);
const R32: Operand = operand(Place::Reg, Width::Bits32);
const XM32: Operand = operand(Place::FloatRm, Width::Bits32);
const XM128: Operand = operand(Place::FloatRm, Width::Bits128);
const X32: Operand = operand(Place::FloatReg, Width::Bits32);
const X128: Operand = operand(Place::FloatReg, Width::Bits128);
const IMM8: Operand = operand(Place::Imm, Width::Bits8);
const IMM16: Operand = operand(Place::Imm, Width::Bits16);
const IMM32: Operand = operand(Place::Imm, Width::Bits32);
const SIGNED8: Operand = operand(Place::SignedImm, Width::Bits8);
const DISP8: Operand = operand(Place::Relative, Width::Bits8);
const DISP32: Operand = operand(Place::Relative, Width::Bits32);
const ONE: Operand = operand(Place::One, Width::Bits8);
const ADDRESS: Operand = Operand { access: Access::None, ..operand(Place::Memory, Width::Bits32) };
const UNUSED: Operand = Operand { access: Access::None, ..RM32 };

#[rustfmt::skip]
const fn arithmetic(t: &mut Table) {
    // Each of these has nine forms, and its position is its subop.
    let binary = [
        row(0, Op::Add, "add", "add", &[rw(RM32)], "add {1} to {0}").commutative(),
        row(0, Op::Or, "or", "or", &[rw(RM32)], "bitwise or {1} into {0}").commutative().undefined("a"),
        row(0, Op::Adc, "adc", "add-with-carry", &[rw(RM32)], "add {1} and the carry to {0}").commutative().tests("c"),
        row(0, Op::Sbb, "sbb", "subtract-with-borrow", &[rw(RM32)], "subtract {1} and the carry from {0}").tests("c"),
        row(0, Op::And, "and", "and", &[rw(RM32)], "bitwise and {1} into {0}").commutative().undefined("a"),
        row(0, Op::Sub, "sub", "subtract", &[rw(RM32)], "subtract {1} from {0}"),
        row(0, Op::Xor, "xor", "xor", &[rw(RM32)], "bitwise xor {1} into {0}").commutative().undefined("a"),
        row(0, Op::Cmp, "cmp", "compare", &[RM32], "compare {0} with {1}"),
    ];
    let mut n = 0;
    while n < 8 {
        let (base, first) = (binary[n as usize].sets(STATUS), n as u32 * 8);
        t.add(&[
            base.form(first, &[RM8, R8]),
            base.form(first + 1, &[RM32, R32]),
            base.form(first + 2, &[R8, RM8]),
            base.form(first + 3, &[R32, RM32]),
            base.form(first + 4, &[byte_register(0), IMM8]),
            base.form(first + 5, &[register(0), IMM32]),
            base.form(0x80, &[RM8, IMM8]).subop(n),
            base.form(0x81, &[RM32, IMM32]).subop(n),
            base.form(0x83, &[RM32, SIGNED8]).subop(n),
        ]);
        n += 1;
    }

    let test = row(0x85, Op::Test, "test", "test", &[RM32, R32], "set the flags by the bitwise and of {0} and {1}")
        .sets(STATUS).undefined("a").commutative();
    let inc = row(0xff, Op::Inc, "inc", "increment", &[rw(RM32)], "add 1 to {0}").sets("oszap");
    let dec = row(0xff, Op::Dec, "dec", "decrement", &[rw(RM32)], "subtract 1 from {0}").sets("oszap");
    let not = row(0xf7, Op::Not, "not", "not", &[rw(RM32)], "flip each bit of {0}").subop(2);
    let neg = row(0xf7, Op::Neg, "neg", "negate", &[rw(RM32)], "negate {0}").subop(3).sets(STATUS);
    let imul = row(0x69, Op::Imul, "imul", "multiply", &[w(R32), RM32, IMM32], "store {1} times {2} in {0}")
        .sets("oc").undefined("szap").commutative();
    t.add(&[
        test, test.form(0x84, &[RM8, R8]),
        test.form(0xa8, &[byte_register(0), IMM8]), test.form(0xa9, &[register(0), IMM32]),
        test.form(0xf6, &[RM8, IMM8]).subop(0), test.form(0xf7, &[RM32, IMM32]).subop(0),
        inc.subop(0), inc.form(0xfe, &[RM8]).subop(0),
        dec.subop(1), dec.form(0xfe, &[RM8]).subop(1),
        not, not.form(0xf6, &[RM8]),
        neg, neg.form(0xf6, &[RM8]),
        imul, imul.form(0x6b, &[R32, RM32, SIGNED8]),
        row(0x0faf, Op::Imul, "imul", "multiply", &[rw(R32), RM32], "multiply {0} by {1}")
            .sets("oc").undefined("szap").commutative(),
        row(0xf7, Op::Mul, "mul", "multiply-unsigned", &[RM32], "store eax times {0}, unsigned, in edx:eax")
            .subop(4).reads(EAX).writes(EAX | EDX).sets("oc").undefined("szap").commutative(),
        row(0xf7, Op::ImulWide, "imul", "multiply-signed", &[RM32], "store eax times {0}, signed, in edx:eax")
            .subop(5).reads(EAX).writes(EAX | EDX).sets("oc").undefined("szap").commutative(),
        row(0xf7, Op::Div, "div", "divide-unsigned", &[RM32], "divide edx:eax by {0}, unsigned, into eax with the remainder in edx")
            .subop(6).updates(EAX | EDX).undefined(STATUS).with(Effects::SIDE_EFFECTS),
        row(0xf7, Op::Idiv, "idiv", "divide", &[RM32], "divide edx:eax by {0}, signed, into eax with the remainder in edx")
            .subop(7).updates(EAX | EDX).undefined(STATUS).with(Effects::SIDE_EFFECTS),
        row(0x99, Op::Cdq, "cdq", "sign-extend-eax-into-edx", &[], "fill edx with the sign bit of eax")
            .reads(EAX).writes(EDX),
        row(0x0fbc, Op::Bsf, "bsf", "find-lowest-bit", &[rw(R32), RM32], "store the position of the lowest 1 of {1}, if any, in {0}")
            .sets("z").undefined("osapc"),
        row(0x0fbd, Op::Bsr, "bsr", "find-highest-bit", &[rw(R32), RM32], "store the position of the highest 1 of {1}, if any, in {0}")
            .sets("z").undefined("osapc"),
    ]);
    t.add_for_each_register(0, inc.form(0x40, &[register(0)]).named("increment-{0}"));
    t.add_for_each_register(0, dec.form(0x48, &[register(0)]).named("decrement-{0}"));
    t.add_for_each_register(0, row(0x0fc8, Op::Bswap, "bswap", "reverse-{0}", &[rw(register(0))], "reverse the bytes of {0}"));
}

#[rustfmt::skip]
const fn shifts(t: &mut Table) {
    let shifts = [
        row(0, Op::Rol, "rol", "rotate-left", &[rw(RM32)], "rotate {0} left by {1}").subop(0).sets("oc"),
        row(0, Op::Ror, "ror", "rotate-right", &[rw(RM32)], "rotate {0} right by {1}").subop(1).sets("oc"),
        row(0, Op::Shl, "shl", "shift-left", &[rw(RM32)], "shift {0} left by {1}")
            .subop(4).sets(STATUS).undefined("a"),
        row(0, Op::Shr, "shr", "shift-right", &[rw(RM32)], "shift {0} right by {1}, filling with zeros")
            .subop(5).sets(STATUS).undefined("a"),
        row(0, Op::Sar, "sar", "shift-right-signed", &[rw(RM32)], "shift {0} right by {1}, keeping its sign")
            .subop(7).sets(STATUS).undefined("a"),
    ];
    let mut n = 0;
    while n < shifts.len() {
        let by_count = shifts[n].undefined("o").with(Effects::COUNT_GUARDS_FLAGS);
        t.add(&[
            shifts[n].form(0xd1, &[RM32, ONE]),
            by_count.form(0xc1, &[RM32, IMM8]),
            by_count.form(0xd3, &[RM32, byte_register(1)]),
        ]);
        n += 1;
    }
}

#[rustfmt::skip]
const fn copies(t: &mut Table) {
    let mov = row(0x89, Op::Mov, "mov", "copy", &[w(RM32), R32], "copy {1} to {0}");
    let mov_byte = mov.named("copy-byte");
    let movzx = row(0x0fb6, Op::Movzx, "movzx", "zero-extend", &[w(R32), RM8], "copy {1} to {0}, filling with zeros");
    let movsx = row(0x0fbe, Op::Movsx, "movsx", "sign-extend", &[w(R32), RM8], "copy {1} to {0}, keeping its sign");
    let xchg = row(0x87, Op::Xchg, "xchg", "swap", &[rw(RM32), rw(R32)], "swap {0} with {1}").commutative();
    t.add(&[
        mov, mov.form(0x8b, &[R32, RM32]), mov.form(0xc7, &[RM32, IMM32]).subop(0), mov.form(0x6689, &[RM16, R16]),
        mov_byte.form(0x88, &[RM8, R8]), mov_byte.form(0x8a, &[R8, RM8]), mov_byte.form(0xc6, &[RM8, IMM8]).subop(0),
        movzx, movzx.form(0x0fb7, &[R32, RM16]),
        movsx, movsx.form(0x0fbf, &[R32, RM16]),
        xchg, xchg.form(0x86, &[RM8, rw(R8)]),
        row(0x8d, Op::Lea, "lea", "copy-address", &[w(R32), ADDRESS], "copy the address of {1} to {0}"),
    ]);
    t.add_for_each_register(0, mov.form(0xb0, &[byte_register(0), IMM8]).named("copy-to-{0}"));
    t.add_for_each_register(0, mov.form(0xb8, &[register(0), IMM32]).named("copy-to-{0}"));
    t.add_for_each_register(1, xchg.form(0x90, &[register(0), rw(register(0))]).named("swap-eax-with-{0}"));
}

#[rustfmt::skip]
const fn stack(t: &mut Table) {
    let push = row(0xff, Op::Push, "push", "push", &[RM32], "push {0}").pushes();
    let pop = row(0x8f, Op::Pop, "pop", "pop", &[w(RM32)], "pop the top of the stack into {0}").pops();
    t.add(&[
        push.subop(6), push.form(0x68, &[IMM32]), Row { width: Width::Bits32, ..push.form(0x6a, &[SIGNED8]) },
        pop.subop(0),
        row(0x60, Op::Pusha, "pushad", "push-all", &[], "push all eight registers, eax first").pushes().reads(0xff),
        row(0x61, Op::Popa, "popad", "pop-all", &[], "pop all eight registers but esp, edi first").pops().writes(0xff),
        row(0x9c, Op::Pushf, "pushfd", "push-flags", &[], "push the flags").pushes().tests("oditszapc"),
        row(0x9d, Op::Popf, "popfd", "pop-flags", &[], "pop the flags").pops().sets("oditszapc"),
        row(0xc9, Op::Leave, "leave", "leave", &[], "copy ebp to esp, then pop ebp")
            .updates(EBP).writes(ESP).with(Effects::LOADS),
    ]);
    t.add_for_each_register(0, push.form(0x50, &[register(0)]).named("push-{0}"));
    t.add_for_each_register(0, pop.form(0x58, &[register(0)]).named("pop-to-{0}"));
}

#[rustfmt::skip]
const fn control(t: &mut Table) {
    let jump = row(0xe9, Op::Jmp, "jmp", "jump", &[DISP32], "jump by {0}").with(Effects::BRANCH).with(Effects::TERMINATOR);
    let call = row(0xe8, Op::Call, "call", "call", &[DISP32], "push the next address and jump by {0}")
        .pushes().with(Effects::BRANCH).with(Effects::SIDE_EFFECTS);
    let ret = row(0xc3, Op::Ret, "ret", "return", &[], "pop an address and jump to it")
        .pops().with(Effects::BRANCH).with(Effects::TERMINATOR);
    t.add(&[
        jump, jump.form(0xeb, &[DISP8]),
        Row { help: "jump to the address in {0}", ..jump.form(0xff, &[RM32]).subop(4) },
        call,
        Row { help: "push the next address and jump to the one in {0}", ..call.form(0xff, &[RM32]).subop(2) },
        ret,
        Row { help: "pop an address, drop {0} more bytes, and jump to it", ..ret.form(0xc2, &[IMM16]) },
        row(0xcd, Op::Int, "int", "syscall", &[IMM8], "raise interrupt {0}; 0x80 is Linux's system call number eax")
            .reads(!ESP).writes(EAX).with(Effects::LOADS).with(Effects::STORES).with(Effects::SIDE_EFFECTS),
        row(0xcc, Op::Int3, "int3", "breakpoint", &[], "stop in the debugger").with(Effects::SIDE_EFFECTS),
        row(0xf4, Op::Hlt, "hlt", "halt", &[], "stop the processor; under Linux, a fault")
            .with(Effects::SIDE_EFFECTS).with(Effects::TERMINATOR),
        row(0x0f0b, Op::Ud2, "ud2", "trap", &[], "fault as an invalid instruction")
            .with(Effects::SIDE_EFFECTS).with(Effects::TERMINATOR),
        row(0xfa, Op::Cli, "cli", "disable-interrupts", &[], "disable interrupts; under Linux, a fault")
            .sets("i").with(Effects::SIDE_EFFECTS),
        row(0xfb, Op::Sti, "sti", "enable-interrupts", &[], "enable interrupts; under Linux, a fault")
            .sets("i").with(Effects::SIDE_EFFECTS),
        row(0x90, Op::Nop, "nop", "no-op", &[], "do nothing"),
        row(0x6690, Op::Nop, "nop", "no-op", &[], "do nothing, in two bytes"),
        row(0x0f1f, Op::Nop, "nop", "no-op", &[UNUSED], "do nothing, in as many bytes as {0} takes").subop(0),
    ]);
    let mut n = 0;
    while n < 16 {
        let condition = Condition(n as u8);
        let jump_if = row(0x70 + n, Op::Jcc(condition), "j{cc}", "jump-if-{if}", &[DISP8], "jump by {0} if {if}")
            .when(condition).with(Effects::BRANCH);
        t.add(&[
            jump_if, jump_if.form(0x0f80 + n, &[DISP32]),
            row(0x0f40 + n, Op::Cmov(condition), "cmov{cc}", "copy-if-{if}", &[rw(R32), RM32], "copy {1} to {0} if {if}")
                .when(condition),
            row(0x0f90 + n, Op::Set(condition), "set{cc}", "set-if-{if}", &[w(RM8)], "set {0} to 1 if {if}, and else to 0")
                .when(condition),
        ]);
        n += 1;
    }
}

#[rustfmt::skip]
const fn strings(t: &mut Table) {
    let copy = row(0xa5, Op::Movs, "movsd", "copy-next", &[], "copy *esi to *edi, and step both")
        .updates(ESI | EDI).tests("d").with(Effects::LOADS).with(Effects::STORES);
    let store = row(0xab, Op::Stos, "stosd", "store-next", &[], "copy eax to *edi, and step edi")
        .reads(EAX).updates(EDI).tests("d").with(Effects::STORES);
    let load = row(0xad, Op::Lods, "lodsd", "load-next", &[], "copy *esi to eax, and step esi")
        .writes(EAX).updates(ESI).tests("d").with(Effects::LOADS);
    let copy_all = Row { op: Op::RepMovs, ..copy.updates(ECX) };
    let fill = Row { op: Op::RepStos, ..store.updates(ECX) };
    t.add(&[
        copy, store, load,
        copy.variant(0xa4, Width::Bits8, "movsb", "copy-next-byte", "copy the byte *esi to *edi, and step both"),
        store.variant(0xaa, Width::Bits8, "stosb", "store-next-byte", "copy al to *edi, and step edi"),
        load.variant(0xac, Width::Bits8, "lodsb", "load-next-byte", "copy the byte *esi to al, and step esi"),
        copy_all.variant(0xf3a4, Width::Bits8, "rep movsb", "copy-bytes", "copy ecx bytes from *esi to *edi"),
        copy_all.variant(0xf3a5, Width::Bits32, "rep movsd", "copy-words", "copy ecx words from *esi to *edi"),
        fill.variant(0xf3aa, Width::Bits8, "rep stosb", "fill-bytes", "fill ecx bytes at *edi with al"),
        fill.variant(0xf3ab, Width::Bits32, "rep stosd", "fill-words", "fill ecx words at *edi with eax"),
        row(0xfc, Op::Cld, "cld", "step-forward", &[], "make esi and edi step forward").sets("d"),
        row(0xfd, Op::Std, "std", "step-backward", &[], "make esi and edi step backward").sets("d"),
    ]);
}

#[rustfmt::skip]
const fn floats(t: &mut Table) {
    let movss = row(0xf30f10, Op::Movss, "movss", "copy-float", &[w(X32), XM32], "copy the float {1} to {0}");
    let movups = row(0x0f10, Op::Movups, "movups", "copy-vector", &[w(X128), XM128], "copy 16 bytes from {1} to {0}");
    let movaps = row(0x0f28, Op::Movaps, "movaps", "copy-aligned", &[w(X128), XM128], "copy 16 aligned bytes from {1} to {0}");
    t.add(&[
        movss, movss.form(0xf30f11, &[XM32, X32]),
        movups, movups.form(0x0f11, &[XM128, X128]),
        movaps, movaps.form(0x0f29, &[XM128, X128]),
        row(0x660f6e, Op::Movd, "movd", "reinterpret", &[w(X128), RM32], "copy the bits of {1} to {0}, filling with zeros"),
        row(0x660f7e, Op::Movd, "movd", "reinterpret", &[w(RM32), X32], "copy the bits of {1} to {0}"),
        row(0x0f54, Op::Andps, "andps", "and-vector", &[rw(X128), XM128], "bitwise and 16 aligned bytes of {1} into {0}").commutative(),
        row(0x0f57, Op::Xorps, "xorps", "xor-vector", &[rw(X128), XM128], "bitwise xor 16 aligned bytes of {1} into {0}").commutative(),
        row(0x0f2e, Op::Ucomiss, "ucomiss", "compare-float-quietly", &[X32, XM32], "compare the floats {0} and {1}, raising nothing for a quiet NaN")
            .sets(STATUS),
        row(0x0f2f, Op::Comiss, "comiss", "compare-float", &[X32, XM32], "compare the floats {0} and {1}").sets(STATUS),
        row(0xf30f2a, Op::Cvtsi2ss, "cvtsi2ss", "convert-to-float", &[w(X32), RM32], "convert the integer {1} to a float in {0}"),
        row(0xf30f2c, Op::Cvttss2si, "cvttss2si", "truncate-to-int", &[w(R32), XM32], "round the float {1} towards zero into {0}"),
        row(0xf30f2d, Op::Cvtss2si, "cvtss2si", "convert-to-int", &[w(R32), XM32], "round the float {1} to the nearest integer in {0}"),
        row(0xf30f51, Op::Sqrtss, "sqrtss", "square-root", &[w(X32), XM32], "store the square root of {1} in {0}"),
        row(0xf30f52, Op::Rsqrtss, "rsqrtss", "inverse-square-root", &[w(X32), XM32], "store roughly 1 over the square root of {1} in {0}"),
        row(0xf30f53, Op::Rcpss, "rcpss", "reciprocal", &[w(X32), XM32], "store roughly 1 over {1} in {0}"),
        // Not commutative: of two NaNs, the result is the first.
        row(0xf30f58, Op::Addss, "addss", "add-float", &[rw(X32), XM32], "add the float {1} to {0}"),
        row(0xf30f59, Op::Mulss, "mulss", "multiply-float", &[rw(X32), XM32], "multiply the float {0} by {1}"),
        row(0xf30f5c, Op::Subss, "subss", "subtract-float", &[rw(X32), XM32], "subtract the float {1} from {0}"),
        row(0xf30f5d, Op::Minss, "minss", "min", &[rw(X32), XM32], "store the lesser of the floats {0} and {1} in {0}"),
        row(0xf30f5e, Op::Divss, "divss", "divide-float", &[rw(X32), XM32], "divide the float {0} by {1}"),
        row(0xf30f5f, Op::Maxss, "maxss", "max", &[rw(X32), XM32], "store the greater of the floats {0} and {1} in {0}"),
    ]);
}

struct Table {
    rows: [Row; 336],
    len: usize,
}

impl Table {
    const fn add(&mut self, mut rows: &[Row]) {
        while let [row, rest @ ..] = rows {
            let mut position = self.len;
            while position > 0 && self.rows[position - 1].order() > row.order() {
                self.rows[position] = self.rows[position - 1];
                position -= 1;
            }
            self.rows[position] = *row;
            self.len += 1;
            rows = rest;
        }
    }

    /// Adds the rows that carry their first operand's number in the opcode, from register `first` on.
    const fn add_for_each_register(&mut self, first: u8, eax: Row) {
        let mut number = first;
        while number < 8 {
            let mut row = eax;
            row.opcode.bytes[row.opcode.len as usize - 1] += number;
            row.operands[0].place = Place::Fixed(number);
            self.add(&[row]);
            number += 1;
        }
    }
}

const fn operand(place: Place, width: Width) -> Operand {
    Operand { place, width, access: Access::Read }
}

const fn register(number: u8) -> Operand {
    operand(Place::Fixed(number), Width::Bits32)
}

const fn byte_register(number: u8) -> Operand {
    operand(Place::Fixed(number), Width::Bits8)
}

const fn w(operand: Operand) -> Operand {
    Operand { access: Access::Write, ..operand }
}

const fn rw(operand: Operand) -> Operand {
    Operand { access: Access::ReadWrite, ..operand }
}

type Text = &'static str;

const fn row(opcode: u32, op: Op, mnemonic: Text, name: Text, operands: &[Operand], help: Text) -> Row {
    let blank = Row {
        opcode: Opcode::new(opcode),
        subop: None,
        op,
        width: Width::Bits32,
        implicit_reads: 0,
        implicit_writes: 0,
        flags_read: Flags(0),
        flags_written: Flags(0),
        flags_undefined: Flags(0),
        effects: Effects(0),
        operands: [if let [first, ..] = operands { *first } else { ONE }; 3],
        operand_count: 0,
        mnemonic,
        name,
        help,
    };
    blank.form(opcode, operands)
}

impl Row {
    const fn order(&self) -> u32 {
        let [first, second, third] = self.opcode.bytes;
        u32::from_be_bytes([first, second, third, if let Some(subop) = self.subop { subop } else { 0 }])
    }

    /// The same operation on other operands. The first one keeps its access.
    const fn form(mut self, opcode: u32, operands: &[Operand]) -> Row {
        let access = self.operands[0].access;
        self.opcode = Opcode::new(opcode);
        self.operands.split_at_mut(operands.len()).0.copy_from_slice(operands);
        self.operand_count = operands.len() as u8;
        if let [first, ..] = operands {
            self.operands[0].access = access;
            self.width = first.width;
        }
        self
    }

    const fn variant(self, opcode: u32, width: Width, mnemonic: Text, name: Text, help: Text) -> Row {
        Row { opcode: Opcode::new(opcode), width, mnemonic, name, help, ..self }
    }

    const fn named(self, name: Text) -> Row {
        Row { name, ..self }
    }

    const fn subop(self, subop: u8) -> Row {
        Row { subop: Some(subop), ..self }
    }

    const fn reads(self, registers: u8) -> Row {
        Row { implicit_reads: self.implicit_reads | registers, ..self }
    }

    const fn writes(self, registers: u8) -> Row {
        Row { implicit_writes: self.implicit_writes | registers, ..self }
    }

    const fn updates(self, registers: u8) -> Row {
        self.reads(registers).writes(registers)
    }

    const fn tests(self, flags: &str) -> Row {
        Row { flags_read: Flags::named(flags), ..self }
    }

    const fn when(self, condition: Condition) -> Row {
        Row { flags_read: condition.flags(), ..self }
    }

    const fn sets(self, flags: &str) -> Row {
        Row { flags_written: Flags(self.flags_written.0 | Flags::named(flags).0), ..self }
    }

    const fn undefined(self, flags: &str) -> Row {
        Row { flags_undefined: Flags(self.flags_undefined.0 | Flags::named(flags).0), ..self.sets(flags) }
    }

    const fn with(self, effect: Effects) -> Row {
        Row { effects: Effects(self.effects.0 | effect.0), ..self }
    }

    const fn commutative(self) -> Row {
        self.with(Effects::COMMUTATIVE)
    }

    const fn pushes(self) -> Row {
        self.updates(ESP).with(Effects::STORES)
    }

    const fn pops(self) -> Row {
        self.updates(ESP).with(Effects::LOADS)
    }
}
