//! Short cuts through the lines of the code segment. Each gives what [`Builder::statement`] would.
//!
//! Most lines of a program repeat, and one that was seen before needs no parsing or checking. Most others differ from
//! an earlier line only in the last number or label, so only that is read. A line's code depends on nothing but its
//! text, so what is remembered never changes the output.

use super::Usage;
use super::builder::Builder;
use super::cache::{Cache, Key};
use super::plain_call::Pushes;
use crate::syntax::field::Field;
use crate::syntax::instruction::{Code, Instruction};
use crate::syntax::word::{Kind, Word, is_blank};
use crate::syntax::{Parsed, label};

/// The lengths of keys, in words of eight bytes. There are two, because a long key costs more.
const SHORT: usize = 6;
const LONG: usize = 22;

/// The lines that one thread has seen.
pub struct Seen {
    short: Lines<SHORT>,
    long: Lines<LONG>,
    pushes: Pushes,
}

impl Seen {
    pub const fn new() -> Seen {
        Seen { short: Lines::new(), long: Lines::new(), pushes: Cache::new() }
    }
}

/// Lines of up to `8 * N` bytes, not counting indentation and comments.
struct Lines<const N: usize> {
    whole: Cache<N, Option<Hole>>,
    /// By the stem of their [`Ending`]. The last four bytes of the code are to be replaced.
    stems: Cache<N, (Kind, Usage)>,
}

impl<const N: usize> Lines<N> {
    const fn new() -> Self {
        Lines { whole: Cache::new(), stems: Cache::new() }
    }
}

/// The address that an instruction ends in.
#[derive(Clone, Copy)]
struct Hole {
    usage: Usage,
    /// The start and end of its datum, counted from the line's first word.
    datum: (u8, u8),
}

/// An instruction that has no hole, unless at its very end.
pub struct Repeatable<'a> {
    code: Code,
    last_field: Option<(Field<'a>, Usage)>,
}

impl<'a> Repeatable<'a> {
    pub fn of(instruction: &Instruction<'a>, code: Code) -> Option<Repeatable<'a>> {
        let last_field = match (instruction.displacement().filter(Field::is_address), instruction.trailer) {
            (Some(_), Some(_)) => return None,
            _ if instruction.second_trailer_size() > 0 => return None,
            (Some(displacement), None) => Some((displacement, Usage::Absolute(displacement.kind))),
            (None, trailer) => trailer.map(|field| (field, Usage::of_trailer(instruction, &field))),
        };
        Some(Repeatable { code, last_field })
    }

    fn hole(&self, line: Word) -> Option<Hole> {
        let (Field { datum, .. }, usage) = self.last_field.filter(|(field, _)| field.is_address())?;
        Some(Hole { usage, datum: ((datum.start - line.start) as u8, (datum.span().end - line.start) as u8) })
    }
}

/// The last word of a line, if it is a number or a name with `/imm32` or `/disp32`.
struct Ending<'a, const N: usize> {
    /// All before that word.
    stem: Key<N>,
    datum: Word<'a>,
    kind: Kind,
}

impl<'a, const N: usize> Ending<'a, N> {
    #[inline]
    fn of(line: Word<'a>, onwards: &[u8]) -> Option<Self> {
        let immediate = line.text.strip_suffix(b"/imm32").map(|text| (text, Kind::Imm32));
        let (text, kind) = immediate.or(line.text.strip_suffix(b"/disp32").map(|text| (text, Kind::Disp32)))?;
        let start = text.iter().rposition(|&byte| byte <= b' ' || byte == b'/')? + 1;
        if !matches!(text[start - 1..], [b' ', initial, ..] if !b"\"#%*['".contains(&initial)) {
            return None;
        }
        Some(Ending { stem: Key::new(onwards, start)?, datum: line.part(start..text.len()), kind })
    }
}

/// A line without its trailing blanks, and without its comment unless a string comes first.
fn trimmed(line: Word) -> Word {
    let is_comment = |&at: &usize| matches!(line.text[..=at], [.., blank, b'#'] if is_blank(blank));
    let end = memchr::memchr2(b'#', b'"', line.text).filter(is_comment).unwrap_or(line.text.len());
    line.part(0..end).trim_end()
}

impl<'a> Builder<'a> {
    /// `line` starts at its first word, and so does `onwards`, which goes on to the end of the text.
    #[inline(always)]
    pub fn line_of_code(&mut self, line: Word<'a>, onwards: &[u8], seen: &mut Seen) -> Parsed<()> {
        let line = if let [.., b'\r'] = line.text { line.part(0..line.text.len() - 1) } else { line };
        match line.text {
            b"{" => self.open_block(line),
            b"}" => self.close_block(line),
            [name @ .., b':'] if label::is_valid(name) => self.label(line.part(0..name.len())),
            _ => {
                return self.repeat(line, onwards, &seen.short).unwrap_or_else(|| self.other_line(line, onwards, seen));
            }
        }
        Ok(())
    }

    /// Gives nothing if the line is not known.
    #[inline(always)]
    fn repeat<const N: usize>(&mut self, line: Word, onwards: &[u8], lines: &Lines<N>) -> Option<Parsed<()>> {
        let (code, hole) = lines.whole.get(&Key::new(onwards, line.text.len())?)?;
        self.locate_code();
        self.push_code(code);
        Some(hole.map_or(Ok(()), |Hole { usage, datum }| self.end_in(usage, line.part(datum.0.into()..datum.1.into()))))
    }

    #[inline(never)]
    fn other_line(&mut self, line: Word<'a>, onwards: &[u8], seen: &mut Seen) -> Parsed<()> {
        if line.text.starts_with(b"(") {
            return self.plain_call(line, onwards, &mut seen.pushes).unwrap_or_else(|| self.statement(line).map(drop));
        }
        let line = trimmed(line);
        if line.text.len() <= 8 * SHORT {
            self.repeat(line, onwards, &seen.short).unwrap_or_else(|| self.learn(line, onwards, &mut seen.short))
        } else {
            self.repeat(line, onwards, &seen.long).unwrap_or_else(|| self.learn(line, onwards, &mut seen.long))
        }
    }

    /// Assembles a line that is not known as a whole, and offers it to the caches.
    fn learn<const N: usize>(&mut self, line: Word<'a>, onwards: &[u8], lines: &mut Lines<N>) -> Parsed<()> {
        let ending = Ending::of(line, onwards);
        let stem = ending.as_ref().and_then(|ending| {
            let &(code, (kind, usage)) = lines.stems.get(&ending.stem)?;
            (kind == ending.kind).then_some((code, usage, ending))
        });
        let repeatable = if let Some((code, usage, ending)) = stem {
            self.complete(code, self.parser.field(ending.datum, ending.kind)?, usage)?
        } else {
            let Some(repeatable) = self.statement(line)? else { return Ok(()) };
            if let Some((ending, (field, usage))) = ending.zip(repeatable.last_field)
                && ending.datum.start == field.datum.start
            {
                lines.stems.offer(&ending.stem, repeatable.code, (field.kind, usage));
            }
            repeatable
        };
        if let Some(key) = Key::new(onwards, line.text.len()) {
            lines.whole.offer(&key, repeatable.code, repeatable.hole(line));
        }
        Ok(())
    }

    /// Assembles `code` with another field in its last four bytes.
    #[inline]
    fn complete(&mut self, code: Code, field: Field<'a>, usage: Usage) -> Parsed<Repeatable<'a>> {
        self.locate_code();
        self.push_with(code, field, usage)?;
        Ok(Repeatable { code: code.ending_in(field.number()), last_field: Some((field, usage)) })
    }

    #[inline(always)]
    pub fn push_with(&mut self, code: Code, field: Field<'a>, usage: Usage) -> Parsed<()> {
        self.push_code(&code.ending_in(field.number()));
        if field.is_address() { self.end_in(usage, field.datum) } else { Ok(()) }
    }
}
