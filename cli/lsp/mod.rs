//! `mu lsp`: the language server. This file holds the conversation; `mu::internal::Analysis` has the answers.
//!
//! Requests are answered one by one, in order. Diagnostics wait until no message does, so fast typing never queues them.

mod diagnostics;
mod document;
mod library;
mod programs;
mod requests;
mod transport;
mod uri;

use self::document::Document;
use self::programs::Workspace;
use self::transport::{Incoming, Transport};
use anyhow::{Result, bail};
use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{LogMessageParams, MessageType, PublishDiagnosticsParams};
use serde_json::{Value, from_value};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    transport: Transport,
    stage: Stage,
    workspace: Workspace,
    /// The files that have changed since diagnostics were last sent.
    changed: Vec<PathBuf>,
}

type Answer<T = Value> = Result<T, ResponseError>;

fn refusal(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

pub fn serve() -> Result<()> {
    let workspace = Workspace::new();
    let mut server =
        Server { transport: Transport::on_stdio(), stage: Stage::Starting, workspace, changed: Vec::new() };
    loop {
        let incoming = match server.transport.waiting() {
            Some(incoming) => incoming,
            None => {
                server.publish_diagnostics()?;
                server.transport.receive()
            }
        };
        match incoming? {
            Incoming::End => return Ok(()),
            Incoming::Garbled(reply) => server.transport.send_json(&reply)?,
            Incoming::Message(Message::Request(request)) => server.request(request)?,
            Incoming::Message(Message::Notification(exit)) if exit.method == told::Exit::METHOD => break,
            Incoming::Message(Message::Notification(notification)) => server.notification(notification)?,
            Incoming::Message(Message::Response(_)) => {}
        }
    }
    if server.stage != Stage::ShutDown {
        bail!("the editor sent `exit` without `shutdown`");
    }
    Ok(())
}

/// A bug in one answer must not end the server. The panic's message is in the editor's log.
fn shielded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Server {
    fn request(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let response_result = match (self.stage, method.as_str()) {
            (Stage::Starting, asked::Initialize::METHOD) => {
                self.stage = Stage::Serving;
                Ok(requests::introduction())
            }
            (Stage::Starting, _) => Err(refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first")),
            (Stage::ShutDown, _) => Err(refusal(ErrorCode::InvalidRequest, "the server has shut down")),
            (_, asked::Initialize::METHOD) => Err(refusal(ErrorCode::InvalidRequest, "`initialize` comes once")),
            (_, asked::Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            _ => shielded(|| requests::answer(&self.workspace, &method, params))
                .unwrap_or_else(|| Err(refusal(ErrorCode::InternalError, "this is a bug in `mu lsp`"))),
        };
        self.transport.send(Response { id, response_result })
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> Result<()> {
        if self.stage == Stage::Serving
            && let Err(error) = self.take_note(&method, params)
        {
            let message = format!("ignored `{method}`: {error}");
            self.tell::<told::LogMessage>(LogMessageParams { typ: MessageType::WARNING, message })?;
        }
        Ok(())
    }

    fn take_note(&mut self, method: &str, params: Value) -> Result<()> {
        match method {
            told::DidOpenTextDocument::METHOD => {
                let opened = from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                self.changed.push(self.workspace.open(Document::opened(opened)));
            }
            told::DidChangeTextDocument::METHOD => {
                let change = from_value::<lsp_types::DidChangeTextDocumentParams>(params)?;
                let Some(document) = self.workspace.opened(&change.text_document.uri) else { bail!("it is not open") };
                let edited = document.edited(change.content_changes, change.text_document.version);
                self.changed.push(self.workspace.open(edited));
            }
            told::DidCloseTextDocument::METHOD => {
                let uri = from_value::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.workspace.close(&uri);
                self.tell::<told::PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None))?;
                self.recheck_all();
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => self.recheck_all(),
            _ => {}
        }
        Ok(())
    }

    fn recheck_all(&mut self) {
        self.changed.extend(self.workspace.open_documents().map(|document| document.path.clone()));
    }

    fn publish_diagnostics(&mut self) -> Result<()> {
        let changed = std::mem::take(&mut self.changed);
        if changed.is_empty() || self.stage != Stage::Serving {
            return Ok(());
        }
        let reports = shielded(|| diagnostics::after_changes(&self.workspace, &changed)).unwrap_or_default();
        reports.into_iter().try_for_each(|report| self.tell::<told::PublishDiagnostics>(report))
    }

    fn tell<N: told::Notification>(&self, params: N::Params) -> Result<()> {
        self.transport.send(Notification::new(N::METHOD.to_owned(), params))
    }
}
