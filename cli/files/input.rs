//! Reads the files named on the command line, and refuses those that cannot be source text with a message that names
//! the cause. What is wrong inside a text is for the libraries to say.

use crate::system::{fatal, streams};
use memmap2::Mmap;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use subx::Source;

/// The most that one command reads, over all its files.
pub const SIZE_LIMIT: u64 = 1 << 30;
/// As text, more bytes than this could not be read again.
const LARGEST_BINARY: u64 = 16 << 20;
/// A file is judged to be text or not by this many bytes.
const HEAD_SIZE: usize = 1024;
/// Below this size, copying a file is cheaper than mapping it.
const MAP_THRESHOLD: u64 = 1 << 20;
const ELF_MAGIC: &[u8] = b"\x7fELF";
const ARCHIVE_MAGIC: &[u8] = b"!<arch>\n";
pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// One file, in memory.
pub struct Input {
    /// As typed.
    pub path: PathBuf,
    /// What diagnostics call it.
    pub shown: String,
    /// What output calls it. This is never an absolute path, so output does not depend on where a build ran.
    name: String,
    bytes: Bytes,
}

enum Bytes {
    Copied(Vec<u8>),
    /// With the file, and what it was like before it was mapped.
    Mapped(Mmap, File, Box<Metadata>),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Copied(bytes) => bytes,
            Bytes::Mapped(bytes, ..) => bytes,
        }
    }
}

/// Why a file cannot be used.
#[derive(Debug)]
pub struct Refusal {
    pub code: &'static str,
    pub file: String,
    pub message: String,
    pub help: Option<&'static str>,
}

impl Refusal {
    fn new(code: &'static str, path: &Path, cause: &str, help: Option<&'static str>) -> Self {
        let file = shown_name(path);
        Refusal { code, message: format!("`{file}` {cause}"), file, help }
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn is_named_as_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "mu" || extension == "subx")
}

fn shown_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.to_string_lossy().into_owned() }
}

/// Reads all of a file, whatever it holds.
pub fn read_binary(path: &Path) -> Result<Vec<u8>, Refusal> {
    let read = |stream: &mut dyn Read| {
        let mut bytes = Vec::new();
        stream.take(LARGEST_BINARY + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if is_standard_stream(path) {
        read(&mut streams::stdin())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    };
    match bytes.map_err(|error| explain_read_error(path, &error))? {
        bytes if bytes.len() as u64 > LARGEST_BINARY => {
            Err(Refusal::new("input-too-large", path, "is too large: the limit is 16 MiB", None))
        }
        bytes => Ok(bytes),
    }
}

/// Reads every file, so that one run names all that are missing.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Input>, Vec<Refusal>> {
    let (mut inputs, mut refusals) = (Vec::new(), Vec::new());
    let mut room = SIZE_LIMIT;
    for path in paths {
        match read(path, room) {
            Ok(bytes) => {
                room -= bytes.len() as u64;
                inputs.push(Input::new(path, bytes));
            }
            Err(error) => refusals.push(explain_read_error(path, &error)),
        }
    }
    if refusals.is_empty() { Ok(inputs) } else { Err(refusals) }
}

fn read(path: &Path, room: u64) -> io::Result<Bytes> {
    if is_standard_stream(path) {
        return read_stream(streams::stdin(), 0, room).map(Bytes::Copied);
    }
    let (file, metadata) = open(path, room)?;
    if metadata.len() >= MAP_THRESHOLD {
        fatal::expect_shrinking_sources();
        // SAFETY: the mapping is only read, by code that checks its bounds. If the file changes meanwhile, what was
        // made of it is thrown away: see `refusal_as_changed`.
        if let Ok(mapping) = unsafe { memmap2::MmapOptions::new().len(metadata.len() as usize).populate().map(&file) } {
            return Ok(Bytes::Mapped(mapping, file, metadata.into()));
        }
    }
    read_stream(file, metadata.len() as usize, room).map(Bytes::Copied)
}

/// A copy of a regular file, unless it is binary or larger than `room`. Reading a pipe or a device might never end.
pub fn read_text_file(path: &Path, room: u64) -> Option<Vec<u8>> {
    let (file, _) = path.is_file().then(|| open(path, room))?.ok()?;
    read_stream(file, 0, room).ok().filter(|bytes| !bytes.iter().take(HEAD_SIZE).any(|&byte| byte == 0))
}

fn open(path: &Path, room: u64) -> io::Result<(File, Metadata)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() > room { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok((file, metadata)) }
}

fn read_stream(stream: impl Read, expected_size: usize, room: u64) -> io::Result<Vec<u8>> {
    let mut stream = stream.take(room + 1);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_size)?;
    stream.by_ref().take(HEAD_SIZE as u64).read_to_end(&mut bytes)?;
    // A stream of binary data may never end, and its head is enough to refuse it.
    if bytes.len() == HEAD_SIZE && (bytes.starts_with(ELF_MAGIC) || !bytes.contains(&0)) {
        stream.read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > room { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

fn explain_read_error(path: &Path, error: &io::Error) -> Refusal {
    match error.kind() {
        io::ErrorKind::NotFound => Refusal::new("missing-file", path, "cannot be read: no such file", None),
        io::ErrorKind::FileTooLarge => {
            Refusal::new("input-too-large", path, "is too large: the limit for all input together is 1 GiB", None)
        }
        _ if path.is_dir() => Refusal::new(
            "folder-as-input",
            path,
            "is a folder (a directory), not a file",
            Some("name the files that are in it"),
        ),
        _ => Refusal::new("unreadable-file", path, &format!("cannot be read: {error}"), None),
    }
}

/// The way from the current folder to an absolute path, by which a debugger finds the file. Where that way leads through
/// the root, and would spell the whole path, it is only the last part. The self-hosted compiler does the same.
fn relative_name(path: &Path) -> String {
    let (name, current) = (shown_name(path), std::env::current_dir().unwrap_or_default());
    for (steps_up, folder) in current.ancestors().enumerate() {
        let is_root = folder.parent().is_none();
        let start = format!("{}{MAIN_SEPARATOR}", shown_name(folder).trim_end_matches(MAIN_SEPARATOR));
        if let Some(rest) = name.strip_prefix(&start)
            && (!is_root || steps_up == 0 && folder.has_root())
        {
            return "../".repeat(steps_up) + rest.trim_start_matches(MAIN_SEPARATOR);
        }
    }
    shown_name(path.file_name().map_or(path, Path::new))
}

impl Input {
    fn new(path: &Path, bytes: Bytes) -> Self {
        let name = if path.is_absolute() { relative_name(path) } else { shown_name(path) };
        Input { path: path.to_owned(), shown: shown_name(path), name, bytes }
    }

    /// A source that the command itself wrote.
    pub fn generated(name: &str, text: Vec<u8>) -> Self {
        Input::new(Path::new(name), Bytes::Copied(text))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, self.bytes())
    }

    pub fn is_executable(&self) -> bool {
        self.bytes.starts_with(ELF_MAGIC) && !self.is_object()
    }

    pub fn is_object(&self) -> bool {
        subx::internal::objects::is_object(&self.bytes)
    }

    /// Says so if the bytes may have changed since they were read, as only those of a mapped file can.
    pub fn refusal_as_changed(&self) -> Option<Refusal> {
        let Bytes::Mapped(_, file, before) = &self.bytes else { return None };
        let now = file.metadata().ok()?;
        let has_changed = now.len() != before.len() || now.modified().ok() != before.modified().ok();
        let help = Some("run the command again");
        has_changed.then(|| Refusal::new("changed-file", &self.path, "changed while it was being read", help))
    }

    /// Says why this is not SubX, if it is plain that it is not.
    pub fn refusal_as_subx(&self) -> Option<Refusal> {
        let as_mu = || Refusal::new("wrong-language", &self.path, "is named as Mu, not SubX", Some("give it to `mu`"));
        self.refusal_as_source().or_else(|| self.name.ends_with(".mu").then(as_mu))
    }

    /// Says why this is not source text, if it is not.
    pub fn refusal_as_source(&self) -> Option<Refusal> {
        let head = &self.bytes[..self.bytes.len().min(HEAD_SIZE)];
        let text = self.bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.bytes);
        let save_as_utf8 = Some("save it as UTF-8");
        let (code, cause, help) = match head {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => ("wrong-encoding", "is UTF-32 text", save_as_utf8),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7e, 0, 1..=0x7e, 0, ..] | [0, 1..=0x7e, 0, 1..=0x7e, ..] => {
                ("wrong-encoding", "is UTF-16 text", save_as_utf8)
            }
            _ if self.is_executable() => ("binary-file", "is a binary file (an ELF executable), not source text", None),
            _ if head.starts_with(ARCHIVE_MAGIC) => {
                ("binary-file", "is an archive", Some("take out its objects with `ar x`"))
            }
            _ if head.contains(&0) => ("binary-file", "is a binary file, not source text: it holds a NUL byte", None),
            _ if text.iter().all(u8::is_ascii_whitespace) => ("empty-file", "is empty", None),
            _ if memchr::memchr(b'\n', text).is_none() && text.trim_ascii_end().contains(&b'\r') => {
                ("wrong-line-ends", "ends its lines with CR (a carriage return) alone", Some("save it with LF or CRLF"))
            }
            _ => return None,
        };
        Some(Refusal::new(code, &self.path, cause, help))
    }
}
