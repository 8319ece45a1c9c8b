//! Finds the bytes that a line becomes, and where a variable lives, by translating the one function around it.

use subx::Span;
use subx::internal::outline::bytes_by_line;

use super::{Analysis, string};
use crate::check::Checker;
use crate::check::body::Body;
use crate::link::{OwnSubx, Parts, Symbols};
use crate::syntax::language::{Language, lines};
use crate::translate::Translator;
use crate::writer::marks::Marks;

/// A table of bytes is cut off here.
const MOST_ROWS: usize = 40;

impl Analysis<'_> {
    /// The bytes of the line at a span. Those of a Mu statement stand beside its SubX.
    pub(super) fn machine_code(&self, at: Span) -> Option<String> {
        let number = self.line_number(at);
        if self.language(at.file) == Language::Subx {
            let bytes = bytes_by_line(self.program.file(at.file).text);
            return bytes.get(number - 1).filter(|bytes| !bytes.is_empty()).map(|bytes| hex(bytes));
        }
        let text = self.translate_around(at)?;
        let rows = marked_lines(&text).zip(bytes_by_line(&text));
        let rows = rows.filter(|((line, _), bytes)| *line == number && !bytes.is_empty());
        let rows: Vec<_> = rows.map(|((_, subx), bytes)| (hex(&bytes), string(subx))).collect();
        let width = rows.iter().map(|(bytes, _)| bytes.len()).max()?;
        let mut table: Vec<_> =
            rows.iter().take(MOST_ROWS).map(|(bytes, subx)| format!("{bytes:width$}  {subx}")).collect();
        table.extend((rows.len() > MOST_ROWS).then(|| format!("and {} more instructions", rows.len() - MOST_ROWS)));
        Some(table.join("\n"))
    }

    /// A register or a frame address, as the variable's mark gives it.
    pub(super) fn place_of_variable(&self, declaration: Span) -> Option<String> {
        let (text, number) = (self.translate_around(declaration)?, self.line_number(declaration));
        let start = [b"#@ var ", self.text(declaration), b" "].concat();
        let mut marks = marked_lines(&text).filter(|&(line, _)| line == number);
        let rest = marks.find_map(|(_, mark)| mark.strip_prefix(&start[..]))?;
        rest.split(|&byte| byte == b' ').next().map(string)
    }

    fn line_number(&self, at: Span) -> usize {
        memchr::memchr_iter(b'\n', &self.program.file(at.file).text[..at.start as usize]).count() + 1
    }

    /// As in a build, there is no translation unless the function and all declarations are right.
    fn translate_around(&self, at: Span) -> Option<Vec<u8>> {
        let program = &self.program;
        let line_end = program.file(at.file).span(self.line(at.file, at.start)).end;
        let is_above = |span: Span| span.file == at.file && span.start < line_end;
        let function = program.functions.iter().rposition(|function| is_above(function.span))? as u32;
        let mut body = Body::default();
        if self.diagnostics.iter().any(|diagnostic| diagnostic.is_error())
            || !Checker::new(program).check(function, &mut body, &mut Vec::new())
        {
            return None;
        }
        let labels = Symbols { program, own: &OwnSubx::default(), parts: Parts::default() }.labels();
        let mut text = Vec::new();
        Translator::new(program, &labels, Marks::Terse).translate(function, &body, &mut text);
        Some(text)
    }
}

/// Each line of a function's code, after the number of the Mu line that its marks give it.
fn marked_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut number = 0;
    lines(text).map(<[u8]>::trim_ascii).take_while(|line| !line.starts_with(b"==")).map(move |line| {
        let digits = line.strip_prefix(b"#@ ").and_then(|mark| mark.split(|&byte| byte == b' ').next());
        number = digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()).unwrap_or(number);
        (number, line)
    })
}

fn hex(bytes: &[Option<u8>]) -> String {
    let digits = bytes.iter().map(|byte| byte.map_or("??".to_owned(), |byte| format!("{byte:02x}")));
    digits.collect::<Vec<_>>().join(" ")
}
