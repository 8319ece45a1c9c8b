//! Integer arithmetic and logic.

use super::words::*;

pub(super) const fn add_rows(t: &mut Table) {
    two_operands(t);
    one_operand(t);
    products(t);
    decimal(t);
}

#[rustfmt::skip]
const fn two_operands(t: &mut Table) {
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
        let to_rm = if matches!(base.op, Op::Cmp) { base } else { base.lockable() };
        t.add(&[
            to_rm.form(first, &[RM8, R8]),
            base.form(first + 2, &[R8, RM8]),
            base.form(first + 4, &[AL, IMM8]),
            to_rm.form(0x80, &[RM8, IMM8]).subop(n),
        ]);
        t.add_sized(&[
            to_rm.form(first + 1, &[RM32, R32]),
            base.form(first + 3, &[R32, RM32]),
            base.form(first + 5, &[ACCUMULATOR, IMM32]),
            to_rm.form(0x81, &[RM32, IMM32]).subop(n),
            to_rm.form(0x83, &[RM32, SIGNED8]).subop(n),
        ]);
        n += 1;
    }

    let test = row(0x85, Op::Test, "test", "test", &[RM32, R32], "set the flags by the bitwise and of {0} and {1}")
        .sets(STATUS).undefined("a").commutative();
    t.add(&[test.form(0x84, &[RM8, R8]), test.form(0xa8, &[AL, IMM8]), test.form(0xf6, &[RM8, IMM8]).subop(0)]);
    t.add_sized(&[test, test.form(0xa9, &[ACCUMULATOR, IMM32]), test.form(0xf7, &[RM32, IMM32]).subop(0)]);
}

#[rustfmt::skip]
const fn one_operand(t: &mut Table) {
    let inc = row(0xff, Op::Inc, "inc", "increment", &[rw(RM32)], "add 1 to {0}").sets("oszap");
    let dec = row(0xff, Op::Dec, "dec", "decrement", &[rw(RM32)], "subtract 1 from {0}").sets("oszap");
    let not = row(0xf7, Op::Not, "not", "not", &[rw(RM32)], "flip each bit of {0}").subop(2).lockable();
    let neg = row(0xf7, Op::Neg, "neg", "negate", &[rw(RM32)], "negate {0}").subop(3).sets(STATUS).lockable();
    t.add(&[
        inc.form(0xfe, &[RM8]).subop(0).lockable(), dec.form(0xfe, &[RM8]).subop(1).lockable(),
        not.form(0xf6, &[RM8]), neg.form(0xf6, &[RM8]),
    ]);
    t.add_sized(&[
        inc.subop(0).lockable(), dec.subop(1).lockable(), not, neg,
        row(0x98, Op::Cwde, "cwde|cbw", "sign-extend-ax|sign-extend-al", &[], "fill the upper half of {e}ax with the sign bit of its lower half")
            .updates(EAX),
        row(0x99, Op::Cdq, "cdq|cwd", "sign-extend-{e}ax-into-{e}dx", &[], "fill {e}dx with the sign bit of {e}ax")
            .reads(EAX).writes(EDX),
    ]);
    let (inc, dec) = (inc.form(0x40, &[ACCUMULATOR]).named("increment-{0}"), dec.form(0x48, &[ACCUMULATOR]).named("decrement-{0}"));
    let mut n = 0;
    while n < 8 {
        t.add_sized(&[inc.for_register(0, n), dec.for_register(0, n)]);
        n += 1;
    }
}

#[rustfmt::skip]
const fn products(t: &mut Table) {
    let imul = row(0x69, Op::Imul, "imul", "multiply", &[w(R32), RM32, IMM32], "store {1} times {2} in {0}")
        .sets("oc").undefined("szap").commutative();
    let mul = row(0xf6, Op::Mul, "mul", "multiply-unsigned", &[RM8], "store al times {0}, unsigned, in ax")
        .subop(4).updates(EAX).sets("oc").undefined("szap").commutative();
    let signed_mul = row(0xf6, Op::ImulWide, "imul", "multiply-signed", &[RM8], "store al times {0}, signed, in ax")
        .subop(5).updates(EAX).sets("oc").undefined("szap").commutative();
    let div = row(0xf6, Op::Div, "div", "divide-unsigned", &[RM8], "divide ax by {0}, unsigned, into al with the remainder in ah")
        .subop(6).updates(EAX).undefined(STATUS).side_effects();
    let idiv = row(0xf6, Op::Idiv, "idiv", "divide", &[RM8], "divide ax by {0}, signed, into al with the remainder in ah")
        .subop(7).updates(EAX).undefined(STATUS).side_effects();
    t.add(&[mul, signed_mul, div, idiv]);
    t.add_sized(&[
        imul, imul.form(0x6b, &[R32, RM32, SIGNED8]),
        row(0x0faf, Op::Imul, "imul", "multiply", &[rw(R32), RM32], "multiply {0} by {1}")
            .sets("oc").undefined("szap").commutative(),
        mul.form(0xf7, &[RM32]).writes(EDX).meaning("store {e}ax times {0}, unsigned, in {e}dx:{e}ax"),
        signed_mul.form(0xf7, &[RM32]).writes(EDX).meaning("store {e}ax times {0}, signed, in {e}dx:{e}ax"),
        div.form(0xf7, &[RM32]).updates(EDX).meaning("divide {e}dx:{e}ax by {0}, unsigned, into {e}ax with the remainder in {e}dx"),
        idiv.form(0xf7, &[RM32]).updates(EDX).meaning("divide {e}dx:{e}ax by {0}, signed, into {e}ax with the remainder in {e}dx"),
    ]);
}

#[rustfmt::skip]
const fn decimal(t: &mut Table) {
    t.add(&[
        row(0x27, Op::Daa, "daa", "adjust-packed-sum", &[], "correct al after adding pairs of decimal digits")
            .updates(EAX).tests("ac").sets(STATUS).undefined("o"),
        row(0x2f, Op::Das, "das", "adjust-packed-difference", &[], "correct al after subtracting pairs of decimal digits")
            .updates(EAX).tests("ac").sets(STATUS).undefined("o"),
        row(0x37, Op::Aaa, "aaa", "adjust-sum", &[], "correct ax after adding decimal digits")
            .updates(EAX).tests("a").sets("ac").undefined("oszp"),
        row(0x3f, Op::Aas, "aas", "adjust-difference", &[], "correct ax after subtracting decimal digits")
            .updates(EAX).tests("a").sets("ac").undefined("oszp"),
        row(0xd4, Op::Aam, "aam", "split-digits", &[IMM8], "divide al by {0}, into ah with the remainder in al")
            .updates(EAX).sets("szp").undefined("oac").side_effects(),
        row(0xd5, Op::Aad, "aad", "join-digits", &[IMM8], "add ah times {0} to al, and clear ah")
            .updates(EAX).sets("szp").undefined("oac"),
    ]);
}
