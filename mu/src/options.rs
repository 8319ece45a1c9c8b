//! What the caller chooses about a build.

use subx::Flavour;

use crate::target::Target;

/// How to compile. Start from the default, since fields may be added.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Optimize, instead of translating each statement directly.
    pub optimize: bool,
    /// What the executable holds beside code and data. [`emit`](crate::emit) ignores it.
    pub flavour: Flavour,
    /// What to build for.
    pub target: Target,
}

/// The options, and what only the commands and the tests choose.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub options: Options,
    /// The label to start at instead of the target's.
    pub entry: Option<String>,
    /// In place of a flat image, give an ELF file with its symbols.
    pub symbols_only: bool,
    /// Take every source as SubX, whatever its name.
    pub all_subx: bool,
    /// Emit the optimizer's intermediate form after this pass.
    pub dump_after: Option<String>,
    /// Run the optimizer's verifier after every pass, and its checker after register allocation. They panic at a fault.
    pub verify_passes: bool,
}

impl Settings {
    pub(crate) fn entry_label(&self) -> &str {
        self.entry.as_deref().unwrap_or(self.options.target.entry)
    }
}

impl From<&Options> for Settings {
    fn from(options: &Options) -> Self {
        Settings { options: options.clone(), ..Settings::default() }
    }
}
