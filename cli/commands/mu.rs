//! The subcommands of `mu`. Doc comments are the help text.

use super::{fmt, support_files};
use crate::flags::{BuildFlags, EmitFlags, MessageFlags, RunFlags, ShareFolder, TestFlags};
use crate::job::{Job, Pipeline, suspect_arguments};
use crate::report::Format;
use crate::{lsp, testing};
use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use std::path::PathBuf;
use subx::Flavour;

/// Compile Mu, a memory-safe language close to x86, to 32-bit Linux executables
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
    Check(Files),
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
pub struct ProgramFlags {
    #[command(flatten)]
    files: Files,
    /// Optimize for speed
    #[arg(short = 'O')]
    optimize: bool,
    /// For tests: collect at every allocation, and overwrite what is freed
    #[arg(long, hide = true)]
    stress_collector: bool,
}

impl ProgramFlags {
    fn read(&self, format: Format) -> Result<Job> {
        let mut job = Job::read(&self.files.paths, Pipeline::Mu { optimize: self.optimize }, format)?;
        if self.stress_collector {
            job.target = mu::Target::linux_under_stress();
        }
        Ok(job)
    }
}

impl Command {
    pub fn execute(self, format: Format) -> Result<()> {
        match self {
            Command::Build { program, flags } => {
                let flavour = if flags.strip { Flavour::Strip } else { Flavour::Default };
                program.read(format)?.build(flavour, flags.output)
            }
            Command::Run { program, flags } => {
                let outcome = program.read(format).and_then(|job| job.run(&flags));
                outcome.map_err(|error| suspect_arguments(error, &program.files.paths))
            }
            Command::Test { program, flags } => testing::run(program.read(format)?, &flags),
            Command::Check(files) => {
                ProgramFlags { files, optimize: false, stress_collector: false }.read(format)?.check()
            }
            Command::Emit { program, flags, .. } if flags.listing => program.read(format)?.list(),
            Command::Emit { program, after, .. } => program.read(format)?.emit(after),
            Command::Fmt { files, check } => fmt::run(&files.paths, check, format),
            Command::Lsp { .. } => lsp::serve(),
            Command::SupportFiles(ShareFolder { folder }) => support_files::write(Mu::command(), &folder),
        }
    }
}
