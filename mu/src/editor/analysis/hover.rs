//! Describes the word under the cursor, and the machine code of its line.

use subx::Span;

use super::{Analysis, Kind, Mention, string};
use crate::check::describe_forms;
use crate::program::Record;
use crate::program::primitives::FORMS;
use crate::syntax::bindings::binding;
use crate::syntax::language::{Language, lines};

impl Analysis<'_> {
    /// Returns the word, and what there is to say.
    pub fn hover(&self, file: u32, offset: u32) -> Option<(Span, String)> {
        let mention = self.mention_at(file, offset);
        let span = mention.map(|mention| mention.span).or_else(|| self.word_at(file, offset))?;
        let mut parts = mention.map_or_else(|| self.describe_primitive(span), |mention| self.describe(mention));
        if let Some(bytes) = self.machine_code(span) {
            let code = self.code_at(span);
            let is_instruction = self.language(file) == Language::Subx && self.is_in_code(span) && code[0] != b'(';
            let meaning = (is_instruction && mention.is_none()).then(|| subx::explain(&string(code)).ok()).flatten();
            parts.extend([bytes].into_iter().chain(meaning).map(|text| fenced("text", &text)));
        }
        (!parts.is_empty()).then(|| (span, parts.join("\n\n")))
    }

    fn word_at(&self, file: u32, offset: u32) -> Option<Span> {
        let mut words = Vec::new();
        self.language(file).split(self.line(file, offset), &mut words);
        let mut spans = words.iter().map(|word| self.program.file(file).span(word));
        spans.rfind(|span| (span.start..=span.end).contains(&offset))
    }

    /// Whether the latest segment header in a SubX file, if there is one, is that of the code.
    pub(super) fn is_in_code(&self, at: Span) -> bool {
        let mut words = Vec::new();
        let segment = lines(&self.program.file(at.file).text[..at.start as usize]).rev().find_map(|line| {
            Language::Subx.split(line, &mut words);
            if let [b"==", name, ..] = words[..] { Some(name) } else { None }
        });
        segment.is_none_or(|name| name == b"code")
    }

    fn describe_primitive(&self, word: Span) -> Vec<String> {
        let forms: Vec<_> = FORMS.iter().filter(|form| form.name.as_bytes() == self.text(word)).collect();
        let is_primitive = self.language(word.file) == Language::Mu && !forms.is_empty();
        is_primitive.then(|| fenced("text", &describe_forms(&forms).join("\n"))).into_iter().collect()
    }

    fn describe(&self, Mention { kind, declaration, .. }: Mention) -> Vec<String> {
        let code = self.code_at(declaration);
        let (code, fact) = match kind {
            Kind::Variable => (self.binding_at(declaration), self.describe_place(declaration)),
            Kind::Field => (string(code), self.describe_field(declaration)),
            Kind::Record => match self.program.records.iter().find(|record| record.span == declaration) {
                Some(record) => (definition_of(record), Some(format!("Takes {} bytes.", record.size))),
                None => (string(code), None),
            },
            _ => (self.heading(declaration), None),
        };
        let is_parameter = kind == Kind::Variable && !self.code_at(declaration).starts_with(b"var");
        let comment = if is_parameter { None } else { self.comment(declaration) };
        [fenced(self.language(declaration.file).name(), &code)].into_iter().chain(fact).chain(comment).collect()
    }

    /// The line of a declaration, without its brace.
    pub(super) fn heading(&self, declaration: Span) -> String {
        let code = self.code_at(declaration);
        string(code.strip_suffix(b"{").unwrap_or(code).trim_ascii_end())
    }

    /// `name/register: type`
    fn binding_at(&self, name: Span) -> String {
        let (file, mut words) = (self.program.file(name.file), Vec::new());
        Language::Mu.split(self.line(name.file, name.start), &mut words);
        let mut rest = &words[words.partition_point(|word| file.span(word).start < name.start)..];
        let binding = (!rest.is_empty()).then(|| binding(file, &mut rest).ok()).flatten();
        string(binding.map_or(self.text(name), |binding| file.through(binding.name, binding.type_text)))
    }

    fn describe_place(&self, variable: Span) -> Option<String> {
        let place = self.place_of_variable(variable)?;
        Some(if place.starts_with("ebp") { format!("On the stack, at `{place}`.") } else { format!("In `{place}`.") })
    }

    fn describe_field(&self, name: Span) -> Option<String> {
        let mut records = self.program.records.iter().filter(|record| record.span.file == name.file);
        records.find_map(|record| {
            let field = record.fields.iter().find(|field| self.program.file(name.file).span(field.name) == name)?;
            Some(format!("At offset {} in `{}`.", field.offset, string(record.name)))
        })
    }

    /// The comment lines directly above a declaration, and the comment after it.
    pub(super) fn comment(&self, declaration: Span) -> Option<String> {
        let (language, mut words) = (self.language(declaration.file), Vec::new());
        let above = lines(&self.program.file(declaration.file).text[..declaration.start as usize]).rev().skip(1);
        let mut comments: Vec<_> =
            above.map_while(|line| language.split(line, &mut words).filter(|_| words.is_empty())).collect();
        comments.reverse();
        comments.extend(language.split(self.line(declaration.file, declaration.start), &mut words));
        let text = comments.iter().map(|comment| string(comment[1..].strip_prefix(b" ").unwrap_or(&comment[1..])));
        (!comments.is_empty()).then(|| text.collect::<Vec<_>>().join("\n"))
    }
}

fn definition_of(record: &Record) -> String {
    let fields = record.fields.iter().map(|field| format!("  {}: {}\n", string(field.name), string(field.type_text)));
    format!("type {} {{\n{}}}", string(record.name), fields.collect::<String>())
}

fn fenced(language: &str, code: &str) -> String {
    format!("```{language}\n{}\n```", code.trim_end())
}
