//! Finds what a test driver must know about a program's SubX files, by a glance at their labels. It checks nothing:
//! the build that follows does.

use crate::input::BYTE_ORDER_MARK;
use crate::job::{Job, Pipeline};
use anyhow::Result;

#[derive(Default)]
pub struct Survey {
    /// The labels in code that start with `test-`, in order.
    pub test_labels: Vec<Vec<u8>>,
    pub has_failure_count: bool,
    has_entry: bool,
    defines_run_tests: bool,
    calls_run_tests: bool,
    in_data: bool,
}

impl Survey {
    pub fn of(job: &Job) -> Result<Survey> {
        let mut survey = Survey::default();
        for source in job.sources()? {
            if source.name.ends_with(".subx") || !matches!(job.pipeline, Pipeline::Mu { .. }) {
                let text = source.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source.text);
                text.split(|&byte| byte == b'\n').for_each(|line| survey.read_line(line));
            }
        }
        Ok(survey)
    }

    /// Whether the program's own `Entry` may lead to a `run-tests` that a driver can stand for.
    pub fn runs_its_own_tests(&self) -> bool {
        self.has_entry && self.calls_run_tests && !self.defines_run_tests
    }

    fn read_line(&mut self, line: &[u8]) {
        let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let mut words = words.take_while(|word| !word.starts_with(b"#"));
        let Some(first) = words.next() else { return };
        match first {
            b"==" => self.in_data = words.next() != Some(b"code"),
            b"Entry:" => self.has_entry = true,
            b"run-tests:" => self.defines_run_tests = true,
            b"Num-test-failures:" => self.has_failure_count = true,
            [label @ .., b':'] if label.starts_with(b"test-") && !self.in_data => self.test_labels.push(label.to_vec()),
            _ => self.calls_run_tests |= std::iter::once(first).chain(words).any(names_run_tests),
        }
    }
}

fn names_run_tests(word: &[u8]) -> bool {
    word.split(|byte| b"()/".contains(byte)).any(|piece| piece == b"run-tests")
}
