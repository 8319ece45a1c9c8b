//! What the caller chooses about a build.

/// The label at which a program starts.
pub const ENTRY: &str = "Entry";

/// How much an executable holds besides its segments. Every label has the same address in all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flavour {
    /// A non-executable stack, sections, symbols, and what debuggers and run-time errors need to name a line.
    #[default]
    Default,
    /// Only a non-executable stack.
    Strip,
    /// Nothing: exactly the bytes that the original SubX translator writes.
    Classic,
}

/// The kind of file to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A static Linux executable.
    #[default]
    Executable,
    /// The segments' bytes at their addresses, with no header: a boot sector, say.
    Flat,
    /// A relocatable ELF object, for a C toolchain's linker.
    Object,
}

/// Settings for [`assemble`](crate::assemble). Start from the default, since fields may be added.
///
/// ```
/// let mut options = subx::Options::default();
/// options.flavour = subx::Flavour::Strip;
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The kind of file to write.
    pub format: Format,
    /// How much that holds besides its segments.
    pub flavour: Flavour,
    /// The label at which the program starts.
    #[doc(hidden)]
    pub entry: String,
    /// In place of a flat image, write an ELF file with its addresses, for a debugger to read.
    #[doc(hidden)]
    pub symbols_only: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { format: Format::Executable, flavour: Flavour::Default, entry: ENTRY.to_owned(), symbols_only: false }
    }
}
