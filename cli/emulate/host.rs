//! Gives an emulated program this process's files, clock and terminal.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, Seek, SeekFrom, Stderr, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use subx::internal::emulator::{Clock, Errno, FileStatus, Host, OpenMode, TerminalSettings};

use super::platform;

pub struct ProcessHost {
    /// By descriptor.
    files: Vec<Option<File>>,
    started: Instant,
    /// Flushed before the program reads, writes or sleeps, so that a trace and the output stay in order.
    reports: BufWriter<Stderr>,
}

fn errno(error: io::Error) -> Errno {
    let same_numbers = cfg!(all(target_os = "linux", not(any(target_arch = "mips64", target_arch = "sparc64"))));
    if let Some(number) = error.raw_os_error().filter(|_| same_numbers) {
        return Errno(number as u32);
    }
    match error.kind() {
        ErrorKind::NotFound => Errno::NOT_FOUND,
        ErrorKind::PermissionDenied => Errno::ACCESS_DENIED,
        ErrorKind::AlreadyExists => Errno::EXISTS,
        ErrorKind::BrokenPipe => Errno::BROKEN_PIPE,
        ErrorKind::WouldBlock => Errno::WOULD_BLOCK,
        ErrorKind::Interrupted => Errno::INTERRUPTED,
        ErrorKind::InvalidInput => Errno::INVALID,
        ErrorKind::InvalidFilename => Errno::NAME_TOO_LONG,
        ErrorKind::NotADirectory => Errno::NOT_A_DIRECTORY,
        ErrorKind::IsADirectory => Errno::IS_A_DIRECTORY,
        ErrorKind::DirectoryNotEmpty => Errno::NOT_EMPTY,
        ErrorKind::ReadOnlyFilesystem => Errno::READ_ONLY,
        ErrorKind::StorageFull => Errno::DISK_FULL,
        ErrorKind::NotSeekable => Errno::NOT_SEEKABLE,
        ErrorKind::CrossesDevices => Errno::CROSSES_DEVICES,
        _ => Errno::IO,
    }
}

/// Linux allows mixtures of flags that `OpenOptions` refuses, so creating and truncating may be steps of their own.
fn open(path: &Path, mode: OpenMode) -> io::Result<File> {
    let (mut create, mut create_new) = (mode.create, mode.create && mode.exclusive);
    let append = mode.append && mode.write;
    let options = || platform::creating_with(OpenOptions::new(), mode.permissions);
    if mode.truncate && (append || !mode.write) || create && !mode.write && (create_new || !path.exists()) {
        options().write(true).create(create).create_new(create_new).truncate(mode.truncate).open(path)?;
        create_new = false;
    }
    create &= mode.write;
    let truncate = mode.truncate && mode.write && !append;
    let mut options = options();
    options.read(mode.read).write(mode.write).append(append).create(create).create_new(create_new).truncate(truncate);
    options.open(path)
}

impl ProcessHost {
    pub fn new() -> Self {
        ProcessHost {
            files: platform::standard_files(),
            started: Instant::now(),
            reports: BufWriter::new(io::stderr()),
        }
    }

    fn file(&mut self, descriptor: u32) -> Result<&mut File, Errno> {
        self.flush_reports();
        self.files.get_mut(descriptor as usize).and_then(Option::as_mut).ok_or(Errno::BAD_DESCRIPTOR)
    }

    fn terminal(&mut self, descriptor: u32) -> Result<&mut File, Errno> {
        Some(self.file(descriptor)?).filter(|file| file.is_terminal()).ok_or(Errno::NOT_A_TERMINAL)
    }

    fn flush_reports(&mut self) {
        // The program's result does not depend on whether anyone sees its trace.
        let _ = self.reports.flush();
    }
}

impl Host for ProcessHost {
    fn read(&mut self, descriptor: u32, buffer: &mut [u8]) -> Result<usize, Errno> {
        self.file(descriptor)?.read(buffer).map_err(errno)
    }

    fn write(&mut self, descriptor: u32, bytes: &[u8]) -> Result<usize, Errno> {
        self.file(descriptor)?.write(bytes).map_err(errno)
    }

    fn open(&mut self, path: &[u8], mode: OpenMode) -> Result<u32, Errno> {
        let file = open(&platform::path(path), mode).map_err(errno)?;
        let descriptor = self.files.iter().position(Option::is_none).unwrap_or_else(|| {
            self.files.push(None);
            self.files.len() - 1
        });
        self.files[descriptor] = Some(file);
        Ok(descriptor as u32)
    }

    fn close(&mut self, descriptor: u32) -> Result<(), Errno> {
        self.files.get_mut(descriptor as usize).and_then(Option::take).map(drop).ok_or(Errno::BAD_DESCRIPTOR)
    }

    fn seek(&mut self, descriptor: u32, position: SeekFrom) -> Result<u64, Errno> {
        self.file(descriptor)?.seek(position).map_err(errno)
    }

    fn unlink(&mut self, path: &[u8]) -> Result<(), Errno> {
        fs::remove_file(platform::path(path)).map_err(errno)
    }

    fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), Errno> {
        fs::rename(platform::path(from), platform::path(to)).map_err(errno)
    }

    fn status(&mut self, path: &[u8], follow_link: bool) -> Result<FileStatus, Errno> {
        let path = platform::path(path);
        let metadata = if follow_link { fs::metadata(path) } else { fs::symlink_metadata(path) }.map_err(errno)?;
        Ok(FileStatus { mode: platform::mode(&metadata), size: metadata.len() })
    }

    fn set_path_permissions(&mut self, path: &[u8], permissions: u32) -> Result<(), Errno> {
        let path = platform::path(path);
        let old = fs::metadata(&path).map_err(errno)?.permissions();
        fs::set_permissions(&path, platform::permissions(old, permissions)).map_err(errno)
    }

    fn set_permissions(&mut self, descriptor: u32, permissions: u32) -> Result<(), Errno> {
        let file = self.file(descriptor)?;
        let old = file.metadata().map_err(errno)?.permissions();
        file.set_permissions(platform::permissions(old, permissions)).map_err(errno)
    }

    fn terminal_settings(&mut self, descriptor: u32) -> Result<TerminalSettings, Errno> {
        platform::terminal_settings(self.terminal(descriptor)?).map_err(errno)
    }

    fn set_terminal_settings(&mut self, descriptor: u32, settings: TerminalSettings) -> Result<(), Errno> {
        platform::set_terminal_settings(self.terminal(descriptor)?, settings).map_err(errno)
    }

    fn terminal_size(&mut self, descriptor: u32) -> Result<(u16, u16), Errno> {
        platform::terminal_size(self.terminal(descriptor)?).map_err(errno)
    }

    fn now(&mut self, clock: Clock) -> Duration {
        match clock {
            Clock::Calendar => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            Clock::Monotonic => self.started.elapsed(),
        }
    }

    fn sleep(&mut self, duration: Duration) {
        self.flush_reports();
        std::thread::sleep(duration);
    }

    fn process_id(&mut self) -> u32 {
        std::process::id()
    }

    fn report(&mut self, text: &str) -> bool {
        self.reports.write_all(text.as_bytes()).is_ok()
    }

    fn source(&mut self, name: &str) -> Option<Vec<u8>> {
        Path::new(name).is_file().then(|| fs::read(name).ok())?
    }
}
