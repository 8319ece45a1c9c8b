//! What `subx` promises beyond its library's tests: odd segments load, binutils are content, and the manual is complete.

use crate::support::{Scratch, check_each, has_tool, read_text, repository, runs_natively, sources_under, stdout};
use anyhow::ensure;
use std::collections::BTreeSet;
use std::fs;

/// Exits with the last byte of its data, or with 7 if it has none.
fn program(code_address: u32, data_address: u32, data_size: usize) -> String {
    let (load, data) = match data_size {
        0 => ("bb/copy-to-ebx 7/imm32", String::new()),
        _ => ("0f b6/zero-extend *Last 3/r32/ebx", "0 ".repeat(data_size - 1) + "\nLast:\n7"),
    };
    format!("== data {data_address:#x}\n{data}\n== code {code_address:#x}\nEntry:\n{load}\nb8 1/imm32\ncd 0x80/imm8\n")
}

#[test]
fn segments_at_the_limits_run_everywhere() {
    // With two segments, the first starts 0x74 bytes into its page.
    let (to_page_end, page) = (0x1000 - 0x74, 0x1000);
    let many: String =
        (0..98).map(|n| format!("== more-{n} {:#x}\n{}\n", 0x0b00_0000 + n * 0x2000, "1".repeat(n % 2))).collect();
    let programs = [
        program(0x0900_0000, 0x0a00_0000, 0),
        program(0x0900_0000, 0x0a00_0000, page),
        program(0x0900_0000, 0x08ff_f000, to_page_end),
        program(0x0900_0000, 0x0900_1000, 0),
        program(0x0001_0000, 0xbeff_f000, to_page_end),
        program(0xbeff_f000, 0x0001_0000, 1),
        program(0x4000_0000, 0x8000_0000, 1),
        program(0x0900_0000, 0x0a00_0000, 1) + &many,
    ];
    let ways = [("native", runs_natively()), ("qemu", has_tool("qemu-i386")), ("emulator", true)];
    check_each(&programs, |text| {
        let scratch = Scratch::with("a.subx", text);
        for flavour in [None, Some("--strip"), Some("--classic")] {
            scratch.subx(&["build", "a.subx"]).args(flavour).assert().success();
            for (way, _) in ways.iter().filter(|(_, works)| *works) {
                let output = scratch.subx(&["run", "a", "--via", way]).output()?;
                ensure!(output.status.code() == Some(7), "{:.20} {flavour:?} {way}: {output:?}", text);
            }
        }
        Ok(())
    });
}

#[test]
fn binutils_read_a_default_build_without_complaint() {
    if has_tool("readelf") {
        let scratch = Scratch::with("a.subx", program(0x0900_0000, 0x0a00_0000, 1));
        scratch.subx(&["build", "a.subx"]).assert().success();
        let mut readelf = scratch.command("readelf", &["--all", "--wide", "--enable-checks", "a"]);
        readelf.assert().stderr("");
        let report = stdout(&mut readelf);
        assert!([".text", ".data", " Entry\n", " Last\n"].iter().all(|name| report.contains(name)), "{report}");
    }
}

#[test]
fn the_manual_lists_exactly_the_diagnostics_that_have_snapshots() {
    let manual = read_text("docs/subx.md");
    let section = manual.split("\n## ").find(|section| section.starts_with("What is refused")).unwrap();
    let first_cells = section.lines().filter_map(|line| line.split('|').nth(1));
    let listed: BTreeSet<_> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();

    let read_snapshot = |program: &std::path::PathBuf| fs::read_to_string(program.with_extension("snap")).unwrap();
    let snapshots: String = sources_under(&repository("tests/diagnostics/subx")).iter().map(read_snapshot).collect();
    let headlines = snapshots.lines().filter_map(|line| line.strip_prefix("error[").or(line.strip_prefix("warning[")));
    assert_eq!(listed, headlines.filter_map(|rest| rest.split(']').next()).collect());
}
