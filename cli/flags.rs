//! The arguments that both commands share. Their doc comments are the help text.

use crate::report::Format;
use clap::{Args, ValueEnum, ValueHint};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct MessageFlags {
    /// How to print errors and warnings, on stderr
    #[arg(long = "message-format", global = true, value_enum, default_value_t, display_order = 100)]
    pub format: Format,
}

#[derive(Args)]
pub struct BuildFlags {
    /// Where to write the executable; `-` is stdout [default: the first file's name, without folder or extension]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Leave out symbols and line numbers
    #[arg(long)]
    pub strip: bool,
}

/// What runs a program, in order of preference.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Via {
    Native,
    Qemu,
    Emulator,
}

#[derive(Args)]
pub struct RunFlags {
    /// What runs the program [default: the first that works here]
    #[arg(long, value_enum)]
    pub via: Option<Via>,
    #[command(flatten)]
    pub trace: TraceFlags,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARG")]
    pub arguments: Vec<OsString>,
}

#[derive(Args)]
pub struct MachineFlags {
    /// With `--target pc`: the data disk, which is made if it does not exist
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub disk: Option<PathBuf>,
    /// With `--target pc`: open no window, and save the screen once the program has ended or waits for input
    #[arg(long, value_name = "PNG", value_hint = ValueHint::FilePath)]
    pub screenshot: Option<PathBuf>,
    /// With `--target pc`: stop the machine before it boots, and attach gdb, which gets the ARGs
    #[arg(long, conflicts_with = "screenshot")]
    pub gdb: bool,
}

impl MachineFlags {
    pub fn wanted(&self) -> bool {
        self.disk.is_some() || self.screenshot.is_some() || self.gdb
    }
}

#[derive(Args)]
pub struct TraceFlags {
    /// Print each instruction on stderr, with its source line and what it changed; runs in the emulator
    #[arg(long)]
    trace: bool,
    /// Trace only the instructions of this function
    #[arg(long, value_name = "NAME")]
    pub trace_function: Option<String>,
    /// Start the trace when the program first reaches this label
    #[arg(long, value_name = "LABEL")]
    pub trace_from: Option<String>,
    /// Trace only the last N instructions before the first fault, or before the end
    #[arg(long, value_name = "N")]
    pub trace_last: Option<usize>,
}

impl TraceFlags {
    pub fn wanted(&self) -> bool {
        self.trace || self.trace_function.is_some() || self.trace_from.is_some() || self.trace_last.is_some()
    }
}

#[derive(Args)]
pub struct TestFlags {
    /// Run only the tests whose names contain this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// What runs the tests [default: the first that works here]
    #[arg(long, value_enum)]
    pub via: Option<Via>,
    /// Stop a test after this long, and say where it was; 0 is never
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = time_limit)]
    pub timeout: Duration,
}

fn time_limit(seconds: &str) -> Result<Duration, &'static str> {
    match seconds.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(Duration::ZERO)) => Ok(Duration::MAX),
        Ok(Ok(limit)) => Ok(limit),
        _ => Err("give a number of seconds, such as 10 or 0.5"),
    }
}

#[derive(Args)]
pub struct EmitFlags {
    /// Show addresses, bytes and source side by side
    #[arg(long)]
    pub listing: bool,
}

#[derive(Args)]
pub struct ShareFolder {
    /// The `share` folder to write in
    #[arg(value_hint = ValueHint::DirPath)]
    pub folder: PathBuf,
}
