//! One input file.

/// A file's name and bytes. The libraries do no I/O, so the caller reads it.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The name that output and run-time errors show.
    pub name: &'a str,
    /// The file as saved: a byte-order mark and CRLF line ends are fine.
    pub text: &'a [u8],
}

impl<'a> Source<'a> {
    /// Names some text.
    pub fn new(name: &'a str, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Source { name, text: text.as_ref() }
    }
}
