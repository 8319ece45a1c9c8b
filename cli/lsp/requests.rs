//! One function for each request: it turns a position into an offset, asks the analysis, and turns spans into ranges.
//! An answer holds only what the client has said that it understands.

use super::document::Document;
use super::kinds::{completion_kind, symbol_kind};
use super::programs::{Program, Snapshot, Workspace};
use super::protocol::{self, Answer, Capabilities, ErrorCode, Location, Params, Range, Refusal};
use mu::internal::{Analysis, Item, Language, Mention};
use serde_json::{Map, Value, json};
use std::rc::Rc;
use subx::Span;

/// How the client is to send changes.
const INCREMENTAL: u8 = 2;

/// The answer to `initialize`.
pub fn introduction(client: &Capabilities) -> Value {
    json!({
        "serverInfo": {"name": "mu", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": if client.prepares_renames { json!({"prepareProvider": true}) } else { json!(true) },
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": [".", "/", "%", "*", "("]},
            "signatureHelpProvider": {"triggerCharacters": [" ", ","]},
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
        },
    })
}

struct Request<'a> {
    files: Snapshot<'a>,
    client: &'a Capabilities,
    params: &'a Params,
}

pub fn answer(workspace: &Workspace, client: &Capabilities, method: &str, params: &Params) -> Answer {
    let request = &Request { files: workspace.snapshot(), client, params };
    match method {
        "textDocument/definition" => definition(request),
        "textDocument/references" => references(request),
        "textDocument/documentHighlight" => highlights(request),
        "textDocument/prepareRename" => prepare_rename(request),
        "textDocument/rename" => rename(request),
        "textDocument/hover" => hover(request),
        "textDocument/completion" => completion(request),
        "textDocument/signatureHelp" => signature_help(request),
        "textDocument/documentSymbol" => symbols(request),
        "textDocument/formatting" => formatting(request),
        _ => Err(ErrorCode::MethodNotFound.because(format!("`mu lsp` does not answer `{method}`"))),
    }
}

impl Request<'_> {
    fn document(&self) -> Answer<Rc<Document>> {
        let uri = self.params.uri()?;
        let unknown = || ErrorCode::InvalidParams.because(format!("`{uri}` is not open and cannot be read"));
        self.files.document(&protocol::path_of(uri)).ok_or_else(unknown)
    }

    fn cursor(&self) -> Answer<Cursor> {
        let document = self.document()?;
        let offset = document.offset(self.params.get("/position")?);
        Ok(Cursor::new(self.files.program_of(&document), &document, offset))
    }
}

/// A place in a program.
struct Cursor {
    program: Rc<Program>,
    file: u32,
    offset: u32,
}

impl Cursor {
    fn new(program: Rc<Program>, document: &Document, offset: u32) -> Self {
        Cursor { file: program.number_of(&document.path).unwrap_or_default(), program, offset }
    }

    fn range(&self, span: Span) -> Range {
        self.program.files[span.file as usize].range(span)
    }

    /// Asks about the name here, if there is one.
    fn ask<T>(&self, question: impl FnOnce(&Analysis, Mention) -> T) -> Option<T> {
        let analysis = self.program.analyze();
        analysis.mention_at(self.file, self.offset).map(|mention| question(&analysis, mention))
    }

    /// This cursor, and one on the same name's definition in each other program that has it.
    fn in_every_program(self, files: &Snapshot) -> Vec<Cursor> {
        let origin = self.ask(|_, mention| mention).filter(|mention| !mention.is_local()).map(|mention| mention.origin);
        let mut cursors = Vec::new();
        if let Some(origin) = origin.filter(|origin| self.program.is_own(origin.file)) {
            let document = &self.program.files[origin.file as usize];
            let others = files.programs_with(document).into_iter().filter(|other| !Rc::ptr_eq(other, &self.program));
            cursors.extend(others.map(|program| Cursor::new(program, document, origin.start)));
        }
        cursors.insert(0, self);
        cursors
    }
}

/// Sorts them, and drops those that several programs gave.
fn distinct(mut locations: Vec<Location>) -> Vec<Location> {
    locations.sort();
    locations.dedup();
    locations
}

/// The analysis writes Markdown, which reads as plain text once its fences are gone.
fn markup(markdown: &str, is_understood: bool) -> Value {
    if is_understood {
        return json!({"kind": "markdown", "value": markdown});
    }
    let lines: Vec<_> = markdown.lines().filter(|line| !line.starts_with("```")).collect();
    json!({"kind": "plaintext", "value": lines.join("\n")})
}

fn text_edit(range: Range, text: &str) -> Value {
    json!({"range": range, "newText": text})
}

fn definition(request: &Request) -> Answer {
    let cursor = request.cursor()?;
    Ok(json!(cursor.ask(|_, mention| cursor.program.location(mention.definition()))))
}

fn references(request: &Request) -> Answer {
    let wants_declaration: bool = request.params.get("/context/includeDeclaration")?;
    let mut locations = Vec::new();
    for cursor in request.cursor()?.in_every_program(&request.files) {
        let mut mentions = cursor.ask(|analysis, mention| analysis.references(mention)).unwrap_or_default();
        mentions.retain(|mention| wants_declaration || !mention.is_declaration());
        locations.extend(mentions.iter().map(|mention| cursor.program.location(mention.span)));
    }
    Ok(json!(distinct(locations)))
}

fn highlights(request: &Request) -> Answer {
    let cursor = request.cursor()?;
    let highlight = |mention: Mention| json!({"range": cursor.range(mention.span)});
    let found = cursor.ask(|analysis, mention| analysis.references_in(cursor.file, mention).map(highlight).collect());
    Ok(found.unwrap_or_default())
}

fn cannot_rename(reason: String) -> Refusal {
    ErrorCode::RequestFailed.because(format!("cannot rename: {reason}"))
}

fn prepare_rename(request: &Request) -> Answer {
    let cursor = request.cursor()?;
    let name = cursor.ask(|analysis, mention| analysis.places_to_rename(mention).map(|_| mention.span));
    Ok(json!(name.transpose().map_err(cannot_rename)?.map(|span| cursor.range(span))))
}

fn rename(request: &Request) -> Answer {
    let new_name: &str = request.params.get("/newName")?;
    let mut locations = Vec::new();
    for cursor in request.cursor()?.in_every_program(&request.files) {
        let places = cursor.ask(|analysis, mention| {
            let places = analysis.places_to_rename(mention)?;
            analysis.check_rename(&places, new_name).map(|()| places)
        });
        let places = places.unwrap_or(Err("there is no declared name here".to_owned())).map_err(cannot_rename)?;
        locations.extend(places.into_iter().map(|span| cursor.program.location(span)));
    }
    let mut changes = Map::new();
    for in_file in distinct(locations).chunk_by(|left, right| left.uri == right.uri) {
        let edits = in_file.iter().map(|location| text_edit(location.range, new_name));
        changes.insert(in_file[0].uri.clone(), edits.collect());
    }
    Ok(json!({"changes": changes}))
}

fn hover(request: &Request) -> Answer {
    let cursor = request.cursor()?;
    let Some((word, text)) = cursor.program.analyze().hover(cursor.file, cursor.offset) else { return Ok(Value::Null) };
    Ok(json!({"contents": markup(&text, request.client.markdown_in_hover), "range": cursor.range(word)}))
}

fn completion(request: &Request) -> Answer {
    let cursor = request.cursor()?;
    let Some((typed, offers)) = cursor.program.analyze().complete(cursor.file, cursor.offset) else {
        return Ok(Value::Null);
    };
    let range = cursor.range(typed);
    let mut items = Vec::new();
    for offer in offers {
        let mut item = json!({"label": offer.text, "kind": completion_kind(offer.kind, request.client) as u8});
        item["textEdit"] = text_edit(range, &offer.text);
        if let Some(detail) = offer.detail {
            item["detail"] = detail.into();
        }
        if let Some(comment) = offer.comment {
            item["documentation"] = markup(&comment, request.client.markdown_in_completion);
        }
        items.push(item);
    }
    Ok(items.into())
}

fn signature_help(request: &Request) -> Answer {
    let cursor = request.cursor()?;
    let Some(call) = cursor.program.analyze().signature(cursor.file, cursor.offset) else { return Ok(Value::Null) };
    let mut parameters = Vec::new();
    let mut searched = 0;
    for text in &call.parameters {
        // By its text alone, a client would find `a: int` in `area: int`.
        let start = call.header[searched..].find(text.as_str()).filter(|_| request.client.parameter_offsets);
        let label = match start {
            Some(start) => {
                searched += start + text.len();
                json!([searched - text.len(), searched].map(|end| call.header[..end].encode_utf16().count()))
            }
            None => json!(text),
        };
        parameters.push(json!({"label": label}));
    }
    let mut signature = json!({"label": call.header, "parameters": parameters});
    if let Some(comment) = call.comment {
        signature["documentation"] = markup(&comment, request.client.markdown_in_signature);
    }
    // Past the end, a client would mark the first.
    let active = call.position.min(parameters.len().saturating_sub(1));
    Ok(json!({"signatures": [signature], "activeSignature": 0, "activeParameter": active}))
}

fn symbols(request: &Request) -> Answer {
    let document = request.document()?;
    let items = Analysis::new(vec![document.source()], 1).outline(0);
    if request.client.nested_symbols {
        return Ok(items.iter().map(|item| nested_symbol(&document, request.client, item)).collect());
    }
    let mut flat = Vec::new();
    flatten_symbols(&document, request.client, &items, None, &mut flat);
    Ok(flat.into())
}

fn nested_symbol(document: &Document, client: &Capabilities, item: &Item) -> Value {
    json!({
        "name": item.name,
        "detail": item.heading,
        "kind": symbol_kind(item.kind, client) as u8,
        "range": document.range(item.extent),
        "selectionRange": document.range(item.span),
        "children": item.children.iter().map(|child| nested_symbol(document, client, child)).collect::<Value>(),
    })
}

fn flatten_symbols(
    document: &Document,
    client: &Capabilities,
    items: &[Item],
    parent: Option<&str>,
    flat: &mut Vec<Value>,
) {
    for item in items {
        let kind = symbol_kind(item.kind, client) as u8;
        let mut symbol = json!({"name": item.name, "kind": kind, "location": document.location(item.extent)});
        if let Some(parent) = parent {
            symbol["containerName"] = parent.into();
        }
        flat.push(symbol);
        flatten_symbols(document, client, &item.children, Some(&item.name), flat);
    }
}

/// A file that cannot be parsed gets no edits: its diagnostics say why.
fn formatting(request: &Request) -> Answer {
    let document = request.document()?;
    let source = document.source();
    let formatted = mu::internal::format(source.text, Language::of_file(source.name)).output;
    Ok(formatted.map(|formatted| edits(&document, &String::from_utf8_lossy(&formatted))).into())
}

/// Edits only the lines that change, so that the cursor and the editor's marks stay where they are. The formatter
/// keeps every line that is not blank, which pairs them up.
fn edits(document: &Document, formatted: &str) -> Vec<Value> {
    let (mut edits, mut start) = (Vec::new(), 0);
    let mut wanted = formatted.split_inclusive('\n').peekable();
    let is_blank = |line: &str| line.bytes().all(|byte| b" \t\r\n,".contains(&byte));
    for line in document.text.split_inclusive('\n') {
        let mut new = wanted.next_if(|new| !is_blank(line) || is_blank(new)).unwrap_or_default().to_owned();
        let span = Span { file: 0, start, end: start + line.len() as u32 };
        if span.end as usize == document.text.len() {
            new.extend(&mut wanted);
        }
        if new != line {
            edits.push(text_edit(document.range(span), &new));
        }
        start = span.end;
    }
    edits
}
