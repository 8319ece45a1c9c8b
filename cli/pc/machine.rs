//! One run of `qemu-system-i386`, in a private folder. Its standard input and output are the serial port.

use super::serial::{Decoder, Event};
use crate::system::child;
use crate::system::signals::DeferredInterrupt;
use anyhow::{Context, Result, anyhow, bail};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{env, iter, thread};
use tempfile::TempDir;

const QEMU: &str = "qemu-system-i386";
const MEMORY_MEGABYTES: &str = "256";
/// Of a data disk that does not exist yet. The original's programs expect this much.
const NEW_DISK_SIZE: u64 = 20_160 * 512;
/// A program that prints faster than we do then waits.
const MOST_UNREAD_EVENTS: usize = 1024;
/// How often a wait looks for an interrupt.
const GLANCE: Duration = Duration::from_millis(50);

// The files in the private folder.
const IMAGE: &str = "boot.img";
const COMPLAINTS: &str = "stderr";
const SCREENSHOT: &str = "screen.png";
const GDB_SOCKET: &str = "gdb";

/// Control-A and `c` take QEMU's standard input from the serial port to its monitor.
const TO_MONITOR: &str = "\x01c";

#[derive(Default)]
pub struct Setup<'a> {
    pub disk: Option<&'a Path>,
    pub has_window: bool,
    pub waits_for_gdb: bool,
}

pub struct Machine {
    qemu: Child,
    events: Receiver<Event>,
    folder: TempDir,
    /// Control-C is the usual end of a program, and must wait until the folder is gone. gdb has its own use for it.
    interrupt: Option<DeferredInterrupt>,
}

fn qemu() -> Result<Command> {
    let help = format!("`--target pc` needs `{QEMU}` to run a program; on Debian, `apt install qemu-system-x86`");
    Ok(Command::new(path::absolute(which::which(QEMU).ok().context(help)?)?))
}

/// Asked for a window that it cannot open, QEMU would serve the screen to anyone on this machine.
pub fn can_show_window() -> Result<bool> {
    let has_desktop =
        !cfg!(target_os = "linux") || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|it| env::var_os(it).is_some());
    if !has_desktop {
        return Ok(false);
    }
    let displays = qemu()?.args(["-display", "help"]).output()?.stdout;
    Ok(String::from_utf8_lossy(&displays).lines().any(|name| matches!(name, "gtk" | "sdl" | "cocoa")))
}

impl Machine {
    pub fn start(image: &[u8], setup: &Setup) -> Result<Machine> {
        let mut command = qemu()?;
        let interrupt = (!setup.waits_for_gdb).then(DeferredInterrupt::begin).transpose()?;
        let folder = tempfile::Builder::new().prefix("mu-pc-").tempdir().context("cannot make a folder for QEMU")?;
        fs::write(folder.path().join(IMAGE), image)?;
        command.args(["-m", MEMORY_MEGABYTES, "-nic", "none", "-no-reboot", "-serial", "mon:stdio"]);
        command.args(["-drive", &format!("file={IMAGE},format=raw,index=0")]);
        if let Some(disk) = setup.disk {
            command.arg("-drive").arg(data_drive(disk)?);
        }
        if !setup.has_window {
            command.args(["-display", "none"]);
        }
        if setup.waits_for_gdb {
            command.args(["-S", "-gdb", &format!("unix:{GDB_SOCKET},server=on,wait=off")]);
            // Control-C is then for gdb alone.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
        }
        command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(File::create(folder.path().join(COMPLAINTS))?);
        let mut qemu = child::spawn(command).with_context(|| format!("cannot start `{QEMU}`"))?;
        let (port, (sender, events)) =
            (qemu.stdout.take().expect("it is piped"), mpsc::sync_channel(MOST_UNREAD_EVENTS));
        thread::spawn(move || listen(port, &sender));
        Ok(Machine { qemu, events, folder, interrupt })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// They end when QEMU does, or at an interrupt.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        iter::from_fn(|| self.next_event(Duration::MAX).ok())
    }

    pub fn next_event(&self, limit: Duration) -> Result<Event, RecvTimeoutError> {
        let start = Instant::now();
        while self.interrupt.as_ref().is_none_or(|interrupt| interrupt.received().is_none()) {
            match self.events.recv_timeout(GLANCE.min(limit)) {
                Err(RecvTimeoutError::Timeout) if start.elapsed() < limit => {}
                outcome => return outcome,
            }
        }
        Err(RecvTimeoutError::Disconnected)
    }

    /// Passes events on while `work` runs, and then ends the machine.
    pub fn with_events<T>(mut self, on_event: impl Fn(Event) + Send, work: impl FnOnce() -> T) -> T {
        let events = std::mem::replace(&mut self.events, mpsc::channel().1);
        thread::scope(|scope| {
            scope.spawn(move || events.into_iter().for_each(on_event));
            let result = work();
            drop(self);
            result
        })
    }

    /// If QEMU has stopped, the events say so.
    pub fn send(&mut self, text: &str) {
        let _ = self.qemu.stdin.as_mut().expect("it is piped").write_all(text.as_bytes());
    }

    /// The screen as a PNG file. This ends the machine.
    pub fn take_screenshot(mut self) -> Result<Vec<u8>> {
        self.send(&format!("{TO_MONITOR}screendump {SCREENSHOT} -f png\nquit\n"));
        self.events().for_each(drop);
        fs::read(self.folder().join(SCREENSHOT))
            .context("QEMU has saved no screenshot; that takes version 7.1 or later")
    }

    pub fn gdb_socket(&self) -> Result<PathBuf> {
        let socket = self.folder().join(GDB_SOCKET);
        while !socket.exists() {
            if self.events.recv_timeout(Duration::from_millis(5)) == Err(RecvTimeoutError::Disconnected) {
                return Err(self.why_stopped());
            }
        }
        Ok(socket)
    }

    pub fn require_clean_end(&mut self) -> Result<()> {
        let is_interrupted = self.interrupt.as_ref().is_some_and(|interrupt| interrupt.received().is_some());
        if is_interrupted || self.qemu.wait()?.success() { Ok(()) } else { Err(self.why_stopped()) }
    }

    pub fn why_stopped(&self) -> anyhow::Error {
        let complaints = fs::read(self.folder().join(COMPLAINTS)).unwrap_or_default();
        match String::from_utf8_lossy(&complaints).trim() {
            "" => anyhow!("the machine has reset itself"),
            complaints => anyhow!("QEMU has stopped: {complaints}"),
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // It may have ended already. What the program has stored is flushed by then.
        let _ = self.qemu.kill();
        let _ = self.qemu.wait();
    }
}

fn listen(mut port: ChildStdout, events: &SyncSender<Event>) {
    let (mut decoder, mut buffer) = (Decoder::default(), [0; 4096]);
    while let Ok(size @ 1..) = port.read(&mut buffer) {
        if decoder.decode(&buffer[..size]).into_iter().any(|event| events.send(event).is_err()) {
            return;
        }
    }
    let _ = decoder.take_text().map(|event| events.send(event));
}

/// Makes the disk if there is none. Its name can say nothing to QEMU: commas are doubled, and no prefix is a protocol.
fn data_drive(disk: &Path) -> Result<OsString> {
    match File::create_new(disk) {
        Ok(file) => file.set_len(NEW_DISK_SIZE),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
    .with_context(|| format!("cannot make the disk `{}`", disk.display()))?;
    if !fs::metadata(disk).is_ok_and(|facts| facts.is_file() && facts.len() > 0) {
        bail!("the disk `{}` must be a file that is not empty, or not exist yet", disk.display());
    }
    let Ok(name) = path::absolute(disk)?.into_os_string().into_string() else {
        bail!("QEMU needs the name of the disk `{}` to be UTF-8", disk.display());
    };
    Ok(format!("format=raw,index=1,file.driver=file,file.filename={}", name.replace(',', ",,")).into())
}
