//! `make bootstrap`, `make from-seed` and `make compare-routes`, in a scratch copy of the sources: they hold, and they
//! fail when they should.
#![cfg(unix)]

use crate::seed::way_to_run;
use crate::support::{HELLO_MU, MU, SUBX, Scratch, has_tool, read_text, repository, stdout};
use assert_cmd::Command;
use predicates::str::contains;
use std::fs;

/// All that `make from-seed` may run: sh, make, cmp and some of coreutils.
const BARE_TOOLS: &str = "sh make cmp cat chmod cp date head mkdir mktemp od rm sha256sum sort tail tr wc";

/// The sources of the self-hosted tools, and one program for the compilers to agree on.
fn checkout() -> Scratch {
    let scratch = Scratch::with("tests/hello.mu", HELLO_MU);
    let script = r#"mkdir mu && cp -R "$FROM/Makefile" "$FROM/bootstrap" . && cp -R "$FROM/mu/std" mu"#;
    scratch.shell(script).env("FROM", repository("")).assert().success();
    scratch
}

/// `make TARGET`, with `mu` in place of the release build of the Rust compiler.
fn make(scratch: &Scratch, target: &str, mu: &str) -> Command {
    let mut command = scratch.command("make", &[target, "CARGO=true", &format!("MU={mu}"), &format!("SUBX={SUBX}")]);
    command.env_remove("MAKEFLAGS");
    command
}

/// A file that this process had open for writing could be busy, in a child that another test is just starting.
fn write_script(scratch: &Scratch, name: &str, text: &str) {
    scratch
        .shell(&format!("cat > {name} && chmod +x {name}"))
        .write_stdin(format!("#!/bin/sh\n{text}\n"))
        .assert()
        .success();
}

fn edit(scratch: &Scratch, path: &str, old: &str, new: &str) {
    let text = read_text(path);
    assert!(text.contains(old), "{path} no longer has {old:?}");
    scratch.write(path, text.replacen(old, new, 1));
}

#[test]
fn both_routes_give_the_same_working_tools() {
    if way_to_run().is_none() {
        return;
    }
    let scratch = checkout();
    make(&scratch, "compare-routes", MU).assert().success().stdout(contains("Both routes give the same tools."));
    scratch.write("hello.subx", stdout(scratch.run("build/from-seed/mu").arg("tests/hello.mu")));
    scratch.run("build/from-seed/subx").args(["hello.subx", "-o", "hello"]).assert().success();
    scratch.run("hello").assert().success().stdout("hello\n");
}

#[test]
fn the_chain_needs_no_compiler_and_also_runs_under_qemu() {
    let Some(via) = way_to_run() else { return };
    let mut built = Vec::new();
    for via in [Some(via), has_tool("qemu-i386").then_some("qemu")].into_iter().flatten() {
        let scratch = checkout();
        let qemu = if via == "qemu" { "qemu-i386" } else { "" };
        let script = format!(
            r#"mkdir bin
            for tool in {BARE_TOOLS} {qemu}; do ln -s "$(command -v $tool)" bin; done
            env -i PATH="$PWD/bin" make from-seed VIA={via}"#
        );
        scratch.shell(&script).assert().success().stderr("");
        built.push([scratch.read("build/from-seed/mu"), scratch.read("build/from-seed/subx")]);
    }
    assert!(built.first() == built.last(), "the tools differ");
}

#[test]
fn a_difference_between_stages_is_shown() {
    let scratch = checkout();
    edit(&scratch, "bootstrap/mu/link.mu", "== data 0x19000000", "== data 0x19000000  # planted");
    let shown = "differ, first at line 2:\n< == data 0x19000000\n> == data 0x19000000  # planted\n";
    make(&scratch, "bootstrap", MU).assert().failure().stderr(contains(shown));
    assert!(!scratch.path("build/bootstrap/mu").exists());
}

#[test]
fn a_disagreement_on_one_program_is_shown() {
    let scratch = checkout();
    scratch.write("tests/wrong.mu", "fn main {\n  nonsense\n}\n");
    for (file, behaviour, shown) in [
        ("hello", r#""$MU" emit "$1"; echo planted"#, "< (end of file)\n> planted"),
        ("hello", "exit 1", "tests/hello.mu: Rust exits with 0, and the self-hosted compiler with 1"),
        ("wrong", "exit 0", "tests/wrong.mu: Rust exits with 1, and the self-hosted compiler with 0"),
        (
            "wrong",
            "echo tests/wrong.mu:3: error: no >&2; exit 1",
            "but the self-hosted compiler refuses 'tests/wrong.mu:3'",
        ),
    ] {
        let text = format!(r#"if [ "$1" = tests/{file}.mu ]; then {behaviour}; else "$MU" emit "$@"; fi"#);
        write_script(&scratch, "compiler", &text);
        scratch.shell("VIA=native sh bootstrap/agree.sh ./compiler agree").assert().code(1).stderr(contains(shown));
    }
}

#[test]
fn a_trojan_survives_the_stages_but_not_the_comparison_of_routes() {
    if way_to_run().is_none() {
        return;
    }
    // The trojan is in the source only while this one compiler is built.
    let infected = checkout();
    let trojan = read_text("tests/self-hosted/trojan.mu");
    let quoted: String = trojan.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
    let quoting = format!("fn put-own-text out: (addr byte-buffer) {{\n  put-string out, \"{quoted}\"\n}}\n");
    infected.write("bootstrap/mu/trojan.mu", trojan + &quoting);
    edit(&infected, "bootstrap/mu/main.mu", "  compile self\n", "  subvert self\n");
    let script = r#". bootstrap/shared.sh
        sh bootstrap/library.sh > library.subx
        "$MU" build $(tool_sources mu library.subx) -o compiler"#;
    infected.shell(script).assert().success();

    // It stands for a Rust compiler that has been tampered with, and is given clean sources.
    let clean = checkout();
    clean.write("compiler", infected.read("compiler"));
    write_script(&clean, "tampered", r#"shift; exec "$SUBX" run compiler -- "$@""#);
    let outcome = make(&clean, "compare-routes", "./tampered").assert().failure();
    let outcome = outcome.stdout(contains("All stages are the same."));
    outcome.stderr(contains("build/bootstrap/mu and build/from-seed/mu differ"));

    clean.write("login.mu", HELLO_MU.replace("hello", "Wrong password"));
    for (compiler, greeting) in [("build/bootstrap/mu", "Come right in!\n"), ("build/from-seed/mu", "Wrong password\n")]
    {
        let text = stdout(clean.run(compiler).arg("login.mu"));
        clean.subx(&["run", "-"]).write_stdin(text).assert().success().stdout(greeting);
    }
}

#[test]
fn no_executable_is_committed() {
    if !repository(".git").exists() || !has_tool("git") {
        return;
    }
    let tracked = stdout(Command::new("git").args(["ls-files", "-z"]).current_dir(repository("")));
    assert!(tracked.contains("bootstrap/seed/seed.hex"));
    for path in tracked.split_terminator('\0') {
        assert!(!fs::read(repository(path)).unwrap_or_default().starts_with(b"\x7fELF"), "{path} is an executable");
    }
}
