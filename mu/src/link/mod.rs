//! Makes a complete SubX program of the translated functions: a head that declares the segments, and a tail with the
//! program's own SubX and the library's functions and parts that something reaches.

pub mod bridge;
mod calls;
mod library;
mod own;
mod reach;
mod roots;
mod symbols;

use std::ops::Range;

use subx::internal::outline::{Role, lines};
use subx::internal::run_tests_text;
use subx::{Diagnostic, Span};

pub use self::calls::check_calls;
pub use self::library::Parts;
pub use self::own::OwnSubx;
pub use self::reach::Reach;
pub use self::symbols::{ENTRY, Symbols, would_be_misread};

use self::library::Part;
use self::roots::Roots;
use self::symbols::RUN_TESTS;
use crate::options::Settings;
use crate::program::Program;
use crate::target::Target;
use crate::writer::marks::{mark_file, mark_records};
use crate::writer::tables::write_tables;
use crate::writer::unit::Piece;

/// Declares the segments, starts the code with any boot sector, and describes the program's own records.
pub fn head(symbols: &Symbols, target: Target) -> Vec<u8> {
    let mut head = Tail { text: target.segments.head.into(), copies: Vec::new() };
    if let Some(part) = symbols.boot_part(target) {
        head.copy_part(symbols, &symbols.parts.all[part]);
    }
    [head.text, mark_records(symbols.program, false)].concat()
}

#[derive(Default)]
pub struct Tail {
    pub text: Vec<u8>,
    /// Where each of the program's SubX files starts in the text, and what was copied there.
    copies: Vec<(u32, Span)>,
}

impl Tail {
    /// `functions` are the library's, in any order.
    pub fn new(symbols: &Symbols, reach: &Reach, mut functions: Vec<Piece>, settings: &Settings) -> Self {
        let (mut tail, segments) = (Tail::default(), settings.options.target.segments);
        let roots = Roots::if_needed(symbols, reach);
        if let Some(roots) = &roots {
            roots.write_starts(&mut tail.text);
        }
        symbols.own.files.iter().for_each(|&(file, text)| tail.copy_own_file(symbols.program, file, text));
        tail.text.extend(b"\n== code\n");
        functions.sort_by_key(|piece| piece.function);
        functions.iter().for_each(|piece| tail.text.extend(&piece.text));
        if reach.has_run_tests {
            tail.write_run_tests(symbols);
        }
        tail.copy_parts(symbols, reach, true);
        if segments.boot_part.is_some() {
            tail.text.extend(format!("\n$$entry:\n  e9/jump {}/disp32\n", settings.entry_label()).bytes());
        }
        write_tables(symbols.program, &mut tail.text);
        tail.text.extend(b"\n== data\n");
        tail.copy_parts(symbols, reach, false);
        tail.text.push(b'\n');
        // The objects come last, since they may end in reserved space.
        if let Some(roots) = &roots {
            roots.write_table(&mut tail.text);
        }
        tail.text.extend(symbols.own.objects);
        if let Some(roots) = &roots {
            roots.write_ends(&mut tail.text);
        }
        tail.text.extend(mark_records(symbols.program, true));
        tail.text.extend(segments.end.bytes());
        tail
    }

    fn mark_copy(&mut self, name: &str, first_line: usize) {
        self.text.push(b'\n');
        mark_file(name, &mut self.text);
        self.text.extend(format!("#@ copy {first_line}\n").bytes());
    }

    fn copy_own_file(&mut self, program: &Program, file: u32, text: &[u8]) {
        let source = program.files[file as usize];
        self.mark_copy(source.name, 1);
        let (start, end) = ((source.text.len() - text.len()) as u32, source.text.len() as u32);
        self.copies.push((self.text.len() as u32, Span { file, start, end }));
        self.text.extend(text);
        if !text.ends_with(b"\n") {
            self.text.push(b'\n');
        }
    }

    /// Those that are reached, of the code or of the data.
    fn copy_parts(&mut self, symbols: &Symbols, reach: &Reach, is_code: bool) {
        for (part, &is_reached) in symbols.parts.all.iter().zip(&reach.has_part) {
            if is_reached && part.is_code == is_code {
                self.copy_part(symbols, part);
            }
        }
    }

    /// Copies the part, with the names that the program has taken escaped.
    fn copy_part(&mut self, symbols: &Symbols, part: &Part) {
        self.mark_copy(part.file.name, part.first_line);
        let text = part.text();
        let mut copied = 0;
        for line in lines(text) {
            let mut escape = |name: Range<usize>| {
                if symbols.collides(&text[name.clone()]) {
                    self.text.extend(&text[copied..name.start]);
                    copied = name.end;
                    self.text.extend(symbols.library_label(&text[name]));
                }
            };
            match &line.role {
                Role::Label(name) => escape(name.clone()),
                _ => line.each_name(text, escape),
            }
        }
        self.text.extend(&text[copied..]);
    }

    /// A test written in SubX may overwrite any register.
    fn write_run_tests(&mut self, symbols: &Symbols) {
        self.text.push(b'\n');
        self.text.extend(symbols.library_label(RUN_TESTS));
        let before = ":\n  #@ file \"std\"\n  #@ 1\n  55/push/ebp\n  8b/-> %esp 5/r32/ebp\n  60/push-all\n";
        let labels = symbols.tests().map(|(_, label)| label);
        self.text.extend(run_tests_text(labels, before, "  61/pop-all\n  5d/pop/ebp\n"));
    }

    /// Takes a diagnostic of the assembler's, in which this is file number `position`, back to the program's sources.
    /// One about generated text has no better place than the start of the first.
    pub fn trace_back(&self, position: u32, mut diagnostic: Diagnostic) -> Diagnostic {
        let source_of = |span: Span| {
            let latest = self.copies.partition_point(|&(offset, _)| offset <= span.start).checked_sub(1)?;
            let (offset, copied) = self.copies[latest];
            let (start, end) = (copied.start + span.start - offset, copied.start + span.end - offset);
            (span.file == position && start <= copied.end).then_some(Span { start, end: end.min(copied.end), ..copied })
        };
        diagnostic.span = source_of(diagnostic.span).unwrap_or_default();
        diagnostic.notes.retain_mut(|note| source_of(note.span).map(|span| note.span = span).is_some());
        diagnostic
    }
}
