//! What is known of integers at one point of a walk down the dominator tree: the range of each, how pairs of them
//! compare, and which are bounded by which. Facts are undone in the order opposite to that in which they were learnt.

use rustc_hash::FxHashMap;

use crate::optimize::ir::table::Table;
use crate::optimize::ir::{Function, Op, Predicate, Setter, Value};

/// Signed, with both ends included. It is wider than a word so that a sum or product can be seen not to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i64,
    pub most: i64,
}

impl Range {
    pub const ANY: Self = Range::new(i32::MIN as i64, i32::MAX as i64);
    pub const NATURAL: Self = Range::new(0, i32::MAX as i64);
    pub const EMPTY: Self = Range::new(i32::MAX as i64, i32::MIN as i64);

    pub const fn new(least: i64, most: i64) -> Self {
        Range { least, most }
    }

    pub fn hull(self, other: Self) -> Self {
        Range::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// Facts contradict each other only in code that never runs, where any range will do.
    pub fn within(self, other: Self) -> Self {
        let both = Range::new(self.least.max(other.least), self.most.min(other.most));
        if both.least <= both.most { both } else { self }
    }

    pub fn fits(self) -> bool {
        self.hull(Range::ANY) == Range::ANY
    }

    pub fn is_natural(self) -> bool {
        self.least >= 0
    }
}

/// A set of the five ways in which two words can compare, signed and unsigned together.
type Orders = u8;

/// A pair of words that compare in each way.
const EXAMPLES: [(i32, i32); 5] = [(0, 0), (0, 1), (-1, 0), (0, -1), (1, 0)];
const ANY_ORDER: Orders = 0b11111;

fn orders(test: Predicate) -> Orders {
    (0..).zip(EXAMPLES).map(|(bit, (left, right))| u8::from(test.holds(left, right)) << bit).sum()
}

/// How many of a value's latest bounds a proof tries, and how many it chains.
const BOUNDS_TRIED: usize = 4;
const LONGEST_PROOF: u32 = 3;

enum Undo {
    Range(Value, Range),
    Orders((Value, Value), Orders),
    Bound(Value),
}

pub struct Facts {
    ranges: Table<Value, Range>,
    pairs: FxHashMap<(Value, Value), Orders>,
    /// The value is at most each of these values plus its number, with no wrapping.
    bounds: Table<Value, Vec<(Value, i64)>>,
    log: Vec<Undo>,
}

impl Facts {
    pub fn new(function: &Function) -> Self {
        let (ranges, bounds) = (function.per_value(Range::ANY), function.per_value(Vec::new()));
        Facts { ranges, pairs: FxHashMap::default(), bounds, log: Vec::new() }
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for undo in self.log.drain(mark..).rev() {
            match undo {
                Undo::Range(value, range) => self.ranges[value] = range,
                Undo::Orders(pair, orders) => drop(self.pairs.insert(pair, orders)),
                Undo::Bound(value) => drop(self.bounds[value].pop()),
            }
        }
    }

    pub fn range(&self, function: &Function, value: Value) -> Range {
        match function.as_constant(value) {
            Some(number) => Range::new(number.into(), number.into()),
            None => self.ranges.get(value).copied().unwrap_or(Range::ANY),
        }
    }

    pub fn narrow(&mut self, value: Value, range: Range) {
        if let Some(&old) = self.ranges.get(value).filter(|old| old.within(range) != **old) {
            self.log.push(Undo::Range(value, old));
            self.ranges[value] = old.within(range);
        }
    }

    /// Records that `value <= bound + slack`.
    pub fn bound(&mut self, function: &Function, value: Value, bound: Value, slack: i64) {
        let (low, high) = (self.range(function, value), self.range(function, bound));
        self.narrow(value, Range { most: high.most + slack, ..Range::ANY });
        self.narrow(bound, Range { least: low.least - slack, ..Range::ANY });
        if self.bounds.get(value).is_some() && [value, bound].iter().all(|&it| function.as_constant(it).is_none()) {
            self.log.push(Undo::Bound(value));
            self.bounds[value].push((bound, slack));
        }
    }

    pub fn learn(&mut self, function: &Function, test: Predicate, left: Value, right: Value) {
        let Some((pair, allowed)) = keyed(test, left, right) else { return };
        let known = self.pairs.entry(pair).or_insert(ANY_ORDER);
        self.log.push(Undo::Orders(pair, *known));
        *known &= allowed;
        for (low, high) in [(left, right), (right, left)] {
            let possible = self.orders(function, low, high);
            let implies = |test: Predicate| possible & !orders(test) == 0;
            let is_natural = self.range(function, high).is_natural();
            if is_natural && implies(Predicate::BELOW_OR_EQUAL) {
                self.narrow(low, Range::NATURAL);
            }
            if implies(Predicate::LESS_OR_EQUAL) {
                self.bound(function, low, high, -i64::from(implies(Predicate::UNEQUAL)));
            }
        }
    }

    /// Whether the test holds, if that is known.
    pub fn decide(&self, function: &Function, test: Predicate, left: Value, right: Value) -> Option<bool> {
        keyed(test, left, right)?;
        let mut possible = self.orders(function, left, right);
        for (low, high, at_most, less) in [
            (left, right, Predicate::LESS_OR_EQUAL, Predicate::LESS),
            (right, left, Predicate::GREATER_OR_EQUAL, Predicate::GREATER),
        ] {
            match self.slack(low, high, LONGEST_PROOF) {
                Some(..0) => possible &= orders(less),
                Some(0) => possible &= orders(at_most),
                _ => {}
            }
        }
        [true, false].into_iter().find(|&holds| possible & !orders(test.when(holds)) == 0)
    }

    /// The least number found such that `value <= bound + number`.
    fn slack(&self, value: Value, bound: Value, steps: u32) -> Option<i64> {
        if value == bound {
            return Some(0);
        }
        let latest = self.bounds.get(value).filter(|_| steps > 0)?.iter().rev().take(BOUNDS_TRIED);
        latest.filter_map(|&(next, slack)| Some(slack + self.slack(next, bound, steps - 1)?)).min()
    }

    fn orders(&self, function: &Function, left: Value, right: Value) -> Orders {
        let (a, b) = (self.range(function, left), self.range(function, right));
        let can_be_less = |a: Range, b: Range, half: Range| {
            a.least.max(half.least) < b.most.min(half.most) && a.least <= half.most && b.most >= half.least
        };
        let halves = [Range::NATURAL, Range { most: -1, ..Range::ANY }];
        let by_range = [
            a.least <= b.most && b.least <= a.most,
            halves.iter().any(|&half| can_be_less(a, b, half)),
            a.least < 0 && b.most >= 0,
            a.most >= 0 && b.least < 0,
            halves.iter().any(|&half| can_be_less(b, a, half)),
        ];
        let by_range: Orders = (0..).zip(by_range).map(|(bit, is_possible)| u8::from(is_possible) << bit).sum();
        let known = self.pairs.get(&(left.min(right), left.max(right))).copied().unwrap_or(ANY_ORDER);
        let is_offset = function.op(left) == Op::Offset && b == Range::new(0, 0);
        by_range & if left < right { known } else { mirrored(known) } & !u8::from(is_offset)
    }
}

/// The pair that a test's outcome is kept under, and the orders that it allows. None if it is not about order.
fn keyed(test: Predicate, left: Value, right: Value) -> Option<((Value, Value), Orders)> {
    let is_about_order =
        test.setter == Setter::Difference && test.code > Predicate::OVERFLOW.negated().code && left != right;
    is_about_order
        .then(|| if left < right { ((left, right), orders(test)) } else { ((right, left), mirrored(orders(test))) })
}

/// The same orders, seen from the other word.
fn mirrored(orders: Orders) -> Orders {
    orders & 1 | (orders >> 1).reverse_bits() >> 3
}
