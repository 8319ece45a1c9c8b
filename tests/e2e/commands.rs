//! The command line: usage, `run`, `emit`, support files, and output that depends on the input alone.

use crate::support::{HELLO_MU, MU, SUBX, Scratch, errors, exit_subx, has_tool, runs_natively, stdout};
use predicates::prelude::*;
use predicates::str::contains;

const ECHO_MU: &str = "\
fn main arguments: (addr array addr array byte) -> _/ebx: int {
  var all/esi: (addr array addr array byte) <- copy arguments
  var count/ebx: int <- length all
  var i/ecx: int <- copy 0
  {
    break-if i >= count
    var argument/eax: (addr addr array byte) <- index all, i
    print-string 0/screen, *argument
    print-string 0/screen, \"|\"
    i <- increment
    loop
  }
  return count
}
";

#[test]
fn version_and_help() {
    let scratch = Scratch::new();
    for (tool, name) in [(MU, "mu"), (SUBX, "subx")] {
        assert_eq!(
            stdout(&mut scratch.command(tool, &["--version"])),
            format!("{name} {}\n", env!("CARGO_PKG_VERSION"))
        );
        scratch.command(tool, &["--help"]).assert().success().stdout(contains("Examples:"));
        for subcommand in ["build", "run", "test", "check", "emit"] {
            let example = format!("Example:\n  {name} {subcommand} ");
            scratch.command(tool, &[subcommand, "--help"]).assert().success().stdout(contains(example));
        }
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let scratch = Scratch::with("a.mu", HELLO_MU);
    for (tool, arguments) in [
        (MU, ""),
        (MU, "build"),
        (MU, "compile a.mu"),
        (MU, "build a.mu --classic"),
        (MU, "run a.mu --via magic"),
        (MU, "emit a.mu --after inline"),
        (SUBX, "build a.subx --strip --classic"),
        (SUBX, "build a.subx -O"),
    ] {
        let arguments: Vec<_> = arguments.split_whitespace().collect();
        scratch.command(tool, &arguments).assert().code(2).stdout("");
    }
}

#[test]
fn wrong_usage_quotes_no_control_character() {
    // With colour, as on a terminal, clap strips nothing.
    let scratch = Scratch::new();
    let mut command = scratch.mu(&["build", "--\x1b]0;title\x07"]);
    command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").assert().code(2).stderr(contains("--␛]0;title␇"));
}

#[test]
fn run_passes_arguments_and_status_in_every_way_and_leaves_no_file() {
    let scratch = Scratch::with("echo.mu", ECHO_MU);
    for (via, is_available) in [("native", runs_natively()), ("qemu", has_tool("qemu-i386")), ("emulator", true)] {
        if is_available {
            let mut command = scratch.mu(&["run", "echo.mu", "--via", via, "--", "a b", "--help", ""]);
            command.env("TMPDIR", scratch.path("")).assert().code(4).stdout("echo|a b|--help||");
        }
    }
    assert_eq!(scratch.names(), ["echo.mu"]);
}

#[test]
fn run_takes_a_built_executable_and_refuses_a_broken_one() {
    let scratch = Scratch::with("seven.subx", exit_subx(7));
    scratch.subx(&["build", "seven.subx"]).assert().success();
    scratch.mu(&["run", "seven"]).assert().code(7);
    scratch.write("cut", &scratch.read("seven")[..60]);
    assert!(errors(&mut scratch.subx(&["run", "cut"])).starts_with("error: "));
}

#[test]
fn likely_slips_are_named() {
    let scratch = Scratch::with("echo.mu", ECHO_MU);
    scratch.write("notes.txt", "not a program");
    for argument in ["notes.txt", "word"] {
        let hint = format!("`{argument}` was taken as a source; arguments for the program go after `--`");
        scratch.mu(&["run", "echo.mu", argument]).assert().code(1).stderr(contains(hint));
    }
    scratch.mu(&["run", "echo.mu", "missing.mu"]).assert().code(1).stderr(contains("`--`").not());
    scratch.subx(&["build", "echo.mu"]).assert().code(1).stderr(contains("give it to `mu`"));
    scratch.mu(&["echo.mu"]).assert().code(2).stderr(contains("'mu run echo.mu'"));
}

#[test]
fn a_missing_qemu_is_named() {
    let scratch = Scratch::with("a.subx", exit_subx(0));
    assert!(
        errors(scratch.subx(&["run", "a.subx", "--via", "qemu"]).env("PATH", scratch.path(""))).contains("qemu-user")
    );
}

#[test]
fn mu_links_subx_files() {
    let scratch = Scratch::with("nine.subx", "== code\nnine:\n  bb/copy-to-ebx 9/imm32\n  c3/return\n");
    scratch
        .write("main.mu", "sig nine -> _/ebx: int\nfn main -> _/ebx: int {\n  var n/ebx: int <- nine\n  return n\n}\n");
    scratch.mu(&["run", "main.mu", "nine.subx"]).assert().code(9);
}

#[test]
fn std_links_the_library() {
    let scratch = Scratch::with("a.subx", "== code\nEntry:\n  (print-string 0 \"hi\")\n  (exit 3)\n");
    scratch.subx(&["run", "a.subx", "--std"]).assert().code(3).stdout("hi");
    scratch.subx(&["check", "a.subx", "--std"]).assert().success();
    scratch.subx(&["check", "a.subx"]).assert().code(1);
    let bare = stdout(&mut scratch.subx(&["emit", "a.subx", "--std"]));
    scratch.subx(&["run", "-"]).write_stdin(bare).assert().code(3).stdout("hi");
}

#[test]
fn listings_show_addresses_bytes_and_source() {
    let scratch = Scratch::with("a.subx", exit_subx(7));
    scratch.write("a.mu", HELLO_MU);
    let row = predicate::str::is_match("9000[0-9a-f]{3}.*bb 07 00 00 00.*copy-to-ebx").unwrap();
    scratch.subx(&["emit", "a.subx", "--listing"]).assert().success().stdout(row);
    let listed = contains("print-string 0/screen").and(contains("cd 80"));
    scratch.mu(&["emit", "a.mu", "--listing"]).assert().success().stdout(listed);
}

#[test]
fn support_files_land_where_man_and_the_shells_look() {
    let scratch = Scratch::new();
    scratch.mu(&["support-files", "share"]).assert().success();
    for file in [
        "man/man1/mu-build.1",
        "bash-completion/completions/mu.bash",
        "zsh/site-functions/_mu",
        "fish/vendor_completions.d/mu.fish",
    ] {
        assert!(String::from_utf8(scratch.read(&format!("share/{file}"))).unwrap().contains("strip"), "{file}");
    }
    let page = String::from_utf8(scratch.read("share/man/man1/mu.1")).unwrap();
    assert!(page.contains(".SH EXAMPLES\n.nf\nmu run hello.mu"), "{page}");
}

#[test]
fn output_names_a_relative_path_as_typed_and_an_absolute_one_by_the_way_there() {
    let scratch = Scratch::with("src/hello.mu", HELLO_MU);
    assert!(stdout(&mut scratch.mu(&["emit", "src/hello.mu"])).contains("#@ file \"src/hello.mu\""));
    scratch.write("source/deep/other", "");
    let file = scratch.path("src/hello.mu").canonicalize().unwrap();
    for (folder, name) in
        [("", "src/hello.mu"), ("src", "hello.mu"), ("source/deep", "../../src/hello.mu"), ("/dev", "hello.mu")]
    {
        let text = stdout(scratch.mu(&["emit"]).arg(&file).current_dir(scratch.path(folder)));
        assert!(text.contains(&format!("#@ file \"{name}\"")), "from {folder:?}");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    // Large enough to be split among threads, and to be mapped instead of read.
    const FUNCTIONS: usize = 8000;
    let function = |n: usize| {
        let call = if n > 0 { format!("  step-{}\n", n - 1) } else { String::new() };
        format!(
            "fn step-{n} {{\n  var x: int <- copy {n}\n  {{\n    x <- shift-right 1\n    loop-if x > 3\n  }}\n\
             {call}  {{\n    break-if x < 4\n    print-string 0/screen, \"step {n}\"\n  }}\n}}\n"
        )
    };
    let main = format!("fn main -> _/ebx: int {{\n  step-{}\n  return 5\n}}\n", FUNCTIONS - 1);
    let scratch = Scratch::with("big.mu", (0..FUNCTIONS).map(function).collect::<String>() + &main);
    scratch.write("big.subx", stdout(&mut scratch.mu(&["emit", "big.mu"])));
    for (file, flags) in [("big.mu", &[][..]), ("big.mu", &["-O"]), ("big.subx", &[])] {
        let built = ["1", "2", "7"].map(|threads| {
            let mut command = scratch.tool("build", file);
            command.args(flags).env("RAYON_NUM_THREADS", threads).assert().success();
            scratch.read("big")
        });
        assert!(built[0] == built[1] && built[0] == built[2], "{file} {flags:?}");
        scratch.run("big").assert().code(5).stdout("");

        // No thread can start with a stack this large.
        scratch.tool("build", file).args(flags).env("RUST_MIN_STACK", (1u64 << 60).to_string()).assert().success();
        assert!(scratch.read("big") == built[0], "{file} {flags:?}");
    }
}

#[test]
fn a_label_that_cannot_be_one_is_reported_once_and_not_at_its_call() {
    let scratch = Scratch::with("main.mu", "sig go\nfn main -> _: int {\n  go\n  return 0\n}\n");
    scratch.write("go.subx", "== code\ngo:\n  c3/return\n");
    let stderr = errors(&mut scratch.mu(&["check", "main.mu", "go.subx"]));
    assert!(stderr.contains("go.subx:2") && !stderr.contains("main.mu"), "{stderr}");
}
