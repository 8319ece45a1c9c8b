//! A small editor for the tests: it talks to `mu lsp` over stdio, and shows the answers as text.

use crate::support::{MU, PATIENCE, Scratch};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

/// Every test has a space and more than ASCII in its paths.
const FOLDER: &str = "my prögram #1";

pub struct Client {
    pub scratch: Scratch,
    /// The answer to `initialize`.
    pub introduction: Value,
    /// Those that the server has made.
    pub requests: Vec<Value>,
    server: Child,
    messages: Receiver<Value>,
    last_id: i64,
    /// The text and version of each open file.
    open: HashMap<PathBuf, (String, i64)>,
    /// The latest that was published for each URI.
    reports: HashMap<String, Value>,
}

impl Client {
    /// Writes the files, and starts a server for an editor that understands all that it can send.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let markdown = ["markdown"];
        let signatures = json!({"documentationFormat": markdown});
        let capabilities = json!({"textDocument": {
            "rename": {"prepareSupport": true},
            "publishDiagnostics": {"relatedInformation": true},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": {"valueSet": [1]}},
            "completion": {"completionItem": {"documentationFormat": markdown}, "completionItemKind": {"valueSet": [1]}},
            "hover": {"contentFormat": markdown},
            "signatureHelp": {"signatureInformation": signatures},
        }});
        Client::declaring(capabilities, files)
    }

    pub fn declaring(capabilities: Value, files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new();
        files.iter().for_each(|(name, text)| scratch.write(&format!("{FOLDER}/{name}"), text));
        let mut command = Command::new(MU);
        command.arg("lsp").env("XDG_CACHE_HOME", scratch.path("cache")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut output) {
                let _ = sender.send(message);
            }
        });
        let mut client = Client {
            scratch,
            introduction: Value::Null,
            requests: Vec::new(),
            server,
            messages,
            last_id: 0,
            open: HashMap::new(),
            reports: HashMap::new(),
        };
        client.introduction = client.request("initialize", json!({"capabilities": capabilities}));
        client.notify("initialized", json!({}));
        client
    }

    /// `name` may be absolute.
    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path(FOLDER).join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        let escape = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02x}"),
        };
        format!("file://{}", self.path(name).as_os_str().as_encoded_bytes().iter().map(escape).collect::<String>())
    }

    pub fn text(&self, name: &str) -> String {
        let on_disk = || fs::read_to_string(self.path(name)).unwrap().trim_start_matches('\u{feff}').to_owned();
        self.open.get(&self.path(name)).map_or_else(on_disk, |(text, _)| text.clone())
    }

    fn send(&mut self, message: &Value) {
        self.server.stdin.as_mut().unwrap().write_all(frame(&message.to_string()).as_bytes()).unwrap();
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server has stopped");
        if message["method"] == "textDocument/publishDiagnostics" {
            self.reports.insert(message["params"]["uri"].as_str().unwrap().to_owned(), message["params"].clone());
        } else if message.get("method").and(message.get("id")).is_some() {
            self.requests.push(message.clone());
        }
        message
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// Returns the result, or the error's message.
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.last_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                return message["error"]["message"]
                    .as_str()
                    .map(str::to_owned)
                    .map_or(Ok(message["result"].take()), Err);
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    pub fn open(&mut self, name: &str) {
        self.set(name, &self.text(name));
    }

    /// Opens the file with this text, or changes it to that, without saving.
    pub fn set(&mut self, name: &str, text: &str) {
        if self.open.contains_key(&self.path(name)) {
            return self.change(name, json!({"text": text}), text.to_owned());
        }
        self.open.insert(self.path(name), (text.to_owned(), 1));
        let document = json!({"uri": self.uri(name), "languageId": "", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// Replaces the first `old` by `new`, and sends only that.
    pub fn edit(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        let start = text.find(old).unwrap();
        let range = json!({"start": position(&text, start), "end": position(&text, start + old.len())});
        self.change(name, json!({"range": range, "text": new}), text.replacen(old, new, 1));
    }

    fn change(&mut self, name: &str, change: Value, text: String) {
        let version = self.open[&self.path(name)].1 + 1;
        self.open.insert(self.path(name), (text, version));
        let document = json!({"uri": self.uri(name), "version": version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
    }

    pub fn close(&mut self, name: &str) {
        self.open.remove(&self.path(name));
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// Waits for a report on the file as it now is that has not been taken yet.
    pub fn report(&mut self, name: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(name), json!(self.open.get(&self.path(name)).map(|(_, version)| version)));
        loop {
            match self.reports.remove(&uri).filter(|report| report["version"] == version) {
                Some(report) => return report["diagnostics"].as_array().unwrap().clone(),
                None => _ = self.receive(),
            }
        }
    }

    /// The next report, as `code at guilty-word`.
    pub fn problems(&mut self, name: &str) -> Vec<String> {
        let text = self.text(name);
        let show = |it: &Value| format!("{} at {}", it["code"].as_str().unwrap(), &text[offsets(&text, &it["range"])]);
        self.report(name).iter().map(show).collect()
    }

    /// The parameters for a cursor where `|` stands in `context`, which is a part of the file.
    pub fn at(&self, name: &str, context: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&context.replace('|', "")).unwrap_or_else(|| panic!("{name} lacks {context}"));
        json!({"textDocument": {"uri": self.uri(name)}, "position": position(&text, start + context.find('|').unwrap())})
    }

    pub fn ask(&mut self, question: &str, name: &str, context: &str) -> Value {
        self.request(&format!("textDocument/{question}"), self.at(name, context))
    }

    /// As `FILE: LINE`, with the range in brackets.
    pub fn show(&self, location: &Value) -> String {
        let path = path_of(location["uri"].as_str().unwrap());
        let text = self.text(path.to_str().unwrap());
        let range = offsets(&text, &location["range"]);
        let (before, after) = (text[..range.start].rsplit('\n').next(), text[range.end..].split('\n').next());
        let line = format!("{}[{}]{}", before.unwrap(), &text[range], after.unwrap());
        format!("{}: {}", path.file_name().unwrap().display(), line.trim())
    }

    pub fn definition(&mut self, name: &str, context: &str) -> String {
        let location = self.ask("definition", name, context);
        if location.is_null() { "nowhere".to_owned() } else { self.show(&location) }
    }

    pub fn references(&mut self, name: &str, context: &str) -> Vec<String> {
        let mut params = self.at(name, context);
        params["context"] = json!({"includeDeclaration": true});
        let locations = self.request("textDocument/references", params);
        let mut shown: Vec<_> = locations.as_array().unwrap().iter().map(|location| self.show(location)).collect();
        shown.sort_by_key(|line| line.split(':').next().map(str::to_owned));
        shown
    }

    pub fn hover(&mut self, name: &str, context: &str) -> String {
        self.ask("hover", name, context)["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// What is offered where `|` stands in `text`, which becomes the file's.
    pub fn completions(&mut self, name: &str, text: &str) -> Vec<String> {
        self.set(name, &text.replace('|', ""));
        let items = self.ask("completion", name, text);
        items.as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    /// Makes the edits in the files on disk, which must not be open.
    pub fn rename(&mut self, name: &str, context: &str, new_name: &str) -> Result<(), String> {
        let mut params = self.at(name, context);
        params["newName"] = new_name.into();
        for (uri, edits) in self.try_request("textDocument/rename", params)?["changes"].as_object().unwrap() {
            let path = path_of(uri);
            fs::write(&path, edited(&self.text(path.to_str().unwrap()), edits)).unwrap();
        }
        Ok(())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let length: u64 = output.lines().next()?.ok()?.strip_prefix("Content-Length: ")?.parse().ok()?;
    serde_json::from_reader(output.take("\r\n".len() as u64 + length)).ok()
}

pub fn frame(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

pub fn path_of(uri: &str) -> PathBuf {
    url::Url::parse(uri).unwrap().to_file_path().unwrap()
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

fn offsets(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, units] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + String::from_utf16(&text[start..].encode_utf16().take(units).collect::<Vec<_>>()).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}

/// The edits are in order.
pub fn edited(text: &str, edits: &Value) -> String {
    edits.as_array().unwrap().iter().rfold(text.to_owned(), |mut changed, edit| {
        changed.replace_range(offsets(text, &edit["range"]), edit["newText"].as_str().unwrap());
        changed
    })
}
