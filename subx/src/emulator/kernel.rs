//! Linux's side of the machine: takes a trap, and serves the system call or raises the signal.

use std::time::Duration;

use super::address_space::{self, AddressSpace};
use super::cpu::{Cpu, EAX, EBX, ECX, EDI, EDX, ESI, Trap};
use super::files::{AT_FDCWD, Files, TO_REPLACE, TRANSFER_SIZE, open_mode};
use super::host::{Clock, Errno, Host, Target};
use super::memory::{Memory, Violation};
use super::signals::{LAST_SIGNAL, SIGPIPE, SIGSEGV, SIGSYS, Signal, Signals, Style};

const SIGNAL_SET_SIZE: u32 = 8;
const F_DUPFD: u32 = 0;
const F_DUPFD_CLOEXEC: u32 = 1030;

/// The system calls, by their numbers on i386.
mod number {
    pub const EXIT: u32 = 1;
    pub const READ: u32 = 3;
    pub const WRITE: u32 = 4;
    pub const OPEN: u32 = 5;
    pub const CLOSE: u32 = 6;
    pub const CREAT: u32 = 8;
    pub const UNLINK: u32 = 10;
    pub const CHDIR: u32 = 12;
    pub const TIME: u32 = 13;
    pub const CHMOD: u32 = 15;
    pub const LSEEK: u32 = 19;
    pub const GETPID: u32 = 20;
    pub const KILL: u32 = 37;
    pub const RENAME: u32 = 38;
    pub const MKDIR: u32 = 39;
    pub const RMDIR: u32 = 40;
    pub const DUP: u32 = 41;
    pub const BRK: u32 = 45;
    pub const IOCTL: u32 = 54;
    pub const SIGACTION: u32 = 67;
    pub const READLINK: u32 = 85;
    pub const MMAP: u32 = 90;
    pub const MUNMAP: u32 = 91;
    pub const FCHMOD: u32 = 94;
    pub const FSYNC: u32 = 118;
    pub const SIGRETURN: u32 = 119;
    pub const MPROTECT: u32 = 125;
    pub const LLSEEK: u32 = 140;
    pub const NANOSLEEP: u32 = 162;
    pub const MREMAP: u32 = 163;
    pub const POLL: u32 = 168;
    pub const RT_SIGRETURN: u32 = 173;
    pub const RT_SIGACTION: u32 = 174;
    pub const RT_SIGPROCMASK: u32 = 175;
    pub const GETCWD: u32 = 183;
    pub const SIGALTSTACK: u32 = 186;
    pub const MMAP2: u32 = 192;
    pub const STAT64: u32 = 195;
    pub const LSTAT64: u32 = 196;
    pub const FSTAT64: u32 = 197;
    pub const FCHOWN32: u32 = 207;
    pub const MINCORE: u32 = 218;
    pub const MADVISE: u32 = 219;
    pub const GETDENTS64: u32 = 220;
    pub const FCNTL64: u32 = 221;
    pub const EXIT_GROUP: u32 = 252;
    pub const CLOCK_GETTIME: u32 = 265;
    pub const STATX: u32 = 383;
    pub const CLOCK_GETTIME64: u32 = 403;
}

/// Why a program runs no further.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    Exit(u8),
    /// A fault that no handler took, and its signal.
    Fault(Trap, u8),
    UnknownSystemCall,
    /// A signal that was sent, and that no handler took.
    Signal(u8),
}

impl Stop {
    /// The status that a shell would show.
    pub fn status(self) -> u8 {
        match self {
            Stop::Exit(status) => status,
            Stop::Fault(_, signal) | Stop::Signal(signal) => 128 + signal,
            Stop::UnknownSystemCall => 128 + SIGSYS,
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

    /// Deals with the trap if there is one, and then with any signal that was sent.
    pub fn handle(&mut self, cpu: &mut Cpu, trap: Option<Trap>) -> Result<(), Stop> {
        match trap {
            Some(Trap::SystemCall) => self.system_call(cpu)?,
            Some(trap) => {
                let signal = Signal::for_fault(trap, cpu);
                // A handler would take the emulator's lack for the program's fault.
                if trap == Trap::Unsupported || !self.signals.deliver(cpu, signal) {
                    return Err(Stop::Fault(trap, signal.number));
                }
            }
            None => {}
        }
        if let Some(number) = self.host.take_signal() {
            self.signals.send(number);
        }
        self.signals.deliver_pending(cpu).map_or(Ok(()), |number| Err(Stop::Signal(number)))
    }

    fn system_call(&mut self, cpu: &mut Cpu) -> Result<(), Stop> {
        let result = match cpu.registers[EAX] {
            number::EXIT | number::EXIT_GROUP => return Err(Stop::Exit(cpu.registers[EBX] as u8)),
            number::SIGRETURN => return self.leave_handler(cpu, Style::Old),
            number::RT_SIGRETURN => return self.leave_handler(cpu, Style::Realtime),
            _ => self.serve(cpu).transpose().ok_or(Stop::UnknownSystemCall)?,
        };
        cpu.registers[EAX] = result.unwrap_or_else(|errno| errno.0.wrapping_neg());
        if result == Err(Errno::BROKEN_PIPE) {
            self.signals.send(SIGPIPE);
        }
        Ok(())
    }

    fn leave_handler(&mut self, cpu: &mut Cpu, style: Style) -> Result<(), Stop> {
        self.signals.resume(cpu, style).map_err(|violation| Stop::Fault(cpu.page_fault(violation), SIGSEGV))
    }

    /// Serves a call that returns to the program. Gives none for an unknown one.
    fn serve(&mut self, cpu: &mut Cpu) -> Result<Option<u32>, Errno> {
        let [call, ebx, ecx, edx, esi, edi] = [EAX, EBX, ECX, EDX, ESI, EDI].map(|register| cpu.registers[register]);
        let memory = &mut cpu.memory;
        let mut files = Files { host: self.host, memory, buffer: &mut self.buffer };
        if let Some(result) = serve_files(&mut files, call, [ebx, ecx, edx, esi, edi])? {
            return Ok(Some(result));
        }
        let done = |()| 0;
        Ok(Some(match call {
            number::BRK => self.address_space.set_break(memory, ebx),
            number::MMAP => {
                let arguments = memory.read_words(ebx)?;
                self.address_space.map(memory, arguments)?
            }
            number::MMAP2 => self.address_space.map(memory, [ebx, ecx, edx, esi])?,
            number::MPROTECT => self.address_space.protect(memory, ebx, ecx, edx).map(done)?,
            number::MINCORE => address_space::residence(memory, [ebx, ecx, edx]).map(done)?,
            number::MADVISE => address_space::advise(memory, [ebx, ecx, edx]).map(done)?,
            number::MREMAP => address_space::remap(memory, [ebx, ecx, edx, esi])?,
            number::MUNMAP => address_space::unmap(memory, ebx, ecx).map(done)?,

            number::RT_SIGACTION | number::RT_SIGPROCMASK if esi != SIGNAL_SET_SIZE => return Err(Errno::INVALID),
            number::SIGACTION => self.signals.set_action(memory, Style::Old, [ebx, ecx, edx]).map(done)?,
            number::RT_SIGACTION => self.signals.set_action(memory, Style::Realtime, [ebx, ecx, edx]).map(done)?,
            number::RT_SIGPROCMASK => self.signals.set_blocked(memory, [ebx, ecx, edx]).map(done)?,
            number::SIGALTSTACK => self.signals.set_stack(cpu, ebx, ecx).map(done)?,

            number::KILL if ebx == self.host.process_id() && (1..=LAST_SIGNAL).contains(&ecx) => {
                self.signals.send(ecx as u8);
                0
            }
            number::GETPID => self.host.process_id(),
            number::TIME => self.time(memory, ebx)?,
            number::CLOCK_GETTIME => {
                let time = self.read_clock(ebx)?;
                memory.write_words(ecx, &[time.as_secs() as u32, time.subsec_nanos()]).map(done)?
            }
            number::CLOCK_GETTIME64 => {
                let time = self.read_clock(ebx)?;
                let words = [time.as_secs() as u32, (time.as_secs() >> 32) as u32, time.subsec_nanos(), 0];
                memory.write_words(ecx, &words).map(done)?
            }
            number::NANOSLEEP => self.sleep(memory, ebx, ecx).map(done)?,
            _ => return Ok(None),
        }))
    }

    fn time(&mut self, memory: &mut Memory, address: u32) -> Result<u32, Errno> {
        let seconds = self.host.now(Clock::Calendar).as_secs() as u32;
        if address != 0 {
            memory.write_words(address, &[seconds])?;
        }
        Ok(seconds)
    }

    /// The clocks of processor time count elapsed time here.
    fn read_clock(&mut self, clock: u32) -> Result<Duration, Errno> {
        match clock {
            0 | 5 => Ok(self.host.now(Clock::Calendar)),
            1..=7 => Ok(self.host.now(Clock::Monotonic)),
            _ => Err(Errno::INVALID),
        }
    }

    fn sleep(&mut self, memory: &mut Memory, address: u32, rest_address: u32) -> Result<(), Errno> {
        let [seconds @ ..0x8000_0000, nanoseconds @ ..1_000_000_000] = memory.read_words(address)? else {
            return Err(Errno::INVALID);
        };
        let duration = Duration::new(seconds.into(), nanoseconds);
        let end = self.host.now(Clock::Monotonic) + duration;
        let outcome = self.host.wait(&mut [], Some(duration));
        if outcome.is_err() && rest_address != 0 {
            let rest = end.saturating_sub(self.host.now(Clock::Monotonic));
            memory.write_words(rest_address, &[rest.as_secs() as u32, rest.subsec_nanos()])?;
        }
        outcome
    }
}

/// Gives none for a call that is not about files, or that the emulator lacks.
fn serve_files(files: &mut Files, call: u32, arguments: [u32; 5]) -> Result<Option<u32>, Errno> {
    let [first, second, third, _, fifth] = arguments;
    let done = |()| 0;
    let unless_unchanged = |id: u32| (id != u32::MAX).then_some(id);
    Ok(Some(match call {
        number::READ => files.read(first, second, third)?,
        number::WRITE => files.write(first, second, third)?,
        number::OPEN | number::CREAT => {
            let mode = if call == number::OPEN { open_mode(second, third) } else { open_mode(TO_REPLACE, second) };
            let Some(mode) = mode else { return Ok(None) };
            files.host.open(&files.path_at(first)?, mode)?
        }
        number::CLOSE => files.host.close(first).map(done)?,
        number::DUP => files.host.duplicate(first, 0)?,
        number::FCNTL64 if matches!(second, F_DUPFD | F_DUPFD_CLOEXEC) => files.host.duplicate(first, third)?,
        number::LSEEK => {
            let position = files.seek(first, (second as i32).into(), third)?;
            i32::try_from(position).map_err(|_| Errno::OVERFLOW)? as u32
        }
        number::LLSEEK => files.seek_far(arguments).map(done)?,
        number::FSYNC => files.host.sync(first).map(done)?,
        number::POLL => files.poll(first, second, third)?,
        number::IOCTL => files.control_terminal(first, second, third).map(done)?,

        number::STAT64 => files.status(Target::Path(&files.path_at(first)?), second).map(done)?,
        number::LSTAT64 => files.status(Target::Link(&files.path_at(first)?), second).map(done)?,
        number::FSTAT64 => files.status(Target::Open(first), second).map(done)?,
        number::STATX if first == AT_FDCWD => files.extended_status(second, third, fifth).map(done)?,
        number::CHMOD => files.host.set_permissions(Target::Path(&files.path_at(first)?), second).map(done)?,
        number::FCHMOD => files.host.set_permissions(Target::Open(first), second).map(done)?,
        number::FCHOWN32 => files.host.set_owner(first, unless_unchanged(second), unless_unchanged(third)).map(done)?,

        number::UNLINK => files.host.unlink(&files.path_at(first)?).map(done)?,
        number::RENAME => files.host.rename(&files.path_at(first)?, &files.path_at(second)?).map(done)?,
        number::READLINK => files.read_link(first, second, third)?,
        number::GETDENTS64 => files.list(first, second, third)?,
        number::MKDIR => files.host.make_folder(&files.path_at(first)?, second).map(done)?,
        number::RMDIR => files.host.remove_folder(&files.path_at(first)?).map(done)?,
        number::GETCWD => files.current_folder(first, second)?,
        number::CHDIR => files.host.change_folder(&files.path_at(first)?).map(done)?,
        _ => return Ok(None),
    }))
}
