//! Answers an editor's questions about one program, in Mu, SubX or both. Places are spans, and text is Markdown.
//!
//! The declarations are the compiler's own [`Program`]. The names inside bodies come from its own checker
//! ([`mu_names`]), and those in SubX from the assembler's lexer ([`subx_names`]). All of it is cheap
//! enough to redo for each question, so nothing is kept between them.

mod complete;
mod diagnose;
mod hover;
mod machine_code;
mod mu_names;
mod outline;
mod rename;
mod subx_names;

use rustc_hash::FxHashMap;
use subx::{Diagnostic, Source, Span};

pub use self::complete::Completion;
pub use self::diagnose::{intended_target, is_start_file};
pub use self::outline::Item;
use crate::program::{Input, Program, Side};
use crate::syntax::Word;
use crate::syntax::language::{Language, line_at};

pub struct Analysis<'a> {
    program: Program<'a>,
    own_files: usize,
    /// Where each label is first defined, for each [`Side`].
    labels: [FxHashMap<Word<'a>, Span>; 2],
    /// What reading the declarations found.
    diagnostics: Vec<Diagnostic>,
}

/// What a word stands for. Those from `Keyword` on are declared nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Record,
    Field,
    Constant,
    Variable,
    Block,
    Label,
    Keyword,
    Type,
    Operation,
    Register,
}

/// A name, where it is declared or used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub span: Span,
    pub kind: Kind,
    pub declaration: Span,
    /// The same for all mentions of one thing. It is the declaration, or what a `sig` stands for.
    pub origin: Span,
}

impl Mention {
    fn new(span: Span, kind: Kind, declaration: Span) -> Self {
        Mention { span, kind, declaration, origin: declaration }
    }

    pub fn is_declaration(&self) -> bool {
        self.span == self.declaration
    }

    /// A call leads to its `sig`, and that to its SubX.
    pub fn definition(&self) -> Span {
        if self.is_declaration() { self.origin } else { self.declaration }
    }

    pub fn is_local(&self) -> bool {
        matches!(self.kind, Kind::Variable | Kind::Block)
    }
}

impl<'a> Analysis<'a> {
    /// The first `own_files` are the program's, and the rest are the library. With none, the library is the subject.
    pub fn new(files: Vec<Source<'a>>, own_files: usize) -> Self {
        let is_mu = files.iter().map(|source| Language::of_file(source.name) == Language::Mu).collect();
        let mut diagnostics = Vec::new();
        let target = intended_target(&files[..own_files]);
        let program = Program::declare(&Input { files, is_mu, own_files, needs_main: false, target }, &mut diagnostics);
        let mut analysis = Analysis { program, own_files, labels: Default::default(), diagnostics };
        analysis.declare_labels();
        analysis
    }

    /// A cursor just past a name is still on it.
    pub fn mention_at(&self, file: u32, offset: u32) -> Option<Mention> {
        self.mentions(file).into_iter().rfind(|mention| (mention.span.start..=mention.span.end).contains(&offset))
    }

    /// All mentions of the same thing, in order.
    pub fn references(&self, to: Mention) -> Vec<Mention> {
        let name = self.text(to.span);
        let files =
            self.files().filter(|&file| if to.is_local() { file == to.span.file } else { self.has(file, name) });
        files.flat_map(|file| self.references_in(file, to)).collect()
    }

    pub fn references_in(&self, file: u32, to: Mention) -> impl Iterator<Item = Mention> {
        self.mentions(file).into_iter().filter(move |mention| mention.origin == to.origin)
    }

    /// In order.
    fn mentions(&self, file: u32) -> Vec<Mention> {
        match self.language(file) {
            Language::Mu => self.mu_mentions(file),
            Language::Subx => self.subx_mentions(file),
        }
    }

    fn files(&self) -> impl Iterator<Item = u32> + use<> {
        0..self.program.files.len() as u32
    }

    fn has(&self, file: u32, text: &[u8]) -> bool {
        memchr::memmem::find(self.program.file(file).text, text).is_some()
    }

    fn language(&self, file: u32) -> Language {
        Language::of_file(self.program.files[file as usize].name)
    }

    fn side(&self, file: u32) -> Side {
        if (file as usize) < self.own_files { Side::Program } else { Side::Library }
    }

    fn text(&self, span: Span) -> Word<'a> {
        &self.program.file(span.file).text[span.range()]
    }

    fn line(&self, file: u32, offset: u32) -> &'a [u8] {
        line_at(self.program.file(file).text, offset as usize)
    }

    /// The line where a span starts, without its indentation or comment.
    fn code_at(&self, span: Span) -> Word<'a> {
        let mut words = Vec::new();
        self.language(span.file).split(self.line(span.file, span.start), &mut words);
        if words.is_empty() { self.text(span) } else { self.program.file(span.file).join(&words) }
    }
}

fn string(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}
