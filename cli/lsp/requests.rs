//! One function for each request: it turns a position into an offset, asks the analysis, and turns spans into ranges.

use super::document::Document;
use super::programs::{Program, Snapshot, Workspace};
use super::{Answer, refusal, uri};
use lsp_server::ErrorCode;
use lsp_types::request::{self as asked, Request};
use lsp_types::*;
use mu::internal::{Analysis, Item, Kind, Language, Mention};
use serde_json::{Value, json};
use std::rc::Rc;
use subx::Span;

/// The answer to `initialize`.
pub fn introduction() -> Value {
    json!({
        "serverInfo": {"name": "mu", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": PositionEncodingKind::UTF16,
            "textDocumentSync": {"openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": true},
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": {"prepareProvider": true},
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": [".", "/", "%", "*", "("]},
            "signatureHelpProvider": {"triggerCharacters": [" ", ","]},
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
        },
    })
}

pub fn answer(workspace: &Workspace, method: &str, params: Value) -> Answer {
    let files = &workspace.snapshot();
    match method {
        asked::GotoDefinition::METHOD => run::<asked::GotoDefinition>(files, params, definition),
        asked::References::METHOD => run::<asked::References>(files, params, references),
        asked::DocumentHighlightRequest::METHOD => run::<asked::DocumentHighlightRequest>(files, params, highlights),
        asked::PrepareRenameRequest::METHOD => run::<asked::PrepareRenameRequest>(files, params, prepare_rename),
        asked::Rename::METHOD => run::<asked::Rename>(files, params, rename),
        asked::HoverRequest::METHOD => run::<asked::HoverRequest>(files, params, hover),
        asked::Completion::METHOD => run::<asked::Completion>(files, params, completion),
        asked::SignatureHelpRequest::METHOD => run::<asked::SignatureHelpRequest>(files, params, signature_help),
        asked::DocumentSymbolRequest::METHOD => run::<asked::DocumentSymbolRequest>(files, params, symbols),
        asked::Formatting::METHOD => run::<asked::Formatting>(files, params, formatting),
        _ => Err(refusal(ErrorCode::MethodNotFound, format!("`mu lsp` does not answer `{method}`"))),
    }
}

fn run<R: Request>(files: &Snapshot, params: Value, handler: fn(&Snapshot, R::Params) -> Answer<R::Result>) -> Answer {
    let params = serde_json::from_value(params).map_err(|error| refusal(ErrorCode::InvalidParams, error))?;
    serde_json::to_value(handler(files, params)?).map_err(|error| refusal(ErrorCode::InternalError, error))
}

fn find(files: &Snapshot, uri: &Uri) -> Answer<Rc<Document>> {
    let unknown = || refusal(ErrorCode::InvalidParams, format!("`{}` is not open and cannot be read", uri.as_str()));
    files.document(&uri::to_path(uri)).ok_or_else(unknown)
}

/// A place in a program.
struct Cursor {
    program: Program,
    file: u32,
    offset: u32,
}

impl Cursor {
    fn new(files: &Snapshot, at: &TextDocumentPositionParams) -> Answer<Self> {
        let document = find(files, &at.text_document.uri)?;
        Ok(Cursor::in_program(files.program_of(&document), &document, document.offset(at.position)))
    }

    fn in_program(program: Program, document: &Document, offset: u32) -> Self {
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
            let others = files.programs_with(document).into_iter().filter(|other| !other.is_same(&self.program));
            cursors.extend(others.map(|program| Cursor::in_program(program, document, origin.start)));
        }
        cursors.insert(0, self);
        cursors
    }
}

/// Sorts them, and drops those that several programs gave.
fn distinct(mut locations: Vec<Location>) -> Vec<Location> {
    locations.sort_by(|left, right| (&left.uri, left.range.start).cmp(&(&right.uri, right.range.start)));
    locations.dedup();
    locations
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn definition(files: &Snapshot, params: GotoDefinitionParams) -> Answer<Option<GotoDefinitionResponse>> {
    let cursor = Cursor::new(files, &params.text_document_position_params)?;
    Ok(cursor.ask(|_, mention| cursor.program.location(mention.definition()).into()))
}

fn references(files: &Snapshot, params: ReferenceParams) -> Answer<Option<Vec<Location>>> {
    let mut locations = Vec::new();
    for cursor in Cursor::new(files, &params.text_document_position)?.in_every_program(files) {
        let mut mentions = cursor.ask(|analysis, mention| analysis.references(mention)).unwrap_or_default();
        mentions.retain(|mention| params.context.include_declaration || !mention.is_declaration());
        locations.extend(mentions.iter().map(|mention| cursor.program.location(mention.span)));
    }
    Ok(Some(distinct(locations)))
}

fn highlights(files: &Snapshot, params: DocumentHighlightParams) -> Answer<Option<Vec<DocumentHighlight>>> {
    let cursor = Cursor::new(files, &params.text_document_position_params)?;
    let highlight = |mention: Mention| DocumentHighlight { range: cursor.range(mention.span), kind: None };
    Ok(cursor.ask(|analysis, mention| analysis.references_in(cursor.file, mention).map(highlight).collect()))
}

fn cannot_rename(reason: String) -> lsp_server::ResponseError {
    refusal(ErrorCode::RequestFailed, format!("cannot rename: {reason}"))
}

fn prepare_rename(files: &Snapshot, at: TextDocumentPositionParams) -> Answer<Option<PrepareRenameResponse>> {
    let cursor = Cursor::new(files, &at)?;
    let name = cursor.ask(|analysis, mention| analysis.places_to_rename(mention).map(|_| mention.span));
    Ok(name.transpose().map_err(cannot_rename)?.map(|span| PrepareRenameResponse::Range(cursor.range(span))))
}

fn rename(files: &Snapshot, params: RenameParams) -> Answer<Option<WorkspaceEdit>> {
    let mut locations = Vec::new();
    for cursor in Cursor::new(files, &params.text_document_position)?.in_every_program(files) {
        let places = cursor.ask(|analysis, mention| {
            let places = analysis.places_to_rename(mention)?;
            analysis.check_rename(&places, &params.new_name).map(|()| places)
        });
        let places = places.unwrap_or(Err("there is no declared name here".to_owned())).map_err(cannot_rename)?;
        locations.extend(places.into_iter().map(|span| cursor.program.location(span)));
    }
    let locations = distinct(locations);
    let edit = |location: &Location| TextEdit::new(location.range, params.new_name.clone());
    let by_file = locations.chunk_by(|left, right| left.uri == right.uri);
    Ok(Some(WorkspaceEdit::new(by_file.map(|all| (all[0].uri.clone(), all.iter().map(edit).collect())).collect())))
}

fn hover(files: &Snapshot, params: HoverParams) -> Answer<Option<Hover>> {
    let cursor = Cursor::new(files, &params.text_document_position_params)?;
    let found = cursor.program.analyze().hover(cursor.file, cursor.offset);
    Ok(found
        .map(|(word, text)| Hover { contents: HoverContents::Markup(markdown(text)), range: Some(cursor.range(word)) }))
}

fn completion(files: &Snapshot, params: CompletionParams) -> Answer<Option<CompletionResponse>> {
    let cursor = Cursor::new(files, &params.text_document_position)?;
    let Some((typed, offers)) = cursor.program.analyze().complete(cursor.file, cursor.offset) else { return Ok(None) };
    let range = cursor.range(typed);
    let items = offers.into_iter().map(|offer| CompletionItem {
        text_edit: Some(TextEdit::new(range, offer.text.clone()).into()),
        label: offer.text,
        kind: Some(kinds(offer.kind).0),
        detail: offer.detail,
        documentation: offer.comment.map(|comment| Documentation::MarkupContent(markdown(comment))),
        ..Default::default()
    });
    Ok(Some(CompletionResponse::Array(items.collect())))
}

fn signature_help(files: &Snapshot, params: SignatureHelpParams) -> Answer<Option<SignatureHelp>> {
    let cursor = Cursor::new(files, &params.text_document_position_params)?;
    let Some(call) = cursor.program.analyze().signature(cursor.file, cursor.offset) else { return Ok(None) };
    let parameter = |text| ParameterInformation { label: ParameterLabel::Simple(text), documentation: None };
    let signature = SignatureInformation {
        label: call.header,
        documentation: call.comment.map(|comment| Documentation::MarkupContent(markdown(comment))),
        parameters: Some(call.parameters.into_iter().map(parameter).collect()),
        active_parameter: None,
    };
    let active_parameter = Some(call.position as u32);
    Ok(Some(SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }))
}

fn symbols(files: &Snapshot, params: DocumentSymbolParams) -> Answer<Option<DocumentSymbolResponse>> {
    let document = find(files, &params.text_document.uri)?;
    let items = Analysis::new(vec![document.source()], 1).outline(0);
    Ok(Some(DocumentSymbolResponse::Nested(items.into_iter().map(|item| symbol(&document, item)).collect())))
}

#[expect(deprecated, reason = "the field `deprecated` has to be given")]
fn symbol(document: &Document, item: Item) -> DocumentSymbol {
    DocumentSymbol {
        name: item.name,
        detail: Some(item.heading),
        kind: kinds(item.kind).1,
        tags: None,
        deprecated: None,
        range: document.range(item.extent),
        selection_range: document.range(item.span),
        children: Some(item.children.into_iter().map(|child| symbol(document, child)).collect()),
    }
}

fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        Kind::Function | Kind::Label => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Kind::Record | Kind::Type => (CompletionItemKind::STRUCT, SymbolKind::STRUCT),
        Kind::Field => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Kind::Constant => (CompletionItemKind::CONSTANT, SymbolKind::CONSTANT),
        Kind::Variable | Kind::Register => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
        Kind::Block => (CompletionItemKind::REFERENCE, SymbolKind::KEY),
        Kind::Keyword => (CompletionItemKind::KEYWORD, SymbolKind::KEY),
        Kind::Operation => (CompletionItemKind::OPERATOR, SymbolKind::OPERATOR),
    }
}

/// A file that cannot be parsed gets no edits: its diagnostics say why.
fn formatting(files: &Snapshot, params: DocumentFormattingParams) -> Answer<Option<Vec<TextEdit>>> {
    let document = find(files, &params.text_document.uri)?;
    let source = document.source();
    let formatted = mu::internal::format(source.text, Language::of_file(source.name)).output;
    Ok(formatted.map(|formatted| edits(&document, &String::from_utf8_lossy(&formatted))))
}

/// Edits only the lines that change, so that the cursor and the editor's marks stay where they are. The formatter
/// keeps every line that is not blank, which pairs them up.
fn edits(document: &Document, formatted: &str) -> Vec<TextEdit> {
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
            edits.push(TextEdit::new(document.range(span), new));
        }
        start = span.end;
    }
    edits
}
