//! Turns a word into a typed operand: a literal, a constant, a variable, `*p` or `p.a.b`.

use super::Checker;
use super::survey::Meaning;
use crate::check::body::{Home, Operand, Place, VariableId};
use crate::problem::{Checked, Refusal, kinds};
use crate::program::types::Type;
use crate::syntax::literals::{Literal, decode_string, literal};
use crate::syntax::types::Constructor::Addr;
use crate::syntax::{Word, is_name};

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub operand: Operand,
    pub ty: Type,
    pub word: Word<'a>,
}

impl<'a> Value<'a> {
    fn new(word: Word<'a>, ty: Type, place: Place, size: u32) -> Self {
        Value { operand: Operand { place, size, is_float: ty == Type::FLOAT }, ty, word }
    }

    pub fn place(&self) -> Place {
        self.operand.place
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
        if matches!(value.place(), Place::Register(_)) { Ok(()) } else { Err(self.output_not_in_register(value)) }
    }

    /// A variable or a constant wins over a character literal or a field of the same spelling.
    #[inline(always)]
    pub(super) fn operand(&mut self, word: Word<'a>) -> Checked<Value<'a>> {
        match self.variables.find(word) {
            Some(id) => self.use_variable(id, word),
            None => self.other_operand(word),
        }
    }

    fn other_operand(&mut self, word: Word<'a>) -> Checked<Value<'a>> {
        if let [b'*', name @ ..] = word {
            let Some(id) = self.variables.find(name) else { return Err(self.cannot_dereference(word)) };
            let addr = self.use_variable(id, name)?;
            return self.dereference(addr, word);
        }
        if is_name(word)
            && let Some(constant) = self.program.visible_constant(self.side, word)
        {
            self.mention(word, Meaning::Constant(constant.span));
            return Ok(self.literal_value(constant.value.ok_or(Refusal::FOLLOW_ON)?, word));
        }
        match literal(word) {
            Some(Ok(literal)) => Ok(self.literal_value(literal, word)),
            Some(Err(malformed)) => Err(self.file.malformed_literal(malformed)),
            None => self.field_path(word),
        }
    }

    fn literal_value(&mut self, literal: Literal, word: Word<'a>) -> Value<'a> {
        let (ty, place) = match literal {
            Literal::Zero => (Type::ZERO, Place::Literal(0)),
            Literal::Number(value) => (Type::NUMBER, Place::Literal(value)),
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
    fn use_variable(&mut self, id: VariableId, word: Word<'a>) -> Checked<Value<'a>> {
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
        Value::new(word, self.locals[id as usize].ty, place, variable.size)
    }

    /// What an addr points at. Its size is zero if its type does not tell.
    pub(super) fn dereference(&self, addr: Value<'a>, word: Word<'a>) -> Checked<Value<'a>> {
        match (addr.ty.inside(Addr), addr.place()) {
            (Some(target), Place::Register(id) | Place::Frame(id, _)) => {
                Ok(Value::new(word, target, Place::Indirect(id, 0), self.program.size_of(target).unwrap_or_default()))
            }
            (Some(_), _) => Err(self.refuse(&kinds::ADDR_NOT_IN_VARIABLE, addr.word)),
            (None, _) => Err(self.wrong_type(addr, "an addr")),
        }
    }

    /// `variable.field.field`
    fn field_path(&mut self, word: Word<'a>) -> Checked<Value<'a>> {
        let mut names = word.split(|&byte| byte == b'.');
        let name = names.next().unwrap_or(word);
        let Some(id) = self.variables.find(name) else { return Err(self.unknown_variable(name, word)) };
        let variable = self.use_variable(id, name)?;
        names.try_fold(variable, |record, field| self.field(record, field, self.file.through(word, field)))
    }

    /// A field of a record, or of the one that an addr points at.
    pub(super) fn field(&mut self, base: Value<'a>, name: Word<'a>, word: Word<'a>) -> Checked<Value<'a>> {
        let record = if base.ty.is(Addr) { self.dereference(base, base.word)? } else { base };
        let id = record.ty.as_record().ok_or_else(|| self.not_a_record(base))?;
        let field = self.program.field(id, name).ok_or_else(|| self.unknown_field(id, name))?;
        self.mention(name, Meaning::Field(id, field.name));
        let place = match record.place() {
            _ if field.ty == Type::REFUSED => return Err(Refusal::FOLLOW_ON),
            Place::Frame(variable, offset) => Place::Frame(variable, offset + field.offset),
            Place::Indirect(variable, offset) => Place::Indirect(variable, offset + field.offset),
            _ => return Err(self.not_in_memory(base)),
        };
        Ok(Value::new(word, field.ty, place, self.program.size_of(field.ty).unwrap_or_default()))
    }
}
