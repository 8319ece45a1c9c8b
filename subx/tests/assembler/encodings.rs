//! The bytes that sugar stands for, and the layout of the three flavours.

use crate::{HEAD, build, code, segment};
use goblin::elf::{Elf, program_header};
use subx::Flavour;

#[test]
fn square_brackets_take_the_shortest_encoding() {
    for (sigil, bytes) in [
        ("*[ecx]", &[0x01][..]),
        ("*[ecx+0]", &[0x01]),
        ("*[ebp]", &[0x45, 0]),
        ("*[esp]", &[0x04, 0x24]),
        ("*[esp+4]", &[0x44, 0x24, 4]),
        ("*[ebp+0x7f]", &[0x45, 0x7f]),
        ("*[ebp+0x80]", &[0x85, 0x80, 0, 0, 0]),
        ("*[ebp-0x80]", &[0x45, 0x80]),
        ("*[ebp+-81]", &[0x85, 0x7f, 0xff, 0xff, 0xff]),
        ("*[ecx+0xfffffffc]", &[0x41, 0xfc]),
        ("*[ eax + ecx << 2 ]", &[0x04, 0x88]),
        ("*[ebp+ecx]", &[0x44, 0x0d, 0]),
        ("*[eax+ebp<<3+dead]/commentary", &[0x84, 0xe8, 0xad, 0xde, 0, 0]),
    ] {
        assert_eq!(code(&format!("8b {sigil} 0/r32")), [&[0x8b], bytes].concat(), "{sigil}");
    }
}

#[test]
fn a_bytes_line_is_unchecked() {
    assert_eq!(code("bytes d6 0f -1 0x1234/imm16\nc3"), [0xd6, 0x0f, 0xff, 0x34, 0x12, 0xc3]);
}

#[test]
fn strings_have_the_escapes_of_c() {
    let executable = build(&format!(r#"{HEAD}68 "\t\r\0\x7F\n\\\" #/"/imm32"#), Flavour::Strip);
    assert_eq!(segment(&executable, 0).1, b"\x0a\0\0\0\t\r\0\x7f\n\\\" #/");
}

#[test]
fn two_strings_on_a_line_are_stored_in_the_order_of_their_words() {
    for line in [r#"c7 0/subop 0/mod 5/rm32 "a"/disp32 "b"/imm32"#, r#"c7 0/subop 0/mod 5/rm32 "a"/imm32 "b"/disp32"#] {
        assert_eq!(segment(&build(&format!("{HEAD}{line}"), Flavour::Strip), 0).1, b"\x01\0\0\0a\x01\0\0\0b");
    }
}

#[test]
fn run_tests_is_generated_only_if_the_program_has_none() {
    assert_eq!(code("test-a:\nc3\n== data\ntest-data:"), [0xc3, 0xe8, 0xfa, 0xff, 0xff, 0xff, 0xc3]);
    assert_eq!(code("test-a:\nc3\nrun-tests:\n90"), [0xc3, 0x90]);
}

#[test]
fn the_flavours_differ_only_outside_the_segments() {
    let text = format!("{HEAD}(Entry \"text\" Cell)\n== more 0x0b000000\nCell:\n1");
    let classic = build(&text, Flavour::Classic);
    for flavour in [Flavour::Strip, Flavour::Default] {
        let executable = build(&text, flavour);
        (0..3).for_each(|position| assert_eq!(segment(&executable, position), segment(&classic, position)));
        let elf = Elf::parse(&executable).unwrap();
        let stack = &elf.program_headers[3];
        assert_eq!((stack.p_type, stack.is_executable()), (program_header::PT_GNU_STACK, false));
        assert_eq!(elf.section_headers.is_empty(), flavour == Flavour::Strip);
    }
}

#[test]
fn symbols_have_source_names_sizes_and_sections() {
    let text = format!("{HEAD}90\n$inner:\n90\n== data\nCell:\n0/imm32\n== code\n@be:\nc3\n@a%2Fb:\n");
    let executable = build(&text, Flavour::Default);
    let elf = Elf::parse(&executable).unwrap();
    let describe = |symbol: goblin::elf::Sym| {
        let section = &elf.section_headers[symbol.st_shndx];
        let (name, section_name) = (&elf.strtab[symbol.st_name], &elf.shdr_strtab[section.sh_name]);
        (name, section_name, symbol.st_value - section.sh_addr, symbol.st_size, symbol.is_function())
    };
    assert_eq!(
        elf.syms.iter().skip(1).map(describe).collect::<Vec<_>>(),
        [
            ("Entry", ".text", 0, 2, true),
            ("Cell", ".data", 0, 4, false),
            ("be", ".text", 2, 1, true),
            ("a/b", ".text", 3, 0, true)
        ]
    );
}
