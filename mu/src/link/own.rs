//! The program's own SubX files and objects: what they define, and what they name.

use rustc_hash::FxHashSet;
use subx::internal::outline::{Role, lines, split_line};
use subx::internal::{BYTE_ORDER_MARK, Expansion, is_number};

use crate::program::TEST_PREFIX;

/// The segments that every program has.
const STANDARD_SEGMENTS: [&[u8]; 2] = [b"code", b"data"];

/// The words of a segment's first header. In a flat image it may have no address.
pub struct Segment<'a> {
    pub name: &'a [u8],
    pub address: &'a [u8],
}

#[derive(Default)]
pub struct OwnSubx<'a> {
    /// Each file's number, and its text after any byte-order mark.
    pub files: Vec<(u32, &'a [u8])>,
    /// The SubX that stands for the objects, with the bridges to their functions.
    pub objects: &'a [u8],
    pub labels: FxHashSet<&'a [u8]>,
    /// The names of constants and macros.
    pub definitions: FxHashSet<&'a [u8]>,
    /// The words that may be labels. What they reach does not depend on their order.
    pub names: FxHashSet<&'a [u8]>,
    pub tests: Vec<&'a [u8]>,
    /// Those that it adds.
    pub segments: Vec<Segment<'a>>,
    segment_names: FxHashSet<&'a [u8]>,
    in_data: bool,
}

impl<'a> OwnSubx<'a> {
    /// `expansion` has a text for each of the program's files, which is empty unless that is SubX.
    pub fn new(files: impl Iterator<Item = (u32, &'a [u8])>, expansion: &'a Expansion) -> Self {
        let files = files.map(|(file, text)| (file, text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text))).collect();
        let definitions = expansion.macro_names().map(|(name, _)| name).collect();
        let mut own = OwnSubx { files, definitions, ..OwnSubx::default() };
        expansion.texts().for_each(|text| own.scan(text));
        own
    }

    pub fn scan(&mut self, text: &'a [u8]) {
        for line in lines(text) {
            match &line.role {
                Role::Header { is_code } => {
                    self.in_data = !is_code;
                    self.note_segment(text[line.start..line.end].trim_ascii_end());
                }
                Role::Definition(name) => _ = self.definitions.insert(&text[name.clone()]),
                Role::Label(name) => {
                    let name = &text[name.clone()];
                    self.labels.insert(name);
                    if name.starts_with(TEST_PREFIX) && !self.in_data {
                        self.tests.push(name);
                    }
                }
                Role::Blank | Role::Other => line.each_name(text, |name| {
                    self.names.extend(Some(&text[name]).filter(|name| !is_number(name)));
                }),
            }
        }
    }

    fn note_segment(&mut self, header: &'a [u8]) {
        let mut words = Vec::new();
        split_line(header, &mut words);
        if let [_, name, ref rest @ ..] = words[..]
            && !STANDARD_SEGMENTS.contains(&name)
            && self.segment_names.insert(name)
        {
            self.segments.push(Segment { name, address: rest.first().copied().unwrap_or_default() });
        }
    }
}
