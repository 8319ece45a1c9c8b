//! Primitive statements. Those on words are here, and those on objects in `objects`.

use super::Builder;
use super::flags::Flags;
use crate::check::body::{Home, Operand, Place};
use crate::optimize::ir::{Class, Op, Operands, Value, Width};
use crate::program::primitives::{self, Form, Operation, Shape};

impl Builder<'_> {
    pub(super) fn primitive(&mut self, form: &Form, size: u32, output: Option<&Operand>, inouts: &[Operand]) {
        match (form.routine, output) {
            (Some(routine), _) => self.object_statement(routine, size, inouts),
            (None, Some(output)) if matches!(form.inouts.first(), Some((Shape::Object, _))) => {
                let result = self.object_expression(form.operation, size, inouts);
                self.write(output, result);
            }
            _ => return self.arithmetic(form, output, inouts),
        }
        let is_through_addr = matches!(inouts[0].place, Place::Indirect(..));
        if form.flags == primitives::Flags::Undefined || form.flags != primitives::Flags::Kept && is_through_addr {
            self.set_flags(Flags::Undefined);
        }
    }

    /// The forms that read words and make one.
    fn arithmetic(&mut self, form: &Form, output: Option<&Operand>, inouts: &[Operand]) {
        let has_target = matches!(form.inouts.first(), Some((Shape::IntTarget | Shape::FloatTarget, _)));
        let (destination, sources) = if has_target { (inouts.first(), &inouts[1..]) } else { (output, inouts) };
        let op = opcode_of(form.operation);
        let class = match (op, destination) {
            (Some(op), _) => op.info().inputs[0],
            (None, Some(destination)) if destination.is_float && form.operation == Operation::Copy => Class::Float,
            _ if form.operation == Operation::FloatCompare => Class::Float,
            _ => Class::Int,
        };
        let is_update = form.reads_output() || has_target && form.reads_target();
        let mut values = Operands::new();
        if let Some(destination) = destination.filter(|_| is_update) {
            values.push(self.read_old(destination, class));
        }
        for source in sources {
            values.push(self.read(source, class));
        }
        match form.operation {
            Operation::Increment | Operation::Decrement => values.push(self.function.constant(1)),
            Operation::Not => values.push(self.function.constant(-1)),
            Operation::Negate => values.insert(0, self.function.constant(0)),
            Operation::CopyByte => values.push(self.function.constant(0xff)),
            _ => {}
        }
        let result = op.map_or(values[0], |op| self.emit(op, &values));
        match destination {
            Some(target) if has_target && form.operation == Operation::CopyByte => {
                self.store(target, Width::Byte, result);
            }
            Some(destination) => self.write(destination, result),
            None => {}
        }
        match form.flags {
            primitives::Flags::Kept => {}
            primitives::Flags::Set | primitives::Flags::SetByFloats => {
                self.set_flags(Flags::Set { operation: form.operation, left: values[0], right: values[1], result });
            }
            _ => self.set_flags(Flags::Undefined),
        }
    }

    /// An initializer that updates its output starts from the variable that had the register.
    fn read_old(&mut self, destination: &Operand, class: Class) -> Value {
        match destination.place {
            Place::Register(id) if self.is_declared_here(id) => match self.body.variable(id).home {
                Home::Named { hides: Some(hidden), .. } => self.read_variable(hidden),
                _ => self.function.constant_of(class, 0),
            },
            _ => self.read(destination, class),
        }
    }
}

/// None for a copy or a compare.
fn opcode_of(operation: Operation) -> Option<Op> {
    Some(match operation {
        Operation::Add | Operation::Increment => Op::Add,
        Operation::Subtract | Operation::Decrement | Operation::Negate => Op::Subtract,
        Operation::And | Operation::CopyByte => Op::And,
        Operation::Or => Op::Or,
        Operation::Xor | Operation::Not => Op::Xor,
        Operation::Multiply => Op::Multiply,
        Operation::Divide => Op::Divide,
        Operation::Remainder => Op::Remainder,
        Operation::ShiftLeft => Op::ShiftLeft,
        Operation::ShiftRight => Op::ShiftRight,
        Operation::ShiftRightSigned => Op::ShiftRightSigned,
        Operation::FloatAdd => Op::FloatAdd,
        Operation::FloatSubtract => Op::FloatSubtract,
        Operation::FloatMultiply => Op::FloatMultiply,
        Operation::FloatDivide => Op::FloatDivide,
        Operation::FloatMin => Op::FloatMin,
        Operation::FloatMax => Op::FloatMax,
        Operation::Reciprocal => Op::Reciprocal,
        Operation::SquareRoot => Op::SquareRoot,
        Operation::InverseSquareRoot => Op::InverseSquareRoot,
        Operation::IntToFloat => Op::IntToFloat,
        Operation::Round => Op::Round,
        Operation::Truncate => Op::Truncate,
        _ => return None,
    })
}
