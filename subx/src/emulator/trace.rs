//! Watches a program one instruction at a time, and shows each with its source line and what it changed.

use std::collections::VecDeque;
use std::fmt::Write;

use super::blocks::decode_at;
use super::cpu::Cpu;
use super::host::Host;
use super::places::{Line, Places};
use crate::formats::executable::{ElfError, Executable};
use crate::x86::decode::Instruction;
use crate::x86::notation::{flag_names, hex_bytes, instruction_text};
use crate::x86::{self, FLOAT_REGISTERS, REGISTERS};

/// Deeper calls are indented no further, and show their depth as a number.
const DEEPEST_INDENT: usize = 24;

/// Of a longer write, only the start is shown.
const BYTES_SHOWN: usize = 16;

/// Which instructions a trace shows.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Only those of this function.
    pub function: Option<String>,
    /// Only those from when the program first reaches this label.
    pub from: Option<String>,
    /// Only this many, leading up to the first fault or else to the end.
    pub last: Option<usize>,
}

#[derive(Clone, Copy)]
struct Registers {
    general: [u32; 8],
    xmm: [[u32; 4]; 8],
    flags: u32,
}

impl Registers {
    fn of(cpu: &Cpu) -> Self {
        Registers {
            general: std::array::from_fn(|number| cpu.registers[number]),
            xmm: cpu.xmm,
            flags: cpu.flags.bits(),
        }
    }
}

enum Change {
    Register(usize, u32),
    Xmm(usize, [u32; 4]),
    Flags { changed: u32, now: u32 },
    Memory { address: u32, size: usize, start: [u8; BYTES_SHOWN] },
}

struct Event {
    address: u32,
    depth: usize,
    instruction: Option<Instruction>,
    changes: Vec<Change>,
    faulted: bool,
}

pub struct Tracer<'a> {
    wanted: &'a Trace,
    places: Places<'a>,
    /// The instruction that is running, and the registers before it.
    current: Option<(Event, Registers)>,
    held_back: VecDeque<Event>,
    last_line: Option<Line>,
    /// The address at which the trace starts.
    start: Option<u32>,
    /// Set once nothing more will be shown.
    pub finished: bool,
}

impl<'a> Tracer<'a> {
    pub fn new(wanted: &'a Trace, executable: &'a Executable<'a>) -> Result<Self, ElfError> {
        let places = Places::new(executable);
        let why = if executable.symbols.is_empty() { ", because it has no symbols" } else { "" };
        if let Some(name) = wanted.function.as_ref().filter(|name| !places.has_function(name)) {
            return Err(ElfError(format!("the program has no function `{name}` to trace{why}")));
        }
        let address_of = |name: &String| {
            let symbol = executable.symbols.iter().find(|symbol| symbol.name == name.as_bytes());
            symbol
                .map(|it| it.address)
                .ok_or_else(|| ElfError(format!("the program has no label `{name}` to trace from{why}")))
        };
        let start = wanted.from.as_ref().map(address_of).transpose()?;
        Ok(Tracer {
            wanted,
            places,
            current: None,
            held_back: VecDeque::new(),
            last_line: None,
            start,
            finished: false,
        })
    }

    pub fn before_step(&mut self, cpu: &mut Cpu) {
        cpu.memory.journal.get_or_insert_default().clear();
        self.start.take_if(|start| *start == cpu.eip);
        let is_in_function = |name: &String| self.places.function(cpu.eip) == Some(name.as_bytes());
        if self.start.is_none() && self.wanted.function.as_ref().is_none_or(is_in_function) {
            let (address, depth, instruction) = (cpu.eip, cpu.calls.len(), decode_at(cpu, cpu.eip).ok());
            let event = Event { address, depth, instruction, changes: Vec::new(), faulted: false };
            self.current = Some((event, Registers::of(cpu)));
        }
    }

    /// Returns false if nobody is reading the trace.
    pub fn after_step(&mut self, cpu: &Cpu, faulted: bool, host: &mut dyn Host) -> bool {
        if let Some((event, before)) = self.current.take() {
            let changes = if faulted { Vec::new() } else { changes_since(before, cpu) };
            self.held_back.push_back(Event { changes, faulted, ..event });
        }
        let Some(limit) = self.wanted.last else { return self.show(host) };
        if self.held_back.len() > limit {
            self.held_back.pop_front();
        }
        self.finished = faulted;
        true
    }

    /// Shows all that has been held back. Returns false if nobody is reading it.
    pub fn show(&mut self, host: &mut dyn Host) -> bool {
        while let Some(event) = self.held_back.pop_front() {
            let text = self.describe(&event, host);
            if !host.report(&text) {
                return false;
            }
        }
        true
    }

    fn describe(&mut self, event: &Event, host: &mut dyn Host) -> String {
        let mut indent = "  ".repeat(event.depth.min(DEEPEST_INDENT));
        if event.depth > DEEPEST_INDENT {
            let _ = write!(indent, "({}) ", event.depth);
        }
        let mut text = String::new();
        let line = self.places.line(event.address);
        let is_new_line = std::mem::replace(&mut self.last_line, line) != line;
        if let Some(source) = line.filter(|_| is_new_line).and_then(|line| self.places.text_of(line, host)) {
            let _ = writeln!(text, "{indent}# {source}");
        }
        let place = match (line, self.places.function(event.address)) {
            (Some(line), _) => format!("{} ", self.places.name_of(line)),
            (None, Some(function)) => format!("{} ", String::from_utf8_lossy(function)),
            (None, None) => String::new(),
        };
        let instruction = event.instruction.as_ref().map_or_else(
            || "(no instruction)".to_owned(),
            |instruction| instruction_text(instruction, event.address, &|address| self.places.label(address)),
        );
        let _ = write!(text, "{indent}{place}{:08x}  {instruction:<44} ", event.address);
        event.changes.iter().for_each(|change| write_change(&mut text, change));
        text.push_str(if event.faulted { " FAULT" } else { "" });
        text.trim_end().to_owned() + "\n"
    }
}

fn changes_since(before: Registers, cpu: &Cpu) -> Vec<Change> {
    let after = Registers::of(cpu);
    let general = (0..8).filter(|&number| before.general[number] != after.general[number]);
    let xmm = (0..8).filter(|&number| before.xmm[number] != after.xmm[number]);
    let mut changes: Vec<_> = general.map(|number| Change::Register(number, after.general[number])).collect();
    changes.extend(xmm.map(|number| Change::Xmm(number, after.xmm[number])));
    for &(address, size) in cpu.memory.journal.iter().flatten() {
        let mut start = [0; BYTES_SHOWN];
        cpu.memory.peek(address, &mut start);
        changes.push(Change::Memory { address, size, start });
    }
    if before.flags != after.flags {
        changes.push(Change::Flags { changed: before.flags ^ after.flags, now: after.flags });
    }
    changes
}

fn write_change(text: &mut String, change: &Change) {
    let _ = match *change {
        Change::Register(number, value) => write!(text, " {}={value:#x}", REGISTERS[number]),
        Change::Xmm(number, [low, 0, 0, 0]) => write!(text, " {}={:?}", FLOAT_REGISTERS[number], f32::from_bits(low)),
        Change::Xmm(number, lanes) => write!(text, " {}={:?}", FLOAT_REGISTERS[number], lanes.map(f32::from_bits)),
        Change::Memory { address, size: 4, start: [a, b, c, d, ..] } => {
            write!(text, " *{address:#x}={:#x}", u32::from_le_bytes([a, b, c, d]))
        }
        Change::Memory { address, size, start } => match start.get(..size) {
            Some(bytes) => write!(text, " *{address:#x}=[{}]", hex_bytes(bytes)),
            None => write!(text, " *{address:#x}=[{} ... {size} bytes]", hex_bytes(&start)),
        },
        Change::Flags { changed, now } => [(now, 1), (!now, 0)].into_iter().try_for_each(|(flags, value)| {
            let names = flag_names(x86::Flags((changed & flags) as u16));
            names.iter().try_for_each(|name| write!(text, " {name}={value}"))
        }),
    };
}
