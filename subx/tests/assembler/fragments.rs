//! How the text is cut up, and by whom, never changes the result.

use crate::{HEAD, assemble, build, code, complaints, options};
use subx::internal::{Fragment, link};
use subx::{Flavour, Source};

const PROGRAM: &str = r#"== code 0x09000000
Entry:
  {
    (test-a "one" Cell)
    {
      74 break/disp8
      68 loop/imm32
== data 0x0a000000
Cell:
  "two"/imm32 break/imm32
== code
      eb loop/disp8
    }
    0f 84 break/disp32
    {
      eb loop/disp8
    }
    e9 loop/disp32
  }
test-a:
  68 "three"/imm32
  c3
"#;

#[test]
fn files_carry_on_from_each_other() {
    let lines: Vec<_> = PROGRAM.split_inclusive('\n').collect();
    let whole = build(PROGRAM, Flavour::Strip);
    for first in 0..lines.len() {
        for second in first..lines.len() {
            let texts = [&lines[..first], &lines[first..second], &lines[second..]].map(|part| part.concat());
            let sources = texts.each_ref().map(|text| Source::new("part.subx", text.trim_end()));
            assert!(subx::assemble(&sources, &options(Flavour::Strip)).output.unwrap() == whole, "{first} {second}");
        }
    }
}

#[test]
fn linked_fragments_equal_their_joined_text_from_stdin() {
    let pieces = [
        "== code 0x09000000\n== data 0x0a000000\n== code\n",
        "Entry:\n(test-b \"x\")\n",
        "test-b:\n#@ file \"b.mu\"\n#@ 7\n68 \"y\"/imm32\n",
        "c3\n#@ copy 20\n90\n",
        "90\n== lines 0x0b000000\n#@ table\n0/imm32\n",
    ];
    for flavour in [Flavour::Default, Flavour::Strip, Flavour::Classic] {
        let fragments = pieces.iter().map(|piece| Fragment::assemble(piece.as_bytes(), flavour)).collect();
        let joined = subx::assemble(&[Source::new("<stdin>", &pieces.concat())], &options(flavour));
        assert!(link(fragments, b"", &options(flavour)).output.unwrap() == joined.output.unwrap());
    }
}

#[test]
fn a_diagnostic_names_its_fragment() {
    let pieces = [HEAD, "90\nEntry:\n"];
    let fragments = pieces.iter().map(|piece| Fragment::assemble(piece.as_bytes(), Flavour::Strip)).collect();
    let error = &link(fragments, b"", &options(Flavour::Strip)).diagnostics[0];
    assert_eq!((error.span.file, error.span.start, error.notes[0].span.file), (1, 3, 0));
}

#[test]
fn a_large_file_is_cut_anywhere_without_a_trace() {
    let whole = build(PROGRAM, Flavour::Strip);
    let padding = format!("# {} == data\n", "-".repeat(300_000));
    assert!(build(&PROGRAM.replace('\n', &format!("\n{padding}")), Flavour::Strip) == whole);
    assert!(build(&format!("\u{feff}{}{padding}", PROGRAM.replace('\n', " \t\r\n")), Flavour::Strip) == whole);
}

#[test]
fn threads_do_not_change_the_executable() {
    let function = |n: u32| format!("f-{n}:\n{{\n(f-{} \"{n}\")\n75 loop/disp8\n}}\nb8 {n:#x}/imm32\n", n / 2);
    let text = HEAD.to_owned() + &(0..20_000).map(function).collect::<String>();
    let with_threads = |count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        pool.install(|| build(&text, Flavour::Default))
    };
    assert!(with_threads(1) == with_threads(4));
}

#[test]
fn a_repeated_line_means_the_same_each_time() {
    let lines = "{\n  8b *[ebp+8] 0/r32\n 8b *[ebp+8] 1/r32\n74 break/disp8\n0f 85 loop/disp32\n}\n";
    assert!(code(&lines.repeat(2000)) == code(lines).repeat(2000));

    // Not even a line that differs by a NUL, or is data this time, is mistaken for an earlier one.
    let tail = "#".repeat(100);
    assert_eq!(complaints(&format!("{HEAD}{}c3\0\n{tail}", "c3\n".repeat(9000))), [("lookalike-character", 9004)]);
    let text = format!("{HEAD}{}== data\n8b %eax 0/r32\n{tail}", "8b %eax 0/r32\n".repeat(9000));
    assert_eq!(complaints(&text), [("code-in-data", 9005)]);
    let text = format!("{HEAD}{}{}{tail}", "c3\n".repeat(9000), "6a 0xff/imm8\n".repeat(3));
    assert_eq!(assemble(&text, Flavour::Strip).diagnostics.len(), 3);
}

#[test]
fn a_file_with_no_header_has_one_error() {
    assert_eq!(complaints(&"c3\n".repeat(300_000)), [("outside-segment", 1)]);
}
