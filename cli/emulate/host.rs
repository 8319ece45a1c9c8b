//! Gives an emulated program this process's files, clock and terminal.

use std::collections::HashMap;
use std::fs::{self, File, Metadata, ReadDir};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use subx::internal::emulator::{
    Clock, Errno, FileStatus, FolderEntry, Host, OpenMode, Readiness, Target, TerminalSettings,
};

use super::platform;
use crate::report::printable::printable_lines;

/// No descriptor is given out from here on.
const DESCRIPTOR_LIMIT: u32 = 1 << 20;

pub struct ProcessHost {
    /// By descriptor.
    files: Vec<Option<File>>,
    /// The descriptors that were opened as folders.
    folders: HashMap<u32, Folder>,
    started: Instant,
    /// Flushed before the program reads, writes or sleeps, so that a trace and the output stay in order. It is a
    /// copy of stderr, which the program may close.
    reports: BufWriter<File>,
}

struct Folder {
    path: PathBuf,
    /// Absent until the first is asked for.
    entries: Option<ReadDir>,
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

impl ProcessHost {
    pub fn new() -> io::Result<Self> {
        let files = platform::inherited_files();
        let stderr = files.get(2).and_then(Option::as_ref).ok_or(ErrorKind::NotFound)?.try_clone()?;
        platform::catch_signals();
        Ok(ProcessHost { files, folders: HashMap::new(), started: Instant::now(), reports: BufWriter::new(stderr) })
    }

    fn add(&mut self, file: File, lowest: u32) -> u32 {
        let is_free = |descriptor: &usize| self.files.get(*descriptor).is_none_or(Option::is_none);
        let descriptor = (lowest as usize..).find(is_free).expect("the list ends");
        self.files.resize_with(self.files.len().max(descriptor + 1), || None);
        self.files[descriptor] = Some(file);
        descriptor as u32
    }

    fn metadata(&mut self, target: Target) -> Result<Metadata, Errno> {
        match target {
            Target::Open(descriptor) => self.file(descriptor)?.metadata(),
            Target::Path(path) => fs::metadata(platform::path(path)),
            Target::Link(path) => fs::symlink_metadata(platform::path(path)),
        }
        .map_err(errno)
    }

    fn file(&mut self, descriptor: u32) -> Result<&mut File, Errno> {
        self.flush_reports();
        self.files.get_mut(descriptor as usize).and_then(Option::as_mut).ok_or(Errno::BAD_DESCRIPTOR)
    }

    fn terminal(&mut self, descriptor: u32) -> Result<&mut File, Errno> {
        Some(self.file(descriptor)?).filter(|file| file.is_terminal()).ok_or(Errno::NOT_A_TERMINAL)
    }

    pub fn flush_reports(&mut self) {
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
        let path = platform::path(path);
        let file = platform::open(&path, mode).map_err(errno)?;
        let is_folder = file.metadata().is_ok_and(|metadata| metadata.is_dir());
        let descriptor = self.add(file, 0);
        if is_folder {
            self.folders.insert(descriptor, Folder { path: std::path::absolute(path).map_err(errno)?, entries: None });
        }
        Ok(descriptor)
    }

    fn close(&mut self, descriptor: u32) -> Result<(), Errno> {
        self.folders.remove(&descriptor);
        let file = self.files.get_mut(descriptor as usize).and_then(Option::take).ok_or(Errno::BAD_DESCRIPTOR)?;
        crate::files::replace::close(file).map_err(errno)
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

    fn status(&mut self, target: Target) -> Result<FileStatus, Errno> {
        Ok(platform::status(&self.metadata(target)?))
    }

    fn set_permissions(&mut self, target: Target, permissions: u32) -> Result<(), Errno> {
        let permissions = platform::permissions(self.metadata(target)?.permissions(), permissions);
        match target {
            Target::Open(descriptor) => self.file(descriptor)?.set_permissions(permissions),
            Target::Path(path) | Target::Link(path) => fs::set_permissions(platform::path(path), permissions),
        }
        .map_err(errno)
    }

    fn set_owner(&mut self, descriptor: u32, owner: Option<u32>, group: Option<u32>) -> Result<(), Errno> {
        platform::set_owner(self.file(descriptor)?, owner, group).map_err(errno)
    }

    fn sync(&mut self, descriptor: u32) -> Result<(), Errno> {
        self.file(descriptor)?.sync_all().map_err(errno)
    }

    fn duplicate(&mut self, descriptor: u32, lowest: u32) -> Result<u32, Errno> {
        let twin = self.file(descriptor)?.try_clone().map_err(errno)?;
        if lowest < DESCRIPTOR_LIMIT { Ok(self.add(twin, lowest)) } else { Err(Errno::INVALID) }
    }

    fn wait(&mut self, files: &mut [Readiness], limit: Option<Duration>) -> Result<(), Errno> {
        const NOT_OPEN: u16 = 0x20;
        self.flush_reports();
        let (mut open, mut limit) = (Vec::new(), limit);
        for readiness in files.iter_mut().filter(|readiness| readiness.descriptor as i32 >= 0) {
            match self.files.get(readiness.descriptor as usize) {
                Some(Some(file)) => open.push((file, readiness)),
                _ => (readiness.found, limit) = (NOT_OPEN, Some(Duration::ZERO)),
            }
        }
        platform::wait(&mut open, limit).map_err(errno)
    }

    fn read_link(&mut self, path: &[u8]) -> Result<Vec<u8>, Errno> {
        Ok(fs::read_link(platform::path(path)).map_err(errno)?.into_os_string().into_encoded_bytes())
    }

    fn next_entry(&mut self, descriptor: u32) -> Result<Option<FolderEntry>, Errno> {
        self.file(descriptor)?;
        let folder = self.folders.get_mut(&descriptor).ok_or(Errno::NOT_A_DIRECTORY)?;
        let entries = match &mut folder.entries {
            Some(entries) => entries,
            unread => unread.insert(fs::read_dir(&folder.path).map_err(errno)?),
        };
        let Some(entry) = entries.next().transpose().map_err(errno)? else { return Ok(None) };
        let mode = entry.metadata().map_or(0, |metadata| platform::status(&metadata).mode);
        Ok(Some(FolderEntry { name: entry.file_name().into_encoded_bytes(), mode }))
    }

    fn make_folder(&mut self, path: &[u8], permissions: u32) -> Result<(), Errno> {
        platform::make_folder(&platform::path(path), permissions).map_err(errno)
    }

    fn remove_folder(&mut self, path: &[u8]) -> Result<(), Errno> {
        fs::remove_dir(platform::path(path)).map_err(errno)
    }

    fn current_folder(&mut self) -> Result<Vec<u8>, Errno> {
        Ok(std::env::current_dir().map_err(errno)?.into_os_string().into_encoded_bytes())
    }

    fn change_folder(&mut self, path: &[u8]) -> Result<(), Errno> {
        std::env::set_current_dir(platform::path(path)).map_err(errno)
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

    fn take_signal(&mut self) -> Option<u8> {
        platform::take_signal()
    }

    fn process_id(&mut self) -> u32 {
        std::process::id()
    }

    fn report(&mut self, text: &str) -> bool {
        self.reports.write_all(printable_lines(text).as_bytes()).is_ok()
    }

    fn source(&mut self, name: &str) -> Option<Vec<u8>> {
        Path::new(name).is_file().then(|| fs::read(name).ok())?
    }
}
