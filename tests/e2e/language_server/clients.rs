//! Editors differ in what they understand, and in how they spell a URI.

use super::client::Client;
use crate::support::Scratch;
use serde_json::{Value, json};

const TEXT: &str = "\
type point {
  x: int
}
fn f area: int, a: int {
}
fn main -> _: int {
  var p: point
  f 1, 2
  return 0
}
";

#[test]
fn a_client_that_declares_nothing_gets_only_what_all_understand() {
    let mut client = Client::declaring(json!({}), &[("a.mu", TEXT)]);
    assert_eq!(client.introduction["capabilities"]["renameProvider"], true);
    let is_basic = |all: &Value| all.as_array().unwrap().iter().all(|it| it["kind"].as_u64().unwrap() <= 18);
    let symbols = client.ask("documentSymbol", "a.mu", "|");
    assert!(is_basic(&symbols));
    assert_eq!((&symbols[1]["name"], &symbols[1]["containerName"]), (&json!("x"), &json!("point")));
    assert_eq!(client.show(&symbols[1]["location"]), "a.mu: [x: int]");
    assert!(is_basic(&client.ask("completion", "a.mu", "p: |point")));
    assert!(is_basic(&client.ask("completion", "a.mu", "|return")));
    assert_eq!(client.ask("hover", "a.mu", "p: |point")["contents"]["kind"], "plaintext");
    assert!(!client.hover("a.mu", "p: |point").contains("```"));
    assert!(client.requests.is_empty());
}

#[test]
fn a_client_that_can_watch_files_is_asked_to() {
    let capabilities = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut client = Client::declaring(capabilities, &[("a.mu", TEXT)]);
    client.ask("hover", "a.mu", "|");
    assert_eq!(client.requests[0]["method"], "client/registerCapability");
    assert_eq!(client.requests[0]["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
}

#[test]
fn a_parameter_is_given_by_its_offsets_to_a_client_that_takes_them() {
    let information = json!({"parameterInformation": {"labelOffsetSupport": true}});
    let capabilities = json!({"textDocument": {"signatureHelp": {"signatureInformation": information}}});
    let help = Client::declaring(capabilities, &[("a.mu", TEXT)]).ask("signatureHelp", "a.mu", "f 1, |2");
    assert_eq!(help["signatures"][0]["parameters"], json!([{"label": [5, 14]}, {"label": [16, 22]}]));
    assert_eq!(help["activeParameter"], 1);
}

#[test]
fn a_uri_need_not_escape_brackets() {
    let mut client = Client::with(&[("a[1]^|/main.mu", TEXT)]);
    let uri = client.uri("a[1]^|/main.mu").replace("%5b1%5d%5e%7c", "[1]^|");
    assert_eq!(
        client.request("textDocument/documentSymbol", json!({"textDocument": {"uri": uri}}))[0]["name"],
        "point"
    );
}

#[test]
fn a_neighbour_that_no_build_would_read_is_left_out() {
    let mut client = Client::with(&[("main.mu", TEXT), ("binary.mu", "fn f\0")]);
    std::fs::File::create(client.path("huge.subx")).unwrap().set_len(2 << 30).unwrap();
    client.open("main.mu");
    assert!(!client.problems("main.mu").iter().any(|problem| !problem.starts_with("unused")));
}

#[test]
fn the_flags_that_editors_pass_are_taken() {
    let scratch = Scratch::new();
    let mut server = scratch.mu(&["lsp", "--stdio", "--clientProcessId=1"]);
    server.env("XDG_CACHE_HOME", scratch.path("cache")).write_stdin("").assert().success();
}
