//! Reads and checks one function's body at a time, in a single pass over its lines.
//!
//! Takes a [`Program`] and makes a [`Body`] that cannot corrupt memory (docs/safety.md). A rule that fails returns a
//! [`Refusal`], and checking goes on with the next line. Whatever that line was meant to declare still exists, so one
//! mistake draws one error. How an error is worded is the business of [`wording`].

mod blocks;
pub mod body;
mod branches;
mod calls;
mod flags;
mod handles;
mod lifetimes;
mod objects;
mod operands;
mod paths;
mod primitives;
mod print;
mod ranges;
mod scope;
mod slices;
mod sort;
mod steps;
pub mod survey;
mod variables;
mod verbs;
mod wording;

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};
use subx::Diagnostic;

use self::blocks::{DeadCode, OpenBlock};
use self::flags::FlagState;
use self::lifetimes::Lifetimes;
use self::operands::Value;
use self::ranges::Range;
use self::scope::Scope;
use self::slices::Slices;
use self::survey::Mention;
use self::verbs::{LibraryVerb, Verb};
pub use self::verbs::{built_in_verbs, expects_block};
pub use self::wording::forms::describe as describe_forms;
pub use self::wording::suggest::suggest_names;
use crate::check::body::{Action, Body, FunctionId, Statement, VariableId};
use crate::problem::{Checked, Problem, Refusal, kinds};
use crate::program::types::{UndefinedNames, Written};
use crate::program::{Function, Program, Side};
use crate::syntax::bindings::Binding;
use crate::syntax::register::Register;
use crate::syntax::statements::{self, Line, Outputs};
use crate::syntax::words::split_line;
use crate::syntax::{File, Word};

/// A function is not read past this many errors, and draws no more warnings than this.
pub const MOST_DIAGNOSTICS_PER_FUNCTION: usize = 100;

/// Holds the buffers that one thread reuses from function to function.
pub struct Checker<'p, 'a> {
    program: &'p Program<'a>,
    /// Each type's text is parsed once for each [`Side`].
    known_types: [FxHashMap<Word<'a>, Written>; 2],
    /// Those that only bodies mention. Their numbers follow the program's.
    undefined_names: UndefinedNames<'a>,

    // The function.
    id: FunctionId,
    file: File<'a>,
    side: Side,
    body: Body<'a>,
    /// For each of the body's variables, how many blocks are open where it is declared: none for a parameter.
    depths: Vec<u32>,
    variables: Scope<'a>,
    /// Gives each block's name its position in `open_blocks`.
    labels: Scope<'a>,
    /// The variable that each register holds.
    holders: [Option<VariableId>; Register::COUNT],
    open_blocks: Vec<OpenBlock<'a>>,
    type_parameters: FxHashSet<u32>,
    frame_size: u64,
    flags: FlagState<'a>,
    dead_code: Option<DeadCode>,
    lifetimes: Lifetimes<'a>,
    ranges: Vec<Range<'a>>,
    slices: Slices,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Also true after a refusal that an earlier error explains.
    has_failed: bool,
    reported_as_unknown: FxHashSet<Word<'a>>,
    /// Only a [`survey::Survey`] collects them.
    mentions: Option<Vec<Mention<'a>>>,

    // The statement.
    line: u32,
    text: Word<'a>,
    line_has_statement: bool,
    /// The name of its primitive or function.
    verb: Word<'a>,
    outputs: Vec<Value<'a>>,
    /// What each output names, while it waits to be declared.
    output_registers: Vec<Option<Register>>,
    inouts: Vec<Value<'a>>,
}

impl<'p, 'a> Checker<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Checker {
            program,
            known_types: Default::default(),
            undefined_names: UndefinedNames::default(),
            id: 0,
            file: File::default(),
            side: Side::Program,
            body: Body::default(),
            depths: Vec::new(),
            variables: Scope::default(),
            labels: Scope::default(),
            holders: Default::default(),
            open_blocks: Vec::new(),
            type_parameters: FxHashSet::default(),
            frame_size: 0,
            flags: FlagState::UNREACHABLE,
            dead_code: None,
            lifetimes: Lifetimes::default(),
            ranges: Vec::new(),
            slices: Slices::default(),
            errors: Vec::new(),
            warnings: Vec::new(),
            has_failed: false,
            reported_as_unknown: FxHashSet::default(),
            mentions: None,
            line: 0,
            text: &[],
            line_has_statement: false,
            verb: &[],
            outputs: Vec::new(),
            output_registers: Vec::new(),
            inouts: Vec::new(),
        }
    }

    /// Replaces `body` with the function's. Returns whether it can be translated, which it cannot after an error.
    pub fn check(&mut self, id: FunctionId, body: &mut Body<'a>, diagnostics: &mut Vec<Diagnostic>) -> bool {
        let function = self.program.function(id);
        if !function.has_body || !function.is_readable {
            return false;
        }
        mem::swap(&mut self.body, body);
        self.start(id);
        let (mut lines, mut words, mut bindings) = (function.body, Vec::with_capacity(32), Vec::new());
        let (mut last_statement, mut last_line): (Word, Word) = Default::default();
        while lines.read(&mut words) {
            last_statement = mem::replace(&mut last_line, self.file.join(&words));
            if !self.open_blocks.is_empty()
                && self.errors.len() < MOST_DIAGNOSTICS_PER_FUNCTION
                && let Err(refusal) = self.check_line(lines.number, &words, &mut bindings)
            {
                self.recover(refusal, &words);
            }
        }
        if !self.has_failed {
            self.check_lifetimes();
            self.check_ranges();
            self.point_at_heap_streams();
        }
        // A closing brace that shares its line has been refused.
        if last_line == b"}" && !self.program.results(function).is_empty() {
            words.clear();
            split_line(last_statement, &mut words);
            self.require_return(&words, last_line);
        }
        mem::swap(&mut self.body, body);
        diagnostics.append(&mut self.errors);
        diagnostics.append(&mut self.warnings);
        !self.has_failed
    }

    fn function(&self) -> &'p Function<'a> {
        self.program.function(self.id)
    }

    fn start(&mut self, id: FunctionId) {
        let function = self.program.function(id);
        (self.id, self.file, self.side) = (id, self.program.file(function.span.file), function.side());
        self.start_line(function.body.number, function.header);
        self.body.clear();
        self.depths.clear();
        self.variables.forget_since(0);
        self.labels.forget_since(0);
        self.holders = Default::default();
        self.open_blocks.clear();
        self.frame_size = 0;
        self.flags = FlagState::undefined_by(function.name);
        self.dead_code = None;
        self.lifetimes.clear();
        self.ranges.clear();
        self.slices.clear();
        self.has_failed = function.is_broken;
        // Replaced rather than cleared, which would cost every later function the size of the largest.
        self.type_parameters = FxHashSet::default();
        self.reported_as_unknown = FxHashSet::default();
        self.declare_parameters();
        self.open_block(None);
    }

    /// `words` are the last line before the closing brace. One that means nothing may be a misspelled `return`.
    fn require_return(&mut self, words: &[Word<'a>], brace: Word<'a>) {
        let is_other = match words {
            [b"return", ..] => false,
            [] | [b"}" | b"var", ..] => true,
            _ => statements::cut(words).arrow.is_some() || self.find_verb(words[0]).is_some(),
        };
        if is_other {
            self.report(self.missing_return(brace));
        }
    }

    fn start_line(&mut self, number: u32, text: Word<'a>) {
        (self.line, self.text, self.line_has_statement) = (number, text, false);
        self.outputs.clear();
        self.inouts.clear();
    }

    /// `bindings` is scratch space.
    fn check_line(&mut self, number: u32, words: &[Word<'a>], bindings: &mut Vec<Binding<'a>>) -> Checked {
        self.start_line(number, self.file.join(words));
        match statements::parse(self.file, words, bindings)? {
            Line::Open(label) => self.open_inner_block(label),
            Line::Close => self.close_block(),
            Line::StackVariable(variable) => self.declare_on_stack(variable)?,
            Line::Statement(statement) => self.check_statement(&statement)?,
        }
        Ok(())
    }

    fn check_statement(&mut self, statement: &statements::Statement<'_, 'a>) -> Checked {
        let verb = match statement.outputs {
            Outputs::Existing(words) => {
                let outputs = words.iter().try_for_each(|&word| self.read_output(word));
                // An output whose declaration was refused must not hide the line's own mistakes.
                if outputs.as_ref().is_err_and(Refusal::has_error) {
                    return outputs;
                }
                let verb = self.read_operation(statement.verb, statement.inouts)?;
                outputs.and_then(|()| self.prepare(verb))
            }
            Outputs::New(variables) => {
                // The inouts see the old names.
                let verb = self.read_operation(statement.verb, statement.inouts);
                self.declare_outputs(variables, verb)
            }
        }?;
        self.check_operation(verb, statement.inouts)
    }

    /// Resolves the verb and its inouts.
    fn read_operation(&mut self, name: Word<'a>, inouts: &[Word<'a>]) -> Checked<Verb> {
        self.verb = name;
        let verb = self.find_verb(name).ok_or_else(|| self.unknown_verb(name, inouts))?;
        match verb {
            Verb::Get(_) => self.read_inouts(&inouts[..inouts.len().min(1)])?,
            Verb::Primitive(_) | Verb::Form(_) | Verb::Call(_) | Verb::Return => self.read_inouts(inouts)?,
            Verb::Branch(_) | Verb::Library(_) => (),
        }
        Ok(verb)
    }

    /// Chooses among the forms of a primitive, and adds the steps that the inouts then need.
    #[inline]
    fn prepare(&mut self, verb: Verb) -> Checked<Verb> {
        let verb = if let Verb::Primitive(forms) = verb { self.choose_form(forms) } else { verb };
        match verb {
            Verb::Form(form) => return self.prepare_inouts(form).map(Verb::Form),
            Verb::Get(_) if !self.inouts.is_empty() => self.prepare_base(),
            Verb::Call(callee) => self.prepare_arguments(callee),
            _ => {}
        }
        Ok(verb)
    }

    fn check_operation(&mut self, verb: Verb, inouts: &[Word<'a>]) -> Checked {
        match verb {
            Verb::Form(form) => self.apply_form(form),
            Verb::Primitive(forms) => Err(self.no_such_form(forms)),
            Verb::Get(form) => self.get(form, inouts),
            Verb::Call(callee) => self.call(callee),
            _ if !self.outputs.is_empty() => Err(self.refuse(&kinds::JUMP_WITH_OUTPUT, self.verb)),
            Verb::Return => self.check_return(),
            Verb::Branch(branch) => self.branch(branch, inouts),
            Verb::Library(LibraryVerb::Print(writer)) => self.print(writer, None, inouts),
            Verb::Library(LibraryVerb::PrintTo) => self.print_to(inouts),
            Verb::Library(LibraryVerb::Sort) => self.sort(inouts),
            Verb::Library(LibraryVerb::SortBy) => self.sort_by(inouts),
        }
    }

    /// Adds a statement that has the current outputs and inouts.
    #[inline(always)]
    fn emit(&mut self, action: Action) {
        let (mut outputs, mut inouts) = (mem::take(&mut self.outputs), mem::take(&mut self.inouts));
        self.add_statement(action, &outputs, &inouts);
        outputs.clear();
        inouts.clear();
        (self.outputs, self.inouts) = (outputs, inouts);
    }

    #[inline(always)]
    fn add_statement(&mut self, action: Action, outputs: &[Value], inouts: &[Value]) {
        let operands = &mut self.body.operands;
        let start = operands.len() as u32;
        let middle = start + outputs.len() as u32;
        for values in [outputs, inouts] {
            for value in values {
                operands.push(value.operand);
            }
        }
        let (outputs, inouts) = (start..middle, middle..operands.len() as u32);
        let text = if mem::replace(&mut self.line_has_statement, true) { &[] } else { self.text };
        self.body.statements.push(Statement { action, line: self.line, text, outputs, inouts });
    }

    fn refuse(&self, problem: &'static Problem, word: Word) -> Refusal {
        self.file.refuse(problem, word)
    }

    fn report(&mut self, refusal: Refusal) {
        self.has_failed = true;
        refusal.report(&mut self.errors);
    }

    fn warn(&mut self, warning: Refusal) {
        if self.warnings.len() < MOST_DIAGNOSTICS_PER_FUNCTION {
            warning.report(&mut self.warnings);
        }
    }

    /// Reports a refused line, and does what it was probably meant to do to the blocks, the names and the flags.
    #[cold]
    fn recover(&mut self, refusal: Refusal, words: &[Word<'a>]) {
        let refusal = self.file.blame_punctuation(refusal, words);
        self.report(self.file.blame_odd_character(refusal, words));
        self.flags = FlagState::SET;
        self.salvage_declarations(words);
        self.salvage_blocks(words);
    }
}
