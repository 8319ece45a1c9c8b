//! Marks, as the line table shows them. Addresses here count from the start of the code.

use crate::{HEAD, assemble, build, segment};
use subx::{Flavour, Source};

const TABLE: &str = "== lines 0x0b000000\n#@ table\nLine-table:\n0/imm32\n";

/// Reads the line table as a running program would, with one line of text for each row.
fn rows(executable: &[u8]) -> Vec<String> {
    let ((code, _), (start, table)) = (segment(executable, 1), segment(executable, 2));
    let at = |address: u32| &table[(address - start) as usize..];
    let word = |address: u32, index: u32| u32::from_le_bytes(*at(address + 4 * index).first_chunk().unwrap());
    let string = |address: u32| String::from_utf8_lossy(&at(address + 4)[..word(address, 0) as usize]);
    let describe = |row: u32| {
        let (mut line, mut place) = (word(row, 1), word(row, 2));
        let mut text = format!("{}:", word(row, 0) - code);
        while place != 0 {
            text += &format!(" {} {}:{line}", string(word(place, 1)), string(word(place, 0)));
            match (word(place, 3) as i32, word(place, 4) as i32) {
                (-1, -1) => {}
                frame => text += &format!(" {frame:?}"),
            }
            (line, place) = match word(place, 2) {
                0 => (0, 0),
                site => (word(site, 0), word(site, 1)),
            };
        }
        text
    };
    (0..word(start, 0)).map(|row| describe(start + 4 + 12 * row)).collect()
}

fn rows_of(lines: &str) -> Vec<String> {
    rows(&build(&format!("{HEAD}{lines}\n{TABLE}"), Flavour::Default))
}

#[test]
fn unmarked_code_is_at_its_own_line() {
    let rows = rows_of("90\n# comment\n(next)\n== data\n1\n== code\nnext:\n$inner:\nbytes c3");
    assert_eq!(rows, ["0: Entry a.subx:4", "1: Entry a.subx:6", "12: next a.subx:12", "13:"]);
}

#[test]
fn each_file_starts_unmarked_at_line_one() {
    let first = format!("{HEAD}#@ file \"x.mu\"\n#@ 9\n90");
    let second = format!("\n90\n{TABLE}");
    let outcome = subx::assemble(&[Source::new("a.subx", &first), Source::new("b.subx", &second)], &Default::default());
    assert_eq!(rows(&outcome.output.unwrap()), ["0: Entry x.mu:9", "1: Entry b.subx:2", "2:"]);
}

#[test]
fn line_and_copy_marks_locate_the_code_below() {
    let lines = r#"#@ file "a \"b\".mu"
        #@ 3 | unused
        #@ 4 | x <- add 1
        90
        90
        #@ 4
        90
        @be:
        #@ file "std/c.subx"
        #@ copy 40
        # line 40
        90
        90"#;
    assert_eq!(rows_of(lines), [r#"0: Entry a "b".mu:4"#, "3: be std/c.subx:41", "4: be std/c.subx:42", "5:"]);
}

#[test]
fn marks_hold_across_a_large_file() {
    let padding = format!("#{}\n", "-".repeat(300_000));
    let lines = format!("#@ 7\n90\n{padding}90\n#@ copy 1\n{padding}90\n{padding}90");
    assert_eq!(rows_of(&lines), ["0: Entry a.subx:7", "2: Entry a.subx:2", "3: Entry a.subx:4", "4:"]);
}

#[test]
fn sites_and_frames_make_places() {
    let lines = r#"#@ file "a.mu"
        #@ 1
        #@ frame 0
        55
        #@ frame 4 0
        #@ site 1 "outer" "a.mu" 2
        #@ site 2 "inner" "b.mu" 20 in 1
        #@ file "c.mu"
        #@ 30 in 2 | text
        90
        next:
        #@ 5 in 2
        90"#;
    let inlined = "1: inner c.mu:30 (4, 0) outer b.mu:20 (4, 0) Entry a.mu:2 (4, 0)";
    assert_eq!(rows_of(lines), ["0: Entry a.mu:1 (0, -1)", inlined, "2: next c.mu:5", "3:"]);
}

#[test]
fn a_mark_that_cannot_be_read_is_a_comment() {
    for mark in
        ["#@", "#@12", "#@ 12 x", "#@ 99999999999", "#@ file \"x", "#@ copy", "#@ frame", "#@ site 1", "#@ drop 9"]
    {
        assert_eq!(rows_of(&format!("90\n{mark}\n90")), ["0: Entry a.subx:4", "1: Entry a.subx:6", "2:"], "{mark}");
    }
}

#[test]
fn only_a_default_build_fills_the_table() {
    for flavour in [Flavour::Strip, Flavour::Classic] {
        assert_eq!(segment(&build(&format!("{HEAD}90\n{TABLE}"), flavour), 2).1, [0; 4]);
    }
}

#[test]
fn the_table_may_not_grow_into_another_segment() {
    let text = format!("{HEAD}{}{}", "90\n".repeat(1000), TABLE.replace("0x0b000000", "0x09fff000"));
    assert_eq!(assemble(&text, Flavour::Default).diagnostics[0].code, "overlapping-segments");
}
