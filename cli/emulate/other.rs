//! The parts of the emulator's host that differ between systems, for those that are not Unix.
//!
//! A terminal stays in its usual mode there, a file is either writable or not, and no signal reaches the program.

use std::fs::{File, Metadata, OpenOptions, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use subx::internal::emulator::{FileStatus, OpenMode, Readiness, TerminalSettings};

/// Standard input, output and error, without the buffers that `std` puts on them.
pub fn inherited_files() -> Vec<Option<File>> {
    let (input, output, error) = (io::stdin(), io::stdout(), io::stderr());
    #[cfg(windows)]
    let files = {
        use std::os::windows::io::AsHandle;
        [input.as_handle(), output.as_handle(), error.as_handle()]
    };
    #[cfg(not(windows))]
    let files = {
        use std::os::fd::AsFd;
        [input.as_fd(), output.as_fd(), error.as_fd()]
    };
    files.map(|file| file.try_clone_to_owned().ok().map(File::from)).into()
}

pub fn path(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn open(path: &Path, mode: OpenMode) -> io::Result<File> {
    if mode.no_follow && path.is_symlink() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    if mode.folder && !path.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    let mut options = OpenOptions::new();
    #[cfg(windows)]
    {
        const ALLOW_FOLDERS: u32 = 0x0200_0000;
        std::os::windows::fs::OpenOptionsExt::custom_flags(&mut options, ALLOW_FOLDERS);
    }
    options.read(mode.read).write(mode.write).append(mode.append).truncate(mode.truncate);
    options.create(mode.create).create_new(mode.create && mode.exclusive).open(path)
}

pub fn make_folder(path: &Path, _permissions: u32) -> io::Result<()> {
    std::fs::create_dir(path)
}

pub fn set_owner(_file: &File, _owner: Option<u32>, _group: Option<u32>) -> io::Result<()> {
    Err(io::ErrorKind::PermissionDenied.into())
}

/// Every file counts as ready.
pub fn wait(files: &mut [(&File, &mut Readiness)], limit: Option<Duration>) -> io::Result<()> {
    if files.is_empty() {
        std::thread::sleep(limit.unwrap_or(Duration::MAX));
    }
    for (_, readiness) in files {
        readiness.found = readiness.wanted;
    }
    Ok(())
}

pub fn catch_signals() {}

pub fn take_signal() -> Option<u8> {
    None
}

pub fn pass_on(_signal: u8) {}

pub fn status(metadata: &Metadata) -> FileStatus {
    const DIRECTORY: u32 = 0o040_000;
    const REGULAR_FILE: u32 = 0o100_000;
    const LINK: u32 = 0o120_000;
    let kind = if metadata.is_dir() {
        DIRECTORY
    } else if metadata.is_symlink() {
        LINK
    } else {
        REGULAR_FILE
    };
    let mode = kind | if metadata.permissions().readonly() { 0o555 } else { 0o755 };
    let age = metadata.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    let modified = age.map_or((0, 0), |age| (age.as_secs() as i64, age.subsec_nanos()));
    FileStatus { mode, size: metadata.len(), modified, links: 1, ..FileStatus::default() }
}

pub fn permissions(mut old: Permissions, mode: u32) -> Permissions {
    old.set_readonly(mode & 0o222 == 0);
    old
}

pub fn terminal_settings(_terminal: &File) -> io::Result<TerminalSettings> {
    Ok(TerminalSettings::default())
}

pub fn set_terminal_settings(_terminal: &File, _settings: TerminalSettings) -> io::Result<()> {
    Err(io::ErrorKind::InvalidInput.into())
}

pub fn terminal_size(_terminal: &File) -> io::Result<(u16, u16)> {
    Ok((24, 80))
}
