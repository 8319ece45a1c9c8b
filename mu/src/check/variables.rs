//! Parameters and `var` statements.

use super::Checker;
use super::operands::Value;
use super::survey::Meaning;
use super::verbs::Verb;
use crate::check::body::{Action, Home, Place, Variable, VariableId};
use crate::problem::{Checked, kinds};
use crate::program::storage::LARGEST_FRAME;
use crate::program::types::{Base, Type, Written};
use crate::syntax::bindings::{Binding, intended_name};
use crate::syntax::register::Register;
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

    /// Prepares the initializer, which needs the outputs' types and may add steps, and then declares the outputs.
    /// If both are refused, the initializer is reported here, since each mistake is its own.
    pub(super) fn declare_outputs(&mut self, variables: &[Binding<'a>], initializer: Checked<Verb>) -> Checked<Verb> {
        self.output_registers.clear();
        let typed = variables.iter().try_for_each(|&variable| self.read_new_output(variable));
        let verb = initializer.and_then(|verb| if typed.is_ok() { self.prepare(verb) } else { Ok(verb) });
        for (position, &variable) in variables.iter().enumerate().take(self.outputs.len()) {
            let id = self.declare_in_register(variable, self.outputs[position].ty, self.output_registers[position]);
            self.outputs[position].operand.place = Place::Register(id);
        }
        if let (Err(_), Err(refusal)) = (&typed, &verb) {
            self.report(refusal.clone());
        }
        typed.and(verb)
    }

    /// The output has no place until it is declared.
    fn read_new_output(&mut self, binding: Binding<'a>) -> Checked {
        let ty = self.local_type(binding.type_text)?.ty;
        self.output_registers.push(self.program.allow_in_register(
            self.file,
            ty,
            binding.type_text,
            binding.register,
        )?);
        self.outputs.push(Value::new(binding.name, ty, Place::Literal(0), 4));
        Ok(())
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
        match written.capacity {
            Some(capacity) if self.belongs_on_heap(written.ty) => self.create_on_heap(id, capacity),
            _ => self.emit(Action::Declare(id)),
        }
        Ok(())
    }

    fn declare_in_register(&mut self, binding: Binding<'a>, ty: Type, register: Option<Register>) -> VariableId {
        let home = match register {
            None => Home::Automatic,
            Some(register) => {
                let hides = self.holders[register.index()].replace(self.depths.len() as VariableId);
                Home::Named { register, hides }
            }
        };
        self.declare(binding.name, binding.type_text, ty, home, 4)
    }

    fn declare(&mut self, name: Word<'a>, type_text: Word<'a>, ty: Type, home: Home, size: u32) -> VariableId {
        let id = self.add_variable(name, type_text, ty, home, size);
        self.variables.declare(name, id);
        self.note_slice_holder(ty);
        self.mention(name, Meaning::Variable(name));
        id
    }

    pub(super) fn add_variable(
        &mut self,
        name: Word<'a>,
        type_text: Word<'a>,
        ty: Type,
        home: Home,
        size: u32,
    ) -> VariableId {
        self.depths.push(self.open_blocks.len() as u32);
        let block = self.open_blocks.last().map_or(0, |block| block.id);
        let declared_at = self.body.statements.len() as u32;
        self.body.variables.push(Variable { name, type_text, ty, home, size, block, declared_at });
        self.depths.len() as VariableId - 1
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
