//! The x87, whose registers are a stack with st0 on top.
//!
//! An instruction on memory has a subop. Any other has a second opcode byte, which may hold a register's number.

use super::words::*;

pub(super) const fn add_rows(t: &mut Table) {
    copies(t);
    arithmetic(t);
    comparisons(t);
    functions(t);
    control(t);
}

/// As an operand. In a row for each register, `ST` is the one that the opcode names.
const TOP: Operand = operand(Place::OtherFixed(Bank::X87, 0), Width::Bits80);
const ST: Operand = TOP;

// As sets of registers.
const ST0: u8 = 1 << 0;
const ST1: u8 = 1 << 1;
const ALL: u8 = 0xff;

/// Each of these may change the status word, and raise an exception.
const fn x87(opcode: u32, mnemonic: Text, name: Text, operands: &[Operand], help: Text) -> Row {
    row(opcode, Op::X87, mnemonic, name, operands, help).side_effects()
}

impl Row {
    const fn takes(self, registers: u8) -> Row {
        Row { x87_reads: self.x87_reads | registers, ..self }
    }

    const fn gives(self, registers: u8) -> Row {
        Row { x87_writes: self.x87_writes | registers, ..self }
    }

    const fn changes(self, registers: u8) -> Row {
        self.takes(registers).gives(registers)
    }

    const fn then_pushes(self) -> Row {
        Row { x87_pushes: self.x87_pushes + 1, ..self }
    }

    const fn then_pops(self) -> Row {
        Row { x87_pushes: self.x87_pushes - 1, ..self }
    }
}

/// Adds each row eight times, with each register as the operand at `position`.
const fn add_for_each_register(t: &mut Table, position: usize, mut rows: &[Row]) {
    while let [row, rest @ ..] = rows {
        let mut number = 0;
        while number < 8 {
            t.add(&[row.for_register(position, number)]);
            number += 1;
        }
        rows = rest;
    }
}

#[rustfmt::skip]
const fn copies(t: &mut Table) {
    let load = x87(0xd9, "fld", "x87-push", &[M32], "push the float {0}").then_pushes();
    let load_int = x87(0xdb, "fild", "x87-push-int", &[M32], "push the integer {0}").then_pushes();
    let store = x87(0xd9, "fst", "x87-store", &[w(M32)], "copy st0 to the float {0}").takes(ST0);
    let store_int = x87(0xdb, "fist", "x87-store-int", &[w(M32)], "round st0 into the integer {0}").takes(ST0);
    let pop = x87(0xd9, "fstp", "x87-pop", &[w(M32)], "pop st0 into the float {0}").takes(ST0).then_pops();
    let pop_int = x87(0xdb, "fistp", "x87-pop-int", &[w(M32)], "pop st0, rounded, into the integer {0}").takes(ST0).then_pops();
    t.add(&[
        load.subop(0), load.form(0xdd, &[M64]).subop(0), load.form(0xdb, &[M80]).subop(5),
        store.subop(2), store.form(0xdd, &[M64]).subop(2),
        pop.subop(3), pop.form(0xdd, &[M64]).subop(3), pop.form(0xdb, &[M80]).subop(7),
        load_int.subop(0), load_int.form(0xdf, &[M16]).subop(0), load_int.form(0xdf, &[M64]).subop(5),
        store_int.subop(2), store_int.form(0xdf, &[M16]).subop(2),
        pop_int.subop(3), pop_int.form(0xdf, &[M16]).subop(3), pop_int.form(0xdf, &[M64]).subop(7),
        x87(0xdf, "fbld", "x87-push-decimal", &[M80], "push the 18 decimal digits of {0}").subop(4).then_pushes(),
        x87(0xdf, "fbstp", "x87-pop-decimal", &[w(M80)], "pop st0 into {0} as 18 decimal digits").subop(6).takes(ST0).then_pops(),
        x87(0xd9e8, "fld1", "x87-push-one", &[], "push 1").then_pushes(),
        x87(0xd9e9, "fldl2t", "x87-push-log2-10", &[], "push the logarithm of 10 to base 2").then_pushes(),
        x87(0xd9ea, "fldl2e", "x87-push-log2-e", &[], "push the logarithm of e to base 2").then_pushes(),
        x87(0xd9eb, "fldpi", "x87-push-pi", &[], "push pi").then_pushes(),
        x87(0xd9ec, "fldlg2", "x87-push-log10-2", &[], "push the logarithm of 2 to base 10").then_pushes(),
        x87(0xd9ed, "fldln2", "x87-push-ln-2", &[], "push the natural logarithm of 2").then_pushes(),
        x87(0xd9ee, "fldz", "x87-push-zero", &[], "push 0").then_pushes(),
    ]);
    add_for_each_register(t, 0, &[
        load.form(0xd9c0, &[ST]).named("x87-push-{0}"),
        store.form(0xddd0, &[ST]).named("x87-copy-to-{0}"),
        pop.form(0xddd8, &[ST]).named("x87-pop-to-{0}"),
        x87(0xddc0, "ffree", "x87-free-{0}", &[Operand { access: Access::None, ..ST }], "mark {0} as empty"),
    ]);
    let copy_if = "copy {1} to {0} if the flags say so";
    add_for_each_register(t, 1, &[
        x87(0xd9c8, "fxch", "x87-swap-with-{1}", &[rw(TOP), rw(ST)], "swap {0} with {1}"),
        x87(0xdac0, "fcmovb", "x87-copy-{1}-if-addr<", &[rw(TOP), ST], copy_if).tests("c"),
        x87(0xdac8, "fcmove", "x87-copy-{1}-if-=", &[rw(TOP), ST], copy_if).tests("z"),
        x87(0xdad0, "fcmovbe", "x87-copy-{1}-if-addr<=", &[rw(TOP), ST], copy_if).tests("zc"),
        x87(0xdad8, "fcmovu", "x87-copy-{1}-if-parity", &[rw(TOP), ST], copy_if).tests("p"),
        x87(0xdbc0, "fcmovnb", "x87-copy-{1}-if-addr>=", &[rw(TOP), ST], copy_if).tests("c"),
        x87(0xdbc8, "fcmovne", "x87-copy-{1}-if-!=", &[rw(TOP), ST], copy_if).tests("z"),
        x87(0xdbd0, "fcmovnbe", "x87-copy-{1}-if-addr>", &[rw(TOP), ST], copy_if).tests("zc"),
        x87(0xdbd8, "fcmovnu", "x87-copy-{1}-if-not-parity", &[rw(TOP), ST], copy_if).tests("p"),
    ]);
}

#[rustfmt::skip]
const fn arithmetic(t: &mut Table) {
    let on_memory = [
        (x87(0xd8, "fadd", "x87-add", &[M32], "add the float {0} to st0").subop(0),
         x87(0xda, "fiadd", "x87-add-int", &[M32], "add the integer {0} to st0").subop(0)),
        (x87(0xd8, "fmul", "x87-multiply", &[M32], "multiply st0 by the float {0}").subop(1),
         x87(0xda, "fimul", "x87-multiply-int", &[M32], "multiply st0 by the integer {0}").subop(1)),
        (x87(0xd8, "fsub", "x87-subtract", &[M32], "subtract the float {0} from st0").subop(4),
         x87(0xda, "fisub", "x87-subtract-int", &[M32], "subtract the integer {0} from st0").subop(4)),
        (x87(0xd8, "fsubr", "x87-subtract-reversed", &[M32], "store the float {0} minus st0 in st0").subop(5),
         x87(0xda, "fisubr", "x87-subtract-int-reversed", &[M32], "store the integer {0} minus st0 in st0").subop(5)),
        (x87(0xd8, "fdiv", "x87-divide", &[M32], "divide st0 by the float {0}").subop(6),
         x87(0xda, "fidiv", "x87-divide-int", &[M32], "divide st0 by the integer {0}").subop(6)),
        (x87(0xd8, "fdivr", "x87-divide-reversed", &[M32], "store the float {0} over st0 in st0").subop(7),
         x87(0xda, "fidivr", "x87-divide-int-reversed", &[M32], "store the integer {0} over st0 in st0").subop(7)),
    ];
    let mut n = 0;
    while n < on_memory.len() {
        let (float, integer) = (on_memory[n].0.changes(ST0), on_memory[n].1.changes(ST0));
        t.add(&[float, float.form(0xdc, &[M64]), integer, integer.form(0xde, &[M16])]);
        n += 1;
    }

    let add = x87(0xd8c0, "fadd", "x87-add-{1}-to-{0}", &[rw(TOP), ST], "add {1} to {0}");
    let multiply = x87(0xd8c8, "fmul", "x87-multiply-{0}-by-{1}", &[rw(TOP), ST], "multiply {0} by {1}");
    let subtract = x87(0xd8e0, "fsub", "x87-subtract-{1}-from-{0}", &[rw(TOP), ST], "subtract {1} from {0}");
    let subtract_reversed = x87(0xd8e8, "fsubr", "x87-{1}-minus-{0}", &[rw(TOP), ST], "store {1} minus {0} in {0}");
    let divide = x87(0xd8f0, "fdiv", "x87-divide-{0}-by-{1}", &[rw(TOP), ST], "divide {0} by {1}");
    let divide_reversed = x87(0xd8f8, "fdivr", "x87-{1}-over-{0}", &[rw(TOP), ST], "store {1} over {0} in {0}");
    add_for_each_register(t, 1, &[add, multiply, subtract, subtract_reversed, divide, divide_reversed]);
    add_for_each_register(t, 0, &[
        add.form(0xdcc0, &[ST, TOP]), multiply.form(0xdcc8, &[ST, TOP]),
        subtract_reversed.form(0xdce0, &[ST, TOP]), subtract.form(0xdce8, &[ST, TOP]),
        divide_reversed.form(0xdcf0, &[ST, TOP]), divide.form(0xdcf8, &[ST, TOP]),
        x87(0xdec0, "faddp", "x87-add-to-{0}-and-pop", &[rw(ST), TOP], "add {1} to {0}, and pop").then_pops(),
        x87(0xdec8, "fmulp", "x87-multiply-{0}-and-pop", &[rw(ST), TOP], "multiply {0} by {1}, and pop").then_pops(),
        x87(0xdee0, "fsubrp", "x87-{1}-minus-{0}-and-pop", &[rw(ST), TOP], "store {1} minus {0} in {0}, and pop").then_pops(),
        x87(0xdee8, "fsubp", "x87-subtract-from-{0}-and-pop", &[rw(ST), TOP], "subtract {1} from {0}, and pop").then_pops(),
        x87(0xdef0, "fdivrp", "x87-{1}-over-{0}-and-pop", &[rw(ST), TOP], "store {1} over {0} in {0}, and pop").then_pops(),
        x87(0xdef8, "fdivp", "x87-divide-{0}-and-pop", &[rw(ST), TOP], "divide {0} by {1}, and pop").then_pops(),
    ]);
}

/// The result goes to the status word, unless the row sets flags. A quiet one raises nothing for a quiet NaN.
#[rustfmt::skip]
const fn comparisons(t: &mut Table) {
    let float = x87(0xd8, "fcom", "x87-compare", &[M32], "compare st0 with the float {0}").subop(2).takes(ST0);
    let integer = x87(0xda, "ficom", "x87-compare-int", &[M32], "compare st0 with the integer {0}").subop(2).takes(ST0);
    let float_pop = x87(0xd8, "fcomp", "x87-compare-and-pop", &[M32], "compare st0 with the float {0}, and pop").subop(3).takes(ST0).then_pops();
    let integer_pop = x87(0xda, "ficomp", "x87-compare-int-and-pop", &[M32], "compare st0 with the integer {0}, and pop").subop(3).takes(ST0).then_pops();
    t.add(&[
        float, float.form(0xdc, &[M64]), float_pop, float_pop.form(0xdc, &[M64]),
        integer, integer.form(0xde, &[M16]), integer_pop, integer_pop.form(0xde, &[M16]),
        x87(0xded9, "fcompp", "x87-compare-and-pop-both", &[], "compare st0 with st1, and pop both").takes(ST0 | ST1).then_pops().then_pops(),
        x87(0xdae9, "fucompp", "x87-compare-quietly-and-pop-both", &[], "compare st0 with st1 quietly, and pop both").takes(ST0 | ST1).then_pops().then_pops(),
        x87(0xd9e4, "ftst", "x87-compare-with-zero", &[], "compare st0 with 0").takes(ST0),
        x87(0xd9e5, "fxam", "x87-classify", &[], "say in the status word what kind of number st0 is").takes(ST0),
    ]);
    add_for_each_register(t, 1, &[
        x87(0xd8d0, "fcom", "x87-compare-{1}", &[TOP, ST], "compare {0} with {1}"),
        x87(0xd8d8, "fcomp", "x87-compare-{1}-and-pop", &[TOP, ST], "compare {0} with {1}, and pop").then_pops(),
        x87(0xdde0, "fucom", "x87-compare-{1}-quietly", &[TOP, ST], "compare {0} with {1} quietly"),
        x87(0xdde8, "fucomp", "x87-compare-{1}-quietly-and-pop", &[TOP, ST], "compare {0} with {1} quietly, and pop").then_pops(),
        x87(0xdbf0, "fcomi", "x87-flag-{1}", &[TOP, ST], "compare {0} with {1}").sets(STATUS),
        x87(0xdff0, "fcomip", "x87-flag-{1}-and-pop", &[TOP, ST], "compare {0} with {1}, and pop").sets(STATUS).then_pops(),
        x87(0xdbe8, "fucomi", "x87-flag-{1}-quietly", &[TOP, ST], "compare {0} with {1} quietly").sets(STATUS),
        x87(0xdfe8, "fucomip", "x87-flag-{1}-quietly-and-pop", &[TOP, ST], "compare {0} with {1} quietly, and pop").sets(STATUS).then_pops(),
    ]);
}

#[rustfmt::skip]
const fn functions(t: &mut Table) {
    t.add(&[
        x87(0xd9e0, "fchs", "x87-negate", &[], "negate st0").changes(ST0),
        x87(0xd9e1, "fabs", "x87-absolute", &[], "clear the sign of st0").changes(ST0),
        x87(0xd9f0, "f2xm1", "x87-power-of-2-minus-1", &[], "replace st0 with 2 to its power, minus 1").changes(ST0),
        x87(0xd9f1, "fyl2x", "x87-log2", &[], "multiply st1 by the logarithm of st0 to base 2, and pop").takes(ST0).changes(ST1).then_pops(),
        x87(0xd9f2, "fptan", "x87-tangent", &[], "replace st0 with its tangent, and push 1").changes(ST0).then_pushes(),
        x87(0xd9f3, "fpatan", "x87-arctangent", &[], "replace st1 with the angle of the point (st0, st1), and pop").takes(ST0).changes(ST1).then_pops(),
        x87(0xd9f4, "fxtract", "x87-split", &[], "replace st0 with its exponent, and push its significand").changes(ST0).then_pushes(),
        x87(0xd9f5, "fprem1", "x87-remainder-nearest", &[], "reduce st0 towards its IEEE remainder by st1").changes(ST0).takes(ST1),
        x87(0xd9f8, "fprem", "x87-remainder", &[], "reduce st0 towards its remainder by st1").changes(ST0).takes(ST1),
        x87(0xd9f9, "fyl2xp1", "x87-log2-of-1-plus", &[], "multiply st1 by the logarithm of st0+1 to base 2, and pop").takes(ST0).changes(ST1).then_pops(),
        x87(0xd9fa, "fsqrt", "x87-square-root", &[], "replace st0 with its square root").changes(ST0),
        x87(0xd9fb, "fsincos", "x87-sine-and-cosine", &[], "replace st0 with its sine, and push its cosine").changes(ST0).then_pushes(),
        x87(0xd9fc, "frndint", "x87-round", &[], "round st0 to a whole number").changes(ST0),
        x87(0xd9fd, "fscale", "x87-scale", &[], "multiply st0 by 2 to the power of st1, truncated").changes(ST0).takes(ST1),
        x87(0xd9fe, "fsin", "x87-sine", &[], "replace st0 with its sine").changes(ST0),
        x87(0xd9ff, "fcos", "x87-cosine", &[], "replace st0 with its cosine").changes(ST0),
    ]);
}

#[rustfmt::skip]
const fn control(t: &mut Table) {
    let (environment, state) = (memory(Width::X87Environment), memory(Width::X87State));
    let store_status = x87(0xdd, "fnstsw", "x87-store-status", &[w(M16)], "copy the status word to {0}");
    t.add(&[
        x87(0x9b, "wait", "x87-wait", &[], "raise any exception that the x87 has pending"),
        x87(0xd9d0, "fnop", "x87-no-op", &[], "do nothing"),
        x87(0xd9f6, "fdecstp", "x87-turn-down", &[], "turn the stack, so that st7 becomes st0").then_pushes(),
        x87(0xd9f7, "fincstp", "x87-turn-up", &[], "turn the stack, so that st1 becomes st0").then_pops(),
        x87(0xdbe2, "fnclex", "x87-clear-exceptions", &[], "clear the exceptions in the status word"),
        x87(0xdbe3, "fninit", "x87-initialize", &[], "empty the stack, and reset the control and status words"),
        x87(0xd9, "fldenv", "x87-load-environment", &[environment], "take all but the stack from {0}").subop(4),
        x87(0xd9, "fldcw", "x87-load-control", &[M16], "copy {0} to the control word").subop(5),
        x87(0xd9, "fnstenv", "x87-store-environment", &[w(environment)], "copy all but the stack to {0}").subop(6),
        x87(0xd9, "fnstcw", "x87-store-control", &[w(M16)], "copy the control word to {0}").subop(7),
        x87(0xdd, "frstor", "x87-restore", &[state], "take the whole state from {0}").subop(4).gives(ALL),
        x87(0xdd, "fnsave", "x87-save", &[w(state)], "copy the whole state to {0}, and initialize").subop(6).takes(ALL),
        store_status.subop(7), store_status.form(0xdfe0, &[operand(Place::Fixed(0), Width::Bits16)]),
    ]);
}
