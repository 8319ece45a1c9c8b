//! Signal handlers: installing them, entering them with the frame that Linux builds, and returning from them.

use super::address_space::KERNEL_CODE;
use super::cpu::{Call, Cpu, EAX, ECX, EDX, ESP, Trap};
use super::flags::FlagsRegister;
use super::host::Errno;
use super::memory::protection::{EXECUTE, WRITE};
use super::memory::{Memory, PAGE_SIZE, Violation, pages_of};

pub const SIGINT: u8 = 2;
const SIGILL: u8 = 4;
const SIGTRAP: u8 = 5;
const SIGFPE: u8 = 8;
const SIGKILL: u8 = 9;
pub const SIGSEGV: u8 = 11;
pub const SIGPIPE: u8 = 13;
const SIGSTOP: u8 = 19;
pub const SIGSYS: u8 = 31;
pub const LAST_SIGNAL: u32 = 64;
/// SIGCHLD, SIGCONT, those that would stop the program, SIGURG and SIGWINCH.
const HARMLESS: [u8; 8] = [17, 18, SIGSTOP, 20, 21, 22, 23, 28];

const SIG_DFL: u32 = 0;
const SIG_IGN: u32 = 1;

const SA_SIGINFO: u32 = 4;
const SA_RESTORER: u32 = 0x0400_0000;
const SA_ONSTACK: u32 = 0x0800_0000;
const SA_NODEFER: u32 = 0x4000_0000;
const SA_RESETHAND: u32 = 0x8000_0000;

const SS_ONSTACK: u32 = 1;
const SS_DISABLE: u32 = 2;
const MINSIGSTKSZ: u32 = 2048;

/// The code at `KERNEL_CODE`: `rt_sigreturn`, and then `sigreturn` after popping the signal's number.
const RETURN_CODE: [[u8; 8]; 2] = [[0xb8, 173, 0, 0, 0, 0xcd, 0x80, 0x90], [0x58, 0xb8, 119, 0, 0, 0, 0xcd, 0x80]];

/// Positions in `struct sigcontext`, in words. The registers are in reverse order.
mod context {
    pub const EAX: usize = 11;
    pub const TRAP_NUMBER: usize = 12;
    pub const ERROR_CODE: usize = 13;
    pub const EIP: usize = 14;
    pub const EFLAGS: usize = 16;
    pub const ESP_AT_SIGNAL: usize = 17;
    pub const FLOAT_STATE: usize = 19;
    pub const BLOCKED: usize = 20;
    pub const FAULT_ADDRESS: usize = 21;
    pub const WORDS: usize = 22;
    /// ds, es, cs and ss, as a 64-bit kernel sets them.
    pub const SELECTORS: [(usize, u32); 4] = [(2, 0x2b), (3, 0x2b), (15, 0x23), (18, 0x2b)];
}

/// `struct _fpstate`, in bytes.
const FLOAT_STATE_SIZE: u32 = 624;
const FLOAT_STATE_XMM: u32 = 272;

/// The two kinds of frame, and the two forms of `sigaction`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Old,
    Realtime,
}

impl Style {
    /// Where a frame holds its context and the upper half of the blocked set, and its size; all in words.
    fn layout(self) -> (usize, usize, usize) {
        match self {
            Style::Old => (2, 180, 183),
            Style::Realtime => (41, 64, 67),
        }
    }
}

/// Where a realtime frame holds its `siginfo_t` and its `ucontext_t`, in words.
const INFO: usize = 4;
const UCONTEXT: usize = 36;

/// A signal, with what Linux tells a handler about it.
#[derive(Clone, Copy, Default)]
pub struct Signal {
    pub number: u8,
    code: u32,
    address: u32,
    trap_number: u32,
    error_code: u32,
}

impl Signal {
    pub fn sent(number: u8) -> Self {
        Signal { number, ..Signal::default() }
    }

    pub fn for_fault(trap: Trap, cpu: &Cpu) -> Self {
        const SI_KERNEL: u32 = 0x80;
        let signal = |number, code, address, trap_number| Signal { number, code, address, trap_number, error_code: 0 };
        match trap {
            Trap::DivideError => signal(SIGFPE, 1, cpu.eip, 0),
            Trap::Breakpoint => signal(SIGTRAP, SI_KERNEL, 0, 3),
            Trap::Overflow => signal(SIGSEGV, SI_KERNEL, 0, 4),
            Trap::OutOfBounds => signal(SIGSEGV, SI_KERNEL, 0, 5),
            Trap::BadOpcode | Trap::Unsupported => signal(SIGILL, 2, cpu.eip, 6),
            Trap::Privileged | Trap::Misaligned | Trap::SystemCall => signal(SIGSEGV, SI_KERNEL, 0, 13),
            Trap::PageFault => {
                let Violation { address, needed } = cpu.violation;
                let mapped = u32::from(cpu.memory.is_mapped(address));
                let error_code = mapped | u32::from(needed == WRITE) << 1 | 4 | u32::from(needed == EXECUTE) << 4;
                Signal { error_code, ..signal(SIGSEGV, 1 + mapped, address, 14) }
            }
        }
    }

    fn bit(self) -> u64 {
        1 << (self.number - 1)
    }
}

#[derive(Clone, Copy, Default)]
struct Action {
    handler: u32,
    flags: u32,
    restorer: u32,
    blocked: u64,
}

pub struct Signals {
    actions: [Action; 65],
    blocked: u64,
    /// Those that were sent, and wait for their turn.
    pending: u64,
    stack_start: u32,
    stack_size: u32,
}

fn joined(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn halves(set: u64) -> [u32; 2] {
    [set as u32, (set >> 32) as u32]
}

impl Signals {
    pub fn new(memory: &mut Memory) -> Self {
        memory.map(pages_of(KERNEL_CODE, PAGE_SIZE).expect("the page is inside the address space"), EXECUTE);
        memory.poke(KERNEL_CODE, RETURN_CODE.as_flattened());
        Signals { actions: [Action::default(); 65], blocked: 0, pending: 0, stack_start: 0, stack_size: 0 }
    }

    /// `sigaction` and `rt_sigaction`.
    pub fn set_action(&mut self, memory: &mut Memory, style: Style, [number, new, old]: [u32; 3]) -> Result<(), Errno> {
        if !(1..=LAST_SIGNAL).contains(&number) || new != 0 && [SIGKILL, SIGSTOP].contains(&(number as u8)) {
            return Err(Errno::INVALID);
        }
        let action = &mut self.actions[number as usize];
        let Action { handler, flags, restorer, blocked } = *action;
        if new != 0 && style == Style::Old {
            let [handler, blocked, flags, restorer] = memory.read_words(new)?;
            *action = Action { handler, flags, restorer, blocked: blocked.into() };
        } else if new != 0 {
            let [handler, flags, restorer, low, high] = memory.read_words(new)?;
            *action = Action { handler, flags, restorer, blocked: joined(low, high) };
        }
        let [low, high] = halves(blocked);
        match style {
            _ if old == 0 => {}
            Style::Old => memory.write_words(old, &[handler, low, flags, restorer])?,
            Style::Realtime => memory.write_words(old, &[handler, flags, restorer, low, high])?,
        }
        Ok(())
    }

    /// `rt_sigprocmask`.
    pub fn set_blocked(&mut self, memory: &mut Memory, [how, new, old]: [u32; 3]) -> Result<(), Errno> {
        let before = self.blocked;
        if new != 0 {
            let [low, high] = memory.read_words(new)?;
            let set = joined(low, high);
            self.blocked = *[before | set, before & !set, set].get(how as usize).ok_or(Errno::INVALID)?;
        }
        if old != 0 {
            memory.write_words(old, &halves(before))?;
        }
        Ok(())
    }

    /// `sigaltstack`.
    pub fn set_stack(&mut self, cpu: &mut Cpu, new: u32, old: u32) -> Result<(), Errno> {
        let before = self.describe_stack(cpu.registers[ESP]);
        if new != 0 {
            (self.stack_start, self.stack_size) = match cpu.memory.read_words(new)? {
                _ if self.is_on_stack(cpu.registers[ESP]) => return Err(Errno::NOT_PERMITTED),
                [_, SS_DISABLE, _] => (0, 0),
                [_, 0 | SS_ONSTACK, ..MINSIGSTKSZ] => return Err(Errno::NO_MEMORY),
                [start, 0 | SS_ONSTACK, size] => (start, size),
                _ => return Err(Errno::INVALID),
            };
        }
        if old != 0 {
            cpu.memory.write_words(old, &before)?;
        }
        Ok(())
    }

    fn is_on_stack(&self, esp: u32) -> bool {
        esp > self.stack_start && esp - self.stack_start <= self.stack_size
    }

    fn describe_stack(&self, esp: u32) -> [u32; 3] {
        let state = if self.stack_size == 0 { SS_DISABLE } else { u32::from(self.is_on_stack(esp)) };
        [self.stack_start, state, self.stack_size]
    }

    pub fn send(&mut self, number: u8) {
        self.pending |= Signal::sent(number).bit();
    }

    /// Enters the handler of each signal that was sent and is not blocked. Gives the first that is fatal.
    pub fn deliver_pending(&mut self, cpu: &mut Cpu) -> Option<u8> {
        while self.pending & !self.blocked != 0 {
            let signal = Signal::sent((self.pending & !self.blocked).trailing_zeros() as u8 + 1);
            self.pending &= !signal.bit();
            if !self.is_ignored(signal) && !self.deliver(cpu, signal) && !HARMLESS.contains(&signal.number) {
                return Some(signal.number);
            }
        }
        None
    }

    fn is_ignored(&self, signal: Signal) -> bool {
        self.actions[usize::from(signal.number)].handler == SIG_IGN || self.blocked & signal.bit() != 0
    }

    /// Enters the signal's handler. Returns false, with the registers unchanged, when the signal is fatal.
    pub fn deliver(&mut self, cpu: &mut Cpu, signal: Signal) -> bool {
        let action = self.actions[usize::from(signal.number)];
        if action.handler == SIG_DFL || self.is_ignored(signal) {
            return false;
        }
        let style = if action.flags & SA_SIGINFO == 0 { Style::Old } else { Style::Realtime };
        let Some(frame) = self.push_frame(cpu, signal, action, style) else { return false };

        cpu.calls.push(Call { site: cpu.eip, return_address: cpu.eip, slot: frame });
        cpu.eip = action.handler;
        cpu.registers[ESP] = frame;
        cpu.registers[EAX] = signal.number.into();
        [cpu.registers[EDX], cpu.registers[ECX]] = match style {
            Style::Old => [0, 0],
            Style::Realtime => [INFO, UCONTEXT].map(|word| frame + 4 * word as u32),
        };
        cpu.xmm = Default::default();
        cpu.flags.direction = false;
        self.blocked |= action.blocked | if action.flags & SA_NODEFER == 0 { signal.bit() } else { 0 };
        if action.flags & SA_RESETHAND != 0 {
            self.actions[usize::from(signal.number)].handler = SIG_DFL;
        }
        true
    }

    fn push_frame(&self, cpu: &mut Cpu, signal: Signal, action: Action, style: Style) -> Option<u32> {
        let (context_at, blocked_at, size) = style.layout();
        let esp = cpu.registers[ESP];
        let switches = action.flags & SA_ONSTACK != 0 && self.stack_size != 0 && !self.is_on_stack(esp);
        let top = if switches { self.stack_start.checked_add(self.stack_size)? } else { esp };
        let float_state = top.checked_sub(FLOAT_STATE_SIZE)? & !15;
        let frame = (float_state.checked_sub(4 * size as u32)? & !15).checked_sub(4)?;
        if (switches || self.is_on_stack(esp)) && !self.is_on_stack(frame) {
            return None;
        }

        let mut words = vec![0; size];
        let kernel_restorer = if style == Style::Realtime { KERNEL_CODE } else { KERNEL_CODE + 8 };
        words[0] = if action.flags & SA_RESTORER == 0 { kernel_restorer } else { action.restorer };
        words[1] = signal.number.into();
        words[context_at..][..context::WORDS].copy_from_slice(&self.context(cpu, signal, float_state));
        words[blocked_at] = halves(self.blocked)[1];
        if style == Style::Realtime {
            [words[2], words[3]] = [INFO, UCONTEXT].map(|word| frame + 4 * word as u32);
            words[INFO..][..4].copy_from_slice(&[signal.number.into(), 0, signal.code, signal.address]);
            words[UCONTEXT + 2..][..3].copy_from_slice(&self.describe_stack(esp));
            words[blocked_at - 1] = halves(self.blocked)[0];
        }
        cpu.memory.write_words(float_state + FLOAT_STATE_XMM, cpu.xmm.as_flattened()).ok()?;
        cpu.memory.write_words(frame, &words).ok()?;
        Some(frame)
    }

    fn context(&self, cpu: &Cpu, signal: Signal, float_state: u32) -> [u32; context::WORDS] {
        let mut words = [0; context::WORDS];
        for register in 0..8 {
            words[context::EAX - register] = cpu.registers[register];
        }
        for (position, selector) in context::SELECTORS {
            words[position] = selector;
        }
        words[context::TRAP_NUMBER] = signal.trap_number;
        words[context::ERROR_CODE] = signal.error_code;
        words[context::EIP] = cpu.eip;
        words[context::EFLAGS] = cpu.flags.bits();
        words[context::ESP_AT_SIGNAL] = cpu.registers[ESP];
        words[context::FLOAT_STATE] = float_state;
        words[context::BLOCKED] = halves(self.blocked)[0];
        words[context::FAULT_ADDRESS] = cpu.violation.address;
        words
    }

    /// `sigreturn` and `rt_sigreturn`: resumes from the context in the frame, which the handler may have changed.
    pub fn resume(&mut self, cpu: &mut Cpu, style: Style) -> Result<(), Violation> {
        let (context_at, blocked_at, _) = style.layout();
        let frame = cpu.registers[ESP].wrapping_sub(if style == Style::Old { 8 } else { 4 });
        let address_of = |word: usize| frame.wrapping_add(4 * word as u32);
        let words: [u32; context::WORDS] = cpu.memory.read_words(address_of(context_at))?;
        let [low, high] = cpu.memory.read_words(address_of(blocked_at - 1))?;
        self.blocked = joined(if style == Style::Old { words[context::BLOCKED] } else { low }, high);
        if words[context::FLOAT_STATE] != 0 {
            let xmm: [u32; 32] = cpu.memory.read_words(words[context::FLOAT_STATE].wrapping_add(FLOAT_STATE_XMM))?;
            cpu.xmm.as_flattened_mut().copy_from_slice(&xmm);
        }
        for register in 0..8 {
            cpu.registers[register] = words[context::EAX - register];
        }
        cpu.eip = words[context::EIP];
        cpu.flags = FlagsRegister::from_bits(words[context::EFLAGS]);
        Ok(())
    }
}
