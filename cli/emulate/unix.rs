//! The parts of the emulator's host that differ between systems, for Unix.

use std::ffi::OsStr;
use std::fs::{File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;

use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex};
use subx::internal::emulator::TerminalSettings;

/// The modes that raw and cooked terminals differ in: their bits on i386 Linux, and on this host.
const INPUT_MODES: [(u32, InputModes); 8] = [
    (0x1, InputModes::IGNBRK),
    (0x2, InputModes::BRKINT),
    (0x8, InputModes::PARMRK),
    (0x20, InputModes::ISTRIP),
    (0x40, InputModes::INLCR),
    (0x80, InputModes::IGNCR),
    (0x100, InputModes::ICRNL),
    (0x400, InputModes::IXON),
];
const OUTPUT_MODES: [(u32, OutputModes); 2] = [(0x1, OutputModes::OPOST), (0x4, OutputModes::ONLCR)];
const LOCAL_MODES: [(u32, LocalModes); 5] = [
    (0x1, LocalModes::ISIG),
    (0x2, LocalModes::ICANON),
    (0x8, LocalModes::ECHO),
    (0x40, LocalModes::ECHONL),
    (0x8000, LocalModes::IEXTEN),
];
const CONTROL_CHARACTERS: [(usize, SpecialCodeIndex); 2] = [(5, SpecialCodeIndex::VTIME), (6, SpecialCodeIndex::VMIN)];

/// Eight-bit characters, with the receiver on.
const CONTROL_MODES: u32 = 0xb0;

/// Standard input, output and error, without the buffers that `std` puts on them.
pub fn standard_files() -> Vec<Option<File>> {
    let (input, output, error) = (io::stdin(), io::stdout(), io::stderr());
    [input.as_fd(), output.as_fd(), error.as_fd()].map(|file| file.try_clone_to_owned().ok().map(File::from)).into()
}

pub fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

pub fn creating_with(mut options: OpenOptions, mode: u32) -> OpenOptions {
    options.mode(mode);
    options
}

pub fn mode(metadata: &Metadata) -> u32 {
    metadata.permissions().mode()
}

pub fn permissions(_old: Permissions, mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

fn guest_bits<Modes: Copy>(table: &[(u32, Modes)], is_set: impl Fn(Modes) -> bool) -> u32 {
    table.iter().filter(|(_, mode)| is_set(*mode)).map(|(bit, _)| bit).sum()
}

pub fn terminal_settings(terminal: &File) -> io::Result<TerminalSettings> {
    let host = termios::tcgetattr(terminal)?;
    let modes = [
        guest_bits(&INPUT_MODES, |mode| host.input_modes.contains(mode)),
        guest_bits(&OUTPUT_MODES, |mode| host.output_modes.contains(mode)),
        CONTROL_MODES,
        guest_bits(&LOCAL_MODES, |mode| host.local_modes.contains(mode)),
    ];
    let mut settings = TerminalSettings { modes, ..TerminalSettings::default() };
    for (position, code) in CONTROL_CHARACTERS {
        settings.control_characters[position] = host.special_codes[code];
    }
    Ok(settings)
}

pub fn set_terminal_settings(terminal: &File, settings: TerminalSettings) -> io::Result<()> {
    let mut host = termios::tcgetattr(terminal)?;
    let [input, output, _, local] = settings.modes;
    INPUT_MODES.into_iter().for_each(|(bit, mode)| host.input_modes.set(mode, input & bit != 0));
    OUTPUT_MODES.into_iter().for_each(|(bit, mode)| host.output_modes.set(mode, output & bit != 0));
    LOCAL_MODES.into_iter().for_each(|(bit, mode)| host.local_modes.set(mode, local & bit != 0));
    for (position, code) in CONTROL_CHARACTERS {
        host.special_codes[code] = settings.control_characters[position];
    }
    Ok(termios::tcsetattr(terminal, OptionalActions::Drain, &host)?)
}

pub fn terminal_size(terminal: &File) -> io::Result<(u16, u16)> {
    let size = termios::tcgetwinsize(terminal)?;
    Ok((size.ws_row, size.ws_col))
}
