//! One file's text, and positions in it. The protocol counts UTF-16 units, and ends a line at LF, CRLF or CR.

use super::uri;
use crate::files::input::is_named_as_source;
use lsp_types::{Location, Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use mu::internal::{Language, is_start_file};
use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use subx::{Source, Span};

#[derive(Clone)]
pub struct Document {
    pub path: PathBuf,
    /// As the editor spells it, if it has the file open.
    pub uri: Uri,
    pub version: Option<i32>,
    pub text: String,
    /// For the compiler, which tells the languages apart by it.
    name: String,
    line_starts: OnceCell<Vec<usize>>,
    is_start: OnceCell<bool>,
}

impl Document {
    pub fn new(path: PathBuf, text: String) -> Self {
        Document::with_uri(uri::from_path(&path), path, text)
    }

    fn with_uri(uri: Uri, path: PathBuf, text: String) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Document { path, uri, version: None, text, name, line_starts: OnceCell::new(), is_start: OnceCell::new() }
    }

    /// As an editor would show it, so without a byte-order mark. Reading a pipe or a device might never end.
    pub fn read(path: &Path) -> Option<Self> {
        let bytes = path.is_file().then(|| fs::read(path).ok())??;
        let text = String::from_utf8_lossy(&bytes);
        Some(Document::new(path.to_owned(), text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned()))
    }

    pub fn opened(TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) -> Self {
        let path = uri::to_path(&uri);
        let mut document = Document { version: Some(version), ..Document::with_uri(uri, path, text) };
        if !is_named_as_source(&document.path) && language_id == Language::Subx.name() {
            document.name += ".subx";
        }
        document
    }

    pub fn edited(&self, changes: Vec<TextDocumentContentChangeEvent>, version: i32) -> Self {
        let mut document = Document { version: Some(version), is_start: OnceCell::new(), ..self.clone() };
        for change in changes {
            let (start, end) = change.range.map_or((0, document.text.len()), |range| {
                (document.offset(range.start) as usize, document.offset(range.end) as usize)
            });
            document.text.replace_range(start.min(end)..end.max(start), &change.text);
            document.line_starts.take();
        }
        document
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.text)
    }

    pub fn is_start(&self) -> bool {
        *self.is_start.get_or_init(|| is_start_file(self.source()))
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let text = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&end| !text[end..].starts_with(b"\r\n"));
            [0].into_iter().chain(ends.map(|end| end + 1)).collect()
        })
    }

    /// A position past the end of its line, or of the text, is that end. One inside a character is its start.
    pub fn offset(&self, position: Position) -> u32 {
        let start = self.line_starts().get(position.line as usize).copied().unwrap_or(self.text.len());
        let mut units = 0;
        let length = self.text[start..].find(|character: char| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        });
        length.map_or(self.text.len(), |length| start + length) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = (0..=offset as usize).rfind(|&offset| self.text.is_char_boundary(offset)).unwrap_or(0);
        let line = self.line_starts().partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.text[self.line_starts()[line]..offset].encode_utf16().count() as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }
}
