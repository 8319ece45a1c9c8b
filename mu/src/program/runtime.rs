//! The names that the compiler knows of any target's library, and the routines that generated code calls on its own
//! account.

/// What the name of a test starts with, in Mu and in SubX.
pub const TEST_PREFIX: &[u8] = b"test-";
/// A name of the library that starts with this is hidden from programs.
pub const PRIVATE_PREFIX: &[u8] = b"__";
/// A `sig` whose name starts with this takes its arguments in registers.
pub const SYSTEM_CALL_PREFIX: &[u8] = b"syscall_";
/// After an output's register, this says that a call must not drop the result.
pub const MUST_USE: &[u8] = b"must-use";
/// The library leaves these undefined, and means the program's types of these names if there are any.
pub const TYPES_SHARED_WITH_PROGRAM: [&[u8]; 4] =
    [b"buffered-file", b"allocation-descriptor", b"exit-descriptor", b"kernel-string"];

/// Each gives the address and the size of the text that `print` writes for its one parameter's type.
pub const TEXT_FUNCTIONS: [&str; 9] = [
    "__text-of-string",
    "__text-of-int",
    "__text-of-byte",
    "__text-of-code-point",
    "__text-of-code-point-utf8",
    "__text-of-boolean",
    "__text-of-float",
    "__text-of-slice",
    "__text-of-stream",
];
/// These take the address and the size of some text, for `print` and for `eprint`.
pub const PRINT_FUNCTION: &str = "__put";
pub const EPRINT_FUNCTION: &str = "__put-error";
/// These take it for `print-to`, after a first parameter of the type that they write to.
pub const PRINT_TO_FUNCTIONS: [&str; 3] = ["__write-bytes", "__append-bytes", "__write-to-file"];
/// (addr of a stream's handle, element size)
pub const MAKE_ROOM_FUNCTION: &str = "__reserve-element";
/// (capacity): gives the addr of a new stream of bytes.
pub const NEW_STREAM_FUNCTION: &str = "__new-byte-stream";
/// Its first two arguments are the ends of a range of bytes. Mu calls the second in its place.
pub const RANGE_FUNCTION: &[u8] = b"next-token-from-slice";
pub const COPYING_RANGE_FUNCTION: &str = "__copy-next-token";
/// (array or stream, header size, length, element size, key's offset, [`SortKey`])
pub const SORT_FUNCTION: &str = "__sort";

/// In the size of a new object or element, this says that it is a *leaf*: it holds nothing for the collector to follow.
pub const LEAF_BIT: u32 = 1 << 31;

/// How the elements are ordered. `mu/std/sort.mu` has the same numbers.
#[derive(Clone, Copy)]
pub enum SortKey {
    Int,
    Byte,
    Float,
    StringAddr,
    StringHandle,
}

/// Arguments are pushed last to first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// (position, length); does not return.
    IndexFailed,
    /// (position, size in bytes, element size): works out the length for `IndexFailed`.
    ElementFailed,
    /// (offset, size in bytes); does not return.
    OffsetFailed,
    /// (position, element size); does not return.
    PositionOverflowed,
    /// Reports what a fault at a null address reports; does not return.
    NullFailed,
    /// Does not return.
    LookupFailed,
    /// (handle's address, size)
    Allocate,
    /// (handle's address, count, element size)
    Populate,
    /// (handle's address, count, element size)
    PopulateStream,
    /// (from, to, size)
    CopyBytes,
    /// (address, size)
    ZeroOut,
    /// (stream, address, size)
    WriteToStream,
    /// (stream, address, size)
    ReadFromStream,
    /// Replaces the count (at least 6) on the stack with that many zero words, touching every page. Keeps the flags.
    PushZeros,
}

impl Routine {
    /// Each with its name in the library, in the order of the variants.
    pub const ALL: [(Routine, &'static str); 14] = [
        (Routine::IndexFailed, "__index-failed"),
        (Routine::ElementFailed, "__element-failed"),
        (Routine::OffsetFailed, "__offset-failed"),
        (Routine::PositionOverflowed, "__position-overflowed"),
        (Routine::NullFailed, "__null-failed"),
        (Routine::LookupFailed, "__lookup-failed"),
        (Routine::Allocate, "__allocate"),
        (Routine::Populate, "__populate"),
        (Routine::PopulateStream, "__populate-stream"),
        (Routine::CopyBytes, "copy-bytes"),
        (Routine::ZeroOut, "zero-out"),
        (Routine::WriteToStream, "write-to-stream"),
        (Routine::ReadFromStream, "read-from-stream"),
        (Routine::PushZeros, "__push-zeros"),
    ];

    pub fn name(self) -> &'static [u8] {
        Routine::ALL[self as usize].1.as_bytes()
    }

    /// The routine that one of the library's `sig`s is another name for.
    pub fn behind_sig(name: &[u8]) -> Option<Self> {
        match name {
            b"__copy-bytes" => Some(Routine::CopyBytes),
            b"__zero-out" => Some(Routine::ZeroOut),
            b"__write-bytes" => Some(Routine::WriteToStream),
            _ => None,
        }
    }

    /// Whether it may run the collector. Its size may then have [`LEAF_BIT`].
    pub fn allocates(self) -> bool {
        matches!(self, Routine::Allocate | Routine::Populate | Routine::PopulateStream)
    }
}

/// The stack may move this far without being touched, and still meet its guard page. A larger variable is pushed
/// where it is declared, so that an overflow names that line.
pub const LARGEST_UNTOUCHED_STACK: u32 = 2048;
