//! Mu's types, how they are written, and random ones.

use super::Generator;
use std::fmt::{self, Display};
use std::rc::Rc;

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    Int,
    Boolean,
    Byte,
    Float,
    Record(usize),
    Addr(Rc<Type>),
    Handle(Rc<Type>),
    Array(Rc<Type>),
    Stream(Rc<Type>),
    Offset(Rc<Type>),
}

impl Type {
    pub fn addr(&self) -> Type {
        Type::Addr(self.clone().into())
    }

    pub fn handle(&self) -> Type {
        Type::Handle(self.clone().into())
    }

    pub fn array(&self) -> Type {
        Type::Array(self.clone().into())
    }

    pub fn stream(&self) -> Type {
        Type::Stream(self.clone().into())
    }

    /// The type without its outer parentheses.
    pub fn words(&self) -> String {
        match self {
            Type::Int => "int".into(),
            Type::Boolean => "boolean".into(),
            Type::Byte => "byte".into(),
            Type::Float => "float".into(),
            Type::Record(number) => format!("record{number}"),
            Type::Addr(target) => format!("addr {}", target.words()),
            Type::Handle(target) => format!("handle {}", target.words()),
            Type::Array(element) => format!("array {element}"),
            Type::Stream(element) => format!("stream {element}"),
            Type::Offset(element) => format!("offset {element}"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let words = self.words();
        if words.contains(' ') { write!(formatter, "({words})") } else { formatter.write_str(&words) }
    }
}

impl Generator {
    pub(super) fn declare_record(&mut self) {
        let number = self.records.len();
        let count = if self.chance(10) { self.rng.usize(6..20) } else { self.rng.usize(1..5) };
        let fields: Vec<_> = (0..count).map(|_| self.field_type()).collect();
        self.line(format!("type {} {{", Type::Record(number)));
        for (position, field) in fields.iter().enumerate() {
            self.line(format!("f{position}: {field}"));
        }
        self.line("}");
        self.records.push(fields);
    }

    fn field_type(&mut self) -> Type {
        match self.rng.u32(..12) {
            0 | 1 => Type::Record(self.records.len()).handle(),
            2 => self.element_type().array().handle(),
            3 => self.element_type().stream().handle(),
            _ => self.value_type(),
        }
    }

    /// Something that can be a field, a parameter or a stack variable.
    pub(super) fn value_type(&mut self) -> Type {
        match self.rng.u32(..12) {
            0..2 => Type::Float,
            2..5 if !self.records.is_empty() => Type::Record(self.rng.usize(..self.records.len())),
            5 => self.value_type().handle(),
            _ => Type::Int,
        }
    }

    pub(super) fn element_type(&mut self) -> Type {
        if self.chance(20) { Type::Byte } else { self.value_type() }
    }

    /// Something that an addr can point at.
    pub(super) fn object_type(&mut self) -> Type {
        match self.rng.u32(..10) {
            0..3 => self.element_type().array(),
            3 => self.element_type().stream(),
            4 => self.element_type().array().handle(),
            _ => self.element_type(),
        }
    }
}
