//! The commands' side of the library's `test-driver.subx`: the text that tells it of a program's tests, the request
//! that picks one, and the record with which it answers.

use crate::files::input::Input;

/// Run-time errors leave out of their chain of calls a name that starts with `__`, if its file is in `std/`.
const TABLE_FILE: &str = "std/test-table.subx";
const LIBRARY_FILE: &str = "/test-driver.subx";
const ENTRY: &str = "__test-entry";

const RECORD_MARK: &[u8] = b"\0tstend\0";
/// No record is longer, with all its frames.
pub const LONGEST_RECORD: usize = 256;

/// A number that names no test. The answer shows that the driver was reached.
pub const NO_TEST: u32 = u32::MAX;

pub struct Test {
    pub name: String,
    pub label: Vec<u8>,
}

/// What counts a test's failed checks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counter {
    Library,
    /// The program's own `Num-test-failures`.
    Own,
    /// Nothing, so a test passes if it comes back.
    None,
}

impl Counter {
    /// Calls the test whose address is in eax, and leaves the number of its failed checks in eax.
    fn code(self) -> &'static str {
        match self {
            Counter::Library => "  50/push-eax\n  e8/call __start-runtime/disp32\n  e8/call __run-test/disp32\n",
            Counter::Own => "  ff 2/subop/call %eax\n  8b/-> *Num-test-failures 0/r32/eax\n",
            Counter::None => "  ff 2/subop/call %eax\n  b8/copy-to-eax 0/imm32\n",
        }
    }
}

pub struct Driver<'a> {
    pub tests: &'a [Test],
    pub counter: Counter,
    /// Whether the program's own `Entry` calls the driver, as `run-tests`. Otherwise the process starts in the driver.
    pub stands_for_run_tests: bool,
}

impl Driver<'_> {
    /// Where the process starts, if not at `Entry`.
    pub fn entry(&self) -> Option<&'static str> {
        (!self.stands_for_run_tests).then_some(ENTRY)
    }

    /// What to build after the program's own files.
    pub fn sources(&self) -> Vec<Input> {
        let mut sources = vec![Input::generated(TABLE_FILE, self.table())];
        if self.counter != Counter::Library {
            let driver = mu::LIBRARY.iter().find(|file| file.name.ends_with(LIBRARY_FILE));
            sources.extend(driver.map(|file| Input::generated(file.name, file.text.to_vec())));
        }
        sources
    }

    fn table(&self) -> Vec<u8> {
        let mut text = String::from("== code\n");
        if self.stands_for_run_tests {
            text += &format!("run-tests:\n  e9/jump {ENTRY}/disp32\n");
        }
        // Only at the start of the process is the environment where esp points.
        let is_library_start = self.counter == Counter::Library && !self.stands_for_run_tests;
        let note_environment = if is_library_start { "  54/push-esp\n  e8/call __arguments/disp32\n" } else { "" };
        text += &format!(
            "\
{ENTRY}:
{note_environment}  ba/copy-to-edx {count:#x}/imm32
  be/copy-to-esi $__test-entry:table/imm32
  bf/copy-to-edi $__test-entry:call/imm32
  e9/jump __drive-tests/disp32
$__test-entry:call:
{call}  e9/jump __test-returned/disp32
$__test-entry:table:
",
            count = self.tests.len(),
            call = self.counter.code()
        );
        let mut text = text.into_bytes();
        for test in self.tests {
            text.extend([b"  e9/jump ", &*test.label, b"/disp32\n"].concat());
        }
        text
    }
}

/// The driver's stdin.
pub fn request(test: u32, signals_to_catch: &[i32]) -> Vec<u8> {
    let signals: u32 = signals_to_catch.iter().map(|signal| 1 << signal).sum();
    [test.to_le_bytes(), signals.to_le_bytes()].concat()
}

/// How the driver says that a test ended. A test that exits leaves none, whatever its status.
pub enum Record {
    NoSuchTest,
    Returned {
        failed_checks: u32,
    },
    /// The addresses are of the instruction, and of the calls that led there.
    Stopped {
        signal: i32,
        addresses: Vec<u32>,
    },
}

impl Record {
    /// Finds the record that ends some output. Returns it with its length.
    pub fn at_end_of(output: &[u8]) -> Option<(Record, usize)> {
        let start = memchr::memmem::rfind(output, RECORD_MARK)?;
        let words = output[start + RECORD_MARK.len()..].as_chunks().0;
        let words: Vec<_> = words.iter().map(|word| u32::from_le_bytes(*word)).collect();
        let record = match words[..] {
            [0, ..] => Record::NoSuchTest,
            [1, failed_checks, ..] => Record::Returned { failed_checks },
            [2, signal, instruction, ref frames @ ..] => {
                // A return address is just past its call.
                let calls = frames.as_chunks().0.iter().map(|[_link, address]| address.wrapping_sub(1));
                Record::Stopped { signal: signal as i32, addresses: [instruction].into_iter().chain(calls).collect() }
            }
            _ => return None,
        };
        Some((record, output.len() - start))
    }
}
