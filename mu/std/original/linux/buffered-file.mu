# Opening a file with no word of why that failed, and writers that `print-to` replaces.

# Opens a file to read, or if `write?` is true creates or empties it to write. Any other value goes to the
# kernel as the flags. On failure `out` is unchanged. Any later failure of the file is a run-time error.
fn open name: (addr array byte), write?: boolean, out: (addr handle buffered-file) {
  var flags: int <- copy write?
  {
    break-if flags != 1/true
    flags <- copy __Open-to-replace
  }
  __open-stopping name, flags, out
}

# Points `out` at a second reader of `file`, at the same position. A file on disk is
# opened again as `name`; if that fails `out` is unchanged.
fn copy-file file: (addr buffered-file), out: (addr handle buffered-file), name: (addr array byte) {
  var descriptor: int <- __descriptor file
  {
    break-if descriptor >= 0
    __copy-file-in-memory file, out
    return
  }
  var long-int: long-int
  var status: int <- file-position file, &long-int
  break-if status != 0
  status <- __open-stopping name, __Open-to-read, out
  break-if status != 0
  status <- seek-file-far *out, &long-int, From-start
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
  var __digits: __digits
  var from: int, size: int <- __format-decimal n, &__digits
  __write-to-file out, from, size
}

# Writes `0x` and eight hex digits.
fn write-int32-hex-buffered out: (addr buffered-file), n: int {
  write-buffered out, "0x"
  write-int32-hex-bits-buffered out, n, 32
}

# Writes a hex digit for every four of the low `bits` bits of `n`.
fn write-int32-hex-bits-buffered out: (addr buffered-file), n: int, bits: int {
  var __digits: __digits
  var from: int, size: int <- __format-hex n, bits, &__digits
  __write-to-file out, from, size
}

# Writes the low byte of `n` as two hex digits.
fn write-byte-hex-buffered out: (addr buffered-file), n: int {
  write-int32-hex-bits-buffered out, n, 8
}

fn __open-fd name: (addr array byte), flags: int -> _: int {
  or-with flags, __Large-files
  var descriptor: int <- __open name, flags, __Private-mode
  return descriptor
}

const __Large-files 0x8000

# Only the owner may read and write.
const __Private-mode 0x180

fn __open-stopping name: (addr array byte), flags: int, out: (addr handle buffered-file) -> _: int {
  or-with flags, __Open-to-read
  var status: int <- __open-buffered name, flags, __Private-mode, out
  {
    break-if status != 0
    var details: (addr __file-details) <- __details *out
    copy-to details.stops?, 1/true
  }
  return status
}

fn __copy-file-in-memory file: (addr buffered-file), out: (addr handle buffered-file) {
  var header: (addr __file) <- copy file
  var source: (addr stream byte) <- copy header.source
  {
    var details: (addr __file-details) <- __details file
    break-if details = 0
    __stop-writing header
    source <- lookup details.memory
  }
  new-buffered-file out
  var twin: (addr buffered-file) <- lookup *out
  var buffer: (addr stream byte) <- __buffer file
  __copy-unread twin, buffer
  __copy-unread twin, source
}

fn __copy-unread out: (addr buffered-file), in: (addr stream byte) {
  var from: int <- __unread in
  var size: int <- __unread-size in
  __write-to-file out, from, size
}

# Appends all the rest of a file to `out`.
fn slurp in: (addr buffered-file), out: (addr stream byte) {
  var buffer: (addr stream byte) <- __fill-buffer in
  break-if buffer = 0
  write-stream out, buffer
  loop
}
