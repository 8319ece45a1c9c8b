//! docs/library.md is made from the comments in mu/std. This test keeps it current.

use crate::support::{assert_page_is_current, repository, sources_under};
use std::collections::HashSet;
use std::fs;

const INTRODUCTION: &str = "\
# The standard library

Every Mu program can call these, and so can a SubX program built with `--std`. Only what a program reaches is linked, and a program's own
function or type wins over the library's of that name. Entries shown as `label:` are for SubX alone: arguments are pushed last to first and
removed by the caller, and every register but the result is preserved.

This page is made from the comments in `mu/std/` by `INSTA_UPDATE=always cargo test --test e2e library_manual`.
";

/// Each section, and the files in it.
const SECTIONS: &[(&str, &[&str])] = &[
    ("Output", &["core/output.mu"]),
    ("Start and exit", &["core/process.mu", "core/runtime.subx", "core/report.mu"]),
    ("Strings", &["core/string.mu", "string.mu", "string.subx"]),
    ("Unicode", &["unicode.mu"]),
    ("Streams", &["core/stream.mu", "lines.mu"]),
    ("Slices", &["slice.mu", "slice.subx"]),
    ("Integers", &["core/number.mu", "integer.mu", "integer.subx"]),
    ("Floats", &["float.mu"]),
    ("Memory", &["core/heap.mu", "memory.mu", "core/memory.subx", "memory.subx"]),
    ("Hash maps", &["map.mu"]),
    ("Files", &["core/file.mu", "buffered-file.mu", "buffered-file.subx"]),
    ("Screens", &["screen.mu"]),
    ("The terminal", &["terminal.mu", "terminal.subx"]),
    ("The system", &["system.mu", "system.subx"]),
    ("Tests", &["check.mu", "screen-check.mu", "trace.mu", "check.subx", "fixtures.subx"]),
    ("Tables", &["table.subx"]),
    ("Assembler support", &["assembler.mu", "assembler.subx"]),
];

/// A public function, type or label.
struct Entry {
    name: String,
    declaration: String,
    comment: String,
}

fn read(file: &str) -> String {
    fs::read_to_string(repository("mu/std").join(file)).unwrap()
}

fn uncomment<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    lines.map_while(|line| line.strip_prefix('#')).map(str::trim).collect()
}

/// The name that the first of `lines` declares, and how the manual shows the declaration.
fn declaration<'a>(lines: &[&'a str]) -> Option<(&'a str, String)> {
    let words: Vec<_> = lines[0].split(' ').collect();
    match words[0] {
        "fn" | "sig" => Some((words[1], words[1..].join(" ").trim_end_matches(" {").to_owned())),
        "type" => {
            let fields = lines[1..].iter().take_while(|line| **line != "}").filter(|line| !line.contains("__"));
            let fields = fields.map(|field| field.trim()).collect::<Vec<_>>().join(", ");
            let body = if fields.is_empty() { fields } else { format!(" {{ {fields} }}") };
            Some((words[1], format!("type {}{body}", words[1])))
        }
        label => Some((label.strip_suffix(':')?, lines[0].replace("  # ", " "))),
    }
}

fn entries(file: &str) -> Vec<Entry> {
    let text = read(file);
    let lines: Vec<_> = text.lines().collect();
    let entry = |position: usize| {
        let (name, declaration) = declaration(&lines[position..])?;
        let mut comment = uncomment(lines[..position].iter().rev().copied());
        comment.reverse();
        let is_public = !name.starts_with("__") && !name.starts_with('$');
        is_public.then(|| Entry { name: name.to_owned(), declaration, comment: comment.join(" ") })
    };
    (0..lines.len()).filter_map(entry).collect()
}

fn manual() -> String {
    let mut page = INTRODUCTION.to_owned();
    let link = |title: &str| format!("[{title}](#{})", title.to_lowercase().replace(' ', "-"));
    page += &format!("\n{}\n", SECTIONS.iter().map(|(title, _)| link(title)).collect::<Vec<_>>().join(" · "));
    let mut shown = HashSet::new();
    for (title, files) in SECTIONS {
        page += &format!("\n## {title}\n");
        for file in *files {
            page += &format!("\n{}\n", uncomment(read(file).lines()).join("\n"));
            // A label that a `sig` declares has been shown already.
            let mut entries = entries(file);
            entries.retain(|entry| shown.insert(entry.name.clone()));
            page += if entries.is_empty() { "" } else { "\n" };
            for Entry { name, declaration, comment } in entries {
                assert!(!comment.is_empty(), "`{name}` in {file} has no comment above it");
                page += &format!("- `{declaration}`\\\n  {comment}\n");
            }
        }
    }
    for path in sources_under(&repository("mu/std")) {
        let file = path.strip_prefix(repository("mu/std")).unwrap().to_str().unwrap();
        let is_covered = file.contains("-test.") || entries(file).iter().all(|entry| shown.contains(&entry.name));
        assert!(is_covered, "{file} is in no section of the manual");
    }
    page
}

#[test]
fn is_current() {
    assert_page_is_current("docs/library.md", &manual());
}
