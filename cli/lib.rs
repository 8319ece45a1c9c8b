//! The body of the `mu` and `subx` commands, which is not an API: use the `subx` and `mu-compiler` crates.
//!
//! All I/O happens here. A command reads its files (`input`), hands them to a library (`job`), shows the diagnostics
//! (`report`), and then writes the result (`output`) or runs it (`launch`, `testing`).
#![doc(hidden)]

mod emulate;
mod flags;
mod fmt;
mod input;
mod interrupt;
mod job;
mod launch;
mod lsp;
mod mu_command;
mod output;
mod report;
mod status;
mod subx_command;
mod support_files;
mod testing;
mod threads;
mod usage;

use std::process::ExitCode;

/// Runs `mu` on this process's arguments.
pub fn mu_main() -> ExitCode {
    let mu: mu_command::Mu = usage::parse();
    status::conclude(mu.command.execute(mu.messages.format), mu.messages.format)
}

/// Runs `subx` on this process's arguments.
pub fn subx_main() -> ExitCode {
    let subx: subx_command::Subx = usage::parse();
    status::conclude(subx.command.execute(subx.messages.format), subx.messages.format)
}
