//! Takes a program's text, and compiles it: with the crate and its verifiers, or with the command that `COMPILER` names.

use crate::collector::STRESS;
use crate::support::Scratch;
use mu::internal::Settings;
use mu::{Outcome, Source};
use std::cell::Cell;
use std::env;
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::sync::{LazyLock, Once};

pub const NAME: &str = "program.mu";
/// What the `sig`s of generated programs stand for.
const ROUTINES: (&str, &str) = ("routines.subx", include_str!("routines.subx"));

static COMMAND: LazyLock<Option<OsString>> = LazyLock::new(|| env::var_os("COMPILER"));

/// The flags of each build that must behave like the plain one.
pub static USUAL_WAYS: LazyLock<Vec<String>> =
    LazyLock::new(|| env::var("WAYS").unwrap_or("-O".into()).split(',').map(String::from).collect());

pub enum Failure {
    /// An error or a warning.
    Diagnostic(String),
    Panic(String),
}

pub fn settings(flags: &str) -> Settings {
    let mut settings = Settings { verify_passes: true, ..Settings::default() };
    for flag in flags.split_whitespace() {
        match flag {
            "-O" => settings.options.optimize = true,
            STRESS => settings.options.target = mu::Target::LINUX.under_stress(),
            _ => panic!("{flag} needs COMPILER"),
        }
    }
    settings
}

pub fn build(scratch: &Scratch, text: &str, flags: &str) -> Result<Vec<u8>, Failure> {
    let Some(command) = &*COMMAND else { return call(mu::internal::build, text, flags) };
    let mut command = Command::new(command);
    command.args(["build", "-o", "built"]).args(flags.split_whitespace()).args(write_sources(scratch, text));
    // The other cores are busy with other programs.
    let output = command.current_dir(scratch.path("")).env("RAYON_NUM_THREADS", "1").output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    let detail = stderr.trim().lines().take(2).collect::<Vec<_>>().join(" ");
    match output.status.code() {
        Some(0) if stderr.is_empty() => Ok(scratch.read("built")),
        Some(0 | 1) => Err(Failure::Diagnostic(detail)),
        _ => Err(Failure::Panic(detail)),
    }
}

pub fn emit(text: &str, flags: &str) -> Result<Vec<u8>, Failure> {
    call(mu::internal::emit, text, flags)
}

/// Builds with `-O`, but changes the SubX on its way to the assembler.
pub fn build_damaged(text: &str, sabotage: fn(&str) -> String) -> Result<Vec<u8>, Failure> {
    let damaged = sabotage(&String::from_utf8_lossy(&emit(text, "-O")?));
    let assembled = subx::assemble(&[Source::new("damaged.subx", &damaged)], &subx::Options::default());
    Ok(assembled.output.expect("the damaged text assembles"))
}

/// Returns the names of the files.
pub fn write_sources(scratch: &Scratch, text: &str) -> Vec<&'static str> {
    let files = files(text);
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    files.into_iter().map(|(name, _)| name).collect()
}

fn files(text: &str) -> Vec<(&'static str, &str)> {
    if text.contains("\nsig subx-") { vec![(NAME, text), ROUTINES] } else { vec![(NAME, text)] }
}

fn call(compiler: fn(&[Source], &Settings) -> Outcome<Vec<u8>>, text: &str, flags: &str) -> Result<Vec<u8>, Failure> {
    let sources: Vec<_> = files(text).into_iter().map(|(name, text)| Source::new(name, text)).collect();
    let settings = settings(flags);
    let outcome = catch_quietly(|| compiler(&sources, &settings)).map_err(Failure::Panic)?;
    let Some(first) = outcome.diagnostics.first() else { return Ok(outcome.output.unwrap()) };
    let line = text.get(..first.span.start as usize).map_or(0, |before| before.split('\n').count());
    Err(Failure::Diagnostic(format!("line {line}: {}", first.message)))
}

/// Turns a panic into its first line, and prints nothing: reducing a program repeats it hundreds of times.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| _ = (!IS_QUIET.get()).then(|| usual(panic))));
    });
    IS_QUIET.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    outcome.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        message.and_then(|message| message.lines().next()).unwrap_or("a panic").into()
    })
}
