//! The grammar of a file. Takes its text, and gives each declaration. A body is only located, not read.
//!
//! ```text
//! declaration = header body | "sig" NAME slots | "type" NAME "{" field* "}"
//!             | "const" NAME LITERAL | "const" binding "{" element* "}"
//! header      = "fn" NAME slots "{"
//! slots       = binding* ("->" binding*)?
//! field       = binding
//! ```

use subx::Diagnostic;

use super::bindings::{Binding, binding};
use super::literals::{Literal, literal};
use super::words::{Ending, Lines, is_brace, lone_carriage_return, net_braces};
use super::{File, Word, is_name};
use crate::problem::{Checked, kinds};

/// Spans count in 32 bits, and the self-hosted compiler's sizes are signed.
const LARGEST_FILE: usize = 1 << 30;

pub struct Declaration<'a> {
    pub name: Word<'a>,
    /// From the keyword to the last word of that line.
    pub header: Word<'a>,
    /// What follows the header, with the closing brace. If that is missing, up to the next declaration.
    pub body: Lines<'a>,
    pub subject: Subject<'a>,
    /// What is wrong with it, though it has a name.
    pub soundness: Checked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject<'a> {
    Function,
    Sig,
    Record,
    /// The value is absent if it is refused.
    Constant(Option<Literal<'a>>),
    /// With the text of its type, which is empty if the header is refused.
    Table(Word<'a>),
}

/// Gives each declaration to `accept`, and reports what it refuses. Returns the names that refused lines were probably
/// meant to declare.
pub fn read<'a>(
    file: File<'a>,
    diagnostics: &mut Vec<Diagnostic>,
    mut accept: impl FnMut(Declaration<'a>, &mut Vec<Diagnostic>) -> Checked,
) -> Vec<Word<'a>> {
    let mut lost_names = Vec::new();
    if let Err(refusal) = require_readable(file) {
        refusal.report(diagnostics);
        return lost_names;
    }
    let mut reader = Reader { file, lines: Lines::new(file.text), scratch: Vec::new() };
    let mut words = Vec::new();
    let mut follows_stray_line = false;
    while reader.lines.read(&mut words) {
        let declaration = reader.declaration(&words);
        let is_stray = declaration.as_ref().is_err_and(|refusal| refusal.is(&kinds::NOT_A_DECLARATION));
        if let Err(refusal) = declaration.and_then(|declaration| accept(declaration, diagnostics)) {
            lost_names.extend(declared_name(&words).filter(|word| is_name(word)));
            if !(is_stray && follows_stray_line) || file.starts_foreign_declaration(&words) {
                file.blame_odd_character(refusal, &words).report(diagnostics);
            }
        }
        follows_stray_line = is_stray;
    }
    lost_names
}

/// `const NAME: ... {`. Without the brace it may be a constant whose name ends in a colon.
fn is_table_header(words: &[Word]) -> bool {
    matches!(words, [b"const", [.., b':'], b"(", ..] | [b"const", [.., b':'], .., b"{"])
}

fn declared_name<'a>(header: &[Word<'a>]) -> Option<Word<'a>> {
    let word = *header.get(1)?;
    Some(if is_table_header(header) { &word[..word.len() - 1] } else { word })
}

fn require_readable(file: File) -> Checked {
    if file.text.len() > LARGEST_FILE {
        return Err(file.refuse(&kinds::FILE_TOO_LARGE, &file.text[..0]));
    }
    match lone_carriage_return(file.text) {
        Some(byte) => Err(file.refuse(&kinds::LONE_CARRIAGE_RETURN, byte)),
        None => Ok(()),
    }
}

struct Reader<'a> {
    file: File<'a>,
    lines: Lines<'a>,
    /// For the lines of bodies.
    scratch: Vec<Word<'a>>,
}

impl<'a> Reader<'a> {
    /// Moves past the body, if the line opens one.
    fn declaration(&mut self, words: &[Word<'a>]) -> Checked<Declaration<'a>> {
        let start = self.lines;
        let (subject, soundness) = match words[0] {
            b"fn" => (Subject::Function, self.skip_body(words)),
            b"sig" => (Subject::Sig, self.refuse_body(words)),
            b"type" => (Subject::Record, self.skip_body(words).and_then(|()| self.require_end(words, 2))),
            b"const" if is_table_header(words) => {
                let type_text = self.skip_body(words).and_then(|()| self.table_type(words));
                (Subject::Table(type_text.as_ref().copied().unwrap_or_default()), type_text.map(|_| ()))
            }
            b"const" => {
                let value = self.constant(words);
                (Subject::Constant(value.as_ref().ok().copied()), value.map(|_| ()))
            }
            _ => {
                self.lines.skip_body(net_braces(words), &mut self.scratch);
                return Err(self.file.not_a_declaration(words));
            }
        };
        let name = match declared_name(words) {
            None | Some([b'{']) => return Err(self.file.refuse(&kinds::MISSING_NAME, words[0])),
            Some(name) if !is_name(name) => return Err(self.file.refuse(&kinds::INVALID_NAME, name)),
            Some(name) => name,
        };
        Ok(Declaration { name, header: self.file.join(words), body: start.until(self.lines), subject, soundness })
    }

    fn skip_body(&mut self, header: &[Word<'a>]) -> Checked {
        let start = self.lines;
        let brace = header.iter().position(|word| is_brace(word));
        // A header without a brace has most likely lost it, and the body is still there.
        let depth = brace.map_or(1, |_| net_braces(header));
        let ending = self.lines.skip_body(depth, &mut self.scratch);
        match brace.map(|brace| &header[brace..]) {
            Some([b"{"]) if ending == Ending::Closed => Ok(()),
            Some([b"{"]) => Err(self.file.unclosed_body(header, start.until(self.lines))),
            Some([brace, ..]) => Err(self.file.refuse(&kinds::MISPLACED_BRACE, brace)),
            _ => Err(self.file.missing_brace(header[header.len() - 1])),
        }
    }

    fn refuse_body(&mut self, words: &[Word<'a>]) -> Checked {
        let Some(brace) = words.iter().find(|word| is_brace(word)) else { return Ok(()) };
        self.lines.skip_body(net_braces(words), &mut self.scratch);
        Err(self.file.refuse(&kinds::SIG_WITH_BODY, brace))
    }

    /// The header's brace must be the word at this position.
    fn require_end(&self, header: &[Word], position: usize) -> Checked {
        match header.get(position..) {
            Some([[b'_', ..], _, ..]) if header[0] == b"type" => {
                Err(self.file.refuse(&kinds::UNEXPECTED_WORD, header[position]).help(
                    "a record cannot be generic; declare one for each type, or use an array or a stream, which can be",
                ))
            }
            Some([extra, _, ..]) => Err(self.file.refuse(&kinds::UNEXPECTED_WORD, extra)),
            _ => Ok(()),
        }
    }

    /// The header ends in its brace.
    fn table_type(&self, header: &[Word<'a>]) -> Checked<Word<'a>> {
        let mut rest = &header[1..];
        let table = binding(self.file, &mut rest)?;
        match (table.register, rest) {
            (Some(extra), _) | (None, &[extra, _, ..]) => Err(self.file.refuse(&kinds::UNEXPECTED_WORD, extra)),
            _ => Ok(table.type_text),
        }
    }

    fn constant(&self, words: &[Word<'a>]) -> Checked<Literal<'a>> {
        let Some(&[word, ref rest @ ..]) = words.get(2..) else {
            return Err(self.file.refuse(&kinds::CONSTANT_NEEDS_LITERAL, words[words.len() - 1]));
        };
        match (literal(word), rest) {
            (None, _) => Err(self.file.refuse(&kinds::CONSTANT_NEEDS_LITERAL, word)),
            (Some(value), []) => value.map_err(|malformed| self.file.malformed_literal(malformed)),
            (Some(_), [extra, ..]) => Err(self.file.refuse(&kinds::UNEXPECTED_WORD, extra)),
        }
    }
}

/// One line of a record.
pub fn field<'a>(file: File<'a>, mut words: &[Word<'a>]) -> Checked<Binding<'a>> {
    if let Some(brace) = words.iter().find(|word| is_brace(word)) {
        return Err(file.refuse(&kinds::MISPLACED_BRACE, brace));
    }
    let field = binding(file, &mut words)?;
    match (field.register, words) {
        (Some(register), _) => Err(file.refuse(&kinds::FIELD_IN_REGISTER, register)),
        (None, [extra, ..]) => Err(file.refuse(&kinds::UNEXPECTED_WORD, extra)),
        (None, []) => Ok(field),
    }
}

/// The parameters and outputs of a `fn` or a `sig`, read one at a time.
pub struct Slots<'w, 'a> {
    file: File<'a>,
    words: &'w [Word<'a>],
}

impl<'w, 'a> Slots<'w, 'a> {
    /// `header` starts with the keyword and the name.
    pub fn of(file: File<'a>, header: &'w [Word<'a>]) -> Self {
        let words = &header[2..];
        Slots { file, words: words.strip_suffix(&[&b"{"[..]]).unwrap_or(words) }
    }

    pub fn next_parameter(&mut self) -> Checked<Option<Binding<'a>>> {
        match self.words {
            [] => Ok(None),
            [b"->", outputs @ ..] => {
                self.words = outputs;
                Ok(None)
            }
            _ => binding(self.file, &mut self.words).map(Some),
        }
    }

    /// The parameters have all been read.
    pub fn next_output(&mut self) -> Checked<Option<Binding<'a>>> {
        if self.words.is_empty() { Ok(None) } else { binding(self.file, &mut self.words).map(Some) }
    }
}
