//! What is known of integers at one point of a walk down the dominator tree: the range of each, how pairs of them
//! compare, and which are bounded by which. Facts are undone in the order opposite to that in which they were learnt.
//!
//! This decides which bounds checks go. A test is settled only if it gives the same answer for every order of its
//! operands that the facts leave possible.

use bitflags::bitflags;
use rustc_hash::FxHashMap;

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Comparison, Function, Op, Predicate, Value};

/// How many of a value's latest bounds a proof tries, and how many it chains.
const BOUNDS_TRIED: usize = 4;
const LONGEST_PROOF: u32 = 3;

/// Signed, with both ends included. It is wider than a word so that a sum or product can be seen not to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i64,
    pub most: i64,
}

impl Range {
    pub const ANY: Self = Range::new(i32::MIN as i64, i32::MAX as i64);
    pub const NATURAL: Self = Range::new(0, i32::MAX as i64);
    pub const NEGATIVE: Self = Range::new(i32::MIN as i64, -1);
    pub const BYTE: Self = Range::new(0, u8::MAX as i64);
    pub const BOOLEAN: Self = Range::new(0, 1);
    /// Its hull with any range of words is that range.
    pub const EMPTY: Self = Range::new(i32::MAX as i64, i32::MIN as i64);

    pub const fn new(least: i64, most: i64) -> Self {
        Range { least, most }
    }

    pub const fn only(number: i32) -> Self {
        Range::new(number as i64, number as i64)
    }

    pub fn hull(self, other: Self) -> Self {
        Range::new(self.least.min(other.least), self.most.max(other.most))
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let both = Range::new(self.least.max(other.least), self.most.min(other.most));
        (both.least <= both.most).then_some(both)
    }

    /// Facts contradict each other only in code that never runs, where any range will do.
    pub fn narrowed_to(self, other: Self) -> Self {
        self.intersection(other).unwrap_or(self)
    }

    pub fn is_within(self, other: Self) -> bool {
        other.least <= self.least && self.most <= other.most
    }

    pub fn fits_word(self) -> bool {
        self.is_within(Range::ANY)
    }

    pub fn is_natural(self) -> bool {
        self.least >= 0
    }

    /// The range of an operation's exact result. If that does not fit a word, the instruction may wrap.
    pub fn of_result(op: Op, left: Range, right: Range) -> Range {
        let is_count = right.is_within(Range::new(0, 31));
        match op {
            Op::Add => left.corners(right, |a, b| a + b),
            Op::Subtract => left.corners(right, |a, b| a - b),
            Op::Multiply => left.corners(right, |a, b| a * b),
            Op::Divide if right.least > 0 => left.corners(right, |a, b| a / b),
            Op::Remainder => {
                let largest = (right.most.max(-right.least) - 1).max(0);
                Range::new(left.least.clamp(-largest, 0), left.most.clamp(0, largest))
            }
            Op::And if left.is_natural() && right.is_natural() => Range::new(0, left.most.min(right.most)),
            Op::And if left.is_natural() => Range::new(0, left.most),
            Op::And if right.is_natural() => Range::new(0, right.most),
            Op::Or | Op::Xor if left.is_natural() && right.is_natural() => {
                let above_both = (left.most.max(right.most).cast_unsigned() + 1).next_power_of_two();
                Range::new(0, above_both.cast_signed() - 1)
            }
            Op::ShiftLeft if is_count => left.corners(right, |a, b| a << b),
            Op::ShiftRightSigned if is_count => left.corners(right, |a, b| a >> b),
            Op::ShiftRight if is_count && left.is_natural() => left.corners(right, |a, b| a >> b),
            Op::ShiftRight if is_count => Range::new(0, i64::from(u32::MAX) >> right.least),
            _ => Range::ANY,
        }
    }

    /// For an operation whose extremes lie where both operands are at an end of their ranges.
    fn corners(self, other: Range, operation: fn(i64, i64) -> i64) -> Range {
        let mut range = Range::new(i64::MAX, i64::MIN);
        for left in [self.least, self.most] {
            for right in [other.least, other.most] {
                let result = operation(left, right);
                range = range.hull(Range::new(result, result));
            }
        }
        range
    }
}

bitflags! {
    /// A set of the five ways in which one word can compare with another. Less and greater are signed; below and
    /// above are unsigned.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Orders: u8 {
        const EQUAL = 1 << 0;
        const LESS_AND_BELOW = 1 << 1;
        /// Only the first is negative.
        const LESS_AND_ABOVE = 1 << 2;
        /// Only the second is negative.
        const GREATER_AND_BELOW = 1 << 3;
        const GREATER_AND_ABOVE = 1 << 4;
    }
}

impl Orders {
    /// Each order, two words that have it, and the order of those two when swapped.
    const EXAMPLES: [(Orders, (i32, i32), Orders); 5] = [
        (Orders::EQUAL, (0, 0), Orders::EQUAL),
        (Orders::LESS_AND_BELOW, (0, 1), Orders::GREATER_AND_ABOVE),
        (Orders::LESS_AND_ABOVE, (-1, 0), Orders::GREATER_AND_BELOW),
        (Orders::GREATER_AND_BELOW, (0, -1), Orders::LESS_AND_ABOVE),
        (Orders::GREATER_AND_ABOVE, (1, 0), Orders::LESS_AND_BELOW),
    ];

    /// Those in which a test holds. The test must be about order alone.
    fn satisfying(test: Predicate) -> Self {
        let mut orders = Orders::empty();
        for (order, (left, right), _) in Orders::EXAMPLES {
            orders.set(order, test.holds(left, right));
        }
        orders
    }

    /// Those that two words from these ranges can have.
    fn between(left: Range, right: Range) -> Self {
        let mut orders = Orders::empty();
        orders.set(Orders::EQUAL, left.intersection(right).is_some());
        orders.set(Orders::LESS_AND_ABOVE, left.least < 0 && right.most >= 0);
        orders.set(Orders::GREATER_AND_BELOW, left.most >= 0 && right.least < 0);
        // Words of one sign have the same order with and without it.
        for sign in [Range::NATURAL, Range::NEGATIVE] {
            if let (Some(left), Some(right)) = (left.intersection(sign), right.intersection(sign)) {
                if left.least < right.most {
                    orders |= Orders::LESS_AND_BELOW;
                }
                if left.most > right.least {
                    orders |= Orders::GREATER_AND_ABOVE;
                }
            }
        }
        orders
    }

    /// The same orders, seen from the other word.
    fn swapped(self) -> Self {
        let mut swapped = Orders::empty();
        for (order, _, mirror_image) in Orders::EXAMPLES {
            swapped.set(mirror_image, self.contains(order));
        }
        swapped
    }

    fn imply(self, test: Predicate) -> bool {
        Orders::satisfying(test).contains(self)
    }
}

/// A value is at most `limit + slack`, with no wrapping.
#[derive(Clone, Copy)]
struct UpperBound {
    limit: Value,
    slack: i64,
}

enum Undo {
    Range(Value, Range),
    Orders((Value, Value), Orders),
    Bound(Value),
}

/// A state that the facts can go back to.
#[derive(Clone, Copy)]
pub struct Checkpoint(usize);

pub struct Facts {
    ranges: Table<Value, Range>,
    /// What tests have shown about two values, under a key that has the one with the lower number first.
    pairs: FxHashMap<(Value, Value), Orders>,
    bounds: Table<Value, Vec<UpperBound>>,
    log: Vec<Undo>,
}

impl Facts {
    pub fn new(function: &Function) -> Self {
        let (ranges, bounds) = (function.per_value(Range::ANY), function.per_value(Vec::new()));
        Facts { ranges, pairs: FxHashMap::default(), bounds, log: Vec::new() }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.log.len())
    }

    pub fn forget_since(&mut self, checkpoint: Checkpoint) {
        for undo in self.log.drain(checkpoint.0..).rev() {
            match undo {
                Undo::Range(value, range) => self.ranges[value] = range,
                Undo::Orders(pair, orders) => {
                    self.pairs.insert(pair, orders);
                }
                Undo::Bound(value) => {
                    self.bounds[value].pop();
                }
            }
        }
    }

    pub fn range(&self, function: &Function, value: Value) -> Range {
        match function.as_constant(value) {
            Some(number) => Range::only(number),
            None => self.ranges.get(value).copied().unwrap_or(Range::ANY),
        }
    }

    pub fn narrow(&mut self, value: Value, range: Range) {
        // A value that is newer than the table is a constant.
        let Some(&old) = self.ranges.get(value) else { return };
        let new = old.narrowed_to(range);
        if new != old {
            self.log.push(Undo::Range(value, old));
            self.ranges[value] = new;
        }
    }

    /// Records that `value <= limit + slack`.
    pub fn bound(&mut self, function: &Function, value: Value, limit: Value, slack: i64) {
        let (low, high) = (self.range(function, value), self.range(function, limit));
        self.narrow(value, Range { most: high.most + slack, ..Range::ANY });
        self.narrow(limit, Range { least: low.least - slack, ..Range::ANY });
        // The ranges say all there is to say about a constant.
        if function.as_constant(value).is_none() && function.as_constant(limit).is_none() {
            self.log.push(Undo::Bound(value));
            self.bounds[value].push(UpperBound { limit, slack });
        }
    }

    /// Records that a test holds.
    pub fn learn(&mut self, function: &Function, Comparison { predicate, left, right }: Comparison) {
        if !predicate.is_int_order() || left == right {
            return;
        }
        let allowed = Orders::satisfying(predicate);
        let (pair, allowed) = if left < right { ((left, right), allowed) } else { ((right, left), allowed.swapped()) };
        let known = self.pairs.entry(pair).or_insert(Orders::all());
        self.log.push(Undo::Orders(pair, *known));
        *known &= allowed;

        for (low, high) in [(left, right), (right, left)] {
            let possible = self.possible_orders(function, low, high);
            // So an index that has passed its check is not negative.
            if self.range(function, high).is_natural() && possible.imply(Predicate::BELOW_OR_EQUAL) {
                self.narrow(low, Range::NATURAL);
            }
            if possible.imply(Predicate::LESS) {
                self.bound(function, low, high, -1);
            } else if possible.imply(Predicate::LESS_OR_EQUAL) {
                self.bound(function, low, high, 0);
            }
        }
    }

    /// Whether the test holds, if that is known.
    pub fn decide(&self, function: &Function, Comparison { predicate, left, right }: Comparison) -> Option<bool> {
        if !predicate.is_int_order() || left == right {
            return None;
        }
        let possible = self.possible_orders(function, left, right)
            & self.orders_by_bounds(left, right)
            & self.orders_by_bounds(right, left).swapped();
        [true, false].into_iter().find(|&holds| possible.imply(predicate.when(holds)))
    }

    /// The orders that are left by a chain of upper bounds from `left` to `right`.
    fn orders_by_bounds(&self, left: Value, right: Value) -> Orders {
        match self.slack(left, right, LONGEST_PROOF) {
            Some(..0) => Orders::satisfying(Predicate::LESS),
            Some(0) => Orders::satisfying(Predicate::LESS_OR_EQUAL),
            Some(1..) | None => Orders::all(),
        }
    }

    /// The least number found such that `value <= limit + number`.
    fn slack(&self, value: Value, limit: Value, steps: u32) -> Option<i64> {
        if value == limit {
            return Some(0);
        }
        if steps == 0 {
            return None;
        }
        let latest = self.bounds.get(value)?.iter().rev().take(BOUNDS_TRIED);
        latest.filter_map(|bound| Some(bound.slack + self.slack(bound.limit, limit, steps - 1)?)).min()
    }

    /// The orders that are left by the two ranges, and by tests of just this pair.
    fn possible_orders(&self, function: &Function, left: Value, right: Value) -> Orders {
        let right_range = self.range(function, right);
        let mut possible = Orders::between(self.range(function, left), right_range);
        if let Some(&tested) = self.pairs.get(&(left.min(right), left.max(right))) {
            possible &= if left < right { tested } else { tested.swapped() };
        }
        // An address within an object is never null.
        if function.op(left) == Op::Offset && right_range == Range::only(0) {
            possible.remove(Orders::EQUAL);
        }
        possible
    }
}

#[cfg(test)]
mod tests {
    use super::{Orders, Range};
    use crate::optimize::ir::{Op, Predicate, Setter, evaluate};

    const WORDS: [i32; 10] = [i32::MIN, i32::MIN + 1, -3, -1, 0, 1, 2, 31, i32::MAX - 1, i32::MAX];

    /// Each range between two of the words, with those of the words that lie in it.
    fn ranges() -> Vec<(Range, &'static [i32])> {
        let mut ranges = Vec::new();
        for first in 0..WORDS.len() {
            for last in first..WORDS.len() {
                ranges.push((Range::new(WORDS[first].into(), WORDS[last].into()), &WORDS[first..=last]));
            }
        }
        ranges
    }

    fn for_all_pairs(check: impl Fn((Range, i32), (Range, i32))) {
        for (left_range, lefts) in ranges() {
            for (right_range, rights) in ranges() {
                for &left in lefts {
                    for &right in rights {
                        check((left_range, left), (right_range, right));
                    }
                }
            }
        }
    }

    #[test]
    fn an_order_settles_every_test_as_the_processor_would() {
        for left in WORDS {
            for right in WORDS {
                let order = Orders::between(Range::only(left), Range::only(right));
                assert_eq!(order.swapped(), Orders::between(Range::only(right), Range::only(left)));
                for test in Predicate::all(Setter::Difference).filter(|test| test.is_int_order()) {
                    assert_eq!(order.imply(test), test.holds(left, right), "{left} {test} {right}");
                    assert_eq!(test.swapped().unwrap().holds(right, left), test.holds(left, right));
                }
            }
        }
    }

    #[test]
    fn ranges_leave_possible_every_order_of_their_words() {
        for_all_pairs(|(left_range, left), (right_range, right)| {
            let order = Orders::between(Range::only(left), Range::only(right));
            assert!(Orders::between(left_range, right_range).contains(order), "{left_range:?}, {right_range:?}");
        });
    }

    #[test]
    fn a_result_lies_in_its_range_if_that_fits_a_word() {
        let arithmetic = [Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder];
        let bitwise = [Op::And, Op::Or, Op::Xor, Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightSigned];
        for_all_pairs(|(left_range, left), (right_range, right)| {
            for &op in arithmetic.iter().chain(&bitwise) {
                let range = Range::of_result(op, left_range, right_range);
                if let Some(result) = evaluate(op, &[left, right]) {
                    assert!(!range.fits_word() || Range::only(result).is_within(range), "{left} {op:?} {right}");
                }
            }
        });
    }
}
