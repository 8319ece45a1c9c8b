//! The subcommands, and how they end: with 0 for success, 1 for errors in the input, and 2 for wrong usage.

mod fmt;
mod mu;
mod subx;
mod support_files;
mod usage;

use crate::report::{self, Format};
use crate::status::{Reported, Usage};
use crate::system::fatal;
use std::process::ExitCode;

/// Runs `mu` on this process's arguments.
pub fn mu_main() -> ExitCode {
    let mu: mu::Mu = usage::parse();
    conclude(mu.messages.format, |format| mu.command.execute(format))
}

/// Runs `subx` on this process's arguments.
pub fn subx_main() -> ExitCode {
    let subx: subx::Subx = usage::parse();
    conclude(subx.messages.format, |format| subx.command.execute(format))
}

/// Runs the command, reports its error if that is a new one, and gives the exit status.
fn conclude(format: Format, command: impl FnOnce(Format) -> anyhow::Result<()>) -> ExitCode {
    if format == Format::Json {
        fatal::report_as_json();
    }
    let Err(error) = command(format) else { return ExitCode::SUCCESS };
    let is_usage = error.is::<Usage>();
    if !error.is::<Reported>() {
        report::failure(if is_usage { "usage" } else { "system" }, &format!("{error:#}"), format);
    }
    ExitCode::from(if is_usage { 2 } else { 1 })
}
