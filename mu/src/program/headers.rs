//! Reads the parameters and outputs of every function, once all types are known.

use subx::Diagnostic;

use super::runtime::MUST_USE;
use super::storage::LARGEST_RECORD;
use super::types::Type;
use super::{Function, Program, Slot};
use crate::problem::{Checked, Report, kinds};
use crate::syntax::File;
use crate::syntax::bindings::Binding;
use crate::syntax::declarations::Slots;
use crate::syntax::register::Register;
use crate::syntax::types::Constructor::Addr;
use crate::syntax::words::split_line;
use crate::target::{MainHeader, Target};

/// The state of reading one header.
struct Header<'h, 'a> {
    program: &'h mut Program<'a>,
    diagnostics: &'h mut Vec<Diagnostic>,
    main: &'h MainHeader,
    file: File<'a>,
    id: usize,
    parameter_bytes: u32,
    /// The register that each output names.
    named: &'h mut Vec<Option<Register>>,
}

impl Program<'_> {
    pub(super) fn read_headers(&mut self, main: &MainHeader, diagnostics: &mut Vec<Diagnostic>) {
        let (mut words, mut named) = (Vec::new(), Vec::new());
        for id in 0..self.functions.len() {
            let function = &self.functions[id];
            // An editor wants the parameters of a function whose braces are wrong, but one error is enough.
            let diagnostics = if function.is_readable { &mut *diagnostics } else { &mut Vec::new() };
            words.clear();
            named.clear();
            split_line(function.header, &mut words);
            let file = self.file(function.span.file);
            let mut header =
                Header { program: self, diagnostics, main, file, id, parameter_bytes: 0, named: &mut named };
            if let Err(refusal) = header.read(Slots::of(file, &words)) {
                file.blame_odd_character(refusal, &words).report(diagnostics);
                self.functions[id].is_broken = true;
                self.functions[id].is_readable = false;
            }
        }
    }
}

impl<'a> Header<'_, 'a> {
    fn function(&mut self) -> &mut Function<'a> {
        &mut self.program.functions[self.id]
    }

    fn is_main(&mut self) -> bool {
        self.function().name == b"main" && !self.function().is_in_library
    }

    /// Fails if the header cannot be read to its end. Other errors only mark a slot.
    fn read(&mut self, mut slots: Slots<'_, 'a>) -> Checked {
        let first_parameter = self.program.slots.len() as u32;
        while let Some(parameter) = slots.next_parameter()? {
            let ty = self.parameter(parameter);
            self.push(parameter, ty);
            self.function().parameters = first_parameter..self.program.slots.len() as u32;
        }
        let first_result = self.program.slots.len() as u32;
        while let Some(output) = slots.next_output()? {
            let ty = self.output(output);
            self.push(output, ty);
            self.function().result_must_be_used |= output.metadata == Some(MUST_USE);
        }
        self.function().results = first_result..self.program.slots.len() as u32;
        if self.function().is_broken {
            return Ok(());
        }
        self.assign_registers()?;
        self.check_special_names();
        Ok(())
    }

    fn push(&mut self, binding: Binding<'a>, ty: Checked<Type>) {
        self.function().is_broken |= ty.is_err();
        let ty = ty.or_report(self.diagnostics).unwrap_or(Type::REFUSED);
        self.program.slots.push(Slot { name: binding.name, type_text: binding.type_text, ty });
    }

    fn read_type(&mut self, binding: Binding<'a>) -> Checked<Type> {
        let side = self.function().side();
        self.program.read_declared_type(self.file, side, binding.type_text).map(|written| written.ty)
    }

    fn parameter(&mut self, parameter: Binding<'a>) -> Checked<Type> {
        if let Some(register) = parameter.register {
            return Err(self.file.refuse_with(&kinds::PARAMETER_IN_REGISTER, register, &[parameter.name]));
        }
        let ty = self.read_type(parameter)?;
        let is_trusted = self.function().is_in_library || self.is_main();
        let size = self.program.allow_in_parameter(self.file, ty, parameter.type_text, is_trusted)?;
        if self.parameter_bytes + size > LARGEST_RECORD {
            return Err(self.file.refuse(&kinds::PARAMETERS_TOO_LARGE, parameter.name));
        }
        self.parameter_bytes += size;
        Ok(ty)
    }

    fn output(&mut self, output: Binding<'a>) -> Checked<Type> {
        if output.name != b"_" {
            return Err(self.file.refuse(&kinds::NAMED_OUTPUT, output.name));
        }
        let ty = self.read_type(output)?;
        if ty.is(Addr) && !self.function().is_in_library {
            return Err(self.file.refuse(&kinds::ADDR_AS_OUTPUT, output.type_text));
        }
        if self.program.size_of(ty).is_some() && !self.program.fits_register(ty) {
            return Err(self.file.refuse(&kinds::OUTPUT_TOO_LARGE, output.type_text));
        }
        let register = self.program.allow_in_register(self.file, ty, output.type_text, output.register)?;
        if let Some(name) = output.register.filter(|_| self.named.contains(&register)) {
            return Err(self.file.refuse(&kinds::OUTPUTS_SHARE_REGISTER, name));
        }
        if self.named.len() == Register::GENERAL.len() + Register::FLOAT.len() {
            return Err(self.file.refuse(&kinds::TOO_MANY_OUTPUTS, output.name));
        }
        self.named.push(register);
        Ok(ty)
    }

    /// Gives each output that names no register the first one that is free.
    fn assign_registers(&mut self) -> Checked {
        let general: &[Register] = if self.is_main() { &[Register::EBX] } else { &Register::GENERAL };
        let results = self.program.results(&self.program.functions[self.id]);
        for (position, result) in results.iter().enumerate() {
            if self.named[position].is_none() {
                let candidates = if result.ty == Type::FLOAT { &Register::FLOAT } else { general };
                let free = candidates.iter().find(|&&register| !self.named.contains(&Some(register)));
                let free = free.ok_or_else(|| self.file.refuse(&kinds::TOO_MANY_OUTPUTS, result.name))?;
                self.named[position] = Some(*free);
            }
        }
        self.function().outputs = self.named.iter().flatten().copied().collect();
        Ok(())
    }

    /// The library calls `main` and the tests without knowing their headers.
    fn check_special_names(&mut self) {
        let is_main = self.is_main();
        let function = &self.program.functions[self.id];
        if function.is_named_like_test() && !function.is_test() {
            self.file.refuse(&kinds::TEST_NOT_RUN, function.name).report(self.diagnostics);
        }
        if is_main && !self.is_right_for(self.main, function) {
            let has_parameters = !self.program.parameters(function).is_empty();
            let other = Target::ALL.iter().find(|target| self.is_right_for(&target.main, function));
            let [shortest, longest] = self.main.examples;
            let help = match other {
                Some(target) => format!("write `{shortest}`, or build this program with `--target {}`", target.name()),
                None => format!("write `{shortest}` or `{longest}`"),
            };
            self.file.refuse_with(&kinds::WRONG_MAIN, function.name, &[help.as_bytes()]).report(self.diagnostics);
            self.function().is_broken = true;
            self.program.is_for_another_target = has_parameters && other.is_some();
        }
    }

    fn is_right_for(&self, main: &MainHeader, function: &Function) -> bool {
        let (parameters, offered) = (self.program.parameters(function), main.parameter_types);
        let has_right_parameters = parameters.len() <= offered.len()
            && parameters.iter().zip(offered).all(|(slot, &ty)| self.program.spell(slot.ty, &[]) == ty);
        let has_right_outputs = match self.program.results(function) {
            [] => !main.returns_status,
            [status] => main.returns_status && status.ty == Type::INT && function.outputs == [Register::EBX],
            _ => false,
        };
        has_right_parameters && has_right_outputs
    }
}
