//! The embedded standard library, and the parts that its SubX files are linked by.

use rustc_hash::FxHashMap;
use subx::Source;

use super::is_subx;
use super::scan::{LineKind, lines};

/// The files of the standard library. Which they are may change in any release.
///
/// A diagnostic may point into one. Its [`Span::file`](subx::Span::file) then counts on past the program's own sources.
///
/// ```
/// let own = [mu::Source::new("a.mu", "fn main -> _: int {\n  print-string\n  return 0\n}\n")];
/// let files = [&own, mu::LIBRARY].concat();
/// let declaration = mu::check(&own).diagnostics[0].notes[0].span;
/// assert!(files[declaration.file as usize].name.starts_with("std/"));
/// ```
pub static LIBRARY: &[Source] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// A label that does not start with `$`, and all that follows it up to the next such label.
pub struct Part {
    pub file: &'static Source<'static>,
    pub first_line: usize,
    pub is_code: bool,
    start: usize,
    end: usize,
}

impl Part {
    pub fn text(&self) -> &'static [u8] {
        &self.file.text[self.start..self.end]
    }
}

#[derive(Default)]
pub struct Parts {
    pub all: Vec<Part>,
    /// The `$` labels are here too.
    pub by_label: FxHashMap<&'static [u8], usize>,
}

impl Parts {
    pub fn of_library() -> Self {
        let mut parts = Parts::default();
        LIBRARY.iter().filter(|file| is_subx(file.name)).for_each(|file| parts.add_file(file));
        parts
    }

    fn add_file(&mut self, file: &'static Source) {
        let mut in_code = true;
        for (first_line, line) in (1..).zip(lines(file.text)) {
            match line.kind {
                // A comment after a part's last line belongs to the next.
                LineKind::Empty => continue,
                LineKind::Segment { is_code } => {
                    in_code = is_code;
                    continue;
                }
                LineKind::Label(name) => {
                    let name = &file.text[name];
                    if !name.starts_with(b"$") {
                        self.all.push(Part { file, first_line, is_code: in_code, start: line.start, end: line.end });
                    }
                    self.by_label.insert(name, self.all.len() - 1);
                }
                LineKind::Other => {}
            }
            if let Some(part) = self.all.last_mut() {
                part.end = line.end;
            }
        }
    }
}
