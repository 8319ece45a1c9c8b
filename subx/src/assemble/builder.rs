//! Makes a fragment from text, in one pass. A line in error is reported, and the lines after it are still read.

use super::recall::{Repeatable, Seen};
use super::{
    Brace, Context, Edge, Fragment, Label, MOST_ERRORS, Name, Opening, Recording, Reference, Section, Target, Usage,
};
use crate::Diagnostic;
use crate::assemble::marks::Recorder;
use crate::syntax::field::{self, Field, Value};
use crate::syntax::instruction::{self, Code, Instruction};
use crate::syntax::word::{Word, Words};
use crate::syntax::{self, Parsed, Statement, call, habits, scan, string};
use std::cell::RefCell;

thread_local!(static SEEN: RefCell<Seen> = const { RefCell::new(Seen::new()) });

/// `start` is where `text` lies in its source.
pub fn build(text: &[u8], start: u32, context: Context, recording: Recording) -> Fragment {
    let mut builder = Builder {
        // Room that is never touched costs nothing, while growing leaves touched memory behind.
        out: Fragment { bytes: Vec::with_capacity(text.len() / 6), ..Fragment::default() },
        context,
        recording,
        recorder: Recorder::new(if recording == Recording::Locations { text.len() } else { 0 }),
        blocks: Vec::new(),
        waiting: Vec::new(),
        call: Vec::new(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    builder.open_section(Opening::Continued);
    SEEN.with_borrow_mut(|seen| builder.lines(Word { text, start }, seen));
    builder.finish()
}

pub struct Builder<'a> {
    out: Fragment,
    context: Context,
    recording: Recording,
    recorder: Recorder<'a>,
    /// The open blocks, each with the length that `waiting` had when it opened.
    blocks: Vec<(Brace, usize)>,
    /// References to the edges of open blocks.
    waiting: Vec<(Edge, Reference)>,
    /// Room for the instructions of one call.
    call: Vec<Instruction<'a>>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Builder<'a> {
    fn lines(&mut self, all: Word<'a>, seen: &mut Seen) {
        for line in syntax::lines(all.text, all.start) {
            self.out.line_count += 1;
            if self.recording == Recording::Lines {
                self.out.line_offsets.push(self.offset());
            }
            let onwards = &all.text[(line.start - all.start) as usize..];
            let indent = scan::blank_length(onwards);
            let (line, onwards) = (line.after(indent), &onwards[indent..]);
            let outcome = match line.text {
                [b'#', b'@', mark @ ..] if self.recording == Recording::Locations => {
                    self.recorder.mark(self.offset(), self.out.line_count, mark, self.context == Context::Code);
                    continue;
                }
                [] | [b'#', ..] => continue,
                _ if self.context == Context::Code => self.line_of_code(line, onwards, seen),
                _ => self.statement(line).map(drop),
            };
            if let Err(error) = outcome {
                self.recover(line, *error);
                if self.errors.len() >= MOST_ERRORS {
                    self.out.abandoned = true;
                    return;
                }
            }
        }
    }

    /// Assembles any line. Returns its instruction if that is one which earned no warning and can be repeated.
    #[inline(never)]
    pub fn statement(&mut self, line: Word<'a>) -> Parsed<Option<Repeatable<'a>>> {
        if self.context == Context::BeforeAnyHeader
            && let Some(first) = Words(line).next().filter(|first| first.text != b"==")
        {
            let error = first.error("outside-segment", "this line is in no segment");
            return Err(error.with_help("start the program with `== code 0x09000000`").into());
        }
        self.warnings.truncate(MOST_ERRORS);
        match syntax::statement(line, self.context != Context::Data)? {
            Statement::Blank => {}
            Statement::Header { name, address } => self.header(name, address),
            Statement::Label(name) => self.label(name),
            Statement::Open(brace) => self.open_block(brace),
            Statement::Close(brace) => self.close_block(brace),
            Statement::Call(words) => {
                let mut instructions = std::mem::take(&mut self.call);
                call::expand(words, &mut instructions, &mut self.warnings)?;
                self.locate_code();
                for instruction in &instructions {
                    self.instruction(instruction)?;
                }
                instructions.clear();
                self.call = instructions;
            }
            Statement::Data(words) => self.data(words)?,
            Statement::Instruction(first, rest) => {
                let warnings_before = self.warnings.len();
                let instruction = instruction::parse(first, rest, &mut self.warnings)?;
                self.locate_code();
                let code = self.instruction(&instruction)?;
                if self.warnings.len() == warnings_before {
                    return Ok(Repeatable::of(&instruction, code));
                }
            }
        }
        Ok(None)
    }

    fn offset(&self) -> u32 {
        self.out.bytes.len() as u32
    }

    #[inline(always)]
    pub fn push_code(&mut self, code: &Code) {
        let start = self.out.bytes.len();
        // Copying a fixed amount is quicker than copying the right amount.
        self.out.bytes.extend_from_slice(&code.bytes);
        self.out.bytes.truncate(start + code.len as usize);
    }

    fn instruction(&mut self, instruction: &Instruction<'a>) -> Parsed<Code> {
        let code = instruction.encode();
        self.push_code(&code);
        let trailer_end = self.offset() - u32::from(instruction.second_trailer_size());
        let trailer_start = trailer_end - instruction.trailer.map_or(0, |field| field.kind.size().into());
        let displacement = instruction.displacement().filter(Field::is_address);
        let mut trailer = instruction.trailer.filter(Field::is_address);
        if let Some(Field { datum, .. }) = displacement {
            // Strings are stored in the order of their words.
            if let Some(earlier) = trailer.take_if(|trailer| trailer.datum.start < datum.start) {
                self.end_in(Usage::of_trailer(earlier.kind), earlier.datum)?;
            }
            self.refer(trailer_start - 4, Usage::Absolute, datum)?;
        }
        trailer.map_or(Ok(()), |field| self.refer(trailer_start, Usage::of_trailer(field.kind), field.datum))?;
        Ok(code)
    }

    fn data(&mut self, words: Words<'a>) -> Parsed<()> {
        if self.context == Context::Code {
            self.locate_code();
        }
        // One warning a line is enough: the words of a misplaced instruction would each earn the same.
        let most_warnings = self.warnings.len() + 1;
        for word in words {
            let field = field::data(word, &mut self.warnings)?;
            self.warnings.truncate(most_warnings);
            self.out.bytes.extend_from_slice(&field.number().to_le_bytes()[..field.kind.size().into()]);
            if field.is_address() {
                self.end_in(Usage::Absolute, field.datum)?;
            }
        }
        Ok(())
    }

    fn keep_name(&mut self, name: &[u8]) -> Name {
        let start = self.out.text.len() as u32;
        self.out.text.extend_from_slice(name);
        Name { start, len: name.len() as u32, hash: super::hash(name) }
    }

    /// Notes that the latest bytes are to hold what `datum` stands for.
    pub fn end_in(&mut self, usage: Usage, datum: Word) -> Parsed<()> {
        self.refer(self.offset() - u32::from(usage.size()), usage, datum)
    }

    /// Notes that the bytes at `offset` are to hold what `datum` stands for.
    fn refer(&mut self, offset: u32, usage: Usage, datum: Word) -> Parsed<()> {
        let target = match Value::of_address(datum.text) {
            Value::String => Target::Literal(self.literal(datum)?),
            Value::Loop => Target::Block(Edge::Loop, self.out.loose_braces.len() as u32),
            Value::Break => Target::Block(Edge::Break, self.out.loose_braces.len() as u32),
            _ => Target::Label(self.keep_name(datum.text)),
        };
        let reference = Reference { offset, usage, target, position: (datum.start, datum.span().end) };
        match target {
            Target::Block(edge, _) if !self.blocks.is_empty() => self.waiting.push((edge, reference)),
            _ => self.out.references.push(reference),
        }
        Ok(())
    }

    fn literal(&mut self, datum: Word) -> Parsed<u32> {
        let pool = &mut self.out.literals;
        let start = pool.len();
        pool.extend_from_slice(&[0; 4]);
        string::decode(datum, |bytes| pool.extend_from_slice(bytes))?;
        let size = (pool.len() - start - 4) as u32;
        pool[start..start + 4].copy_from_slice(&size.to_le_bytes());
        Ok(start as u32)
    }

    pub fn label(&mut self, name: Word) {
        if self.recording == Recording::Locations && self.context == Context::Code && !name.text.starts_with(b"$") {
            self.recorder.function(self.offset(), self.out.labels.len() as u32);
        }
        let label = Label { name: self.keep_name(name.text), offset: self.offset(), position: name.start };
        self.out.labels.push(label);
    }

    fn brace(&self, edge: Edge, word: Word) -> Brace {
        Brace { edge, offset: self.offset(), span: word.span() }
    }

    pub fn open_block(&mut self, word: Word) {
        self.blocks.push((self.brace(Edge::Loop, word), self.waiting.len()));
    }

    /// Settles the block's jumps here when it can, which is nearly always.
    pub fn close_block(&mut self, word: Word) {
        let close = self.brace(Edge::Break, word);
        let Some((open, first_waiting)) = self.blocks.pop() else { return self.out.loose_braces.push(close) };
        let in_one_section = self.out.sections.last().is_some_and(|section| section.bytes.start <= open.offset);
        for (edge, reference) in self.waiting.drain(first_waiting..) {
            let target = if edge == Edge::Loop { open.offset } else { close.offset };
            let Reference { offset, usage, .. } = reference;
            let hole = &mut self.out.bytes[offset as usize..];
            if !in_one_section || usage == Usage::Absolute || usage.fill(hole, offset, target).is_err() {
                self.out.references.push(Reference { target: Target::Offset(target), ..reference });
            }
        }
    }

    fn header(&mut self, name: Word, address: Option<u32>) {
        self.context = Context::of_segment(name.text);
        self.close_section();
        let opening = Opening::Header { name: self.keep_name(name.text), span: name.span(), address };
        self.open_section(opening);
    }

    fn open_section(&mut self, opening: Opening) {
        let (bytes, literals) = (self.offset(), self.out.literals.len() as u32);
        self.out.sections.push(Section { opening, bytes: bytes..bytes, literals: literals..literals });
    }

    fn close_section(&mut self) {
        self.recorder.end_lines();
        if let Some(section) = self.out.sections.last_mut() {
            section.bytes.end = self.out.bytes.len() as u32;
            section.literals.end = self.out.literals.len() as u32;
        }
        self.out.bytes.push(0);
    }

    #[inline]
    pub fn locate_code(&mut self) {
        if self.recording == Recording::Locations {
            self.recorder.code(self.offset(), self.out.line_count);
        }
    }

    /// Reports a line's error, and notes what the line may have meant so that it causes no others.
    #[cold]
    fn recover(&mut self, line: Word, error: Diagnostic) {
        let is_repeat =
            error.code == "outside-segment" && self.errors.last().is_some_and(|last| last.code == error.code);
        if !is_repeat {
            self.errors.push(habits::reword(error, line));
        }
        if let Some(name) = syntax::segment_opened_by(line) {
            self.header(name, Some(super::UNKNOWN_ADDRESS));
        }
        let is_alone = Words(line).nth(1).is_none();
        for word in Words(line) {
            if let Some(name) = word.text.strip_suffix(b":").or(is_alone.then_some(word.text)) {
                let name = self.keep_name(name);
                self.out.doubtful_labels.push(name);
            }
            self.out.doubtful_braces |= matches!(word.text, [b'{' | b'}', ..] | [.., b'{' | b'}']);
        }
    }

    fn finish(mut self) -> Fragment {
        self.close_section();
        let mut fragment = Fragment { marks: self.recorder.finish(), ..self.out };
        // A waiting reference belongs to the last block that opened before it and is still open.
        for (position, (edge, reference)) in self.waiting.into_iter().enumerate() {
            let depth = self.blocks.partition_point(|(_, first_waiting)| *first_waiting <= position);
            let target = Target::Block(edge, (fragment.loose_braces.len() + depth) as u32);
            fragment.references.push(Reference { target, ..reference });
        }
        fragment.loose_braces.extend(self.blocks.into_iter().map(|(brace, _)| brace));
        fragment.diagnostics = self.errors;
        fragment.diagnostics.append(&mut self.warnings);
        fragment
    }
}
