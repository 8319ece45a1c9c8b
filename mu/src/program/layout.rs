//! How arrays, streams and handles lie in memory, in bytes. Both ways through the compiler and the library agree on it.

/// Before an array's elements stands their size.
pub const ARRAY_HEADER: i32 = 4;

/// A stream starts with where it is written, where it is read, and the size of its data.
pub const STREAM_WRITE: i32 = 0;
pub const STREAM_READ: i32 = 4;
pub const STREAM_CAPACITY: i32 = 8;
pub const STREAM_HEADER: i32 = 12;

/// Something that has elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequence {
    Array,
    /// Its first word is the size of what has been written, as an array's is that of its elements.
    Stream,
    /// An array in a record. Its type tells its size.
    Field,
}

impl Sequence {
    pub fn header_size(self) -> i32 {
        match self {
            Sequence::Array => ARRAY_HEADER,
            Sequence::Stream => STREAM_HEADER,
            Sequence::Field => 0,
        }
    }
}

/// A handle is an id, and then the address of an allocation that starts with the same id.
pub const HANDLE_PAYLOAD: i32 = 4;
pub const ALLOCATION_HEADER: i32 = 4;

/// Whether the direct translation copies or clears an object of this size itself, rather than by a routine.
pub fn is_inline_object(size: u32) -> bool {
    size <= 16 && size.is_multiple_of(4)
}
