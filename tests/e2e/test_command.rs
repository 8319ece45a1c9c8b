//! `mu test` and `subx test`.

use crate::support::{Scratch, check_each, errors, exit_subx, has_tool, runs_natively, stdout};
use predicates::prelude::*;
use predicates::str::{contains, ends_with, is_match};

const TESTS_MU: &str = "\
fn test-passes {
  check-ints-equal 4, 4, \"sum\"
}
fn test-aborts {
  var cells: (array int 2)
  var position/ecx: int <- copy 2
  var cell/eax: (addr int) <- index cells, position
}
fn test-fails {
  check-ints-equal 41, 42, \"answer\"
}
fn test-passes-afterwards {
}
";

#[test]
fn failures_name_their_line_and_values_and_the_rest_still_run() {
    let scratch = Scratch::with("a.mu", TESTS_MU);
    let mut ways = vec![vec![], vec!["-O"], vec!["--via", "emulator"]];
    ways.extend(has_tool("qemu-i386").then(|| vec!["--via", "qemu"]));
    for flags in ways {
        (scratch.mu(&["test", "a.mu"]).args(flags).assert().code(1))
            .stdout(is_match(r"(?s)^test-passes \.\.\. ok\ntest-aborts \.\.\. FAILED\n.*a\.mu:7\b").unwrap())
            .stdout(is_match(r"(?s)test-fails \.\.\. FAILED\n.*a\.mu:10\b").unwrap())
            .stdout(contains("41").and(contains("42")).and(contains("test-driver").not()))
            .stdout(ends_with("test-passes-afterwards ... ok\n2 passed, 2 failed\n"));
    }
    assert_eq!(scratch.names(), ["a.mu"]);
}

#[test]
fn the_filter_picks_tests_by_name() {
    let scratch = Scratch::with("a.mu", TESTS_MU);
    let expected = "test-passes ... ok\ntest-passes-afterwards ... ok\n2 passed, 0 failed\n";
    assert_eq!(stdout(&mut scratch.mu(&["test", "a.mu", "--filter", "-pass"])), expected);
    assert_eq!(stdout(&mut scratch.mu(&["test", "a.mu", "--filter", "none"])), "0 passed, 0 failed\n");
}

#[test]
fn a_mebibyte_of_a_tests_output_is_kept() {
    let text = "fn test-talks {
  var lines: int <- copy 0x20000
  {
    print-string 0/screen, \"fifteen letters\\n\"
    lines <- decrement
    loop-if lines > 0
  }
  exit 1
}
";
    let outcome = Scratch::with("a.mu", text).mu(&["test", "a.mu"]).assert().code(1);
    let shown = String::from_utf8_lossy(&outcome.get_output().stdout);
    assert_eq!(shown.matches("fifteen letters\n").count(), (1 << 20) / 16);
}

#[test]
fn exiting_midway_hides_no_failed_check() {
    let scratch = Scratch::with("a.mu", "fn test-leaves {\n  check 0/false, \"wrong\"\n  exit 0\n}\n");
    let report = contains("FAILED (exit status: 0)").and(contains("a.mu:2")).and(ends_with("0 passed, 1 failed\n"));
    scratch.mu(&["test", "a.mu"]).assert().code(1).stdout(report);
}

#[test]
fn a_subx_test_that_needs_the_library_is_told_of_the_flag() {
    let calling =
        |label| Scratch::with("a.subx", format!("{}== code\ntest-one:\n  ({label} 1 1)\n  c3\n", exit_subx(0)));
    assert!(errors(&mut calling("check").subx(&["test", "a.subx"])).contains("`--std`"));
    assert!(!errors(&mut calling("nowhere").subx(&["test", "a.subx"])).contains("`--std`"));
}

#[test]
fn main_does_not_run() {
    let scratch = Scratch::with("a.mu", "fn main -> _/ebx: int {\n  run-tests\n  return 9\n}\nfn test-one {\n}\n");
    scratch.mu(&["test", "a.mu"]).assert().success().stdout(ends_with("1 passed, 0 failed\n"));
}

#[test]
fn a_program_with_errors_runs_no_test() {
    let scratch = Scratch::with("a.mu", "fn test-one {\n  nonsense\n}\n");
    let stderr = errors(&mut scratch.mu(&["test", "a.mu"]));
    assert_eq!(stderr.matches("a.mu:2:3").count(), 1, "{stderr}");
}

#[test]
fn a_bare_subx_test_fails_by_crashing_or_by_counting_a_failure() {
    let tests = "\
Num-test-failures:
  0/imm32
test-in-data:
== code
test-counts:
  81 0/subop/add *Num-test-failures 0x100/imm32
  c3/return
test-crashes:
  b8/copy-to-eax 0/imm32
  8b/-> *eax 0/r32/eax
  c3/return
test-passes:
  c3/return
";
    let scratch = Scratch::with("a.subx", exit_subx(9) + tests);
    let verdicts =
        r"(?s)^test-counts \.\.\. FAILED\ntest-crashes \.\.\. FAILED \(.*test-passes \.\.\. ok\n1 passed, 2 failed\n$";
    scratch.subx(&["test", "a.subx"]).assert().code(1).stdout(is_match(verdicts).unwrap());
}

/// A program whose `Entry` sets `Ready`, and runs the tests if `jump` falls through on its count of arguments.
fn with_own_entry(jump: &str) -> Scratch {
    let set_up = format!(
        "Entry:\n  c7 0/subop/copy *Ready 0/imm32\n  81 7/subop/compare *esp 2/imm32\n  {jump} $main/disp8\n  (run-tests)\n$main:"
    );
    let rest = "\
Ready:
  1/imm32
Num-test-failures:
  0/imm32
== code
test-needs-set-up:
  8b/-> *Ready 0/r32/eax
  01/add-to *Num-test-failures 0/r32/eax
  c3/return
test-needs-nothing:
  c3/return
";
    Scratch::with("a.subx", exit_subx(0).replace("Entry:", &set_up) + rest)
}

#[test]
fn an_entry_that_calls_run_tests_sets_things_up_first() {
    for flags in [&[][..], &["--via", "emulator"]] {
        let scratch = with_own_entry("75/jump-if-!=");
        scratch.subx(&["test", "a.subx"]).args(flags).assert().success().stdout(ends_with("2 passed, 0 failed\n"));
    }
}

#[test]
fn an_entry_that_never_gets_to_run_tests_is_passed_over() {
    let scratch = with_own_entry("eb/jump");
    scratch.subx(&["test", "a.subx"]).assert().code(1).stdout(ends_with("1 passed, 1 failed\n"));
}

#[test]
fn subx_tests_use_the_librarys_checks() {
    let tests = "== code\ntest-good:\n  (check-ints-equal 1 1 \"one\")\n  c3\ntest-bad:\n  (check-ints-equal 1 2 \"two\")\n  c3\n";
    for entry in ["", "Entry:\n  (run-tests)\n  (exit 0)\n"] {
        let scratch = Scratch::with("a.subx", format!("{tests}{entry}"));
        let report = contains("a.subx:6").and(ends_with("1 passed, 1 failed\n"));
        scratch.subx(&["test", "a.subx", "--std"]).assert().code(1).stdout(report);
    }
}

fn all_ways() -> Vec<&'static str> {
    let mut ways = vec!["emulator"];
    ways.extend(runs_natively().then_some("native"));
    ways.extend(has_tool("qemu-i386").then_some("qemu"));
    ways
}

#[test]
fn no_exit_status_passes_a_test() {
    let tests: String = [0, 1, 122, 123].map(|status| format!("fn test-{status} {{\n  exit {status}\n}}\n")).concat();
    let report = contains("test-122 ... FAILED (exit status: 122)").and(ends_with("0 passed, 4 failed\n"));
    Scratch::with("a.mu", tests).mu(&["test", "a.mu"]).assert().code(1).stdout(report);
}

#[test]
fn a_test_that_spins_or_waits_is_stopped_and_placed() {
    let tests = "\
fn spin {
  {
    loop
  }
}
fn test-spins {
  spin
}
fn test-waits {
  sleep 1000, 0
}
";
    let scratch = Scratch::with("a.mu", tests);
    let report = r"(?s)^test-spins \.\.\. FAILED \(still running after 1 s.*spin \(a\.mu:3\).*a\.mu:7\).*test-waits \.\.\. FAILED \(still.*a\.mu:10\).*0 passed, 2 failed\n$";
    check_each(&all_ways()[1..], |via| {
        let outcome = scratch.mu(&["test", "a.mu", "--timeout", "1", "--via", via]).assert();
        outcome.try_code(1)?.try_stdout(is_match(report)?)?;
        Ok(())
    });
    scratch.mu(&["test", "a.mu", "--timeout", "soon"]).assert().code(2);
}

#[test]
fn a_subx_fault_is_placed_in_a_test_and_explained_in_a_run() {
    let tests = "== code\ntest-reads:\n  31/xor %eax 0/r32\n  8b/-> *eax 0/r32\ntest-recurses:\n  (test-recurses)\n";
    let scratch = Scratch::with("a.subx", exit_subx(0).replace("Entry:", "Entry:\n  (test-reads)") + tests);
    for via in all_ways() {
        let report = contains("in test-reads (a.subx:12)").and(contains("in test-recurses (a.subx:14)"));
        scratch.subx(&["test", "a.subx", "--via", via]).assert().code(1).stdout(report);
        let hint = if via == "emulator" { "a.subx:12" } else { "(SIGSEGV); `--via emulator` shows where" };
        let mut run = scratch.shell(&format!(r#"ulimit -c 0; "$SUBX" run a.subx --via {via}; exit $?"#));
        run.assert().code(139).stderr(contains(hint));
    }
}

#[test]
fn a_test_may_close_stderr() {
    let test = "== code\ntest-closes:\n  b8/close 6/imm32\n  bb/stderr 2/imm32\n  cd 0x80/imm8\n  c3\n";
    Scratch::with("a.subx", exit_subx(0) + test).subx(&["test", "a.subx"]).assert().success();
}
