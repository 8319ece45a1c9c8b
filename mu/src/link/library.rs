//! The parts that the library's SubX files are linked by.

use rustc_hash::FxHashMap;
use subx::Source;
use subx::internal::outline::{Role, lines};

use crate::syntax::language::Language;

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
    pub fn of(library: &'static [Source]) -> Self {
        let mut parts = Parts::default();
        for file in library.iter().filter(|file| Language::of_file(file.name) == Language::Subx) {
            parts.add_file(file);
        }
        parts
    }

    fn add_file(&mut self, file: &'static Source) {
        let mut in_code = true;
        for (first_line, line) in (1..).zip(lines(file.text)) {
            match line.role {
                // A comment after a part's last line belongs to the next.
                Role::Blank => continue,
                Role::Header { is_code } => {
                    in_code = is_code;
                    continue;
                }
                Role::Label(name) => {
                    let name = &file.text[name];
                    if !name.starts_with(b"$") {
                        self.all.push(Part { file, first_line, is_code: in_code, start: line.start, end: line.end });
                    }
                    self.by_label.insert(name, self.all.len() - 1);
                }
                Role::Definition(_) | Role::Other => {}
            }
            if let Some(part) = self.all.last_mut() {
                part.end = line.end;
            }
        }
    }
}
