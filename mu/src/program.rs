//! All declarations of a program and of the library. Bodies are only located here; the checker reads them one by one.

use subx::{Diagnostic, Source, Span};

use crate::body::FunctionId;
use crate::register::Register;

pub struct Program<'a> {
    /// The program's sources as given, then the library's. `Span::file` counts in this list.
    pub files: Vec<Source<'a>>,
    /// The program's own in source order, then the library's.
    pub functions: Vec<Function<'a>>,
    /// The program's own in source order, then the library's.
    pub records: Vec<Record<'a>>,
}

/// A `fn` or a `sig`.
pub struct Function<'a> {
    pub name: &'a [u8],
    /// Where the header has the name.
    pub span: Span,
    pub is_in_library: bool,
    /// False for a `sig`.
    pub has_body: bool,
    pub outputs: Vec<Register>,
}

impl Function<'_> {
    /// Such a call leaves its result in eax, so in the variable that names that register.
    pub fn is_system_call(&self) -> bool {
        !self.has_body && self.name.starts_with(b"syscall_")
    }

    /// Whether every variable that names a register must really be in it at a call.
    pub fn reads_registers(&self) -> bool {
        !self.has_body && !self.is_in_library || self.is_system_call()
    }
}

pub struct Record<'a> {
    pub name: &'a [u8],
    pub is_in_library: bool,
    pub size: u32,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub name: &'a [u8],
    pub offset: u32,
    /// The type as written.
    pub type_text: &'a [u8],
}

/// What a program is made from.
pub struct Input<'a> {
    /// The program's sources, then the library's.
    pub files: Vec<Source<'a>>,
    /// Whether each file is Mu. The others are SubX, and are skipped.
    pub is_mu: Vec<bool>,
    /// How many of the files are the program's own.
    pub own_files: usize,
    /// False if some SubX file provides the entry point or `main`.
    pub needs_main: bool,
}

impl<'a> Program<'a> {
    pub fn declare(input: &Input<'a>, _diagnostics: &mut Vec<Diagnostic>) -> Self {
        Program { files: input.files.clone(), functions: Vec::new(), records: Vec::new() }
    }

    pub fn function(&self, id: FunctionId) -> &Function<'a> {
        &self.functions[id as usize]
    }

    /// The program's own `fn` or `sig` of this name.
    pub fn own_function(&self, _name: &[u8]) -> Option<FunctionId> {
        None
    }

    /// The library's `fn` or `sig` of this name, private or not.
    pub fn library_function(&self, _name: &[u8]) -> Option<FunctionId> {
        None
    }
}
