//! Parses all of a file without asking what any name means. So it finds the errors that no other file could mend.

use subx::Diagnostic;

use super::bindings::Binding;
use super::declarations::{self, Declaration, Slots, Subject, field};
use super::literals::literal;
use super::statements::{self, Line, Outputs, stray_punctuation};
use super::words::split_line;
use super::{File, Word, types};
use crate::problem::Checked;

pub fn errors(file: File) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    declarations::read(file, &mut errors, |declaration, errors| parse_declaration(file, declaration, errors));
    errors
}

fn parse_declaration<'a>(file: File<'a>, declaration: Declaration<'a>, errors: &mut Vec<Diagnostic>) -> Checked {
    let Declaration { header, mut body, subject, soundness, .. } = declaration;
    soundness?;
    let (mut words, mut bindings) = (Vec::new(), Vec::new());
    while body.read(&mut words) {
        let outcome = match subject {
            _ if words == [b"}"] => Ok(()),
            Subject::Function => parse_line(file, &words, &mut bindings),
            Subject::Record => field(file, &words).and_then(|field| parse_type(file, field)),
            Subject::Sig | Subject::Constant(_) | Subject::Table(_) => Ok(()),
        };
        if let Err(refusal) = outcome {
            file.blame_odd_character(refusal, &words).report(errors);
        }
    }
    if matches!(subject, Subject::Function | Subject::Sig) {
        split_line(header, &mut words);
        let mut slots = Slots::of(file, &words);
        while let Some(parameter) = slots.next_parameter()? {
            parse_type(file, parameter)?;
        }
        while let Some(output) = slots.next_output()? {
            parse_type(file, output)?;
        }
    }
    Ok(())
}

fn parse_line<'a>(file: File<'a>, words: &[Word<'a>], bindings: &mut Vec<Binding<'a>>) -> Checked {
    let line = statements::parse(file, words, bindings).map_err(|refusal| file.blame_punctuation(refusal, words))?;
    let statement = match line {
        Line::Open(_) | Line::Close => return Ok(()),
        Line::StackVariable(variable) => return parse_type(file, variable),
        Line::Statement(statement) => statement,
    };
    if let Some(refusal) = stray_punctuation(file, words) {
        return Err(refusal);
    }
    if let Outputs::New(variables) = statement.outputs {
        variables.iter().try_for_each(|&variable| parse_type(file, variable))?;
    }
    // `'a` may be a variable's name.
    for word in statement.inouts.iter().filter(|word| !word.starts_with(b"'")) {
        if let Some(Err(malformed)) = literal(word) {
            return Err(file.malformed_literal(malformed));
        }
    }
    Ok(())
}

fn parse_type(file: File, binding: Binding) -> Checked {
    match types::parse(binding.type_text) {
        Ok(_) => Ok(()),
        Err(error) => Err(file.malformed_type(error, binding.type_text)),
    }
}
