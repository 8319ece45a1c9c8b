//! The formatter: takes one file of Mu or SubX, and returns it in the layout that `docs/editors.md` describes.
//!
//! Only blanks, commas and blank lines change, so the file keeps its words and its comments. A second run changes
//! nothing. A file with a syntax error ([`errors`]) is refused; its names and types need not be right.

mod columns;
mod indent;
mod line;

use subx::internal::{BYTE_ORDER_MARK, outline};
use subx::{Diagnostic, Outcome, Span};

use self::line::{Line, Role};
use crate::syntax::errors::errors;
use crate::syntax::language::{Language, lines, offset_in};
use crate::syntax::{File, Word};

/// In the diagnostics, the text is file 0.
pub fn format(text: &[u8], language: Language) -> Outcome<Vec<u8>> {
    let errors = match language {
        Language::Mu => errors(File { index: 0, text }),
        Language::Subx => outline::syntax_errors(text),
    };
    if !errors.is_empty() {
        return Outcome::unless_errors(errors, Vec::new);
    }
    let mut lines = read(text, language);
    indent::indent(&mut lines, language);
    columns::even_out_gaps(&mut lines);
    columns::place_comments(&mut lines);
    let formatted = write(&lines, text);
    Outcome::unless_errors(first_changed_word(text, &formatted, language).into_iter().collect(), || formatted)
}

/// Leaves out a blank line that follows another, or that is at the edge of a block or of the file.
fn read(text: &[u8], language: Language) -> Vec<Line<'_>> {
    let (mut kept, mut words) = (Vec::<Line>::new(), Vec::new());
    for text in lines(text) {
        let line = Line::read(text, language, &mut words);
        match line.role {
            Role::Blank
                if kept.last().is_none_or(|last| matches!(last.role, Role::Blank | Role::Open | Role::Macro)) =>
            {
                continue;
            }
            Role::Close => {
                kept.pop_if(|last| last.role == Role::Blank);
            }
            _ => {}
        }
        kept.push(line);
    }
    kept.pop_if(|last| last.role == Role::Blank);
    kept
}

/// The original keeps its byte-order mark, and all lines end as its first does.
fn write(lines: &[Line], original: &[u8]) -> Vec<u8> {
    let is_crlf = memchr::memchr(b'\n', original).is_some_and(|end| original[..end].ends_with(b"\r"));
    let mut text = Vec::with_capacity(original.len());
    if original.starts_with(BYTE_ORDER_MARK) {
        text.extend(BYTE_ORDER_MARK);
    }
    for line in lines {
        line.write(&mut text);
        text.extend(if is_crlf { &b"\r\n"[..] } else { b"\n" });
    }
    text
}

/// Spacing can join words: two variables called `'`, one space apart, are a character.
fn first_changed_word(before: &[u8], after: &[u8], language: Language) -> Option<Diagnostic> {
    let mut after = words_of(after, language);
    let changed = words_of(before, language).find(|&word| after.next() != Some(word))?;
    let span = File { index: 0, text: before }.span(changed);
    Some(
        Diagnostic::error("cannot-format", span, "this word would read differently once formatted")
            .with_help("rename it"),
    )
}

fn words_of(text: &[u8], language: Language) -> impl Iterator<Item = Word<'_>> {
    lines(text).flat_map(move |line| {
        let mut words = Vec::new();
        language.split(line, &mut words);
        words
    })
}

/// The error for `--check`: it points at the first line that formatting changes.
pub fn first_difference(text: &[u8], formatted: &[u8]) -> Option<Diagnostic> {
    let mut wanted = formatted.split_inclusive(|&byte| byte == b'\n');
    let mut pairs = text.split_inclusive(|&byte| byte == b'\n').map(|line| (line, wanted.next()));
    let (line, wanted) = pairs.find(|&(line, wanted)| wanted != Some(line))?;
    let same = line.iter().zip(wanted.unwrap_or_default()).take_while(|(ours, theirs)| ours == theirs).count();
    let start = (offset_in(text, line) + same.min(line.trim_ascii_end().len())) as u32;
    let help = match wanted {
        _ if line.trim_ascii().is_empty() => "`mu fmt` empties or removes this line".to_owned(),
        Some(wanted) if wanted.trim_ascii_end() != line.trim_ascii_end() => {
            format!("`mu fmt` writes `{}`", crate::problem::show(wanted.trim_ascii_end()))
        }
        _ => "`mu fmt` changes how this line ends".to_owned(),
    };
    let span = Span { file: 0, start, end: start };
    Some(Diagnostic::error("not-formatted", span, "this file is not formatted").with_help(help))
}
