//! Compares each `(NAME ARGUMENT...)` in the program's own SubX with the header that Mu has for NAME.
//!
//! Too few arguments only draw a warning, since SubX may push some itself before such a line.

use subx::Diagnostic;
use subx::internal::outline::{Shape, split_line};

use super::symbols::{Definition, Symbols};
use crate::problem::{count, kinds};
use crate::program::{Function, Side};
use crate::syntax::language::lines;

const MOST_WARNINGS: usize = 100;

pub fn check_calls(symbols: &Symbols, diagnostics: &mut Vec<Diagnostic>) {
    let (program, mut words, mut warnings) = (symbols.program, Vec::new(), 0);
    for &(index, text) in &symbols.own.files {
        for line in lines(text) {
            let (Shape::Call, [_, name, arguments @ .., b")"]) = (split_line(line, &mut words), &words[..]) else {
                continue;
            };
            let Some(callee) = header_of(symbols, name) else { continue };
            let sizes = program.parameters(callee).iter().filter_map(|parameter| program.size_of(parameter.ty));
            let wanted = sizes.map(|size| size.div_ceil(4) as usize).sum();
            if arguments.len() < wanted && warnings < MOST_WARNINGS {
                warnings += 1;
                let details = [count(wanted, "word"), arguments.len().to_string()];
                (program.file(index))
                    .refuse_with(&kinds::TOO_FEW_ARGUMENTS, name, &[details[0].as_bytes(), details[1].as_bytes()])
                    .note(program.file(callee.span.file).span(callee.header), "it is declared here")
                    .report(diagnostics);
            }
        }
    }
}

/// The `fn` that a label stands for, or else the `sig` of the side that defines the label.
fn header_of<'p>(symbols: &Symbols<'p>, label: &[u8]) -> Option<&'p Function<'p>> {
    let id = match symbols.resolve(label, false)? {
        Definition::Function(id) => id,
        Definition::OwnLabel => symbols.program.function_of(Side::Program, label)?,
        Definition::NoLabel => return None,
        Definition::LibraryPart(_) | Definition::RunTests => symbols.program.function_of(Side::Library, label)?,
    };
    Some(symbols.program.function(id))
}
