//! Finds the row of the primitives table that fits a statement, and checks the types of those that work on one word.
//!
//! A row tells where operands may be. Their types are checked here and in [`super::objects`]: an addr, a handle or an
//! offset only ever gets a value of its own type, so none can be forged.

use super::Checker;
use super::operands::Value;
use super::verbs::Verb;
use crate::check::body::{Action, Home, Place};
use crate::problem::{Checked, kinds};
use crate::program::Side;
use crate::program::primitives::{COPY_BYTE, Class, Form, Operation, Shape};
use crate::program::types::Type;
use crate::syntax::types::Constructor::{Addr, Offset};

const fn set_of(shapes: &[Shape]) -> u16 {
    let [first, rest @ ..] = shapes else { return 0 };
    1 << *first as u16 | set_of(rest)
}

/// All the shapes that a value has. Anything may be an object: each such rule finds it, since an addr stands for one.
fn shapes_of(value: &Value) -> u16 {
    use Shape::*;
    match (value.place(), value.operand.is_float) {
        (Place::Literal(_), false) => const { set_of(&[Object, Word, Number]) },
        (Place::Literal(_), true) => const { set_of(&[Object, Float, FloatInMemory]) },
        (Place::Text { .. } | Place::Table(_), _) => const { set_of(&[Object, Word, Text]) },
        (Place::Register(_), false) => const { set_of(&[Object, Word, Int]) },
        (Place::Register(_), true) => const { set_of(&[Object, Float]) },
        (_, false) => const { set_of(&[Object, Word, Int, IntInMemory, IntTarget]) },
        (_, true) => const { set_of(&[Object, Float, FloatInMemory, FloatTarget]) },
    }
}

fn is_field_through_addr(value: &Value) -> bool {
    matches!(value.place(), Place::Indirect(..)) && !value.is_starred()
}

impl<'a> Checker<'_, 'a> {
    /// A form that Mu has always had is the primitive. Otherwise the program's function of the same name comes first.
    /// The library's takes what no form does.
    #[inline]
    pub(super) fn choose_form(&self, forms: &'static [&'static Form]) -> Verb {
        let form = self.fitting_form(forms);
        if form.is_none_or(|form| form.is_added) {
            let own = self.program.function_of(Side::Program, self.verb).filter(|_| self.side == Side::Program);
            let is_dropped_lookup = forms[0].operation == Operation::Lookup && self.outputs.is_empty();
            let may_be_library = is_dropped_lookup || form.is_none() && forms[0].is_added;
            let of_library = || self.program.function_of(Side::Library, self.verb).filter(|_| may_be_library);
            if let Some(function) = if is_dropped_lookup { of_library() } else { own.or_else(of_library) } {
                return Verb::Call(function);
            }
        }
        form.map_or(Verb::Primitive(forms), Verb::Form)
    }

    #[inline]
    pub(super) fn fitting_form(&self, forms: &[&'static Form]) -> Option<&'static Form> {
        let class = match &self.outputs[..] {
            [] => None,
            [output] => Some(if output.operand.is_float { Class::Xmm } else { Class::General }),
            [low, high] if !low.operand.is_float && !high.operand.is_float => Some(Class::Pair),
            _ => return None,
        };
        let is_by_offset = self.inouts.get(1).is_some_and(|position| position.ty.is(Offset));
        // No form has more than two inouts.
        let shapes = [0, 1].map(|position| self.inouts.get(position).map_or(0, shapes_of));
        forms.iter().copied().find(|form| {
            form.output.map(|output| output.class) == class
                && form.inouts.len() == self.inouts.len()
                && form.inouts.iter().zip(shapes).all(|(&(shape, _), shapes)| shapes >> shape as u16 & 1 != 0)
                && !(is_by_offset && matches!(form.operation, Operation::Index(_)))
        })
    }

    pub(super) fn apply_form(&mut self, mut form: &'static Form) -> Checked {
        use Operation::*;
        if form.reads_output() {
            self.require_old_value(self.outputs[0])?;
        }
        if form.has_target() {
            self.require_writable(self.inouts[0])?;
        }
        let mut size = 0;
        match form.operation {
            Reinterpret => self.reinterpret()?,
            Copy => {
                self.copy()?;
                if form.output.is_some() && self.inouts[0].operand.size == 1 {
                    // It does the same in one instruction.
                    form = &COPY_BYTE;
                }
            }
            CopyByte => self.copy_byte()?,
            Compare | FloatCompare => self.compare(self.inouts[0], self.inouts[1])?,
            IntToFloat => self.require_int(self.inouts[0])?,
            Round => self.require_int(self.outputs[0])?,
            Address if is_field_through_addr(&self.inouts[0]) => return self.address_of_field(),
            Address | Get => self.address()?,
            Index(_) | IndexByOffset => size = self.index()?,
            ComputeOffset => size = self.compute_offset()?,
            Length(_) => size = self.length()?,
            Lookup => self.lookup()?,
            Allocate => size = self.allocate()?,
            Populate | PopulateStream => size = self.populate(form.operation)?,
            CopyObject | ClearObject => size = self.whole_objects()?,
            ReadFromStream | WriteToStream => size = self.stream_transfer(form.operation)?,
            AddWithCarry | SubtractWithBorrow => self.arithmetic().and_then(|()| self.use_carry())?,
            MultiplyWide => self.arithmetic().and_then(|()| self.require_own_register(1))?,
            Add | Subtract | And | Or | Xor | Increment | Decrement | Negate | Not | Multiply | Divide | Remainder
            | DivideUnsigned | RemainderUnsigned | ShiftLeft | ShiftRight | ShiftRightSigned | RotateLeft
            | RotateRight | ReverseBytes | FloatAdd | FloatSubtract | FloatMultiply | FloatDivide | FloatMin
            | FloatMax | Reciprocal | SquareRoot | InverseSquareRoot | Truncate => self.arithmetic()?,
        }
        self.change_flags(form, self.inouts.last().map_or(Place::Literal(0), Value::place), self.verb);
        self.emit(Action::Primitive { form, size });
        Ok(())
    }

    /// A variable that is being declared starts from the one whose register it takes, so there must be one.
    fn require_old_value(&self, output: Value<'a>) -> Checked {
        let Place::Register(id) = output.place() else { return Ok(()) };
        let variable = self.body.variable(id);
        let is_new = variable.declared_at == self.body.statements.len() as u32;
        // After an error, a refused declaration may have been meant to fill the register.
        if is_new && !matches!(variable.home, Home::Named { hides: Some(_), .. }) && !self.has_failed {
            return Err(self.read_before_written(output));
        }
        Ok(())
    }

    fn arithmetic(&self) -> Checked {
        let misfit = self.outputs.iter().chain(&self.inouts).find(|value| !value.ty.is_scalar());
        misfit.map_or(Ok(()), |&value| Err(self.arithmetic_on(value)))
    }

    fn reinterpret(&self) -> Checked {
        self.arithmetic()?;
        if self.inouts[0].ty == Type::BYTE { Err(self.wrong_type(self.inouts[0], "`int`")) } else { Ok(()) }
    }

    pub(super) fn target_and_source(&self) -> (Value<'a>, Value<'a>) {
        (*self.outputs.first().unwrap_or(&self.inouts[0]), self.inouts[self.inouts.len() - 1])
    }

    /// `copy` and `copy-to`
    fn copy(&mut self) -> Checked {
        self.narrow_to_first_field();
        let (target, source) = self.target_and_source();
        self.require_word(target)?;
        self.require_word(source)?;
        if target.ty == Type::BYTE {
            let is_byte_to_register = source.ty == Type::BYTE && !target.is_in_memory();
            return match source.ty.is_number() {
                true => self.require_byte_range(source),
                false if is_byte_to_register => Ok(()),
                false => Err(self.needs_copy_byte(target, source)),
            };
        }
        if target.ty == source.ty && target.ty.is(Addr) {
            self.copy_addr(source, target);
        }
        let is_null = source.ty == Type::ZERO && (target.ty.is(Addr) || target.ty.is(Offset));
        let is_library_cast = self.side == Side::Library && target.ty.is(Addr);
        if target.ty.is_scalar() || target.ty == source.ty || is_null || is_library_cast {
            return Ok(());
        }
        Err(self.cannot_copy(target, source))
    }

    /// `copy-byte` and `copy-byte-to`
    fn copy_byte(&self) -> Checked {
        let (target, source) = self.target_and_source();
        if target.ty != Type::BYTE || matches!(target.place(), Place::Frame(..)) {
            return Err(self.wrong_byte_target(target));
        }
        if source.ty.is_number() && target.is_in_memory() {
            return self.require_byte_range(source);
        }
        self.require_word(source)
    }

    fn compare(&self, left: Value<'a>, right: Value<'a>) -> Checked {
        self.require_word(left)?;
        self.require_word(right)?;
        let is_null_test = left.ty.is(Addr) && right.ty == Type::ZERO;
        if left.ty.is_scalar() || left.ty == right.ty || is_null_test { Ok(()) } else { Err(self.cannot_compare()) }
    }

    #[inline]
    fn require_word(&self, value: Value<'a>) -> Checked {
        if value.ty.is(Addr) || self.program.fits_register(value.ty) { Ok(()) } else { Err(self.not_one_word(value)) }
    }

    /// An int or an integer literal.
    pub(super) fn require_int(&self, value: Value<'a>) -> Checked {
        if value.ty == Type::INT || value.ty.is_number() { Ok(()) } else { Err(self.wrong_type(value, "`int`")) }
    }

    pub(super) fn require_byte_range(&self, number: Value<'a>) -> Checked {
        match number.place() {
            Place::Literal(0x100..) => Err(self.refuse(&kinds::BYTE_OUT_OF_RANGE, number.word)),
            _ => Ok(()),
        }
    }
}
