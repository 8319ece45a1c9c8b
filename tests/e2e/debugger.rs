//! Debug information, as real gdb and binutils read it. The programs are `debugger.mu` and `debugger.subx`.

use crate::cases::{Case, check_cases};
use crate::support::{Scratch, assert_in_order, has_tool, runs_natively, stdout};
use anyhow::ensure;
use std::process::{Command, Stdio};

/// A source that has been built as `program`.
struct Debuggee {
    scratch: Scratch,
    name: &'static str,
    text: String,
}

impl Debuggee {
    fn new(name: &'static str, text: &str, flags: &[&str]) -> Debuggee {
        let scratch = Scratch::with(name, text);
        scratch.tool("build", name).args(["-o", "program"]).args(flags).assert().success();
        Debuggee { scratch, name, text: text.to_owned() }
    }

    fn mu(flags: &[&str]) -> Debuggee {
        Debuggee::new("trip.mu", include_str!("debugger.mu"), flags)
    }

    fn subx() -> Debuggee {
        Debuggee::new("frames.subx", include_str!("debugger.subx"), &[])
    }

    /// Replaces each `@WORD` with the `FILE:LINE` of the line that ends in `# WORD`.
    fn locate(&self, text: &str) -> String {
        let tags = self.text.lines().zip(1..).filter_map(|(line, number)| Some((line.split_once("  # ")?.1, number)));
        tags.fold(text.to_owned(), |text, (tag, line)| {
            text.replace(&format!("@{tag}"), &format!("{}:{line}", self.name))
        })
    }

    /// All that gdb prints for a script.
    fn gdb(&self, script: &str) -> String {
        self.scratch.write("script", self.locate(script));
        let output = stdout(&mut self.scratch.shell("gdb -batch -nx -x script program 2>&1"));
        assert!(!output.contains("DWARF") && !output.contains("corrupt"), "{output}");
        output
    }

    /// Runs each command in one session, and checks the parts of what it prints, in order.
    fn expect(&self, session: &[(&str, &[&str])]) {
        let script: String = session.iter().map(|(command, _)| format!("echo ---\\n\n{command}\n")).collect();
        let output = self.gdb(&script);
        for (answer, (_, parts)) in output.split("---\n").skip(1).zip(session) {
            assert_in_order(answer, &parts.iter().map(|part| self.locate(part)).collect::<Vec<_>>());
        }
    }

    /// Steps by instruction from one place until it reaches another, and returns what `probe` prints before each step.
    fn at_every_instruction(&self, from: &str, to: &str, probe: &str) -> Vec<String> {
        let steps = format!("while $pc != {to}\necho ---\\n\n{probe}\necho ...\\n\nstepi\nend\n");
        let output = self.gdb(&format!("tbreak {from}\nrun\n{steps}"));
        let answers: Vec<_> =
            output.split("---\n").skip(1).map(|step| step.split("...\n").next().unwrap().into()).collect();
        assert!(answers.len() > 20, "{output}");
        answers
    }
}

fn can_debug() -> bool {
    has_tool("gdb") && runs_natively()
}

#[test]
fn gdb_steps_through_mu() {
    if can_debug() {
        Debuggee::mu(&[]).expect(&[
            ("break main\nrun", &["main () at @start"]),
            ("break @call\ncontinue", &["main () at @call"]),
            ("step", &["far-away? (p=0x", "upper-limit=3) at @first"]),
            ("next", &["var x/edi"]),
            ("bt", &["#0  far-away? (p=0x", "#1", "in main () at @call"]),
            ("finish", &["in main () at @call", "Value returned is $1 = true"]),
            ("next", &["# returned"]),
            ("next 3", &["# library"]),
            ("step", &["write (", "at std/"]),
            ("finish\nnext", &["var speed/ebx"]),
            ("break @loop if tick == 2\ncontinue\nprint value", &["@loop", "= 4"]),
            ("continue", &["exited with code 052"]),
        ]);
    }
}

#[test]
fn gdb_prints_variables_of_every_kind() {
    if can_debug() {
        Debuggee::mu(&[]).expect(&[
            ("break @library\nrun\nprint letter", &["= 97 'a'"]),
            ("break @end\ncontinue", &["@end"]),
            ("print count", &["= 42"]),
            ("print tick", &["= 3"]),
            ("print scale / 8", &["= 5.25"]),
            ("print mark", &["= 955 U'"]),
            ("print origin", &["= {x = 16, y = 0}"]),
            ("print p->x", &["= 16"]),
            ("print squares", &["= {0, 1, 4}"]),
            ("print squares[2]", &["= 4"]),
            ("print corners", &["= {{x = 0, y = 0}, {x = 0, y = 0}}"]),
            ("print *greeting", &["= \"hello\""]),
            ("print text", &["= {write = 2, read = 0, size = 8, data = \"ab\"}"]),
            ("print stop.'cruise-speed'", &["= 42"]),
            ("print stop.name.payload->value", &["= \"hello\""]),
            ("print stop.next.payload->value.at", &["= {x = 0, y = 0}"]),
            ("print stop.next.payload->id == stop.next.id", &["= 1"]),
            ("whatis greeting", &["= addr array byte"]),
            ("print stop.via", &["= {{x = 0, y = 0}}"]),
            ("print sizeof(stop.tag)", &["= 3"]),
            ("set var count = 9\ncontinue", &["exited with code 011"]),
        ]);
    }
}

#[test]
fn a_variable_is_shown_only_while_its_value_is_kept() {
    if can_debug() {
        let program = Debuggee::mu(&[]);
        program.expect(&[
            ("break far-away?\nrun\ninfo locals", &["@first", "No locals"]),
            ("print 'upper-limit'", &["= 3"]),
            ("up\nprint x", &["= <optimized out>"]),
            ("break @hidden\ncontinue\nprint total", &["= 7"]),
            ("print q == p", &["= 1"]),
            ("break @restored\ncontinue\nprint total", &["= 16"]),
            ("print *q", &["= {x = 16, y = 0}"]),
            ("break @returned\ncontinue\nprint 'far?'", &["= true"]),
            ("print x", &["= <optimized out>"]),
        ]);
        assert!(!program.gdb("break @restored\nrun\ninfo locals").contains("spare"));
    }
}

#[test]
fn a_callers_variables_hold_at_every_instruction_of_the_calls_below() {
    if can_debug() {
        let probe = "select-frame function main\nprintf \"%d %g %d\\n\", count, scale, p->x";
        let program = Debuggee::mu(&[]);
        let end = program.gdb("break @returned").split_whitespace().nth(3).unwrap().replace(':', "");
        assert!(program.at_every_instruction("*'far-away?'", &end, probe).iter().all(|values| values == "42 42 16\n"));
    }
}

/// Checks that each backtrace ends in `outermost`, and that a step adds or removes at most one real call.
fn assert_unbroken(backtraces: &[String], outermost: &str) {
    let return_addresses = |backtrace: &String| -> Vec<String> {
        assert!(!backtrace.contains("??") && backtrace.lines().last().unwrap().contains(outermost), "{backtrace}");
        let second_words = backtrace.lines().skip(1).filter_map(|frame| frame.split_whitespace().nth(1));
        second_words.filter(|word| word.starts_with("0x")).map(str::to_owned).collect()
    };
    for pair in backtraces.windows(2) {
        let [before, after] = [&pair[0], &pair[1]].map(return_addresses);
        let is_one_call_apart = before.get(1..) == Some(&after) || after.get(1..) == Some(&before);
        assert!(before == after || is_one_call_apart, "{}\n{}", pair[0], pair[1]);
    }
}

#[test]
fn backtraces_hold_at_every_instruction() {
    if can_debug() {
        for flags in [&[][..], &["-O"]] {
            let backtraces =
                Debuggee::mu(flags).at_every_instruction("*main", "&exit", "bt -past-main -frame-arguments none");
            assert_unbroken(&backtraces, "__run-main");
            assert!(backtraces.iter().any(|backtrace| backtrace.contains("std/memory.subx")));
        }
    }
}

#[test]
fn gdb_finds_lines_and_inlined_calls_in_optimized_code() {
    if can_debug() {
        Debuggee::mu(&["-O"]).expect(&[
            ("break __put\nrun\nbt", &["__put ()", "print-string ()", "far-away? () at @printing", "main () at @call"]),
            ("delete\nbreak @end\ncontinue", &["main () at @end"]),
        ]);
    }
}

#[test]
fn gdb_steps_through_subx() {
    if can_debug() {
        Debuggee::subx().expect(&[
            ("break @call\nrun", &["Entry () at @call"]),
            ("step", &["with-frame () at frames.subx:"]),
            ("break @inner\ncontinue\nnext", &["@inner", "(no-frame? 1)"]),
            (
                "break be\ncontinue\nbt",
                &["#0  be ()", "no-frame? () at @deepest", "with-frame ()", "Entry () at @call"],
            ),
            ("print (int) Count", &["= 42"]),
            ("finish\nfinish\nfinish", &["no-frame? ()", "in with-frame ()", "in Entry ()"]),
            ("next", &["# returned"]),
            ("continue", &["exited with code 07"]),
        ]);
    }
}

#[test]
fn unmarked_code_is_unwound_at_every_instruction() {
    if can_debug() {
        let program = Debuggee::subx();
        let end = "(char *) 'with-frame' - 2";
        assert_unbroken(&program.at_every_instruction("with-frame", end, "bt"), "Entry");
        let saved = program.at_every_instruction("with-frame", end, "select-frame function Entry\noutput/x $esi");
        assert!(saved.iter().all(|esi| esi == "0x1234"), "{saved:?}");
    }
}

#[test]
fn gdb_stops_at_a_fault_and_at_a_failed_check() {
    if can_debug() {
        let head = "fn main -> _/ebx: int {\n  var a: (array int 2)\n  var i/ecx: int <- copy 5\n";
        let program = |lines| Debuggee::new("wrong.mu", &format!("{head}{lines}  # wrong\n  return 0\n}}\n"), &[]);
        program("  var p/eax: (addr int) <- copy 0\n  increment *p").expect(&[("run", &["SIGSEGV", "at @wrong"])]);
        program("  var p/eax: (addr int) <- index a, i")
            .expect(&[("break __fail\nrun\nup 2\nprint i", &["in main () at @wrong", "= 5"])]);
    }
}

#[test]
fn a_large_program_is_described_in_many_units() {
    if can_debug() && has_tool("readelf") {
        let function = |number: u32| {
            let (declarations, next) = ("  var n/eax: int <- copy p.x\n".repeat(600), number + 1);
            format!(
                "fn f-{number} p: point {{\n{declarations}  var m/eax: int <- copy 1\n  f-{next} p  # call{number}.\n}}\n"
            )
        };
        let functions: String = (0..120).map(function).collect();
        let main = "fn main -> _/ebx: int {\n  var p: point\n  copy-to p.x, 9\n  f-0 p\n  return 0\n}\n";
        let text = format!("type point {{\n  x: int\n}}\n{functions}fn f-120 p: point {{\n}}\n{main}");
        let program = Debuggee::new("large.mu", &text, &[]);
        assert!(
            stdout(&mut program.scratch.shell("readelf --debug-dump=aranges program")).matches("Length:").count() > 2
        );
        program.expect(&[
            ("break f-120\nrun\nbt", &["f-119 (p=...) at @call119.", "f-0 (p=...) at @call0.", "main ()"]),
            ("up\nprint p\nprint m\nprint n", &["= {x = 9}", "= 1", "= <optimized out>"]),
        ]);
    }
}

#[test]
fn gdb_attaches_to_qemu() {
    if has_tool("gdb") && has_tool("qemu-i386") && runs_natively() {
        let program = Debuggee::mu(&[]);
        let mut qemu = Command::new("qemu-i386");
        qemu.args(["-g", "socket", "program"]).current_dir(program.scratch.path("")).stderr(Stdio::null());
        let mut qemu = qemu.spawn().unwrap();
        let session = std::panic::catch_unwind(|| {
            program.expect(&[
                ("shell until [ -S socket ]; do sleep 0.1; done\ntarget remote socket", &["Entry ()"]),
                ("break far-away?\ncontinue\nbt\nprint *p", &["@first", "main () at @call", "= {x = 16, y = 0}"]),
            ]);
        });
        qemu.kill().and_then(|()| qemu.wait()).unwrap();
        session.unwrap();
    }
}

#[test]
fn binutils_show_our_names() {
    if has_tool("objdump") {
        let program = Debuggee::mu(&["-O"]);
        let run = |script: &str| {
            let finished = program.scratch.shell(script).assert().success().stderr("");
            String::from_utf8_lossy(&finished.get_output().stdout).into_owned()
        };
        assert_in_order(&run("readelf -s -w program"), &["FUNC", "main", "DW_TAG_inlined_subroutine"]);
        let listing = run("objdump -d -l program");
        assert_in_order(&listing, &["<main>:", "trip.mu:"]);
        let call = listing.lines().find(|line| line.contains("call") && line.ends_with("<__put>")).unwrap();
        let address = call.trim().split(':').next().unwrap();
        let chain = run(&format!("addr2line -f -i -e program {address}"));
        assert_in_order(&chain, &["print-string", "far-away?", &*program.locate("@printing")]);
    }
}

#[test]
fn readelf_has_no_complaint_about_any_case() {
    if has_tool("readelf") {
        check_cases(Case::builds, |case, scratch| {
            for flags in [&[][..], &["-O"]].into_iter().take(if case.is_mu() { 2 } else { 1 }) {
                case.build(scratch, flags)?;
                let output = scratch.command("readelf", &["--all", "--debug-dump", "program"]).output()?;
                ensure!(
                    output.status.success() && output.stderr.is_empty(),
                    "{}",
                    String::from_utf8_lossy(&output.stderr)
                );
            }
            Ok(())
        });
    }
}

#[test]
fn text_with_no_layouts_keeps_the_types_of_version_1() {
    let scratch = Scratch::with(
        "a.mu",
        "fn main -> _: int {\n  var s: (addr array byte) <- copy \"moss\"\n  print-string 0, s\n  return 0\n}\n",
    );
    let text = stdout(&mut scratch.mu(&["emit", "a.mu"]));
    let is_layout = |line: &&str| line.contains("#@ layout") || line.contains("#@ generic");
    assert!(text.lines().any(|line| is_layout(&line)));
    let old: String = text.lines().filter(|line| !is_layout(line)).flat_map(|line| [line, "\n"]).collect();
    let other = text.replace("#@ generic array elements 4 0", "#@ generic array elements 5 0");
    if has_tool("gdb") && runs_natively() {
        for (text, shown) in [(old, "\"moss\""), (other, "\"oss")] {
            scratch.subx(&["build", "-", "-o", "program"]).write_stdin(text).assert().success();
            let commands = ["-q", "-batch", "-nx", "-ex", "break a.mu:3", "-ex", "run", "-ex", "print *s", "program"];
            let output = scratch.command("gdb", &commands).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("$1 = {shown}")), "{output:?}");
        }
    }
}

#[test]
fn an_executable_survives_eu_strip_and_lists_its_segments_in_order() {
    let exit = "bb/copy-to-ebx 0x2a/imm32\nb8/copy-to-eax 1/imm32\ncd/syscall 0x80/imm8";
    let scratch = Scratch::with("a.subx", format!("== code 0x0a000000\nEntry:\n{exit}\n== data 0x09000000\n00\n"));
    for flags in [&[][..], &["--strip"]] {
        scratch.subx(&["build", "a.subx"]).args(flags).assert().success();
        let file = scratch.read("a");
        let headers = goblin::elf::Elf::parse(&file).unwrap().program_headers;
        assert!(headers[0].p_vaddr < headers[1].p_vaddr);
        scratch.subx(&["dis", "a"]).assert().success();
        if has_tool("eu-strip") {
            // It declines a file with no sections.
            scratch.command("eu-strip", &["a"]).output().unwrap();
            scratch.run("a").assert().code(42);
        }
    }
}
