//! Calls and `return`: values must have the declared types, and a type parameter stands for one type in each call.

use rustc_hash::FxHashMap;

use super::Checker;
use super::operands::Value;
use super::survey::Meaning;
use crate::check::body::{Action, FunctionId, Home, Place};
use crate::problem::{Checked, Refusal, kinds};
use crate::program::runtime::RANGE_FUNCTION;
use crate::program::types::{Base, Type};
use crate::syntax::types::Constructors;

/// What the type parameters stand for in one call.
#[derive(Default)]
pub struct Substitution(FxHashMap<u32, Type>);

impl Substitution {
    pub fn get(&self, parameter: u32) -> Option<Type> {
        self.0.get(&parameter).copied()
    }

    /// A type parameter matches the whole rest of a type.
    fn matches(&mut self, mut declared: Type, mut actual: Type) -> bool {
        let Base::Parameter(parameter) = declared.base else { return declared == actual };
        while declared.constructors != Constructors::NONE {
            if declared.outermost() != actual.outermost() {
                return false;
            }
            (declared, actual) = (declared.inner(), actual.inner());
        }
        *self.0.entry(parameter).or_insert(actual.ungrouped()) == actual.ungrouped()
    }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn call(&mut self, id: FunctionId) -> Checked {
        let callee = self.program.function(id);
        let (parameters, results) = (self.program.parameters(callee), self.program.results(callee));
        self.mention(self.verb, Meaning::Function(id));
        if callee.is_broken {
            return Err(Refusal::FOLLOW_ON);
        }
        if self.inouts.len() != parameters.len() {
            return Err(self.wrong_argument_count(callee));
        }
        if !self.outputs.is_empty() && self.outputs.len() != results.len() {
            return Err(self.wrong_output_count(callee));
        }
        if self.outputs.is_empty() && callee.result_must_be_used {
            self.warn(self.refuse(&kinds::DROPPED_FAILURE, self.verb));
        }
        let mut substitution = Substitution::default();
        for (position, parameter) in parameters.iter().enumerate() {
            let argument = self.inouts[position];
            if !substitution.matches(parameter.ty, argument.ty) && !self.converts(argument, parameter.ty)? {
                return Err(self.wrong_argument(argument, callee, parameter, &substitution));
            }
            // An integer literal gives a float its bits.
            self.inouts[position].operand.is_float = parameter.ty == Type::FLOAT;
        }
        for (position, (&output, result)) in self.outputs.iter().zip(results).enumerate() {
            if !substitution.matches(result.ty, output.ty) && (result.ty, output.ty) != (Type::BYTE, Type::INT) {
                return Err(self.wrong_call_output(output, callee, result, &substitution));
            }
            self.require_own_register(position)?;
        }
        let id = if callee.is_in_library && callee.name == RANGE_FUNCTION { self.call_with_range() } else { id };
        self.undefine_flags(self.verb);
        self.emit(Action::Call(id));
        Ok(())
    }

    pub(super) fn check_return(&mut self) -> Checked {
        let results = self.program.results(self.function());
        if self.inouts.len() != results.len() {
            return Err(self.wrong_return_count());
        }
        for (&value, result) in self.inouts.iter().zip(results) {
            let is_right = value.ty == result.ty || result.ty != Type::FLOAT && self.converts(value, result.ty)?;
            if !is_right {
                return Err(self.wrong_return_value(value, result));
            }
        }
        self.emit(Action::Return);
        self.begin_dead_code();
        Ok(())
    }

    /// Whether a value of another type passes or returns as the declared one.
    fn converts(&self, value: Value<'a>, declared: Type) -> Checked<bool> {
        match (value.ty, declared) {
            (_, Type::REFUSED) => Err(Refusal::FOLLOW_ON),
            (Type::NUMBER, Type::BYTE) => self.require_byte_range(value).map(|()| true),
            (Type::NUMBER, _) => Ok(declared.is_scalar()),
            (Type::ZERO, _) => Ok(self.program.fits_register(declared)),
            pair => Ok(pair == (Type::BYTE, Type::INT)),
        }
    }

    /// No earlier output is in the register of the one at this position.
    pub(super) fn require_own_register(&self, position: usize) -> Checked {
        let output = self.outputs[position];
        if self.outputs[..position].iter().any(|&earlier| self.share_register(earlier, output)) {
            return Err(self.refuse(&kinds::OUTPUTS_SHARE_REGISTER, output.word));
        }
        Ok(())
    }

    fn share_register(&self, earlier: Value, later: Value) -> bool {
        let (Place::Register(earlier), Place::Register(later)) = (earlier.place(), later.place()) else { return false };
        earlier == later
            || matches!(self.body.variable(later).home, Home::Named { hides, .. } if hides == Some(earlier))
    }
}
