//! Runs the checker for an editor, which asks what each name stands for and what is in scope, not whether all is right.
//!
//! The checker stops at a line's first mistake. So a survey first reads each word of a line by itself, and keeps those
//! guesses for the words that the checker then does not reach.

use std::mem;

use subx::Span;

use super::Checker;
use super::verbs::Verb;
use crate::check::body::FunctionId;
use crate::program::{Program, RecordId};
use crate::syntax::Word;
use crate::syntax::statements::cut;

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub word: Word<'a>,
    pub meaning: Meaning<'a>,
}

/// A word in one of these is the name in the declaration.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Variable(Word<'a>),
    Block(Word<'a>),
    Field(RecordId, Word<'a>),
    Function(FunctionId),
    Constant(Span),
    /// The mention is the text of a type, or one of its words.
    Type,
}

pub struct Survey<'p, 'a>(Checker<'p, 'a>);

impl<'p, 'a> Survey<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Survey(Checker::new(program))
    }

    /// Reads the function's parameters, and its lines that start before the offset `end`. Returns their names in no
    /// particular order, some more than once.
    pub fn read(&mut self, function: FunctionId, end: usize) -> Vec<Mention<'a>> {
        let checker = &mut self.0;
        checker.mentions = Some(Vec::new());
        checker.start(function);
        let mut all = checker.take_mentions();
        let (mut lines, mut words, mut bindings) = (checker.function().body, Vec::new(), Vec::new());
        while lines.read(&mut words) && checker.file.offset(words[0]) < end && !checker.open_blocks.is_empty() {
            checker.guess(&words);
            let mut guesses = checker.take_mentions();
            match checker.check_line(lines.number, &words, &mut bindings) {
                Ok(()) => guesses.clear(),
                Err(refusal) => checker.recover(refusal, &words),
            }
            let mut found = checker.take_mentions();
            found.sort_by_key(|mention| mention.word.as_ptr());
            guesses.retain(|guess| found.binary_search_by_key(&guess.word.as_ptr(), |it| it.word.as_ptr()).is_err());
            all.extend(found.into_iter().chain(guesses));
            checker.errors.clear();
        }
        all
    }

    /// The name and the type's text of each variable that is in scope where the reading stopped.
    pub fn variables(&self) -> impl Iterator<Item = (Word<'a>, Word<'a>)> {
        let all = (0..).zip(&self.0.body.variables);
        all.filter(|&(id, variable)| self.0.variables.find(variable.name) == Some(id))
            .map(|(_, variable)| (variable.name, variable.type_text))
    }

    /// The names of the blocks that are open there.
    pub fn blocks(&self) -> impl Iterator<Item = Word<'a>> {
        self.0.open_blocks.iter().filter_map(|block| block.label)
    }

    /// The record that an operand there is, or leads to.
    pub fn record_in(&mut self, operand: Word<'a>) -> Option<RecordId> {
        self.0.text = operand;
        let value = self.0.operand(operand).ok()?;
        self.0.object_of(value).ok()?.ty.as_record()
    }

    /// The record that the elements of an operand there are.
    pub fn record_among(&mut self, operand: Word<'a>) -> Option<RecordId> {
        self.0.text = operand;
        let value = self.0.operand(operand).ok()?;
        self.0.elements_of(value).ok()?.element_type.as_record()
    }
}

impl<'a> Checker<'_, 'a> {
    #[inline(always)]
    pub(super) fn mention(&mut self, word: Word<'a>, meaning: Meaning<'a>) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push(Mention { word, meaning });
        }
    }

    fn take_mentions(&mut self) -> Vec<Mention<'a>> {
        self.mentions.as_mut().map(mem::take).unwrap_or_default()
    }

    fn guess(&mut self, words: &[Word<'a>]) {
        self.text = self.file.join(words);
        let parts = cut(words);
        for &word in parts.outputs {
            if parts.declares { self.mention(word, Meaning::Type) } else { self.guess_operand(word) }
        }
        let Some(verb) = parts.verb else { return };
        let mut inouts = parts.inouts;
        match self.find_verb(verb) {
            Some(Verb::Call(callee)) => self.mention(verb, Meaning::Function(callee)),
            Some(Verb::Branch(_)) => {
                if let [operands @ .., last] = inouts
                    && self.find_block(last).is_some()
                {
                    inouts = operands;
                }
            }
            Some(_) => {}
            // A line that is being typed may start with its output.
            None => self.guess_operand(verb),
        }
        for word in inouts {
            self.guess_operand(word);
        }
    }

    fn guess_operand(&mut self, word: Word<'a>) {
        // Only the names on the way matter.
        _ = self.operand(word);
    }
}
