//! Parameters and `var` statements.

use super::survey::Meaning;
use super::{Checker, Local};
use crate::check::body::{Action, Home, Variable, VariableId};
use crate::problem::{Checked, kinds};
use crate::program::storage::LARGEST_FRAME;
use crate::program::types::{Base, Type, Written};
use crate::syntax::bindings::{Binding, intended_name};
use crate::syntax::types::is_built_in;
use crate::syntax::{Word, is_name};

impl<'a> Checker<'_, 'a> {
    pub(super) fn declare_parameters(&mut self) {
        let mut offset = 0;
        for parameter in self.program.parameters(self.function()) {
            let size = self.program.size_of(parameter.ty).unwrap_or_default().next_multiple_of(4);
            self.declare(parameter.name, parameter.type_text, parameter.ty, Home::Parameter(offset), size);
            offset += size;
            if let Base::Parameter(number) = parameter.ty.base {
                self.type_parameters.insert(number);
            }
            if parameter.ty.inner().mentions_addr() {
                self.lifetimes.share_with_caller();
            }
        }
    }

    /// `initializer` is reported here if an output is refused too, since each mistake is its own.
    pub(super) fn declare_outputs<T>(&mut self, variables: &[Binding<'a>], initializer: &Checked<T>) -> Checked {
        let outcome = variables.iter().try_for_each(|&variable| self.declare_in_register(variable));
        if let (Err(_), Err(refusal)) = (&outcome, initializer) {
            self.report(refusal.clone());
        }
        outcome
    }

    pub(super) fn declare_on_stack(&mut self, binding: Binding<'a>) -> Checked {
        if binding.register.is_some() {
            return Err(self.missing_initializer(binding));
        }
        let written = self.local_type(binding.type_text)?;
        let (contents, size) = self.program.allow_on_stack(self.file, written, binding.type_text)?;
        if self.frame_size + size > LARGEST_FRAME.into() {
            return Err(self.refuse(&kinds::FRAME_TOO_LARGE, binding.type_text));
        }
        self.frame_size += size;
        let id = self.declare(binding.name, binding.type_text, written.ty, Home::Stack(contents), size as u32);
        self.emit(Action::Declare(id));
        Ok(())
    }

    fn declare_in_register(&mut self, binding: Binding<'a>) -> Checked {
        let ty = self.local_type(binding.type_text)?.ty;
        let home = match self.program.allow_in_register(self.file, ty, binding.type_text, binding.register)? {
            None => Home::Automatic,
            Some(register) => {
                let hides = self.holders[register.index()].replace(self.locals.len() as VariableId);
                Home::Named { register, hides }
            }
        };
        let id = self.declare(binding.name, binding.type_text, ty, home, 4);
        self.outputs.push(self.variable_value(id, binding.name));
        Ok(())
    }

    fn declare(&mut self, name: Word<'a>, type_text: Word<'a>, ty: Type, home: Home, size: u32) -> VariableId {
        let id = self.locals.len() as VariableId;
        self.variables.declare(name, id);
        self.mention(name, Meaning::Variable(name));
        self.locals.push(Local { ty, depth: self.open_blocks.len() as u32 });
        let block = self.open_blocks.last().map_or(0, |block| block.id);
        let declared_at = self.body.statements.len() as u32;
        self.body.variables.push(Variable {
            name,
            type_text,
            home,
            size,
            is_float: ty == Type::FLOAT,
            block,
            declared_at,
        });
        id
    }

    fn local_type(&mut self, text: Word<'a>) -> Checked<Written> {
        self.mention(text, Meaning::Type);
        let written = match self.known_types[self.side as usize].get(text) {
            Some(&written) => written,
            None => self.read_new_type(text)?,
        };
        match written.ty.base {
            Base::Parameter(number) if !self.type_parameters.contains(&number) && !self.function().is_broken => {
                Err(self.file.unknown_type_parameter(text))
            }
            _ => Ok(written),
        }
    }

    fn read_new_type(&mut self, text: Word<'a>) -> Checked<Written> {
        let declared = &self.program.undefined_names;
        let written = self.program.read_type(self.file, self.side, text, |name| {
            declared.find(name).unwrap_or_else(|| declared.names.len() as u32 + self.undefined_names.number(name))
        })?;
        self.known_types[self.side as usize].insert(text, written);
        Ok(written)
    }

    /// Declares whatever a refused line was meant to and did not, so that its uses draw no errors.
    pub(super) fn salvage_declarations(&mut self, words: &[Word<'a>]) {
        for (index, &word) in words.iter().enumerate().take_while(|&(_, &word)| word != b"<-") {
            let name = intended_name(word);
            let is_declared = |id| std::ptr::eq(self.body.variable(id).name, name);
            let is_meant =
                word.contains(&b':') || index == 1 && (matches!(words[0], b"var" | b"let") || is_built_in(words[0]));
            if is_meant && is_name(name) && !self.variables.find(name).is_some_and(is_declared) {
                self.declare(name, word, Type::REFUSED, Home::Automatic, 4);
            }
        }
    }
}
