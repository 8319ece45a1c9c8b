//! The parts of LSP 3.17 that the server reads: parameters, the client's capabilities, and the codes of errors.
//!
//! A URI is kept as the client spelled it, since editors differ in what they escape.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};
use url::Url;

#[derive(Clone, Copy)]
pub enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestFailed = -32803,
}

/// Why a request gets no result.
pub struct Refusal {
    pub code: ErrorCode,
    pub message: String,
}

pub type Answer<T = Value> = Result<T, Refusal>;

impl ErrorCode {
    pub fn because(self, message: impl ToString) -> Refusal {
        Refusal { code: self, message: message.to_string() }
    }
}

/// Both count from 0, and a character is a UTF-16 unit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Location {
    pub uri: String,
    pub range: Range,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextDocumentItem {
    pub uri: String,
    pub language_id: String,
    pub version: i32,
    pub text: String,
}

#[derive(Deserialize)]
pub struct ContentChange {
    /// None for the whole text.
    pub range: Option<Range>,
    pub text: String,
}

/// A message's parameters.
pub struct Params(pub Value);

impl Params {
    /// The value at a JSON pointer.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, pointer: &str) -> Answer<T> {
        let value = self.0.pointer(pointer).unwrap_or(&Value::Null);
        T::deserialize(value).map_err(|error| ErrorCode::InvalidParams.because(format!("`{pointer}`: {error}")))
    }

    pub fn uri(&self) -> Answer<&str> {
        self.get("/textDocument/uri")
    }
}

/// What the client has said that it understands. The default is what every client does.
#[derive(Default)]
pub struct Capabilities {
    pub registers_watchers: bool,
    pub prepares_renames: bool,
    pub related_information: bool,
    pub nested_symbols: bool,
    /// A client that lists its kinds promises to cope with any other.
    pub any_symbol_kind: bool,
    pub any_completion_kind: bool,
    pub parameter_offsets: bool,
    pub markdown_in_hover: bool,
    pub markdown_in_completion: bool,
    pub markdown_in_signature: bool,
}

impl Capabilities {
    pub fn of(initialize: &Params) -> Self {
        let at = |path: &str| initialize.0.pointer(&format!("/capabilities/{path}")).unwrap_or(&Value::Null);
        let is_set = |path| at(path) == true;
        // Formats are listed in order of preference.
        let prefers_markdown = |path| at(path)[0] == "markdown";
        Capabilities {
            registers_watchers: is_set("workspace/didChangeWatchedFiles/dynamicRegistration"),
            prepares_renames: is_set("textDocument/rename/prepareSupport"),
            related_information: is_set("textDocument/publishDiagnostics/relatedInformation"),
            nested_symbols: is_set("textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            any_symbol_kind: at("textDocument/documentSymbol/symbolKind/valueSet").is_array(),
            any_completion_kind: at("textDocument/completion/completionItemKind/valueSet").is_array(),
            parameter_offsets: is_set(
                "textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            markdown_in_hover: prefers_markdown("textDocument/hover/contentFormat"),
            markdown_in_completion: prefers_markdown("textDocument/completion/completionItem/documentationFormat"),
            markdown_in_signature: prefers_markdown(
                "textDocument/signatureHelp/signatureInformation/documentationFormat",
            ),
        }
    }
}

/// A URI that names no file, such as that of an unsaved buffer, stands for itself. That path is not absolute.
pub fn path_of(uri: &str) -> PathBuf {
    let file = Url::parse(uri).ok().filter(|url| url.scheme() == "file");
    file.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.into())
}

pub fn uri_of(path: &Path) -> String {
    Url::from_file_path(path).map_or_else(|()| path.display().to_string(), String::from)
}
