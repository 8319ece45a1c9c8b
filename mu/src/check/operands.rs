//! Turns a word into a typed operand: a literal, a constant, a variable, or a path (see [`super::paths`]).

use super::Checker;
use super::survey::Meaning;
use crate::check::body::{Home, Operand, Place, VariableId};
use crate::problem::{Checked, Refusal, kinds};
use crate::program::ConstantValue;
use crate::program::types::Type;
use crate::syntax::literals::{Literal, decode_string, literal};
use crate::syntax::types::Constructor::Addr;
use crate::syntax::{Word, is_name};

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub operand: Operand,
    pub ty: Type,
    pub word: Word<'a>,
    pub origin: Origin,
}

/// What a value's type does not tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A literal such as `'a'`.
    Character,
    /// A field that is an array, with no size before its elements.
    ArrayField,
    /// A table, or something in one.
    Table,
    /// The addr that a handle stands for.
    Handle,
    Other,
}

impl<'a> Value<'a> {
    pub fn new(word: Word<'a>, ty: Type, place: Place, size: u32) -> Self {
        let operand = Operand { place, size, is_float: ty == Type::FLOAT, is_record: ty.as_record().is_some() };
        Value { operand, ty, word, origin: Origin::Other }
    }

    pub fn number(number: u32, word: Word<'a>) -> Self {
        Value::new(word, Type::NUMBER, Place::Literal(number), 4)
    }

    /// What is reached from a table is in that table too.
    pub fn within(self, whole: Value) -> Self {
        Value { origin: if whole.origin == Origin::Table { Origin::Table } else { Origin::Other }, ..self }
    }

    pub fn place(&self) -> Place {
        self.operand.place
    }

    /// Whether it is `*p`. The place of a first field is the same, so only the spelling tells them apart.
    pub fn is_starred(&self) -> bool {
        matches!(self.place(), Place::Indirect(..)) && self.word.starts_with(b"*")
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.place(), Place::Frame(..) | Place::Indirect(..))
    }
}

impl<'a> Checker<'_, 'a> {
    /// Reads them all even if one is refused, since each mistake is its own.
    pub(super) fn read_inouts(&mut self, words: &[Word<'a>]) -> Checked {
        let mut outcome = Ok(());
        for (index, &word) in words.iter().enumerate() {
            match self.operand(word) {
                Ok(value) => self.inouts.push(value),
                Err(refusal) if !outcome.as_ref().is_err_and(Refusal::has_error) => outcome = Err(refusal),
                Err(refusal) if self.is_independent(&refusal, &words[..=index]) => self.report(refusal),
                Err(_) => break,
            }
        }
        outcome
    }

    pub(super) fn read_output(&mut self, word: Word<'a>) -> Checked {
        let value = self.operand(word)?;
        self.outputs.push(value);
        match value.place() {
            Place::Register(id) if self.body.variable(id).is_temporary() => {
                Err(self.refuse(&kinds::UNEXPECTED_WORD, word))
            }
            Place::Register(_) => Ok(()),
            _ => Err(self.output_not_in_register(value)),
        }
    }

    /// A variable or a constant wins over a character literal or a path of the same spelling.
    #[inline(always)]
    pub(super) fn operand(&mut self, word: Word<'a>) -> Checked<Value<'a>> {
        match self.variables.find(word) {
            Some(id) => self.use_variable(id, word),
            None => self.other_operand(word),
        }
    }

    fn other_operand(&mut self, word: Word<'a>) -> Checked<Value<'a>> {
        if let Some(constant) = self.constant(word) {
            return constant;
        }
        match literal(word) {
            Some(Ok(literal)) => Ok(self.literal_value(literal, word)),
            Some(Err(malformed)) => Err(self.file.malformed_literal(malformed)),
            None => self.path_operand(word),
        }
    }

    #[inline]
    pub(super) fn constant(&mut self, name: Word<'a>) -> Option<Checked<Value<'a>>> {
        let constant = is_name(name).then(|| self.program.visible_constant(self.side, name))??;
        self.mention(name, Meaning::Constant(constant.span));
        Some(match constant.value {
            ConstantValue::Literal(literal) => Ok(self.literal_value(literal, name)),
            ConstantValue::Table(id) if self.program.tables[id as usize].ty != Type::REFUSED => {
                let ty = self.program.tables[id as usize].ty.within(Addr);
                Ok(Value { origin: Origin::Table, ..Value::new(name, ty, Place::Table(id), 4) })
            }
            ConstantValue::Table(_) | ConstantValue::Refused => Err(Refusal::FOLLOW_ON),
        })
    }

    fn literal_value(&mut self, literal: Literal, word: Word<'a>) -> Value<'a> {
        let (ty, place) = match literal {
            Literal::Zero => (Type::ZERO, Place::Literal(0)),
            Literal::Number(value) => (Type::NUMBER, Place::Literal(value)),
            Literal::Character(value) => return Value { origin: Origin::Character, ..Value::number(value, word) },
            Literal::Float(bits) => (Type::FLOAT, Place::Literal(bits)),
            Literal::Text(quoted) => {
                let start = self.body.strings.len() as u32;
                let decoded = decode_string(quoted, |byte| self.body.strings.push(byte));
                debug_assert!(decoded.is_ok());
                (Type::STRING, Place::Text { start, end: self.body.strings.len() as u32 })
            }
        };
        Value::new(word, ty, place, 4)
    }

    #[inline(always)]
    pub(super) fn use_variable(&mut self, id: VariableId, word: Word<'a>) -> Checked<Value<'a>> {
        self.mention(word, Meaning::Variable(self.body.variables[id as usize].name));
        if let Home::Named { register, .. } = self.body.variable(id).home
            && let Some(holder) = self.holders[register.index()].filter(|&holder| holder != id)
        {
            return Err(self.hidden_variable(word, register, id, holder));
        }
        let value = self.variable_value(id, word);
        if value.ty == Type::REFUSED { Err(Refusal::FOLLOW_ON) } else { Ok(value) }
    }

    pub(super) fn variable_value(&self, id: VariableId, word: Word<'a>) -> Value<'a> {
        let variable = self.body.variable(id);
        let place = match variable.home {
            Home::Parameter(_) | Home::Stack(_) => Place::Frame(id, 0),
            Home::Named { .. } | Home::Automatic => Place::Register(id),
        };
        Value::new(word, variable.ty, place, variable.size)
    }

    /// What an addr points at. Its size is zero if its type does not tell.
    pub(super) fn dereference(&self, addr: Value<'a>, word: Word<'a>) -> Checked<Value<'a>> {
        match (addr.ty.inside(Addr), addr.place()) {
            (Some(target), Place::Register(id) | Place::Frame(id, _)) => {
                let size = self.program.size_of(target).unwrap_or_default();
                Ok(Value::new(word, target, Place::Indirect(id, 0), size).within(addr))
            }
            (Some(_), _) => Err(self.refuse(&kinds::ADDR_NOT_IN_VARIABLE, addr.word)),
            (None, _) => Err(self.wrong_type(addr, "an addr")),
        }
    }
}
