//! Says how each test ended, on stdout. It knows nothing of how tests are run.

use crate::files::output::print;
use crate::report::printable_lines;
use crate::status::Reported;
use anyhow::Result;
use std::time::Duration;

pub enum Ending {
    Passed,
    /// A check or a run-time error, which the test's output describes.
    Failed,
    /// An exit or a signal, in words.
    Abnormal(String),
    TimedOut(Duration),
}

pub struct TestResult {
    pub ending: Ending,
    /// Its stdout and stderr, as they were interleaved.
    pub output: Vec<u8>,
    /// Where it was stopped and the calls that led there, if the output does not say.
    pub places: Vec<String>,
}

#[derive(Default)]
pub struct Results {
    passed: usize,
    failed: usize,
}

impl Results {
    /// The name goes out first, to show which test is slow.
    pub fn begin(&self, name: &str) -> Result<()> {
        print(printable_lines(name) + " ... ")
    }

    pub fn add(&mut self, result: &TestResult) -> Result<()> {
        let mut text = match &result.ending {
            Ending::Passed => {
                self.passed += 1;
                return print("ok\n");
            }
            Ending::Failed => "FAILED\n".to_owned(),
            Ending::Abnormal(cause) => format!("FAILED ({cause})\n"),
            Ending::TimedOut(limit) => {
                format!("FAILED (still running after {} s; see --timeout)\n", limit.as_secs_f64())
            }
        };
        self.failed += 1;
        for line in String::from_utf8_lossy(&result.output).lines() {
            text += &format!("    {line}\n");
        }
        for (depth, place) in result.places.iter().enumerate() {
            text += &format!("    {} {place}\n", if depth == 0 { "at" } else { "called from" });
        }
        print(printable_lines(&text))
    }

    pub fn conclude(self) -> Result<()> {
        print(format!("{} passed, {} failed\n", self.passed, self.failed))?;
        if self.failed == 0 { Ok(()) } else { Err(Reported.into()) }
    }
}
