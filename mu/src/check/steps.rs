//! The statements that a line stands for besides its own. Each is one that the program could have written, and leaves
//! its result in a temporary, so neither way through the compiler knows of paths or of `print`.
//!
//! They come before the line's outputs are declared, which keeps the variables in order of declaration.

use super::Checker;
use super::operands::{Origin, Value};
use crate::check::body::{Action, FunctionId, Home, Place, VariableId};
use crate::problem::Checked;
use crate::program::primitives::{ADDRESS, COPY, COPY_NUMBER, COPY_TEXT, Form, GET, LOOKUP, Operation};
use crate::program::types::Type;
use crate::syntax::Word;
use crate::syntax::types::Constructor::{Addr, Handle};

impl<'a> Checker<'_, 'a> {
    fn temporary(&mut self, ty: Type, word: Word<'a>) -> Value<'a> {
        let id = self.add_variable(b"", b"", ty, Home::Automatic, 4);
        self.variable_value(id, word)
    }

    /// A primitive whose result has this type. It goes by the word of its first inout.
    pub(super) fn step(&mut self, form: &'static Form, size: u32, inouts: &[Value<'a>], ty: Type) -> Value<'a> {
        let result = self.temporary(ty, inouts[0].word);
        self.change_flags(form, inouts[0].place(), inouts[0].word);
        self.add_statement(Action::Primitive { form, size }, &[result], inouts);
        result
    }

    /// A call of a function of the library, whose `N` results are ints.
    pub(super) fn call_library<const N: usize>(&mut self, name: &str, arguments: &[Value<'a>]) -> [Value<'a>; N] {
        let callee = self.library_function(name);
        let results = [(); N].map(|()| self.temporary(Type::INT, self.verb));
        self.undefine_flags(self.verb);
        self.add_statement(Action::Call(callee), &results, arguments);
        results
    }

    pub(super) fn library_function(&self, name: &str) -> FunctionId {
        self.program.library_function(name.as_bytes()).expect("every target's library has it")
    }

    /// The same word in a variable, where it can be followed or compared.
    pub(super) fn in_variable(&mut self, value: Value<'a>) -> Value<'a> {
        let copy = match value.place() {
            Place::Register(_) | Place::Frame(..) => return value,
            Place::Literal(_) => self.step(&COPY_NUMBER, 0, &[value], Type::INT),
            Place::Text { .. } | Place::Table(_) => self.step(&COPY_TEXT, 0, &[value], value.ty),
            Place::Indirect(..) => self.step(&COPY, 0, &[value], value.ty),
        };
        self.copy_addr(value, copy);
        copy.within(value)
    }

    /// The addr of a handle's object. Any other value is left as it is.
    pub(super) fn look_up(&mut self, value: Value<'a>) -> Value<'a> {
        let Some(object) = value.ty.inside(Handle) else { return value };
        Value { origin: Origin::Handle, ..self.step(&LOOKUP, 0, &[value], object.within(Addr)) }
    }

    /// What an addr or a handle leads to.
    pub(super) fn follow(&mut self, pointer: Value<'a>, word: Word<'a>) -> Checked<Value<'a>> {
        let addr = if pointer.ty.is(Addr) { self.in_variable(pointer) } else { self.look_up(pointer) };
        self.dereference(addr, word)
    }

    /// What is at the end of any addrs and handles.
    pub(super) fn object_of(&mut self, mut value: Value<'a>) -> Checked<Value<'a>> {
        while value.ty.is(Addr) || value.ty.is(Handle) {
            value = self.follow(value, value.word)?;
        }
        Ok(value)
    }

    /// The addr of a whole object, or of one of its parts after a test for null.
    pub(super) fn addr_of(&mut self, object: Value<'a>, is_part: bool) -> Value<'a> {
        let ty = object.ty.ungrouped().within(Addr);
        let addr = match object.place() {
            Place::Indirect(id, 0)
                if self.body.variable(id).is_temporary() && (!is_part || self.is_element_addr(id)) =>
            {
                Value { ty, ..self.variable_value(id, object.word) }
            }
            place => {
                let form = if is_part && matches!(place, Place::Indirect(..)) { &GET } else { &ADDRESS };
                let addr = self.step(form, 0, &[object], ty);
                self.take_address(object, addr);
                addr
            }
        };
        addr.within(object)
    }

    /// Such a temporary is never null.
    fn is_element_addr(&self, temporary: VariableId) -> bool {
        let step = &self.body.statements[self.body.variable(temporary).declared_at as usize];
        matches!(step.action, Action::Primitive { form, .. } if matches!(form.operation, Operation::Index(_)))
    }
}
