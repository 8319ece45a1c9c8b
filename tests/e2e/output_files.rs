//! Output appears whole or not at all, and harms nothing else.
#![cfg(unix)]

use crate::support::{HELLO_MU, SUBX, Scratch, errors, exit_subx, has_tool, runs_natively};
use predicates::str::contains;
use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::process::{Command, Stdio};

/// A program whose executable has more than `size` bytes.
fn padded_subx(size: usize) -> String {
    exit_subx(7) + &"0/imm32 0/imm32 0/imm32 0/imm32\n".repeat(size / 16)
}

#[test]
fn the_default_name_is_the_first_files_in_the_current_folder() {
    let scratch = Scratch::with("src/game.v2.mu", HELLO_MU);
    scratch.write("src/extra.mu", "fn extra {\n}\n");
    scratch.mu(&["build", "src/game.v2.mu", "src/extra.mu"]).assert().success().stdout("").stderr("");
    assert_eq!(scratch.names(), ["game.v2", "src"]);
    assert_ne!(fs::metadata(scratch.path("game.v2")).unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn an_input_is_never_overwritten() {
    let scratch = Scratch::with("a.subx", exit_subx(0));
    fs::hard_link(scratch.path("a.subx"), scratch.path("hard")).unwrap();
    symlink("a.subx", scratch.path("soft")).unwrap();
    for arguments in
        ["a.subx -o a.subx", "a.subx -o ./a.subx", "a.subx -o hard", "a.subx -o soft", "hard", "- -o a.subx"]
    {
        let script = format!(r#""$SUBX" build {arguments} < a.subx"#);
        scratch.shell(&script).assert().code(2).stderr(contains("would overwrite the input"));
        assert_eq!(scratch.read("a.subx"), exit_subx(0).as_bytes());
    }
}

#[test]
fn nor_is_a_source_that_took_the_outputs_place() {
    let scratch = Scratch::with("a.subx", exit_subx(0));
    scratch.write("b.subx", "earlier");
    scratch
        .subx(&["build", "-o", "b.subx", "a.subx"])
        .assert()
        .code(2)
        .stderr(contains("overwrite the source `b.subx`"));
    assert_eq!(scratch.read("b.subx"), b"earlier");
}

#[test]
fn a_failed_build_leaves_the_earlier_output() {
    let scratch = Scratch::with("a", "earlier");
    scratch.write("a.subx", exit_subx(0) + "  nowhere/imm32\n");
    scratch.subx(&["build", "a.subx"]).assert().code(1);
    assert_eq!((scratch.read("a"), scratch.names().len()), (b"earlier".to_vec(), 2));
}

#[test]
fn a_write_that_fails_midway_leaves_the_earlier_output_and_no_litter() {
    let scratch = Scratch::with("a", "earlier");
    scratch.write("a.subx", padded_subx(100_000));
    scratch.shell(r#"ulimit -f 8; "$SUBX" build a.subx"#).assert().code(1).stderr(contains("cannot write `a`"));
    assert_eq!((scratch.read("a"), scratch.names().len()), (b"earlier".to_vec(), 2));
}

#[test]
fn an_interrupt_leaves_one_whole_output_and_no_litter() {
    let scratch = Scratch::with("a.subx", padded_subx(1 << 20));
    scratch.subx(&["build", "a.subx"]).assert().success();
    let whole = scratch.read("a");
    // The loop uses only the shell's own commands, to be quick enough to see the temporary file.
    let script = r#""$SUBX" build a.subx &
        while kill -0 $! 2> /dev/null; do
          for file in .tmp*; do [ -e "$file" ] && kill $! && break 2; done
        done
        wait"#;
    for _ in 0..3 {
        scratch.shell(script).assert().success();
        assert!(scratch.read("a") == whole);
        assert_eq!(scratch.names(), ["a", "a.subx"]);
    }
}

#[test]
fn a_running_program_can_be_rebuilt() {
    if !runs_natively() {
        return;
    }
    let read_a_byte =
        "Entry:\n  b8/read 3/imm32\n  bb/stdin 0/imm32\n  89/<- %ecx 4/r32/esp\n  ba/size 1/imm32\n  cd 0x80/imm8";
    let scratch = Scratch::with("a.subx", exit_subx(7).replace("Entry:", read_a_byte));
    scratch.subx(&["build", "a.subx"]).assert().success();
    let mut running = Command::new(scratch.path("a")).stdin(Stdio::piped()).spawn().unwrap();
    scratch.write("a.subx", exit_subx(8));
    scratch.subx(&["build", "a.subx"]).assert().success();
    assert_eq!(running.wait().unwrap().code(), Some(7));
    scratch.run("a").assert().code(8);
}

#[test]
fn links_pipes_and_devices_stay_what_they_are() {
    let scratch = Scratch::with("a.subx", exit_subx(7));
    scratch.write("real", "earlier");
    symlink("real", scratch.path("link")).unwrap();
    scratch.subx(&["build", "a.subx", "-o", "link"]).assert().success();
    assert!(scratch.path("link").is_symlink());
    scratch.run("real").assert().code(7);

    let through_pipe = r#"mkfifo pipe; "$SUBX" build a.subx -o pipe & cat pipe; wait $!"#;
    scratch.shell(through_pipe).assert().success().stdout(scratch.read("real"));
    assert!(fs::metadata(scratch.path("pipe")).unwrap().file_type().is_fifo());
    scratch.subx(&["build", "a.subx", "-o", "/dev/stdout"]).assert().success().stdout(scratch.read("real"));
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let scratch = Scratch::with("a.subx", exit_subx(0));
    scratch.write("a/file", "");
    assert!(errors(&mut scratch.subx(&["build", "a.subx"])).contains("`a`: it is a folder"));
    assert!(errors(&mut scratch.subx(&["build", "a.subx", "-o", "no/such"])).contains("`no/such`: no such folder"));
    if cfg!(target_os = "linux") {
        assert!(errors(&mut scratch.shell(r#""$SUBX" emit a.subx > /dev/full"#)).contains("No space left"));
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::with("a.subx", exit_subx(0));
    for arguments in [&["emit"][..], &["emit", "--listing"], &["build", "-o", "-"], &["test"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(SUBX).args(arguments).arg(scratch.path("a.subx")).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{arguments:?}");
    }
}

#[test]
fn a_link_to_a_missing_file_is_followed() {
    let scratch = Scratch::with("out/a.subx", exit_subx(7));
    symlink("out/second", scratch.path("first")).unwrap();
    symlink("real", scratch.path("out/second")).unwrap();
    scratch.subx(&["build", "out/a.subx", "-o", "first"]).assert().success();
    assert!(scratch.path("first").is_symlink() && scratch.path("out/second").is_symlink());
    scratch.run("out/real").assert().code(7);

    symlink("circle", scratch.path("circle")).unwrap();
    assert!(errors(&mut scratch.subx(&["build", "out/a.subx", "-o", "circle"])).contains("symbolic links"));
}

#[test]
fn a_descriptor_gets_the_executable_even_if_its_file_has_no_name() {
    let scratch = Scratch::with("a.subx", exit_subx(7));
    scratch.subx(&["build", "a.subx"]).assert().success();
    for (step, name) in [(":", "/dev/fd/3"), ("rm held", "/dev/fd/3"), ("ln -s /dev/fd/3 link", "link")] {
        let script = format!(r#"exec 3> held 4< held; {step}; "$SUBX" build a.subx -o {name} && cat <&4"#);
        scratch.shell(&script).assert().success().stdout(scratch.read("a"));
    }
}

#[test]
fn printing_past_the_limit_on_file_size_is_an_error() {
    let scratch = Scratch::with("a.subx", padded_subx(100_000));
    assert!(errors(&mut scratch.shell(r#"ulimit -f 8; "$SUBX" emit a.subx > text"#)).contains("File too large"));
}

const UNTIDY: &str = "fn f {\nreturn\n}\n";
const TIDY: &str = "fn f {\n  return\n}\n";

#[test]
fn formatting_keeps_a_files_owner_and_its_other_names() {
    let scratch = Scratch::with("a.mu", UNTIDY);
    scratch.write("b.mu", UNTIDY.to_owned() + "\n\n\n\n");
    fs::hard_link(scratch.path("b.mu"), scratch.path("other")).unwrap();
    // Only root can give a file away. For anyone else, it is their own that must stay so.
    let _ = chown(scratch.path("a.mu"), Some(1234), Some(1234));
    let owner = || fs::metadata(scratch.path("a.mu")).map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    scratch.mu(&["fmt", "a.mu", "b.mu"]).assert().success();
    assert_eq!(owner(), before);
    assert_eq!([scratch.read("a.mu"), scratch.read("other")], [TIDY.as_bytes(); 2]);
    assert_eq!(scratch.names(), ["a.mu", "b.mu", "other"]);
}

#[test]
fn a_source_stays_if_its_new_text_does_not_reach_the_disk() {
    if has_tool("strace") {
        let scratch = Scratch::with("a.mu", UNTIDY);
        let script = r#"strace -o /dev/null -e trace=fsync -e inject=fsync:error=EDQUOT "$MU" fmt a.mu"#;
        assert!(errors(&mut scratch.shell(script)).contains("cannot write `a.mu`"));
        assert_eq!((scratch.read("a.mu"), scratch.names().len()), (UNTIDY.into(), 1));
    }
}
