//! Programs for a bare PC, booted in QEMU.

use crate::collector::STRESS;
use crate::support::{Scratch, assert_in_order, errors, has_tool, read_text, repository, sources_under, stdout};
use predicates::str::{contains, ends_with};
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

const QEMU: &str = "qemu-system-i386";
const WAYS: [&[&str]; 2] = [&[], &["-O"]];
const HELLO: &str = "fn main screen: (addr screen) {\n  print \"hello\\n\"\n}\n";

/// What the program sends when it waits for input, and when it has ended.
const WAITING: &str = "\x10\x03";
const ENDED: &str = "\x10\x04";

/// A folder with one of the programs of tests/pc/.
fn with_program(name: &str) -> Scratch {
    Scratch::with(name, read_text(&format!("tests/pc/{name}")))
}

fn for_pc(scratch: &Scratch, subcommand: &str, arguments: &[&str]) -> assert_cmd::Command {
    let mut command = scratch.mu(&[subcommand, "--target", "pc"]);
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// QEMU as a person starts it, on `program.img`, with its monitor for input.
struct Booted<'a> {
    scratch: &'a Scratch,
    qemu: Child,
}

impl<'a> Booted<'a> {
    fn new(scratch: &'a Scratch, megabytes: &str) -> Self {
        scratch.write("serial", "");
        let mut command = Command::new(QEMU);
        command.args(["-m", megabytes, "-nic", "none", "-display", "none", "-serial", "file:serial"]);
        command.args(["-monitor", "stdio", "-drive", "file=program.img,format=raw"]).current_dir(scratch.path(""));
        Booted { scratch, qemu: command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap() }
    }

    fn tell(&mut self, line: &str) {
        writeln!(self.qemu.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// All that the serial port has sent, once it holds `text`. The limit only keeps a fault from hanging the test.
    fn wait_for(&self, text: &str) -> String {
        let start = Instant::now();
        loop {
            let sent = String::from_utf8_lossy(&self.scratch.read("serial")).into_owned();
            if sent.contains(text) {
                return sent;
            }
            assert!(start.elapsed() < Duration::from_secs(60), "no {text:?} in {sent:?}");
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// The red, green and blue of the first pixel.
    fn top_left(&mut self) -> Vec<u8> {
        const HEADER: &[u8] = b"P6\n1024 768\n255\n";
        self.tell("screendump screen.ppm\nquit");
        self.qemu.wait().unwrap();
        self.scratch.read("screen.ppm").strip_prefix(HEADER).unwrap()[..3].to_vec()
    }
}

impl Drop for Booted<'_> {
    fn drop(&mut self) {
        let _ = self.qemu.kill();
        self.qemu.wait().unwrap();
    }
}

fn build(scratch: &Scratch, arguments: &[&str]) {
    for_pc(scratch, "build", arguments).args(["-o", "program.img"]).assert().success().stderr("");
}

#[test]
fn the_image_is_the_emitted_text_assembled_flat() {
    let scratch = Scratch::with("hello.mu", HELLO);
    for (optimize, strip) in [(&[][..], &[][..]), (&["-O"], &[]), (&[], &["--strip"])] {
        for_pc(&scratch, "build", &[&["hello.mu"], optimize, strip].concat()).assert().success();
        let text = stdout(for_pc(&scratch, "emit", &["hello.mu"]).args(optimize));
        scratch.subx(&["build", "--flat", "-", "-o", "program.img"]).args(strip).write_stdin(text).assert().success();
        let image = scratch.read("hello.img");
        assert!(image == scratch.read("program.img") && image.len() < 250_000 && image[510..512] == [0x55, 0xaa]);
        assert!(String::from_utf8_lossy(&image).contains("SIL Open Font License"));
        if has_tool(QEMU) {
            assert_eq!(Booted::new(&scratch, "32").wait_for(ENDED), format!("hello\n{ENDED}"));
        }
    }
}

#[test]
fn a_wrong_target_or_flag_is_named() {
    let scratch = Scratch::with("pc.mu", "fn f {\n  pixel 0, 1, 1, 1\n}\nfn main screen: (addr screen) {\n}\n");
    let message = errors(&mut scratch.mu(&["check", "pc.mu"]));
    assert!(message.contains("`--target pc`") && !message.contains("pixel"), "{message}");
    scratch.write("linux.mu", "fn main -> _: int {\n  return 0\n}\n");
    assert!(errors(&mut for_pc(&scratch, "check", &["linux.mu"])).contains("`--target linux`"));
    scratch.mu(&["run", "linux.mu", "--disk", "data"]).assert().code(2).stderr(contains("`--target pc`"));
    for_pc(&scratch, "run", &["pc.mu", "--via", "qemu"]).assert().code(2);
    for_pc(&scratch, "run", &["pc.mu"]).env("PATH", "").assert().code(1).stderr(contains("qemu-system-x86"));
}

#[test]
fn each_run_time_error_names_its_cause_and_line() {
    if !has_tool(QEMU) {
        return;
    }
    let (scratch, text) = (with_program("errors.mu"), read_text("tests/pc/errors.mu"));
    let mut expected = Vec::new();
    for (number, cause) in
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("#~ ")?.1)))
    {
        expected.extend([format!("FAILED\n    error: {cause}"), format!("(errors.mu:{number})")]);
    }
    expected.push("test-that-passes ... ok\n1 passed, 8 failed\n".into());
    for flags in WAYS {
        let output = for_pc(&scratch, "test", &["errors.mu"]).args(flags).assert().code(1);
        assert_in_order(&String::from_utf8_lossy(&output.get_output().stdout), &expected);
    }
}

#[test]
fn an_error_or_a_failed_check_shows_on_the_screen_and_the_terminal() {
    if !has_tool(QEMU) {
        return;
    }
    let scratch = Scratch::with("abort.mu", "fn main {\n  abort \"no \u{1b}[1m luck\"\n}\n");
    let message = "error: no ?[1m luck\n  at abort (std/report.mu:11)\n  at main (abort.mu:2)\n";
    for_pc(&scratch, "run", &["abort.mu", "--screenshot", "seen.png"]).assert().code(1).stderr(message);
    assert!(scratch.read("seen.png").starts_with(b"\x89PNG"));
    build(&scratch, &["abort.mu"]);
    let mut booted = Booted::new(&scratch, "64");
    booted.wait_for("abort.mu:2");
    assert_eq!(booted.top_left(), [255, 87, 87]);

    scratch.write("fails.mu", format!("{HELLO}fn test-it {{\n  check 0/false, \"no\"\n}}\n"));
    for_pc(&scratch, "run", &["fails.mu"]).assert().code(1).stdout("").stderr(contains("check failed: no\n"));
}

#[test]
fn a_test_that_hangs_is_stopped_and_the_next_runs() {
    if has_tool(QEMU) {
        let scratch = Scratch::with("a.mu", "fn test-hangs {\n  loop\n}\nfn test-next {\n}\n");
        let report = "at test-hangs (a.mu:2)\ntest-next ... ok\n1 passed, 1 failed\n";
        for_pc(&scratch, "test", &["a.mu", "--timeout", "2"]).assert().code(1).stdout(ends_with(report));
    }
}

#[test]
fn the_library_passes_its_tests() {
    if !has_tool(QEMU) {
        return;
    }
    let shared = ["map", "slice", "stream", "string", "heap"].map(|name| format!("mu/std/{name}-test.mu"));
    for file in shared.iter().map(String::as_str).chain(["tests/pc/library.mu"]) {
        for flags in [&[][..], &["-O"], &[STRESS]] {
            for_pc(&Scratch::new(), "test", flags).arg(repository(file)).assert().success();
        }
    }
}

#[test]
fn keys_and_movements_wake_a_halted_processor() {
    if !has_tool(QEMU) {
        return;
    }
    let scratch = with_program("devices.mu");
    for flags in WAYS {
        build(&scratch, &[&["devices.mu"], flags].concat());
        let mut booted = Booted::new(&scratch, "64");
        booted.wait_for(WAITING);
        let keys = [("a", 97), ("shift-o", 79), ("shift-6", 94), ("ctrl-o", 15), ("up", 130), ("ret", 10)];
        for (key, code) in keys {
            booted.tell(&format!("sendkey {key} 1"));
            booted.wait_for(&format!("{WAITING}{code}\n{WAITING}"));
        }
        booted.tell("mouse_move -3 120");
        booted.wait_for("(-3,-120)\n");
        booted.tell("sendkey q");
        booted.wait_for(&format!("113\n{ENDED}"));
    }
}

#[test]
fn a_disk_is_made_or_kept_and_its_name_is_only_a_name() {
    if !has_tool(QEMU) {
        return;
    }
    let (scratch, name) = (with_program("disk.mu"), "nbd:a,b=c");
    let run = || for_pc(&scratch, "run", &["disk.mu", "--disk", name]);
    let mut contents = [&b"first line\n"[..], &vec![7; 200_000]].concat();
    scratch.write(name, &contents);
    run().assert().success().stdout("first line\n");
    contents[300 * 512..301 * 512].fill(0);
    contents[300 * 512..][..11].copy_from_slice(b"first line\n");
    assert!(scratch.read(name) == contents);

    scratch.write(name, "short\n");
    run().assert().code(1).stdout("short\n").stderr(contains("the disk has no room for 301 sectors"));
    assert_eq!(scratch.read(name), b"short\n");

    scratch.write("hello.mu", HELLO);
    for_pc(&scratch, "run", &["hello.mu", "--disk", "new"]).assert().success();
    assert_eq!(fs::metadata(scratch.path("new")).unwrap().len(), 20_160 * 512);
}

#[test]
fn a_large_program_boots_and_its_heap_is_the_machine_s_memory() {
    if !has_tool(QEMU) {
        return;
    }
    let table = format!("const Numbers: (array int) {{\n{}7\n}}\n", "1 ".repeat(1_500_000));
    let main =
        "fn main {\n  var bytes: (handle array byte)\n  populate &bytes, 350000000\n  print Numbers[1500000]\n}\n";
    let scratch = Scratch::with("large.mu", table + main);
    build(&scratch, &["large.mu"]);
    assert_eq!(Booted::new(&scratch, "384").wait_for(ENDED), format!("7{ENDED}"));
    Booted::new(&scratch, "256").wait_for("out of memory");
}

#[test]
fn gdb_shows_lines_and_variables() {
    if has_tool(QEMU) && has_tool("gdb") {
        let scratch = Scratch::with("a.mu", "fn main {\n  show 42\n}\nfn show n: int {\n  print n\n}\n");
        let session = ["a.mu", "--gdb", "--", "-batch", "-ex", "break a.mu:5", "-ex", "continue", "-ex", "backtrace"];
        let shown = stdout(&mut for_pc(&scratch, "run", &session));
        assert_in_order(&shown, &["show (n=42) at a.mu:5", "print n", "main () at a.mu:2"]);
    }
}

#[test]
fn the_example_draws_the_same_both_ways() {
    if has_tool(QEMU) {
        let scratch = Scratch::new();
        let [direct, optimized] = WAYS.map(|flags| {
            let mut command = for_pc(&scratch, "run", &["--screenshot", "seen.png"]);
            command.args(flags).args(sources_under(&repository("examples/fractal"))).assert().success().stderr("");
            scratch.read("seen.png")
        });
        assert!(direct == optimized && direct.len() > 50_000);
    }
}
