//! The one routine that writes a file. The file appears whole or not at all, nothing is left beside it, and a symbolic
//! link to it stays a link.

use crate::system::signals::{self, DeferredInterrupt};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// What a file is, which decides its permissions and how much care it gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Executable,
    /// An object, a flat image, a man page, or completions.
    Plain,
    /// A copy that nobody should edit.
    ReadOnlyCopy,
    /// The user's own text, which exists and cannot be made again. It keeps its owner, permissions, attributes and
    /// other names, and is on the disk before the old text goes.
    Source,
}

/// Writes a new file and renames it over the old one, which may be running.
pub fn replace(path: &Path, bytes: &[u8], kind: Kind) -> io::Result<()> {
    let Some(target) = follow_links(path)? else { return overwrite(path, bytes) };
    let interrupt = DeferredInterrupt::begin()?;
    signals::survive_file_size_limit();
    let (mut fresh, fresh_path) = create_beside(&target, kind)?.into_parts();
    // This only saves time: ext4 stalls the rename of a file whose blocks it has yet to choose.
    #[cfg(target_os = "linux")]
    if kind == Kind::Executable {
        let _ = rustix::fs::fallocate(&fresh, rustix::fs::FallocateFlags::empty(), 0, bytes.len() as u64);
    }
    fresh.write_all(bytes)?;
    let mut can_stand_for_old = true;
    if kind == Kind::Source {
        can_stand_for_old = take_identity(&fresh, &target)?;
        fresh.sync_all()?;
    }
    close(fresh)?;
    if interrupt.received().is_some() {
        return Ok(());
    }
    if can_stand_for_old {
        return Ok(fresh_path.persist(&target)?);
    }
    // The old file has to be written in place. Until that is done, the new one is the whole copy.
    let old = OpenOptions::new().write(true).open(&target)?;
    rewrite(old, bytes)
        .or_else(|error| Err(io::Error::other(format!("{error}; its text is in `{}`", fresh_path.keep()?.display()))))
}

/// For what cannot be replaced: a device, a pipe, or the file behind a descriptor.
pub fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    signals::survive_file_size_limit();
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    close(file)
}

fn rewrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()?;
    close(file)
}

/// The name that a path's links lead to, which need not exist. There is none if they lead to an open descriptor.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    // The system goes first, since it may forbid following a link.
    if let Err(error) = fs::metadata(path)
        && error.kind() != io::ErrorKind::NotFound
    {
        return Err(error);
    }
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if path.starts_with("/dev/fd") {
            return Ok(None);
        }
        let Ok(destination) = fs::read_link(&path) else { break };
        let folder = fs::canonicalize(folder_of(&path))?;
        if folder.starts_with("/proc") {
            return Ok(None);
        }
        path = folder.join(destination);
    }
    Ok(Some(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn create_beside(target: &Path, kind: Kind) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(match kind {
        Kind::Executable => 0o777,
        Kind::Plain => 0o666,
        Kind::ReadOnlyCopy => 0o444,
        Kind::Source => 0o600,
    }));
    // The temporary file's random name would only confuse a message.
    builder.tempfile_in(folder_of(target)).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("no such folder"),
        kind => kind.into(),
    })
}

/// Makes the new file like the old one. Says whether a rename would now lose nothing.
#[cfg(unix)]
fn take_identity(fresh: &File, old_path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let old = fs::metadata(old_path)?;
    if old.nlink() > 1 || has_attributes(old_path) || fchown(fresh, Some(old.uid()), Some(old.gid())).is_err() {
        return Ok(false);
    }
    fresh.set_permissions(old.permissions())?;
    Ok(true)
}

#[cfg(not(unix))]
fn take_identity(fresh: &File, old_path: &Path) -> io::Result<bool> {
    fresh.set_permissions(fs::metadata(old_path)?.permissions())?;
    Ok(true)
}

/// Whether a file has extended attributes, such as an access list, apart from the labels that every new file gets.
#[cfg(unix)]
fn has_attributes(path: &Path) -> bool {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        const LONGEST_LIST: usize = 1 << 16;
        let mut names = vec![0u8; LONGEST_LIST];
        let length = rustix::fs::listxattr(path, &mut names[..]).unwrap_or(0);
        names[..length].split(|&byte| byte == 0).any(|name| !name.is_empty() && !name.starts_with(b"security."))
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    false
}

/// A network file system or a quota may refuse a write as late as this, and dropping the file would not say so.
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: the descriptor is open, and nothing else owns it.
    #[cfg(unix)]
    unsafe {
        rustix::io::try_close(std::os::fd::IntoRawFd::into_raw_fd(file))?;
    }
    Ok(())
}
