//! The pipeline.

use subx::{Outcome, Source};

use crate::Options;

pub struct Test {
    pub name: String,
    pub label: String,
}

pub fn tests(_sources: &[Source], _options: &Options) -> Vec<Test> {
    todo!()
}

pub fn emit(_sources: &[Source], _options: &Options) -> Outcome<Vec<u8>> {
    todo!()
}

pub fn build(_sources: &[Source], _options: &Options) -> Outcome<Vec<u8>> {
    todo!()
}
