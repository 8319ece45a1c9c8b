//! Finds what a test driver must know about a program's SubX files, by a glance at their labels. It checks nothing:
//! the build that follows does.

use crate::files::input::BYTE_ORDER_MARK;
use crate::job::{Job, Pipeline};
use anyhow::Result;
use subx::internal::Expansion;
use subx::internal::objects::without_objects;
use subx::internal::outline::{self, Shape};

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
        let (mut survey, mut words) = (Survey::default(), Vec::new());
        let mut sources = without_objects(&job.sources()?);
        sources.retain(|source| source.name.ends_with(".subx") || !matches!(job.pipeline, Pipeline::Mu { .. }));
        for text in Expansion::of(&sources).unwrap_or_else(|_| Expansion::none(&sources)).texts() {
            for line in text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).split(|&byte| byte == b'\n') {
                let shape = outline::split_line(line, &mut words);
                survey.read_line(shape, &words);
            }
        }
        Ok(survey)
    }

    /// Whether the program's own `Entry` may lead to a `run-tests` that a driver can stand for.
    pub fn runs_its_own_tests(&self) -> bool {
        self.has_entry && self.calls_run_tests && !self.defines_run_tests
    }

    fn read_line(&mut self, shape: Shape, words: &[&[u8]]) {
        match (shape, words) {
            (Shape::Header, _) => self.in_data = !matches!(words, [_, b"code", ..]),
            (Shape::Label, [b"Entry:", ..]) => self.has_entry = true,
            (Shape::Label, [b"run-tests:", ..]) => self.defines_run_tests = true,
            (Shape::Label, [b"Num-test-failures:", ..]) => self.has_failure_count = true,
            (Shape::Label, [[label @ .., b':'], ..]) if label.starts_with(b"test-") && !self.in_data => {
                self.test_labels.push(label.to_vec());
            }
            _ => self.calls_run_tests |= words.iter().any(|word| outline::names_in(word).contains(&&b"run-tests"[..])),
        }
    }
}
