//! A program's files together with the way to build them, and what `build`, `run`, `check` and `emit` do with those.
//! Each step shows its diagnostics, and fails with `Reported` if one is an error.

use crate::files::input::{self, Input};
use crate::files::output;
use crate::files::replace::Kind;
use crate::flags::RunFlags;
use crate::launch;
use crate::report::{self, Format};
use crate::status::Reported;
use crate::system::threads;
use anyhow::{Context, Result, anyhow};
use mu::internal::{Language, Settings};
use std::path::PathBuf;
use subx::{Diagnostic, Flavour, Outcome, Source};

/// What turns the files into an executable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pipeline {
    /// The assembler alone.
    Subx,
    /// The compiler's linker, with every file taken as SubX.
    SubxWithLibrary,
    Mu {
        optimize: bool,
    },
}

pub struct Job {
    pub inputs: Vec<Input>,
    pub pipeline: Pipeline,
    /// With the compiler, this is the target's.
    pub output: subx::Format,
    pub target: mu::Target,
    format: Format,
}

impl Job {
    pub fn read(paths: &[PathBuf], pipeline: Pipeline, format: Format) -> Result<Job> {
        let inputs = input::read_all(paths).map_err(|refusals| report::refusals(&refusals, format))?;
        Ok(Job { inputs, pipeline, output: subx::Format::Executable, target: mu::Target::default(), format })
    }

    pub fn build(&self, flavour: Flavour, destination: Option<PathBuf>) -> Result<()> {
        let sources = self.sources()?;
        let (extension, kind) = match self.output {
            subx::Format::Flat if self.pipeline != Pipeline::Subx => (".img", Kind::Plain),
            subx::Format::Flat => (".bin", Kind::Plain),
            subx::Format::Object => (".o", Kind::Plain),
            _ => ("", Kind::Executable),
        };
        let mut default = output::default_name(&self.inputs);
        default.as_mut_os_string().push(extension);
        let destination = destination.unwrap_or(default);
        output::protect_sources(&destination, &self.inputs)?;
        output::write_binary(&destination, &self.settle(self.compile(&sources, flavour, None))?, kind)
    }

    /// The process ends with the program, so nothing needs freeing.
    pub fn run(self, flags: &RunFlags) -> Result<()> {
        let job: &'static Job = Box::leak(Box::new(self));
        match &job.inputs[..] {
            [built] if built.is_executable() => launch::run(built.bytes(), built.path.as_os_str(), flags, false),
            inputs => {
                let is_all_mu = matches!(job.pipeline, Pipeline::Mu { .. })
                    && inputs.iter().all(|input| Language::of_file(&input.shown) == Language::Mu);
                let executable = job.executable(Flavour::Default, None)?;
                launch::run(executable.leak(), output::default_name(inputs).as_os_str(), flags, is_all_mu)
            }
        }
    }

    pub fn disassemble(&self) -> Result<()> {
        self.inputs.iter().try_for_each(|input| {
            let text = subx::disassemble(input.bytes());
            report::print_source(text.with_context(|| format!("cannot disassemble `{}`", input.shown))?.as_bytes())
        })
    }

    pub fn check(&self) -> Result<()> {
        match self.pipeline {
            Pipeline::Mu { .. } => self.settle(mu::check_with(&self.sources()?, &self.compiler_settings().options)),
            Pipeline::Subx | Pipeline::SubxWithLibrary => self.executable(Flavour::Strip, None).map(drop),
        }
    }

    pub fn emit(&self, after_pass: Option<String>) -> Result<()> {
        report::print_source(&match self.pipeline {
            Pipeline::Mu { .. } => {
                let settings = Settings { dump_after: after_pass, ..self.compiler_settings() };
                self.settle(mu::internal::emit(&self.sources()?, &settings))?
            }
            Pipeline::Subx | Pipeline::SubxWithLibrary => self.with_subx_text(subx::expand_with)?,
        })
    }

    pub fn list(&self) -> Result<()> {
        report::print_text(&self.with_subx_text(subx::listing_with)?)
    }

    /// Builds the program in memory. It starts at `entry`, or else at `Entry`.
    pub fn executable(&self, flavour: Flavour, entry: Option<&str>) -> Result<Vec<u8>> {
        self.settle(self.compile(&self.sources()?, flavour, entry))
    }

    /// An ELF file with the addresses of the flat image, for a debugger.
    pub fn symbols(&self) -> Result<Vec<u8>> {
        let settings = Settings { symbols_only: true, ..self.compiler_settings() };
        self.settle_quietly(mu::internal::build(&self.sources()?, &settings))
    }

    pub fn sources(&self) -> Result<Vec<Source<'_>>> {
        let refusal = match self.pipeline {
            Pipeline::Mu { .. } => Input::refusal_as_source,
            Pipeline::Subx | Pipeline::SubxWithLibrary => Input::refusal_as_subx,
        };
        let refusals: Vec<_> = self.inputs.iter().filter(|input| !input.is_object()).filter_map(refusal).collect();
        if !refusals.is_empty() {
            return Err(report::refusals(&refusals, self.format).into());
        }
        threads::start(self.inputs.iter().map(|input| input.bytes().len()).sum());
        Ok(self.inputs.iter().map(Input::source).collect())
    }

    pub fn compiler_settings(&self) -> Settings {
        let mut options = mu::Options::default();
        options.target = self.target;
        options.optimize = self.pipeline == Pipeline::Mu { optimize: true };
        Settings { options, all_subx: self.pipeline == Pipeline::SubxWithLibrary, ..Settings::default() }
    }

    /// Shows the diagnostics and takes the output.
    pub fn settle<T>(&self, outcome: Outcome<T>) -> Result<T> {
        self.require_unchanged()?;
        report::diagnostics(&outcome.diagnostics, &self.inputs, self.target, self.format);
        Ok(outcome.output.ok_or(Reported)?)
    }

    fn require_unchanged(&self) -> Result<()> {
        let refusals: Vec<_> = self.inputs.iter().filter_map(Input::refusal_as_changed).collect();
        if refusals.is_empty() { Ok(()) } else { Err(report::refusals(&refusals, self.format).into()) }
    }

    /// For a step whose warnings another step shows.
    pub fn settle_quietly<T>(&self, outcome: Outcome<T>) -> Result<T> {
        match outcome.output {
            Some(output) => Ok(output),
            None => self.settle(outcome),
        }
    }

    fn assembler_options(&self) -> subx::Options {
        let mut options = subx::Options::default();
        options.format = self.output;
        options
    }

    fn compile(&self, sources: &[Source], flavour: Flavour, entry: Option<&str>) -> Outcome<Vec<u8>> {
        if self.pipeline == Pipeline::Subx {
            let mut options = self.assembler_options();
            options.flavour = flavour;
            if let Some(label) = entry {
                options.entry = label.to_owned();
            }
            let mut outcome = subx::assemble(sources, &options);
            if self.output == subx::Format::Executable {
                suggest_library(sources, entry, &mut outcome.diagnostics);
            }
            outcome
        } else {
            let mut settings = Settings { entry: entry.map(str::to_owned), ..self.compiler_settings() };
            settings.options.flavour = flavour;
            mu::internal::build(sources, &settings)
        }
    }

    /// Applies one of the assembler's functions to the whole program's SubX text.
    fn with_subx_text<T>(&self, step: fn(&[Source], &subx::Options) -> Outcome<T>) -> Result<T> {
        if self.pipeline == Pipeline::Subx {
            return self.settle(step(&self.sources()?, &self.assembler_options()));
        }
        // A build locates errors in the user's files; `step` could only locate them in the joined text.
        self.executable(Flavour::Strip, None)?;
        let text = self.settle_quietly(mu::internal::emit(&self.sources()?, &self.compiler_settings()))?;
        let joined = Job { inputs: vec![Input::generated("<linked>", text)], pipeline: Pipeline::Subx, ..*self };
        joined.settle_quietly(step(&joined.sources()?, &self.assembler_options()))
    }
}

/// Says so if `--std` is all that the program lacks.
fn suggest_library(sources: &[Source], entry: Option<&str>, diagnostics: &mut [Diagnostic]) {
    let mut undefined = diagnostics.iter_mut().filter(|diagnostic| diagnostic.code == "undefined-label").peekable();
    let settings = Settings { all_subx: true, entry: entry.map(str::to_owned), ..Settings::default() };
    if undefined.peek().is_some() && mu::internal::build(sources, &settings).output.is_some() {
        for error in undefined {
            error.notes.clear();
            error.help = Some("the standard library has it; link that with `--std`".into());
        }
    }
}

/// `run` takes as a source whatever stands before `--`. When the build fails, that may be why.
pub fn suspect_arguments(error: anyhow::Error, paths: &[PathBuf]) -> anyhow::Error {
    match paths.iter().skip(1).find(|path| {
        !input::is_named_as_source(path) && path.extension() != Some("o".as_ref()) && !input::is_standard_stream(path)
    }) {
        Some(path) if error.is::<Reported>() => {
            anyhow!("`{}` was taken as a source; arguments for the program go after `--`", path.display())
        }
        _ => error,
    }
}
