//! Takes a Mu program, and says how the ways of compiling it disagree, if they do.

use crate::self_hosted::COMPILER_SOURCES;
use crate::support::{SUBX, Scratch, kept, runs_natively};
use mu::Source;
use mu::internal::Settings;
use std::cell::Cell;
use std::fmt;
use std::fs;
use std::io::{ErrorKind, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Once, mpsc};
use std::time::Duration;

const NAME: &str = "program.mu";
/// Ends a program that prints without end.
const MOST_OUTPUT: u64 = 16 << 20;

static IS_NATIVE: LazyLock<bool> = LazyLock::new(runs_natively);

/// The self-hosted compiler, optimized because it runs so often.
pub static SELF_HOSTED: LazyLock<PathBuf> = LazyLock::new(|| {
    let files: Vec<_> = COMPILER_SOURCES.iter().map(|path| (fs::read(path).unwrap(), path.to_string_lossy())).collect();
    let sources: Vec<_> = files.iter().map(|(text, name)| Source::new(name, text)).collect();
    let path = kept("self-hosted-mu-optimized");
    write_executable(
        &path,
        &mu::internal::build(&sources, &optimizing()).output.expect("the self-hosted compiler builds"),
    );
    path
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The program draws a diagnostic, or does not end by itself.
    Invalid,
    DirectPanics,
    OptimizerFails,
    OptimizedDiffers,
    SelfHostedDiffers,
}

pub struct Difference {
    pub fault: Fault,
    pub detail: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}: {}", self.fault, self.detail)
    }
}

#[derive(PartialEq, Eq)]
pub struct Behaviour {
    /// None after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub struct Judge {
    scratch: Scratch,
    /// Ends a hung program. It measures nothing.
    pub patience: Duration,
}

impl Judge {
    pub fn new() -> Judge {
        Judge { scratch: Scratch::new(), patience: Duration::from_secs(60) }
    }

    /// What each of a bundle's programs does.
    pub fn run_directly(&self, text: &str, programs: usize) -> Result<Vec<Behaviour>, Difference> {
        let direct = compile(mu::internal::build, text, &Settings::default(), [Fault::Invalid, Fault::DirectPanics])?;
        let behaviours = self.run_each(&direct, programs);
        if behaviours.iter().any(|behaviour| behaviour.status.is_none()) {
            return Err(Difference { fault: Fault::Invalid, detail: "it hangs or dies of a signal".into() });
        }
        Ok(behaviours)
    }

    /// What each of a bundle's programs does, if that is the same with `-O`.
    pub fn compare_optimized(&self, text: &str, programs: usize) -> Result<Vec<Behaviour>, Difference> {
        let expected = self.run_directly(text, programs)?;
        let options = optimizing();
        let actual =
            self.run_each(&compile(mu::internal::build, text, &options, [Fault::OptimizerFails; 2])?, programs);
        let Some((right, wrong)) = expected.iter().zip(&actual).find(|(one, other)| one != other) else {
            return Ok(expected);
        };
        let whole = |it: &Behaviour| format!("{}{}status {:?}", it.stdout, it.stderr, it.status);
        Err(Difference { fault: Fault::OptimizedDiffers, detail: first_difference(&whole(right), &whole(wrong)) })
    }

    pub fn compare_self_hosted(&self, text: &str) -> Result<(), Difference> {
        let expected = compile(mu::internal::emit, text, &Settings::default(), [Fault::Invalid, Fault::DirectPanics])?;
        self.scratch.write(NAME, text);
        let actual = self.run(&SELF_HOSTED, &[NAME]);
        if actual.status == Some(0) && actual.stdout.as_bytes() == expected {
            return Ok(());
        }
        let detail = first_difference(&String::from_utf8_lossy(&expected), &(actual.stderr + &actual.stdout));
        Err(Difference { fault: Fault::SelfHostedDiffers, detail })
    }

    fn run_each(&self, executable: &[u8], programs: usize) -> Vec<Behaviour> {
        let path = self.scratch.path("program");
        write_executable(&path, executable);
        (0..programs).map(|position| self.run(&path, &vec!["x"; position])).collect()
    }

    fn run(&self, program: &Path, arguments: &[&str]) -> Behaviour {
        let mut command = Command::new(if *IS_NATIVE { program } else { Path::new(SUBX) });
        if !*IS_NATIVE {
            command.arg("run").arg(program).arg("--");
        }
        command.args(arguments).current_dir(self.scratch.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = loop {
            match command.spawn() {
                // A process that another thread is starting holds the file open for a moment.
                Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => std::thread::yield_now(),
                started => break started.unwrap(),
            }
        };
        let (sender, receiver) = mpsc::channel();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        std::thread::spawn(move || sender.send((read(stdout), read(stderr))));
        let (stdout, stderr) = receiver.recv_timeout(self.patience).unwrap_or_else(|_| {
            child.kill().unwrap();
            Default::default()
        });
        Behaviour { status: child.wait().unwrap().code(), stdout, stderr }
    }
}

fn optimizing() -> Settings {
    let mut options = Settings::default();
    options.options.optimize = true;
    options.verify_passes = true;
    options
}

/// Makes a new file, since the old one may still be running.
fn write_executable(path: &Path, bytes: &[u8]) {
    let _ = fs::remove_file(path);
    fs::write(path, bytes).unwrap();
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

fn read(pipe: impl Read) -> String {
    let mut bytes = Vec::new();
    pipe.take(MOST_OUTPUT).read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn compile(
    compiler: fn(&[Source], &Settings) -> mu::Outcome<Vec<u8>>,
    text: &str,
    options: &Settings,
    [if_refused, if_panics]: [Fault; 2],
) -> Result<Vec<u8>, Difference> {
    let outcome = catch_quietly(|| compiler(&[Source::new(NAME, text)], options))
        .map_err(|detail| Difference { fault: if_panics, detail })?;
    let Some(first) = outcome.diagnostics.first() else { return Ok(outcome.output.unwrap()) };
    let line = text.get(..first.span.start as usize).map_or(0, |before| before.split('\n').count());
    Err(Difference { fault: if_refused, detail: format!("line {line}: {}", first.message) })
}

/// Turns a panic into its first line, and prints nothing: reducing a program repeats it hundreds of times.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| _ = (!IS_QUIET.get()).then(|| usual(panic))));
    });
    IS_QUIET.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    outcome.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        message.and_then(|message| message.lines().next()).unwrap_or("a panic").into()
    })
}

fn first_difference(expected: &str, actual: &str) -> String {
    let same = expected.lines().zip(actual.lines()).take_while(|(one, other)| one == other).count();
    let [expected, actual] = [expected, actual].map(|text| text.lines().nth(same).unwrap_or("the end"));
    format!("line {} of the output is {actual:?}, not {expected:?}", same + 1)
}
