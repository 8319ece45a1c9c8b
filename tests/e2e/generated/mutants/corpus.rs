//! The repository's Mu programs, each as one text that can reach no file, terminal, clock or socket.
//!
//! A program's own function wins over the library's. So each library function that is not known to be harmless gets a
//! stand-in that does nothing, and no mutation can bring it back: stand-ins are added last.

use crate::support::{repository, sources_under};
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

/// In each of these, a file is a program. The quickest come first, since the usual run gets no further.
const FOLDERS_OF_PROGRAMS: &[&str] = &["tests/optimizer", "tests/cases", "tests/self-hosted", "tests/bench", "mu/std"];

/// Programs of several files: their folders, and a file for stdin.
const LARGE_PROGRAMS: &[(&[&str], &str)] = &[
    (&["examples/2048"], "README.md"),
    (&["examples/json"], "editors/vscode/package.json"),
    (&["examples/lisp"], "examples/lisp/tour.lisp"),
    (&["examples/rays"], "README.md"),
    (&["examples/words"], "README.md"),
    (&["bootstrap/common", "bootstrap/subx"], "examples/subx/4-sugar.subx"),
    (&["bootstrap/common", "bootstrap/mu"], "tests/bench/kernels/fib.mu"),
];

/// The library's files that make no system call lie outside `linux/`. These use only the standard streams.
const HARMLESS_FILES: &[&str] = &["output", "check", "screen", "screen-check", "float", "trace", "assembler"];
const HARMLESS_ENDINGS: &[&str] = &["-buffered", "-buffered-file", "-real-screen", "-real-keyboard"];
const HARMLESS_FUNCTIONS: &[&str] =
    &["exit", "read-stdin", "flush", "slurp", "read-lines", "populate-buffered-file-containing"];
/// It is in a harmless file, but opens the terminal.
const SCREEN_SIZE: &str = "screen-size";

/// With these, the compiler trusts a program, and promises nothing.
const TRUSTED: &[&str] =
    &["sig ", "type buffered-file", "type allocation-descriptor", "type exit-descriptor", "type kernel-string"];

pub struct Original {
    pub name: String,
    pub text: String,
    pub input: Vec<u8>,
}

pub fn originals() -> Vec<Original> {
    let mut originals = Vec::new();
    for folder in FOLDERS_OF_PROGRAMS {
        for path in sources_under(&repository(folder)).iter().filter(|path| is_mu(path)) {
            let name = path.strip_prefix(repository("")).unwrap().display().to_string();
            let (Ok(text), input) = (fs::read_to_string(path), fs::read(path.with_extension("in"))) else { continue };
            originals.extend(runnable(name, text, input.unwrap_or_default()));
        }
    }
    for (folders, input) in LARGE_PROGRAMS {
        let paths = folders.iter().flat_map(|folder| sources_under(&repository(folder))).filter(|path| is_mu(path));
        let text = paths.map(|path| fs::read_to_string(path).unwrap()).collect();
        originals.extend(runnable(folders.join(" "), text, fs::read(repository(input)).unwrap()));
    }
    originals
}

fn is_mu(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "mu")
}

/// Leaves out what is meant to be refused. A file of tests gets a `main` that runs them.
fn runnable(name: String, mut text: String, input: Vec<u8>) -> Option<Original> {
    let has_line = |start: &str| text.lines().any(|line| line.trim_start().starts_with(start));
    if text.contains("#~ error") || text.contains("#~ warning") || TRUSTED.iter().any(|start| has_line(start)) {
        return None;
    }
    match (has_line("fn main"), has_line("fn test-")) {
        (true, _) => {}
        (false, true) => text += "\nfn main -> _: int {\n  run-tests\n  return 0\n}\n",
        (false, false) => return None,
    }
    Some(Original { name, text, input })
}

/// The name and the stand-in of each library function that may reach outside the process.
static STAND_INS: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let mut stand_ins = Vec::new();
    for file in mu::LIBRARY.iter().filter(|file| file.name.ends_with(".mu") && file.name.contains("/linux/")) {
        let is_harmless_file = HARMLESS_FILES.iter().any(|stem| file.name.ends_with(&format!("/{stem}.mu")));
        for line in str::from_utf8(file.text).unwrap().lines() {
            let Some(header) = line.strip_prefix("fn ").or(line.strip_prefix("sig ")) else { continue };
            let header = header.split(['{', '#']).next().unwrap().trim_end();
            let name = header.split(' ').next().unwrap();
            let is_harmless = is_harmless_file && name != SCREEN_SIZE
                || HARMLESS_FUNCTIONS.contains(&name)
                || HARMLESS_ENDINGS.iter().any(|ending| name.ends_with(ending));
            if !is_harmless {
                stand_ins.push((name, stand_in(header)));
            }
        }
    }
    stand_ins
});

fn stand_in(header: &str) -> String {
    let outputs = header.split_once(" -> ").into_iter().flat_map(|(_, outputs)| outputs.split(','));
    let zeros: Vec<_> = outputs.map(|output| if output.ends_with("float") { "0.0" } else { "0" }).collect();
    format!("fn {header} {{\n  return {}\n}}\n", zeros.join(", "))
}

/// Adds the stand-ins that a text needs.
pub fn confined(text: &str) -> String {
    let words: HashSet<_> = text.split(|letter: char| letter.is_whitespace() || "(),".contains(letter)).collect();
    let own: HashSet<_> = text.lines().filter_map(|line| line.strip_prefix("fn ")?.split(' ').next()).collect();
    let needed = STAND_INS.iter().filter(|(name, _)| words.contains(name) && !own.contains(name));
    needed.fold(format!("{text}\n"), |text, (_, stand_in)| text + stand_in)
}

#[test]
fn a_confined_program_writes_no_file() {
    let text = "fn main -> _: int {\n  var status: int <- remove-file \"victim\"\n  return status\n}\n";
    for (text, survives) in [(confined(text), true), (text.into(), false)] {
        let scratch = crate::support::Scratch::with("program.mu", text);
        scratch.write("victim", "");
        scratch.mu(&["run", "program.mu"]).assert().success();
        assert_eq!(scratch.path("victim").exists(), survives);
    }
}
