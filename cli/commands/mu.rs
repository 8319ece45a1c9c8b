//! The subcommands of `mu`. Doc comments are the help text.

use super::{fmt, support_files};
use crate::flags::{BuildFlags, EmitFlags, MachineFlags, MessageFlags, RunFlags, ShareFolder, TestFlags};
use crate::job::{Job, Pipeline, suspect_arguments};
use crate::report::Format;
use crate::status::Usage;
use crate::{lsp, pc, testing};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use mu::Target;
use std::path::PathBuf;
use subx::Flavour;

/// Compile Mu, a memory-safe language close to x86, to 32-bit Linux executables and to disks that a PC boots
#[derive(Parser)]
#[command(
    name = "mu",
    version,
    after_help = "\
Examples:
  mu run hello.mu                   Build a program and run it
  mu build -O main.mu shapes.mu     Write an optimized executable, ./main
  mu test shapes.mu                 Run the functions named test-*
  mu emit hello.mu                  Show the SubX that a program becomes

Exit status: 0 for success, 1 for errors in the input, 2 for wrong usage."
)]
pub struct Mu {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub messages: MessageFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write an executable
    #[command(after_help = "Example:\n  mu build -O main.mu fast.subx -o game")]
    Build {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        flags: BuildFlags,
    },
    /// Build a program, or take a built one, and run it; exit with its status
    #[command(after_help = "Example:\n  mu run count.mu -- notes.txt")]
    Run {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        flags: RunFlags,
        #[command(flatten)]
        machine: MachineFlags,
    },
    /// Run the functions named test-*, each in a process of its own
    #[command(after_help = "Example:\n  mu test parser.mu parser-test.mu --filter number")]
    Test {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        flags: TestFlags,
    },
    /// Report errors and warnings, and write nothing
    #[command(after_help = "Example:\n  mu check main.mu --message-format json")]
    Check(Sources),
    /// Print the whole program as SubX text
    #[command(after_help = "Example:\n  mu emit hello.mu | subx build - -o hello")]
    Emit {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        flags: EmitFlags,
        /// Print the optimizer's intermediate form after this pass instead
        #[arg(long, value_name = "PASS", requires = "optimize", conflicts_with = "listing")]
        #[arg(value_parser = mu::internal::PASSES)]
        after: Option<String>,
    },
    /// Rewrite Mu and SubX files in the standard layout; `-` goes to stdout
    #[command(after_help = "Example:\n  mu fmt --check *.mu *.subx")]
    Fmt {
        #[command(flatten)]
        files: Files,
        /// Change nothing, and fail if a file is not formatted
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor over the Language Server Protocol, on stdin and stdout
    #[command(after_help = "Example, in an editor's settings for .mu and .subx files:\n  mu lsp")]
    Lsp {
        /// Changes nothing; editors pass it to ask for stdin and stdout
        #[arg(long)]
        stdio: bool,
        /// Changes nothing; the server ends when the editor closes its stdin
        #[arg(long = "clientProcessId", value_name = "PID", hide = true)]
        client_process: Option<u32>,
    },
    /// Write man pages, and completions for bash, zsh and fish
    #[command(after_help = "Example:\n  mu support-files ~/.local/share")]
    SupportFiles(ShareFolder),
}

#[derive(Args)]
pub struct Files {
    /// Source files, in order; a name that ends in .subx is SubX, and `-` is stdin
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Sources {
    #[command(flatten)]
    files: Files,
    /// What the program runs on; `pc` is a bare computer, which boots it
    #[arg(long, default_value = Target::default().name(), value_parser = targets())]
    target: Target,
}

fn targets() -> impl TypedValueParser<Value = Target> {
    let named = |name: String| Target::ALL.iter().copied().find(|target| target.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name())).map(named)
}

#[derive(Args)]
pub struct ProgramFlags {
    #[command(flatten)]
    sources: Sources,
    /// Optimize for speed
    #[arg(short = 'O')]
    optimize: bool,
    /// For tests: collect at every allocation, and overwrite what is freed
    #[arg(long, hide = true)]
    stress_collector: bool,
}

impl ProgramFlags {
    fn read(&self, format: Format) -> Result<Job> {
        let Sources { files, target } = &self.sources;
        let mut job = Job::read(&files.paths, Pipeline::Mu { optimize: self.optimize }, format)?;
        job.target = if self.stress_collector { target.under_stress() } else { *target };
        job.output = target.format();
        Ok(job)
    }

    fn is_for_pc(&self) -> bool {
        self.sources.target == Target::PC
    }
}

fn run(program: &ProgramFlags, flags: &RunFlags, machine: &MachineFlags, format: Format) -> Result<()> {
    if !program.is_for_pc() {
        refuse_if(machine.wanted(), "`--disk`, `--screenshot` and `--gdb` need `--target pc`")?;
        let outcome = program.read(format).and_then(|job| job.run(flags));
        return outcome.map_err(|error| suspect_arguments(error, &program.sources.files.paths));
    }
    refuse_if(flags.via.is_some() || flags.trace.wanted(), "`--via` and `--trace` are not for `--target pc`")?;
    refuse_if(!flags.arguments.is_empty() && !machine.gdb, "a program for `--target pc` takes no arguments")?;
    pc::run(&program.read(format)?, machine, &flags.arguments)
}

fn refuse_if(is_wrong: bool, message: &str) -> Result<()> {
    if is_wrong { Err(Usage(message.to_owned()).into()) } else { Ok(()) }
}

impl Command {
    pub fn execute(self, format: Format) -> Result<()> {
        match self {
            Command::Build { program, flags } => {
                let flavour = if flags.strip { Flavour::Strip } else { Flavour::Default };
                program.read(format)?.build(flavour, flags.output)
            }
            Command::Run { program, flags, machine } => run(&program, &flags, &machine, format),
            Command::Test { program, flags } => {
                refuse_if(program.is_for_pc() && flags.via.is_some(), "`--via` is not for `--target pc`")?;
                testing::run(program.read(format)?, &flags)
            }
            Command::Check(sources) => {
                ProgramFlags { sources, optimize: false, stress_collector: false }.read(format)?.check()
            }
            Command::Emit { program, flags, .. } if flags.listing => program.read(format)?.list(),
            Command::Emit { program, after, .. } => program.read(format)?.emit(after),
            Command::Fmt { files, check } => fmt::run(&files.paths, check, format),
            Command::Lsp { .. } => lsp::serve(),
            Command::SupportFiles(ShareFolder { folder }) => support_files::write(Mu::command(), &folder),
        }
    }
}
