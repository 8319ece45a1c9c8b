//! The parts of the emulator's host that differ between systems, for those that are not Unix.
//!
//! A terminal stays in its usual mode there, and a file is either writable or not.

use std::fs::{File, Metadata, OpenOptions, Permissions};
use std::io;
use std::path::PathBuf;

use subx::internal::emulator::TerminalSettings;

/// Standard input, output and error, without the buffers that `std` puts on them.
pub fn standard_files() -> Vec<Option<File>> {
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

pub fn creating_with(options: OpenOptions, _mode: u32) -> OpenOptions {
    options
}

pub fn mode(metadata: &Metadata) -> u32 {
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
    kind | if metadata.permissions().readonly() { 0o555 } else { 0o755 }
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
