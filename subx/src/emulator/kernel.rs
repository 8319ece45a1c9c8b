//! Linux's side of the machine: takes a trap, and serves the system call or raises the signal.

use std::io::SeekFrom;
use std::time::Duration;

use super::address_space::{self, AddressSpace};
use super::cpu::{Cpu, EAX, EBX, ECX, EDX, ESI, Trap};
use super::host::{Clock, Errno, FileStatus, Host, OpenMode, TerminalSettings};
use super::memory::protection::{READ, WRITE};
use super::memory::{Memory, Violation};
use super::signals::{SIGPIPE, SIGSEGV, SIGSYS, Signal, Signals, Style};

/// The most that is copied between the guest and the host at once.
const TRANSFER_SIZE: usize = 1 << 20;
const PATH_MAX: u32 = 4096;
const SIGNAL_SET_SIZE: u32 = 8;

const O_WRONLY: u32 = 1;
const O_CREAT: u32 = 0o100;
const O_EXCL: u32 = 0o200;
const O_TRUNC: u32 = 0o1000;
const O_APPEND: u32 = 0o2000;

const TCGETS: u32 = 0x5401;
const TCSETS: u32 = 0x5402;
const TCSETSF: u32 = 0x5404;
const TIOCGWINSZ: u32 = 0x5413;

/// The system calls, by their numbers on i386.
mod number {
    pub const EXIT: u32 = 1;
    pub const READ: u32 = 3;
    pub const WRITE: u32 = 4;
    pub const OPEN: u32 = 5;
    pub const CLOSE: u32 = 6;
    pub const CREAT: u32 = 8;
    pub const UNLINK: u32 = 10;
    pub const TIME: u32 = 13;
    pub const CHMOD: u32 = 15;
    pub const LSEEK: u32 = 19;
    pub const GETPID: u32 = 20;
    pub const RENAME: u32 = 38;
    pub const BRK: u32 = 45;
    pub const IOCTL: u32 = 54;
    pub const SIGACTION: u32 = 67;
    pub const MMAP: u32 = 90;
    pub const MUNMAP: u32 = 91;
    pub const FCHMOD: u32 = 94;
    pub const SIGRETURN: u32 = 119;
    pub const MPROTECT: u32 = 125;
    pub const NANOSLEEP: u32 = 162;
    pub const MREMAP: u32 = 163;
    pub const RT_SIGRETURN: u32 = 173;
    pub const RT_SIGACTION: u32 = 174;
    pub const RT_SIGPROCMASK: u32 = 175;
    pub const SIGALTSTACK: u32 = 186;
    pub const MMAP2: u32 = 192;
    pub const STAT64: u32 = 195;
    pub const LSTAT64: u32 = 196;
    pub const MADVISE: u32 = 219;
    pub const EXIT_GROUP: u32 = 252;
    pub const CLOCK_GETTIME: u32 = 265;
}

/// Why a program runs no further.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    Exit(u8),
    /// A fault that no handler took, and its signal.
    Fault(Trap, u8),
    UnknownSystemCall,
    BrokenPipe,
}

impl Stop {
    /// The status that a shell would show.
    pub fn status(self) -> u8 {
        match self {
            Stop::Exit(status) => status,
            Stop::Fault(_, signal) => 128 + signal,
            Stop::UnknownSystemCall => 128 + SIGSYS,
            Stop::BrokenPipe => 128 + SIGPIPE,
        }
    }
}

impl From<Violation> for Errno {
    fn from(_: Violation) -> Self {
        Errno::BAD_ADDRESS
    }
}

pub struct Kernel<'a> {
    pub host: &'a mut dyn Host,
    address_space: AddressSpace,
    signals: Signals,
    buffer: Vec<u8>,
}

impl<'a> Kernel<'a> {
    pub fn new(host: &'a mut dyn Host, address_space: AddressSpace, memory: &mut Memory) -> Self {
        Kernel { host, address_space, signals: Signals::new(memory), buffer: vec![0; TRANSFER_SIZE] }
    }

    pub fn handle(&mut self, cpu: &mut Cpu, trap: Trap) -> Result<(), Stop> {
        if trap == Trap::SystemCall {
            return self.system_call(cpu);
        }
        let signal = Signal::for_fault(trap, cpu);
        if self.signals.deliver(cpu, signal) { Ok(()) } else { Err(Stop::Fault(trap, signal.number)) }
    }

    fn system_call(&mut self, cpu: &mut Cpu) -> Result<(), Stop> {
        let result = match cpu.registers[EAX] {
            number::EXIT | number::EXIT_GROUP => return Err(Stop::Exit(cpu.registers[EBX] as u8)),
            number::SIGRETURN => return self.leave_handler(cpu, Style::Old),
            number::RT_SIGRETURN => return self.leave_handler(cpu, Style::Realtime),
            _ => self.serve(cpu).transpose().ok_or(Stop::UnknownSystemCall)?,
        };
        cpu.registers[EAX] = result.unwrap_or_else(|errno| errno.0.wrapping_neg());
        let signal = Signal::sent(SIGPIPE);
        if result == Err(Errno::BROKEN_PIPE) && !self.signals.is_ignored(signal) && !self.signals.deliver(cpu, signal) {
            return Err(Stop::BrokenPipe);
        }
        Ok(())
    }

    fn leave_handler(&mut self, cpu: &mut Cpu, style: Style) -> Result<(), Stop> {
        self.signals.resume(cpu, style).map_err(|violation| Stop::Fault(cpu.page_fault(violation), SIGSEGV))
    }

    /// Serves a call that returns to the program. Gives none for an unknown one.
    fn serve(&mut self, cpu: &mut Cpu) -> Result<Option<u32>, Errno> {
        let [call, ebx, ecx, edx, esi] = [EAX, EBX, ECX, EDX, ESI].map(|register| cpu.registers[register]);
        let memory = &mut cpu.memory;
        let done = |()| 0;
        Ok(Some(match call {
            number::READ => self.read(memory, ebx, ecx, edx)?,
            number::WRITE => self.write(memory, ebx, ecx, edx)?,
            number::OPEN => self.host.open(&path_at(memory, ebx)?, open_mode(ecx, edx))?,
            number::CREAT => self.host.open(&path_at(memory, ebx)?, open_mode(O_WRONLY | O_CREAT | O_TRUNC, ecx))?,
            number::CLOSE => self.host.close(ebx).map(done)?,
            number::LSEEK => self.seek(ebx, ecx as i32, edx)?,
            number::UNLINK => self.host.unlink(&path_at(memory, ebx)?).map(done)?,
            number::RENAME => self.host.rename(&path_at(memory, ebx)?, &path_at(memory, ecx)?).map(done)?,
            number::STAT64 | number::LSTAT64 => self.status(memory, ebx, ecx, call == number::STAT64).map(done)?,
            number::CHMOD => self.host.set_path_permissions(&path_at(memory, ebx)?, ecx).map(done)?,
            number::FCHMOD => self.host.set_permissions(ebx, ecx).map(done)?,
            number::IOCTL => self.control_terminal(memory, ebx, ecx, edx).map(done)?,

            number::BRK => self.address_space.set_break(memory, ebx),
            number::MMAP => {
                let arguments = memory.read_words(ebx)?;
                self.address_space.map(memory, arguments)?
            }
            number::MMAP2 => self.address_space.map(memory, [ebx, ecx, edx, esi])?,
            number::MPROTECT => self.address_space.protect(memory, ebx, ecx, edx).map(done)?,
            // As a kernel without the feature says. The library asks for huge pages, and does without.
            number::MADVISE => return Err(Errno::INVALID),
            number::MREMAP => address_space::remap(memory, [ebx, ecx, edx, esi])?,
            number::MUNMAP => address_space::unmap(memory, ebx, ecx).map(done)?,

            number::RT_SIGACTION | number::RT_SIGPROCMASK if esi != SIGNAL_SET_SIZE => return Err(Errno::INVALID),
            number::SIGACTION => self.signals.set_action(memory, Style::Old, [ebx, ecx, edx]).map(done)?,
            number::RT_SIGACTION => self.signals.set_action(memory, Style::Realtime, [ebx, ecx, edx]).map(done)?,
            number::RT_SIGPROCMASK => self.signals.set_blocked(memory, [ebx, ecx, edx]).map(done)?,
            number::SIGALTSTACK => self.signals.set_stack(cpu, ebx, ecx).map(done)?,

            number::GETPID => self.host.process_id(),
            number::TIME => self.time(memory, ebx)?,
            number::CLOCK_GETTIME => self.read_clock(memory, ebx, ecx).map(done)?,
            number::NANOSLEEP => self.sleep(memory, ebx).map(done)?,
            _ => return Ok(None),
        }))
    }

    fn read(&mut self, memory: &mut Memory, descriptor: u32, address: u32, size: u32) -> Result<u32, Errno> {
        let size = usable_size(memory, address, size, WRITE)?;
        let mut total = 0;
        loop {
            let buffer = &mut self.buffer[..TRANSFER_SIZE.min(size - total)];
            let count = self.host.read(descriptor, buffer)?;
            memory.write(address + total as u32, &buffer[..count])?;
            total += count;
            if count < buffer.len() || total == size {
                return Ok(total as u32);
            }
        }
    }

    fn write(&mut self, memory: &mut Memory, descriptor: u32, address: u32, size: u32) -> Result<u32, Errno> {
        let size = usable_size(memory, address, size, READ)?;
        let mut total = 0;
        loop {
            let buffer = &mut self.buffer[..TRANSFER_SIZE.min(size - total)];
            memory.peek(address + total as u32, buffer);
            let count = self.host.write(descriptor, buffer)?;
            total += count;
            if count < buffer.len() || total == size {
                return Ok(total as u32);
            }
        }
    }

    fn seek(&mut self, descriptor: u32, offset: i32, origin: u32) -> Result<u32, Errno> {
        let position = match origin {
            0 if offset >= 0 => SeekFrom::Start(offset as u64),
            1 => SeekFrom::Current(offset.into()),
            2 => SeekFrom::End(offset.into()),
            _ => return Err(Errno::INVALID),
        };
        self.host.seek(descriptor, position)?.try_into().map_err(|_| Errno::OVERFLOW)
    }

    fn status(&mut self, memory: &mut Memory, path: u32, address: u32, follow_link: bool) -> Result<(), Errno> {
        let FileStatus { mode, size } = self.host.status(&path_at(memory, path)?, follow_link)?;
        let mut stat64 = [0; 24];
        (stat64[4], stat64[11], stat64[12]) = (mode, size as u32, (size >> 32) as u32);
        Ok(memory.write_words(address, &stat64)?)
    }

    fn control_terminal(&mut self, memory: &mut Memory, file: u32, request: u32, address: u32) -> Result<(), Errno> {
        let settings = self.host.terminal_settings(file)?;
        let characters_address = address.wrapping_add(17);
        match request {
            TCGETS => {
                memory.write_words(address, &[&settings.modes[..], &[0]].concat())?;
                Ok(memory.write(characters_address, &settings.control_characters)?)
            }
            TCSETS..=TCSETSF => {
                let mut settings = TerminalSettings { modes: memory.read_words(address)?, ..settings };
                memory.read(characters_address, &mut settings.control_characters)?;
                self.host.set_terminal_settings(file, settings)
            }
            TIOCGWINSZ => {
                let (rows, columns) = self.host.terminal_size(file)?;
                Ok(memory.write_words(address, &[u32::from(columns) << 16 | u32::from(rows), 0])?)
            }
            _ => Err(Errno::NOT_A_TERMINAL),
        }
    }

    fn time(&mut self, memory: &mut Memory, address: u32) -> Result<u32, Errno> {
        let seconds = self.host.now(Clock::Calendar).as_secs() as u32;
        if address != 0 {
            memory.write_words(address, &[seconds])?;
        }
        Ok(seconds)
    }

    /// The clocks of processor time count elapsed time here.
    fn read_clock(&mut self, memory: &mut Memory, clock: u32, address: u32) -> Result<(), Errno> {
        let time = self.host.now(match clock {
            0 | 5 => Clock::Calendar,
            1..=7 => Clock::Monotonic,
            _ => return Err(Errno::INVALID),
        });
        Ok(memory.write_words(address, &[time.as_secs() as u32, time.subsec_nanos()])?)
    }

    fn sleep(&mut self, memory: &mut Memory, address: u32) -> Result<(), Errno> {
        let [seconds @ ..0x8000_0000, nanoseconds @ ..1_000_000_000] = memory.read_words(address)? else {
            return Err(Errno::INVALID);
        };
        self.host.sleep(Duration::new(seconds.into(), nanoseconds));
        Ok(())
    }
}

/// How much of a buffer the program may use. As in Linux, only a bad first byte is an error.
fn usable_size(memory: &Memory, address: u32, size: u32, needed: u8) -> Result<usize, Errno> {
    match memory.check(address, size as usize, needed) {
        Ok(()) => Ok(size as usize),
        Err(violation) if violation.address == address => Err(Errno::BAD_ADDRESS),
        Err(violation) => Ok(violation.address.wrapping_sub(address) as usize),
    }
}

fn path_at(memory: &Memory, address: u32) -> Result<Vec<u8>, Errno> {
    let mut path = vec![0; usable_size(memory, address, PATH_MAX, READ)?];
    memory.peek(address, &mut path);
    let unterminated = if path.len() == PATH_MAX as usize { Errno::NAME_TOO_LONG } else { Errno::BAD_ADDRESS };
    path.truncate(memchr::memchr(0, &path).ok_or(unterminated)?);
    Ok(path)
}

fn open_mode(flags: u32, permissions: u32) -> OpenMode {
    let has = |flag| flags & flag != 0;
    OpenMode {
        read: flags & 3 != O_WRONLY,
        write: flags & 3 != 0,
        create: has(O_CREAT),
        exclusive: has(O_EXCL),
        truncate: has(O_TRUNC),
        append: has(O_APPEND),
        permissions: permissions & 0o7777,
    }
}
