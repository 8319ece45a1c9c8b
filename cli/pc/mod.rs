//! Runs a program for a bare PC in QEMU.

pub mod machine;
pub mod serial;

use crate::files::output;
use crate::files::replace::Kind;
use crate::flags::MachineFlags;
use crate::job::Job;
use crate::report::printable_lines;
use crate::status::Reported;
use crate::system::child;
use anyhow::{Context, Result, bail};
use machine::{Machine, Setup};
use serial::{Event, Output};
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::Command;
use subx::Flavour;

/// `gdb_arguments` count only with `--gdb`.
pub fn run(job: &Job, flags: &MachineFlags, gdb_arguments: &[OsString]) -> Result<()> {
    for destination in [&flags.screenshot, &flags.disk].into_iter().flatten() {
        output::protect_sources(destination, &job.inputs)?;
    }
    let image = job.executable(Flavour::Default, None)?;
    let has_window = flags.screenshot.is_none() && machine::can_show_window()?;
    let mut machine =
        Machine::start(&image, &Setup { disk: flags.disk.as_deref(), has_window, waits_for_gdb: flags.gdb })?;
    if flags.gdb {
        return debug(job, machine, gdb_arguments);
    }
    let has_failed = relay(&machine, has_window)?;
    match &flags.screenshot {
        Some(path) => output::write_binary(path, &machine.take_screenshot()?, Kind::Plain)?,
        None if has_window => machine.require_clean_end()?,
        None => show(Output::Stderr, b"note: QEMU cannot open a window here; `--screenshot PNG` saves the screen\n")?,
    }
    if has_failed { Err(Reported.into()) } else { Ok(()) }
}

/// Shows what the program writes, and tells whether it has failed. With a window this lasts until that is closed, and
/// otherwise until the program ends or waits for input.
fn relay(machine: &Machine, has_window: bool) -> Result<bool> {
    let mut has_failed = false;
    for event in machine.events() {
        has_failed |= event == Event::Failed;
        match event {
            Event::Text(output, text) => show(output, &text)?,
            Event::Waiting | Event::Ended | Event::Failed if !has_window => return Ok(has_failed),
            _ => {}
        }
    }
    if has_window { Ok(has_failed) } else { Err(machine.why_stopped()) }
}

fn show(output: Output, text: &[u8]) -> Result<()> {
    match output {
        Output::Stdout => output::print(text),
        Output::Stderr => Ok(io::stderr().write_all(printable_lines(&String::from_utf8_lossy(text)).as_bytes())?),
    }
}

fn debug(job: &Job, machine: Machine, arguments: &[OsString]) -> Result<()> {
    let symbols = machine.folder().join("symbols");
    std::fs::write(&symbols, job.symbols()?)?;
    let mut target = OsString::from("target remote ");
    target.push(machine.gdb_socket()?);
    let mut gdb = Command::new(which::which("gdb").context("`--gdb` needs gdb; on Debian, `apt install gdb`")?);
    gdb.args(["-q", "-ex"]).arg(target).args(arguments).arg(symbols);
    let status = machine.with_events(
        |event| {
            if let Event::Text(output, text) = event {
                // gdb goes on being useful when nobody reads this.
                let _ = show(output, &text);
            }
        },
        || child::run_in_our_stead(gdb),
    )?;
    if !status.success() {
        bail!("gdb has failed: {status}");
    }
    Ok(())
}
