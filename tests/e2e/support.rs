//! What the end-to-end tests share: a scratch folder to run the commands in, small programs, and ways to skip.

use assert_cmd::Command;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const MU: &str = env!("CARGO_BIN_EXE_mu");
pub const SUBX: &str = env!("CARGO_BIN_EXE_subx");

/// Ends a wait for something that hangs. It measures nothing, so it is far longer than any step takes on a busy host.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub const HELLO_MU: &str = "\
fn main -> _/ebx: int {
  print-string 0/screen, \"hello\\n\"
  return 0
}
";

/// A SubX program that exits with `status`.
pub fn exit_subx(status: u8) -> String {
    format!(
        "\
== code 0x09000000
Entry:
  bb/copy-to-ebx {status:#x}/imm32
  b8/copy-to-eax 1/imm32/exit
  cd/syscall 0x80/imm8
== data 0x0a000000
  0/imm32
"
    )
}

/// An empty folder that is removed afterwards. Commands run in it.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Scratch(TempDir::new().unwrap())
    }

    /// A folder with one file in it.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let scratch = Scratch::new();
        scratch.write(name, contents);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path()).timeout(PATIENCE);
        command
    }

    pub fn mu(&self, arguments: &[&str]) -> Command {
        self.command(MU, arguments)
    }

    pub fn subx(&self, arguments: &[&str]) -> Command {
        self.command(SUBX, arguments)
    }

    /// `subx` for a name that ends in `.subx`, and otherwise `mu`: `TOOL SUBCOMMAND FILE`.
    pub fn tool(&self, subcommand: &str, file: &str) -> Command {
        self.command(if file.ends_with(".subx") { SUBX } else { MU }, &[subcommand, file])
    }

    /// Runs a built program, in the first way that works on this host.
    pub fn run(&self, program: &str) -> Command {
        self.subx(&["run", program, "--"])
    }

    /// Runs a shell script, in which `$MU` and `$SUBX` are the commands.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = self.command("sh", &["-c", script]);
        command.env("MU", MU).env("SUBX", SUBX);
        command
    }
}

/// The stdout of a command that must succeed.
pub fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

/// The stderr of a command that must exit with 1.
pub fn errors(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap()
}

/// Checks that each part is in the text, after the one before it.
pub fn assert_in_order(text: &str, parts: &[impl AsRef<str>]) {
    parts.iter().map(AsRef::as_ref).fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing from:\n{text}")).1
    });
}

/// A path from the repository's root.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file of the repository.
pub fn read_text(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

/// Checks a page that is made from the code. As for a snapshot, `INSTA_UPDATE=always` rewrites it.
pub fn assert_page_is_current(path: &str, text: &str) {
    if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
        fs::write(repository(path), text).unwrap();
    }
    assert!(read_text(path) == text, "{path} is out of date: run this test with INSTA_UPDATE=always");
}

/// Where to put a file that outlives its test: in target/tmp/.
pub fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Every `.mu` and `.subx` file under a folder, sorted.
pub fn sources_under(folder: &Path) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let is_source = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "mu" || extension == "subx");
    let mut sources: Vec<_> = paths.filter(is_source).collect();
    sources.sort();
    sources
}

/// Checks the items in parallel, and fails with the list of all that failed.
pub fn check_each<T: Sync>(items: &[T], check: impl Fn(&T) -> anyhow::Result<()> + Sync) {
    let failures: Vec<_> = items.par_iter().filter_map(|item| Some(format!("{:#}", check(item).err()?))).collect();
    assert!(failures.is_empty(), "{}\n{} of {} failed", failures.join("\n"), failures.len(), items.len());
}

/// Whether a program is on PATH. If not, the caller skips its test.
pub fn has_tool(name: &str) -> bool {
    let is_installed = which::which(name).is_ok();
    if !is_installed {
        announce_skip(&format!("{name} is not installed"));
    }
    is_installed
}

/// Whether this host runs i386 programs itself. If not, the caller skips its test.
pub fn runs_natively() -> bool {
    let scratch = Scratch::with("exit.subx", exit_subx(7));
    let output = scratch.subx(&["run", "exit.subx", "--via", "native"]).output().unwrap();
    let is_refused = String::from_utf8_lossy(&output.stderr).contains("cannot run i386");
    if is_refused {
        announce_skip("this host cannot run i386 programs itself");
    }
    !is_refused
}

/// With `CI=true`, a test that cannot run fails instead.
fn announce_skip(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}");
    // Unlike `eprintln!`, this is seen when the test passes.
    let line = format!("skipping {}: {reason}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// In hex.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
