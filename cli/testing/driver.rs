//! Writes the SubX routine that reads a test's number from stdin, as four bytes, runs that test and exits.
//! It keeps no data, so it fits any program's segments.

/// The exit status when a test has passed. It is not 0, or a test that exits midway would hide its failed checks.
pub const PASSED_STATUS: i32 = 0x7a;
/// The exit status when stdin names no test. It shows that the driver was reached.
pub const NO_TEST_STATUS: i32 = 0x7b;
/// Run-time errors leave out of their chain of calls a name that starts with `__`, if its file is in `std/`.
pub const FILE: &str = "std/test-driver.subx";
const ENTRY: &str = "__test-entry";

pub struct Test {
    pub name: String,
    pub label: Vec<u8>,
}

/// What decides whether a test passed.
#[derive(Clone, Copy)]
pub enum Verdict {
    /// The standard library's checks.
    Library,
    /// The program's own `Num-test-failures`.
    FailureCount,
    /// Only that it came back.
    Returning,
}

pub struct Driver<'a> {
    pub tests: &'a [Test],
    pub verdict: Verdict,
    /// Whether the program's own `Entry` calls the driver, as `run-tests`. Otherwise the process starts in the driver.
    pub stands_for_run_tests: bool,
}

const READ_NUMBER: &str = "
  bd/copy-to-ebp 0/imm32/no-caller
  68/push -1/imm32/no-test
  b8/copy-to-eax 3/imm32/read
  bb/copy-to-ebx 0/imm32/stdin
  89/<- %ecx 4/r32/esp
  ba/copy-to-edx 4/imm32
  cd/syscall 0x80/imm8
  59/pop-to-ecx
";

const ONE_IF_FAILED: &str = "
  b9/copy-to-ecx 1/imm32
  3d/compare-eax-with 0/imm32
  0f 45/copy-if-!= %ecx 3/r32/ebx";

const EXIT: &str = "
  b8/copy-to-eax 1/imm32/exit
  cd/syscall 0x80/imm8
";

impl Verdict {
    /// Calls the test whose address is in eax, and leaves the number of its failed checks in eax.
    fn code(self) -> &'static str {
        match self {
            Verdict::Library => {
                "
  50/push-eax
  e8/call __start-runtime/disp32
  e8/call __run-test/disp32"
            }
            Verdict::FailureCount => {
                "
  ff 2/subop/call %eax
  8b/-> *Num-test-failures 0/r32/eax"
            }
            Verdict::Returning => {
                "
  ff 2/subop/call %eax
  b8/copy-to-eax 0/imm32"
            }
        }
    }
}

impl Driver<'_> {
    /// Where the process starts, if not at `Entry`.
    pub fn entry(&self) -> Option<&'static str> {
        (!self.stands_for_run_tests).then_some(ENTRY)
    }

    pub fn text(&self) -> Vec<u8> {
        let alias =
            if self.stands_for_run_tests { format!("run-tests:\n  e9/jump {ENTRY}/disp32\n") } else { "".into() };
        let mut text = format!("== code\n{alias}{ENTRY}:{READ_NUMBER}").into_bytes();
        for (number, test) in self.tests.iter().enumerate() {
            text.extend(b"  b8/copy-to-eax ");
            text.extend(&test.label);
            text.extend(format!("/imm32\n  81 7/subop/compare %ecx {number:#x}/imm32\n").bytes());
            text.extend(b"  0f 84/jump-if-= $__test-driver:found/disp32\n");
        }
        text.extend(format!("  bb/copy-to-ebx {NO_TEST_STATUS:#x}/imm32{EXIT}").bytes());
        text.extend(format!("$__test-driver:found:{}\n", self.verdict.code()).bytes());
        text.extend(format!("  bb/copy-to-ebx {PASSED_STATUS:#x}/imm32{ONE_IF_FAILED}{EXIT}").bytes());
        text
    }
}
