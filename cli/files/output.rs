//! Writes results. A file appears whole or not at all, nothing is left beside it, and an input is never overwritten.

use crate::files::input::{Input, is_named_as_source, is_standard_stream};
use crate::status::Usage;
use crate::system::signals::DeferredInterrupt;
use anyhow::{Context, Result, bail};
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

/// Writes to stdout. A reader that has gone away is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    forgive_closed_pipe(written).context("cannot write to stdout")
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
    let Some(existing) = file_identity(destination) else { return Ok(()) };
    for input in inputs {
        let path = if is_standard_stream(&input.path) { Path::new("/dev/stdin") } else { &input.path };
        if file_identity(path).as_ref() == Some(&existing) {
            bail!(Usage(format!("the output would overwrite the input `{}`; name another with -o", input.shown)));
        }
    }
    if is_named_as_source(destination) {
        bail!(Usage(format!(
            "the output would overwrite the source `{}`; name another with -o",
            destination.display()
        )));
    }
    Ok(())
}

#[cfg(unix)]
fn file_identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn file_identity(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok()
}

pub fn write_executable(path: &Path, bytes: &[u8]) -> Result<()> {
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
        Ok(existing) if !existing.is_file() => forgive_closed_pipe(fs::write(path, bytes)),
        _ => replace(path, bytes, 0o777),
    };
    written.with_context(|| format!("cannot write `{}`", path.display()))
}

/// Writes a new file and renames it over the old one, which may be running. A symbolic link is followed.
/// `mode` holds the Unix permissions, before the umask.
pub fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let target = if path.is_symlink() { fs::canonicalize(path).unwrap_or(path.to_owned()) } else { path.to_owned() };
    let folder = target.parent().unwrap_or(&target);
    let interrupt = DeferredInterrupt::begin()?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    // The temporary file's random name would only confuse a message.
    let mut fresh = builder.tempfile_in(folder).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("no such folder"),
        kind => kind.into(),
    })?;
    // This only saves time: ext4 stalls the rename of a file whose blocks it has yet to choose.
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fallocate(&fresh, rustix::fs::FallocateFlags::empty(), 0, bytes.len() as u64);
    fresh.as_file_mut().write_all(bytes)?;
    if interrupt.received().is_none() {
        fresh.persist(&target)?;
    }
    Ok(())
}
