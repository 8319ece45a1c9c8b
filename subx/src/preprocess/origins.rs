//! Remembers where each piece of an expanded text came from.

use crate::{Diagnostic, Span};

/// Some text that runs up to the next piece.
struct Piece {
    start: u32,
    /// What it is a copy of. If their lengths differ, it stands in the place of that.
    source: Span,
    macro_use: Option<usize>,
}

struct MacroUse {
    line: Span,
    /// The use of the macro that holds `line`.
    outer: Option<usize>,
}

#[derive(Default)]
pub struct Origins {
    /// For each file that was rewritten.
    pieces: Vec<Vec<Piece>>,
    uses: Vec<MacroUse>,
}

impl Origins {
    pub fn start_file(&mut self) {
        self.pieces.push(Vec::new());
    }

    pub fn add_use(&mut self, line: Span, outer: Option<usize>) -> usize {
        self.uses.push(MacroUse { line, outer });
        self.uses.len() - 1
    }

    /// Says that the latest file's text from `start` on comes from `source`.
    pub fn add_piece(&mut self, start: usize, source: Span, macro_use: Option<usize>) {
        if let Some(pieces) = self.pieces.last_mut() {
            pieces.push(Piece { start: start as u32, source, macro_use });
        }
    }

    fn piece_at(&self, file: u32, offset: u32) -> Option<&Piece> {
        let pieces = self.pieces.get(file as usize)?;
        pieces.get(pieces.partition_point(|piece| piece.start <= offset).checked_sub(1)?)
    }

    fn source_of(&self, span: Span) -> Span {
        let Some(first) = self.piece_at(span.file, span.start) else { return span };
        let last = self.piece_at(span.file, span.end.saturating_sub(1).max(span.start)).unwrap_or(first);
        let start = first.source.end.min(first.source.start + (span.start - first.start));
        let is_last_whole = self.piece_at(span.file, span.end).is_some_and(|next| next.start > last.start);
        let end = if is_last_whole { last.source.end } else { last.source.start + (span.end - last.start) };
        Span { file: first.source.file, start, end: end.min(last.source.end).max(start) }
    }

    /// Takes a diagnostic about the expanded text back to the sources.
    pub fn trace_back(&self, diagnostic: &mut Diagnostic) {
        let macro_use = self.piece_at(diagnostic.span.file, diagnostic.span.start).and_then(|piece| piece.macro_use);
        diagnostic.span = self.source_of(diagnostic.span);
        for note in &mut diagnostic.notes {
            note.span = self.source_of(note.span);
        }
        *diagnostic = self.with_uses(diagnostic.clone(), macro_use);
    }

    /// Points at the innermost use, and at the outermost.
    pub fn with_uses(&self, diagnostic: Diagnostic, innermost: Option<usize>) -> Diagnostic {
        let mut uses = std::iter::successors(innermost, |&inner| self.uses[inner].outer).map(|it| self.uses[it].line);
        let notes = [(uses.next(), "in this use of the macro"), (uses.last(), "which comes from this one")];
        let notes = notes.into_iter().filter_map(|(line, message)| Some((line?, message)));
        notes.fold(diagnostic, |diagnostic, (line, message)| diagnostic.with_note(line, message))
    }
}
