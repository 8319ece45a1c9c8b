//! Finds what each name in a Mu file stands for: in declarations by their grammar, and in bodies by a [`Survey`].

use super::{Analysis, Kind, Mention};
use crate::check::survey::{self, Meaning, Survey};
use crate::program::{FunctionId, Side};
use crate::syntax::declarations::{self, Declaration, Slots, Subject, field};
use crate::syntax::types::parse;
use crate::syntax::words::split_line;
use crate::syntax::{File, Word};

struct Finder<'f, 'a> {
    analysis: &'f Analysis<'a>,
    file: File<'a>,
    side: Side,
    survey: Survey<'f, 'a>,
    mentions: Vec<Mention>,
}

impl<'a> Analysis<'a> {
    pub(super) fn mu_mentions(&self, index: u32) -> Vec<Mention> {
        let (file, survey) = (self.program.file(index), Survey::new(&self.program));
        let mut finder = Finder { analysis: self, file, side: self.side(index), survey, mentions: Vec::new() };
        for declaration in self.declarations(index) {
            finder.declaration(&declaration);
        }
        finder.mentions.sort_by_key(|mention| mention.span);
        finder.mentions.dedup_by_key(|mention| mention.span);
        finder.mentions
    }

    /// All that have a name, right or wrong.
    pub(super) fn declarations(&self, file: u32) -> Vec<Declaration<'a>> {
        let mut all = Vec::new();
        declarations::read(self.program.file(file), &mut Vec::new(), |declaration, _| {
            all.push(declaration);
            Ok(())
        });
        all
    }

    /// The `fn` or `sig` whose header has this very word.
    pub(super) fn function_declared_by(&self, file: u32, name: Word) -> Option<FunctionId> {
        let span = self.program.file(file).span(name);
        let position = self.program.functions.binary_search_by_key(&span, |function| function.span).ok()?;
        Some(position as FunctionId)
    }
}

impl<'a> Finder<'_, 'a> {
    fn declaration(&mut self, declaration: &Declaration<'a>) {
        let (name, mut body, mut words) = (declaration.name, declaration.body, Vec::new());
        match declaration.subject {
            Subject::Constant(_) => self.declare(name, Kind::Constant),
            Subject::Table(_) => {
                self.declare(name, Kind::Constant);
                while body.read(&mut words) {
                    words.iter().for_each(|word| self.constant(word));
                }
            }
            Subject::Record => {
                self.declare(name, Kind::Record);
                while body.read(&mut words) {
                    if let Ok(field) = field(self.file, &words) {
                        self.declare(field.name, Kind::Field);
                        self.names_in_type(field.type_text);
                    }
                }
            }
            Subject::Function | Subject::Sig => {
                split_line(declaration.header, &mut words);
                self.names_in_header(&words);
                let Some(id) = self.analysis.function_declared_by(self.file.index, name) else { return };
                self.function(name, id);
                for mention in self.survey.read(id, usize::MAX) {
                    self.surveyed(mention);
                }
            }
        }
    }

    fn names_in_header(&mut self, words: &[Word<'a>]) {
        let mut slots = Slots::of(self.file, words);
        while let Ok(Some(parameter)) = slots.next_parameter() {
            self.names_in_type(parameter.type_text);
        }
        while let Ok(Some(output)) = slots.next_output() {
            self.names_in_type(output.type_text);
        }
    }

    fn surveyed(&mut self, survey::Mention { word, meaning }: survey::Mention<'a>) {
        let program = &self.analysis.program;
        let (kind, declaration) = match meaning {
            Meaning::Variable(name) => (Kind::Variable, self.file.span(name)),
            Meaning::Block(name) => (Kind::Block, self.file.span(name)),
            Meaning::Field(record, name) => (Kind::Field, program.file(program.record(record).span.file).span(name)),
            Meaning::Constant(span) => (Kind::Constant, span),
            Meaning::Function(id) => return self.function(word, id),
            Meaning::Type => return self.names_in_type(word),
        };
        self.mentions.push(Mention::new(self.file.span(word), kind, declaration));
    }

    fn function(&mut self, name: Word, id: FunctionId) {
        let function = self.analysis.program.function(id);
        let mut mention = Mention::new(self.file.span(name), Kind::Function, function.span);
        if !function.has_body
            && let Some((_, origin)) = self.analysis.linked(function.side(), name)
        {
            mention.origin = origin;
        }
        self.mentions.push(mention);
    }

    /// Its record, and the constant that is its capacity.
    fn names_in_type(&mut self, text: Word<'a>) {
        let (program, Ok(syntax)) = (&self.analysis.program, parse(text)) else { return };
        if let Some(id) = program.visible_record(self.side, syntax.name) {
            self.mentions.push(Mention::new(self.file.span(syntax.name), Kind::Record, program.record(id).span));
        }
        if let Some(capacity) = syntax.capacity {
            self.constant(capacity);
        }
    }

    /// A word that may name a constant.
    fn constant(&mut self, word: Word) {
        if let Some(constant) = self.analysis.program.visible_constant(self.side, word) {
            self.mentions.push(Mention::new(self.file.span(word), Kind::Constant, constant.span));
        }
    }

    fn declare(&mut self, name: Word, kind: Kind) {
        let span = self.file.span(name);
        self.mentions.push(Mention::new(span, kind, span));
    }
}
