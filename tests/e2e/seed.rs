//! The programs of the chain from the seed, one by one. `bootstrap.rs` runs the whole chain.

use crate::cases::{Case, check_cases};
use crate::support::{Scratch, errors, has_tool, read_text, repository, runs_natively, sources_under};
use anyhow::ensure;
use assert_cmd::Command;
use predicates::str::contains;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A folder that holds `seed`, `runner`, `assembler` and `compiler`.
pub struct Chain {
    pub scratch: Scratch,
    via: &'static str,
}

/// The chain's `VIA`, or `None` on a host that cannot run i386 programs at all.
pub fn way_to_run() -> Option<&'static str> {
    if runs_natively() { Some("native") } else { has_tool("qemu-i386").then_some("qemu") }
}

impl Chain {
    pub fn build() -> Option<Chain> {
        let chain = Chain { scratch: Scratch::new(), via: way_to_run()? };
        let script = r#"
            make_seed "$CHAIN/seed"
            run "$CHAIN/seed" bootstrap/seed/runner.hex "$CHAIN/runner"
            run "$CHAIN/seed" bootstrap/seed/assembler.hex "$CHAIN/assembler"
            run "$CHAIN/assembler" bootstrap/seed/compiler/*.subx "$CHAIN/compiler""#;
        chain.shell(script).assert().success();
        Some(chain)
    }

    /// Runs a script at the repository's root, with the functions of `shared.sh`, and with this folder as `$CHAIN`.
    fn shell(&self, script: &str) -> Command {
        let mut command = self.scratch.shell(&format!(". bootstrap/shared.sh\n{script}"));
        command.current_dir(repository("")).env("CHAIN", self.scratch.path("")).env("VIA", self.via);
        command
    }

    /// Runs a program that lies in `scratch`.
    fn run_in(&self, scratch: &Scratch, program: &str) -> Command {
        match self.via {
            "native" => scratch.command(scratch.path(program), &[]),
            _ => scratch.command("qemu-i386", &[&format!("./{program}")]),
        }
    }

    /// Runs a program of the chain on the file `in`. It writes the file `out`.
    fn run(&self, program: &str, input: impl AsRef<[u8]>) -> Command {
        self.scratch.write("in", input);
        self.scratch.write("out", UNTOUCHED);
        let mut command = self.run_in(&self.scratch, program);
        command.args(["in", "out"]);
        command
    }

    fn output_of(&self, command: &mut Command) -> Vec<u8> {
        command.assert().success().stdout("").stderr("");
        self.scratch.read("out")
    }

    /// The message of a command that must fail and leave `out` as it was.
    fn refusal_by(&self, command: &mut Command) -> String {
        let message = errors(command);
        assert!(self.scratch.read("out") == UNTOUCHED, "{message}");
        message
    }

    fn compile(&self, text: impl AsRef<[u8]>) -> Command {
        self.scratch.write("in.mu", text);
        self.run("compiler", "in.mu\n")
    }

    /// Checks that the seed's assembler writes what `subx build --classic` does.
    fn assembles_as_subx_does(&self, text: &str) {
        self.scratch.write("in.subx", text);
        self.scratch.subx(&["build", "--classic", "in.subx", "-o", "expected"]).assert().success();
        let written = self.output_of(&mut self.run("assembler", text));
        assert!(written == self.scratch.read("expected"), "the assemblers differ");
    }
}

pub fn compiler_text() -> String {
    joined(sources_under(&repository("bootstrap/seed/compiler")))
}

/// What stage 0 has in place of the collector and of the routines on vectors.
const STAND_INS: [&str; 2] = ["bootstrap/seed/heap.subx", "bootstrap/seed/scan.subx"];

/// The files of the library's SubX that the chain assembles.
fn core_subx() -> Vec<PathBuf> {
    let chain = read_text("bootstrap/chain.kaem");
    let is_core = |word: &&str| word.starts_with("mu/std/") && word.ends_with(".subx") || STAND_INS.contains(word);
    let files: BTreeSet<_> = chain.split_whitespace().filter(is_core).collect();
    files.into_iter().map(repository).collect()
}

pub fn core_subx_text() -> String {
    joined(core_subx())
}

fn joined(paths: Vec<PathBuf>) -> String {
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

const UNTOUCHED: &[u8] = b"an earlier output";
const HEADERS: &str = "== code 0x09000000\n== data 0x19000000\n== code\n";

#[test]
fn the_seed_turns_hex_into_bytes() {
    let Some(chain) = Chain::build() else { return };
    let every_byte: String = (0..=255).map(|byte| format!("{byte:02x} ")).collect();
    let bytes_of = |hex: &str| chain.output_of(&mut chain.run("seed", hex));
    assert_eq!(bytes_of(&every_byte), (0..=255).collect::<Vec<u8>>());
    assert_eq!(bytes_of("# 41 é\n\t6f  # zz\r\n6b\r\n21"), b"ok!");
    assert_eq!(bytes_of("# no final newline"), b"");
    assert_eq!(bytes_of(&read_text("bootstrap/seed/seed.hex")), chain.scratch.read("seed"));
    assert!(chain.scratch.read("seed").len() <= 256);
}

#[test]
fn the_seed_refuses_every_other_character() {
    let Some(chain) = Chain::build() else { return };
    for byte in (0..=255).filter(|byte| !b"0123456789abcdef \t\r\n#".contains(byte)) {
        chain.run("seed", [byte, b'0', b' ']).assert().code(1);
    }
    for text in ["4", "4 1", "4g", "4\n1", "414", "41;", "0x41"] {
        chain.run("seed", text).assert().code(1);
    }
}

#[test]
fn each_step_notices_a_failed_system_call() {
    let Some(chain) = Chain::build() else { return };
    chain.scratch.write("in.hex", "90\n");
    chain.scratch.write("in.subx", "Entry:\nc3\n");
    chain.scratch.write("in.mu", "fn main {\n}\n");
    chain.scratch.write("in.list", "in.mu\n");
    chain.scratch.write("wrong.list", "missing.mu\n");
    // A folder can be neither read nor written, and /dev/full takes no bytes.
    for (command, message) in [
        ("seed", ""),
        ("seed . out", ""),
        ("seed missing.hex out", ""),
        ("seed in.hex .", ""),
        ("seed in.hex /dev/full", ""),
        ("runner", "cannot read the list"),
        ("runner .", "cannot read the list"),
        ("assembler . out", "read failed"),
        ("assembler in.subx missing.subx out", "read failed"),
        ("assembler in.subx .", "write failed"),
        ("assembler in.subx /dev/full", "write failed"),
        ("compiler . out", ".:0: error: cannot read the file"),
        ("compiler wrong.list out", "missing.mu:0: error: cannot read the file"),
        ("compiler in.list /dev/full", "/dev/full:0: error: cannot write the file"),
    ] {
        let mut words = command.split(' ');
        chain.run_in(&chain.scratch, words.next().unwrap()).args(words).assert().code(1).stderr(contains(message));
    }
}

#[test]
fn the_runner_stops_at_the_first_step_that_fails_and_prints_it() {
    let Some(chain) = Chain::build().filter(|chain| chain.via == "native") else { return };
    chain.scratch.write("good.hex", "6f 6b");
    chain.scratch.write("bad.hex", "zz");
    chain.scratch.write("crash.subx", "Entry:\nf4\n");
    let good = "# a comment\r\n\r\n./seed \\\n\tgood.hex  first  # another\n./assembler crash.subx crash";
    chain.run("runner", good).assert().success().stderr("");
    assert_eq!(chain.scratch.read("first"), b"ok");
    for step in ["./seed bad.hex second", "./missing", "./crash"] {
        let message = errors(&mut chain.run("runner", format!("{step}\n./seed good.hex third\n")));
        assert_eq!(message, format!("this step failed: {step}\n"));
        assert!(!chain.scratch.path("third").exists());
    }
}

#[test]
fn each_step_refuses_more_than_its_memory_holds() {
    let Some(chain) = Chain::build() else { return };
    let megabytes = |count: usize, line: &str| line.repeat((count << 20) / line.len());
    assert!(chain.refusal_by(&mut chain.run("assembler", megabytes(17, "\n"))).contains("over 16 MB"));
    chain.run("runner", megabytes(1, "\n")).assert().code(1).stderr("cannot read the list\n");

    let text = megabytes(17, "# comment\n");
    let words = megabytes(5, "\n");
    let heap = format!("type wide {{\n{}}}\n", megabytes(6, "a: int\n"));
    let output = format!("fn main n: int {{\n{}}}\n", megabytes(4, "add-to n, n\n"));
    for program in [text, words, heap, output] {
        assert!(chain.refusal_by(&mut chain.compile(program)).contains("the program is too large"));
    }
}

#[test]
fn the_assembler_writes_what_subx_writes() {
    let Some(chain) = Chain::build() else { return };
    chain.assembles_as_subx_does(&compiler_text());

    let script = r#"run "$CHAIN/compiler" mu/std/seed.list bootstrap/common.list bootstrap/subx.list "$CHAIN/out""#;
    let program = String::from_utf8(chain.output_of(&mut chain.shell(script))).unwrap();
    chain.assembles_as_subx_does(&(program + &core_subx_text()));

    let corners = "== data\r\nText:\r\n\t\"a #/\\n\\t\\r\\0\\\"\\\\\\x7F\"/imm32 ff -80 1/imm8 Entry/imm32 \"\"/imm32\n\
        == code\nback:\n90\nEntry:\nc7/copy -1/imm32 . 0xAB/disp32 2/scale 4/rm32//x 2/mod 3/base 1/index 0/subop\n\
        68 \"in code\"/imm32\nf3 0f 10 3/mod 1/xm32 2/x32\n0f 84 back/disp32\neb back/disp8\n\
        8b 0/mod 5/rm32 0/r32 Text/disp32  # no final newline";
    chain.assembles_as_subx_does(&format!("{HEADERS}{corners}"));
}

#[test]
fn the_assembler_prints_the_line_that_it_refuses() {
    let Some(chain) = Chain::build() else { return };
    let far = "90\n".repeat(0x80);
    let lines = [
        "e8 missing/disp32",
        "Entry:",
        "ab:",
        "label: 90",
        "eb far/disp8",
        "b0 far/imm8",
        "b8 far",
        "b0 0x100/imm8",
        "b0 -0x81/imm8",
        "b8 0x100000000/imm32",
        "b8 0x/imm32",
        "b8 1g/imm32",
        "66 b8 1/imm16",
        "b8 1/imm32/disp32",
        "89 4/mod 0/rm32 0/r32",
        "89 3/mod 0/rm32 0/r32 1/subop",
        "b8 1/imm32 90",
        "89 %eax 0/r32",
        "(far 1)",
        "{",
        "bytes 90",
        "68 \"open/imm32",
        "68 \"\\q\"/imm32",
        "68 \"text\"",
        "68 \"text\"x/imm32",
        "== other 0x29000000",
        "== data 0x0a000000",
    ];
    for line in lines {
        let mut command = chain.run("assembler", format!("{HEADERS}Entry:\n{line}\n{far}far:\n"));
        assert_eq!(chain.refusal_by(&mut command), format!("cannot assemble: {line}\n"));
    }
    chain.run("assembler", "== data\n1/mod\n").assert().code(1).stderr("cannot assemble: 1/mod\n");
    chain.run("assembler", "90\n").assert().code(1).stderr("cannot assemble: Entry is missing\n");
}

#[test]
fn the_compiler_refuses_a_case_or_compiles_it_right() {
    let Some(chain) = Chain::build() else { return };
    let core = core_subx_text();
    let compiled = AtomicUsize::new(0);
    let is_wanted = |case: &Case| case.is_mu() && case.marker.is_none();
    check_cases(is_wanted, |case, scratch| {
        scratch.write("case.list", format!("{}\n", case.path.display()));
        let script = r#"run "$CHAIN/compiler" mu/std/seed.list "$WORK/case.list" "$WORK/case.subx""#;
        let output = chain.shell(script).env("WORK", scratch.path("")).output()?;
        if !output.status.success() {
            let message = String::from_utf8(output.stderr)?;
            ensure!(output.status.code() == Some(1) && message.contains(&format!("{}:", case.name)), "{message}");
            ensure!(case.name != "bootstrap-subset.mu", "{message}");
            return Ok(());
        }
        scratch.write("core.subx", &core);
        let script = r#"run "$CHAIN/assembler" "$WORK/case.subx" "$WORK/core.subx" "$WORK/program""#;
        let output = chain.shell(script).env("WORK", scratch.path("")).output()?;
        if !output.status.success() {
            // Only the assembler sees that a function has the name of a SubX routine of the library.
            let message = String::from_utf8(output.stderr)?;
            let line = message.strip_prefix("cannot assemble: ").unwrap_or(&message);
            ensure!(core.contains(line) && line.contains(':'), "{message}");
            return Ok(());
        }
        compiled.fetch_add(1, Ordering::Relaxed);
        case.expect_result(&mut chain.run_in(scratch, "program"))
    });
    assert!(compiled.into_inner() >= 40 || std::env::var_os("CASES").is_some());
}

#[test]
fn the_compiler_names_the_line_that_leaves_the_subset() {
    let Some(chain) = Chain::build() else { return };
    let outside = |word: &str| format!("this use of '{word}' is not in the bootstrap subset");
    let undefined = |word: &str| format!("'{word}' is not defined above this line");
    let statements = [
        ("var x: float <- copy 1.5", outside("float")),
        ("var x: later", outside("later")),
        ("add-to *p, 1", outside("byte")),
        ("copy-to h, 0", outside("handle")),
        ("n <- copy list[1", "the line ends too soon".to_owned()),
        ("n <- copy 'é'", outside("'é'")),
        ("syscall_exit", outside("syscall_exit")),
        ("allocate 0", "the bootstrap subset".to_owned()),
        ("n <- copy Later", undefined("Later")),
        ("n <- copy 0xg", undefined("0xg")),
        ("n <- copy n.field", undefined("field")),
        ("break $nowhere", undefined("$nowhere")),
        ("break-if-float<", "no function 'break-if-float<' takes these arguments".to_owned()),
        ("first n", "no function 'first' takes these arguments".to_owned()),
        ("break-if n ~ 1", undefined("~")),
        ("n <- add 1, 2", "did not expect '2'".to_owned()),
        ("n <- add", "the line ends too soon".to_owned()),
        ("p <- copy \"open", "the line ends too soon".to_owned()),
    ];
    for (statement, message) in statements {
        let header = "fn first n: int, p: (addr byte), h: (handle int), list: (addr array int) {";
        let printed = errors(&mut chain.compile(format!("{header}\n  {statement}\n}}\nconst Later 1\n")));
        assert!(printed.starts_with("in.mu:2: error: ") && printed.contains(&message), "{statement}: {printed}");
    }
    let declarations = [
        ("fn be {\n}", outside("be")),
        ("sig divide-both -> _/eax: int, _/edx: int", outside("_/edx")),
        ("fn index {\n}", "the name 'index' is taken".to_owned()),
        ("sig first", "the name 'first' is taken".to_owned()),
        ("type int {\n}", "the name 'int' is taken".to_owned()),
        ("fn open {", "a '}' is missing".to_owned()),
        ("const Bytes: (array byte) {\n}", outside("byte")),
        ("const Open: (array int) {", "a '}' is missing".to_owned()),
        ("}", "did not expect '}'".to_owned()),
    ];
    for (declaration, message) in declarations {
        let mut command = chain.compile(format!("sig first\n{declaration}\n"));
        assert_eq!(chain.refusal_by(&mut command), format!("in.mu:2: error: {message}\n"));
    }
}

#[test]
fn the_compiler_ignores_how_a_file_is_laid_out() {
    let Some(chain) = Chain::build() else { return };
    let clean = chain.output_of(&mut chain.compile("fn main -> _: int {\n  return 7\n}\n"));
    assert_eq!(chain.output_of(&mut chain.compile("\u{feff}fn\tmain -> _:\tint { \r\n\treturn 7\r\n}")), clean);
}
