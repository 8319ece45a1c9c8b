//! The program's own SubX files: what they define, and what they name.

use rustc_hash::FxHashSet;
use subx::internal::outline::{Role, lines};
use subx::internal::{BYTE_ORDER_MARK, is_number};

use crate::program::TEST_PREFIX;

#[derive(Default)]
pub struct OwnSubx<'a> {
    /// Each file's number, and its text after any byte-order mark.
    pub files: Vec<(u32, &'a [u8])>,
    pub labels: FxHashSet<&'a [u8]>,
    /// The words that may be labels. What they reach does not depend on their order.
    pub names: FxHashSet<&'a [u8]>,
    pub tests: Vec<&'a [u8]>,
    in_data: bool,
}

impl<'a> OwnSubx<'a> {
    pub fn add_file(&mut self, number: u32, text: &'a [u8]) {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        self.files.push((number, text));
        for line in lines(text) {
            match &line.role {
                Role::Header { is_code } => self.in_data = !is_code,
                Role::Label(name) => {
                    let name = &text[name.clone()];
                    self.labels.insert(name);
                    if name.starts_with(TEST_PREFIX) && !self.in_data {
                        self.tests.push(name);
                    }
                }
                _ => self.names.extend(line.names(text).map(|name| &text[name]).filter(|name| !is_number(name))),
            }
        }
    }
}
