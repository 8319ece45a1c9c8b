//! What the library promises about files, where that takes a shell to arrange or to see: limits, links, permissions,
//! closed descriptors and the end of the program.
#![cfg(target_os = "linux")]

use crate::runtime::built;
use crate::support::{Scratch, errors, runs_natively, stdout};

const FILE: &str = "
  var storage: (handle buffered-file)
  var out: (addr handle buffered-file) <- address storage
  var status: int <- copy 0";

/// `a NAME` replaces NAME with 8,192 bytes, and prints the status.
fn replacer(mode: u32) -> Scratch {
    let program = format!(
        "fn main args: (addr array addr array byte) -> _: int {{
           var storage: (stream byte 8192)
           var text: (addr stream byte) <- address storage
           {{
             append-byte text, 'x'
             var full?: boolean <- stream-full? text
             loop-if full? = 0/false
           }}
           var name: (addr addr array byte) <- index args, 1
           var status: int <- write-file *name, text, {mode}
           print-int32-decimal 0, status
           print-string 0, \" \"
           return 0
         }}\n"
    );
    let scratch = Scratch::with("a.mu", program);
    scratch.mu(&["build", "a.mu"]).assert().success();
    scratch
}

#[test]
fn write_file_replaces_what_a_name_leads_to_or_nothing() {
    if !runs_natively() {
        return;
    }
    let (data, program) = (replacer(0o666), replacer(0o777));
    let long = "n".repeat(255);
    for (scratch, script, expected) in [
        (
            &data,
            "mkdir d; echo old > d/f; ln -s f d/l; ln -s d/l l; (ulimit -f 1; ./a l); cat d/f; ls -A d",
            "-27 old\nf\nl\n",
        ),
        (&data, "./a l; wc -c < d/f; readlink l d/l", "0 8192\nd/l\nf\n"),
        (&data, "ln -s \"$PWD/d/new\" dangling; ./a dangling; wc -c < d/new", "0 8192\n"),
        (&data, "ln -s circle circle; ./a circle; ./a d; ./a none/f", "-40 -21 -2 "),
        (&data, &format!("./a {long}; ./a {long}; wc -c < {long}"), "0 0 8192\n"),
        (&data, "chmod 600 d/f; ./a l; stat -c %a d/f; umask 027; ./a fresh; stat -c %a fresh", "0 600\n0 640\n"),
        (
            &data,
            "exec 3> held 4< held; ./a /dev/fd/3; wc -c <&4; ./a /dev/stdout | wc -c; ./a /dev/full",
            "0 8192\n8194\n-28 ",
        ),
        (&program, ": > f; chmod 640 f; ln -s f l; ./a l; stat -c %a f", "0 750\n"),
        (&program, "if chown 12:34 f 2> /dev/null; then ./a f; stat -c %u:%g f; else echo 0 12:34; fi", "0 12:34\n"),
    ] {
        assert_eq!(stdout(&mut scratch.shell(script)), expected, "{script}");
    }
}

#[test]
fn what_was_written_reaches_its_file_however_the_program_ends() {
    let null = "var null: (addr int) <- copy 0\ncopy-to *null, 1";
    for open in ["status <- create-file \"f\", out", "open \"f\", 1/true, out"] {
        for ending in ["", "exit 3", "abort \"stop\"", null, "syscall_exit"] {
            let write = "var file: (addr buffered-file) <- lookup storage\nwrite-buffered file, \"data\"";
            let scratch = built(&[FILE, open, write, ending].join("\n"));
            scratch.run("a").output().unwrap();
            assert_eq!(scratch.read("f"), b"data", "{open}, {ending}");
        }
    }
    let scratch =
        Scratch::with("a.subx", "== code\nEntry:\n  (write-buffered Stdout \"more than eight\")\n  (exit 0)\n");
    assert_eq!(stdout(&mut scratch.subx(&["run", "--std", "a.subx"])), "more than eight");
}

#[test]
fn a_failed_write_that_the_program_never_asks_about_is_reported() {
    let write = "status <- create-file \"/dev/full\", out
        var file: (addr buffered-file) <- lookup storage
        write-buffered file, \"data\"";
    assert!(errors(&mut built(&[FILE, write].join("\n")).run("a")).contains("no space left on device"));
    built(&[FILE, write, "flush file\nstatus <- file-status file"].join("\n")).run("a").assert().success();
}

#[test]
fn a_file_never_takes_the_place_of_a_closed_standard_one() {
    if runs_natively() {
        let statements = "status <- update-file \"f\", out
            var key: int <- next-key
            print-string 0, \"printed\"";
        let scratch = built(&[FILE, statements].join("\n"));
        scratch.write("f", "kept");
        for closing in ["<&-", ">&-"] {
            assert!(errors(&mut scratch.shell(&format!("./a {closing}"))).contains("bad file descriptor"));
            assert_eq!(scratch.read("f"), b"kept");
        }
    }
}

#[test]
fn files_past_four_gibibytes_work() {
    if runs_natively() {
        let statements = "open \"big\", 0/false, out
            var file: (addr buffered-file) <- lookup storage
            status <- seek-file file, -2, From-end
            read-byte-buffered file
            copy-file file, out, \"big\"
            file <- lookup storage
            var letter: byte <- read-byte-buffered file
            print-int32-decimal 0, letter
            var contents: (handle array byte)
            var contents-handle: (addr handle array byte) <- address contents
            status <- read-file \"big\", contents-handle
            print-int32-decimal 0, status";
        let scratch = built(&[FILE, statements].join("\n"));
        assert_eq!(stdout(&mut scratch.shell("truncate -s 5G big; printf AB >> big; ./a")), "66-27");
    }
}
