//! The rules for the instructions that test their first two operands: compares, selects, checks and branches.

use super::memory::is_address;
use super::{Folded, Folder, becomes};
use crate::optimize::ir::{Comparison, Op, Operands, Predicate, Relation, Setter};

impl Folder<'_> {
    pub(super) fn comparison(&mut self, test: Comparison) -> Option<Folded> {
        let (function, value) = (&*self.function, self.value);
        let op = function.op(value);
        if let (Op::Select(_), &[_, _, then, otherwise]) = (op, function.operands(value))
            && then == otherwise
        {
            return Some(Folded::Is(then));
        }
        if let (Some(left), Some(right)) = (function.as_bits(test.left), function.as_bits(test.right)) {
            let holds = test.predicate.holds(left, right);
            return match op {
                Op::Select(_) => Some(Folded::Is(function.choice(value, holds))),
                Op::Check(..) if holds => Some(Folded::Vanishes),
                // A failing check must stay, and a branch is for `branches` to remove.
                _ => None,
            };
        }
        if let Some(simpler) = self.simpler_test(test) {
            let mut operands = Operands::from_slice(self.function.operands(value));
            (operands[0], operands[1]) = (simpler.left, simpler.right);
            return becomes(op.with_predicate(simpler.predicate), &operands);
        }
        if let Op::Select(_) = op { self.select(test) } else { None }
    }

    /// A choice between 1 and 0 is a compare.
    fn select(&mut self, test: Comparison) -> Option<Folded> {
        let [then, otherwise] = [true, false].map(|holds| self.function.choice(self.value, holds));
        match (self.function.as_constant(then)?, self.function.as_constant(otherwise)?) {
            (1, 0) => becomes(Op::Compare(test.predicate), &[test.left, test.right]),
            (0, 1) => becomes(Op::Compare(test.predicate.negated()), &[test.left, test.right]),
            _ => None,
        }
    }

    /// A test of two constants with this outcome.
    fn decided(&mut self, holds: bool) -> Comparison {
        let zero = self.function.constant(0);
        Predicate::EQUAL.when(holds).of(zero, zero)
    }

    fn simpler_test(&mut self, test: Comparison) -> Option<Comparison> {
        let Comparison { predicate, left, right } = test;
        if self.function.as_constant(left).is_some() {
            return Some(predicate.swapped()?.of(right, left));
        }
        if predicate.setter == Setter::Difference && left == right {
            return Some(self.decided(predicate.holds(0, 0)));
        }
        let number = self.function.as_constant(right)?;
        match predicate.setter {
            Setter::Sum => self.test_of_sum(test, number),
            Setter::Product => self.test_of_product(test, number),
            Setter::Difference => self.test_of_choice(test, number).or_else(|| self.test_against_zero(test, number)),
            Setter::Mask | Setter::FloatComparison => None,
        }
    }

    /// Adding a number sets the flags as subtracting its negation does, but for an inverted carry.
    fn test_of_sum(&mut self, test: Comparison, number: i32) -> Option<Comparison> {
        let relation = test.predicate.relation;
        // Those two numbers are their own negations, and that relation mixes the carry with the zero flag.
        if number == 0 || number == i32::MIN || relation == Relation::BelowOrEqual {
            return None;
        }
        let predicate = test.predicate.set_by(Setter::Difference).when(relation != Relation::Below);
        Some(predicate.of(test.left, self.function.constant(-number)))
    }

    /// A product with a constant fits if the other factor lies in a range.
    fn test_of_product(&mut self, test: Comparison, number: i32) -> Option<Comparison> {
        if number <= 0 {
            return None;
        }
        let (least, most) = (i32::MIN / number, i32::MAX / number);
        let span = self.function.constant(most.wrapping_sub(least));
        let from_least = self.make_with_number(Op::Subtract, test.left, least);
        Some(Predicate::BELOW_OR_EQUAL.when(test.predicate == Predicate::PRODUCT_FITS).of(from_least, span))
    }

    /// A choice between two constants is tested by asking what chose.
    fn test_of_choice(&mut self, test: Comparison, number: i32) -> Option<Comparison> {
        let function = &*self.function;
        let (then, otherwise) = match (function.op(test.left), function.operands(test.left)) {
            (Op::Compare(_), _) => (1, 0),
            (Op::Select(_), &[_, _, then, otherwise]) => {
                (function.as_constant(then)?, function.as_constant(otherwise)?)
            }
            _ => return None,
        };
        let chooser = function.comparison(test.left)?;
        let holds = test.predicate.holds(then, number);
        Some(if holds == test.predicate.holds(otherwise, number) { self.decided(holds) } else { chooser.when(holds) })
    }

    fn test_against_zero(&mut self, test: Comparison, number: i32) -> Option<Comparison> {
        let (left, zero) = (test.left, self.function.constant(0));
        match (test.predicate, number) {
            (Predicate::BELOW, 1) | (Predicate::BELOW_OR_EQUAL, 0) => Some(Predicate::EQUAL.of(left, zero)),
            (Predicate::ABOVE_OR_EQUAL, 1) | (Predicate::ABOVE, 0) => Some(Predicate::UNEQUAL.of(left, zero)),
            (Predicate::EQUAL | Predicate::UNEQUAL, 0) if is_address(self.function, left) => {
                Some(self.decided(test.predicate == Predicate::UNEQUAL))
            }
            // x - y = 0  ->  x = y
            (Predicate::EQUAL | Predicate::UNEQUAL, 0) if matches!(self.function.op(left), Op::Subtract | Op::Xor) => {
                let (x, y) = self.function.pair(left);
                Some(test.predicate.of(x, y))
            }
            _ => None,
        }
    }
}
