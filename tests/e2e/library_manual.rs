//! The library's two manual pages are made from the comments in mu/std. These tests keep them current, and keep the
//! library's folders and its list as docs/architecture.md describes them.

use crate::support::{Scratch, assert_page_is_current, read_text, repository, sources_under};
use std::collections::{BTreeSet, HashMap, HashSet};

struct Page {
    path: &'static str,
    introduction: &'static str,
    /// Each section's title, and the files in it.
    sections: &'static [(&'static str, &'static [&'static str])],
}

const MANUAL: Page = Page {
    path: "docs/library.md",
    introduction: "\
# The standard library

Every Mu program can call these, and so can a SubX program built with `--std`. Only what a program reaches is linked, and a program's own
function or type wins over the library's of that name. Entries shown as `label:` are for SubX alone: arguments are pushed last to first and
removed by the caller, and every register but the result is preserved. [A page of its own](library-original.md) has the names that are kept
for programs written for the original Mu.
",
    sections: &[
        ("Output", &["linux/output.mu"]),
        ("Start and exit", &["linux/process.mu", "linux/runtime.subx", "report.mu"]),
        ("Strings", &["string.mu", "text.mu"]),
        ("Unicode", &["unicode.mu"]),
        ("Streams", &["stream.mu", "lines.mu"]),
        ("Slices", &["slice.mu"]),
        ("Numbers", &["number.mu", "integer.mu", "parse.mu", "long-int.mu"]),
        ("Memory", &["heap.mu", "handle.mu", "memory.subx"]),
        ("Hash maps", &["map.mu"]),
        ("Errors", &["linux/error.mu"]),
        ("Whole files", &["linux/file.mu", "linux/replace.mu"]),
        ("Buffered files", &["linux/buffered-file.mu", "linux/buffered-file.subx"]),
        ("Folders and facts", &["linux/folder.mu"]),
        ("The environment", &["linux/environment.mu"]),
        ("Running programs", &["linux/command.mu"]),
        ("Sockets", &["linux/socket.mu"]),
        ("Waiting for several files", &["linux/wait.mu"]),
        ("Time", &["linux/time.mu"]),
        ("Screens", &["linux/screen.mu", "linux/screen-cells.mu"]),
        ("The terminal", &["linux/terminal.mu"]),
        ("Tests", &["check.mu", "linux/check.mu", "check.subx", "linux/screen-check.mu"]),
    ],
};

const ORIGINAL: Page = Page {
    path: "docs/library-original.md",
    introduction: "\
# The original library's other names

Programs written for the original Mu call these, so they are always there. A new program needs none of them: the language, or
[the standard library](library.md), has a better way to do each. Entries shown as `label:` are for SubX alone.
",
    sections: &[
        ("Strings", &["original/string.mu", "original/string.subx"]),
        ("Streams", &["original/stream.mu"]),
        ("Slices", &["original/slice.mu", "original/slice.subx"]),
        ("Integers", &["original/integer.mu", "original/integer.subx"]),
        ("Floats", &["original/float.mu", "original/linux/float.mu"]),
        ("Pools", &["original/pool.mu", "original/pool.subx"]),
        ("Files", &["original/linux/buffered-file.mu", "original/linux/buffered-file.subx"]),
        ("The terminal", &["original/linux/terminal.mu", "original/linux/terminal.subx", "linux/terminal.subx"]),
        ("The system", &["original/linux/system.mu", "original/linux/system.subx"]),
        ("Tests", &["original/check.mu", "original/linux/fixtures.subx"]),
        ("The trace", &["original/linux/trace.mu", "original/linux/trace.subx"]),
        ("Tables", &["original/linux/table.subx"]),
        ("Assembler support", &["original/linux/assembler.mu", "original/linux/assembler.subx"]),
    ],
};

const PC: Page = Page {
    path: "docs/library-pc.md",
    introduction: "\
# The library of a bare PC

A program for [`--target pc`](pc.md) can call these. It also has all of [the standard library](library.md) and of
[the original's other names](library-original.md) that needs no operating system: strings, streams, slices, numbers, memory, maps and checks.
",
    sections: &[
        ("Printing and stopping", &["pc/host.mu", "pc/processor.subx"]),
        ("Screens", &["pc/screen.mu", "pc/glyphs.mu"]),
        ("The cursor", &["pc/cursor.mu"]),
        ("Text", &["pc/text.mu", "pc/wrapping.mu", "pc/letters.mu"]),
        ("Shapes", &["pc/shapes.mu", "pc/curves.mu"]),
        ("Colours", &["pc/colors.mu"]),
        ("Images", &["pc/images.mu", "pc/dither.mu"]),
        ("Devices", &["pc/input.mu", "pc/interrupts.mu", "pc/disk.mu"]),
        ("Gap buffers", &["pc/gap-buffer.mu", "pc/gap-editor.mu", "pc/grapheme-stack.mu"]),
        ("Numbers and streams", &["pc/numbers.mu", "pc/streams.mu"]),
        ("Tests", &["pc/tests.mu", "pc/fake-screen.mu", "pc/screen-check.mu"]),
        ("Debugging", &["pc/debug.mu"]),
    ],
};

const TARGETS: [&str; 2] = ["linux", "pc"];

const SOURCE_NOTE: &str =
    "This page is made from the comments in `mu/std/` by `INSTA_UPDATE=always cargo test --test e2e library_manual`.";

/// A public function, type or label.
struct Entry {
    name: String,
    declaration: String,
    comment: String,
}

fn read(file: &str) -> String {
    read_text(&format!("mu/std/{file}"))
}

fn uncomment<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    lines.map_while(|line| line.strip_prefix('#')).map(str::trim).collect()
}

/// The name that the first of `lines` declares, and how the manual shows the declaration.
fn declaration<'a>(lines: &[&'a str]) -> Option<(&'a str, String)> {
    let words: Vec<_> = lines[0].split(' ').collect();
    match words[0] {
        "fn" | "sig" => Some((words[1], words[1..].join(" ").trim_end_matches(" {").replace("/eax/must-use", ""))),
        "const" => Some((words[1], lines[0].to_owned())),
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
    let mut entries: Vec<Entry> = Vec::new();
    for entry in (0..lines.len()).filter_map(entry) {
        match entries.last_mut() {
            // Constants in a row share the comment above the first.
            Some(earlier) if entry.comment.is_empty() && entry.declaration.starts_with("const ") => {
                earlier.declaration += &format!("`, `{}", entry.declaration.trim_start_matches("const "));
            }
            _ => entries.push(entry),
        }
    }
    entries
}

/// The files in a list, as paths inside mu/std.
fn listed(list: &str) -> Vec<String> {
    read(list).lines().map(|path| path.trim_start_matches("mu/std/").to_owned()).collect()
}

/// What a file's opening comment tells a user. Its first paragraph only names the file's subject, for readers of the source.
fn preamble(file: &str) -> Option<String> {
    let comment = uncomment(read(file).lines()).join("\n");
    comment.split_once("\n\n").map(|(_, rest)| rest.to_owned())
}

impl Page {
    /// Adds the names that it shows to `shown`.
    fn text(&self, shown: &mut HashSet<String>) -> String {
        let link = |title: &str| format!("[{title}](#{})", title.to_lowercase().replace(' ', "-"));
        let links: Vec<_> = self.sections.iter().map(|(title, _)| link(title)).collect();
        let mut page = format!("{}\n{SOURCE_NOTE}\n\n{}\n", self.introduction, links.join(" · "));
        for (title, files) in self.sections {
            page += &format!("\n## {title}\n");
            let mut is_in_list = false;
            for file in *files {
                if let Some(preamble) = preamble(file) {
                    page += &format!("\n{preamble}\n");
                    is_in_list = false;
                }
                for Entry { name, declaration, comment } in entries(file) {
                    // A label that a `sig` declares has been shown already.
                    if shown.insert(name.clone()) {
                        assert!(!comment.is_empty(), "`{name}` in {file} has no comment above it");
                        page += if is_in_list { "" } else { "\n" };
                        page += &format!("- `{declaration}`\\\n  {comment}\n");
                        is_in_list = true;
                    }
                }
            }
        }
        page
    }
}

#[test]
fn is_current() {
    let (mut for_linux, mut for_pc) = (HashSet::new(), HashSet::new());
    for page in [MANUAL, ORIGINAL] {
        assert_page_is_current(page.path, &page.text(&mut for_linux));
    }
    assert_page_is_current(PC.path, &PC.text(&mut for_pc));
    for file in all_listed() {
        let shown = if file.starts_with("pc/") { &for_pc } else { &for_linux };
        assert!(
            entries(&file).iter().all(|entry| shown.contains(&entry.name)),
            "{file} is in no section of the manual"
        );
    }
}

fn all_listed() -> BTreeSet<String> {
    TARGETS.iter().flat_map(|target| listed(&format!("{target}.list"))).collect()
}

#[test]
fn the_list_has_every_file_but_the_tests() {
    let folder = repository("mu/std");
    let inside = |path: &std::path::PathBuf| path.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/");
    let is_for_tests = |file: &str| file.contains("-test.") || file == "collector/stress.mu";
    let files: BTreeSet<_> = sources_under(&folder).iter().map(inside).filter(|file| !is_for_tests(file)).collect();
    assert_eq!(files, all_listed());
}

/// The words of a file's code, but for the variables and fields that it declares.
fn words(file: &str) -> HashSet<String> {
    let text = read(file);
    let code = text.lines().map(|line| line.split_once("# ").or(line.split_once("#@")).map_or(line, |(code, _)| code));
    let outside_strings = code.flat_map(|line| line.split('"').step_by(2));
    let words = outside_strings.flat_map(|code| code.split([' ', ',', '(', ')', '*']));
    let words: HashSet<_> = words.map(|word| word.split('/').next().unwrap().to_owned()).collect();
    words.iter().filter(|word| !words.contains(&format!("{word}:"))).cloned().collect()
}

#[test]
fn only_original_uses_original_and_only_linux_makes_system_calls() {
    // SubX routines that share their names with primitives of Mu.
    let primitives = ["allocate", "get"];
    let mut homes = HashMap::new();
    for file in listed("linux.list") {
        let text = read(&file);
        let lines: Vec<_> = text.lines().collect();
        for (name, _) in (0..lines.len()).filter_map(|position| declaration(&lines[position..])) {
            homes.insert(name.to_owned(), file.clone());
        }
    }
    for file in listed("linux.list") {
        for word in words(&file) {
            let is_original = homes.get(&word).is_some_and(|home| home.starts_with("original/"));
            let is_allowed = file.starts_with("original/") || primitives.contains(&word.as_str());
            assert!(!is_original || is_allowed, "{file} uses `{word}`");
            let is_system_call = word == "cd" || word.starts_with("__Sys-") || word.ends_with("system-call");
            assert!(!is_system_call || file.contains("linux/"), "{file} uses `{word}`");
        }
    }
}

/// The compiler checks a function of the library only if a program reaches it, so this program reaches them all.
#[test]
fn every_function_compiles_without_a_warning() {
    for target in TARGETS {
        let mut calls = "== code\nmain:\n".to_owned();
        for file in listed(&format!("{target}.list")) {
            for header in read(&file).lines().filter_map(|line| line.strip_prefix("fn ")) {
                calls += &format!("  e8/call {}/disp32\n", header.split(' ').next().unwrap());
            }
        }
        Scratch::with("all.subx", calls).mu(&["build", "--target", target, "all.subx"]).assert().success().stderr("");
    }
}
