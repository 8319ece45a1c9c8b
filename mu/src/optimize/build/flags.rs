//! Flags as values. A branch tests whatever last set the flags.
//!
//! Where that statement is known, the branch gets its operands:
//!
//! ```text
//! x <- subtract y          v2 = subtract v0, v1
//! break-if-<         =>    branch < v0, v1, ...
//! ```
//!
//! Where paths with different flags meet, or a statement keeps some flags, each relation that a branch needs is a
//! variable, which every statement that sets flags writes with 0 or 1.

use smallvec::SmallVec;

use super::Builder;
use crate::optimize::ir::{COUNT_MASK, Class, Comparison, Op, Predicate, Relation, SIGN_BIT, Setter, Value, Variable};

/// Any answer is right for undefined flags. Comparing this with zero gives those that the direct translation most
/// often leaves, by popping a call's arguments.
const LIKE_A_STACK_ADDRESS: i32 = -16;

/// What is known of the flags at the current statement.
#[derive(Clone, Copy, PartialEq)]
pub enum FlagState {
    SetBy(Arithmetic),
    Undefined,
    /// Only the variables have them.
    InVariables,
}

/// A statement that has set the flags.
#[derive(Clone, Copy, PartialEq)]
pub struct Arithmetic {
    pub rule: FlagRule,
    pub left: Value,
    pub right: Value,
    pub result: Value,
}

/// How an x86 instruction sets the flags.
#[derive(Clone, Copy, PartialEq)]
pub enum FlagRule {
    Compare,
    FloatCompare,
    Add,
    Subtract,
    /// Like `Add`, but it keeps the carry.
    Increment,
    /// Like `Subtract`, but it keeps the carry.
    Decrement,
    AddWithCarry,
    SubtractWithBorrow,
    Multiply,
    /// The result is the high word.
    MultiplyWide,
    /// By the result alone, with no carry and no overflow.
    Logic,
    Shift(Op),
    /// It keeps the sign and the zero flag.
    Rotate(Op),
}

/// The relations that travel in variables, indexed as [`Relation::ALL`] is.
#[derive(Clone, Copy, Default)]
pub struct FlagVariables {
    is_needed: [bool; Relation::ALL.len()],
    variables: [Option<Variable>; Relation::ALL.len()],
}

impl FlagVariables {
    /// Whether a branch has asked for a relation that had no variable.
    pub fn some_are_missing(&self) -> bool {
        self.is_needed.iter().zip(self.variables).any(|(&is_needed, variable)| is_needed && variable.is_none())
    }

    fn need(&mut self, relation: Relation) -> Option<Variable> {
        let index = Relation::ALL.iter().position(|&other| other == relation).expect("the list has every relation");
        self.is_needed[index] = true;
        self.variables[index]
    }
}

impl Builder<'_> {
    pub(super) fn create_flag_variables(&mut self) {
        let is_needed = self.flag_variables.is_needed;
        self.flag_variables.variables = is_needed.map(|is_needed| is_needed.then(|| self.function.new_variable()));
        self.set_flags(FlagState::Undefined);
    }

    pub(super) fn set_flags(&mut self, flags: FlagState) {
        // A shift by zero keeps all the flags.
        if let FlagState::SetBy(Arithmetic { rule: FlagRule::Shift(_) | FlagRule::Rotate(_), right, .. }) = flags
            && self.function.as_constant(right).is_some_and(|count| count & COUNT_MASK == 0)
        {
            return;
        }
        self.flags = flags;
        // One answer may be made from what another's variable holds, so none is written before all are known.
        let mut answers = SmallVec::<[_; Relation::ALL.len()]>::new();
        for (relation, variable) in Relation::ALL.into_iter().zip(self.flag_variables.variables) {
            answers.extend(variable.map(|variable| (variable, self.new_flag_value(relation))));
        }
        for (variable, answer) in answers {
            self.emit(Op::Write(variable), &[answer]);
        }
    }

    /// 0 or 1.
    pub(super) fn carry(&mut self) -> Value {
        let test = self.test_flags(Predicate::BELOW);
        self.emit_compare(test)
    }

    /// The comparison that holds when the flags meet a condition.
    pub(super) fn test_flags(&mut self, condition: Predicate) -> Comparison {
        let test = match self.comparison_for(condition.relation) {
            Some(test) => test,
            None => Predicate::UNEQUAL.of(self.read_flag_variable(condition.relation), self.function.constant(0)),
        };
        test.when(!condition.is_negated)
    }

    /// In an early attempt the variable is missing. That only notes the need, and the function is built again.
    fn read_flag_variable(&mut self, relation: Relation) -> Value {
        match self.flag_variables.need(relation) {
            Some(variable) => self.emit(Op::Read(variable, Class::Int), &[]),
            None => self.function.constant(0),
        }
    }

    /// 0 or 1, for the statement that has just set the flags. The variables still hold the flags before it.
    fn new_flag_value(&mut self, relation: Relation) -> Value {
        if let Some(test) = self.comparison_for(relation) {
            return self.emit_compare(test);
        }
        let FlagState::SetBy(Arithmetic { rule, left, right, result }) = self.flags else {
            return self.read_flag_variable(relation);
        };
        let zero = self.function.constant(0);
        if let FlagRule::Shift(shift) = rule {
            let count = self.with_number(Op::And, right, COUNT_MASK);
            let test = self.comparison_after_shift(relation, shift, left, count, result);
            let (kept, changed) = (self.read_flag_variable(relation), self.emit_compare(test));
            return self.emit(Op::Select(Predicate::EQUAL), &[count, zero, kept, changed]);
        }
        if let FlagRule::Rotate(rotate) = rule {
            let count = self.with_number(Op::And, right, COUNT_MASK);
            let (kept, changed) =
                (self.read_flag_variable(relation), self.value_after_rotate(relation, rotate, result));
            return self.emit(Op::Select(Predicate::EQUAL), &[count, zero, kept, changed]);
        }
        if relation == Relation::BelowOrEqual {
            let carry = self.read_flag_variable(Relation::Below);
            let is_zero = self.emit_compare(Predicate::EQUAL.of(result, zero));
            return self.emit(Op::Or, &[carry, is_zero]);
        }
        self.read_flag_variable(relation)
    }

    fn emit_compare(&mut self, test: Comparison) -> Value {
        self.emit(Op::Compare(test.predicate), &[test.left, test.right])
    }

    /// None if the answer depends on more than the last statement that set flags.
    fn comparison_for(&mut self, relation: Relation) -> Option<Comparison> {
        let (test, zero) = (Predicate::ints(relation), self.function.constant(0));
        let Arithmetic { rule, left, right, result } = match self.flags {
            FlagState::SetBy(arithmetic) => arithmetic,
            FlagState::Undefined => return Some(test.of(self.function.constant(LIKE_A_STACK_ADDRESS), zero)),
            FlagState::InVariables => return None,
        };
        let reads_carry = matches!(relation, Relation::Below | Relation::BelowOrEqual);
        Some(match rule {
            FlagRule::Compare => test.of(left, right),
            FlagRule::FloatCompare => test.set_by(Setter::FloatComparison).of(left, right),
            FlagRule::Shift(shift) => {
                let count = self.function.as_constant(right)? & COUNT_MASK;
                let count = self.function.constant(count);
                self.comparison_after_shift(relation, shift, left, count, result)
            }
            FlagRule::Rotate(_) => return None,
            FlagRule::AddWithCarry | FlagRule::SubtractWithBorrow => {
                let (carry, overflow) = self.carry_and_overflow(rule, left, right, result);
                let less = self.emit(Op::Xor, &[overflow, result]);
                self.comparison_of_signs(relation, carry, less, result)
            }
            FlagRule::MultiplyWide => Predicate::UNEQUAL.of(result, zero),
            _ if relation == Relation::Equal => test.of(result, zero),
            FlagRule::Increment | FlagRule::Decrement if reads_carry => return None,
            FlagRule::Subtract | FlagRule::Decrement => test.of(left, right),
            FlagRule::Add | FlagRule::Increment => test.set_by(Setter::Sum).of(left, right),
            FlagRule::Multiply if reads_carry || relation == Relation::Overflow => {
                Predicate::PRODUCT_FITS.negated().of(left, right)
            }
            FlagRule::Multiply | FlagRule::Logic => test.of(result, zero),
        })
    }

    /// The count is from 1 to 31. x86 defines the overflow flag only for 1.
    fn comparison_after_shift(
        &mut self,
        relation: Relation,
        shift: Op,
        shifted: Value,
        count: Value,
        result: Value,
    ) -> Comparison {
        let all_but_one = self.with_number(Op::Subtract, count, 1);
        let before_last_step = self.emit(shift, &[shifted, all_but_one]);
        // A word whose sign is the bit that was last shifted out.
        let carry = if shift == Op::ShiftLeft {
            before_last_step
        } else {
            self.with_number(Op::ShiftLeft, before_last_step, SIGN_BIT)
        };
        self.comparison_of_signs(relation, carry, before_last_step, result)
    }

    /// 0 or 1. The count is from 1 to 31, and x86 defines the overflow flag only for 1.
    fn value_after_rotate(&mut self, relation: Relation, rotate: Op, result: Value) -> Value {
        let or = |this: &mut Self, first| {
            let values = [this.value_after_rotate(first, rotate, result), this.read_flag_variable(Relation::Equal)];
            this.emit(Op::Or, &values)
        };
        match relation {
            Relation::Equal => self.read_flag_variable(relation),
            Relation::Below if rotate == Op::RotateLeft => self.with_number(Op::And, result, 1),
            Relation::Below => self.with_number(Op::ShiftRight, result, SIGN_BIT),
            Relation::Overflow => {
                let before_last_step = self.with_number(rotate, result, COUNT_MASK);
                let changed = self.emit(Op::Xor, &[before_last_step, result]);
                self.with_number(Op::ShiftRight, changed, SIGN_BIT)
            }
            Relation::Less => {
                let kept = [self.read_flag_variable(Relation::Less), self.read_flag_variable(Relation::Overflow)];
                let values = [self.emit(Op::Xor, &kept), self.value_after_rotate(Relation::Overflow, rotate, result)];
                self.emit(Op::Xor, &values)
            }
            Relation::BelowOrEqual => or(self, Relation::Below),
            Relation::LessOrEqual => or(self, Relation::Less),
        }
    }

    /// Two words whose signs are those flags, after a sum or a difference that took in a carry.
    fn carry_and_overflow(&mut self, rule: FlagRule, left: Value, right: Value, result: Value) -> (Value, Value) {
        // A difference has the flags of the sum that undoes it.
        let (addend, sum) = if rule == FlagRule::AddWithCarry { (left, result) } else { (result, left) };
        let unlike = self.emit(Op::Xor, &[addend, right]);
        let carries_in = self.emit(Op::Xor, &[unlike, sum]);
        let (generated, passed_on) = (self.emit(Op::And, &[addend, right]), self.emit(Op::And, &[unlike, carries_in]));
        let carry = self.emit(Op::Or, &[generated, passed_on]);
        (carry, self.emit(Op::Xor, &[carry, carries_in]))
    }

    /// The sign of `carry` is that flag, and the sign of `less` is the one that the result would have without overflow.
    fn comparison_of_signs(&mut self, relation: Relation, carry: Value, less: Value, result: Value) -> Comparison {
        let zero = self.function.constant(0);
        match relation {
            Relation::Equal => Predicate::EQUAL.of(result, zero),
            Relation::Overflow => Predicate::LESS.of(self.emit(Op::Xor, &[less, result]), zero),
            Relation::Below => Predicate::LESS.of(carry, zero),
            Relation::BelowOrEqual => self.negative_or_zero(carry, result),
            Relation::Less => Predicate::LESS.of(less, zero),
            Relation::LessOrEqual => self.negative_or_zero(less, result),
        }
    }

    /// Whether `signed` is negative or `result` is zero.
    fn negative_or_zero(&mut self, signed: Value, result: Value) -> Comparison {
        let zero = self.function.constant(0);
        let is_negative = self.emit_compare(Predicate::LESS.of(signed, zero));
        let is_zero = self.emit_compare(Predicate::EQUAL.of(result, zero));
        Predicate::UNEQUAL.of(self.emit(Op::Or, &[is_negative, is_zero]), zero)
    }
}
