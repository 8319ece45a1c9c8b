//! The commands under limits, signals and odd streams, and beside processes that change their files.
#![cfg(target_os = "linux")]

use crate::support::{MU, PATIENCE, SUBX, Scratch, errors, exit_subx, stdout};
use predicates::str::ends_with;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

fn wait_until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_full_pipe_that_does_not_block_is_waited_for() {
    let scratch = Scratch::with("a.subx", exit_subx(0) + &"  0/imm32\n".repeat(20_000));
    let (mut reader, writer) = io::pipe().unwrap();
    rustix::io::ioctl_fionbio(&writer, true).unwrap();
    let mut emit = Command::new(SUBX).arg("emit").arg(scratch.path("a.subx")).stdout(writer).spawn().unwrap();
    wait_until(|| (rustix::io::ioctl_fionread(&reader).unwrap() > 0).then_some(()));
    let mut printed = String::new();
    reader.read_to_string(&mut printed).unwrap();
    assert!(emit.wait().unwrap().success());
    assert!(printed == stdout(&mut scratch.subx(&["emit", "a.subx"])));
}

#[test]
fn tests_run_under_a_low_limit_on_open_files() {
    let scratch = Scratch::with("a.mu", "fn test-a {\n}\n");
    scratch.shell(r#"ulimit -n 20; "$MU" test a.mu"#).assert().success().stdout(ends_with("1 passed, 0 failed\n"));
}

#[test]
fn running_out_of_memory_is_an_error_in_either_format() {
    let scratch = Scratch::with("a.mu", format!("fn f {{\n{}}}\n", "var n: int\n".repeat(400_000)));
    let last_line = |flags| {
        let script = format!(r#"ulimit -d 12000; RAYON_NUM_THREADS=1 "$MU" check a.mu {flags}"#);
        errors(&mut scratch.shell(&script)).lines().last().unwrap().to_owned()
    };
    assert_eq!(last_line(""), "error: out of memory");
    let keys = |line: &str| serde_json::from_str::<Value>(line).unwrap().as_object().unwrap().keys().cloned().collect();
    let usual: Vec<_> = keys(&errors(&mut scratch.mu(&["check", "missing.mu", "--message-format", "json"])));
    assert_eq!(keys(&last_line("--message-format json")), usual);
}

#[test]
fn a_large_source_that_changes_during_a_build_is_an_error() {
    // The command opens the pipe only once it has taken in the file before it.
    for (change, message) in [(": > a.subx", "cut short"), ("echo '# more' >> a.subx", "changed while")] {
        let scratch = Scratch::with("a.subx", exit_subx(0) + &"# a comment\n".repeat(100_000));
        let script = format!(
            r#"mkfifo b.subx; "$SUBX" build a.subx b.subx & exec 3> b.subx; {change}; echo 00 >&3; exec 3>&-; wait $!"#
        );
        assert!(errors(&mut scratch.shell(&script)).contains(message));
        assert_eq!(scratch.names(), ["a.subx", "b.subx"]);
    }
}

#[test]
fn a_program_or_a_test_ends_with_the_command_that_started_it() {
    let spin = "fn test-spins {\n  var file: (handle buffered-file)\n  var out: (addr handle buffered-file) <- address file\n  \
                open \"started\", 1, out\n  {\n    loop\n  }\n}\nfn main -> _: int {\n  test-spins\n  return 0\n}\n";
    let scratch = Scratch::with("a.mu", spin);
    scratch.mu(&["build", "a.mu"]).assert().success();
    for arguments in [["test", "a.mu"], ["run", "a"]] {
        for signal in [Signal::TERM, Signal::KILL] {
            let mut command = Command::new(MU);
            let mut command =
                command.args(arguments).current_dir(scratch.path("")).stdout(Stdio::null()).spawn().unwrap();
            wait_until(|| fs::remove_file(scratch.path("started")).ok());
            let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", command.id())).unwrap();
            kill_process(Pid::from_child(&command), signal).unwrap();
            assert_eq!(command.wait().unwrap().signal(), Some(signal.as_raw()));
            for child in children.split_whitespace() {
                let is_alive =
                    || fs::read_to_string(format!("/proc/{child}/stat")).is_ok_and(|it| !it.contains(") Z "));
                wait_until(|| (!is_alive()).then_some(()));
            }
        }
    }
}

#[test]
fn a_listing_shows_an_escape_harmlessly() {
    let scratch = Scratch::with("a.subx", exit_subx(0).replace("Entry:", "Entry:\n  68/push \"\x1b[31m\"/imm32"));
    let listing = stdout(&mut scratch.subx(&["emit", "--listing", "a.subx"]));
    assert!(listing.contains("␛[31m") && !listing.contains('\x1b'), "{listing}");
}
