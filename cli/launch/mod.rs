//! Runs an i386 executable that is in memory: on the processor, under qemu-i386 or in our emulator.

mod image;

pub use image::Image;

use crate::emulate;
use crate::flags::{RunFlags, Via};
use crate::status::Usage;
use crate::system::{child, streams};
use anyhow::{Context, Result, bail};
use std::ffi::OsStr;
use std::io;
use std::process::{Command, Stdio};
use subx::Source;

const PROBE_STATUS: i32 = 0x2a;
const PROBE: &str = "\
== code 0x09000000
Entry:
  bb/copy-to-ebx 0x2a/imm32/status
  b8/copy-to-eax 1/imm32/exit
  cd/syscall 0x80/imm8
== data 0x0a000000
  0/imm32
";

impl Via {
    /// The way that was asked for, or else the first that works.
    pub fn choose(wanted: Option<Via>) -> Result<Via> {
        match wanted {
            None => Ok([Via::Native, Via::Qemu].into_iter().find(|via| via.works()).unwrap_or(Via::Emulator)),
            Some(Via::Native) if !Via::Native.works() => {
                bail!("this host cannot run i386 Linux programs itself; use --via qemu or --via emulator")
            }
            Some(via) => Ok(via),
        }
    }

    /// Only trying can tell: an x86-64 kernel may lack i386 support, and any other may hand i386 to a translator.
    fn works(self) -> bool {
        let probe = || {
            let mut options = subx::Options::default();
            options.flavour = subx::Flavour::Strip;
            let image = Image::new(&subx::assemble(&[Source::new("probe", PROBE)], &options).output?).ok()?;
            let mut command = self.command(&image, "probe".as_ref()).ok()?;
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().ok()?.code()
        };
        cfg!(target_os = "linux") && probe() == Some(PROBE_STATUS)
    }

    /// The command that runs the image, ready for the program's own arguments. `name` is its argument 0.
    pub fn command(self, image: &Image, name: &OsStr) -> Result<Command> {
        let mut command;
        match self {
            Via::Native => {
                command = Command::new(image.path());
                #[cfg(unix)]
                std::os::unix::process::CommandExt::arg0(&mut command, name);
            }
            Via::Qemu => {
                command = Command::new("qemu-i386");
                command.arg("-0").arg(name).arg(image.path());
            }
            Via::Emulator => {
                // Without /proc, the name that this command was started by still finds it.
                let own = std::env::current_exe().ok().map(Into::into).or_else(|| std::env::args_os().next());
                command = Command::new(own.context("cannot find this command's own file")?);
                command.arg("run").arg(image.path()).args(["--via", "emulator", "--"]);
            }
        }
        Ok(command)
    }

    /// Says why the command did not start.
    pub fn explain(self, error: io::Error) -> anyhow::Error {
        anyhow::Error::new(error).context(match self {
            Via::Qemu => "cannot start qemu-i386 (Debian has it in qemu-user; --via emulator needs nothing)",
            Via::Native | Via::Emulator => "cannot start the program",
        })
    }
}

/// Runs the program, so that signals reach it and its end is ours. Returns only on failure.
///
/// `reports_faults` says that its own run-time errors tell where it went wrong.
pub fn run(executable: &'static [u8], name: &OsStr, flags: &RunFlags, reports_faults: bool) -> Result<()> {
    let via = match flags.via {
        Some(Via::Native | Via::Qemu) if flags.trace.wanted() => bail!(Usage("only --via emulator can trace".into())),
        _ if flags.trace.wanted() => Via::Emulator,
        wanted => Via::choose(wanted)?,
    };
    if via == Via::Emulator {
        let argv = [&[name.to_owned()], &flags.arguments[..]].concat();
        let status = emulate::run(executable, &argv, &flags.trace);
        std::process::exit(status.with_context(|| format!("cannot run `{}`", name.display()))?.into());
    }
    require_i386(executable, name)?;
    let image = Image::new(executable)?;
    let mut command = via.command(&image, name)?;
    command.args(&flags.arguments);
    // This process stays only to explain a fault, or to remove a file.
    #[cfg(unix)]
    if reports_faults && matches!(image, Image::Nameless { .. }) {
        return Err(via.explain(std::os::unix::process::CommandExt::exec(&mut command)));
    }
    let status = child::run_in_our_stead(command).map_err(|error| via.explain(error))?;
    drop(image);
    if let Some(fault) = child::fatal_signal(status).and_then(describe_fault) {
        streams::write_stderr(&format!("error: {fault}; `--via emulator` shows where\n"));
    }
    child::end_like(status)
}

/// The signals that an instruction can raise, by their numbers on i386 Linux.
pub const FAULTS: [(i32, &str); 5] = [
    (4, "bad opcode (SIGILL)"),
    (5, "breakpoint (SIGTRAP)"),
    (7, "wild access (SIGBUS)"),
    (8, "division by zero or overflow (SIGFPE)"),
    (11, "wild access (SIGSEGV)"),
];

pub fn describe_fault(signal: i32) -> Option<&'static str> {
    FAULTS.iter().find(|(number, _)| *number == signal).map(|(_, description)| *description)
}

/// Checks the ELF header, because `exec` hands a file that the kernel refuses to the shell, as a script.
fn require_i386(executable: &[u8], name: &OsStr) -> Result<()> {
    use goblin::elf::header::{EI_CLASS, ELFCLASS32, EM_386, ET_EXEC};
    use goblin::elf32::program_header::SIZEOF_PHDR;
    let is_runnable = goblin::elf::Elf::parse_header(executable).is_ok_and(|header| {
        let table_size = u64::from(header.e_phnum) * SIZEOF_PHDR as u64;
        (header.e_ident[EI_CLASS], header.e_machine, header.e_type) == (ELFCLASS32, EM_386, ET_EXEC)
            && usize::from(header.e_phentsize) == SIZEOF_PHDR
            && table_size > 0
            && header.e_phoff.saturating_add(table_size) <= executable.len() as u64
    });
    if !is_runnable {
        bail!("`{}` is not a whole 32-bit x86 executable", name.display());
    }
    Ok(())
}
