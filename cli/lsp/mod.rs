//! `mu lsp`: the language server. This file holds the conversation; `mu::internal::Analysis` has the answers.
//!
//! Requests are answered one by one, in order. Diagnostics wait until no message does, so fast typing never queues them.

mod diagnostics;
mod document;
mod kinds;
mod library;
mod programs;
mod protocol;
mod requests;
mod transport;

use self::document::Document;
use self::programs::Workspace;
use self::protocol::{Answer, Capabilities, ErrorCode, Params};
use self::transport::{Incoming, Transport};
use anyhow::{Result, bail};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

const WATCHED_FILES_CHANGED: &str = "workspace/didChangeWatchedFiles";
const PUBLISH_DIAGNOSTICS: &str = "textDocument/publishDiagnostics";
/// The type of a message for the editor's log.
const WARNING: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    transport: Transport,
    stage: Stage,
    client: Capabilities,
    workspace: Workspace,
    /// The files that have changed since diagnostics were last sent.
    changed: BTreeSet<PathBuf>,
}

pub fn serve() -> Result<()> {
    let mut server = Server {
        transport: Transport::on_stdio()?,
        stage: Stage::Starting,
        client: Capabilities::default(),
        workspace: Workspace::new(),
        changed: BTreeSet::new(),
    };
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
            Incoming::Garbled { id, refusal } => server.transport.reply(id, Err(refusal))?,
            Incoming::Request { id, method, params } => {
                let answer = server.answer(&method, &params);
                server.transport.reply(id, answer)?;
            }
            Incoming::Notification { method, .. } if method == "exit" => break,
            Incoming::Notification { method, params } => server.notification(&method, &params)?,
            Incoming::Response => {}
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
    fn answer(&mut self, method: &str, params: &Params) -> Answer {
        match (self.stage, method) {
            (Stage::Starting, "initialize") => {
                self.stage = Stage::Serving;
                self.client = Capabilities::of(params);
                Ok(requests::introduction(&self.client))
            }
            (Stage::Starting, _) => Err(ErrorCode::ServerNotInitialized.because("`initialize` comes first")),
            (Stage::ShutDown, _) => Err(ErrorCode::InvalidRequest.because("the server has shut down")),
            (Stage::Serving, "initialize") => Err(ErrorCode::InvalidRequest.because("`initialize` comes once")),
            (Stage::Serving, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Serving, _) => shielded(|| requests::answer(&self.workspace, &self.client, method, params))
                .unwrap_or_else(|| Err(ErrorCode::InternalError.because("this is a bug in `mu lsp`"))),
        }
    }

    fn notification(&mut self, method: &str, params: &Params) -> Result<()> {
        if self.stage != Stage::Serving {
            return Ok(());
        }
        if let Err(refusal) = self.note_changes(method, params) {
            let message = format!("ignored `{method}`: {}", refusal.message);
            return self.transport.notify("window/logMessage", json!({"type": WARNING, "message": message}));
        }
        match (method, params.uri()) {
            ("initialized", _) if self.client.registers_watchers => self.watch_sources(),
            ("textDocument/didClose", Ok(uri)) => {
                self.transport.notify(PUBLISH_DIAGNOSTICS, json!({"uri": uri, "diagnostics": []}))
            }
            _ => Ok(()),
        }
    }

    fn note_changes(&mut self, method: &str, params: &Params) -> Answer<()> {
        match method {
            "textDocument/didOpen" => {
                self.changed.insert(self.workspace.open(Document::opened(params.get("/textDocument")?)));
            }
            "textDocument/didChange" => {
                let document = self.workspace.opened(params.uri()?);
                let document = document.ok_or_else(|| ErrorCode::InvalidParams.because("it is not open"))?;
                let edited = document.edited(params.get("/contentChanges")?, params.get("/textDocument/version")?);
                self.changed.insert(self.workspace.open(edited));
            }
            "textDocument/didClose" => {
                self.workspace.close(params.uri()?);
                self.recheck_all();
            }
            "textDocument/didSave" | WATCHED_FILES_CHANGED => self.recheck_all(),
            _ => {}
        }
        Ok(())
    }

    /// A client reports changes on disk only once it is asked to.
    fn watch_sources(&self) -> Result<()> {
        let options = json!({"watchers": [{"globPattern": "**/*.mu"}, {"globPattern": "**/*.subx"}]});
        let registration = json!({"id": "sources", "method": WATCHED_FILES_CHANGED, "registerOptions": options});
        self.transport.request("client/registerCapability", json!({"registrations": [registration]}))
    }

    fn recheck_all(&mut self) {
        self.changed.extend(self.workspace.open_documents().map(|document| document.path.clone()));
    }

    fn publish_diagnostics(&mut self) -> Result<()> {
        let changed = std::mem::take(&mut self.changed);
        if changed.is_empty() || self.stage != Stage::Serving {
            return Ok(());
        }
        let reports = shielded(|| diagnostics::after_changes(&self.workspace, &self.client, &changed));
        reports.into_iter().flatten().try_for_each(|report| self.transport.notify(PUBLISH_DIAGNOSTICS, report))
    }
}
