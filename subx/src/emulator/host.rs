//! What the emulator needs from the world outside. The caller implements it, since this crate does no I/O.

use std::io::SeekFrom;
use std::time::Duration;

/// An error number of Linux on i386.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub u32);

impl Errno {
    pub const NOT_PERMITTED: Errno = Errno(1);
    pub const NOT_FOUND: Errno = Errno(2);
    pub const INTERRUPTED: Errno = Errno(4);
    pub const IO: Errno = Errno(5);
    pub const BAD_DESCRIPTOR: Errno = Errno(9);
    pub const WOULD_BLOCK: Errno = Errno(11);
    pub const NO_MEMORY: Errno = Errno(12);
    pub const ACCESS_DENIED: Errno = Errno(13);
    pub const BAD_ADDRESS: Errno = Errno(14);
    pub const EXISTS: Errno = Errno(17);
    pub const CROSSES_DEVICES: Errno = Errno(18);
    pub const NO_DEVICE: Errno = Errno(19);
    pub const NOT_A_DIRECTORY: Errno = Errno(20);
    pub const IS_A_DIRECTORY: Errno = Errno(21);
    pub const INVALID: Errno = Errno(22);
    pub const NOT_A_TERMINAL: Errno = Errno(25);
    pub const DISK_FULL: Errno = Errno(28);
    pub const NOT_SEEKABLE: Errno = Errno(29);
    pub const READ_ONLY: Errno = Errno(30);
    pub const BROKEN_PIPE: Errno = Errno(32);
    pub const NAME_TOO_LONG: Errno = Errno(36);
    pub const NOT_EMPTY: Errno = Errno(39);
    pub const OUT_OF_RANGE: Errno = Errno(34);
    pub const NO_SUCH_CALL: Errno = Errno(38);
    pub const LINK_LOOP: Errno = Errno(40);
    pub const OVERFLOW: Errno = Errno(75);
}

/// The flags and mode of `open`.
#[derive(Clone, Copy, Debug)]
pub struct OpenMode {
    pub read: bool,
    pub write: bool,
    pub create: bool,
    pub exclusive: bool,
    pub truncate: bool,
    pub append: bool,
    pub no_follow: bool,
    pub folder: bool,
    pub nonblocking: bool,
    pub synchronous: bool,
    pub permissions: u32,
}

/// The file that a call is about.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    Open(u32),
    Path(&'a [u8]),
    /// The path's last link is not followed.
    Link(&'a [u8]),
}

/// The parts of `struct stat` that programs use. Those that a host lacks are zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileStatus {
    /// The type and the permissions.
    pub mode: u32,
    pub size: u64,
    /// Seconds and nanoseconds since 1970.
    pub modified: (i64, u32),
    pub device: u64,
    pub inode: u64,
    pub links: u32,
    pub owner: u32,
    pub group: u32,
}

#[derive(Clone, Debug)]
pub struct FolderEntry {
    pub name: Vec<u8>,
    /// The type, as in [`FileStatus::mode`].
    pub mode: u32,
}

/// Linux's `struct pollfd`.
#[derive(Clone, Copy, Debug)]
pub struct Readiness {
    pub descriptor: u32,
    pub wanted: u16,
    pub found: u16,
}

/// Linux's `struct termios`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TerminalSettings {
    /// The input, output, control and local modes.
    pub modes: [u32; 4],
    pub control_characters: [u8; 19],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// Counts from 1970.
    Calendar,
    /// Counts from any moment, and never goes back.
    Monotonic,
}

/// Files, time and the terminal. The program starts with the descriptors that the host has.
pub trait Host {
    fn read(&mut self, descriptor: u32, buffer: &mut [u8]) -> Result<usize, Errno>;
    fn write(&mut self, descriptor: u32, bytes: &[u8]) -> Result<usize, Errno>;
    /// Returns the lowest descriptor that was free.
    fn open(&mut self, path: &[u8], mode: OpenMode) -> Result<u32, Errno>;
    fn close(&mut self, descriptor: u32) -> Result<(), Errno>;
    fn seek(&mut self, descriptor: u32, position: SeekFrom) -> Result<u64, Errno>;
    fn unlink(&mut self, path: &[u8]) -> Result<(), Errno>;
    fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), Errno>;
    fn status(&mut self, target: Target) -> Result<FileStatus, Errno>;
    fn set_permissions(&mut self, target: Target, permissions: u32) -> Result<(), Errno>;
    fn set_owner(&mut self, descriptor: u32, owner: Option<u32>, group: Option<u32>) -> Result<(), Errno>;
    fn sync(&mut self, descriptor: u32) -> Result<(), Errno>;
    /// Returns the lowest free descriptor from `lowest` on.
    fn duplicate(&mut self, descriptor: u32, lowest: u32) -> Result<u32, Errno>;
    /// Fills in what is found. With no time limit, waits until something is.
    fn wait(&mut self, files: &mut [Readiness], limit: Option<Duration>) -> Result<(), Errno>;
    fn read_link(&mut self, path: &[u8]) -> Result<Vec<u8>, Errno>;
    /// The next of an open folder's entries.
    fn next_entry(&mut self, descriptor: u32) -> Result<Option<FolderEntry>, Errno>;
    fn make_folder(&mut self, path: &[u8], permissions: u32) -> Result<(), Errno>;
    fn remove_folder(&mut self, path: &[u8]) -> Result<(), Errno>;
    fn current_folder(&mut self) -> Result<Vec<u8>, Errno>;
    fn change_folder(&mut self, path: &[u8]) -> Result<(), Errno>;
    fn terminal_settings(&mut self, descriptor: u32) -> Result<TerminalSettings, Errno>;
    fn set_terminal_settings(&mut self, descriptor: u32, settings: TerminalSettings) -> Result<(), Errno>;
    /// Rows and columns.
    fn terminal_size(&mut self, descriptor: u32) -> Result<(u16, u16), Errno>;
    fn now(&mut self, clock: Clock) -> Duration;
    fn process_id(&mut self) -> u32;
    /// A signal that has come from outside since the last call.
    fn take_signal(&mut self) -> Option<u8>;
    /// Shows whole lines of a trace or a fault report. Returns false once nobody is reading them.
    fn report(&mut self, text: &str) -> bool;
    /// The text of a source file that the executable names, to quote from.
    fn source(&mut self, name: &str) -> Option<Vec<u8>>;
}
