//! Files as people save them, and files that are not source at all.

use crate::support::{HELLO_MU, Scratch, errors, exit_subx};
use std::fs::File;

/// The same text, saved in other ways.
fn variants(text: &str) -> [(&'static str, String); 6] {
    [
        ("CRLF", text.replace('\n', "\r\n")),
        ("byte-order mark", format!("\u{feff}{text}")),
        ("tabs", text.replace("\n  ", "\n\t\t")),
        ("trailing blanks", text.replace('\n', " \t\n")),
        ("no final newline", text.trim_end().to_owned()),
        ("all at once", format!("\u{feff}{}", text.replace("\n  ", "\n\t\t").replace('\n', " \r\n").trim_end())),
    ]
}

#[test]
fn variants_give_the_same_executable() {
    for (name, text) in [("a.mu", HELLO_MU), ("a.subx", &exit_subx(7))] {
        let build = |text: &str| {
            let scratch = Scratch::with(name, text);
            scratch.tool("build", name).assert().success().stderr("");
            scratch.read("a")
        };
        for (way, variant) in variants(text) {
            assert!(build(&variant) == build(text), "{name}: {way}");
        }
    }
}

#[test]
fn variants_give_the_same_error_positions() {
    let mu = "fn first x: unheard-of {\n}\nfn main -> _/ebx: int {\n  return nothing\n}\n";
    let subx = exit_subx(0).replace("0x09000000", "zebra") + "  nowhere/imm32\n";
    for (name, text) in [("a.mu", mu), ("a.subx", &subx)] {
        let check =
            |text: &str| errors(Scratch::with(name, text).tool("check", name).args(["--message-format", "json"]));
        for (way, variant) in variants(text) {
            assert_eq!(check(&variant), check(text), "{name}: {way}");
        }
    }
}

#[test]
fn pasted_colour_codes_are_named_on_any_line() {
    for (name, text) in [("a.mu", HELLO_MU), ("a.subx", &exit_subx(7))] {
        for line in text.lines().map(str::trim) {
            let coloured = text.replacen(line, &format!("\x1b[1;35m{line}\x1b[0m"), 1);
            let stderr = errors(&mut Scratch::with(name, coloured).tool("check", name));
            assert!(stderr.contains("the start of a terminal colour code"), "{line}: {stderr}");
        }
    }
}

#[test]
fn paths_may_hold_spaces_accents_and_quotes() {
    let name = "my programs/café \"1\" #2.mu";
    let scratch = Scratch::with(name, HELLO_MU);
    scratch.mu(&["build", name]).assert().success();
    scratch.run("café \"1\" #2").assert().success().stdout("hello\n");
}

#[test]
fn a_dash_is_stdin() {
    let scratch = Scratch::new();
    scratch.mu(&["build", "-"]).write_stdin(HELLO_MU).assert().success();
    scratch.run("a.out").assert().success().stdout("hello\n");
    assert!(errors(scratch.mu(&["check", "-"]).write_stdin("\nnonsense\n")).contains("<stdin>:2:1"));
}

#[test]
fn what_is_not_source_is_refused_with_its_cause() {
    let scratch = Scratch::with("exit.subx", exit_subx(0));
    scratch.subx(&["build", "exit.subx", "-o", "elf"]).assert().success();
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    scratch.write("little", utf16(&format!("\u{feff}{HELLO_MU}"), u16::to_le_bytes));
    scratch.write("big", utf16(&format!("\u{feff}{HELLO_MU}"), u16::to_be_bytes));
    scratch.write("unmarked", utf16(HELLO_MU, u16::to_le_bytes));
    scratch.write("picture", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    scratch.write("old-mac", HELLO_MU.replace('\n', "\r"));
    scratch.write("nothing", "");
    scratch.write("blank", "\u{feff} \r\n");
    scratch.write("src/a.mu", HELLO_MU);
    File::create(scratch.path("huge")).unwrap().set_len((1 << 30) + 1).unwrap();
    for (file, cause) in [
        ("little", "UTF-16"),
        ("big", "UTF-16"),
        ("unmarked", "UTF-16"),
        ("elf", "ELF executable"),
        ("picture", "binary"),
        ("/dev/zero", "binary"),
        ("old-mac", "CR"),
        ("nothing", "empty"),
        ("blank", "empty"),
        ("src", "folder"),
        ("absent", "no such file"),
        ("huge", "1 GiB"),
    ] {
        for mut command in [scratch.mu(&["build", file, "-o", "out"]), scratch.subx(&["emit", file])] {
            let stderr = errors(&mut command);
            assert!(stderr.contains(&format!("`{file}`")) && stderr.contains(cause), "{stderr}");
        }
    }
    assert!(!scratch.path("out").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn endless_input_is_refused_under_a_cap_on_memory() {
    let stderr = errors(&mut Scratch::new().shell(r#"ulimit -v 100000; yes | "$SUBX" check -"#));
    assert!(stderr.contains("`<stdin>` cannot be read: out of memory"), "{stderr}");
}

#[test]
fn one_run_names_every_missing_file() {
    let stderr = errors(&mut Scratch::new().mu(&["check", "one.mu", "two.mu"]));
    assert!(stderr.contains("one.mu") && stderr.contains("two.mu"), "{stderr}");
}
