//! Names that mean nothing, or not what they did.

use super::super::Checker;
use super::super::lifetimes::{Flow, Node};
use super::super::operands::Value;
use super::super::verbs::built_in_verbs;
use super::MOST_CANDIDATES;
use super::statements::{counterpart, spell_operation};
use crate::check::body::VariableId;
use crate::problem::{Refusal, did_you_mean, kinds, show};
use crate::program::RecordId;
use crate::syntax::bindings::Binding;
use crate::syntax::literals::literal;
use crate::syntax::register::Register;
use crate::syntax::types::is_built_in;
use crate::syntax::wording::is_hex;
use crate::syntax::{Word, is_name};

impl<'a> Checker<'_, 'a> {
    /// `name` is all of `word`, or the start of a path.
    #[cold]
    pub(in crate::check) fn unknown_variable(&mut self, name: Word<'a>, word: Word<'a>) -> Refusal {
        if self.program.is_lost(name) || !self.reported_as_unknown.insert(name) && is_name(name) {
            return Refusal::FOLLOW_ON;
        }
        if !is_name(name) {
            let help = match word {
                b"(" | b")" => Some("operands are not in parentheses, and do not nest"),
                [b'.', b'0'..=b'9', ..] => Some("a float has digits on both sides of its point, as in `0.5`"),
                _ => None,
            };
            return self.refuse(&kinds::UNEXPECTED_WORD, word).help_if(help);
        }
        let refusal = self.refuse(&kinds::UNKNOWN_VARIABLE, name);
        let recent = self.body.variables.iter().rev().take(MOST_CANDIDATES).map(|variable| variable.name);
        if let Some(gone) = recent.clone().find(|&known| known == name) {
            return refusal
                .note(self.file.span(gone), "this one ended with its block")
                .help("declare it before that block");
        }
        let before_slash = name.split(|&byte| byte == b'/').next().unwrap_or(name);
        let help = match name {
            b"true" => Some("write `1/true`".to_owned()),
            b"false" | b"null" => Some(format!("write `0/{}`", show(name))),
            b"&" => Some("`&` goes directly before what it takes the addr of, as in `&items`".to_owned()),
            b"+" | b"/" | b"%" => {
                Some("there are no expressions; write each step on a line, as in `x <- add y`".to_owned())
            }
            _ if show(name).contains("->") => Some(format!("write `{}`", show(name).replace("->", "."))),
            _ if self.variables.find(before_slash).is_some() => {
                Some(format!("only its declaration names a register; write `{}`", show(before_slash)))
            }
            _ if self.program.visible_function(self.side, name).is_some() => Some(format!(
                "it is a function, which is not a value; to choose between functions, pass a number and branch on it\n\
                 if you meant its result, write `var result: ... <- {} ...` first",
                show(name)
            )),
            _ => {
                let in_scope = recent.filter(|known| self.variables.find(known).is_some());
                let near =
                    did_you_mean(name, in_scope.chain(self.program.constant_names(self.side).take(MOST_CANDIDATES)));
                near.or_else(|| {
                    (is_hex(name) && name.len() > 1).then(|| format!("a hex number is written `0x{}`", show(name)))
                })
            }
        };
        refusal.help_if(help)
    }

    /// `word` is a star alone, or starts with two.
    #[cold]
    pub(in crate::check) fn cannot_dereference(&self, word: Word<'a>) -> Refusal {
        match &word[1..] {
            [] => self.refuse(&kinds::UNEXPECTED_WORD, word).help("a star goes directly before a variable, as in `*p`"),
            inner => self.refuse(&kinds::ADDR_NOT_IN_VARIABLE, inner),
        }
    }

    /// A star stands before this value, which leads nowhere.
    #[cold]
    pub(in crate::check) fn needless_star(&self, value: Value) -> Refusal {
        let is_path = self.variables.find(value.word).is_none() && value.is_in_memory();
        let help = is_path.then(|| format!("a field or an element needs no star: `{}`", show(value.word)));
        self.wrong_type(value, "an addr or a handle").help_if(help)
    }

    /// `position` stands between brackets, and may be an expression.
    #[cold]
    pub(in crate::check) fn bad_position(&self, refusal: Refusal, position: Word) -> Refusal {
        let before_minus = position.split(|&byte| byte == b'-').next().unwrap_or(position);
        let is_difference = before_minus.len() < position.len() && self.variables.find(before_minus).is_some();
        if is_difference || position[1..].iter().any(|byte| b"+*%:".contains(byte)) {
            return self.refuse(&kinds::MALFORMED_POSITION, position);
        }
        refusal
    }

    #[cold]
    pub(in crate::check) fn unknown_verb(&self, word: Word<'a>, inouts: &[Word<'a>]) -> Refusal {
        if self.program.is_lost(word) {
            return Refusal::FOLLOW_ON;
        }
        if word.starts_with(b"break") || word.starts_with(b"loop") {
            let usual = "the conditions are `=`, `!=`, `<`, `>`, `<=` and `>=`, as in `break-if-<` or `break-if a < b`";
            let help = match word.strip_suffix(b"-==") {
                Some(stem) => format!("write `{}-=`", show(stem)),
                None => did_you_mean(word, built_in_verbs()).unwrap_or_else(|| usual.to_owned()),
            };
            return self.refuse(&kinds::UNKNOWN_CONDITION, word).help(help);
        }
        let value = word.strip_suffix(b"++").or(word.strip_suffix(b"--")).unwrap_or(word);
        let variable = value.split(|byte| b".[".contains(byte)).next().unwrap_or(value);
        if self.variables.find(variable).is_some() || literal(word).is_some() || word[0] == b'*' {
            return self
                .refuse(&kinds::NOT_AN_OPERATION, value)
                .help_if(self.as_statement(value, &[&[word], inouts].concat()));
        }
        let help = match word {
            b"printf" | b"println" | b"puts" => Some(r#"write `print "n is ", n, "\n"`"#.to_owned()),
            b"const" | b"sig" | b"type" | b"fn" => Some(format!("`{}` goes outside any function", show(word))),
            _ if is_built_in(word) => Some(format!("a variable is declared as in `var x: {} <- copy 0`", show(word))),
            _ => None,
        };
        self.file.foreign_keyword(word).unwrap_or_else(|| self.refuse(&kinds::UNKNOWN_FUNCTION, word).help_if(help))
    }

    /// How Mu says what other languages write with operators. `words` start with `value`.
    fn as_statement(&self, value: Word, words: &[Word]) -> Option<String> {
        let verb = |operator: Word| match operator.strip_suffix(b"=").unwrap_or(operator) {
            b"" | b":" => Some("copy"),
            b"+" => Some("add"),
            b"-" => Some("subtract"),
            b"*" => Some("multiply"),
            b"/" => Some("divide"),
            b"%" => Some("remainder"),
            _ => None,
        };
        let (name, has_output) = (show(value), self.file.offset(value) > self.file.offset(self.text));
        let is_in_memory = value[0] == b'*' || value.iter().any(|byte| b".[".contains(byte));
        let update = |verb: &str, inouts: &[Word]| match counterpart(verb.as_bytes(), false) {
            Some(verb) if is_in_memory => format!("write `{}`", spell_operation(verb, &[&[value], inouts].concat())),
            _ => format!("write `{name} <- {}`", spell_operation(verb, inouts)),
        };
        Some(match *words {
            [word] if word.ends_with(b"++") => update("increment", &[]),
            [word] if word.ends_with(b"--") => update("decrement", &[]),
            [_] if has_output => format!("to copy a value, write `<- copy {name}`"),
            [_, operator, right] if has_output => {
                format!(
                    "the output is the first operand: copy `{name}` to it, and then `<- {} {}`",
                    verb(operator)?,
                    show(right)
                )
            }
            [_, operator, right] => update(verb(operator)?, &[right]),
            _ => return None,
        })
    }

    #[cold]
    pub(in crate::check) fn unknown_field(&self, id: RecordId, name: Word) -> Refusal {
        let record = self.program.record(id);
        if record.is_broken {
            return Refusal::FOLLOW_ON;
        }
        let names = record.fields.iter().take(MOST_CANDIDATES).map(|field| field.name);
        let list = || names.clone().map(|name| format!("`{}`", show(name))).collect::<Vec<_>>().join(", ");
        let all = || (1..=8).contains(&record.fields.len()).then(|| format!("its fields are {}", list()));
        self.refuse_with(&kinds::UNKNOWN_FIELD, name, &[&record.name])
            .note(record.span, "it is defined here")
            .help_if(did_you_mean(name, names.clone()).or_else(all))
    }

    #[cold]
    pub(in crate::check) fn unknown_label(&self, word: Word) -> Refusal {
        let labels = self.open_blocks.iter().rev().take(MOST_CANDIDATES).filter_map(|block| block.label);
        self.refuse(&kinds::UNKNOWN_LABEL, word).help_if(did_you_mean(word, labels))
    }

    #[cold]
    pub(in crate::check) fn hidden_variable(
        &self,
        word: Word,
        register: Register,
        id: VariableId,
        holder: VariableId,
    ) -> Refusal {
        let (name, holder) = (self.body.variable(id).name, self.body.variable(holder).name);
        self.refuse_with(&kinds::HIDDEN_VARIABLE, word, &[&register.name(), &holder])
            .note(self.file.span(name), format!("`{}` is declared in {} here", show(name), register.name()))
            .note(
                self.file.span(holder),
                format!("`{}` takes {} here, until its block ends", show(holder), register.name()),
            )
    }

    #[cold]
    pub(in crate::check) fn missing_initializer(&self, binding: Binding) -> Refusal {
        let zero = if binding.type_text == b"float" { "0.0" } else { "0" };
        self.refuse_with(&kinds::MISSING_INITIALIZER, binding.name, &[&binding.register.unwrap_or_default(), &zero])
    }

    #[cold]
    pub(in crate::check) fn read_before_written(&self, output: Value) -> Refusal {
        self.refuse_with(&kinds::READ_BEFORE_WRITTEN, output.word, &[&self.verb])
    }

    #[cold]
    pub(in crate::check) fn addr_outlives_target(&self, flow: Flow, target: VariableId) -> Refusal {
        let target = self.body.variable(target).name;
        let keeper = if let Node::Variable(id) = flow.to { Some(self.body.variable(id).name) } else { None };
        let subject = keeper.map_or("a variable whose address is taken".to_owned(), |name| format!("`{}`", show(name)));
        let refusal = self
            .refuse_with(&kinds::ADDR_OUTLIVES_TARGET, flow.word, &[&subject, &target])
            .note(self.file.span(target), format!("`{}` lasts only until its block is left", show(target)));
        keeper
            .into_iter()
            .fold(refusal, |refusal, name| refusal.note(self.file.span(name), format!("{subject} lasts longer")))
    }
}
