//! The parts of the emulator's host that differ between systems, for Unix.

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex};
use subx::internal::emulator::{FileStatus, OpenMode, Readiness, TerminalSettings};

use crate::system::signals::is_ignored;

/// The descriptors below this are looked at, to pass the open ones on.
const INHERITED_DESCRIPTORS: i32 = 256;

/// The signals that reach the program. Every Unix numbers them as Linux does.
const FORWARDED_SIGNALS: [i32; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];
static RECEIVED_SIGNAL: AtomicU8 = AtomicU8::new(0);

/// The modes that raw and cooked terminals differ in: their bits on i386 Linux, and on this host.
const INPUT_MODES: [(u32, InputModes); 8] = [
    (0x1, InputModes::IGNBRK),
    (0x2, InputModes::BRKINT),
    (0x8, InputModes::PARMRK),
    (0x20, InputModes::ISTRIP),
    (0x40, InputModes::INLCR),
    (0x80, InputModes::IGNCR),
    (0x100, InputModes::ICRNL),
    (0x400, InputModes::IXON),
];
const OUTPUT_MODES: [(u32, OutputModes); 2] = [(0x1, OutputModes::OPOST), (0x4, OutputModes::ONLCR)];
const LOCAL_MODES: [(u32, LocalModes); 5] = [
    (0x1, LocalModes::ISIG),
    (0x2, LocalModes::ICANON),
    (0x8, LocalModes::ECHO),
    (0x40, LocalModes::ECHONL),
    (0x8000, LocalModes::IEXTEN),
];
const CONTROL_CHARACTERS: [(usize, SpecialCodeIndex); 2] = [(5, SpecialCodeIndex::VTIME), (6, SpecialCodeIndex::VMIN)];

/// Eight-bit characters, with the receiver on.
const CONTROL_MODES: u32 = 0xb0;

/// By descriptor. They are the process's own, so that closing one is seen outside.
pub fn inherited_files() -> Vec<Option<File>> {
    // SAFETY: the descriptor is open, and the process does nothing more with it than the program asks.
    let adopt =
        |descriptor| unsafe { (libc::fcntl(descriptor, libc::F_GETFD) >= 0).then(|| File::from_raw_fd(descriptor)) };
    (0..INHERITED_DESCRIPTORS).map(adopt).collect()
}

/// The handler does not restart a call that it interrupts, so that a program which waits for input sees the signal.
pub fn catch_signals() {
    extern "C" fn note(signal: i32) {
        RECEIVED_SIGNAL.store(signal as u8, Ordering::Relaxed);
    }
    for signal in FORWARDED_SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
        // SAFETY: zeros are a valid `sigaction`, and the handler only stores to an atomic.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = note as *const () as libc::sighandler_t;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

pub fn take_signal() -> Option<u8> {
    Some(RECEIVED_SIGNAL.swap(0, Ordering::Relaxed)).filter(|&signal| signal != 0)
}

/// Ends this process by a signal that came from outside, so that its parent can tell.
pub fn pass_on(signal: u8) {
    if FORWARDED_SIGNALS.contains(&signal.into()) {
        let _ = signal_hook::low_level::emulate_default_handler(signal.into());
    }
}

pub fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

pub fn open(path: &Path, mode: OpenMode) -> io::Result<File> {
    let mut flags = match (mode.read, mode.write) {
        (true, true) => OFlags::RDWR,
        (_, true) => OFlags::WRONLY,
        (_, false) => OFlags::RDONLY,
    };
    flags.set(OFlags::CREATE, mode.create);
    flags.set(OFlags::EXCL, mode.exclusive);
    flags.set(OFlags::TRUNC, mode.truncate);
    flags.set(OFlags::APPEND, mode.append);
    flags.set(OFlags::NOFOLLOW, mode.no_follow);
    flags.set(OFlags::DIRECTORY, mode.folder);
    flags.set(OFlags::NONBLOCK, mode.nonblocking);
    flags.set(OFlags::SYNC, mode.synchronous);
    Ok(rustix::fs::open(path, flags | OFlags::NOCTTY, Mode::from_raw_mode(mode.permissions as _))?.into())
}

pub fn make_folder(path: &Path, permissions: u32) -> io::Result<()> {
    DirBuilder::new().mode(permissions).create(path)
}

pub fn set_owner(file: &File, owner: Option<u32>, group: Option<u32>) -> io::Result<()> {
    std::os::unix::fs::fchown(file, owner, group)
}

/// Every Unix numbers the events of `poll` that programs use as Linux does.
pub fn wait(files: &mut [(&File, &mut Readiness)], limit: Option<Duration>) -> io::Result<()> {
    let events = |readiness: &Readiness| PollFlags::from_bits_truncate(readiness.wanted as _);
    let mut polled: Vec<PollFd> = files.iter().map(|(file, readiness)| PollFd::new(*file, events(readiness))).collect();
    rustix::event::poll(&mut polled, limit.and_then(|limit| Timespec::try_from(limit).ok()).as_ref())?;
    for ((_, readiness), polled) in files.iter_mut().zip(polled) {
        readiness.found = polled.revents().bits() as _;
    }
    Ok(())
}

pub fn status(metadata: &Metadata) -> FileStatus {
    FileStatus {
        mode: metadata.mode(),
        size: metadata.len(),
        modified: (metadata.mtime(), metadata.mtime_nsec() as u32),
        device: metadata.dev(),
        inode: metadata.ino(),
        links: metadata.nlink() as u32,
        owner: metadata.uid(),
        group: metadata.gid(),
    }
}

pub fn permissions(_old: Permissions, mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

fn guest_bits<Modes: Copy>(table: &[(u32, Modes)], is_set: impl Fn(Modes) -> bool) -> u32 {
    table.iter().filter(|(_, mode)| is_set(*mode)).map(|(bit, _)| bit).sum()
}

pub fn terminal_settings(terminal: &File) -> io::Result<TerminalSettings> {
    let host = termios::tcgetattr(terminal)?;
    let modes = [
        guest_bits(&INPUT_MODES, |mode| host.input_modes.contains(mode)),
        guest_bits(&OUTPUT_MODES, |mode| host.output_modes.contains(mode)),
        CONTROL_MODES,
        guest_bits(&LOCAL_MODES, |mode| host.local_modes.contains(mode)),
    ];
    let mut settings = TerminalSettings { modes, ..TerminalSettings::default() };
    for (position, code) in CONTROL_CHARACTERS {
        settings.control_characters[position] = host.special_codes[code];
    }
    Ok(settings)
}

pub fn set_terminal_settings(terminal: &File, settings: TerminalSettings) -> io::Result<()> {
    let mut host = termios::tcgetattr(terminal)?;
    let [input, output, _, local] = settings.modes;
    INPUT_MODES.into_iter().for_each(|(bit, mode)| host.input_modes.set(mode, input & bit != 0));
    OUTPUT_MODES.into_iter().for_each(|(bit, mode)| host.output_modes.set(mode, output & bit != 0));
    LOCAL_MODES.into_iter().for_each(|(bit, mode)| host.local_modes.set(mode, local & bit != 0));
    for (position, code) in CONTROL_CHARACTERS {
        host.special_codes[code] = settings.control_characters[position];
    }
    Ok(termios::tcsetattr(terminal, OptionalActions::Drain, &host)?)
}

pub fn terminal_size(terminal: &File) -> io::Result<(u16, u16)> {
    let size = termios::tcgetwinsize(terminal)?;
    Ok((size.ws_row, size.ws_col))
}
