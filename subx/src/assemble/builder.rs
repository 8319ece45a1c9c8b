//! Makes a fragment from text, in one pass. A line in error is reported, and the lines after it are still read.

use super::recall::{Repeatable, Seen};
use super::{
    Brace, Chunk, Context, Edge, Fragment, Label, MOST_ERRORS, Name, Opening, Recording, Reference, Section, Setup,
    Target, Usage,
};
use crate::Diagnostic;
use crate::assemble::marks::Recorder;
use crate::syntax::field::{self, Field, Value};
use crate::syntax::instruction::{Code, Instruction};
use crate::syntax::word::{Word, Words};
use crate::syntax::{self, Header, NO_CONSTANTS, Parsed, Parser, Statement, habits, scan, string};
use crate::x86::Size;
use std::cell::RefCell;
use std::ops::Range;

thread_local!(static SEEN: RefCell<Seen> = const { RefCell::new(Seen::new()) });

pub fn build<'a>(chunk: &Chunk<'a>, setup: Setup<'a>) -> Fragment {
    let size = chunk.text.text.len();
    let mut builder = Builder {
        // Room that is never touched costs nothing, while growing leaves touched memory behind.
        out: Fragment { bytes: Vec::with_capacity(size / 6), ..Fragment::default() },
        parser: Parser { mode: chunk.mode, ..Parser::new(setup.constants.unwrap_or(&NO_CONSTANTS)) },
        context: chunk.context,
        setup,
        recorder: Recorder::new(if setup.recording == Recording::Locations { size } else { 0 }),
        blocks: Vec::new(),
        waiting: Vec::new(),
        call: Vec::new(),
        errors: Vec::new(),
    };
    builder.open_section(Opening::Continued);
    if builder.parser.constants.is_empty() {
        SEEN.with_borrow_mut(|seen| builder.chunk(chunk, seen));
    } else {
        // The same line may mean something else in the next program.
        builder.chunk(chunk, &mut Seen::new());
    }
    builder.finish()
}

pub struct Builder<'a> {
    out: Fragment,
    pub parser: Parser<'a>,
    context: Context,
    setup: Setup<'a>,
    recorder: Recorder<'a>,
    /// The open blocks, each with the length that `waiting` had when it opened.
    blocks: Vec<(Brace, usize)>,
    /// References to the edges of open blocks.
    waiting: Vec<(Edge, Reference)>,
    /// Room for the instructions of one call.
    call: Vec<Instruction<'a>>,
    errors: Vec<Diagnostic>,
}

impl<'a> Builder<'a> {
    fn chunk(&mut self, chunk: &Chunk<'a>, seen: &mut Seen) {
        let Range { start, end } = chunk.text.span().range();
        let mut done = 0;
        for added in chunk.added_lines.iter().take_while(|added| (added.start as usize) < end) {
            let [first, last] = [added.start, added.end].map(|offset| (offset as usize).clamp(start, end) - start);
            self.lines(chunk.text, done..first, 1, seen);
            // What a macro stands for belongs to the line that uses it.
            self.lines(chunk.text, first..last, 0, seen);
            done = last;
        }
        self.lines(chunk.text, done..end - start, 1, seen);
    }

    /// Each line in `range` counts as `weight` lines of the source.
    fn lines(&mut self, all: Word<'a>, range: Range<usize>, weight: u32, seen: &mut Seen) {
        let run = all.part(range);
        for line in syntax::lines(run.text, run.start) {
            if self.out.abandoned {
                return;
            }
            self.out.line_count += weight;
            if self.setup.recording == Recording::Lines {
                self.out.line_offsets.push(self.offset());
            }
            let onwards = &all.text[(line.start - all.start) as usize..];
            let indent = scan::blank_length(onwards);
            let (line, onwards) = (line.after(indent), &onwards[indent..]);
            let outcome = match line.text {
                [b'#', b'@', mark @ ..] if self.setup.recording == Recording::Locations => {
                    self.recorder.mark(self.offset(), self.out.line_count, mark, self.context == Context::Code);
                    continue;
                }
                [] | [b'#', ..] => continue,
                _ if self.context == Context::Code && self.parser.mode == Size::Bits32 => {
                    self.line_of_code(line, onwards, seen)
                }
                _ => self.statement(line).map(drop),
            };
            if let Err(error) = outcome {
                self.recover(line, *error);
                self.out.abandoned |= self.errors.len() >= MOST_ERRORS;
            }
        }
    }

    /// Assembles any line. Returns its instruction if that is one which earned no warning and can be repeated.
    #[inline(never)]
    pub fn statement(&mut self, line: Word<'a>) -> Parsed<Option<Repeatable<'a>>> {
        if self.context == Context::BeforeAnyHeader
            && let Some(first) =
                Words(line).next().filter(|first| !matches!(first.text, b"==" | b"const" | b"macro" | b"bits"))
        {
            let error = first.error("outside-segment", "this line is in no segment");
            return Err(error.with_help("start the program with `== code 0x09000000`").into());
        }
        self.parser.warnings.truncate(MOST_ERRORS);
        match self.parser.statement(line, self.context != Context::Data)? {
            Statement::Constant | Statement::Macro(_) | Statement::Bits(..) if self.setup.constants.is_none() => {
                self.out.abandoned = true;
            }
            Statement::Blank | Statement::Constant => {}
            Statement::Macro(keyword) => {
                return Err(keyword.error("misplaced-macro", "a macro cannot define another").into());
            }
            Statement::Bits(keyword, Size::Bits16) if !self.setup.is_flat => {
                let error = keyword.error("needs-flat", "16-bit code can only be in a flat image");
                self.parser.mode = Size::Bits16;
                return Err(error.with_help("build it with `subx build --flat`").into());
            }
            Statement::Bits(_, mode) => self.parser.mode = mode,
            Statement::Header(header) => self.header(header),
            Statement::Text(literal) => {
                self.locate_data();
                string::decode(literal, |bytes| self.out.bytes.extend_from_slice(bytes))?;
            }
            Statement::Padding(operand, padding) => {
                self.locate_data();
                self.close_section();
                self.open_section(Opening::Padding(padding, operand.span()));
            }
            Statement::Label(name) => self.label(name),
            Statement::Open(brace) => self.open_block(brace),
            Statement::Close(brace) => self.close_block(brace),
            Statement::Call(words) => {
                let mut instructions = std::mem::take(&mut self.call);
                self.parser.call(words, &mut instructions)?;
                self.locate_code();
                for instruction in &instructions {
                    self.instruction(instruction)?;
                }
                instructions.clear();
                self.call = instructions;
            }
            Statement::Bytes(words) => self.data(words)?,
            Statement::Data(words) => {
                self.data(words)?;
                self.parser.warnings.extend(field::foreign_data(words));
            }
            Statement::Instruction(first, rest) => {
                let doubts = |parser: &Parser| parser.warnings.len() + parser.hex_names.len();
                let doubts_before = doubts(&self.parser);
                let instruction = self.parser.instruction(first, rest)?;
                self.locate_code();
                let code = self.instruction(&instruction)?;
                if doubts(&self.parser) == doubts_before {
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
        if let Some(Field { datum, kind, .. }) = displacement {
            // Strings are stored in the order of their words.
            if let Some(earlier) = trailer.take_if(|trailer| trailer.datum.start < datum.start) {
                self.end_in(Usage::of_trailer(instruction, &earlier), earlier.datum)?;
            }
            self.refer(trailer_start - u32::from(kind.size()), Usage::Absolute(kind), datum)?;
        }
        if let Some(field) = trailer {
            self.refer(trailer_start, Usage::of_trailer(instruction, &field), field.datum)?;
        }
        Ok(code)
    }

    fn data(&mut self, words: Words<'a>) -> Parsed<()> {
        self.locate_data();
        // One warning a line is enough: the words of a misplaced instruction would each earn the same.
        let most_warnings = self.parser.warnings.len() + 1;
        for word in words {
            let field = self.parser.data(word)?;
            self.parser.warnings.truncate(most_warnings);
            self.out.bytes.extend_from_slice(&field.number().to_le_bytes()[..field.kind.size().into()]);
            if field.is_address() {
                self.end_in(Usage::Absolute(field.kind), field.datum)?;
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
        if self.setup.recording == Recording::Locations && self.context == Context::Code && !name.text.starts_with(b"$")
        {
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
            if !in_one_section || !usage.is_relative() || usage.fill(hole, offset, target).is_err() {
                self.out.references.push(Reference { target: Target::Offset(target), ..reference });
            }
        }
    }

    fn header(&mut self, Header { name, address, is_rwx }: Header) {
        self.context = Context::of_segment(name.text);
        self.close_section();
        let opening = Opening::Header { name: self.keep_name(name.text), span: name.span(), address, is_rwx };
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

    #[inline(always)]
    pub fn locate_code(&mut self) {
        if self.setup.recording == Recording::Locations {
            self.recorder.code(self.offset(), self.out.line_count);
        }
    }

    fn locate_data(&mut self) {
        if self.context == Context::Code {
            self.locate_code();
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
            self.header(Header { name, address: Some(super::UNKNOWN_ADDRESS), is_rwx: false });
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
        for word in std::mem::take(&mut self.parser.hex_names) {
            let name = self.keep_name(word.text);
            self.out.hex_names.push(Label { name, offset: 0, position: word.start });
        }
        let mut fragment = Fragment { marks: self.recorder.finish(), ..self.out };
        // A waiting reference belongs to the last block that opened before it and is still open.
        for (position, (edge, reference)) in self.waiting.into_iter().enumerate() {
            let depth = self.blocks.partition_point(|(_, first_waiting)| *first_waiting <= position);
            let target = Target::Block(edge, (fragment.loose_braces.len() + depth) as u32);
            fragment.references.push(Reference { target, ..reference });
        }
        fragment.loose_braces.extend(self.blocks.into_iter().map(|(brace, _)| brace));
        fragment.diagnostics = self.errors;
        fragment.diagnostics.append(&mut self.parser.warnings);
        fragment
    }
}
