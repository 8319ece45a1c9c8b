//! Memory comes back. `tests/cases/collector/` has what must stay, and `cases.rs` runs every case under stress.

use crate::self_hosted::COMPILER_SOURCES;
use crate::support::{Scratch, has_tool, repository, runs_natively, stdout};
use predicates::str::contains;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

pub const STRESS: &str = "--stress-collector";
const WAYS: [&[&str]; 2] = [&[], &["-O"]];

/// A program of tests/collector/, built as `program`.
fn build(name: &str, flags: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .mu(&["build", "-o", "program"])
        .args(flags)
        .arg(repository("tests/collector").join(name))
        .assert()
        .success();
    scratch
}

fn prints_within_32_mb(name: &str, expected: &'static str) {
    if runs_natively() && has_tool("prlimit") {
        for flags in WAYS {
            build(name, flags)
                .command("prlimit", &["--data=32000000", "./program"])
                .assert()
                .success()
                .stdout(expected);
        }
    }
}

#[test]
fn freed_memory_is_zero_and_serves_any_size() {
    prints_within_32_mb("every-size.mu", "done\n");
}

#[test]
fn numbers_in_objects_keep_nothing() {
    prints_within_32_mb("hashes-are-not-pointers.mu", "200000\n");
}

#[test]
fn an_inlined_call_lets_go() {
    prints_within_32_mb("inlined-call-lets-go.mu", "36000000\n");
}

#[test]
fn the_library_lets_go() {
    prints_within_32_mb("library-lets-go.mu", "7 true\n");
}

#[test]
fn a_long_list_is_marked_and_then_goes_back_to_the_system() {
    if !runs_natively() {
        return;
    }
    for flags in WAYS {
        let scratch = build("long-list.mu", flags);
        let mut command = Command::new(scratch.path("program"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines: Vec<_> = BufReader::new(child.stdout.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
        assert_eq!(lines, ["10625000", "waiting"]);
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let megabytes = |key: &str| {
            let rest = status.split_once(key).unwrap().1;
            rest.split_whitespace().next().unwrap().parse::<u32>().unwrap() / 1024
        };
        assert!(megabytes("VmHWM:") > 200 && megabytes("VmRSS:") < 24 && megabytes("VmData:") < 24, "{status}");
        drop(child.stdin.take());
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn stress_catches_a_lost_root() {
    build("lost-root.subx", &[]).run("program").assert().success().stdout("still here\n");
    for flags in WAYS {
        let scratch = build("lost-root.subx", &[flags, &[STRESS]].concat());
        scratch.run("program").assert().code(1).stdout("").stderr(contains("lost-root.subx:10"));
    }
}

#[test]
fn the_self_hosted_compiler_writes_the_same_under_stress() {
    let program = repository("tests/cases/collector/own-descriptor.mu");
    let scratch = Scratch::with("small.mu", fs::read(program).unwrap());
    let expected = stdout(&mut scratch.mu(&["emit", "small.mu"]));
    for flags in WAYS {
        scratch.mu(&["build", STRESS, "-o", "compiler"]).args(flags).args(&*COMPILER_SOURCES).assert().success();
        scratch.run("compiler").args(["small.mu", "-o", "small.subx"]).assert().success();
        assert!(scratch.read("small.subx") == expected.as_bytes(), "with {flags:?}");
    }
}

#[test]
fn only_a_program_that_allocates_has_the_collector() {
    let has_collector = |statements: &str| {
        let scratch = Scratch::with("a.mu", format!("fn main -> _: int {{\n{statements}\nreturn 0\n}}\n"));
        WAYS.map(|flags| stdout(scratch.mu(&["emit", "a.mu"]).args(flags)).contains("std/collector/"))
    };
    assert_eq!(has_collector("var n: (handle int)\nallocate &n"), [true; 2]);
    let tokenizes = "var line: (stream byte 8)\nvar word: slice\nnext-raw-word &line, &word\nprint word, 1.5";
    assert_eq!(has_collector(tokenizes), [false; 2]);
}
