//! Runs a Linux program's tests, each in a process of its own, and judges how each ended.

use super::driver::{self, Driver, Record};
use super::process::{Ended, Process};
use super::results::{Ending, TestResult};
use crate::files::output;
use crate::flags::Via;
use crate::job::Job;
use crate::launch::{FAULTS, Image, describe_fault};
use anyhow::Result;
use std::ffi::OsString;
use std::time::Duration;
use subx::Flavour;
use subx::internal::Executable;
use subx::internal::emulator::Places;

/// Asks the emulator where it is.
const SIGINT: i32 = 2;
/// Asks the driver.
const SIGALRM: i32 = 14;
/// How a run-time error exits.
const ERROR_STATUS: i32 = 1;

/// A program built with a driver.
pub struct Runner {
    executable: Vec<u8>,
    image: Image,
    via: Via,
    limit: Duration,
    name: OsString,
    /// By convention, a program with its own `Entry` runs its tests when its argument is `test`.
    argument: Option<&'static str>,
}

impl Runner {
    pub fn build(job: &mut Job, driver: &Driver, via: Via, limit: Duration) -> Result<Runner> {
        let own_files = job.inputs.len();
        job.inputs.extend(driver.sources());
        let executable = job.executable(Flavour::Default, driver.entry());
        job.inputs.truncate(own_files);
        let executable = executable?;
        Ok(Runner {
            image: Image::new(&executable)?,
            executable,
            via,
            limit,
            name: output::default_name(&job.inputs).into(),
            argument: driver.stands_for_run_tests.then_some("test"),
        })
    }

    pub fn reaches_driver(&self) -> Result<bool> {
        Ok(matches!(self.start(driver::NO_TEST)?.record, Some(Record::NoSuchTest)))
    }

    pub fn run(&self, test: u32) -> Result<TestResult> {
        let Ended { status, ran_out_of_time, record, output } = self.start(test)?;
        let ending = match record {
            Some(Record::Returned { failed_checks: 0 }) => Ending::Passed,
            Some(Record::Returned { .. }) => Ending::Failed,
            _ if ran_out_of_time => Ending::TimedOut(self.limit),
            Some(Record::Stopped { signal, .. }) => {
                Ending::Abnormal(describe_fault(signal).map_or_else(|| format!("signal {signal}"), str::to_owned))
            }
            Some(Record::NoSuchTest) => Ending::Abnormal("`Entry` read the stdin that names the test".to_owned()),
            None if status.code() == Some(ERROR_STATUS) && !output.is_empty() => Ending::Failed,
            None => Ending::Abnormal(status.to_string()),
        };
        let places = match record {
            Some(Record::Stopped { addresses, .. }) => self.describe(&addresses)?,
            _ => Vec::new(),
        };
        Ok(TestResult { ending, output, places })
    }

    fn start(&self, test: u32) -> Result<Ended> {
        // The emulator says more of a fault or a hang than the driver can.
        let (question, to_catch) = match self.via {
            Via::Emulator => (SIGINT, Vec::new()),
            Via::Native | Via::Qemu => (SIGALRM, FAULTS.iter().map(|fault| fault.0).chain([SIGALRM]).collect()),
        };
        let mut command = self.via.command(&self.image, &self.name)?;
        command.args(self.argument);
        let process = Process::start(command, &driver::request(test, &to_catch));
        Ok(process.map_err(|error| self.via.explain(error))?.finish(self.limit, question)?)
    }

    /// Leaves out the library's private routines, and what a register that was no frame pointer led to.
    fn describe(&self, addresses: &[u32]) -> Result<Vec<String>> {
        let executable = Executable::read(&self.executable)?;
        let places = Places::new(&executable);
        let is_shown = |address: &&u32| places.function(**address).is_some_and(|name| !name.starts_with(b"__"));
        let mut shown: Vec<_> = addresses.iter().filter(is_shown).collect();
        if shown.is_empty() {
            shown.extend(addresses.first());
        }
        Ok(shown.into_iter().map(|&address| places.describe(address)).collect())
    }
}
