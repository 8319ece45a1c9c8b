//! The targets of bootstrap/rules.mk, in a scratch copy of the sources: they hold, and they fail when they should.
#![cfg(unix)]

use crate::seed::way_to_run;
use crate::support::{
    HELLO_MU, MU, SUBX, Scratch, has_tool, read_text, repository, runs_natively, sha256, sources_under, stdout,
};
use assert_cmd::Command;
use predicates::str::contains;
use std::fs;

/// All that `make from-seed` may run, beside a shell.
const BARE_TOOLS: &str = "make mkdir chmod rm";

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
fn the_chain_needs_five_programs_with_any_shell_and_writes_only_under_build() {
    let Some(via) = way_to_run() else { return };
    let mut built = Vec::new();
    for (shell, via) in [("dash", via), ("bash", via), ("busybox", via), ("dash", "qemu")] {
        if !has_tool(shell) || (via == "qemu" && !has_tool("qemu-i386")) {
            continue;
        }
        let scratch = checkout();
        let qemu = if via == "qemu" { "qemu-i386" } else { "" };
        let script = format!(
            r#"mkdir bin 'a folder' && mv Makefile bootstrap mu 'a folder'
            for tool in {BARE_TOOLS} {qemu}; do ln -s "$(command -v $tool)" bin; done
            ln -s "$(command -v {shell})" bin/sh
            before=$(find . -type f | sort)
            env -i PATH="$PWD/bin" TMPDIR="$PWD" make -j -C 'a folder' from-seed VIA={via} SHELL="$PWD/bin/sh" &&
              test "$before" = "$(find . -type f ! -path './a folder/build/*' | sort)""#
        );
        scratch.shell(&script).assert().success().stderr("");
        built.push(["mu", "subx"].map(|tool| scratch.read(&format!("a folder/build/from-seed/{tool}"))));
    }
    assert!(built.iter().all(|tools| *tools == built[0]), "the tools differ");
}

/// The sources, with the seed and the runner, and nothing that a later step builds.
fn checkout_with_runner() -> Scratch {
    let scratch = checkout();
    let script = ". bootstrap/shared.sh
        mkdir -p build/from-seed
        make_seed build/from-seed/seed
        build/from-seed/seed bootstrap/seed/runner.hex runner";
    scratch.shell(script).assert().success();
    scratch
}

#[test]
fn the_chain_runs_as_the_only_process_of_an_empty_root() {
    if !runs_natively() || !has_tool("unshare") {
        return;
    }
    let scratch = checkout_with_runner();
    let isolated = ["--map-root-user", "--pid", "--fork"];
    if scratch.command("unshare", &isolated).arg("true").ok().is_ok() {
        let mut chain = scratch.command("unshare", &isolated);
        chain.args(["--root=.", "/runner", "bootstrap/chain.kaem"]).assert().success().stderr("");
    } else if has_tool("strace") {
        // Where namespaces are not permitted, a trace shows the same.
        let traced =
            ["--follow-forks", "--trace=execve,execveat", "--output=trace", "./runner", "bootstrap/chain.kaem"];
        scratch.command("strace", &traced).assert().success();
        let trace = String::from_utf8(scratch.read("trace")).unwrap();
        let steps: Vec<_> = trace.lines().filter(|line| line.contains("execve") && !line.contains("resumed")).collect();
        assert!(steps.len() > 20 && steps[1..].iter().all(|step| step.contains("(\"build/from-seed/")), "{trace}");
    } else {
        return;
    }
    stdout(scratch.run("build/from-seed/mu").arg("tests/hello.mu"));
}

#[test]
fn a_shell_runs_the_list_as_it_stands() {
    if runs_natively() {
        let scratch = checkout_with_runner();
        scratch.command("sh", &["-e", "bootstrap/chain.kaem"]).assert().success().stderr("");
        assert!(scratch.path("build/from-seed/mu").exists());
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" ./-".contains(&byte);
    for line in read_text("bootstrap/chain.kaem").lines().filter(|line| !line.starts_with('#')) {
        assert!(line.trim_end_matches('\\').bytes().all(is_plain), "{line}");
    }
}

#[test]
fn each_list_names_the_sources_in_its_folder() {
    for folder in ["common", "mu", "subx", "utility"] {
        let mut listed: Vec<_> = read_text(&format!("bootstrap/{folder}.list")).lines().map(repository).collect();
        listed.sort();
        let mut sources = sources_under(&repository(&format!("bootstrap/{folder}")));
        sources.retain(|path| !path.to_string_lossy().ends_with("-test.mu"));
        assert_eq!(listed, sources, "bootstrap/{folder}.list");
    }
}

#[test]
fn a_slip_in_a_source_is_located_by_the_last_good_tools() {
    if way_to_run().is_none() {
        return;
    }
    let scratch = checkout();
    make(&scratch, "self-hosted", MU).assert().failure().stderr(contains("run 'make from-seed'"));
    make(&scratch, "from-seed", MU).assert().success();
    let good = scratch.read("build/from-seed/mu");
    make(&scratch, "self-hosted", MU).assert().success();
    assert!(scratch.read("build/self-hosted/mu") == good, "the tools differ");

    // The seed's compiler checks no types, so this only makes stage 0 crash.
    let main = read_text("bootstrap/mu/main.mu");
    let line = 1 + main.lines().position(|line| line.starts_with("  compile ")).unwrap();
    edit(&scratch, "bootstrap/mu/main.mu", "  compile ", "  compile 1  # ");
    let place = format!("bootstrap/mu/main.mu:{line}: error: ");
    let outcome = make(&scratch, "from-seed", MU).assert().failure();
    outcome.stderr(contains("this step failed: build/from-seed/stage0-mu")).stderr(contains(&place));
    assert!(scratch.read("build/from-seed/mu") == good, "the last good compiler is gone");
    make(&scratch, "self-hosted", MU).assert().failure().stderr(contains(&place));
}

#[test]
fn the_chain_checks_its_hashes_and_can_renew_them() {
    if way_to_run().is_none() {
        return;
    }
    let scratch = checkout();
    edit(&scratch, "bootstrap/subx/main.mu", "\"subx FILE", "\"changed FILE");
    let outcome = make(&scratch, "from-seed", MU).assert().failure();
    outcome.stderr(contains("build/from-seed/stage0-subx`")).stderr(contains("make sums"));
    make(&scratch, "sums", MU).assert().success();

    // Each length from none to three blocks, for every way that the padding can fall.
    let contents: Vec<Vec<u8>> = (0..=192).map(|size| (0..size).map(|byte| 255 - byte).collect()).collect();
    for (number, bytes) in contents.iter().enumerate() {
        scratch.write(&format!("{number}.bin"), bytes);
    }
    scratch.write("all.list", (0..contents.len()).map(|number| format!("{number}.bin\n")).collect::<String>());
    stdout(scratch.run("build/from-seed/utility").args(["hash", "all.list", "all.sums"]));
    for (sums, count) in [("all.sums", contents.len()), ("bootstrap/SHA256SUMS", 11)] {
        let text = String::from_utf8(scratch.read(sums)).unwrap();
        assert_eq!(text.lines().count(), count);
        for (hash, name) in text.lines().map(|line| line.split_once("  ").unwrap()) {
            assert_eq!(hash, sha256(&scratch.read(name)), "{name}");
        }
    }
}

#[test]
fn a_difference_between_stages_is_shown() {
    let scratch = checkout();
    edit(&scratch, "bootstrap/mu/link.mu", "== data 0x19000000", "== data 0x19000000  # planted");
    let shown = "differ, first at line 2: `== data 0x19000000` is not `== data 0x19000000  # planted`\n";
    make(&scratch, "bootstrap", MU).assert().failure().stderr(contains(shown));
    assert!(!scratch.path("build/bootstrap/mu").exists());
}

#[test]
fn a_disagreement_on_one_program_is_shown() {
    let scratch = checkout();
    scratch.write("tests/wrong.mu", "fn main {\n  nonsense\n}\n");
    for (file, behaviour, shown) in [
        ("hello", r#""$MU" emit "$1"; echo planted"#, "\n> planted"),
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
    edit(&infected, "bootstrap/mu/main.mu", "  compile &translator\n", "  subvert &translator\n");
    let script = r#". bootstrap/shared.sh
        "$MU" run $(sources utility) -- embed mu/std/linux.list library.subx
        "$MU" build $(sources mu) bootstrap/mu/trojan.mu library.subx -o compiler"#;
    infected.shell(script).assert().success();

    // It stands for a Rust compiler that has been tampered with, and is given clean sources.
    let clean = checkout();
    clean.write("compiler", infected.read("compiler"));
    write_script(&clean, "tampered", r#"shift; exec "$SUBX" run compiler -- "$@""#);
    let outcome = make(&clean, "compare-routes", "./tampered").assert().failure();
    let outcome = outcome.stdout(contains("All stages are the same."));
    outcome.stderr(contains("build/bootstrap/mu build/from-seed/mu differ"));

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
