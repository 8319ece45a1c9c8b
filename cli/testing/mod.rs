//! `mu test` and `subx test`. The program is built once, with a driver, and started once for each test, so a test
//! that aborts cannot harm the next. Tests run one at a time, in source order, in the current folder.

mod driver;
mod pc;
mod process;
mod results;
mod runner;
mod survey;

use crate::flags::{TestFlags, Via};
use crate::job::{Job, Pipeline};
use anyhow::Result;
use driver::{Counter, Driver, Test};
use pc::PcRunner;
use results::{Results, TestResult};
use runner::Runner;
use survey::Survey;

pub fn run(mut job: Job, flags: &TestFlags) -> Result<()> {
    let survey = Survey::of(&job)?;
    let mut tests = find_tests(&job, &survey)?;
    tests.retain(|test| flags.filter.as_ref().is_none_or(|text| test.name.contains(text)));
    if job.target == mu::Target::PC {
        let mut runner = PcRunner::build(job, &tests, flags.timeout)?;
        return report_each(&tests, |number| runner.run(number));
    }
    let counter = match job.pipeline {
        Pipeline::Subx if survey.has_failure_count => Counter::Own,
        Pipeline::Subx => Counter::None,
        Pipeline::SubxWithLibrary | Pipeline::Mu { .. } => Counter::Library,
    };
    let via = Via::choose(flags.via)?;

    // A program that calls `run-tests` from its own `Entry` may set things up first, so it gets the chance to.
    let mut driver = Driver { tests: &tests, counter, stands_for_run_tests: survey.runs_its_own_tests() };
    let mut runner = Runner::build(&mut job, &driver, via, flags.timeout)?;
    if driver.stands_for_run_tests && !runner.reaches_driver()? {
        driver.stands_for_run_tests = false;
        runner = Runner::build(&mut job, &driver, via, flags.timeout)?;
    }
    report_each(&tests, |number| runner.run(number))
}

fn report_each(tests: &[Test], mut run: impl FnMut(u32) -> Result<TestResult>) -> Result<()> {
    let mut results = Results::default();
    for (number, test) in (0..).zip(tests) {
        results.begin(&test.name)?;
        results.add(&run(number)?)?;
    }
    results.conclude()
}

fn find_tests(job: &Job, survey: &Survey) -> Result<Vec<Test>> {
    if job.pipeline == Pipeline::Subx {
        let test = |label: &Vec<u8>| Test { name: String::from_utf8_lossy(label).into_owned(), label: label.clone() };
        return Ok(survey.test_labels.iter().map(test).collect());
    }
    let tests = mu::internal::tests(&job.sources()?, &job.compiler_settings());
    Ok(tests.into_iter().map(|test| Test { name: test.name, label: test.label.into() }).collect())
}
