//! Following a diagnostic's advice gives a program that builds. tests/diagnostics/advice-mu.txt has the notation.

use crate::support::{Scratch, check_each, read_text};
use anyhow::{Context, Result, ensure};
use serde_json::Value;

const MU_PRELUDE: &str = "\
type point {\nx: int\nname: (handle array byte)\n}\nfn one -> _: int {\nreturn 1\n}\nfn takes-point p: (addr point) {\n}\n";
const MU_VARIABLES: &str = "\
var a-word: int\nvar n: int <- copy 0\nvar x: float <- copy 0.0\nvar p: (addr point) <- copy 0\nvar h: (handle point)
var a: (addr array int) <- copy 0\n";

/// Their advice is to split or shrink a program that is too large to spell out, or it takes a second file.
const WITHOUT_EXAMPLE: [&str; 8] = [
    "outputs-of-c",
    "file-too-large",
    "strings-too-large",
    "type-too-deep",
    "record-too-large",
    "parameters-too-large",
    "nested-too-deep",
    "undefined-sig",
];

struct Example {
    code: String,
    advice: String,
    program: String,
}

fn examples(language: &str) -> Vec<Example> {
    let example = |line: &str| {
        let [code, advice, program] = line.splitn(3, " | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        Example { code: code.into(), advice: advice.into(), program: program.replace(";;", "\n").replace("\\r", "\r") }
    };
    let text = read_text(&format!("tests/diagnostics/advice-{language}.txt"));
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(example).collect()
}

/// The program before the advice is taken, and after.
fn versions(program: &str) -> [String; 2] {
    let mut parts = program.split("[[");
    let start = parts.next().unwrap();
    let (mut before, mut after) = (start.to_owned(), start.to_owned());
    for part in parts {
        let (wrong, rest) = part.split_once("=>").unwrap();
        let (right, rest) = rest.split_once("]]").unwrap();
        before.extend([wrong, rest]);
        after.extend([right, rest]);
    }
    [before, after]
}

fn follow(example: &Example, file: &str, complete: impl Fn(&str) -> String) -> Result<()> {
    let check = |text: &str| {
        let scratch = Scratch::with(file, complete(text));
        scratch.tool("check", file).args(["--message-format", "json"]).output().map(|output| output.stderr)
    };
    let [before, after] = versions(&example.program);
    let report = String::from_utf8(check(&before)?)?;
    let problems = report.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let problem = problems.iter().find(|problem| problem["code"] == example.code).context(report.clone())?;
    ensure!(problem["help"].as_str().is_some_and(|help| help.contains(&example.advice)), "{}", problem["help"]);
    let report = String::from_utf8(check(&after)?)?;
    ensure!(report.is_empty(), "after the change: {report}");
    Ok(())
}

#[test]
fn mus_can_be_followed() {
    check_each(&examples("mu"), |example| {
        let [_, right] = versions(&example.program);
        let is_declaration = ["fn ", "type ", "const "].iter().any(|keyword| right.starts_with(keyword));
        let complete = |text: &str| match (is_declaration, text.contains("fn main")) {
            (true, true) => format!("{MU_PRELUDE}{text}\n"),
            (true, false) => format!("{MU_PRELUDE}fn main -> _: int {{\nreturn 0\n}}\n{text}\n"),
            (false, _) => format!("{MU_PRELUDE}fn main -> _: int {{\n{MU_VARIABLES}{text}\nreturn 0\n}}\n"),
        };
        follow(example, "a.mu", complete).context(example.code.clone())
    });
}

#[test]
fn each_mu_problem_with_advice_has_an_example() {
    let examples = examples("mu");
    for problem in mu::internal::PROBLEMS.iter().filter(|problem| !problem.help.is_empty()) {
        let has_example = examples.iter().any(|example| example.code == problem.code);
        assert!(has_example != WITHOUT_EXAMPLE.contains(&problem.code), "{}", problem.code);
    }
}

#[test]
fn subxs_can_be_followed() {
    let complete = |text: &str| match text.contains("== ") {
        true => format!("{text}\n"),
        false => format!("== code 0x09000000\nEntry:\n{text}\n== data 0x0a000000\nCell:\n0/imm32\n"),
    };
    check_each(&examples("subx"), |example| follow(example, "a.subx", complete).context(example.code.clone()));
}
