//! Runs the tests of a program for a bare PC. One machine runs them in turn, and another is started after an error.

use super::driver::Test;
use super::results::{Ending, TestResult};
use crate::files::input::Input;
use crate::job::Job;
use crate::pc::machine::{Machine, Setup};
use crate::pc::serial::Event;
use anyhow::Result;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use subx::Flavour;

/// Run-time errors leave out of their chain of calls a name that starts with `__`, if its file is in `std/`.
const TABLE_FILE: &str = "std/test-table.subx";
const ENTRY: &str = "__test-entry";

/// How long a test that is told to stop has to say where it is.
const TIME_TO_ANSWER: Duration = Duration::from_secs(5);
/// Only the end of a longer output is kept.
const LONGEST_OUTPUT: usize = 1 << 20;

pub struct PcRunner {
    image: Vec<u8>,
    limit: Duration,
    /// It waits for a test's number.
    idle: Option<Machine>,
}

impl PcRunner {
    pub fn build(mut job: Job, tests: &[Test], limit: Duration) -> Result<PcRunner> {
        let mut table = format!("== code\n{ENTRY}:\n  (__serve-tests ${ENTRY}:table)\n${ENTRY}:table:\n").into_bytes();
        for test in tests {
            table.extend([b"  bytes ", &test.label[..], b"/imm32\n"].concat());
        }
        job.inputs.push(Input::generated(TABLE_FILE, table));
        Ok(PcRunner { image: job.executable(Flavour::Default, Some(ENTRY))?, limit, idle: None })
    }

    pub fn run(&mut self, test: u32) -> Result<TestResult> {
        let mut machine = self.idle.take().map_or_else(|| self.boot(), Ok)?;
        machine.send(&format!("{test}\n"));
        let mut output = Vec::new();
        let ending = match await_end(&machine, self.limit, &mut output) {
            Ok(Event::TestPassed) => {
                self.idle = Some(machine);
                Ending::Passed
            }
            Ok(Event::TestFailed) => {
                self.idle = Some(machine);
                Ending::Failed
            }
            Ok(Event::Ended) => Ending::Abnormal("exit status: 0".to_owned()),
            Ok(_) => Ending::Failed,
            Err(RecvTimeoutError::Disconnected) => Ending::Abnormal(machine.why_stopped().to_string()),
            Err(RecvTimeoutError::Timeout) => {
                // Any byte makes it report where it is.
                machine.send("\n");
                let _ = await_end(&machine, TIME_TO_ANSWER, &mut output);
                Ending::TimedOut(self.limit)
            }
        };
        Ok(TestResult { ending, output, places: Vec::new() })
    }

    fn boot(&self) -> Result<Machine> {
        let machine = Machine::start(&self.image, &Setup::default())?;
        let mut output = Vec::new();
        while let Ok(event) = machine.next_event(Duration::MAX) {
            match event {
                Event::Waiting => return Ok(machine),
                Event::Text(_, text) => output.extend(text),
                _ => anyhow::bail!("the machine cannot start: {}", String::from_utf8_lossy(&output).trim()),
            }
        }
        Err(machine.why_stopped())
    }
}

/// The event that ends a test.
fn await_end(machine: &Machine, limit: Duration, output: &mut Vec<u8>) -> Result<Event, RecvTimeoutError> {
    let start = Instant::now();
    loop {
        let left = limit.checked_sub(start.elapsed()).ok_or(RecvTimeoutError::Timeout)?;
        match machine.next_event(left)? {
            Event::Text(_, text) => {
                output.extend(text);
                if output.len() > 2 * LONGEST_OUTPUT {
                    output.drain(..output.len() - LONGEST_OUTPUT);
                }
            }
            Event::Waiting => {}
            ending => return Ok(ending),
        }
    }
}
