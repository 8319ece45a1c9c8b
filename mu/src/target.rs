//! What a program is built for. All that differs between targets is in one value, so no stage asks which it is.

use std::fmt;
use std::sync::LazyLock;

use subx::{Flavour, Format, Source};

/// A system to build for: its standard library, where a program starts and lies, and the kind of file that holds it.
#[derive(Clone, Copy)]
pub struct Target {
    name: &'static str,
    library: &'static [Source<'static>],
    format: Format,
    /// The label at which a program starts. The library has one, which calls `main`.
    pub(crate) entry: &'static str,
    pub(crate) main: MainHeader,
    pub(crate) segments: Segments,
}

/// How the library's entry point calls `main`.
#[derive(Clone, Copy)]
pub(crate) struct MainHeader {
    /// `main` may leave out any number of the last.
    pub parameter_types: &'static [&'static str],
    /// Whether it has an int in ebx as its output. Otherwise it has none.
    pub returns_status: bool,
    /// The shortest header and the longest.
    pub examples: [&'static str; 2],
}

/// The SubX that lays out a program's segments.
#[derive(Clone, Copy)]
pub(crate) struct Segments {
    /// Declares them.
    pub head: &'static str,
    /// The part of the library that the code starts with. It goes on to the entry point, which it knows as `$$entry`.
    pub boot_part: Option<&'static str>,
    /// Comes last, and makes room for the line table.
    pub end: &'static str,
}

impl Target {
    /// A 32-bit ELF executable for Linux on x86. This is the default.
    pub const LINUX: Target = Target {
        name: "linux",
        library: include!(concat!(env!("OUT_DIR"), "/linux.rs")),
        format: Format::Executable,
        entry: "Entry",
        main: MainHeader {
            parameter_types: &["(addr array addr array byte)"],
            returns_status: true,
            examples: ["fn main -> _: int", "fn main args: (addr array addr array byte) -> _: int"],
        },
        segments: Segments {
            head: "== code 0x09000000\n== data 0x19000000\n== code\n",
            boot_part: None,
            end: "\n== lines 0x29000000\n#@ table\n__Line-table:\n  0/imm32\n",
        },
    };

    /// A disk image that a PC boots, with no operating system. Its SubX assembles as [`Format::Flat`].
    pub const PC: Target = Target {
        name: "pc",
        library: include!(concat!(env!("OUT_DIR"), "/pc.rs")),
        format: Format::Flat,
        entry: "Entry",
        main: MainHeader {
            parameter_types: &["(addr screen)", "(addr keyboard)", "(addr disk)"],
            returns_status: false,
            examples: ["fn main", "fn main screen: (addr screen), keyboard: (addr keyboard), data-disk: (addr disk)"],
        },
        segments: Segments {
            head: "== code 0x09007c00\n== data\n== code\n",
            boot_part: Some("__boot-sector"),
            end: "\n== code\n  align 0x1000\n$$code.end:\n== lines\n#@ table\n  align 4\n$$lines.size:\n  0/imm32\n__Line-table:\n  0/imm32\n",
        },
    };

    /// Every target.
    pub const ALL: &[Target] = &[Target::LINUX, Target::PC];

    /// Its name after `--target`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The kind of file that holds a program.
    pub const fn format(self) -> Format {
        self.format
    }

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

    /// For tests: the same, with a collector that runs at every allocation and overwrites what it frees.
    #[doc(hidden)]
    pub fn under_stress(self) -> Target {
        static LIBRARIES: LazyLock<Vec<Vec<Source>>> =
            LazyLock::new(|| Target::ALL.iter().map(|target| with_stress(target.library)).collect());
        let position = Target::ALL.iter().position(|&target| target == self).unwrap_or_default();
        Target { library: &LIBRARIES[position], ..self }
    }

    /// What the assembler needs to write this target's kind of file.
    pub(crate) fn assembler_options(self, flavour: Flavour) -> subx::Options {
        let mut options = subx::Options::default();
        (options.format, options.flavour) = (self.format, flavour);
        options
    }
}

fn with_stress(library: &[Source<'static>]) -> Vec<Source<'static>> {
    const ALLOCATOR: &str = "std/collector/allocate.subx";
    let text = include_str!("../std/collector/allocate.subx").replace("(__find-slot ", "(__find-slot-under-stress ");
    let others = library.iter().copied().filter(|file| file.name != ALLOCATOR);
    let stress = Source::new("std/collector/stress.mu", include_str!("../std/collector/stress.mu"));
    others.chain([Source::new(ALLOCATOR, text.leak() as &str), stress]).collect()
}

impl PartialEq for Target {
    fn eq(&self, other: &Target) -> bool {
        self.name == other.name
    }
}

impl Eq for Target {}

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
