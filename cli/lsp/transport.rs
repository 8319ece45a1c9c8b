//! Messages on stdin and stdout. The frames are read here, since `lsp_server`'s reader stops at the first bad message.

use crate::files::output;
use anyhow::{Context, Result, ensure};
use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

pub enum Incoming {
    Message(Message),
    /// A frame that holds no message, and the reply to it.
    Garbled(Value),
    End,
}

pub struct Transport(Receiver<Result<Incoming>>);

impl Transport {
    pub fn on_stdio() -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Some(frame) = read_frame(&mut stdin).context("cannot read the editor's message").transpose() {
                let is_in_step = frame.is_ok();
                if sender.send(frame.map(|frame| decode(&frame))).is_err() || !is_in_step {
                    break;
                }
            }
        });
        Transport(receiver)
    }

    pub fn receive(&self) -> Result<Incoming> {
        self.0.recv().unwrap_or(Ok(Incoming::End))
    }

    /// A message that has already arrived.
    pub fn waiting(&self) -> Option<Result<Incoming>> {
        self.0.try_recv().ok()
    }

    pub fn send(&self, message: impl Into<Message>) -> Result<()> {
        let mut frame = Vec::new();
        message.into().write(&mut frame)?;
        output::print(frame)
    }

    /// For a reply whose id is null, which a `Message` cannot hold.
    pub fn send_json(&self, message: &Value) -> Result<()> {
        let body = message.to_string();
        output::print(format!("Content-Length: {}\r\n\r\n{body}", body.len()))
    }
}

/// Returns nothing at the end of the input. After an error there is no telling where the next frame starts.
fn read_frame(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let Some(line) = input.lines().next().transpose()? else { return Ok(None) };
        if line.is_empty() {
            break;
        }
        let (name, value) = line.split_once(':').context("a header has no colon")?;
        if name.eq_ignore_ascii_case("Content-Length") {
            length = value.trim().parse::<u64>().ok();
        }
    }
    let (length, mut body) = (length.context("it has no valid Content-Length")?, Vec::new());
    ensure!(input.take(length).read_to_end(&mut body)? as u64 == length, "it is shorter than its Content-Length");
    Ok(Some(body))
}

fn decode(frame: &[u8]) -> Incoming {
    serde_json::from_slice(frame).map(Incoming::Message).unwrap_or_else(|_| {
        let (id, code, message) = match serde_json::from_slice::<Value>(frame) {
            Ok(value) => (value["id"].clone(), ErrorCode::InvalidRequest, "this is not a JSON-RPC message".to_owned()),
            Err(error) => (Value::Null, ErrorCode::ParseError, error.to_string()),
        };
        Incoming::Garbled(json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": message}}))
    })
}
