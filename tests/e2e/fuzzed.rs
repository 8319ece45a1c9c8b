//! Gives each fuzz target some plain inputs, and the hard ones that are kept in fuzz/inputs/.

#[path = "../../fuzz/properties.rs"]
mod properties;

use crate::support::{check_each, repository, sources_under};
use anyhow::anyhow;
use fastrand::Rng;
use std::fs;
use std::panic::catch_unwind;
use std::path::PathBuf;

fn kept_for(target: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository("fuzz/inputs").join(target)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn cases_in(language: &str) -> Vec<PathBuf> {
    sources_under(&repository("tests/cases").join(language))
}

fn replay(paths: &[PathBuf], property: fn(&[u8])) {
    check_each(paths, |path| {
        let bytes = fs::read(path)?;
        let input = if path.extension().is_some_and(|extension| extension == "hex") { from_hex(&bytes) } else { bytes };
        catch_unwind(|| property(&input)).map_err(|_| anyhow!("{}", path.display()))
    });
}

/// Binary inputs are kept as text: bytes in hex, and comments after `#`.
fn from_hex(text: &[u8]) -> Vec<u8> {
    let lines = str::from_utf8(text).unwrap().lines().flat_map(|line| line.split('#').next());
    lines.flat_map(str::split_whitespace).map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
}

#[test]
fn subx_text() {
    replay(&[cases_in("subx"), kept_for("subx")].concat(), properties::subx);
}

#[test]
fn mu_text() {
    replay(&[cases_in("mu"), kept_for("mu")].concat(), properties::mu);
}

#[test]
fn executables() {
    replay(&kept_for("elf"), properties::elf);
    let text = fs::read(repository("tests/e2e/debugger.subx")).unwrap();
    let file = subx::assemble(&[subx::Source::new("a.subx", &text)], &subx::Options::default()).output.unwrap();
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let mut damaged = file.clone();
        damaged[rng.usize(..file.len())] = rng.u8(..);
        properties::elf(&damaged);
    }
}

#[test]
fn machine_code() {
    replay(&kept_for("decoder"), properties::decoder);
    let mut rng = Rng::with_seed(1);
    (0..1000).for_each(|_| properties::decoder(&rng.u128(..).to_le_bytes()));
}
