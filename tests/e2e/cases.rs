//! Runs the programs in tests/cases/, whose README gives the notation, in every way that we can build and run them.

use crate::collector::STRESS;
use crate::support::{Scratch, check_each, has_tool, repository, runs_natively, sha256, sources_under};
use anyhow::{Context, Result, ensure};
use assert_cmd::Command;
use std::fs;
use std::path::PathBuf;
use std::process::Output;

/// What a case expects at its marked line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Error,
    Warning,
    Abort,
}

pub struct Case {
    pub path: PathBuf,
    /// The file's name, without its folder.
    pub name: String,
    pub text: Vec<u8>,
    pub marker: Option<Marker>,
    pub marked_line: usize,
    /// What follows the marker: a diagnostic's code, or words of a run-time error.
    pub marked_cause: String,
}

impl Case {
    /// Every case, or those whose paths contain `$CASES`.
    pub fn all() -> Vec<Case> {
        let wanted = std::env::var("CASES").unwrap_or_default();
        let mut paths = sources_under(&repository("tests/cases"));
        paths.retain(|path| path.to_string_lossy().contains(&wanted));
        assert!(!paths.is_empty(), "no case matches {wanted:?}");
        paths.into_iter().map(Case::load).collect()
    }

    fn load(path: PathBuf) -> Case {
        let text = fs::read(&path).unwrap();
        let markers = [("#~ error", Marker::Error), ("#~ warning", Marker::Warning), ("#~ abort", Marker::Abort)];
        let marked = String::from_utf8_lossy(&text).lines().zip(1..).find_map(|(line, number)| {
            let mut found =
                markers.iter().filter_map(|&(notation, marker)| Some((marker, line.split_once(notation)?.1)));
            found.next().map(|(marker, cause)| (Some(marker), number, cause.trim().to_owned()))
        });
        let (marker, marked_line, marked_cause) = marked.unwrap_or_default();
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        Case { path, name, text, marker, marked_line, marked_cause }
    }

    pub fn is_mu(&self) -> bool {
        self.name.ends_with(".mu")
    }

    pub fn builds(&self) -> bool {
        self.marker != Some(Marker::Error)
    }

    pub fn runs(&self) -> bool {
        matches!(self.marker, None | Some(Marker::Abort))
    }

    /// What follows `#: KEY`.
    pub fn directive(&self, key: &str) -> Option<String> {
        let text = String::from_utf8_lossy(&self.text);
        text.lines().find_map(|line| Some(line.strip_prefix("#: ")?.strip_prefix(key)?.trim().to_owned()))
    }

    fn sibling(&self, extension: &str) -> Vec<u8> {
        fs::read(self.path.with_extension(extension)).unwrap_or_default()
    }

    /// `mu SUBCOMMAND CASE` or `subx SUBCOMMAND CASE`.
    pub fn tool(&self, scratch: &Scratch, subcommand: &str) -> Command {
        let mut command = scratch.tool(subcommand, &self.name);
        command.args(self.directive("std").map(|_| "--std"));
        command
    }

    /// Builds the case as `program`, and returns the build's output.
    pub fn build(&self, scratch: &Scratch, flags: &[&str]) -> Result<Output> {
        succeed(self.tool(scratch, "build").args(flags).args(["-o", "program"]))
    }

    /// Adds the case's arguments and stdin to a command that runs its program, and checks the result.
    pub fn expect_result(&self, runner: &mut Command) -> Result<()> {
        let arguments =
            shlex::split(&self.directive("args").unwrap_or_default()).context("`args` has an open quote")?;
        let output = runner.args(arguments).write_stdin(self.sibling("in")).output()?;
        let aborts = self.marker == Some(Marker::Abort);
        let status = self.directive("exit").map_or(Ok(i32::from(aborts)), |status| status.parse())?;
        ensure!(output.status.code() == Some(status), "{}, not {status}: {}", output.status, brief(&output.stderr));
        ensure!(output.stdout == self.sibling("out"), "stdout differs: {}", brief(&output.stdout));
        if aborts { self.expect_marked_line(&output.stderr) } else { Ok(()) }
    }

    pub fn expect_marked_line(&self, stderr: &[u8]) -> Result<()> {
        let place = format!("{}:{}", self.name, self.marked_line);
        let text = String::from_utf8_lossy(stderr);
        let is_named = text.split(&place).skip(1).any(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()));
        ensure!(is_named, "stderr does not name {place}: {}", brief(stderr));
        ensure!(!self.marked_cause.is_empty(), "the marker gives no cause: see tests/cases/README.md");
        let is_abort = self.marker == Some(Marker::Abort);
        let cause = if is_abort { self.marked_cause.clone() } else { format!("[{}]", self.marked_cause) };
        ensure!(text.contains(&cause), "stderr does not say {cause}: {}", brief(stderr));
        Ok(())
    }
}

/// Checks each wanted case in a folder that holds only its file.
pub fn check_cases(is_wanted: impl Fn(&Case) -> bool, check: impl Fn(&Case, &Scratch) -> Result<()> + Sync) {
    let cases: Vec<_> = Case::all().into_iter().filter(is_wanted).collect();
    let root = repository("");
    check_each(&cases, |case| {
        let shown = case.path.strip_prefix(&root)?.display().to_string();
        check(case, &Scratch::with(&case.name, &case.text)).context(shown)
    });
}

fn succeed(command: &mut Command) -> Result<Output> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}: {}", output.status, brief(&output.stderr));
    Ok(output)
}

fn brief(output: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&output[..output.len().min(240)]))
}

#[test]
fn run_natively() {
    if runs_natively() {
        check_cases(Case::runs, |case, scratch| {
            case.build(scratch, &[])?;
            case.expect_result(&mut scratch.command(scratch.path("program"), &[]))
        });
    }
}

#[test]
fn run_under_qemu() {
    if has_tool("qemu-i386") {
        check_cases(Case::runs, |case, scratch| {
            case.build(scratch, &[])?;
            case.expect_result(&mut scratch.command("qemu-i386", &["./program"]))
        });
    }
}

#[test]
fn run_in_the_emulator() {
    check_cases(Case::runs, |case, scratch| {
        case.expect_result(case.tool(scratch, "run").args(["--via", "emulator", "--"]))
    });
}

#[test]
fn run_optimized() {
    check_cases(
        |case| case.is_mu() && case.runs(),
        |case, scratch| case.expect_result(case.tool(scratch, "run").args(["-O", "--"])),
    );
}

#[test]
fn run_with_the_collector_under_stress() {
    let has_library = |case: &Case| case.is_mu() || case.directive("std").is_some();
    check_cases(
        |case| has_library(case) && case.runs() && case.directive("too-long-for-stress").is_none(),
        |case, scratch| {
            for flags in [&[STRESS, "--"][..], &[STRESS, "-O", "--"]] {
                case.expect_result(scratch.mu(&["run", &case.name]).args(flags))?;
            }
            Ok(())
        },
    );
}

#[test]
fn are_refused_at_the_marked_line() {
    check_cases(
        |case| !case.builds(),
        |case, scratch| {
            for subcommand in ["build", "check"] {
                let output = case.tool(scratch, subcommand).output()?;
                ensure!(output.status.code() == Some(1), "{subcommand}: {}", output.status);
                case.expect_marked_line(&output.stderr)?;
            }
            ensure!(scratch.names() == [case.name.clone()], "a file was written");
            Ok(())
        },
    );
}

#[test]
fn warn_at_the_marked_line() {
    check_cases(
        |case| case.marker == Some(Marker::Warning),
        |case, scratch| case.expect_marked_line(&case.build(scratch, &[])?.stderr),
    );
}

#[test]
fn have_the_classic_bytes() {
    check_cases(
        |case| case.directive("sha256").is_some(),
        |case, scratch| {
            case.build(scratch, &["--classic"])?;
            let hash = sha256(&scratch.read("program"));
            ensure!(Some(&hash) == case.directive("sha256").as_ref(), "the hash is {hash}");
            Ok(())
        },
    );
}

#[test]
fn build_equals_emit_piped_into_subx() {
    check_cases(Case::builds, |case, scratch| {
        // Bare SubX has lines of its own, so only a compiler's text gives the same locations.
        let ways: &[(&[&str], &[&str])] =
            if case.is_mu() { &[(&[], &[]), (&[], &["--strip"]), (&["-O"], &[])] } else { &[(&[], &["--strip"])] };
        for &(optimize, strip) in ways {
            case.build(scratch, &[optimize, strip].concat())?;
            let text = succeed(case.tool(scratch, "emit").args(optimize))?.stdout;
            let piped = succeed(scratch.subx(&["build", "-", "-o", "-"]).args(strip).write_stdin(text))?.stdout;
            ensure!(piped == scratch.read("program"), "the executables differ with {optimize:?} {strip:?}");
        }
        Ok(())
    });
}
