//! Walks a Mu file a line at a time, and finds what each name stands for. A name that stands for nothing is skipped.

use subx::Span;

use super::{Analysis, Kind, Mention};
use crate::check::body::FunctionId;
use crate::check::scope::Scope;
use crate::program::primitives::FORMS;
use crate::program::types::{Base, Type};
use crate::program::{Program, RecordId, Side};
use crate::syntax::bindings::{binding, intended_name};
use crate::syntax::types::Constructor;
use crate::syntax::words::Lines;
use crate::syntax::{File, Word, is_name};

pub fn mentions(analysis: &Analysis, file: u32) -> Vec<Mention> {
    let mut mentions = Walk::until(analysis, file, analysis.program.file(file).text.len()).mentions;
    mentions.sort_by_key(|mention| mention.span);
    mentions
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Within {
    File,
    Record,
    Function,
}

/// A variable, or a block that has a name.
#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: Word<'a>,
    pub kind: Kind,
    /// Empty if it has none.
    pub type_text: Word<'a>,
}

pub struct Walk<'w, 'a> {
    analysis: &'w Analysis<'a>,
    program: &'w Program<'a>,
    file: File<'a>,
    side: Side,
    pub within: Within,
    locals: Vec<Local<'a>>,
    /// Variables and blocks, by their positions in `locals`.
    scopes: [Scope<'a>; 2],
    /// How far the scopes went when each open block began.
    open_blocks: Vec<[usize; 2]>,
    mentions: Vec<Mention>,
}

/// A statement, cut at its verb.
pub struct Operation<'s, 'a> {
    pub outputs: &'s [Word<'a>],
    pub verb: Option<Word<'a>>,
    pub inouts: &'s [Word<'a>],
}

impl<'s, 'a> Operation<'s, 'a> {
    pub fn of(words: &'s [Word<'a>]) -> Self {
        let (outputs, rest) = match words.iter().position(|&word| word == b"<-") {
            Some(arrow) => (&words[..arrow], &words[arrow + 1..]),
            None if words.first().is_some_and(|&word| word == b"var") => (words, &[][..]),
            None => (&[][..], words),
        };
        Operation { outputs, verb: rest.first().copied(), inouts: rest.get(1..).unwrap_or_default() }
    }

    /// For a branch, how many inouts come before the name of its block.
    pub fn comparison_length(&self) -> Option<usize> {
        let verb = self.verb.filter(|verb| verb.starts_with(b"break") || verb.starts_with(b"loop"))?;
        Some(if verb.ends_with(b"-if") { 3 } else { 0 })
    }
}

impl<'w, 'a> Walk<'w, 'a> {
    /// Takes in the lines before `end`, where a line starts.
    pub fn until(analysis: &'w Analysis<'a>, file: u32, end: usize) -> Self {
        let mut walk = Walk {
            analysis,
            program: &analysis.program,
            file: analysis.program.file(file),
            side: analysis.side(file),
            within: Within::File,
            locals: Vec::new(),
            scopes: Default::default(),
            open_blocks: Vec::new(),
            mentions: Vec::new(),
        };
        let (mut lines, mut words) = (Lines::new(&walk.file.text[..end]), Vec::new());
        while lines.read(&mut words) {
            walk.line(&words);
        }
        walk
    }

    /// The variables or the blocks that a name can mean here.
    pub fn in_scope(&self, kind: Kind) -> impl Iterator<Item = Local<'a>> {
        let is_visible = move |(id, local): &(u32, &Local)| self.scope(kind).find(local.name) == Some(*id);
        (0..).zip(&self.locals).filter(is_visible).map(|(_, local)| *local)
    }

    fn line(&mut self, words: &[Word<'a>]) {
        // As in the compiler, a header ends a body that lacks a brace.
        if self.within == Within::File || matches!(words, [b"fn" | b"type", _, .., b"{"]) {
            return self.declaration(words);
        }
        match words {
            [b"{" | b"}", ..] => {}
            _ if self.within == Within::Record => {
                self.bindings(words).into_iter().for_each(|field| self.declare(field.name, Kind::Field));
            }
            [[name @ .., b':'], b"{"] => {
                self.open_block();
                return self.declare_local(Local { name, kind: Kind::Block, type_text: &[] });
            }
            _ => self.statement(words),
        }
        for &word in words {
            match word {
                b"{" => self.open_block(),
                b"}" => self.close_block(),
                _ => {}
            }
        }
    }

    fn declaration(&mut self, words: &[Word<'a>]) {
        while !self.open_blocks.is_empty() {
            self.close_block();
        }
        match *words {
            [b"const", name, ..] => self.declare(name, Kind::Constant),
            [b"type", name, ..] => {
                self.declare(name, Kind::Record);
                self.open_block();
                self.within = Within::Record;
            }
            [keyword @ (b"fn" | b"sig"), name, ref slots @ ..] => {
                let span = self.file.span(name);
                let origin = self.analysis.linked(self.side, name).filter(|_| keyword == b"sig");
                let origin = origin.map_or(span, |(_, origin)| origin);
                self.mentions.push(Mention { origin, ..Mention::new(span, Kind::Function, span) });
                self.open_block();
                self.within = Within::Function;
                let mut sides = slots.splitn(2, |&word| word == b"->");
                self.bindings(sides.next().unwrap_or_default()).into_iter().for_each(|it| self.declare_local(it));
                self.bindings(sides.next().unwrap_or_default());
                if keyword == b"sig" {
                    self.close_block();
                }
            }
            _ => {}
        }
    }

    fn open_block(&mut self) {
        self.open_blocks.push(self.scopes.each_ref().map(Scope::mark));
    }

    fn close_block(&mut self) {
        let Some(marks) = self.open_blocks.pop() else { return };
        self.scopes.iter_mut().zip(marks).for_each(|(scope, mark)| scope.forget_since(mark));
        if self.open_blocks.is_empty() {
            self.within = Within::File;
            self.locals.clear();
        }
    }

    /// Notes the names in their types, and returns them for the caller to declare.
    fn bindings(&mut self, mut words: &[Word<'a>]) -> Vec<Local<'a>> {
        let mut locals = Vec::new();
        while let [first, after @ ..] = words {
            match binding(self.file, &mut words) {
                Ok(binding) => {
                    self.type_names(&after[..after.len() - words.len()]);
                    locals.push(Local { name: binding.name, kind: Kind::Variable, type_text: binding.type_text });
                }
                Err(_) => {
                    if first.contains(&b':') {
                        locals.push(Local { name: intended_name(first), kind: Kind::Variable, type_text: &[] });
                    } else {
                        self.type_names(&[first]);
                    }
                    words = after;
                }
            }
        }
        locals
    }

    /// The first name in a type is its base, and any other is a capacity.
    fn type_names(&mut self, words: &[Word<'a>]) {
        let mut names = words.iter().filter(|word| is_name(word) && Constructor::named(word).is_none());
        if let Some(name) = names.next()
            && let Some(Type { base: Base::Record(id), .. }) = self.read_type(name)
        {
            self.mention(name, Kind::Record, self.program.record(id).span);
        }
        names.for_each(|name| _ = self.constant(name));
    }

    fn read_type(&self, text: Word<'a>) -> Option<Type> {
        let written = (!text.is_empty()).then(|| self.program.read_type(self.file, self.side, text, |_| 0))?;
        written.ok().map(|written| written.ty)
    }

    /// The inouts come first, since they do not see what the statement declares.
    fn statement(&mut self, words: &[Word<'a>]) {
        let operation = Operation::of(words);
        if let Some(verb) = operation.verb {
            self.operation(verb, &operation);
        }
        match operation.outputs {
            [b"var", bindings @ ..] => self.bindings(bindings).into_iter().for_each(|it| self.declare_local(it)),
            outputs => self.operands(outputs),
        }
    }

    fn operation(&mut self, verb: Word<'a>, operation: &Operation<'_, 'a>) {
        if let Some(length) = operation.comparison_length() {
            let (comparison, block) = operation.inouts.split_at(length.min(operation.inouts.len()));
            self.operands(comparison);
            block.iter().for_each(|name| _ = self.local(Kind::Block, name));
        } else if let Some(id) = self.callee(operation) {
            let callee = self.program.function(id);
            let origin = self.analysis.linked(callee.side(), verb).filter(|_| !callee.has_body);
            let origin = origin.map_or(callee.span, |(_, origin)| origin);
            self.mentions.push(Mention { origin, ..Mention::new(self.file.span(verb), Kind::Function, callee.span) });
            self.operands(operation.inouts);
        } else if let (b"get", &[base, name, ..]) = (verb, operation.inouts) {
            self.record_in(base).and_then(|record| self.field(record, name));
        } else {
            // A line that is being typed may start with its output.
            if operation.outputs.is_empty() && !is_primitive(verb) {
                self.record_in(verb);
            }
            self.operands(operation.inouts);
        }
    }

    /// A function that has a primitive's name is called where none of the original forms has that many operands.
    pub fn callee(&self, operation: &Operation) -> Option<FunctionId> {
        let verb = operation.verb?;
        let id = self.program.visible_function(self.side, verb)?;
        if !is_primitive(verb) {
            return Some(id);
        }
        let (function, inouts) = (self.program.function(id), operation.inouts.len());
        let mut forms = FORMS.iter().filter(|form| form.name.as_bytes() == verb && !form.is_added);
        let fits_form =
            forms.any(|form| form.inouts.len() == inouts && form.output.is_none() == operation.outputs.is_empty());
        let fits_function = function.side() == self.side && self.program.parameters(function).len() == inouts;
        (fits_function && !fits_form).then_some(id)
    }

    fn operands(&mut self, words: &[Word<'a>]) {
        for word in words {
            self.record_in(word);
        }
    }

    /// Notes the names in an operand. Returns the record that it is or points at, if any.
    pub fn record_in(&mut self, word: Word<'a>) -> Option<RecordId> {
        let word = word.strip_prefix(b"*").unwrap_or(word);
        if let Some(variable) = self.local(Kind::Variable, word) {
            return record_of(self.read_type(variable.type_text)?);
        }
        if self.constant(word).is_some() {
            return None;
        }
        let mut names = word.split(|&byte| byte == b'.');
        let variable = self.local(Kind::Variable, names.next()?)?;
        names.try_fold(record_of(self.read_type(variable.type_text)?)?, |record, name| self.field(record, name))
    }

    /// Returns the record that the field is, if it is one.
    fn field(&mut self, record: RecordId, name: Word<'a>) -> Option<RecordId> {
        let field = self.program.field(record, name)?;
        self.mention(name, Kind::Field, self.program.file(self.program.record(record).span.file).span(field.name));
        record_of(field.ty)
    }

    fn constant(&mut self, name: Word<'a>) -> Option<Span> {
        let declaration = self.program.visible_constant(self.side, name)?.span;
        self.mention(name, Kind::Constant, declaration);
        Some(declaration)
    }

    fn local(&mut self, kind: Kind, name: Word<'a>) -> Option<Local<'a>> {
        let local = self.locals[self.scope(kind).find(name)? as usize];
        self.mention(name, kind, self.file.span(local.name));
        Some(local)
    }

    fn scope(&self, kind: Kind) -> &Scope<'a> {
        &self.scopes[usize::from(kind == Kind::Block)]
    }

    fn declare_local(&mut self, local: Local<'a>) {
        if is_name(local.name) {
            self.scopes[usize::from(local.kind == Kind::Block)].declare(local.name, self.locals.len() as u32);
            self.locals.push(local);
            self.declare(local.name, local.kind);
        }
    }

    fn declare(&mut self, name: Word, kind: Kind) {
        if is_name(name) {
            self.mention(name, kind, self.file.span(name));
        }
    }

    fn mention(&mut self, name: Word, kind: Kind, declaration: Span) {
        self.mentions.push(Mention::new(self.file.span(name), kind, declaration));
    }
}

fn is_primitive(verb: Word) -> bool {
    verb == b"return" || FORMS.iter().any(|form| form.name.as_bytes() == verb)
}

fn record_of(ty: Type) -> Option<RecordId> {
    ty.inside(Constructor::Addr).unwrap_or(ty).ungrouped().as_record()
}
