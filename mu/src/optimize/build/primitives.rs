//! Primitive statements. [`Builder::primitive`] says what each operation becomes; those on objects are in `objects`.

use super::Builder;
use super::flags::{Arithmetic, FlagRule, FlagState};
use crate::check::body::{Home, Operand, Place};
use crate::optimize::ir::{Class, Op, Operands, Value, Width};
use crate::program::primitives::{Flags, Form, Operation};

/// What a primitive on words computes from the values that it reads: its destination's old one, if it updates that,
/// and then its sources.
#[derive(Clone, Copy)]
enum Formula {
    /// The first value, unchanged.
    First(Class),
    /// The opcode, applied to the values.
    Apply(Op),
    /// The opcode, applied to the one value and then this number.
    WithNumber(Op, i32),
    /// Zero minus the one value.
    Negated,
    /// The opcode, applied to the values and then to its result and the carry.
    WithCarry(Op),
}

impl Formula {
    /// The class in which it reads its values.
    fn class(self) -> Class {
        match self {
            Formula::First(class) => class,
            Formula::Apply(op) => op.info().inputs[0],
            Formula::WithNumber(..) | Formula::Negated | Formula::WithCarry(_) => Class::Int,
        }
    }
}

/// The operands of a primitive on words.
#[derive(Clone, Copy)]
struct WordOperands<'a> {
    /// The output, or the inout that gets the result. A compare has none.
    destination: Option<&'a Operand>,
    is_update: bool,
    sources: &'a [Operand],
}

impl<'a> WordOperands<'a> {
    fn of(form: &Form, output: Option<&'a Operand>, inouts: &'a [Operand]) -> Self {
        if form.has_target() {
            WordOperands { destination: inouts.first(), is_update: form.reads_target(), sources: &inouts[1..] }
        } else {
            WordOperands { destination: output, is_update: form.reads_output(), sources: inouts }
        }
    }
}

impl Builder<'_> {
    /// `size` is that of the element or object, for the operations that work on one.
    pub(super) fn primitive(&mut self, form: &Form, size: u32, outputs: &[Operand], inouts: &[Operand]) {
        use Formula::{Apply, First, Negated, WithCarry, WithNumber};
        let output = outputs.first();
        let operands = WordOperands::of(form, output, inouts);
        let shift = |op| (Apply(op), Some(FlagRule::Shift(op)));
        let (formula, flag_rule) = match form.operation {
            Operation::Copy | Operation::Reinterpret => {
                (First(Class::float_if(operands.destination.is_some_and(|it| it.is_float))), None)
            }
            Operation::CopyByte => (WithNumber(Op::And, 0xff), None),
            Operation::Add => (Apply(Op::Add), Some(FlagRule::Add)),
            Operation::Subtract => (Apply(Op::Subtract), Some(FlagRule::Subtract)),
            Operation::AddWithCarry => (WithCarry(Op::Add), Some(FlagRule::AddWithCarry)),
            Operation::SubtractWithBorrow => (WithCarry(Op::Subtract), Some(FlagRule::SubtractWithBorrow)),
            Operation::And => (Apply(Op::And), Some(FlagRule::Logic)),
            Operation::Or => (Apply(Op::Or), Some(FlagRule::Logic)),
            Operation::Xor => (Apply(Op::Xor), Some(FlagRule::Logic)),
            Operation::Increment => (WithNumber(Op::Add, 1), Some(FlagRule::Increment)),
            Operation::Decrement => (WithNumber(Op::Subtract, 1), Some(FlagRule::Decrement)),
            Operation::Negate => (Negated, Some(FlagRule::Subtract)),
            Operation::Not => (WithNumber(Op::Xor, -1), None),
            Operation::Multiply => (Apply(Op::Multiply), Some(FlagRule::Multiply)),
            Operation::Divide => (Apply(Op::Divide), None),
            Operation::Remainder => (Apply(Op::Remainder), None),
            Operation::MultiplyWide => return self.multiply_wide(outputs, inouts),
            Operation::DivideUnsigned => (Apply(Op::DivideUnsigned), None),
            Operation::RemainderUnsigned => (Apply(Op::RemainderUnsigned), None),
            Operation::RotateLeft => (Apply(Op::RotateLeft), Some(FlagRule::Rotate(Op::RotateLeft))),
            Operation::RotateRight => (Apply(Op::RotateRight), Some(FlagRule::Rotate(Op::RotateRight))),
            Operation::ReverseBytes => (Apply(Op::ReverseBytes), None),
            Operation::ShiftLeft => shift(Op::ShiftLeft),
            Operation::ShiftRight => shift(Op::ShiftRight),
            Operation::ShiftRightSigned => shift(Op::ShiftRightSigned),
            Operation::Compare => (First(Class::Int), Some(FlagRule::Compare)),
            Operation::FloatCompare => (First(Class::Float), Some(FlagRule::FloatCompare)),
            Operation::FloatAdd => (Apply(Op::FloatAdd), None),
            Operation::FloatSubtract => (Apply(Op::FloatSubtract), None),
            Operation::FloatMultiply => (Apply(Op::FloatMultiply), None),
            Operation::FloatDivide => (Apply(Op::FloatDivide), None),
            Operation::FloatMin => (Apply(Op::FloatMin), None),
            Operation::FloatMax => (Apply(Op::FloatMax), None),
            Operation::Reciprocal => (Apply(Op::Reciprocal), None),
            Operation::SquareRoot => (Apply(Op::SquareRoot), None),
            Operation::InverseSquareRoot => (Apply(Op::InverseSquareRoot), None),
            Operation::IntToFloat => (Apply(Op::IntToFloat), None),
            Operation::Round => (Apply(Op::Round), None),
            Operation::Truncate => (Apply(Op::Truncate), None),

            Operation::Address => return self.expression(form, output, inouts, |it| it.address(&inouts[0])),
            Operation::Get => return self.expression(form, output, inouts, |it| it.object(&inouts[0])),
            Operation::Index(of) => return self.expression(form, output, inouts, |it| it.index(inouts, of, size)),
            Operation::IndexByOffset => return self.expression(form, output, inouts, |it| it.index_by_offset(inouts)),
            Operation::ComputeOffset => return self.expression(form, output, inouts, |it| it.offset(&inouts[1], size)),
            Operation::Length(of) => {
                return self.expression(form, output, inouts, |it| it.length(&inouts[0], of, size));
            }
            Operation::Lookup => return self.expression(form, output, inouts, |it| it.lookup(&inouts[0])),

            Operation::Allocate | Operation::Populate | Operation::PopulateStream => {
                return self.object_statement(form, size, inouts, Self::allocate);
            }
            Operation::CopyObject => return self.object_statement(form, size, inouts, Self::copy_object),
            Operation::ClearObject => return self.object_statement(form, size, inouts, Self::clear_object),
            Operation::ReadFromStream => return self.object_statement(form, size, inouts, Self::read_from_stream),
            Operation::WriteToStream => return self.object_statement(form, size, inouts, Self::write_to_stream),
        };
        let (values, result) = self.compute(formula, operands);
        match operands.destination {
            Some(target) if output.is_none() && form.operation == Operation::CopyByte => {
                self.store(target, Width::Byte, result);
            }
            Some(destination) => self.write(destination, result),
            None => {}
        }
        match flag_rule {
            Some(rule) => {
                self.set_flags(FlagState::SetBy(Arithmetic { rule, left: values[0], right: values[1], result }))
            }
            None => self.lose_flags_unless_kept(form, inouts),
        }
    }

    /// Gives the operands of the formula, and its result.
    fn compute(&mut self, formula: Formula, operands: WordOperands) -> (Operands, Value) {
        let mut values = Operands::new();
        if let Some(destination) = operands.destination
            && operands.is_update
        {
            values.push(self.read_old(destination, formula.class()));
        }
        for source in operands.sources {
            values.push(self.read(source, formula.class()));
        }
        let result = match formula {
            Formula::First(_) => values[0],
            Formula::Apply(op) => self.emit(op, &values),
            Formula::WithNumber(op, number) => {
                values.push(self.function.constant(number));
                self.emit(op, &values)
            }
            Formula::Negated => {
                values.insert(0, self.function.constant(0));
                self.emit(Op::Subtract, &values)
            }
            Formula::WithCarry(op) => {
                let (without_carry, carry) = (self.emit(op, &values), self.carry());
                self.emit(op, &[without_carry, carry])
            }
        };
        (values, result)
    }

    fn multiply_wide(&mut self, outputs: &[Operand], factors: &[Operand]) {
        let (right, left) = (self.read(&factors[1], Class::Int), self.read(&factors[0], Class::Int));
        let (low, high) =
            (self.emit(Op::Multiply, &[left, right]), self.emit(Op::MultiplyHighUnsigned, &[left, right]));
        self.write(&outputs[0], low);
        self.write(&outputs[1], high);
        self.set_flags(FlagState::SetBy(Arithmetic { rule: FlagRule::MultiplyWide, left, right, result: high }));
    }

    /// An initializer that updates its output starts from the variable that had the register.
    fn read_old(&mut self, destination: &Operand, class: Class) -> Value {
        if let Place::Register(id) = destination.place
            && self.is_declared_here(id)
        {
            return match self.body.variable(id).home {
                Home::Named { hides: Some(hidden), .. } => self.read_variable(hidden),
                _ => self.function.constant_of(class, 0),
            };
        }
        self.read(destination, class)
    }

    /// A primitive that computes a word from an object.
    fn expression(
        &mut self,
        form: &Form,
        output: Option<&Operand>,
        inouts: &[Operand],
        compute: impl FnOnce(&mut Self) -> Value,
    ) {
        let result = compute(self);
        self.write(output.expect("these forms have an output"), result);
        self.lose_flags_unless_kept(form, inouts);
    }

    pub(super) fn lose_flags_unless_kept(&mut self, form: &Form, inouts: &[Operand]) {
        let are_kept = match form.flags {
            Flags::Kept => true,
            Flags::UndefinedThroughAddr => !matches!(inouts[0].place, Place::Indirect(..)),
            Flags::Undefined => false,
            Flags::Set | Flags::SetByFloats => unreachable!("`{}` needs a rule for its flags", form.name),
        };
        if !are_kept {
            self.set_flags(FlagState::Undefined);
        }
    }
}
