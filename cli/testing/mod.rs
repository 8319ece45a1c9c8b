//! `mu test` and `subx test`. The program is built once, with a driver, and started once for each test, so a test
//! that aborts cannot harm the next. Tests run one at a time, in source order, in the current folder.

mod driver;
mod survey;

use crate::files::input::Input;
use crate::files::output::{self, print};
use crate::flags::{TestFlags, Via};
use crate::job::{Job, Pipeline};
use crate::launch::Image;
use crate::report::printable_lines;
use crate::status::Reported;
use anyhow::Result;
use driver::{Driver, Test, Verdict};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::ExitStatus;
use subx::Flavour;
use survey::Survey;

/// The most of one test's output that is kept.
const OUTPUT_LIMIT: u64 = 1 << 20;

pub fn run(mut job: Job, flags: &TestFlags) -> Result<()> {
    let survey = Survey::of(&job)?;
    let mut tests = find_tests(&job, &survey)?;
    tests.retain(|test| flags.filter.as_ref().is_none_or(|text| test.name.contains(text)));
    let verdict = match job.pipeline {
        Pipeline::Subx if survey.has_failure_count => Verdict::FailureCount,
        Pipeline::Subx => Verdict::Returning,
        Pipeline::SubxWithLibrary | Pipeline::Mu { .. } => Verdict::Library,
    };
    let via = Via::choose(flags.via)?;

    // A program that calls `run-tests` from its own `Entry` may set things up first, so it gets the chance to.
    let mut driver = Driver { tests: &tests, verdict, stands_for_run_tests: survey.runs_its_own_tests() };
    let mut runner = Runner::build(&mut job, &driver, via)?;
    if driver.stands_for_run_tests && runner.start(&[])?.0.code() != Some(driver::NO_TEST_STATUS) {
        driver.stands_for_run_tests = false;
        runner = Runner::build(&mut job, &driver, via)?;
    }

    let mut failed = 0;
    for (number, test) in (0u32..).zip(&tests) {
        // The name goes out first, to show which test hangs.
        print(printable_lines(&test.name) + " ... ")?;
        let (status, output) = runner.start(&number.to_le_bytes())?;
        let has_passed = status.code() == Some(driver::PASSED_STATUS);
        failed += usize::from(!has_passed);
        print(if has_passed { "ok\n".to_owned() } else { describe_failure(status, &output) })?;
    }
    print(format!("{} passed, {failed} failed\n", tests.len() - failed))?;
    if failed == 0 { Ok(()) } else { Err(Reported.into()) }
}

fn find_tests(job: &Job, survey: &Survey) -> Result<Vec<Test>> {
    if job.pipeline == Pipeline::Subx {
        let test = |label: &Vec<u8>| Test { name: String::from_utf8_lossy(label).into_owned(), label: label.clone() };
        return Ok(survey.test_labels.iter().map(test).collect());
    }
    let tests = mu::internal::tests(&job.sources()?, &job.compiler_settings());
    Ok(tests.into_iter().map(|test| Test { name: test.name, label: test.label.into() }).collect())
}

fn describe_failure(status: ExitStatus, output: &[u8]) -> String {
    let cause = if status.code() == Some(1) { String::new() } else { format!(" ({status})") };
    let output = printable_lines(&String::from_utf8_lossy(output));
    output.lines().fold(format!("FAILED{cause}\n"), |text, line| text + "    " + line + "\n")
}

/// A program built with a driver.
struct Runner {
    image: Image,
    via: Via,
    name: OsString,
    /// By convention, a program with its own `Entry` runs its tests when its argument is `test`.
    argument: Option<&'static str>,
}

impl Runner {
    fn build(job: &mut Job, driver: &Driver, via: Via) -> Result<Runner> {
        job.inputs.push(Input::generated(driver::FILE, driver.text()));
        let executable = job.executable(Flavour::Default, driver.entry());
        job.inputs.pop();
        let (name, argument) =
            (output::default_name(&job.inputs).into(), driver.stands_for_run_tests.then_some("test"));
        Ok(Runner { image: Image::new(&executable?)?, via, name, argument })
    }

    /// Runs the program to its end. Returns its status, and its stdout and stderr as they were interleaved.
    fn start(&self, stdin: &[u8]) -> Result<(ExitStatus, Vec<u8>)> {
        let (input, mut feeder) = io::pipe()?;
        feeder.write_all(stdin)?;
        drop(feeder);
        let (mut collector, output) = io::pipe()?;
        let mut child = (self.via.command(&self.image, &self.name)?.args(self.argument))
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()
            .map_err(|error| self.via.explain(error))?;
        let mut kept = Vec::new();
        collector.by_ref().take(OUTPUT_LIMIT).read_to_end(&mut kept)?;
        io::copy(&mut collector, &mut io::sink())?;
        Ok((child.wait()?, kept))
    }
}
