//! Keeps the marks of one fragment, and where its unmarked lines start, as the assembler meets them.
//!
//! A large program has millions of these, and touching fresh memory costs more than reading them. So a line takes two
//! bytes, and a variable shares all but its name with those like it.

use crate::syntax::marks::{Reader, Storage, plain_line, register};
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Default)]
pub struct Marks {
    pub events: Vec<Event>,
    pub steps: Vec<Step>,
    pub scope_marks: Vec<ScopeMark>,
    pub descriptions: Vec<Description>,
    text: Vec<u8>,
}

/// Something that happens at an offset in the fragment's bytes.
pub struct Event {
    pub offset: u32,
    pub what: What,
}

pub enum What {
    Lines(Lines),
    /// The label at this position among the fragment's starts a function.
    Function {
        label: u32,
        scope_marks_before: u32,
    },
    /// Any other mark, after its `#@`.
    Mark(Kept),
}

/// Lines that start one after another in one section.
pub struct Lines {
    /// Whether line marks gave the numbers. If not, they count the fragment's own lines from 1.
    pub is_marked: bool,
    pub first: u32,
    pub last: u32,
    /// Those that lead from the first to the last.
    pub steps: Range<u32>,
}

/// How far a line is from the one before.
#[derive(Clone, Copy)]
pub struct Step {
    pub bytes: u8,
    pub lines: i8,
}

/// A `var`, `output` or `drop` mark in the code segment.
pub struct ScopeMark {
    pub offset: u32,
    pub change: Change,
}

/// A description is a position in the vector of them.
#[derive(Clone, Copy)]
pub enum Change {
    Variable { name: Kept, description: u32 },
    Output { register: u8, type_name: Kept },
    Drop(u32),
}

pub struct Description {
    pub storage: Storage,
    pub size: u32,
    pub type_name: Kept,
}

/// Some text that has been copied.
#[derive(Clone, Copy)]
pub struct Kept {
    start: u32,
    end: u32,
}

impl Marks {
    #[inline]
    pub fn text(&self, kept: Kept) -> &[u8] {
        &self.text[kept.start as usize..kept.end as usize]
    }

    fn keep(&mut self, text: &[u8]) -> Kept {
        let start = self.text.len() as u32;
        self.text.extend_from_slice(text);
        Kept { start, end: self.text.len() as u32 }
    }
}

/// Each method takes the offset that the fragment's bytes have reached.
pub struct Recorder<'a> {
    out: Marks,
    /// Whether a mark is known to locate the code, which then needs no lines of its own.
    is_under_line_mark: bool,
    /// The lines that may still be added to, with the offsets of the first and the last.
    open: Option<(Lines, u32, u32)>,
    /// By the text after the variable's name.
    descriptions: FxHashMap<&'a [u8], u32>,
}

impl<'a> Recorder<'a> {
    /// Room that is never touched costs nothing, while growing leaves touched memory behind.
    pub fn new(text_size: usize) -> Self {
        let out = Marks {
            steps: Vec::with_capacity(text_size / 16),
            scope_marks: Vec::with_capacity(text_size / 128),
            text: Vec::with_capacity(text_size / 16),
            ..Marks::default()
        };
        Recorder { out, is_under_line_mark: false, open: None, descriptions: FxHashMap::default() }
    }

    /// Code starts on this line of the fragment.
    #[inline]
    pub fn code(&mut self, offset: u32, own_line: u32) {
        if !self.is_under_line_mark {
            self.line(offset, false, own_line);
        }
    }

    pub fn function(&mut self, offset: u32, label: u32) {
        self.event(offset, What::Function { label, scope_marks_before: self.out.scope_marks.len() as u32 });
    }

    /// `text` follows the `#@`.
    pub fn mark(&mut self, offset: u32, own_line: u32, text: &'a [u8], in_code: bool) {
        if let Some(line) = plain_line(text) {
            self.is_under_line_mark = true;
            return self.line(offset, true, line);
        }
        let Some((keyword, mut rest)) = Reader::after_keyword(text) else { return };
        let change = match keyword {
            b"var" => self.variable(rest),
            b"output" => self.output(rest),
            b"drop" => rest.number().map(Change::Drop),
            _ => {
                if keyword == b"copy" {
                    self.is_under_line_mark = false;
                    self.line(offset, false, own_line);
                }
                let text = self.out.keep(text);
                return self.event(offset, What::Mark(text));
            }
        };
        if let Some(change) = change.filter(|_| in_code) {
            self.out.scope_marks.push(ScopeMark { offset, change });
        }
    }

    /// Call this at the end of each section.
    pub fn end_lines(&mut self) {
        if let Some((mut lines, offset, _)) = self.open.take() {
            lines.steps.end = self.out.steps.len() as u32;
            self.out.events.push(Event { offset, what: What::Lines(lines) });
        }
    }

    pub fn finish(self) -> Marks {
        self.out
    }

    fn event(&mut self, offset: u32, what: What) {
        self.end_lines();
        self.out.events.push(Event { offset, what });
    }

    #[inline]
    fn line(&mut self, offset: u32, is_marked: bool, line: u32) {
        if let Some((open, _, last_offset)) = &mut self.open
            && open.is_marked == is_marked
            && let (Ok(bytes), Ok(lines)) =
                ((offset - *last_offset).try_into(), (line.wrapping_sub(open.last) as i32).try_into())
        {
            (open.last, *last_offset) = (line, offset);
            self.out.steps.push(Step { bytes, lines });
        } else {
            self.start_lines(offset, is_marked, line);
        }
    }

    #[inline(never)]
    fn start_lines(&mut self, offset: u32, is_marked: bool, line: u32) {
        self.end_lines();
        let step = self.out.steps.len() as u32;
        self.open = Some((Lines { is_marked, first: line, last: line, steps: step..step }, offset, offset));
    }

    fn variable(&mut self, mut words: Reader<'a>) -> Option<Change> {
        let (name, rest) = (words.word()?, words.unread());
        let description = match self.descriptions.get(rest) {
            Some(&known) => known,
            None => {
                let (storage, size, type_name) = (words.storage()?, words.number()?, self.out.keep(words.remainder()?));
                let position = self.out.descriptions.len() as u32;
                self.out.descriptions.push(Description { storage, size, type_name });
                self.descriptions.insert(rest, position);
                position
            }
        };
        Some(Change::Variable { name: self.out.keep(name), description })
    }

    fn output(&mut self, mut words: Reader) -> Option<Change> {
        let register = register(words.word()?)?;
        Some(Change::Output { register, type_name: self.out.keep(words.remainder().unwrap_or_default()) })
    }
}
