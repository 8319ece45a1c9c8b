//! Diagnostics, and which files make a program.

use super::SHAPES;
use super::client::Client;
use crate::support::{HELLO_MU, exit_subx, repository, sources_under};
use serde_json::json;

const NONE: [&str; 0] = [];

#[track_caller]
fn assert_clean(client: &mut Client, names: &[&str]) {
    for name in names {
        client.open(name);
        assert_eq!(client.problems(name), NONE, "{name}");
        client.close(name);
    }
}

fn calling(function: &str) -> String {
    format!("fn main -> _: int {{\n  {function}\n  return 0\n}}\n")
}

#[test]
fn diagnostics_follow_the_typing() {
    let mut client = Client::with(SHAPES);
    client.open("main.mu");
    assert_eq!(client.problems("main.mu"), NONE);

    client.edit("main.mu", "area whole", "aera whole");
    let report = client.report("main.mu");
    assert_eq!((&report[0]["code"], &report[0]["severity"]), (&json!("unknown-function"), &json!(1)));
    assert!(report[0]["message"].as_str().unwrap().ends_with("\nhelp: did you mean `area`?"));

    client.set("shapes.mu", &client.text("shapes.mu").replace("fn area", "fn aera"));
    assert_eq!(client.problems("main.mu"), NONE, "another file's unsaved text counts");
    client.close("shapes.mu");
    assert_eq!(client.problems("main.mu"), ["unknown-function at aera"]);
    client.close("main.mu");
    assert_eq!(client.problems("main.mu"), NONE);
}

#[test]
fn notes_and_warnings_arrive() {
    let mut client = Client::with(&[("a.mu", "const N 1\n"), ("b.mu", "const N 2\nfn test-it n: int {\n}\n")]);
    client.open("b.mu");
    let report = client.report("b.mu");
    assert_eq!(client.show(&report[0]["relatedInformation"][0]["location"]), "a.mu: const [N] 1");
    assert_eq!((&report[1]["code"], &report[1]["severity"]), (&json!("test-not-run"), &json!(2)));
}

#[test]
fn a_change_on_disk_is_seen() {
    let mut client = Client::with(&[("main.mu", &calling("helper"))]);
    client.open("main.mu");
    assert_eq!(client.problems("main.mu"), ["unknown-function at helper"]);
    std::fs::write(client.path("helper.mu"), "fn helper {\n}\n").unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_eq!(client.problems("main.mu"), NONE);
}

#[test]
fn a_folder_may_hold_separate_programs_with_tests_and_shared_files() {
    let program = calling("own\n  shared") + "fn own {\n}\n";
    let test = "fn test-own {\n  own\n}\n";
    let mut client = Client::with(&[
        ("a.mu", &program),
        ("a-test.mu", test),
        ("b.mu", &program),
        ("b-test.mu", test),
        ("c.subx", &exit_subx(0)),
        ("d.subx", &exit_subx(1)),
        ("shared.mu", "fn shared {\n}\n"),
        (".#a.mu", "fn own {\n}\n"),
    ]);
    assert_clean(&mut client, &["a.mu", "a-test.mu", "b.mu", "b-test.mu", "c.subx", "d.subx", "shared.mu"]);
    assert_eq!(client.references("b-test.mu", "  |own"), ["b-test.mu: [own]", "b.mu: [own]", "b.mu: fn [own] {"]);
    assert_eq!(client.references("a.mu", "|shared"), ["a.mu: [shared]", "b.mu: [shared]", "shared.mu: fn [shared] {"]);
}

#[test]
fn a_folder_needs_no_main() {
    let mut client =
        Client::with(&[("sum.mu", "fn sum {\n}\nsig later\n"), ("sum-test.mu", "fn test-sum {\n  sum\n  later\n}\n")]);
    assert_clean(&mut client, &["sum.mu", "sum-test.mu"]);
    client.set("sum-test.mu", "fn test-sum {\n  print-string 1\n}\n");
    let report = client.report("sum-test.mu");
    assert!(client.show(&report[0]["relatedInformation"][0]["location"]).contains("fn print-string "));
}

#[test]
fn a_folder_called_common_is_shared_with_those_beside_it() {
    let program = calling("shared");
    let mut client =
        Client::with(&[("one/main.mu", &program), ("two/main.mu", &program), ("common/shared.mu", "fn shared {\n}\n")]);
    assert_clean(&mut client, &["one/main.mu", "two/main.mu", "common/shared.mu"]);
    client.rename("one/main.mu", "|shared", "ours").unwrap();
    assert_eq!(client.text("two/main.mu"), calling("ours"));
    assert_eq!(client.text("common/shared.mu"), "fn ours {\n}\n");
}

#[test]
fn subx_gets_the_library_if_it_needs_it() {
    let mut client = Client::with(&[("std/a.subx", "== code\nEntry:\n  (print-string 0 \"hi\")\n  (exit 0)\n")]);
    assert_clean(&mut client, &["std/a.subx"]);
    assert!(client.definition("std/a.subx", "|print-string").contains("fn [print-string] "));
    client.open("std/a.subx");
    client.edit("std/a.subx", "(exit", "(exti");
    assert_eq!(client.problems("std/a.subx"), ["undefined-label at exti"]);
    client.set("bare/b.subx", &exit_subx(0).replace("0x80/imm8", "0x180/imm8"));
    assert_eq!(client.problems("bare/b.subx"), ["out-of-range at 0x180"]);
    client.set("bare/b.subx", &exit_subx(0).replace("0x0a000000", "0x09000000"));
    assert_eq!(client.problems("bare/b.subx"), ["overlapping-segments at data"]);
}

#[test]
fn an_entry_in_subx_may_call_a_main_in_mu() {
    let entry = "== code\nEntry:\n  (main)\n  (exit %ebx)\n";
    assert_clean(&mut Client::with(&[("game.mu", HELLO_MU), ("entry.subx", entry)]), &["game.mu", "entry.subx"]);
}

#[test]
fn an_unsaved_buffer_is_a_program_by_itself() {
    let mut client = Client::with(&[]);
    let document = json!({"uri": "untitled:Untitled-1", "languageId": "subx", "version": 1, "text": exit_subx(0)});
    client.notify("textDocument/didOpen", json!({"textDocument": document}));
    let symbols = client.request("textDocument/documentSymbol", json!({"textDocument": document}));
    assert_eq!(symbols[0]["name"], "Entry");
}

#[test]
fn the_header_of_main_chooses_the_target() {
    let draws = "fn draw {\n  pixel-on-real-screen 1, 1, 1\n}\n";
    for (main, problems) in [("fn main {\n}\n", 0), ("fn main -> _: int {\n  return 0\n}\n", 1)] {
        let mut client = Client::with(&[("main.mu", main), ("draw.mu", draws)]);
        client.open("draw.mu");
        assert_eq!(client.problems("draw.mu").len(), problems, "{main}");
    }
}

#[test]
fn our_own_sources_open_without_a_complaint() {
    let mut client = Client::with(&[]);
    let folders = ["bootstrap", "examples", "mu/std", "tests/bench"].map(repository);
    let paths: Vec<_> = folders.iter().flat_map(|folder| sources_under(folder)).collect();
    let names: Vec<_> = paths.iter().map(|path| path.to_str().unwrap()).collect();
    names.iter().for_each(|name| client.open(name));
    for name in names {
        assert_eq!(client.problems(name), NONE, "{name}");
    }
}
