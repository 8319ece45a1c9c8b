//! What the runtime promises beyond a case's stdout and status: the text of its reports, the order of output, its size.

use crate::support::{HELLO_MU, Scratch, errors, runs_natively, stdout};
use predicates::str::contains;

const BOTH_TRANSLATIONS: [&[&str]; 2] = [&[], &["-O"]];

fn report(program: &str, flags: &[&str]) -> String {
    let scratch = Scratch::with("a.mu", program);
    scratch.mu(&["build", "a.mu"]).args(flags).assert().success();
    errors(&mut scratch.run("a"))
}

const OUT_OF_BOUNDS: &str = "\
fn main -> _: int {
  middle 7
  return 0
}
fn middle position: int {
  inner \"abc\", position
}
fn inner text: (addr array byte), position: int {
  var letter: (addr byte) <- index text, position
}
";

#[test]
fn a_report_gives_the_values_and_every_call() {
    let expected = "\
error: index 7 is out of bounds for an array of length 3
  at inner (a.mu:9)
  at middle (a.mu:6)
  at main (a.mu:2)
";
    for flags in BOTH_TRANSLATIONS {
        assert_eq!(report(OUT_OF_BOUNDS, flags), expected);
    }
}

#[test]
fn a_stripped_program_reports_only_the_message() {
    assert_eq!(report(OUT_OF_BOUNDS, &["--strip"]), "error: index 7 is out of bounds for an array of length 3\n");
}

#[test]
fn a_long_chain_of_calls_is_cut_in_the_middle() {
    let program = "\
fn main -> _: int {
  descend 100
  return 0
}
fn descend depth: int {
  {
    break-if depth = 0
    decrement depth
    descend depth
  }
  abort \"100% down\"
}
";
    for flags in BOTH_TRANSLATIONS {
        let report = report(program, flags);
        assert!(report.starts_with("error: 100% down\n"), "{report}");
        assert!(report.contains("(a.mu:9)\n  ... 83 more calls\n  at descend"), "{report}");
        assert!(report.ends_with("  at main (a.mu:2)\n"), "{report}");
    }
}

#[test]
fn a_broken_chain_of_frames_ends_the_report() {
    for ebp in ["0", "0x100", "-0x10", "Heap"] {
        let program = format!("== code\nEntry:\n  bd/copy-to-ebp {ebp}/imm32\n  (abort \"lost\")\n");
        let scratch = Scratch::with("a.subx", program);
        scratch.subx(&["run", "--std", "a.subx"]).assert().code(1).stderr(contains("at Entry (a.subx:4)"));
    }
}

#[test]
fn standard_output_and_standard_error_stay_in_order() {
    let program = "\
fn main -> _: int {
  print-string 0, \"1\"
  eprint-string \"2\"
  print-string 0, \"3\"
  abort \"4\"
  return 0
}
";
    let output = stdout(&mut Scratch::with("a.mu", program).shell("\"$MU\" run a.mu 2>&1 | head -n 1"));
    assert_eq!(output, "123error: 4\n");
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let report = errors(&mut Scratch::with("a.mu", HELLO_MU).shell("\"$MU\" run a.mu > /dev/full"));
    assert!(report.starts_with("error: cannot write to descriptor 1: no space left on device\n"), "{report}");
}

#[test]
fn stripped_hello_world_fits_in_a_page() {
    let scratch = Scratch::with("a.mu", HELLO_MU);
    scratch.mu(&["build", "a.mu", "--strip"]).assert().success();
    assert!(scratch.read("a").len() < 4096, "{} bytes", scratch.read("a").len());
}

/// A folder with the program `a`, whose `main` has these statements.
pub fn built(statements: &str) -> Scratch {
    let scratch = Scratch::with("a.mu", format!("fn main -> _: int {{\n{statements}\nreturn 0\n}}\n"));
    scratch.mu(&["build", "a.mu"]).assert().success();
    scratch
}

#[test]
fn a_report_gives_no_commands_to_the_terminal() {
    let name = "e\x1b[31m\u{9b}.mu";
    let scratch = Scratch::with(name, "fn main -> _: int {\n  abort \"a\\x1b[2J\\x7f\\té\"\n  return 0\n}\n");
    let report = errors(&mut scratch.mu(&["run", name]));
    assert!(report.starts_with("error: a?[2J?\té\n") && report.ends_with("(e?[31m?.mu:2)\n"), "{report:?}");
}

#[test]
fn a_signal_from_another_process_is_not_a_fault() {
    if runs_natively() {
        let scratch = built("print-string 0, \"ready\\n\"\nsleep 60, 0");
        let script = "ulimit -c 0; mkfifo pipe; ./a > pipe 2> said & read -r _ < pipe; kill -SEGV $!; wait $!; echo $?";
        assert_eq!(stdout(&mut scratch.shell(script)), "139\n");
        assert_eq!(scratch.read("said"), b"");
    }
}

#[test]
#[cfg(unix)]
fn descriptors_that_do_not_block_are_waited_for() {
    use std::io::{Read, Write};
    use std::os::{fd::OwnedFd, unix::net::UnixStream};
    if !runs_natively() {
        return;
    }
    let scratch = built(
        "var storage: (handle array byte)
         var out: (addr handle array byte) <- address storage
         print-string 0, \">\"
         var status: int <- read-stdin out
         var text: (addr array byte) <- lookup storage
         print-string 0, text",
    );
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let [input, output] = [theirs.try_clone().unwrap(), theirs].map(OwnedFd::from);
    let mut program = std::process::Command::new(scratch.path("a")).stdin(input).stdout(output).spawn().unwrap();
    ours.read_exact(&mut [0]).unwrap();
    let (sent, mut received) = (vec![b'x'; 4 << 20], Vec::new());
    ours.write_all(&sent).unwrap();
    ours.shutdown(std::net::Shutdown::Write).unwrap();
    ours.read_to_end(&mut received).unwrap();
    assert!(program.wait().unwrap().success() && received == sent);
}

#[test]
fn the_heap_never_lies_where_a_null_addr_or_a_descriptor_could_point() {
    if runs_natively() {
        // This fills the address space, though it touches little of it.
        let scratch = built(
            "var kept: (array (handle array byte) 2000)
             var count: int <- copy 0
             {
               var out: (addr handle array byte) <- index kept, count
               populate out, 0x300000
               var bytes: (addr array byte) <- lookup *out
               var start: int <- copy bytes
               count <- increment
               compare start, 0x08000000
               loop-if-addr>=
             }",
        );
        assert!(errors(&mut scratch.run("a")).starts_with("error: out of memory"));
    }
}

#[test]
fn a_stream_grows_past_half_the_largest_object() {
    if runs_natively() {
        let statements = "var storage: (handle stream byte)
            var bytes: (addr handle stream byte) <- address storage
            populate-stream bytes, 0x40000000
            reserve-stream bytes, 0x40000001";
        built(statements).run("a").assert().success();
    }
}
