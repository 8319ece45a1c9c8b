//! Hover, completion, signatures and formatting.

use super::SHAPES;
use super::client::{Client, edited};
use serde_json::json;

#[test]
fn hover_shows_declaration_place_and_comment() {
    let mut client = Client::with(SHAPES);
    for (file, context, start) in [
        ("main.mu", "get |whole", "```mu\nwhole/esi: (addr rectangle)\n```\n\nIn `esi`."),
        ("main.mu", "copy |far", "```mu\nfar: (addr point)\n```\n\nIn `e"),
        ("main.mu", "address |box", "```mu\nbox: rectangle\n```\n\nOn the stack, at `ebp-"),
        ("shapes.mu", "copy |shape", "```mu\nshape: (addr rectangle)\n```\n\nOn the stack, at `ebp+8`.\n\n```text"),
        ("main.mu", "far.|x", "```mu\nx: int\n```\n\nAt offset 4 in `point`.\n\nfrom the left"),
        ("main.mu", "|point", "```mu\ntype point {\n  y: int\n  x: int\n}\n```\n\nTakes 8 bytes.\n\nA place on the"),
        ("main.mu", "|area", "```mu\nfn area shape: (addr rectangle) -> _: int\n```\n\nMultiplies the sides.\nIt may"),
        ("main.mu", "|Side", "```mu\nconst Side 3\n```"),
        ("main.mu", "|address", "```text\nreg <- address mem\n```"),
        ("fast.subx", "|double:", "```subx\ndouble:\n```\n\nAdds a number to itself."),
    ] {
        let hover = client.hover(file, context);
        assert!(hover.starts_with(start), "{context}:\n{hover}");
    }
    assert_eq!(client.hover("shapes.mu", "Multi|plies"), "");
}

#[test]
fn hover_shows_the_bytes_of_a_statement() {
    let text = "fn f {\n  var n/ecx: int <- copy 0x1234\n  {\n    n <- decrement\n    loop-if n > 5\n  }\n  f\n}\n";
    let mut client = Client::with(&[("a.mu", text)]);
    assert!(client.hover("a.mu", "0x12|34").starts_with("```text\nb9 34 12 00 00  b9/"));
    let branch = client.hover("a.mu", "|loop-if");
    assert!(branch.contains("\n83 f9 05  83 7/subop") && branch.contains("\n7f fa     7f/"), "{branch}");
    assert!(client.hover("a.mu", "}\n  |f").contains("\ne8 "));

    let mut client = Client::with(SHAPES);
    assert!(client.hover("main.mu", "\"😀| é").contains("68 ?? ?? ?? ??  68/push \""));
    assert!(client.hover("fast.subx", "|eb/jump").starts_with("```text\neb 11\n```"));
    assert!(client.hover("fast.subx", "|Shape/imm32").ends_with("```text\n?? ?? ?? ??\n```"));
    let instruction = client.hover("fast.subx", "|01/add");
    assert!(instruction.starts_with("```text\n01 c0\n```") && instruction.contains("ModR/M"), "{instruction}");
}

#[test]
fn completion_goes_by_what_comes_before_in_half_typed_mu() {
    let mut client = Client::with(SHAPES);
    let start = "fn f r: (addr rectangle) {\n  {\n    var gone: int\n  }\n  var n: int\n  here: {\n    ";
    let mut offered = |line: &str| client.completions("new.mu", &format!("{start}{line}"));
    assert_eq!(offered("copy-to r.|"), ["corner", "x"]);
    assert_eq!(offered("compare r.corner.|, 0"), ["x", "y"]);
    assert_eq!(offered("var p: (addr point) <- get r, |"), ["corner", "x"]);
    assert_eq!(offered("break-if-= |"), ["here"]);
    assert_eq!(offered("loop-if n < 3, |"), ["here"]);
    assert_eq!(offered("var x/es|"), ["esi"]);
    assert_eq!(offered("var x: rectan|"), ["rectangle"]);
    assert_eq!(offered("var |"), [""; 0]);
    assert_eq!(offered("n <- copy 0  # r.|"), [""; 0]);
    assert_eq!(offered("print-string 0, \"r.|"), [""; 0]);
    for (line, present, absent) in [
        (
            "|",
            &["var", "n", "area", "copy-to", "break-if-<", "print-string"][..],
            &["gone", "Side", "__flush-output"][..],
        ),
        ("n <- |", &["area", "add"], &["var", "n"]),
        ("area |", &["r", "n", "Side"], &["gone", "area", "here"]),
        ("compare *|", &["r"], &["area"]),
        ("var x: (addr |", &["array", "int", "point"], &["area", "n"]),
        ("}\n}\n|", &["fn", "type"], &["var"]),
    ] {
        let offered = offered(line);
        assert!(present.iter().all(|word| offered.iter().any(|it| it == word)), "{line}: {offered:?}");
        assert!(!absent.iter().any(|word| offered.iter().any(|it| it == word)), "{line}: {offered:?}");
    }
}

#[test]
fn a_completion_replaces_the_typed_part_and_brings_its_comment() {
    let mut client = Client::with(SHAPES);
    client.set("new.mu", "fn f p: (addr point) {\n  compare p.x");
    let items = client.ask("completion", "new.mu", "p.x|");
    let range = json!({"start": {"line": 1, "character": 12}, "end": {"line": 1, "character": 13}});
    assert_eq!(items[0]["textEdit"], json!({"range": range, "newText": "x"}));
    assert_eq!((&items[0]["detail"], &items[0]["documentation"]["value"]), (&json!("x: int"), &json!("from the left")));
}

#[test]
fn completion_in_subx() {
    let mut client = Client::with(SHAPES);
    for (line, word) in [
        ("81|", "81 0/subop/add"),
        ("8b/-> %ea|", "eax"),
        ("8b/-> *(eax+ec|", "ecx"),
        ("8b/-> *Sh|", "Shape"),
        ("68/push 1/im|", "imm32"),
        ("eb/jump |", "break"),
        ("(ar|", "area"),
        ("(print-str|", "print-string"),
    ] {
        let offered = client.completions("new.subx", &format!("== code\n  {line}"));
        assert!(offered.iter().any(|it| it == word), "{line}: {offered:?}");
    }
}

#[test]
fn a_call_shows_the_parameter_being_typed() {
    let mut client = Client::with(&[]);
    client.set("a.mu", "fn pair a: int, b: (addr int) {\n}\nfn f {\n  pair 1, ");
    let help = client.ask("signatureHelp", "a.mu", "pair 1, |");
    assert_eq!(help["signatures"][0]["label"], "fn pair a: int, b: (addr int)");
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], "b: (addr int)");
    assert_eq!(help["activeParameter"], 1);
    assert_eq!(client.ask("signatureHelp", "a.mu", "pair 1|")["activeParameter"], 0);
}

#[test]
fn formatting_edits_only_the_lines_that_change() {
    let mut client = Client::with(&[]);
    let mut edits = |name, text| {
        client.set(name, text);
        let options = json!({"tabSize": 8, "insertSpaces": false});
        client
            .request("textDocument/formatting", json!({"textDocument": {"uri": client.uri(name)}, "options": options}))
    };
    let untidy = "\nfn f {\n\ng \"😀\" ,1\n \n\n  g\n\n}";
    assert_eq!(edited(untidy, &edits("a.mu", untidy)), "fn f {\n  g \"😀\", 1\n\n  g\n}\n");
    assert_eq!(edits("a.subx", "== code\nc3\n  c3\n").as_array().unwrap().len(), 1);
    assert_eq!(edits("a.mu", "fn f {\n"), json!(null));
}

#[test]
fn completes_a_block_after_a_boolean() {
    let text = "fn f done?: boolean {\n  outer: {\n    break-unless done?, |\n  }\n}\n";
    assert_eq!(Client::with(&[]).completions("a.mu", text), ["outer"]);
}

#[test]
fn completes_along_a_path() {
    let mut client = Client::with(&[]);
    let start =
        "type row {\n  cells: (array int 2)\n  next: (handle row)\n}\nfn f rows: (addr array row), at: int {\n  ";
    for line in ["increment rows[at].next.|", "g &rows[0].|", "increment rows[rows.|", "sort-by rows, |"] {
        let expected: &[&str] = if line.contains("[rows.") { &[] } else { &["cells", "next"] };
        assert_eq!(client.completions("a.mu", &format!("{start}{line}\n}}\n")), expected, "{line}");
    }
    assert!(client.completions("a.mu", &format!("{start}increment rows[a|\n}}\n")).contains(&"at".to_owned()));
}
