//! The emulator's fault reports, traces and system calls. `processor` tests its instructions, and `cases` whole programs.

use crate::support::{Scratch, assert_in_order, errors, runs_natively};
use predicates::str::contains;

const EXIT_WITH_EBX: &str = "b8/copy-to-eax 1/imm32/exit\ncd/syscall 0x80/imm8\n";

/// A program in which `Entry` calls `outer` on line 3, which calls `inner` on line 7. The body starts on line 10.
fn nested(body: &str) -> Scratch {
    let head = "== code 0x09000000\nEntry:\ne8/call outer/disp32\n";
    let outer = "outer:\ne8/call inner/disp32\nc3/return\n";
    Scratch::with(
        "main.subx",
        format!("{head}{EXIT_WITH_EBX}{outer}inner:\n{body}\nc3/return\n== data 0x0a000000\nCell:\n0/imm32\n"),
    )
}

fn stderr_of(scratch: &Scratch, flags: &[&str], status: i32) -> String {
    let run = scratch.subx(&["run", "main.subx", "--via", "emulator"]).args(flags).assert().code(status);
    String::from_utf8(run.get_output().stderr.clone()).unwrap()
}

#[test]
fn a_fault_is_reported_with_its_line_calls_and_registers() {
    let faults = [
        ("8b/copy *0x10 0/r32", 139, "read of 0x00000010, which is not mapped"),
        ("89/copy *Entry 0/r32", 139, "which is not writable"),
        ("bytes d6", 132, "bad opcode"),
        ("f4/halt", 139, "does not let a program run"),
        ("f7 7/subop/divide %ecx", 136, "division by zero"),
        ("cd/syscall 0x80/imm8", 159, "unknown system call 4660"),
    ];
    for (line, status, problem) in faults {
        let report = stderr_of(&nested(&format!("b8/copy-to-eax 0x1234/imm32\n{line}")), &[], status);
        let chain = ["inner (main.subx:11)", line, "outer (main.subx:7)", "Entry (main.subx:3)"];
        assert_in_order(&report, &[&[problem], &chain[..], &["eax=0x00001234", "flags:"]].concat());
    }
}

#[test]
fn a_jump_into_data_is_reported_with_its_calls() {
    let report = stderr_of(&nested("b8/copy-to-eax Cell/imm32\nff 2/subop/call %eax"), &[], 139);
    assert_in_order(&report, &["not executable", "in Cell", "called from", "inner", "outer"]);
}

#[test]
fn endless_recursion_gets_a_short_report() {
    let direct = stderr_of(&nested("e8/call inner/disp32"), &[], 139);
    assert_in_order(&direct, &["stack overflow", "inner", " times", "outer", "Entry"]);
    let mutual = stderr_of(&nested("e8/call outer/disp32"), &[], 139);
    assert_in_order(&mutual, &["stack overflow", "more calls", "Entry"]);
    assert!(direct.lines().count() < 50 && mutual.lines().count() < 50);
}

const COUNTING: &str = "bb/copy-to-ebx 1/imm32\n89/copy *Cell 3/r32\n4b/decrement-ebx";

#[test]
fn a_trace_shows_lines_changes_and_depth() {
    let trace = stderr_of(&nested(COUNTING), &["--trace"], 0);
    let steps = ["main.subx:3 ", "e8/call outer", "esp=", "\n  main.subx:7 ", "\n    main.subx:10 ", "ebx=0x1\n"];
    assert_in_order(&trace, &[&steps[..], &["*Cell", "=0x1\n", "ebx=0x0", "ZF=1", "\nmain.subx:5 "]].concat());
}

fn instructions_in(trace: &str) -> Vec<&str> {
    let is_address = |word: &&str| word.len() == 8 && word.starts_with("0900");
    trace.lines().filter_map(|line| line.split_whitespace().skip_while(|word| !is_address(word)).nth(1)).collect()
}

#[test]
fn a_trace_can_be_limited_to_a_function() {
    let scratch = nested(COUNTING);
    assert_eq!(instructions_in(&stderr_of(&scratch, &["--trace-function", "outer"], 0)), ["e8/call", "c3/return"]);
    assert!(errors(&mut scratch.subx(&["run", "main.subx", "--trace-function", "absent"])).contains("`absent`"));
}

#[test]
fn a_trace_can_start_at_a_label() {
    let scratch = nested("");
    let trace = stderr_of(&scratch, &["--trace-from", "inner"], 0);
    assert_eq!(instructions_in(&trace), ["c3/return", "c3/return", "b8/copy-to-eax", "cd/syscall"]);
    assert!(errors(&mut scratch.subx(&["run", "main.subx", "--trace-from", "absent"])).contains("`absent`"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_shows_the_last_steps_and_the_calls() {
    let send_sigint = "b8 0x14/imm32/getpid\ncd 0x80/imm8\n89 %ebx 0/r32\nb9 2/imm32\nb8 0x25/imm32/kill\ncd 0x80/imm8";
    let scratch = nested(&format!("{send_sigint}\n$spin:\neb/jump $spin/disp8"));
    let mut command = std::process::Command::new(crate::support::SUBX);
    command.args(["run", "main.subx", "--via", "emulator"]).current_dir(scratch.path(""));
    // A background job starts with SIGINT ignored.
    let heed_interrupts = || {
        // SAFETY: one system call, which is allowed after a fork.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: as above.
    let output =
        unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, heed_interrupts) }.output().unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert_in_order(&report, &["eb/jump", "eb/jump", "interrupted", "inner", "outer (main.subx:7)", "Entry"]);
}

#[test]
fn a_trace_can_be_limited_to_the_steps_before_a_fault() {
    let trace = stderr_of(&nested(&format!("{COUNTING}\n8b/copy *ebx 0/r32")), &["--trace-last", "2"], 139);
    assert_eq!(instructions_in(&trace), ["4b/decrement-ebx", "8b/copy"]);
    assert_in_order(&trace, &["FAULT", "wild access"]);
}

#[test]
fn the_last_steps_end_at_a_fault_that_the_program_handles() {
    let program = "fn main -> _/ebx: int {\n  var p/eax: (addr int) <- copy 0\n  increment *p\n  return 0\n}\n";
    let report = errors(&mut Scratch::with("null.mu", program).mu(&["run", "null.mu", "--trace-last", "1"]));
    assert_in_order(&report, &["# increment *p", "null.mu:3", "FAULT", "null.mu:3"]);
}

#[test]
fn only_the_emulator_traces() {
    nested("").subx(&["run", "main.subx", "--trace", "--via", "qemu"]).assert().code(2).stderr(contains("emulator"));
}

/// Runs some lines in the emulator, and natively where that is possible, and checks the ebx that they end with.
fn assert_status(lines: &str, data: &str, status: i32) {
    let program = format!("== code 0x09000000\nEntry:\n{lines}\n{EXIT_WITH_EBX}== data 0x0a000000\n0/imm32\n{data}\n");
    let scratch = Scratch::with("main.subx", program);
    for via in ["emulator"].into_iter().chain(runs_natively().then_some("native")) {
        scratch.subx(&["run", "main.subx", "--via", via]).assert().append_context("via", via).code(status);
    }
}

/// The lines that make a system call. An argument is a number, a label or a register.
fn system_call(number: u32, arguments: &[&str]) -> String {
    let load = |(argument, register): (&&str, u8)| match argument.starts_with('%') {
        true => format!("8b/copy {argument} {register}/r32\n"),
        false => format!("{:02x}/copy {argument}/imm32\n", 0xb8 + register),
    };
    let loads: String = arguments.iter().zip([3, 1, 2, 6, 7, 5]).map(load).collect();
    format!("{loads}b8/copy-to-eax {number:#x}/imm32\ncd/syscall 0x80/imm8\n")
}

fn map_page(protection: &str) -> String {
    system_call(192, &["0x20000000", "0x1000", protection, "0x32", "-1", "0"])
}

const CALL_THE_PAGE: &str = "b8/copy-to-eax 0x20000000/imm32\nff 2/subop/call %eax\n";
const ERRNO_TO_EBX: &str = "f7 3/subop/negate %eax\n89/copy %ebx 0/r32/eax\n";

#[test]
fn code_can_rewrite_its_next_instruction() {
    // `copy-byte *0x20000008 0x2a/imm8`, `copy-to-ebx 1/imm32` and `return`: the first changes the 1.
    let words = ["0x000805c6", "0xbb2a2000", "1", "0xc3"];
    let stores =
        words.iter().zip((0x2000_0000..).step_by(4)).map(|(word, at)| format!("c7 0/subop *{at:#x} {word}/imm32\n"));
    assert_status(&format!("{}{}{CALL_THE_PAGE}", map_page("7"), stores.collect::<String>()), "", 0x2a);
}

#[test]
fn code_that_has_run_can_be_replaced() {
    let run_version = |status: &str| {
        let protect = |protection| system_call(125, &["0x20000000", "0x1000", protection]);
        let store = format!("c7 0/subop *0x20000000 0xc3{status}b3/imm32/copy-to-bl-and-return\n");
        format!("{}{store}{}{CALL_THE_PAGE}", protect("3"), protect("5"))
    };
    assert_status(&format!("{}{}{}", map_page("3"), run_version("01"), run_version("02")), "", 2);
}

#[test]
fn a_moved_mapping_keeps_its_contents_and_a_new_one_is_zero() {
    let fill = "c7 0/subop *0x20000000 5/imm32\n";
    let block_growth = system_call(192, &["0x20001000", "0x1000", "3", "0x32", "-1", "0"]);
    let grow = system_call(163, &["0x20000000", "0x1000", "0x3000", "1"]) + "50/push-eax\n";
    let sum = "58/pop-to-eax\n8b/copy *eax 3/r32\n03/add *(eax+0x2000) 3/r32\n03/add *0x20000000 3/r32\n";
    assert_status(&[&map_page("3"), fill, &block_growth, &grow, &map_page("3"), sum].concat(), "", 5);
}

#[test]
fn the_break_moves() {
    let grow = system_call(45, &["0"]) + "05/add-to-eax 0x2000/imm32\n" + &system_call(45, &["%eax"]);
    assert_status(&(grow + "c6 0/subop *(eax-1) 9/imm8\n0f b6 *(eax-1) 3/r32"), "", 9);
}

#[test]
fn memory_runs_out_without_being_touched() {
    let map = system_call(192, &["0", "0x4000000", "3", "0x4022", "-1", "0"]);
    let until_refused = format!("{{\n{map}3d/compare-eax -0x1000/imm32\n72/jump-if-addr< loop/disp8\n}}\n");
    assert_status(&(until_refused + ERRNO_TO_EBX), "", 12);
}

#[test]
fn failed_system_calls_give_the_same_error_numbers() {
    let failures = [
        (system_call(5, &["Name", "0"]), 2),
        (system_call(3, &["0x63", "Name", "1"]), 9),
        (system_call(4, &["1", "0x10", "1"]), 14),
        (system_call(54, &["0", "0x5401", "Name"]), 25),
        (system_call(19, &["0", "0", "0"]), 29),
        (system_call(91, &["0x20000001", "1"]), 22),
    ];
    for (call, errno) in failures {
        assert_status(&(call + ERRNO_TO_EBX), "Name:\n6e 6f 00", errno);
    }
}

#[test]
fn a_file_is_created_renamed_appended_to_and_removed() {
    let steps = [
        system_call(8, &["Old", "0x180"]) + "89/copy %ebp 0/r32\n",
        system_call(4, &["%ebp", "Old", "3"]),
        system_call(94, &["%ebp", "0x1c0"]),
        system_call(6, &["%ebp"]),
        system_call(38, &["Old", "New"]),
        system_call(5, &["New", "0x402"]),
        system_call(4, &["%ebp", "New", "3"]),
        system_call(19, &["%ebp", "-2", "2"]),
        system_call(3, &["%ebp", "Old", "1"]),
        system_call(10, &["New"]),
        "0f b6 *Old 3/r32\n01/add %ebx 0/r32".into(),
    ];
    assert_status(&steps.concat(), "Old:\n6f 6c 64 00\nNew:\n6e 65 77 00", b'e'.into());
}

#[test]
fn an_old_style_handler_can_change_the_context_and_return() {
    let handler = "eb/jump start/disp8\nhandler:\nc7 0/subop *(esp+0x30) 2/imm32/saved-ecx\nc3/return\nstart:\n";
    let divide = "b8/copy-to-eax 0xe/imm32\n99\n31/xor %ecx 1/r32\nf7 7/subop/divide %ecx\n89/copy %ebx 0/r32";
    let install = system_call(67, &["8", "Action", "0"]);
    assert_status(&[handler, &install, divide].concat(), "Action:\nhandler/imm32 0/imm32 0/imm32 0/imm32", 7);
}

#[test]
fn a_report_or_a_trace_holds_no_escapes_from_the_source() {
    let scratch = nested("8b/copy *0x10 0/r32  # \x1b[31m");
    for flags in [&[][..], &["--trace"]] {
        let report = stderr_of(&scratch, flags, 139);
        assert!(report.contains("[31m") && !report.contains('\x1b'), "{report}");
    }
}
