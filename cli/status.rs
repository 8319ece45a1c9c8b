//! How a command ends: 0 for success, 1 for errors in the input, 2 for wrong usage.

use crate::report::{self, Format};
use std::fmt;
use std::process::ExitCode;

/// A failure that the user has already been told about.
#[derive(Debug)]
pub struct Reported;

/// Wrong usage that the argument parser cannot see.
#[derive(Debug)]
pub struct Usage(pub String);

impl fmt::Display for Reported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the input has errors")
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Reported {}
impl std::error::Error for Usage {}

/// Reports the error, if there is a new one, and gives the exit status.
pub fn conclude(result: anyhow::Result<()>, format: Format) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    let is_usage = error.is::<Usage>();
    if !error.is::<Reported>() {
        report::failure(if is_usage { "usage" } else { "system" }, &format!("{error:#}"), format);
    }
    ExitCode::from(if is_usage { 2 } else { 1 })
}
