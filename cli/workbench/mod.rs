//! Runs a program in the emulator, inside this process.

mod host;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod platform;

use std::ffi::OsString;

use subx::internal::emulator::{self, Launch, Trace};

/// The flags of `run` that ask for a trace.
#[derive(clap::Args, Default)]
pub struct TraceFlags {
    /// Print each instruction on stderr, with its source line and what it changed; runs in the emulator
    #[arg(long)]
    trace: bool,
    /// Trace only the instructions of this function
    #[arg(long, value_name = "NAME")]
    trace_function: Option<String>,
    /// Trace only the last N instructions before the first fault, or before the end
    #[arg(long, value_name = "N")]
    trace_last: Option<usize>,
}

impl TraceFlags {
    pub fn wanted(&self) -> bool {
        self.trace || self.trace_function.is_some() || self.trace_last.is_some()
    }
}

/// Runs an executable on this process's files and environment, and returns its status. `argv` starts with its name.
pub fn emulate(executable: &[u8], argv: &[OsString], flags: &TraceFlags) -> anyhow::Result<u8> {
    let variables = std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref()));
    let launch = Launch {
        arguments: argv.iter().cloned().map(OsString::into_encoded_bytes).collect(),
        environment: variables.map(OsString::into_encoded_bytes).collect(),
        trace: flags.wanted().then(|| Trace { function: flags.trace_function.clone(), last: flags.trace_last }),
    };
    Ok(emulator::run(executable, &launch, &mut host::ProcessHost::new())?)
}
