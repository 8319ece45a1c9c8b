//! The server outlives bad messages and any text, and ends as the protocol says.

use super::SHAPES;
use super::client::{Client, frame, position};
use crate::support::{Scratch, errors, stdout};
use assert_cmd::Command;
use serde_json::{Value, json};

const INITIALIZE: &str = r#"{"id": 0, "method": "initialize", "params": {"capabilities": {}}}"#;
const SHUTDOWN: &str = r#"{"id": "last", "method": "shutdown"}"#;
const EXIT: &str = r#"{"method": "exit"}"#;

fn server(scratch: &Scratch, input: String) -> Command {
    let mut command = scratch.mu(&["lsp"]);
    command.env("XDG_CACHE_HOME", scratch.path("cache")).write_stdin(input);
    command
}

#[test]
fn each_bad_message_gets_its_error_and_the_session_goes_on() {
    let hover = |id: u32, uri: &str| {
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": 0, "character": 0}});
        json!({"id": id, "method": "textDocument/hover", "params": params}).to_string()
    };
    let messages = [
        &hover(1, "file:///a.mu"),
        INITIALIZE,
        INITIALIZE,
        "{not json",
        "[]",
        r#"{"id": 2}"#,
        r#"{"id": 3, "method": "no/such"}"#,
        r#"{"id": 4, "method": "textDocument/hover", "params": {"position": -1}}"#,
        &hover(5, "file:///no/such.mu"),
        &hover(6, "not a uri"),
        r#"{"method": "textDocument/didOpen", "params": 7}"#,
        r#"{"method": "$/cancelRequest", "params": {"id": 5}}"#,
        SHUTDOWN,
        &hover(7, "file:///a.mu"),
        EXIT,
    ];
    let output = stdout(&mut server(&Scratch::new(), messages.map(frame).concat()));
    let replies = output.split("Content-Length: ").skip(1).map(|frame| {
        let reply: Value = serde_json::from_str(frame.split_once("\r\n\r\n").unwrap().1).unwrap();
        reply["method"].as_str().map_or_else(|| format!("{} {}", reply["id"], reply["error"]["code"]), str::to_owned)
    });
    assert_eq!(
        replies.collect::<Vec<_>>().join(", "),
        "1 -32002, 0 null, 0 -32600, null -32700, null -32600, 2 -32600, 3 -32601, 4 -32602, 5 -32602, 6 -32602, \
         window/logMessage, \"last\" null, 7 -32600"
    );
}

#[test]
fn the_exit_status_tells_how_the_session_ended() {
    let scratch = Scratch::new();
    server(&scratch, frame(INITIALIZE)).assert().success();
    assert!(errors(&mut server(&scratch, frame(INITIALIZE) + &frame(EXIT))).contains("without `shutdown`"));
    for input in ["hello\n", "Content-Length: many\r\n\r\n{}", "Content-Length: 999999999999999\r\n\r\n{}"] {
        assert!(errors(&mut server(&scratch, input.to_owned())).contains("cannot read the editor's message"));
    }
}

#[test]
fn a_position_outside_the_text_is_its_nearest_end() {
    let mut client = Client::with(&[("a.mu", "const A 1\nfn f {\n  compare A, A\r\n}")]);
    let mut params = client.at("a.mu", "|");
    params["position"] = json!({"line": 2, "character": 999});
    let location = client.request("textDocument/definition", params.clone());
    assert_eq!(client.show(&location), "a.mu: const [A] 1");
    params["position"] = json!({"line": u32::MAX, "character": u32::MAX});
    assert_eq!(client.request("textDocument/definition", params), Value::Null);
}

#[test]
fn half_typed_and_mangled_text_gets_answers() {
    const QUESTIONS: &str = "definition references documentHighlight prepareRename rename hover completion \
                             signatureHelp documentSymbol formatting";
    const SCRAPS: [&str; 16] =
        ["{", "}", "(", ")", "\"", "'", "#", ":", "/", ".", "*", " <- ", "\nfn ", "\r", "😀", "\u{feff}"];
    let (mut client, mut random) = (Client::with(SHAPES), fastrand::Rng::with_seed(1));
    for _ in 0..150 {
        let (name, whole) = SHAPES[random.usize(..SHAPES.len())];
        let boundaries: Vec<_> = whole.char_indices().map(|(offset, _)| offset).collect();
        let cut = boundaries[random.usize(..boundaries.len())];
        let rest = *random.choice(&["", &whole[cut..], &whole[cut + whole[cut..].find('\n').unwrap()..]]).unwrap();
        let scrap = if random.bool() { *random.choice(&SCRAPS).unwrap() } else { "" };
        let text = format!("{}{scrap}{rest}", &whole[..cut]);
        client.set(name, &text);
        client.report(name);
        let params = json!({
            "textDocument": {"uri": client.uri(name)},
            "position": position(&text, cut + scrap.len()),
            "context": {"includeDeclaration": true, "triggerKind": 1, "isRetrigger": false},
            "options": {"tabSize": 2, "insertSpaces": true},
            "newName": "other",
        });
        for question in QUESTIONS.split(' ') {
            let answer = client.try_request(&format!("textDocument/{question}"), params.clone());
            assert!(answer.as_ref().err().is_none_or(|it| it.starts_with("cannot rename")), "{answer:?} in\n{text}");
        }
        client.close(name);
    }
}
