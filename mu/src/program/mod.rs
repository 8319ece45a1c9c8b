//! All declarations of a program and of the library. Bodies are only located here; the checker reads them one by one.
//!
//! [`Program::declare`] finds the names ([`scan`]), lays out the records ([`records`]), and reads the tables
//! ([`tables`]) and the headers ([`headers`]). What it refuses is kept and marked, so that no use of it draws a second error.

mod headers;
pub mod instructions;
pub mod layout;
pub mod modular;
pub mod primitives;
mod records;
pub mod runtime;
mod scan;
pub mod storage;
mod strings;
pub mod tables;
pub mod types;
mod wording;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use subx::{Diagnostic, Source, Span};

pub use self::runtime::TEST_PREFIX;
use self::runtime::{PRIVATE_PREFIX, SYSTEM_CALL_PREFIX};
use self::tables::{Table, TableId};
use self::types::{Type, UndefinedNames, Written};
use crate::syntax::literals::Literal;
use crate::syntax::register::Register;
use crate::syntax::words::Lines;
use crate::syntax::{File, Word};
use crate::target::Target;

/// A position in [`Program::functions`].
pub type FunctionId = u32;
/// A position in [`Program::records`].
pub type RecordId = u32;

#[derive(Default)]
pub struct Program<'a> {
    /// The program's sources as given, then the library's. `Span::file` counts in this list.
    pub files: Vec<Source<'a>>,
    /// The program's own in source order, then the library's.
    pub functions: Vec<Function<'a>>,
    /// Whether `main` takes the parameters that another target gives it.
    pub is_for_another_target: bool,
    /// The program's own in source order, then the library's.
    pub records: Vec<Record<'a>>,
    /// Whether any of them has a field that leads to slices.
    pub has_slice_fields: bool,
    /// In source order.
    pub tables: Vec<Table<'a>>,
    /// The parameters and outputs of all functions.
    slots: Vec<Slot<'a>>,
    /// The program's own names, then the library's.
    namespaces: [Namespace<'a>; 2],
    field_positions: FxHashMap<(RecordId, Word<'a>), u32>,
    /// Each type's text is parsed once for each [`Side`].
    declared_types: [FxHashMap<Word<'a>, Written>; 2],
    /// The opaque types and type parameters that declarations mention.
    pub undefined_names: UndefinedNames<'a>,
    /// What lines too broken to declare anything may have been meant to declare.
    lost_names: FxHashSet<Word<'a>>,
}

#[derive(Default)]
struct Namespace<'a> {
    functions: FxHashMap<Word<'a>, FunctionId>,
    records: FxHashMap<Word<'a>, RecordId>,
    constants: FxHashMap<Word<'a>, Constant<'a>>,
}

/// Whose code a name is in. The program sees its own names and then the library's; the library sees only its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    Program,
    Library,
}

impl Side {
    fn of(is_in_library: bool) -> Self {
        if is_in_library { Side::Library } else { Side::Program }
    }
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
    /// From `fn` or `sig` to the last word of that line.
    pub header: Word<'a>,
    /// What follows the header, with the closing brace.
    pub body: Lines<'a>,
    /// Its header and its braces could be read, so that errors in its body would be its own.
    pub is_readable: bool,
    /// The header was refused, so calls cannot be checked against it.
    pub is_broken: bool,
    /// It reports failure only in a result.
    pub result_must_be_used: bool,
    parameters: Range<u32>,
    results: Range<u32>,
}

impl Function<'_> {
    /// Such a call leaves its result in eax, so in the variable that names that register.
    pub fn is_system_call(&self) -> bool {
        !self.has_body && self.name.starts_with(SYSTEM_CALL_PREFIX)
    }

    /// Whether every variable that names a register must really be in it at a call.
    pub fn reads_registers(&self) -> bool {
        !self.has_body && !self.is_in_library || self.is_system_call()
    }

    /// Whether `run-tests` calls it. That passes nothing and expects every register back.
    pub fn is_test(&self) -> bool {
        self.is_named_like_test() && self.parameters.is_empty() && self.results.is_empty()
    }

    fn is_named_like_test(&self) -> bool {
        self.has_body && !self.is_in_library && self.name.starts_with(TEST_PREFIX)
    }

    pub fn side(&self) -> Side {
        Side::of(self.is_in_library)
    }
}

/// A parameter or an output.
pub struct Slot<'a> {
    pub name: Word<'a>,
    pub type_text: Word<'a>,
    pub ty: Type,
}

pub struct Record<'a> {
    pub name: &'a [u8],
    pub is_in_library: bool,
    pub size: u32,
    /// See [`Program::is_leaf`].
    pub is_leaf: bool,
    pub fields: Vec<Field<'a>>,
    /// Where the definition has the name.
    pub span: Span,
    /// Some line of the definition could not be read, so fields may be missing.
    pub is_broken: bool,
}

pub struct Field<'a> {
    pub name: &'a [u8],
    pub offset: u32,
    /// The type as written.
    pub type_text: &'a [u8],
    pub ty: Type,
    /// How many elements an array field has. No size stands before them.
    pub length: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Constant<'a> {
    pub value: ConstantValue<'a>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum ConstantValue<'a> {
    Literal(Literal<'a>),
    Table(TableId),
    Refused,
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
    pub target: Target,
}

impl<'a> Program<'a> {
    pub fn declare(input: &Input<'a>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut program = Program { files: input.files.clone(), ..Program::default() };
        let earlier = diagnostics.len();
        for index in (0..input.files.len()).filter(|&index| input.is_mu[index]) {
            program.scan(program.file(index as u32), Side::of(index >= input.own_files), diagnostics);
        }
        let has_main = program.own_function(b"main").is_some_and(|id| program.function(id).has_body);
        if input.needs_main && diagnostics.len() == earlier && !has_main {
            program.missing_main(input).report(diagnostics);
        }
        program.limit_string_constants(input, diagnostics);
        program.lay_out_records(diagnostics);
        program.read_tables(diagnostics);
        program.read_headers(&input.target.main, diagnostics);
        program
    }

    pub fn file(&self, index: u32) -> File<'a> {
        File { index, text: self.files[index as usize].text }
    }

    pub fn function(&self, id: FunctionId) -> &Function<'a> {
        &self.functions[id as usize]
    }

    pub fn parameters(&self, function: &Function) -> &[Slot<'a>] {
        &self.slots[function.parameters.start as usize..function.parameters.end as usize]
    }

    pub fn results(&self, function: &Function) -> &[Slot<'a>] {
        &self.slots[function.results.start as usize..function.results.end as usize]
    }

    pub fn record(&self, id: RecordId) -> &Record<'a> {
        &self.records[id as usize]
    }

    pub fn field(&self, record: RecordId, name: Word<'a>) -> Option<&Field<'a>> {
        self.field_positions.get(&(record, name)).map(|&position| &self.record(record).fields[position as usize])
    }

    /// The program's own `fn` or `sig` of this name.
    pub fn own_function(&self, name: &[u8]) -> Option<FunctionId> {
        self.function_of(Side::Program, name)
    }

    /// The library's `fn` or `sig` of this name, private or not.
    pub fn library_function(&self, name: &[u8]) -> Option<FunctionId> {
        self.function_of(Side::Library, name)
    }

    pub fn function_of(&self, side: Side, name: &[u8]) -> Option<FunctionId> {
        self.namespaces[side as usize].functions.get(name).copied()
    }

    pub fn visible_function(&self, side: Side, name: Word) -> Option<FunctionId> {
        self.visible(side, name, |names| names.functions.get(name).copied())
    }

    pub fn visible_constant(&self, side: Side, name: Word) -> Option<Constant<'a>> {
        self.visible(side, name, |names| names.constants.get(name).copied())
    }

    fn visible<T>(&self, side: Side, name: Word, find: impl Fn(&Namespace<'a>) -> Option<T>) -> Option<T> {
        find(&self.namespaces[side as usize]).or_else(|| {
            let sees_library = side == Side::Program && !is_private(name);
            sees_library.then(|| find(&self.namespaces[Side::Library as usize])).flatten()
        })
    }

    /// The names of one side's constants, in no particular order.
    pub fn constant_names(&self, side: Side) -> impl Iterator<Item = Word<'a>> {
        self.namespaces[side as usize].constants.keys().copied()
    }

    /// Whether an error has already been reported that may explain why this name is unknown.
    pub fn is_lost(&self, name: Word) -> bool {
        self.lost_names.contains(name)
    }
}

/// Whether a name of the library is hidden from programs.
pub fn is_private(name: Word) -> bool {
    name.starts_with(PRIVATE_PREFIX)
}
