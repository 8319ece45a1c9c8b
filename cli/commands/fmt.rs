//! `mu fmt`: rewrites each file in the standard layout, or with `--check` says where it departs from that.

use crate::files::input::{self, Input, is_standard_stream};
use crate::files::replace::{Kind, replace};
use crate::report::{self, Format};
use crate::status::Reported;
use anyhow::{Context, Result, ensure};
use mu::internal::{Language, first_difference, format};
use std::fs;
use std::path::PathBuf;

/// A file that cannot be formatted does not keep the others from it.
pub fn run(paths: &[PathBuf], only_checks: bool, messages: Format) -> Result<()> {
    let inputs = input::read_all(paths).map_err(|refusals| report::refusals(&refusals, messages))?;
    let (mut refusals, mut errors, mut has_write_failed) = (Vec::new(), Vec::new(), false);
    for (file, input) in (0..).zip(&inputs) {
        if let Some(refusal) = input.refusal_as_source().filter(|refusal| refusal.code != "empty-file") {
            refusals.push(refusal);
            continue;
        }
        let is_piped = is_standard_stream(&input.path);
        let language = if is_piped { Language::of_text(input.bytes()) } else { Language::of_file(&input.shown) };
        let mut outcome = format(input.bytes(), language);
        if let Some(refusal) = input.refusal_as_changed() {
            refusals.push(refusal);
            continue;
        }
        match outcome.output {
            Some(formatted) if only_checks => outcome.diagnostics.extend(first_difference(input.bytes(), &formatted)),
            Some(formatted) if is_piped => report::print_source(&formatted)?,
            Some(formatted) if formatted != input.bytes() => {
                if let Err(error) =
                    rewrite(input, &formatted).with_context(|| format!("cannot write `{}`", input.shown))
                {
                    report::failure("system", &format!("{error:#}"), messages);
                    has_write_failed = true;
                }
            }
            _ => {}
        }
        for mut error in outcome.diagnostics {
            error.span.file = file;
            error.notes.iter_mut().for_each(|note| note.span.file = file);
            errors.push(error);
        }
    }
    if !refusals.is_empty() {
        report::refusals(&refusals, messages);
    }
    report::diagnostics(&errors, &inputs, mu::Target::default(), messages);
    ensure!(refusals.is_empty() && errors.is_empty() && !has_write_failed, Reported);
    Ok(())
}

fn rewrite(input: &Input, formatted: &[u8]) -> Result<()> {
    let old = fs::metadata(&input.path)?;
    ensure!(old.is_file(), "it is not a regular file; to print the result, use `mu fmt -`");
    ensure!(!old.permissions().readonly(), "it is read-only");
    // An editor may have saved it since.
    ensure!(fs::read(&input.path)? == input.bytes(), "it changed while it was being formatted");
    Ok(replace(&input.path, formatted, Kind::Source)?)
}
