//! The system calls on files, folders and terminals: turns Linux's structures into the host's values, and back.

use std::io::SeekFrom;
use std::time::Duration;

use super::host::{Errno, FileStatus, Host, OpenMode, Readiness, Target, TerminalSettings};
use super::memory::Memory;
use super::memory::protection::{READ, WRITE};

/// The most that is copied between the guest and the host at once.
pub const TRANSFER_SIZE: usize = 1 << 20;
const PATH_MAX: u32 = 4096;

const O_ACCMODE: u32 = 3;
const O_WRONLY: u32 = 1;
const O_CREAT: u32 = 0o100;
const O_EXCL: u32 = 0o200;
const O_TRUNC: u32 = 0o1000;
const O_APPEND: u32 = 0o2000;
const O_NONBLOCK: u32 = 0o4000;
const O_DSYNC: u32 = 0o10000;
const O_DIRECTORY: u32 = 0o200000;
const O_NOFOLLOW: u32 = 0o400000;
/// `O_ASYNC`, `O_PATH` and `O_TMPFILE`, which would change what the call means.
const UNSUPPORTED_FLAGS: u32 = 0o20000 | 0o10000000 | 0o20000000;
/// What `creat` means.
pub const TO_REPLACE: u32 = O_WRONLY | O_CREAT | O_TRUNC;

pub const AT_FDCWD: u32 = -100i32 as u32;
const AT_SYMLINK_NOFOLLOW: u32 = 0x100;

const TCGETS: u32 = 0x5401;
const TCSETS: u32 = 0x5402;
const TCSETSF: u32 = 0x5404;
const TIOCGWINSZ: u32 = 0x5413;

/// The size of a `struct linux_dirent64` up to its name, and with the longest name.
const ENTRY_HEADER: usize = 19;
const LARGEST_ENTRY: usize = 280;
/// More descriptors than any `poll` may name.
const MOST_POLLED: u32 = 1 << 20;

/// What one call works with.
pub struct Files<'a> {
    pub host: &'a mut dyn Host,
    pub memory: &'a mut Memory,
    pub buffer: &'a mut [u8],
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// None for flags that the emulator cannot honour.
pub fn open_mode(flags: u32, permissions: u32) -> Option<OpenMode> {
    let has = |flag| flags & flag != 0;
    (!has(UNSUPPORTED_FLAGS)).then_some(OpenMode {
        read: flags & O_ACCMODE != O_WRONLY,
        write: has(O_ACCMODE),
        create: has(O_CREAT),
        exclusive: has(O_EXCL),
        truncate: has(O_TRUNC),
        append: has(O_APPEND),
        no_follow: has(O_NOFOLLOW),
        folder: has(O_DIRECTORY),
        nonblocking: has(O_NONBLOCK),
        synchronous: has(O_DSYNC),
        permissions: permissions & 0o7777,
    })
}

impl Files<'_> {
    /// How much of a buffer the program may use. As in Linux, only a bad first byte is an error.
    fn usable_size(&self, address: u32, size: u32, needed: u8) -> Result<usize, Errno> {
        match self.memory.check(address, size as usize, needed) {
            Ok(()) => Ok(size as usize),
            Err(violation) if violation.address == address => Err(Errno::BAD_ADDRESS),
            Err(violation) => Ok(violation.address.wrapping_sub(address) as usize),
        }
    }

    pub fn path_at(&self, address: u32) -> Result<Vec<u8>, Errno> {
        let mut path = vec![0; self.usable_size(address, PATH_MAX, READ)?];
        self.memory.peek(address, &mut path);
        let unterminated = if path.len() == PATH_MAX as usize { Errno::NAME_TOO_LONG } else { Errno::BAD_ADDRESS };
        path.truncate(memchr::memchr(0, &path).ok_or(unterminated)?);
        Ok(path)
    }

    pub fn read(&mut self, descriptor: u32, address: u32, size: u32) -> Result<u32, Errno> {
        let size = self.usable_size(address, size, WRITE)?;
        let mut total = 0;
        loop {
            let buffer = &mut self.buffer[..TRANSFER_SIZE.min(size - total)];
            let count = self.host.read(descriptor, buffer)?;
            self.memory.write(address + total as u32, &buffer[..count])?;
            total += count;
            if count < buffer.len() || total == size {
                return Ok(total as u32);
            }
        }
    }

    pub fn write(&mut self, descriptor: u32, address: u32, size: u32) -> Result<u32, Errno> {
        let size = self.usable_size(address, size, READ)?;
        let mut total = 0;
        loop {
            let buffer = &mut self.buffer[..TRANSFER_SIZE.min(size - total)];
            self.memory.peek(address + total as u32, buffer);
            let count = match self.host.write(descriptor, buffer) {
                Err(_) if total > 0 => 0,
                result => result?,
            };
            total += count;
            if count < buffer.len() || total == size {
                return Ok(total as u32);
            }
        }
    }

    pub fn seek(&mut self, descriptor: u32, offset: i64, origin: u32) -> Result<u64, Errno> {
        let position = match origin {
            0 if offset >= 0 => SeekFrom::Start(offset as u64),
            1 => SeekFrom::Current(offset),
            2 => SeekFrom::End(offset),
            _ => return Err(Errno::INVALID),
        };
        self.host.seek(descriptor, position)
    }

    /// `_llseek`.
    pub fn seek_far(&mut self, [descriptor, high, low, answer, origin]: [u32; 5]) -> Result<(), Errno> {
        let position = self.seek(descriptor, (u64::from(high) << 32 | u64::from(low)) as i64, origin)?;
        Ok(self.memory.write_words(answer, &halves(position))?)
    }

    /// Fills a `struct stat64`.
    pub fn status(&mut self, target: Target, address: u32) -> Result<(), Errno> {
        let FileStatus { mode, size, modified, device, inode, links, owner, group } = self.host.status(target)?;
        let mut words = [0; 24];
        words[..2].copy_from_slice(&halves(device));
        words[3..8].copy_from_slice(&[inode as u32, mode, links, owner, group]);
        words[11..13].copy_from_slice(&halves(size));
        words[18..20].copy_from_slice(&[modified.0 as u32, modified.1]);
        words[22..].copy_from_slice(&halves(inode));
        Ok(self.memory.write_words(address, &words)?)
    }

    /// `statx`, of a path from the current folder.
    pub fn extended_status(&mut self, path: u32, flags: u32, address: u32) -> Result<(), Errno> {
        /// The type, mode, links, owner, group, time of change, inode and size.
        const FILLED: u32 = 0x35f;
        let path = self.path_at(path)?;
        let target = if flags & AT_SYMLINK_NOFOLLOW == 0 { Target::Path(&path) } else { Target::Link(&path) };
        let FileStatus { mode, size, modified, inode, links, owner, group, .. } = self.host.status(target)?;
        let mut words = [0; 64];
        words[0] = FILLED;
        words[4..8].copy_from_slice(&[links, owner, group, mode]);
        words[8..12].copy_from_slice([halves(inode), halves(size)].as_flattened());
        words[28..30].copy_from_slice(&halves(modified.0 as u64));
        words[30] = modified.1;
        Ok(self.memory.write_words(address, &words)?)
    }

    /// `getdents64`.
    pub fn list(&mut self, descriptor: u32, address: u32, size: u32) -> Result<u32, Errno> {
        const TYPE_SHIFT: u32 = 12;
        if (size as usize) < LARGEST_ENTRY {
            return Err(Errno::INVALID);
        }
        let mut bytes = Vec::new();
        while bytes.len() + LARGEST_ENTRY <= size as usize
            && let Some(entry) = self.host.next_entry(descriptor)?
        {
            let (start, length) = (bytes.len(), (ENTRY_HEADER + entry.name.len() + 1).next_multiple_of(8));
            // An inode of zero would stand for a deleted entry.
            bytes.extend([1u64.to_le_bytes(), [0; 8]].as_flattened());
            bytes.extend((length as u16).to_le_bytes());
            bytes.push((entry.mode >> TYPE_SHIFT) as u8);
            bytes.extend(entry.name);
            bytes.resize(start + length, 0);
        }
        self.memory.write(address, &bytes)?;
        Ok(bytes.len() as u32)
    }

    pub fn read_link(&mut self, path: u32, address: u32, size: u32) -> Result<u32, Errno> {
        let mut target = self.host.read_link(&self.path_at(path)?)?;
        target.truncate(size as usize);
        self.memory.write(address, &target)?;
        Ok(target.len() as u32)
    }

    pub fn current_folder(&mut self, address: u32, size: u32) -> Result<u32, Errno> {
        let mut path = self.host.current_folder()?;
        path.push(0);
        if path.len() > size as usize {
            return Err(Errno::OUT_OF_RANGE);
        }
        self.memory.write(address, &path)?;
        Ok(path.len() as u32)
    }

    pub fn poll(&mut self, address: u32, count: u32, milliseconds: u32) -> Result<u32, Errno> {
        if count > MOST_POLLED {
            return Err(Errno::INVALID);
        }
        let entry = |position: u32| address.wrapping_add(8 * position);
        let mut files = Vec::new();
        for position in 0..count {
            let [descriptor, events] = self.memory.read_words(entry(position))?;
            files.push(Readiness { descriptor, wanted: events as u16, found: 0 });
        }
        let limit = u64::try_from(milliseconds as i32).ok().map(Duration::from_millis);
        self.host.wait(&mut files, limit)?;
        for (position, file) in (0..).zip(&files) {
            self.memory.write_words(
                entry(position),
                &[file.descriptor, u32::from(file.found) << 16 | u32::from(file.wanted)],
            )?;
        }
        Ok(files.iter().filter(|file| file.found != 0).count() as u32)
    }

    pub fn control_terminal(&mut self, file: u32, request: u32, address: u32) -> Result<(), Errno> {
        let settings = self.host.terminal_settings(file)?;
        let characters_address = address.wrapping_add(17);
        match request {
            TCGETS => {
                self.memory.write_words(address, &[&settings.modes[..], &[0]].concat())?;
                Ok(self.memory.write(characters_address, &settings.control_characters)?)
            }
            TCSETS..=TCSETSF => {
                let mut settings = TerminalSettings { modes: self.memory.read_words(address)?, ..settings };
                self.memory.read(characters_address, &mut settings.control_characters)?;
                self.host.set_terminal_settings(file, settings)
            }
            TIOCGWINSZ => {
                let (rows, columns) = self.host.terminal_size(file)?;
                Ok(self.memory.write_words(address, &[u32::from(columns) << 16 | u32::from(rows), 0])?)
            }
            _ => Err(Errno::NOT_A_TERMINAL),
        }
    }
}
