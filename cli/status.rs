//! The failures that decide how a command ends.

use std::fmt;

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
