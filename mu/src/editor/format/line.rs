//! One line as the formatter holds it: its cells, the gaps between them, and its comment.

use smallvec::SmallVec;

use crate::syntax::Word;
use crate::syntax::language::{Language, offset_in};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Blank,
    /// Nothing but a comment.
    Comment,
    /// A label or a segment header, which is never indented.
    Margin,
    /// The first line of one, which stands at the margin with its closing brace.
    Macro,
    Open,
    Close,
    Statement,
}

pub struct Line<'a> {
    pub role: Role,
    pub indent: usize,
    pub cells: Vec<Cell>,
    pub comment: Option<Comment<'a>>,
}

/// A word with the parentheses and the comma that touch it.
pub struct Cell {
    /// The spaces before it: none for the first.
    pub gap: usize,
    pub text: SmallVec<[u8; 24]>,
}

#[derive(Clone, Copy)]
pub struct Comment<'a> {
    pub text: Word<'a>,
    /// Absent after a tab, whose width is anyone's guess.
    pub column: Option<usize>,
}

/// In characters.
fn width(text: &[u8]) -> usize {
    text.iter().filter(|&byte| byte & 0xc0 != 0x80).count()
}

impl<'a> Line<'a> {
    /// `words` is scratch space.
    pub fn read(text: &'a [u8], language: Language, words: &mut Vec<Word<'a>>) -> Self {
        let comment = language.split(text, words).map(|comment| {
            let before = &text[..offset_in(text, comment)];
            Comment { text: comment, column: (!before.contains(&b'\t')).then(|| width(before)) }
        });
        let role = match (language, &words[..]) {
            (_, []) if comment.is_some() => Role::Comment,
            (_, []) => Role::Blank,
            (Language::Subx, [b"macro", .., b"{"]) => Role::Macro,
            (_, [.., b"{"]) => Role::Open,
            (_, [b"}"]) => Role::Close,
            (Language::Subx, [b"==" | b"const" | b"bits", ..]) => Role::Margin,
            (Language::Subx, [[first, .., b':']]) if *first != b'"' => Role::Margin,
            _ => Role::Statement,
        };
        Line { role, indent: 0, cells: cells(text, words), comment }
    }

    pub fn has_code(&self) -> bool {
        !self.cells.is_empty()
    }

    /// Each cell with the column where it starts.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &Cell)> {
        let mut end = self.indent;
        self.cells.iter().map(move |cell| {
            let start = end + cell.gap;
            end = start + width(&cell.text);
            (start, cell)
        })
    }

    /// The column just past the code.
    pub fn end(&self) -> usize {
        self.columns().last().map_or(self.indent, |(start, cell)| start + width(&cell.text))
    }

    pub fn write(&self, text: &mut Vec<u8>) {
        let pad = |text: &mut Vec<u8>, count| text.resize(text.len() + count, b' ');
        pad(text, self.indent);
        for cell in &self.cells {
            pad(text, cell.gap);
            text.extend(&cell.text);
        }
        if let Some(comment) = self.comment {
            pad(text, comment.column.map_or(0, |column| column - self.end()));
            text.extend(comment.text);
        }
    }
}

fn cells(line: &[u8], words: &[Word]) -> Vec<Cell> {
    let mut cells: Vec<Cell> = words.iter().take(1).map(|&first| Cell { gap: 0, text: first.into() }).collect();
    for pair in words.windows(2) {
        let (before, word) = (pair[0], pair[1]);
        let between = &line[offset_in(line, before) + before.len()..offset_in(line, word)];
        let Some(cell) = cells.last_mut() else { break };
        if before == b"(" || word == b")" {
            cell.text.extend_from_slice(word);
            continue;
        }
        let blanks = between.strip_prefix(b",").unwrap_or(between);
        let gap = if blanks.iter().all(|&byte| byte == b' ') { blanks.len().max(1) } else { 1 };
        cell.text.extend(between.contains(&b',').then_some(b','));
        cells.push(Cell { gap, text: word.into() });
    }
    cells
}
