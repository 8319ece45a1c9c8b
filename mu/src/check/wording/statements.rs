//! Statements whose words, or whose operands' places, fit no form.

use super::super::operands::Value;
use super::super::verbs::forms_named;
use super::super::{Checker, MOST_DIAGNOSTICS_PER_FUNCTION};
use super::forms::describe;
use super::whereabouts;
use crate::check::body::Place;
use crate::problem::{Refusal, count, kinds, show};
use crate::program::Function;
use crate::program::primitives::{FORMS, Form};
use crate::program::types::Type;
use crate::syntax::Word;
use crate::syntax::types::Constructor::{Addr, Handle};
use crate::syntax::wording::has_open_bracket;
use crate::syntax::words::split_line;

/// The primitive that does the same to memory as `verb` does to a register, or the reverse.
pub(super) fn counterpart(verb: Word, has_output: bool) -> Option<&'static str> {
    let stem =
        |name: &'static str| ["-to", "-from", "-with"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    let form = forms_named(verb).first()?;
    FORMS
        .iter()
        .find(|other| stem(other.name) == stem(form.name) && other.output.is_some() == has_output)
        .map(|other| other.name)
}

/// `verb a, b`
pub(super) fn spell_operation(verb: &str, inouts: &[Word]) -> String {
    let inouts: Vec<_> = inouts.iter().map(|word| show(word)).collect();
    format!("{verb} {}", inouts.join(", ")).trim_end().to_owned()
}

fn place_name(value: &Value) -> &'static str {
    match (value.place(), value.operand.is_float) {
        (Place::Text { .. }, _) => "string",
        (Place::Table(_), _) => "table",
        (Place::Literal(_), false) => "number",
        (Place::Literal(_), true) => "float",
        (Place::Register(_), false) => "reg",
        (Place::Register(_), true) => "xmm",
        (_, false) => "mem",
        (_, true) => "float-mem",
    }
}

impl<'a> Checker<'_, 'a> {
    /// Whether a further refusal among a statement's inouts is worth its own error.
    #[cold]
    pub(in crate::check) fn is_independent(&self, refusal: &Refusal, words: &[Word]) -> bool {
        const MOST_WORDS: usize = 20;
        let is_plain = |word: &Word| {
            (word.is_ascii() || word[0] == b'"')
                && !has_open_bracket(word)
                && !matches!(*word, b"<-" | b"(" | b"{" | b"}" | [b'/', ..])
        };
        let has_room = words.len() <= MOST_WORDS && self.errors.len() < MOST_DIAGNOSTICS_PER_FUNCTION;
        !refusal.has_error() || has_room && words.iter().all(is_plain)
    }

    #[cold]
    pub(in crate::check) fn output_not_in_register(&self, value: Value<'a>) -> Refusal {
        let mut words = Vec::new();
        split_line(self.text, &mut words);
        let rewritten = match words[..] {
            [_, b"<-", verb, ref inouts @ ..] if value.is_in_memory() && inouts.len() < 2 => {
                counterpart(verb, false).map(|verb| spell_operation(verb, &[&[value.word], inouts].concat()))
            }
            _ => None,
        };
        let usual = || format!("take the result in a variable, and then write `copy-to {}, result`", show(value.word));
        let help =
            rewritten.map(|statement| format!("write `{statement}`")).or_else(|| value.is_in_memory().then(usual));
        let refusal = self.refuse_with(&kinds::OUTPUT_NOT_IN_REGISTER, value.word, &[&whereabouts(value)]);
        self.with_declaration(refusal, value).help_if(help)
    }

    #[cold]
    pub(in crate::check) fn no_such_form(&self, forms: &[&Form]) -> Refusal {
        let list = |values: &[Value]| values.iter().take(9).map(place_name).collect::<Vec<_>>().join(", ");
        let arrow = if self.outputs.is_empty() { "" } else { " <- " };
        let given = format!("{}{arrow}{} {}", list(&self.outputs), show(self.verb), list(&self.inouts));
        let choices = describe(forms).iter().fold("its forms are:".to_owned(), |text, form| text + "\n  " + form);
        let help = self.fix_for_form().map_or_else(|| choices.clone(), |fix| format!("{fix}\n{choices}"));
        let refusal = self.refuse_with(&kinds::NO_SUCH_FORM, self.verb, &[&given.trim_end()]).help(help);
        self.outputs
            .iter()
            .chain(&self.inouts)
            .take(2)
            .fold(refusal, |refusal, &value| self.with_declaration(refusal, value))
    }

    fn fix_for_form(&self) -> Option<String> {
        let words: Vec<_> = self.inouts.iter().map(|value| value.word).collect();
        let operands = || self.outputs.iter().chain(&self.inouts);
        if self.verb == b"compare" {
            return self.fix_for_comparison();
        }
        if let Some(first) = self.inouts.first().filter(|_| self.outputs.is_empty()) {
            let is_register = matches!(first.place(), Place::Register(_));
            match counterpart(self.verb, is_register) {
                Some(verb) if is_register && first.ty.is(Addr) && verb.as_bytes() != self.verb && words.len() == 2 => {
                    return Some(format!("to change what it points at, write `*{}`", show(first.word)));
                }
                Some(verb) if is_register && words.len() <= 2 => {
                    return Some(format!("write `{} <- {}`", show(first.word), spell_operation(verb, &words[1..])));
                }
                Some(verb) if first.is_in_memory() && verb.as_bytes() != self.verb && words.len() == 2 => {
                    return Some(format!("write `{}`", spell_operation(verb, &words)));
                }
                _ => (),
            }
        }
        if let [target, text] = &self.inouts[..]
            && target.ty.is(Handle)
            && matches!(text.place(), Place::Text { .. })
        {
            let (target, text) = (show(target.word), show(text.word));
            return Some(format!(
                "a handle needs a copy on the heap: `var out: (addr handle array byte) <- address {target}`, \
                 then `copy-array-object {text}, out`"
            ));
        }
        if operands().any(|value| matches!(value.place(), Place::Text { .. })) {
            return Some("copy the string to a variable first".to_owned());
        }
        self.fix_for_mixed_floats()
    }

    pub(super) fn fix_for_mixed_floats(&self) -> Option<String> {
        let operands = || self.outputs.iter().chain(&self.inouts);
        let other = operands().find(|value| value.ty.is_scalar() && value.ty != Type::FLOAT)?;
        operands().find(|value| value.ty == Type::FLOAT).filter(|_| operands().count() == 2)?;
        Some(match other.place() {
            _ if matches!(self.verb, b"convert" | b"truncate" | b"reinterpret") => return None,
            Place::Literal(value) => format!("a float literal has a point: `{}.0`", value as i32),
            _ => "ints and floats do not mix; `convert` turns one into the other".to_owned(),
        })
    }

    /// `shape` is how the statement is written.
    #[cold]
    pub(in crate::check) fn missing_operand(&self, shape: &str) -> Refusal {
        self.refuse_with(&kinds::NO_SUCH_FORM, self.verb, &[&self.text]).help(format!("write `{shape}`"))
    }

    #[cold]
    pub(in crate::check) fn not_in_memory(&self, value: Value) -> Refusal {
        self.with_declaration(self.refuse_with(&kinds::NOT_IN_MEMORY, value.word, &[&whereabouts(value)]), value)
    }

    #[cold]
    pub(in crate::check) fn dereferenced_base(&self, base: Value) -> Refusal {
        let help = match base.ty.is(Addr) {
            true => format!("copy `{}` to a variable first", show(base.word)),
            false => format!("write `{}`", show(&base.word[1..])),
        };
        self.refuse_with(&kinds::DEREFERENCED_BASE, base.word, &[&self.verb]).help(help)
    }

    #[cold]
    pub(in crate::check) fn wrong_argument_count(&self, callee: &Function) -> Refusal {
        let wanted = self.program.parameters(callee);
        let word = self.inouts.get(wanted.len()).map_or(self.verb, |extra| extra.word);
        let lacks_screen = wanted.len() == self.inouts.len() + 1 && wanted[0].type_text == b"(addr screen)";
        let refusal = self.refuse_with(
            &kinds::WRONG_ARGUMENT_COUNT,
            word,
            &[&self.verb, &count(wanted.len(), "argument"), &self.inouts.len().to_string()],
        );
        self.with_header(refusal, callee)
            .help_if(lacks_screen.then_some("the first is the screen; `0/screen` is the real one"))
    }

    #[cold]
    pub(in crate::check) fn wrong_output_count(&self, callee: &Function) -> Refusal {
        let counts = [count(callee.outputs.len(), "result"), count(self.outputs.len(), "output")];
        self.with_header(self.refuse_with(&kinds::WRONG_OUTPUT_COUNT, self.verb, &[&counts[0], &counts[1]]), callee)
    }

    pub(super) fn with_header(&self, refusal: Refusal, function: &Function) -> Refusal {
        let span = self.program.file(function.span.file).span(function.header);
        refusal.note(span, format!("`{}` is declared here", show(function.name)))
    }
}
