//! One file's text, and positions in it. The protocol counts UTF-16 units, and ends a line at LF, CRLF or CR.

use super::protocol::{self, ContentChange, Location, Position, Range, TextDocumentItem};
use crate::files::input::{self, is_named_as_source};
use mu::internal::{Language, is_start_file};
use ropey::Rope;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use subx::{Source, Span};

pub struct Document {
    pub path: PathBuf,
    /// As the editor spells it, if it has the file open.
    pub uri: String,
    pub version: Option<i32>,
    pub text: String,
    /// For the compiler, which tells the languages apart by it.
    name: String,
    /// The text again, in a form that finds a position and takes an edit in logarithmic time.
    rope: OnceCell<Rope>,
    is_start: OnceCell<bool>,
}

impl Document {
    pub fn new(path: PathBuf, text: String) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let uri = protocol::uri_of(&path);
        Document { path, uri, version: None, text, name, rope: OnceCell::new(), is_start: OnceCell::new() }
    }

    /// As an editor would show it, so without a byte-order mark. There is none for what is not text, or is larger
    /// than `room`.
    pub fn read(path: &Path, room: u64) -> Option<Self> {
        let bytes = input::read_text_file(path, room)?;
        let text = String::from_utf8_lossy(&bytes);
        Some(Document::new(path.to_owned(), text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned()))
    }

    pub fn opened(TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) -> Self {
        let path = protocol::path_of(&uri);
        let mut document = Document { uri, version: Some(version), ..Document::new(path, text) };
        if !is_named_as_source(&document.path) && language_id == Language::Subx.name() {
            document.name += ".subx";
        }
        document
    }

    pub fn edited(&self, changes: Vec<ContentChange>, version: i32) -> Self {
        let mut rope = self.rope().clone();
        for change in changes {
            let Some(range) = change.range else {
                rope = Rope::from_str(&change.text);
                continue;
            };
            let (start, end) = (character_at(&rope, range.start), character_at(&rope, range.end));
            rope.remove(start.min(end)..end.max(start));
            rope.insert(start.min(end), &change.text);
        }
        Document {
            path: self.path.clone(),
            uri: self.uri.clone(),
            version: Some(version),
            text: String::from(&rope),
            name: self.name.clone(),
            rope: rope.into(),
            is_start: OnceCell::new(),
        }
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.text)
    }

    pub fn is_start(&self) -> bool {
        *self.is_start.get_or_init(|| is_start_file(self.source()))
    }

    fn rope(&self) -> &Rope {
        self.rope.get_or_init(|| Rope::from_str(&self.text))
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.rope().char_to_byte(character_at(self.rope(), position)) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let rope = self.rope();
        let character = rope.byte_to_char(rope.len_bytes().min(offset as usize));
        let line = rope.char_to_line(character);
        let units = rope.char_to_utf16_cu(character) - rope.char_to_utf16_cu(rope.line_to_char(line));
        Position { line: line as u32, character: units as u32 }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.range(span) }
    }
}

/// A position past the end of its line, or of the text, is that end. One inside a character is its start.
fn character_at(rope: &Rope, position: Position) -> usize {
    let Some(line) = rope.get_line(position.line as usize) else { return rope.len_chars() };
    let line_end = line.chars_at(line.len_chars()).reversed().take_while(|&last| matches!(last, '\n' | '\r')).count();
    let units = (line.len_utf16_cu() - line_end).min(position.character as usize);
    rope.line_to_char(position.line as usize) + line.utf16_cu_to_char(units)
}
