//! Finds the labels that SubX text defines and uses. It checks nothing: that is the assembler's job.

use std::ops::Range;

/// A line, by offsets into its text.
pub struct Line {
    pub start: usize,
    /// Past the newline, if there is one.
    pub end: usize,
    pub kind: LineKind,
}

pub enum LineKind {
    /// Blank, or only a comment.
    Empty,
    Segment {
        is_code: bool,
    },
    /// Where the label's name is.
    Label(Range<usize>),
    Other,
}

pub fn lines(text: &[u8]) -> impl Iterator<Item = Line> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let end = start + memchr::memchr(b'\n', rest).map_or(rest.len(), |newline| newline + 1);
        let line = Line { start, end, kind: classify(&text[..end], start) };
        start = end;
        Some(line)
    })
}

fn classify(text: &[u8], start: usize) -> LineKind {
    let first = next_word(text, start);
    match &text[first.clone()] {
        [] | [b'#', ..] => LineKind::Empty,
        b"==" => LineKind::Segment { is_code: &text[next_word(text, first.end)] == b"code" },
        [b'"', ..] => LineKind::Other,
        [.., b':'] => LineKind::Label(first.start..first.end - 1),
        _ => LineKind::Other,
    }
}

/// Where each word of the line has what may be a label: before its metadata, without the punctuation of sugar.
pub fn names(text: &[u8], line: &Line) -> impl Iterator<Item = Range<usize>> {
    let text = &text[..line.end];
    let mut position = if matches!(line.kind, LineKind::Other) { line.start } else { line.end };
    std::iter::from_fn(move || {
        loop {
            let word = next_word(text, position);
            position = word.end;
            let start = match *text.get(word.start)? {
                b'#' => return None,
                b'"' => continue,
                b'(' | b'*' => word.start + 1,
                _ => word.start,
            };
            return Some(start..skip_while(&text[..word.end], start, |byte| byte != b'/' && byte != b')'));
        }
    })
}

fn next_word(text: &[u8], from: usize) -> Range<usize> {
    let start = skip_while(text, from, |byte| byte <= b' ');
    let mut end = start;
    if text.get(start) == Some(&b'"') {
        end += 1;
        while text.get(end).is_some_and(|&byte| byte != b'"') {
            end += if text[end] == b'\\' { 2 } else { 1 };
        }
    }
    start..skip_while(text, end.min(text.len()), |byte| byte > b' ')
}

fn skip_while(text: &[u8], from: usize, skips: impl Fn(u8) -> bool) -> usize {
    from + text[from..].iter().take_while(|&&byte| skips(byte)).count()
}
