//! Takes a program that has stopped, and words the report: what happened and where, the registers, and the calls.

use std::fmt::Write;

use super::blocks::decode_at;
use super::cpu::{Cpu, EAX, ESP, Trap};
use super::host::Host;
use super::kernel::Stop;
use super::memory::protection::{EXECUTE, WRITE};
use super::memory::{PAGE_SIZE, Violation};
use super::places::Places;
use super::signals::SIGINT;
use crate::formats::executable::Executable;
use crate::x86::notation::{flag_names, hex_bytes, instruction_text};
use crate::x86::{self, FLOAT_REGISTERS, Op, REGISTERS, Row};

/// Of a longer chain of calls, only this many lines at each end are shown.
const CALLS_AT_EACH_END: usize = 16;

/// Gives none for the ends that a shell would not remark on either.
pub fn describe_stop(stop: Stop, cpu: &Cpu, executable: &Executable, host: &mut dyn Host) -> Option<String> {
    let (problem, address) = match stop {
        Stop::Signal(SIGINT) => ("interrupted".to_owned(), cpu.eip),
        Stop::Exit(_) | Stop::Signal(_) => return None,
        Stop::UnknownSystemCall => (format!("unknown system call {}", cpu.registers[EAX]), cpu.eip.wrapping_sub(2)),
        Stop::Fault(Trap::Breakpoint, _) => ("breakpoint".to_owned(), cpu.eip.wrapping_sub(1)),
        Stop::Fault(trap, _) => (describe_fault(trap, cpu), cpu.eip),
    };
    let mut places = Places::new(executable);
    let mut text = format!("error: {problem}\n  at {}\n", places.describe(address));
    if let Some(source) = places.line(address).and_then(|line| places.text_of(line, host)) {
        let _ = writeln!(text, "    source       {source}");
    }
    if let Ok(instruction) = decode_at(cpu, address) {
        let _ = writeln!(text, "    instruction  {}", instruction_text(&instruction, address, &|it| places.label(it)));
    }
    write_calls(&mut text, cpu, &places);
    write_registers(&mut text, cpu);
    Some(text)
}

fn describe_fault(trap: Trap, cpu: &Cpu) -> String {
    let row = decode_at(cpu, cpu.eip).map(|instruction| instruction.row);
    let op = row.map(|row| row.op);
    match trap {
        Trap::Unsupported => format!("the emulator cannot run this `{}`", row.map(Row::mnemonic).unwrap_or_default()),
        Trap::Overflow => "the program trapped on an overflow".to_owned(),
        Trap::OutOfBounds => "a number is out of its bounds".to_owned(),
        Trap::PageFault => describe_violation(cpu),
        Trap::DivideError => "division by zero, or a quotient too large for eax".to_owned(),
        Trap::Misaligned => "wild access: the operand's address is not a multiple of 16".to_owned(),
        Trap::BadOpcode if matches!(op, Ok(Op::Ud2)) => "bad opcode: the program reached a trap instruction".to_owned(),
        Trap::BadOpcode => {
            format!("bad opcode: no instruction of SubX starts {}", hex_bytes(cpu.memory.fetch(cpu.eip, &mut [0; 4])))
        }
        Trap::Privileged | Trap::SystemCall | Trap::Breakpoint => {
            "bad opcode: Linux does not let a program run this instruction".to_owned()
        }
    }
}

fn describe_violation(cpu: &Cpu) -> String {
    let Violation { address, needed } = cpu.violation;
    let (access, lacking) = match needed {
        WRITE => ("write to", "writable"),
        EXECUTE => ("jump to", "executable"),
        _ => ("read of", "readable"),
    };
    let is_mapped = cpu.memory.is_mapped(address);
    let likely_cause = match address {
        _ if is_mapped => "",
        ..PAGE_SIZE => " (a null pointer?)",
        _ if !cpu.calls.is_empty() && address.abs_diff(cpu.registers[ESP]) < PAGE_SIZE => " (a stack overflow?)",
        _ => "",
    };
    format!(
        "wild access: {access} {address:#010x}, which is not {}{likely_cause}",
        if is_mapped { lacking } else { "mapped" }
    )
}

fn write_calls(text: &mut String, cpu: &Cpu, places: &Places) {
    let runs: Vec<_> = cpu.calls.chunk_by(|outer, inner| outer.site == inner.site).rev().collect();
    let hidden = CALLS_AT_EACH_END..runs.len().saturating_sub(CALLS_AT_EACH_END);
    for (position, run) in runs.iter().enumerate() {
        if !hidden.contains(&position) {
            let times = if run.len() > 1 { format!(", {} times", run.len()) } else { String::new() };
            let _ = writeln!(text, "  called from {}{times}", places.describe(run[0].site));
        } else if position == hidden.start {
            let _ =
                writeln!(text, "  ... {} more calls", runs[hidden.clone()].iter().map(|run| run.len()).sum::<usize>());
        }
    }
}

fn write_registers(text: &mut String, cpu: &Cpu) {
    text.push_str("registers:\n");
    for (names, values) in REGISTERS.chunks(4).zip(cpu.registers.chunks(4)) {
        text.extend(names.iter().zip(values).map(|(name, value)| format!("  {name}={value:#010x}")));
        text.push('\n');
    }
    for (name, [low, ..]) in FLOAT_REGISTERS.iter().zip(cpu.xmm).filter(|(_, lanes)| lanes[0] != 0) {
        let _ = writeln!(text, "  {name}={:?}", f32::from_bits(low));
    }
    let _ = writeln!(text, "  flags: {}", flag_names(x86::Flags(cpu.flags.bits() as u16)).join(" "));
}
