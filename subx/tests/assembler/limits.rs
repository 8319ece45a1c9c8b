//! Both ends of every field and of the address space, one step past each, and sizes that have no limit.

use crate::{HEAD, assemble, code, codes, complaints};
use subx::{Flavour, Source};

#[test]
fn each_field_takes_both_its_limits_and_nothing_beyond() {
    const WORD: (i64, i64) = (-0x8000_0000, 0xffff_ffff);
    for (template, (low, high), size) in [
        ("cd _/imm8", (-0x80, 0xff), 1),
        ("c2 _/imm16", (-0x8000, 0xffff), 2),
        ("68 _/imm32", WORD, 4),
        ("eb _/disp8", (-0x80, 0x7f), 1),
        ("e9 _/disp32", WORD, 4),
        ("8b 1/mod 0/rm32 0/r32 _/disp8", (-0x80, 0x7f), 1),
        ("8b *(ebp+_) 0/r32", WORD, 4),
        ("8b *_ 0/r32", WORD, 4),
        ("bytes _", (-0x80, 0xff), 1),
        ("bytes _/imm16", (-0x8000, 0xffff), 2),
        ("bytes _/imm32", WORD, 4),
        ("(Entry _)", WORD, 0),
        ("8b _/mod 0/rm32 0/r32", (0, 3), 0),
        ("8b 3/mod _/rm32 0/r32", (0, 7), 0),
        ("8b %eax _/r32", (0, 7), 0),
        ("81 _/subop %eax 0/imm32", (0, 7), 0),
        ("8b 0/mod 4/rm32 _/base 0/index 0/r32", (0, 7), 0),
        ("8b 0/mod 4/rm32 0/base _/index 0/r32", (0, 7), 0),
        ("8b 0/mod 4/rm32 0/base 0/index _/scale 0/r32", (0, 3), 0),
    ] {
        let line =
            |value: i64| template.replace('_', &format!("{}{:#x}", if value < 0 { "-" } else { "" }, value.abs()));
        for value in [low, high] {
            assert!(code(&line(value)).ends_with(&value.to_le_bytes()[..size]), "{}", line(value));
        }
        for value in [low - 1, high + 1, 1 << 62] {
            assert_eq!(codes(&line(value)), ["out-of-range"], "{}", line(value));
        }
    }
}

#[test]
fn a_huge_number_does_not_wrap_and_leading_zeros_do_not_count() {
    assert_eq!(codes("68 0x100000000000000000000000000000001/imm32"), ["out-of-range"]);
    assert_eq!(code("68 0x000000000000000000000000000000001/imm32"), [0x68, 1, 0, 0, 0]);
}

#[test]
fn a_short_jump_reaches_127_ahead_and_128_back() {
    let filler = |count| "90\n".repeat(count);
    for (ahead, back) in
        [("eb far/disp8\n_far:", "far:\n_eb far/disp8"), ("{\neb break/disp8\n_}", "{\n_eb loop/disp8\n}")]
    {
        assert_eq!(code(&ahead.replace('_', &filler(127)))[1], 0x7f);
        assert_eq!(code(&back.replace('_', &filler(126)))[127], 0x80);
        assert_eq!(codes(&ahead.replace('_', &filler(128))), ["jump-too-far"]);
        assert_eq!(codes(&back.replace('_', &filler(127))), ["jump-too-far"]);
    }
}

#[test]
fn only_a_sign_extended_byte_above_0x7f_warns() {
    for opcode in ["83 0/subop %eax", "6a", "6b %eax 0/r32"] {
        assert_eq!(codes(&format!("{opcode} 0x80/imm8")), ["sign-extended"]);
        assert!(codes(&format!("{opcode} 0x7f/imm8\n{opcode} -0x80/imm8")).is_empty());
    }
    assert!(codes("80 0/subop %al 0xff/imm8").is_empty());
}

/// `data` comes first, so that it starts 0x74 bytes into its page.
fn segments(data_address: u32, data_size: usize) -> Vec<(&'static str, usize)> {
    complaints(&format!("== data {data_address:#x}\n{}\n== code 0x09000000\nEntry:\nc3", "0 ".repeat(data_size)))
}

#[test]
fn segments_may_touch_but_not_share_a_page() {
    assert_eq!(segments(0x08ff_f000, 0x1000 - 0x74), []);
    assert_eq!(segments(0x08ff_f000, 0x1000 - 0x73), [("overlapping-segments", 3)]);
    assert_eq!(segments(0x0900_0fff, 0), [("overlapping-segments", 3)]);
    assert_eq!(segments(0x0900_1000, 0), []);
}

#[test]
fn segments_lie_where_linux_can_load_them() {
    assert_eq!(segments(0x1_0000, 1), []);
    assert_eq!(segments(0xbeff_f000, 0x1000 - 0x74), []);
    for (address, size) in [(0, 1), (0xffff, 1), (0xbeff_f000, 0x1000 - 0x73), (0xffff_f000, 0x2000)] {
        assert_eq!(segments(address, size), [("segment-out-of-range", 1)]);
    }
}

#[test]
fn a_program_has_at_most_100_segments() {
    let more =
        |count: u32| (0..count).map(|n| format!("== more-{n} {:#x}\n", 0x0b00_0000 + n * 0x1000)).collect::<String>();
    assert!(codes(&more(98)).is_empty());
    assert_eq!(codes(&more(99)), ["too-many-segments"]);
    assert_eq!(codes(&more(5000)), ["too-many-segments"]);
}

#[test]
fn a_source_is_at_most_a_gibibyte() {
    // The pages are never touched, so they take no memory.
    let outcome = subx::assemble(&[Source::new("a.subx", &vec![0u8; (1 << 30) + 1])], &Default::default());
    assert_eq!(outcome.diagnostics.iter().map(|found| found.code).collect::<Vec<_>>(), ["source-too-large"]);
}

#[test]
fn errors_stop_at_200_and_are_the_first_ones() {
    for line in ["b8\n", "e8 nowhere/disp32\n", "Entry:\n", "}\n"] {
        let lines: Vec<_> =
            complaints(&format!("{HEAD}{}", line.repeat(300_000))).iter().map(|found| found.1).collect();
        assert_eq!(lines, (4..204).collect::<Vec<_>>(), "{line}");
    }
}

#[test]
fn nesting_lines_names_and_calls_have_no_limit() {
    const MANY: usize = 200_000;
    let nested = code(&format!("{}e9 break/disp32\n90\n{}", "{\n".repeat(MANY), "}\n".repeat(MANY)));
    assert_eq!(nested, [0xe9, 1, 0, 0, 0, 0x90]);
    assert_eq!(code(&format!("bytes {}", "90 ".repeat(MANY))).len(), MANY);
    assert_eq!(code(&format!("(Entry {})", "1 ".repeat(MANY))).len(), 5 * MANY + 11);
    let name = "x".repeat(MANY);
    assert_eq!(code(&format!("{name}:\neb {name}/disp8")), [0xeb, 0xfe]);
    let outcome = assemble(&format!("{HEAD}e8 {name}/disp32"), Flavour::Strip);
    assert!(outcome.diagnostics[0].message.len() < 200);
}
