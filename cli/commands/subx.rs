//! The subcommands of `subx`. Doc comments are the help text.

use super::support_files;
use crate::files::input;
use crate::flags::{BuildFlags, EmitFlags, MessageFlags, RunFlags, ShareFolder, TestFlags};
use crate::job::{Job, Pipeline, suspect_arguments};
use crate::report::{self, Format};
use crate::testing;
use anyhow::{Context, Result};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use std::path::{Path, PathBuf};
use subx::{Bits, Flavour};

/// Assemble SubX, a notation for x86 machine code, to 32-bit Linux executables
#[derive(Parser)]
#[command(
    name = "subx",
    version,
    after_help = "\
Examples:
  subx run exit.subx                Build a program and run it
  subx build --std count.subx       Write ./count, linked with the standard library
  subx test --std count.subx        Run the labels named test-*
  subx emit --listing exit.subx     Show the bytes of each line

Exit status: 0 for success, 1 for errors in the input, 2 for wrong usage."
)]
pub struct Subx {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub messages: MessageFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write an executable, a flat image or an object
    #[command(after_help = "Example:\n  subx build --strip start.subx main.subx -o tool")]
    Build {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        flags: BuildFlags,
        #[command(flatten)]
        kind: KindFlags,
        /// Write exactly the bytes that the original SubX translator writes
        #[arg(long, conflicts_with_all = ["strip", "flat", "object"])]
        classic: bool,
    },
    /// Build a program, or take a built one, and run it; exit with its status
    #[command(after_help = "Example:\n  subx run echo.subx --via qemu -- one two")]
    Run {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Call the labels named test-*, each in a process of its own
    #[command(after_help = "Example:\n  subx test --std scan.subx --filter digit")]
    Test {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        flags: TestFlags,
    },
    /// Report errors and warnings, and write nothing
    #[command(after_help = "Example:\n  subx check main.subx --message-format json")]
    Check {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        kind: KindFlags,
    },
    /// Print the program as bare SubX, with all sugar expanded
    #[command(after_help = "Example:\n  subx emit --listing main.subx")]
    Emit {
        #[command(flatten)]
        program: ProgramFlags,
        #[command(flatten)]
        flags: EmitFlags,
        #[command(flatten)]
        kind: KindFlags,
    },
    /// Print machine code as SubX that assembles back to it
    #[command(after_help = "Examples:\n  subx dis tool > tool.subx\n  subx dis --raw 0x7c00 --bits 16 boot.bin")]
    Dis {
        /// An ELF file for i386, or with --raw any file; `-` is stdin
        #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
        path: PathBuf,
        /// Take the file as bare code that starts at this address, in hex
        #[arg(long, value_name = "ADDRESS", value_parser = address)]
        raw: Option<u32>,
        /// The size of that code's operands and addresses [default: 32]
        #[arg(long, requires = "raw", value_parser = ["16", "32"])]
        bits: Option<String>,
    },
    /// Show what an opcode, a word, a line of SubX or some bytes mean
    #[command(after_help = "\
Examples:
  subx explain 8b
  subx explain imul
  subx explain rm32
  subx explain '8b/copy *(ebp+8) 0/r32/eax'
  subx explain 8b 45 08")]
    Explain {
        /// What to explain; several words are one line
        #[arg(required = true, value_name = "INSTRUCTION-OR-WORD", allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Write man pages, and completions for bash, zsh and fish
    #[command(after_help = "Example:\n  subx support-files ~/.local/share")]
    SupportFiles(ShareFolder),
}

#[derive(Args)]
pub struct ProgramFlags {
    /// Source files and ELF objects, in order; `-` is stdin
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    paths: Vec<PathBuf>,
    /// Link the parts of the standard library that the program reaches
    #[arg(long)]
    std: bool,
}

#[derive(Args)]
pub struct KindFlags {
    /// Make a flat image: the segments' bytes at their addresses, with no header
    #[arg(long, conflicts_with_all = ["object", "std"])]
    flat: bool,
    /// Make a relocatable ELF object, for `gcc -m32` or `ld` to link
    #[arg(long, conflicts_with = "std")]
    object: bool,
}

fn address(text: &str) -> Result<u32, &'static str> {
    u32::from_str_radix(text.strip_prefix("0x").unwrap_or(text), 16).map_err(|_| "give 32 bits in hex, such as 0x7c00")
}

fn disassemble_raw(path: &Path, address: u32, bits: Bits, format: Format) -> Result<()> {
    let bytes = input::read_binary(path).map_err(|refusal| report::refusals(&[refusal], format))?;
    let text = subx::disassemble_raw(&bytes, address, bits);
    report::print_source(text.context("from that address, the file reaches the end of the address space")?.as_bytes())
}

impl ProgramFlags {
    fn read_for(&self, kind: &KindFlags, format: Format) -> Result<Job> {
        let mut job = self.read(format)?;
        if kind.flat {
            job.output = subx::Format::Flat;
        } else if kind.object {
            job.output = subx::Format::Object;
        }
        Ok(job)
    }

    fn read(&self, format: Format) -> Result<Job> {
        Job::read(&self.paths, if self.std { Pipeline::SubxWithLibrary } else { Pipeline::Subx }, format)
    }
}

impl Command {
    pub fn execute(self, format: Format) -> Result<()> {
        match self {
            Command::Build { program, flags, kind, classic } => {
                let flavour = match (flags.strip, classic) {
                    (true, _) => Flavour::Strip,
                    (_, true) => Flavour::Classic,
                    _ => Flavour::Default,
                };
                program.read_for(&kind, format)?.build(flavour, flags.output)
            }
            Command::Run { program, flags } => {
                let outcome = program.read(format).and_then(|job| job.run(&flags));
                outcome.map_err(|error| suspect_arguments(error, &program.paths))
            }
            Command::Test { program, flags } => testing::run(program.read(format)?, &flags),
            Command::Check { program, kind } => program.read_for(&kind, format)?.check(),
            Command::Emit { program, flags, kind } if flags.listing => program.read_for(&kind, format)?.list(),
            Command::Emit { program, kind, .. } => program.read_for(&kind, format)?.emit(None),
            Command::Dis { path, raw: Some(address), bits } => {
                let bits = if bits.as_deref() == Some("16") { Bits::Sixteen } else { Bits::ThirtyTwo };
                disassemble_raw(&path, address, bits, format)
            }
            Command::Dis { path, .. } => Job::read(&[path], Pipeline::Subx, format)?.disassemble(),
            Command::Explain { words } => report::print_text(&subx::explain(&words.join(" "))?),
            Command::SupportFiles(ShareFolder { folder }) => support_files::write(Subx::command(), &folder),
        }
    }
}
