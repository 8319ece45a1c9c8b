//! Runs an i386 Linux executable on any host: takes the file and a [`Host`], and returns the exit status.
//!
//! A program that keeps to the instruction table and to the system calls in `kernel` behaves as it does natively, signal
//! handlers included. Where Linux would kill it, the host gets a report instead.

mod address_space;
mod blocks;
mod cpu;
mod execute;
mod files;
mod flags;
mod float;
mod host;
mod kernel;
mod memory;
mod places;
mod rare;
mod report;
mod segments;
mod signals;
mod specialize;
mod step;
mod strings;
mod trace;
mod vector;

pub use host::{Clock, Errno, FileStatus, FolderEntry, Host, OpenMode, Readiness, Target, TerminalSettings};
pub use kernel::Stop;
pub use places::Places;
pub use trace::Trace;

use address_space::AddressSpace;
use blocks::{Blocks, LONGEST_BLOCK};
use cpu::{Cpu, Trap};
use kernel::Kernel;
use signals::SIGINT;
use trace::Tracer;

use crate::formats::executable::{ElfError, Executable};

/// Signals from outside are looked for after this many blocks, and after each trap.
const BLOCKS_BETWEEN_SIGNALS: u32 = 1 << 14;
/// After Ctrl-C a program runs this many more instructions, to show what it was doing.
const STEPS_AFTER_INTERRUPT: usize = 16;

/// How a program is started.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The first is the program's name.
    pub arguments: Vec<Vec<u8>>,
    /// Each is `NAME=VALUE`.
    pub environment: Vec<Vec<u8>>,
    pub trace: Option<Trace>,
}

/// Runs a program to its end.
pub fn run(file: &'static [u8], launch: &Launch, host: &mut dyn Host) -> Result<Stop, ElfError> {
    let executable = Executable::read(file)?;
    let mut cpu = Cpu::new();
    let address_space = AddressSpace::load(&mut cpu, file, &executable)?;
    address_space::push_arguments(&mut cpu, &launch.arguments, &launch.environment)?;
    let tracer = launch.trace.as_ref().map(|trace| Tracer::new(trace, &executable)).transpose()?;
    let mut kernel = Kernel::new(host, address_space, &mut cpu.memory);

    let stop = tracer.and_then(|tracer| run_traced(&mut cpu, &mut kernel, tracer).err());
    let stop = stop.unwrap_or_else(|| run_freely(&mut cpu, &mut kernel));
    if matches!(stop, Stop::Signal(SIGINT)) && launch.trace.is_none() {
        show_last_steps(&mut cpu, Tracer::new(&Trace::default(), &executable)?, host);
    }
    if let Some(report) = report::describe_stop(stop, &cpu, &executable, host) {
        host.report(&report);
    }
    Ok(stop)
}

fn run_freely(cpu: &mut Cpu, kernel: &mut Kernel) -> Stop {
    let mut blocks = Blocks::new(LONGEST_BLOCK);
    loop {
        let trap = (0..BLOCKS_BETWEEN_SIGNALS).find_map(|_| blocks.run_one(cpu).err());
        if let Err(stop) = kernel.handle(cpu, trap) {
            return stop;
        }
        blocks.forget_changed_code(cpu);
    }
}

/// Stops before a system call, so that nothing outside the program changes any more.
fn show_last_steps(cpu: &mut Cpu, mut tracer: Tracer, host: &mut dyn Host) {
    let mut blocks = Blocks::new(1);
    cpu.memory.start_journal();
    for _ in 0..STEPS_AFTER_INTERRUPT {
        let address = cpu.eip;
        tracer.before_step(cpu);
        if blocks.run_one(cpu).is_err() {
            cpu.eip = address;
            break;
        }
        tracer.after_step(cpu, false, host);
    }
}

/// Runs until the program stops or the trace is complete.
fn run_traced(cpu: &mut Cpu, kernel: &mut Kernel, mut tracer: Tracer) -> Result<(), Stop> {
    let mut blocks = Blocks::new(1);
    let mut state = Ok(());
    cpu.memory.start_journal();
    while state.is_ok() && !tracer.finished {
        tracer.before_step(cpu);
        let trap = blocks.run_one(cpu).err();
        state = kernel.handle(cpu, trap);
        blocks.forget_changed_code(cpu);
        if !tracer.after_step(cpu, trap.is_some_and(|trap| trap != Trap::SystemCall), kernel.host) {
            return Err(Stop::Signal(signals::SIGPIPE));
        }
    }
    tracer.show(kernel.host);
    cpu.memory.journal = None;
    state
}
