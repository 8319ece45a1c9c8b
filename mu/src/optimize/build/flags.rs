//! Flags as values. A branch tests whatever last set the flags.
//!
//! Where that statement is known, the branch gets its operands. Where paths with different flags meet, or a statement
//! keeps some flags, each condition that a branch needs is a variable, which every setter writes with 0 or 1.

use super::Builder;
use crate::optimize::ir::{Class, Op, Predicate, Setter, Value, Variable};
use crate::program::primitives::Operation;

#[derive(Clone, Copy, PartialEq)]
pub enum Flags {
    Set {
        operation: Operation,
        left: Value,
        right: Value,
        result: Value,
    },
    Undefined,
    /// Only the variables have them.
    Shared,
}

/// The conditions that travel in variables. Each is indexed by half its code, which it shares with its opposite.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    is_needed: [bool; 8],
    variables: [Option<Variable>; 8],
}

impl Conditions {
    pub fn some_are_missing(&self) -> bool {
        self.is_needed.iter().zip(self.variables).any(|(&is_needed, variable)| is_needed && variable.is_none())
    }
}

type Question = (Predicate, Value, Value);

const OVERFLOW: u8 = Predicate::OVERFLOW.code;
const CARRY: u8 = Predicate::BELOW.code;
const ZERO: u8 = Predicate::EQUAL.code;
const CARRY_OR_ZERO: u8 = Predicate::BELOW_OR_EQUAL.code;
const LESS: u8 = Predicate::LESS.code;

impl Builder<'_> {
    pub(super) fn share_conditions(&mut self) {
        self.conditions.variables =
            self.conditions.is_needed.map(|needed| needed.then(|| self.function.new_variable()));
        self.set_flags(Flags::Undefined);
    }

    pub(super) fn set_flags(&mut self, flags: Flags) {
        if let Flags::Set { operation, right, .. } = flags
            && is_shift(operation)
            && self.function.as_constant(right).is_some_and(|count| count & 31 == 0)
        {
            return;
        }
        self.flags = flags;
        for (code, variable) in (0..).step_by(2).zip(self.conditions.variables) {
            if let Some(variable) = variable {
                let answer = self.answer(code);
                self.emit(Op::Write(variable), &[answer]);
            }
        }
    }

    /// What to ask for a branch with this condition code.
    pub(super) fn condition(&mut self, code: u8) -> Question {
        let (test, left, right) = match self.question(code & !1) {
            Some(question) => question,
            None => (Predicate::UNEQUAL, self.shared(code & !1), self.function.constant(0)),
        };
        (test.when(code & 1 == 0), left, right)
    }

    fn shared(&mut self, code: u8) -> Value {
        self.conditions.is_needed[usize::from(code / 2)] = true;
        self.conditions.is_needed[usize::from(CARRY / 2)] |= code == CARRY_OR_ZERO;
        match self.conditions.variables[usize::from(code / 2)] {
            Some(variable) => self.emit(Op::Read(variable, Class::Int), &[]),
            None => self.function.constant(0),
        }
    }

    /// 0 or 1, for the statement that has just set the flags. The variables still hold the flags before it.
    fn answer(&mut self, code: u8) -> Value {
        if let Some(question) = self.question(code) {
            return self.ask(question);
        }
        let zero = self.function.constant(0);
        match self.flags {
            Flags::Set { operation, left, right, result } if is_shift(operation) => {
                let count = self.with_number(Op::And, right, 31);
                let question = self.question_of_shift(code, operation, left, count, result);
                let (kept, changed) = (self.shared(code), self.ask(question));
                self.emit(Op::Select(Predicate::EQUAL), &[count, zero, kept, changed])
            }
            Flags::Set { result, .. } if code == CARRY_OR_ZERO => {
                let (carry, is_zero) = (self.shared(CARRY), self.ask((Predicate::EQUAL, result, zero)));
                self.emit(Op::Or, &[carry, is_zero])
            }
            _ => self.shared(code),
        }
    }

    fn ask(&mut self, (test, left, right): Question) -> Value {
        self.emit(Op::Compare(test), &[left, right])
    }

    /// None if the answer depends on more than the last statement that set flags.
    fn question(&mut self, code: u8) -> Option<Question> {
        let (test, zero) = (Predicate::ints(code), self.function.constant(0));
        let (operation, left, right, result) = match self.flags {
            Flags::Set { operation, left, right, result } => (operation, left, right, result),
            // Any answer is right. These are the flags that popping a call's arguments leaves.
            Flags::Undefined => return Some((test, self.function.constant(-16), zero)),
            Flags::Shared => return None,
        };
        Some(match operation {
            Operation::FloatCompare => (test.set_by(Setter::FloatComparison), left, right),
            Operation::Compare => (test, left, right),
            _ if is_shift(operation) => {
                let count = self.function.as_constant(right)? & 31;
                let count = self.function.constant(count);
                self.question_of_shift(code, operation, left, count, result)
            }
            _ if code == ZERO => (test, result, zero),
            Operation::Increment | Operation::Decrement if matches!(code, CARRY | CARRY_OR_ZERO) => return None,
            Operation::Subtract | Operation::Decrement | Operation::Negate => (test, left, right),
            Operation::Add | Operation::Increment => (test.set_by(Setter::Sum), left, right),
            Operation::Multiply if code < ZERO || code == CARRY_OR_ZERO => {
                (Predicate::OVERFLOW.set_by(Setter::Product), left, right)
            }
            _ => (test, result, zero),
        })
    }

    /// The count is from 1 to 31. x86 defines the overflow flag only for 1.
    fn question_of_shift(
        &mut self,
        code: u8,
        shift: Operation,
        shifted: Value,
        count: Value,
        result: Value,
    ) -> Question {
        let zero = self.function.constant(0);
        if code == ZERO {
            return (Predicate::EQUAL, result, zero);
        }
        // The carry and the overflow flag are each made in the sign bit of a word.
        let all_but_one = self.with_number(Op::Subtract, count, 1);
        let (carry, before_last_step) = if shift == Operation::ShiftLeft {
            let before = self.emit(Op::ShiftLeft, &[shifted, all_but_one]);
            (before, before)
        } else {
            let op = if shift == Operation::ShiftRight { Op::ShiftRight } else { Op::ShiftRightSigned };
            let before = self.emit(op, &[shifted, all_but_one]);
            (self.with_number(Op::ShiftLeft, before, 31), before)
        };
        let either = |builder: &mut Self, sign: Value| {
            let (is_set, is_zero) =
                (builder.ask((Predicate::LESS, sign, zero)), builder.ask((Predicate::EQUAL, result, zero)));
            (Predicate::UNEQUAL, builder.emit(Op::Or, &[is_set, is_zero]), zero)
        };
        match code {
            OVERFLOW => (Predicate::LESS, self.emit(Op::Xor, &[before_last_step, result]), zero),
            CARRY => (Predicate::LESS, carry, zero),
            CARRY_OR_ZERO => either(self, carry),
            LESS => (Predicate::LESS, before_last_step, zero),
            _ => either(self, before_last_step),
        }
    }
}

fn is_shift(operation: Operation) -> bool {
    matches!(operation, Operation::ShiftLeft | Operation::ShiftRight | Operation::ShiftRightSigned)
}
