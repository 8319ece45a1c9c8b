//! Shifts, rotations, and instructions on single bits and flags.

use super::words::*;

pub(super) const fn add_rows(t: &mut Table) {
    shifts(t);
    single_bits(t);
    flags(t);
}

#[rustfmt::skip]
const fn shifts(t: &mut Table) {
    let shifts = [
        row(0, Op::Rol, "rol", "rotate-left", &[rw(RM32)], "rotate {0} left by {1}").subop(0).sets("oc"),
        row(0, Op::Ror, "ror", "rotate-right", &[rw(RM32)], "rotate {0} right by {1}").subop(1).sets("oc"),
        row(0, Op::Rcl, "rcl", "rotate-left-with-carry", &[rw(RM32)], "rotate {0} and the carry left by {1}")
            .subop(2).tests("c").sets("oc"),
        row(0, Op::Rcr, "rcr", "rotate-right-with-carry", &[rw(RM32)], "rotate {0} and the carry right by {1}")
            .subop(3).tests("c").sets("oc"),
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
        // A count can be larger than a narrow operand.
        let narrow = if matches!(by_count.op, Op::Shl | Op::Shr) { by_count.undefined("c") } else { by_count };
        t.add(&[shifts[n].form(0xd0, &[RM8, ONE]), narrow.form(0xc0, &[RM8, IMM8]), narrow.form(0xd2, &[RM8, CL])]);
        t.add_sized(&[shifts[n].form(0xd1, &[RM32, ONE])]);
        t.add_pair(by_count.form(0xc1, &[RM32, IMM8]), narrow.form(0xc1, &[RM16, IMM8]));
        t.add_pair(by_count.form(0xd3, &[RM32, CL]), narrow.form(0xd3, &[RM16, CL]));
        n += 1;
    }

    let left = row(0x0fa4, Op::Shld, "shld", "shift-left-double", &[rw(RM32), R32, IMM8], "shift {0} left by {2}, filling from the top of {1}")
        .sets(STATUS).undefined("oa").with(Effects::COUNT_GUARDS_FLAGS);
    let right = row(0x0fac, Op::Shrd, "shrd", "shift-right-double", &[rw(RM32), R32, IMM8], "shift {0} right by {2}, filling from the bottom of {1}")
        .sets(STATUS).undefined("oa").with(Effects::COUNT_GUARDS_FLAGS);
    t.add_sized(&[left, left.form(0x0fa5, &[RM32, R32, CL]), right, right.form(0x0fad, &[RM32, R32, CL])]);
}

#[rustfmt::skip]
const fn single_bits(t: &mut Table) {
    let tests = [
        row(0x0fa3, Op::Bt, "bt", "test-bit", &[RM32, R32], "copy bit {1} of {0} to the carry"),
        row(0x0fab, Op::Bts, "bts", "set-bit", &[rw(RM32), R32], "copy bit {1} of {0} to the carry, and set it").lockable(),
        row(0x0fb3, Op::Btr, "btr", "clear-bit", &[rw(RM32), R32], "copy bit {1} of {0} to the carry, and clear it").lockable(),
        row(0x0fbb, Op::Btc, "btc", "flip-bit", &[rw(RM32), R32], "copy bit {1} of {0} to the carry, and flip it").lockable(),
    ];
    let mut n = 0;
    while n < tests.len() {
        let test = tests[n].sets("c").undefined("osap");
        t.add_sized(&[test, test.form(0x0fba, &[RM32, IMM8]).subop(4 + n as u8)]);
        n += 1;
    }
    t.add_sized(&[
        row(0x0fbc, Op::Bsf, "bsf", "find-lowest-bit", &[rw(R32), RM32], "store the position of the lowest 1 of {1}, if any, in {0}")
            .sets("z").undefined("osapc"),
        row(0x0fbd, Op::Bsr, "bsr", "find-highest-bit", &[rw(R32), RM32], "store the position of the highest 1 of {1}, if any, in {0}")
            .sets("z").undefined("osapc"),
    ]);
    // Later than i686, which takes it for `0f bc`. So compilers write it for any processor.
    t.add(&[
        row(0xf30fbc, Op::Tzcnt, "tzcnt", "count-trailing-zeros", &[w(R32), RM32], "store the number of 0s below the lowest 1 of {1} in {0}")
            .sets("zc").undefined("osap"),
    ]);
    let reverse = row(0x0fc8, Op::Bswap, "bswap", "reverse-{0}", &[rw(ACCUMULATOR)], "reverse the bytes of {0}|leave {0} undefined");
    let mut n = 0;
    while n < 8 {
        t.add_sized(&[reverse.for_register(0, n)]);
        n += 1;
    }
}

#[rustfmt::skip]
const fn flags(t: &mut Table) {
    t.add(&[
        row(0xf5, Op::Cmc, "cmc", "flip-carry", &[], "flip the carry").tests("c").sets("c"),
        row(0xf8, Op::Clc, "clc", "clear-carry", &[], "clear the carry").sets("c"),
        row(0xf9, Op::Stc, "stc", "set-carry", &[], "set the carry").sets("c"),
        row(0x9e, Op::Sahf, "sahf", "copy-ah-to-flags", &[], "copy ah to the low byte of the flags").reads(EAX).sets("szapc"),
        row(0x9f, Op::Lahf, "lahf", "copy-flags-to-ah", &[], "copy the low byte of the flags to ah").writes(EAX).tests("szapc"),
    ]);
}
