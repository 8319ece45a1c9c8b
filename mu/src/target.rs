//! What a program is built for. All that differs between targets is in one value, so no stage asks which it is.

use std::fmt;
use std::sync::LazyLock;

use subx::{Flavour, Source};

/// A system to build for: its standard library, where a program starts and lies, and the kind of file that holds it.
#[derive(Clone, Copy)]
pub struct Target {
    name: &'static str,
    library: &'static [Source<'static>],
    /// The label at which a program starts. The library has one, which calls `main`.
    pub(crate) entry: &'static str,
    pub(crate) main: MainHeader,
    pub(crate) addresses: Addresses,
}

/// How the library's entry point calls `main`.
#[derive(Clone, Copy)]
pub(crate) struct MainHeader {
    /// `main` may leave out any number of the last.
    pub parameter_types: &'static [&'static str],
    /// Whether it has an int in ebx as its output. Otherwise it has none.
    pub returns_status: bool,
    /// The fix for a `main` with any other header.
    pub help: &'static str,
}

/// Where each segment starts.
#[derive(Clone, Copy)]
pub(crate) struct Addresses {
    pub code: u32,
    pub data: u32,
    pub line_table: u32,
}

impl Target {
    /// A 32-bit ELF executable for Linux on x86. This is the default.
    pub const LINUX: Target = Target {
        name: "linux",
        library: include!(concat!(env!("OUT_DIR"), "/library.rs")),
        entry: "Entry",
        main: MainHeader {
            parameter_types: &["(addr array addr array byte)"],
            returns_status: true,
            help: "write `fn main -> _: int` or `fn main args: (addr array addr array byte) -> _: int`",
        },
        addresses: Addresses { code: 0x0900_0000, data: 0x1900_0000, line_table: 0x2900_0000 },
    };

    /// The files of the target's standard library. Which they are may change in any release.
    ///
    /// A diagnostic may point into one. Its [`Span::file`](subx::Span::file) then counts on past the program's own sources.
    ///
    /// ```
    /// let own = [mu::Source::new("a.mu", "fn main -> _: int {\n  print-string\n  return 0\n}\n")];
    /// let options = mu::Options::default();
    /// let files = [&own, options.target.library()].concat();
    /// let declaration = mu::check_with(&own, &options).diagnostics[0].notes[0].span;
    /// assert!(files[declaration.file as usize].name.starts_with("std/"));
    /// ```
    pub const fn library(self) -> &'static [Source<'static>] {
        self.library
    }

    /// For tests: Linux, with a collector that runs at every allocation and overwrites what it frees.
    #[doc(hidden)]
    pub fn linux_under_stress() -> Target {
        static LIBRARY: LazyLock<Vec<Source>> = LazyLock::new(|| under_stress(Target::LINUX.library));
        Target { library: &LIBRARY, ..Target::LINUX }
    }

    /// What the assembler needs to write this target's kind of file.
    pub(crate) fn assembler_options(self, flavour: Flavour) -> subx::Options {
        let mut options = subx::Options::default();
        options.flavour = flavour;
        options
    }
}

fn under_stress(library: &[Source<'static>]) -> Vec<Source<'static>> {
    const ALLOCATOR: &str = "std/collector/allocate.subx";
    let text = include_str!("../std/collector/allocate.subx").replace("(__find-slot ", "(__find-slot-under-stress ");
    let others = library.iter().copied().filter(|file| file.name != ALLOCATOR);
    let stress = Source::new("std/collector/stress.mu", include_str!("../std/collector/stress.mu"));
    others.chain([Source::new(ALLOCATOR, text.leak() as &str), stress]).collect()
}

impl Default for Target {
    fn default() -> Self {
        Target::LINUX
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
