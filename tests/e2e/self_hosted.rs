//! What the tests of both self-hosted tools share: their sources, and the means to compare them with the Rust tools.

use crate::support::{Scratch, check_each, kept, read_text, repository};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use std::fs;
use std::path::PathBuf;
use std::process::Output;
use std::sync::LazyLock;
use subx::{Diagnostic, Severity, Source};

pub static ASSEMBLER_SOURCES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| sources_of("subx").collect());

/// The compiler's files, and the library as data.
pub static COMPILER_SOURCES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let scratch = Scratch::new();
    let mut embed = scratch.mu(&["run"]);
    embed.args(sources_of("utility")).args(["--", "embed", "mu/std/linux.list"]).arg(kept("library.subx"));
    embed.current_dir(repository("")).assert().success();
    sources_of("mu").chain([kept("library.subx")]).collect()
});

fn sources_of(tool: &str) -> impl Iterator<Item = PathBuf> {
    let lists = read_text("bootstrap/common.list") + &read_text(&format!("bootstrap/{tool}.list"));
    lists.lines().map(repository).collect::<Vec<_>>().into_iter()
}

/// Builds it with the Rust compiler, and returns its path.
pub fn build_tool(name: &str, sources: &[PathBuf]) -> PathBuf {
    Scratch::new().mu(&["build", "-o"]).arg(kept(name)).args(sources).assert().success();
    kept(name)
}

/// Checks that a self-hosted tool refused the line of the Rust tool's first error, and returns that line.
pub fn expect_same_refusal(sources: &[Source], expected: &[Diagnostic], actual: &Output) -> Result<usize> {
    let first = expected.iter().find(|found| found.severity == Severity::Error).context("no error")?;
    let source = sources.get(first.span.file as usize).context("the error is in the library")?;
    let line = 1 + memchr::memchr_iter(b'\n', &source.text[..first.span.start as usize]).count();
    let place = format!("{}:{line}: error: ", source.name);
    let stderr = String::from_utf8_lossy(&actual.stderr);
    let is_same = actual.status.code() == Some(1) && stderr.starts_with(&place);
    ensure!(is_same, "expected {place}{}, but got {}: {stderr}", first.message, actual.status);
    Ok(line)
}

/// Checks one mutant for each seed below `$MUTANTS`, and keeps those that fail.
pub fn check_mutants(
    extension: &str,
    mutant: impl Fn(&mut Rng) -> Vec<u8> + Sync,
    check: impl Fn(&[u8]) -> Result<()> + Sync,
) {
    let count = std::env::var("MUTANTS").map_or(600, |count| count.parse().unwrap());
    check_each(&(0..count).collect::<Vec<u64>>(), |&seed| {
        let text = mutant(&mut Rng::with_seed(seed));
        check(&text).with_context(|| {
            let path = kept(&format!("mutant-{seed}.{extension}"));
            fs::write(&path, &text).unwrap();
            path.display().to_string()
        })
    });
}

/// The program's lines of code, after one to three mutations.
pub fn mutated(rng: &mut Rng, original: &[u8], mutate: fn(&mut Rng, &mut Vec<Vec<u8>>)) -> Vec<u8> {
    let is_code = |line: &&[u8]| line.trim_ascii_start().first().is_some_and(|&initial| initial != b'#');
    let mut lines = original.split(|&byte| byte == b'\n').filter(is_code).map(<[u8]>::to_vec).collect();
    (0..rng.u8(1..=3)).for_each(|_| mutate(rng, &mut lines));
    lines.join(&b'\n')
}

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

/// Inserts, replaces, removes, copies or moves one item.
pub fn edit<T: Clone>(rng: &mut Rng, items: &mut Vec<T>, new: T) {
    let (here, there) = (rng.usize(..items.len().max(1)), rng.usize(..items.len().max(1)));
    match rng.u8(..if items.len() < 2 { 1 } else { 5 }) {
        0 => items.insert(rng.usize(..=items.len()), new),
        1 => items[here] = new,
        2 => drop(items.remove(here)),
        3 => items.insert(here, items[there].clone()),
        _ => items.swap(here, there),
    }
}
