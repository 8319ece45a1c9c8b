//! JSON-RPC on stdin and stdout. A frame that holds no message gets an error, and the session goes on.

use super::protocol::{Answer, ErrorCode, Params, Refusal};
use crate::files::output;
use crate::system::streams;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};

pub enum Incoming {
    Request {
        id: Value,
        method: String,
        params: Params,
    },
    Notification {
        method: String,
        params: Params,
    },
    /// To a request of the server's.
    Response,
    Garbled {
        id: Value,
        refusal: Refusal,
    },
    End,
}

pub struct Transport(Receiver<Result<Incoming>>);

impl Transport {
    pub fn on_stdio() -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let read_all = move || {
            let mut stdin = BufReader::new(streams::stdin());
            while let Some(frame) = read_frame(&mut stdin).context("cannot read the editor's message").transpose() {
                let is_in_step = frame.is_ok();
                if sender.send(frame.map(|frame| decode(&frame))).is_err() || !is_in_step {
                    break;
                }
            }
        };
        std::thread::Builder::new().spawn(read_all).context("cannot start a thread")?;
        Ok(Transport(receiver))
    }

    pub fn receive(&self) -> Result<Incoming> {
        self.0.recv().unwrap_or(Ok(Incoming::End))
    }

    /// A message that has already arrived.
    pub fn waiting(&self) -> Option<Result<Incoming>> {
        self.0.try_recv().ok()
    }

    pub fn reply(&self, id: Value, answer: Answer) -> Result<()> {
        match answer {
            Ok(result) => send(json!({"id": id}), "result", result),
            Err(Refusal { code, message }) => {
                send(json!({"id": id}), "error", json!({"code": code as i32, "message": message}))
            }
        }
    }

    pub fn notify(&self, method: &str, params: Value) -> Result<()> {
        send(json!({"method": method}), "params", params)
    }

    /// The server makes each request once and needs no answer, so the method serves as the id.
    pub fn request(&self, method: &str, params: Value) -> Result<()> {
        send(json!({"id": method, "method": method}), "params", params)
    }
}

/// The payload comes apart from the message because `json!` would copy it.
fn send(mut message: Value, key: &str, payload: Value) -> Result<()> {
    message["jsonrpc"] = "2.0".into();
    message[key] = payload;
    let body = message.to_string();
    output::print(format!("Content-Length: {}\r\n\r\n{body}", body.len()))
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
    let mut message: Value = match serde_json::from_slice(frame) {
        Ok(message) => message,
        Err(error) => return Incoming::Garbled { id: Value::Null, refusal: ErrorCode::ParseError.because(error) },
    };
    let is_response = message.get("result").is_some() || message.get("error").is_some();
    let [id, method, params] = ["id", "method", "params"].map(|key| message.get_mut(key).map(Value::take));
    let params = Params(params.unwrap_or_default());
    match (id, method) {
        (Some(id), Some(Value::String(method))) => Incoming::Request { id, method, params },
        (None, Some(Value::String(method))) => Incoming::Notification { method, params },
        (_, None) if is_response => Incoming::Response,
        (id, _) => Incoming::Garbled {
            id: id.unwrap_or_default(),
            refusal: ErrorCode::InvalidRequest.because("this is not a JSON-RPC message"),
        },
    }
}
