# Opening a file with no word of why that failed, and writers that `print-to` replaces.

# Opens a file to read, or if `write?` is true creates or empties it to write. Any
# other value goes to the kernel as the flags. On failure `out` is unchanged.
fn open name: (addr array byte), write?: boolean, out: (addr handle buffered-file) {
  var flags: int <- copy write?
  {
    break-if flags != 1/true
    flags <- copy __Open-to-replace
  }
  var descriptor: int <- __open-fd name, flags
  break-if descriptor < 0
  __new-file descriptor, out
}

# Points `out` at a second reader of `file`, at the same position. A file on disk is
# opened again as `name`; if that fails `out` is unchanged.
fn copy-file file: (addr buffered-file), out: (addr handle buffered-file), name: (addr array byte) {
  var buffer: (addr stream byte) <- __buffer file
  var descriptor: int <- __descriptor file
  {
    break-if descriptor >= 0
    var source-address: int <- __source file
    var source: (addr stream byte) <- copy source-address
    new-buffered-file out
    var twin: (addr buffered-file) <- lookup *out
    __copy-unread twin, buffer
    __copy-unread twin, source
    flush twin
    return
  }
  var position: int <- __system-call __Sys-lseek, descriptor, 0, 1/from-here
  break-if position < 0
  var unread: int <- __unread-size buffer
  position <- subtract unread
  descriptor <- __open-fd name, __Open-to-read
  break-if descriptor < 0
  __system-call __Sys-lseek, descriptor, position, 0/from-start
  __new-file descriptor, out
}

# Writes all that was written to `in`, read or not, and leaves `in` as it is.
fn write-stream-data out: (addr buffered-file), in: (addr stream byte) {
  var from: int <- __stream-data in
  var size: int <- stream-size in
  __write-to-file out, from, size
}

# Writes the bytes of a slice.
fn write-slice-buffered out: (addr buffered-file), text: (addr slice) {
  var from: int, size: int <- __slice-bytes text
  __write-to-file out, from, size
}

# Writes `n` in decimal.
fn write-int32-decimal-buffered out: (addr buffered-file), n: int {
  var storage: __digits
  var digits: (addr __digits) <- address storage
  var from: int, size: int <- __format-decimal n, digits
  __write-to-file out, from, size
}

# Writes `0x` and eight hex digits.
fn write-int32-hex-buffered out: (addr buffered-file), n: int {
  write-buffered out, "0x"
  write-int32-hex-bits-buffered out, n, 32
}

# Writes a hex digit for every four of the low `bits` bits of `n`.
fn write-int32-hex-bits-buffered out: (addr buffered-file), n: int, bits: int {
  var storage: __digits
  var digits: (addr __digits) <- address storage
  var from: int, size: int <- __format-hex n, bits, digits
  __write-to-file out, from, size
}

# Writes the low byte of `n` as two hex digits.
fn write-byte-hex-buffered out: (addr buffered-file), n: int {
  write-int32-hex-bits-buffered out, n, 8
}

fn __open-fd name: (addr array byte), flags: int -> _: int {
  var descriptor: int <- __open name, flags, 0x180/owner-reads-and-writes
  return descriptor
}

fn __copy-unread out: (addr buffered-file), in: (addr stream byte) {
  var from: int <- __unread in
  var size: int <- __unread-size in
  __write-to-file out, from, size
}
