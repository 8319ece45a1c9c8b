//! Definition, references, rename and the outline.

use super::SHAPES;
use super::client::{Client, path_of};
use crate::support::repository;
use serde_json::{Value, json};
use std::fs;

#[test]
fn every_kind_of_name_leads_to_its_definition() {
    let mut client = Client::with(SHAPES);
    for (file, context, definition) in [
        ("main.mu", "<- a|rea", "shapes.mu: fn [area] shape: (addr rectangle) -> _: int {"),
        ("main.mu", "(addr |point)", "shapes.mu: type [point] {"),
        ("main.mu", "whole, corner|", "shapes.mu: [corner]: point"),
        ("main.mu", "box.corner.|x", "shapes.mu: [x]: int  # from the left"),
        ("main.mu", "b|ox.corner", "main.mu: var [box]: rectangle  # starts empty"),
        ("main.mu", "x, |Side", "shapes.mu: const [Side] 3"),
        ("main.mu", "100, |outer", "main.mu: [outer]: {"),
        ("main.mu", "double |count", "main.mu: var [count]: int <- copy far.x"),
        ("main.mu", "break-if |count", "main.mu: var [count]/ecx: int <- double count"),
        ("main.mu", "return |count", "main.mu: var [count]: int <- copy far.x"),
        ("main.mu", "<- |double", "shapes.mu: sig [double] n: int -> _/eax: int"),
        ("main.mu", "|copy-to", "nowhere"),
        ("shapes.mu", "multiply shape.|x", "shapes.mu: [x]: int"),
        ("shapes.mu", "int |Side", "shapes.mu: const [Side] 3"),
        ("shapes.mu", "copy |shape", "shapes.mu: fn area [shape]: (addr rectangle) -> _: int {"),
        ("shapes.mu", "sig |double", "fast.subx: [double]:"),
        ("fast.subx", "(|area", "shapes.mu: fn [area] shape: (addr rectangle) -> _: int {"),
        ("fast.subx", "*|Shape", "fast.subx: [Shape]:"),
        ("fast.subx", "jump $dou|ble:add", "fast.subx: [$double:add]:"),
    ] {
        assert_eq!(client.definition(file, context), definition, "{context}");
    }
}

#[test]
fn the_library_opens_as_files_that_work_like_any_other() {
    let mut client = Client::with(SHAPES);
    let location = client.ask("definition", "main.mu", "print-|string");
    assert!(client.show(&location).contains(": fn [print-string] "));
    let path = path_of(location["uri"].as_str().unwrap());
    let in_checkout = path.iter().skip_while(|part| *part != "std").fold(repository("mu"), |it, part| it.join(part));
    assert_eq!(fs::read(&path).unwrap(), fs::read(in_checkout).unwrap());
    assert!(path.starts_with(client.scratch.path("cache")) && fs::metadata(&path).unwrap().permissions().readonly());

    let file = path.to_str().unwrap();
    client.set(file, &(client.text(file) + "fn mine {\n  __flush-output\n  missing\n}\n"));
    assert_eq!(client.problems(file), ["unknown-function at missing"]);
    assert!(client.definition(file, "mine {\n  |__flush-output").contains("[__flush-output]"));
}

#[test]
fn references_cross_files_and_languages() {
    let mut client = Client::with(SHAPES);
    assert_eq!(
        client.references("main.mu", "<- |double"),
        [
            "fast.subx: [double]:",
            "main.mu: var count/ecx: int <- [double] count",
            "shapes.mu: sig [double] n: int -> _/eax: int"
        ]
    );
    assert_eq!(
        client.references("shapes.mu", "|x: int  #"),
        [
            "main.mu: copy-to box.corner.[x], Side",
            "main.mu: var count: int <- copy far.[x]",
            "shapes.mu: [x]: int  # from the left",
            "shapes.mu: var product: int <- copy shape.corner.[x]"
        ]
    );
    assert_eq!(client.ask("documentHighlight", "main.mu", "return |count").as_array().unwrap().len(), 4);
    let mut uses = client.at("main.mu", "|outer: {");
    uses["context"] = json!({"includeDeclaration": false});
    let uses = client.request("textDocument/references", uses);
    assert_eq!(
        uses.as_array().unwrap().iter().map(|it| client.show(it)).collect::<Vec<_>>(),
        ["main.mu: break-if count > 100, [outer]"]
    );
}

#[test]
fn renaming_everything_leaves_the_executable_as_it_was() {
    let mut client = Client::with(SHAPES);
    let build = |client: &Client| {
        let paths: Vec<_> = SHAPES.iter().map(|(name, _)| client.path(name)).collect();
        client.scratch.mu(&["build", "--strip", "-o", "out"]).args(paths).assert().success();
        client.scratch.read("out")
    };
    let before = build(&client);
    for (file, context, old, new) in [
        ("main.mu", "<- |area", "area", "größe"),
        ("main.mu", "<- |double", "[double]", "twice"),
        ("main.mu", "|outer", "outer", "way-out"),
        ("main.mu", "|whole", "whole", "w"),
        ("main.mu", "|Side", "Side", "Edge"),
        ("main.mu", "far.|x", "corner.x", "across"),
        ("shapes.mu", "type |rectangle", "rectangle", "frame"),
        ("shapes.mu", "|corner", "corner", "tip"),
        ("fast.subx", "|Shape:", "Shape", "Figure"),
        ("fast.subx", "|$double:add:", "double", "$sum"),
    ] {
        client.rename(file, context, new).unwrap();
        let all: String = SHAPES.iter().map(|(name, _)| client.text(name)).collect();
        assert!(all.contains(new) && !all.contains(old), "{all}");
    }
    assert!(build(&client) == before);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut client = Client::with(SHAPES);
    for (file, context, new, reason) in [
        ("main.mu", "|print-string", "say", "belongs to the standard library"),
        ("main.mu", "fn |main", "start", "the standard library uses the name"),
        ("main.mu", "|copy-to", "put", "no declared name here"),
        ("main.mu", "|far", "two words", "cannot be a name"),
        ("main.mu", "|far", "1st", "cannot be a name"),
        ("main.mu", "|far", "", "cannot be a name"),
        ("main.mu", "|far", "a\nb", "cannot be a name"),
        ("main.mu", "|far", "whole", "another meaning in main.mu"),
        ("main.mu", "|far", "Side", "another meaning in main.mu"),
        ("main.mu", "<- |area", "print-string", "another meaning in main.mu"),
        ("main.mu", "<- |area", "copy", "another meaning in main.mu"),
        ("main.mu", "<- |area", "double", "defined twice"),
        ("main.mu", "<- |area", "loop-over", "cannot be called"),
        ("main.mu", "<- |area", "be", "cannot be a label"),
        ("main.mu", "<- |area", "Entry", "the program starts at that label"),
        ("main.mu", "<- |area", "$area", "has another label"),
        ("main.mu", "<- |double", "syscall_double", "is called in another way"),
        ("main.mu", "far.|x", "y", "defined twice"),
        ("fast.subx", "|Shape:", "double", "another meaning in fast.subx"),
    ] {
        let message = client.rename(file, context, new).expect_err(new);
        assert!(message.contains(reason), "{new}: {message}");
    }
    assert!(client.try_request("textDocument/prepareRename", client.at("main.mu", "|print-string")).is_err());
    assert_eq!(client.ask("prepareRename", "main.mu", "box.cor|ner")["start"], json!({"line": 4, "character": 14}));
}

#[test]
fn a_function_may_have_the_name_of_a_primitive() {
    let text = "fn add a: int, b: int -> _: int {\n  var sum: int <- copy a\n  sum <- add b\n  sum <- add 1, 2\n  return sum\n}\n";
    let mut client = Client::with(&[("a.mu", text)]);
    assert_eq!(client.definition("a.mu", "<- |add b"), "nowhere");
    assert!(client.definition("a.mu", "<- |add 1").starts_with("a.mu: fn [add]"));
}

#[test]
fn positions_count_utf16_units() {
    let text = "fn f {\r\n  var größe: int\r\n  g \"😀😀\", größe, oops\r\n}\r\n";
    let other = "\u{feff}fn g 𝕤: (addr array byte), a: int, b: int {\n}\n";
    let mut client = Client::with(&[("f.mu", text), ("g.mu", other)]);
    client.open("f.mu");
    assert_eq!(client.report("f.mu")[0]["range"]["start"], json!({"line": 2, "character": 19}));
    assert_eq!(client.definition("f.mu", "😀\", |größe"), "f.mu: var [größe]: int");
    assert_eq!(client.ask("definition", "f.mu", "  |g \"")["range"]["start"], json!({"line": 0, "character": 3}));
    client.edit("f.mu", "oops", "größe");
    assert_eq!(client.problems("f.mu"), [""; 0]);
}

#[test]
fn the_outline_nests_fields_and_local_labels() {
    fn show(symbols: &Value) -> String {
        let one = |it: &Value| {
            let (name, range) = (it["name"].as_str().unwrap(), &it["range"]);
            format!("{name} {}-{} {}", range["start"]["line"], range["end"]["line"], show(&it["children"]))
        };
        format!("({})", symbols.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(", ")).replace(" ()", "")
    }
    let mut client = Client::with(SHAPES);
    assert_eq!(
        show(&client.ask("documentSymbol", "shapes.mu", "|")),
        "(Side 0-0, point 3-6 (y 4-4, x 5-5), rectangle 8-11 (x 9-9, corner 10-10), area 15-20, double 22-22)"
    );
    assert_eq!(show(&client.ask("documentSymbol", "fast.subx", "|")), "(double 2-8 ($double:add 6-6), Shape 10-11)");
}
