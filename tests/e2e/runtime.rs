//! What the runtime promises beyond a case's stdout and status: the text of its reports, the order of output, its size.

use crate::support::{HELLO_MU, Scratch, errors, stdout};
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
    assert!(report.starts_with("error: cannot write to descriptor 1: system error 28\n"), "{report}");
}

#[test]
fn stripped_hello_world_fits_in_a_page() {
    let scratch = Scratch::with("a.mu", HELLO_MU);
    scratch.mu(&["build", "a.mu", "--strip"]).assert().success();
    assert!(scratch.read("a").len() < 4096, "{} bytes", scratch.read("a").len());
}
