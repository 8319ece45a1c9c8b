//! Lists what can stand at the cursor, going by the words before it, and names the parameter that is being typed.

use subx::internal::outline::{KINDS, instructions};
use subx::{Span, x86};

use super::{Analysis, Kind, string};
use crate::check::survey::Survey;
use crate::check::{built_in_verbs, expects_block};
use crate::program::{Function, RecordId, Side, is_private};
use crate::syntax::Word;
use crate::syntax::declarations::Subject;
use crate::syntax::language::Language;
use crate::syntax::register::Register;
use crate::syntax::statements::cut;
use crate::syntax::types::{BUILT_IN_NAMES, Constructor};

pub struct Completion {
    pub text: String,
    pub kind: Kind,
    /// Its type or its declaration, on one line.
    pub detail: Option<String>,
    pub comment: Option<String>,
}

/// The call that the cursor is in.
pub struct Signature {
    pub header: String,
    pub comment: Option<String>,
    /// Each is a part of the header.
    pub parameters: Vec<String>,
    /// Of the parameter that is being typed. Past the last there is no signature.
    pub position: usize,
}

/// A line as far as the cursor.
struct Cursor<'a> {
    line_start: usize,
    before: Vec<Word<'a>>,
    /// The word that ends at the cursor, which may be empty.
    typed: Word<'a>,
}

struct Offers<'o, 'a> {
    analysis: &'o Analysis<'a>,
    side: Side,
    /// What a completion replaces.
    typed: Word<'a>,
    all: Vec<Completion>,
}

impl<'a> Analysis<'a> {
    /// Returns the text to replace, and all that could replace it.
    pub fn complete(&self, file: u32, offset: u32) -> Option<(Span, Vec<Completion>)> {
        let cursor = self.cursor(file, offset).filter(|cursor| !cursor.typed.starts_with(b"\""))?;
        let mut offers = Offers { analysis: self, side: self.side(file), typed: cursor.typed, all: Vec::new() };
        match self.language(file) {
            Language::Mu => offers.in_mu(file, &cursor),
            Language::Subx => {
                offers.in_subx(&cursor.before, self.is_in_code(Span { file, start: offset, end: offset }))
            }
        }
        offers.all.sort_by(|left, right| left.text.cmp(&right.text));
        offers.all.dedup_by(|later, earlier| later.text == earlier.text);
        Some((self.program.file(file).span(offers.typed), offers.all))
    }

    pub fn signature(&self, file: u32, offset: u32) -> Option<Signature> {
        let cursor = self.cursor(file, offset).filter(|_| self.language(file) == Language::Mu)?;
        let (parts, side) = (cut(&cursor.before), self.side(file));
        let verb = parts.verb?;
        // The library's function of a primitive's name serves only the primitive.
        let is_built_in = built_in_verbs().any(|name| name == verb);
        let id =
            if is_built_in { self.program.function_of(side, verb) } else { self.program.visible_function(side, verb) };
        let function = self.program.function(id?);
        let position = parts.inouts.len();
        if position >= self.program.parameters(function).len().max(1) {
            return None;
        }
        let declared_in = self.program.file(function.span.file);
        let parameters = self.program.parameters(function).iter();
        Some(Signature {
            header: self.heading(function.span),
            comment: self.comment(function.span),
            parameters: parameters.map(|slot| string(declared_in.through(slot.name, slot.type_text))).collect(),
            position,
        })
    }

    /// There is none in a comment.
    fn cursor(&self, file: u32, offset: u32) -> Option<Cursor<'a>> {
        let (text, mut before) = (self.program.file(file), Vec::new());
        let line_start = text.offset(self.line(file, offset));
        let line = text.text.get(line_start..offset as usize)?;
        if self.language(file).split(line, &mut before).is_some() {
            return None;
        }
        let typed = before.pop_if(|last| text.span(last).end == offset && !matches!(*last, b"(" | b")"));
        Some(Cursor { line_start, before, typed: typed.unwrap_or(&line[line.len()..]) })
    }
}

impl<'a> Offers<'_, 'a> {
    fn in_mu(&mut self, file: u32, cursor: &Cursor<'a>) {
        let (analysis, before) = (self.analysis, &cursor.before[..]);
        let text = analysis.program.file(file);
        let mut declarations = analysis.declarations(file).into_iter();
        let around = declarations.rfind(|it| text.offset(it.name) < cursor.line_start).filter(|it| {
            // A body that lacks its brace may end where the cursor is.
            cursor.line_start < text.span(it.body.text()).end as usize || it.soundness.is_err()
        });
        match around.map(|it| (it.subject, analysis.function_declared_by(file, it.name))) {
            Some((Subject::Function, Some(function))) => {
                let mut survey = Survey::new(&analysis.program);
                survey.read(function, cursor.line_start);
                self.in_statement(before, survey);
            }
            Some((Subject::Record, _)) => self.in_binding(before),
            _ if before.is_empty() => self.words(Kind::Keyword, ["fn", "sig", "type", "const"]),
            _ => self.in_binding(before),
        }
    }

    fn in_statement(&mut self, before: &[Word<'a>], mut survey: Survey<'_, 'a>) {
        let parts = cut(before);
        match (parts.verb, parts.inouts) {
            (None, _) if parts.declares && parts.arrow.is_none() => self.in_binding(before),
            (None, _) => {
                if parts.arrow.is_none() {
                    self.words(Kind::Keyword, ["var"]);
                    self.variables(&survey);
                }
                built_in_verbs().for_each(|verb| self.add(verb, Kind::Operation, None));
                let (program, side) = (&self.analysis.program, self.side);
                self.functions(|function| program.visible_function(side, function.name).is_some());
            }
            (Some(verb), inouts) if expects_block(verb, inouts.len()) => {
                survey.blocks().for_each(|name| self.add(name, Kind::Block, None));
            }
            (Some(b"get"), [record]) => self.fields(survey.record_in(record)),
            (Some(b"sort-by"), [records]) => self.fields(survey.record_among(records)),
            (Some(_), _) => self.in_operand(&mut survey),
        }
    }

    fn in_binding(&mut self, before: &[Word]) {
        let count = |parenthesis: &[u8]| before.iter().filter(|&&word| word == parenthesis).count();
        let is_in_list = count(b"(") > count(b")");
        if self.skip_past(b"/").is_some() {
            self.words(Kind::Register, Register::GENERAL.into_iter().chain(Register::FLOAT).map(Register::name));
        } else if is_in_list || before.last().is_some_and(|word| word.ends_with(b":")) {
            self.words(Kind::Type, BUILT_IN_NAMES);
            for record in &self.analysis.program.records {
                self.declared(Kind::Record, record.span);
            }
            if is_in_list {
                self.words(Kind::Type, Constructor::NAMED.map(Constructor::name));
                self.constants();
            }
        }
    }

    fn in_subx(&mut self, before: &[Word], is_in_code: bool) {
        let registers = [x86::REGISTERS, x86::BYTE_REGISTERS, x86::FLOAT_REGISTERS];
        match (before, self.typed) {
            ([b"=="], _) => self.words(Kind::Keyword, ["code", "data"]),
            ([b"==", ..], _) => {}
            ([], _) if is_in_code => {
                instructions().for_each(|(start, meaning)| self.add(start.as_bytes(), Kind::Operation, Some(meaning)));
            }
            _ if self.skip_past(b"/").is_some() => self.words(Kind::Keyword, KINDS.iter().copied()),
            _ if self.skip_past(b"%").is_some() => self.words(Kind::Register, registers.into_iter().flatten()),
            (_, [b'*', b'(' | b'[', ..]) => {
                self.skip_past(b"([+ ");
                self.words(Kind::Register, x86::REGISTERS);
            }
            _ => {
                match self.skip_past(b"*") {
                    Some(_) => self.words(Kind::Register, x86::REGISTERS),
                    None => self.words(Kind::Keyword, ["break", "loop"]),
                }
                self.labels();
            }
        }
    }

    /// Leaves what was typed after the last of these signs to be replaced. Returns what came before the sign.
    fn skip_past(&mut self, signs: &[u8]) -> Option<Word<'a>> {
        let (before, after) = self.typed.split_at(self.typed.iter().rposition(|byte| signs.contains(byte))?);
        self.typed = &after[1..];
        Some(before)
    }

    fn variables(&mut self, survey: &Survey) {
        for (name, type_text) in survey.variables() {
            self.add(name, Kind::Variable, Some(string(type_text)));
        }
    }

    fn in_operand(&mut self, survey: &mut Survey<'_, 'a>) {
        let open_bracket =
            self.typed.iter().rposition(|byte| b"[]".contains(byte)).filter(|&at| self.typed[at] == b'[');
        if open_bracket.is_some() {
            self.skip_past(b"[");
        }
        self.skip_past(b"&");
        self.skip_past(b"*");
        match self.skip_past(b".") {
            Some(record) => self.fields(survey.record_in(record)),
            None => {
                self.variables(survey);
                self.constants();
            }
        }
    }

    fn fields(&mut self, record: Option<RecordId>) {
        let program = &self.analysis.program;
        for record in record.map(|id| program.record(id)).iter() {
            let file = program.file(record.span.file);
            record.fields.iter().for_each(|field| self.declared(Kind::Field, file.span(field.name)));
        }
    }

    fn constants(&mut self) {
        let (program, side) = (&self.analysis.program, self.side);
        let names = program.constant_names(side).chain(program.constant_names(Side::Library));
        names
            .filter_map(|name| program.visible_constant(side, name))
            .for_each(|it| self.declared(Kind::Constant, it.span));
    }

    fn functions(&mut self, is_offered: impl Fn(&Function) -> bool) {
        let functions = self.analysis.program.functions.iter().filter(|function| is_offered(function));
        functions.for_each(|function| self.declared(Kind::Function, function.span));
    }

    /// The library's `$` labels are its own business.
    fn labels(&mut self) {
        let [own, library] = &self.analysis.labels;
        let side = self.side;
        let library = library.iter().filter(|(name, _)| side == Side::Library || !name.starts_with(b"$"));
        own.iter().for_each(|(_, &span)| self.declared(Kind::Label, span));
        self.functions(|function| function.has_body);
        library.for_each(|(_, &span)| self.declared(Kind::Label, span));
    }

    fn words<'w>(&mut self, kind: Kind, words: impl IntoIterator<Item = &'w str>) {
        words.into_iter().for_each(|word| self.add(word.as_bytes(), kind, None));
    }

    fn declared(&mut self, kind: Kind, declaration: Span) {
        let (analysis, name) = (self.analysis, self.analysis.text(declaration));
        let is_hidden = is_private(name) && analysis.side(declaration.file) != self.side;
        if !is_hidden && self.suits(name) {
            let (detail, comment) = (Some(analysis.heading(declaration)), analysis.comment(declaration));
            self.all.push(Completion { text: string(name), kind, detail, comment });
        }
    }

    fn add(&mut self, text: &[u8], kind: Kind, detail: Option<String>) {
        if self.suits(text) {
            self.all.push(Completion { text: string(text), kind, detail, comment: None });
        }
    }

    /// Whether it has the typed letters, in order. The editor narrows that down in its own way.
    fn suits(&self, text: &[u8]) -> bool {
        let mut rest = text.iter();
        self.typed.iter().all(|typed| rest.any(|byte| byte.eq_ignore_ascii_case(typed)))
    }
}
