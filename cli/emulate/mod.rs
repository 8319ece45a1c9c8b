//! Runs a program in the emulator, inside this process.

mod host;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod platform;

use crate::flags::TraceFlags;
use std::ffi::OsString;
use subx::internal::emulator::{self, Launch, Stop, Trace};

/// Runs an executable on this process's files and environment, and returns its status. `argv` starts with its name.
pub fn run(executable: &'static [u8], argv: &[OsString], flags: &TraceFlags) -> anyhow::Result<u8> {
    let variables = std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref()));
    let launch = Launch {
        arguments: argv.iter().cloned().map(OsString::into_encoded_bytes).collect(),
        environment: variables.map(OsString::into_encoded_bytes).collect(),
        trace: flags.wanted().then(|| Trace {
            function: flags.trace_function.clone(),
            from: flags.trace_from.clone(),
            last: flags.trace_last,
        }),
    };
    // The host owns stderr, which must stay open for the error of a program that cannot start.
    let mut host = std::mem::ManuallyDrop::new(host::ProcessHost::new()?);
    let stop = emulator::run(executable, &launch, &mut *host)?;
    host.flush_reports();
    if let Stop::Signal(signal) = stop {
        platform::pass_on(signal);
    }
    Ok(stop.status())
}
