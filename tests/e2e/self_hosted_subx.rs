//! The assembler in bootstrap/subx/ gives the same bytes as `subx build --strip`, or refuses the same file and line.

use crate::cases::{Case, check_cases};
use crate::self_hosted::{ASSEMBLER_SOURCES, build_tool, check_mutants, edit, expect_same_refusal, mutated, pick};
use crate::support::{Scratch, check_each, errors, exit_subx, repository, sources_under, stdout};
use anyhow::{Context, Result, ensure};
use assert_cmd::Command;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use subx::x86::{self, DIRECT, Effects, Place, Row};
use subx::{Flavour, Options, Source};

/// The self-hosted assembler, as the Rust compiler builds it.
static ASSEMBLER: LazyLock<PathBuf> = LazyLock::new(|| build_tool("self-hosted-subx", &ASSEMBLER_SOURCES));

fn assembler(scratch: &Scratch, arguments: &[&str]) -> Command {
    let mut command = scratch.run(ASSEMBLER.to_str().unwrap());
    command.args(arguments);
    command
}

/// Assembles the files both ways, and returns whether they were accepted.
fn compare(files: &[&[u8]]) -> Result<bool> {
    let names: Vec<_> = (1..=files.len()).map(|number| format!("part{number}.subx")).collect();
    let sources: Vec<_> = names.iter().zip(files).map(|(name, text)| Source::new(name, text)).collect();
    let mut options = Options::default();
    options.flavour = Flavour::Strip;
    let expected = subx::assemble(&sources, &options);

    let scratch = Scratch::new();
    sources.iter().for_each(|source| scratch.write(source.name, source.text));
    let actual = assembler(&scratch, &["-o", "program"]).args(&names).output()?;
    let stderr = String::from_utf8_lossy(&actual.stderr);
    if let Some(bytes) = expected.output {
        ensure!(actual.status.success(), "only the self-hosted assembler refuses it: {stderr}");
        ensure!(scratch.read("program") == bytes, "the executables differ");
        return Ok(true);
    }
    expect_same_refusal(&sources, &expected.diagnostics, &actual)?;
    ensure!(scratch.names() == names, "a file was written");
    Ok(false)
}

fn is_plain_subx(case: &Case) -> bool {
    !case.is_mu() && case.directive("std").is_none()
}

#[test]
fn agrees_on_every_subx_case() {
    check_cases(is_plain_subx, |case, _| {
        ensure!(compare(&[&case.text])? == case.builds(), "both assemblers are wrong");
        Ok(())
    });
}

#[test]
fn agrees_however_the_file_was_saved() {
    check_cases(is_plain_subx, |case, _| {
        let text = String::from_utf8(case.text.clone())?;
        let variants = [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.trim_end().to_owned()];
        variants.iter().try_for_each(|variant| compare(&[variant.as_bytes()]).map(drop))?;
        let lines: Vec<_> = text.lines().collect();
        let (first, second) = lines.split_at(lines.len() / 2);
        compare(&[first.join("\n").as_bytes(), format!("\u{feff}{}", second.join("\r\n")).as_bytes()]).map(drop)
    });
}

#[test]
fn agrees_on_the_compilers_output() {
    check_cases(
        |case| case.is_mu() && case.builds(),
        |case, scratch| {
            let text = case.tool(scratch, "emit").output()?.stdout;
            ensure!(compare(&[&text])?, "both assemblers refuse it");
            Ok(())
        },
    );
}

#[test]
fn assembles_itself_from_stdin_to_stdout() {
    let scratch = Scratch::new();
    let text = stdout(scratch.mu(&["emit"]).args(&*ASSEMBLER_SOURCES));
    let expected = scratch.subx(&["build", "--strip", "-", "-o", "-"]).write_stdin(text.clone()).assert().success();
    let actual = assembler(&scratch, &["-", "-o", "-"]).write_stdin(text).assert().success();
    assert!(actual.get_output().stdout == expected.get_output().stdout, "the executables differ");
}

/// The operand kinds that a row takes, in the words of tests/self-hosted/print-x86-table.mu.
fn operand_words(row: &Row) -> Vec<&'static str> {
    let address = row.memory().or(row.rm()).map(|operand| match operand.place {
        Place::Absolute => "absolute",
        Place::Memory => "memory",
        Place::Direct(_) => "direct",
        _ => "rm",
    });
    let [first, second] = [row.trailer(), row.second_trailer()].map(|it| it?.name().rsplit(' ').next());
    [address, row.reg().map(|_| "reg"), row.subop.map(|_| "subop"), first, second].into_iter().flatten().collect()
}

#[test]
fn has_the_same_instruction_table() {
    let mut in_rust = BTreeSet::new();
    for (row, middle) in x86::ROWS.iter().flat_map(|row| (0..8).map(move |middle| (row, middle))) {
        if !row.allows(0, middle) && !row.allows(DIRECT, middle) {
            continue;
        }
        let mut words = operand_words(row);
        // One row there stands for two here that differ only in their mod.
        if x86::rows_of(row.opcode.bytes())
            .iter()
            .filter(|it| it.allows(0, middle) || it.allows(DIRECT, middle))
            .count()
            == 2
        {
            words[0] = "rm";
        }
        words.extend(row.effects.has(Effects::LOCKABLE).then_some("lock"));
        in_rust.insert(format!("{:02x} {middle} {}", row.opcode.number(), words.join(" ")).trim_end().to_owned());
    }

    let scratch = Scratch::new();
    let sources = ASSEMBLER_SOURCES.iter().filter(|path| !path.ends_with("main.mu"));
    let listing = stdout(scratch.mu(&["run"]).arg(repository("tests/self-hosted/print-x86-table.mu")).args(sources));
    let in_mu: BTreeSet<_> = listing.lines().map(str::to_owned).collect();
    let (only_in_rust, only_in_mu) = (&in_rust - &in_mu, &in_mu - &in_rust);
    assert!(in_rust == in_mu, "only in Rust: {only_in_rust:#?}\nonly in bootstrap/subx/x86.mu: {only_in_mu:#?}");
}

const ADDRESSES: &[&str] = &[
    "*eax",
    "*esp",
    "*ebp",
    "*Cell",
    "*0x1234",
    "*(ecx)",
    "*(ebp+8)",
    "*( edx - 0x80 )",
    "*(eax+ecx<<3+-4)",
    "*[ebp]",
    "*[esp]",
    "*[esi+7f]",
    "*[esi+0x80]",
    "*[edi-80]",
    "*[edi + 0xffffffff]",
    "*[ebp + ebx << 1]",
    "0/mod 5/rm32 \"text\"/disp32",
    "1/mod 4/rm32 5/base 2/index -1/disp8",
    "0/mod 4/rm32 5/base 2/index 1/scale Cell/disp32",
    "%edi",
];

/// A valid line for a row.
fn line_of(row: &Row, address: &str) -> String {
    let operand = |word| match word {
        "memory" if address.starts_with('%') => "*eax".to_owned(),
        "rm" | "memory" => address.to_owned(),
        "direct" => "%ebx".to_owned(),
        "absolute" => "Cell/disp32".to_owned(),
        "reg" => "4/r32".to_owned(),
        "subop" => format!("{}/subop", row.subop.unwrap()),
        "disp8" | "disp32" => format!("break/{word}"),
        "imm32" => "\"immediate\"/imm32".to_owned(),
        _ => format!("-2/{word}"),
    };
    format!("{} {}", row.opcode, operand_words(row).into_iter().map(operand).collect::<Vec<_>>().join(" "))
}

fn program_of(lines: impl Iterator<Item = String>) -> String {
    let code: String = lines.map(|line| format!("{{\n  {line}\n}}\n")).collect();
    format!("== code 0x09000000\nEntry:\n{code}== data 0x0a000000\nCell:\n  0/imm32\n")
}

#[test]
fn agrees_on_every_row_in_every_addressing_mode() {
    let addresses = |row: &Row| if row.rm().is_some() { ADDRESSES } else { &ADDRESSES[..1] };
    let lines = x86::ROWS.iter().flat_map(|row| addresses(row).iter().map(move |address| line_of(row, address)));
    assert!(compare(&[program_of(lines).as_bytes()]).unwrap());
}

#[test]
fn agrees_on_prefixes_and_second_bytes() {
    #[rustfmt::skip]
    let accepted = [
        "f0 65 66 81 0/subop *Cell 2/imm16", "f3 66 a5", "66 2e 0f 1f 0/subop *eax", "67 e3 break/disp8", "d9 00/subop *eax",
        "67 8b 0/mod 6/rm32 0/r32 12/disp16", "67 8b 1/mod 4/rm32 0/r32 -1/disp8", "67 8b 0/mod 5/rm32 0/r32", "67 8b %eax 0/r32",
        "67 a1 12/disp16", "d9 1/subop %ecx", "0f ae 7/subop 3/mod 0/rm32", "65 d9 e8/one", "66 ea 1/imm16 2/imm16",
    ];
    assert!(compare(&[program_of(accepted.into_iter().map(str::to_owned)).as_bytes()]).unwrap());
    #[rustfmt::skip]
    let refused = [
        "f0 01 %eax 0/r32", "f0 03 *eax 0/r32", "f0 90", "f0", "65 64 90", "f2 f3 a4", "66 66 90", "66 88 *eax 0/r32", "f2 a4",
        "66 81 0/subop %eax 1/imm32", "67 8b *eax 0/r32", "67 8b *Cell 0/r32", "67 a1 Cell/disp32", "a1 *Cell", "d9", "d9 d1",
        "d9 12", "d9 e8 0/subop", "d9 2/subop %ecx", "d9 1/subop *eax", "66 d9 e8", "8e %eax 1/r32", "0f 20 *eax 0/r32",
        "0f 20 %eax 1/r32", "c8 1/imm16", "c8 1/imm8 1/imm16", "c8 1/imm16 1/imm8 1/imm8", "68 1/imm32 1/imm32", "f3 0f 1e",
        "66 f3 0f 10 *eax 0/x32", "0f 01 2/subop %eax", "f3 0f 1e 7/subop %ebx",
    ];
    check_each(&refused, |line| {
        ensure!(
            !compare(&[program_of([line.to_string()].into_iter()).as_bytes()]).context(*line)?,
            "both accept {line}"
        );
        Ok(())
    });
}

/// What mutations put in: words and lines on either side of some rule.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    ".", "#", "{", "}", "(", ")", "==", "bytes", "0f", "f3", "66", "67", "f0", "d9", "ff", "be", "-0", "0x", "-81", "100", "Entry", "eax",
    "%al", "%xmm3", "*bl", "*loop", "*\"a\"", "*(esp+esp)", "*(eax))",
    "*[eax+ecx<<4]", "*(eax+-80000000)", "*(eax-80000001)",
    "\"\"", "\"a b#)\\x4F\\0\"", "\"\\x4\"", "\"a\"b", "loop", "break", "run-tests", "late:", "0/subop", "0/r32", "7/x32",
    "3/mod", "1/mod", "4/rm32", "5/xm32", "5/base", "4/index", "3/scale", "7f/disp8", "80/disp8", "loop/disp8",
    "break/imm32", "Entry/disp8", "Entry/disp32", "Entry/imm32", "1/disp16", "ffff/imm16", "0xffff/imm16", "-8001/imm16",
    "ff/imm8", "0x100000000/imm32", "0000000001/imm32", "\"a\"/imm32", "\"a\"/disp32", "1//imm32/", "/imm32", "1/imm8/imm8",
    "+", "-", "*", "<<", ">>", "&", "[", "]", "Size", "Size/imm8", "Size/r32", "'a'", "' '/imm8", "'\\''/disp8", "'a'/imm32", "rwx", "0x1f",
    "0xffffffff", "-0xffffffff", "$done", "$done/disp8", "[Entry]/disp8", "[1 + 1]/r32", "[Entry - Entry]/imm8", "[Entry >> 0x10]/imm16",
    "*(Entry)", "*(Size + eax)", "*[Entry + esp + ebp<<Size]", "*(abc-4)", "*(eax - -4)", "*[[1 + 2] + edi]", "*(ecx<<1)", "*[1 + 1]",
];
#[rustfmt::skip]
const LINES: &[&str] = &[
    "{", "}", "Entry:", "run-tests:", "test-it:", "$local:", "a:b:", "esi:", "== code", "== data", "== more", "== code 0",
    "== more 0x0b000000", "== more 0x09000fff", "== more 0xbefffff0", "== more 0xffff", "== *(a #) 0x0b000000",
    "bytes 1 \"a\"/imm32 Entry/imm32",
    "(run-tests)", "(Entry)#", "(Entry \"a\" %xmm1 *[ebp+8] \"b\" -1 Entry)", "( Entry loop )", "eb/jump break/disp8",
    "e9/jump loop/disp32", "c7 0/subop \"a\"/imm32 0/mod 5/rm32 \"b\"/disp32", "e8/call $local/disp32", "Entry/imm32 1/imm16",
    "const Size 2", "const Size [Size]", "const Entry 1", "const Size 0x80", "reserve 0x90", "reserve Size", "align 8", "align 3",
    "pad-to 0x09000400", "pad-to 0x0a001000", "text \"a\"", "bits 32", "bits 16", "macro nothing {", "macro two to at {", "(nothing)",
    "(two 1 2)", "$done:", "'a':", "[Entry]:", "== data rwx", "== code rwx", "== more 0x0b000000 rwx", "c8 [1 + 1]/imm16 [2]/imm8",
];
const CHARACTERS: &[u8] = b" \t\r\n/:\"\\#()[]{}*%+-<.$'05aFgx\x01\xff";

fn mutate(rng: &mut Rng, lines: &mut Vec<Vec<u8>>) {
    let line = rng.usize(..lines.len());
    match rng.u8(..3) {
        0 => {
            let new = pick(rng, LINES).as_bytes().to_vec();
            edit(rng, lines, new);
        }
        1 => {
            let mut words = lines[line].split(|&byte| byte == b' ').filter(|word| !word.is_empty()).collect();
            let new = pick(rng, WORDS).as_bytes();
            edit(rng, &mut words, new);
            lines[line] = words.join(&b' ');
        }
        _ => {
            let new = *pick(rng, CHARACTERS);
            edit(rng, &mut lines[line], new);
        }
    }
}

#[test]
fn agrees_on_mutated_programs() {
    let valid_cases = sources_under(&repository("tests/cases/subx/accept"));
    let valid_cases: Vec<_> = valid_cases.iter().map(|path| fs::read(path).unwrap()).collect();
    let mutant = |rng: &mut Rng| {
        let original = match rng.bool() {
            true => pick(rng, &valid_cases).clone(),
            false => program_of((0..3).map(|_| line_of(pick(rng, x86::ROWS), pick::<&str>(rng, ADDRESSES)))).into(),
        };
        mutated(rng, &original, mutate)
    };
    check_mutants("subx", mutant, |text| compare(&[text]).map(drop));
}

#[test]
fn agrees_on_which_of_two_faults_comes_first() {
    let far_jump = format!("{{\neb break/disp8\nbytes {}\n}}", "90 ".repeat(128));
    let faults = [
        "d6/unknown-opcode",
        "e8 missing/disp32",
        "e8 Cell/disp32",
        "e8 twice/disp32\ntwice:\ntwice:",
        "e9 loop/disp32\n{\n}",
        &far_jump,
        "{",
        "}\n}",
        "== unplaced\n== code",
        "pad-to 0",
        "b0 [Entry]/imm8",
        "const Size missing",
        "== low 0xf000\n== code",
        "== high 0xbf000000\n1\n== code",
        "== overlapping 0x09000000\n== code",
    ];
    let pairs: Vec<_> = faults.iter().flat_map(|first| faults.iter().map(move |second| (first, second))).collect();
    check_each(&pairs, |(first, second)| {
        let text = format!("== code 0x09000000\nEntry:\n{first}\n{second}\n== data 0x0a000000\nCell:\n");
        ensure!(!compare(&[text.as_bytes()]).with_context(|| text.clone())?, "both assemblers accept {text}");
        Ok(())
    });
}

#[test]
fn agrees_on_the_number_of_segments() {
    for (count, is_accepted) in [(98, true), (99, false)] {
        let more: String = (0..count).map(|n| format!("== more{n} {:#x}\n  1\n", 0x2000_0000 + n * 0x10000)).collect();
        assert_eq!(compare(&[(exit_subx(0) + &more).as_bytes()]).unwrap(), is_accepted);
    }
}

#[test]
fn refuses_files_that_are_not_source_text() {
    let scratch = Scratch::with("folder/a.subx", exit_subx(0));
    scratch.write("blank.subx", "\u{feff} \r\n");
    scratch.write("wide.subx", b"\xff\xfe=\0=\0");
    scratch.write("binary.subx", b"\x7fELF\x01\0");
    let causes = ["no such file", "directory", "empty", "UTF-16", "binary"];
    for (name, cause) in ["missing.subx", "folder", "blank.subx", "wide.subx", "binary.subx"].into_iter().zip(causes) {
        scratch.subx(&["check", "folder/a.subx", name]).assert().code(1);
        let message = errors(&mut assembler(&scratch, &["folder/a.subx", name, "-o", "program"]));
        assert!(message.strip_prefix(name).is_some_and(|rest| rest.contains(cause)), "{message}");
    }
}

#[test]
fn replaces_its_output_only_with_a_whole_program() {
    let scratch = Scratch::with("good.subx", exit_subx(7));
    scratch.write("bad.subx", exit_subx(8) + "  Missing/imm32\n");
    scratch.write("program", "not executable");
    assembler(&scratch, &["good.subx", "-o", "program"]).assert().success();
    assembler(&scratch, &["bad.subx", "-o", "program"]).assert().code(1);
    assembler(&scratch, &["good.subx", "-o", "no-folder/program"]).assert().code(1);
    scratch.shell("test -x program").assert().success();
    scratch.run("program").assert().code(7);
    assert_eq!(scratch.names(), ["bad.subx", "good.subx", "program"]);
}

#[test]
fn refuses_wrong_usage() {
    let scratch = Scratch::with("a.subx", exit_subx(0));
    let usages: [&[&str]; 6] = [
        &[],
        &["a.subx"],
        &["-o", "program"],
        &["a.subx", "a.subx", "-o"],
        &["a.subx", "--classic", "-o", "program"],
        &["a.subx", "-o", "a.subx"],
    ];
    for arguments in usages {
        assembler(&scratch, arguments).assert().code(2);
    }
    assert_eq!(scratch.read("a.subx"), exit_subx(0).as_bytes());
}

#[test]
fn agrees_on_macros_that_double_their_text() {
    for line in ["90", &format!("bytes {}", "90 ".repeat(100))] {
        let doubled: String =
            (1..40).map(|n| format!("macro level{n} {{\n(level{0})\n(level{0})\n}}\n", n - 1)).collect();
        let text = format!("macro level0 {{\n{line}\n}}\n{doubled}{}== code\n(level39)\n", exit_subx(0));
        assert!(!compare(&[text.as_bytes()]).unwrap());
    }
}
