//! Finds each `const` line, and works out its value. A constant may be made of others, in any order.

use super::{Expansion, MOST_ERRORS, defined_twice, in_file, span_in};
use crate::syntax::field::not_a_constant;
use crate::syntax::sum::{self, Total};
use crate::syntax::word::Word;
use crate::syntax::{self, Constants, directive};
use crate::{Diagnostic, Span};
use rustc_hash::FxHashMap;

/// How many constants may wait for the value of a later one.
const LONGEST_CHAIN: usize = 64;

#[derive(Default)]
pub struct Definitions<'a> {
    pub constants: Constants<'a>,
    /// Those of constants and macros, which no label may have.
    pub names: Vec<(&'a [u8], Span)>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    file: usize,
    name: Word<'a>,
    value: Word<'a>,
}

struct Solver<'a> {
    lines: FxHashMap<&'a [u8], Line<'a>>,
    constants: Constants<'a>,
}

impl<'a> Definitions<'a> {
    pub fn gather(expansion: &'a Expansion) -> Result<Self, Vec<Diagnostic>> {
        let mut solver = Solver { lines: FxHashMap::default(), constants: Constants::default() };
        let (mut in_order, mut errors) = (Vec::new(), Vec::new());
        for (file, text) in expansion.texts().enumerate() {
            for (keyword, rest) in syntax::lines_starting_with(Word { text, start: 0 }, directive::CONST) {
                let line = directive::constant(keyword, rest).map_err(|error| in_file(file, *error).into());
                match line.and_then(|(name, value)| solver.declare(Line { file, name, value })) {
                    Ok(line) => in_order.push(line),
                    Err(_) if errors.len() == MOST_ERRORS => return Err(errors),
                    Err(error) => errors.push(*error),
                }
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut names = expansion.macro_names().collect::<Vec<_>>();
        for line in in_order {
            solver.solve(line, 0).map_err(|error| vec![error.0])?;
            names.push((line.name.text, span_in(line.file, line.name)));
        }
        Ok(Definitions { constants: solver.constants, names })
    }
}

/// An error whose file is known.
struct Located(Diagnostic);

/// Why a constant has no value.
enum Failure {
    InItsLine(Box<Diagnostic>),
    InAnother(Box<Located>),
}

impl From<Box<Diagnostic>> for Failure {
    fn from(error: Box<Diagnostic>) -> Self {
        Failure::InItsLine(error)
    }
}

impl<'a> Solver<'a> {
    fn declare(&mut self, line: Line<'a>) -> Result<Line<'a>, Box<Diagnostic>> {
        if let Some(first) = self.lines.get(line.name.text) {
            return Err(defined_twice(line.name, span_in(line.file, line.name), span_in(first.file, first.name)).into());
        }
        self.lines.insert(line.name.text, line);
        Ok(line)
    }

    fn solve(&mut self, line: Line<'a>, depth: usize) -> Result<i64, Box<Located>> {
        if let Some(&number) = self.constants.get(line.name.text) {
            return Ok(number);
        }
        let total = sum::evaluate(line.value, |name| {
            let other = *self.lines.get(name.text).ok_or_else(|| not_a_constant(name))?;
            if depth == LONGEST_CHAIN {
                let message =
                    format!("this constant depends on itself, or on a chain of over {LONGEST_CHAIN} later ones");
                return Err(Failure::InItsLine(line.name.error("circular-constant", message).into()));
            }
            self.solve(other, depth + 1).map(Total::<()>::number).map_err(Failure::InAnother)
        });
        match total {
            Ok(total) => Ok(*self.constants.entry(line.name.text).or_insert(total.number)),
            Err(Failure::InItsLine(error)) => Err(Located(in_file(line.file, *error)).into()),
            Err(Failure::InAnother(error)) => Err(error),
        }
    }
}
