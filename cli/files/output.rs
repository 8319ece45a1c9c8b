//! Decides where a result goes, and writes it there. An input is never overwritten.

use super::input::{Input, is_named_as_source, is_standard_stream};
use super::replace::{self, Kind};
use crate::status::Usage;
use crate::system::streams;
use anyhow::{Context, Result, bail};
use same_file::Handle;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

/// Writes to stdout. A reader that has gone away is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    forgive_closed_pipe(streams::write_stdout(bytes.as_ref())).context("cannot write to stdout")
}

fn forgive_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// The first file's name, without folder or extension.
pub fn default_name(inputs: &[Input]) -> PathBuf {
    let first = inputs.first().map(|input| &input.path).filter(|path| !is_standard_stream(path));
    first.and_then(|path| path.file_stem()).filter(|stem| *stem != "-").unwrap_or("a.out".as_ref()).into()
}

/// Refuses a destination that is one of the inputs, under any of its names, or some other source file.
pub fn protect_sources(destination: &Path, inputs: &[Input]) -> Result<()> {
    if is_standard_stream(destination) || !destination.is_file() {
        return Ok(());
    }
    // Opening a pipe a second time would wait for another writer.
    let regular_file = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let existing = regular_file(destination);
    for input in inputs {
        let read = if is_standard_stream(&input.path) { Handle::stdin().ok() } else { regular_file(&input.path) };
        if read.is_some() && read == existing {
            bail!(Usage(format!("the output would overwrite the input `{}`; name another with -o", input.shown)));
        }
    }
    if is_named_as_source(destination) || fs::canonicalize(destination).is_ok_and(|real| is_named_as_source(&real)) {
        bail!(Usage(format!(
            "the output would overwrite the source `{}`; name another with -o",
            destination.display()
        )));
    }
    Ok(())
}

pub fn write_binary(path: &Path, bytes: &[u8], kind: Kind) -> Result<()> {
    if is_standard_stream(path) || path == Path::new("/dev/stdout") {
        if io::stdout().is_terminal() {
            bail!(Usage("an executable would garble the terminal; name a file with -o".to_owned()));
        }
        return print(bytes);
    }
    let written = match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => {
            bail!("cannot write `{}`: it is a folder (a directory); name a file with -o", path.display())
        }
        // A device or a pipe, such as /dev/null, must stay what it is.
        Ok(existing) if !existing.is_file() => forgive_closed_pipe(replace::overwrite(path, bytes)),
        _ => replace::replace(path, bytes, kind),
    };
    written.with_context(|| format!("cannot write `{}`", path.display()))
}
