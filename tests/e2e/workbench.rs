//! `subx dis`, `subx explain` and the opcode reference.

use crate::cases::{Case, check_cases};
use crate::formats::flat;
use crate::self_hosted::{ASSEMBLER_SOURCES, COMPILER_SOURCES};
use crate::support::{HELLO_MU, Scratch, assert_page_is_current, errors, exit_subx, stdout};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use subx::internal::Executable;
use subx::x86::ROWS;
use subx::{Flavour, Options, Source};

const FLAVOURS: [Flavour; 3] = [Flavour::Default, Flavour::Strip, Flavour::Classic];

fn assemble(text: &str, flavour: Flavour) -> Result<Vec<u8>> {
    let mut options = Options::default();
    options.flavour = flavour;
    let outcome = subx::assemble(&[Source::new("dis.subx", text)], &options);
    let line_of = |start: u32| text[start as usize..].lines().next();
    let first = outcome.diagnostics.iter().find(|diagnostic| diagnostic.severity == subx::Severity::Error);
    let problem = first.map(|diagnostic| (diagnostic.message.clone(), line_of(diagnostic.span.start)));
    outcome.output.with_context(|| format!("the text does not assemble: {problem:?}"))
}

/// The entry point, and each segment's address and bytes.
fn loaded(file: &[u8]) -> (u32, Vec<(u32, &[u8])>) {
    let executable = Executable::read_any(file).unwrap();
    (executable.entry, executable.segments.iter().map(|segment| (segment.address, segment.bytes)).collect())
}

fn check_round_trip(file: &[u8], flavour: Flavour) -> Result<()> {
    let again = assemble(&subx::disassemble(file)?, flavour).with_context(|| format!("{flavour:?}"))?;
    let is_same = if flavour == Flavour::Default { loaded(&again) == loaded(file) } else { again == file };
    ensure!(is_same, "the {flavour:?} build changed");
    Ok(())
}

fn assert_shows(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn every_case_survives_disassembly() {
    check_cases(Case::builds, |case, scratch| {
        let flavours =
            [(Flavour::Default, &[][..]), (Flavour::Strip, &["--strip"]), (Flavour::Classic, &["--classic"])];
        flavours.into_iter().take(if case.is_mu() { 2 } else { 3 }).try_for_each(|(flavour, flags)| {
            case.build(scratch, flags)?;
            check_round_trip(&scratch.read("program"), flavour)
        })
    });
}

#[test]
fn the_self_hosted_tools_survive_disassembly() {
    for (tool, sources) in [("subx", &ASSEMBLER_SOURCES), ("mu", &COMPILER_SOURCES)] {
        let text = stdout(Scratch::new().mu(&["emit"]).args(&**sources));
        for flavour in FLAVOURS {
            check_round_trip(&assemble(&text, flavour).unwrap(), flavour).context(tool).unwrap();
        }
    }
}

/// Random instructions and junk, with words that point into the code and data, and strings used in any order.
#[test]
fn random_programs_survive_disassembly() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let word = |random: &mut Rng| match random.u8(..6) {
            0 => format!("\"{}\"/imm32", &"some text"[..random.usize(..9)]),
            1 => format!("{:#x}/imm32", 0x0900_0074 + random.u32(..0x100)),
            2 => format!("{:#x}/imm32", 0x0a00_0100 + random.u32(..0x100)),
            3 => format!("{:#x}/imm32", random.u32(..6)),
            _ => format!("{:02x} {:02x}", random.u8(..), random.u8(..)),
        };
        let (mut code, mut data) = (String::new(), String::new());
        for line in 0..30 {
            let opcode = ROWS[random.usize(..ROWS.len())].opcode;
            code += &format!("bytes {opcode} {:02x} {} {}\n", random.u8(..), word(&mut random), word(&mut random));
            data += &format!("{}\n", word(&mut random));
            [&mut code, &mut data][random.usize(..2)].extend((line % 7 == 0).then(|| format!("label-{line}:\n")));
        }
        let mut segments = [format!("== code 0x09000000\nEntry:\n{code}"), format!("== data 0x0a000000\n{data}")];
        random.shuffle(&mut segments);
        for flavour in FLAVOURS {
            let file = assemble(&segments.concat(), flavour).unwrap();
            check_round_trip(&file, flavour).with_context(|| format!("seed {seed}")).unwrap();
        }
    }
}

const VARIED: &str = r#"
== code 0x09000000
Entry:
  (greet "hello\n")
  8b/copy *(ebp+8) 0/r32
  8b/copy *[ebp-8] 1/r32
  8a/copy-byte 2/mod 3/rm32 4/r32 Table/disp32
  bytes d6 f1
greet:
  ff 0/subop *Count
  eb/jump greet/disp8
== data 0x0a000000
Count:
  7/imm32
Table:
  greet/imm32
Name:
  2/imm32 68 69
"#;

#[test]
fn disassembly_shows_symbols_sigils_and_strings() {
    let scratch = Scratch::with("varied.subx", VARIED);
    scratch.subx(&["build", "varied.subx"]).assert().success();
    let instructions = [
        "68/push \"hello\\n\"/imm32",
        "e8/call greet/disp32",
        "8b/copy *(ebp+8) 0/r32/eax",
        "8b/copy *[ebp-8] 1/r32/ecx",
        "8a/copy-byte *(Table + ebx) 4/r32/ah",
        "bytes d6 f1",
        "ff 0/subop/increment *Count",
    ];
    let text = stdout(&mut scratch.subx(&["dis", "varied"]));
    assert_shows(&text, &instructions);
    assert_shows(&text, &["Count:\n  7/imm32", "Table:\n  greet/imm32", "\"hi\""]);
}

#[test]
fn disassembly_makes_labels_where_there_are_no_symbols() {
    let scratch = Scratch::with("varied.subx", VARIED);
    scratch.subx(&["build", "--strip", "varied.subx"]).assert().success();
    let text = stdout(&mut scratch.subx(&["dis", "varied"]));
    assert_shows(&text, &["subx build --strip", "\nEntry:", "e8/call function-0900", "\nfunction-0900", "*Data-0a00"]);
}

#[test]
fn files_that_cannot_be_disassembled_get_a_reason() {
    let good = assemble(&exit_subx(0), Flavour::Classic).unwrap();
    let patched = |offset: usize, byte: u8| [&good[..offset], &[byte], &good[offset + 1..]].concat();
    let files = [
        (good[..20].to_vec(), "truncated"),
        (good[..0x40].to_vec(), "truncated"),
        (good[..good.len() - 1].to_vec(), "truncated"),
        (patched(4, 2), "64-bit"),
        (patched(18, 40), "machine ARM"),
        (HELLO_MU.into(), "not an ELF file"),
    ];
    for (file, reason) in files {
        assert_shows(&errors(&mut Scratch::with("file", file).subx(&["dis", "file"])), &["`file`", reason]);
    }
}

#[test]
fn damaged_files_are_refused_or_disassembled_faithfully() {
    let good = assemble(VARIED, Flavour::Default).unwrap();
    let mut random = Rng::with_seed(1);
    for _ in 0..3000 {
        let mut file = good.clone();
        for _ in 0..random.u8(1..4) {
            file[random.usize(..good.len())] = random.choice([0, 1, 0xff, random.clone().u8(..)]).unwrap();
        }
        match subx::disassemble(&file) {
            Ok(text) if text.contains("subx build --flat") => drop(flat(&text)),
            Ok(text) => assert_eq!(loaded(&assemble(&text, Flavour::Default).unwrap()), loaded(&file)),
            Err(_) => {}
        }
    }
}

fn explanation(words: &[&str]) -> String {
    stdout(Scratch::new().subx(&["explain"]).args(words))
}

#[test]
fn opcodes_and_words_are_explained() {
    assert_shows(&explanation(&["8b"]), &["copy rm32 to r32", "mod, rm32, r32", "unchanged"]);
    assert_shows(&explanation(&["f7", "7"]), &["idiv", "writes    eax, edx", "leaves undefined OF"]);
    assert_shows(&explanation(&["imul"]), &["0f af", "69/", "f7 5/subop", "sets OF CF"]);
    assert_shows(&explanation(&["copy"]), &["89/copy", "c7 0/subop/copy", "b8/copy-to-eax"]);
    assert_shows(&explanation(&["JNZ"]), &["75/jump-if-!=", "tests ZF"]);
    assert_shows(&explanation(&["rm32"]), &["ModR/M", "ebp"]);
}

#[test]
fn lines_and_bytes_are_split_into_bits() {
    let facts = ["8b 44 8d 08", "01 000 100", "10 001 101", "1/index/ecx", "writes    eax"];
    assert_shows(&explanation(&["8b/copy *[ebp + ecx<<2 + 8] 0/r32"]), &facts);
    assert_shows(&explanation(&["8b", "44", "8d", "08"]), &facts);
    assert_shows(&explanation(&["8b448d08c3"]), &["10 001 101", "c3/return"]);
    assert_shows(&explanation(&["(greet Name)"]), &["68 ?? ?? ?? ??", "e8/call greet/disp32", "81 c4 04 00 00 00"]);
}

#[test]
fn questions_with_no_answer_get_a_reason() {
    let questions =
        [("cpy", "did you mean `copy`"), ("8b 45", "ends inside"), ("d6", "no instruction"), ("8b %eax", "r32")];
    for (question, reason) in questions {
        assert_shows(&errors(&mut Scratch::new().subx(&["explain", question])), &[reason]);
    }
}

#[test]
fn rows_are_found_by_opcode_name_and_mnemonic() {
    // A question is answered by a search of all rows, so asking for each would be slow.
    for row in ROWS.iter().step_by(7) {
        // A 16-bit form is left out where its name is that of another row too.
        let questions = [row.opcode.to_string(), row.name(), row.mnemonic()];
        for question in &questions[..if row.is_16_bit_form() { 1 } else { 3 }] {
            assert_shows(&subx::explain(question).expect(question), &[&row.help()]);
        }
    }
}

#[test]
fn a_line_in_intels_notation_gives_the_rows_that_fit_it() {
    let cases = [
        ("mov eax, [ebp+8]", "8b/copy", "89/copy"),
        ("MOV [ebp+8], eax", "89/copy", "8b/copy"),
        ("add byte ptr [esi], 1", "80 0/subop/add", "83 0/subop"),
        ("sub esp, 0x100", "81 5/subop/subtract", "83 5/subop"),
        ("movzx ecx, al", "0f b6/zero-extend", "0f b7"),
        ("paddd xmm0, xmm1", "66 0f fe/add-32", "MMX"),
    ];
    for (question, right, wrong) in cases {
        let answer = subx::explain(question).unwrap();
        assert!(answer.contains(right) && !answer.contains(wrong), "{question}: {answer}");
    }
    assert!(subx::explain("mov [eax], [ebx]").unwrap_err().to_string().contains("no form of `mov`"));
}

#[test]
fn the_opcode_reference_is_current() {
    assert_page_is_current("docs/opcodes.md", &subx::internal::opcode_reference());
}
