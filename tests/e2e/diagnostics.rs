//! How diagnostics look. Each program under tests/diagnostics/ has the exact stderr of `check` in a snapshot beside it.
//! To accept new wording, run with `INSTA_UPDATE=always` and read the difference in git.

use crate::support::{Scratch, errors, exit_subx, repository, sources_under};
use serde_json::Value;
use std::fs;

fn match_snapshots(folder: &str) {
    let programs = sources_under(&repository(folder));
    assert!(!programs.is_empty());
    for path in programs {
        let name = path.file_name().unwrap().to_str().unwrap();
        let output = Scratch::with(name, fs::read(&path).unwrap()).tool("check", name).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        let has_error = stderr.lines().any(|line| line.starts_with("error"));
        assert!(stderr.contains(&format!("{name}:")), "{name} draws no located diagnostic: {stderr}");
        assert_eq!(output.status.code(), Some(i32::from(has_error)), "{name}");
        insta::with_settings!(
            { snapshot_path => path.parent().unwrap(), prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), stderr) }
        );
    }
}

#[test]
fn mu_snapshots() {
    match_snapshots("tests/diagnostics/mu");
}

#[test]
fn every_mu_problem_has_a_snapshot() {
    let files = fs::read_dir(repository("tests/diagnostics/mu")).unwrap().map(|entry| entry.unwrap().path());
    let snapshots = files.filter(|path| path.extension().is_some_and(|extension| extension == "snap"));
    let shown: String = snapshots.map(|path| fs::read_to_string(path).unwrap()).collect();
    let codes = mu::internal::PROBLEMS.iter().map(|problem| problem.code);
    let missing: Vec<_> = codes.filter(|code| !shown.contains(&format!("[{code}]: "))).collect();
    assert!(missing.is_empty(), "no snapshot in tests/diagnostics/mu shows {missing:?}");
}

#[test]
fn mu_errors_keep_their_places_however_the_file_was_saved() {
    for path in sources_under(&repository("tests/diagnostics/mu")) {
        let text = fs::read_to_string(&path).unwrap();
        let check = |text: &str| Scratch::with("a.mu", text).mu(&["check", "a.mu"]).output().unwrap().stderr;
        let expected = check(&text);
        for variant in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.trim_end().to_owned()] {
            assert!(check(&variant) == expected, "{}", path.display());
        }
    }
}

#[test]
fn a_call_in_subx_is_compared_with_its_header() {
    let scratch = Scratch::with("a.mu", "fn pair first: int, second: (handle int) {\n}\n");
    let calls = ["(pair 1 2 3)", "(pair 1 2)", "(print-string \"hello\")", "(print-string 0 \"hello\")"];
    scratch.write("b.subx", format!("== code\nmain:\n  {}\n  c3/return\n", calls.join("\n  ")));
    let output = scratch.mu(&["check", "a.mu", "b.subx"]).assert().success().get_output().stderr.clone();
    let stderr = String::from_utf8(output).unwrap();
    assert_eq!([3, 4, 5, 6].map(|line| stderr.contains(&format!("b.subx:{line}:"))), [false, true, true, false]);
    let first = stderr.lines().next().unwrap();
    insta::with_settings!(
        { snapshot_path => repository("tests/diagnostics/mu"), prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!("call-in-subx", first) }
    );
}

#[test]
fn subx_snapshots() {
    match_snapshots("tests/diagnostics/subx");
}

/// A SubX program whose code goes on with `lines`, from line 9.
fn continuing_with(lines: &str) -> Scratch {
    Scratch::with("a.subx", format!("{}== code\n{lines}", exit_subx(0)))
}

fn json_objects(scratch: &Scratch, file: &str) -> Vec<Value> {
    let stderr = errors(scratch.tool("check", file).args(["--message-format", "json"]));
    stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_word_is_underlined_and_its_column_counts_characters() {
    let stderr = errors(&mut continuing_with("  e8/é nowhere/disp32\n").subx(&["check", "a.subx"]));
    assert!(stderr.contains("a.subx:9:8\n"), "{stderr}");
    assert!(stderr.contains("9 |   e8/é nowhere/disp32\n  |        ^^^^^^^"), "{stderr}");
}

#[test]
fn json_has_an_object_for_each_problem_with_its_related_places() {
    let objects = json_objects(&continuing_with("Entry:\n  e8/call nowhere/disp32\n"), "a.subx");
    let [duplicate, undefined] = &objects[..] else { panic!("{objects:?}") };
    assert_eq!((&duplicate["line"], &duplicate["notes"][0]["line"]), (&9.into(), &2.into()));
    assert_eq!((&undefined["severity"], &undefined["file"]), (&"error".into(), &"a.subx".into()));
    assert_eq!((&undefined["line"], &undefined["column"]), (&10.into(), &11.into()));
    assert!(undefined["message"].as_str().unwrap().contains("nowhere"));
}

#[test]
fn json_also_reports_a_file_that_cannot_be_read() {
    let objects = json_objects(&Scratch::new(), "absent.mu");
    assert_eq!(objects.len(), 1);
    assert_eq!((&objects[0]["code"], &objects[0]["file"]), (&"missing-file".into(), &"absent.mu".into()));
    assert!(objects[0]["line"].is_null());
}

#[test]
fn at_most_a_hundred_problems_are_shown() {
    let scratch = continuing_with(&"  b8/copy-to-eax\n".repeat(101));
    let stderr = errors(&mut scratch.subx(&["check", "a.subx"]));
    assert_eq!(stderr.matches("--> a.subx:").count(), 100);
    assert!(stderr.ends_with("at least 101 errors; only 100 are shown\n"), "{stderr}");
    assert_eq!(json_objects(&scratch, "a.subx")[100]["code"], "too-many-diagnostics");
}

#[test]
fn a_long_line_and_a_long_word_are_clipped() {
    let long = "é".repeat(100_000);
    let scratch = continuing_with(&format!("  e8/{long} x{long}/disp32 # {long}\n"));
    let stderr = errors(&mut scratch.subx(&["check", "a.subx"]));
    assert!(stderr.contains("a.subx:9:100007\n") && stderr.len() < 4000, "{stderr}");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let controls = "\x1b[2J\x07\x08\u{9b}\u{202e}\x7f";
    let name = format!("a{controls}\r.subx");
    let scratch = Scratch::with(&name, format!("{}== code\n  e8 x{controls}/disp32 # {controls}\n", exit_subx(0)));
    for file in [&name, &format!("missing-{name}")] {
        for format in ["human", "json"] {
            let stderr = errors(&mut scratch.subx(&["check", file, "--message-format", format]));
            assert!(!stderr.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'), "{stderr:?}");
        }
    }
}

#[test]
fn colour_needs_a_terminal_and_obeys_no_color() {
    let scratch = continuing_with("  e8/call nowhere/disp32\n");
    assert!(!errors(scratch.subx(&["check", "a.subx"]).env("CLICOLOR_FORCE", "1")).contains('\x1b'));
    if cfg!(target_os = "linux") && crate::support::has_tool("script") {
        let has_colour = |no_color: &str| {
            let mut command = scratch.shell(r#"script -qec '"$SUBX" check a.subx' /dev/null"#);
            command.env("TERM", "xterm").env("NO_COLOR", no_color).assert().code(1).get_output().stdout.contains(&0x1b)
        };
        assert!(has_colour("") && !has_colour("1"));
    }
}
