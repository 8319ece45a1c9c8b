//! The first pass over a file: enters the name of every `fn`, `sig`, `type` and `const`, and skips function bodies.

use std::collections::hash_map::Entry;

use subx::Diagnostic;

use super::types::Type;
use super::{Constant, Field, Function, Program, Record, Side};
use crate::problem::{Checked, Report, kinds};
use crate::syntax::bindings::binding;
use crate::syntax::literals::literal;
use crate::syntax::types::is_built_in;
use crate::syntax::words::{Ending, Lines, is_brace, net_braces};
use crate::syntax::{File, Word, is_name};

/// Spans count in 32 bits, and the self-hosted compiler's sizes are signed.
const LARGEST_FILE: usize = 1 << 30;

struct Scanner<'s, 'a> {
    program: &'s mut Program<'a>,
    diagnostics: &'s mut Vec<Diagnostic>,
    file: File<'a>,
    side: Side,
    lines: Lines<'a>,
    /// For the lines of bodies.
    scratch: Vec<Word<'a>>,
}

impl<'a> Program<'a> {
    pub(super) fn scan(&mut self, file: File<'a>, side: Side, diagnostics: &mut Vec<Diagnostic>) {
        if file.text.len() > LARGEST_FILE {
            return file.refuse(&kinds::FILE_TOO_LARGE, &file.text[..0]).report(diagnostics);
        }
        let lines = Lines::new(file.text);
        Scanner { program: self, diagnostics, file, side, lines, scratch: Vec::new() }.declarations();
    }
}

impl<'a> Scanner<'_, 'a> {
    fn declarations(&mut self) {
        let mut words = Vec::new();
        let mut follows_stray_line = false;
        while self.lines.read(&mut words) {
            let mut is_stray = false;
            let outcome = match words[0] {
                b"fn" | b"sig" => self.function(&words),
                b"type" => self.record(&words),
                b"const" => self.constant(&words),
                _ => {
                    is_stray = true;
                    self.stray_line(&words)
                }
            };
            if let Err(refusal) = outcome {
                self.program.lost_names.extend(words.get(1).filter(|word| is_name(word)));
                if !(is_stray && follows_stray_line) || self.file.starts_foreign_declaration(&words) {
                    self.file.blame_odd_character(refusal, &words).report(self.diagnostics);
                }
            }
            follows_stray_line = is_stray;
        }
    }

    fn stray_line(&mut self, words: &[Word<'a>]) -> Checked {
        self.lines.skip_body(net_braces(words), &mut self.scratch);
        Err(self.file.not_a_declaration(words))
    }

    /// Moves past the body that a header opens, and returns its lines.
    fn body(&mut self, header: &[Word<'a>]) -> Checked<Lines<'a>> {
        let start = self.lines;
        let brace = header.iter().position(|word| is_brace(word));
        // A header without a brace has most likely lost it, and the body is still there.
        let depth = brace.map_or(1, |_| net_braces(header));
        let ending = self.lines.skip_body(depth, &mut self.scratch);
        match brace.map(|brace| &header[brace..]) {
            Some([b"{"]) if ending == Ending::Closed => Ok(start.until(self.lines)),
            Some([b"{"]) => Err(self.file.unclosed_body(header, start.until(self.lines))),
            Some([brace, ..]) => Err(self.file.refuse(&kinds::MISPLACED_BRACE, brace)),
            _ => Err(self.file.missing_brace(header[header.len() - 1])),
        }
    }

    fn name(&self, words: &[Word<'a>]) -> Checked<Word<'a>> {
        match words.get(1) {
            None | Some([b'{']) => Err(self.file.refuse(&kinds::MISSING_NAME, words[0])),
            Some(name) if is_name(name) => Ok(name),
            Some(name) => Err(self.file.refuse(&kinds::INVALID_NAME, name)),
        }
    }

    /// `fn NAME ... {` or `sig NAME ...`
    fn function(&mut self, words: &[Word<'a>]) -> Checked {
        let has_body = words[0] == b"fn";
        let body = if has_body { self.body(words).map(Some) } else { self.no_body(words).map(|()| None) };
        let name = self.name(words)?;
        let is_reserved = name.starts_with(b"break") || name.starts_with(b"loop") || matches!(name, b"lookup");
        if is_reserved && self.side == Side::Program {
            return Err(self.file.refuse(&kinds::RESERVED_FUNCTION_NAME, name));
        }
        let id = self.program.functions.len() as u32;
        self.program.functions.push(Function {
            name,
            span: self.file.span(name),
            is_in_library: self.side == Side::Library,
            has_body,
            outputs: Vec::new(),
            header: self.file.join(words),
            body: body.as_ref().ok().copied().flatten(),
            is_broken: body.is_err(),
            parameters: 0..0,
            results: 0..0,
        });
        let first = *self.program.namespaces[self.side as usize].functions.entry(name).or_insert(id);
        if first != id {
            // A call may mean either definition.
            self.program.functions[first as usize].is_broken = true;
            return Err(self.file.defined_twice("function", name, self.program.function(first).span));
        }
        body.map(drop)
    }

    fn no_body(&mut self, words: &[Word<'a>]) -> Checked {
        let Some(brace) = words.iter().find(|word| is_brace(word)) else { return Ok(()) };
        self.lines.skip_body(net_braces(words), &mut self.scratch);
        Err(self.file.refuse(&kinds::SIG_WITH_BODY, brace))
    }

    /// `type NAME {`, a field a line, `}`
    fn record(&mut self, words: &[Word<'a>]) -> Checked {
        let body = self.body(words);
        let name = self.name(words)?;
        let mut lines = body?;
        if is_built_in(name) {
            return Err(self.file.refuse(&kinds::RESERVED_TYPE_NAME, name));
        }
        if words.len() > 3 {
            return Err(self.file.refuse(&kinds::UNEXPECTED_WORD, words[2]));
        }
        let id = self.program.records.len() as u32;
        let first = *self.program.namespaces[self.side as usize].records.entry(name).or_insert(id);
        if first != id {
            self.program.records[first as usize].is_broken = true;
            return Err(self.file.defined_twice("type", name, self.program.record(first).span));
        }
        let (span, is_in_library) = (self.file.span(name), self.side == Side::Library);
        let mut record = Record { name, is_in_library, size: 0, fields: Vec::new(), span, is_broken: false };
        let mut words = Vec::new();
        while lines.read(&mut words) && words != [b"}"] {
            let outcome = self.field(id, &mut record, &words);
            record.is_broken |= outcome.is_err();
            outcome.map_err(|refusal| self.file.blame_odd_character(refusal, &words)).or_report(self.diagnostics);
        }
        self.program.records.push(record);
        Ok(())
    }

    /// `NAME: TYPE`
    fn field(&mut self, id: u32, record: &mut Record<'a>, mut words: &[Word<'a>]) -> Checked {
        if let Some(brace) = words.iter().find(|word| is_brace(word)) {
            return Err(self.file.refuse(&kinds::MISPLACED_BRACE, brace));
        }
        let field = binding(self.file, &mut words)?;
        if let Some(register) = field.register {
            return Err(self.file.refuse(&kinds::FIELD_IN_REGISTER, register));
        }
        if let Some(extra) = words.first() {
            return Err(self.file.refuse(&kinds::UNEXPECTED_WORD, extra));
        }
        let position = record.fields.len() as u32;
        let first = *self.program.field_positions.entry((id, field.name)).or_insert(position);
        if first != position {
            let first = self.file.span(record.fields[first as usize].name);
            return Err(self.file.defined_twice("field", field.name, first));
        }
        record.fields.push(Field { name: field.name, offset: 0, type_text: field.type_text, ty: Type::REFUSED });
        Ok(())
    }

    /// `const NAME LITERAL`
    fn constant(&mut self, words: &[Word<'a>]) -> Checked {
        let (file, name) = (self.file, self.name(words)?);
        let value = match words[2..] {
            [] => Err(file.refuse(&kinds::CONSTANT_NEEDS_LITERAL, name)),
            [word, ref rest @ ..] => match (literal(word), rest) {
                (None, _) => Err(file.refuse(&kinds::CONSTANT_NEEDS_LITERAL, word)),
                (Some(value), []) => value.map_err(|malformed| file.malformed_literal(malformed)),
                (Some(_), [extra, ..]) => Err(file.refuse(&kinds::UNEXPECTED_WORD, extra)),
            },
        };
        match self.program.namespaces[self.side as usize].constants.entry(name) {
            Entry::Occupied(first) => Err(file.defined_twice("constant", name, first.get().span)),
            Entry::Vacant(entry) => {
                entry.insert(Constant { value: value.as_ref().ok().copied(), span: file.span(name) });
                value.map(drop)
            }
        }
    }
}
