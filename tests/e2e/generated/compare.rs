//! Takes a Mu program, and says how the ways of compiling it disagree, if they do.

use super::compiler::{self, Failure, NAME, USUAL_WAYS};
use crate::self_hosted::COMPILER_SOURCES;
use crate::support::{SUBX, Scratch, kept, runs_natively};
use mu::Source;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;
use std::{env, fmt};

/// Ends a program that prints without end.
const MOST_OUTPUT: u64 = 16 << 20;
const INPUT: &str = "input";

/// What `subx run` is told before a program's name, unless the processor runs programs itself.
static RUNNER: LazyLock<Option<Vec<String>>> = LazyLock::new(|| match env::var("VIA") {
    Ok(via) => Some(vec!["run".into(), "--via".into(), via]),
    Err(_) => (!runs_natively()).then(|| vec!["run".into()]),
});

/// The self-hosted compiler, optimized because it runs so often.
pub static SELF_HOSTED: LazyLock<PathBuf> = LazyLock::new(|| {
    let files: Vec<_> = COMPILER_SOURCES.iter().map(|path| (fs::read(path).unwrap(), path.to_string_lossy())).collect();
    let sources: Vec<_> = files.iter().map(|(text, name)| Source::new(name, text)).collect();
    let built = mu::internal::build(&sources, &compiler::settings("-O"));
    let path = kept("self-hosted-mu-optimized");
    write_executable(&path, &built.output.expect("the self-hosted compiler builds"));
    path
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The program draws a diagnostic.
    Invalid,
    /// Compiled directly, it hangs or exhausts the stack or the heap, so what it does is not defined.
    Endless,
    DirectPanics,
    DirectCrashes,
    OptimizerFails,
    OptimizedDiffers,
    SelfHostedDiffers,
}

impl Fault {
    pub fn blames_program(self) -> bool {
        matches!(self, Fault::Invalid | Fault::Endless)
    }
}

#[derive(Debug)]
pub struct Difference {
    pub fault: Fault,
    pub detail: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}: {}", self.fault, self.detail)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum End {
    Status(i32),
    Signal,
    Hang,
}

#[derive(PartialEq, Eq)]
pub struct Behaviour {
    pub end: End,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Behaviour {
    fn is_endless(&self) -> bool {
        let is_exhausted = ["stack overflow", "out of memory"].iter().any(|cause| self.stderr.contains(cause));
        self.end == End::Hang || is_exhausted || self.stdout.len() as u64 == MOST_OUTPUT
    }

    fn whole(&self) -> String {
        format!("{}{}{:?}", String::from_utf8_lossy(&self.stdout), self.stderr, self.end)
    }
}

pub struct Judge {
    scratch: Scratch,
    /// How long a program may run when it is compiled directly. Neither limit measures anything.
    pub direct_patience: Duration,
    pub optimized_patience: Duration,
    /// The flags of each build that must behave like the plain one.
    pub ways: Vec<String>,
    /// Damages the SubX that `-O` writes, to show that the judge would notice.
    pub sabotage: Option<fn(&str) -> String>,
}

impl Judge {
    pub fn new() -> Judge {
        let patience = Duration::from_secs(60);
        let scratch = Scratch::with(INPUT, "");
        Judge {
            scratch,
            direct_patience: patience,
            optimized_patience: patience,
            ways: USUAL_WAYS.clone(),
            sabotage: None,
        }
    }

    pub fn give_input(&self, input: &[u8]) {
        self.scratch.write(INPUT, input);
    }

    /// What each of a bundle's programs does.
    pub fn run_directly(&self, text: &str, programs: usize) -> Result<Vec<Behaviour>, Difference> {
        let executable = compiler::build(&self.scratch, text, "").map_err(blame_direct)?;
        let behaviours = self.run_each(&executable, programs, self.direct_patience);
        if behaviours.iter().any(Behaviour::is_endless) {
            return Err(Difference { fault: Fault::Endless, detail: "it hangs or runs out of memory".into() });
        }
        if behaviours.iter().any(|behaviour| behaviour.end == End::Signal) {
            return Err(Difference { fault: Fault::DirectCrashes, detail: "it dies of a signal".into() });
        }
        Ok(behaviours)
    }

    /// What each of a bundle's programs does, if that is the same with `-O`, or in each of the other ways.
    pub fn compare_optimized(&self, text: &str, programs: usize) -> Result<Vec<Behaviour>, Difference> {
        let expected = self.run_directly(text, programs)?;
        for flags in &self.ways {
            let built = match self.sabotage {
                Some(sabotage) => compiler::build_damaged(text, sabotage),
                None => compiler::build(&self.scratch, text, flags),
            };
            let executable = built.map_err(|(Failure::Diagnostic(detail) | Failure::Panic(detail))| Difference {
                fault: Fault::OptimizerFails,
                detail,
            })?;
            let actual = self.run_each(&executable, programs, self.optimized_patience);
            if let Some((right, wrong)) = expected.iter().zip(&actual).find(|(one, other)| one != other) {
                let detail = format!("with {flags}, {}", first_difference(&right.whole(), &wrong.whole()));
                return Err(Difference { fault: Fault::OptimizedDiffers, detail });
            }
        }
        Ok(expected)
    }

    pub fn compare_self_hosted(&self, text: &str) -> Result<(), Difference> {
        let expected = compiler::emit(text, "").map_err(blame_direct)?;
        let names = compiler::write_sources(&self.scratch, text);
        let actual = self.run(&SELF_HOSTED, &names, self.optimized_patience);
        if actual.end == End::Status(0) && actual.stdout == expected {
            return Ok(());
        }
        let actual = actual.stderr + &String::from_utf8_lossy(&actual.stdout);
        let detail = format!("for {NAME}, {}", first_difference(&String::from_utf8_lossy(&expected), &actual));
        Err(Difference { fault: Fault::SelfHostedDiffers, detail })
    }

    fn run_each(&self, executable: &[u8], programs: usize, patience: Duration) -> Vec<Behaviour> {
        let path = self.scratch.path("program");
        write_executable(&path, executable);
        (0..programs).map(|position| self.run(&path, &vec!["x"; position], patience)).collect()
    }

    fn run(&self, program: &Path, arguments: &[&str], patience: Duration) -> Behaviour {
        let mut command = Command::new(if RUNNER.is_some() { Path::new(SUBX) } else { program });
        if let Some(runner) = &*RUNNER {
            command.args(runner).arg(program).arg("--");
        }
        command.args(arguments).current_dir(self.scratch.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.stdin(File::open(self.scratch.path(INPUT)).unwrap());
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
        let Ok((stdout, stderr)) = receiver.recv_timeout(patience) else {
            child.kill().unwrap();
            child.wait().unwrap();
            return Behaviour { end: End::Hang, stdout: Vec::new(), stderr: String::new() };
        };
        let end = child.wait().unwrap().code().map_or(End::Signal, End::Status);
        Behaviour { end, stdout, stderr: String::from_utf8_lossy(&stderr).into_owned() }
    }
}

pub fn blame_direct(failure: Failure) -> Difference {
    match failure {
        Failure::Diagnostic(detail) => Difference { fault: Fault::Invalid, detail },
        Failure::Panic(detail) => Difference { fault: Fault::DirectPanics, detail },
    }
}

/// Makes a new file, since the old one may still be running.
fn write_executable(path: &Path, bytes: &[u8]) {
    let _ = fs::remove_file(path);
    fs::write(path, bytes).unwrap();
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

fn read(pipe: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    pipe.take(MOST_OUTPUT).read_to_end(&mut bytes).unwrap();
    bytes
}

fn first_difference(expected: &str, actual: &str) -> String {
    let same = expected.lines().zip(actual.lines()).take_while(|(one, other)| one == other).count();
    let [expected, actual] = [expected, actual].map(|text| text.lines().nth(same).unwrap_or("the end"));
    format!("line {} of the output is {actual:?}, not {expected:?}", same + 1)
}
