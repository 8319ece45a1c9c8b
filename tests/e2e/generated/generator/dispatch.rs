//! Chains of compares on one value, which could become a jump table or a bit test.

use super::{Flags, Generator, Type};

impl Generator {
    pub(super) fn dispatch(&mut self) {
        if self.repeats > 12 {
            return;
        }
        let anywhere = self.number();
        let (first, spread) = (self.pick(&[0, 0, 1, -3, 48, anywhere]), self.pick(&[4, 8, 12, 31, 33, 70]));
        let count = self.rng.usize(3..12);
        let cases: Vec<_> = (0..count).map(|_| first.wrapping_add(self.rng.i32(0..spread))).collect();

        // The value goes through every case, and a little way past them on both sides.
        let (value, end) = (self.private_int(first.wrapping_sub(2)), first.wrapping_add(spread + 2));
        let (repeats, depth) = (self.repeats, self.blocks.len());
        self.repeats *= spread as usize + 4;
        self.labelled_block(None, |it| {
            it.break_if(&value, "=", &format!("{end:#x}"));
            if it.chance(60) {
                it.switch(&value, &cases)
            } else {
                it.membership(&value, &cases)
            }
            it.lines(format!("{value} <- increment"));
            it.jump("loop", "", depth);
        });
        self.repeats = repeats;
    }

    /// An arm for each case. Some leave the whole chain, and some go on to the next compare.
    fn switch(&mut self, value: &str, cases: &[i32]) {
        let (label, depth) = (self.new_name("switch"), self.blocks.len());
        let leaving = self.pick(&[100, 90, 0]);
        self.labelled_block(Some(label), |it| {
            for &case in cases {
                it.block(|it| {
                    if it.chance(10) {
                        it.break_if(value, "<", &format!("{case:#x}"));
                        it.break_if(value, ">", &format!("{:#x}", case.wrapping_add(2)));
                    } else {
                        it.break_if(value, "!=", &format!("{case:#x}"));
                    }
                    it.arm();
                    if it.chance(leaving) {
                        it.jump("break", "", depth);
                    }
                });
            }
            it.arm();
        });
    }

    /// One arm for all values that are none of the cases.
    fn membership(&mut self, value: &str, cases: &[i32]) {
        self.block(|it| {
            cases.iter().for_each(|case| it.break_if(value, "=", &format!("{case:#x}")));
            it.arm();
        });
        self.line_leaving(Flags::NONE, "trace <- multiply 3");
    }

    fn arm(&mut self) {
        let mark = self.literal(&Type::Int);
        self.observe(&mark);
        if self.chance(15) {
            self.statement();
        }
    }
}
