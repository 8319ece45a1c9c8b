//! Runs an i386 executable that is in memory: on the processor, under qemu-i386 or in our emulator.

use crate::emulate;
use crate::flags::{RunFlags, Via};
use crate::status::Usage;
use anyhow::{Context, Result, bail};
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::PathBuf;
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
                command = Command::new(&image.path);
                #[cfg(unix)]
                std::os::unix::process::CommandExt::arg0(&mut command, name);
            }
            Via::Qemu => {
                command = Command::new("qemu-i386");
                command.arg("-0").arg(name).arg(&image.path);
            }
            Via::Emulator => {
                command = Command::new(std::env::current_exe().context("cannot find this command's own file")?);
                command.arg("run").arg(&image.path).args(["--via", "emulator", "--"]);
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

/// Becomes the program, so that signals reach it and its status is ours. Returns only on failure.
pub fn run(executable: &[u8], name: &OsStr, flags: &RunFlags) -> Result<()> {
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
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let error = io::ErrorKind::Unsupported.into();
    Err(via.explain(error))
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

/// An executable at a path that other processes can open.
pub struct Image {
    path: PathBuf,
    #[cfg(target_os = "linux")]
    _file: std::os::fd::OwnedFd,
    #[cfg(not(target_os = "linux"))]
    _file: tempfile::TempPath,
}

impl Image {
    pub fn new(executable: &[u8]) -> Result<Image> {
        Self::create(executable).context("cannot make a temporary file for the program")
    }

    /// The file has no name, so no interrupt can leave it behind.
    #[cfg(target_os = "linux")]
    fn create(executable: &[u8]) -> io::Result<Image> {
        use rustix::fs::{MemfdFlags, memfd_create};
        use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_setfd};
        use std::os::fd::AsRawFd;
        // The program inherits the descriptor, and must still get the usual low numbers for its own files.
        const HIGH_DESCRIPTOR: i32 = 60;
        let mut file = std::fs::File::from(memfd_create("program", MemfdFlags::CLOEXEC)?);
        file.write_all(executable)?;
        let inherited = fcntl_dupfd_cloexec(&file, HIGH_DESCRIPTOR)?;
        fcntl_setfd(&inherited, FdFlags::empty())?;
        Ok(Image { path: format!("/proc/self/fd/{}", inherited.as_raw_fd()).into(), _file: inherited })
    }

    #[cfg(not(target_os = "linux"))]
    fn create(executable: &[u8]) -> io::Result<Image> {
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(executable)?;
        Ok(Image { path: file.path().to_owned(), _file: file.into_temp_path() })
    }
}
