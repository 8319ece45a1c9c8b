//! Flat images, objects for a C toolchain, and objects from one.

use crate::support::{Scratch, errors, exit_subx, has_tool, repository, runs_natively, stdout};
use fastrand::Rng;
use predicates::prelude::*;
use predicates::str::contains;
use std::fs;
use subx::{Bits, Format, Options, Source};

/// What `classify` in tests/c/kinds.c gives for 0 to 8.
const CLASSES: &str = "3 24 7 4 40 55 66 2 -1 ";

/// A folder with a copy of tests/c/.
fn with_c_sources() -> Scratch {
    let scratch = Scratch::new();
    for entry in fs::read_dir(repository("tests/c")).unwrap().map(Result::unwrap) {
        scratch.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    scratch
}

pub fn flat(text: &str) -> Vec<u8> {
    let mut options = Options::default();
    options.format = Format::Flat;
    let outcome = subx::assemble(&[Source::new("flat.subx", text)], &options);
    let first = outcome.diagnostics.first().map(|it| (&it.message, text[it.span.start as usize..].lines().next()));
    outcome.output.unwrap_or_else(|| panic!("{first:?}"))
}

#[test]
fn a_flat_image_has_each_segment_at_its_address() {
    let text = "== data 0x108\nCell:\nCell/imm32\nreserve 0x100\n== code 0x101\n40\nalign 4\nreserve 1\npad-to 0x106\n";
    assert_eq!(flat(text), [0x40, 0x90, 0x90, 0, 0x90, 0, 0, 8, 1, 0, 0]);
    assert_eq!(flat("== code 0\n68 \"a\"/imm32\n"), [0x68, 5, 0, 0, 0, 1, 0, 0, 0, b'a']);
    assert_eq!(flat("bits 16\n== code 0x10\nTop:\nb8 Top/imm16\nbits 32\nb8 Top/imm32\n"), b"\xb8\x10\0\xb8\x10\0\0\0");
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    for (flag, text, place, code) in [
        ("--flat", "== code 0\nreserve 8\n== data 4\n1\n", "3:4", "overlapping-segments"),
        ("--flat", "== code 0\n90\n== data 0x80000000\n1\n", "3:4", "output-too-large"),
        ("--flat", "bits 16\n== code 0x10000\nTop:\nb8 Top/imm16\n", "4:4", "out-of-range"),
        ("--flat", "bits 16\n== code 0\nTop:\n(Top)\n", "4:1", "call-in-16-bit-code"),
        ("--object", "== code\npad-to 0x10\n", "2:8", "not-relocatable"),
        ("--object", "== code\nTop:\nb8 [Top >> 4]/imm32\n", "3:4", "not-relocatable"),
        ("--object", "== code\neb elsewhere/disp8\n", "2:4", "not-relocatable"),
        ("--object", "== code\ne8 $elsewhere/disp32\n", "2:4", "undefined-label"),
    ] {
        let scratch = Scratch::with("a.subx", text);
        scratch
            .subx(&["build", flag, "a.subx"])
            .assert()
            .code(1)
            .stderr(contains(format!("a.subx:{place}\n")).and(contains(code)));
        assert_eq!(scratch.names(), ["a.subx"]);
    }
}

#[test]
fn the_boot_sector_greets() {
    let scratch = Scratch::new();
    scratch.subx(&["build", "--flat"]).arg(repository("examples/subx/boot.subx")).assert().success().stderr("");
    let sector = scratch.read("boot.bin");
    assert_eq!((sector.len(), &sector[510..]), (512, &[0x55, 0xaa][..]));
    if has_tool("qemu-system-i386") {
        // The machine never stops by itself.
        let script = "qemu-system-i386 -display none -nic none -serial file:serial -drive format=raw,file=boot.bin &
            while kill -0 $! && ! grep -qs '!' serial; do sleep 0.05; done; kill $!; cat serial";
        scratch.shell(script).assert().stdout(contains("Hello from the boot sector!"));
    }
}

#[test]
fn c_calls_subx_that_calls_puts() {
    if !has_tool("gcc") || !has_tool("gdb") || !runs_natively() {
        return;
    }
    let scratch = with_c_sources();
    scratch.subx(&["build", "--object", "calls-puts.subx"]).assert().success().stderr("");
    assert!(scratch.read("calls-puts.o").len() < 0x1000);
    for flag in ["-pie", "-static", "-no-pie"] {
        let linked = scratch
            .command("gcc", &["-m32", "-g", flag, "calls-subx.c", "calls-puts.o", "-o", "program"])
            .assert()
            .success();
        if flag != "-pie" {
            linked.stderr("");
        }
        scratch.shell("./program").assert().success().stdout("hello from SubX\nhello from SubX\n42 2\n");
    }
    let mut gdb = scratch
        .command("gdb", &["-nx", "-batch", "-ex", "break calls-puts.subx:12", "-ex", "run", "-ex", "bt", "program"]);
    gdb.assert().stdout(contains("greet () at calls-puts.subx:12").and(contains("main () at calls-subx.c:7")));
}

#[test]
fn subx_and_mu_call_c() {
    if !has_tool("gcc") || !has_tool("clang") || !runs_natively() {
        return;
    }
    let scratch = with_c_sources();
    let choices = ["", "-O2 -g", "-O2 -fPIC -fno-plt", "-Os -fno-pic -fno-plt -ffunction-sections -fdata-sections"];
    for (compiler, flags) in ["gcc", "clang"].into_iter().flat_map(|compiler| choices.map(|flags| (compiler, flags))) {
        let compile = format!("{compiler} -m32 -fcommon -fno-stack-protector {flags} -c kinds.c second.c");
        scratch.shell(&compile).assert().success();
        let objects = ["kinds.o", "second.o"];
        scratch.subx(&["run", "--std", "calls-c.subx"]).args(objects).assert().success().stdout(CLASSES).stderr("");
        for flags in [&[][..], &["-O"]] {
            scratch
                .mu(&["build", "calls-c.mu", "-o", "program"])
                .args(objects)
                .args(flags)
                .assert()
                .success()
                .stderr("");
            scratch.run("program").assert().success().stdout(format!("{CLASSES}1 77 5 1 7 "));
            assert!(scratch.read("program").len() < 0x40000, "zeros take room in the file");
        }
    }
    let through_text = r#""$MU" emit calls-c.mu kinds.o second.o | "$SUBX" run -"#;
    scratch.shell(through_text).assert().success().stdout(contains(CLASSES));
}

#[test]
fn the_assembler_alone_links_objects_its_own_too() {
    let main = "== code 0x09000000\nEntry:\n(answer)\n8b %eax 3/r32\nb8 1/imm32\ncd 0x80/imm8\n";
    let scratch = Scratch::with("main.subx", main);
    scratch.write("answer.subx", "== code\nanswer:\n8b *(Cells + 4) 0/r32\nc3\n== data\nCells:\n1/imm32 0x2a/imm32\n");
    scratch.subx(&["build", "--object", "answer.subx"]).assert().success();
    scratch.subx(&["run", "main.subx", "answer.o"]).assert().code(42).stderr("");
    scratch.subx(&["run", "answer.o", "main.subx"]).assert().code(42).stderr("");
    scratch.subx(&["dis", "answer.o"]).assert().success().stdout(contains("answer:").and(contains("needs \".data\"")));
}

#[test]
fn an_error_names_the_object_and_the_symbol() {
    if !has_tool("gcc") {
        return;
    }
    for (source, flags, words) in [
        ("int puts(const char *); void f(void) { puts(\"\"); }", "-m32", "uses `puts`, but nothing defines it"),
        ("int Entry;", "-m32", "defines `Entry`, and so does the program"),
        ("int n;", "-m64", "is a 64-bit object"),
        ("__thread int mine;", "-m32", "has `mine`, a thread-local variable"),
        ("__attribute__((constructor)) void f(void) {}", "-m32", "has constructors"),
        ("int n; __asm__(\".data; .word n\");", "-m32", "uses `n`, through the relocation R_386_16"),
    ] {
        let scratch = Scratch::with("c.c", source);
        scratch.write("a.subx", exit_subx(0));
        scratch.command("gcc", &["-c", flags, "c.c"]).assert().success();
        let stderr = errors(&mut scratch.subx(&["build", "a.subx", "c.o"]));
        assert!(stderr.contains(&format!("`c.o` {words}")), "{stderr}");
    }
}

#[test]
fn two_objects_cannot_define_one_symbol() {
    let scratch = Scratch::with("a.subx", exit_subx(0));
    for name in ["b", "c"] {
        scratch
            .subx(&["build", "--object", "-", "-o", &format!("{name}.o")])
            .write_stdin("== code\ntwin:\nc3\n")
            .assert()
            .success();
    }
    assert!(
        errors(&mut scratch.subx(&["check", "a.subx", "b.o", "c.o"]))
            .contains("`c.o` defines `twin`, and so does `b.o`")
    );
}

#[test]
fn a_c_function_has_at_most_one_output() {
    let scratch = Scratch::with("a.mu", "sig pair -> _: int, _: int\nfn main -> _: int {\n  return 0\n}\n");
    scratch.subx(&["build", "--object", "-", "-o", "c.o"]).write_stdin("== code\npair:\nc3\n").assert().success();
    insta::with_settings!(
        { snapshot_path => repository("tests/diagnostics/mu"), prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!("outputs-of-c", errors(&mut scratch.mu(&["check", "a.mu", "c.o"]))) }
    );
}

#[test]
fn a_damaged_object_is_linked_or_refused() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = with_c_sources();
    scratch
        .command("gcc", &["-m32", "-O2", "-fPIC", "-fcommon", "-fno-stack-protector", "-c", "kinds.c"])
        .assert()
        .success();
    let (good, main) = (scratch.read("kinds.o"), format!("{}== code\nsupplied:\nc3\n", exit_subx(0)));
    let (mut random, mut accepted) = (Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let mut file = good.clone();
        for _ in 0..random.u8(1..4) {
            file[random.usize(..good.len())] = random.choice([0, 1, 0xff, random.clone().u8(..)]).unwrap();
        }
        let outcome = subx::assemble(&[Source::new("a.subx", &main), Source::new("c.o", &file)], &Options::default());
        assert!(outcome.output.is_some() || !outcome.diagnostics.is_empty());
        accepted += usize::from(outcome.output.is_some());
        if let Ok(text) = subx::disassemble(&file) {
            flat(&text);
        }
    }
    assert!((1..1500).contains(&accepted));
}

#[test]
fn any_bytes_come_back_from_their_text() {
    let mut random = Rng::with_seed(1);
    let prefixes = [0x66, 0x67, 0x0f, 0xf2, 0xf3, 0xf0, 0x2e, 0x00, 0xff];
    for address in [0, 0x7c00, 0xff00, 0x0804_8000, 0xffff_0000] {
        let mut byte = || if random.u8(..4) == 0 { random.choice(prefixes).unwrap() } else { random.u8(..) };
        let bytes: Vec<_> = (0..0xffff).map(|_| byte()).collect();
        for bits in [Bits::Sixteen, Bits::ThirtyTwo] {
            assert!(flat(&subx::disassemble_raw(&bytes, address, bits).unwrap()) == bytes, "{address:#x}, {bits:?}");
        }
    }
}

#[test]
fn a_static_c_program_comes_back_nearly_all_as_instructions() {
    if !has_tool("gcc") {
        return;
    }
    let source = "#include <math.h>\n#include <stdio.h>\nint main(int n) { printf(\"%f\\n\", pow(sin(n), n)); }\n";
    let scratch = Scratch::with("hello.c", source);
    let script = r#"gcc -m32 -O2 -static hello.c -lm -o hello && objcopy -O binary -j .text hello text.bin &&
        objcopy -O binary hello all.bin && "$SUBX" dis --raw 0x8049000 text.bin"#;
    let text = stdout(&mut scratch.shell(script));
    assert!(flat(&text) == scratch.read("text.bin"));
    let count = |start| text.lines().filter(|line| line.starts_with(start)).count();
    assert!(100 * count("  bytes ") <= 3 * count("  "), "{} of {}", count("  bytes "), count("  "));

    let whole = stdout(&mut scratch.subx(&["dis", "hello"]));
    assert!(whole.contains("\nmain:\n") && flat(&whole).ends_with(&scratch.read("all.bin")));
}
